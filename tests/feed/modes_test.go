package feed_test

import (
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/warehouse"
)

const site = "url: " + vendorURL + "\n"

func listAPI() feed.API { return parsed(site + "records: items\noffset: {param: query.skip}") }

// listOf serves ids by offset or by a cursor that ends in null, two to a page.
func listOf(ids *[]int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		skip, next := min(queryNumber(r, "skip")+queryNumber(r, "cursor"), len(*ids)), ""
		if skip+2 < len(*ids) {
			next = strconv.Itoa(skip + 2)
		}
		fmt.Fprint(w, pageOf(next, (*ids)[skip:min(skip+2, len(*ids))]...))
	}
}

func TestAListIsWalkedInFullUnlessThatDoublesRows(t *testing.T) {
	ids := []int{1, 2, 3}
	s := under(t, warehouse.Upsert, listAPI(), listOf(&ids))
	assert.Equal(t, rowsOf(1, 2, 3), s.load())
	assert.Equal(t, rowsOf(1, 2, 3), s.load())

	s = under(t, warehouse.Append, listAPI(), listOf(&ids))
	assert.ErrorContains(t, s.run().err, "mode: changes")
	assert.Empty(t, s.requests)
	s.api.Mode = feed.Full
	assert.Equal(t, rowsOf(1, 2, 3, 1, 2, 3), append(s.load(), s.load()...))
}

func TestAnAppendedListOfTheFirstReleaseKeepsItsPlace(t *testing.T) {
	ids := []int{1, 2, 3}
	s := under(t, warehouse.Append, listAPI(), listOf(&ids))
	s.cursor = `{"paging":"offset","at":"2"}`
	assert.Equal(t, rowsOf(3), s.load())
	ids = append(ids, 4)
	assert.Equal(t, rowsOf(4), s.load())
	s.idle()
}

func TestAFullWalkResumesAfterAPauseAndStartsAnewAfterAFailure(t *testing.T) {
	ids := []int{1, 2, 3}
	list := listOf(&ids)
	s := under(t, warehouse.Upsert, listAPI(), inTurn(list, refuse(429, "9999"), list))
	assert.Equal(t, rowsOf(1, 2), s.run().lines)
	assert.Equal(t, rowsOf(3), s.load())
	s.handle = inTurn(list, refuse(400, ""))
	assert.Equal(t, rowsOf(1, 2), s.run().lines)
	s.handle = list
	assert.Equal(t, rowsOf(1, 2, 3), s.load())
}

func TestAReplacingRuleRefusesChanges(t *testing.T) {
	for _, rest := range []string{"next: n\ncursor: query.c", "since: {param: query.s, field: at}", "query: {f: '{from}'}\nwindow: {days_back: 9, step: 1d}",
		"query: {p: '{parent.id}'}\nparent: {url: 'https://vendor.test', since: {param: query.s, field: at}}"} {
		assert.ErrorContains(t, under(t, warehouse.Replace, parsed(site+rest), nil).run().err, "needs complete input", rest)
	}
}

func TestReplaceWaitsForTheWholeWalk(t *testing.T) {
	g, api, ids := newTarget(t), listAPI(), []int{1, 2, 3, 4, 5}
	g.table = warehouse.Table{Name: "t", Rule: warehouse.Replace}
	api.Mode, api.Limits.Budget = feed.Full, 3
	source, v := served(api, listOf(&ids))
	assert.True(t, g.load(source).Paused)
	assert.False(t, g.load(source).Paused)
	assert.Equal(t, []string{"0", "1", "2", "3", "4", "5"}, v.asked("skip"))

	ids = []int{2, 3, 4, 6, 7}
	assert.True(t, g.load(source).Paused)
	v.handle = inTurn(listOf(&ids), refuse(400, ""), refuse(400, ""), listOf(&ids))
	_, err := g.try(source)
	require.ErrorContains(t, err, "400")
	assert.Equal(t, []string{"1", "2", "3", "4", "5"}, g.column("id"))
	g.load(source)
	assert.Equal(t, []string{"2", "3", "4", "6", "7"}, g.column("id"))
	assert.Empty(t, must(os.ReadDir(g.tempDir)))

	ids = nil
	_, err = g.try(source)
	assert.ErrorContains(t, err, "allow_empty")
}

func TestHeldPagesThatAreGoneAreFetchedAgain(t *testing.T) {
	api, ids := listAPI(), []int{1, 2, 3}
	api.Limits.Budget = 1
	s := under(t, warehouse.Replace, api, listOf(&ids))
	for range 2 {
		s.reading.TempDir = t.TempDir()
		requirePaused(t, s.run())
	}
	s.reading.TempDir = t.TempDir()
	assert.ErrorContains(t, s.run().err, "a folder that lasts")
	requirePaused(t, s.run())
	assert.Equal(t, rowsOf(1, 2, 3), s.load())
}

