package warehousetest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"iter"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/warehouse"
)

// A suite is one subtest and its target.
type suite struct {
	*testing.T
	Target
	tempDir string
	files   int
}

type counts = warehouse.Counts

// spec makes a table from columns written as "id:int64 v:string".
func spec(columns string, rule warehouse.Rule, keys ...string) warehouse.Table {
	table := warehouse.Table{Name: "t", Rule: rule, Keys: keys}
	for _, column := range strings.Fields(columns) {
		name, kind, _ := strings.Cut(column, ":")
		table.Columns = append(table.Columns, warehouse.Column{Name: name, Type: warehouse.Type(kind)})
	}
	return table
}

func file(id, content string) warehouse.File {
	return warehouse.File{
		ID: id, Version: fmt.Sprintf("%.4x", sha256.Sum256([]byte(content))), Size: int64(len(content)),
		Open: func(context.Context) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil },
	}
}

// batches is a source that resumes after the batch with the given cursor.
type batches []warehouse.Batch

func (b batches) Read(_ context.Context, cursor string) iter.Seq2[warehouse.Batch, error] {
	return func(yield func(warehouse.Batch, error) bool) {
		done := slices.IndexFunc(b, func(batch warehouse.Batch) bool { return cursor != "" && batch.Cursor == cursor })
		for _, batch := range b[done+1:] {
			if !yield(batch, nil) {
				return
			}
		}
	}
}

func source(files ...warehouse.File) (b batches) {
	for _, f := range files {
		b = append(b, warehouse.Batch{Files: []warehouse.File{f}})
	}
	return b
}

func page(cursor, content string) warehouse.Batch {
	f := file("page "+cursor, content)
	f.Untracked = true
	return warehouse.Batch{Files: []warehouse.File{f}, Cursor: cursor}
}

func (s *suite) job(table warehouse.Table, from warehouse.Source) loader.Job {
	return loader.Job{Table: table, Source: from, Options: loader.Options{TempDir: s.tempDir, RetryWait: 5 * time.Millisecond, Attempts: 14}}
}

// feed loads a source with a cursor.
func (s *suite) feed(table warehouse.Table, from warehouse.Source) loader.Job {
	job := s.job(table, from)
	job.Stream = "api"
	return job
}

// newJob loads content as a file that the ledger has not seen.
func (s *suite) newJob(table warehouse.Table, content string) loader.Job {
	s.files++
	return s.job(table, source(file(fmt.Sprintf("file-%d", s.files), content)))
}

func (s *suite) try(job loader.Job) (loader.Result, error) {
	return loader.Run(s.Context(), s.Warehouse, job)
}

// accepted loads, whatever the counts.
func (s *suite) accepted(job loader.Job) loader.Result {
	s.Helper()
	result, err := s.try(job)
	require.NoError(s, err, job.Table.Name)
	return result
}

// run loads, and checks the counts. Read is implied by the others.
func (s *suite) run(job loader.Job, want counts) loader.Result {
	s.Helper()
	result := s.accepted(job)
	want.Read = want.Rejected + want.Filtered + want.Duplicates + want.Inserted + want.Updated + want.Deleted + want.Unchanged
	require.Equal(s, want, result.Counts)
	return result
}

func (s *suite) load(table warehouse.Table, content string, want counts) loader.Result {
	s.Helper()
	return s.run(s.newJob(table, content), want)
}

// refused runs a job that must fail with a sentinel, in one line that holds some words, and commit nothing.
func (s *suite) refused(job loader.Job, sentinel error, words ...string) {
	s.Helper()
	result, err := s.try(job)
	require.ErrorIs(s, err, sentinel)
	require.NotContains(s, err.Error(), "\n")
	for _, word := range words {
		require.ErrorContains(s, err, word)
	}
	require.Zero(s, result.Commits)
}

func (s *suite) startOver(job loader.Job) counts {
	s.Helper()
	result, err := loader.StartOver(s.Context(), s.Warehouse, job)
	require.NoError(s, err)
	return result.Counts
}

// rows returns a table's rows, sorted, each as its canonical values joined by "|".
func (s *suite) rows(table warehouse.Table) []string {
	s.Helper()
	return answer(s, s.Text, table)
}

func (s *suite) requireRows(table warehouse.Table, want ...string) {
	s.Helper()
	require.ElementsMatch(s, want, s.rows(table))
}

func (s *suite) state(table, stream string, files ...string) warehouse.State {
	s.Helper()
	return answer(s, s.Warehouse.State, warehouse.StateRequest{Table: table, Stream: stream, Files: files})
}

func (s *suite) describe(table string) warehouse.Description {
	s.Helper()
	return answer(s, s.Warehouse.Describe, warehouse.DescribeRequest{Table: table})
}

// sweep removes all leftovers, as a run would once they are old.
func (s *suite) sweep() {
	s.Helper()
	table, err := spec("id:int64", warehouse.Append).Resolve()
	require.NoError(s, err)
	work := warehouse.Work{Table: table, Commit: warehouse.NewCommitID(time.Now()), Began: time.Now()}
	require.NoError(s, s.Warehouse.Clean(s.Context(), warehouse.CleanRequest{Work: work, SweepBefore: time.Now().Add(time.Minute)}))
}

func (s *suite) requireNoLeftovers() {
	s.Helper()
	leftovers, err := s.Leftovers(s.Context())
	require.NoError(s, err)
	require.Empty(s, leftovers, "left in the warehouse")
	local, err := os.ReadDir(s.tempDir)
	require.NoError(s, err)
	require.Empty(s, local, "left on temporary disk")
}

// answer returns the reply to a request that must succeed.
func answer[Request, Reply any](s *suite, method func(context.Context, Request) (Reply, error), req Request) Reply {
	s.Helper()
	reply, err := method(s.Context(), req)
	require.NoError(s, err)
	return reply
}

// optional returns the adapter as an optional interface, or skips the subtest.
func optional[T any](s *suite) T {
	adapter, ok := s.Warehouse.(T)
	if !ok {
		s.Skipf("the adapter is not a %v", reflect.TypeFor[T]())
	}
	return adapter
}
