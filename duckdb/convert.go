package duckdb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/fieldpath"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// refusalPrefix starts the message of a guard, and tells it from DuckDB's own errors.
const refusalPrefix = "lading refuses "

// convert returns a value of a native type as the column's landing type, or fails the statement. A value
// of another type goes by way of text, which is checked: DuckDB's casts round, and drop times and offsets.
func convert(source string, table warehouse.Table, c warehouse.Column, value, native string, path []fieldpath.Step) string {
	d := dialect{}
	own, _ := d.Type(c.Type) // Prepare has refused an unknown one
	orRefuse := func(text, exact, fault string) string {
		return fmt.Sprintf("CASE WHEN %[1]s IS NOT NULL THEN COALESCE(%[2]s, error(%[3]s || left(%[1]s, 60) || %[4]s)) END",
			text, exact, d.Text(refusalPrefix+source+": column "+c.Name+`: "`), d.Text(`" `+fault))
	}
	if native == own && len(path) == 0 && c.Type != warehouse.DateTime {
		return value
	}
	text, isNested := asText(value, native)
	if len(path) > 0 || isNested && c.Type != warehouse.JSON {
		text = orRefuse(text, "CASE WHEN "+keepsMember(text, path, c.Type)+" THEN "+text+" END", "is not JSON, or has a number that a path would change")
		if c.Type == warehouse.JSON {
			return "NULLIF(CAST(json_extract(" + text + ", " + jsonPath(path) + ") AS VARCHAR), 'null')"
		}
		text = "json_extract_string(" + text + ", " + jsonPath(path) + ")"
	}
	if c.Type == warehouse.String {
		return text
	}
	text = "NULLIF(trim(" + text + "), '')"
	exact, fault := parse(text, c.Type, own), "is not a value that "+string(c.Type)+" holds exactly"
	if slices.Contains(table.Keys, c.Name) || slices.Contains(table.Version, c.Name) {
		exact = "CASE WHEN NOT regexp_matches(" + text + `, ':\d\d\.\d{6}0*[1-9]') THEN ` + exact + " END" // nanoseconds
	}
	if table.Rule.Traits().RemovesPeriods && table.Grain.Column == c.Name && table.Grain.Zone == "" {
		exact = "CASE WHEN NOT regexp_matches(" + text + `, ':[\d.]+[+-][0:]*[1-9]') THEN ` + exact + " END"
		fault += ", or has an offset; for that, set grain.zone"
	}
	return orRefuse(text, exact, fault)
}

// asText spells a value of a native type, a nested one as JSON.
func asText(value, native string) (text string, isNested bool) {
	switch {
	case native == "JSON" || strings.HasSuffix(native, "]") || strings.HasPrefix(native, "STRUCT") || strings.HasPrefix(native, "MAP"):
		return "CAST(to_json(" + value + ") AS VARCHAR)", true
	case native == nativeTypes()[warehouse.Timestamp]:
		return "(CAST(make_timestamp(epoch_us(" + value + ")) AS VARCHAR) || '+00')", false // whatever the session's zone
	case native == "BLOB":
		return "decode(" + value + ")", false
	}
	return "CAST(" + value + " AS VARCHAR)", false
}

// reaches is the condition that JSON text speaks of a path. Below a null, and past the end of a list,
// it has said that the value is NULL.
func reaches(text string, path []fieldpath.Step) string {
	typeAt := func(steps []fieldpath.Step) string { return "TRY(json_type(" + text + ", " + jsonPath(steps) + "))" }
	ways := []string{text + " IS NULL", typeAt(path) + " IS NOT NULL"}
	for i, step := range path {
		if ways = append(ways, typeAt(path[:i])+" = 'NULL'"); step.IsIndex {
			ways = append(ways, typeAt(path[:i])+" = 'ARRAY' AND "+typeAt(path[:i+1])+" IS NULL")
		}
	}
	return strings.Join(ways, " OR ")
}

// keepsMember is the condition for reading a member: DuckDB passes a fraction through a float.
func keepsMember(text string, path []fieldpath.Step, t warehouse.Type) string {
	short := "NOT regexp_matches(" + text + `, '[:,\[]\s*-?[\d.]{17}')`
	if t == warehouse.String {
		short = "FALSE"
	}
	return fmt.Sprintf("TRY(json_type(%s, %s) IS DISTINCT FROM 'DOUBLE' OR %t OR %s)", text, jsonPath(path), t == warehouse.Float64, short)
}

func jsonPath(steps []fieldpath.Step) string { return dialect{}.Text(sqlgen.JSONPath(steps)) }

// parse is NULL for text that the type does not hold exactly.
func parse(text string, t warehouse.Type, native string) string {
	const (
		number = `[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?`
		date   = `\d{4}-\d\d?-\d\d?`
		clock  = `([01]?\d|2[0-3]):\d\d(:\d\d(\.\d+)?)?`
		utc    = `(Z|[+-]00(:?00)?)?`
	)
	matches := func(pattern string) string { return "regexp_full_match(" + text + ", '" + pattern + "')" }
	when := func(condition, value string) string { return "CASE WHEN " + condition + " THEN " + value + " END" }
	cast := "TRY_CAST(" + text + " AS " + native + ")"
	switch t {
	case warehouse.Bool:
		return cast
	case warehouse.Bytes:
		return "TRY(from_base64(" + text + "))"
	case warehouse.JSON:
		return when("json_valid("+text+")", text)
	case warehouse.Float64:
		return when(matches(number)+" AND isfinite("+cast+") OR "+matches(`(?i)[+-]?(inf|infinity|nan)`), cast)
	case warehouse.Date:
		return when(matches(date+`([T ]00:00(:00(\.0+)?)?`+utc+`)?`), cast)
	case warehouse.Time:
		return when(matches(clock), cast)
	case warehouse.DateTime:
		return when(matches(date+`([T ]`+clock+utc+`)?`), "strftime("+cast+", '%Y-%m-%d %H:%M:%S.%f')")
	case warehouse.Timestamp:
		return "COALESCE(" + when(matches(date+`[T ]`+clock+`(Z|[+-]\d\d(:?\d\d)?)`), cast) + ", " +
			when(matches(date+`([T ]`+clock+`)?`), "timezone('UTC', TRY_CAST("+text+" AS TIMESTAMP))") + ")"
	}
	digits := func(text string) string { return "trim(regexp_replace(" + text + `, '[eE].*|\D', '', 'g'), '0')` }
	return when(matches(number)+" AND "+digits("CAST("+cast+" AS VARCHAR)")+" = "+digits(text), cast)
}
