package loader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/lading-go/lading/internal/series"
	"github.com/lading-go/lading/warehouse"
)

// maxOvertakes bounds how often other runs may commit first before this one gives up.
const maxOvertakes = 200

// settle makes attempts at the transaction until its outcome is known. When other commits get in
// first, stands says whether this one may follow them.
func (c *commit) settle(ctx context.Context, stands func(context.Context, warehouse.State) error) error {
	if err := c.run.rehearse(ctx); err != nil {
		return err
	}
	unclear := false // an attempt at the current number may yet land
	giveUp := func(err error) error {
		if unclear && !errors.Is(err, warehouse.ErrOutcomeUnknown) {
			return fmt.Errorf("%w, and running again is safe: %w", warehouse.ErrOutcomeUnknown, err)
		}
		return err
	}
	for waits, overtaken := c.run.newWaits(StepMerge), 0; ; {
		if err := ctx.Err(); err != nil && c.merging == nil {
			return giveUp(err)
		}
		result := c.merge(ctx)
		failure := result.err
		if failure == nil {
			for _, f := range result.findings {
				c.noticeFinding(ctx, f)
			}
			return c.landed(ctx, result.counts)
		}
		if finding, ok := errors.AsType[*warehouse.RowFinding](failure); ok && !unclear {
			return c.explain(finding)
		}
		unclear = unclear || errors.Is(failure, warehouse.ErrOutcomeUnknown)

		if overtaken > 0 {
			// Runs that keep colliding spread out. They wait before they look, so that what they see is fresh.
			_ = sleep(ctx, rand.N(c.job.Options.RetryWait<<min(overtaken, 5)/8+1))
		}

		state, err := c.findCommit(ctx)
		switch {
		case err != nil:
			return giveUp(fmt.Errorf("merge: %w; then: %w", failure, err))
		case state.Commit != nil:
			c.req.Head = state.Commit.Number - 1
			return c.landed(ctx, state.Commit.Counts)
		case state.Head > c.req.Head:
			unclear = false // the head never returns to that number
			if overtaken++; overtaken == maxOvertakes {
				return fmt.Errorf("%w: other runs committed to %s first %d times", warehouse.ErrConflict, c.job.Table.Name, overtaken)
			}
			if err := cmp.Or(ctx.Err(), stands(ctx, state)); err != nil {
				return err
			}
			c.follow(state)
		case unclear || warehouse.IsTemporary(failure) || errors.Is(failure, warehouse.ErrHeadMoved):
			if err := waits.after(ctx, failure); err != nil {
				return giveUp(err)
			}
		default:
			return cmp.Or(c.checkTypes(ctx), fmt.Errorf("merge: %w", failure))
		}
	}
}

// A merged is the end of one attempt at the transaction.
type merged struct {
	counts   warehouse.Counts
	findings []warehouse.RowFinding
	err      error
}

// merge makes an attempt, or waits for the one that is under way.
func (c *commit) merge(ctx context.Context) merged {
	c.report.reach(StepMerge)
	if result := c.merging; result != nil {
		c.merging = nil
		return <-result
	}
	return c.mergeAttempt()(ctx)
}

// mergeAttempt returns an attempt at the commit's present number, which may run on any goroutine.
func (c *commit) mergeAttempt() func(context.Context) merged {
	c.define()
	c.noteDetails()
	c.req.HasRejects = c.run.state.HasRejects
	req := c.req
	return func(ctx context.Context) (m merged) {
		req.Report = func(f warehouse.RowFinding) { m.findings = append(m.findings, f) }
		m.err = c.report.timed(ctx, StepMerge, func(ctx context.Context) (err error) {
			m.counts, err = c.run.wh.Merge(ctx, req)
			return err
		})
		return m
	}
}

// recheck covers what the head cannot: an earlier commit of this run followed those of others, after
// this one's files were looked up. It passed them on the strength of its own files alone.
func (c *commit) recheck(ctx context.Context) error {
	if c.in.overtakes == c.run.overtakes {
		return nil
	}
	return c.catchUp(ctx)
}

// catchUp builds the commit on the latest, if it may follow that.
func (c *commit) catchUp(ctx context.Context) error {
	state, err := c.run.readState(ctx, warehouse.StateRequest{})
	if err == nil {
		err = c.checkBasis(ctx, state)
	}
	if err == nil && state.Head != c.req.Head {
		c.follow(state)
	}
	return err
}

func (c *commit) follow(others warehouse.State) {
	c.req.Head = others.Head
	c.run.overtakes++
}

