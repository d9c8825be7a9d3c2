package loader

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/lading-go/lading/internal/decode"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/parts"
	"github.com/lading-go/lading/warehouse"
)

// A swap is a commit that replaced periods.
type swap struct {
	reach
	commit     warehouse.Commit
	overlapped bool
	files      map[string]entry // that it read; nil unless they account for all of its rows
	earlier    []entry          // the files that commits before it read
	before     map[string]bool  // the contents that the swap before it read
}

// swapsSince lists those from a commit on, by their grain. One that recorded no periods has the zero grain.
func (r repair) swapsSince(ctx context.Context, first int64) (map[warehouse.Grain][]swap, error) {
	commits, err := r.commitsFrom(ctx, first)
	var all []swap
	for _, commit := range slices.Backward(undoable(commits)) {
		d := detailsOf(commit)
		if d.Overlapped && d.Swapped.Grain.Column == "" { // all of its periods stayed as they were
			d.Swapped.Grain = r.job.Table.Grain
		}
		unrecorded := commit.Details == "" && commit.Repair == "" && commit.Inserted > 0 && r.job.Table.Rule.Traits().RemovesPeriods
		if d.Swapped.Grain.Column != "" || unrecorded {
			all = append(all, swap{reach: d.Swapped, commit: commit, overlapped: d.Overlapped})
		}
	}
	if err != nil || len(all) == 0 {
		return nil, err
	}
	stored, err := readAll(ctx, r.run, r.books.Files, warehouse.HistoryRequest{From: r.state.LastStartOver + 1})
	entries := each.Map(stored, readEntry)
	slices.Reverse(entries)
	swaps, contents := map[warehouse.Grain][]swap{}, map[string]bool{}
	for _, s := range all {
		s.before = contents
		contents = s.findFiles(entries)
		swaps[s.Grain] = append(swaps[s.Grain], s)
	}
	return swaps, err
}

// findFiles takes the ledger's entries, oldest first, and returns the contents of those that the swap read.
func (s *swap) findFiles(entries []entry) (contents map[string]bool) {
	start, _ := slices.BinarySearchFunc(entries, s.commit.Number, func(e entry, number int64) int { return cmp.Compare(e.Commit, number) })
	s.earlier, s.files, contents = entries[:start], map[string]entry{}, map[string]bool{}
	var rows int64
	for _, e := range entries[start:] {
		if e.Commit > s.commit.Number {
			break
		} else if e.Loaded == 0 {
			s.files[e.File], contents[e.content()], rows = e, e.content() != "", rows+e.Rows
		}
	}
	if rows < s.commit.Read {
		s.files = nil
	}
	return contents
}

// displaces reports whether the swap may have taken the place of a reject of a day. Each run reads all files
// again, so one that read the reject's own has not, unless that file met a rival in the period.
func (s swap) displaces(reject warehouse.Reject, day time.Time, dayIsKnown bool) bool {
	own, wasRead := s.files[reject.File]
	isLater, covers := s.commit.Number > reject.Commit, !dayIsKnown || !day.Before(s.Start) && day.Before(s.End)
	switch {
	case s.commit.Number < reject.Commit || isLater && !covers:
		return false
	case !dayIsKnown || !wasRead || s.commit.Stream != reject.Stream:
		return covers && (isLater || s.overlapped)
	}
	first, next := s.Grain.Unit.Start(day).Unix()/secondsPerDay, s.Grain.Unit.Next(day).Unix()/secondsPerDay
	hasPeriod := func(e entry) bool {
		return slices.ContainsFunc(e.Days, func(run [2]int64) bool { return run[0] < next && first <= run[1] })
	}
	mayHaveLost := s.overlapped || !hasPeriod(own)
	for _, other := range s.files {
		if other.File != own.File && hasPeriod(other) && (mayHaveLost || isLater && !s.before[other.content()]) {
			return true
		}
	}
	isRival := func(e entry) bool { return e.place() != own.place() && hasPeriod(e) } // it may have left the source
	return !isLater && mayHaveLost && slices.ContainsFunc(s.earlier, isRival)
}

// withoutSwapped leaves out the rejects of periods that have been delivered again. They come oldest first.
func (r repair) withoutSwapped(ctx context.Context, c *commit, rejects []replayed) (left []replayed, _ error) {
	swaps, err := r.swapsSince(ctx, rejects[0].Commit)
	if err != nil {
		return nil, err
	}
	swapped := make([]bool, len(rejects))
	for grain, list := range swaps {
		days, known, err := c.daysOf(ctx, rejects, grain)
		if err != nil {
			return nil, err
		}
		for i, reject := range rejects {
			swapped[i] = swapped[i] || slices.ContainsFunc(list, func(s swap) bool { return s.displaces(reject.Reject, days[i], known) })
		}
	}
	for i, reject := range rejects {
		if swapped[i] {
			r.report.notice(ctx, RejectsLeft, reject.File, "a reject stays open, since its period may have been replaced since; reload the file if it still counts, or purge")
		} else {
			left = append(left, reject)
		}
	}
	c.files = c.filesOf(left)
	return left, nil
}

// daysOf returns the day of each reject that is now good, unless the table lacks the grain's column.
func (c *commit) daysOf(ctx context.Context, rejects []replayed, grain warehouse.Grain) (days []time.Time, known bool, _ error) {
	if c.req.Table.Column(grain.Column).Name == "" {
		return make([]time.Time, len(rejects)), false, nil
	}
	schema, err := parts.NewSchema(c.req.Work, c.job.Options.Codec.parquet())
	if err != nil {
		return nil, false, err
	}
	days = make([]time.Time, len(rejects))
	encoding := c.encoding(schema, func(report decode.FileReport) error {
		if len(report.Days) > 0 {
			days[report.Index] = report.Days[0]
		}
		return nil
	})
	encoding.Table.Grain, encoding.Progress = grain, nil
	encoding.Reject = func(*warehouse.RowError) error { return nil }
	_, err = c.readRejects(ctx, encoding, rejects)
	return days, true, err
}
