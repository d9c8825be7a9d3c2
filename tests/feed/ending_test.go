package feed_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

func TestAReplyThatTellsOfMoreIsNoEnd(t *testing.T) {
	for rest, want := range map[string]string{
		`"has_more":true`: "has_more", `"done":false`: "done", `"meta":{"nextPageToken":"a"}`: "meta.nextPageToken", `"@odata.nextLink":"/2"`: "nextLink",
		`"paging":{"next":{"after":"2"}}`: "paging.next", `"total_count":"9"`: "total_count", `"pagination":{"total_pages":2}`: "total_pages",
		`"offset":"itr/rec1"`: "offset", `"cursor":"abc"`: "cursor", `"cursor":{"next":"a"}`: "cursor.next", `"NextMarker":"a"`: "NextMarker", `"numFound":9`: "numFound",
		`"additional_data":{"pagination":{"more_items_in_collection":true}}`: "more_items", `"LastEvaluatedKey":{"id":1}`: "LastEvaluatedKey",

		`"offset":"0","cursor":null`: "", `"offset":"+02:00"`: "",
		`"has_more":false,"next":"a"`: "", `"next":null,"total":1`: "", `"links":{"next":""},"pages":1`: "", `"owner":{"count":9}`: "",
		`"next_sync_token":"a"`: "", `"errors":[],"error":null`: "",
	} {
		for _, paging := range []string{"", "next: misspelt\ncursor: query.c", "link: misspelt", "link_header: true"} {
			s := under(t, warehouse.Upsert, parsed(site+"records: items\n"+paging), always(`{"items":[{"id":1}],`+rest+`}`))
			if want != "" {
				out := s.run()
				assert.ErrorIs(t, out.err, feed.ErrShort, rest)
				assert.ErrorContains(t, out.err, want)
				assert.Empty(t, out.lines)
				s.api.TrustPaging = true
			}
			assert.Equal(t, rowsOf(1), s.load(), rest)
		}
	}
	for name, value := range map[string]string{"Link": `</2>; rel="next"`, "X-Next-Page": "2", "X-Total-Count": "9", "Content-Range": "0-0/9"} {
		assert.ErrorContains(t, under(t, warehouse.Upsert, parsed(site), func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set(name, value)
			fmt.Fprint(w, `[{"id":1}]`)
		}).run().err, name)
	}
}

func TestATotalEndsCountedPagesAndExposesAShortWalk(t *testing.T) {
	ids := []int{1, 2, 3, 4}
	withTotal := func(total int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			skip := min(queryNumber(r, "skip")+2*queryNumber(r, "page"), len(ids))
			fmt.Fprintf(w, `{"n":%d,%s`, total, pageOf("", ids[skip:min(skip+2, len(ids))]...)[1:])
		}
	}
	for _, paging := range []string{"offset: {param: query.skip}", "page: {param: query.page, from_zero: true}"} {
		s := under(t, warehouse.Upsert, parsed(site+"records: items\ntotal: n\nnever_shifts: true\n"+paging), withTotal(4))
		assert.Equal(t, rowsOf(1, 2, 3, 4), s.load())
		assert.Len(t, s.requests, 2)
		s.handle = withTotal(9)
		assert.ErrorContains(t, s.run().err, "4 records of 9")
	}
}

func TestATotalIsHeldAgainstAllPages(t *testing.T) {
	for _, paging := range []string{"offset: {param: query.skip}", "page: {param: query.page, size: 2, from_zero: true}", "next: next\ncursor: query.cursor"} {
		ids, total := []int{1, 2, 3, 4}, 9
		s := under(t, warehouse.Upsert, parsed(site+"records: items\nmode: full\n"+paging), totalled(&ids, &total))
		out := s.run()
		assert.ErrorIs(t, out.err, feed.ErrShort, paging)
		assert.ErrorContains(t, out.err, "4 records, and its replies tell of 9")
		s.api.TrustPaging = true
		assert.Equal(t, rowsOf(ids...), s.load())
		s.api.TrustPaging, total = false, 4
		assert.Equal(t, rowsOf(ids...), s.load())
	}
	ids := idRange(1, 5)
	fromOne := under(t, warehouse.Upsert, parsed(site+"records: items\npage: {param: query.page, size: 2}"), totalled(&ids, nil))
	assert.ErrorContains(t, fromOne.run().err, "3 records, and its replies tell of 5")
}

