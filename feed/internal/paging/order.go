package paging

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lading-go/lading/feed/internal/fetch"
	"github.com/lading-go/lading/feed/internal/seen"
	"github.com/lading-go/lading/internal/blame"
)

var errNewestFirst = blame.Tag(errors.New("new records have appeared on the first page, so the list does not grow at its end; "+
	"give the table keys, or set since.field or, if the first page only lost its oldest records, mode: changes"), ErrShort)

// checkOrder looks at the first page before it resumes at a last one. A list that runs newest first
// has its new records there, and is walked again.
func (w *walk) checkOrder(ctx context.Context) error {
	if !w.CheckOrder || !w.mark.Resting || w.mark.At == "" || w.run.Left() < 2 {
		return nil
	}
	first := w.mark
	first.At = ""
	p, err := w.get(ctx, first)
	switch top := w.topOf(p); {
	case fetch.RefusedWith(err, stalePosition...):
		return nil // a feed of changes may no longer go back that far
	case err != nil:
		return fmt.Errorf("the first page: %w", err)
	case !hasNewAtTop(top, w.mark.First):
		w.mark.First = seen.Set{}.Plus(top)
	case w.run.repeatsOK:
		w.moveToStart(w.mark)
	default:
		return errNewestFirst
	}
	return nil
}

// checkOrderAtRest makes that check when a stored position has turned out to lead nowhere. It reports
// whether the list is to be walked again.
func (w *walk) checkOrderAtRest(ctx context.Context, from position) (again bool, err error) {
	if from.Resting || from.At == "" || from.At != w.mark.At {
		return false, nil
	}
	err = w.checkOrder(ctx)
	return w.mark.At == "", err
}

// noteOrder keeps what checkOrder needs. It makes the same check where the last page was also the first.
func (w *walk) noteOrder(mark *position, p reply, next string) error {
	if !w.CheckOrder {
		return nil
	}
	if mark.At == "" && len(p.Records) > 0 {
		top := w.topOf(p)
		if mark.Resting && next != "" && !w.run.repeatsOK && hasNewAtTop(top, mark.First) {
			return errNewestFirst
		}
		mark.First = seen.Set{}.Plus(top)
	}
	mark.Resting = next == "" && (mark.At != "" || len(mark.First) > 0)
	return nil
}

func (w *walk) topOf(p reply) []seen.Mark {
	p.Records = p.Records[:min(len(p.Records), max(w.Room/100, 10))]
	return marksOf(p.Page)
}

// hasNewAtTop tells a list that has gained records before the known ones from one that has only lost
// its oldest.
func hasNewAtTop(top []seen.Mark, known seen.Set) bool {
	isNew := func(m seen.Mark) bool { return !slices.Contains(known, m) }
	first := slices.IndexFunc(top, isNew)
	return len(known) > 0 && first >= 0 && (first == 0 || len(known.Within(top[first:])) > 0)
}
