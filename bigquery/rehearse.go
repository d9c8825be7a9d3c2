package bigquery

import (
	"context"
	"errors"
	"strings"

	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// A rehearsal keeps its tables in the work dataset or, if that has yet to be created, in one of its own.
type rehearsal struct {
	*Warehouse
	ownDataset bool
}

// Rehearse implements [warehouse.Rehearser], with table clones. They copy no data, and expire.
func (w *Warehouse) Rehearse(ctx context.Context, req warehouse.RehearseRequest) (warehouse.Rehearsal, error) {
	r, statements, err := w.newRehearsal(ctx, req.ID)
	if err != nil {
		return nil, err
	}
	for dataset, tables := range w.toClone(req) {
		for _, table := range tables {
			meta, err := w.metadata(ctx, dataset, table)
			if err != nil {
				return nil, err
			}
			if meta != nil {
				statements = append(statements, clone(r.workTable(table), w.qualified(dataset, table)))
			}
		}
	}
	if len(statements) == 0 {
		return r, nil
	}
	if _, err := w.jobs.Exec(ctx, "prepare", statements...); err != nil {
		return nil, errors.Join(err, r.Remove(context.WithoutCancel(ctx)))
	}
	return r, nil
}

func clone(to, from string) string {
	return "CREATE TABLE IF NOT EXISTS " + to + " CLONE " + from + " " + dialect.Expires
}

// toClone lists tables by their dataset.
func (w *Warehouse) toClone(req warehouse.RehearseRequest) map[string][]string {
	tables := map[string][]string{w.opts.WorkDataset: w.builder(req.Table).BookTables()}
	tables[w.opts.Dataset] = append(append(tables[w.opts.Dataset], req.Table), req.Companions...)
	return tables
}

// newRehearsal also returns the statement that creates its dataset, if it needs one.
func (w *Warehouse) newRehearsal(ctx context.Context, id warehouse.CommitID) (r rehearsal, statements []string, err error) {
	opts := w.opts
	if opts.Location, err = w.location(ctx); err != nil {
		return r, nil, err
	}
	work, err := w.jobs.Dataset(ctx, opts.WorkDataset)
	if err != nil {
		return r, nil, err
	}
	if r.ownDataset = work == nil && !opts.CreateNothing; r.ownDataset {
		opts.WorkDataset = datasetPrefix + string(id)
		statements = append(statements, w.createDataset(opts.WorkDataset, opts.Location))
	}
	opts.Dataset = opts.WorkDataset
	if r.Warehouse, err = New(w.jobs.Client, opts); err != nil {
		return r, nil, err
	}
	r.prefix, r.live = sqlgen.RehearsalPrefix(id), w
	return r, statements, nil
}

func (r rehearsal) Remove(ctx context.Context) error {
	if r.ownDataset {
		return r.jobs.DropDatasets(ctx, func(name string) bool { return name == r.opts.WorkDataset })
	}
	return r.jobs.DropAll(ctx, r.opts.WorkDataset, func(name string) bool { return strings.HasPrefix(name, r.prefix) })
}
