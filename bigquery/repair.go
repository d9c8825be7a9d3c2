package bigquery

import (
	"context"

	"github.com/lading-go/lading/bigquery/internal/jobs"
	"github.com/lading-go/lading/warehouse"
)

// DropErased implements [warehouse.Repairer].
func (w *Warehouse) DropErased(ctx context.Context, work warehouse.Work, erasures []warehouse.Erasure) (int64, error) {
	return w.books(work.Table.Name, jobs.Fresh).DropErased(ctx, work, erasures, func(statement string) error {
		_, err := w.jobs.Exec(ctx, "load", statement)
		return err
	})
}
