package inplace

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/snowflake/internal/session"
	"github.com/lading-go/lading/warehouse"
)

// spareFields is how many more CSV fields than the spec has are read at first.
const spareFields = 24

// A scan reads some files of one stage, in one way, into the scan table.
type scan struct {
	Load
	*Options
	stage  Stage
	files  []*scanned
	table  dialect.Object
	binder *binding.Binder
	width  int // the CSV fields that are read
}

// scanned is what a scan learns of a file.
type scanned struct {
	File
	place  int    // among the commit's files
	name   string // its METADATA$FILENAME
	fields []string
	good   int64 // records
	warehouse.FileOutcome
}

func (l Load) newScan(files []File, place int) (*scan, error) {
	sc := &scan{Load: l, Options: files[0].Options, stage: files[0].Stage, table: l.Names.WorkObject("_lading_scan_" + string(l.Work.Commit))}
	for i, f := range files {
		sc.files = append(sc.files, &scanned{File: f, place: place + i, name: f.Stage.key + f.Path})
	}
	err := sc.newBinder()
	if err == nil {
		sc.width = len(sc.expectedFields().Names) + spareFields
	}
	return sc, err
}

func (sc *scan) isCSV() bool { return sc.Kind == "CSV" }

// copies is false for a table's stage, which COPY can load only into that table.
func (sc *scan) copies() bool { return sc.Select == nil && sc.stage.Root.Kind != dialect.TableStage }

// read fills a new scan table and learns what it holds, so it can be repeated.
func (sc *scan) read(ctx context.Context, s *session.Session) error {
	reported, counted := map[string]session.Row{}, map[string]session.Row{}
	for _, statement := range append(sc.fill(), sc.tally()) {
		rows, err := s.Query(ctx, statement)
		if err != nil {
			return sc.blame(err)
		}
		for _, r := range rows {
			if path, ours := sc.stage.FromListed(r.Text("file")); ours {
				reported[path] = r
			}
			counted[sc.stage.FromMetadata(r.Text("file_name"))] = r
		}
	}
	for _, f := range sc.files {
		if err := sc.reconcile(f, reported[f.Path], counted[f.Path]); err != nil {
			return err
		}
		if sc.isCSV() && len(f.fields) == sc.width && sc.width <= warehouse.MaxColumns {
			sc.width = min(8*sc.width, warehouse.MaxColumns+1)
			return sc.read(ctx, s)
		}
	}
	return nil
}

// blame names the file that Snowflake could not parse, so that the files before it can commit.
func (sc *scan) blame(err error) error {
	for _, f := range sc.files {
		if message := err.Error(); strings.Contains(message, "File '"+f.Path+"'") || strings.Contains(message, "File '"+f.Stage.key+f.Path+"'") {
			return blame.File(f.ID, session.BlameInput(err))
		}
	}
	return session.BlameInput(err)
}

// reconcile holds what COPY reported of a file, if it ran, against what the scan table has from it.
func (sc *scan) reconcile(f *scanned, report, count session.Row) error {
	rows := count.Number("file_rows")
	f.name, f.good, f.FileOutcome = cmp.Or(count.Text("file_name"), f.name), rows-count.Number("blank_rows"), warehouse.FileOutcome{}
	switch {
	case !sc.copies() && rows == 0 && !sc.Unordered:
		f.Rejected, f.First = 1, &warehouse.RowError{File: f.ID, Cause: "it gave no records, and a query cannot tell an empty file from one that is gone"}
	case !sc.copies():
	case report.Cells == nil:
		return fmt.Errorf("COPY did not report on %s; run again", f.ID)
	case report.Number("rows_loaded") != rows:
		return fmt.Errorf("COPY reported %d rows from %s, and %d are there", report.Number("rows_loaded"), f.ID, rows)
	case report.Text("status") != "LOADED":
		f.Rejected = max(report.Number("rows_parsed")-rows, 1) // the record at fault may not count as parsed
		f.First = &warehouse.RowError{
			File: f.ID, Line: f.Lines + report.Number("first_error_line"), Cause: strings.Join(strings.Fields(report.Text("first_error")), " "),
		}
	}
	if sc.Header && rows > 0 {
		f.good--
	}
	f.Rows, f.fields = f.good+f.Rejected, make([]string, count.Number("field_count"))
	f.fields = append(f.fields, sqlgen.ColumnNames(sc.Fields)...)
	if list := count.Text("field_names"); list != "" {
		return json.Unmarshal([]byte(list), &f.fields)
	}
	return nil
}

