package paging

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/lading-go/lading/feed/internal/page"
	"github.com/lading-go/lading/feed/internal/seen"
)

// An edge is for a cursor that is a field of the last record. If the API's bound is inclusive, the next
// page starts with the records that have that value again. If it is exclusive, the next page leaves out
// any that did not fit, so they are asked for from the value before.
type edge struct {
	Records seen.Set `json:"records,omitzero"`
	Longest int      `json:"longest"`      // of the pages so far
	Cut     bool     `json:"cut,omitzero"` // the API is known to have cut a page short

	// Before is the position from which a page starts with those records. It is nil if the value is unique.
	Before *string `json:"before,omitzero"`
}

var (
	uniqueName = regexp.MustCompile(`((\b|_)(?i:id|uuid|cursor|token|offset|seq|sequence)|[a-z](Id|ID|Cursor|Token))\W*$`)

	errEqualValues = fmt.Errorf("%w: a whole page has one value at next, and the API goes on after that value, which may hide "+
		"further records with it; ask for larger pages, or page by a unique field", ErrShort)
)

// leftOut returns the records at the edge that neither the page before nor this one has.
func (w *walk) leftOut(ctx context.Context, p reply) ([][]byte, error) {
	old, back := w.mark.Edge, w.mark
	if old.Before == nil || back.At == "" || len(p.Records) > 0 && w.positionOf(p, 0) == w.mark.At {
		return nil, nil
	}
	if !w.mayAsk(2) {
		return nil, fmt.Errorf("%w: records may share the value at next, and to ask for them takes a limits.budget of at least %d", ErrShort, 2*w.run.levels)
	}
	back.At = *old.Before
	again, err := w.get(ctx, back)
	if err != nil {
		return nil, err
	}
	var equal page.Page
	for i, record := range again.Records {
		if w.positionOf(again, i) == w.mark.At {
			equal.Records = append(equal.Records, record)
		}
	}
	n := len(equal.Records)
	w.mark.Edge.Cut = old.Cut || w.madeEdge && (len(p.Records) > 0 || n > len(old.Records))
	isFull := w.mark.Edge.Cut || len(p.Records) > 0 || again.more == saysMore || w.Client.Fixed.AsksFor(n) || n%25 == 0 // as most page sizes are
	switch {
	case n > 1 && n == len(again.Records) && n >= old.Longest && isFull && again.more != saysDone:
		return nil, errEqualValues
	case n <= len(old.Records) && (!w.run.repeatsOK || w.run.holds()):
		return nil, nil // if they differ, it may be only in a field that changes with each request
	}
	fresh, _, _ := old.Records.Drop(equal.Records, marksOf(equal))
	return fresh, nil
}

func (w *walk) positionOf(p reply, record int) string {
	return string(p.Field(p.Records[record], w.Pager.inRecord))
}

// valueBefore returns the position before a page's last value, unless that is unique as far as its name and the page show.
func (w *walk) valueBefore(p reply, at string) *string {
	last, before, shared := at, at, !uniqueName.MatchString(w.Pager.inRecord.Text)
	for i := range p.Records {
		if value := w.positionOf(p, i); value != last {
			last, before = value, last
		} else {
			shared = shared || i > 0
		}
	}
	if !shared {
		return nil
	}
	return &before
}

// passEdge drops those records from a page, and returns the position after it, if there is one. A page
// that has no others is the last, unless it may be full.
func (w *walk) passEdge(mark *position, p *reply, next string) string {
	if !w.Pager.inRecord.IsSet() || len(p.Records) == 0 {
		return next
	}
	asRead := *p
	whole, old, before := asRead.Records, mark.Edge, w.valueBefore(asRead, mark.At)
	has := func(i int, position string) bool { return w.positionOf(asRead, i) == position }
	marks := func(records [][]byte) []seen.Mark { return marksOf(page.Page{Records: records}) }
	head, tail := 0, len(whole)
	for mark.At != "" && head < len(whole) && has(head, mark.At) {
		head++
	}
	if head == len(whole) && head > 1 && head >= old.Longest {
		return next
	}
	fresh, _, _ := old.Records.Drop(whole[:head], marks(whole[:head]))
	if p.Records = slices.Concat(fresh, whole[head:]); head == len(whole) || next == "" {
		return ""
	}
	for tail > 0 && len(whole)-tail < w.Room && has(tail-1, next) {
		tail--
	}
	mark.Edge = edge{Records: seen.Set{}.Plus(marks(whole[tail:])), Longest: max(old.Longest, len(whole)), Cut: old.Cut, Before: before}
	w.madeEdge = true
	return next
}
