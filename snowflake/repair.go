package snowflake

import (
	"context"

	"github.com/lading-go/lading/internal/books"
	"github.com/lading-go/lading/snowflake/internal/session"
	"github.com/lading-go/lading/warehouse"
)

// Files implements [warehouse.Repairer].
func (w *Warehouse) Files(ctx context.Context, req warehouse.HistoryRequest) ([]warehouse.LedgerEntry, error) {
	entries, err := books.Readers(w.books).Files(ctx, req)
	return entries, failed("read the files of "+req.Table, err)
}

// DropErased implements [warehouse.Repairer]. It keeps to one session, since another may briefly miss the deletes.
func (w *Warehouse) DropErased(ctx context.Context, work warehouse.Work, erasures []warehouse.Erasure) (remaining int64, err error) {
	err = w.pool.Private(ctx, func(s *session.Session) (err error) {
		reader := books.Reader{SQL: w.names.Data(work.Table.Name), Query: s.Named}
		remaining, err = reader.DropErased(ctx, work, erasures, func(statement string) error { return s.Exec(ctx, statement) })
		return s.Lagging(err, "")
	})
	return remaining, failed("leave out the erased rows of "+work.Table.Name, err)
}
