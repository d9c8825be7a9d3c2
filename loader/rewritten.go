package loader

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/series"
	"github.com/lading-go/lading/warehouse"
)

// A slot is what the files share that one writer made for one moment, whatever hash or UUID each has.
type slot struct{ series, folder, delivery string }

func (r *run) slotOf(id string) slot {
	return slot{r.catalog.names.Key(id), path.Dir(series.Home(id)), r.catalog.names.Delivery(id)}
}

// refuseRewritten refuses to append the files of a day that was written anew under other hashes or UUIDs, as
// Spark overwrites a partition. The sign is that the day's loaded files are gone. Where all loaded files are, they may
// only have been archived, so then it takes Spark's own names too.
func (r *run) refuseRewritten(ctx context.Context, batches []batch) error {
	finder, ok := r.job.Source.(warehouse.Finder)
	if !ok || !r.appends() || r.job.Table.AllowReappend {
		return nil
	}
	names, keptSlots, keptSeries := &r.catalog.names, map[slot]bool{}, map[string]bool{}
	var news []*pending
	for _, b := range batches {
		for _, f := range b.files {
			switch {
			case !f.ordered || !names.IsTagged(f.ID):
			case f.change == unseen && f.was.File == "":
				news = append(news, f)
			default:
				keptSlots[r.slotOf(f.ID)], keptSeries[names.Key(f.ID)] = true, true
			}
		}
	}
	var keys []string
	news = slices.DeleteFunc(news, func(f *pending) bool {
		at := r.slotOf(f.ID)
		newest := r.catalog.newest[at.series]
		if newest == "" || keptSlots[at] || names.Relate(f.ID, newest) == series.Later || !keptSeries[at.series] && !strings.HasPrefix(path.Base(f.ID), "part-") {
			return true
		}
		keys = append(keys, at.series)
		return false
	})
	found, err := r.lookUp(ctx, askSeries(keys)[1:], warehouse.BySeries)
	if err != nil {
		return err
	}
	loaded := map[slot][]entry{}
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		for _, e := range found.find(warehouse.BySeries, key) {
			if e.Rows != 0 {
				loaded[r.slotOf(e.File)] = append(loaded[r.slotOf(e.File)], e)
			}
		}
	}
	for _, f := range news {
		if before := loaded[r.slotOf(f.ID)]; before != nil {
			if err := r.refuseSuccessor(ctx, f, before, finder); err != nil {
				return err
			}
		}
	}
	return nil
}

// refuseSuccessor refuses a file if those before it are gone. A plain copy of one is for the spec's Copies to settle.
func (r *run) refuseSuccessor(ctx context.Context, f *pending, before []entry, finder warehouse.Finder) error {
	if _, err := finder.Find(ctx, before[0].File); !errors.Is(err, fs.ErrNotExist) {
		return ctx.Err()
	}
	if err := r.sumUp(ctx, f); err != nil || slices.ContainsFunc(before, func(e entry) bool { return e.content() == f.sum.Content }) {
		return err
	}
	f.refusal = refuse(ErrAlreadyAppended, f.ID, "%s has taken the place of %s, which was loaded and is gone, so appending it may repeat rows; "+
		"use replace-periods or keys or, if its rows are all new, set allow_reappend", f.ID, before[0].File)
	return nil
}
