package feed_test

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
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

func TestPlaceholdersStayTextWhereverTheyStand(t *testing.T) {
	const odd = `a/b c&d="e"{each}%`
	s := under(t, warehouse.Upsert, feed.API{
		URL: secret.New(vendorHost + "/x%2Fy/Orders({each})/{each}?raw=1+2&in={each}"), Method: "POST", Each: secret.List(odd),
		Query: secret.Map(map[string]string{"q": "tag = {each}"}), Headers: secret.Map(map[string]string{"X-Tag": "{each}"}), Copy: map[string]string{"tag": "<{each}>"},
		Body: feed.NewBody(`{"list":[{"v":"{each}"}],"query":"{ a(n: \"{each}\") {id} }","n":1.50}`),
	}, always(`[{"id":1},{}]`))
	assert.Equal(t, []string{`{"id":1,"tag":"<a/b c&d=\"e\"{each}%>"}`, `{"tag":"<a/b c&d=\"e\"{each}%>"}`}, s.load())
	r := s.requests[0]
	assert.Equal(t, "/x%2Fy/Orders("+url.PathEscape(odd)+")/"+url.PathEscape(odd), r.URL.EscapedPath())
	assert.Equal(t, url.Values{"raw": {"1 2"}, "in": {odd}, "q": {"tag = " + odd}}, r.URL.Query())
	assert.Equal(t, odd, r.Header.Get("X-Tag"))
	assert.JSONEq(t, fmt.Sprintf(`{"list":[{"v":%q}],"query":%q,"n":1.5}`, odd, fmt.Sprintf("{ a(n: %q) {id} }", odd)), s.bodies[0])

	for value, want := range map[string]string{"..": "another path", "x' OR 'a'='a": "single quotes"} {
		s := under(t, warehouse.Upsert, feed.API{URL: secret.New(vendorHost + "/{each}"), Query: secret.Map(map[string]string{"q": "Id = '{each}'"}), Each: secret.List(value)}, nil)
		assert.ErrorContains(t, s.run().err, want)
	}
}

func TestAFormCarriesTheCursorAndTheTime(t *testing.T) {
	api := parsed(site + "form: {q: 'a&b {since}'}\nrecords: items\nnext: next\ncursor: form.after\nsince: {start: 2026-01-01}")
	s := newStream(t, api, inTurn(always(pageOf("k=1", 1)), always(pageOf(""))))
	s.load()
	assert.Equal(t, []string{"q=a%26b+2026-01-01", "after=k%3D1&q=a%26b+2026-01-01"}, s.bodies)
	assert.Equal(t, "application/x-www-form-urlencoded", s.requests[0].Header.Get("Content-Type"))
}

const threeLevels = `
url: https://vendor.test/{parent.team}/{parent.id}
mode: full
auth: {bearer: dummy123}
records: items
next: next
cursor: query.cursor
copy: {team: "{parent.team}", member: "{parent.id}"}
parent:
  url: https://vendor.test/{parent.id}
  records: items
  offset: {param: query.skip}
  copy: {team: "{parent.id}"}
  parent: {url: "https://vendor.test/", records: items, next: next, cursor: query.cursor}
`

func TestChildrenLoadOnceWhateverStopsTheRun(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		ids := idRange(1, rapid.IntRange(0, 3).Draw(r, "at each level"))
		s := under(t, warehouse.Append, parsed(threeLevels), func(w http.ResponseWriter, req *http.Request) {
			assert.Equal(t, "Bearer dummy123", req.Header.Get("Authorization"))
			listOf(&ids)(w, req)
		})
		var want, got []string
		for n := range len(ids) * len(ids) * len(ids) {
			want = append(want, fmt.Sprintf(`{"id":%d,"member":%d,"team":%d}`, n%len(ids)+1, n/len(ids)%len(ids)+1, n/len(ids)/len(ids)+1))
		}
		for ended := false; !ended; {
			s.api.Limits = feed.Limits{Budget: rapid.IntRange(3, 20).Draw(r, "budget"), Concurrency: rapid.IntRange(1, 3).Draw(r, "concurrency")}
			out := s.run()
			require.LessOrEqual(r, len(s.asked("")), s.api.Limits.Budget)
			if ended = out.err == nil; !ended {
				require.ErrorAs(r, out.err, new(*warehouse.PausedError))
			}
			// A kill keeps only the batches up to some point.
			if n := len(out.batches); n > 1 && rapid.Bool().Draw(r, "killed") {
				kept := out.batches[:rapid.IntRange(1, n-1).Draw(r, "batches kept")]
				lines := 0
				for _, batch := range kept {
					for _, file := range batch.Files {
						lines += strings.Count(must(contentOf(t, file)), "\n")
					}
				}
				out.lines, s.cursor, ended = out.lines[:lines], kept[len(kept)-1].Cursor, false
			}
			got = append(got, out.lines...)
		}
		require.Equal(r, want, got)
	})
}

func TestChildrenShareTheRateAndAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := under(t, warehouse.Upsert, parsed("url: https://vendor.test/{parent}\nrecords: $\nparent: {url: 'https://vendor.test/'}"),
			func(w http.ResponseWriter, r *http.Request) {
				time.Sleep(time.Second)
				fmt.Fprint(w, cmp.Or(map[string]string{"/": "[1,2,3,4,5,6,7]"}[r.URL.Path], `{"id":`+r.URL.Path[1:]+`}`))
			})
		s.api.Limits.Concurrency = 3
		began := time.Now()
		assert.Equal(t, rowsOf(idRange(1, 7)...), s.load())
		assert.Equal(t, 4*time.Second, time.Since(began), "the parent, the first child, and two rounds of three")

		s.api.Limits.PerMinute, began = 6, time.Now()
		s.load()
		assert.Equal(t, 71*time.Second, time.Since(began).Round(time.Second))
	})
}

