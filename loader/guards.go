package loader

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lading-go/lading/internal/decode"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/warehouse"
)

const defaultMaxShrink = 0.5

// guard sets what the transaction must refuse, as far as that is known before the files are read.
func (c *commit) guard() {
	table, g := c.req.Table, &c.req.Guards
	lastWins := table.Rule.Traits().Updates && len(table.Version) == 0
	g.NoClashes = table.Rule.Traits().Deduplicates && len(table.Keys) > 0 && !lastWins && table.Conflicts != warehouse.AllowConflicts
	g.NoConflicts = table.Conflicts == warehouse.RefuseConflicts || c.unplaced() != nil
	g.NoUpdates = c.doubt() != nil
	if table.Rule.Replaces() && !c.job.AllowShrink {
		g.MaxShrink = cmp.Or(table.MaxShrink, new(defaultMaxShrink))
	}
	for _, column := range c.added {
		if c.run.arrival(column.Name) > 0 {
			c.brought = append(c.brought, column.Name)
		}
	}
	if c.req.FillChildren = c.job.Reload; c.job.Reload && table.Rule.Traits().Merges && !lastWins {
		c.req.Backfill = slices.DeleteFunc(c.newerColumns(), func(name string) bool { return slices.Contains(table.Version, name) })
		for _, child := range table.Children {
			if len(c.newerOf(withChildColumns(warehouse.Table{Children: []warehouse.Child{child}}))) > 0 {
				c.req.Refill = append(c.req.Refill, child.Name)
			}
		}
	}
}

// guardVersions refuses conflicts once a version has been cut to microseconds, since a newer row may then tie.
func (c *commit) guardVersions(cut bool) {
	if cut && c.job.Table.Conflicts != warehouse.AllowConflicts {
		c.req.Guards.NoConflicts = true
	}
}

// newerColumns lists those that the table gained after one of the files that it reads again, or a later
// one, was loaded.
func (c *commit) newerColumns() []string { return c.newerOf(c.req.Table.Columns) }

func (c *commit) newerOf(all []warehouse.Column) (columns []string) {
	oldest := int64(notYet)
	for _, f := range c.pendings {
		if f.entry.Commit > 0 {
			oldest = min(oldest, f.entry.loadedBy())
		}
	}
	if c.in.whole { // a late file is older than any
		oldest = 0
	}
	for _, column := range all {
		if !column.Fill.IsOrigin() && c.arrival(column.Name) > oldest {
			columns = append(columns, column.Name)
		}
	}
	return columns
}

func (c *commit) unplaced() error {
	return cmp.Or(each.Map(c.pendings, func(f *pending) error { return f.unplaced })...)
}

func (c *commit) doubt() error {
	return cmp.Or(each.Map(c.pendings, func(f *pending) error { return cmp.Or(f.doubt, f.unplaced) })...)
}

func (c *commit) mayShrink() bool {
	limit := c.req.Guards.MaxShrink
	return limit == nil || *limit == 1
}

// guardTwins keeps a replacing rule from removing the twin of a rejected row whose keys are unknown. A
// file that is as it was has no row stored for its rejects.
func (c *commit) guardTwins(f *pending, report decode.FileReport) {
	if report.Untold == nil || !f.isNews() || c.mayShrink() {
		return
	}
	c.untold, c.req.Guards.NoRemovals = cmp.Or(c.untold, report.Untold), true
	c.req.Guards.RemovalDays = slices.Concat(c.req.Guards.RemovalDays, report.Days, f.entry.days())
}

// checkEmptied refuses to replace rows by a file that had some and now has no byte, as one that is
// being written again has.
func (c *commit) checkEmptied(f *pending) error {
	if f.sum.Bytes > 0 || f.entry.Rows <= 0 || c.mayShrink() || c.job.Table.AllowEmpty || !c.job.Table.Rule.Traits().RemovesAll || len(c.pendings) == 1 {
		return nil
	}
	return refuse(ErrShrink, f.ID, "%s: it had %d rows and is now empty, so it is probably still being written; set allow-shrink for this run if that is meant", f.ID, f.entry.Rows)
}

// finishGuards takes in what reading the files has shown.
func (c *commit) finishGuards() {
	sorted := func(days []time.Time) []time.Time {
		slices.SortFunc(days, time.Time.Compare)
		return slices.Compact(days)
	}
	g := &c.req.Guards
	c.req.Days = sorted(c.req.Days)
	if c.req.Rows == 0 && c.job.Table.AllowEmpty {
		g.MaxShrink = nil
	}
	if unit := c.req.Table.Grain.Unit; c.req.Table.Rule.Traits().RemovesPeriods {
		replaced := map[time.Time]bool{}
		for _, day := range c.req.Days {
			replaced[unit.Start(day)] = true
		}
		g.RemovalDays = slices.DeleteFunc(sorted(g.RemovalDays), func(day time.Time) bool { return !replaced[unit.Start(day)] })
		g.NoRemovals = len(g.RemovalDays) > 0
	}
}

