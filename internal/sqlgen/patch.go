package sqlgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lading-go/lading/internal/each"
)

// A record that lacks fields is a patch. A column's giver is the latest of a key's rows that has it.

// folds reports whether a row takes values from others.
func (m merge) folds() bool { return m.table.Partial && len(m.req.Absent)+len(m.beside.Children) > 0 }

// place numbers the spec's columns from 1, and after them those that only the log has.
func (m merge) place(column string) int {
	return slices.Index(ColumnNames(slices.Concat(m.table.Columns, m.beside.Log.Columns)), column) + 1
}

// carried is a stored twin's value, once it stands beside the landed row.
func (m merge) carried(column string) string {
	return m.Ident(fmt.Sprint("_lading_stored_", m.place(column)))
}

// carrying joins the landed rows to their twins' keys and versions, to other columns, and to their tombstones.
func (m merge) carrying(others []string) string {
	carry := func(column string) string { return m.stored(column) + " AS " + m.carried(column) }
	return m.expand("FROM %s AS l\nLEFT JOIN (SELECT %s FROM %s AS t WHERE %s) AS t\nON %s%s",
		m.landing, list(carry, slices.Concat(m.table.Keys, m.table.Version, others)), m.Target, All(m.nearby()), All(m.twins(m.carried, m.incoming)), m.withTombstones())
}

func (m merge) giver(column string) string {
	return m.Ident(fmt.Sprint("_lading_giver_", m.place(column)))
}

// supersedes returns the condition, if there is one, that a row is newer than its twin.
func (m merge) supersedes() []string {
	if newer := m.newer(m.incoming, m.carried); newer != nil {
		return []string{m.expand("(%s IS NULL OR %s)", m.carried(m.table.Keys[0]), newer[0])}
	}
	return nil
}

// applies returns the condition that a row's values count. Those of a row that is marked deleted stay up to date.
func (m merge) applies() string {
	if m.table.SoftDelete != "" {
		return All(m.supersedes())
	}
	return All(append(m.supersedes(), m.unburied()...))
}

func (m merge) isPatch() string {
	return m.expand("(l.{_lading_absent} IS NOT NULL AND NOT %s)", m.deletes(m.incoming))
}

// has returns the condition that a record has a column's field.
func (m merge) has(column string) string {
	return m.expand("COALESCE(SUBSTR(l.{_lading_absent}, %s, 1), '0') = '0'", strconv.Itoa(m.place(column)))
}

// gives returns the condition that a row settles a value, if has says that it has one. A delete gives
// NULL, unless it keeps the values.
func (m merge) gives(has string) string {
	switch marker := m.marker(m.incoming); {
	case marker != "" && m.marksDeleted():
		has = m.expand("CASE WHEN %s THEN l.{_lading_rank} = 1 ELSE %s END", marker, has)
	case marker != "":
		has = "(" + has + " OR " + marker + ")"
	}
	return has + " AND " + m.applies()
}

// givers is the FROM of the data rows with their rank, their twin's values, and each giver's rank and value:
// for the winner or, if running, for each row.
func (m merge) givers(running bool, carried ...string) string {
	ranks, window := m.rank()+m.expand(" AS {_lading_rank}"), m.byKey()
	if m.marksDeleted() {
		ranks = m.softRanks()
	}
	if running {
		window += m.expand(" ORDER BY l.{_lading_rank} DESC")
	}
	ranked := m.expand("SELECT *, %s\n%s\nWHERE %s", ranks, m.carrying(slices.Concat(m.req.Absent, carried)), m.isData)
	columns := []string{"SELECT *"}
	add := func(has, name string) {
		columns = append(columns, m.expand("MIN(CASE WHEN %s THEN l.{_lading_rank} END) OVER (%s) AS %s", m.gives(has), window, name))
	}
	for _, column := range m.req.Absent {
		add(m.has(column), m.giver(column))
	}
	for n := 0; m.table.Partial && n < len(m.beside.Children); n++ {
		add(m.listed(n)+" IS NOT NULL", m.listRank(n))
	}
	if len(columns) > 1 {
		ranked = strings.Join(columns, ",\n  ") + "\nFROM " + nest(ranked) + " AS l"
	}
	if len(m.req.Absent) > 0 {
		ranked = "SELECT *, " + list(func(column string) string { return m.giverValue(column, running) }, m.req.Absent) + "\nFROM " + nest(ranked) + " AS l"
	}
	return "FROM " + nest(ranked) + " AS l"
}