func TestAPageOfManyParentsResumesAtItsChild(t *testing.T) {
	api := parsed("url: https://vendor.test/{parent.id}\nmode: full\nrecords: items\nparent: {url: 'https://vendor.test/', records: items}\nlimits: {budget: 1100}")
	s := under(t, warehouse.Append, api, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			fmt.Fprint(w, pageOf("", idRange(1, 1200)...))
			return
		}
		fmt.Fprint(w, pageOf("", number(r.URL.Path[1:])))
	})
	first := s.run()
	assert.Less(t, len(s.cursor), 2000)
	assert.Equal(t, rowsOf(idRange(1, 1200)...), append(first.lines, s.load()...))
}

func TestEachValueHasItsOwnBookmark(t *testing.T) {
	regions := map[string]*[]int{"eu": {1, 2, 3}, "us": {11}, "ap": {21}}
	api := parsed(site + "each: [eu, us]\nquery: {r: '{each}'}\nrecords: items\nnext: next\ncursor: query.cursor")
	s := under(t, warehouse.Append, api, func(w http.ResponseWriter, r *http.Request) { listOf(regions[r.FormValue("r")])(w, r) })
	assert.Equal(t, rowsOf(1, 2, 3, 11), s.load())
	s.idle()
	*regions["us"], s.api.Each = []int{11, 12}, secret.List("ap", "eu", "us")
	assert.Equal(t, rowsOf(21, 12), s.load())
}

func TestAParentOnAnotherHostGetsNoCredentials(t *testing.T) {
	api := parsed("url: https://vendor.test/{parent.id}\nformat: csv\nauth: {bearer: b}\nheaders: {X-Key: k}\ncopy: {of: '{parent.name}'}\nparent: {url: 'https://other.test'}")
	s := under(t, warehouse.Upsert, api, inTurn(always(`[{"id":1,"name":"a,\"b"},{"id":2}]`), always("n\n5\n"), always("n\n6\n"), always(`[{"name":"x"}]`)))
	assert.Equal(t, []string{`n,"of"`, `5,"a,""b"`, `n,"of"`, `6,""`}, s.load())
	assert.Equal(t, []string{"Accept"}, slices.Collect(maps.Keys(s.requests[0].Header)))
	assert.ErrorContains(t, s.run().err, "no value for {parent.id}")
}

func TestAChildOfChangesFollowsOldParentsToo(t *testing.T) {
	comments := []int{1}
	api := parsed("url: https://vendor.test/{parent.id}\nmode: changes\nrecords: items\nparent: {url: 'https://vendor.test/', records: items, next: next, cursor: query.cursor}")
	s := under(t, warehouse.Append, api, func(w http.ResponseWriter, r *http.Request) {
		byCursor(map[bool]map[string]string{true: {"": pageOf("end", 7), "end": pageOf("end")}, false: {"": pageOf("", comments...)}}[r.URL.Path == "/"])(w, r)
	})
	assert.Equal(t, rowsOf(1), s.load())
	comments = append(comments, 2)
	assert.Equal(t, rowsOf(2), s.load())
}

func TestEachChildIsReadOnceAndOnlyIfThereIsOne(t *testing.T) {
	replies := map[string]string{"/0": `[{"of":1},{"of":null}]`, "/2": `[{"of":1},{"of":2}]`, "/4": `[]`, "/c/1": `{"id":1,"error":"of its own"}`, "/c/2": `{}`}
	api := parsed("url: https://vendor.test/c/{parent.of}\nmode: full\nrecords: $\nparent: {url: 'https://vendor.test/', offset: {param: query.skip}}")
	s := under(t, warehouse.Append, api, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, replies[r.URL.Path+r.FormValue("skip")]) })
	assert.Equal(t, []string{replies["/c/1"]}, s.load())
	replies["/c/2"] = `{"error":"not yours"}`
	assert.ErrorContains(t, s.run().err, "not yours")
}

func TestACredentialInAPlaceholderIsNeitherShownNorStored(t *testing.T) {
	const secret = "dummy-page-123"
	for _, rest := range []string{
		"query: {t: '{parent.access_token}'}\nparent: {url: 'https://vendor.test/parents'}",
		"query: {t: '{parent.v}'}\nheaders: {Authorization: 'Bearer {parent.v}'}\nparent: {url: 'https://vendor.test/parents'}",
		"query: {t: '{each}'}\nheaders: {X-Api-Key: '{each}'}\neach: " + secret,
	} {
		failing := true
		s := newStream(t, parsed(site+"records: items\nlink: next\n"+rest), func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path == "/parents":
				fmt.Fprintf(w, `[{"access_token":%q,"v":%[1]q}]`, secret)
			case r.FormValue("after") == "":
				fmt.Fprint(w, pageOf("/feed?after=x&t="+secret, 1))
			case failing || r.FormValue("t") != secret:
				http.Error(w, "no use: "+secret, http.StatusConflict)
			default:
				fmt.Fprint(w, pageOf("", 2))
			}
		})
		err := s.run().err
		require.ErrorContains(t, err, "no use")
		assert.NotContains(t, err.Error()+s.cursor, secret)
		failing = false
		assert.Equal(t, rowsOf(2), s.load())
	}
}
