package feed_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/secret"
)

// The race detector runs this one. The other tests of REST feeds are in tests/feed.
func TestConcurrentChildrenKeepTheirOrderAndShareAToken(t *testing.T) {
	var grants atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch {
		case r.URL.Path == "/token":
			grants.Add(1)
			fmt.Fprint(w, `{"access_token":"dummy-access"}`)
		case strings.Count(r.URL.Path, "/") < 3:
			fmt.Fprint(w, `[{"id":0},{"id":1},{"id":2},{"id":3}]`)
		default:
			fmt.Fprintf(w, `[{"path":%q}]`, r.URL.Path)
		}
	}))
	defer server.Close()
	source, err := feed.REST(server.Client(), feed.API{
		URL: secret.New(server.URL + "/{each}/{parent.id}/items"), Each: secret.List("0", "1", "2", "3"), Parent: &feed.API{URL: secret.New(server.URL + "/{each}")},
		Auth:   feed.Auth{OAuth2: feed.OAuth2{TokenURL: secret.New(server.URL + "/token"), ClientID: secret.New("id")}},
		Limits: feed.Limits{Concurrency: 3, Budget: 20, BudgetPeriod: time.Hour},
	})
	require.NoError(t, err)
	var got, want strings.Builder
	for batch, err := range source.Read(t.Context(), "") {
		require.NoError(t, err)
		for _, file := range batch.Files {
			content, err := file.Open(t.Context())
			require.NoError(t, err)
			_, err = io.Copy(&got, content)
			require.NoError(t, err)
		}
	}
	for n := range 16 {
		want.WriteString(`{"path":"/` + strconv.Itoa(n/4) + "/" + strconv.Itoa(n%4) + "/items\"}\n")
	}
	assert.Equal(t, want.String(), got.String())
	assert.EqualValues(t, 1, grants.Load())
}
