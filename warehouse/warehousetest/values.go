package warehousetest

import (
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/internal/edges"
	"github.com/lading-go/lading/warehouse"
)

func everyType(s *suite) {
	table, content, cells := edges.Table("t")
	rows, want := int64(len(cells)), []string(nil)
	for _, row := range cells {
		want = append(want, strings.Join(row, "|"))
	}
	s.load(table, content, counts{Inserted: rows})
	s.requireRows(table, want...)
	s.load(table, content, counts{Unchanged: rows})

	// The stored columns alone must describe the same table.
	s.load(warehouse.Table{Name: "t", Keys: []string{"id"}}, content, counts{Unchanged: rows})

	keyed := named("keyed", spec("s:string n:decimal(9,2) b:bool d:date tm:time dt:datetime ts:timestamp raw:bytes v:int64", warehouse.Upsert, "s", "n", "b", "d", "tm", "dt", "ts", "raw"))
	const head, key = "s,n,b,d,tm,dt,ts,raw,v\n", ",1.5,true,2026-01-02,03:04:05,2026-01-02 03:04:05,2026-01-02T03:04:05Z,AP8K,"
	s.load(keyed, head+"a"+key+"1\nA"+key+"1\na "+key+"1\n", counts{Inserted: 3})
	s.load(keyed, head+"a"+key+"2\nA"+key+"1\n", counts{Updated: 1, Unchanged: 1})
}

func awkwardText(s *suite) {
	const hostile = `'); drop table "order"; -- \' ` + "`$$ ? :1 @x {a} %s\n/*"
	table := warehouse.Table{Name: "order", Keys: []string{"id"}}
	f := file(hostile+".csv", "id,select,group,a::b,t,s,Größe\n1,\""+strings.ReplaceAll(hostile, `"`, `""`)+"\",x,y,z,w,m\n")
	job := s.job(table, batches{{Files: []warehouse.File{f}, Cursor: hostile, Meta: map[string]string{hostile: hostile}}})
	job.Stream = hostile
	s.run(job, counts{Inserted: 1})

	table.Columns = spec("id:int64 select:string group:string a_b:string t:string s:string größe:string", "").Columns
	s.requireRows(table, "1|"+hostile+"|x|y|z|w|m")
	state := s.state("order", hostile, f.ID)
	require.Equal(s, hostile, state.Cursor)
	require.Equal(s, f.Version, state.Files[f.ID].Version)
	s.load(table, "id,select,group,a::b,t,s,Größe\n1,,x,y,z,w,m\n", counts{Updated: 1})
	if historian, ok := s.Warehouse.(warehouse.Historian); ok {
		commits := answer(s, historian.Commits, warehouse.HistoryRequest{Table: "order", Stream: hostile})
		require.Len(s, commits, 1)
		require.Equal(s, map[string]string{hostile: hostile}, commits[0].Meta)
	}

	spaced := named("spaced", spec("", warehouse.InsertOnly, "Order Id"))
	spaced.Columns = []warehouse.Column{{Name: "Order Id", Type: warehouse.Int64}, {Name: "c1_order_id", Type: warehouse.Int64}}
	s.load(spaced, "order_id,c1_order_id\n1,7\n2,7\n", counts{Inserted: 2})
	s.load(spaced, "ORDER ID,c1_order_id\n1,8\n", counts{Unchanged: 1, Conflicts: 1})
}

func fills(s *suite) {
	table := warehouse.Table{Name: "t", Keys: []string{"id"}, Columns: []warehouse.Column{
		{Name: "id", Type: warehouse.Int64, Position: 1},
		{Name: "label", Type: warehouse.String, Field: "name"},
		{Name: "city", Type: warehouse.String, Path: "offices[1].city"},
		{Name: "batch", Type: warehouse.String, Fill: warehouse.BatchID},
		{Name: "origin", Type: warehouse.String, Fill: warehouse.FileName},
		{Name: "line", Type: warehouse.Int64, Fill: warehouse.LineNumber},
		{Name: "day", Type: warehouse.Date, Fill: warehouse.PathPart, Pattern: `(\d{4})/(\d\d)/(\d\d)`},
		{Name: "vendor", Type: warehouse.String, Fill: warehouse.Constant, Value: "acme"},
	}}
	stamped := table
	stamped.Columns = append(stamped.Columns, warehouse.Column{Name: "loaded_at", Type: warehouse.Timestamp, Fill: warehouse.LoadTime})
	stamps := spec("id:int64 loaded_at:timestamp", "")
	load := func(batch, name, second string, want counts) {
		content := "key,name,offices\n1,\"a\nb\",\"[{},{\"\"city\"\":\"\"Oslo\"\"}]\"\n2," + second + ",\n"
		s.run(s.job(stamped, batches{{ID: batch, Files: []warehouse.File{file("2026/10/03/"+name, content)}}}), want)
	}
	before := time.Now().Truncate(time.Microsecond)
	load("b1", "a.csv", "x", counts{Inserted: 2})
	first := s.rows(stamps)
	loadedAt, err := time.Parse(time.RFC3339, strings.TrimPrefix(first[0], "1|"))
	require.NoError(s, err)
	require.WithinRange(s, loadedAt, before, time.Now())

	load("b2", "b.csv", "y", counts{Unchanged: 1, Updated: 1})
	s.requireRows(table, "1|a\nb|Oslo|b1|2026/10/03/a.csv|2|2026-10-03|acme", "2|y|∅|b2|2026/10/03/b.csv|4|2026-10-03|acme")
	second := s.rows(stamps)
	require.Equal(s, first[0], second[0], "a row that does not change keeps its load time")
	require.NotEqual(s, first[1], second[1])
}
