package loader

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/lading-go/lading/internal/series"
	"github.com/lading-go/lading/warehouse"
)

// A claim is a file's rows in a period.
type claim struct {
	place string
	file  *pending // nil if it was loaded and is no longer in the source
	index int      // of the file in the commit
	batch int
	rows  int64 // negative if unknown
}

// settlePeriods gives each period to the latest delivery of each series that has rows in it. A period
// that no new file touches, and that a file which is gone has a share in, stays as it is stored.
func (c *commit) settlePeriods(ctx context.Context, w *partWriter) error {
	if !c.req.Table.Rule.Traits().RemovesPeriods {
		return nil
	}
	claims, err := c.claims(ctx)
	if err != nil {
		return err
	}
	unit, left := c.req.Table.Grain.Unit, map[time.Time]bool{}
	for _, period := range slices.SortedFunc(maps.Keys(claims), time.Time.Compare) {
		losers, leave, err := c.settlePeriod(ctx, period, claims[period])
		if err == nil && !leave {
			err = c.checkSuperseded(ctx, period, claims[period], losers)
		}
		if err != nil {
			return err
		}
		left[period] = leave
		for _, loser := range losers {
			c.req.Superseded++
			w.books.AddSuperseded(loser.index, period)
		}
		if err := w.flushBooks(groupBytes); err != nil {
			return err
		}
	}
	c.req.Days = slices.DeleteFunc(c.req.Days, func(day time.Time) bool { return left[unit.Start(day)] })
	return nil
}

// claims lists who has rows in each period of the input.
func (c *commit) claims(ctx context.Context) (map[time.Time][]claim, error) {
	claims, unit := map[time.Time][]claim{}, c.req.Table.Grain.Unit
	add := func(by claim, days []time.Time) {
		for i, day := range days {
			period := unit.Start(day)
			others := claims[period]
			switch by.rows = by.file.rowsOn(i, len(days)); {
			case i > 0 && unit.Start(days[i-1]).Equal(period):
				if len(others) > 0 {
					others[len(others)-1].rows += by.rows
				}
			case len(others) > 0 || by.file != nil:
				claims[period] = append(others, by)
			}
		}
	}
	index := 0
	for i, b := range c.in.batches {
		for _, f := range b.files {
			add(claim{place: f.place(), file: f, index: index, batch: i}, c.fileDays[index])
			index++
		}
	}
	gone, err := c.goneFiles(ctx)
	for _, e := range gone {
		add(claim{place: e.place(), batch: -1}, e.days())
	}
	return claims, err
}

// rowsOn returns how many rows a file has on the ith of its days, or -1.
func (f *pending) rowsOn(i, days int) int64 {
	switch {
	case f != nil && i < len(f.dayRows):
		return f.dayRows[i]
	case f != nil && days == 1:
		return f.rows
	}
	return -1
}

// checkSuperseded guards the rows that a later delivery pushes out before they are ever stored, as the
// transaction guards those that are.
func (c *commit) checkSuperseded(ctx context.Context, period time.Time, claims, losers []claim) error {
	var kept, lost int64
	var largest, winner claim
	isLoser := map[claim]bool{}
	for _, a := range losers {
		if isLoser[a] = true; a.file.isNews() && a.rows > largest.rows {
			largest = a
		}
	}
	for _, a := range claims {
		switch {
		case largest.file == nil || a.file == nil || c.relate(a, largest) == series.Apart:
		case a.rows < 0:
			return nil
		case !isLoser[a]:
			kept, winner = kept+a.rows, a
		case c.relate(a, largest) == series.Together:
			lost += a.rows
		}
	}
	if winner.file == nil || lost <= kept {
		return nil
	}
	what := fmt.Sprintf("%s %s has %d rows in %s, and %d in the later %s", c.req.Table.Grain.Unit, period.Format(time.DateOnly), lost, largest.file.ID, kept, winner.file.ID)
	if !c.mayShrink() && lost-kept > warehouse.FreeShrink && float64(lost-kept) > *c.req.Guards.MaxShrink*float64(lost) {
		return refuse(ErrShrink, "", "%s; if they add up, set overlap to add, and if the later is complete, set allow-shrink for this run, or max_shrink", what)
	}
	c.report.notice(ctx, PeriodShrank, "", "%s, which replaces them", what)
	return nil
}

// goneFiles returns the entries of the input's series whose files the source no longer has.
func (c *commit) goneFiles(ctx context.Context) (gone []entry, _ error) {
	names, l := &c.run.catalog.names, c.in.ledger
	if c.job.Reload {
		return nil, nil
	}
	present, asked, joined := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, f := range slices.Concat(c.pendings, c.in.unread) {
		present[series.Home(f.ID)], present[series.Home(f.place())], asked[names.Key(f.ID)] = true, true, true
		for _, key := range names.Keys(f.place()) {
			joined[key] = true
		}
	}
	unasked := slices.DeleteFunc(slices.Collect(maps.Keys(joined)), func(key string) bool { return asked[key] })
	more, err := c.run.lookUp(ctx, askSeries(unasked)[1:], warehouse.BySeries)
	for _, key := range slices.Sorted(maps.Keys(joined)) {
		for _, e := range slices.Concat(l.find(warehouse.BySeries, key), more.find(warehouse.BySeries, key)) {
			if !present[series.Home(e.File)] && !present[series.Home(e.place())] {
				names.Key(e.place())
				gone = append(gone, e)
			}
		}
	}
	return gone, err
}

