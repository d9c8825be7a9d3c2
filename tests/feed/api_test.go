package feed_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

func TestParseAPIReadsEverySavedForm(t *testing.T) {
	const clean = `url: https://vendor.test/feed
method: POST
query: {limit: 100, day: 2026-10-03}
body: {max_usd: 1.50, big: 12345678901234567890123, day: 2026-10-03, zip: "01234", on: true, tags: [a, null]}
records: data.changes
next: data.next_cursor
cursor: body.cursor
since: {param: body.since, start: 2026-10-01}
limits: {per_minute: 60, max_wait: 90s}
`
	want := feed.API{
		URL: secret.New(vendorURL), Method: "POST", Query: secret.Map(map[string]string{"limit": "100", "day": "2026-10-03"}),
		Body:    feed.NewBody(`{"max_usd":1.50,"big":12345678901234567890123,"day":"2026-10-03","zip":"01234","on":true,"tags":["a",null]}`),
		Records: "data.changes", Next: "data.next_cursor", Cursor: "body.cursor",
		Since:  feed.Since{Param: "body.since", Start: "2026-10-01"},
		Limits: feed.Limits{PerMinute: 60, MaxWait: 90 * time.Second},
	}
	for name, text := range map[string]string{
		"clean":        clean,
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"JSON": `{"url": "https://vendor.test/feed", "method": "POST", "query": {"limit": 100, "day": "2026-10-03"},
			"body": ` + want.Body.Reveal() + `, "records": "data.changes", "next": "data.next_cursor", "cursor": "body.cursor",
			"since": {"param": "body.since", "start": "2026-10-01"}, "limits": {"per_minute": 60, "max_wait": "90s"}}`,
	} {
		got, err := feed.ParseAPI([]byte(text))
		require.NoError(t, err, name)
		assert.Equal(t, want, got, name)
	}
}

func TestParseAPIReadsEveryJSONEscape(t *testing.T) {
	api, err := feed.ParseAPI([]byte("\ufeff{\n\t" + `"url": "https:\/\/vendor.test\/feed", "query": {"q": "\ud83d\ude00 \"\\/\u0085"}}`))
	require.NoError(t, err)
	assert.Equal(t, feed.API{URL: secret.New(vendorURL), Query: secret.Map(map[string]string{"q": "😀 \"\\/\u0085"})}, api)
}

