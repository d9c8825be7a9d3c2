package paging

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/lading-go/lading/feed/internal/fetch"
	"github.com/lading-go/lading/feed/internal/page"
	"github.com/lading-go/lading/warehouse"
)

// maxEmptyPages stops a run on an API that answers each request at its end with a new cursor.
const maxEmptyPages = 100

var errNoContent = errors.New("the API answered 204 No Content")

// Pages is the level that asks the API.
type Pages struct {
	Client    *fetch.Client
	Export    *Export // or nil
	Split     func(body []byte) (page.Page, error)
	Pager     Pager
	Ending    Ending
	Since     Since
	RestartOn []string
	Copy      map[string]string

	Full        bool // each walk starts at the first page
	Unstated    bool // no mode vouches for how the list changes
	CheckOrder  bool // nor does anything else, that new records come at the end
	NeverShifts bool // records join the list only at its end, and none leaves
	Room        int  // how many records its bookmark may remember
}

// A walk is one pass of Pages, or the part of it that falls in one run.
type walk struct {
	Pages
	run     *run
	values  fetch.Values
	emit    emitter
	visited visited
	mark    position

	// atRest is the bookmark to go back to if a whole pass finds nothing new, and is nil if it has.
	atRest *position

	download   *fetch.Request // the first page of a finished export
	number     int64          // of the page being read
	emptyPages int
	fromStart  bool // this run has seen the pass begin
	startedJob bool
	answered   bool // the API has given this run a page
	madeEdge   bool // so a record beyond the edge was there already, most likely

	asked        int  // how many pages it has asked for
	probed       bool // the page being read has been found to be the last
	overlapFails bool // the page before had to show that an offset joins it
	again        bool // the page being read was reached by a search

	met          map[uint64]uint64 // the content of the records that it has read, by id, if it keeps them
	unjoined     *unjoined
	beforeSearch position // the bookmark when the latest search began
	searchedAt   string
	searches     int // how many in a row began there
}

func (l *Pages) walk(ctx context.Context, r *run, values fetch.Values, from bookmark, emit emitter) error {
	w := &walk{Pages: *l, run: r, values: values, emit: emit, visited: visited{}}
	w.Client = l.Client.Knowing(values)
	if r.keepsPlace {
		w.Full, w.CheckOrder = false, true
	}
	if err := w.resume(from.position); err != nil {
		return err
	}
	if err := cmp.Or(w.checkOrder(ctx), w.watchIDs()); err != nil {
		return err
	}
	for more, resumed := true, w.mark; more; {
		if err := w.awaitExport(ctx); err != nil {
			return err
		}
		w.again = false
		pages, goesOn, err := w.next(ctx)
		if err == nil && !goesOn && len(pages) == 0 {
			goesOn, err = w.checkOrderAtRest(ctx, resumed)
			resumed = position{}
		}
		if more = goesOn || err != nil; err != nil {
			if err = w.restart(err); err != nil {
				err = fmt.Errorf("page %d: %w", w.number, err)
			}
		}
		if err := cmp.Or(w.send(step{pages: pages, last: !more, again: w.again}), err); err != nil {
			return err
		}
	}
	return nil
}

// endIsFinal reports whether no later run goes on from the last page of a pass.
func (w *walk) endIsFinal() bool { return w.Full || w.Since.Field.IsSet() }

func (w *walk) resume(mark position) (err error) {
	if mark.Paging != w.Pager.name && mark.At != "" {
		return fmt.Errorf("the stream's bookmark pages by %s, and the feed by %s; restore that, or use a new stream", mark.Paging, w.Pager.name)
	}
	if mark.At, err = w.Client.Unseal(mark.At); err != nil {
		return err
	}
	if mark.Seam.At, err = w.Client.Unseal(mark.Seam.At); err != nil {
		return err
	}
	w.mark, w.fromStart = mark, mark.At == ""
	if days := w.Since.DaysBack; days > 0 && !mark.Since.set {
		// Worked out afresh in each run, the start would slide past records that are not loaded yet.
		w.mark.Since = w.Since.floor(At(w.run.began.AddDate(0, 0, -days).Unix()))
		err = w.send(step{})
	}
	if rest := w.mark; w.Since.Field.IsSet() && mark.At == "" {
		rest.Job = job{}
		w.atRest = &rest
	}
	return err
}

// send emits a step with the walk's bookmark.
func (w *walk) send(s step) (err error) {
	s.mark.position = w.mark
	if s.mark.Paging = ""; w.mark.At != "" {
		s.mark.Paging = w.Pager.name
	}
	if s.mark.At, err = w.Client.Seal(w.mark.At); err != nil {
		return err
	}
	if s.mark.Seam.At, err = w.Client.Seal(w.mark.Seam.At); err != nil {
		return err
	}
	return w.emit(s)
}

