package feed_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

// A vendor serves an API in memory, where a synctest bubble can run it, and notes what it is asked.
type vendor struct {
	handle   http.HandlerFunc
	requests []*http.Request
	bodies   []string
	mu       sync.Mutex
}

func (v *vendor) RoundTrip(r *http.Request) (*http.Response, error) {
	var body []byte
	if r.Body != nil {
		body, _ = io.ReadAll(r.Body)
	}
	r = r.Clone(r.Context())
	r.Body = io.NopCloser(bytes.NewReader(body))
	v.mu.Lock()
	v.requests, v.bodies = append(v.requests, r), append(v.bodies, string(body))
	count := len(v.requests)
	v.mu.Unlock()
	if count > 2000 {
		panic("the feed does not stop")
	}
	recorder := httptest.NewRecorder()
	v.handle(recorder, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	resp := recorder.Result()
	resp.Request = r
	return resp, nil
}

// asked returns a query parameter of each request since the last call.
func (v *vendor) asked(param string) []string {
	var values []string
	for _, r := range v.requests {
		values = append(values, r.URL.Query().Get(param))
	}
	v.requests, v.bodies = nil, nil
	return values
}

// byCursor serves the reply that the cursor in the query names.
func byCursor(pages map[string]string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if reply, ok := pages[r.URL.Query().Get("cursor")]; ok {
			fmt.Fprint(w, reply)
			return
		}
		http.NotFound(w, r)
	}
}

func always(reply string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, reply) }
}

// pageOf returns a reply with a record for each id. An empty next cursor is null.
func pageOf(next string, ids ...int) string {
	cursor := "null"
	if next != "" {
		cursor = `"` + next + `"`
	}
	return fmt.Sprintf(`{"items":[%s],"next":%s}`, strings.Join(rowsOf(ids...), ","), cursor)
}

func rowsOf(ids ...int) []string {
	var rows []string
	for _, id := range ids {
		rows = append(rows, fmt.Sprintf(`{"id":%d}`, id))
	}
	return rows
}

// idRange returns from, and every number up to and including to.
func idRange(from, to int) []int {
	var ids []int
	for id := from; id <= to; id++ {
		ids = append(ids, id)
	}
	return ids
}

const (
	vendorHost = "https://vendor.test"
	vendorURL  = vendorHost + "/feed"
)

func cursorAPI() feed.API {
	return feed.API{URL: secret.New(vendorURL), Records: "items", Next: "next", Cursor: "query.cursor"}
}

// A stream keeps a feed's bookmark from one run to the next, as a warehouse would.
type stream struct {
	*vendor
	t       *testing.T
	api     feed.API
	cursor  string
	reading warehouse.Reading
}

// newStream resumes any feed, for a table that would show each record that is read twice.
func newStream(t *testing.T, api feed.API, handle http.HandlerFunc) *stream {
	api.Mode = cmp.Or(api.Mode, feed.Changes)
	return under(t, warehouse.Append, api, handle)
}

// under reads a feed as it is described, for a table with a rule.
func under(t *testing.T, rule warehouse.Rule, api feed.API, handle http.HandlerFunc) *stream {
	return &stream{vendor: &vendor{handle: handle}, t: t, api: api, reading: warehouse.Reading{Table: warehouse.Table{Rule: rule}}}
}

func parsed(text string) feed.API { return must(feed.ParseAPI([]byte(text))) }

// An outcome is what one run yielded.
type outcome struct {
	batches []warehouse.Batch
	lines   []string
	err     error
}

func (s *stream) run() outcome {
	s.t.Helper()
	source, err := feed.REST(&http.Client{Transport: s.vendor}, s.api)
	require.NoError(s.t, err)
	out := drainIn(warehouse.WithReading(s.t.Context(), s.reading), s.t, source, s.cursor)
	for _, batch := range out.batches {
		require.NotEmpty(s.t, batch.Cursor)
		require.LessOrEqual(s.t, len(batch.Cursor), warehouse.MaxCursorBytes)
		s.cursor = batch.Cursor
	}
	return out
}

// load runs the feed, which must not fail, and returns its lines.
func (s *stream) load() []string {
	s.t.Helper()
	out := s.run()
	require.NoError(s.t, out.err)
	return out.lines
}

// idle runs the feed, which must give the loader nothing to write.
func (s *stream) idle() {
	s.t.Helper()
	out := s.run()
	require.NoError(s.t, out.err)
	require.Empty(s.t, out.batches)
}

func drain(t *testing.T, source warehouse.Source, cursor string) outcome {
	return drainIn(t.Context(), t, source, cursor)
}

func drainIn(ctx context.Context, t *testing.T, source warehouse.Source, cursor string) (out outcome) {
	t.Helper()
	for batch, err := range source.Read(ctx, cursor) {
		if out.err = err; err != nil {
			break
		}
		out.batches = append(out.batches, batch)
		for _, file := range batch.Files {
			var content string
			if content, out.err = contentOf(t, file); out.err != nil {
				return out
			}
			for line := range strings.Lines(content) {
				out.lines = append(out.lines, strings.TrimSuffix(line, "\n"))
			}
		}
	}
	return out
}

func contentOf(t *testing.T, file warehouse.File) (string, error) {
	r, err := file.Open(t.Context())
	if err != nil {
		return "", err
	}
	defer r.Close()
	content, err := io.ReadAll(r)
	return string(content), err
}
