package sqlgen

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/warehouse"
)

const defaultHistoryLimit = 1000

// Every query here returns only strings and integers, in named columns, so that one reader serves all clients.

// A Stored is the bookkeeping as a query expects to find it.
type Stored struct {
	NoHead     bool // which may be absent where the commits are not
	NoAttempts bool // likewise
	Outdated   bool // the shared tables are as format version 1 made them
}

// from returns the target's rows of a shared table.
func (b Builder) from(table SharedTable, stored Stored) string {
	return b.expand("%s WHERE {table_name} = %s", b.ofAllTables(table, stored), b.Text(b.Key))
}

// ofAllTables returns a shared table as the current format has it. It names every column, so that a query
// fails wherever a migration is due.
func (b Builder) ofAllTables(table SharedTable, stored Stored) string {
	list := make([]string, len(table.Columns))
	for i, c := range table.Columns {
		if list[i] = b.Ident(c.Name); stored.Outdated && i >= len(list)-len(table.Added) {
			list[i] = b.null(c.Type) + " AS " + list[i]
		}
	}
	return b.expand("SELECT %s FROM %s", strings.Join(list, ", "), b.Work(table.Name))
}

// sinceStartOver opens a query with the table's commits as c, and its last start over as r.n.
func (b Builder) sinceStartOver(stored Stored) string {
	return b.expand(`WITH c AS (%s),
r AS (SELECT COALESCE(MAX({commit_number}), 0) AS n FROM c WHERE {start_over})`, b.from(commitsTable(), stored))
}

// counting says of a row of c that neither a start over nor an undo has taken it back.
func (b Builder) counting() string { return b.expand("{commit_number} > r.n AND {undone_by} IS NULL") }

// A part is the rows of one kind in a union: its columns, with expressions where they are not stored
// under that name, and the clauses that follow them.
type part struct {
	kind    string
	columns string // as name:type
	values  map[string]string
	clauses string
}

// union joins parts of different shapes, so that one statement reads them all at one moment. Each row
// has a "kind", and every column of every part.
func (b Builder) union(parts []part) string {
	var all []warehouse.Column
	for _, p := range parts {
		for _, c := range columns(p.columns) {
			if !slices.Contains(ColumnNames(all), c.Name) {
				all = append(all, c)
			}
		}
	}
	queries := make([]string, len(parts))
	for i, p := range parts {
		own, cells := ColumnNames(columns(p.columns)), []string{b.Text(p.kind)}
		for _, c := range all {
			switch {
			case slices.Contains(own, c.Name):
				cells = append(cells, cmp.Or(p.values[c.Name], b.Ident(c.Name)))
			case c.Type == warehouse.String:
				cells = append(cells, b.Text(""))
			default:
				cells = append(cells, "0")
			}
		}
		queries[i] = "SELECT " + strings.Join(cells, ", ") + "\n" + p.clauses
	}
	// A first query of no rows names the columns, since an alias could hide a stored column of its name.
	names := []string{b.Text("") + " AS " + b.Ident("kind")}
	for _, c := range all {
		names = append(names, b.null(c.Type)+" AS "+b.Ident(c.Name))
	}
	return "SELECT " + strings.Join(names, ", ") + "\nFROM (SELECT 1 AS one) AS nothing WHERE FALSE\nUNION ALL\n" + strings.Join(queries, "\nUNION ALL\n")
}

