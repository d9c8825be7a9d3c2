package warehousetest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/warehouse"
)

func columns(list string) []warehouse.Column { return spec(list, "").Columns }

// read returns some columns of any table or view.
func (s *suite) read(name, list string) []string {
	s.Helper()
	return s.rows(warehouse.Table{Name: name, Columns: columns(list)})
}

func (s *suite) requireIn(name, list string, want ...string) {
	s.Helper()
	require.ElementsMatch(s, want, s.read(name, list), name)
}

// at returns a table's rows at a moment of its history.
func (s *suite) at(table warehouse.Table, moment warehouse.Moment) []string {
	s.Helper()
	optional[warehouse.HistoryQuerier](s)
	if s.Select == nil {
		s.Skip("the target has no Select")
	}
	query, err := loader.HistorySQL(s.Context(), s.Warehouse, table, moment)
	require.NoError(s, err)
	rows, err := s.Select(s.Context(), query, table.Columns)
	require.NoError(s, err)
	lines, err := text(rows, table)
	require.NoError(s, err)
	return lines
}

// historyOfEachRule asks the log what the table held after each commit.
func historyOfEachRule(s *suite) {
	for seed, table := range modelTables() {
		if table.Rule == warehouse.Append || len(table.Version) > 0 && len(table.Update) > 0 { // a log by versions has rows as they were delivered
			continue
		}
		table.History = true
		m, held := model{table: table}, map[time.Time][]string{time.Now().Add(-time.Second): nil}
		for _, input := range modelCommits(100 + seed) {
			m.load(s, input)
			held[time.Now()] = m.text()
		}
		s.requireRows(table, m.text()...)
		for when, want := range held {
			require.ElementsMatch(s, want, s.at(table, warehouse.Moment{KnownAt: when}), table.Name)
		}
	}
}

func historyOfLoadedTable(s *suite) {
	const spans = "id:int64 v:string _valid_from:int64 _valid_to:int64"
	table := spec("id:int64 ver:int64 v:string gone:bool", warehouse.Upsert, "id")
	table.Version, table.Delete.Column = []string{"ver"}, "gone"
	job := s.newJob(table, "id,ver,v,gone\n1,5,a,\n2,9,,true\n")
	s.run(job, counts{Inserted: 1, Unchanged: 1})

	job.Table.History = true
	s.run(job, counts{})
	s.requireIn(table.ViewName(), spans, "1|a|5|∅")
	require.Zero(s, s.run(job, counts{}).Commits)

	// A spec that forgets to ask for history leaves no gap in it.
	s.load(table, "id,ver,v,gone\n1,7,b,\n1,2,z,\n2,3,late,\n", counts{Updated: 1, Unchanged: 1, Duplicates: 1})
	s.requireIn(table.ViewName(), spans, "1|z|2|5", "1|a|5|7", "1|b|7|∅", "2|late|3|9")

	table.Columns = append(table.Columns, columns("extra:string")...)
	s.load(table, "id,ver,v,gone,extra\n1,8,b,,x\n", counts{Updated: 1})
	require.Subset(s, s.read(table.ViewName(), "extra:string "+spans), []string{"∅|1|b|7|8", "x|1|b|8|∅"})

	require.NoError(s, s.Drop(s.Context(), table.LogName()))
	job = s.newJob(table, "id,ver,v,gone,extra\n1,9,c,,x\n")
	s.refused(job, loader.ErrTargetGone, table.LogName(), "redefine")
	job.Redefine, job.Table.History = true, true
	s.run(job, counts{Updated: 1})
	s.requireIn(table.ViewName(), spans, "1|b|8|9", "1|c|9|∅")
}

