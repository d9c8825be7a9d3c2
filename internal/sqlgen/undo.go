package sqlgen

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lading-go/lading/warehouse"
)

const (
	unadded       Tally = "unadded"        // the rows that an undo finds by their batch ids
	reverted      Tally = "reverted"       // the stored rows that get their earlier values
	restored      Tally = "restored"       // the deleted rows that come back
	undoneEntries Tally = "undone_entries" // of the log, that are taken back
	undoneImages  Tally = "undone_images"  // of the target's rows, likewise

	undoPurpose = "take back rows"
)

// keepBefore saves what the target or a companion holds for the keys that the commit is about to change.
func (m merge) keepBefore(name string) string {
	before, from, where := m.beside.Before[name], m.Target, m.nearby()
	if name != m.table.Name {
		from, where = m.Sibling(name), m.nearbyAs("t.")
	}
	columns := logged(before)
	return m.expand("INSERT INTO %s (%s, {_commit}, {_known_at})\nSELECT %s, %s\n%s",
		m.Sibling(before.Name), m.Idents("", columns...), list(m.stored, columns), m.stamped(m.stamp()), m.fromByKey(from, nest(m.touchedKeys()), where))
}

// touchedKeys selects those that the commit has logged, and those that it changes by a version which the
// log has already: a parent that gains children, and a row that gains values.
func (m merge) touchedKeys() string {
	keys := m.table.Keys
	queries := []string{m.expand("SELECT %s FROM %s AS c WHERE c.{_known_at} = %s",
		list(m.companion, keys), m.Sibling(m.beside.Log.Name), m.Moment(m.beside.KnownAt, warehouse.Timestamp))}
	if m.req.Rows == 0 {
		return queries[0]
	}
	for n := 0; m.req.FillChildren && m.firstWins() && n < len(m.beside.Children); n++ {
		queries = append(queries, m.expand("SELECT %s FROM %s AS s", list(m.ready, keys), m.swapping(n, true)))
	}
	if fills := m.fills(m.incoming, m.carried); fills != nil {
		queries = append(queries, m.expand("SELECT %s\n%s\nWHERE %s AND %s", list(m.incoming, keys), m.carrying(m.req.Backfill), m.isData, All(fills)))
	}
	if m.marksDeleted() && len(m.table.Version) > 0 {
		queries = append(queries, m.expand("SELECT %s\n%s\nWHERE %s AND %s", list(m.incoming, keys), m.carrying(nil), m.isData, All(m.supersedes())))
	}
	return strings.Join(queries, "\nUNION ALL\n")
}

// An undo builds the statements that take rows back.
type undo struct {
	merge
	warehouse.UndoneRows
}

func (tx *Transaction) undo(m merge) {
	rows := m.req.Repair.Rows
	m.table = rows.Table
	if rows.Logged.Log != "" {
		tx.undoLogged(undo{m, rows})
	}
	if rows.Added.Column != "" {
		tx.undoAdded(undo{m, rows})
	}
	tx.undoBooks(m.rejects())
}

func undoSums() map[string]Sum {
	return map[string]Sum{
		"rows_read": of(reverted, restored), "rows_updated": of(reverted), "rows_inserted": of(restored), "rows_removed": of(removed, unadded),
	}
}

// inReach limits how much of the target, aliased t, is read.
func (u undo) inReach() []string { return u.Within("t.", u.table, u.Start, u.End) }

// inReachBeside does so for a companion that has the target's keys, aliased c.
func (u undo) inReachBeside() []string { return u.bounds("c.", u.table, u.Start, u.End) }

// isUndone returns the condition on entries and images, aliased c. Their time prunes their partitions.
func (u undo) isUndone() string {
	return u.expand("c.{_commit} >= %s AND c.{_known_at} >= %s", strconv.FormatInt(u.Logged.From, 10), u.Moment(u.Logged.Began, warehouse.Timestamp))
}

func (u undo) tables() []string { return slices.Sorted(maps.Keys(u.Logged.Before)) }

