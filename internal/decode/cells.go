package decode

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/internal/jsonscan"
	"github.com/lading-go/lading/internal/records"
	"github.com/lading-go/lading/warehouse"
)

func fieldsOf(layout *records.Layout, names []string) binding.Fields {
	fields := binding.Fields{File: layout.Name, Names: names}
	if layout.Kind == warehouse.JSONFile {
		fields.Naming = binding.ByRecord
	} else if layout.IsGrid() && layout.Options.Header == warehouse.NoHeader {
		fields.Naming = binding.ByPlace
	}
	return fields
}

// A picker finds each column's cells in a batch.
type picker struct {
	*binding.Binder
	strict  bool // a field that loses its column to another may not be dropped
	scanner *records.Scanner
	filters []filter
	asText  []bool           // the columns that are shaped, and so need cells of their own
	folders []binding.Folder // of the file
	json    jsonscan.Scanner

	fields binding.Fields
	bound  binding.Binding
	own    [][]records.Cell // for each column that cannot use a field's cells as they are
}

func newPicker(table warehouse.Table, hooked bool, scanner *records.Scanner) *picker {
	asText, filters := make([]bool, len(table.Columns)), filtersOf(table)
	for i, c := range table.Columns {
		asText[i] = hooked || c.Mask != "" || table.KeepMarker != "" || c.Name == table.Delete.Column || slices.ContainsFunc(filters, func(f filter) bool { return f.column == i })
	}
	return &picker{
		asText: asText, filters: filters,
		Binder: binding.New(table), strict: table.NewFields != warehouse.IgnoreFields,
		scanner: scanner, own: make([][]records.Cell, len(table.Columns)),
	}
}

// rebind binds the batch's fields, unless they are those of the last batch.
func (p *picker) rebind(b *records.Batch) (err error) {
	if fields := fieldsOf(b.Layout, b.Fields); p.bound.Sources == nil || fields.Naming != p.fields.Naming || !slices.Equal(fields.Names, p.fields.Names) {
		p.fields = fields
		p.bound, err = p.Match(fields)
	}
	return err
}

// cells returns the values of a column, and sets b.Faults for the rows where it cannot.
func (p *picker) cells(b *records.Batch, column int) []records.Cell {
	w, sources := &p.Wants[column], p.bound.Sources[column]
	cells := slices.Grow(p.own[column][:0], len(b.Lines))[:len(b.Lines)]
	p.own[column] = cells
	if len(sources) == 1 && len(sources[0].Steps) == 0 {
		if p.asText[column] || len(p.folders) > 0 && b.Layout.Fields == nil {
			copy(cells, b.Cells(sources[0].Field))
			return fillFromFolder(cells, *w, p.folders)
		}
		if b.Encoded(sources[0].Field, w.Type, cells) {
			return cells
		}
		return b.Cells(sources[0].Field)
	}
	if clear(cells); w.Whole {
		for row := range cells {
			cells[row] = records.Cell{Text: b.Raw(row), Kind: records.Text}
		}
	} else if len(sources) > 0 {
		p.gather(b, column, cells)
	}
	return fillFromFolder(cells, *w, p.folders)
}

// textAt returns one of a column's cells as the file has it, after cells was called for the batch.
func (p *picker) textAt(b *records.Batch, column, row int) records.Cell {
	if sources := p.bound.Sources[column]; !p.asText[column] && len(sources) == 1 && len(sources[0].Steps) == 0 {
		return b.Cells(sources[0].Field)[row]
	}
	return p.own[column][row]
}

// gather takes each row's value from the first of the column's fields that the row has. It passes over
// malformed rows, but not those that another column found bad, whose keys may be needed.
func (p *picker) gather(b *records.Batch, column int, cells []records.Cell) {
	name, from, found := p.Wants[column].Name, make([]*binding.Source, len(cells)), make([]bool, len(cells))
	for i := range p.bound.Sources[column] {
		source := &p.bound.Sources[column][i]
		for row, cell := range b.Cells(source.Field) {
			var fault error
			_, isSplit := b.Faults[row].(columnFault) //nolint:errorlint // never wrapped here
			switch first := from[row]; {
			case cell.Kind == records.Absent || b.Faults[row] != nil && !isSplit:
			case first == nil || first.Lookup != source.Lookup && !found[row]:
				if cell, found[row], fault = p.follow(cell, *source, name); cell.Kind != records.Absent {
					cells[row] = cell
				}
				from[row] = source
			case first.Lookup == source.Lookup && (p.strict || !first.Exact):
				cells[row], fault = records.Cell{Kind: records.Invalid}, binding.Competing(b.Fields[first.Field], b.Fields[source.Field], name)
			}
			b.Faults[row] = cmp.Or(b.Faults[row], fault)
		}
	}
}

// follow returns what lies at the end of a source's path. Below a null, and past the end of a list,
// there is nothing to find, yet the record has said that the value is NULL.
func (p *picker) follow(cell records.Cell, source binding.Source, column string) (_ records.Cell, found bool, _ error) {
	if len(source.Steps) == 0 {
		return cell, true, nil
	}
	document, null := bytes.TrimSpace(cell.Text), records.Cell{Kind: records.Null}
	switch {
	case cell.Kind == records.Null || len(document) == 0:
		return null, false, nil
	case cell.Kind == records.Text:
		if err := p.json.Valid(document); err != nil {
			return records.Cell{Kind: records.Invalid}, false, columnFault{column, fmt.Errorf("field %s is not JSON: %w", p.fields.Names[source.Field], err)}
		}
	case cell.Kind != records.Nested:
		return records.Cell{}, false, nil
	}
	for _, step := range source.Steps {
		parent := document
		if document = p.json.Select(parent, step); document != nil {
			continue
		}
		if parent[0] == 'n' || parent[0] == '[' && step.IsIndex {
			return null, false, nil
		}
		return records.Cell{}, false, nil
	}
	return p.scanner.JSONCell(document), true, nil
}

// hasPath reports whether a column reaches into a field.
func hasPath(w binding.Want) bool {
	return slices.ContainsFunc(w.Lookups, func(l binding.Lookup) bool { return len(l.Steps) > 0 })
}

// A columnFault is a row's fault that one column is to blame for.
type columnFault struct {
	column string
	error
}

func (f columnFault) Unwrap() error { return f.error }
