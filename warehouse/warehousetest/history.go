package warehousetest

import (
	"fmt"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/warehouse"
)

func history(s *suite) {
	historian := optional[warehouse.Historian](s)
	table := spec("id:int64 n:int64", warehouse.InsertOnly, "id")
	files := s.job(table, source(file("a.csv", "id,n\n1,5\n2,five\n,6\n3,7\n4\n")))
	files.MaxRejects = 3
	s.run(files, counts{Inserted: 2, Rejected: 3})
	feed := s.job(table, batches{page("c9", "id,n\n9,9\n"), page("c10", "id,n\n10,10\n")})
	feed.Stream, feed.Options.CommitFiles = "api", 1
	s.run(feed, counts{Inserted: 2})

	marks := answer(s, historian.Bookmarks, "t")
	require.Equal(s, map[string]string{"api": "c10"}, marks)

	commits := answer(s, historian.Commits, warehouse.HistoryRequest{Table: "t", Before: 3, Limit: 1})
	require.Len(s, commits, 1)
	began, _ := commits[0].ID.Began()
	require.Equal(s, began, commits[0].Time.Truncate(time.Second))
	require.Equal(s, warehouse.Commit{Number: 2, ID: commits[0].ID, Stream: "api", Time: commits[0].Time, Cursor: "c9", Counts: counts{Read: 1, Inserted: 1}}, commits[0])

	stored := answer(s, historian.Rejects, warehouse.HistoryRequest{Table: "t"})
	var got []string
	for _, r := range stored {
		require.NotEmpty(s, r.Cause)
		got = append(got, fmt.Sprintf("%d %s %s:%d [%s] %s", r.Commit, r.Stream, r.File, r.Line, r.Column, r.Raw))
	}
	require.Equal(s, []string{"1 files a.csv:3 [n] 2,five", "1 files a.csv:4 [id] ,6", "1 files a.csv:6 [] 4"}, got)
}
