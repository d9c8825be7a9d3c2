package feed_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/secret"
)

// A store is a second host, such as a bucket, which keeps the whole text of what it is asked.
type store struct {
	*httptest.Server
	mu       sync.Mutex
	requests []string
}

func newStore(t *testing.T, handle http.HandlerFunc) *store {
	s := &store{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests = append(s.requests, string(must(httputil.DumpRequest(r, true))))
		handle(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *store) asked() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests
}

func redirect(code int, to string) http.HandlerFunc { return http.RedirectHandler(to, code).ServeHTTP }

func TestAnotherHostGetsABareRequest(t *testing.T) {
	for name, api := range everyWayToAuthenticate() {
		other := newStore(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/first" {
				http.Redirect(w, r, "/file?sig=a%2Fb", http.StatusFound)
				return
			}
			fmt.Fprint(w, pageOf("", 1))
		})
		for _, handle := range []http.HandlerFunc{redirect(http.StatusSeeOther, other.URL+"/first"), always(pageOf(other.URL + "/first"))} {
			home := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				http.SetCookie(w, &http.Cookie{Name: "sid", Value: "dummy123"})
				handle(w, r)
			}))
			client := home.Client()
			client.Jar = must(cookiejar.New(nil))
			client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
				next.Header = via[0].Header // a common way to keep Authorization
				return nil
			}
			api := api
			api.URL, api.Records, api.Link = secret.New(home.URL+api.URL.Reveal()), "items", "next"
			out := drain(t, must(feed.REST(client, api)), "")
			home.Close()
			require.NoError(t, out.err, name)
			assert.Equal(t, rowsOf(1), out.lines, name)
			assert.NotContains(t, out.batches[0].Cursor, "first", name)
		}
		require.Len(t, other.asked(), 4)
		for _, request := range other.asked() {
			assert.Regexp(t, `^GET /(first|file\?sig=a%2Fb) HTTP/1.1\r\n((Host|Accept|Accept-Encoding|User-Agent): .*\n)*\r\n$`, request, name)
		}
	}
}

func TestACredentialInTheAddressStaysBehind(t *testing.T) {
	other := newStore(t, always("[]"))
	withQuery := func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL+"/?part=1&"+r.URL.RawQuery, http.StatusFound)
	}
	for _, key := range []string{credential, "1"} {
		require.NoError(t, overTheWire(t, feed.API{Auth: feed.Auth{Key: secret.New(key), KeyParam: "query.k"}}, withQuery).err)
	}
	for _, request := range other.asked() {
		assert.Contains(t, request, "GET /?part=1 ")
	}

	for name, err := range map[string]error{
		"named like one": overTheWire(t, feed.API{URL: secret.New("?token=dummy")}, withQuery).err,
		"plainly named":  overTheWire(t, feed.API{URL: secret.New("?appid=dummy123")}, withQuery).err,
		"in an inner address": overTheWire(t, feed.API{Auth: feed.Auth{Key: secret.New(credential), KeyParam: "query.k"}}, func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, other.URL+"/login?next="+url.QueryEscape(r.URL.String()), http.StatusFound)
		}).err,
		"in the path": overTheWire(t, feed.API{Auth: feed.Auth{Bearer: secret.New("dummy123")}}, redirect(http.StatusFound, other.URL+"/dummy123/a")).err,
	} {
		require.ErrorContains(t, err, "may be a credential", name)
		assert.NotContains(t, err.Error(), "dummy", name)
	}
	assert.Len(t, other.asked(), 2)
}

func TestATransportThatMayAddCredentialsStaysHome(t *testing.T) {
	const elsewhere = "https://store.test/a"
	for _, handle := range []http.HandlerFunc{redirect(http.StatusFound, elsewhere), always(pageOf(elsewhere))} {
		s := newStream(t, feed.API{URL: secret.New(vendorURL), Records: "items", Link: "next"}, inTurn(handle, handle, always(pageOf("", 1))))
		assert.ErrorContains(t, s.run().err, "set trust_transport")
		assert.Len(t, s.requests, 1)
		s.api.TrustTransport = true
		assert.Equal(t, rowsOf(1), s.load())
	}
}

