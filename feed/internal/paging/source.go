package paging

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/lading-go/lading/feed/internal/fetch"
	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/warehouse"
)

// A Source is a [warehouse.Source] over a feed's levels.
type Source struct {
	Root       func() Level // a function, because fmt would follow a pointer to the secrets
	Name       string
	Definition string // a digest
	Format     warehouse.Format
	Limits     fetch.Limits
	Limiter    *rate.Limiter
	Parents    int // how deep they are nested

	Complete     bool // each walk gives all records
	Windowed     bool // each window gives all records of its days
	Repeats      bool // a run gives records again, and no mode says that this is meant
	HasJobs      bool // a bookmark may name an export job
	AllowRepeats bool
}

// String keeps the credentials out of a printed job.
func (s *Source) String() string { return s.Name }

// MarshalText does the same for a job in a structured log.
func (s *Source) MarshalText() ([]byte, error) { return []byte(s.Name), nil }

var errReaderStopped = errors.New("the reader has stopped")

// Read yields a batch for each page that has something new or, under a replacing rule, for each
// complete input.
func (s *Source) Read(ctx context.Context, cursor string) iter.Seq2[warehouse.Batch, error] {
	return func(yield func(warehouse.Batch, error) bool) {
		out, err := s.resume(ctx, cursor)
		if err == nil {
			out.yield = yield
			err = out.walk(ctx)
		}
		if err != nil && !errors.Is(err, errReaderStopped) {
			yield(warehouse.Batch{}, blame.Cancellation(ctx, fmt.Errorf("feed %s: %w", s.Name, err)))
		}
	}
}

func (s *Source) resume(ctx context.Context, cursor string) (*output, error) {
	reading := warehouse.ReadingOf(ctx)
	rule := reading.Table.Rule
	r := &run{table: reading.Table, began: time.Now().UTC(), levels: s.Parents + 1, repeatsOK: s.AllowRepeats || rule != "" && rule != warehouse.Append}
	stored, err := decodeState(cursor)
	if err != nil {
		return nil, err
	}
	out := &output{Source: s, run: r, hold: newHold(reading), yielded: stored}
	// A stream from before there were modes resumed every list, and under append it has to go on doing so.
	r.keepsPlace = s.Repeats && !r.repeatsOK && (stored.KeepsPlace || cursor != "" && stored.Definition == "")
	if err := s.suits(r); err != nil {
		return nil, fmt.Errorf("%w: %w", warehouse.ErrInvalidSpec, err)
	}
	if out.state, err = s.adopt(stored, r, reading.Redefine); err != nil {
		return nil, err
	}
	if out.state.Held.Holding = r.holds(); cursor == "" {
		out.yielded = out.state
	} else if whole := out.hold.has(stored.Held); !whole || stored.Held.Holding != r.holds() && (s.Complete || s.Windowed) {
		out.startAgain(!whole, errPagesGone)
	}
	others, err := s.spentByOthers(ctx, reading, cursor)
	r.Run = fetch.NewRun(s.Limits, s.Limiter, stored.Budget, others)
	return out, err
}

// suits refuses a rule under which the feed would remove or double rows.
func (s *Source) suits(r *run) error {
	switch rule := r.table.Rule; {
	case r.holds() && !s.Complete && (!s.Windowed || rule != warehouse.ReplacePeriods):
		return fmt.Errorf("rule %s needs complete input, and this feed gives only changes; "+
			"set mode: full if it can list everything, or else use upsert", rule)
	case rule == warehouse.Append && s.Repeats && !r.keepsPlace:
		return errors.New("each run would append the whole list again; give the table keys, or set mode: changes if new " +
			"records only ever come at the end, or mode: full to append them all each time")
	}
	return nil
}

// adopt returns a stored state for the feed as it is now defined.
func (s *Source) adopt(stored state, r *run, redefine bool) (state, error) {
	const whole = "full:" // marks a bookmark that holds no more than the progress of one walk
	definition := s.Definition
	if s.Complete && !r.keepsPlace {
		definition = whole + definition
	}
	switch {
	case stored.Definition == "" || stored.Definition == definition:
	case strings.HasPrefix(stored.Definition, whole) || strings.HasPrefix(definition, whole) || redefine && r.repeatsOK:
		stored.bookmark, stored.Held = bookmark{}, held{}
	case !redefine && r.repeatsOK:
		return stored, fmt.Errorf("%w; use a new stream, or redefine to read this one from its start", ErrRedefined)
	case !redefine:
		return stored, fmt.Errorf("%w; use a new stream or, if the records are the same, redefine to go on from the bookmark", ErrRedefined)
	}
	stored.Definition, stored.KeepsPlace = definition, r.keepsPlace
	return stored, nil
}

// ErrRedefined means that a bookmark belongs to other requests.
var ErrRedefined = blame.Tag(errors.New("the url, query, body, tenant header or window start differs from what the stream's bookmark was made with"), warehouse.ErrInvalidSpec)

// spentByOthers reads the bookmarks of the tables that share the budget, but for the stream's own.
func (s *Source) spentByOthers(ctx context.Context, reading warehouse.Reading, own string) (others []fetch.Spent, err error) {
	for _, table := range s.Limits.SharedWith {
		if reading.Bookmarks == nil {
			break
		}
		cursors, err := reading.Bookmarks(ctx, table)
		if err != nil {
			return nil, fmt.Errorf("limits.shared_with: %w", err)
		}
		for _, cursor := range cursors {
			if other, err := decodeState(cursor); err == nil && cursor != own {
				others = append(others, other.Budget)
			}
		}
	}
	return others, nil
}
