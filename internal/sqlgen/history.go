package sqlgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lading-go/lading/warehouse"
)

// clocks lists the columns that put a key's entries in order.
func clocks(table warehouse.Table) []string {
	if len(table.Version) > 0 {
		return table.Version
	}
	return []string{warehouse.LogKnownAt}
}

func (b Builder) inOrder(table warehouse.Table, direction string) string {
	return b.expand("PARTITION BY %s ORDER BY %s", b.Idents("c.", table.Keys...),
		list(func(column string) string { return "c." + b.Ident(column) + " " + direction }, clocks(table)))
}

// HistoryView returns the query of a log's view. An entry opens a row if it differs from the one before,
// and the last entry before the next that opens one gives the row's values.
func (b Builder) HistoryView(view warehouse.HistoryView) string {
	table := view.Table
	window, clock, keys := b.inOrder(table, "ASC NULLS FIRST"), "c."+b.Ident(clocks(table)[0]), b.Idents("c.", table.Keys...)
	neighbours := []string{
		b.expand("SELECT *, ROW_NUMBER() OVER (%s) AS {_lading_place}, COUNT(*) OVER (PARTITION BY %s) AS {_lading_entries}", window, keys),
		b.expand("LEAD(%s) OVER (%s) AS {_lading_next}", clock, window),
		b.expand("LAG(c.{_deleted}) OVER (%s) AS {_lading_was_deleted}", window),
	}
	opens := []string{b.expand("c.{_lading_place} = 1"), b.expand("c.{_deleted}"), b.expand("c.{_lading_was_deleted}")}
	for i, c := range table.Columns {
		if !slices.Contains(slices.Concat(table.Keys, table.Version, view.Ignores), c.Name) {
			was := b.Ident(fmt.Sprint("_lading_was_", i+1))
			neighbours = append(neighbours, b.expand("LAG(c.%s) OVER (%s) AS %s", b.Ident(c.Name), window, was))
			opens = append(opens, b.Differs("c."+b.Ident(c.Name), "c."+was, c.Type))
		}
	}
	entries := b.expand("%s\nFROM %s AS c WHERE c.{_undone_at} IS NULL", strings.Join(neighbours, ",\n  "), b.Sibling(table.Name))
	spans := b.expand("SELECT *, MAX(CASE WHEN %s THEN c.{_lading_place} END) OVER (PARTITION BY %s ORDER BY c.{_lading_place}) AS {_lading_first}\nFROM %s AS c",
		anyOf(opens), keys, nest(entries))
	span := b.expand("PARTITION BY %s, c.{_lading_first}", keys)
	// A row that is followed by a NULL version ends before it starts, and must not pass for current.
	return b.expand(`SELECT %s,
  MAX(CASE WHEN c.{_lading_place} = c.{_lading_first} THEN %s END) OVER (%s) AS {_valid_from},
  c.{_lading_next} AS {_valid_to}
FROM %s AS c
WHERE NOT c.{_deleted}
QUALIFY c.{_lading_place} = MAX(c.{_lading_place}) OVER (%s) AND (c.{_lading_next} IS NOT NULL OR c.{_lading_place} = c.{_lading_entries})`,
		b.Idents("c.", ColumnNames(table.Columns)...), clock, span, nest(spans), span)
}

// HistorySQL returns the query of a table's rows at a moment.
func (b Builder) HistorySQL(table warehouse.Table, at warehouse.Moment) (string, error) {
	where := []string{b.expand("c.{_undone_at} IS NULL")}
	if !at.KnownAt.IsZero() {
		known := b.Moment(at.KnownAt, warehouse.Timestamp)
		where = []string{b.expand("c.{_known_at} <= %s AND (c.{_undone_at} IS NULL OR c.{_undone_at} > %s)", known, known)}
	}
	clock, bound := warehouse.Column{Name: warehouse.LogKnownAt, Type: warehouse.Timestamp}, ""
	if len(table.Version) > 0 {
		clock = table.Column(table.Version[0])
	}
	_, _, isDecimal := clock.Type.Decimal()
	switch {
	case at.AsOf.IsZero() && at.AsOfVersion == nil:
	case at.AsOfVersion == nil && slices.Contains([]warehouse.Type{warehouse.Date, warehouse.DateTime, warehouse.Timestamp}, clock.Type):
		bound = b.Moment(at.AsOf, clock.Type)
	case at.AsOf.IsZero() && (isDecimal || clock.Type == warehouse.Int64):
		bound = strconv.FormatInt(*at.AsOfVersion, 10)
	default:
		return "", fmt.Errorf("%w: the history of %s goes by %s, which is %s; give AsOf for a time or AsOfVersion for a number, or query its view",
			warehouse.ErrInvalidSpec, table.Name, clock.Name, clock.Type)
	}
	if name := "c." + b.Ident(clock.Name); bound != "" {
		where = append(where, b.expand("(%s <= %s OR %s IS NULL)", name, bound, name))
	}
	return b.expand("SELECT %s\nFROM %s AS c\nWHERE %s\nQUALIFY ROW_NUMBER() OVER (%s) = 1 AND NOT c.{_deleted}",
		b.Idents("c.", ColumnNames(table.Columns)...), b.Sibling(table.LogName()), All(where), b.inOrder(table, "DESC NULLS LAST")), nil
}
