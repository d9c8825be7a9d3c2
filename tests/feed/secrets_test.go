package feed_test

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/internal/standin/printing"
	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/secret"
)

const credential = "dummy123/+"

func everyWayToAuthenticate() map[string]feed.API {
	return map[string]feed.API{
		"bearer":        {Auth: feed.Auth{Bearer: secret.New(credential)}},
		"basic":         {Auth: feed.Auth{Username: secret.New("ann"), Password: secret.New(credential)}},
		"key as user":   {Auth: feed.Auth{Username: secret.New(credential), Password: secret.New("X")}},
		"each":          {URL: secret.New("/{each}"), Each: secret.List("dummy123dummy123dummy123")},
		"key in query":  {Auth: feed.Auth{Key: secret.New(credential), KeyParam: "query.k"}},
		"key in body":   {Auth: feed.Auth{Key: secret.New(credential), KeyParam: "body.k"}, Method: "POST"},
		"in the url":    {URL: secret.New("?token=" + url.QueryEscape(credential))},
		"form":          {Form: secret.Map(map[string]string{"appid": credential})},
		"in the path":   {URL: secret.New("/dummy123")},
		"plainly named": {Query: secret.Map(map[string]string{"appid": credential})},
		"fixed header":  {Headers: secret.Map(map[string]string{"Authorization": "Token " + credential})},
		"listed body":   {Body: feed.NewBody(`{"apps":[{"id":"` + credential + `"}]}`), Method: "POST"},
		"fixed body":    {Body: feed.NewBody(`{"login":{"password":"` + credential + `"}}`), Method: "POST"},
	}
}

func TestARefusalThatEchoesTheRequestShowsNoCredential(t *testing.T) {
	for name, api := range everyWayToAuthenticate() {
		err := overTheWire(t, api, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			user, _, _ := r.BasicAuth()
			http.Error(w, fmt.Sprint(user, " ", r.URL, r.URL.Query(), r.Header["Authorization"], string(body)), http.StatusBadRequest)
		}).err
		require.ErrorContains(t, err, "400 Bad Request", name)
		assert.ErrorContains(t, err, "[hidden]", name)
		assert.False(t, printing.Shows(printing.Everywhere(err), "dummy123"), "%s: %v", name, err)
		assert.NotContains(t, err.Error(), "YW5uOmR1bW15", name)
	}
}

func TestANetworkErrorShowsNoCredential(t *testing.T) {
	api := feed.API{URL: secret.New("/feed?t=dummy"), Limits: feed.Limits{Attempts: 1}}
	err := overTheWire(t, api, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }).err
	require.ErrorIs(t, err, io.EOF)
	assert.NotContains(t, err.Error(), "dummy")
}

func TestPrintingShowsNoCredential(t *testing.T) {
	hidden, address := secret.New(credential), secret.New(vendorURL+"/dummy123")
	apis := everyWayToAuthenticate()
	apis["oauth"] = feed.API{Auth: feed.Auth{OAuth2: feed.OAuth2{TokenURL: address, ClientID: hidden, ClientSecret: hidden, RefreshToken: hidden}}}
	apis["user name"] = feed.API{Auth: feed.Auth{Username: hidden}}
	apis["each header"] = feed.API{Each: secret.List(credential), Headers: secret.Map(map[string]string{"X-Api-Key": "{each}"})}
	apis["parent"] = feed.API{URL: secret.New("/{parent.id}"), Parent: &feed.API{URL: address}}
	apis["export"] = feed.API{Export: feed.Export{Poll: address, Download: address}}
	for name, api := range apis {
		api.URL = secret.New("https://ann:dummy123@vendor.test/feed" + api.URL.Reveal())
		source, err := feed.REST(http.DefaultClient, api)
		require.NoError(t, err, name)
		for what, printout := range map[string]string{
			"API": printing.Everywhere(api), "source": printing.Everywhere(source), "job": printing.Everywhere(loader.Job{Source: source, MaskKey: hidden}),
		} {
			assert.False(t, printing.Shows(printout, "dummy123"), "%s: the %s", name, what)
		}
		assert.Equal(t, vendorHost, api.String())
	}
	assert.Equal(t, "[hidden]", feed.API{URL: secret.New("vendor.test?token=dummy123")}.String())
}

func TestABookmarkHoldsNoCredentialAndOutlivesItsChange(t *testing.T) {
	api := feed.API{
		URL: secret.New(vendorURL + "?id=abc"), Records: "items", Link: "next",
		Auth: feed.Auth{Key: secret.New(credential), KeyParam: "query.k"},
	}
	link := "/" + url.PathEscape(credential) + "/feed?id=%61bc&cursor=2"
	s := newStream(t, api, byCursor(map[string]string{"": pageOf(link, 1), "2": pageOf("", 2)}))
	out := s.run()
	require.NoError(t, out.err)
	for _, batch := range out.batches {
		assert.NotRegexp(t, `dummy123|id=abc|%61bc`, batch.Cursor+batch.Files[0].ID)
	}

	s.api.URL, s.api.Auth.Key = secret.New(vendorURL+"?id=xyz"), secret.New("the-new-key")
	s.reading.Redefine = true
	s.load()
	s.idle()
	assert.Equal(t, "/the-new-key/feed?id=xyz&cursor=2&k=the-new-key", s.requests[2].URL.RequestURI())

	s.api.Auth = feed.Auth{}
	assert.ErrorContains(t, s.run().err, "needs a credential")
}

