package warehousetest

import (
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/warehouse"
)

func appendRule(s *suite) {
	table := spec("id:int64 v:string", warehouse.Append)
	s.load(table, "id,v\n1,a\n1,a\n", counts{Inserted: 2})
	s.load(table, "id,v\n1,a\n,b\n", counts{Inserted: 2})
	s.requireRows(table, "1|a", "1|a", "1|a", "∅|b")
}

func insertOnly(s *suite) {
	table := spec("id:int64 day:date v:string", warehouse.InsertOnly, "id", "day")
	table.Grain, table.Conflicts = warehouse.Daily("day"), warehouse.AllowConflicts
	s.load(table, "id,day,v\n1,2026-10-01,first\n1,2026-10-01,second\n1,2026-10-03,a\n", counts{Inserted: 2, Duplicates: 1, Conflicts: 1})
	s.load(table, "id,day,v\n1,2026-10-01,later\n1,2026-10-02,b\n1,2026-10-03,later\n", counts{Inserted: 1, Unchanged: 2, Conflicts: 2})
	s.requireRows(table, "1|2026-10-01|first", "1|2026-10-02|b", "1|2026-10-03|a")
}

func upsert(s *suite) {
	table := spec("id:int64 v:string doc:json", warehouse.Upsert, "id")
	table.AllowMissing = true
	s.load(table, `{"id":1,"v":"old"}{"id":1,"v":"new"}{"id":2}{"id":3,"v":"x"}{"id":4,"doc":{"a":1,"b":2}}{"id":5,"doc":[1]}`, counts{Inserted: 5, Duplicates: 1, Conflicts: 1})
	s.load(table, `{"id":1,"v":"new"}{"id":2,"v":""}{"id":3}{"id":4,"doc":{"b":2, "a":1}}{"id":5,"doc":[2]}{"id":6}`, counts{Inserted: 1, Updated: 3, Unchanged: 2})
	s.requireRows(table, "1|new|∅", "2||∅", "3|∅|∅", `4|∅|{"a":1,"b":2}`, "5|∅|[2]", "6|∅|∅")

	table.Update = []string{"v"}
	s.load(table, `{"id":4,"doc":7}{"id":5,"v":"y","doc":7}`, counts{Updated: 1, Unchanged: 1})
	require.Subset(s, s.rows(table), []string{`4|∅|{"a":1,"b":2}`, "5|y|[2]"})
}

func upsertVersions(s *suite) {
	table := spec("id:int64 seen:date rev:int64 state:string title:string", warehouse.Upsert, "id")
	table.Version, table.Update, table.Conflicts = []string{"seen", "rev"}, []string{"state"}, warehouse.AllowConflicts
	const head = "id,seen,rev,state,title\n"
	s.load(table, head+"7,2026-03-02,1,shut,Cook\n7,2026-03-02,1,tie,Cook\n7,2026-03-01,9,old,Cook\n7,,9,null,Cook\n8,,,a,A\n9,2026-03-02,,a,A\n",
		counts{Inserted: 3, Duplicates: 3, Conflicts: 1})
	s.load(table, head+"7,2026-03-01,5,live,Chef\n8,,,b,B\n9,,5,b,B\n", counts{Unchanged: 3})
	s.load(table, head+"7,2026-03-02,1,same,Chef\n8,,1,c,C\n9,2026-03-02,0,c,C\n", counts{Unchanged: 1, Updated: 2})
	s.requireRows(table, "7|2026-03-02|1|shut|Cook", "8|∅|1|c|A", "9|2026-03-02|0|c|A")
}

func upsertDeletes(s *suite) {
	table := spec("id:int64 rev:int64 op:string", warehouse.Upsert, "id")
	table.Version, table.Delete = []string{"rev"}, warehouse.DeleteMarker{Column: "op", Value: "D"}
	s.load(table, "id,rev,op\n1,2,I\n2,2,\n3,2,I\n4,2,D\n", counts{Inserted: 3, Unchanged: 1})
	s.load(table, "id,rev,op\n1,3,D\n2,1,D\n3,3,\n5,1,I\n6,1,I\n6,2,D\n", counts{Deleted: 1, Updated: 1, Inserted: 1, Unchanged: 2, Duplicates: 1})
	s.requireRows(table, "2|2|∅", "3|3|∅", "5|1|I")
}

