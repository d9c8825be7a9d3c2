package feed_test

import (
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

func TestAnEmptyPageDoesNotEndTheFeed(t *testing.T) {
	s := newStream(t, cursorAPI(), byCursor(map[string]string{
		"": pageOf("p2", 1), "p2": pageOf("p3"), "p3": `{"items":null,"next":"p4"}`, "p4": pageOf("", 2),
	}))
	assert.Equal(t, rowsOf(1, 2), s.load())
}

func TestANullCursorNeverErasesTheBookmark(t *testing.T) {
	for _, end := range []string{pageOf(""), pageOf("k9"), `{"items":[]}`, `{"items":null,"next":""}`, `{"items":[],"next":false}`} {
		s := newStream(t, cursorAPI(), byCursor(map[string]string{"": pageOf("k9", 1), "k9": end}))
		s.load()
		s.idle()
		s.idle()
		assert.Equal(t, []string{"", "k9", "k9", "k9"}, s.asked("cursor"), end)
	}
}

func TestAnEmptyFeedWritesNothing(t *testing.T) {
	newStream(t, cursorAPI(), always(pageOf(""))).idle()
	newStream(t, cursorAPI(), func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) }).idle()
}

func TestALoopFailsAndRepeatsNothingInLaterRuns(t *testing.T) {
	for name, pages := range map[string]map[string]string{
		"two pages":      {"": pageOf("k1", 1), "k1": pageOf("k2", 2), "k2": pageOf("k1", 3)},
		"cursor ignored": {"": pageOf("k1", 1, 2), "k1": pageOf("k1", 1, 2)},
	} {
		s := newStream(t, cursorAPI(), byCursor(pages))
		first := s.run()
		assert.ErrorContains(t, first.err, "the feed loops", name)
		assert.Equal(t, rowsOf(1, 2), first.lines, name)
		assert.Len(t, s.asked("cursor"), len(pages), name)

		again := s.run()
		assert.ErrorContains(t, again.err, "the feed loops", name)
		assert.Empty(t, again.batches, name)
	}
}

func TestALongLoopFailsBeforeItsSecondRound(t *testing.T) {
	for _, c := range []struct{ backTo, budget int }{{1, 0}, {20, 0}, {1, 7}} {
		api := cursorAPI()
		api.Limits.Budget = c.budget
		s := newStream(t, api, func(w http.ResponseWriter, r *http.Request) {
			n, next := queryNumber(r, "cursor"), c.backTo
			if n < 50 {
				next = n + 1
			}
			fmt.Fprint(w, pageOf(strconv.Itoa(next), n))
		})
		var loaded []string
		for range 10 {
			loaded = append(loaded, s.run().lines...)
		}
		assert.Equal(t, rowsOf(idRange(0, 49)...), loaded, c)
		assert.ErrorContains(t, s.run().err, "the feed loops", c)
	}
}

func TestAnIgnoredCursorThatIsAlwaysNewIsALoop(t *testing.T) {
	var calls int
	s := newStream(t, cursorAPI(), func(w http.ResponseWriter, _ *http.Request) {
		calls++
		fmt.Fprint(w, pageOf(strconv.Itoa(calls), 1, 2))
	})
	assert.ErrorContains(t, s.run().err, "repeats the first or the one before it")
	assert.Empty(t, s.run().batches)
	assert.Equal(t, 4, calls)

	s = newStream(t, cursorAPI(), inTurn(always(pageOf("a", 1)), always(pageOf("b", 1)), always(pageOf("c", 1)), always(pageOf("", 1))))
	assert.Equal(t, rowsOf(1, 1, 1, 1), s.load(), "identical records are distinct rows")

	s = newStream(t, cursorAPI(), func(w http.ResponseWriter, _ *http.Request) {
		calls++
		fmt.Fprint(w, pageOf(strconv.Itoa(calls), 1))
	})
	assert.ErrorContains(t, s.run().err, "the feed loops")
	assert.Len(t, s.requests, 101)
}

func TestEndOnEmptyCostsOneRequestAndKeepsTheCursor(t *testing.T) {
	api := cursorAPI()
	api.EndOnEmpty = true
	s := newStream(t, api, byCursor(map[string]string{"": pageOf("a", 1), "a": pageOf("b"), "b": pageOf("c", 2), "c": pageOf("d")}))
	assert.Equal(t, rowsOf(1), s.load())
	assert.Equal(t, rowsOf(2), s.load())
	assert.Equal(t, []string{"", "a", "b", "c"}, s.asked("cursor"))
}

func TestEndlessEmptyPagesPause(t *testing.T) {
	s := newStream(t, cursorAPI(), func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.URL.Query().Get("cursor"))
		fmt.Fprint(w, pageOf(strconv.Itoa(n+1)))
	})
	var paused *warehouse.PausedError
	require.ErrorAs(t, s.run().err, &paused)
	assert.Len(t, s.asked("cursor"), 100)
	s.run()
	assert.Equal(t, "100", s.asked("cursor")[0])
}

