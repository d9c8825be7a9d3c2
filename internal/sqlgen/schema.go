package sqlgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/warehouse"
)

// A SharedTable is one of the bookkeeping tables of all targets. Loads append to them, and only close rejects.
type SharedTable struct {
	Name    string
	Columns []warehouse.Column

	// Added are the last of the columns, which format version 1 lacks. A migration adds them, and
	// they are NULL in the rows from before it.
	Added []warehouse.Column

	// New says that format version 1 lacks the table. A migration creates it before it adds any column.
	New bool
}

// SharedTables returns all of them.
func SharedTables() []SharedTable {
	return []SharedTable{commitsTable(), filesTable(), rejectsTable(), attemptsTable()}
}

// Migration returns the tables that gain columns, in the order in which to add them. The commits come
// last: every run reads those, so one that was cut short is found and finished by the next.
func Migration() []SharedTable {
	return slices.DeleteFunc([]SharedTable{rejectsTable(), filesTable(), commitsTable()}, func(t SharedTable) bool { return len(t.Added) == 0 })
}

func commitsTable() SharedTable {
	return sharedTable(CommitsTable, `commit_id:string committed_at:timestamp start_over:bool cursor_value:string
		rows_read:int64 rows_rejected:int64 rows_duplicate:int64 rows_inserted:int64 rows_updated:int64
		rows_deleted:int64 rows_unchanged:int64 rows_removed:int64 meta:string`,
		"rows_filtered:int64 rows_conflicting:int64 definition:string repair:string undone_by:int64 details:string")
}

func filesTable() SharedTable {
	return sharedTable(FilesTable, "file_id:string file_version:string digest:string row_count:int64",
		"content_digest:string file_name:string file_identity:string series:string details:string")
}

func rejectsTable() SharedTable {
	return sharedTable(RejectsTable, "file_id:string line_number:int64 column_name:string cause:string raw_text:string",
		"key_digest:string details:string closed_by:int64")
}

func sharedTable(name, version1, version2 string) SharedTable {
	return SharedTable{Name: name, Columns: columns("table_name:string stream_name:string commit_number:int64 " + version1 + " " + version2), Added: columns(version2)}
}

func columns(list string) (all []warehouse.Column) {
	for _, column := range strings.Fields(list) {
		name, kind, _ := strings.Cut(column, ":")
		all = append(all, warehouse.Column{Name: name, Type: warehouse.Type(kind)})
	}
	return all
}

// A CountColumn is where the commits table keeps one of the counts.
type CountColumn struct {
	Name  string
	Count *int64
}

// CountColumns pairs each of the counts with its column.
func CountColumns(c *warehouse.Counts) []CountColumn {
	return []CountColumn{
		{"rows_read", &c.Read}, {"rows_rejected", &c.Rejected}, {"rows_filtered", &c.Filtered}, {"rows_duplicate", &c.Duplicates},
		{"rows_inserted", &c.Inserted}, {"rows_updated", &c.Updated}, {"rows_deleted", &c.Deleted}, {"rows_unchanged", &c.Unchanged},
		{"rows_removed", &c.Removed}, {"rows_conflicting", &c.Conflicts},
	}
}

// CheckTypes refuses a request for a column of a type that the dialect does not know. The functions
// that spell its DDL rely on that, and cannot fail.
func (b Builder) CheckTypes(req warehouse.PrepareRequest) error {
	var columns []warehouse.Column
	if req.Target {
		columns = req.Table.TargetColumns()
	}
	if req.Landing {
		columns = slices.Concat(columns, req.LandingColumns())
	}
	widened := each.Map(req.Widen, func(w warehouse.Widening) warehouse.Column { return warehouse.Column{Name: w.From.Name, Type: w.To} })
	return b.checkTypes(slices.Concat(columns, req.Add, widened))
}

func (b Builder) checkTypes(columns []warehouse.Column) error {
	for _, c := range columns {
		if _, err := b.Type(c.Type); err != nil {
			return fmt.Errorf("column %s: %w", c.Name, err)
		}
	}
	return nil
}

// Native spells a type that has been checked, or one of the bookkeeping's, all of which every dialect knows.
func (b Builder) Native(t warehouse.Type) string {
	native, _ := b.Type(t)
	return native
}

// Definition returns a column's name and type, any clauses and its description, as CREATE TABLE and ADD
// COLUMN take them.
func (b Builder) Definition(c warehouse.Column, clauses ...string) string {
	parts := append([]string{b.Ident(c.Name), b.Native(c.Type)}, clauses...)
	if c.Description != "" && b.Described != nil {
		parts = append(parts, b.Described(c.Description))
	}
	return strings.Join(parts, " ")
}

// Definitions returns the bracketed column list of a CREATE TABLE, with the required keys NOT NULL.
func (b Builder) Definitions(columns []warehouse.Column, keys []string) string {
	lines := each.Join(columns, ",\n  ", func(c warehouse.Column) string {
		if c.Required && slices.Contains(keys, c.Name) {
			return b.Definition(c, "NOT NULL")
		}
		return b.Definition(c)
	})
	return "(\n  " + lines + "\n)"
}

// CreateHead creates the head with its row. Its integers are cast, or an engine might size the columns
// to their first values.
func (b Builder) CreateHead() string {
	integer := b.Native(warehouse.Int64)
	return b.expand(`CREATE TABLE IF NOT EXISTS %s AS
SELECT CAST(%s AS %s) AS {format_version}, CAST(COALESCE(MAX({commit_number}), 0) AS %s) AS {commit_number}
FROM %s WHERE {table_name} = %s`, b.Work(b.HeadTable()), strconv.Itoa(warehouse.FormatVersion), integer, integer, b.Work(CommitsTable), b.Text(b.Key))
}

func (b Builder) null(t warehouse.Type) string { return "CAST(NULL AS " + b.Native(t) + ")" }

// Each returns the statements of several requests, in order.
func Each(build func(warehouse.PrepareRequest) ([]string, error), first warehouse.PrepareRequest, rest ...warehouse.PrepareRequest) (all []string, _ error) {
	for _, req := range append([]warehouse.PrepareRequest{first}, rest...) {
		statements, err := build(req)
		if all = append(all, statements...); err != nil {
			return nil, err
		}
	}
	return all, nil
}
