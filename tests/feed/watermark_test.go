package feed_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

func TestAnIntegerWatermark(t *testing.T) {
	const base = 9007199254740990 // past what a float holds
	ids := []int{base + 1, base + 3}
	api := parsed(site + "records: items\nsince: {param: query.after, field: id, layout: integer, start: 0, overlap_count: 2}")
	s := under(t, warehouse.Append, api, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, pageOf("", slices.DeleteFunc(slices.Clone(ids), func(id int) bool { return id <= queryNumber(r, "after") })...))
	})
	assert.Equal(t, rowsOf(ids...), s.load())
	s.idle()
	ids = append(ids, base+2, base+4)
	assert.Equal(t, rowsOf(base+2, base+4), s.load())
	assert.Equal(t, []string{"0", "9007199254740991", "9007199254740991"}, s.asked("after"))
}

func TestARecordThatChangesBackIsReadAgain(t *testing.T) {
	s := under(t, warehouse.Upsert, parsed(site+"since: {param: query.s, field: day, layout: date}"), nil)
	for _, state := range []string{"open", "closed", "open"} {
		record := fmt.Sprintf(`{"id":1,"day":"2020-10-03","state":%q}`, state)
		s.handle = always("[" + record + "]")
		assert.Equal(t, []string{record}, s.load())
		s.idle()
	}
}

func TestABusyOverlap(t *testing.T) {
	line := &timeline{pageSize: 6000}
	for n := range time.Duration(6000) {
		line.add(n * 10 * time.Millisecond)
	}
	keyed, appended := under(t, warehouse.Upsert, timeAPI(time.Hour), line.serve), under(t, warehouse.Append, timeAPI(0), line.serve)
	assert.Len(t, keyed.load(), 6000)
	assert.Len(t, appended.load(), 6000)
	late := line.add(50 * time.Second)
	assert.Contains(t, keyed.load(), late)
	assert.Equal(t, []string{late}, appended.load(), "the default overlap shrinks to what is remembered")
}

func TestAChangeDuringASlowPassIsNotPassed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		now := func() string { return time.Now().UTC().Format(time.RFC3339) }
		slow := func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `[{"at":%q}]`, now())
		}
		s := newStream(t, timeAPI(time.Second), inTurn(slow, refuse(429, "3600"), slow, always("[]")))
		s.api.NeverShifts = true
		s.run()
		time.Sleep(time.Hour)
		s.load()
		s.asked("since")
		s.load()
		assert.Equal(t, []string{"1999-12-31T23:59:59Z"}, s.asked("since"))
	})
}

func TestARecordWithNoTimeIsABadRow(t *testing.T) {
	g := newTarget(t)
	source, _ := served(parsed(site+"since: {param: query.s, field: at}"), always(`[{"id":1,"at":"2020-10-03"},{"id":2,"at":null}]`))
	_, err := g.try(source)
	assert.ErrorAs(t, err, new(*warehouse.RowError))
	assert.ErrorContains(t, err, "no ISO or Unix time at at")
	for _, rejected := range []int64{1, 0} {
		result, err := loader.Run(t.Context(), g.Warehouse, loader.Job{Table: g.table, Source: source, Stream: "s", MaxRejects: 1})
		require.NoError(t, err)
		assert.Equal(t, rejected, result.Rejected)
	}
	assert.Equal(t, []string{"1"}, g.column("id"))
}

func TestRewind(t *testing.T) {
	rewind := func(s *stream, to time.Time) (err error) {
		s.cursor, err = must(feed.REST(http.DefaultClient, s.api)).(warehouse.Rewinder).Rewind(s.cursor, to)
		return err
	}
	line := &timeline{pageSize: 9}
	all := []string{line.add(0), line.add(time.Hour), line.add(2 * time.Hour)}
	s := under(t, warehouse.Upsert, timeAPI(0), line.serve)
	s.load()
	require.NoError(t, rewind(s, nineOClock.Add(time.Hour)))
	assert.Equal(t, all[1:], s.load())
	all = append(all, line.add(3*time.Hour))
	require.NoError(t, rewind(s, nineOClock.Add(9*time.Hour)))
	assert.Equal(t, all[2:], s.load(), "it never moves ahead")
	s.api.Query = secret.Map(map[string]string{"filter": "new"})
	require.NoError(t, rewind(s, time.Time{}))
	assert.Equal(t, all, s.load())

	s = windowed(t, warehouse.Upsert, "start: 2020-10-01, end: 2020-10-04, step: 1w")
	s.windows()
	require.NoError(t, rewind(s, nineOClock))
	assert.Equal(t, []string{"2020-10-03..2020-10-04"}, s.windows())

	assert.ErrorContains(t, rewind(newStream(t, cursorAPI(), nil), nineOClock), "only to its start")
}
