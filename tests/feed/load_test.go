package feed_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gocloud.dev/blob"
	"gocloud.dev/blob/memblob"
	"golang.org/x/sync/errgroup"

	"github.com/lading-go/lading/duckdb"
	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/manifest"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

// A target is the table t in a real warehouse. It has no keys unless a test gives it some, so that a
// record loaded twice shows.
type target struct {
	*duckdb.Warehouse
	t       *testing.T
	table   warehouse.Table
	tempDir string
}

func newTarget(t *testing.T) *target {
	t.Parallel()
	wh, err := duckdb.Open("", duckdb.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, wh.Close()) })
	return &target{Warehouse: wh, t: t, tempDir: t.TempDir(), table: warehouse.Table{Name: "t"}}
}

func (g *target) try(source warehouse.Source) (loader.Result, error) {
	return loader.Run(g.t.Context(), g.Warehouse, loader.Job{Table: g.table, Source: source, Stream: "s", Options: loader.Options{TempDir: g.tempDir}})
}

func (g *target) load(source warehouse.Source) loader.Result {
	g.t.Helper()
	result, err := g.try(source)
	require.NoError(g.t, err)
	return result
}

// column returns an expression's values over the table, in its order.
func (g *target) column(expression string) (values []string) {
	g.t.Helper()
	rows, err := g.DB().QueryContext(g.t.Context(), fmt.Sprintf("SELECT coalesce((%s)::VARCHAR, 'NULL') FROM %s ORDER BY %[1]s", expression, g.table.Name))
	require.NoError(g.t, err)
	defer rows.Close()
	for rows.Next() {
		var value string
		require.NoError(g.t, rows.Scan(&value))
		values = append(values, value)
	}
	require.NoError(g.t, rows.Err())
	return values
}

func (g *target) commits() []warehouse.Commit {
	commits, err := g.Commits(g.t.Context(), warehouse.HistoryRequest{Table: g.table.Name})
	require.NoError(g.t, err)
	return commits
}

func served(api feed.API, handle http.HandlerFunc) (warehouse.Source, *vendor) {
	v := &vendor{handle: handle}
	api.Mode = cmp.Or(api.Mode, feed.Changes)
	return must(feed.REST(&http.Client{Transport: v}, api)), v
}

func TestLoadCrossesEmptyPagesAndIdlesForFree(t *testing.T) {
	g := newTarget(t)
	pages := map[string]string{"": pageOf("p2", 1), "p2": pageOf("p3"), "p3": pageOf("", 2)}
	source, v := served(cursorAPI(), byCursor(pages))
	g.load(source)
	before := g.commits()
	for _, pages["p3"] = range []string{pageOf("", 2), pageOf(""), pageOf("p3")} {
		g.load(source)
		assert.Equal(t, before, g.commits(), "no commit, so the bookmark stays")
	}
	pages["p3"] = pageOf("", 2, 3)
	g.load(source)
	assert.Equal(t, []string{"1", "2", "3"}, g.column("id"))
	assert.Equal(t, []string{"", "p2", "p3", "p3", "p3", "p3", "p3"}, v.asked("cursor"))
}

func TestLoadBookmarksAFeedBeforeItsFirstRecord(t *testing.T) {
	g := newTarget(t)
	pages := map[string]string{"": pageOf("k1"), "k1": pageOf("k1")}
	source, v := served(cursorAPI(), byCursor(pages))
	g.load(source)
	pages["k1"] = pageOf("", 1)
	g.load(source)
	assert.Equal(t, []string{"1"}, g.column("id"))
	assert.Equal(t, "k1", v.asked("cursor")[2])
}

func TestLoadOnATimeBoundary(t *testing.T) {
	g, line := newTarget(t), &timeline{pageSize: 10, inclusive: true}
	source, _ := served(timeAPI(0), line.serve)
	for range 2 {
		line.add(0)
		assert.EqualValues(t, 1, g.load(source).Read)
	}
	assert.Equal(t, []string{"1", "2"}, g.column("id"))
}

func TestLoadKeepsThePagesBeforeALoop(t *testing.T) {
	g := newTarget(t)
	source, _ := served(cursorAPI(), byCursor(map[string]string{"": pageOf("k1", 1), "k1": pageOf("k2", 2), "k2": pageOf("k1", 3)}))
	for range 2 {
		_, err := g.try(source)
		assert.ErrorContains(t, err, "the feed loops")
		assert.Equal(t, []string{"1", "2"}, g.column("id"))
	}
}