func TestOnlyTheFirstPageNeedHaveTheTotal(t *testing.T) {
	api, first := parsed(site+"records: items\ntotal: n\nnever_shifts: true\noffset: {param: query.skip}"), always(`{"items":[{"id":1}],"n":3}`)
	assert.Equal(t, rowsOf(1, 2, 3), under(t, warehouse.Upsert, api, inTurn(first, always(pageOf("", 2)), always(pageOf("", 3)))).load())
	for _, hiccup := range []http.HandlerFunc{always(`{"items":[],"n":0}`), refuse(204, "")} {
		assert.ErrorContains(t, under(t, warehouse.Upsert, api, inTurn(first, hiccup)).run().err, "1 records of 3")
	}
	api.Total = ""
	assert.ErrorIs(t, under(t, warehouse.Upsert, api, inTurn(first, always(`{"items":[],"has_more":true}`))).run().err, feed.ErrShort)
}

func TestACursorOfZeroIsTheEnd(t *testing.T) {
	for _, end := range []string{"0", `"0"`, "-1"} {
		s := newStream(t, cursorAPI(), byCursor(map[string]string{"": pageOf("7", 1), "7": `{"items":[{"id":2}],"next":` + end + `}`}))
		assert.Equal(t, rowsOf(1, 2), s.load())
		s.idle()
	}
}

func TestAStoredCursorThatIsRefusedNamesTheRemedy(t *testing.T) {
	s := newStream(t, cursorAPI(), inTurn(always(pageOf("p2", 1)), refuse(429, "9999"), refuse(410, "")))
	requirePaused(t, s.run())
	assert.ErrorContains(t, s.run().err, "set restart_on")
}

func TestTheLastRecordsValueMayBeAnInclusiveBound(t *testing.T) {
	times := []int{1, 2, 2, 3, 4, 4}
	record := func(i int) string { return fmt.Sprintf(`{"id":%d,"at":%d}`, i, times[i]) }
	s := newStream(t, parsed(site+"next: '[-1].at'\ncursor: query.from"), func(w http.ResponseWriter, r *http.Request) {
		var records []string
		for i, at := range times {
			if at >= queryNumber(r, "from") && len(records) < 4 {
				records = append(records, record(i))
			}
		}
		fmt.Fprint(w, "["+strings.Join(records, ",")+"]")
	})
	assert.Equal(t, []string{record(0), record(1), record(2), record(3), record(4), record(5)}, s.load())
	s.idle()
	times = append(times, 4)
	assert.Equal(t, []string{record(6)}, s.load())
	s.idle()
	times = append(times, 5, 6)
	assert.Equal(t, []string{record(7), record(8)}, s.load())
	times = append(times, 7, 7, 7, 7, 7)
	assert.ErrorContains(t, s.run().err, "loops", "a full page of one value may hide more")
}

// afterValue serves the records whose value is greater than the one asked for, four to a page.
func afterValue(field string, values *[]int) (_ feed.API, _ http.HandlerFunc, all func() []string) {
	all = func() (records []string) {
		for i, value := range *values {
			records = append(records, fmt.Sprintf(`{"n":%d,%q:%d}`, i, field, value))
		}
		return records
	}
	return parsed(site + "cursor: query.after\nnext: '[-1]." + field + "'"), func(w http.ResponseWriter, r *http.Request) {
		first, _ := slices.BinarySearch(*values, queryNumber(r, "after")+1)
		fmt.Fprint(w, "["+strings.Join(all()[first:min(first+4, len(*values))], ",")+"]")
	}, all
}

