package paging

import (
	"context"
	"fmt"
	"slices"

	"github.com/lading-go/lading/feed/internal/page"
	"github.com/lading-go/lading/internal/blame"
)

// After a shift, a walk looks for the last records that it read, and goes on after them. If they are
// not near, one that may repeat records takes the pages as they come, and has the list again unless
// they turn up. Any other loads nothing until it has found them.

// maxSought is how many pages further on they are looked for, and how often one page is gone back to.
const maxSought = 20

var (
	errShifted = fmt.Errorf("%w: the list shifts so much that the walk loses its place; page by a cursor, or sort by a field that never changes "+
		"or, if only its values change, set never_shifts", ErrShort)

	errPlaceGone = fmt.Errorf("%w: the records that were loaded last have changed or left the list, so the new ones cannot be told; "+
		"give the table keys or, if the list has lost all that was loaded, rewind the stream or, if it has lost none, set never_shifts", ErrShort)

	errGained = fmt.Errorf("%w: the list has gained records before its end, which mode changes does not read; "+
		"give the table keys, or set since.field", ErrShort)
)

// A search is the way back to a walk's place.
type search struct {
	// Ahead are the records that were read and are yet to come again.
	Ahead traces `json:"ahead,omitzero"`

	// Pages numbers the page on which the first of them is being looked for, if it is.
	Pages     int  `json:"pages,omitzero"`
	FromStart bool `json:"from_start,omitzero"`
}

// An unjoined page was read before the walk stepped back, and may yet join the page that it went to.
type unjoined struct {
	reply
	at    string
	tally tally
}

// startSearch returns the one of two pages that do not join from which the search sets out.
func (w *walk) startSearch(ctx context.Context, before, p reply) (reply, error) {
	m, s := &w.mark, w.mark.Seam
	if w.searches++; w.searchedAt != m.At {
		w.searchedAt, w.searches = m.At, 1
	}
	if w.searches > maxSought {
		return p, w.giveUp(errShifted)
	}
	ahead := s.read()
	if near := slices.Concat(w.tracesOf(before.Page), w.tracesOf(p.Page)); s.Records == "" && near.hasAnyOf(ahead) && !near.hasAnyOf(ahead.withoutKeys()) {
		m.Seam.Records = volatile
	}
	if !w.endIsFinal() && !w.CheckOrder && w.hasGained(before.Page, p.Page, ahead) {
		if !w.run.repeatsOK {
			return p, errGained
		}
		m.Lost = ahead
	}
	earlier, later := w.locate(before.Page, ahead), w.locate(p.Page, ahead)
	if skipped, ok := w.skipAhead(*m); ok && !w.mayRepeat() && max(earlier, later) < 0 {
		w.moveToStart(skipped) // a list that runs oldest first has a place that cannot shift
		return w.Pager.read(ctx, w)
	}
	w.beforeSearch, w.visited, w.again, m.Shifted = *m, visited{}, true, w.Full
	m.setOut(ahead)
	_, inRead := w.alignAhead(before.Page)
	isAllRead := earlier >= 0 && (earlier == 0 || earlier > inRead) && w.endsWithOneOf(before.Page, ahead)
	switch {
	case later == 0 && isAllRead, later >= 0 && earlier < 0:
		if w.Pager.byRecord && p.more == unsaid && len(p.Records) < len(before.Records) && w.endsWithOneOf(p.Page, lastOf(ahead, 1)) {
			p.more = saysDone // or the walk would chase the end of a list that grows at its top
		}
		return p, nil
	case earlier < 0 && w.mayRepeat():
		return p, nil
	}
	if w.Pager.byRecord && before.more == unsaid && earlier >= 0 && len(p.Records) == 0 && len(before.Records) < s.Like.Length {
		before.more = saysDone // and this one that of a list that shrinks
	}
	w.unjoined = &unjoined{p, m.At, m.Tally}
	m.stepBack()
	return before, nil
}

// isAdrift reports whether the walk is looking for records, so that its pages need not join.
func (b *position) isAdrift() bool { return b.Seam.Search.Pages+len(b.Lost)+len(b.Until) > 0 }