func TestARedirectNamesTheNextPage(t *testing.T) {
	other := newStore(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, "id\n%s\n", r.URL.Path[1:]) })
	handle := func(w http.ResponseWriter, r *http.Request) {
		n := queryNumber(r, "cursor")
		if n < 2 {
			w.Header().Set("X-Next", strconv.Itoa(n+1))
			w.Header().Set("Link", fmt.Sprintf("<?cursor=%d>; rel=next", n+1))
		}
		http.Redirect(w, r, other.URL+"/"+strconv.Itoa(n), http.StatusTemporaryRedirect)
	}
	for _, api := range []feed.API{{LinkHeader: true}, {NextHeader: "X-Next", Cursor: "query.cursor"}} {
		api.Format = feed.CSVPages
		out := overTheWire(t, api, handle)
		require.NoError(t, out.err)
		assert.Equal(t, []string{"id", "0", "id", "1", "id", "2"}, out.lines)
	}
}

func TestALinkToAnotherHostNeverBecomesTheBookmark(t *testing.T) {
	api := feed.API{URL: secret.New(vendorURL), Records: "items", Link: "next", TrustTransport: true, Limits: feed.Limits{Budget: 1}}
	pages := map[string]string{"": pageOf("https://store.test/?cursor=a&sig=monday", 1), "a": pageOf("?cursor=b", 2)}
	s := newStream(t, api, byCursor(pages))
	failed := s.run()
	assert.ErrorContains(t, failed.err, "store.test answered 404")
	assert.Empty(t, failed.batches)

	pages["b"] = pageOf("", 3)
	assert.Equal(t, rowsOf(1, 2, 3), s.load(), "the budget counts only the API's own requests")
	assert.NotRegexp(t, "store|monday", s.cursor)
	pages[""] = pageOf("https://store.test/?cursor=a&sig=tuesday", 1)
	s.idle()

	s.api.Limits.Budget = 0
	pages["b"], pages["c"] = pageOf(vendorURL+"?cursor=c", 3, 4), pageOf("", 5)
	assert.Equal(t, rowsOf(4, 5), s.load())
}

func TestAChainOnAnotherHostIsBounded(t *testing.T) {
	api := feed.API{URL: secret.New(vendorURL), Records: "items", Link: "next", TrustTransport: true, Limits: feed.Limits{MaxPageBytes: 1000}}
	assert.ErrorContains(t, newStream(t, api, always(pageOf("https://store.test/a", 1))).run().err, "the feed loops")
	endless := func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, pageOf(fmt.Sprintf("https://store.test/?n=%d", queryNumber(r, "n")+1), 1))
	}
	assert.ErrorContains(t, newStream(t, api, endless).run().err, "load as one")
	assert.ErrorContains(t, newStream(t, api, redirect(http.StatusFound, "https://store.test/a")).run().err, "10 in a row")
}

func TestCSVPagesOnAnotherHostShareAHeader(t *testing.T) {
	first := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Link", "<https://store.test/a>; rel=next")
		fmt.Fprint(w, "id,n\n1,2\n")
	}
	api := feed.API{URL: secret.New(vendorURL), Format: feed.CSVPages, LinkHeader: true, TrustTransport: true}
	assert.Equal(t, []string{"id,n", "1,2", "3,4"}, newStream(t, api, inTurn(first, always("id,n\n3,4"))).load())
	assert.Equal(t, []string{"id,n", "1,2"}, newStream(t, api, inTurn(first, always(""))).load())
	assert.ErrorContains(t, newStream(t, api, inTurn(first, always("n,id\n4,3"))).run().err, "different headers")
}