func TestMoreEndsTheRunAndKeepsTheCursor(t *testing.T) {
	api := cursorAPI()
	api.More = "has_more"
	pages := map[string]string{"": `{"items":[{"id":1}],"next":"a","has_more":false}`}
	s := newStream(t, api, byCursor(pages))
	assert.Equal(t, rowsOf(1), s.load())

	pages["a"] = `{"items":[{"id":2}],"next":null,"has_more":true}`
	assert.ErrorContains(t, s.run().err, "more follows, but not where")
	pages["a"] = `{"items":[{"id":2}],"next":null}`
	assert.ErrorContains(t, s.run().err, "neither true nor false")
	assert.Equal(t, []string{"", "a", "a"}, s.asked("cursor"))
}

func TestNumbersAndCursorsStayByteForByte(t *testing.T) {
	const record = `{"id":9007199254740993,"r":0.12345678901234567891,"e":1E+2,"s":"\u00e9\/"}`
	for _, cursor := range []string{`12345678901234567890123`, `1.10`, `"\u00e9\/ <x>"`, `{"t":1.50,"id":"a"}`} {
		api := feed.API{URL: secret.New(vendorURL), Method: "POST", Records: "items", Next: "next", Cursor: "body.page.after", Body: feed.NewBody(`{"max":2.50}`)}
		api.Limits.Budget = 1 // so that the cursor goes by way of the bookmark
		s := newStream(t, api, always(fmt.Sprintf("\ufeff{\n \"items\": [\n  %s\n ],\n \"next\": %s\n}", record, cursor)))
		assert.Equal(t, []string{record}, s.run().lines)
		s.run()
		assert.Equal(t, `{"max":2.50,"page":{"after":`+cursor+`}}`, s.bodies[1])
	}
}

func TestAReplyThatIsNoPageIsAnError(t *testing.T) {
	for reply, want := range map[string]string{
		`{"itmes":[],"next":null}`:    `no list at the records path items; the nearest object holds ["itmes" "next"]`,
		`{"items":{"id":1}}`:          "no list at the records path",
		`null`:                        "no list at the records path",
		`{"items":[[1]]}`:             "must be objects",
		`{"items":[{"id":1}]`:         "not one complete JSON value",
		`<html>Please sign in</html>`: "not one complete JSON value",
		``:                            "not one complete JSON value",
	} {
		out := newStream(t, cursorAPI(), always(reply)).run()
		assert.ErrorContains(t, out.err, want, reply)
		assert.ErrorContains(t, out.err, "feed "+vendorHost+": page 1: ")
		assert.Empty(t, out.batches)
	}
}

func TestABookmarkFromElsewhereIsRefused(t *testing.T) {
	s := newStream(t, cursorAPI(), byCursor(map[string]string{"": pageOf("a", 1), "a": pageOf("")}))
	s.load()
	s.api = feed.API{URL: secret.New(vendorURL), Mode: feed.Changes, Offset: feed.Offsets{Param: "query.offset"}}
	assert.ErrorContains(t, s.run().err, "pages by cursor, and the feed by offset")

	for _, s.cursor = range []string{"1042", `{"partition":3}`, `{"paging":"offset","loaded":"AAAA"}`} {
		assert.ErrorContains(t, s.run().err, "not written by a REST feed", s.cursor)
	}
}

func TestACursorTooLongToStoreIsRefused(t *testing.T) {
	out := newStream(t, cursorAPI(), always(pageOf(fmt.Sprintf("%0*d", warehouse.MaxCursorBytes, 1), 1))).run()
	assert.ErrorContains(t, out.err, "the bookmark would take")
	assert.Empty(t, out.batches)
}

// Streams hold these, so every later version has to read them.
func TestStoredBookmarksStayReadable(t *testing.T) {
	link := feed.API{URL: secret.New(vendorURL + "?id=abc"), Records: "items", Link: "next", Auth: feed.Auth{Bearer: secret.New("t0ken")}}
	timed := timeAPI(time.Minute)
	timed.Records = "items"
	for _, c := range []struct {
		api           feed.API
		cursor, asked string
	}{
		{cursorAPI(), `{"paging":"cursor","at":"\"p2\"","trail":["3gng7kheu33tg"],"streak":{"content":"x","pages":1},"loaded":"hyeuIdpjOL0A"}`, "cursor=p2"},
		{numberedAPI(3), `{"paging":"page","at":"4","prefix":{"records":10001,"digest":"x"}}`, "page=5"},
		{link, `{"paging":"link","at":"/feed?id=(as configured)&token=\u001aauth.bearer:query\u001a"}`, "id=abc&token=t0ken"},
		{feed.API{URL: secret.New(vendorURL), Records: "items"}, `{"paging":"single page","loaded":"hyeuIdpjOL0A"}`, ""},
		{timed, `{"paging":"offset","at":"7","since":"2020-10-03T09:00:00Z","sweep":{"resumed":true,"newest":"2020-10-03T10:00:00Z",` +
			`"overlap":"hyeuIdpjOL0A","forgotten":"2020-10-03T09:30:00Z"}}`, "since=2020-10-03T09%3A00%3A00Z&offset=7"},
	} {
		s := newStream(t, c.api, always(pageOf("")))
		s.cursor = c.cursor
		s.load()
		assert.Equal(t, c.asked, s.requests[0].URL.RawQuery)
	}
}
