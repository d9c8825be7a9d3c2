package warehousetest

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/warehouse"
)

// requireTypes takes them as "id:int64 v:string", in any order.
func (s *suite) requireTypes(table, want string) {
	s.Helper()
	description := s.describe(table)
	var types []string
	for _, c := range description.Columns {
		types = append(types, c.Name+":"+string(c.Type))
	}
	require.ElementsMatch(s, strings.Fields(want), types)
	require.False(s, description.Unfinished)
}

func named(name string, table warehouse.Table) warehouse.Table {
	table.Name = name
	return table
}

func widenForData(s *suite) {
	table := warehouse.Table{Name: "t", Keys: []string{"id"}}
	s.load(table, "id,rate,seen,paid,note,big\n1,1.0,2026-03-14 00:00:00,,,9223372036854775807\n", counts{Inserted: 1})
	s.refused(s.newJob(table, "id,rate,seen,paid,note,big\n2,1.5,2026-03-15,,,1\n3,high,2026-03-15,,,1\n"), warehouse.ErrBadInput, ":3: column rate")
	s.requireTypes("t", "id:int64 rate:int64 seen:date paid:string note:string big:int64")

	s.refused(s.newJob(table, "id,rate,seen,paid,note,big\n2,10.1,,,,\n3,10.10,,,,\n"), warehouse.ErrBadInput, ":2: column rate", "declare a decimal if they are equal")

	result := s.load(table, "id,rate,seen,paid,note,big\n2,1.0834,2026-03-15 10:30:00,2026-03-16,x,9223372036854775808\n", counts{Inserted: 1})
	require.Len(s, result.Notices, 4)
	s.requireRows(spec("id:int64 rate:decimal(38,9) seen:datetime paid:date note:string big:decimal(38,0)", ""),
		"1|1.000000000|2026-03-14T00:00:00|∅|∅|9223372036854775807", "2|1.083400000|2026-03-15T10:30:00|2026-03-16|x|9223372036854775808")
	for _, c := range s.describe("t").Columns {
		require.Empty(s, c.Comment, c.Name)
	}

	// More decimals take room from the digits before the point, as far as the stored values leave any.
	table.Partial = true
	s.load(table, "id,rate,big,note\n3,0.30000000000000004,1e-19,7\n", counts{Inserted: 1})
	s.requireTypes("t", "id:int64 rate:decimal(38,18) seen:datetime paid:date note:string big:decimal(38,19)")
	s.requireRows(spec("rate:decimal(38,18) note:string", ""), "1.000000000000000000|∅", "1.083400000000000000|x", "0.300000000000000040|7")
	s.refused(s.newJob(table, "id,big\n4,1e-20\n"), warehouse.ErrBadInput, ":2: column big", "19 digits before the point", "ALTER TABLE")

	for _, stays := range []string{"id\n1.10\n", "id,rate\n4,007.5\n", "id,rate\n4,1e300\n", "id\n1.23457E+20\n", "id,paid\n4,2026-03-16T10:30:00Z\n"} {
		s.refused(s.newJob(table, stays), warehouse.ErrBadInput, ":2: column ")
	}
}

func widenForSpec(s *suite) {
	with := func(columns string) warehouse.Table { return spec(columns, warehouse.Upsert, "id") }
	first := with("id:int64 n:int64 price:decimal(8,2) size:decimal(5,1) day:date later:bool")
	first.Columns[1].Description = "How many"
	s.load(first, "id,n,price,size,day,later\n1,-9223372036854775808,999999.99,1.5,2026-03-14,\n", counts{Inserted: 1})
	s.refused(s.newJob(first, "id,n,price,size,day,later\n2,1.5,,,,\n"), warehouse.ErrBadInput, "not a whole number")

	wider := with("id:decimal(25,0) n:decimal(18,2) price:decimal(8,3) size:decimal(9,1) day:datetime later:json")
	s.load(wider, "id,n,price,size,day,later\n2,1.5,1.005,1234567.5,2026-03-15 10:30:00,[1]\n", counts{Inserted: 1})
	s.requireTypes("t", "id:decimal(25,0) n:decimal(21,2) price:decimal(9,3) size:decimal(9,1) day:datetime later:json")
	s.requireRows(wider, "1|-9223372036854775808.00|999999.990|1.5|2026-03-14T00:00:00|∅", "2|1.50|1.005|1234567.5|2026-03-15T10:30:00|[1]")
	require.Equal(s, "How many", s.comments("t")["n"])

	for _, lossy := range []string{"n:string", "n:float64", "day:date", "day:timestamp", "price:decimal(38,33)"} {
		s.refused(s.newJob(with("id:int64 size:decimal(20,1) "+lossy), "id\n3\n"), loader.ErrIncompatibleTarget, "ALTER TABLE")
	}
	s.requireTypes("t", "id:decimal(25,0) n:decimal(21,2) price:decimal(9,3) size:decimal(9,1) day:datetime later:json")

	s.run(s.job(with("id:int64 price:decimal(12,4)"), source()), counts{})
	s.requireRows(spec("price:decimal(12,4)", ""), "999999.9900", "1.0050")
}

