package inplace

import (
	"fmt"
	"strings"

	bq "cloud.google.com/go/bigquery"

	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/warehouse"
)

const (
	uriSeparator = ",\n    "
	fileColumn   = "_lading_uri"
)

// A scratchTable holds one group's files as they are, on their way into the landing table. For a
// [Table] source it is that table.
type scratchTable struct {
	*group
	warehouse.Work
	mayLack       []string
	id            string
	name, landing string // quoted and qualified

	columns bq.Schema
	names   []string // of the fields that were bound
	bound   binding.Binding

	absent   []string // columns that a row may lack
	inserted int64
}

// declare gives a text file a string column for each value of a row, by position. Matching by name
// would need ignore_unknown_values, which also drops the last value of a row that has one too many.
func (t *scratchTable) declare() error {
	t.columns = textColumns(t.header)
	names := t.header
	for len(names) > 0 && names[len(names)-1] == "" { // as spreadsheets leave them
		names = names[:len(names)-1]
	}
	switch {
	case t.format.Kind == JSONLines:
		return nil
	case t.format.NoHeader:
		return t.bind(binding.ByPlace, names)
	}
	return t.bind(binding.ByHeader, names)
}

func textColumns(header []string) (columns bq.Schema) {
	for i := range max(len(header), 1) {
		columns = append(columns, &bq.FieldSchema{Name: fmt.Sprint("field_", i+1), Type: bq.StringFieldType})
	}
	return columns
}

// columnList is empty for Avro and Parquet, which bring their own columns.
func (f Format) columnList(header []string) string {
	if !f.Kind.isText() {
		return ""
	}
	return " (" + each.Join(textColumns(header), ", ", func(c *bq.FieldSchema) string { return c.Name + " STRING" }) + ")"
}

// adopt takes the columns that BigQuery reports. Those of a file that is not text are its fields.
func (t *scratchTable) adopt(columns bq.Schema) error {
	if t.columns = columns; t.format.Kind.isText() {
		return nil
	}
	return t.bind(binding.ByHeader, each.Map(columns, func(c *bq.FieldSchema) string { return c.Name }))
}

func (t *scratchTable) bind(naming binding.Naming, names []string) (err error) {
	binder := binding.New(t.Table)
	t.names, binder.MayLack = names, t.mayLack
	t.bound, err = binder.BindInPlace(binding.Fields{File: t.String(), Naming: naming, Names: names})
	return err
}

// column returns one of the table's columns, without any collation that it has inherited.
func (t *scratchTable) column(i int) string {
	name := "r." + dialect.Ident(t.columns[i].Name)
	if t.columns[i].Collation != "" && !t.columns[i].Repeated {
		return "COLLATE(" + name + ", '')"
	}
	return name
}

// byFile reports whether each row must know its file, which only an external table can tell. The loader
// needs that to give a period to the latest of the files that have it.
func (t *scratchTable) byFile() bool { return t.Table.Rule.Traits().RemovesPeriods && len(t.uris) > 1 }

// relation returns the table for a FROM clause, with the column fileColumn if it is byFile.
func (t *scratchTable) relation() string {
	if t.byFile() {
		return "(SELECT *, _FILE_NAME AS " + fileColumn + " FROM " + t.name + ")"
	}
	return t.name
}

// load returns the statement that puts the files' rows in the table.
func (t *scratchTable) load() string {
	options := t.format.options()
	if t.format.Kind == CSV && !t.huge {
		options = append(options, "allow_quoted_newlines = TRUE")
	}
	if t.gzipped {
		options = append(options, "compression = 'GZIP'")
	}
	options = append(options, "uris = [\n    "+each.Join(t.uris, uriSeparator, dialect.Text)+"\n  ]")
	table := t.name + t.format.columnList(t.header)
	if t.byFile() {
		return fmt.Sprintf("CREATE OR REPLACE EXTERNAL TABLE %s\nOPTIONS (\n  %s,\n  %s\n)", table, dialect.Expiry, strings.Join(options, ",\n  "))
	}
	return fmt.Sprintf("LOAD DATA OVERWRITE %s\n%s\nFROM FILES (\n  %s\n)", table, dialect.Expires, strings.Join(options, ",\n  "))
}
