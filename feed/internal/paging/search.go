package paging

import (
	"fmt"
	"slices"

	"github.com/lading-go/lading/feed/internal/page"
	"github.com/lading-go/lading/internal/blame"
)

// After a shift, a walk looks for the last records that it read, and goes on after them. If they are
// not near, a table with keys takes the pages as they come, and has the list again unless they turn
// up. Any other must have no record twice, so its walk loads nothing until it has found them.

// maxSought is how many pages further on they are looked for, and how often one page is gone back to.
const maxSought = 20

var (
	errShifted = fmt.Errorf("%w: the list shifts so much that the walk loses its place; page by a cursor, or sort by a field that never changes", ErrShort)

	errPlaceGone = fmt.Errorf("%w: the records that were loaded last are not where they were, nor before, so the new ones cannot be told; "+
		"give the table keys or, if the list has lost all that was loaded, use a new stream or, if they have only changed, set never_shifts", ErrShort)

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

// absorbs reports whether the table can be given a record twice.
func (r *run) absorbs() bool { return r.repeatsOK && !r.holds() }

// startSearch returns the one of two pages that do not join from which the search sets out.
func (w *walk) startSearch(before, p reply) (reply, error) {
	m, s := &w.mark, w.mark.Seam
	if w.searches++; w.searchedAt != m.At {
		w.searchedAt, w.searches = m.At, 1
	}
	if w.searches > maxSought {
		return p, w.giveUp(errShifted)
	}
	ahead := slices.Concat(s.Tail, s.Search.Ahead)
	earlier, later := w.locate(before.Page, ahead), w.locate(p.Page, ahead)
	if s.Records == "" && firstRead(earlier) < 0 && firstRead(later) < 0 {
		m.Seam.Records = volatile
		if earlier, later = w.locate(before.Page, ahead), w.locate(p.Page, ahead); firstRead(earlier) < 0 && firstRead(later) < 0 {
			m.Seam.Records = ""
		}
	}
	if !w.endIsFinal() && !w.CheckOrder && w.hasGained(before.Page, p.Page, ahead) {
		if !w.run.repeatsOK {
			return p, errGained
		}
		m.Lost = ahead
	}
	w.beforeSearch, w.visited, w.again = *m, visited{}, true
	m.Seam.Search, m.Trail, m.Streak, m.Watermark.Last = search{Ahead: ahead, Pages: 1}, nil, streak{}, Point{}
	if i := firstRead(later); i >= 0 && (firstRead(earlier) < 0 || i == 0 && lastOf(earlier, 1)[0] >= 0) {
		return p, nil
	}
	m.stepBack()
	return before, nil
}

// hasGained reports whether the records that ended the page before have been pushed off it.
func (w *walk) hasGained(before, p page.Page, ahead traces) bool {
	s := w.mark.Seam
	isLast := func(t trace) bool { return spell(t.Content) == s.Last }
	last, places := slices.IndexFunc(ahead, isLast), w.locate(before, ahead)
	return slices.ContainsFunc(w.tracesOf(p), isLast) ||
		slices.ContainsFunc(w.locate(p, ahead), func(place int) bool { return place >= 0 && place < last }) ||
		len(places) >= s.Like.Length && places[s.Like.Length-1] >= 0 && places[s.Like.Length-1] < last
}

// locate returns where each of a page's records stands among those that were read, or -1. One that has
// changed may have moved too, so keys count only where every record changes.
func (w *walk) locate(p page.Page, read traces) []int {
	if w.mark.Seam.Records != volatile {
		read = read.withoutKeys()
	}
	return w.tracesOf(p).placesIn(read)
}

// firstRead returns the record of a page with which those that were read begin, or -1. One that stands
// alone among others has moved, and says nothing of those before it.
func firstRead(places []int) int {
	for i, place := range places {
		if place == 0 || place > 0 && (i == 0 || i+1 < len(places) && places[i+1] >= 0) {
			return i
		}
	}
	return -1
}

// isAstray reports whether a page has to be passed over, because the search has not found its records yet.
func (w *walk) isAstray(p page.Page) bool {
	s := w.mark.Seam.Search
	return s.Pages > 0 && !w.run.absorbs() && firstRead(w.locate(p, s.Ahead)) < 0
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
		mark.At, mark.Trail, mark.Streak, s.FromStart, w.visited = "", nil, streak{}, true, visited{}
	case w.beforeSearch.At != "":
		w.mark = w.beforeSearch
		return errPlaceGone
	default: // an earlier run began the search, and the next may find the list whole again
		w.mark.At, w.mark.Trail, w.mark.Streak = "", nil, streak{}
		return errPlaceGone
	}
	s.Pages++
	w.mark, w.again = mark, true
	return nil
}

func (w *walk) giveUp(cause error) error {
	if w.run.holds() {
		return blame.Tag(cause, errStartAgain)
	}
	return cause
}

// dropRead returns the records of a page that were not read before a shift.
func (w *walk) dropRead(mark *position, p page.Page) (fresh [][]byte, _ error) {
	s := &mark.Seam.Search
	if len(mark.Lost) > 0 && w.endIsFinal() && firstRead(w.locate(p, mark.Lost)) >= 0 {
		mark.Lost = nil
	}
	if len(s.Ahead) == 0 || len(p.Records) == 0 && s.Pages == 0 {
		return p.Records, nil
	}
	places, first := w.tracesOf(p).placesIn(s.Ahead), 0
	if s.Pages > 0 {
		if first = firstRead(w.locate(p, s.Ahead)); !w.Since.Field.IsSet() {
			mark.Loaded, mark.Prefix = nil, prefix{} // the search takes their place
		}
	}
	if first < 0 {
		if len(mark.Lost) == 0 {
			mark.Lost = s.Ahead
		}
		*s = search{}
		return p.Records, nil
	}
	met := slices.DeleteFunc(slices.Clone(places[first:]), func(place int) bool { return place < 0 })
	for i, record := range p.Records[first:] {
		if places[first+i] < 0 {
			fresh = append(fresh, record)
		}
	}
	if _, byKey := w.keysOf(p); w.run.holds() && !byKey && len(fresh) > 0 && (len(met) == 0 || len(met) < len(s.Ahead)-slices.Min(met)) {
		return nil, w.giveUp(errShifted) // a record that is missing may be among them, edited
	}
	switch {
	case len(met) > 0:
		*s = search{Ahead: lastOf(s.Ahead[slices.Max(met)+1:], w.sample())}
	case !w.endIsFinal(): // no new record comes before them, so they have left the list
		*s = search{}
	}
	if w.run.absorbs() && w.knowsByKey() {
		return p.Records, nil // they may have changed since
	}
	return fresh, nil
}
