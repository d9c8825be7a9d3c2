package warehousetest

import (
	"fmt"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/warehouse"
)

func ledger(s *suite) {
	table := spec("id:int64 v:string", warehouse.Upsert, "id")
	a, b, late := file("2.csv", "id,v\n1,a\n"), file("2.csv", "id,v\n1,b\n"), file("1.csv", "id,v\n2,late\n")
	require.Zero(s, s.state("t", loader.DefaultStream, a.ID).Head)
	s.run(s.job(table, source(a)), counts{Inserted: 1})
	require.Zero(s, s.run(s.job(table, source(a)), counts{}).Commits)
	s.run(s.job(table, source(b)), counts{Updated: 1})
	s.run(s.job(table, source(late, a)), counts{Inserted: 1, Updated: 1})
	s.requireRows(table, "1|a", "2|late")

	state := s.state("t", loader.DefaultStream, a.ID, "absent")
	require.Equal(s, []int64{warehouse.FormatVersion, 3, 3, 3}, []int64{int64(state.FormatVersion), state.Head, state.Newest, state.StreamNewest})
	require.Len(s, state.Files, 1)
	entry := state.Files[a.ID]
	require.Equal(s, warehouse.LedgerEntry{
		File: a.ID, Stream: loader.DefaultStream, Commit: 3, Version: a.Version, Digest: entry.Digest, Rows: 1,
		Content: entry.Digest, Name: a.ID, Series: "#", Details: `{"bytes":9,"newest":"2.csv"}`,
	}, entry)
	require.Regexp(s, "^sha256:[0-9a-f]{64}$", entry.Digest)
	require.Empty(s, s.state("t", "another stream", a.ID).Files)
	require.Empty(s, s.state("another_table", loader.DefaultStream, a.ID).Files)
}

func bookmarks(s *suite) {
	table := spec("id:int64", warehouse.Append)
	feed := batches{page("c9", "id\n1\n")}
	follow := func(want counts, cursor string) {
		require.Equal(s, cursor, s.run(s.feed(table, feed), want).Cursor)
		require.Equal(s, cursor, s.state("t", "api").Cursor)
	}
	follow(counts{Inserted: 1}, "c9")
	feed = append(feed, page("c10", "id\n2\n"), warehouse.Batch{Cursor: "c11"})
	follow(counts{Inserted: 1}, "c11")
	feed = append(feed, warehouse.Batch{Cursor: "c12"})
	follow(counts{}, "c12")
	feed = append(feed, source(file("no cursor", "id\n3\n"))...)
	follow(counts{Inserted: 1}, "c12")
	s.requireRows(table, "1", "2", "3")
}

func rejects(s *suite) {
	table := spec("id:int64 n:int64", warehouse.InsertOnly, "id")
	job := s.job(table, source(file("a.csv", "id,n\n1,5\n2,five\n,6\n3,7\n4\n")))
	job.MaxRejects = 2
	s.refused(job, loader.ErrTooManyRejects)
	require.False(s, s.describe("t").Exists)

	job.MaxRejects = 3
	s.run(job, counts{Inserted: 2, Rejected: 3})
	s.requireRows(table, "1|5", "3|7")
}

// The last repeat of a key wins, even from another part.
func manyParts(s *suite) {
	const rows, keys = 150_000, 5
	var content strings.Builder
	content.WriteString("id,n\n")
	for n := range rows {
		fmt.Fprintf(&content, "%d,%d\n", n%keys, n)
	}
	table := spec("id:int64 n:int64", warehouse.Upsert, "id")
	job := s.newJob(table, content.String()+strings.Repeat("\n", 4<<20)+"0,-1\n")
	job.Options.PartBytes = 1
	s.run(job, counts{Inserted: keys, Duplicates: rows + 1 - keys, Conflicts: rows + 1 - keys})
	s.requireRows(table, "0|-1", "1|149996", "2|149997", "3|149998", "4|149999")
}

func startOver(s *suite) {
	table := spec("id:int64", warehouse.Append)
	files, feed := s.job(table, source(file("a", "id\n1\n"))), s.feed(table, batches{page("c1", "id\n2\n")})
	loadBoth := func() {
		s.run(files, counts{Inserted: 1})
		s.run(feed, counts{Inserted: 1})
		s.requireRows(table, "1", "2")
	}
	loadBoth()
	require.Equal(s, counts{Removed: 2}, s.startOver(files))
	s.requireRows(table)
	state := s.state("t", "api")
	require.Equal(s, []int64{3, 3, 0}, []int64{state.Head, state.LastStartOver, state.StreamNewest}, "head, start over and the stream's newest commit")
	require.Empty(s, state.Cursor, "a cursor from before the start over")
	require.Empty(s, s.state("t", loader.DefaultStream, "a").Files, "a ledger entry from before the start over")
	require.False(s, state.HasRows, "rows from before the start over")
	loadBoth()

	require.NoError(s, s.Drop(s.Context(), "t"))
	s.refused(files, loader.ErrTargetGone)
	s.startOver(files)
	loadBoth()
	require.Equal(s, int64(8), s.state("t", "api").Head)
}

func staleHead(s *suite) {
	table, err := spec("id:int64", warehouse.Append).Resolve()
	require.NoError(s, err)
	s.load(table, "id\n1\n", counts{Inserted: 1})
	for _, head := range []int64{0, 2} {
		work := warehouse.Work{Table: table, Commit: warehouse.NewCommitID(time.Now()), Began: time.Now()}
		_, err = s.Warehouse.Merge(s.Context(), warehouse.MergeRequest{Work: work, Stream: "s", Head: head, StartOver: true})
		require.ErrorIs(s, err, warehouse.ErrHeadMoved)
	}
	require.Equal(s, int64(1), s.state("t", "s").Newest)
	s.requireRows(table, "1")
}
