package duckdb

import (
	"context"
	"strings"

	"github.com/lading-go/lading/warehouse"
)

// DropErased implements [warehouse.Repairer], by writing again what LoadInPlace wrote.
func (w *Warehouse) DropErased(ctx context.Context, work warehouse.Work, erasures []warehouse.Erasure) (remaining int64, _ error) {
	erased, err := w.builder(work.Table.Name).Erased(work, erasures)
	if err != nil {
		return 0, err
	}
	for _, file := range w.copies(work.Commit) {
		kept := "SELECT * FROM " + readParts([]warehouse.Staged{file}) + " AS l WHERE (" + strings.Join(erased, " OR ") + ") IS NOT TRUE"
		rows, err := w.query(ctx, "COPY ("+kept+") TO "+dialect{}.Text(file.Location)+" (USE_TMP_FILE true)")
		if err != nil {
			return 0, err
		}
		remaining += rows[0].Int("count")
	}
	return remaining, nil
}

func (dialect) SHA256(expr string) string { return "sha256(" + expr + ")" }

func (dialect) KeyText(expr string, t warehouse.Type) string {
	switch precision, scale, isDecimal := t.Decimal(); {
	case t == warehouse.Date || t == warehouse.DateTime:
		expr = "epoch_us(" + expr + ")"
	case t == warehouse.Time:
		return "strftime(DATE '1970-01-01' + " + expr + ", '%H:%M:%S.%f')"
	case t == warehouse.Bytes:
		return "lower(hex(" + expr + "))"
	case isDecimal && precision == scale: // which has no zero before its point
		return "replace(CAST(" + expr + " AS VARCHAR), '.', '0.')"
	}
	return "CAST(" + expr + " AS VARCHAR)"
}
