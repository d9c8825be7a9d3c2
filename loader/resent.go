package loader

import (
	"cmp"
	"context"
	"path"

	"github.com/lading-go/lading/internal/series"
	"github.com/lading-go/lading/warehouse"
)

// A move is from one folder to another.
type move struct{ from, to string }

func moveOf(from, to string) move { return move{path.Dir(from), path.Dir(to)} }

// recogniseEdited finds the entry of a file that was both moved and changed. It was put away or
// compressed, or other files have made the same move.
func (r *run) recogniseEdited(f *pending, l ledger) {
	if f.change != unseen || f.was.File != "" {
		return
	}
	for _, e := range r.kin(f, l) {
		putAway := series.Home(f.ID) == series.Home(e.File) && r.catalog.names.Key(series.Name(f.ID)) != ""
		if r.isNamedAs(f, e) && (putAway || r.catalog.moves[moveOf(e.File, f.ID)] && r.catalog.listed[e.File] == nil) {
			f.was = e
		}
	}
}

// recogniseResent finds the files whose names say that they are others sent again, as x_v2 or x_corrected
// do. Appended, their rows would add to those that they correct.
func (r *run) recogniseResent(ctx context.Context, batches []batch) error {
	names, versions := &r.catalog.names, map[string][]*pending{}
	var resent []*pending
	var keys []string
	for _, f := range orderedIn(batches...) {
		if !r.appends() || r.job.Table.AllowReappend || f.change != unseen || f.was.File != "" {
			continue
		}
		if err := r.refuseCorrection(ctx, f); err != nil {
			return err
		}
		original, newest := names.Original(f.ID), r.catalog.newest[names.Key(f.ID)]
		if versions[original] = append(versions[original], f); original == series.Home(f.ID) {
			continue
		}
		if resent = append(resent, f); newest != "" && (names.Compare(f.ID, newest) < 0 || names.Original(newest) == original) {
			keys = append(keys, names.Key(f.ID))
		}
	}
	found, err := r.lookUp(ctx, askSeries(keys)[1:], warehouse.BySeries)
	if err != nil {
		return err
	}
	loaded := map[string]entry{}
	for _, key := range distinct(keys) {
		for _, e := range found.find(warehouse.BySeries, key) {
			if original := names.Original(e.place()); e.Rows != 0 && e.Commit > loaded[original].Commit {
				loaded[original] = e
			}
		}
	}
	for _, f := range resent {
		if e, ok := loaded[names.Original(f.ID)]; ok {
			whole, err := r.follows(ctx, f, e)
			if f.was = e; err != nil {
				return err
			} else if whole {
				f.change = moved
			}
		} else if err := r.refuseRival(ctx, f, versions[names.Original(f.ID)]); err != nil {
			return err
		}
	}
	return nil
}

// refuseCorrection refuses a file that has no number, and whose name says that it corrects another in the source.
func (r *run) refuseCorrection(ctx context.Context, f *pending) error {
	other := r.catalog.listed[r.catalog.names.Corrects(f.ID)]
	switch {
	case other == nil:
		return nil
	case other.isNews():
		return r.refuseBoth(ctx, f, other)
	}
	whole, err := r.follows(ctx, f, other.unchanged())
	if f.was = other.unchanged(); whole {
		f.change = moved
	}
	return err
}

// refuseRival refuses the differing versions of a file that come in one run, since only one can be appended.
func (r *run) refuseRival(ctx context.Context, f *pending, versions []*pending) error {
	for _, other := range versions {
		if other != f && r.catalog.names.Compare(other.ID, f.ID) < 0 {
			if err := r.refuseBoth(ctx, f, other); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) refuseBoth(ctx context.Context, f, original *pending) error {
	if err := cmp.Or(r.sumUp(ctx, f), r.sumUp(ctx, original)); err != nil || original.sum.Content == f.sum.Content {
		return err
	}
	for _, file := range []*pending{f, original} {
		file.refusal = refuse(ErrAlreadyAppended, file.ID, "%s is %s sent again, and appending both would repeat its rows; remove one, give the table keys, or set allow_reappend", f.ID, original.ID)
	}
	return nil
}
