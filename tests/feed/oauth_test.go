package feed_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/secret"
)

// An issuer rotates its refresh token with each grant, and takes only the latest tokens.
type issuer struct {
	grants int
	api    http.HandlerFunc
}

func (i *issuer) serve(w http.ResponseWriter, r *http.Request) {
	switch refresh := r.FormValue("refresh_token"); {
	case r.URL.Path != "/token" && r.Header.Get("Authorization") == fmt.Sprint("Bearer dummy-access-", i.grants):
		i.api(w, r)
	case r.URL.Path != "/token":
		w.WriteHeader(http.StatusUnauthorized)
	case refresh != "" && refresh != fmt.Sprint("dummy-refresh-", i.grants):
		send(w, 400, object{"error": "invalid_grant", "error_description": refresh + " is used up"})
	default:
		i.grants++
		send(w, 200, object{"access_token": fmt.Sprint("dummy-access-", i.grants), "refresh_token": fmt.Sprint("dummy-refresh-", i.grants), "expires_in": 3600})
	}
}

func oauthAPI(refresh, file string) feed.API {
	return feed.API{URL: secret.New(vendorURL), Records: "items", Link: "next", Auth: feed.Auth{OAuth2: feed.OAuth2{
		TokenURL: secret.New("https://login.test/token"), ClientID: secret.New("id"), ClientSecret: secret.New("dummy-secret"), RefreshToken: secret.New(refresh), TokenFile: file,
	}}}
}

func TestARotatedTokenIsStoredThoughTheRunFails(t *testing.T) {
	file, server := filepath.Join(t.TempDir(), "token"), &issuer{api: inTurn(refuse(400, ""), always(pageOf("", 1)))}
	s := newStream(t, oauthAPI("dummy-refresh-0", file), server.serve)
	require.ErrorContains(t, s.run().err, "400")
	assert.Equal(t, "dummy-refresh-1\n", string(must(os.ReadFile(file))))
	assert.Equal(t, rowsOf(1), s.load())

	require.NoError(t, os.Remove(file))
	assert.ErrorContains(t, s.run().err, "invalid_grant [hidden] is used up")
	assert.Empty(t, must(os.ReadDir(filepath.Dir(file))))
}

func TestATokenIsNotRotatedInSilenceOrIntoNowhere(t *testing.T) {
	server := &issuer{}
	assert.ErrorContains(t, newStream(t, oauthAPI("dummy-refresh-0", filepath.Join(t.TempDir(), "absent", "token")), server.serve).run().err, "cannot be kept")
	assert.Zero(t, server.grants)
	assert.ErrorContains(t, newStream(t, oauthAPI("dummy-refresh-0", ""), server.serve).run().err, "token_file")
}

func TestFeedsThatShareATokenFileTakeTurns(t *testing.T) {
	var mu sync.Mutex
	file, server := filepath.Join(t.TempDir(), "token"), &issuer{}
	var runs sync.WaitGroup
	for range 3 {
		runs.Go(func() {
			newStream(t, oauthAPI("dummy-refresh-0", file), func(w http.ResponseWriter, r *http.Request) {
				mu.Lock()
				defer mu.Unlock()
				if r.URL.Path == "/token" {
					server.serve(w, r)
					return
				}
				fmt.Fprint(w, pageOf(""))
			}).idle()
		})
	}
	runs.Wait()
	assert.Equal(t, "dummy-refresh-3\n", string(must(os.ReadFile(file))))
}

func TestAnAccessTokenIsRenewedAndGoesNowhereElse(t *testing.T) {
	server := &issuer{}
	server.api = inTurn(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, pageOf("/feed?page=2&access_token=dummy-access-1", 1))
		server.grants++ // which revokes the token
	}, always(pageOf("https://bucket.test/3?access_token=dummy-access-3", 2)))
	api := oauthAPI("", "")
	api.TrustTransport, api.NeverShifts = true, true
	s := newStream(t, api, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Host == "bucket.test" {
			assert.NotContains(t, fmt.Sprint(r.URL, r.Header), "dummy")
			fmt.Fprint(w, pageOf("", 3))
			return
		}
		server.serve(w, r)
	})
	assert.Equal(t, rowsOf(1, 2, 3), s.load())
	assert.NotContains(t, s.cursor, "dummy")

	s.handle = inTurn(server.serve, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"errors":[%q]}`, r.Header.Get("Authorization"))
	})
	assert.ErrorContains(t, s.run().err, "Bearer [hidden]")

	s.handle = func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "https://other.test/token", http.StatusTemporaryRedirect)
	}
	assert.ErrorContains(t, s.run().err, "the token endpoint answered 307")
}
