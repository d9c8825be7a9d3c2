package sqlgen

import (
	"strconv"
	"strings"

	"github.com/lading-go/lading/internal/keydigest"
	"github.com/lading-go/lading/warehouse"
)

const (
	openRejects   Tally = "open_rejects"
	rejectedAgain Tally = "rejected_again" // the landed rejects that are stored already
	closable      Tally = "closable"
	uncounted     Tally = "uncounted" // takes a number of rows that nothing needs
)

// rejects builds the statements about a table's stored rejects, which are aliased r.
type rejects struct {
	Builder // of the bookkeeping
	m       merge
	table   string
	number  string // of this commit
}

func (m merge) rejects() rejects {
	return rejects{m.shared(), m, m.Work(RejectsTable), strconv.FormatInt(m.req.Head+1, 10)}
}

// id is keydigest.OfReject.
func (r rejects) id(stream, file, line, raw string) string {
	parts := []string{stream, file, r.KeyText(r.expand("COALESCE(%s, 0)", line), warehouse.Int64), r.expand("COALESCE(%s, '')", raw)}
	return r.digest(strings.Join(parts, " || "+r.Text("|")+" || "))
}

func (r rejects) storedID() string {
	return r.id(r.expand("r.{stream_name}"), r.expand("r.{file_id}"), r.expand("r.{line_number}"), r.expand("r.{raw_text}"))
}

func (r rejects) landedID() string {
	return r.id(r.Text(r.m.req.Stream), r.expand("l.{_lading_file}"), r.expand("l.{_lading_line}"), r.expand("l.{_lading_raw}"))
}

// landed is the FROM and WHERE of the landing table's rows of a kind.
func (r rejects) landed(kind string) string {
	return r.expand("FROM %s AS l WHERE l.{_lading_kind} = %s", r.m.landing, r.Text(kind))
}

func (r rejects) own() string { return r.expand("r.{table_name} = %s", r.Text(r.Key)) }

// current says that no start over has closed the reject.
func (r rejects) current() string {
	return r.expand("r.{commit_number} > (SELECT COALESCE(MAX(c.{commit_number}), 0) FROM %s AS c WHERE c.{table_name} = %s AND c.{start_over})", r.Work(CommitsTable), r.Text(r.Key))
}

func (r rejects) open() string {
	return r.expand("%s AND r.{closed_by} IS NULL\n  AND %s", r.own(), r.current())
}

// known lists the rejects that are not stored a second time: those that are open or never were, and all of a
// file that has not changed. One that a file lost and has regained is news, and so is one that a replay had
// loaded, under a rule by which this commit may take that row away again.
func (r rejects) known() string {
	unchanged := r.expand("r.{file_id} IN (SELECT l.{_lading_file} %s AND l.{_lading_version} IS NOT NULL)", r.landed(warehouse.LandingKindPicked))
	if m := r.m; m.table.Rule.Replaces() || m.rule.Updates && len(m.table.Version) == 0 {
		unchanged += r.expand("\n    AND r.{closed_by} NOT IN (SELECT c.{commit_number} FROM %s AS c WHERE c.{table_name} = %s AND c.{repair} = %s)",
			r.Work(CommitsTable), r.Text(r.Key), r.Text(string(warehouse.Replay)))
	}
	return nest(r.expand("SELECT %s\nFROM %s AS r WHERE %s AND %s\n  AND (COALESCE(r.{closed_by}, r.{commit_number}) = r.{commit_number} OR %s)",
		r.storedID(), r.table, r.own(), r.current(), unchanged))
}

func (r rejects) pickedDigests() string {
	return r.expand("(SELECT l.{_lading_digest} %s)", r.landed(warehouse.LandingKindPicked))
}

func (r rejects) picked() string { return r.storedID() + " IN " + r.pickedDigests() }

// surveyRejects comes before the commit's own are appended. It returns what to add to the WHERE that selects those.
func (tx *Transaction) surveyRejects(r rejects) (onlyNew string) {
	if !tx.req.HasRejects || tx.req.Rejects == 0 {
		return ""
	}
	again := r.expand("SELECT COUNT(*) AS {rejected_again} %s\n  AND %s IN %s", r.landed(warehouse.LandingKindReject), r.landedID(), r.known())
	tx.query("compare the rejects", count{again, []Tally{rejectedAgain}}, Condition{})
	return r.expand("\n  AND %s NOT IN %s", r.landedID(), r.known())
}

