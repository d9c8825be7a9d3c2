package bigquery

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	bq "cloud.google.com/go/bigquery"

	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/widen"
	"github.com/lading-go/lading/warehouse"
)

const defaultLocation = "US"

// Describe implements [warehouse.Warehouse]. It runs no job.
func (w *Warehouse) Describe(ctx context.Context, req warehouse.DescribeRequest) (warehouse.Description, error) {
	if err := dialect.CheckTableName(req.Table); err != nil {
		return warehouse.Description{}, err
	}
	meta, err := w.metadata(ctx, w.opts.Dataset, req.Table)
	description := warehouse.Description{Exists: meta != nil, CommitInterval: w.opts.Pace, RoundsJSON: true}
	if meta == nil {
		return description, err
	}
	if meta.Type != bq.RegularTable {
		return warehouse.Description{}, fmt.Errorf("%w: the name %s is taken by something of type %s; choose another", warehouse.ErrInvalidSpec, req.Table, meta.Type)
	}
	description.Comment = meta.Description
	description.Columns, description.Unfinished = widen.Restored(each.Map(meta.Schema, storedColumn))
	return description, nil
}

func storedColumn(field *bq.FieldSchema) warehouse.StoredColumn {
	return warehouse.StoredColumn{
		Name: field.Name, Type: dialect.SpecType(field), Capacity: dialect.Capacity(field), Native: dialect.NativeType(field),
		ShortText: field.Type == bq.StringFieldType && field.MaxLength > 0 && field.Collation == "" && !field.Repeated,
		NotNull:   field.Required, HasDefault: field.DefaultValueExpression != "", Comment: field.Description,
	}
}

func (w *Warehouse) datasets() []string {
	return slices.Compact([]string{w.opts.Dataset, w.opts.WorkDataset})
}

// location returns where jobs run. A job in the wrong one finds no table, which would look like a
// first run, so the options and both datasets must agree. It is remembered once WorkDataset exists.
func (w *Warehouse) location(ctx context.Context) (string, error) {
	if known := w.datasetLocation.Load(); known != nil {
		return *known, nil
	}
	location, hasBooks := w.opts.Location, false
	for _, name := range w.datasets() {
		switch meta, err := w.jobs.Dataset(ctx, name); {
		case err != nil:
			return "", err
		case meta == nil:
		case location != "" && !strings.EqualFold(location, meta.Location):
			return "", fmt.Errorf("dataset %s is in %s, not %s; Location, Dataset and WorkDataset must agree", name, meta.Location, location)
		default:
			location, hasBooks = meta.Location, name == w.opts.WorkDataset
		}
	}
	if hasBooks {
		w.datasetLocation.Store(&location)
	}
	return cmp.Or(location, defaultLocation), nil
}
