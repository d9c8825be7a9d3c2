package sqlgen

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lading-go/lading/warehouse"
)

// A log with versions holds the version of every stored row and of every tombstone, and none that is
// greater. So only a row that is older than those has to be looked up in it.

func (m merge) hasLog() bool { return m.beside.Log.Name != "" }

// logged lists the row's columns in a log.
func logged(log warehouse.Table) []string {
	return slices.DeleteFunc(ColumnNames(log.Columns), func(name string) bool {
		return slices.Contains([]string{warehouse.LogCommit, warehouse.LogKnownAt, warehouse.LogDeleted, warehouse.LogUndoneAt}, name)
	})
}

// A stamp says which commit made an entry.
type stamp struct {
	commit int64
	at     time.Time
}

func (m merge) stamp() stamp { return stamp{m.req.Head + 1, m.beside.KnownAt} }

func (m merge) stamped(s stamp) string {
	return strconv.FormatInt(s.commit, 10) + ", " + m.Moment(s.at, warehouse.Timestamp)
}

// intoLog appends an entry for each row of a FROM.
func (m merge) intoLog(s stamp, columns []string, value side, deleted, from string) string {
	return m.expand("INSERT INTO %s (%s, {_commit}, {_known_at}, {_deleted})\nSELECT\n  %s,\n  %s, %s\n%s",
		m.Sibling(m.beside.Log.Name), m.Idents("", columns...), strings.Join(m.named(value, columns), ",\n  "), m.stamped(s), deleted, from)
}

// takeBack ends all of the log's entries.
func (m merge) takeBack(at time.Time) string {
	return m.expand("UPDATE %s SET {_undone_at} = %s WHERE {_undone_at} IS NULL", m.Sibling(m.beside.Log.Name), m.Moment(at, warehouse.Timestamp))
}

// seeds start the log from what is stored, a moment before the commit.
func (m merge) seeds() []string {
	s, where := stamp{m.req.Head, m.beside.KnownAt.Add(-time.Microsecond)}, m.anywhere()
	list := []string{m.takeBack(s.at)}
	if m.hasTombstones() {
		list = append(list, m.intoLog(s, slices.Concat(m.table.Keys, m.table.Version), m.companion, "TRUE", "FROM "+m.Sibling(m.beside.Tombstones.Name)+" AS c"))
	}
	if len(m.table.Version) == 0 {
		where = append(where, m.undeleted()...)
	}
	return append(list, m.intoLog(s, logged(m.beside.Log), m.stored, "FALSE", m.expand("FROM %s AS t WHERE %s", m.Target, All(where))))
}

// logChanges appends what the MERGE is about to do.
func (m merge) logChanges() string {
	e, touches := m.effects(), []string{}
	for _, conditions := range [][]string{e.deletes, e.updates, e.marks} {
		if conditions != nil {
			touches = append(touches, "(NOT "+m.hasNoTwin()+" AND "+All(conditions)+")")
		}
	}
	touches = append(touches, "("+All(append([]string{m.hasNoTwin()}, e.inserts...))+")")
	value := func(column string) string {
		incoming, updated, marker := m.ready(column), m.updated(column), m.marker(m.ready)
		switch {
		case m.table.Column(column).Name == "":
			return m.stored(column)
		case slices.Contains(m.table.Keys, column) || updated == incoming && marker == "":
			return incoming
		case updated == incoming:
			return m.expand("CASE WHEN %s THEN %s ELSE %s END", marker, m.stored(column), incoming)
		}
		return m.expand("CASE WHEN %s THEN %s ELSE %s END", m.hasNoTwin(), incoming, updated)
	}
	return m.intoLog(m.stamp(), logged(m.beside.Log), value, m.gone(),
		m.expand("FROM %s AS s\n%s\nWHERE %s", nest(m.withChangedChildren(m.winners())), m.twinOf(), anyOf(touches)))
}

// logRows appends every row. It serves where no key repeats, and none is stored or deleted.
func (m merge) logRows() string {
	return m.intoLog(m.stamp(), ColumnNames(m.table.Columns), m.incoming, "FALSE", m.data())
}

