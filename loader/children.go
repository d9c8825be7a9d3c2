package loader

import (
	"context"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/decode"
	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/warehouse"
)

// childPrefix sets apart an inferred column that would have the name of a parent's key, or of the position.
const childPrefix = "child_"

// settleChildren completes their columns from their tables and, if they may, from the input.
func (c *commit) settleChildren(ctx context.Context) error {
	table := &c.req.Table
	if table.Children = slices.Clone(table.Children); len(table.Columns) == 0 {
		table.Children = nil
	}
	reserved := append([]string{warehouse.ChildPosition}, table.Keys...)
	for n, child := range table.Children {
		stored, err := c.run.describeCompanion(ctx, child.Name)
		if err != nil {
			return err
		}
		if len(child.Columns) == 0 {
			table.Children[n].Columns = storedChildColumns(stored, reserved)
		}
	}
	if len(c.files) > 0 && slices.ContainsFunc(table.Children, func(child warehouse.Child) bool { return child.NewFields == warehouse.AddFields }) {
		if err := c.report.step(ctx, StepInfer, func(ctx context.Context) error { return c.inferChildren(ctx, reserved) }); err != nil {
			return err
		}
	}
	for n, child := range table.Children {
		fitted, _, err := fitColumns(table.ChildTable(child), c.run.described[child.Name])
		if err != nil {
			return err
		}
		table.Children[n].Columns = fitted.Columns[len(reserved):]
	}
	return nil
}

func storedChildColumns(stored warehouse.Description, reserved []string) (columns []warehouse.Column) {
	for _, column := range storedColumns(stored, false) {
		if field, ok := strings.CutPrefix(strings.ToLower(column.Name), childPrefix); ok && names.Find(reserved, field) >= 0 {
			column.Also = []string{field}
		}
		if names.Find(reserved, column.Name) < 0 {
			columns = append(columns, column)
		}
	}
	return columns
}

func (c *commit) inferChildren(ctx context.Context, reserved []string) error {
	inferred, err := decode.InferChildren(ctx, c.decoding(), c.files)
	if err != nil {
		return err
	}
	for n, columns := range inferred {
		child := &c.req.Table.Children[n]
		child.Columns = slices.Clone(child.Columns)
		for _, found := range columns {
			if names.Find(reserved, found.Name) >= 0 {
				found.Name, found.Also = childPrefix+found.Name, []string{found.Name}
			}
			if stored, ok := findStored(c.run.described[child.Name], found.Name); ok && stored.Type != "" {
				found.Type = stored.Type
			} else if found.OnlyNulls { // it waits for a value to give it a type
				continue
			} else if found.Reason != "" {
				c.report.notice(ctx, ColumnMixed, found.ReasonFile, "column %s of %s is inferred as string, since %s", found.Name, child.Name, found.Reason)
			}
			child.Columns = append(child.Columns, found.Column)
		}
	}
	c.req.Table, err = c.req.Table.Resolve()
	return err
}

// withChildColumns lists a table's columns, and those of its children as CHILD.COLUMN.
func withChildColumns(table warehouse.Table) []warehouse.Column {
	columns := slices.Clone(table.Columns)
	for _, child := range table.Children {
		for _, column := range child.Columns {
			column.Name = child.Name + "." + column.Name
			columns = append(columns, column)
		}
	}
	return columns
}
