package feed_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/lading-go/lading/feed"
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
		if shift >= 0 || shift == -1 && api.Offset.Param == "" { // whose pages are one record long, beside the overlap
			require.LessOrEqual(r, len(s.requests), len(ids)+4, "the walk went on from its place")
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
	requirePaused(t, s.run())
	assert.Equal(t, []string{`{"id":0,"fetched":1}`, `{"id":1,"fetched":3}`}, s.load())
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

// inThrees serves what a function returns, by offset or page number.
func inThrees(list func() []string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		records := list()
		records = records[min(queryNumber(r, "skip")+3*queryNumber(r, "page"), len(records)):]
		fmt.Fprintf(w, "[%s]", strings.Join(records[:min(3, len(records))], ","))
	}
}

const (
	byOffset = site + "offset: {param: query.skip}\n"
	byNumber = site + "page: {param: query.page, size: 3, from_zero: true}\n"
)

func TestWhatItCostsToSeeThatPagesJoin(t *testing.T) {
	list := inThrees(func() []string { return rowsOf(idRange(1, 8)...) })
	for _, c := range []struct {
		api, param string
		asked      []string
	}{
		{byOffset, "skip", []string{"0", "2", "4", "6", "7", "8"}},
		{byNumber, "page", []string{"0", "1", "0", "2", "3", "1"}},
		{byOffset + "never_shifts: true", "skip", []string{"0", "3", "6", "8"}},
		{byNumber + "never_shifts: true", "page", []string{"0", "1", "2", "3"}},
	} {
		s := under(t, warehouse.Upsert, parsed(c.api), list)
		assert.Len(t, s.load(), 8)
		assert.Equal(t, c.asked, s.asked(c.param))
	}
}

func TestAPositionThatDoesNotCountIsAskedForOnce(t *testing.T) {
	for _, c := range [][3]string{
		{"mode: changes\nnext: next\ncursor: query.cursor", "2", "4"},
		{"mode: full\nnext: next\ncursor: query.cursor", "517", "940"},
		{"next: next\ncursor: query.start", "1767225600", "1767225700"},
		{"link: next", "/feed?page_size=2&after=a", "/feed?page_size=2&after=b"},
	} {
		s := under(t, warehouse.Upsert, parsed(site+"records: items\n"+c[0]), inTurn(always(pageOf(c[1], 1, 2)), always(pageOf(c[2], 3, 4)), always(pageOf("", 5))))
		assert.Equal(t, rowsOf(1, 2, 3, 4, 5), s.load(), c)
		assert.Len(t, s.requests, 3, c)
	}
}

func TestAListThatStandsStillIsNotTakenForOneThatShifts(t *testing.T) {
	replies := 0
	each := func(record func(n int) string) func() []string {
		return func() (records []string) {
			replies++
			for n := range 8 {
				records = append(records, record(n))
			}
			return records
		}
	}
	plain := inThrees(each(func(n int) string { return rowsOf(n)[0] }))
	for name, serve := range map[string]http.HandlerFunc{
		"identical records":  inThrees(each(func(n int) string { return fmt.Sprintf(`{"v":%d}`, n/4) })),
		"a stamp and no id":  inThrees(each(func(n int) string { return fmt.Sprintf(`{"day":%d,"fetched":%d}`, n, replies) })),
		"a stamp of its own": inThrees(each(func(n int) string { return fmt.Sprintf(`{"day":%d,"fetched":%d}`, n, 10*replies+n) })),
		"an Id":              inThrees(each(func(n int) string { return fmt.Sprintf(`{"Id":%d,"age":%d,"url":"%[2]d"}`, n, 10*replies+n) })),
		"live fields": inThrees(each(func(n int) string {
			return fmt.Sprintf(`{"symbol":"s%d","price":%d,"volume":%[2]d}`, n, 10*replies+3*n)
		})),
		"a live field": inThrees(each(func(n int) string { return fmt.Sprintf(`{"day":%d,"name":"%[1]d","price":%d}`, n, n*replies) })),
		"any order on a page": func(w http.ResponseWriter, r *http.Request) {
			first := queryNumber(r, "skip") + 3*queryNumber(r, "page")
			ids := idRange(first, min(first+2, 7))
			if replies++; replies%2 == 0 && r.URL.Query().Has("page") {
				slices.Reverse(ids)
			}
			fmt.Fprintf(w, "[%s]", strings.Join(rowsOf(ids...), ","))
		},
		"offsets of whole pages only": func(w http.ResponseWriter, r *http.Request) {
			if skip := queryNumber(r, "skip"); skip%3 != 0 && skip < 8 {
				w.WriteHeader(http.StatusBadRequest)
			}
			plain(w, r)
		},
	} {
		for _, paging := range []string{byOffset, byNumber} {
			for _, rule := range []warehouse.Rule{warehouse.Replace, warehouse.Append} {
				s := under(t, rule, parsed(paging+"mode: full"), serve)
				s.reading.TempDir = t.TempDir()
				out := s.run()
				assert.NoError(t, out.err, name)
				assert.Len(t, out.lines, 8, "%s: %s %s", name, rule, paging)
			}
		}
	}
}

