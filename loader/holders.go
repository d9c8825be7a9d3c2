package loader

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/warehouse"
)

// holders say which days each stream has replaced, as runs of Unix days.
type holders map[string][][2]int64

// maxHeldRuns bounds a definition. Past it the oldest runs are joined, with the days between them.
const maxHeldRuns = 500

// holdsPeriods reports whether the commit replaces periods that other streams may not.
func (c *commit) holdsPeriods() bool {
	return c.req.Table.Rule.Traits().RemovesPeriods && c.req.Repair.Kind == "" && c.job.Table.Overlap != warehouse.LatestOverlap
}

// runsOf returns the runs of days that make up the periods of some days.
func runsOf(days []time.Time, unit warehouse.Unit) (runs [][2]int64) {
	for _, day := range days {
		runs = append(runs, [2]int64{unit.Start(day).Unix() / secondsPerDay, unit.Next(day).Unix()/secondsPerDay - 1})
	}
	return joinRuns(runs)
}

func joinRuns(runs [][2]int64) (joined [][2]int64) {
	slices.SortFunc(runs, func(a, b [2]int64) int { return cmp.Compare(a[0], b[0]) })
	for _, run := range runs {
		if last := len(joined) - 1; last >= 0 && run[0] <= joined[last][1]+1 {
			joined[last][1] = max(joined[last][1], run[1])
		} else {
			joined = append(joined, run)
		}
	}
	return joined
}

// checkHolders refuses to replace a period that holds another stream's rows.
func (c *commit) checkHolders() error {
	if !c.holdsPeriods() || c.job.Redefine {
		return nil
	}
	held, replaced := c.run.defined.Holders, runsOf(c.req.Days, c.req.Table.Grain.Unit)
	for _, stream := range slices.Sorted(maps.Keys(held)) {
		if stream == c.job.stream() {
			continue
		}
		for _, theirs := range held[stream] {
			if i := slices.IndexFunc(replaced, func(ours [2]int64) bool { return ours[0] <= theirs[1] && theirs[0] <= ours[1] }); i >= 0 {
				day := time.Unix(max(replaced[i][0], theirs[0])*secondsPerDay, 0).UTC()
				return blame.Tag(fmt.Errorf("table %s holds the rows with which stream %q replaced %s, and stream %q would remove them; set redefine if that is meant once, or overlap to latest if always",
					c.job.Table.Name, stream, day.Format(time.DateOnly), c.job.stream()), ErrRedefined)
			}
		}
	}
	return nil
}

// hold returns the holders once the commit has landed.
func (c *commit) hold(was holders) holders {
	switch {
	case c.req.Table.Rule.Traits().RemovesAll:
		return nil
	case !c.holdsPeriods():
		return was
	}
	stream := c.job.stream()
	runs := joinRuns(slices.Concat(was[stream], runsOf(c.daysWithRows(), c.req.Table.Grain.Unit)))
	if surplus := len(runs) - maxHeldRuns; surplus > 0 {
		runs[surplus][0] = runs[0][0]
		runs = runs[surplus:]
	}
	if c.job.Redefine {
		was = nil
	}
	return overlaid(was, holders{stream: runs})
}
