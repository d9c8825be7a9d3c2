package loader

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/warehouse"
)

// maxSplits bounds how many bad files a run works around, since each costs a commit.
const maxSplits = 25

// inCommits executes each input as one commit, or as several if its columns grow on the way or one of
// its files must go alone.
func (r *run) inCommits(ctx context.Context, todo ...*input) error {
	for len(todo) > 0 {
		next, err := r.attempt(ctx, todo[0])
		if err != nil {
			return err
		}
		todo = append(next, todo[1:]...)
	}
	return nil
}

// attempt tries to commit an input, and returns what is left to do about it.
func (r *run) attempt(ctx context.Context, in *input) ([]*input, error) {
	if in.isEmpty() {
		return nil, nil
	}
	if in.cursor != "" && len(r.refusals) > 0 { // a bookmark would pass the refused file for good
		return nil, errRefusals
	}
	if i := in.batchOf(func(f *pending) bool { return f.apart || f.refusal != nil }); i >= 0 && len(in.batches) > 1 && !in.whole {
		return in.split(i, i+1), nil
	}
	in.unread = slices.DeleteFunc(in.unread, func(f *pending) bool { return f.change == moved && r.isRefused(f.was.File) })
	d := newDraft()
	rest, err := r.commitOnce(ctx, in, d)
	switch {
	case err == nil:
		return rest, nil
	case r.awaitMerge(ctx) != nil: // the commit before it has failed, and comes first
		r.report.retract(d)
		earlier, err := r.mendMerge(ctx)
		return append(earlier, in), err
	}
	return r.mend(ctx, in, d, err)
}

// mend returns what is left to do about an input whose commit has failed, or the error that ends the run.
func (r *run) mend(ctx context.Context, in *input, d *draft, err error) ([]*input, error) {
	metCopy := errors.Is(err, errCopies)
	if ctx.Err() != nil || !metCopy && (!errors.Is(err, warehouse.ErrBadInput) || r.wh == nil) {
		return nil, err
	}
	// What failed may be an old file under a new name, which need not load at all.
	if metCopy || in.screens == 0 && r.fearsCopies() {
		if in.screens++; in.screens > maxOvertakes {
			return nil, fmt.Errorf("%w: other runs keep loading these files into %s", warehouse.ErrConflict, r.job.Table.Name)
		}
		if found, failed := r.screen(ctx, in); found || metCopy || failed != nil {
			r.report.retract(d)
			return []*input{in}, failed
		}
	}
	id := blame.FileOf(err)
	files := slices.DeleteFunc(in.files(), func(f *pending) bool { return f.ID != id })
	switch {
	case len(files) != 1 || in.whole || r.splits >= maxSplits:
		return nil, err
	case len(in.batches) > 1:
		r.report.retract(d)
		files[0].apart = true
		r.splits++
		return []*input{in}, nil
	case r.keepsLast() || in.cursor != "" || !files[0].ordered:
		return nil, err
	}
	r.refusals = append(r.refusals, err)
	return nil, nil
}

func (r *run) commitOnce(ctx context.Context, in *input, d *draft) (rest []*input, _ error) {
	defer r.report.keepDraft(d)()
	for _, f := range in.files() {
		if f.refusal != nil {
			return nil, f.refusal
		}
	}
	if err := r.pace(ctx); err != nil {
		return nil, err
	}
	err := r.withGrowth(ctx, in.growth, func() error {
		c, err := r.newCommit(ctx, in)
		if err != nil {
			return err
		}
		r.report.expect(c.in.bytes)
		rest = c.rest
		return r.execute(ctx, c)
	})
	return rest, err
}

// errRefusals stands for the run's refusals.
var errRefusals = errors.New("files were refused")

func (r *run) isRefused(id string) bool {
	return slices.ContainsFunc(r.refusals, func(err error) bool { return blame.FileOf(err) == id })
}

// withRefusals returns the error of a run that has passed over bad files: the first of them, unless
// something worse ended it.
func (r *run) withRefusals(ctx context.Context, err error) error {
	all := r.refusals
	if errors.Is(err, warehouse.ErrBadInput) {
		all = append(all, err)
	} else if err != nil && !errors.Is(err, errRefusals) {
		all = append([]error{err}, all...)
	}
	if len(all) == 0 {
		return nil
	}
	for _, other := range all[1:] {
		r.report.notice(ctx, FileRefused, "", "%v", other)
	}
	if len(all) > 1 {
		return fmt.Errorf("%w (and %d more refused)", all[0], len(all)-1)
	}
	return all[0]
}
