package loader

import (
	"cmp"
	"context"
	"maps"
	"time"

	"github.com/lading-go/lading/internal/decode"
	"github.com/lading-go/lading/warehouse"
)

// A commit is one transaction in the making.
type commit struct {
	run    *run
	job    *Job
	report *reporter
	in     *input
	rest   []*input               // split off, for the next commit
	req    warehouse.MergeRequest // filled in as the steps go

	files    []decode.File
	pendings []*pending // of the files
	fileDays map[int][]time.Time
	unlined  map[int]bool
	newest   map[string]string // of each series, with this commit

	added           []warehouse.Column // that the target lacks
	brought         []string           // that it lacked, although it had rows
	filled, ignored map[string]bool    // as in a definition
	currencies      map[string]string  // by column
	repeats         []int64
	versions        *warehouse.Span
	redefines       bool // and does nothing else

	growth    *growth                         // of the input
	untyped   []string                        // columns that have had only NULLs, and wait for their first value
	widenings map[string][]warehouse.Widening // that were found possible, by table

	erased     []decode.Erased
	erasures   []warehouse.Erasure // the same, for the warehouse
	rejects    rejectCount         // of the run, with this commit
	untold     *warehouse.RowError
	filesRead  int
	carry      carry
	sizes      []int64     // as in commitDetails
	hasLanding bool        // or may have
	merging    chan merged // while an attempt runs beside the run
}

func (r *run) emptyCommit() *commit {
	began := time.Now().UTC().Truncate(time.Microsecond)
	work := warehouse.Work{Table: r.job.Table, Commit: warehouse.NewCommitID(began), Began: began}
	return &commit{
		run: r, job: &r.job, report: r.report, rejects: r.rejects, req: warehouse.MergeRequest{Work: work, Head: r.state.Head},
		fileDays: map[int][]time.Time{}, unlined: map[int]bool{}, filled: map[string]bool{}, ignored: map[string]bool{},
		growth: newGrowth(),
	}
}

// newCommit verifies the files and settles the columns. It writes nothing.
func (r *run) newCommit(ctx context.Context, in *input) (*commit, error) {
	c := r.emptyCommit()
	c.in, c.req.Stream, c.req.Cursor, c.req.Meta = in, r.job.stream(), in.cursor, in.meta
	if c.growth = in.growth; in.onlyCursor {
		c.req.Table = warehouse.Table{Name: c.job.Table.Name, Rule: warehouse.Append}
		return c, nil
	}
	for _, f := range in.files() {
		c.files = append(c.files, decode.File{File: f.File, Batch: c.batchID(f.batchID), LoadedLines: f.loadedLines})
	}
	if err := inSequence(ctx, c.verify, c.settleColumns, c.settleChildren, c.settleTypes, c.heedErasures); err != nil {
		return nil, err
	}
	c.pendings = c.in.files()
	c.advanceSeries()
	c.guard()
	return c, nil
}

func (c *commit) decoding() decode.Config {
	return decode.Config{
		Table: c.req.Table, Format: c.job.Format, Workers: c.job.Options.Workers,
		MaxRecordBytes: c.job.Options.MaxRecordBytes, TempDir: c.run.scratch.dir, Declared: c.run.declared, MayLack: c.newerColumns(),
		DeclaredInChildren: c.run.declaredInChildren, Hook: c.job.hook(), MaskKey: c.job.MaskKey, Shaping: c.job.shapingPrint(), Erased: c.erased, RoundsJSON: c.run.target.RoundsJSON,
	}
}

// done adds the commit's files and rejects to the run's.
func (c *commit) done() {
	c.passOn()
	c.report.result.Files += c.filesRead
	c.report.result.Rejects = c.rejects.shown
}

// passOn gives the next commit what this one has learnt of the input.
func (c *commit) passOn() {
	maps.Copy(c.run.catalog.newest, c.newest)
	c.run.carry, c.run.rejects = c.carry, c.rejects
	c.run.rejects.worst = ""
}

// clean cannot fail a commit: what it leaves is swept by a later run.
func (c *commit) clean(ctx context.Context) {
	if !c.hasLanding || c.merging != nil {
		return
	}
	req := warehouse.CleanRequest{Work: c.req.Work}
	if !c.run.swept {
		req.SweepBefore, c.run.swept = c.req.Began.Add(-c.job.Options.SweepAge), true
	}
	c.run.cleanUp(ctx, "leftovers", func(ctx context.Context) error { return c.run.wh.Clean(ctx, req) })
}

// cleanUp removes something, even when the run is cancelled.
func (r *run) cleanUp(ctx context.Context, what string, remove func(context.Context) error) {
	ctx, cancel := afterwards(ctx)
	defer cancel()
	if err := r.call(ctx, StepClean, remove); err != nil {
		r.report.notice(ctx, CleanupFailed, "", "%s remain for a later run to sweep: %v", what, err)
	}
}

func (c *commit) batchID(given string) string { return cmp.Or(given, string(c.req.Commit)) }
