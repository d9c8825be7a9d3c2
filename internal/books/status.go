package books

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// RecordAttempt implements warehouse.Monitor. Where exec finds a table absent, it wraps ErrAbsent.
func (r Reader) RecordAttempt(ctx context.Context, wh warehouse.Warehouse, table string, attempt warehouse.Attempt, exec func(statement string) error) error {
	statement := r.SQL.RecordAttempt(attempt)
	if err := exec(statement); !errors.Is(err, ErrAbsent) {
		return err
	}
	if err := wh.Prepare(ctx, warehouse.PrepareRequest{Work: warehouse.Work{Table: warehouse.Table{Name: table}}, Bookkeeping: true}); err != nil {
		return err
	}
	return exec(statement)
}

// LastAttempt implements warehouse.Monitor.
func (of Readers) LastAttempt(ctx context.Context, table, stream string) (warehouse.Attempt, error) {
	r := of(table)
	rows, _, err := r.read(ctx, func(stored sqlgen.Stored) string { return r.SQL.LastAttempt(stream, stored) })
	if len(rows) == 0 {
		return warehouse.Attempt{}, err
	}
	return attempt(rows[0]), err
}

func attempt(row sqlgen.Row) warehouse.Attempt {
	return warehouse.Attempt{Stream: row["stream_name"], State: warehouse.RunState(row["outcome"]), Reason: row["reason"], Time: time.UnixMicro(row.Int("micros")).UTC()}
}

// Summaries implements warehouse.Monitor. The key of the table with no name is what the keys of the
// adapter's tables start with.
func (of Readers) Summaries(ctx context.Context) (all []warehouse.Summary, _ error) {
	r := of("")
	rows, _, err := r.read(ctx, r.SQL.Summaries)
	tables := map[string]warehouse.Summary{}
	for _, row := range rows {
		name, own := strings.CutPrefix(row["table_name"], r.SQL.Key)
		if !own {
			continue
		}
		s := tables[name]
		switch s.Table = name; row["kind"] {
		case "commit":
			s.LastCommit = new(commit(row))
		case "load":
			s.LastLoad = time.UnixMicro(row.Int("micros")).UTC()
		case "definition":
			s.Definition = row["definition"]
		case "rejects":
			s.OpenRejects = row.Int("row_count")
		case "attempt":
			s.Attempts = append(s.Attempts, attempt(row))
			slices.SortFunc(s.Attempts, func(a, b warehouse.Attempt) int { return strings.Compare(a.Stream, b.Stream) })
		}
		tables[name] = s
	}
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		all = append(all, tables[name])
	}
	return all, err
}

// Inspect implements warehouse.Inspector.
func (r Reader) Inspect(ctx context.Context, req warehouse.InspectRequest) (all []warehouse.Inspection, _ error) {
	query, err := r.SQL.Inspect(req)
	if err != nil {
		return nil, err
	}
	rows, err := r.Query(ctx, query)
	for _, row := range rows {
		period, unreadable := time.Parse(time.DateOnly, cmp.Or(row["first_day"], time.Time{}.Format(time.DateOnly)))
		one := warehouse.Inspection{File: int(row.Int("file_order") / warehouse.OrdersPerFile), Period: period, Rows: row.Int("row_count")}
		for i := range req.Tests {
			n := strconv.Itoa(i)
			one.Picked = append(one.Picked, warehouse.Picked{Rows: row.Int("picked_" + n), Of: row.Int("of_" + n), First: row.Int("first_" + n)})
		}
		all, err = append(all, one), cmp.Or(err, unreadable)
	}
	return all, err
}
