// Package bigquery loads into BigQuery through the host's client.
//
// Parts are staged in Cloud Storage and landed by one load job or, without a bucket, uploaded one
// by one. A commit is one transaction script. [InPlace] loads files that are already in Cloud
// Storage.
//
// The client's package has the same name as this one, so import one of them under another:
//
//	bq "cloud.google.com/go/bigquery"
package bigquery

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	bq "cloud.google.com/go/bigquery"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/bigquery/internal/jobs"
	"github.com/lading-go/lading/internal/books"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/internal/turns"
	"github.com/lading-go/lading/warehouse"
)

// A Warehouse loads into one dataset. It is safe for concurrent use. It is also a [warehouse.Historian], a
// [warehouse.HistoryQuerier], a [warehouse.Monitor] and a [warehouse.Repairer].
type Warehouse struct {
	pushQueues
	readers

	opts   Options
	jobs   jobs.Runner
	prefix string     // of a preflight's or a rehearsal's targets and bookkeeping
	live   *Warehouse // of a rehearsal

	datasetLocation atomic.Pointer[string]
	uploads         sync.Map // a *rate.Limiter for each warehouse.CommitID that is uploading

	// All targets write the same few bookkeeping tables, and so share their rates.
	commits  *rate.Limiter
	creating *semaphore.Weighted
}

type (
	pushQueues = turns.Queues
	readers    = books.Readers
)

var _ books.Adapter = (*Warehouse)(nil)

// commitsPerPace gives 20 commits in ten seconds, where a table takes 25 INSERT statements.
const commitsPerPace = 5

// New checks the options, and sends no request. Jobs run in the client's project, and the client
// stays the caller's to close. With a nil client only [Warehouse.Plan] works.
//
// An error matches [warehouse.ErrInvalidSpec].
func New(client *bq.Client, opts Options) (*Warehouse, error) {
	opts = opts.withDefaults(client)
	if err := opts.check(); err != nil {
		return nil, fmt.Errorf("%w: BigQuery options: %w", warehouse.ErrInvalidSpec, err)
	}
	w := &Warehouse{pushQueues: turns.New(), opts: opts, commits: rate.NewLimiter(rate.Every(opts.Pace/commitsPerPace), 1), creating: semaphore.NewWeighted(1)}
	w.jobs = jobs.Runner{Client: client, Project: opts.Project, Location: w.location, Labels: opts.Labels, MaxBytesBilled: opts.MaxBytesBilled}
	w.readers = func(table string) books.Reader { return w.books(table, jobs.Cached) }
	return w, nil
}

func (w *Warehouse) qualified(dataset, table string) string {
	return dialect.Ident(w.opts.Project + "." + dataset + "." + w.storedName(table))
}

func (w *Warehouse) storedName(table string) string {
	if strings.HasPrefix(table, sqlgen.LandingPrefix) {
		return table
	}
	return w.prefix + table
}

// metadata returns nil for a table that does not exist.
func (w *Warehouse) metadata(ctx context.Context, dataset, table string) (*bq.TableMetadata, error) {
	return w.jobs.Table(ctx, dataset, w.storedName(table))
}

func (w *Warehouse) workTable(name string) string { return w.qualified(w.opts.WorkDataset, name) }

// builder returns the statements of a target. Table names are case-sensitive, so its key is its name.
func (w *Warehouse) builder(table string) sqlgen.Builder {
	b := sqlgen.Builder{
		Dialect: dialect.GoogleSQL(), Target: w.qualified(w.opts.Dataset, table), Key: table, Work: w.workTable,
		Sibling:    func(name string) string { return w.qualified(w.opts.Dataset, name) },
		QualifySet: true, Uncorrelated: true, BillsBytes: true, Described: dialect.Described,
	}
	if w.opts.WorkDataset != w.opts.Dataset {
		b.Key = w.opts.Dataset + "." + table
	}
	if w.live != nil {
		b.Key = w.live.builder(table).Key
	}
	return b
}
