package sqlgen

import (
	"cmp"
	"strings"
	"time"

	"github.com/lading-go/lading/warehouse"
)

func (m merge) remove() string {
	return m.expand("DELETE FROM %s AS t\nWHERE %s", m.Target, m.removable(m.req.Days))
}

// diffs reports whether a replacing rule must know which rows stay. It then merges, and takes out the rest.
func (m merge) diffs() bool {
	return m.table.Rule.Replaces() && !m.req.StartOver && (m.hasLog() || m.table.SoftDelete != "" || len(m.beside.Children) > 0)
}

// vanished returns the condition on the stored rows that the input should have, and lacks.
func (m merge) vanished() string {
	if m.req.Rows == 0 {
		return m.removable(m.req.Days)
	}
	from, isData := m.joinedData()
	return m.expand("%s\n  AND NOT EXISTS (SELECT 1 FROM (SELECT %s %s WHERE %s) AS l WHERE %s)",
		m.removable(m.req.Days), m.landedList(m.table.Keys), from, isData, All(m.twins(m.stored, m.incoming)))
}

func (m merge) removeVanished() string {
	if m.table.SoftDelete != "" {
		return m.expand("UPDATE %s AS t SET %s\nWHERE %s", m.Target, m.set(m.table.SoftDelete, m.now()), m.vanished())
	}
	return m.expand("DELETE FROM %s AS t\nWHERE %s", m.Target, m.vanished())
}

// removable returns the condition on the stored rows that a replacing rule or a start over takes out.
func (m merge) removable(days []time.Time) string {
	where := m.anywhere()
	if m.rule.RemovesPeriods && !m.req.StartOver {
		where = m.inPeriods(days)
	}
	if !m.req.StartOver {
		where = append(where, m.undeleted()...)
	}
	if m.req.Kept > 0 {
		keys := m.landedList(m.table.Keys)
		from, isData := m.joinedData()
		onlyRejected := m.expand("SELECT %s %s\nWHERE %s OR l.{_lading_kind} = %s\nGROUP BY %s HAVING COUNT(l.{_lading_kind}) = COUNT(*)",
			keys, from, isData, m.Text(warehouse.LandingKindKept), keys)
		where = append(where, m.expand("NOT EXISTS (SELECT 1 FROM %s AS l WHERE %s)", nest(onlyRejected), All(m.twins(m.stored, m.incoming))))
	}
	return cmp.Or(strings.Join(where, "\n  AND "), "TRUE")
}

// inPeriods lists the periods as literal ranges, which prune where a subquery would not.
func (m merge) inPeriods(days []time.Time) (where []string) {
	ranges := Ranges(days, m.table.Grain.Unit, 0)
	if where = m.anywhere(); len(ranges) > 0 {
		where = m.Within("t.", m.table, ranges[0].From, ranges[len(ranges)-1].To)
	}
	switch {
	case len(ranges) == 0 || len(ranges) > MaxRanges && m.req.Rows > 0:
		where = append(where, m.expand("%s IN (SELECT %s %s)", m.period(m.stored), m.period(m.incoming), m.data()))
	case len(ranges) > 1:
		where = append(where, m.AnyOf("t.", m.table, ranges))
	}
	return where
}
