package loader

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/decode"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/internal/series"
	"github.com/lading-go/lading/warehouse"
)

// fewRestatements is how many of the closest are looked into, unless they prove to be snapshots.
const fewRestatements = 4

// A restatement is two files, of which the later may take the place of the earlier or add to it.
type restatement struct{ earlier, later string }

// restatements lists the files of a whole replacement that a later batch has sent again, and those that a
// later delivery follows, the closest first.
func (g *replacement) restatements() (resent, followed []restatement) {
	if table := g.run.job.Table; !table.Rule.Traits().RemovesAll || table.Overlap == warehouse.AddOverlap {
		return nil, nil
	}
	names, batchOf := &g.run.catalog.names, map[string]int{}
	var ids []string
	for i, b := range g.batches {
		for _, id := range trackedIDs(b) {
			if !b.Pushed && !b.Snapshot {
				ids, batchOf[id] = append(ids, id), i
			}
		}
	}
	series.Sort(names, ids, func(id string) string { return id })
	for i, j := range names.Replaced(ids) {
		followed = append(followed, restatement{ids[j], ids[i]})
	}
	sendings, latest := map[string]string{}, map[string][]string{}
	for _, id := range slices.Backward(ids) {
		key, again := names.Key(id), sendings[names.Original(id)]
		i := slices.IndexFunc(latest[key], func(other string) bool { return names.Relate(id, other) != series.Apart })
		switch isResent := again != "" && names.Relate(id, again) == series.Earlier; {
		case key == "":
		case isResent && !series.Duplicates(id, again): // a second download may be of something else
			resent = append(resent, restatement{id, again})
		case isResent:
			followed = append(followed, restatement{id, again})
		case i < 0:
			latest[key] = append(latest[key], id)
		case names.Relate(id, latest[key][i]) != series.Together:
			followed = append(followed, restatement{id, latest[key][i]})
		}
		sendings[names.Original(id)] = cmp.Or(again, id)
	}
	inOneBatch := func(s restatement) bool { return batchOf[s.earlier] == batchOf[s.later] }
	return slices.DeleteFunc(resent, inOneBatch), slices.DeleteFunc(followed, inOneBatch)
}

// dropSuperseded leaves out the files that were sent again, and with LatestOverlap all earlier deliveries.
// It returns those, and the others that may be earlier snapshots.
func (g *replacement) dropSuperseded() (dropped, suspects []restatement, _ error) {
	r, isDropped := g.run, map[string]bool{}
	if dropped, suspects = g.restatements(); r.job.Table.Overlap == warehouse.LatestOverlap && len(suspects) > 0 {
		checked := map[string]bool{}
		for _, s := range suspects {
			if checked[s.later] {
				continue
			}
			if checked[s.later] = true; r.catalog.names.IsGuess(s.later) {
				return nil, nil, refuse(ErrOutOfOrder, "", "which of %s and %s is later depends on their years, which their names do not tell; remove the older files", s.earlier, s.later)
			}
			if other := r.catalog.names.Doubt(s.later); other != "" {
				return nil, nil, refuse(ErrOutOfOrder, "", "which of %s and %s is later depends on whether their dates have the day or the month first; set date_layout to DMY or MDY", other, s.later)
			}
		}
		dropped = append(dropped, suspects...)
	}
	for _, s := range dropped {
		isDropped[s.earlier] = true
	}
	var kept []warehouse.Batch
	for _, b := range g.batches {
		listed := len(b.Files)
		if b.Files = slices.DeleteFunc(b.Files, func(f warehouse.File) bool { return isDropped[f.ID] }); len(b.Files) > 0 || listed == 0 {
			kept = append(kept, b)
		}
	}
	g.batches = kept
	r.report.result.FilesSkipped += len(isDropped)
	return dropped, slices.DeleteFunc(suspects, func(s restatement) bool { return isDropped[s.earlier] || isDropped[s.later] }), nil
}

