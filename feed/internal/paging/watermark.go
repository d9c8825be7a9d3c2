package paging

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/lading-go/lading/feed/internal/page"
	"github.com/lading-go/lading/feed/internal/seen"
)

// A Point is a Unix time in seconds, or a value of an integer watermark. The zero Point is before all.
type Point struct {
	n   int64
	set bool
}

// At returns the point of a number.
func At(n int64) Point { return Point{n, true} }

func (p Point) orLeast() int64 {
	if !p.set {
		return math.MinInt64
	}
	return p.n
}

func (p Point) before(q Point) bool { return p.orLeast() < q.orLeast() }

func (p Point) minus(n int64) Point { return Point{p.n - n, p.set} }

func latest(p, q Point) Point {
	if p.before(q) {
		return q
	}
	return p
}

// IsZero reports whether the point is unset.
func (p Point) IsZero() bool { return !p.set }

// MarshalJSON writes the number.
func (p Point) MarshalJSON() ([]byte, error) { return strconv.AppendInt(nil, p.n, 10), nil }

// UnmarshalJSON also reads a time in RFC 3339, as format version 1 stored it.
func (p *Point) UnmarshalJSON(data []byte) error {
	if at, err := time.Parse(time.RFC3339, page.Text(data)); err == nil {
		*p = At(at.Unix())
		return nil
	}
	p.set = true
	return json.Unmarshal(data, &p.n)
}

// Since tells the API from what point to start. The zero value sends none.
type Since struct {
	Param       string
	InText      bool // the request has the placeholder
	WithCursor  bool
	OldestFirst bool
	Integer     bool
	Layout      Layout // of a time
	Start       Point
	DaysBack    int

	// With a Field, the point is the bookmark. The overlap may shrink to LeastOverlap to fit in it.
	Field                 page.Path
	Overlap, LeastOverlap int64
}

func (s Since) kind() string {
	if s.Integer {
		return "whole number"
	}
	return "ISO or Unix time"
}

func (s Since) read(field jsontext.Value) (Point, bool) {
	if s.Integer {
		n, err := strconv.ParseInt(strings.TrimSpace(page.Text(field)), 10, 64)
		return At(n), err == nil
	}
	at, ok := page.Time(page.Text(field))
	return At(at.Unix()), ok
}

// spell writes an unset point as zero, or the start of 1970.
func (s Since) spell(p Point) jsontext.Value {
	if s.Integer {
		return strconv.AppendInt(nil, p.n, 10)
	}
	return s.Layout.Spell(time.Unix(p.n, 0))
}

// unit is the finest step that the API is asked for.
func (s Since) unit() int64 { return max(int64(s.Layout.Unit/time.Second), 1) }

func (s Since) floor(p Point) Point {
	if !p.set {
		return Point{}
	}
	return p.minus((p.n%s.unit() + s.unit()) % s.unit())
}

// of returns the point to ask from.
func (s Since) of(mark position) Point {
	// A stated start is followed for as long as the point is not the bookmark, so that it can be corrected.
	if !mark.Since.set || !s.Field.IsSet() && s.Start.set {
		return s.floor(s.Start)
	}
	return mark.Since
}

// A watermark follows one pass over the pages of a feed whose bookmark is a point. The pass may take
// several runs. The point moves only when it ends, so the order of the records does not matter.
type watermark struct {
	// Resumed says that an earlier pass loaded everything before the bookmark's point.
	Resumed bool `json:"resumed,omitzero"`

	Newest Point `json:"newest,omitzero"`

	// Began is the time of the pass's first page. A record that changed after it may have been passed already.
	Began Point `json:"began,omitzero"`

	// Last is the point of the latest record met. Rose and Fell say how the records have run so far.
	Last Point `json:"last,omitzero"`
	Rose bool  `json:"rose,omitzero"`
	Fell bool  `json:"fell,omitzero"`

	// Overlap holds the records met so far that the next pass would meet again. Forgotten is the point
	// of the newest one that did not fit, which does no harm if the overlap moves past it.
	Overlap   seen.Set `json:"overlap,omitzero"`
	Forgotten Point    `json:"forgotten,omitzero"`
}

