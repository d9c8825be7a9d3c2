package loader

import (
	"context"
	"slices"

	"github.com/lading-go/lading/internal/each"
)

// isPush reports whether the commit builds on nothing of its stream but its own files' entries.
func (c *commit) isPush() bool {
	grew := slices.ContainsFunc(c.pendings, func(f *pending) bool { return f.loadedLines > 0 })
	return len(c.in.batches) > 0 && !c.in.followsCursor && !c.job.Table.Rule.Replaces() && !grew
}

// settleInTurn settles the commit and, if it is a push, first waits for those that this process began to merge.
func (c *commit) settleInTurn(ctx context.Context) error {
	if !c.isPush() || c.run.rehearsal != nil {
		return c.settle(ctx, c.checkBasis)
	}
	queue := c.run.queue
	release, err := queue.Take(ctx)
	if err != nil {
		return err
	}
	defer release()
	ids := each.Map(c.tracked(), func(f *pending) string { return f.ID })
	if err := c.followQueue(ctx, ids); err != nil {
		return err
	}
	if err := c.settle(ctx, c.checkBasis); err != nil || len(c.widenings) > 0 {
		queue.Forget() // so that the next one looks for itself
		return err
	}
	queue.Record(c.run.state, ids)
	return nil
}

// followQueue builds the commit on those that went before it. It asks the warehouse only about what
// the queue does not know.
func (c *commit) followQueue(ctx context.Context, ids []string) error {
	latest, untouched := c.run.queue.Since(c.req.Head, ids)
	if latest.Head <= c.req.Head {
		return nil
	}
	if c.run.seenHead = max(c.run.seenHead, latest.Head); !untouched {
		return c.catchUp(ctx)
	}
	if err := c.checkTable(latest); err != nil {
		return err
	}
	c.follow(latest)
	return nil
}
