package paging

import (
	"slices"

	"github.com/lading-go/lading/feed/internal/page"
	"github.com/lading-go/lading/feed/internal/seen"
)

// A seam is what a bookmark knows of the page before its own.
type seam struct {
	At     string   `json:"at,omitzero"`
	Passed int      `json:"passed,omitzero"` // the tally before it
	Like   likeness `json:"like"`
	Last   string   `json:"last"` // the fingerprint of its last record

	Tail    traces  `json:"tail"`          // the latest records read, on whatever pages
	Open    int     `json:"open,omitzero"` // how many of them are of a last page, which will be read again
	Records records `json:"records,omitzero"`
	Search  search  `json:"search,omitzero"`

	// Stalled says that a quota did not let a run check even its first page.
	// Probed says that it had found that page to be the last.
	Stalled bool `json:"stalled,omitzero"`
	Probed  bool `json:"probed,omitzero"`
}

// read returns the latest records read, with those that a search has yet to meet again.
func (s seam) read() traces { return slices.Concat(s.Tail, s.Search.Ahead) }

func (s seam) endsWith(t trace) bool { return spell(t.Content) == s.Last }

// records says whether a list's records are the same when they are asked for again, once that has shown.
type records string

const (
	steady   records = "steady"
	volatile records = "volatile"
)

// passSeam returns a page without the records that a shift has brought back, and notes its seam in the mark.
func (w *walk) passSeam(mark *position, p reply, next string, more bool) (page.Page, error) {
	s, whole, rests := &mark.Seam, p.Page, next == "" && !w.endIsFinal()
	searched := len(s.Search.Ahead) > 0
	var err error
	if p.Records, err = w.dropRead(mark, whole); err == nil {
		p.Records, err = w.dropMet(p.Page)
	}
	switch {
	case err != nil:
		return p.Page, err
	case w.Export != nil, p.isDelta, !more && w.endIsFinal(), w.NeverShifts && !searched && !rests:
		*s = seam{}
	case len(whole.Records) == 0:
	case next != "" && w.counts(mark.At, next, len(whole.Records)):
		s.At, s.Passed, s.Like = mark.At, max(mark.Tally.Records-len(whole.Records), 0), w.likenessOf(whole)
		s.Last, s.Tail = fingerprint(whole.Canonical(lastOf(whole.Records, 1)[0])), w.extendTail(whole)
		s.Open = 0
		w.noteTop(mark, whole)
	case !rests:
		*s = seam{}
	case mark.At == "" || s.Last == "":
		*s = seam{Records: s.Records}
		if _, haveKeys := w.keysOf(whole); haveKeys && !w.run.repeatsOK && !w.Pager.IsSingle() && !w.Pager.opaque {
			s.Tail, s.Open = lastOf(w.tracesOf(whole), w.tailLength()), len(whole.Records) // for knowLastPage
		}
	case searched: // nothing is known of the page before this one, so the next run looks for its place here
		s.At, s.Tail, s.Open = mark.At, w.extendTail(whole), 0
		s.Search = search{Ahead: s.read(), Pages: 1}
	default:
		s.Tail, s.Open = w.extendTail(whole), len(whole.Records)
	}
	if rests && len(p.Records) < len(whole.Records) { // the page will be read again, so all of it has to be remembered
		_, mark.Loaded, _ = seen.Set{}.Plus(marksOf(whole)).Drop(p.Records, marksOf(p.Page))
		return whole, nil
	}
	return p.Page, nil
}

// extendTail adds a page to the tail. If it has been read before, it takes the place of what is there.
func (w *walk) extendTail(p page.Page) traces {
	s := w.mark.Seam
	earlier := s.Tail[:max(len(s.Tail)-s.Open, 0)]
	if inPage, inRead := w.alignAhead(p); inPage >= 0 {
		earlier = s.Search.Ahead[:max(inRead-inPage, 0)]
	}
	p.Records = lastOf(p.Records, w.tailLength())
	tail := lastOf(slices.Concat(earlier, w.tracesOf(p)), w.tailLength())
	if s.Records == steady && !w.Full {
		return tail.withoutKeys() // which would not be used, and many children's bookmarks share one room
	}
	return tail
}

func (b *position) isRereading() bool { return len(b.Loaded)+b.Prefix.Records > 0 }

// tailLength is a little over the usual page of 100 for a feed of its own, and less for each of many children.
func (w *walk) tailLength() int { return max(w.Room/90, 5) }
