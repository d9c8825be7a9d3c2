package loader

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/records"
	"github.com/lading-go/lading/internal/series"
	"github.com/lading-go/lading/warehouse"
)

// errCopies stops a commit that has met a content twice, until its files are screened.
var errCopies = errors.New("a file has the content of another")

// keepsLast reports whether the rule lets any row overwrite a stored one, so that order is all.
func (r *run) keepsLast() bool {
	return r.job.Table.Rule.Traits().Updates && len(r.job.Table.Version) == 0
}

// fearsCopies reports whether loading a content a second time can repeat or revert rows.
func (r *run) fearsCopies() bool { return r.appends() || r.keepsLast() }

// screens reports whether two files of one commit can.
func (r *run) screens() bool { return r.fearsCopies() || len(r.job.Table.Keys) == 0 }

// kin returns the entries under other ids that may be this very file's.
func (r *run) kin(f *pending, l ledger) []entry {
	candidates := slices.Concat(l.find(warehouse.ByIdentity, f.Identity), l.find(warehouse.ByName, series.Name(f.ID)), r.catalog.inherited[series.Name(f.ID)])
	return slices.DeleteFunc(candidates, func(e entry) bool { return !r.isOther(f, e) })
}

// isOther reports whether an entry is that of another id, whose rows the file would repeat.
func (r *run) isOther(f *pending, e entry) bool {
	return e.Rows != 0 && (e.File != f.ID || e.Stream != r.job.stream()) && r.meansTheSame(f.ID, e.File)
}

// recognise finds out, before it is decoded, whether a file was loaded under another id.
func (r *run) recognise(ctx context.Context, f *pending, l ledger) error {
	for _, e := range r.kin(f, l) {
		sameInode, named := f.Identity != "" && f.Identity == e.Identity, r.isNamedAs(f, e)
		renamed := sameInode && r.appends() && !r.catalog.names.Same(f.ID, e.File) // as a log is, and then perhaps longer
		if f.loadedLines > 0 && e.Bytes <= f.was.Bytes || !r.isUntouched(f, e) && !renamed && (!named || f.change == changed && r.keepsLast()) {
			continue
		}
		whole, err := r.follows(ctx, f, e)
		if err != nil || whole {
			f.change, f.loadedLines, r.catalog.moves[moveOf(e.File, f.ID)] = moved, 0, true
			return err
		}
		if f.was.File == "" && f.change == unseen && named && (sameInode || !r.appends() && r.catalog.listed[e.File] == nil && series.Beside(f.ID, e.File)) {
			f.was = e // it was moved and edited
		}
		if f.recogniseUnpacked(e); f.change == moved {
			break
		}
	}
	return nil
}

// isUntouched reports whether the file system knows a file for the one that an entry was made of.
func (r *run) isUntouched(f *pending, e entry) bool {
	if f.Modified.IsZero() || unixNanos(f.Modified) != e.Modified || f.Version == "" {
		return false
	}
	if f.Identity != "" && e.Identity != "" {
		return f.Identity == e.Identity
	}
	// Object stores keep seconds, in which one upload writes many files.
	return f.Modified.Nanosecond() != 0 && r.catalog.listed[e.File] == nil && !r.catalog.names.Same(f.ID, e.File)
}

// isNamedAs reports whether a file has an entry's name, and is not plainly another one.
func (r *run) isNamedAs(f *pending, e entry) bool {
	if !series.SameName(f.ID, e.File) {
		return false
	}
	if e.Stream != r.job.stream() {
		return f.Identity == "" || e.Identity == "" || f.Identity == e.Identity
	}
	return r.catalog.listed[e.File] == nil || series.Beside(f.ID, e.File)
}

// meansTheSame reports whether two ids give their rows the same values.
func (r *run) meansTheSame(a, b string) bool {
	if !slices.Equal(binding.Folders(a), binding.Folders(b)) {
		return false
	}
	table := warehouse.Table{Columns: slices.DeleteFunc(slices.Clone(r.job.Table.Columns), func(c warehouse.Column) bool { return c.Fill != warehouse.PathPart })}
	return !slices.ContainsFunc(binding.New(table).Wants, func(w binding.Want) bool {
		x, _ := w.FillText(binding.Origin{File: a})
		y, _ := w.FillText(binding.Origin{File: b})
		return x != y
	})
}

// screen judges each file of an input whose content has come before, in the ledger or in the input.
// It is the slow way, for a commit that has met a copy or has failed, and reports whether it found one.
func (r *run) screen(ctx context.Context, in *input) (found bool, err error) {
	files := slices.DeleteFunc(in.files(), func(f *pending) bool { return f.Untracked || f.noCopy && r.fearsCopies() })
	var questions []question
	for _, f := range files {
		if err := r.sumUp(ctx, f); err != nil {
			return false, err
		}
		for _, digest := range []string{f.sum.Content, f.sum.Stored} {
			if r.fearsCopies() && digest != "" {
				questions = append(questions, question{values: map[warehouse.LedgerKey]string{warehouse.ByContent: digest}})
			}
		}
	}
	l, err := r.lookUp(ctx, questions, warehouse.ByContent)
	if err != nil {
		return false, err
	}
	for _, f := range files {
		f.screened, f.screenedAt = true, l.head
		originals := slices.Concat(likeliest(f, l.find(warehouse.ByContent, f.sum.Content)), likeliest(f, l.find(warehouse.ByContent, f.sum.Stored)))
		if f.refusal == nil && r.judge(f, originals) {
			found = true
		}
		if key := (searchKey{warehouse.ByContent, f.sum.Content}); f.change != moved && f.rows > 0 && key.value != "" {
			e := r.entryOf(f)
			e.Name = series.Name(e.File)
			l.byKey[key] = append(l.byKey[key], e)
		}
	}
	// The files that were loaded under other ids are only recorded as they are now.
	for _, f := range in.files() {
		if f.change == moved {
			r.skip(ctx, in, f)
		}
	}
	in.remove(func(f *pending) bool { return f.change == moved })
	return found, nil
}