func whatStartsARow(s *suite) {
	table := spec("a:string b:string ver:int64 v:string doc:json seen:int64 gone:bool", warehouse.Upsert, "a", "b")
	table.Columns = append(table.Columns, warehouse.Column{Name: "loaded_at", Type: warehouse.Timestamp, Fill: warehouse.LoadTime})
	table.Version, table.Delete.Column, table.History, table.HistoryIgnores = []string{"ver"}, "gone", true, []string{"seen"}
	const head, spans = "a,b,ver,v,doc,seen,gone\n", "a:string b:string v:string seen:int64 _valid_from:int64 _valid_to:int64"

	// Keys that look alike once they are joined, a NULL that a later value must not fill, and a repeated row.
	first := head + "x|,y,5,,\"{\"\"p\"\":1,\"\"q\"\":2}\",1,\nx,|y,5,k,,1,\nx,|y,5,k,,1,\n"
	s.load(table, first, counts{Inserted: 2, Duplicates: 1})
	s.load(table, head+"x|,y,15,,\"{\"\"q\"\":2,\"\"p\"\":1}\",2,\nx,|y,6,,,,true\n", counts{Updated: 1, Deleted: 1})
	s.requireIn(table.ViewName(), spans, "x||y|∅|2|5|∅", "x||y|k|1|5|6")

	// The version that changed nothing was kept, so a late one splits the row. A row returns as it was.
	s.load(table, head+"x|,y,12,B,,3,\nx,|y,8,k,,1,\nx,|y,6,,,,true\n", counts{Inserted: 1, Unchanged: 1, Duplicates: 1})
	s.load(table, first, counts{Unchanged: 2, Duplicates: 1})
	s.requireIn(table.ViewName(), spans, "x||y|∅|1|5|12", "x||y|B|3|12|15", "x||y|∅|2|15|∅", "x||y|k|1|5|6", "x||y|k|1|8|∅")
	require.Len(s, s.read(table.LogName(), "ver:int64"), 6)

	// Other values at a known version are a conflict, and the first stay.
	s.load(table, head+"x|,y,12,C,,3,\n", counts{Unchanged: 1})
	require.Len(s, s.read(table.LogName(), "ver:int64"), 6)
}

func moments(s *suite) {
	table := spec("id:int64 at:timestamp v:string gone:bool", warehouse.Upsert, "id")
	table.Version, table.Delete.Column, table.History = []string{"at"}, "gone", true
	noon := func(day int) time.Time { return time.Date(2026, 10, day, 12, 0, 0, 0, time.UTC) }
	row := func(day int, v string) string {
		return fmt.Sprintf("1,%s,%s,%t\n", noon(day).Format(time.RFC3339), v, v == "")
	}
	values := func(moment warehouse.Moment) (list []string) {
		for _, row := range s.at(table, moment) {
			list = append(list, strings.Split(row, "|")[2])
		}
		return list
	}
	s.load(table, "id,at,v,gone\n"+row(5, "A")+row(15, "A"), counts{Inserted: 1, Duplicates: 1})
	before := time.Now()
	s.load(table, "id,at,v,gone\n"+row(12, "B")+row(20, ""), counts{Deleted: 1, Duplicates: 1})

	require.Empty(s, values(warehouse.Moment{AsOf: noon(5).Add(-time.Microsecond)}))
	require.Equal(s, []string{"A"}, values(warehouse.Moment{AsOf: noon(12).Add(-time.Microsecond)}))
	require.Equal(s, []string{"B"}, values(warehouse.Moment{AsOf: noon(12)}))
	require.Equal(s, []string{"A"}, values(warehouse.Moment{AsOf: noon(12), KnownAt: before}))
	require.Equal(s, []string{"A"}, values(warehouse.Moment{KnownAt: before}))
	require.Empty(s, values(warehouse.Moment{}))

	_, err := loader.HistorySQL(s.Context(), s.Warehouse, table, warehouse.Moment{AsOfVersion: new(int64(3))})
	require.ErrorIs(s, err, warehouse.ErrInvalidSpec)
}