func TestWrongDescriptionsAreRefused(t *testing.T) {
	const url = "url: " + vendorURL + "\n"
	for text, want := range map[string]string{
		"":                                    "empty",
		"url: vendor.test/?token=hunter2":     "https://",
		url + "recrods: items":                "recrods",
		url + "auth: hunter2":                 "line 2",
		url + "headers: {'X: hunter2': ''}":   "header's name",
		url + "headers: {X: \"hunter2\\nY\"}": "control character",
		url + "auth: {bearer:hunter2}":        "not found",
		url + "auth: {hunter2}":               "not found",
		url + "token=hunter2: x":              "field token not found",
		url + "auth: {password: *hunter2}":    "unknown anchor",
		url + "limits: {timeout: 30}":         "such as 30s",
		url + "method: PUT":                   "GET or POST",
		url + "body: {a: 1}":                  "needs method POST",
		url + "method: POST\nbody: [1]":       "JSON object",
		url + "next: n":                       "needs cursor",
		url + "next: n\ncursor: c":            "query.NAME",
		url + "next: n\ncursor: body.c":       "needs method POST",
		url + "next: a..b\ncursor: query.c":   "next: path",
		url + "link: l\nlink_header: true":    "only one of",
		url + "page: {param: query.p}":        "page.size",
		url + "format: xml":                   "unknown format",
		url + "format: csv\nrecords: items":   "no place for records",
		url + "separator: ';'":                "belongs to format csv",
		url + "auth: {key: hunter2}":          "go together",
		url + "limits: {budget: -1}":          "negative",
		url + "since: {param: query.s}":       "needs start",
		url + "since: {start: 2026-01-01}":    "since.param",

		url + "page: {param: query.p, size: 5}\nlimits: {budget: 1}": "budget of 1",
		url + "mode: all": "unknown mode",
		url + "mode: full\nsince: {param: query.s, field: at}":         "cannot go with since.field",
		url + "more: end_of_stream":                                    "or else done",
		url + "query: {a: '{from}'}":                                   "nothing gives {from}",
		url + "query: {a: '{form}'}\nwindow: {days_back: 1, step: 1d}": "needs the placeholder {from}",
		url + "query: {a: '{from}'}\nwindow: {days_back: 1, step: 1h}": "multiple of 24h",
		url + "query: {a: '{from}'}\nwindow: {days_back: 1}":           "window.step",
		url + "query: {a: '{from}'}\nwindow: {step: 1d}":               "one of start and days_back",
		url + "parent: {url: 'https://vendor.test'}":                   "needs a placeholder",
		url + "each: [a]":                                              "needs the placeholder {each}",
		url + "form: {a: b}\nbody: {a: 1}":                             "takes the place of body",
		url + "export: {state: s}":                                     "go together",
		url + "auth: {oauth2: {client_secret: hunter2}}":               "needs client_id",
		url + "auth: {oauth2: {hunter2}}":                              "not found",
		url + "limits: {shared_with: [a]}":                             "needs budget",
		"url: https://vendor.test/{id}":                                "unknown placeholder",
		url + "auth: {bearer: hunter2, username: u}":                   "only one of",
		url + "since: {param: query.s, start: 03/04/2026}":             "not a time",
		url + "since: {param: query.s, start: 20261304}":               "not a time",
		url + "since: {param: query.s, days_back: 1, layout: iso}":     "unknown since.layout",
		url + "since: {param: query.s, days_back: 1, overlap: 1m}":     "needs since.field",
		url + "method: POST\nbody: {a: 1}\nnext: n\ncursor: body.a.b":  "no object to hold b",
		url + "method: POST\nbody: {a: &x [1], b: *x}\nrecords: items": "no aliases",
	} {
		api, err := feed.ParseAPI([]byte(text))
		if err == nil {
			_, err = feed.REST(http.DefaultClient, api)
		}
		require.ErrorIs(t, err, warehouse.ErrInvalidSpec, text)
		assert.ErrorContains(t, err, want, text)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestRequestsCarryTheFixedPartsAsText(t *testing.T) {
	s := newStream(t, feed.API{
		URL: secret.New(vendorURL + "?fields=a,b&cursor=stale"), Method: "post", Records: "items", Next: "next", Cursor: "query.cursor",
		Query:   secret.Map(map[string]string{"q": "R&D = 100%"}),
		Headers: secret.Map(map[string]string{"x-team": "data", "Host": "front.test"}),
		Body:    feed.NewBody(`{"max_usd": 1.50}`),
	}, byCursor(map[string]string{"stale": pageOf("a+b/c=&d", 1), "a+b/c=&d": pageOf("")}))
	s.load()

	second := s.requests[1]
	assert.Equal(t, "fields=a,b&q=R%26D+%3D+100%25&cursor=a%2Bb%2Fc%3D%26d", second.URL.RawQuery)
	assert.Equal(t, []string{"POST", "data", "front.test", "application/json", `{"max_usd": 1.50}`},
		[]string{second.Method, second.Header.Get("X-Team"), second.Host, second.Header.Get("Content-Type"), s.bodies[1]})
}

func TestAuth(t *testing.T) {
	send := func(auth feed.Auth) *stream {
		s := newStream(t, feed.API{URL: secret.New(vendorURL), Method: "POST", Auth: auth}, always("[]"))
		s.idle()
		return s
	}
	assert.Equal(t, "Bearer t0ken", send(feed.Auth{Bearer: secret.New("t0ken\n")}).requests[0].Header.Get("Authorization"))
	assert.Equal(t, "k", send(feed.Auth{Key: secret.New("k"), KeyParam: "header.X-Api-Key"}).requests[0].Header.Get("X-Api-Key"))
	assert.Equal(t, []string{"k&="}, send(feed.Auth{Key: secret.New("k&="), KeyParam: "query.api_key"}).asked("api_key"))
	assert.JSONEq(t, `{"auth":{"key":"k\""}}`, send(feed.Auth{Key: secret.New(`k"`), KeyParam: "body.auth.key"}).bodies[0])
	username, password, _ := send(feed.Auth{Username: secret.New("ann"), Password: secret.New(" p:w ")}).requests[0].BasicAuth()
	assert.Equal(t, []string{"ann", " p:w "}, []string{username, password})
}

func TestAnAPIRoundTrips(t *testing.T) {
	full := feed.API{
		URL: secret.New(vendorURL + "?a=1&b=<2>"), Method: "POST", Headers: secret.Map(map[string]string{"X-Team": "data"}), Query: secret.Map(map[string]string{"zip": "01234"}),
		Body: feed.NewBody(`{"max_usd": 1.50, "q": "é"}`), Format: feed.CSVPages, Separator: "\t", Records: "items",
		Auth:   feed.Auth{Bearer: secret.New("b"), Key: secret.New("k"), KeyParam: "query.k", Username: secret.New("u"), Password: secret.New("*p: #")},
		Cursor: "body.c", Next: "next", NextHeader: "X-Next", Link: "link", LinkHeader: true, More: "more", EndOnEmpty: true,
		Page: feed.PageNumbers{Param: "query.p", Size: 5, FromZero: true}, Offset: feed.Offsets{Param: "query.o", FromOne: true},
		Since: feed.Since{
			Param: "body.s", Start: "2026-10-01", DaysBack: 3, Layout: feed.UnixLayout, WithCursor: true, Field: "at", Overlap: 90 * time.Second,
		},
		Limits: feed.Limits{
			PerMinute: 0.5, Budget: 9, BudgetPeriod: 24 * time.Hour, MaxWait: time.Millisecond, Attempts: 2, Timeout: time.Minute, MaxPageBytes: 1 << 40,
		},
		Each: secret.List("01", "b"), Export: feed.Export{Poll: secret.New("/jobs/{export.id}")},
		AllowRepeats: true, TrustTransport: true,
	}
	for _, api := range []feed.API{full, {URL: secret.New(vendorURL)}} {
		asYAML := must(yaml.Marshal(api))
		var fromYAML feed.API
		require.NoError(t, yaml.Unmarshal(asYAML, &fromYAML))
		assert.Equal(t, []feed.API{api, api}, []feed.API{fromYAML, must(feed.ParseAPI(asYAML))})
	}
	assert.JSONEq(t, `{"timeout":"1m0s"}`, string(must(json.Marshal(feed.Limits{Timeout: time.Minute}))))

	var api feed.API
	require.NoError(t, json.Unmarshal([]byte(`{"body": {"max_usd": 1.50}}`), &api))
	assert.Equal(t, feed.NewBody(`{"max_usd": 1.50}`), api.Body)
	assert.ErrorContains(t, json.Unmarshal(must(json.Marshal(full)), &api), "only in YAML")
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"limits": {"timeout": 30}}`), &api), "missing unit")
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"limits": {"budgte": 30}}`), &api), "budgte")
}
