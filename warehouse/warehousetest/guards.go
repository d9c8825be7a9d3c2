package warehousetest

import (
	"fmt"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/warehouse"
)

func rememberedKeys(s *suite) {
	const columns = "id:int64 day:date v:string"
	s.load(spec(columns, warehouse.Upsert, "id", "day"), "id,day,v\n1,2026-01-01,a\n1,2026-01-02,b\n", counts{Inserted: 2})
	job := s.newJob(spec(columns, warehouse.Upsert, "id"), "id,day,v\n2,2026-01-03,c\n")
	s.refused(job, loader.ErrRedefined, "[id, day]", "[id]", "redefine")
	job.Redefine = true
	s.refused(job, loader.ErrRepeatedKey)

	job.Table.Keys = []string{"day"}
	s.run(job, counts{Inserted: 1})
	job.Redefine = false
	s.run(job, counts{})
	s.requireRows(job.Table, "1|2026-01-01|a", "1|2026-01-02|b", "2|2026-01-03|c")
}

// Rows that were appended share a key, and the table is told to forget that.
func repeatedStoredKeys(s *suite) {
	table := spec("id:int64 v:string", warehouse.Append)
	s.load(table, "id,v\n1,a\n1,b\n2,c\n", counts{Inserted: 3})
	work := warehouse.Work{Table: table, Commit: warehouse.NewCommitID(time.Now()), Began: time.Now()}
	answer(s, s.Warehouse.Merge, warehouse.MergeRequest{Work: work, Stream: "s", Head: 1, Definition: "{}"})

	table.Rule, table.Keys = warehouse.Upsert, []string{"id"}
	s.refused(s.newJob(table, "id,v\n1,x\n2,c\n"), loader.ErrRepeatedKey)
	s.requireRows(table, "1|a", "1|b", "2|c")
}

func copies(s *suite) {
	table, content := spec("id:int64", warehouse.Append), "id\n1\n"
	s.run(s.job(table, source(file("in/a.csv", content))), counts{Inserted: 1})
	require.Equal(s, 1, s.run(s.job(table, source(file("drop/a.csv", content), file("drop/b.csv", "id\n2\n"))), counts{Inserted: 1}).FilesSkipped)

	resent := s.job(table, source(file("resent.csv", content)))
	s.refused(resent, loader.ErrCopy, "resent.csv", "a.csv", "copies")
	resent.Table.Copies = warehouse.SkipCopies
	s.run(resent, counts{})

	// The guard is in the transaction, so that of two runs with one content only one commits.
	slow, fast := s.job(table, source(file("slow.csv", "id\n3\n"))), s.job(table, source(file("fast.csv", "id\n3\n")))
	require.ErrorIs(s, s.overtake(slow, fast), loader.ErrCopy)
	s.requireRows(table, "1", "2", "3")
}

func lateFiles(s *suite) {
	table := spec("id:int64 v:string", warehouse.Upsert, "id")
	monday, tuesday := file("31-12-2025.csv", "id,v\n1,mon\n2,typo\n"), file("01-01-2026.csv", "id,v\n1,tue\n")
	s.run(s.job(table, source(tuesday, monday)), counts{Inserted: 2, Duplicates: 1, Conflicts: 1})
	monday = file(monday.ID, "id,v\n1,mon\n2,fixed\n")
	s.refused(s.job(table, source(monday)), loader.ErrOutOfOrder, monday.ID, tuesday.ID, "reload")
	s.run(s.job(table, source(monday, tuesday)), counts{Updated: 1, Unchanged: 1, Duplicates: 1, Conflicts: 1})
	s.run(s.job(table, source(file("30-12-2025.csv", "id,v\n3,new\n"))), counts{Inserted: 1})
	s.requireRows(table, "1|tue", "2|fixed", "3|new")
}

