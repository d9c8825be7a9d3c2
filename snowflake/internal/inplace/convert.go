package inplace

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/warehouse"
)

// Snowflake's casts round, guess and drop offsets. So text must match a pattern before its cast is trusted.
const (
	numberPattern = `[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{1,3})?`
	datePattern   = `[0-9]{4}-[0-9]{2}-[0-9]{2}`
	clockPattern  = `[0-9]{1,2}:[0-9]{2}(:[0-9]{2}([.][0-9]+)?)?`
	zonePattern   = `( ?(Z|[-+][0-9]{2}(:?[0-9]{2})?))?`

	hasOffset      = `.*:[0-9.]+ ?[-+][0:]*[1-9][0-9:]*`
	subMicrosecond = `.*:[0-9]{2}[.][0-9]{6}0*[1-9].*`
)

func matches(text, pattern string) string {
	return dialect.Call("REGEXP_LIKE", text, dialect.Text(pattern))
}

func isMoment(t warehouse.Type) bool {
	return slices.Contains([]warehouse.Type{warehouse.Date, warehouse.Time, warehouse.DateTime, warehouse.Timestamp}, t)
}

// convert turns text into its form in the landing table, or NULL if it is not of the type.
func convert(text string, t warehouse.Type, layout string) string {
	native, _ := dialect.NativeType(t) // the landing table has it
	var value string
	switch {
	case t == warehouse.String:
		return text
	case t == warehouse.JSON:
		value = dialect.Call("TRY_PARSE_JSON", text)
	case t == warehouse.Bytes:
		value = dialect.Call("TRY_TO_BINARY", text, dialect.Text(cmp.Or(layout, "BASE64")))
	case layout != "":
		value = dialect.Call("TRY_TO_"+strings.TrimSuffix(native, "(6)"), text, dialect.Text(layout))
	case isMoment(t) && t != warehouse.Date: // cut, whatever a cast would do
		text = dialect.Call("REGEXP_REPLACE", text, `'([.][0-9]{6})[0-9]+'`, dialect.Text(`\1`))
		fallthrough
	default:
		value = dialect.Call("TRY_CAST", text+" AS "+native)
	}
	return dialect.AsLanded(value, t)
}

// inexact returns the conditions under which a value is not what its text says.
func inexact(text, value string, t warehouse.Type, layout string) []string {
	conditions := []string{text + " IS NOT NULL AND " + value + " IS NULL"}
	pattern := map[warehouse.Type]string{
		warehouse.Float64:  numberPattern + `|[-+]?([Nn][Aa][Nn]|[Ii][Nn][Ff]([Ii][Nn][Ii][Tt][Yy])?)`,
		warehouse.Date:     datePattern + `([T ]00:00(:00([.]0+)?)?` + zonePattern + `)?`,
		warehouse.Time:     clockPattern,
		warehouse.DateTime: datePattern + `([T ]` + clockPattern + zonePattern + `)?`,
	}[cmp.Or(map[warehouse.Type]warehouse.Type{warehouse.Timestamp: warehouse.DateTime}[t], t)]
	if _, scale, isDecimal := t.Decimal(); isDecimal || t == warehouse.Int64 {
		places := "COALESCE(LENGTH(REGEXP_SUBSTR(" + text + ", '[.][0-9]*[1-9]')), 1) - 1"
		exponent := "COALESCE(TRY_CAST(SUBSTR(REGEXP_SUBSTR(" + text + ", '[eE].*'), 2) AS NUMBER), 0)"
		pattern, conditions = numberPattern, append(conditions, fmt.Sprintf("%s - %s > %d", places, exponent, scale))
	}
	switch t {
	case warehouse.Int64:
		conditions = append(conditions, fmt.Sprintf("%s NOT BETWEEN %d AND %d", value, int64(math.MinInt64), int64(math.MaxInt64)))
	case warehouse.Float64:
		conditions = append(conditions, "ABS("+value+") = 'inf'::FLOAT AND "+matches(text, numberPattern))
	case warehouse.DateTime:
		conditions = append(conditions, matches(text, hasOffset))
	}
	if pattern != "" && layout == "" {
		conditions = append(conditions, "NOT "+matches(text, pattern))
	}
	return conditions
}

// fromVariant returns how to read a VARIANT as text, and its value given that text.
func (o *Options) fromVariant(variant, text string, t warehouse.Type) (read, value string) {
	if t == warehouse.JSON {
		return dialect.Call("NULLIF", dialect.Call("TO_JSON", variant), "'null'"), text
	}
	read, value = variant+"::VARCHAR", convert(text, t, o.Layouts[t])
	switch {
	case t == warehouse.Float64:
		value = dialect.Call("COALESCE", dialect.Call("AS_DOUBLE", variant), value)
	case t == warehouse.Bytes:
		value = dialect.Call("COALESCE", dialect.Call("AS_BINARY", variant), value)
	case (isMoment(t) || t == warehouse.String) && o.Kind != "JSON" && o.Kind != "XML":
		read = dialect.Call("COALESCE", append(typedTexts(variant, t), read)...)
	}
	return o.orNull(read, t, false), value
}

// shortened is the condition that a VARIANT is a float with more digits than its text shows.
func shortened(variant string) string {
	return "TYPEOF(" + variant + ") = 'DOUBLE' AND TRY_CAST(" + variant + "::VARCHAR AS FLOAT) <> AS_DOUBLE(" + variant + ")"
}

// typedTexts spell what only a typed file holds. A cast would follow the session's output formats.
func typedTexts(variant string, t warehouse.Type) []string {
	const date, clock = "YYYY-MM-DD", "HH24:MI:SS.FF9"
	formats := [][2]string{
		{"DATE", date}, {"TIME", clock}, {"TIMESTAMP_NTZ", date + " " + clock},
		{"TIMESTAMP_LTZ", date + " " + clock + "TZH:TZM"}, {"TIMESTAMP_TZ", date + " " + clock + "TZH:TZM"},
	}
	if t == warehouse.String {
		formats = append(formats, [2]string{"BINARY", "UTF-8"})
	}
	return each.Map(formats, func(as [2]string) string {
		return dialect.Call("TO_CHAR", dialect.Call("AS_"+as[0], variant), dialect.Text(as[1]))
	})
}

// orNull applies the format's markers of NULL. Only a string column tells blank text from NULL.
func (o *Options) orNull(text string, t warehouse.Type, emptyToo bool) string {
	nulls := o.Nulls
	if t != warehouse.String && t != warehouse.Bytes {
		text, emptyToo = dialect.Call("TRIM", text), true
	}
	if emptyToo && !slices.Contains(nulls, "") {
		nulls = append(slices.Clone(nulls), "")
	}
	for _, null := range nulls {
		text = dialect.Call("NULLIF", text, dialect.Text(null))
	}
	return text
}