func widenRefused(s *suite) {
	table := warehouse.Table{Name: "t", Widen: new(false)}
	s.load(table, "n,later\n1,\n", counts{Inserted: 1})
	job := s.newJob(table, "n,later\n1.5,2\n2,3\n")
	s.refused(job, warehouse.ErrBadInput, ":2: column n", "widen is false", "ALTER TABLE")
	job.MaxRejects = 1
	require.Equal(s, loader.ColumnNarrow, s.run(job, counts{Inserted: 1, Rejected: 1}).Notices[0].Kind)
	declared := spec("n:decimal(9,2)", warehouse.Append)
	declared.Widen = new(false)
	s.refused(s.newJob(declared, "n\n3\n"), loader.ErrIncompatibleTarget, "widen is false", "ALTER TABLE")
	s.requireTypes("t", "n:int64 later:string")

	if _, repairs := s.Warehouse.(warehouse.Repairer); repairs {
		s.replay(s.byName(table), counts{Inserted: 1})
		s.requireRows(spec("n:decimal(38,9)", ""), "1.000000000", "1.500000000", "2.000000000")
	}

	foreign := named("u", spec("n:int64", warehouse.Append))
	require.NoError(s, s.Warehouse.Prepare(s.Context(), warehouse.PrepareRequest{Work: warehouse.Work{Table: foreign}, Target: true}))
	s.refused(s.newJob(named("u", spec("n:decimal(9,2)", warehouse.Append)), "n\n3\n"), loader.ErrIncompatibleTarget, "never loaded", "ALTER TABLE")
}

// widenWithinARun has each commit read while the one before it may be merging.
func widenWithinARun(s *suite) {
	var files []warehouse.File
	for i, row := range []string{"1,", "123456789012.5,x", "1e-19,7"} {
		files = append(files, file(fmt.Sprint("f", i), "n,later\n"+row+"\n"))
	}
	job := s.job(warehouse.Table{Name: "t"}, source(files...))
	job.Options.CommitFiles = 1
	s.run(job, counts{Inserted: 3})
	s.requireRows(spec("n:decimal(38,19) later:string", ""), "1.0000000000000000000|∅", "123456789012.5000000000000000000|x", "0.0000000000000000001|7")
}

func widenKeepsOrder(s *suite) {
	s.load(warehouse.Table{Name: "t"}, "a,b,c\n2026-03-14,2026-03-15,1\n", counts{Inserted: 1})
	s.load(warehouse.Table{Name: "t"}, "a,b,c\n2026-03-14 10:30:00,2026-03-15,2\n", counts{Inserted: 1})
	job := s.newJob(warehouse.Table{Name: "t"}, "2026-03-16,2026-03-17,3\n")
	job.Format.Header = warehouse.NoHeader
	s.run(job, counts{Inserted: 1})
	require.Contains(s, s.rows(spec("a:datetime b:date c:int64", "")), "2026-03-16T00:00:00|2026-03-17|3")
}

