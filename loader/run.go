package loader

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/turns"
	"github.com/lading-go/lading/warehouse"
)

// Run loads whatever is new in the job's source, in as many commits as it takes. When nothing is
// new it writes nothing, unless [Status] has to learn that the run ended otherwise than the last.
//
// After any error, running again is safe. Callers may branch on [warehouse.ErrBadInput],
// [*warehouse.RowError], [warehouse.ErrInvalidSpec], [warehouse.ErrConflict],
// [warehouse.ErrOutcomeUnknown] and the errors of this package.
func Run(ctx context.Context, wh warehouse.Warehouse, job Job) (Result, error) {
	return withRun(ctx, wh, job, "run", func(ctx context.Context, r *run) (err error) {
		if err := job.Checks.supportedBy(wh); err != nil {
			return err
		}
		defer func() { r.recordAttempt(ctx, err) }()
		return r.load(ctx)
	})
}

func (r *run) load(ctx context.Context) error {
	// Step 1: read the head and the bookmark, and stop unless something is new.
	if err := inSequence(ctx, r.beginUnlessCursorless, r.forgetDropped, r.gather); err != nil {
		return err
	}
	// The run has yet to begin if the source had no file to look up.
	if err := inSequence(ctx, r.begin, r.redefine); err != nil {
		return err
	}
	return r.check(ctx, r.job.Checks.profiles() && !r.report.result.Paused)
}

// execute takes a commit through the other steps of the protocol.
func execute(ctx context.Context, c *commit) error {
	// Step 6: drop the landing table and the parts, whatever happens.
	defer c.clean(ctx)

	// Steps 2 and 3: stage and land the parts, and compare what landed with what was staged.
	if err := c.land(ctx); err != nil {
		return err
	}
	// So far the commit before this one may have been merging.
	if err := c.run.awaitMerge(ctx); err != nil {
		return err
	}
	c.req.Head = c.run.state.Head
	if err := inSequence(ctx, c.inspect, c.prepareTarget, c.recheck); err != nil {
		return err
	}
	if err := c.checkHolders(); err != nil {
		return err
	}
	// Steps 4 and 5: merge in one transaction, and after an error find out what happened.
	if c.in.overlaps {
		c.startMerge(ctx)
		return nil
	}
	if err := c.settleInTurn(ctx); err != nil {
		return err
	}
	c.done()
	return nil
}

