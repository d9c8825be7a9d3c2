package feed

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/lading-go/lading/feed/internal/fetch"
	"github.com/lading-go/lading/feed/internal/paging"
	"github.com/lading-go/lading/warehouse"
)

// REST returns a source that reads an API through the host's client. Its job needs a stream, under
// which the bookmark is kept.
//
// A spent budget or a long Retry-After pauses the run: the pages before it commit, and the next run
// goes on from there. Under a replacing rule they wait on disk instead, until the input is complete.
// The API's refusals are reported as [*StatusError]. A link or redirect to another host is followed
// with no credentials, cookies, or fixed headers and parameters.
//
// An error from REST itself matches [warehouse.ErrInvalidSpec].
func REST(client *http.Client, api API) (warehouse.Source, error) {
	source, err := newSource(client, api)
	if err != nil {
		return nil, fmt.Errorf("%w: feed: %w", warehouse.ErrInvalidSpec, err)
	}
	return source, nil
}

// A StatusError is an API's refusal of a request, or the errors within a reply. Its field Code is the
// HTTP status, and Message is the API's own, on one line and with the feed's credentials blanked.
type StatusError = fetch.StatusError

var (
	// ErrShort means that the API has records which the feed's settings do not reach.
	ErrShort = paging.ErrShort

	// ErrRedefined means that the stream's bookmark was made with other requests. It matches
	// [warehouse.ErrInvalidSpec].
	ErrRedefined = paging.ErrRedefined
)

func newSource(client *http.Client, api API) (*paging.Source, error) {
	if client == nil {
		return nil, errors.New("the HTTP client is nil; pass http.DefaultClient if you have no other")
	}
	limits, err := api.Limits.withDefaults()
	if err != nil {
		return nil, err
	}
	host := *client
	c, err := api.chain(setting{host: &host, limits: limits, room: paging.Room})
	if err != nil {
		return nil, err
	}
	return &paging.Source{
		Root: func() paging.Level { return c.root }, Name: api.String(), Definition: fmt.Sprintf("%.8x", sha256.Sum256([]byte(c.definition))), Format: c.format,
		Limits: limits, Limiter: limits.NewLimiter(), Parents: c.parents, AllowRepeats: api.AllowRepeats,
		Complete: c.complete, Windowed: api.Window != Window{}, Repeats: c.repeats, HasJobs: c.hasJobs,
	}, nil
}

func (l Limits) withDefaults() (fetch.Limits, error) {
	switch {
	case !(l.PerMinute >= 0) || min(l.Budget, l.Attempts, l.Concurrency) < 0 || min(l.BudgetPeriod, l.MaxWait, l.Timeout) < 0 || l.MaxPageBytes < 0:
		return fetch.Limits{}, errors.New("limits cannot be negative")
	case len(l.SharedWith) > 0 && (l.Budget == 0 || l.BudgetPeriod == 0):
		return fetch.Limits{}, errors.New("limits.shared_with needs budget and budget_period")
	}
	l.Concurrency, l.SharedWith = cmp.Or(l.Concurrency, 1), slices.Compact(slices.Sorted(slices.Values(l.SharedWith)))
	l.MaxWait = cmp.Or(l.MaxWait, 2*time.Minute)
	l.Attempts = cmp.Or(l.Attempts, 6)
	l.Timeout = cmp.Or(l.Timeout, 2*time.Minute)
	l.MaxPageBytes = cmp.Or(l.MaxPageBytes, 64<<20)
	return fetch.Limits(l), nil
}
