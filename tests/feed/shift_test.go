package feed_test

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/lading-go/lading/warehouse"
)

// countingWays are the ways to page through totalled.
var countingWays = []string{"offset: {param: query.skip}", "page: {param: query.page, size: 2, from_zero: true}", "next: next\ncursor: query.cursor", "link: link"}

// totalled serves ids two to a page, with a total that is their number unless one is given.
func totalled(ids *[]int, total *int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		count := len(*ids)
		skip, next, link := min(queryNumber(r, "skip")+queryNumber(r, "cursor")+2*queryNumber(r, "page"), count), "", ""
		if skip+2 < count {
			next, link = strconv.Itoa(skip+2), fmt.Sprint("/feed?page=", skip/2+1)
		}
		fmt.Fprintf(w, `{"total":%d,"link":%q,%s`, *cmp.Or(total, &count), link, pageOf(next, (*ids)[skip:min(skip+2, count)]...)[1:])
	}
}

func TestAReplacingWalkKeepsItsPlaceInAListThatShifts(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		ids, stayed, added := idRange(1, 12), idRange(1, 12), 100
		api := parsed(site + "mode: full\nrecords: items\n" + rapid.SampledFrom(countingWays).Draw(r, "paging"))
		asChildren, pauses := rapid.Bool().Draw(r, "as children"), rapid.Bool().Draw(r, "pauses")
		api.TrustPaging = pauses // so that no total helps
		if parent := api; asChildren {
			api = parsed("url: https://vendor.test/c/{parent.id}")
			api.Parent = &parent
		}
		countdown := rapid.IntRange(2, 12).Draw(r, "request")
		s := under(t, warehouse.Replace, api, func(w http.ResponseWriter, req *http.Request) {
			if countdown--; countdown == 0 {
				grows := rapid.Bool().Draw(r, "grows")
				for range rapid.IntRange(1, map[bool]int{true: 5, false: 1}[pauses]).Draw(r, "changes") {
					if at := rapid.IntRange(0, len(ids)-1).Draw(r, "place"); grows {
						added++
						ids = slices.Insert(ids, at, added)
					} else {
						stayed = slices.DeleteFunc(stayed, func(id int) bool { return id == ids[at] })
						ids = slices.Delete(ids, at, at+1)
					}
				}
				if pauses {
					refuse(429, "9999")(w, req)
					return
				}
			}
			if id, isChild := strings.CutPrefix(req.URL.Path, "/c/"); isChild {
				fmt.Fprintf(w, `[{"id":%s}]`, id)
				return
			}
			totalled(&ids, nil)(w, req)
		})
		s.reading.TempDir = t.TempDir()
		out := s.run()
		if out.err != nil {
			require.ErrorAs(r, out.err, new(*warehouse.PausedError))
			out = s.run()
		}
		require.NoError(r, out.err)
		require.Subset(r, out.lines, rowsOf(stayed...))
		require.Len(r, slices.Compact(slices.Sorted(slices.Values(out.lines))), len(out.lines))
	})
}

func TestAKeyedWalkMissesNothingHoweverFarTheListShiftsDuringAPause(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		ids, shift, countdown := idRange(1, 14), rapid.IntRange(-6, 6).Draw(r, "shift"), rapid.IntRange(2, 6).Draw(r, "request")
		api := parsed(site + "mode: full\nrecords: items\ntrust_paging: true\n" + rapid.SampledFrom(countingWays).Draw(r, "paging"))
		s := under(t, warehouse.Upsert, api, func(w http.ResponseWriter, req *http.Request) {
			if countdown--; countdown == 0 {
				refuse(429, "9999")(w, req)
			} else {
				totalled(&ids, nil)(w, req)
			}
		})
		s.reading.Table.Keys = []string{"id"}
		first := s.run()
		require.ErrorAs(r, first.err, new(*warehouse.PausedError))
		stayed := ids[max(-shift, 0):]
		ids, s.requests = slices.Concat(idRange(101, 100+shift), stayed), nil
		require.Subset(r, append(first.lines, s.load()...), rowsOf(stayed...))
		if shift >= -1 {
			require.LessOrEqual(r, len(s.requests), len(ids)/2+2, "the walk went on from its place")
		}
	})
}

func TestAnEditInPlaceIsNoShift(t *testing.T) {
	var fetches int
	api := listAPI()
	api.Limits.Budget = 2
	s := under(t, warehouse.Replace, api, func(w http.ResponseWriter, r *http.Request) {
		if fetches++; queryNumber(r, "skip") == 2 {
			fmt.Fprint(w, pageOf(""))
			return
		}
		fmt.Fprintf(w, `{"items":[{"id":%s,"fetched":%d}]}`, r.FormValue("skip"), fetches)
	})
	s.reading.TempDir, s.reading.Table.Keys = t.TempDir(), []string{"id"}
	requirePaused(t, s.run())
	assert.Equal(t, []string{`{"id":0,"fetched":1}`, `{"id":1,"fetched":2}`}, s.load())
}

func TestAPassByTimeMissesNothingWhenARecordLeavesDuringAPause(t *testing.T) {
	line := &timeline{pageSize: 2, newestFirst: true}
	var all []string
	for n := range time.Duration(6) {
		all = append(all, line.add(n*time.Hour))
	}
	s := under(t, warehouse.Upsert, timeAPI(0), inTurn(line.serve, refuse(429, "9999"), line.serve))
	first := s.run()
	line.events = line.events[:5]
	assert.ElementsMatch(t, all, append(first.lines, s.load()...))
}

func TestARecordThatMovesIsNoticedThroughLinksThatCount(t *testing.T) {
	line := &timeline{pageSize: 3, inclusive: true}
	var all []string
	for n := range time.Duration(9) {
		all = append(all, line.add(n*time.Hour))
	}
	s := under(t, warehouse.Upsert, parsed(site+"link_header: true\nsince: {param: query.since, field: at}"), func(w http.ResponseWriter, r *http.Request) {
		query, offset := r.URL.Query(), queryNumber(r, "offset")
		if offset > 0 {
			line.events[0].at = nineOClock.Add(10 * time.Hour)
		}
		if query.Set("offset", strconv.Itoa(offset+3)); offset < 6 {
			w.Header().Set("Link", `</feed?`+query.Encode()+`>; rel="next"`)
		}
		line.serve(w, r)
	})
	s.reading.Table.Keys = []string{"id"}
	assert.Subset(t, s.load(), all)
}