func TestAListInNoOrderIsRefused(t *testing.T) {
	for _, rule := range []warehouse.Rule{warehouse.Replace, warehouse.Upsert} {
		random := rand.New(rand.NewPCG(1, 2))
		s := under(t, rule, parsed(byNumber), inThrees(func() []string { return rowsOf(random.Perm(60)...) }))
		s.reading.TempDir = t.TempDir()
		assert.ErrorContains(t, s.run().err, "sort by a field that never changes", rule)
	}
}

func TestTheLastRecordReadMayMoveToTheEnd(t *testing.T) {
	for _, paging := range []string{byOffset, byNumber} {
		s := under(t, warehouse.Replace, parsed(paging), changing(rowsOf(1, 2, 3, 4, 5), rowsOf(1, 2, 4, 5, 3)))
		s.reading.TempDir = t.TempDir()
		assert.Equal(t, rowsOf(1, 2, 3, 4, 5), s.load())
	}
}

func TestAnEditedRecordWithNoKeysIsNotHeldTwice(t *testing.T) {
	records, later := []string{`"a"`, `"b"`, `"c"`, `"d"`, `"e"`}, []string{`"b"`, `"C"`, `"d"`, `"e"`}
	s := under(t, warehouse.Replace, parsed(byNumber), changing(records, later))
	s.reading.TempDir = t.TempDir()
	assert.Equal(t, later, s.load())
}

func TestChangesByCountRefuseAListThatGrowsElsewhere(t *testing.T) {
	for _, paging := range []string{byOffset, byNumber} {
		for gained := 1; gained < 15; gained++ {
			ids := idRange(1, 7)
			list := inThrees(func() []string { return rowsOf(ids...) })
			keyed, appended := under(t, warehouse.Upsert, parsed(paging+"mode: changes"), list), newStream(t, parsed(paging), list)
			keyed.load()
			appended.load()
			ids = append(idRange(101, 100+gained), ids...)
			assert.Subset(t, keyed.load(), rowsOf(ids[:gained]...))
			for range 2 {
				out := appended.run()
				assert.ErrorIs(t, out.err, feed.ErrShort, "%d gained, %s", gained, paging)
				assert.Empty(t, out.lines)
			}
		}
	}
}

func TestAppendKeepsItsPlaceWhenItCannotFindItsLastRecords(t *testing.T) {
	ids := idRange(1, 7)
	s := newStream(t, parsed(byOffset), inThrees(func() []string { return rowsOf(ids...) }))
	s.load()
	ids = nil
	s.idle()
	ids = idRange(11, 30)
	out := s.run()
	assert.ErrorContains(t, out.err, "rewind the stream")
	assert.Empty(t, out.batches)
	ids = idRange(1, 8)
	assert.Equal(t, rowsOf(8), s.load())
}

// changing serves a list, and from the second request on another.
func changing(first, then []string) http.HandlerFunc {
	return inThrees(func() (now []string) {
		now, first = first, then
		return now
	})
}

func edited(ids ...int) (records []string) {
	for _, id := range ids {
		records = append(records, fmt.Sprintf(`{"id":%d,"edited":true}`, id))
	}
	return records
}

func TestEditsThatReorderAListLoseNoRow(t *testing.T) {
	all := rowsOf(idRange(1, 8)...)
	for name, then := range map[string][]string{
		"all that was read goes to the end": slices.Concat(all[3:], edited(1, 2, 3)),
		"one that was read goes to the end": slices.Concat(all[1:], edited(1)),
		"an unread one goes to the top":     slices.Concat(edited(8), all[:7]),
	} {
		for _, paging := range []string{byOffset, byNumber} {
			for _, table := range []warehouse.Table{
				{Rule: warehouse.Replace}, {Rule: warehouse.Replace, Keys: []string{"id"}}, {Rule: warehouse.Upsert, Keys: []string{"id"}},
			} {
				t.Run(name, func(t *testing.T) {
					g := newTarget(t)
					g.table, g.table.Name = table, "t"
					source, _ := served(parsed(paging+"mode: full"), changing(all, then))
					g.load(source)
					assert.Equal(t, strings.Fields("1 2 3 4 5 6 7 8"), g.column("id"), "%v %s", table, paging)
				})
			}
		}
	}
}

