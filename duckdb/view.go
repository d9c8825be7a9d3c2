package duckdb

import (
	"context"
	"fmt"
	"slices"

	"github.com/lading-go/lading/warehouse"
)

// CreateCountsView implements [warehouse.ViewMaker].
func (w *Warehouse) CreateCountsView(ctx context.Context, view warehouse.CountsView) error {
	if slices.Contains([]string{view.Name, view.Table, view.Column, view.Value, view.Count}, "") {
		return fmt.Errorf("%w: a counts view needs a name, a table, a column, and names for value and count", warehouse.ErrInvalidSpec)
	}
	return w.exec(ctx, w.viewSQL(view))
}

func (w *Warehouse) viewSQL(view warehouse.CountsView) string {
	b, kept := w.builder(view.Table), ""
	if len(view.Keep) > 0 {
		kept = b.Idents("t.", view.Keep...) + ", "
	}
	return fmt.Sprintf("CREATE OR REPLACE VIEW %s AS\nSELECT %sm.key AS %s, TRY_CAST(m.value AS BIGINT) AS %s\nFROM %s AS t, json_each(t.%[6]s) AS m\nWHERE json_type(t.%[6]s) = 'OBJECT'",
		qualified(w.options.Schema, view.Name), kept, b.Ident(view.Value), b.Ident(view.Count), b.Target, b.Ident(view.Column))
}