// locate names a row by its order.
func (c *commit) locate(order int64) (file, where string) {
	index, line := int(order/warehouse.OrdersPerFile), order%warehouse.OrdersPerFile
	switch file = c.files[min(index, len(c.files)-1)].ID; {
	case line == 0:
		return file, file
	case c.unlined[index]:
		return file, fmt.Sprintf("%s, record %d", file, line)
	}
	return file, fmt.Sprintf("%s:%d", file, line)
}

// explain words a finding that stopped the commit.
func (c *commit) explain(f *warehouse.RowFinding) error {
	table := c.req.Table
	keys := strings.Join(table.Keys, ", ")
	switch f.Kind {
	case warehouse.FoundCopy:
		return errCopies
	case warehouse.FoundRepeatedKey:
		return fmt.Errorf("table %s: %w (%s), so they cannot be told apart; use keys under which they differ, or remove the repeats", table.Name, ErrRepeatedKey, keys)
	case warehouse.FoundStrayChildren:
		return fmt.Errorf("%w: child %s has rows that were not loaded under the present keys of %s; choose another name, or empty it", ErrIncompatibleTarget, f.Column, table.Name)
	case warehouse.FoundOtherRows:
		return c.otherRows(f.Count)
	case warehouse.FoundShortLog:
		return c.run.cannot("rows of those commits have been deleted from %s or %s; undo only later commits, or start over", table.LogName(), beforeName(table.Name))
	case warehouse.FoundUpdate:
		return c.doubt()
	case warehouse.FoundShrink:
		return refuse(ErrShrink, "", "%s; if the input is complete, set allow-shrink for this run, or max_shrink", c.shrinks(*f, "would shrink"))
	case warehouse.FoundRemoval:
		return refuse(ErrShrink, c.untold.File, "%w; without its keys, the stored row that it stands for cannot be kept, so correct it, or set allow-shrink for this run", c.untold)
	}
	file, row := c.locate(f.Row)
	switch f.Kind {
	case warehouse.FoundErasure:
		return refuse(ErrMissingField, file, "%s: column %s: the record lacks it, and its key has a value there; set partial to keep such values, or allow_missing to blank them", row, f.Column)
	case warehouse.FoundIncomplete:
		return refuse(ErrMissingField, file, "%s: column %s: it is required, the record lacks it, and its key has no value to keep", row, f.Column)
	case warehouse.FoundClash:
		return refuse(ErrRowsDiffer, file, "%s, so the keys (%s) are probably too few; add one, or set conflicts to allow", c.differs(*f), keys)
	}
	switch {
	case c.unplaced() != nil:
		return c.unplaced()
	case table.Conflicts == warehouse.RefuseConflicts:
		return refuse(ErrRowsDiffer, file, "%s, and conflicts is refuse", c.differs(*f))
	}
	return refuse(ErrRowsDiffer, file, "%s once the version's nanoseconds are cut; declare it as string, or set conflicts to allow", c.differs(*f))
}

func (c *commit) differs(f warehouse.RowFinding) string {
	_, row := c.locate(f.Row)
	if f.Kind == warehouse.FoundStalePatch {
		return row + " is a patch that is older than the stored row"
	}
	if f.Kind == warehouse.FoundStaleDelete {
		return row + " is a delete whose version is not greater than that of the stored row"
	}
	other, shared := "the stored row", "keys"
	if f.Kind != warehouse.FoundRestatement {
		_, other = c.locate(f.Other)
	}
	if len(c.req.Table.Version) > 0 {
		shared = "keys and version"
	}
	return fmt.Sprintf("%s and %s differ, and have the same %s", row, other, shared)
}

func (c *commit) shrinks(f warehouse.RowFinding, verb string) string {
	what, more := "table "+c.req.Table.Name, ""
	if !f.Period.IsZero() {
		what = fmt.Sprintf("%s %s of %s", c.req.Table.Grain.Unit, f.Period.Format(time.DateOnly), what)
	}
	if f.Count > 1 {
		more = fmt.Sprintf(", and %d more periods", f.Count-1)
	}
	return fmt.Sprintf("%s %s from %d rows to %d%s", what, verb, f.Stored, f.Incoming, more)
}

// noticeFinding tells of something that the rule has dealt with as asked.
func (c *commit) noticeFinding(ctx context.Context, f warehouse.RowFinding) {
	if f.Kind == warehouse.FoundShrink {
		c.report.notice(ctx, PeriodShrank, "", "%s", c.shrinks(f, "shrank"))
	} else {
		c.report.notice(ctx, RowsDiffer, "", "%s; rule %s keeps the latter (conflicts of this kind: %d)", c.differs(f), c.req.Table.Rule, f.Count)
	}
}