func widenCompanions(s *suite) {
	table := warehouse.Table{
		Name: "t", Keys: []string{"id"}, Version: []string{"ver"}, History: true, AllowMissing: true, Delete: warehouse.DeleteMarker{Column: "op", Value: "D"},
		Children: []warehouse.Child{{Name: "items", Each: "lines"}},
	}
	s.load(table, `{"id":1,"ver":1,"op":"U","n":1,"day":"2026-03-14","paid":null,"lines":[{"n":1}]}{"id":2,"ver":5,"op":"D"}`, counts{Inserted: 1, Unchanged: 1})
	s.refused(s.newJob(table, `{"id":1,"ver":1.10,"op":"U"}`), warehouse.ErrBadInput, "column ver")
	s.load(table, `{"id":1,"ver":9223372036854775808,"op":"U","n":2,"day":"2026-03-14 10:30:00","paid":true,"lines":[{"n":0.25}]}
		{"id":2,"ver":4,"op":"U"}
		{"id":9223372036854775808,"ver":1,"op":"D"}`, counts{Updated: 1, Unchanged: 2})

	const row = "id:decimal(38,0) ver:decimal(38,0) op:string n:int64 day:datetime paid:bool"
	const stamp = " _commit:int64 _known_at:timestamp"
	s.requireTypes("t", row)
	s.requireTypes("t_changes", row+stamp+" _deleted:bool _undone_at:timestamp")
	s.requireTypes("_lading_before_t", row+stamp)
	s.requireTypes("_lading_tombstones_t", "id:decimal(38,0) ver:decimal(38,0)")
	s.requireTypes("_lading_before_items", "id:decimal(38,0) position:int64 n:decimal(38,9)"+stamp)
	s.requireRows(named("items", spec("id:decimal(38,0) n:decimal(38,9)", "")), "1|0.250000000")
	require.Subset(s, s.rows(named("t_history", spec("id:decimal(38,0) day:datetime paid:bool _valid_to:decimal(38,0)", ""))),
		[]string{"1|2026-03-14T00:00:00|∅|9223372036854775808", "1|2026-03-14T10:30:00|true|∅"})

	// The log has a value that the table no longer has.
	declared := named("u", spec("id:int64 v:string", warehouse.Upsert, "id"))
	declared.History = true
	s.load(declared, "id,v\n1,a\n", counts{Inserted: 1})
	s.load(declared, "id,v\n1,\n", counts{Updated: 1})
	declared.Columns[1].Type = warehouse.Int64
	s.refused(s.newJob(declared, "id,v\n1,7\n"), loader.ErrIncompatibleTarget, "u_changes")
	s.requireTypes("u", "id:int64 v:string")
}

// A WideningTrial is one widening on a table of its own, for tests that inject faults of their own.
type WideningTrial struct {
	// Widening needs a wider column. Narrow loads another row, which fits the column as it was.
	Widening, Narrow loader.Job

	// Verify runs both, and checks that the table then has every value.
	Verify func(where string)
}

// wideningKinds names the widenings that warehouses make in different ways.
func wideningKinds() []string { return []string{"digits", "fractions", "decimals", "time", "first"} }

// WideningTrial loads a first row into a new table. The kind is digits, fractions, decimals, time or first.
func (t Target) WideningTrial(test *testing.T, kind, table string) WideningTrial {
	return (&suite{T: test, Target: t, tempDir: test.TempDir()}).wideningTrial(kind, table)
}

func (s *suite) wideningTrial(kind, name string) WideningTrial {
	trial := map[string]struct {
		first, narrow, wide string
		becomes             warehouse.Type
		stored              []string
	}{
		"digits":    {"1", "2", "9223372036854775808", "decimal(38,0)", []string{"1", "2", "9223372036854775808"}},
		"fractions": {"1", "2", "0.5", "decimal(38,9)", []string{"1.000000000", "2.000000000", "0.500000000"}},
		"decimals":  {"1.5", "2", "1e-18", "decimal(38,18)", []string{"1.500000000000000000", "2.000000000000000000", "0.000000000000000001"}},
		"time":      {"2026-03-14", "2026-03-15", "2026-03-16 10:30:00", warehouse.DateTime, []string{"2026-03-14T00:00:00", "2026-03-15T00:00:00", "2026-03-16T10:30:00"}},
		"first":     {"", "", "7", warehouse.Int64, []string{"∅", "∅", "7"}},
	}[kind]
	job := func(id int, value string) loader.Job {
		return s.job(warehouse.Table{Name: name}, source(file(fmt.Sprint("trial-", id), fmt.Sprintf("v,id\n%s,%d\n", value, id))))
	}
	s.run(job(1, trial.first), counts{Inserted: 1})
	widening, narrow := job(3, trial.wide), job(2, trial.narrow)
	return WideningTrial{Widening: widening, Narrow: narrow, Verify: func(where string) {
		s.Helper()
		for _, job := range []loader.Job{narrow, widening} {
			_, err := s.try(job)
			require.NoError(s, err, where)
		}
		columns := "id:int64 v:" + string(trial.becomes)
		want := []string{"1|" + trial.stored[0], "2|" + trial.stored[1], "3|" + trial.stored[2]}
		require.Equal(s, want, s.rows(named(name, spec(columns, ""))), where)
		s.requireTypes(name, columns)
	}}
}

