package loader

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/lading-go/lading/warehouse"
)

// installments gathers for a replacing rule from a source with a cursor. Each of its batches is
// complete input by itself, or only moves the cursor, so those before a pause or a failure commit.
type installments struct {
	run *run
	in  *input
}

// isInstallment reports whether a rule that replaces can take a batch with a cursor.
func isInstallment(batch warehouse.Batch, rule warehouse.Rule) bool {
	return batch.Snapshot || len(batch.Files) == 0 || len(batch.Covers) > 0 && rule.Traits().RemovesPeriods
}

func (g *installments) add(ctx context.Context, batch warehouse.Batch) error {
	if batch.Cursor == "" {
		return fmt.Errorf("%w: the source of %s gives only some of its batches a cursor", warehouse.ErrInvalidSpec, g.run.job.Table.Name)
	}
	if err := g.run.begin(ctx); err != nil { // which a source that ignores its cursor has put off
		return err
	}
	overlaps := slices.ContainsFunc(batch.Covers, func(day time.Time) bool { return slices.ContainsFunc(g.in.covers, day.Equal) })
	if !g.in.takes(batch) || g.in.whole && (batch.Snapshot || overlaps) {
		if err := g.finish(ctx, true); err != nil {
			return err
		}
	}
	files, err := g.run.compareAll(ctx, batch, ledger{}, true)
	if err != nil {
		return err
	}
	g.in.add(withFiles(batch, files))
	g.in.covers = append(g.in.covers, batch.Covers...)
	g.in.whole = g.in.whole || batch.Snapshot || len(batch.Covers) > 0
	if batch.Snapshot || batch.Urgent || g.in.isFull(g.run.job.Options) {
		g.in.overlaps = !batch.Urgent && g.in.isLarge(g.run.job.Options)
		return g.finish(ctx, true)
	}
	return nil
}

func (g *installments) finish(ctx context.Context, _ bool) error {
	in := g.in
	if g.in = g.run.newInput(); in.isEmpty() || g.run.wh == nil && !in.whole {
		return nil
	}
	defer g.run.releaseCopies(g.run.scratch.copies)
	// With no rows and no table there are no periods to empty.
	in.onlyCursor = !in.whole || in.count == 0 && !g.run.target.Exists && g.run.job.Table.Rule.Traits().RemovesPeriods
	return g.run.inCommits(ctx, in)
}

// coverDays has the commit replace all the days that its input covers, with rows or without.
func (c *commit) coverDays() error {
	if len(c.in.covers) == 0 {
		return nil
	}
	covers := slices.SortedFunc(slices.Values(c.in.covers), time.Time.Compare)
	for _, day := range c.req.Days {
		if _, covered := slices.BinarySearchFunc(covers, day, time.Time.Compare); !covered {
			return refuse(ErrShrink, "", "a row of %s lies outside the days asked for, and would replace all of its period; "+
				"make the grain the column and zone that the source filters by, or use upsert", day.Format(time.DateOnly))
		}
	}
	c.req.Days, c.req.CoversDays = covers, true
	return nil
}

// daysWithRows leaves out those that the commit only covers.
func (c *commit) daysWithRows() []time.Time {
	if !c.req.CoversDays {
		return c.req.Days
	}
	return slices.Concat(slices.Collect(maps.Values(c.fileDays))...)
}
