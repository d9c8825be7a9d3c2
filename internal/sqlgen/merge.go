package sqlgen

import (
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/each"
)

// rows selects the data rows under the target's names and types, and any more columns; with unique,
// one for each key that no tombstone keeps out.
func (m merge) rows(unique bool, more ...string) string {
	if unique && (m.folds() || m.marksDeleted()) {
		return m.patched(more)
	}
	query := m.selectAll(m.incoming, more) + "\nFROM " + m.landing + " AS l" + m.withTombstones() + "\nWHERE " + All(append([]string{m.isData}, m.unburied()...))
	if unique {
		query += m.onlyWinners()
	}
	return query
}

// winners selects a row for each key, with what the statements need to know of its deletion and its lists.
func (m merge) winners() string { return m.rows(true, slices.Concat(m.softFlags(), m.listGivers())...) }

func (m merge) selectAll(value side, more []string) string {
	return "SELECT\n  " + strings.Join(append(m.named(value, ColumnNames(m.table.Columns)), more...), ",\n  ")
}

func (m merge) named(value side, columns []string) []string {
	return each.Map(columns, func(column string) string { return value(column) + " AS " + m.Ident(column) })
}

func (m merge) insert(unique bool) string {
	return m.expand("INSERT INTO %s (%s)\n%s", m.Target, m.Idents("", ColumnNames(m.table.Columns)...), m.rows(unique))
}

// effects are the conditions, on a winner s and its twin t, under which a row is written. They are
// tried in this order, and nil never holds.
type effects struct{ deletes, updates, marks, inserts []string }

func (m merge) effects() effects {
	e := effects{inserts: []string{}}
	if marker := m.marker(m.ready); marker != "" {
		e.inserts = []string{"NOT " + marker}
		if m.table.SoftDelete == "" {
			e.deletes = append([]string{marker}, m.newer(m.ready, m.stored)...)
		}
	}
	if changed := m.changed(); changed != "" {
		e.updates = append(slices.Clone(e.inserts), changed)
	}
	if m.marksDeleted() {
		e.marks = append([]string{m.gone()}, m.undeleted()...)
	}
	return e
}

func (m merge) mergeInto() string {
	on := slices.Concat(m.twins(m.stored, m.ready), m.nearby())
	lines := []string{m.expand("MERGE INTO %s AS t\nUSING %s AS s\nON %s", m.Target, nest(m.withChangedChildren(m.winners())), strings.Join(on, "\n  AND "))}
	when := func(match string, conditions []string, action string) {
		if conditions != nil {
			lines = append(lines, strings.Join(append([]string{"WHEN " + match}, conditions...), " AND ")+" THEN "+action)
		}
	}
	e := m.effects()
	columns, values := m.newRow()
	when("MATCHED", e.deletes, "DELETE")
	when("MATCHED", e.updates, "UPDATE SET\n  "+m.assignments())
	when("MATCHED", e.marks, "UPDATE SET "+m.set(m.table.SoftDelete, m.now()))
	if fills := m.fills(m.ready, m.stored); fills != nil {
		when("MATCHED", fills, "UPDATE SET "+list(func(column string) string { return m.set(column, m.filled(column)) }, m.req.Backfill))
	}
	when("NOT MATCHED", e.inserts, m.expand("INSERT (%s)\n  VALUES (%s)", columns, values))
	return strings.Join(lines, "\n")
}

// newRow lists the columns of a winner that is inserted, and their values.
func (m merge) newRow() (columns, values string) {
	names := ColumnNames(m.table.Columns)
	if values = list(m.ready, names); m.marksDeleted() {
		names, values = append(names, m.table.SoftDelete), values+m.expand(", CASE WHEN %s THEN %s END", m.gone(), m.now())
	}
	return m.Idents("", names...), values
}

// insertWinners does what the MERGE would, where no winner has a twin.
func (m merge) insertWinners() string {
	if !m.heedsDeletes() {
		return m.insert(true)
	}
	columns, values := m.newRow()
	return m.expand("INSERT INTO %s (%s)\nSELECT %s\nFROM %s AS s\nWHERE %s", m.Target, columns, values, nest(m.winners()), All(m.effects().inserts))
}

// updates reports whether the column is written in a stored row.
func (m merge) updates(column string) bool {
	return m.table.Updates(column) || m.diffs() && !slices.Contains(m.table.Keys, column)
}

// changed returns the condition under which a stored row is rewritten. A greater version is a
// change in itself, since version columns are always updated.
func (m merge) changed() string {
	if newer := m.newer(m.ready, m.stored); newer != nil {
		return newer[0]
	}
	var differs []string
	for _, c := range m.table.Columns {
		switch t, s := m.stored(c.Name), m.ready(c.Name); {
		case slices.Contains(m.req.Backfill, c.Name):
			differs = append(differs, m.expand("(%s IS NULL AND %s IS NOT NULL)", t, s))
		case m.updates(c.Name) && !c.Fill.IsOrigin():
			differs = append(differs, m.Differs(t, s, c.Type))
		}
	}
	if m.comparesChildren() {
		differs = append(differs, m.ready(childrenDiffer))
	}
	if differs = append(differs, m.returns()...); len(differs) == 0 {
		return ""
	}
	return anyOf(differs)
}

// updated returns a column's value in a row that is rewritten.
func (m merge) updated(column string) string {
	switch {
	case slices.Contains(m.req.Backfill, column) && len(m.table.Version) == 0:
		return m.filled(column)
	case m.table.Column(column).Name != "" && m.updates(column):
		return m.ready(column)
	}
	return m.stored(column)
}

func (m merge) filled(column string) string {
	return m.expand("COALESCE(%s, %s)", m.stored(column), m.ready(column))
}

// fills returns the conditions, if there are any, under which a row fills new columns in a twin of its version.
func (m merge) fills(incoming, stored side) []string {
	if len(m.table.Version) == 0 || len(m.req.Backfill) == 0 {
		return nil
	}
	lacks := each.Map(m.req.Backfill, func(column string) string {
		return m.expand("(%s IS NULL AND %s IS NOT NULL)", stored(column), incoming(column))
	})
	return append(m.sameVersion(incoming, stored), "NOT "+m.deletes(incoming), anyOf(lacks))
}

func (m merge) assignments() string {
	var set []string
	for _, c := range m.table.Columns {
		if value := m.updated(c.Name); value != m.stored(c.Name) {
			set = append(set, m.set(c.Name, value))
		}
	}
	switch mark, key := m.table.SoftDelete, m.table.Keys[0]; {
	case m.marksDeleted():
		set = append(set, m.set(mark, m.expand("CASE WHEN %s THEN COALESCE(%s, %s) END", m.gone(), m.stored(mark), m.now())))
	case mark != "":
		set = append(set, m.set(mark, "NULL"))
	case len(set) == 0: // only its children can change
		set = append(set, m.set(key, m.ready(key)))
	}
	return strings.Join(set, ",\n  ")
}

func (m merge) set(column, value string) string {
	if m.QualifySet {
		return m.stored(column) + " = " + value
	}
	return m.Ident(column) + " = " + value
}
