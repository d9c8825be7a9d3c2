package sqlgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/warehouse"
)

// merge builds the statements that bring one landing table into the target. The landing table and
// what keeps its names are aliased l, the target t, a companion c, and the rows that are ready for it s.
type merge struct {
	Builder
	req     warehouse.MergeRequest
	table   warehouse.Table
	rule    warehouse.Traits
	beside  warehouse.Companions
	landing string
	landed  map[string]string // a column's quoted name in the landing table
	isData  string            // and is not superseded
}

func (b Builder) merge(req warehouse.MergeRequest) (merge, error) {
	if !req.Table.Rule.Known() {
		return merge{}, fmt.Errorf("%w: this adapter does not know rule %q", warehouse.ErrInvalidSpec, req.Table.Rule)
	}
	if err := b.checkTypes(req.Table.Columns); err != nil {
		return merge{}, err
	}
	m := merge{
		Builder: b, req: req, table: req.Table, rule: req.Table.Rule.Traits(), beside: req.Companions, landing: b.Work(LandingTable(req.Commit)),
		landed: map[string]string{}, isData: b.expand("l.{_lading_kind} IS NULL"),
	}
	landing := req.LandingColumns()
	for i, c := range req.Table.Columns {
		// The alias keeps a spec column that is named like a landing column from shadowing it.
		m.landed[c.Name] = "l." + b.Ident(landing[i].Name)
	}
	if req.Superseded > 0 {
		m.isData += m.expand(" AND %s NOT IN (%s)", m.periodOfFile(), m.supersededPeriods())
	}
	return m, nil
}

// periodOfFile is one number for a row's file and period.
func (m merge) periodOfFile() string { return m.file() + " + " + m.dayNumber(m.period(m.incoming)) }

func (m merge) supersededPeriods() string {
	return m.expand("SELECT x.{_lading_line} FROM %s AS x WHERE x.{_lading_kind} = %s", m.landing, m.Text(warehouse.LandingKindSuperseded))
}

// joinedData returns a FROM and a condition for the data rows. Unlike isData, they may stand in a correlated subquery.
func (m merge) joinedData() (from, isData string) {
	if m.req.Superseded == 0 {
		return "FROM " + m.landing + " AS l", m.isData
	}
	return m.expand("FROM %s AS l LEFT JOIN (%s) AS x ON x.{_lading_line} = %s", m.landing, m.supersededPeriods(), m.periodOfFile()),
		m.expand("l.{_lading_kind} IS NULL AND x.{_lading_line} IS NULL")
}

// A side spells a column's value in one of the relations.
type side func(column string) string

func (m merge) stored(column string) string    { return "t." + m.Ident(column) }
func (m merge) ready(column string) string     { return "s." + m.Ident(column) }
func (m merge) companion(column string) string { return "c." + m.Ident(column) }

func (m merge) incoming(column string) string {
	return m.Parse(m.landed[column], m.table.Column(column).Type)
}

func list(value side, columns []string) string { return each.Join(columns, ", ", value) }

func (m merge) landedList(columns []string) string {
	return list(func(column string) string { return m.landed[column] }, columns)
}

// data is the FROM and WHERE of the data rows.
func (m merge) data() string { return "FROM " + m.landing + " AS l WHERE " + m.isData }

// file is the order of the first row of a row's file.
func (m merge) file() string {
	return m.expand("l.{_lading_order} - MOD(l.{_lading_order}, %s)", strconv.Itoa(warehouse.OrdersPerFile))
}

func (m merge) period(value side) string {
	grain := m.table.Grain
	return m.Period(value(grain.Column), m.table.Column(grain.Column).Type, grain)
}

// dayNumber spells a date as the integer YYYYMMDD.
func (m merge) dayNumber(date string) string {
	return m.expand("CAST(REPLACE(%s, '-', '') AS %s)", m.DateText(date), m.Native(warehouse.Int64))
}

// sum adds integers up, to zero if there are none.
func (m merge) sum(expr string) string {
	return m.expand("CAST(COALESCE(SUM(%s), 0) AS %s)", expr, m.Native(warehouse.Int64))
}

func (m merge) deduplicates() bool {
	return len(m.table.Keys) > 0 && len(m.table.Columns) > 0 && m.rule.Deduplicates
}

// byKey is the window of a key's rows.
func (m merge) byKey() string { return "PARTITION BY " + m.landedList(m.table.Keys) }

// rank numbers the rows of a key from the one that wins.
func (m merge) rank() string { return m.rankBy(m.winnerFirst()) }

