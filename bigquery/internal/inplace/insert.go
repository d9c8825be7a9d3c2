package inplace

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	bq "cloud.google.com/go/bigquery"

	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/warehouse"
)

const maxStatementBytes = 1_000_000

// insert returns the statement that converts the rows, and copies them into the landing table.
func (t *scratchTable) insert() (string, error) {
	file, order := "NULL", fmt.Sprint(warehouse.Order(t.order, 0))
	if t.Table.Rule.Traits().RemovesPeriods {
		order = fmt.Sprint(warehouse.Order(t.places[0], 0))
	}
	switch {
	case t.byFile():
		file, order = "r."+fileColumn, "COALESCE(f.place, ERROR('BigQuery names a file that was not listed: ' || origin))"
	case len(t.uris) == 1:
		file = dialect.Text(t.uris[0])
	}
	chain := selection{steps: [][]string{{cast(file, "STRING") + " AS origin", t.absences() + " AS absent"}}}
	into, values := []string{warehouse.LandingFile, warehouse.LandingOrder, warehouse.LandingAbsent}, []string{"origin", order, "absent"}
	landing := t.LandingColumns()
	for i, want := range binding.New(t.Table).Wants {
		if want.Fill == "" && !want.Whole && len(t.bound.Sources[i]) == 0 {
			continue
		}
		c := &cell{Column: want.Column, in: &chain, number: i + 1}
		c.isKey = slices.Contains(t.Table.Keys, c.Name) || slices.Contains(t.Table.Version, c.Name)
		value, kind, err := t.read(c, t.bound.Sources[i])
		if err == nil {
			value, err = c.convert(value, kind)
		}
		if err != nil {
			return "", blame.Input(fmt.Errorf("%s: column %s: %w", t, c.Name, err))
		}
		into, values = append(into, landing[i].Name), append(values, value)
	}
	with, last := chain.with(t.rows())
	if t.byFile() {
		last += "\nLEFT JOIN " + t.fileOrders() + " AS f ON f.uri = origin"
	}
	insert := fmt.Sprintf("INSERT INTO %s (%s)\n%s\nSELECT\n  %s\nFROM %s", t.landing, each.Join(into, ", ", dialect.Ident), with, strings.Join(values, ",\n  "), last)
	if len(insert) > maxStatementBytes {
		return "", fmt.Errorf("%w: checking %d columns takes more SQL than BigQuery's 1 MB; declare fewer, or use a typed load", warehouse.ErrInvalidSpec, len(t.Table.Columns))
	}
	return insert, nil
}

func (t *scratchTable) fileOrders() string {
	pairs := make([]string, len(t.uris))
	for i, uri := range t.uris {
		pairs[i] = fmt.Sprintf("(%s, %d)", dialect.Text(uri), t.places[i])
	}
	return fmt.Sprintf("(SELECT uri, place * %d AS place FROM UNNEST(ARRAY<STRUCT<uri STRING, place INT64>>[\n    %s\n]))", warehouse.OrdersPerFile, strings.Join(pairs, uriSeparator))
}

// rows returns the source's rows as r.
func (t *scratchTable) rows() string {
	switch {
	case t.format.Kind == JSONLines:
		return t.records()
	case t.format.Kind == CSV:
		return t.relation() + " AS r\n  WHERE " + t.isData()
	case t.table != nil:
		return t.name + " AS r" + t.table.where
	}
	return t.relation() + " AS r"
}

// read names the value that a column takes from a row, and returns its type.
func (t *scratchTable) read(c *cell, sources []binding.Source) (string, bq.FieldType, error) {
	if text, filled := t.fills[c.Name]; filled {
		return c.let("%s", dialect.Text(text)), bq.StringFieldType, nil
	}
	grain := t.Table.Grain
	if t.format.Kind.isText() {
		c.format = t.format
	}
	c.utcOnly = t.Table.Rule.Traits().RemovesPeriods && c.Name == grain.Column && grain.Zone == ""
	switch isLines := t.format.Kind == JSONLines; {
	case len(sources) == 0 && isLines:
		return c.let(recordText), bq.StringFieldType, nil
	case len(sources) == 0:
		return "", "", errors.New("the path $ needs JSON Lines")
	case isLines:
		value, err := t.readRecord(c, sources)
		return c.let("%s", value), bq.StringFieldType, err
	}
	field, path := t.columns[sources[0].Field], sources[0].Steps
	document, isDocument := t.document(sources[0].Field)
	switch isText := field.Type == bq.StringFieldType && !field.Repeated; {
	case len(path) == 0 && (isText || !isDocument):
		return c.let("%s", t.orNull(t.column(sources[0].Field), c.Type)), field.Type, nil
	case !isDocument:
		return "", "", fmt.Errorf("its path leads into a field of type %s, which has no members", field.Type)
	case len(path) == 0 && c.Type == warehouse.JSON:
		return c.let("%s", document), bq.StringFieldType, nil
	case isText:
		text := c.let("%s", document)
		document = c.orRefuse(text, when(isJSON(text), text), notJSON)
	}
	return c.let("%s", c.member(c.let("%s", document), path)), bq.StringFieldType, checkPath(path)
}

// document returns a field as JSON text, if it can hold any.
func (t *scratchTable) document(i int) (text string, ok bool) {
	switch value, field := t.column(i), t.columns[i]; {
	case field.Repeated || field.Type == bq.RecordFieldType:
		return when(value+" IS NOT NULL", "TO_JSON_STRING(TO_JSON("+value+"))"), true // TO_JSON fails on a number that it cannot keep
	case field.Type == bq.JSONFieldType:
		return when(value+" IS NOT NULL", "TO_JSON_STRING("+value+")"), true
	default:
		return "NULLIF(TRIM(" + t.orNull(value, warehouse.JSON) + "), '')", field.Type == bq.StringFieldType
	}
}
