package feed_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

// A timeline serves the events after a time, by offset.
type timeline struct {
	events      []event
	pageSize    int
	inclusive   bool
	newestFirst bool
}

type event struct {
	id int
	at time.Time
}

func (e event) String() string {
	return fmt.Sprintf(`{"id":%d,"at":%q}`, e.id, e.at.Format(time.RFC3339Nano))
}

var nineOClock = time.Date(2020, 10, 3, 9, 0, 0, 0, time.UTC)

// add adds an event so long after nine o'clock, and returns its record.
func (l *timeline) add(after time.Duration) string {
	l.events = append(l.events, event{id: len(l.events) + 1, at: nineOClock.Add(after)})
	return l.events[len(l.events)-1].String()
}

func (l *timeline) serve(w http.ResponseWriter, r *http.Request) {
	since, _ := time.Parse(time.RFC3339, r.URL.Query().Get("since"))
	var records []string
	for _, e := range slices.SortedStableFunc(slices.Values(l.events), func(a, b event) int { return a.at.Compare(b.at) }) {
		if e.at.After(since) || l.inclusive && e.at.Equal(since) {
			records = append(records, e.String())
		}
	}
	if l.newestFirst {
		slices.Reverse(records)
	}
	records = records[min(queryNumber(r, "offset"), len(records)):]
	fmt.Fprint(w, "["+strings.Join(records[:min(l.pageSize, len(records))], ",")+"]")
}

func timeAPI(overlap time.Duration) feed.API {
	return feed.API{
		URL: secret.New(vendorURL), Offset: feed.Offsets{Param: "query.offset"},
		Since: feed.Since{Param: "query.since", Field: "at", Overlap: overlap},
	}
}

func TestARecordOnTheTimeBoundaryIsLoadedOnce(t *testing.T) {
	for _, inclusive := range []bool{true, false} {
		line := &timeline{pageSize: 10, inclusive: inclusive}
		s := newStream(t, timeAPI(0), line.serve)
		s.idle()
		assert.Equal(t, []string{line.add(0)}, s.load())
		s.idle()
		assert.Equal(t, []string{line.add(0)}, s.load())
		s.idle()
	}
}

func TestTheOverlapFindsLateRecords(t *testing.T) {
	line := &timeline{pageSize: 1}
	s := newStream(t, timeAPI(10*time.Minute), line.serve)
	assert.Equal(t, []string{line.add(0), line.add(55 * time.Minute), line.add(time.Hour)}, s.load())
	s.asked("since")
	assert.Equal(t, []string{line.add(51 * time.Minute)}, s.load())
	assert.Equal(t, "2020-10-03T09:50:00Z", s.asked("since")[0])

	complete := line.events
	late := event{id: 9, at: nineOClock.Add(56 * time.Minute)}
	line.events = []event{complete[0], complete[1], late}
	assert.Equal(t, []string{late.String()}, s.load())
	line.events = append(line.events, complete[2:]...)
	s.idle() // what a lagging replica left out is still remembered
}

func TestEveryRecordLoadsOnceWhateverTheOrderAndPauses(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		line := &timeline{
			pageSize:  rapid.IntRange(1, 4).Draw(r, "page size"),
			inclusive: rapid.Bool().Draw(r, "inclusive"), newestFirst: rapid.Bool().Draw(r, "newest first"),
		}
		s := under(t, warehouse.Append, timeAPI(5*time.Second), line.serve)
		var added, loaded []string
		var clock time.Duration
		for range rapid.IntRange(1, 6).Draw(r, "rounds") {
			for range rapid.IntRange(0, 6).Draw(r, "events") {
				clock += time.Duration(rapid.IntRange(0, 6).Draw(r, "gap")) * 500 * time.Millisecond
				added = append(added, line.add(clock-time.Duration(rapid.IntRange(0, 4).Draw(r, "lateness"))*time.Second))
			}
			for paused := true; paused; {
				s.api.Limits.Budget = rapid.IntRange(1, 4).Draw(r, "budget")
				out := s.run()
				if loaded, paused = append(loaded, out.lines...), out.err != nil; paused {
					require.ErrorAs(r, out.err, new(*warehouse.PausedError))
				}
			}
			require.ElementsMatch(r, added, loaded)
		}
	})
}

func TestAnOverlapTooLargeToRemember(t *testing.T) {
	line := &timeline{pageSize: 3000}
	for range 5001 {
		line.add(0)
	}
	s := newStream(t, timeAPI(time.Minute), line.serve)
	refused := s.run()
	assert.ErrorContains(t, refused.err, "more than 5000 records lie in the overlap")
	assert.Len(t, refused.lines, 5001)

	assert.Equal(t, []string{line.add(time.Hour)}, s.load(), "the overlap has moved past them")
	s.idle()
}