func TestAnExclusiveBoundHidesNoRecordsOfEqualValue(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var whole, values []int
		for value, count := range rapid.SliceOfN(rapid.IntRange(1, 3), 1, 12).Draw(r, "records of each value") {
			whole = append(whole, slices.Repeat([]int{value + 1}, count)...)
		}
		api, serve, all := afterValue("at", &values)
		api.Limits.Budget = rapid.SampledFrom([]int{0, 2, 3}).Draw(r, "budget")
		s := newStream(t, api, serve)
		var loaded []string
		for len(values) < len(whole) {
			values = whole[:rapid.IntRange(len(values)+1, len(whole)).Draw(r, "records so far")]
			for paused := true; paused; {
				out := s.run()
				if _, paused = errors.AsType[*warehouse.PausedError](out.err); !paused {
					require.NoError(r, out.err)
				}
				loaded = append(loaded, out.lines...)
			}
			require.Equal(r, all(), loaded)
		}
		s.idle()
	})
}

func TestAnExclusiveBoundIsAskedTwiceOnlyWhereValuesMayBeEqual(t *testing.T) {
	values := idRange(1, 6)
	api, serve, all := afterValue("order_id", &values)
	s := newStream(t, api, serve)
	assert.Equal(t, all(), s.load())
	assert.Equal(t, []string{"", "4", "6"}, s.asked("after"))

	values = []int{1, 1, 2, 3, 3, 4}
	assert.Equal(t, all(), newStream(t, api, serve).load())

	api.Limits.Budget = 1
	s = newStream(t, api, serve)
	requirePaused(t, s.run())
	assert.ErrorContains(t, s.run().err, "budget of at least 2")
}

func TestAFullPageOfOneValueIsRefusedUnderAnExclusiveBound(t *testing.T) {
	for _, values := range [][]int{{1, 2, 2, 2, 2, 2, 3}, {1, 2, 3, 4, 4, 4, 4, 4, 4}, {1, 1, 1, 1, 1}} {
		api, serve, _ := afterValue("at", &values)
		if values[1] == 1 {
			api.Query = secret.Map(map[string]string{"limit": "4"})
		}
		s := newStream(t, api, serve)
		assert.ErrorIs(t, s.run().err, feed.ErrShort, values)
		assert.ErrorIs(t, s.run().err, feed.ErrShort, "again")
	}
}

func TestErrorsWithinAGoodReply(t *testing.T) {
	for reply, want := range map[string]string{
		`{"items":[{"id":2}],"errors":[{"message":"no v"},{"message":"no w"}]}`: "reports an error: no v; no w",
		`{"items":null,"errors":{"token":"expired"}}`:                           `{"token":"expired"}`,
		`{"ok":false,"error":"invalid_cursor"}`:                                 "invalid_cursor",
		`{"items":[],"error":{"code":7,"message":"key dummy123 is off"}}`:       "key [hidden] is off",
		`{"items":[],"error":true,"message":"try later"}`:                       "try later",
		`{"items":null,"success":false,"message":"rate limited"}`:               "rate limited",
		`{"items":[],"status":"error","message":"busy"}`:                        "busy",
		`{"items":[],"status":"OVER_QUERY_LIMIT","error_message":"quota"}`:      "quota",
		`{"items":null,"code":500,"msg":"oops"}`:                                "oops",
		`{"items":[],"Errors":["no v"]}`:                                        "no v",
	} {
		api, pages := cursorAPI(), map[string]string{"": pageOf("p2", 1), "p2": reply}
		api.Auth.Bearer = secret.New("dummy123")
		s := newStream(t, api, byCursor(pages))
		out := s.run()
		assert.ErrorContains(t, out.err, want)
		assert.ErrorAs(t, out.err, new(*feed.StatusError))
		pages["p2"] = pageOf("", 2)
		assert.Equal(t, rowsOf(1, 2), append(out.lines, s.load()...))
	}
	assert.Equal(t, rowsOf(1), newStream(t, parsed(site+"records: errors"), always(`{"errors":[{"id":1}]}`)).load())
	assert.ErrorContains(t, newStream(t, parsed(site+"format: jsonl"), always(`{"error":"busy"}`)).run().err, "busy")
	assert.Len(t, newStream(t, parsed(site+"format: jsonl"), always(`{"id":1,"error":"busy"}`)).load(), 1)
}

