package snowflake

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/books"
	"github.com/lading-go/lading/snowflake/internal/session"
	"github.com/lading-go/lading/warehouse"
)

// RecordAttempt implements [warehouse.Monitor]. Its session is private, since the host's may not commit by itself.
func (w *Warehouse) RecordAttempt(ctx context.Context, table string, attempt warehouse.Attempt) error {
	return failed("record an attempt at "+table, w.books(table).RecordAttempt(ctx, w, table, attempt, func(statement string) error {
		return w.pool.Private(ctx, func(s *session.Session) error { return s.Exec(ctx, statement) })
	}))
}

// LastAttempt implements [warehouse.Monitor].
func (w *Warehouse) LastAttempt(ctx context.Context, table, stream string) (warehouse.Attempt, error) {
	attempt, err := books.Readers(w.books).LastAttempt(ctx, table, stream)
	return attempt, failed("read the last attempt at "+table, err)
}

// Summaries implements [warehouse.Monitor].
func (w *Warehouse) Summaries(ctx context.Context) ([]warehouse.Summary, error) {
	all, err := books.Readers(w.books).Summaries(ctx)
	for i := range all {
		all[i].Table = w.specName(all[i].Table)
	}
	slices.SortFunc(all, func(a, b warehouse.Summary) int { return strings.Compare(a.Table, b.Table) })
	return all, failed("read the status", err)
}

// Inspect implements [warehouse.Inspector]. A session that lags behind the COPY's would pass rows that it has not seen.
func (w *Warehouse) Inspect(ctx context.Context, req warehouse.InspectRequest) (found []warehouse.Inspection, err error) {
	err = w.pool.Pooled(ctx, func(s *session.Session) (err error) {
		if found, err = (books.Reader{SQL: w.names.Data(req.Merge.Table.Name), Query: s.Named}).Inspect(ctx, req); err != nil {
			return s.Lagging(err, "")
		}
		var seen int64
		for _, inspection := range found {
			seen += inspection.Rows
		}
		if seen < req.Merge.Rows {
			s.Discard()
			return warehouse.Temporary(fmt.Errorf("the landing table shows %d of the %d rows that were staged", seen, req.Merge.Rows))
		}
		return nil
	})
	return found, failed("check the rows for "+req.Merge.Table.Name, err)
}
