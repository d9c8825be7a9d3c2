package snowflake

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/snowflake/internal/inplace"
	"github.com/lading-go/lading/snowflake/internal/session"
	"github.com/lading-go/lading/warehouse"
)

// An Increment selects the new rows of an external table that is partitioned by date.
type Increment struct {
	Table string

	// Day is the table's partition column.
	Day string

	// LookBack is how many days before the newest loaded one are searched for late files.
	LookBack int

	// Refresh has each run refresh the table first.
	Refresh bool

	// Format is that of the files. It is needed only for CSV other than the zero Format, where the table
	// does not name a stored format, since Snowflake does not show a table's own options.
	Format *Format
}

// ExternalRows is a source of an external table's rows, by the columns' names. Its cursor is the
// newest day that was loaded, so its job needs a stream name. Each run looks at that day again, and
// the ledger lets through only the files that are new: none is missed there, and none is repeated.
// A file counts as changed when its number of rows does. Each new file is also read by a COPY, which
// fails if it is damaged, so the role needs USAGE on the table's stage.
func (w *Warehouse) ExternalRows(from Increment) warehouse.Source {
	return source{needs: "SELECT ON EXTERNAL TABLE " + w.names.Table(from.Table).String(), read: func(ctx context.Context, cursor string, yield func(warehouse.Batch) bool) error {
		if from.Table == "" || from.Day == "" || from.LookBack < 0 {
			return invalid("increment", errors.New("set Table and Day, and a LookBack that is not negative"))
		}
		var files []session.Row
		var options *inplace.Options
		err := session.Retry(ctx, func() (err error) {
			if files, err = w.externalRowCounts(ctx, from, cursor); err != nil {
				return err
			}
			behind, err := w.externalFiles(ctx, from)
			if err == nil {
				err = w.verifyRowless(ctx, from, behind, files, cursor == "")
			}
			if err == nil {
				options, err = w.externalOptions(ctx, from, behind)
			}
			return err
		})
		var batch warehouse.Batch
		for i, r := range files {
			if err != nil {
				break
			}
			name, rows, count := r.Text("file_name"), r.Number("file_rows"), "rows:"+r.Text("file_rows")
			day, _ := time.Parse(time.DateOnly, r.Text("file_day")) // the query has formatted it so
			batch.Cursor = max(cursor, r.Text("file_day"))
			batch.Files = append(batch.Files, warehouse.File{
				ID: name, Version: count, Digest: count, Rows: &rows, InPlace: inplace.File{Options: options, ID: name, Path: name, Day: day},
			})
			if i == len(files)-1 || len(batch.Files) == dialect.MaxFiles || files[i+1].Text("file_day") > batch.Cursor {
				if !yield(batch) {
					break
				}
				batch.Files = nil
			}
		}
		return failed("find the new files of "+from.Table, err)
	}}
}

func (w *Warehouse) externalRowCounts(ctx context.Context, from Increment, cursor string) ([]session.Row, error) {
	day := w.names.Column(from.Day)
	since := day + " IS NOT NULL"
	if cursor != "" {
		newest, err := time.Parse(time.DateOnly, cursor)
		if err != nil {
			return nil, fmt.Errorf("the stream's cursor %q is not a day; give this source a stream of its own", cursor)
		}
		since = day + " >= " + dialect.Dialect{}.Moment(newest.AddDate(0, 0, -from.LookBack), warehouse.Date)
	}
	if from.Refresh {
		if err := w.Refresh(ctx, from.Table); err != nil {
			return nil, err
		}
	}
	return w.pool.Query(ctx, dialect.Lines(
		"SELECT "+dialect.Dialect{}.DateText(day)+" AS file_day, METADATA$FILENAME AS file_name, COUNT(*) AS file_rows",
		"FROM "+w.names.Table(from.Table).String(), "WHERE "+since, "GROUP BY 1, 2", "ORDER BY 1, 2"))
}

// externalOptions read a row of the table as a record of its columns. The bounds prune its partitions.
func (w *Warehouse) externalOptions(ctx context.Context, from Increment, behind externalFiles) (*inplace.Options, error) {
	options, table, day := &inplace.Options{}, w.names.Table(from.Table), w.names.Column(from.Day)
	record, err := w.recordOf(ctx, table, options)
	options.Select = func(files []inplace.File) []string {
		names := each.Map(files, func(f inplace.File) string { return f.Path })
		first, last := dialect.Dialect{}.Moment(files[0].Day, warehouse.Date), dialect.Dialect{}.Moment(files[len(files)-1].Day, warehouse.Date)
		return append(behind.verify(names), fmt.Sprintf("SELECT METADATA$FILENAME, METADATA$FILE_ROW_NUMBER, %s\nFROM %s\nWHERE %s >= %s AND %s <= %s AND METADATA$FILENAME IN (%s)",
			record, table, day, first, day, last, dialect.Texts(names)))
	}
	return options, err
}
