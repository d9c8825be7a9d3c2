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
	for _, f := range orderedIn(batches...) {
		switch {
		case !names.IsTagged(f.ID):
		case f.change == unseen && f.was.File == "":
			news = append(news, f)
		default:
			keptSlots[r.slotOf(f.ID)], keptSeries[names.Key(f.ID)] = true, true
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
	for _, key := range distinct(keys) {
		for _, e := range found.find(warehouse.BySeries, key) {
			if e.Rows != 0 {
				loaded[r.slotOf(e.File)] = append(loaded[r.slotOf(e.File)], e)
			}
		}
	}
	bySlot := map[slot][]*pending{}
	for _, f := range news {
		bySlot[r.slotOf(f.ID)] = append(bySlot[r.slotOf(f.ID)], f)
	}
	for at, before := range loaded {
		if err := r.refuseSuccessors(ctx, bySlot[at], before, finder); err != nil {
			return err
		}
	}
	return nil
}

// refuseSuccessors refuses files if those before them are gone, unless they are too small to restate them. A
// plain copy is for the spec's Copies to settle.
func (r *run) refuseSuccessors(ctx context.Context, files []*pending, before []entry, finder warehouse.Finder) error {
	if len(files) == 0 {
		return nil
	}
	if _, err := finder.Find(ctx, before[0].File); !errors.Is(err, fs.ErrNotExist) {
		return ctx.Err()
	}
	var size, sizeBefore int64
	for _, f := range files {
		if err := r.sumUp(ctx, f); err != nil {
			return err
		}
		size += f.sum.Bytes
	}
	for _, e := range before {
		sizeBefore += e.Bytes
	}
	for _, f := range files {
		if 2*size >= sizeBefore && !slices.ContainsFunc(before, func(e entry) bool { return e.content() == f.sum.Content }) {
			f.refusal = refuse(ErrAlreadyAppended, f.ID, "%s has taken the place of %s, which was loaded and is gone, so appending it may repeat rows; "+
				"use replace-periods or keys or, if its rows are all new, set allow_reappend", f.ID, before[0].File)
		}
	}
	return nil
}
