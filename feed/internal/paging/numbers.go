package paging

import (
	"context"
	"fmt"
	"net/http"

	"github.com/lading-go/lading/feed/internal/fetch"
)

// ByNumber counts pages of a size from first. The position is the number passed. It stays on a page
// that may not be full, because new records will join it.
func ByNumber(param string, first, size int) Pager {
	next := func(at string, p reply) (string, error) {
		switch sized := p.more == unsaid && size > 0; {
		case sized && len(p.Records) > size:
			return "", fmt.Errorf("it has %d records, so page.size cannot be %d; correct that, or set more", len(p.Records), size)
		case p.more == saysMore, sized && len(p.Records) == size:
			return plus(at, 1), nil
		}
		return "", nil
	}
	read := func(ctx context.Context, w *walk) (reply, error) { return w.readNumbered(ctx, size) }
	return Pager{name: "page", request: countFrom(param, first), read: read, next: next, counted: true}
}

// readNumbered returns the page at the bookmark. One that is not full is taken for the last only if
// nothing follows it, because a wrong page size would otherwise end the feed unnoticed.
func (w *walk) readNumbered(ctx context.Context, size int) (reply, error) {
	p, err := w.get(ctx, w.mark)
	probed := w.mark.Seam.Probed
	// Many APIs answer 404 past their last page. One that says whether more follows is never asked for that.
	mayBeEnd := w.mark.At != "" && !w.Ending.hasFlag() && !w.mark.Tally.isStated()
	if mayBeEnd && !probed && w.endIsFinal() && fetch.RefusedWith(err, http.StatusNotFound) {
		p, err = w.get(ctx, w.mark) // the end of a pass is final, so a transient 404 must not bring it
	}
	switch {
	case mayBeEnd && fetch.RefusedWith(err, http.StatusNotFound):
		if w.probed = w.answered || probed; w.probed {
			return reply{}, nil
		}
		first := w.mark // no page has answered yet, so url may be wrong instead
		first.At = ""
		_, err = w.get(ctx, first)
		w.probed = err == nil
		return reply{}, err
	case err != nil || len(p.Records) == 0 || p.more != unsaid || len(p.Records) >= size || probed:
		return p, err
	}
	if w.probed, err = w.isLast(ctx, p); w.probed || err != nil {
		return p, err
	}
	if p, err = w.get(ctx, w.mark); err == nil && len(p.Records) < size { // it may have filled meanwhile
		err = fmt.Errorf("it has %d records and is not the last, so page.size cannot be %d; correct that, or set more", len(p.Records), size)
	}
	return p, err
}

// isLast asks for the page after a short one.
func (w *walk) isLast(ctx context.Context, short reply) (bool, error) {
	ahead := w.mark
	ahead.At = plus(ahead.At, 1)
	after, err := w.get(ctx, ahead)
	if fetch.RefusedWith(err, http.StatusBadRequest, http.StatusNotFound, http.StatusRequestedRangeNotSatisfiable, http.StatusUnprocessableEntity) {
		return true, nil
	}
	return err == nil && (len(after.Records) == 0 || contentOf(after) == contentOf(short)), err
}
