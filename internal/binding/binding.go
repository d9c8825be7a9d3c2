// Package binding decides which field of a file fills which column, what becomes of fields and
// columns that find no partner, and what a fill supplies. Typed and in-place loads all use it, so
// they accept and refuse the same files.
package binding

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/fieldpath"
	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/internal/value"
	"github.com/lading-go/lading/warehouse"
)

// A Binder binds the fields of any number of files to one resolved table. It is safe for concurrent use.
type Binder struct {
	// Wants has an entry for each of the table's columns.
	Wants []Want

	// MayLack lists columns that an upsert's header may lack, because the file is older than they are.
	MayLack []string

	table   warehouse.Table
	claimed map[string]bool // the fields that some column names exactly
}

// A Want is where in the input a column looks for its value.
type Want struct {
	warehouse.Column
	Lookups []Lookup     // by name, in order of preference; none for a fill, a position or the whole record
	Whole   bool         // the path $
	Dates   value.Layout // the column's own

	// MarksAbsence says that a record which lacks the value must be told from one that has NULL.
	MarksAbsence bool

	pattern *regexp.Regexp
}

// A Lookup names a field, and a path below it.
type Lookup struct {
	Field string
	Steps []fieldpath.Step
	Key   names.Key
}

// New returns the binder of a resolved table, whose paths, patterns and layouts are known to parse.
func New(table warehouse.Table) *Binder {
	b := &Binder{table: table, Wants: make([]Want, len(table.Columns)), claimed: map[string]bool{}}
	for i, c := range table.Columns {
		w := Want{Column: c}
		w.Dates, _ = value.ParseLayout(c.Layout)
		switch steps, _ := fieldpath.Parse(c.Path); {
		case c.Path != "" && len(steps) == 0:
			w.Whole = true
		case c.Path != "":
			w.Lookups = []Lookup{lookup(steps[0].Name, steps[1:])}
		case c.Fill == warehouse.PathPart:
			w.pattern = regexp.MustCompile(c.Pattern)
		case c.Fill == "" && c.Position == 0:
			w.Lookups = []Lookup{lookup(cmp.Or(c.Field, c.Name), nil)}
		}
		for _, other := range c.Also {
			w.Lookups = append(w.Lookups, lookup(other, nil))
			if steps, _ := fieldpath.Parse(other); len(steps) > 0 && !steps[0].IsIndex && steps[0].Name != other {
				w.Lookups = append(w.Lookups, lookup(steps[0].Name, steps[1:]))
			}
		}
		w.MarksAbsence = c.Fill == "" && !w.Whole && table.Updates(c.Name) && !table.AllowMissing && !slices.Contains(table.Version, c.Name) && c.Name != table.Delete.Column
		for _, l := range w.Lookups {
			b.claimed[l.Field] = true
		}
		b.Wants[i] = w
	}
	return b
}

func lookup(field string, steps []fieldpath.Step) Lookup {
	return Lookup{Field: field, Steps: steps, Key: names.KeyOf(field)}
}

// A Naming is how a file names its fields.
type Naming int

// The namings.
const (
	ByHeader Naming = iota // once for the file: CSV, Parquet, Avro, ORC
	ByPlace                // not at all, so they fill the columns in order, and their names are made up
	ByRecord               // in each record, which may leave some out or spell them its own way: JSON
)

// Fields are those of one file.
type Fields struct {
	File   string
	Naming Naming
	Names  []string
}

// A Binding says which fields fill which columns.
type Binding struct {
	// Sources lists, for each column, the fields that match it, the best first. There can be
	// several for one lookup only with ByRecord.
	Sources [][]Source

	Ignored []string // fields that fill no column
	Missing []string // columns that look for a field and find none
}

// A Source is a field that a lookup, or a position, found.
type Source struct {
	Field  int // an index into Fields.Names
	Steps  []fieldpath.Step
	Lookup int  // an index into Want.Lookups
	Exact  bool // spelt as the spec spells it
}

