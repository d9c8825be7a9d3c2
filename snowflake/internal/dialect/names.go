package dialect

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// namePart matches one part of a dotted name at the start of a text.
var namePart = regexp.MustCompile(`^(?:"(?:[^"\x00-\x1f]|"")+"|[^"./\x00-\x1f]+)`)

// Names resolves names within one warehouse. Its own are as Snowflake stores them.
type Names struct {
	Database, Schema, Work string
	KeepCase               bool
	Prefix                 string // before the name of each table, in a preflight or a rehearsal
	Live                   *Names // of a rehearsal, whose bookkeeping is a copy
}

// An Object is something in a schema, with its names as Snowflake stores them.
type Object struct{ Database, Schema, Name string }

func (o Object) String() string { return o.Namespace() + "." + Quote(o.Name) }

// Namespace returns the object's database and schema, quoted.
func (o Object) Namespace() string { return Quote(o.Database) + "." + Quote(o.Schema) }

// Quote quotes a name as it stands.
func Quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Stored returns the name under which a spec's table or column is kept.
func (n Names) Stored(name string) string {
	return Dialect{KeepCase: n.KeepCase}.stored(name)
}

// Column returns a spec's column, quoted.
func (n Names) Column(name string) string { return Quote(n.Stored(name)) }

// Table returns a spec's table.
func (n Names) Table(name string) Object {
	if !n.KeepCase {
		name = strings.ToUpper(name)
	}
	return Object{n.Database, n.Schema, n.Prefix + name}
}

// WorkObject returns an object in the work schema.
func (n Names) WorkObject(name string) Object {
	return Object{n.Database, n.Work, n.Prefix + strings.ToUpper(name)}
}

// Object resolves a name that is written as in SQL.
func (n Names) Object(name string) (Object, error) {
	parts, rest := cutName(name)
	if rest != "" || len(parts) == 0 || len(parts) > 3 {
		return Object{}, fmt.Errorf(`%q is not a name; write it like landing, raw.landing or "Landing"`, name)
	}
	return n.qualify(parts), nil
}

// qualify completes a name of one to three parts.
func (n Names) qualify(parts []string) Object {
	full := slices.Concat([]string{n.Database, n.Schema}[:3-len(parts)], parts)
	return Object{full[0], full[1], full[2]}
}

// Identifier resolves a name of one part that is written as in SQL.
func Identifier(name string) (string, error) {
	parts, rest := cutName(name)
	if rest != "" || len(parts) != 1 {
		return "", fmt.Errorf("%q is not a single name; put one that holds a dot, slash or quote in double quotes", name)
	}
	return parts[0], nil
}

// cutName reads a dotted name from the start of text, and returns its parts as Snowflake stores them.
func cutName(text string) (parts []string, rest string) {
	for rest = text; ; {
		part := namePart.FindString(text)
		if part == "" {
			return parts, rest
		}
		rest = text[len(part):]
		if part[0] == '"' {
			parts = append(parts, strings.ReplaceAll(part[1:len(part)-1], `""`, `"`))
		} else {
			parts = append(parts, strings.ToUpper(part))
		}
		var more bool
		if text, more = strings.CutPrefix(rest, "."); !more {
			return parts, rest
		}
	}
}

// Landing returns a commit's landing table.
func (n Names) Landing(commit warehouse.CommitID) Object {
	return n.WorkObject(sqlgen.LandingTable(commit))
}

// Books builds statements about a table's bookkeeping, whose names are in upper case whatever the
// options say, so that all loads of one table share one head and one ledger.
func (n Names) Books(table string) sqlgen.Builder {
	target := n.Table(table)
	key := target.Name
	if n.Work != n.Schema {
		key = n.Schema + "." + key
	}
	if n.Live != nil {
		key = n.Live.Books(table).Key
	}
	return sqlgen.Builder{
		Described: func(text string) string { return "COMMENT " + Text(text) },
		Dialect:   Dialect{}, Shared: Dialect{}, Target: target.String(), Key: key,
		Work:    func(name string) string { return n.WorkObject(name).String() },
		Sibling: func(name string) string { return n.Table(name).String() },
	}
}

// Data builds statements about a table's own columns.
func (n Names) Data(table string) sqlgen.Builder {
	b := n.Books(table)
	b.Dialect = Dialect{KeepCase: n.KeepCase}
	return b
}

// Setting returns the clause that sets an option to a name of one part, or nothing if there is no name.
func Setting(option, name string, quote func(string) string) (string, error) {
	if name == "" {
		return "", nil
	}
	stored, err := Identifier(name)
	return option + " = " + quote(stored), err
}
