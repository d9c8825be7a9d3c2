package jobs

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	bq "cloud.google.com/go/bigquery"
	"google.golang.org/api/iterator"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/sqlgen"
)

func (r Runner) newQuery(step, sql string, id bq.JobIDConfig) *bq.Query {
	q := r.Client.Query(sql)
	q.JobIDConfig, q.Labels, q.MaxBytesBilled, q.DisableQueryCache = id, r.StepLabels(step), r.MaxBytesBilled, true
	// A project can have another default zone, in which text without an offset would be read.
	q.ConnectionProperties = []*bq.ConnectionProperty{{Key: "time_zone", Value: "UTC"}}
	return q
}

// ExecOnce runs statements as the task of this name.
func (r Runner) ExecOnce(ctx context.Context, step, name string, statements ...string) (*bq.Job, error) {
	return r.Run(ctx, Task{Name: name, Submit: func(ctx context.Context, id bq.JobIDConfig) (*bq.Job, error) {
		return r.newQuery(step, sqlgen.Script(statements), id).Run(ctx)
	}})
}

// Exec runs statements that do no harm when repeated, and whose earlier results would be stale.
func (r Runner) Exec(ctx context.Context, step string, statements ...string) (*bq.Job, error) {
	return r.ExecOnce(ctx, step, step+"_"+rand.Text(), statements...)
}

// A Freshness says whether a query may be answered from BigQuery's cache, which is free and is
// dropped when a table changes.
type Freshness bool

// The choices.
const (
	Cached Freshness = false
	Fresh  Freshness = true
)

// Read runs a query, and returns its rows as [ReadRows] does.
func (r Runner) Read(ctx context.Context, query string, freshness Freshness) ([]sqlgen.Row, error) {
	job, err := r.Run(ctx, Task{Name: "read_" + rand.Text(), Submit: func(ctx context.Context, id bq.JobIDConfig) (*bq.Job, error) {
		q := r.newQuery("read", sqlgen.Script([]string{query}), id)
		q.DisableQueryCache = freshness == Fresh
		return q.Run(ctx)
	}})
	if err != nil {
		return nil, err
	}
	return ReadRows(ctx, job)
}

// DryRun returns how many bytes a statement would read.
func (r Runner) DryRun(ctx context.Context, statement string) (int64, error) {
	location, err := r.Location(ctx)
	if err != nil {
		return 0, err
	}
	q := r.newQuery("estimate", statement, bq.JobIDConfig{Location: location})
	q.DryRun, q.MaxBytesBilled = true, 0
	job, err := Request(ctx, q.Run)
	if err != nil {
		return 0, err
	}
	return QueryStatistics(job).TotalBytesProcessed, jobError(job.LastStatus())
}

// ReadRows returns a finished query's rows of strings and integers, with NULL as the empty string.
func ReadRows(ctx context.Context, job *bq.Job) ([]sqlgen.Row, error) {
	schema, table, err := ReadValues(ctx, job)
	return named(schema, table), err
}

// ListRows returns a small table's rows as [ReadRows] does, with no job and at no charge. A table that
// does not exist has none.
func (r Runner) ListRows(ctx context.Context, dataset, name string) ([]sqlgen.Row, error) {
	return InDataset(ctx, r, dataset, "list the rows of "+name, func(ctx context.Context, d *bq.Dataset) ([]sqlgen.Row, error) {
		rows := d.Table(name).Read(ctx)
		table, err := values(rows)
		return named(rows.Schema, table), err
	})
}

func named(schema bq.Schema, table [][]any) (rows []sqlgen.Row) {
	for _, values := range table {
		row := sqlgen.Row{}
		for i, value := range values {
			if value != nil {
				row[schema[i].Name] = fmt.Sprint(value)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// ReadValues returns a finished query's rows as the client gives them.
func ReadValues(ctx context.Context, job *bq.Job) (schema bq.Schema, _ [][]any, _ error) {
	table, err := Request(ctx, func(ctx context.Context) ([][]any, error) {
		rows, err := job.Read(ctx)
		if err != nil {
			return nil, err
		}
		table, err := values(rows)
		schema = rows.Schema
		return table, err
	})
	return schema, table, err
}

func values(rows *bq.RowIterator) (table [][]any, _ error) {
	for {
		var cells []bq.Value
		switch err := rows.Next(&cells); {
		case errors.Is(err, iterator.Done):
			return table, nil
		case err != nil:
			return nil, err
		}
		table = append(table, each.Map(cells, func(cell bq.Value) any { return cell }))
	}
}