// findCommit looks for the commit, even when the run is cancelled.
func (c *commit) findCommit(ctx context.Context) (warehouse.State, error) {
	ctx, cancel := afterwards(ctx)
	defer cancel()
	return c.run.readState(ctx, warehouse.StateRequest{Commit: c.req.Commit})
}

// checkBasis fails if what the commit was built on has changed.
func (c *commit) checkBasis(ctx context.Context, now warehouse.State) error {
	if err := c.checkTable(now); err != nil {
		return err
	}
	return inSequence(ctx, c.checkTypes, c.checkLedger)
}

func (c *commit) conflict(what string) error {
	return fmt.Errorf("%w: %s while this commit to %s was prepared; it wrote nothing, so run again", warehouse.ErrConflict, what, c.job.Table.Name)
}

func (c *commit) checkTable(now warehouse.State) error {
	switch {
	case now.LastStartOver != c.run.state.LastStartOver:
		return c.conflict("the table was started over")
	case now.LastUndo != c.run.state.LastUndo || now.LastErase != c.run.state.LastErase:
		return c.conflict("commits were undone or keys erased")
	case c.job.Table.Rule.Replaces() && now.StreamNewest != c.run.state.StreamNewest:
		return c.conflict("stream " + c.job.stream() + " committed")
	case c.in.followsCursor && now.Cursor != c.run.state.Cursor:
		return c.conflict("the bookmark of stream " + c.job.stream() + " moved")
	}
	c.run.state.HasRejects = c.run.state.HasRejects || now.HasRejects
	c.run.state.HasRows = c.run.state.HasRows || now.HasRows
	if err := c.run.adopt(now); err != nil {
		return err
	}
	if c.lacksCompanions() {
		return c.conflict("history or tombstones were turned on")
	}
	return c.checkHolders()
}

// tracked returns the files that the commit enters in the ledger.
func (c *commit) tracked() []*pending {
	return slices.DeleteFunc(slices.Concat(c.in.files(), c.in.unread), func(f *pending) bool { return f.Untracked })
}

func (c *commit) checkLedger(ctx context.Context) error {
	files := c.tracked()
	var questions []question
	for _, f := range files {
		q := question{id: f.ID}
		if key := c.run.catalog.names.Key(f.ID); key != "" && f.ordered && c.run.keepsLast() {
			q.values = map[warehouse.LedgerKey]string{warehouse.BySeries: key}
		}
		if questions = append(questions, q); f.loadedLines > 0 {
			questions = append(questions, question{values: map[warehouse.LedgerKey]string{warehouse.ByName: series.Name(f.ID), warehouse.ByIdentity: f.Identity}})
		}
	}
	l, err := c.run.lookUp(ctx, questions)
	if err != nil {
		return err
	}
	for _, f := range files {
		rivals := l.find(warehouse.BySeries, c.run.catalog.names.Key(f.ID))
		isRival := func(e entry) bool {
			return e.Newest != "" && e.Newest != c.run.catalog.newest[e.Series] && c.run.catalog.names.Compare(e.Newest, f.ID) > 0 || c.in.whole && e.Commit > c.run.state.Head
		}
		switch {
		case l.byID[f.ID].Commit != f.entry.Commit, f.loadedLines > 0 && slices.ContainsFunc(c.run.kin(f, l), func(e entry) bool { return e.Commit > c.run.state.Head }):
			return c.conflict(f.ID + " was loaded")
		case f.ordered && c.run.keepsLast() && c.run.catalog.names.Key(f.ID) != "" && slices.ContainsFunc(rivals, isRival):
			return c.conflict("a file that may come after " + f.ID + " was loaded")
		}
	}
	return nil
}

func (c *commit) landed(ctx context.Context, counts warehouse.Counts) error {
	c.report.committed(ctx, c.req, counts)
	return c.advance(counts)
}

// advance makes the commit the base of the next.
func (c *commit) advance(counts warehouse.Counts) error {
	state, number := &c.run.state, c.req.Head+1
	state.Head, state.Newest, state.StreamNewest = number, number, number
	state.Cursor, state.Definition = cmp.Or(c.req.Cursor, state.Cursor), cmp.Or(c.req.Definition, state.Definition)
	state.HasRejects = state.HasRejects || counts.Rejected > 0
	if state.HasRows = state.HasRows || counts.Inserted > 0; c.req.StartOver {
		state.Cursor, state.Definition = "", ""
	}
	return c.run.adopt(*state)
}
