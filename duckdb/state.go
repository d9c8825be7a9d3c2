package duckdb

import (
	"context"

	"github.com/lading-go/lading/internal/books"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

func (w *Warehouse) query(ctx context.Context, query string) (rows []sqlgen.Row, err error) {
	err = w.fit(ctx, func() (err error) {
		rows, err = session(w.db).Query(ctx, query)
		return err
	})
	return rows, err
}

func (w *Warehouse) books(table string) books.Reader {
	return books.Reader{SQL: w.builder(table), Query: w.query}
}

// State implements [warehouse.Warehouse].
func (w *Warehouse) State(ctx context.Context, req warehouse.StateRequest) (warehouse.State, error) {
	return w.books(req.Table).State(ctx, req)
}

// Profile implements [warehouse.Profiler].
func (w *Warehouse) Profile(ctx context.Context, req warehouse.ProfileRequest) (warehouse.Profile, error) {
	return w.books(req.Table.Name).Profile(ctx, req)
}
