package warehousetest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/warehouse"
)

// An event is one version of a key, or its delete.
type event struct {
	ID      int      `json:"id"`
	Day     string   `json:"day"`
	Version int      `json:"ver"`
	Value   string   `json:"v"`
	Seen    int      `json:"seen"` // which history ignores
	Gone    bool     `json:"gone"`
	Tags    []string `json:"tags"`
}

func randomEvents(r *rand.Rand, n int) []event {
	events := make([]event, n)
	for i := range events {
		events[i] = event{Version: 10*i + r.IntN(10), Value: "AB"[r.IntN(2):][:1], Seen: r.IntN(100), Gone: r.IntN(3) == 0}
		events[i].Tags = []string{fmt.Sprint("first of ", i), "second"}[:r.IntN(3)]
	}
	return events
}

// An outcome is what a set of events must leave, however it arrives.
type outcome struct{ rows, children, log, history []string }

// add takes one key's events, oldest first.
func (o *outcome) add(events []event, soft bool) {
	var live *event // the latest that is no delete
	from := 0
	for i, e := range events {
		o.log = append(o.log, fmt.Sprint(e.ID, "|", e.Version, "|", e.Gone))
		if e.Gone {
			continue
		}
		if i == 0 || events[i-1].Gone || events[i-1].Value != e.Value {
			from = e.Version
		}
		live = &e
		to := null
		if i+1 < len(events) {
			if next := events[i+1]; !next.Gone && next.Value == e.Value {
				continue
			}
			to = fmt.Sprint(events[i+1].Version)
		}
		o.history = append(o.history, fmt.Sprintf("%d|%s|%d|%d|%s", e.ID, e.Value, e.Seen, from, to))
	}
	gone := events[len(events)-1].Gone
	if live == nil || gone && !soft {
		return
	}
	o.rows = append(o.rows, fmt.Sprintf("%d|%d|%s|%t", live.ID, live.Version, live.Value, gone))
	for i, tag := range live.Tags {
		o.children = append(o.children, fmt.Sprintf("%d|%d|%s", live.ID, i+1, tag))
	}
}

// everyOrderAndCut gives each way of dealing a set of events into commits a key of its own, so that a few
// commits try them all. Within a commit the order is random, and some events come twice.
func everyOrderAndCut(s *suite) {
	const sets, size, deals = 6, 4, 4 * 4 * 4 * 4
	for seed, variant := range []struct{ history, soft, byDay bool }{{history: true}, {history: true, soft: true, byDay: true}, {byDay: true}} {
		r := rand.New(rand.NewPCG(uint64(seed), 17))
		table := spec("id:int64 day:date ver:int64 v:string seen:int64 gone:bool", warehouse.Upsert, "id")
		table.Name, table.Version, table.Delete.Column = fmt.Sprint("t", seed), []string{"ver"}, "gone"
		table.Children = []warehouse.Child{{Name: table.Name + "_tags", Each: "tags", Columns: columns("tag:string")}}
		if table.History = variant.history; variant.history {
			table.HistoryIgnores = []string{"seen"}
		}
		if variant.soft {
			table.SoftDelete = "deleted_at"
		}
		if variant.byDay {
			table.Keys, table.Grain = []string{"id", "day"}, warehouse.Daily("day")
		}

		var want outcome
		commits := make([][]event, size+1)
		for set := range sets {
			events := randomEvents(r, size)
			for deal := range deals {
				for i := range events {
					events[i].ID, events[i].Day = set*deals+deal, fmt.Sprint("2026-10-1", deal%3)
					commit := deal >> (2 * i) % size
					commits[commit] = append(commits[commit], events[i])
					if r.IntN(3) == 0 {
						again := commit + r.IntN(len(commits)-commit)
						commits[again] = append(commits[again], events[i])
					}
				}
				want.add(events, variant.soft)
			}
		}
		for _, events := range commits {
			r.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
			require.Zero(s, s.accepted(s.newJob(table, jsonLines(s, events))).Conflicts)
		}

		s.requireSame(want.rows, s.marked(table, "id:int64 ver:int64 v:string"))
		s.requireSame(want.children, s.read(table.Children[0].Name, "id:int64 position:int64 tag:string"))
		if variant.history {
			s.requireSame(want.log, s.read(table.LogName(), "id:int64 ver:int64 _deleted:bool"))
			s.requireSame(want.history, s.read(table.ViewName(), "id:int64 v:string seen:int64 _valid_from:int64 _valid_to:int64"))
		}
	}
}

