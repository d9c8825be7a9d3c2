package bigquery

import (
	"context"
	"errors"

	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// Clean implements [warehouse.Warehouse]. It runs no job.
func (w *Warehouse) Clean(ctx context.Context, req warehouse.CleanRequest) error {
	w.uploads.Delete(req.Commit)
	err := w.jobs.Drop(ctx, w.opts.WorkDataset, sqlgen.LandingTable(req.Commit))
	if err == nil && !req.SweepBefore.IsZero() {
		err = w.jobs.DropAll(ctx, w.opts.WorkDataset, func(name string) bool { return sqlgen.StaleLanding(name, req.SweepBefore) })
	}
	if w.opts.Staging.Bucket != nil {
		err = errors.Join(err, w.opts.Staging.store().Clean(ctx, req))
	}
	return err
}
