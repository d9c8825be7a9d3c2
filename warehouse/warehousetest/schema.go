package warehousetest

import (
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/warehouse"
)

func newFields(s *suite) {
	inferred, declared := warehouse.Table{Name: "t", Keys: []string{"id"}}, spec("id:int64", warehouse.Upsert, "id")
	s.load(inferred, "id\n1\n", counts{Inserted: 1})

	result := s.load(declared, "id,tag\n2,x\n", counts{Inserted: 1})
	require.Len(s, result.Notices, 1)
	require.Equal(s, loader.FieldIgnored, result.Notices[0].Kind)
	declared.NewFields = warehouse.RefuseFields
	s.refused(s.newJob(declared, "id,tag\n3,x\n"), warehouse.ErrBadInput, `"tag"`)
	require.Len(s, s.describe("t").Columns, 1)

	s.load(inferred, "id,Tag,Price\n4,00501,1.25\n", counts{Inserted: 1})
	all := spec("id:int64 tag:string price:decimal(38,9)", "")
	s.requireRows(all, "1|∅|∅", "2|∅|∅", "4|00501|1.250000000")

	s.refused(s.newJob(inferred, "id,tag,price,extra\n5,x,four,y\n"), warehouse.ErrBadInput, ":2: column price: ")
	require.Len(s, s.describe("t").Columns, 3)
}

func existingTarget(s *suite) {
	table := spec("id:int64 amount:decimal(10,2) note:string", warehouse.InsertOnly, "id")
	s.load(table, "id,amount,note\n1,2.50,a\n", counts{Inserted: 1})
	for _, columns := range []string{"id:int64 amount:float64", "id:string", "id:int64 note:json"} {
		_, err := s.try(s.newJob(spec(columns, warehouse.InsertOnly, "id"), "id\n2\n"))
		require.ErrorIs(s, err, loader.ErrIncompatibleTarget, columns)
	}
	s.load(spec("day:date amount:decimal(5,1) id:int64", warehouse.InsertOnly, "id"), "id,amount,day\n2,1.5,2026-10-03\n", counts{Inserted: 1})
	s.requireRows(spec("id:int64 amount:decimal(10,2) note:string day:date", ""), "1|2.50|a|∅", "2|1.50|∅|2026-10-03")
}

func checks(s *suite) {
	optional[warehouse.Profiler](s)
	day := func(n int) time.Time { return time.Date(2026, 10, n, 0, 0, 0, 0, time.UTC) }
	table := spec("id:int64 at:timestamp late:bool", warehouse.Append, "id")
	table.Grain = warehouse.Daily("at")
	job := s.newJob(table, "id,at,late\n1,2026-10-01T00:00:00Z,true\n1,2026-10-01T23:59:59Z,\n2,2026-10-03T00:30:00Z,true\n3,2026-10-04T23:59:59Z,false\n")
	job.Checks = loader.Checks{From: day(3), To: day(4), UniqueKeys: true, Latest: day(4), NoGaps: true, Flag: "late"}
	require.Equal(s, &loader.CheckReport{Rows: 2, Flagged: 1, Latest: day(4)}, s.run(job, counts{Inserted: 4}).Checks)

	job.Checks = loader.Checks{UniqueKeys: true, Latest: day(5), NoGaps: true, Flag: "late"}
	report, err := loader.Check(s.Context(), s.Warehouse, job)
	require.ErrorIs(s, err, loader.ErrCheckFailed)
	require.Equal(s, loader.CheckReport{Rows: 4, RepeatedKeys: 1, Flagged: 2, Latest: day(4), Missing: []time.Time{day(2)}}, report)
}

func countsView(s *suite) {
	maker := optional[warehouse.ViewMaker](s)
	s.load(spec("id:int64 by_team:json", warehouse.Append), `{"id":1,"by_team":{"sales":2,"it ops":30,"note":"n/a"}}{"id":2,"by_team":{}}{"id":3}`, counts{Inserted: 3})
	view := warehouse.CountsView{Name: "v", Table: "t", Column: "by_team", Keep: []string{"id"}, Value: "team", Count: "n"}
	require.NoError(s, maker.CreateCountsView(s.Context(), view))
	s.requireIn("v", "id:int64 team:string n:int64", "1|sales|2", "1|it ops|30", "1|note|∅")
}
