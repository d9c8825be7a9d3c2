// Package sqlgen builds the SQL that the adapters share: bookkeeping, deduplication and the shape
// of each rule. Its functions are pure, so a printed plan and a run use the same statements.
package sqlgen

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/fieldpath"
	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/warehouse"
)

// A Dialect is what differs between warehouses in the shared statements.
type Dialect interface {
	// Ident quotes a column's name.
	Ident(name string) string

	// Text returns a string literal.
	Text(s string) string

	// Moment returns t as a literal of type date, datetime or timestamp, whatever the session's zone.
	Moment(t time.Time, as warehouse.Type) string

	// Type returns the column type that stores t, or an error if it does not know t.
	Type(t warehouse.Type) (string, error)

	// Parse converts a landing column to type t. Only json and datetime need it.
	Parse(expr string, t warehouse.Type) string

	// Differs compares two values of type t, with NULL equal to NULL.
	Differs(a, b string, t warehouse.Type) string

	// Comparable turns a landed json value into one that groups with those that Differs finds equal.
	Comparable(expr string) string

	// Period returns the date on which the period of a value of type t starts, in the grain's zone.
	Period(expr string, t warehouse.Type, grain warehouse.Grain) string

	// DateText formats a date as YYYY-MM-DD.
	DateText(expr string) string

	// UnixMicros returns a timestamp as an integer.
	UnixMicros(expr string) string

	// SHA256 returns the digest of a string's UTF-8 bytes, in lower-case hex, for [warehouse.Erasure].
	SHA256(expr string) string

	// KeyText spells a date, a datetime, a time or bytes as a digest takes them, and an integer or a
	// decimal plainly, with or without trailing zeros.
	KeyText(expr string, t warehouse.Type) string
}

// The bookkeeping tables.
const (
	CommitsTable  = "_lading_commits"
	FilesTable    = "_lading_files"
	RejectsTable  = "_lading_rejects"
	LandingPrefix = "_lading_landing_"
	headPrefix    = "_lading_head_"
)

// A Builder builds statements about one target.
type Builder struct {
	Dialect

	// Target is the target's quoted, qualified name.
	Target string

	// Key identifies the target in the shared tables: its name in the one spelling that all
	// equivalent spellings share, after its schema and a dot only if the bookkeeping lives in another
	// schema. Leaving the schema out lets a cloned or renamed schema keep its bookmarks.
	Key string

	// Work returns the quoted, qualified name of a table in the bookkeeping's schema.
	Work func(name string) string

	// Sibling returns that of a table in the target's schema.
	Sibling func(name string) string

	// Filter, if set, returns a condition on the target's rows that is always true, for a warehouse
	// that demands one on its partition column. The prefix is empty, or an alias and a dot. It is
	// added wherever the target is read, and is told whether the grain already has literal bounds;
	// it may return nothing.
	Filter func(prefix string, bounded bool) string

	// Ranges, if set, cover the days of a commit whose grain is a key. It finds twins there, and skips the gaps.
	Ranges []Range

	// Uncorrelated is for a warehouse that cannot run a correlated subquery which holds another subquery.
	Uncorrelated bool

	// QualifySet puts the target's alias before each column that a MERGE sets. GoogleSQL would
	// otherwise take a column named like the alias for the whole row.
	QualifySet bool

	// Shared, if set, is the dialect of the bookkeeping, which may spell names otherwise than the target.
	Shared Dialect

	// Described, if set, returns the clause that ends the definition of a column with a description.
	Described func(text string) string

	// BillsBytes is for a warehouse that bills what a statement reads, even in a transaction that then
	// fails. The shared tables, whose rate is limited, are written before the target, which is emptied by TRUNCATE.
	BillsBytes bool
}

func (b Builder) shared() Builder {
	if b.Shared != nil {
		b.Dialect = b.Shared
	}
	return b
}

// HeadTable returns the unquoted name of the target's head.
func (b Builder) HeadTable() string {
	sum := sha256.Sum256([]byte(b.Key))
	return fmt.Sprintf("%s%s_%x", headPrefix, names.ASCII(b.Key, 60), sum[:6])
}

// LandingTable returns the unquoted name of a commit's landing table.
func LandingTable(id warehouse.CommitID) string { return LandingPrefix + string(id) }

// RehearsalPrefix starts the names of a rehearsal's tables.
func RehearsalPrefix(id warehouse.CommitID) string { return LandingTable(id) + "__" }

// StaleLanding reports whether name, in any case, is that of a landing table from before the time. Other
// scratch tables have such a name, two underscores and their own.
func StaleLanding(name string, before time.Time) bool {
	id, ok := strings.CutPrefix(strings.ToLower(name), LandingPrefix)
	id, _, _ = strings.Cut(id, "__")
	return ok && Stale(id, before)
}

// Stale reports whether id is that of a commit that began before the time.
func Stale(id string, before time.Time) bool {
	began, ok := warehouse.CommitID(id).Began()
	return ok && began.Before(before)
}

// JSONPath spells steps below the root as DuckDB and BigQuery read them.
func JSONPath(steps []fieldpath.Step) string {
	return "$" + each.Join(steps, "", func(step fieldpath.Step) string {
		if step.IsIndex {
			return fmt.Sprintf("[%d]", step.Index)
		}
		return `."` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(step.Name) + `"`
	})
}

// Idents quotes names, puts a prefix before each and joins them with commas.
func (b Builder) Idents(prefix string, columns ...string) string {
	return list(func(column string) string { return prefix + b.Ident(column) }, columns)
}

// expand fills a statement's template: {name} is a quoted column, and each %s an argument. The
// arguments are added last, so that braces in a user's text are left alone.
func (b Builder) expand(template string, args ...string) string {
	var out strings.Builder
	for {
		i := strings.IndexAny(template, "{%")
		if i < 0 {
			return out.String() + template
		}
		out.WriteString(template[:i])
		if template[i] == '%' {
			out.WriteString(args[0])
			args, template = args[1:], template[i+len("%s"):]
			continue
		}
		name, rest, _ := strings.Cut(template[i+1:], "}")
		out.WriteString(b.Ident(name))
		template = rest
	}
}

// ColumnNames returns the name of each column.
func ColumnNames(columns []warehouse.Column) []string {
	return each.Map(columns, func(c warehouse.Column) string { return c.Name })
}

// Script joins statements, ending each with a semicolon unless it is only a comment.
func Script(statements []string) string {
	return each.Join(statements, "\n", func(statement string) string {
		for line := range strings.Lines(statement) {
			if !strings.HasPrefix(line, "--") {
				return statement + ";\n"
			}
		}
		return statement + "\n"
	})
}