func TestAnExportsAddressesAreNeitherStoredNorShown(t *testing.T) {
	api := parsed(site + `export: {poll: "/k3y5/jobs/{export.id}?code=s3cr", download: "/d0wn/{export.id}", every: 1ms}`)
	refused := "/k3y5/"
	s := newStream(t, api, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, refused) {
			http.Error(w, "no "+r.URL.RequestURI(), http.StatusBadRequest)
		} else {
			fmt.Fprint(w, `{"id": 7}`)
		}
	})
	for _, refused = range []string{"/k3y5/", "/d0wn/"} {
		err := s.run().err
		require.ErrorContains(t, err, "no /[hidden]/")
		assert.NotRegexp(t, "k3y5|s3cr|d0wn", err.Error()+s.cursor)
	}
	assert.Equal(t, []string{"", "s3cr", "s3cr", ""}, s.asked("code"), "the second run adopts the job")
}

func TestAnExportsLinkIsStoredWithoutTheKeyThatItEchoes(t *testing.T) {
	for _, poll := range []string{"{export.url}", "{export.url}&v=2"} {
		api := parsed(site + "auth: {key: dummy123, key_param: query.k}\nexport: {poll: '" + poll + "'}")
		s := newStream(t, api, inTurn(always(`{"url": "/jobs/7?k=dummy123"}`), refuse(429, "9999"), always(`[{"id":1}]`)))
		requirePaused(t, s.run())
		assert.NotContains(t, s.cursor, "dummy123")
		s.api.Auth.Key, s.requests = secret.New("the-new-key"), nil
		assert.Equal(t, rowsOf(1), s.load())
		assert.Equal(t, []string{"the-new-key"}, s.requests[0].URL.Query()["k"])
	}
}

func TestACursorThatEchoesACredentialIsStoredWithoutIt(t *testing.T) {
	api, cursor := cursorAPI(), credential+":2"
	api.Auth.Bearer = secret.New(credential)
	s := newStream(t, api, byCursor(map[string]string{"": pageOf(cursor, 1), cursor: pageOf("")}))
	s.load()
	s.idle()
	assert.NotContains(t, s.cursor, "dummy123")
	assert.Equal(t, []string{"", cursor, cursor}, s.asked("cursor"))
}

func TestAStoredLinkHoldsNoCredentialHoweverItIsSpelt(t *testing.T) {
	for token, echoed := range map[string]string{"s3cr3t": "s3cr3t", "password": "password", credential: "dummy123%2f%2b", "dummy123 é": "dummy123%20%C3%A9"} {
		api := feed.API{URL: secret.New(vendorURL), Records: "items", Link: "next", Auth: feed.Auth{Username: secret.New("ann"), Password: secret.New(token)}}
		s := newStream(t, api, byCursor(map[string]string{"": pageOf("?cursor=2&access_token="+echoed, 1), "2": pageOf("")}))
		s.load()
		assert.NotContains(t, s.cursor, "="+echoed[:6])
		s.idle()
		assert.Equal(t, []string{"", token, token}, s.asked("access_token"))
	}
}

func TestARefusalShowsNoCredentialHoweverItIsSpelt(t *testing.T) {
	api := feed.API{URL: secret.New(vendorURL), Auth: feed.Auth{Bearer: secret.New("dummy123/+&")}, Headers: secret.Map(map[string]string{"Cookie": "sid=dummy456; lang=en-GB"})}
	for _, echoed := range []string{"dummy123%2f%2b%26", "dummy123/%2B%26", "dummy123/+&amp;", "dummy456"} {
		err := newStream(t, api, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "bad "+echoed, http.StatusBadRequest) }).run().err
		assert.ErrorContains(t, err, "bad [hidden]")
	}
}

func TestAFilterIsNotTakenForACredential(t *testing.T) {
	api := feed.API{URL: secret.New(vendorURL), Query: secret.Map(map[string]string{"keyword": "a", "sort_key": "e", "author": "n", "signal_type": "o"})}
	err := newStream(t, api, http.NotFound).run().err
	assert.ErrorContains(t, err, "404 page not found")
}

func TestASourceInAStructuredLogShowsOnlyItsAddress(t *testing.T) {
	for name, api := range everyWayToAuthenticate() {
		api.URL = secret.New(vendorURL + api.URL.Reveal())
		var line strings.Builder
		slog.New(slog.NewJSONHandler(&line, nil)).Info("run", "job", struct{ Source any }{must(feed.REST(http.DefaultClient, api))})
		assert.Contains(t, line.String(), `"job":{"Source":"`+vendorHost+`"}`, name)
	}
}

func TestAShortEchoedValueIsHiddenOnlyAsAWord(t *testing.T) {
	api := feed.API{URL: secret.New("https://vendor.test/k/Ab12/feed?appid=abc1234&state=open&n=5")}
	err := newStream(t, api, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "abc1234,abc1234 appid%3Dabc1234 key Ab12 reopened 5", http.StatusBadRequest)
	}).run().err
	assert.ErrorContains(t, err, "[hidden],[hidden] appid%3D[hidden] key [hidden] reopened 5")
	assert.NotContains(t, err.Error(), "Ab12")
}

func TestAStoredLinkHoldsNothingOfThePath(t *testing.T) {
	api := feed.API{URL: secret.New("https://vendor.test/s3c/feed"), Records: "items", Link: "next", Limits: feed.Limits{Budget: 1}}
	s := newStream(t, api, byCursor(map[string]string{"": pageOf("/s3c/feed?cursor=2&a=/b", 1), "2": pageOf("", 2)}))
	s.run()
	assert.NotContains(t, s.cursor, "s3c")
	assert.Equal(t, rowsOf(2), s.load())
	assert.Equal(t, "/s3c/feed?cursor=2&a=/b", s.requests[1].URL.RequestURI())
}
