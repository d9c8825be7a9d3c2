package paging

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/lading-go/lading/feed/internal/fetch"
	"github.com/lading-go/lading/warehouse"
)

// When a list loses a record that was read, every later one slips back by a place, and a position that
// counts then misses one. When it gains one there, such a position repeats one. An equal total rules
// out neither. So a page is taken only if it is seen to join the one before.

// readJoined returns the page at the bookmark. If the list has shifted, it starts a search, and may
// move the bookmark back.
func (w *walk) readJoined(ctx context.Context) (reply, error) {
	if p, ok := w.takeUnjoined(); ok {
		return p, nil
	}
	s, asked := w.mark.Seam, w.asked
	w.probed = false
	if s.Last == "" || w.mark.isAdrift() || w.NeverShifts {
		p, err := w.Pager.read(ctx, w)
		return p, cmp.Or(err, w.knowLastPage(p.Page))
	}
	early, joins, err := w.readOverlapping(ctx)
	if err != nil || joins && (len(early.Records) > 0 || early.more == saysDone) {
		w.mark.Seam.Stalled = s.Stalled && err != nil
		return early, err
	}
	p, refusal := w.Pager.read(ctx, w)
	switch {
	case joins && (isPastEnd(refusal) || w.isStalled(refusal, asked) || len(p.Records) > 1 && w.endsWithOneOf(p.Page, lastOf(s.Tail, 1))):
		return early, nil // some APIs repeat their last page past the end
	case w.Pager.byRecord && !joins && fetch.RefusedWith(refusal, http.StatusBadRequest, http.StatusUnprocessableEntity):
		return w.readWholePage(ctx, refusal)
	case joins && len(p.Records) == 0, refusal != nil && !isPastEnd(refusal), !w.mayAsk(2):
		return p, refusal
	}
	probed := w.probed || s.Probed
	before, err := w.readBefore(ctx)
	switch {
	case w.isStalled(err, asked):
		w.mark.Seam.Probed = false
		return p, refusal
	case refusal == nil && !w.Pager.counted && fetch.RefusedWith(err, stalePosition...):
		return p, nil // a position that serves only once is no count
	case err != nil && !isPastEnd(err):
		w.mark.Seam.Probed = w.mark.Seam.Stalled && probed
		return p, err
	}
	switch w.mark.Seam.Stalled, w.mark.Seam.Probed = false, false; {
	case w.isLike(before.Page, s):
		w.overlapFails = true
		found := w.tracesOf(before.Page)
		w.noteRecords(found.hasAnyOf(s.Tail.withoutKeys()) || slices.ContainsFunc(found, s.endsWith), p)
		return p, cmp.Or(refusal, w.knowLastPage(p.Page))
	case w.isLog(before):
		return p, refusal
	}
	return w.startSearch(ctx, before, p)
}

func isPastEnd(err error) bool {
	return fetch.RefusedWith(err, http.StatusNotFound, http.StatusRequestedRangeNotSatisfiable)
}

func isPause(err error) bool { return errors.As(err, new(*warehouse.PausedError)) }

// isStalled reports whether a second run in a row is paused while it checks its first page. Such a quota
// would never let the walk go on.
func (w *walk) isStalled(err error, askedBefore int) (again bool) {
	if isPause(err) && askedBefore == 0 && w.run.pages.Load() <= int64(w.run.levels) {
		again, w.mark.Seam.Stalled = w.mark.Seam.Stalled, true
	}
	return again
}

// noteRecords takes in whether any record has come back the same from a page that has not shifted.
func (w *walk) noteRecords(same bool, next reply) {
	switch s := &w.mark.Seam; {
	case !same:
		s.Records = volatile
	case w.endIsFinal() || len(next.Records) > 0 && !w.mark.isRereading(): // or an idle run would have something to commit
		s.Records = cmp.Or(s.Records, steady)
	}
}

// readOverlapping asks for an offset one record early, which shows at no cost whether the page joins.
// It returns the page without that record. Not every API can: some take only whole pages.
func (w *walk) readOverlapping(ctx context.Context) (p reply, joins bool, err error) {
	const requestsIfItFails = 3
	s := w.mark.Seam
	if !w.Pager.byRecord || w.overlapFails || s.Records == volatile || !w.mayAsk(requestsIfItFails) || s.Tail.repeat(trace.content) {
		return p, false, nil
	}
	early := w.mark
	early.At, early.Tally.Records = plus(early.At, -1), early.Tally.Records-1
	if p, err = w.get(ctx, early); isPause(err) {
		return p, false, err
	}
	// A failure that is not this offset's alone shows at the next request.
	if joins = err == nil && len(p.Records) > 0 && fingerprint(p.Canonical(p.Records[0])) == s.Last; joins {
		p.Records = p.Records[1:]
		w.noteRecords(true, p)
	}
	return p, joins, nil
}

func (w *walk) readBefore(ctx context.Context) (reply, error) {
	defer func(here position) { w.mark = here }(w.mark)
	w.mark.stepBack()
	w.mark.Seam.Probed = true // it was full, so if it is short now, the list has shrunk
	return w.Pager.read(ctx, w)
}

func (b *position) stepBack() { b.At, b.Tally.Records = b.Seam.At, b.Seam.Passed }

// mayAsk reports whether the budget has room for so many requests at every level.
func (w *walk) mayAsk(requests int) bool {
	return w.run.Limits.Budget == 0 || w.run.Limits.Budget >= requests*w.run.levels
}
