package snowflake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/warehouse"
)

// An ExternalTable lets Snowflake query files in an external stage where they lie.
type ExternalTable struct {
	Name string

	// Files takes no Names, and a path of only letters, digits and "/._=-".
	Files  Files
	Format Format

	// Columns are filled as in a table spec, with CSV fields by position. The one Fill is file-name.
	Columns []warehouse.Column

	// Partition, if set, adds a date column that is read from each file's path.
	Partition PathDate

	// AutoRefresh has the bucket's event notifications announce new files, through Integration on
	// Cloud Storage and Azure. Without it [Warehouse.Refresh] finds them.
	AutoRefresh bool
	Integration string

	Replace bool
}

// A PathDate is a date in the folders just above a file, however deep they lie.
type PathDate struct {
	Column string

	// Layout is in Snowflake's notation, with a slash between folders. The default is YYYY/MM/DD; for
	// a folder such as day=2026-10-03 it is "day="YYYY-MM-DD.
	Layout string
}

// expression counts folders back from the file's name, so the stage's own path does not matter.
func (d PathDate) expression() string {
	layout := cmp.Or(d.Layout, "YYYY/MM/DD")
	var folders []string
	for back := strings.Count(layout, "/") + 2; back >= 2; back-- {
		folders = append(folders, dialect.Call("SPLIT_PART", "METADATA$FILENAME", "'/'", fmt.Sprint(-back)))
	}
	return dialect.Call("TO_DATE", strings.Join(folders, " || '/' || "), dialect.Text(layout))
}

// bareLocation matches a location that needs no quotes around it, which an external table's may not have.
var bareLocation = regexp.MustCompile(`^'(@(?:"[\w$-]+"\.?){3}/[\w/.=-]*)'$`)

func (t ExternalTable) statements(w *Warehouse) ([]string, error) {
	from, fromErr := w.folderOf(t.Files)
	bare := bareLocation.FindStringSubmatch(from.String())
	format, formatErr := w.spellFormat(t.Format, t.formatOptions())
	columns, err := t.definitions(w)
	if t.Name == "" || len(columns) == 0 || len(t.Files.Names) > 0 || bare == nil || t.Format.Kind == XML {
		err = cmp.Or(err, errors.New("it needs a Name, Columns, a format other than XML, and a plain path in a named stage, without Names"))
	}
	integration, nameErr := dialect.Setting("INTEGRATION", t.Integration, dialect.Text)
	if err = cmp.Or(fromErr, formatErr, err, nameErr); err != nil {
		return nil, invalid("external table "+t.Name, err)
	}
	var partition string
	if t.Partition.Column != "" {
		partition = "PARTITION BY (" + w.names.Column(t.Partition.Column) + ")"
	}
	return []string{dialect.Lines(
		dialect.Create("EXTERNAL TABLE", w.names.Table(t.Name), t.Replace)+" (\n  "+strings.Join(columns, ",\n  ")+"\n)",
		integration, partition, "LOCATION = "+bare[1], "REFRESH_ON_CREATE = TRUE AUTO_REFRESH = "+dialect.Bool(t.AutoRefresh),
		dialect.Option("PATTERN", t.Files.Pattern), fileFormat(format),
	)}, nil
}

// formatOptions keeps to the few that an external table has. Its columns' expressions do the rest.
func (t ExternalTable) formatOptions() map[string]string {
	options, kept := t.Format.options(false), "COMPRESSION STRIP_OUTER_ARRAY BINARY_AS_TEXT"
	if t.Format.kind() == CSV {
		kept += ` RECORD_DELIMITER FIELD_DELIMITER SKIP_HEADER SKIP_BLANK_LINES ESCAPE_UNENCLOSED_FIELD TRIM_SPACE
			FIELD_OPTIONALLY_ENCLOSED_BY NULL_IF EMPTY_FIELD_AS_NULL ENCODING`
	}
	maps.DeleteFunc(options, func(name, _ string) bool { return !slices.Contains(strings.Fields(kept), name) })
	return options
}

func (t ExternalTable) definitions(w *Warehouse) ([]string, error) {
	var definitions []string
	if t.Partition.Column != "" {
		definitions = append(definitions, fmt.Sprintf("%s DATE AS (%s)", w.names.Column(t.Partition.Column), t.Partition.expression()))
	}
	for i, c := range t.Columns {
		native, typeErr := dialect.NativeType(c.Type)
		value, err := t.value(i)
		if err = cmp.Or(typeErr, err); err != nil {
			return nil, inColumn(c, err)
		}
		if !strings.HasSuffix(value, "::"+native) { // a virtual column's type must be exactly its expression's
			value += "::" + native
		}
		definitions = append(definitions, fmt.Sprintf("%s %s AS (%s)", w.names.Column(c.Name), native, value))
	}
	return definitions, nil
}

func (t ExternalTable) value(i int) (string, error) {
	switch c := t.Columns[i]; {
	case c.Fill == warehouse.FileName:
		return "METADATA$FILENAME", nil
	case c.Fill != "":
		return "", fmt.Errorf("fill %s belongs to the table that is loaded from this one", c.Fill)
	}
	return t.Format.fromFile(t.Columns, i, reading{record: "VALUE", get: "GET_IGNORE_CASE", csvField: "VALUE:c%d::VARCHAR"})
}

// Refresh brings an external table's list of files up to date.
func (w *Warehouse) Refresh(ctx context.Context, table string) error {
	return failed("refresh "+table, w.pool.Exec(ctx, "ALTER EXTERNAL TABLE "+w.names.Table(table).String()+" REFRESH"))
}
