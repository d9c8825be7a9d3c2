package loader

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/lading-go/lading/internal/series"
	"github.com/lading-go/lading/warehouse"
)

// lateFiles keeps old rows from overwriting new ones, where the last row wins. It holds back a file
// that comes before one already loaded, and the rest of its series, until the source has shown all that
// it has. Then they commit as one, with the later files read again.
type lateFiles struct {
	run     *run
	latest  map[string]string // of each series, the last id that is loaded or about to be
	series  map[string]bool   // that are held back
	batches []batch
	files   []*pending // those that are late themselves
}

// learn takes in the places of the files that are loaded already.
func (l *lateFiles) learn(ctx context.Context, batches []batch) error {
	r, names := l.run, &l.run.catalog.names
	var loaded []string
	var news []*pending
	for _, f := range orderedIn(batches...) {
		names.Join(f.ID, f.place())
		if f.isNews() {
			news = append(news, f)
		} else if f.unchanged().Rows != 0 {
			loaded = append(loaded, f.place())
		}
	}
	if r.keepsLast() {
		if err := l.learnOthers(ctx, news); err != nil {
			return err
		}
		r.catalog.advance(l.latest, slices.Concat(loaded, slices.Collect(maps.Values(r.catalog.newest))))
	}
	if r.keepsLast() || r.job.Table.Rule.Traits().Merges && !r.job.Table.Rule.Traits().Updates {
		for _, f := range news {
			r.doubtOrder(f)
		}
	}
	return nil
}