// changedKeys selects each key with the first commit that touched it.
func (u undo) changedKeys() string {
	keys := list(u.companion, u.table.Keys)
	from := func(table string) string {
		return u.expand("SELECT %s, c.{_commit} FROM %s AS c WHERE %s", keys, u.Sibling(table), u.isUndone())
	}
	touches := []string{from(u.Logged.Log) + u.expand(" AND c.{_undone_at} IS NULL")}
	for _, name := range u.tables() {
		touches = append(touches, from(u.Logged.Before[name].Name))
	}
	return nest(u.expand("SELECT %s, MIN(c.{_commit}) AS {_commit}\nFROM %s AS c\nGROUP BY %s", keys, nest(strings.Join(touches, "\nUNION ALL\n")), keys))
}

// withImages pairs the changed keys, aliased s, with what a table had for them, aliased c.
func (u undo) withImages(join, name string) string {
	return u.expand("FROM %s AS s\n%s (SELECT * FROM %s AS c WHERE %s) AS c\nON %s AND c.{_commit} = s.{_commit}",
		u.changedKeys(), join, u.Sibling(u.Logged.Before[name].Name), u.isUndone(), All(u.twins(u.companion, u.ready)))
}

// imaged spells an image's value as any table takes it, since an image may have another kind of timestamp.
func (u undo) imaged(name string, value side) side {
	return func(column string) string {
		if t := u.Logged.Before[name].Column(column).Type; t == warehouse.Timestamp {
			return u.Parse(value(column), t)
		}
		return value(column)
	}
}

// earlierRows selects the target's row for each changed key, with a _commit of NULL where it had none.
func (u undo) earlierRows() string {
	value := func(column string) string {
		if slices.Contains(u.table.Keys, column) {
			return u.ready(column)
		}
		return u.companion(column)
	}
	columns := ColumnNames(u.Logged.Before[u.table.Name].Columns)
	return nest(u.expand("SELECT %s, c.{_commit}\n%s", joined(u.named(u.imaged(u.table.Name, value), columns)), u.withImages("LEFT JOIN", u.table.Name)))
}

func (u undo) countRows() count {
	stored := u.stored(u.table.Keys[0])
	return count{u.expand(`SELECT COUNT(CASE WHEN s.{_commit} IS NULL THEN %s END) AS {removed},
  COUNT(CASE WHEN s.{_commit} IS NOT NULL THEN %s END) AS {reverted},
  COUNT(CASE WHEN %s IS NULL THEN s.{_commit} END) AS {restored}
FROM %s AS s
LEFT JOIN (SELECT %s FROM %s AS t WHERE %s) AS t ON %s`,
		stored, stored, stored, u.earlierRows(), list(u.stored, u.table.Keys), u.Target, All(u.inReach()), All(u.twins(u.stored, u.ready))),
		[]Tally{removed, reverted, restored}}
}

func (u undo) countUndone(t Tally, table string) count {
	where := u.isUndone()
	if table == u.Logged.Log {
		where += u.expand(" AND c.{_undone_at} IS NULL")
	}
	return count{u.expand("SELECT COUNT(*) AS %s FROM %s AS c WHERE %s", u.Ident(string(t)), u.Sibling(table), where), []Tally{t}}
}

// restoreTarget leaves alone, in a row that stays, the columns that no load has written.
func (u undo) restoreTarget() string {
	columns, update := ColumnNames(u.Logged.Before[u.table.Name].Columns), ""
	written := slices.DeleteFunc(slices.Clone(columns), func(name string) bool {
		return slices.Contains(u.table.Keys, name) || u.table.Column(name).Name == ""
	})
	if len(written) > 0 {
		update = "\nWHEN MATCHED THEN UPDATE SET " + list(func(name string) string { return u.set(name, u.ready(name)) }, written)
	}
	return u.expand("MERGE INTO %s AS t\nUSING %s AS s\nON %s\nWHEN MATCHED AND s.{_commit} IS NULL THEN DELETE%s\nWHEN NOT MATCHED AND s.{_commit} IS NOT NULL THEN INSERT (%s)\n  VALUES (%s)",
		u.Target, u.earlierRows(), All(append(u.twins(u.stored, u.ready), u.inReach()...)), update, u.Idents("", columns...), list(u.ready, columns))
}