func (m merge) logVanished() string {
	return m.intoLog(m.stamp(), logged(m.beside.Log), m.stored, "TRUE", m.expand("FROM %s AS t\nWHERE %s", m.Target, m.vanished()))
}

func (m merge) firstOfVersion() string {
	return m.expand("ROW_NUMBER() OVER (PARTITION BY %s ORDER BY l.{_lading_order}) = 1", m.keysAndVersion())
}

func (m merge) isFresh() string { return All(append(m.supersedes(), m.unburied()...)) }

// isLate returns the condition that a row is older than its twin or its tombstone, and has the version of neither.
func (m merge) isLate() string {
	sides, conditions := []side{m.carried}, []string{not(m.isFresh())}
	if m.hasTombstones() {
		sides = append(sides, m.buried)
	}
	for _, known := range sides {
		conditions = append(conditions, "NOT ("+All(append([]string{known(m.table.Keys[0]) + " IS NOT NULL"}, m.sameVersion(m.incoming, known)...))+")")
	}
	return All(conditions)
}

// versions returns the values and the FROM of the first row of each key and version that meets a
// condition. Columns that the spec lacks keep their stored values.
func (m merge) versions(condition string) (side, string) {
	others := slices.DeleteFunc(logged(m.beside.Log), func(column string) bool { return m.table.Column(column).Name != "" })
	own, from := side(m.incoming), m.expand("%s\nWHERE %s AND %s\nQUALIFY %s", m.carrying(others), m.isData, condition, m.firstOfVersion())
	if m.table.Partial && len(m.req.Absent) > 0 {
		// What a patch lacks is known only if it is applied.
		from = m.expand("%s\nWHERE TRUE QUALIFY %s AND %s AND (NOT %s OR %s)", m.givers(true, others...), m.firstOfVersion(), condition, m.isPatch(), m.applies())
		own = func(column string) string {
			if !slices.Contains(m.req.Absent, column) {
				return m.incoming(column)
			}
			return m.expand("CASE WHEN l.{_lading_absent} IS NULL THEN %s ELSE %s END", m.incoming(column), m.kept(column))
		}
	}
	return func(column string) string {
		if slices.Contains(others, column) {
			return m.carried(column)
		}
		return own(column)
	}, from
}

func (m merge) logFresh() string {
	value, from := m.versions(m.isFresh())
	return m.intoLog(m.stamp(), logged(m.beside.Log), value, m.deletes(m.incoming), from)
}

func (m merge) countLate() count {
	return count{m.expand("SELECT COUNT(*) AS {late}\n%s\nWHERE %s AND %s", m.carrying(nil), m.isData, m.isLate()), []Tally{late}}
}

func (m merge) logLate() string {
	columns := logged(m.beside.Log)
	value, from := m.versions(m.isLate())
	return m.intoLog(m.stamp(), columns, m.ready, m.deletes(m.ready), m.expand("FROM %s AS s\nLEFT JOIN (SELECT %s FROM %s AS c WHERE %s) AS c\nON %s\nWHERE %s IS NULL",
		nest("SELECT "+strings.Join(m.named(value, columns), ",\n  ")+"\n"+from),
		list(m.companion, slices.Concat(m.table.Keys, m.table.Version)), m.Sibling(m.beside.Log.Name),
		All(append([]string{m.expand("c.{_undone_at} IS NULL")}, m.amongVersions()...)),
		All(append(m.twins(m.companion, m.ready), m.sameVersion(m.companion, m.ready)...)), m.companion(m.table.Keys[0])))
}

// amongVersions bounds the log, which is clustered by its first version column, with literals.
func (m merge) amongVersions() []string {
	span, clock := m.beside.Versions, m.table.Column(m.table.Version[0])
	if span == nil {
		return nil
	}
	literal := func(n int64) string {
		switch clock.Type {
		case warehouse.Int64:
			return strconv.FormatInt(n, 10)
		case warehouse.Date:
			return m.Moment(time.Unix(0, 0).UTC().AddDate(0, 0, int(n)), clock.Type)
		default:
			return m.Moment(time.UnixMicro(n), clock.Type)
		}
	}
	return []string{m.companion(clock.Name) + " >= " + literal(span.From), m.companion(clock.Name) + " <= " + literal(span.To)}
}
