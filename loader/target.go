package loader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lading-go/lading/warehouse"
)

// fit is for the job's own spec.
func (r *run) fit() (warehouse.Table, []warehouse.Column, error) {
	table := r.job.Table
	if len(table.Columns) == 0 && r.target.Exists && table.NewFields == warehouse.AddFields {
		table.Columns = storedColumns(r.defined.inOrder(r.target), false)
		table.Columns = r.defined.withoutUndone(table)
		table = withoutVersions(table, table.Version) // for inference to add
	}
	return fit(table, r.defined.inOrder(r.target))
}

// fit checks a resolved spec against the existing target. It returns the spec with the target's
// columns if it had none, and with the target's spelling and NOT NULL constraints; and the columns
// that the target lacks. It passes those that could be widened.
func fit(table warehouse.Table, target warehouse.Description) (_ warehouse.Table, added []warehouse.Column, err error) {
	if table.SoftDelete == "" || !slices.ContainsFunc(table.Columns, func(c warehouse.Column) bool { return sameName(c.Name, table.SoftDelete) }) {
		table.Columns = table.TargetColumns()
	}
	if table, added, err = fitColumns(table, target); err != nil {
		return table, nil, err
	}
	for i, c := range table.Columns {
		if strings.EqualFold(c.Name, table.SoftDelete) {
			table.Columns[i].Field = ""
		}
	}
	table, err = table.Resolve()
	return table, added, err
}

// fitColumns does so for any table, and leaves the references to its columns as they are.
func fitColumns(table warehouse.Table, target warehouse.Description) (_ warehouse.Table, added []warehouse.Column, err error) {
	if !target.Exists {
		return table, table.Columns, nil
	}
	misfit := func(format string, args ...any) (warehouse.Table, []warehouse.Column, error) {
		return table, nil, fmt.Errorf("%w: table %s: %s", ErrIncompatibleTarget, table.Name, fmt.Sprintf(format, args...))
	}
	if table.Columns = slices.Clone(table.Columns); len(table.Columns) == 0 {
		table.Columns = storedColumns(target, false)
	}
	covered := map[string]bool{}
	for i := range table.Columns {
		c := &table.Columns[i]
		stored, ok := findStored(target, c.Name)
		_, mayWiden := stored.WidenFor(c.Type)
		switch {
		case !ok && c.Required && slices.Contains(table.Keys, c.Name):
			return misfit("it has no column %s, and stored rows cannot gain a key", c.Name)
		case !ok:
			added = append(added, *c)
			continue
		case !mayWiden:
			return misfit("column %s is %s, which cannot hold every %s; alter it, or declare a type that fits", stored.Name, stored.Native, c.Type)
		case stored.Name != c.Name && c.Position == 0 && c.Path == "" && c.Fill == "":
			c.Field = cmp.Or(c.Field, c.Name)
		}
		c.Name, c.Required, covered[stored.Name] = stored.Name, c.Required || stored.NotNull, true
	}
	for _, stored := range target.Columns {
		if stored.NotNull && !stored.HasDefault && !covered[stored.Name] {
			return misfit("column %s (%s) is NOT NULL with no default, and the spec does not fill it", stored.Name, stored.Native)
		}
	}
	return table, added, nil
}

// storedColumns returns the target's columns as a spec would list them. Unless all are asked for, it
// leaves out those that lading cannot fill, and those with a default, until the input has them.
func storedColumns(target warehouse.Description, all bool) []warehouse.Column {
	var columns []warehouse.Column
	for _, stored := range target.Columns {
		if all || stored.Type != "" && !stored.HasDefault {
			columns = append(columns, warehouse.Column{Name: stored.Name, Type: cmp.Or(stored.Type, warehouse.String)})
		}
	}
	return columns
}

func findStored(target warehouse.Description, name string) (warehouse.StoredColumn, bool) {
	i := slices.IndexFunc(target.Columns, func(s warehouse.StoredColumn) bool { return s.Name == name })
	if i < 0 {
		i = slices.IndexFunc(target.Columns, func(s warehouse.StoredColumn) bool { return strings.EqualFold(s.Name, name) })
	}
	if i < 0 {
		return warehouse.StoredColumn{}, false
	}
	return target.Columns[i], true
}
