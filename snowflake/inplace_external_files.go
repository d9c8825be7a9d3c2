package snowflake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/snowflake/internal/inplace"
	"github.com/lading-go/lading/snowflake/internal/session"
)

// externalFiles are those behind an external table. A query of the table passes over a file that it
// cannot read, after any rows that it did read. Only a COPY of the file reports the damage.
type externalFiles struct {
	stage  inplace.Stage
	format string
	check  dialect.Object // a temporary table
}

func (w *Warehouse) externalFiles(ctx context.Context, from Increment) (files externalFiles, _ error) {
	table := w.names.Table(from.Table)
	rows, err := w.pool.Query(ctx, "SHOW EXTERNAL TABLES IN SCHEMA "+table.Namespace()+" STARTS WITH "+dialect.Text(table.Name))
	i := slices.IndexFunc(rows, func(r session.Row) bool { return r.Text("name") == table.Name })
	if err != nil || i < 0 {
		return files, cmp.Or(err, invalid("increment", errors.New(from.Table+" is not an external table that this role may see")))
	}
	format := Format{Name: rows[i].Text("file_format_name"), Kind: FileKind(strings.ToUpper(rows[i].Text("file_format_type")))}
	if from.Format != nil {
		format = *from.Format
	}
	stage, stageErr := w.names.Location("@" + strings.TrimPrefix(rows[i].Text("stage"), "@"))
	if files.format, err = w.formatOptions(format, false); cmp.Or(err, stageErr) != nil {
		return files, invalid("increment", cmp.Or(err, stageErr))
	}
	files.check = w.names.WorkObject("_lading_check_" + scratchSuffix())
	if files.stage, err = inplace.StageOf(ctx, w.pool, stage); err != nil {
		return files, needError{err, "USAGE ON STAGE " + stage.Object.String()}
	}
	return files, nil
}

// verify returns statements that fail if one of the files, named as the table names them, is damaged.
func (e externalFiles) verify(names []string) []string {
	statements := []string{dialect.Create("TEMPORARY TABLE", e.check, true) + " (is_null BOOLEAN)"}
	for chunk := range dialect.Chunks(names, func(name string) int { return len(name) }) {
		paths := each.Map(chunk, e.stage.FromMetadata)
		statements = append(statements, dialect.Lines(dialect.CopySelect(e.check, []string{"is_null"}, []string{"$1 IS NULL"}, e.stage.Root),
			"FILES = ("+dialect.Texts(paths)+")", fileFormat(e.format), "ON_ERROR = ABORT_STATEMENT "+dialect.StrictCopy))
	}
	return statements
}

// verifyRowless checks the files that gave no rows, before the cursor can pass them. Their days are
// unknown, so after a first run it takes those that sort from the earliest folder that gave rows.
func (w *Warehouse) verifyRowless(ctx context.Context, from Increment, e externalFiles, withRows []session.Row, first bool) error {
	known, earliest := map[string]bool{}, ""
	for _, r := range withRows {
		name := e.stage.FromMetadata(r.Text("file_name"))
		if folder, _ := path.Split(name); !first && (len(known) == 0 || folder < earliest) {
			earliest = folder
		}
		known[name] = true
	}
	var rowless []string
	speltAlike := first && len(known) == 0
	err := w.pool.Pooled(ctx, func(s *session.Session) error {
		return s.Each(ctx, fmt.Sprintf("SELECT * FROM TABLE(%s.INFORMATION_SCHEMA.EXTERNAL_TABLE_FILES(TABLE_NAME => %s))",
			dialect.Quote(w.names.Database), dialect.Text(w.names.Table(from.Table).String())), func(r session.Row) error {
			name := e.stage.FromMetadata(r.Text("file_name"))
			if speltAlike = speltAlike || known[name]; !known[name] && name >= earliest && r.Number("file_size") > 0 {
				rowless = append(rowless, r.Text("file_name"))
			}
			return nil
		})
	})
	if err != nil || len(rowless) == 0 || !speltAlike {
		return err
	}
	return w.pool.Private(ctx, func(s *session.Session) error {
		return session.BlameInput(w.define(ctx, s, e.verify(rowless)...))
	})
}