func TestLoadPausesOnADailyQuota(t *testing.T) {
	g := newTarget(t)
	source, v := served(cursorAPI(), inTurn(fivePages, fivePages, fivePages, refuse(429, "Fri, 01 Jan 2100 00:00:00 GMT"), fivePages))
	result := g.load(source)
	assert.True(t, result.Paused)
	assert.Equal(t, time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC), result.PausedUntil.UTC())
	assert.Equal(t, []string{"1", "2", "3"}, g.column("id"))

	v.asked("cursor")
	assert.False(t, g.load(source).Paused)
	assert.Equal(t, []string{"4", "5"}, v.asked("cursor"))
	assert.Len(t, g.column("id"), 5)
}

func TestLoadBackfillsNinetyDaysPayingForEachPageOnce(t *testing.T) {
	g, api := newTarget(t), cursorAPI()
	api.Since, api.Limits.Budget = feed.Since{Param: "query.since", DaysBack: 90}, 25
	source, v := served(api, func(w http.ResponseWriter, r *http.Request) {
		day, next := queryNumber(r, "cursor"), ""
		if day < 89 {
			next = strconv.Itoa(day + 1)
		}
		fmt.Fprint(w, pageOf(next, idRange(10*day, 10*day+9)...))
	})
	runs := 1
	for g.load(source).Paused {
		runs++
	}
	assert.Equal(t, 4, runs)
	assert.NotEmpty(t, v.requests[0].URL.Query().Get("since"))
	assert.Len(t, v.asked("cursor"), 90)
	assert.Equal(t, strings.Fields(strings.Trim(fmt.Sprint(idRange(0, 899)), "[]")), g.column("id"))
}

// A failingMerge loses its first commit.
type failingMerge struct {
	*duckdb.Warehouse
	failed bool
}

func (w *failingMerge) Merge(ctx context.Context, req warehouse.MergeRequest) (warehouse.Counts, error) {
	if !w.failed {
		w.failed = true
		return warehouse.Counts{}, errors.New("the bookmark cannot be written")
	}
	return w.Warehouse.Merge(ctx, req)
}

func TestLoadAfterAFailedCommitRepeatsNothing(t *testing.T) {
	g := newTarget(t)
	source, v := served(cursorAPI(), byCursor(map[string]string{"": pageOf("c1", 1, 2), "c1": pageOf("")}))
	_, err := loader.Run(t.Context(), &failingMerge{Warehouse: g.Warehouse}, loader.Job{Table: g.table, Source: source, Stream: "s"})
	require.ErrorContains(t, err, "the bookmark cannot be written")
	g.load(source)
	g.load(source)
	assert.Equal(t, []string{"1", "2"}, g.column("id"))
	assert.Equal(t, []string{"", "c1", "", "c1", "c1"}, v.asked("cursor"))
}

func TestLoadRejectsABadRecordOnceAndKeepsValuesExact(t *testing.T) {
	g := newTarget(t)
	g.table.Columns = []warehouse.Column{{Name: "id", Type: warehouse.Int64}, {Name: "m", Type: warehouse.String}}
	source, _ := served(feed.API{URL: secret.New(vendorURL + "?token=dummy123")}, always(`[{"id":9007199254740993,"m":{"r":0.12345678901234567891}},{"id":"five"}]`))
	for range 2 {
		_, err := loader.Run(t.Context(), g.Warehouse, loader.Job{Table: g.table, Source: source, Stream: "s", MaxRejects: 1})
		require.NoError(t, err)
	}
	assert.Equal(t, []string{`9007199254740993 {"r":0.12345678901234567891}`}, g.column("id || ' ' || m"))
	rejects, err := g.Rejects(t.Context(), warehouse.HistoryRequest{Table: "t"})
	require.NoError(t, err)
	require.Len(t, rejects, 1)
	assert.ErrorContains(t, &rejects[0].RowError, vendorHost+"#page-1:2: column id")
}

func TestLoadCSVPages(t *testing.T) {
	g := newTarget(t)
	api := feed.API{URL: secret.New(vendorURL), Format: feed.CSVPages, Offset: feed.Offsets{Param: "query.cursor"}}
	source, _ := served(api, byCursor(map[string]string{"0": "id,s\r\n1,\"up\ndown\"\r\n2,x\r\n", "2": "s,id\ny,3", "3": "id,s\n"}))
	g.load(source)
	assert.Equal(t, []string{"1up\ndown", "2x", "3y"}, g.column("id || s"))
}

