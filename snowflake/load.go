package snowflake

import (
	"context"
	"fmt"
	"strings"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/snowflake/internal/session"
	"github.com/lading-go/lading/warehouse"
)

const (
	// The vectorized scanner heeds Parquet's logical types. Without NULL_IF the text \N would be NULL.
	partsFormat = "FILE_FORMAT = (TYPE = PARQUET COMPRESSION = AUTO USE_VECTORIZED_SCANNER = TRUE USE_LOGICAL_TYPE = TRUE" +
		" BINARY_AS_TEXT = FALSE TRIM_SPACE = FALSE REPLACE_INVALID_CHARACTERS = FALSE NULL_IF = ())"
)

// Load implements [warehouse.Loader].
func (w *Warehouse) Load(ctx context.Context, req warehouse.LoadRequest) (warehouse.Landed, error) {
	statements := w.copyParts(req)
	if len(statements) == 0 {
		return warehouse.Landed{}, nil
	}
	var landed warehouse.Landed
	err := w.pool.Pooled(ctx, func(s *session.Session) error {
		results, err := copyAndCommit(ctx, s, statements)
		if err != nil {
			s.Discard()
			return s.Lagging(err, w.names.Landing(req.Commit).Name)
		}
		landed.Rows, err = w.landedRows(ctx, s, req, results)
		return err
	})
	return landed, failed("copy the parts into the landing table", err)
}

// copyAndCommit ends the transaction that COPY opens if the host has turned AUTOCOMMIT off.
func copyAndCommit(ctx context.Context, s *session.Session, statements []string) ([]session.Row, error) {
	var results []session.Row
	for _, statement := range statements {
		rows, err := s.Query(ctx, statement)
		if err != nil {
			return nil, err
		}
		results = append(results, rows...)
	}
	return results, s.Exec(ctx, "COMMIT")
}

// landedRows reads COPY's results. A table skips the files that it has loaded before, so where a
// part is not reported as loaded, an earlier call may have landed it: the table itself then decides.
func (w *Warehouse) landedRows(ctx context.Context, s *session.Session, req warehouse.LoadRequest, results []session.Row) (int64, error) {
	loaded, problem := 0, "COPY left out a part"
	for _, r := range results {
		if r.Text("status") == "LOADED" {
			loaded++
		} else {
			problem = strings.Join(strings.Fields("COPY answered: "+r.Text("file")+" "+r.Text("status")+" "+r.Text("first_error")), " ")
		}
	}
	if loaded == len(req.Parts) {
		return session.Total(results, "rows_loaded"), nil
	}
	var staged int64
	for _, part := range req.Parts {
		staged += part.Rows
	}
	counts, err := s.Query(ctx, w.countLanding(req.Commit))
	if err != nil {
		return 0, err
	}
	// After an in-place load the parts hold the bookkeeping rows alone.
	if session.Total(counts, "all_rows") == staged || session.Total(counts, "bookkeeping_rows") == staged {
		return staged, nil
	}
	return 0, fmt.Errorf("%d rows were staged and %d landed; %s", staged, session.Total(counts, "all_rows"), problem)
}

func (w *Warehouse) countLanding(commit warehouse.CommitID) string {
	return fmt.Sprintf("SELECT COUNT(*) AS all_rows, COUNT(%s) AS bookkeeping_rows FROM %s", dialect.Dialect{}.Ident(warehouse.LandingKind), w.names.Landing(commit))
}

func (w *Warehouse) copyParts(req warehouse.LoadRequest) (statements []string) {
	from := w.partsSource(req.Work)
	files := each.Map(req.Parts, func(part warehouse.Staged) string { return part.Location })
	for chunk := range dialect.Chunks(files, func(name string) int { return len(name) }) {
		statement := dialect.Lines(from, "FILES = ("+dialect.Texts(chunk)+")", partsFormat, "ON_ERROR = ABORT_STATEMENT "+dialect.StrictCopy)
		if w.parts.Kind == dialect.TableStage {
			statement += " MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE"
		}
		statements = append(statements, statement)
	}
	return statements
}

// partsSource opens a COPY of parts. It selects each field, because matching by name is documented
// to refuse an empty string in Parquet; a table stage allows no SELECT.
func (w *Warehouse) partsSource(work warehouse.Work) string {
	into, folder := w.names.Landing(work.Commit), w.commitFolder(work.Commit)
	if folder.Kind == dialect.TableStage {
		return dialect.Lines("COPY INTO "+into.String(), "FROM "+folder.String())
	}
	b := w.names.Data(work.Table.Name)
	var columns, values []string
	for _, c := range work.LandingColumns() {
		columns, values = append(columns, b.Ident(c.Name)), append(values, inCopy().member(c.Name)+"::"+b.Native(c.Type)) // the landing table has it
	}
	return dialect.CopySelect(into, columns, values, folder)
}
