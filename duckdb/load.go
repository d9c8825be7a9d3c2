package duckdb

import (
	"context"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// Load implements [warehouse.Loader]. The landing table is a view of the staged parts, which saves
// writing every row twice. It names each part, so it fails rather than shrinks if one is swept.
func (w *Warehouse) Load(ctx context.Context, req warehouse.LoadRequest) (landed warehouse.Landed, err error) {
	create, count := w.loadSQL(req, w.copies(req.Commit)...)
	if err := w.exec(ctx, create); err != nil {
		return landed, err
	}
	err = w.db.QueryRowContext(ctx, count).Scan(&landed.Rows)
	return landed, classify(err)
}

func (w *Warehouse) loadSQL(req warehouse.LoadRequest, copies ...warehouse.Staged) (create, count string) {
	landing := w.landing(sqlgen.LandingTable(req.Commit))
	if count = "SELECT COUNT(*) FROM " + landing; len(copies) > 0 {
		count += " WHERE " + dialect{}.Ident(warehouse.LandingKind) + " IS NOT NULL" // the parts hold only bookkeeping
	}
	return "CREATE VIEW IF NOT EXISTS " + landing + " AS\nSELECT * FROM " + readParts(slices.Concat(req.Parts, copies)), count
}

func readParts(parts []warehouse.Staged) string {
	literally := strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]") // paths are globs to DuckDB
	paths := each.Join(parts, ", ", func(part warehouse.Staged) string { return dialect{}.Text(literally.Replace(part.Location)) })
	return "read_parquet([" + paths + "], hive_partitioning = false)"
}
