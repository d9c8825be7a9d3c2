package snowflake

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/warehouse"
)

// LoadErrors returns every bad record of an earlier [Copy], by one of its [CopyResult.QueryIDs]. The
// files must still be staged. Snowflake's VALIDATE finds nothing after AbortStatement, and does not
// support a Transform.
func (w *Warehouse) LoadErrors(ctx context.Context, table, queryID string) ([]warehouse.RowError, error) {
	rows, err := w.pool.Query(ctx, fmt.Sprintf("SELECT * FROM TABLE(VALIDATE(%s, JOB_ID => %s))", w.names.Table(table), dialect.Text(queryID)))
	return each.Map(rows, rowError), failed("validate a load of "+table, err)
}

// A PastLoad is an entry in a table's COPY_HISTORY.
type PastLoad struct {
	FileResult
	Stage string
	Time  time.Time
}

// CopyHistory returns the files that a [Copy], [Task] or [Pipe] has loaded into a table since a time,
// newest first. Snowflake keeps them for 14 days, and forgets them when the table is truncated.
// Loads through a landing table are not among them: see [Warehouse.Commits].
func (w *Warehouse) CopyHistory(ctx context.Context, table string, since time.Time) ([]PastLoad, error) {
	const reach = 14*24*time.Hour - 5*time.Minute // the function takes no earlier time, by Snowflake's clock
	if earliest := time.Now().Add(-reach); since.Before(earliest) {
		since = earliest
	}
	rows, err := w.pool.Query(ctx, fmt.Sprintf("SELECT * FROM TABLE(%s.INFORMATION_SCHEMA.COPY_HISTORY(TABLE_NAME => %s, START_TIME => %s::TIMESTAMP_LTZ))",
		dialect.Quote(w.names.Database), dialect.Text(w.names.Table(table).String()), dialect.Dialect{}.Moment(since, warehouse.Timestamp)))
	var loads []PastLoad
	for _, r := range rows {
		file := r.Text("file_name")
		loads = append(loads, PastLoad{
			Stage: r.Text("stage_location"), Time: r.Time("last_load_time"),
			FileResult: FileResult{
				File: file, Status: FileStatus(strings.ToUpper(strings.ReplaceAll(r.Text("status"), " ", "_"))),
				Parsed: r.Number("row_parsed"), Loaded: r.Number("row_count"), Errors: r.Number("error_count"),
				First: firstError(file, r.Text("first_error_message"), r.Number("first_error_line_number"), r.Text("first_error_column_name")),
			},
		})
	}
	slices.SortStableFunc(loads, func(a, b PastLoad) int { return b.Time.Compare(a.Time) })
	return loads, failed("read the copy history of "+table, err)
}
