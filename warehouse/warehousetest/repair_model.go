package warehousetest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/warehouse"
)

// undoableTables has one for each way in which rows, children and tombstones are written.
func undoableTables() (tables []warehouse.Table) {
	add := func(rule warehouse.Rule, keys ...string) *warehouse.Table {
		table := withBatchID(spec("id:int64 day:date ver:int64 v:string gone:bool", rule, keys...))
		table.Name, table.Grain, table.Conflicts = fmt.Sprint("t", len(tables)), warehouse.Daily("day"), warehouse.AllowConflicts
		table.History, table.AllowMissing, table.MaxShrink = rule != warehouse.Append, true, new(1.0)
		if table.History {
			table.Children = []warehouse.Child{{Name: table.Name + "_tags", Each: "tags", Columns: columns("tag:string")}}
		}
		tables = append(tables, table)
		return &tables[len(tables)-1]
	}
	gone, version := warehouse.DeleteMarker{Column: "gone"}, []string{"ver"}
	add(warehouse.Append)
	add(warehouse.InsertOnly, "id", "day")
	add(warehouse.Upsert, "id").Delete = gone
	versioned := add(warehouse.Upsert, "id", "day")
	versioned.Version, versioned.Delete = version, gone
	patched := add(warehouse.Upsert, "id")
	patched.Version, patched.Delete, patched.SoftDelete, patched.Partial, patched.AllowMissing = version, gone, "deleted_at", true, false
	add(warehouse.ReplacePeriods, "id", "day")
	add(warehouse.Replace, "id").SoftDelete = "deleted_at"
	return tables
}

// randomDelivery has few keys and versions, so that they meet in every way, and some bad rows.
func (s *suite) randomDelivery(r *rand.Rand) string {
	records, firstDay := make([]patch, 120), r.IntN(3)
	for i := range records {
		records[i] = patch{"id": r.IntN(70), "day": fmt.Sprint("2026-10-1", firstDay+r.IntN(2)), "ver": r.IntN(5), "gone": r.IntN(4) == 0}
		if r.IntN(4) > 0 {
			records[i]["v"], records[i]["tags"] = fmt.Sprint(r.IntN(3)), []string{fmt.Sprint(r.IntN(3)), "x"}[:r.IntN(3)]
		}
		if r.IntN(30) == 0 {
			records[i]["ver"] = "bad"
		}
	}
	return jsonLines(s, records)
}

// randomLoads are files, pages of a feed, and a reload that gives the stored rows their children.
func (s *suite) randomLoads(r *rand.Rand, table warehouse.Table) (jobs []loader.Job) {
	const childless = 2
	for n, name := range []string{"a", "b", "c", "d", "e"} {
		job := s.lenient(table, name+".jsonl", s.randomDelivery(r))
		switch {
		case n < childless:
			job.Table.Children = nil
		case n == childless && table.History:
			job.Source, job.Reload = jobs[r.IntN(n)].Source, true
		case !table.Rule.Replaces() && r.IntN(2) == 0:
			job.Source, job.Stream = batches{page(name, s.randomDelivery(r))}, "api"
		}
		jobs = append(jobs, job)
	}
	if table.Rule == warehouse.InsertOnly { // its first rows are found by their batch id
		jobs[0].Table.History = false
	}
	return jobs
}

// A picture has all that an undo must put back, by the name of its table, and nothing for one that is empty.
type picture map[string]string

func (s *suite) picture(table warehouse.Table) picture {
	p := picture{}
	add := func(name string, lines []string) {
		if slices.Sort(lines); len(lines) > 0 {
			p[name] = strings.Join(lines, "\n")
		}
	}
	for _, name := range []string{table.Name, table.Name + "_tags", "_lading_tombstones_" + table.Name, table.LogName()} {
		stored := warehouse.Table{Name: name}
		for _, c := range s.describe(name).Columns {
			if c.Name != warehouse.LogCommit {
				stored.Columns = append(stored.Columns, warehouse.Column{Name: c.Name, Type: c.Type})
			}
		}
		if len(stored.Columns) > 0 {
			isTakenBack := func(entry string) bool { return name == table.LogName() && !strings.HasSuffix(entry, null) }
			add(name, slices.DeleteFunc(s.rows(stored), isTakenBack))
		}
	}
	all := warehouse.HistoryRequest{Table: table.Name}
	add("rejects", s.storedRejects(all))
	add("ledger", s.storedFiles(all))
	p["bookmark"] = s.state(table.Name, "api").Cursor
	return p
}

// timeless leaves out what differs between two runs of the same input: times, ids and numbers of commits.
func (p picture) timeless() picture {
	varying := regexp.MustCompile(`(?m)\d{8}t\d{6}_\w+|\d{4}-\d\d-\d\d[T ][\d:.]+Z?| [1-9]\d*$`)
	out := picture{}
	for name, text := range p {
		lines := strings.Split(varying.ReplaceAllString(text, "…"), "\n")
		slices.Sort(lines)
		out[name] = strings.Join(lines, "\n")
	}
	return out
}

// undoAnyLoads undoes to a late commit, runs on, and then undoes to an early one.
func undoAnyLoads(s *suite) {
	for seed, table := range undoableTables() {
		r := rand.New(rand.NewPCG(uint64(seed), 18))
		jobs := s.randomLoads(r, table)
		pictures, commits := make([]picture, len(jobs)), make([]int64, len(jobs))
		late := 2 + r.IntN(len(jobs)-2)
		early := r.IntN(late)
		for n, job := range jobs {
			if n == early || n == late {
				pictures[n], commits[n] = s.picture(table), s.state(table.Name, "").Head+1
			}
			s.runAny(job)
		}
		clean := s.picture(table).timeless()

		s.undo(jobs[0], commits[late])
		require.Equal(s, pictures[late], s.picture(table), "%s before load %d", table.Name, late)
		for _, job := range jobs[late:] {
			s.runAny(job)
		}
		require.Equal(s, clean, s.picture(table).timeless(), "%s after running on from load %d", table.Name, late)
		s.undo(jobs[0], commits[early])
		require.Equal(s, pictures[early], s.picture(table), "%s before load %d", table.Name, early)
	}
}

// runAny loads some rows, whatever becomes of them.
func (s *suite) runAny(job loader.Job) {
	s.Helper()
	require.Positive(s, s.accepted(job).Read)
}
