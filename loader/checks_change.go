package loader

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/lading-go/lading/warehouse"
)

// MaxChange compares with the median of the latest few, once there are enough of them.
const (
	usualOf     = 7
	fewestUsual = 3
)

// departure compares a size with the latest ones, oldest first. If the latest was let in although it
// departed, sizes like it pass too, so that a lasting change needs only one decision.
func (c Checks) departure(rows int64, recent []int64) (usual int64, departs bool) {
	if c.MaxChange == 0 || len(recent) < fewestUsual {
		return 0, false
	}
	isFar := func(a, b int64) bool { return math.Abs(float64(a-b))/float64(b) > c.MaxChange }
	usual, latest := slices.Sorted(slices.Values(recent))[len(recent)/2], recent[len(recent)-1]
	return usual, isFar(rows, usual) && (!isFar(latest, usual) || isFar(rows, latest))
}

// latestSizes returns the last few of some lists that are not zero.
func latestSizes(lists ...[]int64) []int64 {
	sizes := slices.DeleteFunc(slices.Concat(lists...), func(size int64) bool { return size <= 0 })
	return sizes[max(len(sizes)-usualOf, 0):]
}

// recentSizes returns the rows of the stream's latest deliveries or of the table's latest periods, oldest first.
func (c *commit) recentSizes(ctx context.Context) (sizes []int64, err error) {
	switch {
	case c.job.Checks.MaxChange == 0 || !c.run.state.HasRows:
		return nil, nil
	case c.job.Checks.PerPeriod:
		var from time.Time
		if newest := c.run.defined.Newest; !newest.IsZero() {
			from = newest.Add(-usualOf * c.req.Table.Grain.Unit.Next(newest).Sub(newest))
		}
		profile, err := c.run.profile(ctx, Checks{From: from})
		return latestSizes(profile.PeriodRows), err
	}
	err = c.run.eachLoad(ctx, c.job.stream(), func(commit warehouse.Commit) bool {
		own := detailsOf(commit).Sizes
		if own == nil && !c.job.Table.Rule.Traits().RemovesPeriods { // whose commits also read older deliveries
			own = []int64{goodRows(commit)}
		}
		sizes = latestSizes(own, sizes)
		return len(sizes) < usualOf
	})
	return sizes, err
}

func goodRows(c warehouse.Commit) int64 { return c.Read - c.Rejected - c.Filtered }

// eachLoad goes back through the loads that nothing has taken back, for as long as more returns true.
func (r *run) eachLoad(ctx context.Context, stream string, more func(warehouse.Commit) bool) error {
	for req := (warehouse.HistoryRequest{Table: r.job.Table.Name, Stream: stream, Limit: 200}); ; {
		commits, err := fetch(ctx, r, StepCheck, r.wh.(warehouse.Historian).Commits, req)
		for _, commit := range commits {
			req.Before = commit.Number
			stands := commit.Repair == "" && commit.UndoneBy == 0
			if commit.StartOver || commit.Number < r.state.LastStartOver || stands && !more(commit) {
				return nil
			}
		}
		if err != nil || len(commits) < req.Limit {
			return err
		}
	}
}