func (m merge) given(column string) string {
	return m.Ident(fmt.Sprint("_lading_given_", m.place(column)))
}

// giverValue selects the landed value of a column's giver.
func (m merge) giverValue(column string, running bool) string {
	gives, window := append([]string{m.expand("l.{_lading_rank} = %s", m.giver(column))}, m.noDelete(m.incoming)...), m.byKey()
	if running {
		window += ", " + m.giver(column)
	}
	return m.expand("MAX(CASE WHEN %s THEN %s END) OVER (%s) AS %s", All(gives), m.landed[column], window, m.given(column))
}

// kept spells a column's value, over givers, if an absent field keeps the one before.
func (m merge) kept(column string) string {
	if !slices.Contains(m.req.Absent, column) {
		return m.incoming(column)
	}
	return m.expand("CASE WHEN %s IS NULL THEN %s ELSE %s END", m.giver(column), m.carried(column), m.Parse(m.given(column), m.table.Column(column).Type))
}

// patched selects a whole row for each key.
func (m merge) patched(more []string) string {
	value, chosen := side(m.incoming), []string{m.expand("l.{_lading_rank} = 1")}
	if m.table.Partial {
		value = m.kept
	}
	if m.table.SoftDelete == "" {
		chosen = append(chosen, m.unburied()...)
	}
	filter := "WHERE"
	if len(more) > 0 { // which are windows over all of a key's rows
		filter = "WHERE TRUE QUALIFY"
	}
	return m.expand("%s\n%s\n%s %s", m.selectAll(value, more), m.givers(false), filter, All(chosen))
}

// lacking selects the winners for which a condition on one of some columns holds, with that column's place.
func (m merge) lacking(columns []string, fault func(column string) string) string {
	cases := each.Join(columns, "\n  ", func(column string) string {
		return m.expand("WHEN %s THEN %s", fault(column), strconv.Itoa(m.place(column)))
	})
	applies := All(append([]string{m.applies()}, m.noDelete(m.incoming)...))
	winners := m.expand("SELECT l.{_lading_order} AS {at}, 1 AS {n}, %s AS {applies}, CASE\n  %s\nEND AS {other}\n%s\nWHERE l.{_lading_rank} = 1",
		applies, cases, m.givers(false))
	return m.expand("SELECT * FROM %s AS e WHERE e.{applies} AND e.{other} IS NOT NULL", nest(winners))
}

// erasures selects the winners that lack a field whose value was not NULL before.
func (m merge) erasures() string {
	return m.lacking(m.req.Absent, func(column string) string {
		return "COALESCE(" + m.giver(column) + ", 0) <> 1 AND " + m.kept(column) + " IS NOT NULL"
	})
}

// incomplete selects the patches that find no value for a required column, or is empty if none can.
func (m merge) incomplete() string {
	required := each.Filter(m.req.Absent, func(column string) bool { return m.table.Column(column).Required })
	if len(required) == 0 {
		return ""
	}
	return m.lacking(required, func(column string) string { return m.kept(column) + " IS NULL" })
}

// stalePatches selects the patches that are older than what is stored, and whose fields are therefore lost.
func (m merge) stalePatches() string {
	return m.expand("SELECT l.{_lading_order} AS {at}, 0 AS {other}, 1 AS {n}\n%s\nWHERE %s AND %s AND %s AND %s\nQUALIFY %s",
		m.carrying(nil), m.isData, m.isPatch(), not(m.applies()), m.isLate(), m.firstOfVersion())
}
