package duckdb

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// Prepare implements [warehouse.Warehouse].
func (w *Warehouse) Prepare(ctx context.Context, req warehouse.PrepareRequest) error {
	if err := w.builder(req.Table.Name).CheckTypes(req); err != nil {
		return err
	}
	if req.Landing {
		if _, err := w.stages.Make(req.Commit); err != nil {
			return err
		}
	}
	widenings := req.Widen
	req.Widen = nil
	statements := w.ddl(req)
	if len(statements)+len(widenings) == 0 {
		return nil
	}
	defer w.lock(cmp.Or(req.Owner, req.Table.Name))()
	w.catalog.Lock()
	defer w.catalog.Unlock()
	return w.transact(ctx, 0, func(conn *sql.Conn) error {
		t := w.widener(conn, req.Table.Name)
		if err := t.ExecAll(ctx, statements); err != nil {
			return err
		}
		return t.Prepare(ctx, warehouse.PrepareRequest{Widen: widenings})
	})
}

// DDL implements [warehouse.Alterer].
func (w *Warehouse) DDL(req warehouse.PrepareRequest) ([]string, error) {
	return w.ddl(req), w.builder(req.Table.Name).CheckTypes(req)
}

func (w *Warehouse) ddl(req warehouse.PrepareRequest) (statements []string) {
	b := w.builder(req.Table.Name)
	create := func(name string, columns []warehouse.Column, keys []string) {
		statements = append(statements, "CREATE TABLE IF NOT EXISTS "+name+" "+b.Definitions(columns, keys))
	}
	add := func(table string, columns []warehouse.Column) {
		for _, column := range columns {
			statements = append(statements, "ALTER TABLE "+table+" ADD COLUMN IF NOT EXISTS "+b.Definition(column))
		}
	}
	if req.Migrate {
		for _, table := range sqlgen.SharedTables() {
			if table.New {
				create(b.Work(table.Name), table.Columns, nil)
			}
		}
		for _, table := range sqlgen.Migration() {
			add(b.Work(table.Name), table.Added)
		}
	}
	if req.Bookkeeping || req.Target && !req.Companion {
		for _, schema := range slices.Compact([]string{w.options.Schema, w.options.WorkSchema}) {
			if schema != "" {
				statements = append(statements, "CREATE SCHEMA IF NOT EXISTS "+b.Ident(schema))
			}
		}
	}
	if req.Bookkeeping {
		for _, table := range sqlgen.SharedTables() {
			create(b.Work(table.Name), table.Columns, nil)
		}
		statements = append(statements, b.CreateHead())
	}
	if req.Target {
		create(b.Target, req.Table.TargetColumns(), req.Table.Keys)
	}
	add(b.Target, req.Add)
	statements = slices.Concat(statements, each.Map(req.Widen, b.SetDataType), commentSQL(b, commentsOf(req)))
	if req.View != nil {
		statements = append(statements, "CREATE OR REPLACE VIEW "+b.Sibling(req.View.Name)+" AS\n"+b.HistoryView(*req.View))
	}
	return statements
}