func TestAnEmptyReplyThatTellsOfNoFailure(t *testing.T) {
	for _, rest := range []string{`"success":false,"message":"No records found"`, `"code":200,"message":"done"`, `"errorMessage":"OK"`,
		`"status":"failed"`, `"id":7,"status":"failed","message":"step 1 broke"`} {
		newStream(t, cursorAPI(), always(`{"items":[],`+rest+`}`)).idle()
	}
	for _, reply := range []string{"", "id,Error Count\n", "No data found", "error"} {
		newStream(t, parsed(site+"format: csv"), always(reply)).idle()
	}
}

func TestASentenceInPlaceOfCSVIsAnError(t *testing.T) {
	s := newStream(t, parsed(site+"format: csv"), always("Rate limit exceeded, try again later\n"))
	assert.ErrorContains(t, s.run().err, "Rate limit exceeded")
	s.api.Errors.Pause = feed.List{"Rate limit"}
	requirePaused(t, s.run())
}

func TestACodeAtTheErrorsPath(t *testing.T) {
	api := parsed(site + "records: items\nerrors: {path: ret, ignore: 200, pause: 40100}")
	for _, code := range []string{"200", "0", `"0"`} {
		assert.Equal(t, rowsOf(1), newStream(t, api, always(`{"items":[{"id":1}],"ret":`+code+`}`)).load())
	}
	requirePaused(t, newStream(t, api, always(`{"items":[],"ret":40100}`)).run())
	assert.ErrorContains(t, newStream(t, api, always(`{"items":[],"ret":7,"msg":"no access"}`)).run().err, "no access")
}

func TestAnIgnoredCodeHidesNoRecords(t *testing.T) {
	api := cursorAPI()
	api.Mode, api.Errors.Ignore = feed.Full, feed.List{"403", "404"}
	requirePaused(t, under(t, warehouse.Upsert, api, refuse(403, "9999")).run())

	s := under(t, warehouse.Replace, api, byCursor(map[string]string{"": pageOf("p2", 1)}))
	s.reading.TempDir = t.TempDir()
	out := s.run()
	assert.ErrorIs(t, out.err, feed.ErrShort)
	assert.ErrorContains(t, out.err, "404")
	assert.Empty(t, out.lines)
}

func TestAnAPIThatOmitsAnEmptyList(t *testing.T) {
	s := newStream(t, cursorAPI(), byCursor(map[string]string{"": `{"next":"p2"}`, "p2": pageOf("p3", 1), "p3": `{"kind":"list"}`}))
	assert.ErrorContains(t, s.run().err, "omits_empty")
	s.api.OmitsEmpty = true
	assert.Equal(t, rowsOf(1), s.load())
}

func TestChosenCodes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := parsed(site + "records: items\nerrors: {path: meta.faults, retry: [THROTTLED, 409], pause: 17, ignore: [DEPRECATED, 404]}")
		fault := func(code string) http.HandlerFunc {
			return always(`{"items":[{"id":1}],"meta":{"faults":[{"extensions":{"code":` + code + `}}]}}`)
		}
		assert.Equal(t, rowsOf(1), newStream(t, api, inTurn(fault(`"THROTTLED"`), refuse(409, ""), fault(`"DEPRECATED"`))).load())
		requirePaused(t, newStream(t, api, fault("17")).run())
		newStream(t, api, http.NotFound).idle()
		for _, code := range []string{"170", `"UNTHROTTLED"`} {
			s := newStream(t, api, fault(code))
			assert.ErrorContains(t, s.run().err, code)
			assert.Len(t, s.requests, 1)
		}
	})
}

