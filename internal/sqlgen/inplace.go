package sqlgen

import (
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/warehouse"
)

// Survey returns what must be known of a landing table that the warehouse filled itself, as rows of
// a kind, a name, a sample and a row_count:
//
//	rows                             the data rows
//	null     a column  a file        the NULLs in a Required column
//	repeats            a key         the keys whose winner is not settled
//	day      the day                 where periods are removed, the Order of a file that has that day
//
// An adapter puts as much of the input's order as it knows in [warehouse.LandingOrder], or leaves
// it NULL. A key is unsettled when rows that differ tie for first place on version and order. The
// sample file is from [warehouse.LandingFile], if the adapter fills that in data rows.
func (b Builder) Survey(work warehouse.Work) (string, error) {
	m, err := b.merge(warehouse.MergeRequest{Work: work})
	if err != nil {
		return "", err
	}
	none, data := b.Text(""), m.data()
	parts := []string{b.expand("SELECT %s AS {kind}, %s AS {name}, %s AS {sample}, COUNT(*) AS {row_count} %s", b.Text("rows"), none, none, data)}
	for _, c := range work.Table.Columns {
		if c.Required {
			parts = append(parts, b.expand("SELECT %s, %s, MIN(l.%s), COUNT(*) %s AND %s",
				b.Text("null"), b.Text(c.Name), b.Ident(warehouse.LandingFile), data, m.wronglyNull(c.Name)))
		}
	}
	if m.deduplicates() {
		parts = append(parts, b.expand("SELECT %s, %s, MIN(k.{sample}), COUNT(*) FROM (\n%s\n) AS k", b.Text("repeats"), none, m.unsettled(data)))
	}
	if grain := work.Table.Grain; grain.Column != "" {
		file := "0"
		if grain.Unit = warehouse.Day; m.rule.RemovesPeriods {
			file = m.file()
		}
		day := b.DateText(b.Period(m.incoming(grain.Column), work.Table.Column(grain.Column).Type, grain))
		parts = append(parts, b.expand("SELECT %s, d.{day}, %s, d.{file}\nFROM (SELECT DISTINCT %s AS {day}, %s AS {file} %s) AS d WHERE d.{day} IS NOT NULL",
			b.Text("day"), none, day, file, data))
	}
	return strings.Join(parts, "\nUNION ALL\n"), nil
}

// wronglyNull returns the condition that a required column is NULL, in a row that is neither a delete
// nor a patch that lacks it.
func (m merge) wronglyNull(column string) string {
	conditions := []string{m.landed[column] + " IS NULL"}
	if slices.Contains(slices.Concat(m.table.Keys, m.table.Version), column) {
		return conditions[0]
	}
	conditions = append(conditions, m.noDelete(m.incoming)...)
	if m.table.Partial {
		conditions = append(conditions, m.has(column))
	}
	return All(conditions)
}

// unsettled selects each key that has several different winners. Origin columns do not make rows differ.
func (m merge) unsettled(data string) string {
	var sample []string
	for _, key := range m.table.Keys {
		if m.table.Column(key).Type != warehouse.Bytes {
			sample = append(sample, m.expand("CAST(%s AS %s)", m.landed[key], m.Native(warehouse.String)))
		}
	}
	if len(sample) == 0 {
		sample = []string{m.Text("")}
	}
	compared := each.Filter(ColumnNames(m.table.Columns), func(name string) bool {
		return slices.Contains(m.table.Keys, name) || !m.table.Column(name).Fill.IsOrigin()
	})
	keys := m.landedList(m.table.Keys)
	return m.expand(`  SELECT %s AS {sample}
  FROM (
    SELECT DISTINCT %s
    %s
    QUALIFY RANK() OVER (PARTITION BY %s ORDER BY %s) = 1
  ) AS l
  GROUP BY %s HAVING COUNT(*) > 1`,
		strings.Join(sample, " || "+m.Text(", ")+" || "), m.landedList(compared), data, keys, m.winnerFirst(), keys)
}