// fill returns the statements that make the scan table and fill it.
func (sc *scan) fill() []string {
	definitions, values := []string{"file_name VARCHAR", "file_row NUMBER(19,0)"}, []string{"METADATA$FILENAME", "METADATA$FILE_ROW_NUMBER"}
	if sc.isCSV() {
		definitions, values = append(definitions, numbered("f%d VARCHAR", sc.width)), append(values, numbered("$%d", sc.width))
	} else {
		definitions, values = append(definitions, "record VARIANT"), append(values, "$1")
	}
	for i, c := range sc.Work.Table.Columns {
		if expression := sc.Expressions[c.Name]; expression != "" {
			if sc.Header {
				expression = dialect.Call("IFF", "METADATA$FILE_ROW_NUMBER = 1", "NULL", expression)
			}
			native, _ := dialect.NativeType(c.Type) // the landing table has it
			definitions, values = append(definitions, fmt.Sprintf("e%d %s", i+1, native)), append(values, expression)
		}
	}
	create := dialect.Lines(dialect.Create("TEMPORARY TABLE", sc.table, true)+" (\n  "+strings.Join(definitions, ",\n  ")+"\n)", dialect.NoCollation)
	statements := slices.Concat([]string{sc.stage.Create, create}, sc.readFiles("SELECT "+strings.Join(values, ",\n  ")+"\nFROM "+sc.stage.Root.String()))
	return slices.DeleteFunc(statements, func(statement string) bool { return statement == "" })
}

func (sc *scan) readFiles(query string) []string {
	var files []File
	var paths, patterns []string
	for _, f := range sc.files {
		files, paths, patterns = append(files, f.File), append(paths, f.Path), append(patterns, regexp.QuoteMeta(f.Path))
	}
	insert, onError := "INSERT INTO "+sc.table.String()+"\n", "CONTINUE"
	switch {
	case sc.Select != nil:
		statements := sc.Select(files)
		statements[len(statements)-1] = insert + statements[len(statements)-1]
		return statements
	case !sc.copies():
		format := sc.Names.WorkObject("_lading_format_" + string(sc.Work.Commit))
		return []string{dialect.Create("TEMPORARY FILE FORMAT", format, true) + "\n  " + sc.FileFormat, fmt.Sprintf("%s%s (FILE_FORMAT => %s, PATTERN => %s)",
			insert, query, dialect.Text(format.String()), dialect.Text("(.*/)?("+strings.Join(patterns, "|")+")"))}
	case sc.Skips == nil:
		onError = "ABORT_STATEMENT"
	case !sc.isCSV():
		onError = "SKIP_FILE" // the records after a malformed one may be lost uncounted
	}
	return []string{dialect.Lines("COPY INTO "+sc.table.String(), "FROM (\n"+query+"\n)", "FILES = ("+dialect.Texts(paths)+")",
		"FILE_FORMAT = ("+sc.FileFormat+")", "ON_ERROR = "+onError+" "+dialect.StrictCopy)}
}

// tally counts each file's records, and lists or counts its fields.
func (sc *scan) tally() string {
	list := []string{"file_name", "COUNT(*) AS file_rows"}
	switch {
	case sc.Header:
		list = append(list, "MAX(IFF(file_row = 1, TO_JSON("+sc.array()+"), NULL)) AS field_names", "COUNT_IF(file_row > 1 AND "+sc.blank()+") AS blank_rows")
	case sc.isCSV():
		list = append(list, "MODE(IFF(file_row <= 100, ARRAY_SIZE("+sc.array()+"), NULL)) AS field_count", "COUNT_IF("+sc.blank()+") AS blank_rows")
	case sc.Fields == nil:
		list = append(list, "TO_JSON(ARRAY_UNION_AGG(OBJECT_KEYS(AS_OBJECT(record)))) AS field_names")
	}
	return fmt.Sprintf("SELECT %s\nFROM %s\nGROUP BY 1", strings.Join(list, ",\n  "), sc.table)
}

func (sc *scan) array() string {
	return dialect.Call("ARRAY_CONSTRUCT_COMPACT", numbered("f%d", sc.width))
}

// blank is the condition that a CSV row is only separators, as a spreadsheet writes them. It is no record.
func (sc *scan) blank() string {
	return "f2 IS NOT NULL AND f1 = '' AND f2 = '' AND ARRAY_TO_STRING(" + sc.array() + ", '') = ''"
}

func numbered(format string, n int) string {
	list := make([]string, n)
	for i := range list {
		list[i] = fmt.Sprintf(format, i+1)
	}
	return strings.Join(list, ", ")
}