// takeTimedPage returns a page's new records, apart from the new ones that have no point, and the
// bookmark that follows them. With no more pages, the pass ends.
func (w *walk) takeTimedPage(b position, p page.Page, next string, more bool) (fresh, untimed [][]byte, _ position, err error) {
	if w.Room == 0 {
		b.Loaded = nil
	}
	if !w.Since.Integer && b.At == "" && !b.Watermark.Began.set {
		b.Watermark.Began = At(time.Now().Unix())
	}
	var marks [2][]seen.Mark
	var records [2][][]byte // with a point, and without
	for i, mark := range marksOf(p) {
		at, ok := w.Since.read(p.Field(p.Records[i], w.Since.Field))
		if !ok {
			mark.Time = latest(b.Watermark.Newest, b.Watermark.Began).n // so that it is remembered, and rejected once
			marks[1], records[1] = append(marks[1], mark), append(records[1], p.Records[i])
			continue
		}
		if b.Watermark.Resumed && at.before(b.Since) && !w.run.repeatsOK {
			return nil, nil, b, fmt.Errorf("record %d is from before the %s asked for, and may be loaded already; "+
				"check since.param, since.layout and since.field", i+1, page.Text(w.Since.spell(b.Since)))
		}
		b.Watermark.meet(at, w.Since.Integer)
		mark.Time = at.n
		marks[0], records[0] = append(marks[0], mark), append(records[0], p.Records[i])
	}
	if err := w.checkVolatile(b.Loaded, marks[0], b.At == "", !more); err != nil {
		return nil, nil, b, err
	}
	fresh, b.Loaded, _ = b.Loaded.Drop(records[0], marks[0])
	untimed, b.Loaded, _ = b.Loaded.Drop(records[1], marks[1])
	safe := b.Watermark.Newest
	if b.Watermark.Began.set && b.Watermark.Began.before(safe) {
		safe = b.Watermark.Began
	}
	from := latest(w.Since.of(b), w.Since.floor(safe.minus(w.Since.Overlap)))
	b.At = next
	b.Watermark.Overlap, b.Watermark.Forgotten = w.fit(b.Watermark.Overlap.Plus(slices.Concat(marks[:]...)), from, b.Watermark.Forgotten)
	switch m := b.Watermark; {
	case w.Since.OldestFirst && m.Fell:
		err = errors.New("the records do not come oldest first; sort them by since.field, or leave out since.oldest_first")
	case !more:
		if w.run.repeatsOK {
			b.Loaded = nil // a record that has changed since may change back
		}
		b, err = w.endPass(b, from)
	case w.Since.OldestFirst && (w.Since.Integer || m.Last.before(m.Began.minus(w.Since.Overlap))):
		// A point does not shift when records change, as a page number does. Past the overlap, none is late.
		if skipped, ok := w.skipAhead(b); ok {
			b, w.visited = skipped, visited{}
		}
	}
	return fresh, untimed, b, err
}

func (m *watermark) meet(at Point, integer bool) {
	m.Rose, m.Fell, m.Last = m.Rose || m.Last.set && m.Last.before(at), m.Fell || at.before(m.Last), at
	// One record dated in the future must not carry the bookmark past all that is yet to come.
	if now := At(time.Now().Unix()); !integer && now.before(at) {
		at = now
	}
	m.Newest = latest(m.Newest, at)
}

// fit returns the marks from a point on, and forgets the oldest if they are too many. They get half
// of the room, since a bookmark holds one overlap while it gathers the next.
func (w *walk) fit(marks seen.Set, from, forgotten Point) (seen.Set, Point) {
	marks = marks.From(from.orLeast())
	if excess := len(marks) - w.Room/2; excess > 0 {
		return marks[excess:], latest(forgotten, At(marks[excess-1].Time))
	}
	return marks, forgotten
}

// endPass keeps the loaded records that this pass did not meet, as a lagging replica may yet show them.
func (w *walk) endPass(b position, from Point) (position, error) {
	newest := b.Watermark.Newest
	loaded, forgotten := w.fit(b.Loaded.Plus(b.Watermark.Overlap), from, b.Watermark.Forgotten)
	if forgotten.set && !forgotten.before(from) && !w.run.repeatsOK {
		past := w.Since.floor(forgotten).minus(-w.Since.unit())
		if newest.minus(w.Since.LeastOverlap).before(past) {
			return b, fmt.Errorf("more than %d records lie in the overlap since %s, too many to remember; "+
				"give the table keys, or shorten since.overlap", w.Room/2, page.Text(w.Since.spell(from)))
		}
		from, loaded = past, loaded.From(past.n)
	}
	return position{Since: from, Loaded: loaded, Watermark: watermark{Resumed: newest.set, Newest: newest}}, nil
}

// skipAhead ends a pass early at its latest record, if the records have come oldest first and that
// is a step forward.
func (w *walk) skipAhead(b position) (position, bool) {
	m := b.Watermark
	from := w.Since.floor(m.Last.minus(1))
	if w.Since.Integer {
		from = m.Last.minus(w.Since.Overlap)
	}
	if !m.Rose && !w.Since.OldestFirst || m.Fell || len(b.Lost) > 0 || m.Newest.before(m.Last) || !w.Since.of(b).before(from) {
		return b, false
	}
	b, err := w.endPass(b, from)
	return b, err == nil
}