func TestATwinIsNotTakenForThePlace(t *testing.T) {
	var list []string
	for n := range 300 {
		list = append(list, fmt.Sprintf(`{"n":%d}`, n))
	}
	list[10], list[160] = list[39], list[149] // the first and the last of those that are remembered
	serve := func(records []string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			rest := records[min(150*queryNumber(r, "page"), len(records)):]
			fmt.Fprintf(w, "[%s]", strings.Join(rest[:min(150, len(rest))], ","))
		}
	}
	s := newStream(t, parsed(site+"page: {param: query.page, size: 150, from_zero: true}"), inTurn(serve(list), serve(list[1:])))
	assert.Equal(t, list, s.load())
}

func TestAListThatLosesARecordAtEveryRequestIsReadToItsEnd(t *testing.T) {
	ids := idRange(1, 300)
	s := under(t, warehouse.Upsert, parsed(site+"page: {param: query.page, size: 50, from_zero: true}"), func(w http.ResponseWriter, r *http.Request) {
		rest := ids[min(50*queryNumber(r, "page"), len(ids)):]
		fmt.Fprintf(w, "[%s]", strings.Join(rowsOf(rest[:min(50, len(rest))]...), ","))
		ids = ids[1:]
	})
	assert.Subset(t, s.load(), rowsOf(idRange(1, 300)...))
}

func TestAListThatGainsARecordAtEveryRequestIsReadToItsEnd(t *testing.T) {
	ids := idRange(1, 100)
	s := under(t, warehouse.Upsert, parsed(byOffset), func(w http.ResponseWriter, r *http.Request) {
		rest := ids[min(queryNumber(r, "skip"), len(ids)):]
		fmt.Fprintf(w, "[%s]", strings.Join(rowsOf(rest[:min(25, len(rest))]...), ","))
		ids = slices.Insert(ids, 0, len(ids)+1)
	})
	assert.Subset(t, s.load(), rowsOf(idRange(1, 100)...))
}

func TestAListMayShrinkPastItsBookmark(t *testing.T) {
	for _, pastTheEnd := range []int{http.StatusOK, http.StatusNotFound, http.StatusRequestedRangeNotSatisfiable} {
		for _, paging := range countingWays[:2] {
			ids := idRange(1, 11)
			s := newStream(t, parsed(site+"records: items\ntotal: total\n"+paging), func(w http.ResponseWriter, r *http.Request) {
				if queryNumber(r, "skip")+2*queryNumber(r, "page") >= len(ids) {
					w.WriteHeader(pastTheEnd)
				}
				totalled(&ids, nil)(w, r)
			})
			s.load()
			ids = idRange(8, 12)
			assert.Equal(t, rowsOf(12), s.load(), "%d %s", pastTheEnd, paging)
			s.idle()
		}
	}
}

func TestAnOffsetPastTheEndMayRepeatTheLastPage(t *testing.T) {
	s := newStream(t, parsed(byOffset), func(w http.ResponseWriter, r *http.Request) {
		first := queryNumber(r, "skip")
		if first >= 6 {
			first = 3
		}
		fmt.Fprintf(w, "[%s]", strings.Join(rowsOf(idRange(first, min(first+2, 5))...), ","))
	})
	assert.Equal(t, rowsOf(idRange(0, 5)...), s.load())
	s.idle()
}

func TestAnOffsetIntoALogIsNoCount(t *testing.T) {
	for _, isQueue := range []bool{false, true} {
		oldest, end := 0, 7
		s := under(t, warehouse.Append, parsed(site+"mode: changes\nrecords: items\nnext: next\ncursor: query.offset"), func(w http.ResponseWriter, r *http.Request) {
			first := max(queryNumber(r, "offset"), oldest)
			if isQueue {
				oldest = first
			}
			next := min(first+3, end)
			if isQueue && first == end {
				fmt.Fprint(w, pageOf(strconv.Itoa(queryNumber(r, "offset"))))
				return
			}
			fmt.Fprint(w, pageOf(strconv.Itoa(next), idRange(first, next-1)...))
		})
		assert.Equal(t, rowsOf(idRange(0, 6)...), s.load())
		oldest, end = 7, 9
		assert.Equal(t, rowsOf(7, 8), s.load())
	}
}