// capped refuses the offsets past a timeline's second page.
func capped(line *timeline) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if queryNumber(r, "offset") >= 2*line.pageSize {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		line.serve(w, r)
	}
}

func TestACapOnResultsIsPassedOnlyByAnOldestFirstList(t *testing.T) {
	api, line := timeAPI(0), &timeline{pageSize: 3, inclusive: true}
	api.RestartOn = feed.List{"400"}
	var all []string
	for n := range time.Duration(20) {
		all = append(all, line.add(n/2*time.Minute))
	}
	s := newStream(t, api, capped(line))
	assert.Equal(t, all, s.load())
	assert.Equal(t, []string{line.add(time.Hour)}, s.load())

	line.newestFirst = true
	assert.ErrorContains(t, newStream(t, api, capped(line)).run().err, "give the table keys")
	assert.ErrorContains(t, under(t, warehouse.Upsert, api, capped(line)).run().err, "oldest first")
}

func TestOldestFirstLosesNothingWhenARecordMoves(t *testing.T) {
	api, line := timeAPI(0), &timeline{pageSize: 3, inclusive: true}
	api.Since.OldestFirst = true
	var all []string
	for n := range time.Duration(9) {
		all = append(all, line.add(n*time.Hour))
	}
	s := newStream(t, api, inTurn(line.serve, func(w http.ResponseWriter, r *http.Request) {
		line.events[0].at = nineOClock.Add(10 * time.Hour)
		line.serve(w, r)
	}))
	loaded := s.load()
	assert.Equal(t, append(all, line.events[0].String()), loaded)
	s.idle()

	line.newestFirst = true
	assert.ErrorContains(t, newStream(t, api, line.serve).run().err, "do not come oldest first")

	api.Offset = feed.Offsets{}
	_, err := feed.REST(http.DefaultClient, api)
	assert.ErrorContains(t, err, "needs a way of paging")
}

func TestAListIsReadAgainWhenARecordHasMovedPastTheOffset(t *testing.T) {
	for _, keys := range [][]string{{"id"}, {"spelt otherwise"}} {
		line := &timeline{pageSize: 3, inclusive: true}
		var all []string
		for n := range time.Duration(9) {
			all = append(all, line.add(n*time.Hour))
		}
		edited := nineOClock.Add(10 * time.Hour)
		if keys[0] != "id" { // only the clock can tell
			edited = time.Now().Add(time.Minute)
		}
		s := under(t, warehouse.Upsert, timeAPI(0), inTurn(line.serve, func(w http.ResponseWriter, r *http.Request) {
			line.events[0].at = edited
			line.serve(w, r)
		}))
		s.reading.Table.Keys = keys
		loaded := s.load()
		assert.Subset(t, loaded, append(all, line.events[0].String()))
		s.idle()
	}
}

func TestAnExpiredCursorUnderReplaceStartsTheWalkAgain(t *testing.T) {
	api, ids := listAPI(), []int{1, 2, 3}
	api.RestartOn = feed.List{"410"}
	s := under(t, warehouse.Replace, api, inTurn(listOf(&ids), refuse(429, "9999"), listOf(&ids), refuse(410, ""), listOf(&ids)))
	s.reading.TempDir = t.TempDir()
	requirePaused(t, s.run())
	assert.Equal(t, rowsOf(1, 2, 3), s.load())
}

func TestAMisspeltDeltaLinkIsRefused(t *testing.T) {
	s := under(t, warehouse.Upsert, parsed(site+"records: items\ndelta_link: delta"), always(`{"items":[],"deltaLink":"/d"}`))
	assert.ErrorContains(t, s.run().err, "deltaLink")
}
