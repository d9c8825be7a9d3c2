package warehousetest

import (
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/warehouse"
)

// installments follows sources that give complete input a part at a time, as REST feeds do.
func installments(s *suite) {
	var feed batches
	follow := func(table warehouse.Table, next warehouse.Batch, want counts, rows ...string) {
		feed = append(feed, next)
		s.run(s.feed(table, feed), want)
		require.Equal(s, next.Cursor, s.state(table.Name, "api").Cursor)
		s.requireRows(table, rows...)
	}
	covering := func(batch warehouse.Batch, days ...int) warehouse.Batch {
		for _, day := range days {
			batch.Covers = append(batch.Covers, time.Date(2026, 10, day, 0, 0, 0, 0, time.UTC))
		}
		return batch
	}
	table := spec("at:date", warehouse.ReplacePeriods)
	table.Grain = warehouse.Daily("at")
	follow(table, covering(page("c1", "at\n2026-10-01\n2026-10-02\n2026-10-03\n"), 1, 2, 3), counts{Inserted: 3}, "2026-10-01", "2026-10-02", "2026-10-03")
	follow(table, covering(page("c2", "at\n2026-10-02\n"), 2, 3), counts{Inserted: 1, Removed: 2}, "2026-10-01", "2026-10-02")
	follow(table, covering(warehouse.Batch{Cursor: "c3"}, 2), counts{Removed: 1}, "2026-10-01")

	follow(table, covering(page("c4", "at\n"+strings.Repeat("2026-10-02\n", 11)), 2), counts{Inserted: 11}, append(slices.Repeat([]string{"2026-10-02"}, 11), "2026-10-01")...)
	for _, emptying := range []warehouse.Batch{{Cursor: "c5"}, page("c5", "at\n2026-10-01\n")} {
		s.refused(s.feed(table, append(feed, covering(emptying, 1, 2))), loader.ErrShrink, "2026-10-02")
	}

	table, feed = spec("id:int64", warehouse.Replace), nil
	table.Name = "whole"
	snapshot := page("c1", "id\n1\n")
	snapshot.Snapshot = true
	follow(table, snapshot, counts{Inserted: 1}, "1")
	follow(table, warehouse.Batch{Cursor: "c2"}, counts{}, "1")
}
