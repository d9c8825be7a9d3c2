// Package dialect spells names, literals and types in GoogleSQL.
package dialect

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	bq "cloud.google.com/go/bigquery"

	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// These make BigQuery remove a table that a killed run leaves, even if no other run follows.
const (
	Expiry  = "expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)"
	Expires = "OPTIONS (" + Expiry + ")"
)

// GoogleSQL returns the dialect.
func GoogleSQL() sqlgen.Dialect { return dialect{} }

type dialect struct{ uncollated bool }

func (dialect) Ident(name string) string { return Ident(name) }

func (dialect) Text(s string) string { return Text(s) }

// Ident quotes a name.
func Ident(name string) string { return quote('`', name) }

// Text returns a string literal.
func Text(s string) string { return quote('\'', s) }

// Described returns the options of a table or column with a description.
func Described(text string) string { return "OPTIONS (description = " + Text(text) + ")" }

// quote escapes with backslashes: a doubled quote is no escape here, and a raw line break is an error.
func quote(mark rune, s string) string {
	var out strings.Builder
	out.WriteRune(mark)
	for _, r := range s {
		switch {
		case r == mark || r == '\\':
			out.WriteByte('\\')
			out.WriteRune(r)
		case r == '\n':
			out.WriteString(`\n`)
		case r < ' ' || r == '\x7f':
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteRune(mark)
	return out.String()
}

func (d dialect) Moment(t time.Time, as warehouse.Type) string {
	return strings.ToUpper(string(as)) + " " + d.Text(sqlgen.MomentText(t, as))
}

func (d dialect) Type(t warehouse.Type) (string, error) {
	if d.uncollated && t == warehouse.String {
		return "STRING COLLATE ''", nil
	}
	field, err := Field(warehouse.Column{Type: t})
	if err != nil {
		return "", err
	}
	return NativeType(field), nil
}

func (dialect) Parse(expr string, t warehouse.Type) string {
	switch t {
	case warehouse.JSON:
		// The exact mode refuses even ordinary numbers, such as 1687473876.057356. Wide ones are refused before.
		return "PARSE_JSON(" + expr + ", wide_number_mode => 'round')"
	case warehouse.DateTime:
		return "CAST(" + expr + " AS DATETIME)"
	default:
		return expr
	}
}

func (dialect) Differs(a, b string, t warehouse.Type) string {
	if t == warehouse.JSON {
		// JSON has no equality, and its text does not tell NULL from JSON's null.
		return fmt.Sprintf("((%[1]s IS NULL) != (%[2]s IS NULL) OR TO_JSON_STRING(%[1]s) != TO_JSON_STRING(%[2]s))", a, b)
	}
	return a + " IS DISTINCT FROM " + b
}

func (d dialect) Comparable(expr string) string {
	return "TO_JSON_STRING(" + d.Parse(expr, warehouse.JSON) + ")"
}

func (dialect) Period(expr string, t warehouse.Type, grain warehouse.Grain) string {
	switch t {
	case warehouse.Timestamp:
		expr = "DATE(" + expr + ", " + Text(cmp.Or(grain.Zone, "UTC")) + ")"
	case warehouse.DateTime:
		expr = "DATE(" + expr + ")"
	}
	switch grain.Unit {
	case warehouse.Week:
		return "DATE_TRUNC(" + expr + ", ISOWEEK)"
	case warehouse.Month:
		return "DATE_TRUNC(" + expr + ", MONTH)"
	default:
		return expr
	}
}

func (dialect) DateText(expr string) string { return "CAST(" + expr + " AS STRING)" }

func (dialect) UnixMicros(expr string) string { return "UNIX_MICROS(" + expr + ")" }

// PartitionColumn returns the column by which a table is partitioned, if any.
func PartitionColumn(table *bq.TableMetadata) string {
	switch {
	case table.TimePartitioning != nil:
		return cmp.Or(table.TimePartitioning.Field, "_PARTITIONTIME")
	case table.RangePartitioning != nil:
		return table.RangePartitioning.Field
	}
	return ""
}

// AnyPartition satisfies require_partition_filter, and hides no row.
func AnyPartition(prefix, column string) string {
	return fmt.Sprintf("(%[1]s IS NULL OR %[1]s IS NOT NULL)", prefix+Ident(column))
}

// Uncollated returns the dialect of DDL for a dataset whose strings would otherwise ignore case.
func Uncollated() sqlgen.Dialect { return dialect{uncollated: true} }
