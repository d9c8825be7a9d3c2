package loader

import (
	"context"
	"errors"
	"maps"

	"github.com/lading-go/lading/warehouse"
)

// An overlap is a commit that merges while the run reads on, as if it had landed.
//
// Only its first call of Merge runs beside the run. The rest of the protocol follows in awaitMerge,
// which must come before anything reads the bookkeeping or touches the target. If the commit then
// fails, what was read meanwhile is thrown away and read again.
type overlap struct {
	commit *commit
	draft  *draft
	before snapshot
	copies int   // of transient files, that are done with once it has landed
	err    error // with which it failed, until that is mended
}

// A snapshot is what the commits so far have left for the next.
type snapshot struct {
	state   warehouse.State
	defined definition
	rejects rejectCount
	newest  map[string]string
}

// errEarlierFailed stands for an overlap's error, which is not the next commit's to deal with.
var errEarlierFailed = errors.New("the commit before this one failed")

// startMerge leaves the commit to merge.
func (c *commit) startMerge(ctx context.Context) {
	r, attempt := c.run, c.mergeAttempt()
	c.in.overlaps, c.merging = false, make(chan merged, 1)
	go func(result chan<- merged) { result <- attempt(ctx) }(c.merging)

	r.overlap = &overlap{commit: c, draft: r.report.draft, before: snapshot{r.state, r.defined, r.rejects, maps.Clone(r.catalog.newest)}}
	_ = c.advance(warehouse.Counts{Inserted: c.req.Rows, Rejected: c.req.Rejected}) // it fails again when the commit has landed
	c.passOn()
}

// awaitMerge takes the commit that is merging, if there is one, through the rest of the protocol.
func (r *run) awaitMerge(ctx context.Context) error {
	o := r.overlap
	if o == nil {
		return nil
	}
	if o.err != nil {
		return errEarlierFailed
	}
	defer r.report.keepDraft(o.draft)()
	defer o.commit.clean(ctx)
	r.state, r.defined, r.rejects, r.catalog.newest = o.before.state, o.before.defined, o.before.rejects, o.before.newest
	if o.err = o.commit.settle(ctx, o.commit.checkBasis); o.err != nil {
		return errEarlierFailed
	}
	o.commit.done()
	r.overlap = nil
	r.scratch.release(o.copies)
	return nil
}

// mendMerge returns what is left to do about the commit for which awaitMerge has failed.
func (r *run) mendMerge(ctx context.Context) ([]*input, error) {
	o, in := r.overlap, r.overlap.commit.in
	r.overlap = nil
	again, err := r.regrow(ctx, in.growth, o.draft, o.err)
	if again {
		return []*input{in}, nil
	}
	return r.mend(ctx, in, o.draft, err)
}

// finishMerge is awaitMerge between commits. It leaves nothing to do.
func (r *run) finishMerge(ctx context.Context) error {
	if r.awaitMerge(ctx) == nil {
		return nil
	}
	again, err := r.mendMerge(ctx)
	if err != nil {
		return err
	}
	return r.inCommits(ctx, again...)
}

// mergeHasEnded reports whether finishMerge has work that need not wait.
func (r *run) mergeHasEnded() bool { return r.overlap != nil && len(r.overlap.commit.merging) > 0 }

// releaseCopies removes the first n copies of transient files, once no commit may have to read them again.
func (r *run) releaseCopies(n int) {
	if r.overlap != nil {
		r.overlap.copies = n
	} else {
		r.scratch.release(n)
	}
}
