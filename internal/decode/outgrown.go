package decode

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/internal/records"
	"github.com/lading-go/lading/internal/value"
	"github.com/lading-go/lading/warehouse"
)

const maxDigits = 38

// A Growth says which columns may change their type for the input's sake: those that no spec declares,
// but for the Fixed ones. A child's column is named CHILD.COLUMN.
type Growth struct {
	Fixed []string

	// Untyped lists the string columns that have had only NULLs.
	Untyped []string
}

// A Need is what some values lack in their column's type.
type Need struct {
	Whole, Scale int // digits before and after the point
	TimeOfDay    bool
	AType        bool // they are the first of an untyped column
	Tight        bool // stored values need the room that would be left for more decimals
}

// Plus returns what two sets of values need together.
func (n Need) Plus(o Need) Need {
	return Need{max(n.Whole, o.Whole), max(n.Scale, o.Scale), n.TimeOfDay || o.TimeOfDay, n.AType || o.AType, n.Tight || o.Tight}
}

// Widened returns the type that meets the need, or the same type if there is none. Like an inferred one, it
// leaves room for tomorrow's values.
func (n Need) Widened(t warehouse.Type) warehouse.Type {
	_, scale, isDecimal := t.Decimal()
	if t == warehouse.Date && n.TimeOfDay {
		return warehouse.DateTime
	}
	if t != warehouse.Int64 && !isDecimal || n.Whole+n.Scale == 0 {
		return t
	}
	scale = max(scale, n.Scale)
	for _, roomy := range []int{0, 9, 18, 28} {
		if !n.Tight && scale <= roomy && n.Whole+roomy <= maxDigits {
			return warehouse.Decimal(maxDigits, roomy)
		}
	}
	if n.Whole+scale <= maxDigits {
		return warehouse.Decimal(maxDigits, scale)
	}
	return t
}

// Outgrown is the error of an Encoding whose input needs other types, by column. It has read on to find them all.
type Outgrown map[string]Need

func (Outgrown) Error() string { return "the input needs wider columns" }

func (o Outgrown) add(column string, need Need) { o[column] = o[column].Plus(need) }

// allowGrowth has the converters note what a wider type would take, in place of refusing it.
func (w *encoder) allowGrowth(prefix string) {
	for i, c := range w.converters {
		column, name := w.Table.Columns[i], prefix+w.Table.Columns[i].Name
		if w.Growth == nil || !c.undeclared || slices.Contains(w.Growth.Fixed, name) {
			continue
		}
		note := func(need Need) { cmp.Or(w.parent, w).unit.found.outgrown.add(name, need) }
		if slices.Contains(w.Growth.Untyped, name) {
			c.put = func(c *converter, cell *records.Cell) error {
				note(Need{AType: true})
				return c.putString(cell)
			}
			continue
		}
		// Sections 1.1 and 1.10 are two rows, and version 1.10 comes after 1.9.
		staysWhole := c.scale == 0 && slices.Contains(slices.Concat(w.Table.Keys, w.Table.Version), column.Name)
		c.grows = func(cell *records.Cell) bool {
			need, found := c.need(cell, column.Type)
			if found = found && (!staysWhole || need.Scale == 0); found {
				note(need)
			}
			return found
		}
	}
}

// need returns what a value that its column has refused would need, if a wider type would take it.
func (c *converter) need(cell *records.Cell, t warehouse.Type) (need Need, found bool) {
	switch {
	case t == warehouse.Date:
		m, err := c.moment(cell)
		return Need{TimeOfDay: true}, err == nil && !m.HasOffset && m.Micros != 0
	case t != warehouse.Int64 && c.precision == 0 || isCode(cell):
		return need, false
	}
	number, err := c.number(cell)
	need.Whole, need.Scale = number.Extent()
	if need.Scale == 0 && cell.Kind != records.Number && bytes.ContainsAny(cell.Text, "eE") {
		return need, false // 1.23457E+20 is what a spreadsheet leaves of a long id
	}
	return need, err == nil && max(need.Whole, 1)+max(need.Scale, c.scale) <= maxDigits
}

// InferTypes does for some of the table's columns what Infer does for new ones.
func InferTypes(ctx context.Context, cfg Config, files []File, columns []string) ([]Inferred, error) {
	cfg = cfg.withLists()
	in := inference{binder: binding.New(cfg.Table)}
	for _, name := range columns {
		in.found = append(in.found, &candidate{Inferred: Inferred{Column: warehouse.Column{Name: name}}})
	}
	p := pass{Config: cfg, wanted: func(s *source) (bool, error) {
		s.headerOnly = s.layout.Types != nil
		return true, nil
	}}
	if err := surveyFiles(ctx, p, files, true, in.addToKnown); err != nil {
		return nil, err
	}
	return in.columns(cfg)
}

func (in *inference) addToKnown(s *source, file survey) error {
	fields := s.layout.Fields
	if s.layout.Kind == warehouse.JSONFile {
		fields = file.fields
	}
	b, err := in.binder.Match(fieldsOf(s.layout, fields))
	if err != nil {
		return err
	}
	points, _ := file.marks()
	for _, c := range in.found {
		column := slices.IndexFunc(in.binder.Wants, func(w binding.Want) bool { return w.Name == c.Name })
		for _, source := range b.Sources[column] {
			if s.headerOnly {
				c.shape = c.shape.Union(value.Declared(s.layout.Types[source.Field]))
			} else {
				c.weigh(file.of(fields[source.Field]), file.mark(), points, s.layout)
			}
		}
	}
	return nil
}
