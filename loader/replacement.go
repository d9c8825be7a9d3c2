package loader

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/lading-go/lading/warehouse"
)

const fileSetCursor = "file-set:"

// replacement gathers for the replacing rules, which read all of the source or none of it.
type replacement struct {
	run     *run
	batches []warehouse.Batch
}

func (g *replacement) add(ctx context.Context, batch warehouse.Batch) error {
	if batch.Snapshot {
		g.run.scratch.release(g.run.scratch.copies)
		g.batches = nil
	}
	for i, file := range batch.Files {
		if file.Transient {
			err := g.run.begin(ctx)
			if err == nil {
				batch.Files[i], err = g.run.scratch.spool(ctx, file)
			}
			if err != nil {
				return err
			}
		}
	}
	g.batches = append(g.batches, batch)
	return nil
}

func (g *replacement) finish(ctx context.Context, complete bool) error {
	if !complete || len(g.batches) == 0 {
		return nil
	}
	ids := trackedIDs(g.batches...)
	if slices.Sort(ids); len(slices.Compact(slices.Clone(ids))) < len(ids) {
		return fmt.Errorf("%w: the source of %s yields a file twice", warehouse.ErrInvalidSpec, g.run.job.Table.Name)
	}
	r := g.run
	marks, questions := snapshotMarks(g.batches[0]), r.ask(g.batches...)
	for _, mark := range marks {
		questions = append(questions, question{id: mark})
	}
	var all []warehouse.LedgerKey
	if r.job.Table.Rule.Traits().RemovesPeriods {
		all = append(all, warehouse.BySeries)
	}
	l, err := r.lookUp(ctx, questions, all...)
	if err != nil {
		return err
	}
	r.catalog.learn(l)
	dropped, suspects, err := g.dropSuperseded()
	if err != nil {
		return err
	}
	in, news, err := g.compare(ctx, l)
	if err != nil {
		return err
	}
	for _, mark := range marks {
		in.unread, news = append(in.unread, &pending{File: warehouse.File{ID: mark}, entry: l.byID[mark]}), news || l.byID[mark].Commit == 0
	}
	pushed := slices.ContainsFunc(g.batches, func(b warehouse.Batch) bool { return b.Pushed })
	// Under Replace a file that went away is news too, which the ledger cannot show, so the stream's
	// otherwise unused bookmark holds a digest of the ids. A push that comes again is only a retry.
	if r.job.Table.Rule.Traits().RemovesAll {
		in.cursor = fileSetCursor + digestOf(slices.Sorted(slices.Values(trackedIDs(g.batches...))))
		news = news || !pushed && in.count > 0 && in.cursor != r.state.Cursor || r.defined.isTakenOver(&r.job)
	}
	if news && !pushed && g.missedFiles(ctx, ids) {
		return r.gather(ctx)
	}
	for _, f := range in.files() {
		if !news {
			f.entry.Loaded = 0 // each commit has read it again
			r.noticeOutdated(ctx, f.entry)
		} else if r.admit(ctx, f); f.ordered {
			r.doubtOrder(f)
		}
		if r.job.Table.Rule.Traits().RemovesAll && f.refusal == nil {
			f.refusal = r.refuseOlder(f)
		}
	}
	if !news {
		r.report.result.FilesSkipped += in.count
		return nil
	}
	if err := cmp.Or(r.refuseRollback(in), r.refuseSnapshots(ctx, suspects)); err != nil {
		return err
	}
	for _, s := range dropped[:min(len(dropped), fewRestatements)] {
		r.report.notice(ctx, FileLate, s.earlier, "left out, since %s takes its place", s.later)
	}
	return r.inCommits(ctx, in)
}

// missedFiles lists once more a source that was listed before the state was read. In between, another
// run may have loaded a new file, whose rows this one would remove.
func (g *replacement) missedFiles(ctx context.Context, sortedIDs []string) bool {
	r := g.run
	if !r.listedFirst || r.state.StreamNewest == 0 {
		return false
	}
	r.listedFirst = false
	var ids []string
	for batch, err := range r.job.Source.Read(r.reading(ctx), "") {
		if err != nil {
			return true
		}
		ids = append(ids, trackedIDs(batch)...)
	}
	slices.Sort(ids)
	return !slices.Equal(ids, sortedIDs)
}

// compare makes one input of all the batches, and reports whether any of it is new.
func (g *replacement) compare(ctx context.Context, l ledger) (in *input, news bool, _ error) {
	r := g.run
	in, news = r.newInput(), r.job.Reload
	in.whole, in.ledger = true, l
	var batches []batch
	for _, b := range g.batches {
		files, err := r.compareAll(ctx, b, l, true)
		if err != nil {
			return nil, false, err
		}
		for _, f := range files {
			r.catalog.listed[f.ID] = f
		}
		batches, news = append(batches, withFiles(b, files)), news || hasNews(files) || b.Snapshot && len(files) == 0
	}
	for _, b := range batches {
		if err := g.place(ctx, b, l); err != nil {
			return nil, false, err
		}
	}
	r.sortSeries(batches)
	for _, b := range batches {
		if in.count > 0 && len(b.files) > 0 && in.inPlace != isInPlace(b.Batch) {
			return nil, false, fmt.Errorf("%w: the source of %s mixes in-place files with others", warehouse.ErrInvalidSpec, r.job.Table.Name)
		}
		in.add(b)
	}
	return in, news, nil
}

// place gives moved files their old places in their series. They are read all the same.
func (g *replacement) place(ctx context.Context, b batch, l ledger) error {
	for _, f := range b.files {
		if f.change == unseen && f.ordered {
			if err := g.run.recognise(ctx, f, l); err != nil {
				return err
			}
		}
		if f.change == moved {
			f.change = touched
		} else if f.was.File != "" && f.change == unseen {
			f.change = changed
		}
		g.run.catalog.names.Join(f.ID, f.place())
	}
	return nil
}

// snapshotMarks returns the id under which the ledger remembers a pushed snapshot, if the batch is one.
// A new one may list only files that were loaded before, and must not pass for the retry of an old one.
func snapshotMarks(batch warehouse.Batch) []string {
	ids := trackedIDs(batch)
	if !batch.Snapshot || !batch.Pushed || len(ids) == 0 {
		return nil
	}
	slices.Sort(ids)
	return []string{"_lading_snapshot:" + digestOf(append(ids, batch.ID))}
}

func digestOf(ids []string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", ids)))
}
