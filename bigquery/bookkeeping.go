package bigquery

import (
	"context"
	"fmt"
	"slices"
	"strings"

	bq "cloud.google.com/go/bigquery"

	"github.com/lading-go/lading/internal/sqlgen"
)

// missingBookkeeping looks before it creates: IF NOT EXISTS still needs the right to create a
// dataset, and every ALTER of a shared table counts against a rate that all targets share. It reports
// whether the statements touch more than the target's own head.
func (w *Warehouse) missingBookkeeping(ctx context.Context, b sqlgen.Builder, datasets map[string]*bq.DatasetMetadata) (_ []string, shared bool, _ error) {
	statements, err := w.missingDatasets(ctx, datasets)
	if err != nil {
		return nil, false, err
	}
	// A dataset that was absent may have been created since, with any defaults.
	work := datasets[w.opts.WorkDataset]
	inherits := work == nil || work.DefaultTableExpiration > 0
	var migration []string
	for _, table := range bookTables(b) {
		meta, err := w.metadata(ctx, w.opts.WorkDataset, table.Name)
		if meta != nil && len(table.Added) > 0 && !slices.ContainsFunc(meta.Schema, func(f *bq.FieldSchema) bool { return f.Name == table.Added[0].Name }) {
			migration = slices.Insert(migration, 0, addColumns(b, b.Work(table.Name), table.Added...)) // the commits come last, as in sqlgen.Migration
		}
		switch {
		case err != nil:
			return nil, false, err
		case meta == nil && table.New && len(migration) > 0:
			migration = slices.Insert(migration, 0, table.create)
		case meta == nil && w.opts.CreateNothing:
			return nil, false, forbidden("table " + table.Name)
		case meta == nil:
			statements, shared = append(statements, table.create), shared || table.Name != b.HeadTable()
		}
		if meta == nil && inherits || meta != nil && !meta.ExpirationTime.IsZero() {
			statements = append(statements, keepForever(b, table.Name))
		}
	}
	if w.opts.CreateNothing && len(migration) > 0 {
		return nil, false, fmt.Errorf("the bookkeeping is of an earlier format, and CreateNothing is set; run: %s", strings.Join(strings.Fields(strings.Join(migration, "; ")), " "))
	}
	return append(migration, statements...), shared || len(migration) > 0, nil
}

func (w *Warehouse) missingDatasets(ctx context.Context, datasets map[string]*bq.DatasetMetadata) ([]string, error) {
	location, err := w.location(ctx)
	if err != nil {
		return nil, err
	}
	var statements []string
	for _, name := range w.datasets() {
		switch meta := datasets[name]; {
		case meta == nil && w.opts.CreateNothing:
			return nil, forbidden("dataset " + name)
		case meta == nil:
			statements = append(statements, w.createDataset(name, location))
		}
	}
	return statements, nil
}

func forbidden(what string) error {
	return fmt.Errorf("%s does not exist, and CreateNothing is set; create it as the load's plan shows", what)
}