// Match pairs fields with columns, and applies no policy. An error matches [warehouse.ErrBadInput].
func (b *Binder) Match(fields Fields) (Binding, error) {
	var index names.Index
	for i, name := range fields.Names {
		index.Add(names.KeyOf(name), i)
	}
	bound := Binding{Sources: make([][]Source, len(b.Wants))}
	used, place := make([]bool, len(fields.Names)), 0
	for i, w := range b.Wants {
		sources, err := b.find(w, fields, &index)
		if err != nil {
			return Binding{}, blame.Input(fmt.Errorf("%s: %w", fields.File, err))
		}
		positioned := Source{Field: w.Position - 1, Exact: true}
		if fields.Naming == ByPlace && len(w.Lookups) > 0 && (len(sources) == 0 || !sources[0].Exact) {
			positioned.Field, positioned.Steps, place = place, w.Lookups[0].Steps, place+1
		}
		if positioned.Field >= 0 && positioned.Field < len(used) {
			sources = []Source{positioned}
		}
		for _, source := range sources {
			used[source.Field] = true
		}
		if bound.Sources[i] = sources; len(sources) == 0 && !w.Whole && w.Fill == "" {
			bound.Missing = append(bound.Missing, w.Name)
		}
	}
	if !slices.ContainsFunc(b.Wants, func(w Want) bool { return w.Whole }) {
		for i, name := range fields.Names {
			if !used[i] {
				bound.Ignored = append(bound.Ignored, name)
			}
		}
	}
	return bound, nil
}

// find returns the fields that a column's lookups match. One spelt exactly wins.
func (b *Binder) find(w Want, fields Fields, index *names.Index) (found []Source, _ error) {
	if w.Position > 0 && fields.Naming == ByRecord {
		return nil, fmt.Errorf("column %s has a position, but JSON fields have none; use field or path", w.Name)
	}
	for n, l := range w.Lookups {
		var exact, loose []Source
		for _, i := range index.Lookup(l.Key) {
			switch name := fields.Names[i]; {
			case name == l.Field:
				exact = append(exact, Source{Field: i, Steps: l.Steps, Lookup: n, Exact: true})
			case !b.claimed[name] && !b.yields(l, name):
				loose = append(loose, Source{Field: i, Steps: l.Steps, Lookup: n})
			}
		}
		if fields.Naming == ByRecord || len(exact) == 0 {
			exact = append(exact, loose...)
		}
		if fields.Naming != ByRecord && len(exact) > 1 {
			return nil, Competing(fields.Names[exact[0].Field], fields.Names[exact[1].Field], w.Name)
		}
		found = append(found, exact...)
	}
	return found, nil
}

// yields reports whether a field that matches loosely is another column's by its symbols, or has
// other symbols than the lookup asks for, as Price (€) has for Price ($).
func (b *Binder) yields(l Lookup, field string) bool {
	has, asked := names.Symbols(field), names.Symbols(l.Field)
	rival := func(other Lookup) bool { return other.Key.Matches(l.Key) && names.Symbols(other.Field) == has }
	return has != asked && (has != "" && asked != "" ||
		slices.ContainsFunc(b.Wants, func(w Want) bool { return slices.ContainsFunc(w.Lookups, rival) }))
}

// Competing is the fault of two fields that match one column.
func Competing(first, second, column string) error {
	return fmt.Errorf("fields %q and %q both match column %s; declare columns that pick one by field or position", first, second, column)
}

// Known lists the names that a header should have. Before inference, only the spec's references are known.
func (b *Binder) Known() (known []names.Key) {
	for _, w := range b.Wants {
		for _, l := range w.Lookups {
			known = append(known, l.Key)
		}
	}
	if len(b.Wants) <= len(b.table.Children) {
		for _, name := range slices.Concat(b.table.Keys, b.table.Version) {
			known = append(known, names.KeyOf(name))
		}
	}
	return known
}

// WantedFields lists the field that each column would rather read, once each and in the columns' order.
func (b *Binder) WantedFields() (fields []string) {
	for _, w := range b.Wants {
		if len(w.Lookups) > 0 && !slices.Contains(fields, w.Lookups[0].Field) {
			fields = append(fields, w.Lookups[0].Field)
		}
	}
	return fields
}
