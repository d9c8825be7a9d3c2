package loader

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// A valueCheck is a test of a column, and the share of rows that it may pick.
type valueCheck struct {
	warehouse.ValueTest
	setting string
	share   float64
}

// valueChecks spells the columns as the table does. A table whose columns are yet to be inferred has any.
// The untyped columns hold only NULLs, which pass all tests but their own.
func (c Checks) valueChecks(table warehouse.Table, untyped []string) (all []valueCheck, _ error) {
	add := func(setting, column string, share float64, picks warehouse.ValueTestKind, values ...string) {
		if found, _ := findColumn(table, column); picks == warehouse.PickNull || !slices.Contains(untyped, found.Name) {
			all = append(all, valueCheck{warehouse.ValueTest{Column: column, Picks: picks, Values: values}, setting, share})
		}
	}
	for _, column := range slices.Sorted(maps.Keys(c.MaxNullShare)) {
		add("max_null_share", column, c.MaxNullShare[column], warehouse.PickNull)
	}
	for _, column := range slices.Sorted(maps.Keys(c.Min)) {
		add("min", column, 0, warehouse.PickBelow, c.Min[column])
	}
	for _, column := range slices.Sorted(maps.Keys(c.Max)) {
		add("max", column, 0, warehouse.PickAbove, c.Max[column])
	}
	for _, column := range slices.Sorted(maps.Keys(c.Allowed)) {
		add("allowed", column, 0, warehouse.PickOthers, c.Allowed[column]...)
	}
	for i := range all {
		if err := all[i].resolve(table); err != nil {
			return nil, fmt.Errorf("%s of %q: %w", all[i].setting, all[i].Column, err)
		}
	}
	return all, nil
}

func (v *valueCheck) resolve(table warehouse.Table) error {
	column, found := findColumn(table, v.Column)
	switch {
	case !(v.share >= 0 && v.share <= 1):
		return errors.New("a share lies between 0 and 1")
	case v.Picks == warehouse.PickOthers && len(v.Values) == 0:
		return errors.New("the list is empty")
	case len(table.Columns) == 0:
		return nil
	case !found:
		return errors.New("the table has no such column")
	case column.Mask != "" && v.Picks != warehouse.PickNull:
		return errors.New("the column is masked")
	case (v.Picks == warehouse.PickBelow || v.Picks == warehouse.PickAbove) && (column.Type == warehouse.String || column.Type == warehouse.Bool):
		return fmt.Errorf("a range needs numbers, dates or times, and the column is %s", column.Type)
	}
	for _, value := range v.Values {
		if err := sqlgen.CheckLiteral(value, column.Type); err != nil {
			return err
		}
	}
	v.Column = column.Name
	return nil
}

func findColumn(table warehouse.Table, name string) (warehouse.Column, bool) {
	if i := names.Find(sqlgen.ColumnNames(table.Columns), name); i >= 0 {
		return table.Columns[i], true
	}
	return warehouse.Column{}, false
}