// inSequence takes steps until one fails.
func inSequence(ctx context.Context, steps ...func(context.Context) error) error {
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// A run is one call of Run, or of one of its relatives.
type run struct {
	job                Job // resolved
	report             *reporter
	wh                 warehouse.Warehouse                  // nil when nothing is to be written
	execute            func(context.Context, *commit) error // what becomes of each commit
	scratch            scratch
	infers             bool // and does no more
	loadsNothing       bool // so its spec need not agree with the table's
	declared           int  // how many columns the job's own spec has
	declaredInChildren []int

	begun       bool // state has been read
	listedFirst bool // and only after the source's files were listed

	state      warehouse.State                  // what the next commit builds on
	defined    definition                       // as of state
	seenHead   int64                            // in any answer, also one that the next commit does not build on
	target     warehouse.Description            // as last seen
	described  map[string]warehouse.Description // likewise, its companions
	catalog    catalog
	erasures   []erasure   // nil until they are read
	refusals   []error     // of files that later ones could pass
	splits     int         // how often a commit was split around a bad file
	rejects    rejectCount // of the commits so far
	overtakes  int         // how often its commits followed those of other runs
	lastCommit time.Time
	swept      bool
	overlap    *overlap // the commit that is merging meanwhile
	queue      *turns.Queue

	carry        carry
	sawLargeFile bool // one that alone has min_rows

	rehearsal *rehearsal // of a preview
}

func withRun(ctx context.Context, wh warehouse.Warehouse, job Job, name string, work func(context.Context, *run) error) (Result, error) {
	job, err := job.Resolve()
	if err != nil {
		return Result{Table: job.Table.Name, failed: true}, forHost(ctx, err)
	}
	r := &run{report: newReporter(job), job: job, wh: wh, execute: execute, declared: len(job.Table.Columns), scratch: scratch{parent: job.Options.TempDir, sweepAge: job.Options.SweepAge}}
	r.catalog, r.described = newCatalog(job.Format), map[string]warehouse.Description{}
	r.declaredInChildren = each.Map(job.Table.Children, func(child warehouse.Child) int { return len(child.Columns) })
	defer r.scratch.remove()
	var leave func()
	r.queue, leave = turns.Join(wh, job.Table.Name)
	defer leave()
	err = r.report.span(warehouse.WithObserver(ctx, r.report.observe), name, func(ctx context.Context) error {
		err := forHost(ctx, work(ctx, r))
		r.report.finished(ctx, err)
		return err
	})
	r.report.result.Cursor, r.report.result.failed = r.bookmark(), err != nil && !errors.Is(err, ErrCheckFailed)
	return r.report.result, err
}

// beginUnlessCursorless leaves the beginning to the first look at the ledger, if the source needs no bookmark.
func (r *run) beginUnlessCursorless(ctx context.Context) error {
	if _, cursorless := r.job.Source.(warehouse.Cursorless); cursorless && !r.job.Redefine {
		r.listedFirst = true
		return nil
	}
	return r.begin(ctx)
}

// begin reads the state and checks the target, once. A dry run has neither.
func (r *run) begin(ctx context.Context) (err error) {
	if !r.begun && r.wh != nil {
		_, err = r.query(ctx, warehouse.StateRequest{})
	}
	return err
}

// query reads the state. The run builds on the first answer.
func (r *run) query(ctx context.Context, req warehouse.StateRequest) (warehouse.State, error) {
	req.Attempt = !r.begun
	state, err := r.readState(ctx, req)
	if err != nil || r.begun {
		return state, err
	}
	r.state, r.begun = state, true
	r.state.Files, r.state.Found = nil, nil
	return state, r.checkTarget(ctx)
}

func (r *run) checkTarget(ctx context.Context) error {
	// A table that another session has only just created may take a second look to appear.
	for range 2 {
		if err := r.describe(ctx); err != nil {
			return err
		}
		if r.target.Exists || !r.state.HasRows {
			if err := r.adopt(r.state); err != nil {
				return err
			}
			if _, _, err := r.fit(); err != nil {
				return err
			}
			return r.checkCompanionNames(ctx)
		}
	}
	return fmt.Errorf("%w: the bookkeeping says that %s was loaded, so a run would skip its rows; restore it, or start over (loader.StartOver)", ErrTargetGone, r.job.Table.Name)
}

func (r *run) describe(ctx context.Context) (err error) {
	r.target, err = r.describeTable(ctx, r.job.Table.Name)
	return err
}

func (r *run) describeTable(ctx context.Context, name string) (warehouse.Description, error) {
	if r.rehearsal != nil {
		r.rehearsal.described = append(r.rehearsal.described, name)
	}
	return fetch(ctx, r, StepState, r.wh.Describe, warehouse.DescribeRequest{Table: name, Comment: hasDescription(r.job.Table, name)})
}

// readState reads until the head and the commits agree, since a warehouse may briefly show a
// transaction's effect on one table and not on the other.
func (r *run) readState(ctx context.Context, req warehouse.StateRequest) (state warehouse.State, err error) {
	req.Table, req.Stream, req.SeenHead = r.job.Table.Name, r.job.stream(), max(r.seenHead, r.state.Head)
	err = r.call(ctx, StepState, func(ctx context.Context) error {
		switch state, err = r.wh.State(ctx, req); {
		case err != nil:
			return err
		case state.FormatVersion > warehouse.FormatVersion:
			return fmt.Errorf("the bookkeeping of %s has format version %d, and this release knows only %d; upgrade lading", req.Table, state.FormatVersion, warehouse.FormatVersion)
		case state.Head < req.SeenHead:
			return warehouse.Temporary(fmt.Errorf("the head of %s was at %d and now reads %d; if this lasts, someone edited the bookkeeping", req.Table, req.SeenHead, state.Head))
		case state.Head != state.Newest:
			return warehouse.Temporary(fmt.Errorf("the head of %s is at %d and its newest commit is %d; if this lasts, someone edited the bookkeeping", req.Table, state.Head, state.Newest))
		}
		r.state.Outdated, r.seenHead = r.state.Outdated || state.Outdated, state.Head
		return nil
	})
	return state, err
}

// bookmark returns the cursor for the source. The digest of a set of files is not for it.
func (r *run) bookmark() string {
	if strings.HasPrefix(r.state.Cursor, fileSetCursor) {
		return ""
	}
	return r.state.Cursor
}

func (r *run) pace(ctx context.Context) error {
	interval := r.target.CommitInterval
	if pacer, ok := r.wh.(warehouse.Pacer); ok {
		interval = max(interval, pacer.CommitInterval())
	}
	next := r.lastCommit.Add(interval)
	if time.Now().Before(next) { // the pause may as well go to the commit before
		if err := r.awaitMerge(ctx); err != nil {
			return err
		}
	}
	err := sleep(ctx, time.Until(next))
	r.lastCommit = time.Now()
	return err
}
