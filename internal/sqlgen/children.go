package sqlgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lading-go/lading/warehouse"
)

const childrenDiffer = "_lading_children_differ"

// listed is the digest of a data row's nth list.
func (m merge) listed(n int) string { return "l." + m.Ident(warehouse.LandingList(n)) }

func (m merge) listRank(n int) string { return m.Ident(fmt.Sprint("_lading_list_giver_", n+1)) }

// listOrder names a winner's column that has the order of the row whose nth list counts, or NULL if
// the stored children stay.
func listOrder(n int) string { return fmt.Sprint("_lading_children_", n+1) }

func (m merge) listGivers() (columns []string) {
	for n := range m.beside.Children {
		order := m.expand("l.{_lading_order}")
		if m.table.Partial {
			order = m.expand("MAX(CASE WHEN l.{_lading_rank} = %s THEN %s END) OVER (%s)", m.listRank(n), order, m.byKey())
		}
		columns = append(columns, order+" AS "+m.Ident(listOrder(n)))
	}
	return columns
}

// element spells a value of the nth child's landed rows, aliased e.
func (m merge) element(n int) side {
	own, landing := m.table.Children[n].Columns, m.req.LandingColumns()[m.req.ChildColumns(n):]
	return func(column string) string {
		i := slices.Index(ColumnNames(own), column)
		if i < 0 {
			return m.expand("e.{_lading_line}")
		}
		return m.Parse("e."+m.Ident(landing[i].Name), own[i].Type)
	}
}

func (m merge) isElement(n int) string {
	return m.expand("e.{_lading_kind} = %s", m.Text(warehouse.LandingKindChild(n)))
}

// families selects the keys that have rows in the nth child, and how many.
func (m merge) families(n int) string {
	keys := list(m.companion, m.table.Keys)
	return nest(m.expand("SELECT %s, COUNT(*) AS {_lading_stored} FROM %s AS c WHERE %s GROUP BY %s", keys, m.Sibling(m.beside.Children[n].Name), All(m.nearbyIn()), keys))
}

// comparesChildren reports whether a change in the children alone makes a row differ.
func (m merge) comparesChildren() bool { return len(m.beside.Children) > 0 && !m.firstWins() }

// withChangedChildren adds to the winners whether any of their lists differs from the stored children.
func (m merge) withChangedChildren(winners string) string {
	if !m.comparesChildren() {
		return winners
	}
	var joins, differs []string
	for n, child := range m.beside.Children {
		unequal := []string{m.expand("c.{position} IS NULL")}
		for _, c := range m.table.Children[n].Columns {
			unequal = append(unequal, m.Differs(m.companion(c.Name), m.element(n)(c.Name), c.Type))
		}
		lists := m.expand(`SELECT e.{_lading_order}, COUNT(*) AS {listed}, COUNT(CASE WHEN %s THEN 1 END) AS {unequal}
FROM %s AS e
JOIN %s AS l ON l.{_lading_order} = e.{_lading_order} AND l.{_lading_kind} IS NULL
LEFT JOIN (SELECT * FROM %s AS c WHERE %s) AS c ON %s AND c.{position} = e.{_lading_line}
WHERE %s GROUP BY e.{_lading_order}`,
			anyOf(unequal), m.landing, m.landing, m.Sibling(child.Name), All(m.nearbyIn()), All(m.twins(m.companion, m.incoming)), m.isElement(n))
		incoming, family, order := fmt.Sprint("i", n+1), fmt.Sprint("f", n+1), m.ready(listOrder(n))
		joins = append(joins, m.expand("LEFT JOIN %s AS %s ON %s.{_lading_order} = %s\nLEFT JOIN %s AS %s ON %s", nest(lists), incoming, incoming, order,
			m.families(n), family, All(m.twins(func(key string) string { return family + "." + m.Ident(key) }, m.ready))))
		differs = append(differs, m.expand("(%s IS NOT NULL AND (COALESCE(%s.{unequal}, 0) > 0 OR COALESCE(%s.{listed}, 0) <> COALESCE(%s.{_lading_stored}, 0)))",
			order, incoming, incoming, family))
	}
	return m.expand("SELECT s.*, %s AS %s\nFROM %s AS s\n%s", anyOf(differs), m.Ident(childrenDiffer), nest(winners), strings.Join(joins, "\n"))
}

