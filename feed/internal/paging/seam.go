package paging

import (
	"cmp"
	"errors"
	"regexp"
	"slices"

	"github.com/lading-go/lading/feed/internal/page"
	"github.com/lading-go/lading/internal/blame"
)

// When a list loses a record that a pass has read, every later one slips back by a place, and a position
// that counts then misses one. So after a pause, or when the total has fallen, the pass goes back a page,
// and goes on after the last record read. If that is not there, it is sought further on. A table with keys absorbs
// the repeats on the way, and held pages must have none. If it never comes, the pass starts again.

// maxSought is how many pages further on the last record read may have been pushed.
const maxSought = 20

var (
	errShifted = errors.New("the list has changed so much during the walk that its place is lost; page by a cursor, or let the walk finish in one run")

	countingPosition = regexp.MustCompile(`(?i)^"?\d+"?$|[?&](\$|%24)?(page|offset|skip|start)[^=&]*=\d+(&|$)`)
)

// counts reports whether a position may be a page number or an offset, even within a cursor or link.
func (p Pager) counts(position string) bool {
	return !p.inRecord.IsSet() && countingPosition.MatchString(position)
}

// A seam is what a bookmark knows of the page before its own.
type seam struct {
	At     string `json:"at,omitzero"`
	Last   string `json:"last"`            // the fingerprint of its last record
	Key    string `json:"key,omitzero"`    // and that of the record's keys, which an edit in place leaves alone
	Passed int    `json:"passed,omitzero"` // the tally before it
	Total  int    `json:"total,omitzero"`

	// Sought numbers the page on which Last is being looked for, if it is.
	Sought int `json:"sought,omitzero"`
}

// stepBack moves the bookmark to the page before, once for each position.
func (w *walk) stepBack() bool {
	m, s := &w.mark, w.mark.Seam
	if s.Last == "" || s.Sought > 0 || w.steppedFrom == m.At || !w.mayAskTwice() {
		return false
	}
	w.steppedFrom, w.visited, w.again = m.At, visited{}, true
	m.At, m.Tally.Records, m.Trail, m.Streak, m.Watermark.Last = s.At, s.Passed, nil, streak{}, Point{}
	m.Seam.Sought = 1
	return true
}

// mayAskTwice reports whether the budget has room for two requests at every level.
func (w *walk) mayAskTwice() bool {
	return w.run.Limits.Budget == 0 || w.run.Limits.Budget >= 2*w.run.levels
}

// hasShrunk tells a list that has lost records from a total that counts those that remain.
func (w *walk) hasShrunk(p reply) bool {
	lost := w.mark.Seam.Total - p.total
	return p.total > 0 && lost > 0 && (w.Ending.Total.IsSet() || lost != w.mark.Tally.Records-w.mark.Seam.Passed)
}

// passSeam returns a page without the records that a shift has brought back, and notes its seam in the mark.
func (w *walk) passSeam(mark *position, p reply, next string, more bool) (page.Page, error) {
	old, whole, key := mark.Seam, p.Records, w.lastKey(p.Page)
	if old.Sought > 0 || w.run.holds() && old.Total > 0 && p.total > old.Total {
		isLast := func(record []byte) bool { return fingerprint(p.Canonical(record)) == old.Last }
		switch i := slices.IndexFunc(whole, isLast); {
		case i >= 0 && isLast(whole[len(whole)-1]), old.Sought == 1 && more && old.Key != "" && old.Key == key:
			p.Records = nil
		case i >= 0:
			p.Records = whole[i+1:]
		case old.Sought == 0:
		case !w.run.holds():
			mark.Lost = cmp.Or(mark.Lost, old.Key, old.Last)
		case !more || old.Sought > maxSought:
			return p.Page, blame.Tag(errShifted, errStartAgain)
		default:
			mark.Seam.Sought++
			return page.Page{}, nil
		}
	}
	if mark.Lost != "" && w.has(p.Page, mark.Lost) {
		mark.Lost = ""
	}
	switch {
	case !more || !w.Pager.counts(next) || !w.endIsFinal() || !w.run.repeatsOK || w.Export != nil:
		mark.Seam = seam{}
	case len(whole) > 0:
		mark.Seam = seam{
			At: mark.At, Last: fingerprint(p.Canonical(whole[len(whole)-1])), Key: key, Passed: max(mark.Tally.Records-len(whole), 0), Total: p.total,
		}
	}
	return p.Page, nil
}

// has reports whether a page has the record whose keys or content have a fingerprint.
func (w *walk) has(p page.Page, wanted string) bool {
	paths := w.keyPaths()
	return slices.ContainsFunc(p.Records, func(record []byte) bool {
		return fingerprint(keyOf(p, record, paths)) == wanted || fingerprint(p.Canonical(record)) == wanted
	})
}

// lastKey fingerprints the keys of a page's last record, if it has them.
func (w *walk) lastKey(p page.Page) string {
	if len(p.Records) == 0 {
		return ""
	}
	if key := keyOf(p, p.Records[len(p.Records)-1], w.keyPaths()); key != nil {
		return fingerprint(key)
	}
	return ""
}
