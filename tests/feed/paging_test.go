package feed_test

import (
	"compress/gzip"
	"fmt"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

func queryNumber(r *http.Request, name string) int {
	n, _ := strconv.Atoi(r.URL.Query().Get(name))
	return n
}

// numbered serves ids from 1 to *total, three to a page.
func numbered(total *int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		last := 3 * queryNumber(r, "page")
		fmt.Fprint(w, pageOf("", idRange(last-2, min(last, *total))...))
	}
}

func numberedAPI(size int) feed.API {
	return feed.API{URL: secret.New(vendorURL), Records: "items", Page: feed.PageNumbers{Param: "query.page", Size: size}}
}

func TestPageNumbersResumeOnThePageThatIsNotFull(t *testing.T) {
	total := 4
	s := newStream(t, numberedAPI(3), numbered(&total))
	s.api.NeverShifts = true
	assert.Equal(t, rowsOf(1, 2, 3, 4), s.load())
	assert.Equal(t, []string{"1", "2", "3"}, s.asked("page"))
	s.idle()

	total = 9
	assert.Equal(t, rowsOf(5, 6, 7, 8, 9), s.load())
	s.idle()
	assert.Equal(t, []string{"2", "3", "2", "3", "4", "4"}, s.asked("page"))
}

func TestAPageThatFillsDuringTheRunIsReadAgain(t *testing.T) {
	total := 2
	s := newStream(t, numberedAPI(3), func(w http.ResponseWriter, r *http.Request) {
		numbered(&total)(w, r)
		total = 4
	})
	assert.Equal(t, rowsOf(1, 2, 3, 4), s.load())
}

func TestAWrongPageSizeIsAnError(t *testing.T) {
	total := 9
	assert.ErrorContains(t, newStream(t, numberedAPI(100), numbered(&total)).run().err, "page.size cannot be 100")

	// Passed as full, the page would never be read again, and the record that joins it would be lost.
	total = 2
	out := newStream(t, numberedAPI(1), numbered(&total)).run()
	assert.ErrorContains(t, out.err, "page.size cannot be 1")
	assert.Empty(t, out.batches)
}

func TestAShortPageLoadsThoughTheNextIsRefused(t *testing.T) {
	for _, code := range []int{400, 404, 416, 422} {
		assert.Equal(t, rowsOf(1), newStream(t, numberedAPI(3), inTurn(always(pageOf("", 1)), refuse(code, ""))).load())
	}
	assert.ErrorContains(t, newStream(t, numberedAPI(3), inTurn(always(pageOf("", 1)), refuse(401, ""))).run().err, "401")
}

func TestAnAPIThatRepeatsAPagePastItsEndNeedsMore(t *testing.T) {
	total, api := 6, numberedAPI(3)
	for name, page := range map[string]func(asked, pages int) int{
		"the last":  func(asked, pages int) int { return min(asked, pages) },
		"the first": func(asked, pages int) int { return (asked-1)%pages + 1 },
	} {
		handle := func(w http.ResponseWriter, r *http.Request) {
			last := 3 * page(queryNumber(r, "page"), (total+2)/3)
			fmt.Fprintf(w, `{"more":%t,%s`, last < total, pageOf("", idRange(last-2, min(last, total))...)[1:])
		}
		total, api.More = 6, ""
		out := newStream(t, api, handle).run()
		assert.ErrorContains(t, out.err, "set more", name)
		assert.Equal(t, rowsOf(idRange(1, 6)...), out.lines, name)

		api.More = "more"
		s, loaded := newStream(t, api, handle), []string{}
		for _, total = range []int{6, 6, 7, 9, 9, 13} {
			loaded = append(loaded, s.load()...)
		}
		assert.Equal(t, rowsOf(idRange(1, 13)...), loaded, name)
	}
}