func conflicts(s *suite) {
	table := spec("id:int64 doc:json", warehouse.InsertOnly, "id")
	job := s.job(table, source(file("a.jsonl", `{"id":1,"doc":{"a":1,"b":2}}`+"\n"+`{"id":1,"doc":{"b":2,"a":1}}`+"\n"+`{"id":2,"doc":1}`+"\n"+`{"id":2,"doc":2}`+"\n")))
	s.refused(job, loader.ErrRowsDiffer, "a.jsonl:3", "a.jsonl:4", "conflicts")
	job.Table.Conflicts = warehouse.AllowConflicts
	s.run(job, counts{Inserted: 2, Duplicates: 2, Conflicts: 1})

	result := s.run(s.job(table, source(file("b.json", `[{"id":2,"doc":1},{"id":1,"doc":7}]`))), counts{Unchanged: 2, Conflicts: 1})
	require.Contains(s, result.Notices[0].Text, "b.json, record 2")
	table.Conflicts = warehouse.RefuseConflicts
	s.refused(s.newJob(table, `{"id":2,"doc":8}`), loader.ErrRowsDiffer)

	versioned := spec("id:int64 at:timestamp v:string", warehouse.Upsert, "id")
	versioned.Name, versioned.Version = "u", []string{"at"}
	s.load(versioned, "id,at,v\n1,2026-01-01T00:00:00.000000100Z,old\n", counts{Inserted: 1})
	s.refused(s.newJob(versioned, "id,at,v\n1,2026-01-01T00:00:00.000000200Z,new\n"), loader.ErrRowsDiffer, "nanoseconds")
}

func absentFields(s *suite) {
	table := spec("id:int64 rev:int64 name:string doc:json gone:bool", warehouse.Upsert, "id")
	table.Version, table.Delete.Column = []string{"rev"}, "gone"
	s.load(table, `{"id":1,"rev":5,"name":"a","doc":[1]}{"id":2,"rev":5,"name":"b"}{"id":3,"rev":5,"doc":3}`, counts{Inserted: 3})
	s.refused(s.newJob(table, `{"id":1,"rev":6,"name":"aa"}`), loader.ErrMissingField, "column doc", "partial", "allow_missing")
	s.refused(s.newJob(table, `{"id":4,"rev":1,"name":"d"}{"id":4,"rev":2}`), loader.ErrMissingField, "column name")

	// Nothing is erased by a row that is stale, that has nothing to lose, or that follows a delete.
	s.load(table, `{"id":1,"rev":4}{"id":2,"rev":6,"name":"bb"}{"id":3,"rev":6,"gone":true}{"id":3,"rev":7,"name":"c"}`, counts{Updated: 2, Unchanged: 1, Duplicates: 1})

	table.Partial = true
	s.load(table, `{"id":1,"rev":3,"name":"stale"}{"id":1,"rev":6}{"id":2,"rev":7,"doc":{"a":1}}{"id":2,"rev":8,"name":null}`, counts{Updated: 2, Duplicates: 2, Conflicts: 1})
	s.requireRows(table, "1|6|a|[1]|∅", `2|8|∅|{"a":1}|∅`, "3|7|c|∅|∅")
}

func backfill(s *suite) {
	job := s.job(spec("id:int64 a:string", warehouse.InsertOnly, "id"), source(file("f.csv", "id,a,b\n1,,x\n")))
	s.run(job, counts{Inserted: 1})
	job.Table = spec("id:int64 a:string b:string", warehouse.InsertOnly, "id")
	require.Equal(s, loader.FileOutdated, s.run(job, counts{}).Notices[0].Kind)
	job.Source, job.Reload = source(file("f.csv", "id,a,b\n1,restated,x\n")), true
	s.run(job, counts{Updated: 1, Conflicts: 1})
	s.requireRows(job.Table, "1|∅|x")
}

func numbered(rows int, day string) string {
	var content strings.Builder
	for id := range rows {
		fmt.Fprintf(&content, "%d,%s\n", id, day)
	}
	return content.String()
}

func shrinking(s *suite) {
	const head = "id,day\n"
	table := spec("id:int64 day:date", warehouse.Replace, "id")
	s.load(table, head+numbered(40, "2026-10-01"), counts{Inserted: 40})
	cut := s.newJob(table, head+strings.Repeat(numbered(19, "2026-10-01"), 2))
	s.refused(cut, loader.ErrShrink, "from 40 rows to 19", "allow-shrink")
	cut.AllowShrink = true
	s.run(cut, counts{Inserted: 19, Duplicates: 19, Removed: 40})
	s.load(table, head+numbered(9, "2026-10-01"), counts{Inserted: 9, Removed: 19})

	table = spec("id:int64 day:date", warehouse.ReplacePeriods)
	table.Name, table.Grain = "u", warehouse.Daily("day")
	s.load(table, head+numbered(40, "2026-10-01"), counts{Inserted: 40})
	s.refused(s.newJob(table, head+numbered(40, "2026-10-02")+"99,2026-10-01\n"), loader.ErrShrink, "day 2026-10-01", "from 40 rows to 1")
	require.Equal(s, loader.PeriodShrank, s.load(table, head+numbered(20, "2026-10-01"), counts{Inserted: 20, Removed: 40}).Notices[0].Kind)
}

