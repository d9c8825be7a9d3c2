package feed_test

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/warehouse"
)

// recipe reads the YAML under a heading of the manual.
func recipe(t *testing.T, heading string) feed.API {
	page := string(must(os.ReadFile("../../docs/feed-recipes.md")))
	match := regexp.MustCompile("(?s)\n## " + heading + "\r?\n.*?```yaml\r?\n(.*?)```").FindStringSubmatch(page)
	require.NotNil(t, match)
	assert.LessOrEqual(t, strings.Count(match[1], "\n"), 15)
	return parsed(regexp.MustCompile(`\$\{\w+\}`).ReplaceAllString(match[1], mockSecret))
}

// plainClient reaches a vendor in memory through a transport that a feed takes for plain. It never dials.
func plainClient(v *vendor) *http.Client {
	transport := &http.Transport{
		TLSNextProto: map[string]func(string, *tls.Conn) http.RoundTripper{},
		DialContext:  func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("no network") },
	}
	transport.RegisterProtocol("https", v)
	return &http.Client{Transport: transport}
}

func TestRecipes(t *testing.T) {
	for _, c := range []struct {
		heading string
		mock    func(*catalogue, http.ResponseWriter, *http.Request)
		rule    warehouse.Rule
	}{
		{"GitHub", github, warehouse.Upsert},
		{"Zendesk", zendesk, warehouse.Upsert},
		{"Stripe", stripe, warehouse.Replace},
		{"Shopify", shopify, warehouse.Upsert},
		{"HubSpot", hubspot, warehouse.Upsert},
		{"Salesforce", salesforce, warehouse.Upsert},
		{"OData delta", odata, warehouse.Upsert},
		{"Parent and child", orders, warehouse.Upsert},
		{"Period export", periodExport, warehouse.ReplacePeriods},
		{"Asynchronous export", asyncExport, warehouse.Replace},
	} {
		t.Run(c.heading, func(t *testing.T) {
			g, api := newTarget(t), recipe(t, c.heading)
			if !api.Export.Poll.IsZero() {
				api.Export.Every = "1ms"
			}
			g.table = warehouse.Table{Keys: []string{"id"}, Rule: c.rule, Columns: []warehouse.Column{
				{Name: "id", Type: warehouse.Int64}, {Name: "name", Type: warehouse.String},
			}}
			if c.rule == warehouse.ReplacePeriods {
				g.table.Keys, g.table.Grain = nil, warehouse.Daily("day")
				g.table.Columns = append(g.table.Columns, warehouse.Column{Name: "day", Type: warehouse.Date})
			}
			for request, reached := 1, true; reached; request++ {
				g.table.Name = fmt.Sprint("t", request)
				reached = tryRecipe(g, api, c.mock, request)
			}
		})
	}
}

// tryRecipe takes a table through three states of the vendor. At each, one run fails or pauses at a
// request, and the next must give the vendor's data. It reports whether any run came to that request.
func tryRecipe(g *target, api feed.API, mock func(*catalogue, http.ResponseWriter, *http.Request), request int) (reached bool) {
	data := &catalogue{polled: map[string]bool{}, queries: map[string]string{}}
	var mu sync.Mutex
	var countdown int
	var mishap http.HandlerFunc
	client := plainClient(&vendor{handle: func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if countdown--; countdown == 0 && !strings.HasSuffix(r.URL.Path, "/token") {
			reached = true
			mishap(w, r)
			return
		}
		reached = reached || countdown == 0
		data.guarded(mock)(w, r)
	}})
	mishaps := []http.HandlerFunc{refuse(409, ""), always(`{"data":null,"errors":[{"message":"backend timeout"}]}`), refuse(429, "86400")}
	if !api.Export.Poll.IsZero() {
		mishaps[1] = mishaps[0]
	}
	for round, changes := range [][]int{{1, 2, 3, 4, 5, 6, 7, 8}, {7, 9, 10, 11, 12}, {6, 8, 13, 14}} {
		for _, id := range changes {
			data.put(id, fmt.Sprint("round ", round))
		}
		if g.table.Rule.Replaces() && round == 2 {
			data.remove(9)
			data.remove(13) // which leaves a day with no rows
		}
		mishap, countdown = mishaps[round], request
		_, _ = g.try(must(feed.REST(client, api)))
		countdown, data.epoch = -1, data.epoch+2
		require.False(g.t, g.load(must(feed.REST(client, api))).Paused)

		var want []string
		for _, r := range data.records {
			want = append(want, fmt.Sprint(r.id, " ", r.name))
		}
		slices.Sort(want)
		require.Equal(g.t, want, g.column("id || ' ' || name"), "round %d, request %d", round, request)
	}
	for _, commit := range g.commits() {
		require.NotContains(g.t, commit.Cursor, "dummy")
	}
	return reached
}