// State returns rows of the kinds table, cursor, definition, head, attempt, commit, file and found.
func (b Builder) State(req warehouse.StateRequest, stored Stored) string {
	b = b.shared()
	stream := b.expand("{stream_name} = %s AND %s", b.Text(req.Stream), b.counting())
	defining := b.counting()
	if req.DefinedBefore > 0 {
		defining += b.expand(" AND {commit_number} < %s", strconv.FormatInt(req.DefinedBefore, 10))
	}
	parts := []part{{
		"table", "commit_number:int64 last_start_over:int64 with_rows:int64 stream_newest:int64 other_stream:string last_undo:int64 last_erase:int64 with_rejects:int64",
		map[string]string{
			"commit_number":   b.expand("MAX({commit_number})"),
			"last_start_over": "MAX(r.n)",
			"with_rows":       b.expand("COUNT(CASE WHEN %s AND {rows_inserted} > 0 AND COALESCE({repair}, '') <> %s THEN 1 END)", b.counting(), b.Text(string(warehouse.Undo))),
			"with_rejects":    b.expand("COUNT(CASE WHEN %s AND {rows_rejected} > 0 THEN 1 END)", b.counting()),
			"last_undo":       b.expand("MAX(CASE WHEN {repair} = %s THEN {commit_number} END)", b.Text(string(warehouse.Undo))),
			"last_erase":      b.expand("MAX(CASE WHEN {repair} = %s THEN {commit_number} END)", b.Text(string(warehouse.Erase))),
			"stream_newest":   b.expand("MAX(CASE WHEN %s THEN {commit_number} END)", stream),
			"other_stream":    b.expand("MIN(CASE WHEN {stream_name} NOT IN (%s, '') AND %s THEN {stream_name} END)", b.Text(req.Stream), b.counting()),
		},
		"FROM c CROSS JOIN r",
	}, {
		"cursor", "cursor_value:string", nil, b.expand(`FROM c CROSS JOIN r WHERE %s AND {cursor_value} <> ''
QUALIFY ROW_NUMBER() OVER (ORDER BY {commit_number} DESC) = 1`, stream),
	}, {
		"definition", "definition:string", nil, b.expand(`FROM c CROSS JOIN r WHERE %s AND {definition} <> ''
QUALIFY ROW_NUMBER() OVER (ORDER BY {commit_number} DESC) = 1`, defining),
	}}
	if !stored.NoHead {
		parts = append(parts, part{"head", "commit_number:int64 format_version:int64", nil, "FROM " + b.Work(b.HeadTable())})
	}
	if req.Attempt {
		parts = append(parts, part{"attempt", "stream_name:string micros:int64 outcome:string reason:string", nil, "FROM " + nest(b.LastAttempt(req.Stream, stored)) + " AS z"})
	}
	if req.Commit != "" {
		parts = append(parts, part{"commit", "commit_number:int64 " + strings.Join(countNames(), ":int64 ") + ":int64", nil,
			b.expand("FROM c WHERE {commit_id} = %s", b.Text(string(req.Commit)))})
	}
	ledger, entries := b.ledger(req, stored)
	return b.sinceStartOver(stored) + ledger + "\n" + b.union(append(parts, entries...))
}

// ledger returns the entries since the last start over as f, and the parts that select from them.
func (b Builder) ledger(req warehouse.StateRequest, stored Stored) (with string, parts []part) {
	const entry = `commit_number:int64 stream_name:string file_id:string file_version:string digest:string row_count:int64
		content_digest:string file_name:string file_identity:string series:string details:string`
	inStream, asked := b.expand("{stream_name} = %s", b.Text(req.Stream)), "FALSE"
	latest := func(by string) string {
		return b.expand("QUALIFY ROW_NUMBER() OVER (PARTITION BY %s ORDER BY {commit_number} DESC, {file_id} DESC) = 1", by)
	}
	if len(req.Files) > 0 {
		asked = b.expand("%s AND {file_id} IN (%s)", inStream, b.texts(req.Files))
		parts = append(parts, part{"file", entry, nil, b.expand("FROM f WHERE {asked}\n%s", latest(b.Ident("file_id")))})
	}
	for _, search := range req.Searches {
		key := b.expand(map[warehouse.LedgerKey]string{
			warehouse.ByContent: "COALESCE({content_digest}, {digest})", warehouse.ByName: "{file_name}",
			warehouse.ByIdentity: "{file_identity}", warehouse.BySeries: "COALESCE({series}, '')",
		}[search.By])
		where := b.expand("%s IN (%s)", key, b.texts(search.Values))
		if search.By == warehouse.BySeries {
			where += " AND " + inStream
		}
		if search.All {
			key += b.expand(", {stream_name}, {file_id}")
		}
		if len(search.Values) > 0 {
			parts = append(parts, part{"found", entry, nil, b.expand("FROM f WHERE %s\n%s AND NOT {asked}", where, latest(key))})
		}
	}
	if len(parts) == 0 {
		return "", nil
	}
	return b.expand(",\nf AS (SELECT *, (%s) AS {asked} FROM (%s) AS e CROSS JOIN r WHERE {commit_number} > r.n)", asked, b.from(filesTable(), stored)), parts
}