// settlePeriod returns the files whose rows in a period are left out, and whether it stays as it is.
func (c *commit) settlePeriod(ctx context.Context, period time.Time, claims []claim) (losers []claim, leave bool, _ error) {
	var holders []claim // one for each series
	names, resent := &c.run.catalog.names, map[string]claim{}
	for _, a := range claims {
		if b, ok := resent[names.Original(a.place)]; !ok || c.relate(a, b) == series.Later {
			resent[names.Original(a.place)] = a
		}
		i := slices.IndexFunc(holders, func(b claim) bool { return c.relate(a, b) != series.Apart })
		if i < 0 {
			holders = append(holders, a)
		} else if c.relate(a, holders[i]) == series.Later {
			holders[i] = a
		}
	}
	var fresh, sharer, overtaker *claim
	rewritten := slices.ContainsFunc(claims, func(a claim) bool { return a.file != nil && a.file.change == changed })
	for i, a := range claims {
		holder := holders[slices.IndexFunc(holders, func(b claim) bool { return a == b || c.relate(a, b) != series.Apart })]
		if again := resent[names.Original(a.place)]; c.relate(a, holder) == series.Together && c.relate(a, again) == series.Earlier {
			holder = again // of this part alone
		}
		switch relation := c.relate(a, holder); {
		case relation == series.Earlier && a.file != nil && a.file.unplaced != nil:
			return nil, false, a.file.unplaced
		case relation == series.Unknown:
			return nil, false, refuse(ErrOutOfOrder, "", "%s and %s both have rows for %s, and their names do not tell whether they are parts of one delivery or one restates the other; set overlap to add or latest",
				holder.file.ID, a.file.ID, period.Format(time.DateOnly))
		case relation == series.Earlier && a.file != nil:
			if losers = append(losers, a); holder.file == nil {
				if overtaker = &holder; a.file.isNews() {
					c.report.notice(ctx, FileLate, a.file.ID, "left out where %s, which is later and was loaded, has the period", holder.place)
				}
			}
		case relation == series.Earlier:
		case a.file == nil && holder.file != nil:
			sharer = &claims[i]
		case a.file == nil:
			leave = true
		case a.file.isNews():
			fresh = &claims[i]
		}
	}
	switch gone := cmp.Or(overtaker, sharer); {
	case fresh == nil && (gone != nil || leave):
		return slices.DeleteFunc(slices.Clone(claims), func(a claim) bool { return a.file == nil }), true, nil
	case fresh != nil && !c.job.AllowShrink && (overtaker != nil || sharer != nil && !rewritten):
		return nil, false, refuse(ErrShrink, "", "%s: it would replace %s, whose rows from %s are no longer in the source to be read again; put that file back, or set allow-shrink for this run",
			fresh.file.ID, period.Format(time.DateOnly), gone.place)
	}
	return losers, false, nil
}

// relate says how one claim stands to another. Only a name that plainly says so makes a file that is
// gone the later one, or a part of the same.
func (c *commit) relate(a, b claim) series.Relation {
	names, overlap := &c.run.catalog.names, c.job.Table.Overlap
	if relation, applies := c.relateAsOf(a.file, b.file); applies {
		return relation
	}
	switch relation := c.relateNames(a, b); {
	case a == b || a.batch >= 0 && a.batch == b.batch:
		return series.Together
	case relation == series.Apart || a.file != nil && !a.file.ordered || b.file != nil && !b.file.ordered:
		return series.Apart
	case overlap == warehouse.AddOverlap && relation != series.Together && (a.file == nil || b.file == nil):
		return series.Apart
	case overlap == warehouse.AddOverlap:
		return series.Together
	case relation == series.Unknown && overlap == warehouse.LatestOverlap:
		return series.Relation(names.Compare(a.place, b.place))
	case relation == series.Unknown && (a.file == nil || b.file == nil):
		return series.Apart
	default:
		return relation
	}
}

// relateNames goes by the places of two files, and by where they lie now if one has taken the other's name.
func (c *commit) relateNames(a, b claim) series.Relation {
	names := &c.run.catalog.names
	if a.file == nil || b.file == nil {
		return names.Relate(a.place, b.place)
	}
	switch x, y := a.file.ID, b.file.ID; {
	case names.Replaces(x, y) || x != y && x == b.place:
		return series.Later
	case names.Replaces(y, x) || x != y && y == a.place:
		return series.Earlier
	case a.place == b.place && names.Same(x, y):
		return names.Relate(x, y)
	}
	return names.Relate(a.place, b.place)
}
