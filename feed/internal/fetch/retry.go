package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/lading-go/lading/warehouse"
)

// Call tries a request until it succeeds, fails for good, or has to wait for a later run.
func (run *Run) Call(ctx context.Context, c *Client, r Request) (Reply, error) {
	limits, delays := run.Limits, backoff.NewExponentialBackOff()
	delays.Multiplier = 2
	for attempt, renewed := 1, false; ; attempt++ {
		answer, err := run.try(ctx, c, r)
		if _, paused := errors.AsType[*warehouse.PausedError](err); err == nil || paused {
			return answer, err
		}
		var refusal StatusError
		if status, ok := errors.AsType[*StatusError](err); ok {
			refusal = *status
		}
		asked, last, wanted := time.Until(refusal.retryAt), attempt >= limits.Attempts, RefusedAs(err, c.Errors.Retry)
		switch {
		case ctx.Err() != nil:
			return Reply{}, ctx.Err()
		case RefusedAs(err, c.Errors.Pause):
			return Reply{}, &warehouse.PausedError{Reason: err.Error(), Until: refusal.retryAt}
		case c.OAuth != nil && !renewed && RefusedWith(err, http.StatusUnauthorized):
			renewed = true
			continue
		case RefusedAs(err, c.Errors.Ignore) && refusal.Code != http.StatusOK && !wanted && !refusal.isQuota():
			return Reply{Status: http.StatusNoContent, Ignored: err, hops: []hop{{url: &r.URL}}}, nil
		case !wanted && !isTransient(err):
			return Reply{}, err
		case asked > limits.MaxWait, last && refusal.isQuota():
			return Reply{}, &warehouse.PausedError{Reason: err.Error(), Until: refusal.retryAt}
		case last:
			return Reply{}, fmt.Errorf("attempt %d of %d: %w", attempt, limits.Attempts, err)
		case run.Left() <= 0 && !r.foreign:
			reason := fmt.Sprintf("the request budget of %d is spent, the last in vain (%v)", limits.Budget, err)
			return Reply{}, &warehouse.PausedError{Reason: reason, Until: slices.MaxFunc([]time.Time{refusal.retryAt, run.Spent().Until}, time.Time.Compare)}
		}
		if err := Sleep(ctx, max(asked, delays.NextBackOff())); err != nil {
			return Reply{}, err
		}
	}
}

// try waits for a request's turn, and makes it. One without credentials costs nothing of the budget.
func (run *Run) try(ctx context.Context, c *Client, r Request) (Reply, error) {
	select {
	case run.slots <- struct{}{}:
		defer func() { <-run.slots }()
	case <-ctx.Done():
		return Reply{}, ctx.Err()
	}
	if !r.foreign {
		if err := run.spend(ctx); err != nil {
			return Reply{}, err
		}
	}
	if err := Sleep(ctx, run.limiter.Reserve().Delay()); err != nil {
		return Reply{}, err
	}
	return c.try(ctx, r)
}

func isTransient(err error) bool {
	if status, ok := errors.AsType[*StatusError](err); ok {
		return status.Code >= 500 || status.isQuota() || status.Code == http.StatusRequestTimeout
	}
	if network, ok := errors.AsType[*hiddenError](err); ok {
		err = network.cause()
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	lasting := []error{errTokenStore, errNotFollowed, errPageTooLarge, errNotOneFile, http.ErrSchemeMismatch}
	return !untrusted && !slices.ContainsFunc(lasting, func(cause error) bool { return errors.Is(err, cause) })
}
