package inplace

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/warehouse"
)

// newBinder refuses what the format cannot honour. An expression may read any field, as the path $ does.
func (sc *scan) newBinder() error {
	table := sc.Work.Table
	if len(sc.Expressions) > 0 && table.NewFields == warehouse.RefuseFields {
		return errors.New("new_fields cannot be refuse beside Expressions, which may read any field")
	}
	table.Columns = slices.Clone(table.Columns)
	for i, c := range table.Columns {
		var err error
		switch {
		case sc.Expressions[c.Name] != "":
			table.Columns[i] = warehouse.Column{Name: c.Name, Path: "$"}
		case c.Fill == warehouse.LineNumber && sc.Unordered:
			err = errors.New("a table's rows have no line")
		case c.Fill != "":
		case sc.isCSV() && c.Path == "$":
			err = errors.New("the path $ needs a format other than CSV")
		case !sc.isCSV() && sc.Fields == nil && c.Position > 0:
			err = fmt.Errorf("a Position needs CSV, not %s", sc.Kind)
		case sc.Kind == "XML" && c.Path != "$":
			err = errors.New("XML has no fields; load the path $ into a json column, or give an expression")
		case sc.naming() == binding.ByPlace && len(sc.Expressions) > 0: // a column with one keeps its place
			table.Columns[i].Position, err = dialect.Place(sc.Work.Table.Columns, i)
		}
		if err != nil {
			return fmt.Errorf("column %s: %w", c.Name, err)
		}
	}
	sc.binder = binding.New(table)
	sc.binder.MayLack = sc.MayLack
	return dialect.CheckExpressions(sc.Expressions, table.Columns)
}

func (sc *scan) naming() binding.Naming {
	switch {
	case sc.Kind == "JSON":
		return binding.ByRecord
	case sc.isCSV() && !sc.Header:
		return binding.ByPlace
	}
	return binding.ByHeader
}

// expectedFields are those of a file that has what the spec reads, in its order.
func (sc *scan) expectedFields() binding.Fields {
	if sc.Fields != nil {
		return binding.Fields{Naming: sc.naming(), Names: sqlgen.ColumnNames(sc.Fields)}
	}
	names := sc.binder.WantedFields()
	for _, w := range sc.binder.Wants {
		for len(names) < w.Position {
			names = append(names, fmt.Sprint("column_", len(names)+1))
		}
	}
	return binding.Fields{Naming: sc.naming(), Names: names}
}

// A group is files whose columns are read by the same SQL.
type group struct {
	selection
	files []*scanned
}

// bind applies the spec's policies to each file that has fields, and groups those that have records.
func (sc *scan) bind() (groups []*group, err error) {
	var all []string // JSON files may each leave out other fields, and share the SQL for all of them
	for _, f := range sc.files {
		all = append(all, f.fields...)
	}
	all = slices.Compact(slices.Sorted(slices.Values(all)))
	byFields := map[string]*group{}
	for _, f := range sc.files {
		fields := binding.Fields{File: f.ID, Naming: sc.naming(), Names: sc.fieldNames(f)}
		if len(fields.Names) == 0 && f.good == 0 {
			continue
		}
		bound, err := sc.binder.BindInPlace(fields)
		if f.Ignored, f.Missing, f.ByRecord = bound.Ignored, bound.Missing, fields.Naming == binding.ByRecord; f.ByRecord {
			fields.Names = all
		}
		key := strings.Join(fields.Names, "\x00")
		if err == nil && byFields[key] == nil {
			bound, err = sc.binder.Match(fields)
			byFields[key] = &group{selection: sc.newSelection(fields.Names, bound)}
			groups = append(groups, byFields[key])
		}
		if err != nil {
			return nil, blame.File(f.ID, err)
		}
		byFields[key].files = append(byFields[key].files, f)
	}
	return groups, nil
}

// fieldNames spells a CSV file's as a typed load does. Other records keep their members in no order.
func (sc *scan) fieldNames(f *scanned) []string {
	if !sc.isCSV() && sc.Fields == nil {
		return slices.Sorted(slices.Values(f.fields))
	}
	names := make([]string, len(f.fields))
	for i, name := range f.fields {
		if names[i] = norm.NFC.String(name); strings.TrimSpace(name) == "" {
			names[i] = fmt.Sprint("column_", i+1)
		}
	}
	return names
}
