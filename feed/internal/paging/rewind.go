package paging

import (
	"cmp"
	"errors"
	"time"

	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/warehouse"
)

// Rewind implements [warehouse.Rewinder]. The new bookmark belongs to the feed as it is now defined,
// and keeps what is spent of the budget.
func (s *Source) Rewind(cursor string, to time.Time) (string, error) {
	stored, _ := decodeState(cursor) // one that cannot be read has no budget to keep
	next := state{Definition: s.Definition, Budget: stored.Budget}
	if !to.IsZero() {
		var timed bool
		if next.bookmark, timed = bookmarkAt(s.Root(), stored.bookmark, to.UTC()); !timed {
			return "", blame.Tag(errors.New("the feed does not resume by time, so it can be rewound only to its start"), warehouse.ErrInvalidSpec)
		}
	}
	return next.encode()
}

// bookmarkAt returns a bookmark from which a level reads at least all that is not older than a time.
// It is never ahead of the stored one.
func bookmarkAt(level Level, stored bookmark, t time.Time) (b bookmark, timed bool) {
	switch l := level.(type) {
	case *Pages:
		if b.Since = l.Since.floor(At(t.Unix() - 1)); stored.Since.before(b.Since) {
			b.Since = stored.Since
		}
		return b, l.Since.Field.IsSet() && !l.Since.Integer
	case *Windows:
		b.Window.Settled = earlier(later(l.Start, t).Truncate(l.Layout.Unit), stored.Window.Settled)
		return b, !l.Full
	case *FanOut:
		if parent, timed := bookmarkAt(l.Parent, *cmp.Or(stored.FanOut.Parent, &bookmark{}), t); timed {
			b.FanOut.Parent = &parent
			return b, true
		}
		_, timed = bookmarkAt(l.Inner, bookmark{}, t) // its children begin at their start
	}
	return b, timed
}
