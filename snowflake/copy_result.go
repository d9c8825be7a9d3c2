package snowflake

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/snowflake/internal/session"
	"github.com/lading-go/lading/warehouse"
)

// A CopyResult says what became of each file.
type CopyResult struct {
	Files []FileResult

	// Untouched lists those of Files.Names that Snowflake passed over, because the table remembers
	// them or SizeLimit was reached. It is empty under FailedOnly.
	Untouched []string

	// QueryIDs has the id of each COPY statement, for [Warehouse.LoadErrors].
	QueryIDs []string

	// Errors holds what ReturnErrors and ReturnAllErrors find.
	Errors []warehouse.RowError

	// Columns and Rows hold what ReturnRows returns, with NULL as the empty string.
	Columns []string
	Rows    [][]string
}

// Loaded returns the number of rows that the reported files added.
func (r CopyResult) Loaded() (rows int64) {
	for _, f := range r.Files {
		rows += f.Loaded
	}
	return rows
}

// Incomplete returns the files that were skipped, or loaded only in part.
func (r CopyResult) Incomplete() []FileResult {
	return each.Filter(r.Files, func(f FileResult) bool { return f.Status != Loaded })
}

// A FileResult is what a COPY made of one file.
type FileResult struct {
	File   string
	Status FileStatus

	// Parsed and Loaded count records, and Errors the faults in them.
	Parsed, Loaded, Errors int64

	// First is the first fault, if there is one.
	First *warehouse.RowError
}

// A FileStatus is Snowflake's verdict on a file.
type FileStatus string

// The verdicts.
const (
	Loaded          FileStatus = "LOADED"
	PartiallyLoaded FileStatus = "PARTIALLY_LOADED"
	LoadFailed      FileStatus = "LOAD_FAILED"
	LoadSkipped     FileStatus = "LOAD_SKIPPED"
)

func (r *CopyResult) add(mode Validation, queryID string, rows []session.Row) {
	r.QueryIDs = append(r.QueryIDs, queryID)
	for _, line := range rows {
		switch {
		case len(line.Cells) == 1 && line.Columns[0] == "status": // "Copy executed with 0 files processed."
		case mode == "" && line.Text("status") == string(LoadSkipped): // named, and remembered
		case mode == "":
			r.Files = append(r.Files, fileResult(line))
		case mode == ReturnErrors || mode == ReturnAllErrors:
			r.Errors = append(r.Errors, rowError(line))
		default:
			r.Columns, r.Rows = line.Columns, append(r.Rows, line.Cells)
		}
	}
}

func fileResult(r session.Row) FileResult {
	f := FileResult{
		File: r.Text("file"), Status: FileStatus(r.Text("status")),
		Parsed: r.Number("rows_parsed"), Loaded: r.Number("rows_loaded"), Errors: r.Number("errors_seen"),
	}
	f.First = firstError(f.File, r.Text("first_error"), r.Number("first_error_line"), r.Text("first_error_column_name"))
	return f
}

func firstError(file, cause string, line int64, column string) *warehouse.RowError {
	if cause == "" {
		return nil
	}
	return &warehouse.RowError{File: file, Line: line, Column: errorColumn(column), Cause: strings.Join(strings.Fields(cause), " ")}
}

func rowError(r session.Row) warehouse.RowError {
	line := cmp.Or(r.Number("row_start_line"), r.Number("line"))
	return warehouse.RowError{
		File: r.Text("file"), Line: line, Column: errorColumn(r.Text("column_name")),
		Cause: r.Text("error"), Raw: strings.TrimRight(r.Text("rejected_record"), "\r\n"),
	}
}

// columnReference matches how Snowflake names a column in an error: "TABLE"["COLUMN":3].
var columnReference = regexp.MustCompile(`\["(.*)":\d+\]$`)

func errorColumn(reference string) string {
	if match := columnReference.FindStringSubmatch(reference); match != nil {
		return match[1]
	}
	return reference
}

// unreported returns the names that no reported file ends with. Each report stands for the longest
// name that it ends with.
func unreported(names []string, files []FileResult) []string {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		seen[path.Clean(name)] = false
	}
	for _, f := range files {
		for rest, more := f.File, true; more; _, rest, more = strings.Cut(rest, "/") {
			if _, named := seen[rest]; named {
				seen[rest] = true
				break
			}
		}
	}
	return each.Filter(names, func(name string) bool { return !seen[path.Clean(name)] })
}
