package loader

import (
	"maps"
	"slices"
	"time"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/warehouse"
)

// An input is what one commit takes from the source.
type input struct {
	batches []batch    // with only the files to read
	unread  []*pending // to record without reading, as when only a file's version or id changed
	cursor  string
	meta    map[string]string
	inPlace bool
	ledger  ledger // as a replacing rule found it
	whole   bool   // it commits as one, or not at all

	ahead     []batch // that are known to follow it, in later commits
	continues bool    // it was cut before the source came to its end
	overlaps  bool    // the next may be read while it merges

	covers     []time.Time // the days that it is complete for, if the source says
	onlyCursor bool        // it leaves the target alone, whatever the rule

	// What it was built on, beside its files' entries.
	followsCursor bool
	overtakes     int // the run's, when the oldest of those entries was looked up

	count   int // of files
	bytes   int64
	opened  time.Time
	copies  int // how many of the run's copies of transient files are done with after it
	screens int
	growth  *growth
}

// A batch is the source's, with a pending for each of its files.
type batch struct {
	warehouse.Batch
	files  []*pending
	copies int // how many the run had made of transient files, with this batch's
}

func withFiles(b warehouse.Batch, files []*pending) batch {
	b.Files = each.Map(files, func(f *pending) warehouse.File { return f.File })
	return batch{Batch: b, files: files}
}

func (r *run) newInput() *input { return &input{overtakes: r.overtakes, growth: newGrowth()} }

func (in *input) isEmpty() bool { return in.opened.IsZero() }

// open makes the input worth a commit.
func (in *input) open() {
	if in.isEmpty() {
		in.opened = time.Now()
	}
}

// takes reports whether a batch can share this commit.
func (in *input) takes(b warehouse.Batch) bool {
	return in.count == 0 && in.cursor == "" || maps.Equal(in.meta, b.Meta) && (in.count == 0 || len(b.Files) == 0 || in.inPlace == isInPlace(b))
}

func (in *input) add(b batch) {
	if in.open(); b.Cursor != "" {
		in.cursor = b.Cursor
	}
	if len(b.Meta) > 0 && in.meta == nil {
		in.meta = map[string]string{}
	}
	maps.Copy(in.meta, b.Meta)
	in.followsCursor = in.followsCursor || !b.Pushed
	if len(b.Files) == 0 {
		return
	}
	in.batches, in.count = append(in.batches, b), in.count+len(b.Files)
	if in.inPlace = isInPlace(b.Batch); !in.inPlace {
		for _, file := range b.Files {
			in.bytes += file.Size
		}
	}
}

func (in *input) files() []*pending { return filesIn(in.batches...) }

func filesIn(batches ...batch) (all []*pending) {
	for _, b := range batches {
		all = append(all, b.files...)
	}
	return all
}

// orderedIn returns the files whose names may place them among others.
func orderedIn(batches ...batch) []*pending {
	return slices.DeleteFunc(filesIn(batches...), func(f *pending) bool { return !f.ordered })
}

// remove takes files out.
func (in *input) remove(unwanted func(*pending) bool) {
	batches, cursor := in.batches, in.cursor
	in.batches, in.count, in.bytes = nil, 0, 0
	for _, b := range batches {
		in.add(withFiles(b.Batch, slices.DeleteFunc(slices.Clone(b.files), unwanted)))
	}
	in.cursor = cursor
}

// split parts an input before some of its batches. What is not in a batch goes with the last part.
func (in *input) split(before ...int) (parts []*input) {
	for i, b := range in.batches {
		if i == 0 || slices.Contains(before, i) {
			if len(parts) > 0 {
				parts[len(parts)-1].ahead = slices.Concat(in.batches[i:], in.ahead)
			}
			parts = append(parts, &input{overtakes: in.overtakes, followsCursor: in.followsCursor, screens: in.screens, growth: newGrowth()})
		}
		parts[len(parts)-1].add(b)
	}
	last := parts[len(parts)-1]
	last.cursor, last.unread, last.ahead, last.continues = in.cursor, in.unread, in.ahead, in.continues
	return parts
}

// batchOf returns the index of the first batch with such a file, or -1.
func (in *input) batchOf(test func(*pending) bool) int {
	return slices.IndexFunc(in.batches, func(b batch) bool { return slices.ContainsFunc(b.files, test) })
}

func (in *input) isFull(o Options) bool {
	return !in.isEmpty() && (in.isLarge(o) || time.Since(in.opened) >= o.CommitAge)
}

func (in *input) isLarge(o Options) bool {
	return in.bytes >= o.CommitBytes || max(in.count, len(in.unread)-1) >= o.CommitFiles
}

func isInPlace(b warehouse.Batch) bool { return len(b.Files) > 0 && b.Files[0].InPlace != nil }
