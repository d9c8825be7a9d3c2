package feed_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/warehouse"
)

// A busyList is a list that others change while it is read.
type busyList struct {
	r        *rapid.T
	ids      []int
	added    int
	size     int
	field    string // which holds a record's number
	volatile bool   // each reply stamps its records anew
	totals   bool
	replies  int
	edits    map[int]int
}

func newBusyList(r *rapid.T) *busyList {
	l := &busyList{
		r: r, added: rapid.IntRange(12, 40).Draw(r, "records"), size: rapid.SampledFrom([]int{1, 2, 3, 7, 12}).Draw(r, "page size"),
		field: rapid.SampledFrom([]string{"id", "n"}).Draw(r, "field"), totals: rapid.Bool().Draw(r, "totals"),
	}
	l.ids, l.edits = idRange(1, l.added), map[int]int{}
	return l
}

func (l *busyList) api(mode feed.Mode) feed.API {
	paging := rapid.SampledFrom([]string{
		"offset: {param: query.skip}", "offset: {param: query.skip}\nmore: more", "next: next\ncursor: query.skip", "link: link",
		fmt.Sprintf("page: {param: query.page, size: %d, from_zero: true}", l.size), "page: {param: query.page, from_zero: true}\nmore: more",
	}).Draw(l.r, "paging")
	api := parsed(site + "records: items\n" + paging)
	api.Mode, api.Limits.Budget = mode, rapid.SampledFrom([]int{0, 0, 2, 5, 9}).Draw(l.r, "budget")
	return api
}

func (l *busyList) serve(w http.ResponseWriter, r *http.Request) {
	l.replies++
	skip := min(queryNumber(r, "skip")+l.size*queryNumber(r, "page"), len(l.ids))
	end, items := min(skip+l.size, len(l.ids)), []object{}
	for _, id := range l.ids[skip:end] {
		item := object{l.field: id, "name": strconv.Itoa(7 * id), "edits": l.edits[id]}
		if items = append(items, item); l.volatile {
			item["fetched"] = l.replies
		}
	}
	reply := object{"items": items, "more": end < len(l.ids)}
	if end < len(l.ids) {
		reply["next"], reply["link"] = end, fmt.Sprint("/feed?start=20260101&page=", skip/l.size+1)
	}
	if l.totals {
		reply["total"] = len(l.ids)
	}
	send(w, 200, reply)
}

func (l *busyList) insert(at int) {
	l.added++
	l.ids = slices.Insert(l.ids, at, l.added)
}

func (l *busyList) place() int { return rapid.IntRange(0, len(l.ids)-1).Draw(l.r, "place") }

func (l *busyList) remove(at int) { l.ids = slices.Delete(l.ids, at, at+1) }

// finish runs a stream until it neither pauses nor has more, and returns the numbers of its records.
func (l *busyList) finish(s *stream) (numbers []int, err error) {
	for range 400 {
		out := s.run()
		for _, line := range out.lines {
			var record map[string]json.RawMessage
			require.NoError(l.r, json.Unmarshal([]byte(line), &record))
			numbers = append(numbers, number(string(record[l.field])))
		}
		if _, paused := errors.AsType[*warehouse.PausedError](out.err); !paused {
			return numbers, out.err
		}
	}
	l.r.Fatal("the walk makes no progress")
	return nil, nil
}

func requireNoneTwice(r *rapid.T, numbers []int) {
	require.Len(r, slices.Compact(slices.Sorted(slices.Values(numbers))), len(numbers), "repeats in %v", numbers)
}

func TestAFullWalkHasEachRecordThatStaysInABusyList(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		l := newBusyList(r)
		rule := rapid.SampledFrom([]warehouse.Rule{warehouse.Replace, warehouse.Upsert, warehouse.Append}).Draw(r, "rule")
		keyed := rule == warehouse.Upsert || rule == warehouse.Replace && rapid.Bool().Draw(r, "keyed")
		l.volatile = (keyed || l.field == "id") && rapid.Bool().Draw(r, "volatile")
		stayed, changes := slices.Clone(l.ids), 0
		due := map[int]int{}
		for at := range rapid.IntRange(0, 3).Draw(r, "bursts") {
			due[7*at+rapid.IntRange(1, 3).Draw(r, "request")] = rapid.IntRange(1, 3).Draw(r, "changes") // changes that cancel within two requests leave no trace
		}
		s := under(t, rule, l.api(feed.Full), func(w http.ResponseWriter, req *http.Request) {
			for range due[l.replies] {
				at := l.place()
				id := l.ids[at]
				switch changes++; rapid.SampledFrom([]string{"add", "remove", "edit"}).Draw(r, "change") {
				case "add":
					l.insert(rapid.SampledFrom([]int{0, at, len(l.ids)}).Draw(r, "where"))
				case "edit":
					if l.edits[id]++; rule == warehouse.Upsert && !l.volatile { // as in a list sorted by the time of change
						l.remove(at)
						l.ids = append(l.ids, id)
					}
				default:
					l.remove(at)
					stayed = slices.DeleteFunc(stayed, func(other int) bool { return other == id })
				}
			}
			l.serve(w, req)
		})
		if s.reading.TempDir = t.TempDir(); keyed {
			s.reading.Table.Keys = []string{l.field}
		}
		numbers, err := l.finish(s)
		if !keyed && (rule == warehouse.Replace || l.field == "id" || len(l.edits) == 0) { // or else an edit makes a new record
			requireNoneTwice(r, numbers)
		}
		if err != nil {
			require.ErrorIs(r, err, feed.ErrShort)
			require.True(r, changes > 1 || l.size == 1, "one change that leaves a record that was read is no reason to refuse: %v", err)
			return
		}
		require.Subset(r, numbers, stayed)
	})
}

func TestAListThatLosesRecordsBetweenRunsGivesEachNewOneOnce(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		l := newBusyList(r)
		rule := rapid.SampledFrom([]warehouse.Rule{warehouse.Upsert, warehouse.Append}).Draw(r, "rule")
		l.volatile = l.field == "id" && l.size > 1 && rapid.Bool().Draw(r, "volatile")
		s := under(t, rule, l.api(feed.Changes), l.serve)
		var loaded []int
		for range 6 {
			numbers, err := l.finish(s)
			require.NoError(r, err)
			loaded = append(loaded, numbers...)
			require.ElementsMatch(r, idRange(1, l.added), slices.Compact(slices.Sorted(slices.Values(loaded))))
			if rule == warehouse.Append {
				requireNoneTwice(r, loaded)
			}
			if s.api.Limits.Budget == 0 && !l.volatile {
				cursor := s.cursor
				require.Empty(r, s.load())
				require.Equal(r, cursor, s.cursor, "an idle run has nothing to commit")
			}
			s.requests = nil
			l.ids = l.ids[rapid.IntRange(0, max(len(l.ids)-4, 0)).Draw(r, "expired"):]
			if len(l.ids) > 3 && rapid.Bool().Draw(r, "deleted") {
				l.remove(l.place())
			}
			for range rapid.IntRange(0, 30).Draw(r, "new") {
				l.insert(len(l.ids))
			}
		}
	})
}