// next reads one page and moves the bookmark past it. After an error it is still at that page.
func (w *walk) next(ctx context.Context) (pages []newPage, more bool, err error) {
	if w.number = w.run.pages.Add(1); w.emptyPages == maxEmptyPages {
		return nil, false, &warehouse.PausedError{Reason: fmt.Sprintf("%d pages in a row were empty; if the API never ends, set more or end_on_empty", maxEmptyPages)}
	}
	p, err := w.readJoined(ctx)
	if err != nil {
		return nil, false, err
	}
	w.Ending.guessTotal(&p, w.mark)
	leftOut, err := w.leftOut(ctx, p)
	if err != nil {
		return nil, false, err
	}
	mark := w.mark
	next, err := w.Pager.next(mark.At, p)
	if err != nil {
		return nil, false, err
	}
	next = w.passEdge(&mark, &p, next)
	p.Records = append(leftOut, p.Records...)
	next, more, err = w.advance(&mark, p, next)
	if errors.Is(err, errLoop) {
		w.mark.Trail = mark.Trail // which lets a later run see the loop too
	}
	if err != nil {
		return nil, false, err
	}
	if w.emptyPages++; len(p.Records) > 0 {
		w.emptyPages = 0
	}
	if w.isAstray(p.Page) {
		if w.isEmptied(p, next) {
			w.mark = w.beforeSearch
			return nil, false, nil
		}
		return nil, true, w.searchOn(mark, next, more)
	}
	if above, reached := w.aboveTop(p.Page); reached {
		p.Records, more = above, false
	}
	if p.Page, err = w.passSeam(&mark, p, next, more); err != nil {
		return nil, false, err
	}
	var fresh, untimed [][]byte
	unfinished := mark
	if w.Since.Field.IsSet() {
		fresh, untimed, mark, err = w.takeTimedPage(mark, p.Page, next, more)
	} else {
		fresh, mark, err = w.takePage(mark, p.Page, next, more)
	}
	if err == nil {
		pages, err = w.newPages(p.Page, fresh, untimed)
	}
	if err != nil {
		return nil, false, err
	}
	if w.mark = mark; len(pages) > 0 {
		w.atRest = nil
	}
	if !more {
		more, err = w.finish(unfinished)
	}
	return pages, more, err
}

// advance returns the position after a page, if there is one, and whether this run goes there. It
// notes the page in the mark.
func (w *walk) advance(mark *position, p reply, next string) (_ string, more bool, err error) {
	if err := w.noteOrder(mark, p, next); err != nil {
		return "", false, err
	}
	switch {
	case next == "":
		if err = w.Ending.checkEnd(w.Pager, p, mark.At == ""); p.guessed && mark.At == "" && !w.Pager.counted {
			p.total = 0 // checkEnd has judged it
		}
	case next == mark.At && (len(p.Records) == 0 || p.more == saysDone):
		if next = ""; p.more == saysMore { // handing the same cursor back is how many APIs say "nothing yet"
			err = errMoreButNotWhere
		}
	}
	more = next != "" && p.more != saysDone && (len(p.Records) > 0 || p.more == saysMore || !w.Ending.OnEmpty)
	if err == nil {
		mark.Tally, err = mark.Tally.pass(mark.At, p, more || mark.isAdrift())
	}
	switch {
	case err != nil:
	case w.Pager.counted && !mark.isAdrift(): // a shift may well repeat a page
		mark.Trail, err = passCounted(mark.Trail, p, next)
	case p.isDelta:
		mark.Trail, mark.Streak = nil, streak{} // the next round may well use the same links
	case next != "":
		if mark.Trail, err = w.visited.pass(mark.Trail, mark.At, next); err == nil && p.more != saysDone {
			mark.Streak, err = mark.Streak.pass(p.Records)
		}
	}
	return next, more, err
}

// newPages adds the copied fields to the records that go on.
func (w *walk) newPages(p page.Page, fresh, untimed [][]byte) (pages []newPage, err error) {
	for i, records := range [][][]byte{fresh, untimed} {
		if p.Records = records; len(records) == 0 {
			continue
		}
		part := newPage{Page: p, number: w.number}
		if i == 1 {
			part.fault = fmt.Sprintf("the record has no %s at %s; check since.field", w.Since.kind(), w.Since.Field.Text)
		}
		for _, name := range slices.Sorted(maps.Keys(w.Copy)) {
			value, err := w.values.Fill(w.Copy[name])
			if err != nil {
				return nil, err
			}
			part.Page = part.WithField(name, value)
		}
		pages = append(pages, part)
	}
	return pages, nil
}

// firstRequest returns the request that begins a pass.
func (w *walk) firstRequest(mark position, withSince bool) (fetch.Request, error) {
	values, since := w.values, w.Since.of(mark)
	if w.Since.InText {
		values = values.With(fetch.Values{"since": w.Since.spell(since)})
	}
	r, err := w.Client.Fixed.Fill(values)
	if err != nil || w.Since.Param == "" || !since.set || !withSince {
		return r, err
	}
	return r.With(w.Since.Param, w.Since.spell(since))
}

func readOne(ctx context.Context, w *walk) (reply, error) { return w.get(ctx, w.mark) }

// get asks for the page at a bookmark.
func (w *walk) get(ctx context.Context, mark position) (reply, error) {
	r, err := w.firstRequest(mark, mark.At == "" || !w.Pager.handedOut || w.Since.WithCursor)
	if w.download != nil {
		r = *w.download
	}
	if err == nil {
		r, err = w.Pager.request(r, mark.At)
	}
	if err != nil {
		return reply{}, err
	}
	return w.ask(ctx, r, mark)
}

func (w *walk) ask(ctx context.Context, r fetch.Request, mark position) (p reply, err error) {
	w.asked++
	if p.answer, err = w.run.Call(ctx, w.Client, r); err != nil {
		return p, err
	}
	if w.answered = true; p.answer.Status == http.StatusNoContent {
		promised := w.Ending.hasFlag() || p.answer.Ignored != nil && !w.Pager.counted
		if promised && mark.At != "" && w.endIsFinal() {
			return p, fmt.Errorf("%w: the page before told of more, and now %w", errCutOff, cmp.Or(p.answer.Ignored, errNoContent))
		}
		return p, nil
	}
	if p.Page, err = w.Split(p.answer.Body); err == nil {
		err = w.Ending.read(&p, w.Pager, mark)
	}
	if err != nil {
		err = w.Client.HideError(err)
	}
	return p, err
}