func rejectedTwins(s *suite) {
	table := spec("id:int64 day:date n:int64", warehouse.ReplacePeriods, "id", "day")
	table.Grain = warehouse.Daily("day")
	rejecting := func(content string) loader.Job {
		job := s.newJob(table, "id,day,n\n"+strings.ReplaceAll(content, "D", "2026-10-01"))
		job.MaxRejects = 5
		return job
	}
	s.run(rejecting("1,D,1\n2,D,2\n3,D,3\n4,D,4\nx,D,5\n"), counts{Inserted: 4, Rejected: 1})
	s.run(rejecting("1,D,11\n2,D,bad\n3,D,bad\n3,D,33\n"), counts{Inserted: 2, Rejected: 2, Removed: 3})
	s.refused(rejecting("1,D,12\ntwo,D,2\n"), loader.ErrShrink, ":3: column id")
	s.requireRows(table, "1|2026-10-01|11", "2|2026-10-01|2", "3|2026-10-01|33")
}

func deliveries(s *suite) {
	table := spec("day:date n:int64", warehouse.ReplacePeriods)
	table.Grain = warehouse.Daily("day")
	first, second := file("2026-01-02.csv", "day,n\n2026-01-01,1\n2026-01-02,2\n"), file("2026-01-03.csv", "day,n\n2026-01-02,22\n2026-01-03,3\n")
	s.run(s.job(table, source(second, first)), counts{Inserted: 3, Duplicates: 1})

	// The later delivery keeps its period after it has left the source.
	s.run(s.job(table, source(file(first.ID, "day,n\n2026-01-01,11\n2026-01-02,2\n"))), counts{Inserted: 1, Duplicates: 1, Removed: 1})
	s.requireRows(table, "2026-01-01|11", "2026-01-02|22", "2026-01-03|3")

	s.refused(s.job(table, source(file("w1.csv", "day,n\n2026-02-01,1\n"), file("w2.csv", "day,n\n2026-02-01,2\n"))), loader.ErrOutOfOrder, "w1.csv", "w2.csv", "overlap")
	s.run(s.job(table, source(file("part-1.csv", "day,n\n2026-02-01,1\n"), file("part-2.csv", "day,n\n2026-02-01,2\n"))), counts{Inserted: 2})
}

func localDays(s *suite) {
	table := spec("at:timestamp n:int64", warehouse.ReplacePeriods)
	table.Grain = warehouse.Daily("at")
	const first = "at,n\n2026-03-07T08:00:00-05:00,1\n2026-03-07T23:59:59-05:00,2\n2026-03-09T00:00:00-04:00,3\n"
	s.refused(s.newJob(table, first), warehouse.ErrBadInput, "grain.zone")
	table.Grain.Zone = "America/New_York"
	s.load(table, first, counts{Inserted: 3})
	s.load(table, "at,n\n2026-03-08T00:00:00-05:00,4\n2026-03-08T23:59:59-04:00,5\n", counts{Inserted: 2})
	s.load(table, "at,n\n2026-03-08T12:00:00Z,6\n", counts{Inserted: 1, Removed: 2})
	s.requireRows(spec("n:int64", ""), "1", "2", "3", "6")
}

// Two regions' streams would take each other's periods.
func periodsOfAnotherStream(s *suite) {
	table := spec("day:date region:string", warehouse.ReplacePeriods)
	table.Grain = warehouse.Grain{Column: "day", Unit: warehouse.Month}
	deliver := func(stream, day string) loader.Job {
		job := s.job(table, source(file(stream+"/"+day+".csv", "day,region\n"+day+","+stream+"\n")))
		job.Stream = stream
		return job
	}
	s.run(deliver("eu", "2026-01-31"), counts{Inserted: 1})
	s.run(deliver("us", "2026-02-01"), counts{Inserted: 1})
	job := deliver("us", "2026-01-01")
	s.refused(job, loader.ErrRedefined, `"eu"`, `"us"`, "2026-01-01")
	s.requireRows(table, "2026-01-31|eu", "2026-02-01|us")

	job.Redefine = true
	s.run(job, counts{Inserted: 1, Removed: 1})
	job = deliver("eu", "2026-02-28")
	s.refused(job, loader.ErrRedefined, "2026-02-01")
	job.Table.Overlap = warehouse.LatestOverlap
	s.run(job, counts{Inserted: 1, Removed: 1})
	s.requireRows(table, "2026-01-01|us", "2026-02-28|eu")
}