func TestAWalkBegunUnderAnotherRuleIsNoSnapshot(t *testing.T) {
	ids := []int{1, 2, 3}
	s := under(t, warehouse.Upsert, listAPI(), inTurn(listOf(&ids), refuse(429, "9999"), listOf(&ids)))
	s.run()
	s.reading = warehouse.Reading{Table: warehouse.Table{Rule: warehouse.Replace}, TempDir: t.TempDir()}
	assert.Equal(t, rowsOf(1, 2, 3), s.load())
}

func TestANewestFirstListIsFoundOut(t *testing.T) {
	for _, start := range [][]int{{4, 3, 2, 1}, {4}} {
		ids := start
		keyed, appended := under(t, warehouse.Upsert, cursorAPI(), listOf(&ids)), under(t, warehouse.Append, cursorAPI(), listOf(&ids))
		for _, s := range []*stream{keyed, appended} {
			s.load()
			s.idle()
		}
		ids = append([]int{6, 5}, start...)
		assert.Subset(t, keyed.load(), rowsOf(5, 6))
		keyed.idle()
		out := appended.run()
		assert.ErrorIs(t, out.err, feed.ErrShort)
		assert.Empty(t, out.lines)
	}
}

func TestANewestFirstListIsFoundOutWhenItsLastCursorLeadsNowhere(t *testing.T) {
	pages := map[string]string{"": `{"items":[{"id":1}],"next":"c1","more":false}`, "c1": `{"items":[],"next":null,"more":false}`}
	api := cursorAPI()
	api.More = "more"
	s := under(t, warehouse.Upsert, api, byCursor(pages))
	s.load()
	pages[""] = `{"items":[{"id":2},{"id":1}],"next":"c1","more":false}`
	assert.Equal(t, rowsOf(2, 1), s.load())
}

func TestAFeedThatLosesItsOldestRecordsIsNotNewestFirst(t *testing.T) {
	pages := map[string]string{"": pageOf("p2", 1, 2), "p2": pageOf("", 3)}
	s := under(t, warehouse.Append, cursorAPI(), byCursor(pages))
	s.load()
	pages[""], pages["p2"] = pageOf("p2", 2, 3), pageOf("", 3, 4)
	assert.Equal(t, rowsOf(4), s.load())
	delete(pages, "")
	s.idle()
}

func TestABookmarkBelongsToItsRequest(t *testing.T) {
	const was = "url: https://vendor.test/feed?region=eu&limit=5&api_key=one\nmethod: POST\nrecords: items\nnext: next\ncursor: query.cursor\n" +
		"body: {project_key: A, page: {size: 5}, token: one, days: [1, 2]}\nauth: {bearer: one}\nheaders: {X-Tenant-Id: north, X-Account-Key: one, User-Agent: one}"
	pages := byCursor(map[string]string{"": pageOf("k", 1), "k": pageOf("k")})
	for change, refused := range map[[2]string]bool{
		{"one", "two"}: false, {"5", "50"}: false, {"region=eu&limit=5", "limit=5&region=%65u"}: false,
		{"eu", "us"}: true, {"north", "south"}: true, {"/feed", "/v2"}: true, {"key: A", "key: B"}: true, {"[1, 2]", "[1]"}: true, {"vendor.test", "other.test"}: true,
	} {
		for rule, again := range map[warehouse.Rule][]string{warehouse.Append: nil, warehouse.Upsert: rowsOf(1)} {
			s := under(t, rule, parsed(was), pages)
			s.load()
			if s.api = parsed(strings.ReplaceAll(was, change[0], change[1])); refused {
				assert.ErrorIs(t, s.run().err, feed.ErrRedefined, change)
				s.reading.Redefine = true
				assert.Equal(t, again, s.load(), change)
			}
			s.reading.Redefine = false
			s.idle()
		}
	}
}

func TestFeedsShareABudgetThroughTheirBookmarks(t *testing.T) {
	g, api := newTarget(t), cursorAPI()
	api.Limits = feed.Limits{Budget: 7, BudgetPeriod: time.Hour, SharedWith: []string{"a", "b"}}
	var asked []int
	for _, g.table.Name = range []string{"a", "b", "a", "b"} {
		source, v := served(api, fivePages)
		g.load(source)
		asked = append(asked, len(v.requests))
	}
	assert.Equal(t, []int{5, 2, 0, 0}, asked)
}

func TestAFieldThatChangesWithEachRequestDoublesNothing(t *testing.T) {
	for _, rest := range []string{"next: next\ncursor: query.cursor", "since: {param: query.s, field: at}"} {
		var fetches int
		s := under(t, warehouse.Append, parsed(site+"records: items\n"+rest), func(w http.ResponseWriter, _ *http.Request) {
			fetches++
			fmt.Fprintf(w, `{"items":[{"id":1,"at":"2020-10-03T09:00:00Z","fetched":%d}]}`, fetches)
		})
		s.load()
		out := s.run()
		assert.ErrorContains(t, out.err, "come back with other content", rest)
		assert.Empty(t, out.lines)
		s.api.Mode = feed.Changes
		assert.Len(t, s.load(), 1)
	}
}