func TestATransientNotFoundIsNotTheEnd(t *testing.T) {
	api := numberedAPI(1)
	api.More = "more"
	assert.ErrorContains(t, newStream(t, api, inTurn(always(`{"items":[{"id":1}],"more":true}`), http.NotFound)).run().err, "404")

	api.More, api.Since = "", feed.Since{Param: "query.since", Start: "2020-01-01", Field: "at", Overlap: time.Hour}
	newer, older := always(`{"items":[{"at":"2020-03-01"}]}`), always(`{"items":[{"at":"2020-02-01"}]}`)
	assert.Len(t, newStream(t, api, inTurn(newer, http.NotFound, older, newer, http.NotFound, http.NotFound, older)).load(), 2)
}

func TestNotFoundEndsPageNumbersOnlyIfTheAPIIsThere(t *testing.T) {
	total := 3
	s := newStream(t, numberedAPI(3), func(w http.ResponseWriter, r *http.Request) {
		if 3*queryNumber(r, "page")-2 > total {
			w.WriteHeader(http.StatusNotFound)
		}
		numbered(&total)(w, r)
	})
	assert.Equal(t, rowsOf(1, 2, 3), s.load())
	s.idle()
	s.handle = http.NotFound
	assert.ErrorContains(t, s.run().err, "404")
}

func TestPageNumbersFromZeroWithMore(t *testing.T) {
	api := feed.API{URL: secret.New(vendorURL), Records: "items", More: "more", Page: feed.PageNumbers{Param: "query.cursor", FromZero: true}}
	s := newStream(t, api, byCursor(map[string]string{
		"0": `{"items":[{"id":1}],"more":true}`, "1": `{"items":[],"more":true}`, "2": `{"items":[{"id":2}],"more":false}`,
	}))
	assert.Equal(t, rowsOf(1, 2), s.load())
	s.idle()
	assert.Equal(t, []string{"0", "1", "0", "2", "0", "2", "0"}, s.asked("cursor"))
}

func TestOffsets(t *testing.T) {
	total := 4
	api := feed.API{URL: secret.New(vendorURL), Records: "items", Offset: feed.Offsets{Param: "query.start", FromOne: true}}
	s := newStream(t, api, func(w http.ResponseWriter, r *http.Request) {
		first := queryNumber(r, "start")
		fmt.Fprint(w, pageOf("", idRange(first, min(first+2, total))...))
	})
	assert.Equal(t, rowsOf(1, 2, 3, 4), s.load())
	s.idle()
	total = 5
	assert.Equal(t, rowsOf(5), s.load())
	assert.Equal(t, []string{"1", "3", "4", "5", "4", "5", "4", "5", "6"}, s.asked("start"))
}

func TestAnIgnoredCounterIsALoop(t *testing.T) {
	for _, api := range []feed.API{numberedAPI(2), {URL: secret.New(vendorURL), Records: "items", Offset: feed.Offsets{Param: "query.o"}}} {
		s := newStream(t, api, always(pageOf("", 1, 2)))
		first, again := s.run(), s.run()
		assert.Equal(t, rowsOf(1, 2), append(first.lines, again.lines...))
		assert.ErrorContains(t, first.err, "repeats the first or the one before it")
		assert.ErrorContains(t, again.err, "repeats the first or the one before it")
	}
}

func TestNextLinks(t *testing.T) {
	for link, want := range map[string]string{
		"https://vendor.test/feed/more?cursor=2&b=a%2cb": "https://vendor.test/feed/more?cursor=2&b=a%2cb",
		"http://VENDOR.test/feed?cursor=2":               "https://vendor.test/feed?cursor=2",
		"https://vendor.test:443/a%2Fb?cursor=2":         "https://vendor.test/a%2Fb?cursor=2",
		"?cursor=2&limit=5":                              "https://vendor.test/feed?cursor=2&limit=5",
		" ?cursor=2&q=Zoë ":                              "https://vendor.test/feed?cursor=2&q=Zo%C3%AB",
		"more?cursor=2&q=a b":                            "https://vendor.test/more?cursor=2&q=a%20b",
	} {
		api := feed.API{URL: secret.New(vendorURL + "?limit=5"), Records: "items", Link: "next"}
		s := newStream(t, api, byCursor(map[string]string{"": pageOf(link, 1), "2": pageOf("", 2)}))
		assert.Equal(t, rowsOf(1, 2), s.load())
		s.idle()
		assert.Equal(t, []string{want, want}, []string{s.requests[1].URL.String(), s.requests[2].URL.String()})
	}
}

