package snowflake

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/lading-go/lading/internal/fieldpath"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/warehouse"
)

// A reading is how a Copy or an external table names what a file holds.
type reading struct {
	record   string
	get      string // the function that finds a member
	csvField string // a format for the position
}

func inCopy() reading { return reading{record: "$1", get: "GET", csvField: "$%d"} }

// member takes the name as text, since QUOTED_IDENTIFIERS_IGNORE_CASE may fold the step of a path.
func (r reading) member(name string) string { return dialect.Call(r.get, r.record, dialect.Text(name)) }

// fromFile reads a column with only the functions that a COPY allows.
func (f Format) fromFile(columns []warehouse.Column, i int, by reading) (string, error) {
	if f.kind() != CSV {
		return f.fromRecord(columns[i], by)
	}
	position, err := dialect.Place(columns, i)
	if err != nil {
		return "", err
	}
	return f.fromText(fmt.Sprintf(by.csvField, position), columns[i].Type)
}

func (f Format) fromRecord(c warehouse.Column, by reading) (value string, err error) {
	steps := []fieldpath.Step{{Name: cmp.Or(c.Field, c.Name)}}
	if c.Path != "" {
		steps, err = fieldpath.Parse(c.Path)
	}
	switch {
	case err != nil:
		return "", err
	case c.Position > 0:
		return "", fmt.Errorf("a Position needs CSV, not %s", f.Kind)
	case len(steps) == 0:
		return f.fromVariant(by.record, c.Type)
	case steps[0].IsIndex:
		return "", fmt.Errorf("path %q must start with a field's name", c.Path)
	case f.Kind == XML:
		return "", errors.New("XML has no fields; load the path $ into a json column, or give an expression")
	}
	if value = by.member(steps[0].Name); f.Kind != JSON && (c.Type == warehouse.JSON || len(steps) > 1) {
		// A typed file may hold JSON as text. The text of a nested value is JSON too.
		value = dialect.Call("PARSE_JSON", value+"::VARCHAR")
	}
	return f.fromVariant(dialect.Descend(value, steps[1:]), c.Type)
}

func (f Format) fromVariant(variant string, t warehouse.Type) (string, error) {
	switch {
	case t == warehouse.JSON:
		return dialect.Call("IFF", dialect.Call("IS_NULL_VALUE", variant), "NULL", variant), nil // a COPY has no STRIP_NULL_VALUE
	case f.Kind == JSON && t == warehouse.Bytes, t != warehouse.Bytes && f.layouts()[t] != "":
		return f.fromText(variant+"::VARCHAR", t)
	case t == warehouse.Date || t == warehouse.DateTime || t == warehouse.Timestamp:
		// Straight from a VARIANT, any number would be seconds, and neither a date nor a timestamp would
		// become the other. As text, an integer is scaled by its size.
		native, _ := dialect.NativeType(t)
		isTimestamp := fmt.Sprintf("IS_TIMESTAMP_NTZ(%[1]s) OR IS_TIMESTAMP_LTZ(%[1]s) OR IS_TIMESTAMP_TZ(%[1]s)", variant)
		return dialect.Call("IFF", isTimestamp, variant+"::TIMESTAMP_TZ(6)::"+native, variant+"::VARCHAR::"+native) + "::" + native, nil
	default:
		return cast(variant, t)
	}
}

// fromText spells out each conversion, since a transform does not apply the file format's own.
func (f Format) fromText(value string, t warehouse.Type) (string, error) {
	native, err := dialect.NativeType(t)
	switch layout := f.layouts()[t]; {
	case t == warehouse.JSON:
		return dialect.Call("PARSE_JSON", value), nil
	case layout != "":
		return dialect.Call("TO_"+strings.TrimSuffix(native, "(6)"), value, dialect.Text(layout)), nil
	default:
		return value + "::" + native, err
	}
}

// layouts says how text spells the types that have more than one way.
func (f Format) layouts() map[warehouse.Type]string {
	return map[warehouse.Type]string{
		warehouse.Date: f.DateFormat, warehouse.Time: f.TimeFormat, warehouse.DateTime: f.TimestampFormat, warehouse.Timestamp: f.TimestampFormat,
		warehouse.Bytes: strings.Replace(f.binary(), "UTF8", "UTF-8", 1),
	}
}

func cast(value string, t warehouse.Type) (string, error) {
	native, err := dialect.NativeType(t)
	return value + "::" + native, err
}

func inColumn(c warehouse.Column, err error) error { return fmt.Errorf("column %s: %w", c.Name, err) }