func replacePeriods(s *suite) {
	for _, c := range []struct {
		kind  string
		grain warehouse.Grain
		times [4]string // just before a period, its start, its end and just after it
	}{
		{"date", warehouse.Daily("at"), [4]string{"2026-10-01", "2026-10-02", "2026-10-02", "2026-10-03"}},
		{"timestamp", warehouse.Weekly("at"), [4]string{"2026-10-04T23:59:59.999999Z", "2026-10-05T00:00:00Z", "2026-10-11T23:59:59.999999Z", "2026-10-12T00:00:00Z"}},
		{"datetime", warehouse.Monthly("at"), [4]string{"2026-01-31T23:59:59", "2026-02-01T00:00:00", "2026-02-28T23:59:59.999999", "2026-03-01T00:00:00"}},
	} {
		table := spec("at:"+c.kind+" v:string", warehouse.ReplacePeriods)
		table.Name, table.Grain = "by_"+c.kind, c.grain
		before, start, end, after := c.times[0], c.times[1], c.times[2], c.times[3]
		s.load(table, "at,v\n"+before+",a\n"+start+",b\n"+end+",c\n"+after+",d\n", counts{Inserted: 4})
		s.load(table, "at,v\n"+before+",x\n"+after+",y\n", counts{Inserted: 2, Removed: 2})
		s.load(table, "at,v\n"+end+",z\n", counts{Inserted: 1, Removed: 2})
		s.requireRows(table, before+"|x", end+"|z", after+"|y")
	}

	// So many separate periods are not listed one by one.
	table := spec("at:timestamp v:string", warehouse.ReplacePeriods)
	table.Grain = warehouse.Weekly("at")
	weeks := func(step int, weekday time.Duration) (content string) {
		for week := 0; week < 240; week += step {
			content += time.Date(2020, 1, 6+7*week, 0, 0, 0, 0, time.UTC).Add(weekday).Format(time.RFC3339) + ",v\n"
		}
		return "at,v\n" + content
	}
	s.load(table, weeks(1, 0), counts{Inserted: 240})
	s.load(table, weeks(2, 7*24*time.Hour-time.Second), counts{Inserted: 120, Removed: 120})
	require.Subset(s, s.rows(table), []string{"2020-01-12T23:59:59Z|v", "2020-01-13T00:00:00Z|v"})
}

func replace(s *suite) {
	table := spec("id:int64 v:string", warehouse.Replace, "id")
	a, b := file("a", "id,v\n1,x\n"), file("b", "id,v\n2,x\n3,x\n")
	s.run(s.job(table, source(a, b)), counts{Inserted: 3})
	s.run(s.job(table, source(a, b)), counts{})
	table.Conflicts = warehouse.AllowConflicts
	b = file("b", "id,v\n2,first\n2,last\n")
	s.run(s.job(table, source(a, b)), counts{Inserted: 2, Duplicates: 1, Conflicts: 1, Removed: 3})
	s.requireRows(table, "1|x", "2|last")

	s.refused(s.newJob(table, "id,v\n"), loader.ErrShrink, "allow_empty")
	s.requireRows(table, "1|x", "2|last")
	table.AllowEmpty = true
	s.load(table, "id,v\n", counts{Removed: 2})
	s.requireRows(table)
}

// A row may move to another period, where bounds taken from the batch would miss its stored twin.
func grainOutsideKey(s *suite) {
	table := spec("id:int64 day:date", warehouse.Upsert, "id")
	table.Grain = warehouse.Daily("day")
	s.load(table, "id,day\n1,2026-01-01\n2,\n", counts{Inserted: 2})
	s.load(table, "id,day\n1,2026-06-01\n2,2026-06-01\n", counts{Updated: 2})
	s.requireRows(table, "1|2026-06-01", "2|2026-06-01")
}

func exactComparison(s *suite) {
	table := spec("a:int64 b:string v:string x:float64", warehouse.Upsert, "a", "b")
	const others = "a,b,v,x\n9007199254740993,k,v,\n12,3,v,\n5,K,v,\n5,k ,v,\n5,e\u0301,v,\n"
	s.load(table, "a,b,v,x\n9007199254740992,k,a,\n1,23,é,\n5,k,v,NaN\n5,é,v,\n", counts{Inserted: 4})
	s.load(table, others, counts{Inserted: 5})
	s.load(table, others+"9007199254740992,k,A,\n1,23,é ,\n5,k,v,NaN\n5,é,v,\n", counts{Updated: 2, Unchanged: 7})
}

func unknownRuleAndType(s *suite) {
	table := spec("id:int64", warehouse.Append)
	s.load(table, "id\n1\n", counts{Inserted: 1})
	work := warehouse.Work{Table: table, Commit: warehouse.NewCommitID(time.Now()), Began: time.Now()}

	work.Table.Rule = "from-the-future"
	_, err := s.Warehouse.Merge(s.Context(), warehouse.MergeRequest{Work: work, Stream: "s", Head: 1, Cursor: "c"})
	require.ErrorContains(s, err, "from-the-future")

	work.Table = spec("id:geography", warehouse.Append)
	work.Table.Name = "other"
	require.ErrorContains(s, s.Warehouse.Prepare(s.Context(), warehouse.PrepareRequest{Work: work, Target: true}), "geography")
}