func (b Builder) texts(values []string) string { return list(b.Text, values) }

func countNames() []string {
	return each.Map(CountColumns(&warehouse.Counts{}), func(c CountColumn) string { return c.Name })
}

// Bookmarks returns each stream and its cursor.
func (b Builder) Bookmarks(stored Stored) string {
	b = b.shared()
	return b.sinceStartOver(stored) + b.expand(`
SELECT {stream_name}, {cursor_value}
FROM c CROSS JOIN r WHERE %s AND {cursor_value} <> ''
QUALIFY ROW_NUMBER() OVER (PARTITION BY {stream_name} ORDER BY {commit_number} DESC) = 1`, b.counting())
}

// Commits returns rows of the commits table, with committed_at as micros and start_over as restarts.
func (b Builder) Commits(req warehouse.HistoryRequest, stored Stored) string {
	b = b.shared()
	list := b.expand("{commit_number}, {commit_id}, {stream_name}, %s AS {micros}, CASE WHEN {start_over} THEN 1 ELSE 0 END AS {restarts}, {cursor_value}, {meta}, {repair}, {undone_by}, {details}, %s",
		b.UnixMicros(b.Ident("committed_at")), b.Idents("", countNames()...))
	var where []string
	if req.Repair != "" {
		where = append(where, b.expand("{repair} = %s", b.Text(string(req.Repair))))
	}
	return b.history(req, b.from(commitsTable(), stored), list, "", where...)
}

func (b Builder) history(req warehouse.HistoryRequest, from, list, thenBy string, where ...string) string {
	if req.Commit > 0 {
		where = append(where, b.expand("{commit_number} = %s", strconv.FormatInt(req.Commit, 10)))
	}
	if req.Stream != "" {
		where = append(where, b.expand("{stream_name} = %s", b.Text(req.Stream)))
	}
	if req.From > 0 {
		where = append(where, b.expand("{commit_number} >= %s", strconv.FormatInt(req.From, 10)))
	}
	if req.Before > 0 {
		where = append(where, b.expand("{commit_number} < %s", strconv.FormatInt(req.Before, 10)))
	}
	return b.expand("SELECT %s\nFROM (%s) AS h WHERE %s\nORDER BY {commit_number} DESC%s\nLIMIT %s",
		list, from, All(where), thenBy, strconv.Itoa(cmp.Or(max(req.Limit, 0), defaultHistoryLimit)))
}

// Periods returns, for each period of the target, its first day, its rows and its flagged rows. A
// table without a grain has one period with no day.
func (b Builder) Periods(req warehouse.ProfileRequest) string {
	day, flagged := b.Text(""), "0"
	if grain := req.Table.Column(req.Table.Grain.Column); grain.Name != "" {
		day = b.DateText(b.Period("t."+b.Ident(grain.Name), grain.Type, req.Table.Grain))
	}
	if req.Flag != "" {
		flagged = b.expand("CASE WHEN t.%s THEN 1 ELSE 0 END", b.Ident(req.Flag))
	}
	return b.expand(`SELECT p.{first_day}, COUNT(*) AS {row_count}, COUNT(NULLIF(p.{flagged}, 0)) AS {flagged_rows}
FROM (SELECT %s AS {first_day}, %s AS {flagged} FROM %s AS t WHERE %s) AS p
GROUP BY p.{first_day}
ORDER BY p.{first_day}`, day, flagged, b.Target, All(append(b.Within("t.", req.Table, req.From, req.To), merge{Builder: b, table: req.Table}.undeleted()...)))
}

// RepeatedKeys returns the number of keys that appear more than once.
func (b Builder) RepeatedKeys(req warehouse.ProfileRequest) string {
	return b.expand("SELECT COUNT(*) AS {repeated}\nFROM (SELECT 1 AS {one} FROM %s AS t WHERE %s GROUP BY %s HAVING COUNT(*) > 1) AS k",
		b.Target, All(b.Within("t.", req.Table, req.From, req.To)), b.Idents("t.", req.Table.Keys...))
}