// A patch has the fields that it has.
type patch map[string]any

func randomPatch(r *rand.Rand, version int) patch {
	p := patch{"ver": version, "gone": r.IntN(5) == 0}
	for _, field := range []string{"a", "b", "tags"} {
		switch choice := r.IntN(5); {
		case choice == 0:
			p[field] = nil
		case choice == 1:
			p[field] = "?"
		case choice == 2 && field == "tags":
			p[field] = []string{fmt.Sprint(version)}
		case choice == 2:
			p[field] = fmt.Sprint(version)
		}
	}
	return p
}

// fold applies patches one by one, and returns the row after each. A delete leaves none.
func fold(patches []patch) (rows []map[string]string) {
	var row map[string]string
	for _, p := range patches {
		next := map[string]string{}
		for _, field := range []string{"ver", "a", "b", "tags"} {
			switch value, has := p[field]; {
			case !has || value == "?":
				next[field] = row[field]
			case value != nil:
				next[field] = strings.Trim(fmt.Sprint(value), "[]")
			}
		}
		if row = next; p["gone"] == true {
			row = nil
		}
		rows = append(rows, row)
	}
	return rows
}

// patchesInEveryCut gives each way of cutting a run of patches into commits a key of its own.
func patchesInEveryCut(s *suite) {
	const runs, size, cuts = 40, 4, 8
	for seed, version := range [][]string{nil, {"ver"}} {
		r := rand.New(rand.NewPCG(uint64(seed), 18))
		table := spec("id:int64 ver:int64 a:string b:string gone:bool", warehouse.Upsert, "id")
		table.Name, table.Version, table.Delete.Column = fmt.Sprint("t", seed), version, "gone"
		table.Partial, table.KeepMarker, table.History = true, "?", true
		table.Children = []warehouse.Child{{Name: table.Name + "_tags", Each: "tags", Columns: columns("tag:string")}}

		var want outcome
		commits := make([]string, size)
		for run := range runs {
			patches := make([]patch, size)
			for i := range patches {
				patches[i] = randomPatch(r, i+1)
			}
			for cut := range cuts {
				id, commit := run*cuts+cut, 0
				for i, row := range fold(patches) {
					patches[i]["id"] = id
					commits[commit] += jsonLines(s, patches[i:i+1])
					if commit += cut >> i & 1; row == nil {
						continue
					}
					line := fmt.Sprintf("%d|%s|%s|%s", id, row["ver"], cmp.Or(row["a"], null), cmp.Or(row["b"], null))
					if want.log = append(want.log, line+"|false"); i == size-1 {
						want.rows = append(want.rows, line)
					}
					if i == size-1 && row["tags"] != "" {
						want.children = append(want.children, fmt.Sprint(id, "|", row["tags"]))
					}
				}
			}
		}
		for _, content := range commits {
			s.accepted(s.newJob(table, content))
		}

		s.requireSame(want.rows, s.read(table.Name, "id:int64 ver:int64 a:string b:string"))
		s.requireSame(want.children, s.read(table.Children[0].Name, "id:int64 tag:string"))
		if version != nil {
			log := s.read(table.LogName(), "id:int64 ver:int64 a:string b:string _deleted:bool")
			s.requireSame(want.log, slices.DeleteFunc(log, func(entry string) bool { return strings.HasSuffix(entry, "true") }))
		}
	}
}

func jsonLines[T any](s *suite, records []T) string {
	var lines strings.Builder
	for _, record := range records {
		require.NoError(s, json.NewEncoder(&lines).Encode(record))
	}
	return lines.String()
}

// requireSame compares long lists, in any order.
func (s *suite) requireSame(want, got []string) {
	s.Helper()
	require.NotEmpty(s, want)
	slices.Sort(want)
	slices.Sort(got)
	for i := range min(len(want), len(got)) {
		require.Equal(s, want[i], got[i])
	}
	require.Len(s, got, len(want))
}
