package loader

import (
	"context"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/lading-go/lading/warehouse"
)

// call makes one call to the warehouse, again after each transient error.
func (r *run) call(ctx context.Context, step Step, try func(context.Context) error) error {
	return r.report.step(ctx, step, func(ctx context.Context) error {
		for waits := r.newWaits(step); ; {
			err := try(ctx)
			if err == nil {
				return nil
			}
			if !warehouse.IsTemporary(err) {
				return fmt.Errorf("%s: %w", step, err)
			}
			if err := waits.after(ctx, err); err != nil {
				return err
			}
		}
	})
}

// fetch is call for a method that has a reply.
func fetch[Request, Reply any](ctx context.Context, r *run, step Step, method func(context.Context, Request) (Reply, error), req Request) (reply Reply, err error) {
	err = r.call(ctx, step, func(ctx context.Context) (err error) {
		reply, err = method(ctx, req)
		return err
	})
	return reply, err
}

// waits paces the attempts at one call.
type waits struct {
	run     *run
	step    Step
	failed  int
	backoff backoff.ExponentialBackOff
}

func (r *run) newWaits(step Step) *waits {
	return &waits{run: r, step: step, backoff: backoff.ExponentialBackOff{
		InitialInterval: r.job.Options.RetryWait, RandomizationFactor: 0.5, Multiplier: 2, MaxInterval: time.Minute,
	}}
}

// after waits for the next attempt, or returns the error with which to give up.
func (w *waits) after(ctx context.Context, cause error) error {
	if w.failed++; w.failed >= w.run.job.Options.Attempts {
		return fmt.Errorf("%s: gave up after %d attempts: %w", w.step, w.failed, cause)
	}
	wait := w.backoff.NextBackOff()
	w.run.report.log.WarnContext(ctx, "retrying", "step", w.step, "wait", wait, "error", cause)
	if err := sleep(ctx, wait); err != nil {
		return fmt.Errorf("%s: %w while waiting to retry: %w", w.step, err, cause)
	}
	return nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}

// afterwards returns a context for what must still be done when ctx is cancelled. It outlives ctx by
// a bounded time, so that a shutdown cannot hang.
func afterwards(ctx context.Context) (context.Context, context.CancelFunc) {
	const grace = 30 * time.Second
	detached, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		_ = sleep(detached, grace)
		cancel()
	})
	return detached, func() {
		stop()
		cancel()
	}
}