func (b *position) setOut(ahead traces) {
	b.Seam.Search, b.Trail, b.Streak, b.Watermark.Last = search{Ahead: ahead, Pages: 1}, nil, streak{}, Point{}
}

// readWholePage goes back to the start of the page that an offset lies in. An overlap leaves the last
// page further on than that, and an API may cap the sum of offset and limit.
func (w *walk) readWholePage(ctx context.Context, refusal error) (reply, error) {
	m, s := w.mark, w.mark.Seam
	extra := w.Pager.countIn(m.At) % (s.Like.Length + 1)
	m.At, m.Tally.Records = plus(m.At, -extra), m.Tally.Records-extra
	if extra == 0 || w.overlapFails {
		return reply{}, refusal
	}
	p, err := w.get(ctx, m)
	if err != nil || len(p.Records) <= extra || w.locate(p.Page, s.Tail) < 0 {
		return reply{}, refusal
	}
	m.setOut(s.read())
	w.mark, w.again = m, true
	return p, nil
}

// takeUnjoined lets a walk go on through a list that loses a record at every request.
func (w *walk) takeUnjoined() (reply, bool) {
	u, s := w.unjoined, w.mark.Seam
	if w.unjoined = nil; u == nil || s.Search.Pages > 0 || w.locate(u.Page, s.Tail) != 0 {
		return reply{}, false
	}
	w.mark.At, w.mark.Tally, w.again = u.at, u.tally, true
	w.mark.setOut(s.read())
	return u.reply, true
}

// hasGained reports whether the record that ended the page before has been pushed off it.
func (w *walk) hasGained(before, p page.Page, ahead traces) bool {
	s := w.mark.Seam
	isFull := len(before.Records) >= s.Like.Length
	before.Records = before.Records[:min(len(before.Records), s.Like.Length)]
	if slices.ContainsFunc(w.tracesOf(before), s.endsWith) {
		return false
	}
	older := ahead[:max(slices.IndexFunc(ahead, s.endsWith), 0)]
	return slices.ContainsFunc(w.tracesOf(p), s.endsWith) || w.locate(p, older) >= 0 || isFull && w.endsWithOneOf(before, older)
}

// isAstray reports whether a page has to be passed over, because the search has not found its records yet.
func (w *walk) isAstray(p page.Page) bool {
	s := w.mark.Seam.Search
	return s.Pages > 0 && !w.mayRepeat() && w.locate(p, s.Ahead) < 0
}

// isEmptied reports whether a search has found no list at all, as in a queue that has been read. So nothing is new.
func (w *walk) isEmptied(p reply, next string) bool {
	isAll := w.mark.At == "" && p.answer.Status != 0 && w.Pager.countIn(next) == 0
	return isAll && len(p.Records) == 0 && !w.endIsFinal() && w.beforeSearch.At != ""
}

// searchOn moves the bookmark past such a page: a little further on, and then from the start of the list.
// Where later runs go on from the end, a list cannot have gained records, so they are only further back.
func (w *walk) searchOn(mark position, next string, more bool) error {
	s := &mark.Seam.Search
	isFurtherBack := w.Pager.countIn(next) < w.Pager.countIn(mark.Seam.At)
	switch {
	case more && (w.endIsFinal() && (s.FromStart || s.Pages <= maxSought) || s.FromStart && isFurtherBack):
		mark.At = next
	case w.run.holds():
		return w.giveUp(errShifted)
	case !s.FromStart:
		s.FromStart, w.visited = true, visited{}
		mark.toFirstPage()
	case w.beforeSearch.At != "":
		w.mark = w.beforeSearch
		return errPlaceGone
	default: // an earlier run began the search, and the next may find the list whole again
		w.mark.toFirstPage()
		return errPlaceGone
	}
	s.Pages++
	w.mark, w.again = mark, true
	return nil
}

func (b *position) toFirstPage() { b.At, b.Trail, b.Streak, b.Tally = "", nil, streak{}, tally{} }

func (w *walk) giveUp(cause error) error {
	if w.run.holds() {
		return blame.Tag(cause, errStartAgain)
	}
	return cause
}
