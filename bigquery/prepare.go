package bigquery

import (
	"context"
	"sync"

	bq "cloud.google.com/go/bigquery"

	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/bigquery/internal/jobs"
	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// Prepare implements [warehouse.Warehouse].
func (w *Warehouse) Prepare(ctx context.Context, req warehouse.PrepareRequest) error {
	if err := w.create(ctx, req); err != nil {
		return err
	}
	return w.alter(ctx, req)
}

// create takes one job.
func (w *Warehouse) create(ctx context.Context, req warehouse.PrepareRequest) error {
	layout, err := w.layoutFor(req)
	if err != nil {
		return err
	}
	release := func() {}
	if req.Bookkeeping || req.Migrate {
		if err := w.creating.Acquire(ctx, 1); err != nil {
			return err
		}
		release = sync.OnceFunc(func() { w.creating.Release(1) })
		defer release()
	}
	datasets, b, err := w.definer(ctx, req)
	if err == nil && req.Target && !req.Companion { // whose expiry its first commit clears
		err = layout.checkInheritance(req.Table.Name, w.opts.Dataset, datasets[w.opts.Dataset])
	}
	if err != nil {
		return err
	}
	var statements []string
	if req.Bookkeeping || req.Migrate {
		var shared bool
		if statements, shared, err = w.missingBookkeeping(ctx, b, datasets); err != nil {
			return err
		}
		if !shared {
			release()
		}
	}
	switch {
	case w.opts.CreateNothing && req.Target:
		return forbidden("table " + req.Table.Name)
	case w.opts.CreateNothing && len(req.Add) > 0:
		return forbidden("column " + req.Add[0].Name + " of table " + req.Table.Name)
	}
	if w.opts.CreateNothing { // the plan's DDL has the view
		req.View = nil
	}
	tables, err := tableStatements(b, req, layout)
	if dataset := datasets[w.opts.Dataset]; req.View != nil && dataset != nil && dataset.DefaultTableExpiration > 0 {
		tables = append(tables, "ALTER VIEW "+b.Sibling(req.View.Name)+" SET OPTIONS (expiration_timestamp = NULL)")
	}
	if statements = append(statements, tables...); err != nil || len(statements) == 0 {
		return err
	}
	_, err = w.jobs.Exec(ctx, "prepare", statements...)
	if jobs.IsDuplicate(err) {
		// IF NOT EXISTS does not cover a table that another run creates at the same moment.
		return warehouse.Temporary(err)
	}
	return err
}

// definer returns the datasets that exist, and a builder whose DDL keeps their default collation out.
// Either can change at any time, so nothing is remembered.
func (w *Warehouse) definer(ctx context.Context, req warehouse.PrepareRequest) (map[string]*bq.DatasetMetadata, sqlgen.Builder, error) {
	datasets, b := map[string]*bq.DatasetMetadata{}, w.builder(req.Table.Name)
	for _, name := range w.datasets() {
		meta, err := w.jobs.Dataset(ctx, name)
		if err != nil {
			return nil, b, err
		}
		if datasets[name] = meta; meta != nil && meta.DefaultCollation != "" {
			b.Dialect = dialect.Uncollated()
		}
	}
	if len(req.Add)+len(req.Widen) == 0 {
		return datasets, b, nil
	}
	target, err := w.metadata(ctx, w.opts.Dataset, req.Table.Name)
	if target != nil && target.DefaultCollation != "" {
		b.Dialect = dialect.Uncollated()
	}
	return datasets, b, err
}

// layoutFor gives a companion that shares its target's grain the same partitions, since a commit writes as many of each.
func (w *Warehouse) layoutFor(req warehouse.PrepareRequest) (Layout, error) {
	table := req.Table
	sharesGrain := req.Companion && table.Grain.Column != "" && table.Grain.Column != warehouse.LogKnownAt
	if span := names.ByTable(w.opts.Layouts, req.Owner).Partitions; sharesGrain && span != "" {
		table.Layout.Partitions = warehouse.Partitions(span)
	}
	return w.layout(table)
}

// layout checks that BigQuery can store the table, and returns how a new one is laid out.
func (w *Warehouse) layout(table warehouse.Table) (Layout, error) {
	if err := dialect.CheckNames(table); err != nil || len(table.Columns) == 0 {
		return Layout{}, err
	}
	if w.prefix != "" && w.live == nil {
		return Layout{Expiry: KeepExpiry}.resolve(table)
	}
	return names.ByTable(w.opts.Layouts, table.Name).over(table.Layout).resolve(table)
}

func tableStatements(b sqlgen.Builder, req warehouse.PrepareRequest, layout Layout) (statements []string, _ error) {
	if req.Landing {
		statements = append(statements, createLanding(b, req.Work))
	}
	if table := req.Table; req.Target {
		statements = append(statements, "CREATE TABLE IF NOT EXISTS "+b.Target+" "+b.Definitions(table.TargetColumns(), table.Keys)+layout.clauses(table))
	}
	if len(req.Add) > 0 {
		statements = append(statements, addColumns(b, b.Target, req.Add...))
	}
	if req.View != nil {
		statements = append(statements, "CREATE OR REPLACE VIEW "+b.Sibling(req.View.Name)+" AS\n"+b.HistoryView(*req.View))
	}
	return statements, b.CheckTypes(req)
}
