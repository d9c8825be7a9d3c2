package bigquery

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	bq "cloud.google.com/go/bigquery"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/warehouse"
)

// checkTags refuses to copy a column that has a policy tag into one that has none, where anyone with
// access to the dataset could read it. DDL cannot set a tag.
func (w *Warehouse) checkTags(ctx context.Context, req warehouse.MergeRequest) error {
	copies := copiesOf(req)
	for _, original := range slices.Sorted(maps.Keys(copies)) {
		from, err := w.metadata(ctx, w.opts.Dataset, original)
		if err != nil {
			return err
		}
		var exposed []string
		for _, table := range copies[original] {
			columns, err := w.exposedColumns(ctx, from, table)
			if err != nil {
				return err
			}
			exposed = append(exposed, columns...)
		}
		if len(exposed) > 0 {
			return fmt.Errorf("%w: table %s has policy tags, and its values would be copied to columns that have none; tag %s, and run again",
				warehouse.ErrInvalidSpec, original, strings.Join(exposed, ", "))
		}
	}
	return nil
}

// copiesOf returns, by a table's name, the companions that get its values, each with just those columns.
func copiesOf(req warehouse.MergeRequest) map[string][]warehouse.Table {
	target, copies := req.Table.Name, map[string][]warehouse.Table{}
	add := func(original string, table warehouse.Table) {
		if len(table.Columns) > 0 {
			copies[original] = append(copies[original], table)
		}
	}
	add(target, req.Companions.Log)
	add(target, req.Companions.Tombstones)
	for _, child := range req.Companions.Children {
		child.Columns = each.Filter(child.Columns, func(c warehouse.Column) bool { return slices.Contains(req.Table.Keys, c.Name) })
		add(target, child)
	}
	for original, before := range req.Companions.Before {
		add(original, before)
	}
	return copies
}

// exposedColumns lists the columns of a companion that lack a tag where the original's have one.
func (w *Warehouse) exposedColumns(ctx context.Context, original *bq.TableMetadata, companion warehouse.Table) (exposed []string, _ error) {
	tagged := each.Filter(companion.Columns, func(c warehouse.Column) bool { return original != nil && isTagged(original, c.Name) })
	if len(tagged) == 0 {
		return nil, nil
	}
	stored, err := w.existing(ctx, companion.Name)
	if err != nil {
		return nil, err
	}
	for _, c := range tagged {
		if !isTagged(stored, c.Name) {
			exposed = append(exposed, companion.Name+"."+c.Name)
		}
	}
	return exposed, nil
}

func isTagged(table *bq.TableMetadata, column string) bool {
	return slices.ContainsFunc(table.Schema, func(f *bq.FieldSchema) bool {
		return strings.EqualFold(f.Name, column) && f.PolicyTags != nil && len(f.PolicyTags.Names) > 0
	})
}
