package snowflake

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/warehouse"
)

// CreateCountsView implements [warehouse.ViewMaker]. A member that is not a number has a NULL count.
func (w *Warehouse) CreateCountsView(ctx context.Context, view warehouse.CountsView) error {
	if slices.Contains([]string{view.Name, view.Table, view.Column, view.Value, view.Count}, "") {
		return invalid("view", errors.New("set Name, Table, Column, Value and Count"))
	}
	return failed("create view "+view.Name, w.pool.Exec(ctx, w.countsView(view)))
}

func (w *Warehouse) countsView(view warehouse.CountsView) string {
	b := w.names.Data(view.Table)
	var columns []string
	if len(view.Keep) > 0 {
		columns = append(columns, b.Idents("t.", view.Keep...))
	}
	columns = append(columns, `f."KEY" AS `+b.Ident(view.Value), `TRY_TO_NUMBER(f."VALUE"::VARCHAR, 19, 0) AS `+b.Ident(view.Count))
	return dialect.Lines(
		"CREATE OR REPLACE VIEW "+w.names.Table(view.Name).String()+" COPY GRANTS AS",
		"SELECT "+strings.Join(columns, ", "),
		"FROM "+b.Target+" AS t, LATERAL FLATTEN(INPUT => t."+b.Ident(view.Column)+", MODE => 'OBJECT') AS f",
	)
}

// HistorySQL implements [warehouse.HistoryQuerier].
func (w *Warehouse) HistorySQL(table warehouse.Table, at warehouse.Moment) (string, error) {
	return w.names.Data(table.Name).HistorySQL(table, at)
}
