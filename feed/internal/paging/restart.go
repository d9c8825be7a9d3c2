package paging

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/lading-go/lading/feed/internal/fetch"
	"github.com/lading-go/lading/internal/blame"
)

// errStartAgain asks the source to give up the pages that it holds, since only it can.
var errStartAgain = errors.New("the walk has to start again")

// stalePosition lists the statuses with which APIs refuse a position that is too old.
var stalePosition = []int{http.StatusBadRequest, http.StatusNotFound, http.StatusGone, http.StatusUnprocessableEntity}

// restart moves the bookmark to the last safe point if the API no longer takes a position, or has
// cut the pass off. It returns nil if the walk can go on from there.
func (w *walk) restart(cause error) error {
	if w.isExpiredDownload(cause) {
		return w.dropJob(cause)
	}
	short := errors.Is(cause, errCutOff)
	if w.mark.At == "" {
		return cause
	}
	if !short && !fetch.RefusedAs(cause, w.RestartOn) {
		if !w.answered && !w.Pager.counted && fetch.RefusedWith(cause, stalePosition...) {
			return fmt.Errorf("%w; if the stored %s has expired, set restart_on", cause, w.Pager.name)
		}
		return cause
	}
	if w.run.holds() {
		return blame.Tag(cause, errStartAgain)
	}
	// An order that is only observed may be chance. So where it costs no more than time, a cursor that
	// may just have expired first gets a fresh start.
	skipped, canSkip := w.skipAhead(w.mark)
	again := w.mark.Restarted
	switch {
	case canSkip && (short || again || w.Since.OldestFirst || w.fromStart || !w.run.repeatsOK):
		w.moveToStart(skipped)
	case !w.run.repeatsOK:
		return fmt.Errorf("%w; to start again would repeat rows, so give the table keys", cause)
	case short || again:
		w.moveToStart(w.mark)
		return fmt.Errorf("%w; the next run starts again, and if the API caps its results it must list the oldest first by since.field", cause)
	default:
		w.moveToStart(w.mark)
	}
	w.mark.Restarted = true
	return nil
}

// moveToStart puts the walk before the first page, with what a bookmark knows of earlier passes.
func (w *walk) moveToStart(mark position) {
	w.mark = position{Since: mark.Since}
	if w.Since.Field.IsSet() {
		w.mark.Loaded, w.mark.Watermark = mark.Loaded, watermark{Resumed: mark.Watermark.Resumed, Newest: mark.Watermark.Newest}
	}
	w.visited, w.download, w.atRest, w.fromStart, w.unjoined = visited{}, nil, nil, true, nil
}
