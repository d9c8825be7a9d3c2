package loader

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/lading-go/lading/warehouse"
)

// queueFiles is the most files that are put in order together. What a name means may show only in one far down the list.
const queueFiles = 100_000

// increments gathers for the rules that add to a table.
type increments struct {
	run  *run
	in   *input
	late lateFiles

	queue  []warehouse.Batch // waiting to share a lookup
	queued map[string]bool   // the ids in it
	taken  map[string]bool   // and those in the input
	since  time.Time
	ahead  []batch // what is left of it, while it is drained
	isLast bool    // the source has no more

	lookedUp int // the run's overtakes at the latest lookup
}

func newIncrements(r *run) *increments {
	return &increments{
		run: r, in: r.newInput(), queued: map[string]bool{}, taken: map[string]bool{},
		late: lateFiles{run: r, latest: map[string]string{}, series: map[string]bool{}},
	}
}

func (g *increments) add(ctx context.Context, batch warehouse.Batch) error {
	ids := trackedIDs(batch)
	// A file that comes twice is compared with the entry that its first coming leaves.
	if slices.ContainsFunc(ids, func(id string) bool { return g.taken[id] || g.queued[id] }) {
		if err := g.finish(ctx, true); err != nil {
			return err
		}
		g.in, g.taken, g.isLast = g.run.newInput(), map[string]bool{}, false
	}
	if len(g.queue) == 0 {
		g.since = time.Now()
	}
	g.queue = append(g.queue, batch)
	for _, id := range ids {
		g.queued[id] = true
	}
	transient := slices.ContainsFunc(batch.Files, func(f warehouse.File) bool { return f.Transient })
	if transient || len(ids) == 0 || len(g.queued) >= queueFiles || time.Since(g.since) >= g.run.job.Options.CommitAge {
		return g.drain(ctx)
	}
	return nil
}

func (g *increments) finish(ctx context.Context, complete bool) error {
	g.isLast = complete
	err := g.drain(ctx)
	if _, unread := errors.AsType[unreadBatch](err); err != nil && !unread {
		return err
	}
	g.in.continues = !complete && g.in.cursor != ""
	if err == nil && complete {
		return g.flush(ctx)
	}
	if err := g.run.finishMerge(ctx); err != nil {
		return err
	}
	flushed := g.flush(ctx)
	if errors.Is(flushed, ErrOutOfOrder) {
		flushed = nil // the files that seem to be gone may only be those that the source did not get to
	}
	return cmp.Or(flushed, err)
}

func (g *increments) flush(ctx context.Context) error {
	return inSequence(ctx, g.cut, g.run.finishMerge, g.late.commit)
}

// drain compares all of the queue before it admits any, since a file's place may show only in a later one.
func (g *increments) drain(ctx context.Context) error {
	r, queue := g.run, g.queue
	if len(g.queued) > 0 { // the ledger must have all that came before
		if err := r.finishMerge(ctx); err != nil {
			return err
		}
	}
	g.queue, g.queued = nil, map[string]bool{}
	if g.lookedUp = r.overtakes; len(g.taken) == 0 && g.in.isEmpty() {
		g.in.overtakes = r.overtakes
	}
	l, err := r.lookUp(ctx, r.ask(queue...))
	if err != nil {
		return err
	}
	r.catalog.learn(l)
	batches, unread := r.compareQueue(ctx, queue, l)
	if err := g.late.learn(ctx, batches); err != nil {
		return err
	}
	r.sortSeries(batches)
	for i, b := range batches {
		g.ahead = batches[i+1:]
		if err := g.admit(ctx, b); err != nil {
			return err
		}
	}
	return unread
}

// compareQueue returns the batches up to the first that cannot be read.
func (r *run) compareQueue(ctx context.Context, queue []warehouse.Batch, l ledger) (batches []batch, unread error) {
	for _, b := range queue {
		var files []*pending
		if files, unread = r.compareAll(ctx, b, l, b.Snapshot); unread != nil {
			break
		}
		batches = append(batches, batch{b, files, r.scratch.copies})
		for _, f := range files {
			if !f.Untracked && r.fearsCopies() {
				r.catalog.listed[f.ID] = f
			}
		}
	}
	if err := r.learnInherited(ctx, batches); err != nil {
		return nil, err
	}
	for _, recognise := range []func(*pending) error{
		func(f *pending) error { return r.recognise(ctx, f, l) },
		func(f *pending) error { r.recogniseEdited(f, l); return r.recogniseRotation(ctx, f) },
	} {
		for i, b := range batches {
			for _, f := range b.files {
				if !r.fearsCopies() || !f.isNews() || f.Untracked || f.refusal != nil {
					continue
				}
				if err := recognise(f); err != nil {
					return batches[:i], unreadBatch{err}
				}
			}
		}
	}
	if err := r.recogniseResent(ctx, batches); err != nil {
		return nil, err
	}
	if err := r.refuseRewritten(ctx, batches); err != nil {
		return nil, err
	}
	return batches, unread
}

func (g *increments) admit(ctx context.Context, b batch) error {
	r, all, copies := g.run, b.files, b.copies
	readsAll := r.job.Reload || b.Snapshot && hasNews(all)
	skipped := func(f *pending) bool { return !f.isNews() && (!readsAll || f.change == moved && r.appends()) }
	b = withFiles(b.Batch, slices.DeleteFunc(slices.Clone(all), skipped))
	if retry := b.Pushed && len(all) > 0 && len(b.files) == 0; retry || b.Cursor == g.cursor() {
		b.Cursor = ""
	}
	for _, f := range b.files {
		f.noCopy = b.Snapshot && !r.appends()
		r.admit(ctx, f)
	}
	if b.Cursor != "" && len(g.late.batches) > 0 { // the bookmark must not pass what is held back
		if err := g.flush(ctx); err != nil {
			return err
		}
	}
	held := g.late.holds(b)
	isNews := !held && (len(b.files) > 0 || b.Cursor != "")
	if isNews && !g.in.takes(b.Batch) {
		if err := g.cut(ctx); err != nil {
			return err
		}
	}
	for _, f := range all {
		if !f.Untracked && (f.change != same || !skipped(f)) {
			g.taken[f.ID] = true
		}
		if skipped(f) {
			r.skip(ctx, g.in, f)
			r.noticeOutdated(ctx, f.unchanged())
		}
	}
	if isNews {
		r.doubtOlder(b)
		g.in.add(b)
		g.in.copies = max(g.in.copies, copies)
	}
	if !b.Urgent && !g.in.isFull(r.job.Options) {
		return nil
	}
	g.in.ahead, g.in.continues = g.ahead, !g.isLast
	if b.Urgent {
		return cmp.Or(g.cut(ctx), r.finishMerge(ctx))
	}
	g.in.overlaps = g.in.isLarge(r.job.Options)
	return g.cut(ctx)
}

// cursor returns where the stream will stand once the open commit lands.
func (g *increments) cursor() string {
	return cmp.Or(g.in.cursor, g.run.state.Cursor)
}

func (g *increments) cut(ctx context.Context) error {
	in := g.in
	if in.isEmpty() {
		return nil
	}
	g.in = g.run.newInput()
	g.in.overtakes = g.lookedUp // what is left of the queue was looked up before this commit
	if len(g.late.batches) == 0 {
		g.taken = map[string]bool{}
		defer g.run.releaseCopies(in.copies)
	}
	return g.run.inCommits(ctx, in)
}