func TestAnotherHostsRefusalShowsNoSignature(t *testing.T) {
	other := newStore(t, func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		_, _ = io.WriteString(w, "expired: "+r.FormValue("sig"))
	})
	err := overTheWire(t, feed.API{}, redirect(http.StatusFound, other.URL+"/?sig=dummy123%2F")).err
	assert.ErrorContains(t, err, other.Listener.Addr().String()+" answered 403 Forbidden: expired: [hidden]; credentials do not go")
}

func TestWhichRedirectsAPostFollows(t *testing.T) {
	api := feed.API{URL: secret.New(vendorURL), Method: "POST", Body: feed.NewBody(`{"n":1}`), Auth: feed.Auth{Bearer: secret.New(credential)}, TrustTransport: true}
	for _, c := range []struct {
		code              int
		to, sent, refusal string
	}{
		{code: 308, to: "/v2/feed", sent: `POST {"n":1} Bearer ` + credential},
		{code: 303, to: "/results/1", sent: "GET  Bearer " + credential},
		{code: 302, to: "https://store.test/1.json", sent: "GET  "},
		{code: 302, to: "/v2/feed", refusal: "would drop the request's body"},
		{code: 302, to: "https://www.vendor.test/feed/", refusal: "would drop the request's body"},
		{code: 301, to: "https://store.test/1.json", refusal: "would drop the request's body"},
		{code: 307, to: "https://store.test/1.json", refusal: "would take the request's body"},
		{code: 308, to: "http://vendor.test/feed", refusal: "not encrypted"},
		{code: 303, to: "http://store.test/1.json", refusal: "not encrypted"},
	} {
		s := newStream(t, api, inTurn(redirect(c.code, c.to), always(`[{"id":1}]`)))
		if c.refusal != "" {
			assert.ErrorContains(t, s.run().err, c.refusal, c)
			assert.Len(t, s.requests, 1, c)
			continue
		}
		assert.Equal(t, rowsOf(1), s.load())
		assert.Equal(t, c.sent, s.requests[1].Method+" "+s.bodies[1]+" "+s.requests[1].Header.Get("Authorization"))
	}

	api.Records, api.Link = "items", "next"
	for _, link := range []string{"http://store.test/a", "ftp://store.test/a"} {
		assert.ErrorContains(t, newStream(t, api, always(pageOf(link))).run().err, "not encrypted")
	}
}

func TestAnAPIThatHasMovedIsNotReadWithoutCredentials(t *testing.T) {
	api := feed.API{URL: secret.New(vendorURL + "?n=1"), Auth: feed.Auth{Bearer: secret.New(credential)}, TrustTransport: true}
	for to, code := range map[string]int{"https://new.test/v2": 301, "https://new.test/v3": 308, "https://new.test/feed?n=1": 302, "https://new.test/feed/?n=1": 307} {
		s := newStream(t, api, redirect(code, to))
		assert.ErrorContains(t, s.run().err, "seems to have moved", to)
		assert.Len(t, s.requests, 1)
	}
	signed := inTurn(redirect(http.StatusFound, "https://store.test/feed?sig=x"), always(`[{"id":1}]`))
	assert.Equal(t, rowsOf(1), newStream(t, api, signed).load())
}

func TestAMalformedRedirectShowsNoSignature(t *testing.T) {
	s := newStream(t, feed.API{URL: secret.New(vendorURL)}, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "https://store.test/%zz?sig=dummy123")
		w.WriteHeader(http.StatusFound)
	})
	err := s.run().err
	require.ErrorContains(t, err, "not an address")
	assert.NotContains(t, err.Error(), "dummy123")
	assert.Len(t, s.requests, 1)
}

func TestTheClientsOwnPolicyCanRefuseARedirect(t *testing.T) {
	v := &vendor{handle: redirect(http.StatusFound, "https://store.test/a")}
	client := &http.Client{Transport: v, CheckRedirect: func(*http.Request, []*http.Request) error { return errors.New("stay") }}
	assert.ErrorContains(t, drain(t, must(feed.REST(client, feed.API{URL: secret.New(vendorURL), TrustTransport: true})), "").err, "policy says: stay")
	assert.Len(t, v.requests, 1)
}
