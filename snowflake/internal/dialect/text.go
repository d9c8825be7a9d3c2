package dialect

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/lading-go/lading/internal/each"
)

// Text returns a string literal. Snowflake reads a backslash in one as an escape.
func Text(s string) string {
	var out strings.Builder
	out.WriteByte('\'')
	for _, r := range s {
		switch {
		case r == '\'':
			out.WriteString("''")
		case r == '\\':
			out.WriteString(`\\`)
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteString(`\t`)
		case unicode.IsControl(r):
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteByte('\'')
	return out.String()
}

// Texts returns string literals with commas between them.
func Texts(list []string) string { return each.Join(list, ", ", Text) }

// Option returns the clause that sets an option to a string, or nothing if that is empty.
func Option(name, value string) string {
	if value == "" {
		return ""
	}
	return name + " = " + Text(value)
}

// Bool returns a boolean literal.
func Bool(b bool) string { return strings.ToUpper(strconv.FormatBool(b)) }

// InUTC gives an instant the offset +00:00.
func InUTC(expr string) string { return Call("CONVERT_TIMEZONE", "'UTC'", expr) }

// Call returns a call of a function.
func Call(function string, args ...string) string {
	return function + "(" + strings.Join(args, ", ") + ")"
}

// Lines joins the clauses that are not empty.
func Lines(clauses ...string) string {
	return strings.Join(each.Filter(clauses, func(clause string) bool { return clause != "" }), "\n")
}

// Delimiter returns a literal for a file format's delimiter. Snowflake reads one outside ASCII
// predictably only as hex bytes.
func Delimiter(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII }) {
		return Text(s)
	}
	return `'\x` + strings.ReplaceAll(fmt.Sprintf("% X", s), " ", `\x`) + "'"
}
