package loader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lading-go/lading/warehouse"
)

// A gatherer sifts a source's batches through the ledger and cuts what is left into commits.
type gatherer interface {
	add(ctx context.Context, batch warehouse.Batch) error

	// finish commits what remains. complete says whether the source came to its end.
	finish(ctx context.Context, complete bool) error
}

// gather reads the source to its end. If the source fails, the batches before that still commit.
func (r *run) gather(ctx context.Context) error {
	if r.job.Source == nil {
		return fmt.Errorf("%w: the job for %s has no source", warehouse.ErrInvalidSpec, r.job.Table.Name)
	}
	var g gatherer = newIncrements(r)
	if r.job.Table.Rule.Replaces() {
		g = &replacement{run: r}
	}
	var stopped error
	waiting := time.Now()
	for batch, err := range r.job.Source.Read(r.reading(ctx), r.bookmark()) {
		if stopped = err; err != nil {
			break
		}
		r.report.spent(ctx, StepSource, waiting)
		if whole, ok := g.(*replacement); ok && batch.Cursor != "" && len(whole.batches) == 0 {
			g = &installments{run: r, in: r.newInput()}
		}
		if batch, err = r.accept(batch); err == nil {
			err = r.judgeEmpty(batch)
		}
		if err == nil {
			err = g.add(ctx, batch)
		}
		if err == nil && r.mergeHasEnded() {
			err = r.finishMerge(ctx)
		}
		if unread, ok := errors.AsType[unreadBatch](err); ok {
			stopped = unread.error
			break
		}
		if err != nil {
			return r.endGathering(ctx, err)
		}
		waiting = time.Now()
	}
	r.report.spent(ctx, StepSource, waiting)
	if err := ctx.Err(); err != nil {
		return cmp.Or(r.finishMerge(ctx), err)
	}
	err := r.endGathering(ctx, g.finish(ctx, stopped == nil))
	if pause, ok := errors.AsType[*warehouse.PausedError](stopped); ok {
		r.report.result.Paused, r.report.result.PausedUntil, stopped = err == nil, pause.Until, nil
		r.report.result.PauseReason = pause.Reason
		r.report.log.InfoContext(ctx, "source paused", "reason", pause.Reason, "until", pause.Until)
	}
	if err != nil && stopped != nil {
		return fmt.Errorf("%w; the source had failed too: %w", err, stopped)
	}
	return cmp.Or(err, stopped)
}

func (r *run) endGathering(ctx context.Context, err error) error {
	return r.withRefusals(ctx, cmp.Or(r.finishMerge(ctx), err))
}

// An unreadBatch is a source's failure that shows only when a file is read.
type unreadBatch struct{ error }

func (u unreadBatch) Unwrap() error { return u.error }
