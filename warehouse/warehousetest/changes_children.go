package warehousetest

import (
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/warehouse"
)

func children(s *suite) {
	const items = "id:int64 position:int64 sku:string price:decimal(38,2) parts:json"
	table := spec("id:int64 gone:bool", warehouse.Upsert, "id")
	table.Delete.Column, table.Children = "gone", []warehouse.Child{
		{Name: "items", Each: "order.lines", Columns: columns("sku:string price:decimal(38,2) parts:json")},
		{Name: "tags", Each: "tags", Columns: columns("tag:string")},
	}
	const first = `{"id":1,"tags":["x",null],"order":{"lines":[{"sku":"a","price":12345678901234567.89,"parts":[1,2]},{"sku":"b"}]}}`
	s.load(table, first+`{"id":2,"tags":["y"],"order":{"lines":[{"sku":"c"}]}}{"id":3,"tags":["z"],"order":{"lines":[]}}`, counts{Inserted: 3})
	s.requireIn("items", items, "1|1|a|12345678901234567.89|[1,2]", "1|2|b|∅|∅", "2|1|c|∅|∅")
	s.requireIn("tags", "id:int64 position:int64 tag:string", "1|1|x", "1|2|∅", "2|1|y", "3|1|z")

	// No child comes in, and some must go.
	s.load(table, `{"id":2,"tags":[],"order":{"lines":null}}{"id":3,"gone":true}`, counts{Updated: 1, Deleted: 1})
	s.load(table, first, counts{Unchanged: 1})
	s.load(table, strings.Replace(first, `"x",null`, `null,"x"`, 1), counts{Updated: 1})
	s.requireIn("tags", "id:int64 position:int64 tag:string", "1|1|∅", "1|2|x")

	job := s.newJob(table, `{"id":1,"tags":["new"],"order":{"lines":[{"sku":"a"},{"price":1.005}]}}{"id":4,"tags":["w"],"order":{"lines":[]}}`)
	s.refused(job, warehouse.ErrBadInput, "order.lines[1].price")
	job.MaxRejects = 1
	s.run(job, counts{Inserted: 1, Rejected: 1})
	s.requireIn("tags", "id:int64 tag:string", "1|∅", "1|x", "4|w")
	s.requireIn("items", "id:int64 sku:string", "1|a", "1|b")

	// A record without the list does not say that it is empty.
	s.refused(s.newJob(table, `{"id":4,"order":{"lines":[]}}`), loader.ErrMissingField, "tags")
	table.Children = table.Children[:1]
	s.refused(s.newJob(table, first), loader.ErrRedefined, "tags")
}

func inferredChildren(s *suite) {
	table := warehouse.Table{Name: "t", Keys: []string{"id"}, Children: []warehouse.Child{{Name: "items", Each: "lines"}, {Name: "tags", Each: "tags"}}}
	s.load(table, `{"id":1,"lines":[],"tags":[]}`, counts{Inserted: 1})
	s.load(table, `{"id":2,"lines":[{"id":7,"Unit Price":1.5,"parts":[{"a":1}]}],"tags":[3,4]}`, counts{Inserted: 1})
	s.load(table, `{"id":3,"lines":[{"id":8,"note":"new"}],"tags":[]}`, counts{Inserted: 1})
	s.requireIn("items", "id:int64 position:int64 child_id:int64 unit_price:decimal(38,9) parts:json note:string", `2|1|7|1.500000000|[{"a":1}]|∅`, "3|1|8|∅|∅|new")
	s.requireIn("tags", "id:int64 value:int64", "2|3", "2|4")
	require.Len(s, s.describe(table.Name).Columns, 1)
}

