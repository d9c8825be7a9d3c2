package duckdb

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/internal/widen"
	"github.com/lading-go/lading/warehouse"
)

// A querier is a pool or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

func (w *Warehouse) widener(on querier, table string) widen.Table {
	return widen.Table{
		SQL: w.builder(table), Query: session(on).Query,
		Stored:  func(name string) string { return name },
		InPlace: func(warehouse.Widening) bool { return true },
		Columns: func(ctx context.Context) ([]warehouse.StoredColumn, error) {
			rows, err := session(on).Query(ctx, w.describeSQL(table))
			return description(table, rows).Columns, err
		},
		Exec: func(ctx context.Context, statement string) error {
			_, err := on.ExecContext(ctx, statement)
			return err
		},
	}
}

// Obstacle implements [warehouse.Alterer].
func (w *Warehouse) Obstacle(ctx context.Context, table string, widening warehouse.Widening) (string, error) {
	found, err := w.query(ctx, cmp.Or(w.live, w).obstaclesSQL(table, widening.From.Name)) // a copy has no indexes
	switch {
	case err != nil:
		return "", err
	case len(found) > 0:
		return "DuckDB changes no type under its " + strings.ToLower(found[0]["kind"]), nil
	}
	misfit, err := w.widener(w.db, table).Misfit(ctx, widening)
	return misfit, classify(err)
}

func (w *Warehouse) obstaclesSQL(table, column string) string {
	return "SELECT 'index' AS kind FROM duckdb_indexes() WHERE " + w.isTable(table) +
		"\nUNION ALL\nSELECT constraint_type || ' constraint' FROM duckdb_constraints() WHERE " + w.isTable(table) +
		" AND constraint_type <> 'NOT NULL' AND list_contains(constraint_column_names, " + dialect{}.Text(column) + ")"
}

// commentsOf returns a request's comments, and the descriptions of what it creates.
func commentsOf(req warehouse.PrepareRequest) []warehouse.Comment {
	var comments []warehouse.Comment
	created := req.Add
	if req.Target {
		comments, created = append(comments, warehouse.Comment{Text: req.Table.Description}), req.Table.TargetColumns()
	}
	for _, c := range created {
		comments = append(comments, warehouse.Comment{Column: c.Name, Text: c.Description})
	}
	return append(slices.DeleteFunc(comments, func(c warehouse.Comment) bool { return c.Text == "" }), req.Comments...)
}

func commentSQL(b sqlgen.Builder, comments []warehouse.Comment) (statements []string) {
	for _, c := range comments {
		object, text := "TABLE "+b.Target, "NULL"
		if c.Column != "" {
			object = "COLUMN " + b.Target + "." + b.Ident(c.Column)
		}
		if c.Text != "" {
			text = "'" + strings.ReplaceAll(c.Text, "'", "''") + "'" // it takes no expression, which Text may give
		}
		statements = append(statements, "COMMENT ON "+object+" IS "+text)
	}
	return statements
}
