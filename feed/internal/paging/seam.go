package paging

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/lading-go/lading/feed/internal/fetch"
	"github.com/lading-go/lading/feed/internal/page"
	"github.com/lading-go/lading/feed/internal/seen"
	"github.com/lading-go/lading/warehouse"
)

// When a list loses a record that was read, every later one slips back by a place, and a position that
// counts then misses one. When it gains one there, such a position repeats one. An equal total rules
// out neither. So a page is taken only if it is seen to join the one before.

// A seam is what a bookmark knows of the page before its own.
type seam struct {
	At     string   `json:"at,omitzero"`
	Passed int      `json:"passed,omitzero"` // the tally before it
	Like   likeness `json:"like"`
	Last   string   `json:"last"` // the fingerprint of its last record

	Tail    traces  `json:"tail"` // the latest records read, on whatever pages
	Records records `json:"records,omitzero"`
	Search  search  `json:"search,omitzero"`
}

// records says whether a list's records are the same when they are asked for again, once that has shown.
type records string

const (
	steady   records = "steady"
	volatile records = "volatile"
)

// readJoined returns the page at the bookmark. If the list has shifted, it starts a search, and may
// move the bookmark back.
func (w *walk) readJoined(ctx context.Context) (reply, error) {
	s, asked := w.mark.Seam, w.asked
	if s.Last == "" || s.Search.Pages > 0 || w.NeverShifts {
		return w.Pager.read(ctx, w)
	}
	p, joins, err := w.readOverlapping(ctx)
	if err != nil || joins && (len(p.Records) > 0 || p.more == saysDone) {
		return p, err
	}
	p, err = w.Pager.read(ctx, w)
	if err != nil || joins && len(p.Records) == 0 || !w.mayAsk(w.asked-asked+1) {
		return p, err
	}
	before, err := w.readBefore(ctx)
	switch {
	case !w.Pager.counted && fetch.RefusedWith(err, stalePosition...):
		return p, nil // a position that serves only once is no count
	case err != nil:
		return p, err
	}
	if !w.isLike(before.Page, s.Like) {
		return w.startSearch(before, p)
	}
	w.overlapFails = true
	w.noteRecords(slices.Max(w.tracesOf(before.Page).withoutKeys().placesIn(s.Tail)) >= 0)
	return p, nil
}

// noteRecords takes in whether any record has come back the same from a page that has not shifted.
func (w *walk) noteRecords(same bool) {
	switch s := &w.mark.Seam; {
	case !w.knowsByKey():
	case same:
		s.Records = cmp.Or(s.Records, steady)
	default:
		s.Records = volatile
	}
}

// readOverlapping asks for an offset one record early, which shows at no cost whether the page joins.
// It returns the page without that record. Not every API can: some take only whole pages.
func (w *walk) readOverlapping(ctx context.Context) (p reply, joins bool, err error) {
	const requestsIfItFails = 3
	if !w.Pager.byRecord || w.overlapFails || !w.mayAsk(requestsIfItFails) {
		return p, false, nil
	}
	early := w.mark
	early.At, early.Tally.Records = plus(early.At, -1), early.Tally.Records-1
	p, err = w.get(ctx, early)
	if _, paused := errors.AsType[*warehouse.PausedError](err); paused {
		return p, false, err
	}
	// A failure that is not this offset's alone shows at the next request.
	if joins = err == nil && len(p.Records) > 0 && fingerprint(p.Canonical(p.Records[0])) == w.mark.Seam.Last; joins {
		p.Records = p.Records[1:]
		w.noteRecords(true)
	}
	return p, joins, nil
}

func (w *walk) readBefore(ctx context.Context) (reply, error) {
	defer func(here position) { w.mark = here }(w.mark)
	w.mark.stepBack()
	return w.Pager.read(ctx, w)
}

func (b *position) stepBack() { b.At, b.Tally.Records = b.Seam.At, b.Seam.Passed }

// mayAsk reports whether the budget has room for so many requests at every level.
func (w *walk) mayAsk(requests int) bool {
	return w.run.Limits.Budget == 0 || w.run.Limits.Budget >= requests*w.run.levels
}

// passSeam returns a page without the records that a shift has brought back, and notes its seam in the mark.
func (w *walk) passSeam(mark *position, p reply, next string, more bool) (page.Page, error) {
	s, whole, rests := &mark.Seam, p.Page, next == "" && !w.endIsFinal()
	searched := len(s.Search.Ahead) > 0
	fresh, err := w.dropRead(mark, whole)
	if p.Records = fresh; err != nil {
		return p.Page, err
	}
	switch {
	case w.Export != nil, p.isDelta, !more && w.endIsFinal(), w.NeverShifts && !searched:
		*s = seam{}
	case len(whole.Records) == 0:
	case next != "" && w.counts(mark.At, next, len(whole.Records)):
		*s = seam{
			At: mark.At, Passed: max(mark.Tally.Records-len(whole.Records), 0), Like: w.likenessOf(whole),
			Last: fingerprint(whole.Canonical(lastOf(whole.Records, 1)[0])), Tail: w.extendTail(*s, whole), Records: s.Records, Search: s.Search,
		}
	case !rests || mark.At == "" || s.Last == "":
		*s = seam{}
	case searched: // nothing is known of the page before this one, so the next run looks for its place here
		s.At, s.Tail = mark.At, w.extendTail(*s, whole)
		s.Search = search{Ahead: slices.Concat(s.Tail, s.Search.Ahead), Pages: 1}
	default:
		s.Tail = w.extendTail(*s, whole)
	}
	if rests && len(fresh) < len(whole.Records) { // the page will be read again, so all of it has to be remembered
		_, mark.Loaded, _ = seen.Set{}.Plus(marksOf(whole)).Drop(fresh, marksOf(p.Page))
		return whole, nil
	}
	return p.Page, nil
}

func (w *walk) extendTail(s seam, p page.Page) traces {
	p.Records = lastOf(p.Records, w.sample())
	latest := w.tracesOf(p)
	return lastOf(slices.Concat(s.Tail.without(latest).without(s.Search.Ahead), latest), w.sample())
}
