package warehousetest

import (
	"fmt"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/warehouse"
)

func fromTable(s *suite) {
	reader := optional[warehouse.TableReader](s)
	staging := named("staging", spec("ID:string day:date amount:decimal(12,4) at:timestamp doc:json note:string extra:bool", warehouse.Replace))
	deliver := func(rows string) { s.accepted(s.newJob(staging, "id,day,amount,at,doc,note,extra\n"+rows)) }
	target := spec("id:int64 day:date amount:decimal(9,2) at:timestamp doc:json note:string", warehouse.Upsert, "id")
	target.Columns = append(target.Columns,
		warehouse.Column{Name: "city", Type: warehouse.String, Path: "doc.city"},
		warehouse.Column{Name: "source", Type: warehouse.String, Fill: warehouse.Constant, Value: "it's"})
	job := s.job(target, reader.FromTable("", staging.Name))
	_, err := s.try(job)
	require.ErrorIs(s, err, warehouse.ErrInvalidSpec, "the source does not exist")

	staging.AllowEmpty = true
	deliver("1,,,,,,\n")
	deliver("")
	appended := s.job(spec("id:int64", warehouse.Append), job.Source)
	appended.Table.Name = "appended"
	s.run(appended, counts{})

	const one, two = `1,2026-10-03,19.5,2026-07-01T00:30:00Z,"{""city"":""Oslo""}",a\b,true` + "\n", "2,,,,,,\n"
	deliver(one + two + two)
	result := s.run(job, counts{Inserted: 2, Duplicates: 1})
	require.Len(s, result.Notices, 1)
	require.Equal(s, loader.FieldIgnored, result.Notices[0].Kind)
	s.run(job, counts{})
	s.run(appended, counts{Inserted: 3})

	deliver(one + "2,,,,,b,\n3,,,,,,\n")
	s.run(job, counts{Inserted: 1, Updated: 1, Unchanged: 1})
	want := []string{`1|2026-10-03|19.50|2026-07-01T00:30:00Z|{"city":"Oslo"}|a\b|Oslo|it's`, "2|∅|∅|∅|∅|b|∅|it's", "3|∅|∅|∅|∅|∅|∅|it's"}
	s.requireRows(target, want...)
	require.Len(s, s.rows(staging), 3)

	s.refused(appended, loader.ErrAlreadyAppended)

	for _, rows := range []string{"4,,0.125,,,,\n", "4.5,,,,,,\n", "four,,,,,,\n", ",,,,,no key,\n", "4,,,,,x,\n4,,,,,y,\n"} {
		deliver(rows)
		_, err := s.try(job)
		require.ErrorIs(s, err, warehouse.ErrBadInput, rows)
	}
	s.requireRows(target, want...)
}

// fromTableOfText holds a table's text to what a typed load makes of it.
func fromTableOfText(s *suite) {
	reader := optional[warehouse.TableReader](s)
	const types = "n:decimal(20,2) f:float64 ok:bool d:date t:time dt:datetime ts:timestamp j:json"
	const header, good = "n,f,ok,d,t,dt,ts,j\n", "12345678901234567.89,0.1,true,2026-10-03,08:30:00,2026-10-03 08:30:00.5,2026-07-01 00:30:00,[1]\n" +
		"12.0,-2,false,2026-10-03,23:59:59.000001,2026-10-03T08:30:00,2026-07-01T00:30:00-07:00,{}\n"
	staging := spec("n:string f:string ok:string d:string t:string dt:string ts:string j:string", warehouse.Replace)
	typed, target := spec(types, warehouse.Replace), spec(types, warehouse.Replace)
	staging.Name, typed.Name = "staging", "typed"
	job := s.job(target, reader.FromTable("", staging.Name))
	s.load(staging, header+good, counts{Inserted: 2})
	s.load(typed, header+good, counts{Inserted: 2})
	s.run(job, counts{Inserted: 2})
	s.requireRows(target, s.rows(typed)...)

	for _, row := range []string{"0.125,,,,,,,", ",,,2026-10-03 08:30:00,,,,", ",,,03/04/2026,,,,", ",,,,,2026-10-03 08:30:00+02:00,,", ",,,,,,1767225600,", ",,,,,,,{"} {
		s.accepted(s.newJob(staging, fmt.Sprintln(header+row)))
		_, err := s.try(job)
		require.ErrorIs(s, err, warehouse.ErrBadInput, row)
	}
}

// fromTableThatLacks has a source lack a column and a member whose values are stored.
func fromTableThatLacks(s *suite) {
	reader := optional[warehouse.TableReader](s)
	staging, target := spec("id:int64 doc:json", warehouse.Replace), spec("id:int64 note:string", warehouse.Upsert, "id")
	staging.Name, target.Columns = "staging", append(target.Columns, warehouse.Column{Name: "city", Type: warehouse.String, Path: "doc.city"})
	s.load(target, `{"id":1,"note":"a","doc":{"city":"Oslo"}}`+"\n"+`{"id":2,"note":"b","doc":{"city":"Bergen"}}`, counts{Inserted: 2})
	s.load(staging, `{"id":1,"doc":{}}`+"\n"+`{"id":2,"doc":{"city":null}}`, counts{Inserted: 2})

	job := s.job(target, reader.FromTable("", staging.Name))
	job.Table.Update = []string{"city"}
	s.refused(job, loader.ErrMissingField)

	job.Table.Update, job.Table.Partial = nil, true
	s.run(job, counts{Updated: 1, Unchanged: 1})
	s.requireRows(target, "1|a|Oslo", "2|b|∅")
}