// removeBeside deletes a companion's rows for the keys of a query.
func (u undo) removeBeside(name, keys string) string {
	return u.deleteByKey(u.Sibling(name), keys, u.inReachBeside())
}

func (u undo) restoreBeside(name string) string {
	columns := ColumnNames(u.Logged.Before[name].Columns)
	return u.expand("INSERT INTO %s (%s)\nSELECT %s\n%s", u.Sibling(name), u.Idents("", columns...), list(u.imaged(name, u.companion), columns), u.withImages("JOIN", name))
}

func (u undo) takeBackEntries() string {
	where := u.expand("c.{_undone_at} IS NULL")
	if !u.Logged.WholeLog {
		where += " AND " + u.isUndone()
	}
	return u.expand("UPDATE %s AS c SET {_undone_at} = %s\nWHERE %s",
		u.Sibling(u.Logged.Log), u.Parse(u.Moment(u.Logged.UndoneAt, warehouse.Timestamp), warehouse.Timestamp), where)
}

func (tx *Transaction) undoLogged(u undo) {
	tx.query(undoPurpose, together(u.countRows(), u.countUndone(undoneEntries, u.Logged.Log), u.countUndone(undoneImages, u.Logged.Before[u.table.Name].Name)), Condition{})
	tx.guard(true, Sum{Constant: u.Logged.LeastEntries}.less(of(undoneEntries)), counted(warehouse.FoundShortLog, Sum{}))
	tx.guard(true, Sum{Constant: u.Logged.LeastImages}.less(of(undoneImages)), counted(warehouse.FoundShortLog, Sum{}))
	tx.write(undoPurpose, u.restoreTarget())
	for _, name := range u.tables() {
		if name != u.table.Name {
			tx.write(undoPurpose, u.removeBeside(name, u.changedKeys()))
			tx.write(undoPurpose, u.restoreBeside(name))
		}
	}
	for _, name := range u.tables() {
		tx.write(undoPurpose, u.expand("DELETE FROM %s AS c WHERE %s", u.Sibling(u.Logged.Before[name].Name), u.isUndone()))
	}
	tx.write(undoPurpose, u.takeBackEntries())
}

func (tx *Transaction) undoAdded(u undo) {
	added := u.Added
	from := u.expand("FROM %s AS t\nWHERE %s", u.Target, All(append(u.inReach(), u.expand("%s IN (%s)", u.stored(added.Column), u.texts(added.IDs)))))
	for _, child := range added.Children {
		tx.write(undoPurpose, u.removeBeside(child, nest("SELECT "+list(u.stored, u.table.Keys)+" "+from)))
	}
	tx.write(undoPurpose, "DELETE "+from, unadded)
	tx.guard(true, of(unadded).less(Sum{Constant: added.Most}), counted(warehouse.FoundOtherRows, of(unadded)))
	tx.guard(true, Sum{Constant: added.Least}.less(of(unadded)), counted(warehouse.FoundOtherRows, of(unadded)))
}

func (tx *Transaction) undoBooks(r rejects) {
	const purpose = "take back the bookkeeping"
	from := strconv.FormatInt(tx.req.Repair.From, 10)
	since := r.expand("%s AND r.{commit_number} >= %s", r.own(), from)
	tx.write(purpose, r.expand("DELETE FROM %s AS r WHERE %s", r.Work(FilesTable), since))
	if tx.req.HasRejects {
		tx.write(purpose, r.expand("DELETE FROM %s AS r WHERE %s", r.table, since))
		tx.write(purpose, r.expand("UPDATE %s AS r SET {closed_by} = NULL WHERE %s AND r.{closed_by} >= %s", r.table, r.own(), from))
	}
	lasting := r.texts([]string{string(warehouse.Undo), string(warehouse.Erase), string(warehouse.Purge)})
	tx.write(purpose, r.expand("UPDATE %s AS r SET {undone_by} = %s\nWHERE %s AND r.{undone_by} IS NULL AND COALESCE(r.{repair}, '') NOT IN (%s)",
		r.Work(CommitsTable), r.number, since, lasting))
}