func (m merge) rankBy(order string) string {
	return m.expand("ROW_NUMBER() OVER (%s ORDER BY %s)", m.byKey(), order)
}

// winnerFirst orders the repeats of a key so that the result does not depend on where commits are cut.
func (m merge) winnerFirst() string {
	direction := " DESC"
	if m.firstWins() {
		direction = " ASC"
	}
	return strings.Join(append(m.newestFirst(), m.expand("l.{_lading_order}")+direction), ", ")
}

func (m merge) newestFirst() []string {
	return each.Map(m.table.Version, func(name string) string { return m.landed[name] + " DESC NULLS LAST" })
}

func (m merge) firstWins() bool { return m.rule.Merges && !m.rule.Updates || len(m.table.Version) > 0 }

// twins returns the conditions that pair a row with its stored twin.
func (m merge) twins(stored, incoming side) []string {
	return each.Map(m.table.Keys, func(key string) string { return stored(key) + " = " + incoming(key) })
}

// reach returns the span of the grain outside which the commit reads and writes no row, or zeros.
func (m merge) reach() (from, to time.Time) {
	// Bounds on a column outside the key could hide a row's stored twin, and so double it.
	days, unit := m.req.Days, warehouse.Day
	if len(days) == 0 || m.rule.RemovesAll || !slices.Contains(m.table.Keys, m.table.Grain.Column) {
		return from, to
	}
	if m.rule.RemovesPeriods {
		unit = m.table.Grain.Unit
	}
	return unit.Start(days[0]), unit.Next(days[len(days)-1])
}

// nearby returns the conditions that limit how much of the target is read to find twins.
func (m merge) nearby() []string {
	from, to := m.reach()
	return append(m.Within("t.", m.table, from, to), m.inRanges("t.")...)
}

// nearbyIn does so for a companion that has the target's keys, aliased c.
func (m merge) nearbyIn() []string { return m.nearbyAs("c.") }

func (m merge) nearbyAs(prefix string) []string {
	from, to := m.reach()
	return append(m.bounds(prefix, m.table, from, to), m.inRanges(prefix)...)
}

func (m merge) inRanges(prefix string) []string {
	if len(m.Ranges) < 2 {
		return nil
	}
	return []string{m.AnyOf(prefix, m.table, m.Ranges)}
}

// twinOf joins rows aliased s to their stored twins, if they have any.
func (m merge) twinOf() string {
	return m.expand("LEFT JOIN (SELECT * FROM %s AS t WHERE %s) AS t\nON %s", m.Target, All(m.nearby()), All(m.twins(m.stored, m.ready)))
}

func (m merge) hasNoTwin() string { return m.stored(m.table.Keys[0]) + " IS NULL" }

// withTwins joins the landed rows to the keys and versions of their stored twins, if they have any.
func (m merge) withTwins() string {
	return m.expand("LEFT JOIN (SELECT %s FROM %s AS t WHERE %s) AS t\nON %s",
		list(m.stored, slices.Concat(m.table.Keys, m.table.Version)), m.Target, All(m.nearby()), All(m.twins(m.stored, m.incoming)))
}

// newer returns the condition that the incoming version is strictly greater, or none without versions.
func (m merge) newer(incoming, stored side) []string {
	condition := ""
	for _, name := range slices.Backward(m.table.Version) {
		s, t := incoming(name), stored(name)
		greater := m.expand("%s > %s OR (%s IS NULL AND %s IS NOT NULL)", s, t, t, s)
		if condition != "" {
			greater += m.expand(" OR (%s IS NOT DISTINCT FROM %s AND %s)", s, t, condition)
		}
		condition = "(" + greater + ")"
	}
	if condition == "" {
		return nil
	}
	return []string{condition}
}

// sameVersion returns the conditions that two versions are equal.
func (m merge) sameVersion(a, b side) []string {
	return each.Map(m.table.Version, func(name string) string { return a(name) + " IS NOT DISTINCT FROM " + b(name) })
}

// not negates a condition that may be NULL.
func not(condition string) string { return "NOT COALESCE(" + condition + ", FALSE)" }

// anyOf joins conditions with OR.
func anyOf(conditions []string) string { return "(\n  " + strings.Join(conditions, "\n  OR ") + "\n)" }

// nest indents a query, for the brackets of another.
func nest(query string) string { return "(\n  " + strings.ReplaceAll(query, "\n", "\n  ") + "\n)" }

func joined(items []string) string { return strings.Join(items, ", ") }