func TestLoadFromABucket(t *testing.T) {
	g, bucket := newTarget(t), memblob.OpenBucket(nil)
	defer bucket.Close()
	bucket.SetIOFSCallback(func() (context.Context, *blob.ReaderOptions) { return t.Context(), nil })
	put := func(key, content string) { require.NoError(t, bucket.WriteAll(t.Context(), key, []byte(content), nil)) }
	put("hiring/2026/10/03/a.csv", "id\n1\n2\n")
	put("other/b.csv", "id\n9\n")
	source := feed.FS(bucket, "hiring/**/*.csv")

	assert.EqualValues(t, 2, g.load(source).Read)
	put("hiring/2026/10/01/late.csv", "id\n3\n")
	assert.EqualValues(t, 1, g.load(source).Read)
	assert.Equal(t, []string{"1", "2", "3"}, g.column("id"))
}

func TestConcurrentPushesAllLandOnce(t *testing.T) {
	g := newTarget(t)
	type row struct{ ID int }
	g.table = must(feed.TableOf[row]("t"))
	var pushes errgroup.Group
	for n := range 8 {
		pushes.Go(func() error {
			id := strconv.Itoa(n)
			_, err := g.try(feed.Slice(id, []row{{n}}, feed.PushOptions{Cursor: id}))
			return err
		})
	}
	require.NoError(t, pushes.Wait())
	assert.Equal(t, []string{"0", "1", "2", "3", "4", "5", "6", "7"}, g.column("id"))
}

func TestARetriedPushMovesNeitherRowsNorCursor(t *testing.T) {
	g := newTarget(t)
	for _, offset := range []string{"1", "2", "1"} {
		g.load(feed.Reader("batch-"+offset, strings.NewReader("id\n"+offset+"\n"), feed.PushOptions{Cursor: offset}))
	}
	assert.Equal(t, []string{"1", "2"}, g.column("id"))
	assert.Equal(t, map[string]string{"s": "2"}, must(g.Bookmarks(t.Context(), "t")))
}

func TestAFailedPushCommitsNothingAndKeepsItsID(t *testing.T) {
	g, broken := newTarget(t), errors.New("the queue went away")
	row := map[string]int{"id": 1}
	_, err := g.try(feed.Results("b", func(yield func(map[string]int, error) bool) {
		for range 10_000 {
			if !yield(row, nil) {
				return
			}
		}
		yield(nil, broken)
	}, feed.PushOptions{}))
	require.ErrorIs(t, err, broken)
	g.load(feed.Slice("b", []map[string]int{row}, feed.PushOptions{}))
	assert.Equal(t, []string{"1"}, g.column("id"))
}

func TestEveryKindOfFieldFitsItsDerivedColumn(t *testing.T) {
	g := newTarget(t)
	g.table = must(feed.TableOf[everyKind]("t"))
	g.load(feed.Slice("b", []everyKind{fullRow()}, feed.PushOptions{}))
	assert.Equal(t,
		[]string{`9007199254740993|2026-10-03|Zoë <&>|1234.50|0.1|18446744073709551615|false||-2208988800.0|1000000000|\x00\xFF|::1|[]|1767323045123456`},
		g.column(`concat_ws('|', company_id, day, name, salary_usd, ratio, views, remote, note, epoch(closed), took, logo, address, tags, epoch_us(seen_at))`))
}

