package warehousetest

import (
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/warehouse"
)

func (s *suite) undo(job loader.Job, from int64) loader.RepairResult {
	s.Helper()
	result, err := loader.Undo(s.Context(), s.Warehouse, job, from, loader.RepairOptions{})
	require.NoError(s, err)
	return result
}

func (s *suite) undoRefused(job loader.Job, from int64, words string) {
	s.Helper()
	before := s.state(job.Table.Name, "").Head
	_, err := loader.Undo(s.Context(), s.Warehouse, job, from, loader.RepairOptions{})
	require.ErrorIs(s, err, loader.ErrCannotRepair)
	require.ErrorContains(s, err, words)
	require.Equal(s, before, s.state(job.Table.Name, "").Head)
}

// withBatchID returns the table with a column that says which batch added a row.
func withBatchID(table warehouse.Table) warehouse.Table {
	table.Columns = append(table.Columns[:len(table.Columns):len(table.Columns)], warehouse.Column{Name: "batch", Type: warehouse.String, Fill: warehouse.BatchID})
	return table
}

func undoByBatchID(s *suite) {
	plain := spec("id:int64 n:int64", warehouse.InsertOnly, "id")
	table := withBatchID(plain)
	s.run(s.lenient(plain, "a.csv", "id,n\n1,1\n2,x\n"), counts{Inserted: 1, Rejected: 1})
	s.undoRefused(s.job(plain, nil), 1, "batch-id")

	files := s.lenient(table, "b.csv", "id,n\n1,9\n2,2\n3,3\n4,x\n")
	s.run(files, counts{Inserted: 2, Unchanged: 1, Conflicts: 1, Rejected: 1})
	named := page("c1", "id,n\n5,5\n")
	named.ID = "it's named"
	feed := s.feed(table, batches{named})
	s.run(feed, counts{Inserted: 1})
	s.erase(files, 1, 0, loader.Key{"id": "3"})
	s.undoRefused(files, 4, "cannot be undone")
	s.undoRefused(files, 5, "no commit 5")

	result := s.undo(files, 2)
	require.Equal(s, counts{Removed: 2}, result.Counts)
	require.Len(s, result.Undone, 2)
	s.requireRows(plain, "1|1")
	s.requireRejects(table, "a.csv:3 0")
	require.Empty(s, s.state("t", "api").Cursor)

	s.run(files, counts{Inserted: 1, Filtered: 1, Unchanged: 1, Conflicts: 1, Rejected: 1})
	s.run(feed, counts{Inserted: 1})
	require.Zero(s, s.undo(files, 2).Commits, "it is done already")
	s.undoRefused(files, 1, "the column came later")
	s.requireRows(plain, "1|1", "2|2", "5|5")

	table.Rule = warehouse.Upsert
	s.load(table, "id,n\n1,7\n", counts{Updated: 1})
	s.undoRefused(files, 7, "commit 8 changed")
}

// byName is the job of someone who knows only the table's name.
func (s *suite) byName(table warehouse.Table) loader.Job {
	return s.job(warehouse.Table{Name: table.Name}, nil)
}

// withCompanions returns a table with every kind of companion.
func withCompanions() warehouse.Table {
	table := spec("id:string ver:int64 v:string gone:bool", warehouse.Upsert, "id")
	table.Version, table.Delete.Column, table.History = []string{"ver"}, "gone", true
	table.Children = []warehouse.Child{{Name: "tags", Each: "tags", Columns: columns("tag:string")}}
	return table
}

func undoByHistory(s *suite) {
	const header = "id,ver,v,gone,tags\n"
	table := withCompanions()
	s.run(s.lenient(table, "good.csv", header+"a,1,a,,[1]\nb,1,b,,[2]\nc,5,,true,\n"), counts{Inserted: 2, Unchanged: 1})
	s.run(s.lenient(table, "bad.csv", header+"a,2062,bad,,[]\nb,2062,,true,\nc,2062,bad,,[3]\n"), counts{Inserted: 1, Updated: 1, Deleted: 1})
	believed := time.Now()

	result := s.undo(s.byName(table), 2)
	require.Equal(s, counts{Read: 2, Updated: 1, Inserted: 1, Removed: 1}, result.Counts)
	require.Equal(s, []string{"bad.csv"}, result.UndoneFiles)
	s.requireIn("tags", "id:string tag:string", "a|1", "b|2")

	// The bad versions no longer outrank good ones, and the earlier tombstone is back.
	s.run(s.lenient(table, "bad.csv", header+"a,2,good,,[]\nb,2,good,,[]\nc,4,late,,[]\n"), counts{Updated: 2, Unchanged: 1})
	s.requireIn(table.ViewName(), "id:string v:string", "a|a", "a|good", "b|b", "b|good", "c|late")
	require.ElementsMatch(s, []string{"a|2062|bad|∅", "c|2062|bad|∅"}, s.at(table, warehouse.Moment{KnownAt: believed}))
}

func undoRefusals(s *suite) {
	const header = "id,ver,v,gone,tags\n"
	table := withBatchID(withCompanions())
	table.History = false
	s.load(table, header+"a,1,a,,[1]\n", counts{Inserted: 1})
	s.load(table, header+"b,1,b,,[2]\n", counts{Inserted: 1})
	s.undo(s.byName(table), 2)
	s.requireIn("tags", "id:string tag:string", "a|1")

	s.load(table, header+"z,9,,true,\n", counts{Unchanged: 1})
	s.undoRefused(s.byName(table), 4, "no history") // it left a tombstone
	table.History = true
	s.load(table, header+"a,2,new,,[3]\n", counts{Updated: 1})
	s.undoRefused(s.byName(table), 4, "no history")

	childless := s.newJob(table, header+"a,3,newer,,\n")
	childless.Table.Children, childless.Redefine = nil, true
	s.run(childless, counts{Updated: 1})
	s.undoRefused(s.byName(table), 5, "commit 6 gave up")

	s.load(childless.Table, header+"a,4,newest,,\n", counts{Updated: 1})
	require.NoError(s, s.Drop(s.Context(), "_lading_before_t"))
	s.undoRefused(s.byName(table), 7, "was dropped")
}

func undoOfNewColumns(s *suite) {
	table := warehouse.Table{Name: "t", Keys: []string{"id"}, History: true}
	s.load(table, "id,first\n1,wrong\n", counts{Inserted: 1})
	s.undo(s.byName(table), 1)
	s.load(table, "id,n\n1,1\n", counts{Inserted: 1})
	s.load(table, "id,n,later\n1,1.5,wrong\n", counts{Updated: 1})
	s.undo(s.byName(table), 4)

	// The right files need not have the columns that wrong ones brought, and may.
	s.load(table, "id,n\n2,2\n", counts{Inserted: 1})
	s.load(table, "id,n,later\n3,3,right\n", counts{Inserted: 1})
	s.requireIn("t", "id:int64 n:decimal(38,9) first:string later:string", "1|1.000000000|∅|∅", "2|2.000000000|∅|∅", "3|3.000000000|∅|right")
	s.refused(s.newJob(table, "id,n\n3,4\n"), warehouse.ErrBadInput, "later")
}
