package duckdb

import (
	"context"

	"github.com/lading-go/lading/warehouse"
)

// RecordAttempt implements [warehouse.Monitor].
func (w *Warehouse) RecordAttempt(ctx context.Context, table string, attempt warehouse.Attempt) error {
	return w.books(table).RecordAttempt(ctx, w, table, attempt, func(statement string) error { return w.exec(ctx, statement) })
}

// Inspect implements [warehouse.Inspector].
func (w *Warehouse) Inspect(ctx context.Context, req warehouse.InspectRequest) ([]warehouse.Inspection, error) {
	return w.books(req.Merge.Table.Name).Inspect(ctx, req)
}
