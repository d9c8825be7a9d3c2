package bigquery

import (
	"context"

	"github.com/lading-go/lading/bigquery/internal/jobs"
	"github.com/lading-go/lading/warehouse"
)

// RecordAttempt implements [warehouse.Monitor]. All targets share the table, and so its rate.
func (w *Warehouse) RecordAttempt(ctx context.Context, table string, attempt warehouse.Attempt) error {
	return w.books(table, jobs.Cached).RecordAttempt(ctx, w, table, attempt, func(statement string) error {
		if err := w.commits.Wait(ctx); err != nil {
			return err
		}
		_, err := w.reader(jobs.Fresh)(ctx, statement)
		return err
	})
}

// Inspect implements [warehouse.Inspector].
func (w *Warehouse) Inspect(ctx context.Context, req warehouse.InspectRequest) ([]warehouse.Inspection, error) {
	return w.books(req.Merge.Table.Name, jobs.Fresh).Inspect(ctx, req)
}
