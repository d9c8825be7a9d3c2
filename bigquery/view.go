package bigquery

import (
	"cmp"
	"context"
	"fmt"

	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/warehouse"
)

// CreateCountsView implements [warehouse.ViewMaker]. A member that is not a whole number has a NULL count.
func (w *Warehouse) CreateCountsView(ctx context.Context, view warehouse.CountsView) error {
	if err := cmp.Or(dialect.CheckTableName(view.Name), dialect.CheckTableName(view.Table)); err != nil {
		return err
	}
	_, err := w.jobs.Exec(ctx, "view", w.countsView(view))
	return err
}

func (w *Warehouse) countsView(view warehouse.CountsView) string {
	// JSON_KEYS puts a name such as C++ or U.S. in double quotes, and a subscript wants it bare.
	const member = `IF(STARTS_WITH(_lading_key, '"'), REPLACE(SUBSTR(_lading_key, 2, LENGTH(_lading_key) - 2), '\\"', '"'), _lading_key)`
	b := w.builder(view.Table)
	kept, object := "", "t."+b.Ident(view.Column)
	if len(view.Keep) > 0 {
		kept = "\n  " + b.Idents("t.", view.Keep...) + ","
	}
	return fmt.Sprintf(`CREATE OR REPLACE VIEW %s AS
SELECT%s
  %s AS %s,
  SAFE.INT64(%s[%s]) AS %s
FROM %s AS t
CROSS JOIN UNNEST(JSON_KEYS(%s, 1)) AS _lading_key`,
		w.qualified(w.opts.Dataset, view.Name), kept, member, b.Ident(view.Value), object, member, b.Ident(view.Count), b.Target, object)
}