func TestTwoFullOverlapsFitInOneBookmark(t *testing.T) {
	line := &timeline{pageSize: 5000, newestFirst: true}
	s := newStream(t, timeAPI(24*time.Hour), line.serve)
	for day := range time.Duration(2) {
		for i := range time.Duration(5000) {
			line.add(day*48*time.Hour + i*17*time.Second)
		}
		assert.Len(t, s.load(), 5000)
	}
	s.idle()
}

func TestAFutureRecordDoesNotHideThePresent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		line := &timeline{pageSize: 10}
		s := newStream(t, timeAPI(0), line.serve)
		assert.Equal(t, []string{line.add(0)}, s.load(), "the bubble's clock stands in the year 2000")
		time.Sleep(time.Hour)
		s.idle()
		assert.Equal(t, []string{line.add(-time.Until(nineOClock))}, s.load())
	})
}

func TestRecordTimes(t *testing.T) {
	unix := strconv.FormatInt(nineOClock.Unix(), 10)
	for _, at := range []string{`"2020-10-03T11:00:00.5+02:00"`, `"2020-10-03 09:00:00"`, `"2020-10-03 10:00:00+01"`,
		`"2020-10-03 09:00:00 UTC"`, `"2020-10-03 11:00:00 +0200"`, `"2020-10-03T09:00Z"`, `"Sat, 03 Oct 2020 09:00:00 GMT"`,
		unix, unix + "123", `"` + unix + `.5"`} {
		s := newStream(t, feed.API{URL: secret.New(vendorURL), Since: feed.Since{Param: "query.since", Field: "m.at"}}, always(`[{"m":{"at":`+at+`}}]`))
		s.load()
		s.idle()
		assert.Equal(t, []string{"", "2020-10-03T08:50:00Z"}, s.asked("since"), at)
	}

	api := feed.API{URL: secret.New(vendorURL), Format: feed.CSVPages, Since: feed.Since{Param: "query.since", Field: "updated_at", Layout: feed.DateLayout}}
	s := newStream(t, api, always("id,Updated At\n1,2020-10-03\n"))
	s.load()
	s.idle()
	assert.Equal(t, []string{"", "2020-10-02"}, s.asked("since"))
}

func TestAStartIsSentAsADateOnlyIfItIsOne(t *testing.T) {
	for start, want := range map[string]string{
		"2026-03-04": "2026-03-04", "20260304": "2026-03-04", "2026-03-04 01:00+01": "2026-03-04T00:00:00Z", "1772582400": "2026-03-04T00:00:00Z",
	} {
		s := newStream(t, feed.API{URL: secret.New(vendorURL), Since: feed.Since{Param: "query.since", Start: start}}, always("[]"))
		s.load()
		assert.Equal(t, []string{want}, s.asked("since"), start)
	}
}

func TestATimeFilterThatDoesNotWorkIsAnError(t *testing.T) {
	api := feed.API{URL: secret.New(vendorURL), Since: feed.Since{Param: "query.since", Field: "at"}}
	s := newStream(t, api, always(`[{"at":"2020-10-01"},{"at":"2020-10-03"}]`))
	s.load()
	assert.ErrorContains(t, s.run().err, "may be loaded already")
	s.api.AllowRepeats = true
	assert.Len(t, s.load(), 2)
}

func TestTheStartTimeGivesWayToTheCursor(t *testing.T) {
	for layout, want := range map[feed.TimeLayout]string{
		"": `"2026-10-01"`, feed.TimestampLayout: `"2026-10-01T00:00:00Z"`, feed.DateTimeLayout: `"2026-10-01 00:00:00"`,
		feed.UnixLayout: `1790812800`, feed.UnixMilliLayout: `1790812800000`,
	} {
		api := cursorAPI()
		api.Method, api.Since = "POST", feed.Since{Param: "body.since", Start: "2026-10-01", Layout: layout}
		s := newStream(t, api, byCursor(map[string]string{"": pageOf("a", 1), "a": pageOf("")}))
		s.load()
		s.api.Since.WithCursor = true
		s.idle()
		assert.Equal(t, []string{`{"since":` + want + `}`, `{}`, `{"since":` + want + `}`}, s.bodies)
	}
}

func TestDaysBackCountsFromTheFirstRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := cursorAPI()
		api.Since = feed.Since{Param: "query.since", DaysBack: 2, Layout: feed.DateLayout}
		s := newStream(t, api, always(pageOf("")))
		s.load()
		time.Sleep(7 * 24 * time.Hour)
		s.idle()
		assert.Equal(t, []string{"1999-12-30", "1999-12-30"}, s.asked("since"))
	})
}
