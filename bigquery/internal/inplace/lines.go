package inplace

import (
	"fmt"
	"strings"

	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/fieldpath"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// JSON Lines are loaded as CSV of one column, since BigQuery's reader of JSON passes numbers through
// floats, and does not say which members it ignores. Valid JSON never holds the delimiter.
const (
	lineOptions = `format = 'CSV', field_delimiter = '\u0001', quote = '', preserve_ascii_control_characters = TRUE`
	recordText  = "r.line"
	recordJSON  = "r.parsed"
)

// records returns the lines that are not blank, with the columns recordText and recordJSON.
func (t *scratchTable) records() string {
	return fmt.Sprintf(`(SELECT *, %s AS parsed FROM (SELECT *, TRIM(LTRIM(%s, '\ufeff')) AS line FROM %s AS r) WHERE line != '') AS r`,
		parseJSON("line"), t.column(0), t.relation())
}

// membersQuery lists the names in the records, and fails on a line that is not one.
func (t *scratchTable) membersQuery() string {
	return fmt.Sprintf("SELECT DISTINCT name\nFROM %s\nCROSS JOIN UNNEST(JSON_KEYS(IF(STARTS_WITH(%s, '{') AND %s, %s, %s), 1)) AS name\nORDER BY name LIMIT %d",
		t.records(), recordText, isJSON(recordText), recordJSON, refuse("a line", recordText, "is not one object, or "+notJSON), warehouse.MaxColumns+1)
}

// bindMembers takes the rows of membersQuery.
func (t *scratchTable) bindMembers(rows []sqlgen.Row) error {
	if len(rows) > warehouse.MaxColumns {
		return blame.Input(fmt.Errorf("%s: the records have more than %d fields", t, warehouse.MaxColumns))
	}
	names := make([]string, len(rows))
	for i, row := range rows {
		// JSON_KEYS puts a name such as Node.js in quotes.
		if names[i] = row["name"]; strings.HasPrefix(names[i], `"`) {
			names[i] = strings.ReplaceAll(names[i][1:len(names[i])-1], `\"`, `"`)
		}
	}
	if len(names) == 0 { // which a typed load does not take for another table's file
		names = binding.New(t.Table).WantedFields()
	}
	return t.bind(binding.ByRecord, names)
}

// readRecord takes the first of a column's members that a record has.
func (t *scratchTable) readRecord(c *cell, sources []binding.Source) (string, error) {
	var choices []string
	for i, source := range sources {
		path := t.pathOf(source)
		if err := checkPath(path); err != nil {
			return "", err
		}
		value := c.member(recordText, path)
		if len(sources) == 1 {
			return value, nil
		}
		has := typeAt(recordJSON, path[:1]) + " IS NOT NULL"
		for _, rival := range sources[i+1:] {
			if !source.Exact && rival.Lookup == source.Lookup {
				fault := refusalPrefix + binding.Competing(t.names[source.Field], t.names[rival.Field], c.Name).Error()
				choices = append(choices, fmt.Sprintf("WHEN %s AND %s IS NOT NULL THEN ERROR(%s)", has, typeAt(recordJSON, t.pathOf(rival)[:1]), dialect.Text(fault)))
			}
		}
		choices = append(choices, "WHEN "+has+" THEN "+value)
	}
	return "CASE " + strings.Join(choices, " ") + " END", nil
}

func (t *scratchTable) pathOf(source binding.Source) []fieldpath.Step {
	return append([]fieldpath.Step{{Name: t.names[source.Field]}}, source.Steps...)
}
