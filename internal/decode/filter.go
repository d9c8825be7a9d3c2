package decode

import (
	"bytes"
	"errors"
	"regexp"
	"slices"

	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/internal/records"
	"github.com/lading-go/lading/warehouse"
)

// errDropped stands in for the fault of a row that skip_rows or the hook leaves out.
var errDropped = errors.New("the row is dropped")

func isFiltered(fault error) bool {
	return errors.Is(fault, errDropped) || errors.Is(fault, records.ErrTotals) || errors.Is(fault, records.ErrNoRecord)
}

// A filter is one of a spec's skip_rows.
type filter struct {
	name    string
	column  int // or -1, until it is inferred
	pattern *regexp.Regexp
}

func filtersOf(table warehouse.Table) (filters []filter) {
	for _, f := range table.SkipRows {
		column := slices.IndexFunc(table.Columns, func(c warehouse.Column) bool { return c.Name == f.Column })
		filters = append(filters, filter{f.Column, column, regexp.MustCompile(f.Pattern)}) // checked by Resolve
	}
	return filters
}

// skip marks the rows that a filter matches. The batch must be bound.
func (p *picker) skip(b *records.Batch) {
	for _, f := range p.filters {
		cells, isFirst := make([]records.Cell, len(b.Lines)), false
		if f.column >= 0 {
			sources := p.bound.Sources[f.column]
			cells, isFirst = p.cells(b, f.column), len(sources) == 1 && sources[0].Field == 0 && len(sources[0].Steps) == 0
		} else if field := names.Find(b.Fields, f.name); field >= 0 {
			cells, isFirst = b.Cells(field), field == 0
		} else if b.Layout.Fields != nil {
			continue
		}
		for row, fault := range b.Faults {
			text := cells[row].Text
			switch _, isSplit := errors.AsType[columnFault](fault); {
			case fault == nil || isSplit || errors.Is(fault, records.ErrMaybeTotals) || errors.Is(fault, records.ErrNote):
				if cells[row].Kind <= records.Null {
					text = nil
				}
			case isFirst && b.Layout.Kind == warehouse.CSVFile && !isFiltered(fault) && !errors.Is(fault, errLoaded):
				text, _, _ = bytes.Cut(b.Raw(row), []byte{b.Layout.Separator}) // a footer has too few values, but it has a first
				text = bytes.Trim(text, `"`)
			default:
				continue
			}
			if f.pattern.Match(text) {
				b.Faults[row] = errDropped
			}
		}
	}
}
