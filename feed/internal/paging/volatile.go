package paging

import (
	"errors"

	"github.com/lading-go/lading/feed/internal/page"
	"github.com/lading-go/lading/feed/internal/seen"
	"github.com/lading-go/lading/internal/blame"
)

var errVolatile = blame.Input(errors.New("the records that were loaded last have come back with other content, as they do with a field such as " +
	"fetched_at, and each run would append them again; give the table keys or, if they are new records, set mode: changes"))

var errNoIDs = blame.Input(errors.New("the records change with each request, and have no unique id by which to tell those of the last page that are loaded; give the table keys"))

// checkVolatile refuses a page on which, for some time, none of the remembered records is found and
// others stand in their place. The ends of a page count only if the list ends there, since the records
// of one time may go on past them. Where records have no time, all have the same.
func (w *walk) checkVolatile(loaded seen.Set, marks []seen.Mark, isFirst, isLast bool) error {
	if !w.Unstated || w.run.repeatsOK || len(loaded) == 0 || len(marks) == 0 {
		return nil
	}
	onPage, suspect := map[uint64]bool{}, map[int64]bool{}
	for _, m := range marks {
		onPage[m.Sum] = true
		suspect[m.Time] = (isFirst || m.Time != marks[0].Time) && (isLast || m.Time != marks[len(marks)-1].Time)
	}
	for _, m := range loaded {
		suspect[m.Time] = suspect[m.Time] && !onPage[m.Sum]
	}
	for _, m := range loaded {
		if suspect[m.Time] {
			return errVolatile
		}
	}
	return nil
}

// knowLastPage finds the records of a page that is read again by their keys, if they have all changed.
func (w *walk) knowLastPage(p page.Page) error {
	s := &w.mark.Seam
	if len(s.Tail) == 0 || w.run.repeatsOK || w.endIsFinal() || !w.mark.isRereading() || w.mark.isAdrift() || len(p.Records) == 0 {
		return nil
	}
	found := w.tracesOf(p)
	mayHaveThem := found.hasAnyOf(s.Tail) || !found.haveKeys() || !s.Tail.haveKeys()
	if s.Last == "" && mayHaveThem && !found.hasAnyOf(s.Tail.withoutKeys()) {
		s.Records = volatile
	}
	switch {
	case s.Records != volatile:
	case w.locate(p, s.Tail) >= 0:
		w.mark.setOut(s.Tail)
	case mayHaveThem:
		return errNoIDs
	}
	return nil
}