func TestLinkHeaders(t *testing.T) {
	for _, header := range [][]string{
		{`</feed?cursor=2,x;y>; rel="next"`},
		{`</feed?cursor=9>; rel=last; title="a, b; rel=next", </feed?cursor=2,x;y>;REL = "prefetch Next"`},
		{`</feed?cursor=0>; rel="prev"`, `</feed?cursor=2,x;y>; rel=next`},
	} {
		s := newStream(t, feed.API{URL: secret.New(vendorURL), LinkHeader: true}, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.RawQuery == "" {
				w.Header()["Link"] = header
			}
			fmt.Fprintf(w, `[{"q":%q}]`, r.URL.RawQuery)
		})
		assert.Equal(t, []string{`{"q":""}`, `{"q":"cursor=2,x;y"}`}, s.load(), header)
	}
}

func TestJSONLinesPages(t *testing.T) {
	api := feed.API{URL: secret.New(vendorURL), Format: feed.JSONLinesPages, NextHeader: "X-Next", Cursor: "query.cursor"}
	last := "{\"id\":3}"
	s := newStream(t, api, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery != "" {
			fmt.Fprint(w, last)
			return
		}
		w.Header().Set("X-Next", "2")
		packed := gzip.NewWriter(w)
		defer packed.Close()
		fmt.Fprint(packed, "\ufeff{\"id\":1}\r\n\r\n{broken\r\n")
	})
	assert.Equal(t, []string{`{"id":1}`, `{broken`, `{"id":3}`}, s.load())
	last += "\n{\"id\":4}\n"
	assert.Equal(t, rowsOf(4), s.load())
	last = "<html>"
	assert.ErrorContains(t, s.run().err, "not JSON Lines")
}

func TestCSVPages(t *testing.T) {
	api := feed.API{URL: secret.New(vendorURL), Format: feed.CSVPages, Separator: ";", Page: feed.PageNumbers{Param: "query.cursor", Size: 2}}
	pages := map[string]string{"1": "\ufeffid;note\r\n1;\"up\ndown\"\r\n\r\n2;C:\\tmp\\\r\n", "2": "id;note\n3;x", "3": "id;note\n"}
	s := newStream(t, api, byCursor(pages))
	out := s.run()
	require.NoError(t, out.err)
	assert.Equal(t, []string{"id;note", `1;"up`, `down"`, `2;C:\tmp\`, "id;note", "3;x"}, out.lines)
	assert.Equal(t, warehouse.Format{Kind: warehouse.CSVFile, Separator: ";", Header: warehouse.FirstRowHeader}, out.batches[0].Files[0].Format)

	pages["2"], pages["3"] = "id;note\n3;x\n4;y\n", ""
	assert.Equal(t, []string{"id;note", "4;y"}, s.load())
	pages["3"] = `{"error":"try later"}`
	assert.ErrorContains(t, s.run().err, "reports an error: try later")
	pages["3"] = `{"items":[]}`
	assert.ErrorContains(t, s.run().err, "not CSV")
	pages["3"] = "id,note\n5,z\n"
	assert.ErrorContains(t, s.run().err, "set separator")
	pages["3"] = "\xff\xfei\x00d\x00\n\x005\x00"
	pages["4"] = ""
	assert.Equal(t, []string{"id", "5"}, s.load(), "UTF-16")
}
