package feed_test

import (
	"compress/gzip"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

func refuse(code int, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(code)
	}
}

// inTurn answers with each handler once, and then with the last.
func inTurn(handlers ...http.HandlerFunc) http.HandlerFunc {
	var calls atomic.Int32
	return func(w http.ResponseWriter, r *http.Request) { handlers[min(int(calls.Add(1)), len(handlers))-1](w, r) }
}

// fivePages has one record on each.
func fivePages(w http.ResponseWriter, r *http.Request) {
	n, next := max(queryNumber(r, "cursor"), 1), ""
	if n < 5 {
		next = strconv.Itoa(n + 1)
	}
	fmt.Fprint(w, pageOf(next, n))
}

func requirePaused(t *testing.T, out outcome) {
	t.Helper()
	require.ErrorAs(t, out.err, new(*warehouse.PausedError))
}

func pauseOf(t *testing.T, out outcome) *warehouse.PausedError {
	t.Helper()
	var paused *warehouse.PausedError
	require.ErrorAs(t, out.err, &paused)
	return paused
}

func TestTransientFailuresAreRetriedWithBackoff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		s := newStream(t, cursorAPI(), inTurn(refuse(500, ""), refuse(429, "soon"), refuse(408, "0"), refuse(503, ""), always(pageOf("", 1))))
		assert.Equal(t, rowsOf(1), s.load())
		assert.InDelta(t, 7.5, time.Since(began).Seconds(), 3.75, "0.5, 1, 2 and 4 seconds, each give or take half")
	})
}

func TestRetryAfterIsHonoured(t *testing.T) {
	for _, header := range []string{"90", "Sat, 01 Jan 2000 00:01:30 GMT", "Sat, 01 Jan 2000 01:01:30 +0100",
		"Saturday, 01-Jan-00 00:01:30 GMT", "Sat Jan  1 00:01:30 2000", "2000-01-01T00:01:30Z", "946684890"} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			assert.Equal(t, rowsOf(1), newStream(t, cursorAPI(), inTurn(refuse(429, header), always(pageOf("", 1)))).load())
			assert.Equal(t, 90*time.Second, time.Since(began))
		})
	}
}

func TestALongRetryAfterPauses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		s := newStream(t, cursorAPI(), inTurn(fivePages, fivePages, fivePages, refuse(429, "86400"), fivePages))
		out := s.run()
		assert.Equal(t, rowsOf(1, 2, 3), out.lines)
		assert.Equal(t, began.Add(24*time.Hour), pauseOf(t, out).Until)
		assert.Zero(t, time.Since(began))

		s.asked("cursor")
		assert.Equal(t, rowsOf(4, 5), s.load())
		assert.Equal(t, []string{"4", "5"}, s.asked("cursor"))

		s.handle = refuse(503, "99999999999999999999")
		assert.True(t, pauseOf(t, s.run()).Until.After(began))
	})
}

func TestRateLimitHeadersPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limited := func(code int, prefix, remaining, reset string) outcome {
			return newStream(t, cursorAPI(), func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set(prefix+"-Remaining", remaining)
				w.Header().Set(prefix+"-Reset", reset)
				w.WriteHeader(code)
			}).run()
		}
		until := time.Now().Add(time.Hour)
		assert.WithinDuration(t, until, pauseOf(t, limited(429, "RateLimit", "0", "3600")).Until, 0)
		assert.WithinDuration(t, until, pauseOf(t, limited(403, "X-RateLimit", "0", strconv.FormatInt(until.Unix(), 10))).Until, 0)
		assert.ErrorContains(t, limited(403, "X-RateLimit", "12", "3600").err, "check the credentials")
	})
}

func TestWhenAttemptsRunOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStream(t, cursorAPI(), refuse(502, ""))
		assert.ErrorContains(t, s.run().err, "attempt 6 of 6: the API answered 502 Bad Gateway")
		assert.Len(t, s.asked("cursor"), 6)

		s.handle = refuse(429, "")
		assert.Zero(t, pauseOf(t, s.run()).Until)
	})
}

func TestOtherRefusalsAreNotRetried(t *testing.T) {
	for _, code := range []int{202, 400, 401, 402, 404} {
		s := newStream(t, cursorAPI(), func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "approve\r\n\x1b the price"+strings.Repeat("!", 1000), code)
		})
		var status *feed.StatusError
		require.ErrorAs(t, s.run().err, &status)
		assert.Equal(t, code, status.Code)
		assert.Regexp(t, `^approve the price!{183}$`, status.Message)
		assert.Len(t, s.requests, 1)
	}
}

func TestTheBudgetCountsEveryRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, api := time.Now(), cursorAPI()
		api.Limits = feed.Limits{Budget: 3, BudgetPeriod: 24 * time.Hour}
		s := newStream(t, api, inTurn(fivePages, refuse(500, ""), fivePages))
		out := s.run()
		assert.Equal(t, rowsOf(1, 2), out.lines)
		assert.Equal(t, began.Add(24*time.Hour).UTC(), pauseOf(t, out).Until)

		time.Sleep(12 * time.Hour)
		assert.Equal(t, began.Add(24*time.Hour).UTC(), pauseOf(t, s.run()).Until, "it stays spent")

		time.Sleep(12*time.Hour - time.Second) // as a daily run may start a little early
		assert.Equal(t, rowsOf(3, 4, 5), s.load(), "a budget that just suffices is no pause")
		assert.Equal(t, []string{"", "2", "2", "3", "4", "5"}, s.asked("cursor"))

		time.Sleep(24 * time.Hour)
		s.handle = refuse(500, "")
		assert.Contains(t, pauseOf(t, s.run()).Reason, "500")
	})
}

func TestTheRateSpacesRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, api := time.Now(), cursorAPI()
		api.Limits.PerMinute = 30
		newStream(t, api, fivePages).load()
		assert.Equal(t, 8*time.Second, time.Since(began))
	})
}

func TestEachRequestHasATimeLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hang := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
		api := cursorAPI()
		api.Limits = feed.Limits{Timeout: time.Minute, Attempts: 2}
		out := newStream(t, api, inTurn(hang, fivePages, hang)).run()
		assert.Equal(t, rowsOf(1), out.lines)
		assert.ErrorContains(t, out.err, "no complete reply came within 1m0s")
	})
}

func TestCancellationEndsAWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		source, err := feed.REST(&http.Client{Transport: &vendor{handle: refuse(429, "100")}}, cursorAPI())
		require.NoError(t, err)
		for _, err = range source.Read(ctx, "") {
			assert.Equal(t, time.Second, time.Since(began))
		}
		assert.ErrorIs(t, err, context.DeadlineExceeded)
	})
}

func TestAReaderThatStopsCostsNoFurtherRequest(t *testing.T) {
	v := &vendor{handle: fivePages}
	source, err := feed.REST(&http.Client{Transport: v}, cursorAPI())
	require.NoError(t, err)
	for _, err := range source.Read(t.Context(), "") {
		require.NoError(t, err)
		break
	}
	assert.Len(t, v.requests, 1)
}

// overTheWire runs a feed against a real server on loopback.
func overTheWire(t *testing.T, api feed.API, handle http.HandlerFunc) outcome {
	t.Helper()
	server := httptest.NewServer(handle)
	defer server.Close()
	api.URL = secret.New(server.URL + api.URL.Reveal())
	source, err := feed.REST(server.Client(), api)
	require.NoError(t, err)
	return drain(t, source, "")
}

func TestAReplyCutShortIsRetried(t *testing.T) {
	t.Parallel()
	cut := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		fmt.Fprint(w, "id\n1\n2")
	}
	out := overTheWire(t, feed.API{Format: feed.CSVPages}, inTurn(cut, always("id\n1\n23\n")))
	require.NoError(t, out.err)
	assert.Equal(t, []string{"id", "1", "23"}, out.lines)
}

func TestThePageLimit(t *testing.T) {
	api := feed.API{Limits: feed.Limits{MaxPageBytes: 1000}}
	assert.NoError(t, overTheWire(t, api, always("[]"+strings.Repeat(" ", 998))).err)
	for name, handle := range map[string]http.HandlerFunc{
		"one byte over": always("[]" + strings.Repeat(" ", 999)),
		"endless": func(w http.ResponseWriter, r *http.Request) {
			for r.Context().Err() == nil {
				fmt.Fprint(w, strings.Repeat(" ", 4096))
			}
		},
		"small until unpacked": func(w http.ResponseWriter, _ *http.Request) {
			packed := gzip.NewWriter(w)
			defer packed.Close()
			fmt.Fprint(packed, strings.Repeat(" ", 100_000))
		},
	} {
		assert.ErrorContains(t, overTheWire(t, api, inTurn(handle, always("[]"))).err, "the limit is 1000 bytes", name)
	}

	announced := func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", strconv.Itoa(64<<20+1)) }
	assert.ErrorContains(t, overTheWire(t, feed.API{}, announced).err, "the limit is 67108864 bytes")
}