func TestAQueryIsCopiedExactly(t *testing.T) {
	g := newTarget(t)
	for column := range strings.FieldsSeq("i:decimal(38,0) d:decimal(38,18) day:date at:time wall:datetime ts:timestamp b:bytes u:string j:json l:json none:string") {
		name, kind, _ := strings.Cut(column, ":")
		g.table.Columns = append(g.table.Columns, warehouse.Column{Name: name, Type: warehouse.Type(kind)})
	}
	const query = `SELECT 12345678901234567890123::HUGEINT AS i, 0.123456789012345678::DECIMAL(38,18) AS d, DATE '2026-10-03' AS day,
		TIME '09:30:00.25' AS "at", TIMESTAMP '2026-10-03 09:00:00' AS wall, TIMESTAMPTZ '2026-10-03 09:00:00+02' AS ts, 'abc'::BLOB AS b,
		'f47ac10b-58cc-4372-a567-0e02b2c3d479'::UUID AS u, '{"a":1}' AS j, [1, 2] AS l, NULL AS none`
	for _, want := range []int64{1, 0} {
		rows := must(g.DB().QueryContext(t.Context(), query)) //nolint:rowserrcheck // the source does
		assert.Equal(t, want, g.load(feed.Rows("q", rows, feed.PushOptions{})).Inserted)
		assert.False(t, rows.Next(), "the rows are closed, read or not")
	}
	assert.Equal(t,
		[]string{`12345678901234567890123|0.123456789012345678|2026-10-03|09:30:00.25|2026-10-03 09:00:00|1791010800.0|abc|f47ac10b-58cc-4372-a567-0e02b2c3d479|1|[1,2]`},
		g.column(`concat_ws('|', i, d, day, "at", wall, epoch(ts), b, u, j->>'a', l, "none")`))

	_, err := g.try(feed.Rows("twice", must(g.DB().QueryContext(t.Context(), `SELECT i, i FROM t`)), feed.PushOptions{})) //nolint:rowserrcheck // as above
	assert.ErrorContains(t, err, `two columns named "i"`)
}

func TestABatchIDNamesOneContent(t *testing.T) {
	g := newTarget(t)
	push := func(content string) warehouse.Source {
		return feed.Reader("b", strings.NewReader(content), feed.PushOptions{})
	}
	for _, content := range []string{"", "id\n1\n", "id\n1\n"} {
		g.load(push(content))
	}
	_, err := g.try(push("id\n2\n"))
	assert.ErrorIs(t, err, warehouse.ErrBadInput)
	assert.Equal(t, []string{"1"}, g.column("id"))
}

// An interrupted is a file system whose calls end its context, and fail in words of their own.
type interrupted struct {
	fstest.MapFS
	cancel func()
}

func (i interrupted) Stat(string) (fs.FileInfo, error) {
	i.cancel()
	return nil, errors.New("connection closed")
}

func TestACancelledReadMatchesItsContext(t *testing.T) {
	tree := fstest.MapFS{"m.json": {Data: []byte(`{"files":[{"path":"a.csv"}]}`)}}
	for name, source := range map[string]func(cancel func()) warehouse.Source{
		"files": func(cancel func()) warehouse.Source { return feed.FS(interrupted{tree, cancel}, "a.csv") },
		"manifest": func(cancel func()) warehouse.Source {
			return must(must(manifest.OpenFS(interrupted{tree, cancel}, "m.json")).Source("t", manifest.Expected{}))
		},
		"REST": func(cancel func()) warehouse.Source {
			source, _ := served(cursorAPI(), func(http.ResponseWriter, *http.Request) { cancel() })
			return source
		},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		assert.ErrorIs(t, drainIn(ctx, t, source(cancel), "").err, context.Canceled, name)
		cancel()
	}
}

func TestAnEmptyListFailsMinRowsAndNoChangeDoesNot(t *testing.T) {
	g := newTarget(t)
	for i, c := range []struct {
		mode    feed.Mode
		rule    warehouse.Rule
		refused bool
	}{{feed.Full, warehouse.Upsert, true}, {feed.Full, warehouse.Replace, true}, {feed.Changes, warehouse.Upsert, false}} {
		g.table = warehouse.Table{Name: fmt.Sprint("t", i), Rule: c.rule, Keys: []string{"id"}, AllowEmpty: c.rule == warehouse.Replace}
		pages, api := map[string]string{"": pageOf("p2", 1, 2), "p2": pageOf("")}, cursorAPI()
		api.Mode = c.mode
		source, _ := served(api, byCursor(pages))
		job := loader.Job{Table: g.table, Source: source, Stream: "s", Checks: loader.Checks{MinRows: 2}, Options: loader.Options{TempDir: g.tempDir}}
		_, err := loader.Run(t.Context(), g, job)
		require.NoError(t, err)

		pages[""] = pageOf("")
		before := g.commits()
		_, err = loader.Run(t.Context(), g, job)
		assert.Equal(t, c.refused, errors.Is(err, loader.ErrBadDelivery), "%v: %v", c, err)
		if c.rule == warehouse.Upsert {
			g.load(source)
		}
		assert.Equal(t, before, g.commits())
		assert.Equal(t, []string{"1", "2"}, g.column("id"))
	}
}
