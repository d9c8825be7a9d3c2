package loader

import (
	"slices"
	"strings"
	"time"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/warehouse"
)

// resets reports whether a companion that was in use has been given up, or has started afresh.
func (d definition) resets(was definition) bool {
	for name, basis := range was.Companions {
		if d.Companions[name] != basis {
			return true
		}
	}
	return false
}

// revertedTo returns the definition from before a commit, with what an undo of that leaves changed.
func (d definition) revertedTo(earlier definition, from int64, undoneAt time.Time) definition {
	if h := earlier.History; h != nil { // the view may have been replaced since, and the log's clock must not go back
		h.View, h.Clock = "", max(h.Clock, undoneAt.UnixMicro())
	}
	brought := slices.Clone(d.Undone)
	for name, arrival := range d.Columns {
		if arrival >= from || from == 1 {
			brought = append(brought, name)
		}
	}
	slices.Sort(brought)
	earlier.Order, earlier.Undone = d.Order, earlier.lacking(brought)
	return earlier
}

// lacking returns those of some columns that no load has had.
func (d definition) lacking(columns []string) []string {
	return slices.DeleteFunc(slices.Clone(columns), func(name string) bool {
		_, loaded := d.Columns[name]
		return loaded
	})
}

// withoutUndone leaves a column that a wrong file brought for inference to add again, so that the right
// files need not have it. One that the spec refers to stays.
func (d definition) withoutUndone(table warehouse.Table) []warehouse.Column {
	named := slices.Concat(table.Keys, table.Version, table.Update, table.HistoryIgnores, []string{table.Grain.Column, table.Delete.Column})
	named = append(named, each.Map(table.SkipRows, func(f warehouse.RowFilter) string { return f.Column })...)
	return slices.DeleteFunc(slices.Clone(table.Columns), func(c warehouse.Column) bool {
		return slices.Contains(d.Undone, strings.ToLower(c.Name)) && names.Find(named, c.Name) < 0
	})
}
