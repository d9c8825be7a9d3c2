package bigquery

import (
	"cmp"
	"context"
	"fmt"

	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/bigquery/internal/jobs"
	"github.com/lading-go/lading/internal/books"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// State implements [warehouse.Warehouse].
func (w *Warehouse) State(ctx context.Context, req warehouse.StateRequest) (warehouse.State, error) {
	if req.Commit != "" { // whether it landed must not rest on how soon the cache is dropped
		return w.books(req.Table, jobs.Fresh).State(ctx, req)
	}
	if req.Attempt {
		if state, agrees, err := w.stateBesideHead(ctx, req); agrees || err != nil {
			return state, err
		}
	}
	req.Attempt = false
	return w.books(req.Table, jobs.Cached).State(ctx, req)
}

// stateBesideHead leaves the head out of the query, which is billed 10 MiB for each table, and lists its
// row for free. If the commits then end at that number, the head had not moved when they were read.
func (w *Warehouse) stateBesideHead(ctx context.Context, req warehouse.StateRequest) (_ warehouse.State, agrees bool, _ error) {
	reader := w.books(req.Table, jobs.Cached)
	heads, _ := w.jobs.ListRows(ctx, w.opts.WorkDataset, w.storedName(reader.SQL.HeadTable()))
	if len(heads) != 1 { // the whole query tells what is wrong
		return warehouse.State{}, false, nil
	}
	reader.Stored.NoHead = true
	state, err := reader.State(ctx, req)
	state.FormatVersion = int(heads[0].Int("format_version"))
	return state, state.Newest == heads[0].Int("commit_number"), err
}

// Profile implements [warehouse.Profiler].
func (w *Warehouse) Profile(ctx context.Context, req warehouse.ProfileRequest) (warehouse.Profile, error) {
	if err := dialect.CheckTableName(req.Table.Name); err != nil {
		return warehouse.Profile{}, err
	}
	p, err := w.storedPartitioning(ctx, req.Table)
	if err != nil {
		return warehouse.Profile{}, err
	}
	reader := w.books(req.Table.Name, jobs.Cached)
	reader.SQL.Filter = p.filter
	return reader.Profile(ctx, req)
}

func (w *Warehouse) books(table string, freshness jobs.Freshness) books.Reader {
	return books.Reader{SQL: w.builder(table), Query: w.reader(freshness)}
}

func (w *Warehouse) reader(freshness jobs.Freshness) func(context.Context, string) ([]sqlgen.Row, error) {
	return func(ctx context.Context, query string) ([]sqlgen.Row, error) {
		// A query of a dataset that does not exist may be denied instead of finding nothing.
		if _, err := w.location(ctx); err != nil || w.datasetLocation.Load() == nil {
			return nil, cmp.Or(err, books.ErrAbsent)
		}
		rows, err := w.jobs.Read(ctx, query, freshness)
		switch {
		case jobs.IsMissingTable(err):
			return nil, fmt.Errorf("%w: %w", books.ErrAbsent, err)
		case jobs.Says(err, "Unrecognized name: "):
			return nil, fmt.Errorf("%w: %w", books.ErrNoColumn, err)
		}
		return rows, err
	}
}