// closeRejects looks before it writes, because an UPDATE of a shared table contends with those of other targets.
func (tx *Transaction) closeRejects(r rejects) {
	const purpose = "close rejects"
	reasons := r.reasonsToClose()
	if len(reasons) == 0 {
		return
	}
	counting := func(t Tally, where string) count {
		return count{r.expand("SELECT COUNT(*) AS %s FROM %s AS r WHERE %s", r.Ident(string(t)), r.table, where), []Tally{t}}
	}
	where, needed := r.open()+"\n  AND "+anyOf(reasons), Condition{}
	if tx.req.Rejects == 0 && tx.req.Repair.Kind == "" {
		tx.query(purpose, counting(openRejects, r.open()), Condition{})
		needed = above(of(openRejects))
	}
	tx.query(purpose, counting(closable, where), needed)
	update := r.expand("UPDATE %s AS r SET {closed_by} = %s\nWHERE %s", r.table, r.number, where)
	tx.Steps = append(tx.Steps, Step{Kind: Write, Purpose: purpose, SQL: update, Sets: []Tally{uncounted}, If: above(of(closable))})
}

// reasonsToClose lists the ways in which the commit takes a reject's place. A reject that a later row
// with its key has followed is closed here, since nothing could tell afterwards which of them is newer.
func (r rejects) reasonsToClose() (reasons []string) {
	m, req := r.m, r.m.req
	if req.Repair.Kind == warehouse.Replay {
		return []string{r.picked()}
	}
	if req.Repair.Kind != "" || req.StartOver {
		return nil
	}
	earlier := []string{r.expand("r.{commit_number} < %s", r.number)}
	if req.Rejects > 0 {
		earlier = append(earlier, r.expand("%s NOT IN (SELECT %s %s)", r.storedID(), r.landedID(), r.landed(warehouse.LandingKindReject)))
	}
	key := m.digestOf(keydigest.Keys(m.table), m.incoming)
	unversioned := req.Rows > 0 && m.deduplicates() && len(m.table.Version) == 0
	var replaced []string
	if req.Picked > 0 {
		replaced = append(replaced, r.expand("r.{stream_name} = %s AND r.{file_id} IN (SELECT l.{_lading_file} %s)", r.Text(req.Stream), r.landed(warehouse.LandingKindPicked)))
	}
	if unversioned {
		replaced = append(replaced, r.expand("r.{key_digest} IN (SELECT %s %s)", key, m.data()))
	}
	switch {
	case !req.HasRejects:
	case m.rule.RemovesAll && len(m.table.Columns) > 0:
		reasons = append(reasons, All(earlier))
	case len(replaced) > 0:
		reasons = append(reasons, All(append(earlier, anyOf(replaced))))
	}
	if unversioned && req.Rejects > 0 {
		last := nest(r.expand("SELECT %s AS {key_digest}, l.{_lading_order} AS {place} %s", key, m.data()))
		reasons = append(reasons, r.storedID()+" IN "+nest(r.expand("SELECT %s\nFROM %s AS l JOIN %s AS d ON d.{key_digest} = l.{_lading_digest}\nWHERE l.{_lading_kind} = %s AND d.{place} > l.{_lading_rows}",
			r.landedID(), m.landing, last, r.Text(warehouse.LandingKindReject))))
	}
	return reasons
}

// Rejects returns rows of the rejects table. A start over closes those before it.
func (b Builder) Rejects(req warehouse.HistoryRequest, stored Stored) string {
	b = b.shared()
	from := b.expand(`SELECT *, COALESCE({closed_by}, CASE WHEN {commit_number} < r.n THEN r.n END) AS {closer}
FROM (%s) AS e CROSS JOIN r`, b.from(rejectsTable(), stored))
	var where []string
	if req.Open {
		where = append(where, b.expand("{closer} IS NULL"))
	}
	list := b.Idents("", append(ColumnNames(rejectsTable().Columns[1:]), "closer")...)
	return b.sinceStartOver(stored) + "\n" + b.history(req, from, list, b.expand(", {file_id}, {line_number}"), append(where, b.ofFile(req)...)...)
}

// Files returns rows of the ledger.
func (b Builder) Files(req warehouse.HistoryRequest, stored Stored) string {
	b = b.shared()
	return b.history(req, b.from(filesTable(), stored), b.Idents("", ColumnNames(filesTable().Columns[1:])...), b.expand(", {file_id}"), b.ofFile(req)...)
}

func (b Builder) ofFile(req warehouse.HistoryRequest) []string {
	if req.File == "" {
		return nil
	}
	return []string{b.expand("{file_id} = %s", b.Text(req.File))}
}
