package sqlgen

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lading-go/lading/warehouse"
)

// marker returns the condition that a row deletes its key, or nothing if none can.
func (m merge) marker(value side) string {
	switch marker := m.table.Delete; {
	case marker.Column == "":
		return ""
	case marker.Value == "":
		return m.expand("COALESCE(%s, FALSE)", value(marker.Column))
	default:
		return m.expand("COALESCE(%s = %s, FALSE)", value(marker.Column), m.Text(marker.Value))
	}
}

// deletes is the marker as a condition that is never empty.
func (m merge) deletes(value side) string { return cmp.Or(m.marker(value), "FALSE") }

// noDelete returns the condition, if there is one, that a row does not delete its key.
func (m merge) noDelete(value side) []string {
	if marker := m.marker(value); marker != "" {
		return []string{"NOT " + marker}
	}
	return nil
}

// heedsDeletes reports whether a winner may end up as no live row.
func (m merge) heedsDeletes() bool { return m.table.Delete.Column != "" || m.hasTombstones() }

func (m merge) hasTombstones() bool { return m.beside.Tombstones.Name != "" }

// buried is a tombstone's value, once it stands beside the landed row.
func (m merge) buried(column string) string {
	return m.Ident(fmt.Sprint("_lading_buried_", m.place(column)))
}

// withTombstones joins the landed rows to their tombstones, if the table keeps any.
func (m merge) withTombstones() string {
	if !m.hasTombstones() {
		return ""
	}
	carry := func(column string) string { return m.companion(column) + " AS " + m.buried(column) }
	return m.expand("\nLEFT JOIN (SELECT %s FROM %s AS c WHERE %s) AS c\nON %s",
		list(carry, slices.Concat(m.table.Keys, m.table.Version)), m.Sibling(m.beside.Tombstones.Name), All(m.nearbyIn()), All(m.twins(m.buried, m.incoming)))
}

// unburied returns the condition, if there is one, that a row is newer than its key's last delete.
func (m merge) unburied() []string {
	if !m.hasTombstones() {
		return nil
	}
	return []string{m.expand("(%s IS NULL OR %s)", m.buried(m.table.Keys[0]), m.newer(m.incoming, m.buried)[0])}
}

// bury remembers the deletes that won. It follows the target's write, which they would keep out.
func (m merge) bury() string {
	columns := slices.Concat(m.table.Keys, m.table.Version)
	won := m.expand("SELECT %s\n%s\nWHERE %s\nQUALIFY %s = 1 AND %s AND %s",
		joined(m.named(m.incoming, columns)), m.carrying(nil), m.isData, m.rank(), m.marker(m.incoming), All(m.supersedes()))
	on := append(m.twins(m.stored, m.ready), m.nearbyAs("t.")...)
	return m.expand("MERGE INTO %s AS t\nUSING %s AS s\nON %s\nWHEN MATCHED AND %s THEN UPDATE SET %s\nWHEN NOT MATCHED THEN INSERT (%s) VALUES (%s)",
		m.Sibling(m.beside.Tombstones.Name), nest(won), All(on), m.newer(m.ready, m.stored)[0],
		list(func(column string) string { return m.set(column, m.ready(column)) }, m.table.Version), m.Idents("", columns...), list(m.ready, columns))
}

// Under a soft delete, a key's values are those of its latest row that is no delete, whatever follows
// that. So they too are the same in any order.

// marksDeleted reports whether a winner may set the soft delete column.
func (m merge) marksDeleted() bool { return m.table.SoftDelete != "" && m.heedsDeletes() }

// softRanks ranks a key's rows as any are ranked, and again with the deletes last.
func (m merge) softRanks() string {
	order := m.winnerFirst()
	if marker := m.marker(m.incoming); marker != "" {
		order = "CASE WHEN " + marker + " THEN 1 ELSE 0 END, " + order
	}
	return m.expand("%s AS {_lading_latest}, %s AS {_lading_rank}", m.rank(), m.rankBy(order))
}

// softFlags selects what gone reads.
func (m merge) softFlags() []string {
	if !m.marksDeleted() {
		return nil
	}
	lives := append(m.unburied(), m.noDelete(m.incoming)...)
	ends := slices.Concat([]string{m.expand("l.{_lading_latest} = 1")}, m.supersedes(), []string{not(All(lives))})
	return []string{m.expand("MAX(CASE WHEN %s THEN 1 ELSE 0 END) OVER (%s) AS {_lading_gone}", All(ends), m.byKey())}
}

// gone returns the condition that the last thing known of a winner's key is a delete.
func (m merge) gone() string {
	if m.marksDeleted() {
		return m.expand("s.{_lading_gone} = 1")
	}
	return m.deletes(m.ready)
}

// undeleted returns the condition, if there is one, that a stored row is not marked.
func (m merge) undeleted() []string {
	if m.table.SoftDelete == "" {
		return nil
	}
	return []string{m.stored(m.table.SoftDelete) + " IS NULL"}
}

// returns returns the condition, if there is one, that a winner brings a marked row back.
func (m merge) returns() []string {
	if m.table.SoftDelete == "" {
		return nil
	}
	return []string{m.expand("(%s IS NOT NULL AND NOT (%s))", m.stored(m.table.SoftDelete), m.gone())}
}

func (m merge) now() string {
	at := m.beside.KnownAt
	if at.IsZero() {
		at = m.req.Began
	}
	return m.Parse(m.Moment(at, warehouse.Timestamp), warehouse.Timestamp)
}

// softCounts tells the rows that a MERGE will insert and mark from those that it updates.
func (m merge) softCounts() count {
	e := m.effects()
	return count{m.expand("SELECT COUNT(CASE WHEN %s THEN 1 END) AS {inserted},\n  COUNT(CASE WHEN NOT %s AND %s THEN 1 END) AS {deleted}\nFROM %s AS s\n%s",
		All(append([]string{m.hasNoTwin()}, e.inserts...)), m.hasNoTwin(), All(e.marks), nest(m.winners()), m.twinOf()), []Tally{inserted, deleted}}
}

// ignoredDeletes selects the winning deletes that spare a stored row although they are not known to be older.
func (m merge) ignoredDeletes() string {
	unordered := anyOf([]string{"(" + All(m.sameVersion(m.incoming, m.carried)) + ")", m.incoming(m.table.Version[0]) + " IS NULL"})
	return m.expand("SELECT l.{_lading_order} AS {at}, 0 AS {other}, 1 AS {n}\n%s\nWHERE %s\nQUALIFY %s = 1 AND %s AND %s AND %s",
		m.carrying(nil), m.isData, m.rank(), m.marker(m.incoming), not(All(m.supersedes())), unordered)
}
