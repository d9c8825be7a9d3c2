package warehousetest

import (
	"fmt"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

// lenient loads one file, and sets its bad rows aside.
func (s *suite) lenient(table warehouse.Table, id, content string) loader.Job {
	job := s.job(table, source(file(id, content)))
	job.MaxRejects = 100
	return job
}

// storedRejects returns each as FILE:LINE, and then the commit that closed it or 0.
func (s *suite) storedRejects(req warehouse.HistoryRequest) (list []string) {
	s.Helper()
	rejects := answer(s, optional[warehouse.Repairer](s).Rejects, req)
	for _, r := range rejects {
		list = append(list, fmt.Sprintf("%s:%d %d", r.File, r.Line, r.ClosedBy))
	}
	return list
}

func (s *suite) requireRejects(table warehouse.Table, want ...string) {
	s.Helper()
	require.ElementsMatch(s, want, s.storedRejects(warehouse.HistoryRequest{Table: table.Name}))
}

func (s *suite) storedFiles(req warehouse.HistoryRequest) (list []string) {
	s.Helper()
	entries := answer(s, optional[warehouse.Repairer](s).Files, req)
	for _, e := range entries {
		list = append(list, fmt.Sprintf("%s %d", e.File, e.Commit))
	}
	return list
}

func rejectsOpenAndClose(s *suite) {
	table := spec("id:int64 n:int64", warehouse.Upsert, "id")
	first := s.lenient(table, "a.csv", "id,n\n1,x\n1,1\n2,2\n2,x\n3,x\nx,4\n")
	s.run(first, counts{Inserted: 2, Rejected: 4})
	s.requireRejects(table, "a.csv:2 1", "a.csv:5 0", "a.csv:6 0", "a.csv:7 0")

	first.Reload = true
	s.run(first, counts{Unchanged: 2, Rejected: 4})
	s.requireRejects(table, "a.csv:2 1", "a.csv:5 0", "a.csv:6 0", "a.csv:7 0")

	s.run(s.lenient(table, "b.csv", "id,n\n3,3\n"), counts{Inserted: 1})
	s.run(s.lenient(table, "a.csv", "id,n\n1,x\n1,1\n2,2\n2,x\n3,3\n4,4\n"), counts{Inserted: 1, Unchanged: 3, Rejected: 2})
	s.requireRejects(table, "a.csv:2 1", "a.csv:5 0", "a.csv:6 3", "a.csv:7 4")
	require.Equal(s, []string{"a.csv:5 0"}, s.storedRejects(warehouse.HistoryRequest{Table: "t", Open: true}))
	require.Equal(s, []string{"b.csv 3"}, s.storedFiles(warehouse.HistoryRequest{Table: "t", Commit: 3}))
	require.Equal(s, []string{"a.csv 4", "a.csv 2", "a.csv 1"}, s.storedFiles(warehouse.HistoryRequest{Table: "t", File: "a.csv"}))

	purge := func(options loader.PurgeOptions, want int64) {
		result, err := loader.Purge(s.Context(), s.Warehouse, first, options)
		require.NoError(s, err)
		require.Equal(s, want, result.RejectsDeleted)
	}
	purge(loader.PurgeOptions{Open: true, Before: time.Now().Add(-time.Hour)}, 0)
	first.Stream = "another"
	purge(loader.PurgeOptions{Open: true}, 0)
	first.Stream = ""
	purge(loader.PurgeOptions{}, 3)
	s.requireRejects(table, "a.csv:5 0")
	s.startOver(first)
	s.run(s.lenient(table, "a.csv", "id,n\n\n\n\n2,x\n"), counts{Rejected: 1})
	s.requireRejects(table, "a.csv:5 8", "a.csv:5 0")
	purge(loader.PurgeOptions{Open: true}, 2)
}

func closedRejectsAreNotStoredAgain(s *suite) {
	table := spec("id:int64 n:int64", warehouse.Upsert, "id")
	bad := s.lenient(table, "a.csv", "id,n\n1,x\n")
	s.run(bad, counts{Rejected: 1})
	s.run(s.lenient(table, "b.csv", "id,n\n1,1\n"), counts{Inserted: 1})
	bad.Reload = true
	s.run(bad, counts{Rejected: 1})
	s.requireRejects(table, "a.csv:2 2")
}

func replayedRowThatIsLostIsRejectedAnew(s *suite) {
	table := spec("id:int64 n:int64", warehouse.Replace)
	strict := s.lenient(table, "a.csv", "id,n\n1,1\n2,NA\n")
	s.run(strict, counts{Inserted: 1, Rejected: 1})
	once := strict
	once.Format.Nulls = []string{"NA"}
	s.replay(once, counts{Inserted: 1})

	strict.Reload = true
	s.run(strict, counts{Inserted: 1, Rejected: 1, Removed: 2})
	s.run(strict, counts{Inserted: 1, Rejected: 1, Removed: 1})
	s.requireRejects(table, "a.csv:3 2", "a.csv:3 0")
	s.replay(once, counts{Inserted: 1})
	s.requireRows(table, "1|1", "2|∅")
}

func (s *suite) replay(job loader.Job, want counts) loader.RepairResult {
	s.Helper()
	result, err := loader.Replay(s.Context(), s.Warehouse, job, loader.ReplayOptions{})
	require.NoError(s, err)
	want.Read = want.Rejected + want.Filtered + want.Duplicates + want.Inserted + want.Updated + want.Deleted + want.Unchanged
	require.Equal(s, want, result.Counts)
	return result
}

func replay(s *suite) {
	table := spec("price:decimal(9,3) day:date n:int64 line:int64", warehouse.Append)
	table.Columns[3].Fill = warehouse.LineNumber
	// Only the first row says how the numbers and dates of the others are meant.
	s.run(s.lenient(table, "a.csv", "n;day;price\n1;31/01/2026;1,5\nNA;03/04/2026;1.234\nmany;03/04/2026;2\n"), counts{Inserted: 1, Rejected: 2})
	job := s.lenient(table, "b.json", `{"n":"NA","day":"2026-05-06","price":7,"unread":1}`+"\n"+`{"n":"NA","price":8,"unread":2}`)
	s.run(job, counts{Rejected: 2})
	require.Zero(s, s.replay(job, counts{Rejected: 4}).Commits)

	job.Source, job.MaxRejects, job.Format.Nulls = nil, 0, []string{"NA"}
	require.EqualValues(s, 3, s.replay(job, counts{Inserted: 3, Rejected: 1}).RejectsClosed)
	s.replay(job, counts{Rejected: 1})
	s.requireRows(table, "1.500|2026-01-31|1|2", "1234.000|2026-04-03|∅|3", "7.000|2026-05-06|∅|1", "8.000|∅|∅|2")
	s.requireRejects(table, "a.csv:3 3", "a.csv:4 0", "b.json:1 3", "b.json:2 3")
}

func replayKeepsNewerRows(s *suite) {
	table := spec("id:int64 n:int64 v:string", warehouse.Upsert, "id")
	table.Columns[2].Mask = warehouse.HashMask
	load := func(id, content string, want counts) loader.Job {
		job := s.lenient(table, id, "id,n,v\n"+content)
		job.MaskKey = secret.New("key")
		s.run(job, want)
		return job
	}
	load("first.csv", "1,1,a\n2,2,a\n", counts{Inserted: 2})
	load("second.csv", "1,NA,b\n2,NA,b\n3,x,b\n3,NA,c\n4,NA,b\n4,x,c\n", counts{Rejected: 6})
	job := load("third.csv", "2,2,a\n", counts{Unchanged: 1})
	job.Format.Nulls = []string{"NA"}
	s.replay(job, counts{Updated: 1, Inserted: 2, Rejected: 2})
	s.requireRejects(table, "second.csv:2 4", "second.csv:3 3", "second.csv:4 4", "second.csv:5 4", "second.csv:6 4", "second.csv:7 0")
	load("same.csv", "1,,b\n2,2,a\n3,,c\n4,,b\n", counts{Unchanged: 4})
}

func replayWithCompanions(s *suite) {
	table := withCompanions()
	table.Children[0].Columns = []warehouse.Column{{Name: "n", Type: warehouse.Int64, Path: "a.n"}, {Name: "who", Type: warehouse.String, Mask: warehouse.HashMask}}
	load := func(id, content string, want counts) loader.Job {
		job := s.lenient(table, id, content)
		job.MaskKey = secret.New("key")
		s.run(job, want)
		return job
	}
	const tags = `,"v":"","gone":false,"tags":[{"a":{"n":"NA"},"who":"ann"},{"a":{"n":2}}]}`
	load("a.jsonl", `{"id":"a","ver":1`+tags+`{"id":"b","ver":1`+tags, counts{Rejected: 2})
	job := load("b.jsonl", `{"id":"b","ver":2,"tags":[{"who":"ann"}]}`, counts{Inserted: 1})
	job.Format.Nulls = []string{"NA"}

	hooked := job
	hooked.Hook = func(*loader.Row) error { return nil }
	require.Equal(s, loader.RejectsLeft, s.replay(hooked, counts{}).Notices[0].Kind, "a hook would see hashes")

	s.replay(job, counts{Inserted: 1, Unchanged: 1})
	s.requireIn("tags", "id:string position:int64 n:int64", "a|1|∅", "a|2|2", "b|1|∅")
	require.Len(s, slices.Compact(s.read("tags", "who:string")), 2, "ann was hashed once")
	s.requireIn(table.LogName(), "id:string ver:int64", "a|1", "b|1", "b|2")

	s.undo(job, 3)
	s.requireIn("tags", "id:string", "b")
	s.requireRejects(table, "a.jsonl:1 0", "a.jsonl:1 0")
}

// rewindable starts again wherever it is told to.
type rewindable struct{ batches }

func (rewindable) Rewind(_ string, to time.Time) (string, error) {
	if to.IsZero() {
		return "start", nil
	}
	return to.Format(time.DateOnly), nil
}

func rewind(s *suite) {
	table := spec("id:int64 v:string", warehouse.Upsert, "id")
	feed := func(v string) loader.Job {
		return s.feed(table, rewindable{batches{page("2026-10-01", "id,v\n1,"+v+"\n"), page("2026-10-02", "id,v\n2,"+v+"\n")}})
	}
	s.run(feed("a"), counts{Inserted: 2})
	_, err := loader.Rewind(s.Context(), s.Warehouse, feed("a"), time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC), loader.RepairOptions{})
	require.NoError(s, err)
	s.requireRows(table, "1|a", "2|a")
	s.run(feed("b"), counts{Updated: 1})
	s.requireRows(table, "1|a", "2|b")

	table.Name, table.Rule = "appended", warehouse.Append
	s.run(feed("a"), counts{Inserted: 2})
	_, err = loader.Rewind(s.Context(), s.Warehouse, feed("a"), time.Time{}, loader.RepairOptions{})
	require.ErrorContains(s, err, "allow_reappend")
}
