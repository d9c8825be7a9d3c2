package paging

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"

	"github.com/lading-go/lading/warehouse"
)

// An output turns one run's steps into batches.
type output struct {
	*Source
	run   *run
	hold  *hold
	yield func(warehouse.Batch, error) bool

	state    state // after the latest step
	yielded  state // the latest that the loader knows
	setback  error // why complete input last had to be started again
	released bool  // held pages have gone to the loader
	empty    bool  // the walk has begun in this run, and has had no record
}

func (o *output) walk(ctx context.Context) error {
	defer func() { o.hold.keepOnly(o.yielded.Held) }()
	start := o.state
	o.run.setBack = start.Held.Setbacks > 0
	o.empty = reflect.ValueOf(start.bookmark).IsZero()
	err := o.Root().walk(ctx, o.run, nil, o.state.bookmark, o.take)
	if errors.Is(err, errStartAgain) {
		o.startAgain(true, err)
		start = o.state
		if err = o.Root().walk(ctx, o.run, nil, o.state.bookmark, o.take); errors.Is(err, errStartAgain) {
			o.startAgain(false, err)
			start = o.state
		}
	}
	paused := isPause(err)
	switch {
	case errors.Is(err, errReaderStopped):
		return err
	case paused && o.setback != nil && o.state.Held.Setbacks > 1:
		err = fmt.Errorf("the walk needs several runs, and keeps having to start again: %w", o.setback)
	case err == nil || paused || o.HasJobs:
	case o.released:
		o.startAgain(false, err)
	case o.run.holds() || o.Complete && o.run.repeatsOK:
		o.state = start // so that the run which succeeds has seen the whole list as it is by then
	}
	return cmp.Or(o.send(warehouse.Batch{}), err)
}

// startAgain gives up the progress of the complete input in the making.
func (o *output) startAgain(isSetback bool, cause error) {
	if o.state.bookmark = (bookmark{Window: o.state.Window.atUnit()}); o.run.table.Rule == warehouse.Replace {
		o.state.bookmark = bookmark{}
	}
	if o.state.Held.Parts = nil; isSetback {
		o.state.Held.Setbacks, o.setback, o.run.setBack = o.state.Held.Setbacks+1, cause, true
	}
}

func (o *output) take(s step) (err error) {
	before := o.state
	o.state.bookmark = s.mark
	batch := warehouse.Batch{Urgent: s.urgent}
	if o.run.holds() {
		batch, err = o.held(s, batch)
	} else {
		o.empty = o.empty && len(s.pages) == 0
		batch.Snapshot = o.empty && s.last && o.Complete && !o.run.keepsPlace // so that a check can tell it from no news
		for _, p := range s.pages {
			content := p.Content()
			open := func(context.Context) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }
			batch.Files = append(batch.Files, o.file(p.number, int64(len(content)), p.fault, open))
		}
	}
	// A step with nothing new is not worth a batch, unless the run ends on it.
	if err == nil && (hasInput(batch) || batch.Urgent) {
		err = o.send(batch)
	}
	if err != nil {
		o.state = before
	}
	return err
}

// held adds a step's pages to those held, and returns them all if that completes them.
func (o *output) held(s step, batch warehouse.Batch) (_ warehouse.Batch, err error) {
	for _, p := range s.pages {
		if o.state.Held, err = o.hold.add(o.state.Held, p.Content()); err != nil {
			return batch, fmt.Errorf("hold a page until the walk is complete: %w", err)
		}
	}
	byPeriod := o.Windowed && o.run.table.Rule == warehouse.ReplacePeriods
	if byPeriod {
		batch.Covers = s.covers
	}
	if batch.Snapshot = s.last && !byPeriod; hasInput(batch) {
		for i, path := range o.hold.paths(o.state.Held) {
			batch.Files = append(batch.Files, o.file(int64(i+1), 0, "", func(context.Context) (io.ReadCloser, error) { return os.Open(path) }))
		}
		o.state.Held, o.released = held{Holding: true}, true
	}
	return batch, nil
}

func (o *output) file(number, size int64, fault string, open func(context.Context) (io.ReadCloser, error)) warehouse.File {
	id := fmt.Sprintf("%s#page-%d", o.Name, number)
	if fault != "" {
		id += "-untimed"
	}
	return warehouse.File{ID: id, Size: size, Format: o.Format, Fault: fault, Transient: true, Untracked: true, Open: open}
}

func hasInput(b warehouse.Batch) bool { return len(b.Files) > 0 || b.Snapshot || len(b.Covers) > 0 }

// send yields a batch with the state as its cursor, unless the loader would learn nothing from it.
func (o *output) send(batch warehouse.Batch) (err error) {
	o.state.Budget = o.run.Spent()
	if batch.Cursor, err = o.state.encode(); err != nil {
		return err
	}
	if !hasInput(batch) {
		if known, _ := o.yielded.encode(); known == batch.Cursor {
			return nil
		}
	}
	if o.yielded = o.state; !o.yield(batch, nil) {
		return errReaderStopped
	}
	return nil
}