// swapping selects the keys of the winners whose nth list takes the place of their children, and the
// list's order. Where the first row or the greatest version wins it goes by the target, which must be as it was.
func (m merge) swapping(n int, fill bool) string {
	from, where := nest(m.winners())+" AS s", []string{m.ready(listOrder(n)) + " IS NOT NULL"}
	if m.table.SoftDelete != "" {
		where = append(where, m.effects().inserts...)
	}
	if m.firstWins() {
		wins := append([]string{m.hasNoTwin()}, m.newer(m.ready, m.stored)...)
		from += "\n" + m.twinOf()
		if m.refills(n) {
			wins = append(wins, "("+All(append(m.sameVersion(m.ready, m.stored), "NOT "+m.deletes(m.ready)))+")")
		} else if fill {
			from += m.expand("\nLEFT JOIN %s AS c ON %s", m.families(n), All(m.twins(m.companion, m.ready)))
			wins = append(wins, "("+All(append(m.sameVersion(m.ready, m.stored), m.expand("c.{_lading_stored} IS NULL")))+")")
		}
		where = append(where, anyOf(wins))
	}
	return nest(m.expand("SELECT %s, %s\nFROM %s\nWHERE %s", list(m.ready, m.table.Keys), m.ready(listOrder(n)), from, All(where)))
}

func (m merge) refills(n int) bool { return slices.Contains(m.req.Refill, m.beside.Children[n].Name) }

// removeChildren deletes the nth child's rows for the keys of a query.
func (m merge) removeChildren(n int, keys string) string {
	return m.deleteByKey(m.Sibling(m.beside.Children[n].Name), keys, m.nearbyIn())
}

func (m merge) insertChildren(n int) string {
	own := append([]string{warehouse.ChildPosition}, ColumnNames(m.table.Children[n].Columns)...)
	return m.expand("INSERT INTO %s (%s)\nSELECT %s, %s\nFROM %s AS e\nJOIN %s AS s ON %s = e.{_lading_order}\nWHERE %s",
		m.Sibling(m.beside.Children[n].Name), m.Idents("", slices.Concat(m.table.Keys, own)...), list(m.ready, m.table.Keys), list(m.element(n), own),
		m.landing, m.swapping(n, m.req.FillChildren), m.ready(listOrder(n)), m.isElement(n))
}

// lostLists selects the winners that lack a list where their key had children, with the child's number from 1.
func (m merge) lostLists() string {
	queries := make([]string, len(m.beside.Children))
	for n := range queries {
		lacks := []string{m.listed(n) + " IS NULL", m.applies()}
		winners := m.expand("SELECT %s, l.{_lading_order}, MAX(CASE WHEN %s <> 0 THEN 1 ELSE 0 END) OVER (%s) AS {_lading_had}\n%s\nWHERE %s\nQUALIFY %s = 1 AND %s",
			joined(m.named(m.incoming, m.table.Keys)), m.listed(n), m.byKey(), m.carrying(nil), m.isData, m.rank(), All(lacks))
		queries[n] = m.expand("SELECT s.{_lading_order} AS {at}, %s AS {other}, 1 AS {n}\nFROM %s AS s\nLEFT JOIN %s AS c ON %s\nWHERE s.{_lading_had} = 1 OR c.{_lading_stored} > 0",
			strconv.Itoa(n+1), nest(winners), m.families(n), All(m.twins(m.companion, m.ready)))
	}
	return strings.Join(queries, "\nUNION ALL\n")
}