// likeliest thins out the entries of a content that very many files have, to those that may be the file's own
// and the first and last few.
func likeliest(f *pending, originals []entry) (kept []entry) {
	const few = 8
	name := series.Name(f.ID)
	for i := range originals {
		if e := &originals[i]; i < few || i >= len(originals)-few || e.Name == "" || e.Name == name || f.Identity != "" && e.Identity == f.Identity {
			kept = append(kept, *e)
		}
	}
	return kept
}

func (r *run) sumUp(ctx context.Context, f *pending) error {
	if f.InPlace != nil {
		f.sum = records.Sum{Stored: f.Digest, Content: checksum(f.Digest)}
	}
	if f.InPlace != nil || f.sum.Content != "" {
		return nil
	}
	return r.report.step(ctx, StepVerify, func(ctx context.Context) error {
		sum, err := records.SumOf(ctx, f.File)
		if err == nil {
			f.sum = sum
		} else if errors.Is(blame.Input(err), warehouse.ErrBadInput) {
			return nil // a damaged file is for its commit to refuse
		}
		return err
	})
}

// judge decides about a file, given the entries that have its content. It reports whether the file is
// not simply to be loaded.
func (r *run) judge(f *pending, originals []entry) bool {
	others := slices.DeleteFunc(slices.Clone(originals), func(e entry) bool { return !r.isOther(f, e) })
	if len(others) == 0 {
		return false
	}
	skips := func(test func(entry) bool) bool {
		i := slices.IndexFunc(others, test)
		if i >= 0 {
			f.change, f.was = moved, others[i]
		}
		return i >= 0
	}
	// A file that is overwritten in place may go back to what it was, and so may a series of snapshots.
	returns := r.keepsLast() && f.change == changed && f.entry.Origin == "" && slices.ContainsFunc(originals, func(e entry) bool { return e.File == f.ID })
	table, original := r.job.Table, others[0].File
	switch {
	case skips(func(e entry) bool { return r.isUntouched(f, e) }):
	case returns:
		return false
	case skips(func(e entry) bool { return r.isNamedAs(f, e) || r.isRotated(f, e) }):
	case r.keepsLast() && r.isNext(f), table.Rule.Traits().RemovesPeriods && r.catalog.names.Same(f.ID, original) && table.Copies != warehouse.SkipCopies:
		return false
	case table.Copies == warehouse.LoadCopies || r.appends() && table.AllowReappend:
		return false
	case skips(func(e entry) bool {
		return table.Copies == warehouse.SkipCopies || e.File != f.ID && series.Duplicates(f.ID, e.File)
	}):
	case r.keepsLast():
		f.apart, f.doubt = true, refuse(ErrCopy, f.ID, "%s: it has the content of %s, and would undo what was loaded since; set copies to skip or load", f.ID, original)
	default:
		f.refusal = refuse(ErrCopy, f.ID, "%s: it has the content of %s%s, so loading it would repeat those rows; set copies to skip or load", f.ID, original, r.inStream(others[0]))
	}
	return true
}

func (r *run) inStream(e entry) string {
	if e.Stream == r.job.stream() {
		return ""
	}
	return fmt.Sprintf(" in stream %q", e.Stream)
}

// isNext reports whether a file follows an earlier one of its series, and none that was loaded is later.
func (r *run) isNext(f *pending) bool {
	names := &r.catalog.names
	if newest := r.catalog.newest[names.Key(f.ID)]; newest != "" {
		return names.Compare(f.ID, newest) >= 0
	}
	for id := range r.catalog.listed {
		if names.Same(f.ID, id) && names.Compare(id, f.ID) < 0 {
			return true
		}
	}
	return false
}

func (r *run) skip(ctx context.Context, in *input, f *pending) {
	r.report.result.FilesSkipped++
	if f.change == moved {
		r.catalog.names.Join(f.ID, f.was.place())
		r.report.notice(ctx, FileMoved, f.ID, "skipped, as its content was loaded under another name")
		in.open()
	}
	if f.change == moved || f.change == touched && len(in.unread) < r.job.Options.CommitFiles {
		in.unread = append(in.unread, f)
	}
}

// checkCopies stops a commit in which two files that were not screened have one content.
func (c *commit) checkCopies() error {
	seen := map[string]bool{}
	for _, f := range c.pendings {
		if !c.run.screens() || f.Untracked || f.rows == 0 || f.sum.Content == "" {
			continue
		}
		if seen[f.sum.Content] && !f.screened && (!f.noCopy || !c.run.fearsCopies()) {
			return errCopies
		}
		seen[f.sum.Content] = true
	}
	return nil
}