func TestAQuotaOfOneRequestStillLetsAWalkEnd(t *testing.T) {
	for _, paging := range []string{"offset: {param: query.skip}", "link: link"} {
		ids, loaded := idRange(1, 6), []string{}
		s := under(t, warehouse.Upsert, parsed(site+"records: items\ntrust_paging: true\n"+paging), nil)
		var out outcome
		for range 12 {
			s.handle = inTurn(totalled(&ids, nil), refuse(429, "9999"))
			if out = s.run(); out.err == nil {
				break
			}
			loaded = append(loaded, out.lines...)
		}
		assert.NoError(t, out.err, paging)
		assert.Equal(t, rowsOf(ids...), append(loaded, out.lines...), paging)
	}
}

func TestAnAppendingPassGoesOnByTimeIfItsLastRecordsHaveMoved(t *testing.T) {
	line := &timeline{pageSize: 3, inclusive: true}
	var all []string
	for n := range time.Duration(9) {
		all = append(all, line.add(n*time.Hour))
	}
	s := newStream(t, timeAPI(0), inTurn(line.serve, refuse(429, "9999"), line.serve))
	first := s.run()
	for i := range 3 {
		line.events[i].at = nineOClock.Add(10 * time.Hour)
		all = append(all, line.events[i].String())
	}
	assert.Equal(t, all, append(first.lines, s.load()...))
}

func TestAStampDoesNotAppendTheLastPageAgain(t *testing.T) {
	for _, settings := range []string{"", "never_shifts: true"} {
		count, replies := 2, 0
		s := newStream(t, parsed(byNumber+settings), inThrees(func() (records []string) {
			replies++
			for id := range count {
				records = append(records, fmt.Sprintf(`{"id":%d,"fetched":%d}`, id, replies))
			}
			return records
		}))
		loaded := 0
		for _, count = range []int{2, 2, 5, 5, 6, 7, 7} {
			loaded += len(s.load())
			assert.Equal(t, count, loaded, settings)
		}
	}
}

func TestAnIDThatRecursIsNoKey(t *testing.T) {
	var report []string
	for n := range 18 {
		report = append(report, fmt.Sprintf(`{"id":%d,"day":%d}`, n%6, n/6))
	}
	for _, paging := range []string{byOffset, byNumber} {
		s := under(t, warehouse.Replace, parsed(paging), changing(report, report[1:]))
		s.reading.TempDir = t.TempDir()
		assert.Equal(t, report[1:], s.load())
	}

	count, replies := 7, 0
	s := newStream(t, parsed(byNumber), inThrees(func() (records []string) {
		replies++
		for n := range count {
			records = append(records, fmt.Sprintf(`{"id":%d,"n":%d,"fetched":%d}`, n%3, n, replies))
		}
		return records
	}))
	s.load()
	count = 16
	out := s.run()
	assert.ErrorContains(t, out.err, "no unique id")
	assert.ErrorIs(t, out.err, warehouse.ErrBadInput)
	assert.Empty(t, out.lines)
}

func TestAShiftGivesAKeyedTableNothingTwice(t *testing.T) {
	var log []string
	for n := range 12 {
		log = append(log, fmt.Sprintf(`{"order":%d,"status":%d}`, n%4, n))
	}
	for _, paging := range []string{byOffset, byNumber} {
		s := under(t, warehouse.Upsert, parsed(paging), changing(log, log[1:]))
		s.reading.Table.Keys = []string{"order"}
		assert.Equal(t, log, s.load(), "or an old status would come last")
	}
}

func TestAnAPIMayCapOffsetAndLimitTogether(t *testing.T) {
	s := under(t, warehouse.Upsert, parsed(byOffset+"records: items\ntotal: total"), func(w http.ResponseWriter, r *http.Request) {
		skip := queryNumber(r, "skip")
		if skip+10 > 40 {
			w.WriteHeader(http.StatusBadRequest)
		}
		fmt.Fprintf(w, `{"total":40,%s`, pageOf("", idRange(skip+1, skip+10)...)[1:])
	})
	assert.Equal(t, rowsOf(idRange(1, 40)...), s.load())
}

func TestChangesThatUndoEachOtherShowWhenTheNextPageIsChecked(t *testing.T) {
	all := rowsOf(idRange(1, 15)...)
	serve := func(list []string) http.HandlerFunc { return inThrees(func() []string { return list }) }
	whole, shorter := serve(all), serve(all[1:])
	s := newStream(t, parsed(byNumber+"mode: full"), inTurn(whole, whole, whole, shorter, serve(slices.Concat(rowsOf(99), all[1:]))))
	assert.ElementsMatch(t, all, s.load())
}