// refuseSnapshots refuses to add up two deliveries if the later restates the earlier, which would double
// its rows, or with keys keep the ones that it has dropped.
func (r *run) refuseSnapshots(ctx context.Context, suspects []restatement) error {
	unlike := 0
	for _, s := range suspects {
		earlier, later := r.catalog.listed[s.earlier], r.catalog.listed[s.later]
		if unlike == fewRestatements {
			break
		} else if earlier.InPlace != nil || later.InPlace != nil || r.keepsApart(s.earlier, s.later) {
			continue
		}
		like, err := r.likeness(ctx, r.job.Table, earlier, later)
		if err != nil && !errors.Is(blame.Input(err), warehouse.ErrBadInput) { // a damaged file is for its commit to refuse
			return err
		}
		// Without keys, more repeated rows than chance would give show that the others have only changed.
		mostlyChanged := 2*like.SharedKeys > like.Rows && (like.ByKeys || like.SharedRows > 1 && 5*like.SharedRows >= like.Rows)
		if 2*like.SharedRows <= like.Rows && !mostlyChanged {
			unlike++
			continue
		} else if like.SharedKeys == like.Keys && len(r.job.Table.Keys) > 0 {
			continue
		}
		if err := errors.Join(r.sumUp(ctx, earlier), r.sumUp(ctx, later)); err != nil {
			return err
		}
		if earlier.sum.Content != later.sum.Content {
			return refuse(ErrOutOfOrder, "", "%s repeats most rows or keys of %s, so they look like snapshots, and replace would load both; set overlap to latest, or to add if they add up", s.later, s.earlier)
		}
	}
	return nil
}

// keepsApart reports whether two files' paths give their rows different keys or, without keys, different values.
func (r *run) keepsApart(a, b string) bool {
	table := r.job.Table
	keyed, columns := len(table.Keys) > 0, table.Keys
	for _, w := range binding.New(table).Wants {
		if keyed && !slices.Contains(table.Keys, w.Name) {
			continue
		}
		x, _ := w.FillText(binding.Origin{File: a})
		y, _ := w.FillText(binding.Origin{File: b})
		if x != y && (keyed || w.Fill == warehouse.PathPart) {
			return true
		}
		columns = append(slices.Clip(columns), cmp.Or(w.Field, w.Name))
	}
	read := func(id string) []binding.Folder {
		return each.Filter(binding.Folders(id), func(f binding.Folder) bool {
			return !keyed && (table.NewFields == warehouse.AddFields || len(table.Columns) == 0) || names.Find(columns, f.Name) >= 0
		})
	}
	return !slices.Equal(read(a), read(b))
}

func (r *run) likeness(ctx context.Context, table warehouse.Table, earlier, later *pending) (decode.Likeness, error) {
	cfg := decode.Config{Table: table, Format: r.job.Format, MaxRecordBytes: r.job.Options.MaxRecordBytes, TempDir: r.scratch.dir}
	return decode.Compare(ctx, cfg, earlier.File, later.File)
}

// refuseRollback refuses to replace a table with files that are all older than one it was loaded from, if the latest is new.
func (r *run) refuseRollback(in *input) error {
	files := orderedIn(in.batches...)
	if r.job.Reload || !r.job.Table.Rule.Traits().RemovesAll || len(files) < in.count {
		return nil
	}
	names, latest := &r.catalog.names, map[string]string{}
	r.catalog.advance(latest, each.Map(files, func(f *pending) string { return f.ID }))
	for _, key := range slices.Sorted(maps.Keys(latest)) {
		id, newest := latest[key], r.catalog.newest[key]
		if newest != "" && r.catalog.listed[id].isNews() && names.IsDated(id) && names.Doubt(id) == "" && names.Relate(id, newest) == series.Earlier && names.Original(id) != names.Original(newest) {
			return refuse(ErrOutOfOrder, id, "%s: it would replace the table, which was loaded from the later %s; remove it, or set reload to insist", id, newest)
		}
	}
	return nil
}