// family returns a spec that has every kind of companion, and a file for it.
func family() (table warehouse.Table, content string) {
	table = withCompanions()
	table.Columns = columns("id:int64 ver:int64 gone:bool")
	return table, "id,ver,gone,tags\n1,5,,\"[\"\"a\"\"]\"\n2,5,true,\n"
}

func companionsStartOver(s *suite) {
	table, content := family()
	job := s.newJob(table, content)
	s.run(job, counts{Inserted: 1, Unchanged: 1})
	before := time.Now()

	job.Table = warehouse.Table{Name: table.Name} // the table knows its companions
	s.startOver(job)
	s.requireIn("tags", "id:int64")
	s.requireIn(table.ViewName(), "id:int64")

	s.load(table, "id,ver,gone,tags\n1,1,,\n2,1,,\n", counts{Inserted: 2})
	s.requireIn(table.ViewName(), "id:int64 _valid_from:int64 _valid_to:int64", "1|1|∅", "2|1|∅")
	require.Equal(s, []string{"1|5|∅"}, s.at(table, warehouse.Moment{KnownAt: before}))
}

// The run that began first commits last. Its entries must still be the later ones.
func historyOfOverlappingRuns(s *suite) {
	table := spec("id:int64 v:string", warehouse.Upsert, "id")
	table.History = true
	s.load(table, "id,v\n1,a\n", counts{Inserted: 1})
	slow, quick := s.newJob(table, "id,v\n1,slow\n"), s.newJob(table, "id,v\n1,quick\n")
	slow.Stream, quick.Stream = "slow", "quick"
	_, err := loader.Run(s.Context(), s.before("Merge", func() { s.run(quick, counts{Updated: 1}) }), slow)
	require.NoError(s, err)

	spans := s.read(table.ViewName(), "v:string _valid_to:timestamp")
	require.Len(s, spans, 3)
	require.Equal(s, []string{"slow|∅"}, slices.DeleteFunc(spans, func(span string) bool { return !strings.HasSuffix(span, null) }))
}

func takenNames(s *suite) {
	for _, name := range []string{"a_changes", "b_history", "c_tags"} {
		other := named(name, spec("id:int64", warehouse.Append))
		s.load(other, "id\n1\n", counts{Inserted: 1})

		table, content := family()
		table.Name, table.Children[0].Name = name[:1], name[:1]+"_tags"
		s.refused(s.newJob(table, content), warehouse.ErrInvalidSpec, name)
		s.requireRows(other, "1")
		require.False(s, s.describe(table.Name).Exists)
	}
}

func changesInPlace(s *suite) {
	table := spec("id:int64 ver:int64 v:string gone:bool", warehouse.Upsert, "id")
	table.Version, table.Delete.Column, table.History, table.SoftDelete = []string{"ver"}, "gone", true, "deleted_at"
	deliver := func(name, rows string) loader.Job {
		return s.job(table, s.inPlaceOrTable(name, "id,ver,v,gone\n"+rows, table.Columns))
	}
	s.run(deliver("changes/1.csv", "1,5,A,false\n1,15,A,false\n2,1,x,false\n3,9,,true\n"), counts{Inserted: 2, Unchanged: 1, Duplicates: 1})
	job := deliver("changes/2.csv", "1,12,B,false\n2,2,,true\n")
	s.run(job, counts{Deleted: 1, Unchanged: 1})
	require.Equal(s, []string{"1|A|false", "2|x|true"}, s.marked(table, "id:int64 v:string"))
	s.requireIn(table.ViewName(), "v:string _valid_from:int64 _valid_to:int64", "A|5|12", "B|12|15", "A|15|∅", "x|1|2")

	job.Reload, job.Table.Children = true, []warehouse.Child{{Name: "tags", Each: "tags"}}
	s.refused(job, warehouse.ErrInvalidSpec, "children")
	job.Table.Children, job.Table.Partial, job.Table.KeepMarker = nil, true, "?"
	s.refused(job, warehouse.ErrInvalidSpec, "keep_marker")
}
