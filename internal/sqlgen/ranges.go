package sqlgen

import (
	"time"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/warehouse"
)

// MaxRanges is the most ranges that a statement lists.
const MaxRanges = 100

// A Range runs from one midnight up to another.
type Range struct{ From, To time.Time }

// Ranges covers the periods of the days, which are in order, and any gap of at most bridged days.
func Ranges(days []time.Time, unit warehouse.Unit, bridged int) (ranges []Range) {
	for _, day := range days {
		if last := len(ranges) - 1; last >= 0 && !unit.Start(day).After(ranges[last].To.AddDate(0, 0, bridged)) {
			ranges[last].To = unit.Next(day)
		} else {
			ranges = append(ranges, Range{unit.Start(day), unit.Next(day)})
		}
	}
	return ranges
}

// AnyOf returns the condition that the grain lies in one of the ranges.
func (b Builder) AnyOf(prefix string, table warehouse.Table, ranges []Range) string {
	within := func(r Range) string { return "(" + All(b.bounds(prefix, table, r.From, r.To)) + ")" }
	return "(\n    " + each.Join(ranges, "\n    OR ", within) + "\n  )"
}