func childrenUnderEachRule(s *suite) {
	for rule, c := range map[warehouse.Rule]struct {
		second counts
		tags   []string
	}{
		warehouse.InsertOnly:     {counts{Inserted: 1, Unchanged: 1}, []string{"1|a", "2|b", "3|c", "4|d"}},
		warehouse.Upsert:         {counts{Inserted: 1, Updated: 1}, []string{"1|new", "2|b", "3|c", "4|d"}},
		warehouse.ReplacePeriods: {counts{Inserted: 2, Removed: 2}, []string{"1|new", "3|c", "4|d"}},
		warehouse.Replace:        {counts{Inserted: 2, Removed: 3}, []string{"1|new", "4|d"}},
	} {
		table := spec("id:int64 day:date", rule, "id", "day")
		table.Name, table.Grain = strings.ReplaceAll(string(rule), "-", "_"), warehouse.Daily("day")
		table.Children = []warehouse.Child{{Name: table.Name + "_tags", Each: "tags", Columns: columns("tag:string")}}
		s.load(table, `{"id":1,"day":"2026-10-01","tags":["a"]}{"id":2,"day":"2026-10-01","tags":["b"]}{"id":3,"day":"2026-10-02","tags":["c"]}`, counts{Inserted: 3})
		s.load(table, `{"id":1,"day":"2026-10-01","tags":["new"]}{"id":4,"day":"2026-10-01","tags":["d"]}`, c.second)
		s.requireIn(table.Children[0].Name, "id:int64 tag:string", c.tags...)
	}

	// Children that are declared later get their rows from a reload.
	table := spec("id:int64", warehouse.InsertOnly, "id")
	job := s.newJob(table, `{"id":1,"tags":["a"]}`)
	s.run(job, counts{Inserted: 1})
	job.Reload, job.Table.Children = true, []warehouse.Child{{Name: "tags", Each: "tags"}}
	s.run(job, counts{Unchanged: 1})
	s.run(job, counts{Unchanged: 1})
	s.requireIn("tags", "id:int64 value:string", "1|a")
}

func reloadFillsUnderVersions(s *suite) {
	table := spec("id:int64 ver:int64 a:string", warehouse.Upsert, "id")
	table.Version, table.History = []string{"ver"}, true
	table.Children = []warehouse.Child{{Name: "items", Each: "items", Columns: columns("sku:string")}}
	job := s.newJob(table, `{"id":1,"ver":1,"a":"a","b":"b","items":[{"sku":"x","n":2}]}{"id":2,"ver":1,"a":"old","b":"old","items":[{"sku":"old","n":3}]}`)
	s.run(job, counts{Inserted: 2})
	s.load(table, `{"id":2,"ver":2,"a":"new","items":[{"sku":"new"}]}`, counts{Updated: 1})

	job.Table.Columns = columns("id:int64 ver:int64 a:string b:string")
	job.Table.Children = []warehouse.Child{{Name: "items", Each: "items", Columns: columns("sku:string n:int64")}}
	job.Reload = true
	s.run(job, counts{Updated: 1, Unchanged: 1})
	s.requireRows(job.Table, "1|1|a|b", "2|2|new|∅")
	s.requireIn("items", "id:int64 sku:string n:int64", "1|x|2", "2|new|∅")

	s.refused(s.newJob(job.Table, `{"id":1,"ver":2,"a":"a","b":"b","items":[{"code":"x","n":2}]}`), loader.ErrMissingField, "items.sku", "items.code")

	optional[warehouse.Repairer](s)
	s.undo(job, 3)
	s.requireRows(job.Table, "1|1|a|∅", "2|2|new|∅")
	s.requireIn("items", "id:int64 sku:string n:int64", "1|x|∅", "2|new|∅")
}

func childOfAnother(s *suite) {
	table := spec("id:int64", warehouse.Upsert, "id")
	table.Children = []warehouse.Child{{Name: "items", Each: "items", Columns: columns("sku:string")}}
	s.load(table, `{"id":1,"items":[]}`, counts{Inserted: 1})
	table.Name = "other"
	s.refused(s.newJob(table, `{"id":1,"items":[{"sku":"x"}]}`), warehouse.ErrInvalidSpec, "items")
}
