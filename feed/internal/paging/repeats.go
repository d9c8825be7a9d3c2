package paging

import (
	"cmp"
	"slices"

	"github.com/lading-go/lading/feed/internal/page"
)

// maxMet bounds the memory of the ids, or of the children, that one walk has met.
const maxMet = 1 << 20

// mayRepeat reports whether the walk can read a record twice: the table's keys absorb it, or dropMet does.
func (w *walk) mayRepeat() bool {
	return w.run.repeatsOK && (!w.run.holds() || len(w.run.table.Keys) > 0) || w.met != nil
}

// dropRead returns the records of a page that were not read before a shift.
func (w *walk) dropRead(mark *position, p page.Page) (fresh [][]byte, _ error) {
	s, inPage, inRead := &mark.Seam.Search, 0, 0
	if len(mark.Lost) > 0 && w.endIsFinal() && w.locate(p, mark.Lost) >= 0 {
		mark.Lost = nil
	}
	if len(s.Ahead) == 0 || len(p.Records) == 0 && s.Pages == 0 {
		return p.Records, nil
	}
	if s.Pages > 0 {
		if inPage, inRead = w.alignAhead(p); !w.Since.Field.IsSet() {
			mark.Loaded, mark.Prefix = nil, prefix{} // the search takes their place
		}
	}
	if inPage < 0 {
		mark.Lost, *s = s.Ahead, search{}
		return p.Records, nil
	}
	// A record that has changed is taken again, unless the walk is of a whole list and may have none twice.
	read, found := w.known(s.Ahead), w.tracesOf(p)
	if w.Full && !w.mayRepeat() && !s.Ahead.repeat(trace.key) {
		read = s.Ahead
	}
	if inPage <= inRead { // the tail goes back further than the page, so a record there that it lacks has not been read
		for i, t := range found[:inPage] {
			if !slices.ContainsFunc(read, t.is) {
				fresh = append(fresh, p.Records[i])
			}
		}
	}
	ahead, passed, missing := read[inRead:], 0, len(fresh)
	for i, t := range found[inPage:] {
		if place := slices.IndexFunc(ahead[passed:], t.is); place >= 0 {
			passed, missing = passed+place+1, missing+place
		} else {
			fresh = append(fresh, p.Records[inPage+i])
		}
	}
	if w.run.holds() && !w.mayRepeat() && !ahead.haveKeys() && len(fresh) > 0 && (missing > 0 || passed < len(ahead)) {
		return nil, w.giveUp(errShifted) // a record that is missing may be among them, edited
	}
	if *s = (search{Ahead: lastOf(s.Ahead[inRead+passed:], w.tailLength())}); !w.endIsFinal() && !w.endsWithOneOf(p, ahead) {
		*s = search{} // no new record comes before them, so they have left the list
	}
	if w.mayRepeat() && w.trustsKeys() {
		return p.Records, nil // a place that only keys show is no reason to pass over any
	}
	return fresh, nil
}

// watchIDs lets ids stand in for the keys of a table that is replaced. They are kept in memory, and where
// they leave a doubt the walk starts again without them.
func (w *walk) watchIDs() error {
	switch {
	case w.mayRepeat() || !w.run.holds():
	case len(w.mark.Lost) > 0 || w.mark.Restarted:
		return w.giveUp(errShifted)
	case w.mark.At == "" && !w.run.setBack && !w.NeverShifts && !w.Pager.IsSingle():
		w.met = map[uint64]uint64{}
	}
	return nil
}

// dropMet returns the records that the walk has not met. An id that comes again with other content may
// be that of an edited record, or may be no key.
func (w *walk) dropMet(p page.Page) (fresh [][]byte, _ error) {
	if w.met == nil {
		return p.Records, nil
	}
	shifted := w.mark.Shifted || w.mark.Restarted
	for i, t := range w.tracesOf(p) {
		switch content, met := w.met[t.Key]; {
		case t.Key != 0 && !met && len(w.met) < maxMet:
			w.met[t.Key], fresh = t.Content, append(fresh, p.Records[i])
		case !shifted:
			w.met = nil
			return p.Records, nil
		case !met || content != t.Content:
			return nil, w.giveUp(errShifted)
		}
	}
	return fresh, nil
}

// noteTop remembers how a whole list began. If it runs newest first, a record that is edited before it is
// read goes there.
func (w *walk) noteTop(mark *position, p page.Page) {
	if mark.At == "" && len(mark.Top) == 0 && w.Full && w.mayRepeat() {
		p.Records = p.Records[:min(len(p.Records), w.tailLength(), 10)]
		mark.Top = w.tracesOf(p)
	}
}

// aboveTop returns the records of a page that stand before the former top of the list, and whether it has that.
func (w *walk) aboveTop(p page.Page) (_ [][]byte, reached bool) {
	if len(w.mark.Until) > 0 {
		if i := w.locate(p, w.mark.Until); i >= 0 {
			return p.Records[:i], true
		}
	}
	return p.Records, false
}

// finish ends a pass. One that has lost its place goes again, but only once. A whole list that has
// shifted is read again down to its former top.
func (w *walk) finish(pass position) (again bool, err error) {
	switch lost := len(pass.Lost) > 0; {
	case lost && pass.Restarted:
		w.moveToStart(pass)
		return false, w.giveUp(errShifted)
	case lost:
		w.moveToStart(pass)
	case pass.Shifted && len(pass.Top) > 0 && w.mayRepeat():
		w.moveToStart(pass)
		w.mark.Until = pass.Top
	default:
		w.mark = *cmp.Or(w.atRest, &w.mark)
		w.mark.Job, w.mark.Tally, w.mark.Restarted = job{}, tally{}, false
		return false, nil
	}
	w.mark.Restarted = true
	return true, nil
}
