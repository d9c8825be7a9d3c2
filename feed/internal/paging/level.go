// Package paging walks a REST feed, and keeps the bookmark by which each record is read once.
//
// A feed is a chain of levels: [Windows] of time, a [FanOut] over a list or over a parent feed's
// records, and at the end [Pages]. Each level gives the next its placeholders, and wraps the next
// one's bookmark in its own. A [Source] turns the steps of the first level into batches.
package paging

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/lading-go/lading/feed/internal/fetch"
	"github.com/lading-go/lading/feed/internal/page"
	"github.com/lading-go/lading/warehouse"
)

// A Level is a loop of a feed. Walking changes nothing in it.
type Level interface {
	// walk emits the steps from a bookmark on. Unless it fails, it ends with one whose last is set.
	walk(ctx context.Context, r *run, values fetch.Values, from bookmark, emit emitter) error
}

type emitter func(step) error

// A step is some new records, which may be none, and the bookmark that follows them. The stream must
// be able to resume from every step, so the end of an inner level is one step with its effect on the outer.
type step struct {
	pages []newPage
	mark  bookmark

	last   bool
	urgent bool        // the bookmark must commit before the walk goes on
	again  bool        // its page comes before one that may have been read in part
	covers []time.Time // the days of the periods that are complete with this step
}

// A newPage is what is new of a reply.
type newPage struct {
	page.Page
	number int64  // of the reply, within the run
	fault  string // why its records are bad rows, if they are
}

// A run is what the levels share during one read.
type run struct {
	*fetch.Run
	table warehouse.Table
	began time.Time
	pages atomic.Int64

	levels int // how many of them make requests

	repeatsOK  bool // reading a record again does the table no harm
	setBack    bool // complete input has had to be started again
	keepsPlace bool // a list is resumed although no mode says so, because its stream has always done that
}

// holds reports whether pages are held back until they are complete input.
func (r *run) holds() bool { return r.table.Rule.Replaces() }