// learnOthers looks up what the first lookup cannot find: the series that a file was moved out of.
func (l *lateFiles) learnOthers(ctx context.Context, news []*pending) error {
	catalog := &l.run.catalog
	var keys []string
	for _, f := range news {
		if key := catalog.names.Key(f.place()); key != "" && catalog.newest[key] == "" && f.place() != f.ID {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	found, err := l.run.lookUp(ctx, askSeries(keys), warehouse.BySeries)
	catalog.learn(found)
	return err
}

// doubtOrder notes that a file's date can be read in two ways that give different orders.
func (r *run) doubtOrder(f *pending) {
	if other := r.catalog.names.Doubt(f.place()); other != "" {
		f.unplaced = refuse(ErrOutOfOrder, "", "%s and %s have rows in common, and which is later depends on whether their dates have the day or the month first; set date_layout to DMY or MDY", other, f.ID)
	}
}

// doubtSinceReplaced lets a file only add rows, if its place in its series is at or before one that was
// loaded before the table was replaced.
func (r *run) doubtSinceReplaced(f *pending, loadedBy int64) {
	if r.keepsLast() && !r.job.Reload && f.doubt == nil && loadedBy > 0 && loadedBy < r.defined.Replaced {
		f.apart, f.doubt = true, refuse(ErrOutOfOrder, f.ID, "%s: it would overwrite stored rows, and the table was replaced by a snapshot that is newer; remove the file, or set reload to insist", f.ID)
	}
}

// holds takes a batch that has a late file, or that follows one.
func (l *lateFiles) holds(b batch) bool {
	r, names, held := l.run, &l.run.catalog.names, false
	if !r.keepsLast() {
		return false
	}
	for _, f := range orderedIn(b) {
		keys := names.Keys(f.place())
		isBefore := func(key string) bool { return l.latest[key] != "" && names.Compare(f.place(), l.latest[key]) < 0 }
		if slices.ContainsFunc(keys, isBefore) && !names.IsGuess(f.place()) {
			l.files, l.series[keys[0]] = append(l.files, f), true
		}
		held = held || slices.ContainsFunc(keys, func(key string) bool { return l.series[key] })
	}
	if held {
		l.batches = append(l.batches, b)
		return true
	}
	for _, f := range orderedIn(b) {
		r.catalog.advance(l.latest, []string{f.place()})
	}
	return false
}

// commit loads what was held back. A late file whose followers are gone may only add rows.
func (l *lateFiles) commit(ctx context.Context) error {
	if len(l.batches) == 0 {
		return nil
	}
	r, in := l.run, l.run.newInput()
	for _, b := range l.batches {
		in.add(b)
	}
	late := l.files
	l.batches, l.files, l.series = nil, nil, map[string]bool{}
	if _, err := r.screen(ctx, in); err != nil {
		return err
	}
	late = slices.DeleteFunc(late, func(f *pending) bool { return f.change == moved })
	followers, err := l.followers(ctx, in, late)
	if err != nil {
		return err
	}
	stranded, rest := r.newInput(), r.newInput()
	batches := slices.Concat(in.batches, followers)
	series.Sort(&r.catalog.names, batches, func(b batch) string { return b.files[0].place() })
	series.SortReplaced(&r.catalog.names, batches, func(b batch) string { return b.files[0].ID })
	for _, b := range batches {
		if slices.ContainsFunc(b.files, func(f *pending) bool { return f.doubt != nil || f.refusal != nil }) {
			stranded.add(b)
		} else {
			rest.add(b)
		}
	}
	if rest.unread, rest.whole = in.unread, len(followers) > 0 || len(late) > 0; len(in.unread) > 0 {
		rest.open()
	}
	refused := r.inCommits(ctx, stranded)
	if refused != nil && !errors.Is(refused, warehouse.ErrBadInput) {
		return refused
	}
	return cmp.Or(r.inCommits(ctx, rest), refused)
}

// followers returns the files that are to be read again after the late ones.
func (l *lateFiles) followers(ctx context.Context, in *input, late []*pending) (again []batch, _ error) {
	r, names := l.run, &l.run.catalog.names
	var questions []question
	for _, f := range late {
		questions = append(questions, askSeries(names.Keys(f.place()))...)
	}
	found, err := r.lookUp(ctx, questions, warehouse.BySeries)
	if err != nil {
		return nil, err
	}
	inInput, bySeries := map[string]bool{}, map[string][]*pending{}
	for _, f := range in.files() {
		inInput[f.ID] = true
	}
	for _, id := range slices.Sorted(maps.Keys(r.catalog.listed)) {
		if f := r.catalog.listed[id]; f.ordered && (inInput[id] || !f.Transient) && names.Key(f.place()) != "" {
			key := names.Keys(f.place())[0]
			bySeries[key] = append(bySeries[key], f)
		}
	}
	series.Sort(names, late, (*pending).place)
	earliest := map[string]*pending{}
	lastGone, replaced := map[string]string{}, map[string]entry{}
	for _, f := range late {
		keys := names.Keys(f.place())
		gone, looked := lastGone[keys[0]]
		if !looked {
			var regained []*pending
			regained, gone = l.missing(ctx, f, found, bySeries[keys[0]])
			lastGone[keys[0]], bySeries[keys[0]] = gone, append(bySeries[keys[0]], regained...)
			replaced[keys[0]] = l.lastReplaced(keys, found)
		}
		if e := replaced[keys[0]]; e.File != "" && names.Compare(f.place(), e.place()) < 0 {
			r.doubtSinceReplaced(f, e.loadedBy())
		}
		switch relation := names.Relate(f.place(), gone); {
		case f.refusal != nil || f.doubt != nil:
		case gone != "" && names.Compare(f.place(), gone) < 0 && relation != series.Together && relation != series.Apart && !r.job.Reload:
			why := "is no longer in the source to be read again; put that back, or set reload to insist"
			if r.catalog.listed[gone] != nil {
				why = "can be read only once in a run, as the members of a tar archive can; set reload to read all files again"
			}
			f.doubt = refuse(ErrOutOfOrder, f.ID, "%s: it would overwrite stored rows, and %s, which comes after it and was loaded, %s", f.ID, gone, why)
		case earliest[keys[0]] == nil:
			earliest[keys[0]] = f
		}
	}
	questions = nil
	for _, key := range slices.Sorted(maps.Keys(earliest)) {
		for _, f := range bySeries[key] {
			if !inInput[f.ID] && names.Compare(f.place(), earliest[key].place()) > 0 {
				again, questions = append(again, withFiles(warehouse.Batch{ID: f.batchID}, []*pending{f})), append(questions, question{id: f.ID})
				r.report.notice(ctx, FileLate, f.ID, "read again, since it comes after %s, which is late or corrected", earliest[key].ID)
			}
		}
	}
	found, err = r.lookUp(ctx, questions) // this run may have written their entries
	for _, b := range again {
		f := b.files[0]
		if !f.isNews() && r.catalog.listed[f.ID] != nil {
			r.report.result.FilesSkipped--
		}
		in.unread = slices.DeleteFunc(in.unread, func(other *pending) bool { return other == f })
		f.entry, f.change, f.noCopy, f.apart, f.doubt = found.byID[f.ID], same, true, false, nil
	}
	return again, err
}

// lastReplaced returns the last entry of a series that was loaded before the table was replaced.
func (l *lateFiles) lastReplaced(keys []string, found ledger) (last entry) {
	for _, key := range keys {
		for _, e := range found.find(warehouse.BySeries, key) {
			if e.Rows != 0 && e.loadedBy() < l.run.defined.Replaced && (last.File == "" || l.run.catalog.names.Compare(e.place(), last.place()) > 0) {
				last = e
			}
		}
	}
	return last
}

// missing looks for the loaded files that come after a late one and that the source has not yielded. It
// returns those that it finds, and the last of the others.
func (l *lateFiles) missing(ctx context.Context, late *pending, found ledger, listed []*pending) (regained []*pending, gone string) {
	names := &l.run.catalog.names
	var entries []entry
	for _, key := range append(slices.Clone(names.Keys(late.place())), "") {
		entries = append(entries, found.find(warehouse.BySeries, key)...)
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool { return e.Rows == 0 || !names.Same(e.place(), late.place()) })
	listed = slices.Clone(listed)
	series.Sort(names, listed, (*pending).place)
	seek := func(e entry) (int, bool) {
		return slices.BinarySearchFunc(listed, e.place(), func(f *pending, place string) int { return names.Compare(f.place(), place) })
	}
	for _, e := range entries {
		if at, present := seek(e); !present && names.Compare(e.place(), late.place()) > 0 {
			if f := l.regain(ctx, e); f != nil {
				listed, regained = slices.Insert(listed, at, f), append(regained, f)
			}
		}
	}
	for _, e := range entries {
		if _, present := seek(e); !present && (gone == "" || names.Compare(e.place(), gone) > 0) {
			gone = e.place()
		}
	}
	return regained, gone
}

// regain returns an entry's file, if the source can find it as it was loaded.
func (l *lateFiles) regain(ctx context.Context, e entry) *pending {
	finder, ok := l.run.job.Source.(warehouse.Finder)
	if !ok || l.run.job.Reload {
		return nil
	}
	file, err := finder.Find(ctx, e.File)
	if err != nil || file.Transient {
		return nil
	}
	files, err := l.run.compareAll(ctx, warehouse.Batch{Files: []warehouse.File{file}}, ledger{byID: map[string]entry{e.File: e}}, false)
	if err != nil || files[0].isNews() {
		return nil
	}
	return files[0]
}
