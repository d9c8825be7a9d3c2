package warehousetest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

func (s *suite) erase(job loader.Job, rows, rejects int64, keys ...loader.Key) {
	s.Helper()
	result, err := loader.Erase(s.Context(), s.Warehouse, job, keys, loader.RepairOptions{})
	require.NoError(s, err)
	require.Equal(s, [2]int64{rows, rejects}, [2]int64{result.Removed, result.RejectsDeleted})
	require.Equal(s, loader.BeyondReach, result.Notices[0].Kind)
}

// requireUnrecorded fails if the table's commits or rejects hold a word.
func (s *suite) requireUnrecorded(table warehouse.Table, word string) {
	s.Helper()
	repairer, req := optional[warehouse.Repairer](s), warehouse.HistoryRequest{Table: table.Name}
	commits := answer(s, repairer.Commits, req)
	rejects := answer(s, repairer.Rejects, req)
	require.NotContains(s, fmt.Sprintf("%#v %#v", commits, rejects), word)
}

func erase(s *suite) {
	table := spec("person:string day:date n:int64", warehouse.InsertOnly, "person", "day")
	job := s.lenient(table, "a.csv", `person,day,n
ann-47,2026-10-01,1
ann-47,2026-10-02,2
ann-47,2026-10-03,x
ann-47,never,4
ann-47,too few
ann-470,2026-10-01,6
ann-470,2026-10-02,x
ann-470,too few
`)
	s.run(job, counts{Inserted: 3, Rejected: 5})
	_, err := loader.Erase(s.Context(), s.Warehouse, job, []loader.Key{{"n": "1"}}, loader.RepairOptions{})
	require.ErrorIs(s, err, loader.ErrCannotRepair)

	s.erase(job, 2, 3, loader.Key{"Person": "ann-47"})
	s.requireRows(table, "ann-470|2026-10-01|6")
	s.requireRejects(table, "a.csv:8 0", "a.csv:9 0")

	job.Reload = true
	s.run(job, counts{Filtered: 4, Unchanged: 1, Rejected: 3})
	s.startOver(job)
	s.run(job, counts{Filtered: 4, Inserted: 1, Rejected: 3})
	s.requireRows(table, "ann-470|2026-10-01|6")
	s.requireUnrecorded(table, "ann-47,")
}

// eraseByEveryType holds the digests that the warehouse takes to those of the loader.
func eraseByEveryType(s *suite) {
	table := spec("s:string i:int64 whole:decimal(9,2) part:decimal(2,2) wide:decimal(30,4) b:bool d:date t:time dt:datetime ts:timestamp y:bytes", warehouse.Append)
	var header []string
	for _, c := range table.Columns {
		header = append(header, c.Name)
	}
	rows := []string{
		"größe \\ 😀,-7,100.00,-0.50,-12345678901234567890.1200,true,1969-12-31,01:02:03.5,0001-01-01 00:00:00,2026-10-01T12:00:00.25+02:00,/wA=",
		"it's,0,0,0,0.0001,false,9999-12-31,00:00:00,2026-10-01 01:02:03.000004,1960-01-01T00:00:00Z,YQ==",
	}
	var keys []loader.Key
	for n, row := range rows {
		keys = append(keys, loader.Key{})
		for i, value := range strings.Split(row, ",") {
			keys[n][header[i]] = value
		}
	}
	content := strings.Join(header, ",") + "\n" + strings.Join(rows, "\n") + "\n" + strings.Replace(rows[1], "it's", "stays", 1) + "\n"
	job := s.newJob(table, content)
	s.run(job, counts{Inserted: 3})
	s.erase(job, 2, 0, keys...)
	s.load(table, content+"\n", counts{Filtered: 2, Inserted: 1})
}

func eraseInPlace(s *suite) {
	table := spec("id:int64 day:date v:string", warehouse.Upsert, "id", "day")
	job := s.newJob(table, "id,day,v\n1,2026-10-01,a\n")
	s.run(job, counts{Inserted: 1})
	s.erase(job, 1, 0, loader.Key{"id": "01", "day": "2026-10-01"})

	job.Source = s.inPlaceOrTable("erase/a.csv", "id,day,v\n1,2026-10-01,b\n1,2026-10-02,b\n", table.Columns)
	s.run(job, counts{Filtered: 1, Inserted: 1})
	s.requireRows(table, "1|2026-10-02|b")
}

func eraseFromCompanions(s *suite) {
	const header = "id,ver,v,gone,tags\n"
	table := withCompanions()
	table.Columns[0].Mask = warehouse.HashMask
	job := func(id, content string) loader.Job {
		job := s.lenient(table, id, header+content)
		job.MaskKey = secret.New("key")
		return job
	}
	requireKeys := func(want int, tables ...string) {
		s.Helper()
		for _, name := range tables {
			require.Len(s, slices.Compact(s.read(name, "id:string")), want, name)
		}
	}
	first := job("a.csv", "ann,1,,true,\nbob,1,,true,\ncy,1,,true,\n")
	s.run(first, counts{Unchanged: 3})
	s.run(job("b.csv", "ann,2,a,,[1]\nbob,2,b,,[2]\ncy,2,c,,[3]\nann,x,a,,[1]\n"), counts{Inserted: 3, Rejected: 1})
	last := job("c.csv", "ann,3,a,,[4]\nbob,3,b,,[5]\ncy,3,c,,[6]\n")
	s.run(last, counts{Updated: 3})

	_, err := loader.Erase(s.Context(), s.Warehouse, s.byName(table), []loader.Key{{"id": "ann"}}, loader.RepairOptions{})
	require.ErrorContains(s, err, "MaskKey")
	s.erase(first, 1, 1, loader.Key{"id": "ann"})
	requireKeys(2, "t", "tags", "t_changes", "_lading_tombstones_t", "_lading_before_t", "_lading_before_tags", "_lading_before__lading_tombstones_t")

	s.undo(first, 3)
	requireKeys(2, "t", "tags")
	s.run(last, counts{Updated: 2, Filtered: 1})

	// The log outlives a start over.
	s.startOver(first)
	s.erase(first, 0, 0, loader.Key{"id": "bob"})
	requireKeys(1, "t_changes")
	s.run(last, counts{Inserted: 1, Filtered: 2})

	last.MaskKey, last.Redefine, last.Reload = secret.New("another"), true, true
	s.refused(last, warehouse.ErrInvalidSpec, "erase them again")
}