// interceptedAlterer is intercepted with what widening needs.
type interceptedAlterer struct {
	intercepted
	warehouse.Alterer
}

func (s *suite) alterer(wh warehouse.Warehouse) interceptedAlterer {
	return interceptedAlterer{wh.(intercepted), optional[warehouse.Alterer](s)}
}

// wideningFaults hits the call that makes each widening with each fault, and then lets another run go first.
func wideningFaults(s *suite) {
	defer s.sweep()
	for _, kind := range wideningKinds() {
		for _, f := range faults() {
			name := kind + "_" + string(f)
			trial := s.wideningTrial(kind, name)
			ctx, cancel := context.WithCancel(s.Context())
			in := &injector{fault: f, cancel: cancel}
			_, err := loader.Run(ctx, atWidening{s.alterer(s.before("", nil)), in}, trial.Widening)
			cancel()
			require.Equal(s, f == loseReply || f == landLate, err == nil, "%s: %v", name, err)
			_, err = loader.Run(s.Context(), s.alterer(s.before("Merge", func() { in.land(s.Context()) })), trial.Narrow)
			require.NoError(s, err, name)
			trial.Verify(name)
		}
	}
}

// atWidening passes the requests to widen through an injector.
type atWidening struct {
	interceptedAlterer
	in *injector
}

func (w atWidening) Prepare(ctx context.Context, req warehouse.PrepareRequest) error {
	proceed := func(ctx context.Context) error { return w.adapter.Prepare(ctx, req) }
	if len(req.Widen) == 0 {
		return proceed(ctx)
	}
	return w.in.around(ctx, "Prepare", proceed)
}

func wideningRaces(s *suite) {
	around := func(slow, fast loader.Job, method string) error {
		_, err := loader.Run(s.Context(), s.alterer(s.before(method, func() { s.run(fast, counts{Inserted: 1}) })), slow)
		return err
	}
	for _, kind := range wideningKinds() {
		trial := s.wideningTrial(kind, kind+"_overtakes")
		require.NoError(s, around(trial.Narrow, trial.Widening, "Merge"), kind)
		trial.Verify(kind)

		trial = s.wideningTrial(kind, kind+"_twice")
		require.ErrorIs(s, around(trial.Widening, trial.Widening, "Load"), warehouse.ErrConflict, kind)
		trial.Verify(kind)
	}

	// Whichever run gives a column its type, the other's values are not converted to it.
	text, number := "v,id\n00501,2\n", "v,id\n7,3\n"
	s.wideningTrial("first", "a")
	require.NoError(s, around(s.newJob(warehouse.Table{Name: "a"}, number), s.newJob(warehouse.Table{Name: "a"}, text), "Load"))
	s.requireRows(named("a", spec("v:string", "")), "∅", "00501", "7")
	s.wideningTrial("first", "b")
	require.ErrorIs(s, around(s.newJob(warehouse.Table{Name: "b"}, text), s.newJob(warehouse.Table{Name: "b"}, number), "Load"), warehouse.ErrBadInput)
	s.requireRows(named("b", spec("v:int64", "")), "∅", "7")

	// Nor does a run that decided on fewer decimals round those of another.
	s.wideningTrial("fractions", "c")
	err := around(s.newJob(warehouse.Table{Name: "c"}, "v,id\n0.5,2\n"), s.newJob(warehouse.Table{Name: "c"}, "v,id\n1e-18,3\n"), "Load")
	require.NoError(s, err)
	s.requireRows(named("c", spec("v:decimal(38,18)", "")), "1.000000000000000000", "0.500000000000000000", "0.000000000000000001")
}
