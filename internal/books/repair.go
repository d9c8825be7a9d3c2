package books

import (
	"context"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// Files implements warehouse.Repairer.
func (of Readers) Files(ctx context.Context, req warehouse.HistoryRequest) ([]warehouse.LedgerEntry, error) {
	r := of(req.Table)
	rows, _, err := r.read(ctx, func(stored sqlgen.Stored) string { return r.SQL.Files(req, stored) })
	return each.Map(rows, entry), err
}

// DropErased implements warehouse.Repairer. It counts what remains, so that it may be repeated.
func (r Reader) DropErased(ctx context.Context, work warehouse.Work, erasures []warehouse.Erasure, exec func(statement string) error) (remaining int64, _ error) {
	deletes, count, err := r.SQL.DropErased(work, erasures)
	for i := 0; err == nil && i < len(deletes); i++ {
		err = exec(deletes[i])
	}
	if err != nil {
		return 0, err
	}
	rows, err := r.Query(ctx, count)
	for _, row := range rows {
		remaining = row.Int("remaining")
	}
	return remaining, err
}
