package loader

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/decode"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/keydigest"
	"github.com/lading-go/lading/warehouse"
)

// ReplayOptions are those of [Replay].
type ReplayOptions struct {
	RepairOptions

	// Header is the header line, as the files have it, of CSV rejects that were stored without theirs:
	// those of in-place loads, and of format version 1.
	Header string
}

// Replay runs open rejects through the job's spec, format and hook as they are today: those of its
// stream, which it need not name if the table has only one. It needs no source. Rejects that load are closed, and
// those that are still bad stay open and count as rejected, whatever MaxRejects is. Of the
// job's checks, Min, Max and Allowed apply.
//
// A replayed row never overwrites a newer one. Where no version says which is newer, a load closes the
// rejects whose keys it brings. Rejects that could not take part in that, since their keys were
// unreadable or their file came late, only add keys, in a commit of their own.
func Replay(ctx context.Context, wh warehouse.Warehouse, job Job, options ReplayOptions) (RepairResult, error) {
	return withRepair(ctx, wh, job, warehouse.Replay, options.RepairOptions, func(ctx context.Context, r repair) error {
		if err := r.job.Checks.supportedBy(wh); err != nil {
			return err
		}
		if err := r.begin(ctx); err != nil {
			return err
		}
		if err := r.job.checkShaping(false); err != nil {
			return fmt.Errorf("%w: table %s: %w", warehouse.ErrInvalidSpec, r.job.Table.Name, err)
		}
		placed, unplaced, err := r.openRejects(ctx, options.Header)
		if err == nil {
			err = r.replay(ctx, placed, false)
		}
		if err == nil {
			err = r.replay(ctx, unplaced, true)
		}
		return err
	})
}

// joinReplacer gives a job that replaces the table the stream that last did, since a replay takes nothing over.
func (r *run) joinReplacer() {
	if defined, err := r.parseDefinition(r.state); err == nil && defined.isTakenOver(&r.job) {
		r.job.Stream = defined.Replacer
	}
}

// A replayed is an open reject, as a file.
type replayed struct {
	warehouse.Reject
	details decode.RejectDetails
	file    decode.File
}

// openRejects returns those that can be read, oldest first. The unplaced ones may be older than a stored row.
func (r repair) openRejects(ctx context.Context, header string) (placed, unplaced []replayed, _ error) {
	rejects, err := readAll(ctx, r.run, r.books.Rejects, warehouse.HistoryRequest{Stream: r.job.Stream, Open: true, Before: r.state.Head + 1})
	if err != nil || len(rejects) == 0 {
		return nil, nil, err
	}
	commits, err := r.commitsFrom(ctx, r.state.LastStartOver+1)
	if err != nil {
		return nil, nil, err
	}
	late, streams := map[int64]bool{}, map[string]bool{}
	for _, commit := range undoable(commits) {
		if late[commit.Number] = detailsOf(commit).Late; commit.Read > 0 {
			streams[commit.Stream] = true
		}
	}
	table, newest := r.job.Table, map[string]int64{}
	overwrites := len(keysOf(table)) > 0 && len(table.Version) == 0 && (table.Rule.Traits().Updates || table.Rule.Replaces())
	for _, reject := range rejects {
		id := keydigest.OfReject(reject)
		if newest[id] = max(newest[id], reject.Commit); newest[id] != reject.Commit { // format version 1 stored it with each reload
			continue
		}
		next, readable := replayed{Reject: reject, details: detailsOfReject(reject, header)}, false
		next.file, readable = next.details.File(reject, r.job.Format)
		mayBeOld := overwrites && (reject.KeyDigest == "" || reject.Commit < r.defined.Rekeyed || late[reject.Commit])
		switch {
		case len(streams) > 1 && reject.Stream != r.job.stream():
			r.report.notice(ctx, RejectsLeft, reject.File, "a reject stays open, since its stream may have another spec; replay stream %q by name", reject.Stream)
		case !readable && reject.Details == "" && reject.Raw != "":
			r.report.notice(ctx, RejectsLeft, reject.File, "a reject stays open, since it was stored without its header; give the replay that line, or reload the file")
		case !readable:
			r.report.notice(ctx, RejectsLeft, reject.File, "a reject stays open, since its text cannot be read without its file; reload that")
		case next.details.Form == decode.Shaped && next.details.Shaping != r.job.shapingPrint():
			r.report.notice(ctx, RejectsLeft, reject.File, "a reject stays open, since it was stored after other masks or another hook than the job has; reload the file")
		case mayBeOld && table.Delete.Column != "":
			r.report.notice(ctx, RejectsLeft, reject.File, "a reject stays open, since later input may have deleted its key; reload the file")
		case mayBeOld:
			unplaced = append(unplaced, next)
		default:
			placed = append(placed, next)
		}
	}
	oldestFirst := func(a, b replayed) int {
		return cmp.Or(cmp.Compare(a.Commit, b.Commit), cmp.Compare(a.details.Order, b.details.Order))
	}
	slices.SortStableFunc(placed, oldestFirst)
	slices.SortStableFunc(unplaced, oldestFirst)
	return placed, unplaced, nil
}

// detailsOfReject makes up for those that were not stored.
func detailsOfReject(reject warehouse.Reject, header string) decode.RejectDetails {
	switch {
	case reject.Details != "" || reject.Raw == "" || strings.Contains(reject.Raw, `\x`):
		return decode.ReadDetails(reject)
	case strings.HasPrefix(reject.Raw, `{`) && header == "":
		return decode.RejectDetails{Form: decode.AsRead, Syntax: warehouse.Format{Kind: warehouse.JSONFile, Records: "$"}}
	case header != "":
		return decode.RejectDetails{Form: decode.AsRead, Header: header, Syntax: warehouse.Format{Kind: warehouse.CSVFile, Header: warehouse.FirstRowHeader}}
	}
	return decode.RejectDetails{}
}

// replay commits the rejects that load.
func (r repair) replay(ctx context.Context, rejects []replayed, onlyAdds bool) error {
	if len(rejects) == 0 {
		return nil
	}
	g := newGrowth()
	defer r.report.keepDraft(newDraft())()
	return r.withGrowth(ctx, g, func() error { return r.replayOnce(ctx, rejects, onlyAdds, g) })
}

func (r repair) replayOnce(ctx context.Context, rejects []replayed, onlyAdds bool, g *growth) error {
	c, err := r.newReplay(ctx, rejects, onlyAdds, g)
	if err != nil {
		return err
	}
	if rejects, err = r.withoutSwapped(ctx, c, rejects); err != nil || len(rejects) == 0 {
		return err
	}
	defer c.clean(ctx)
	var closed []warehouse.Reject
	err = c.landWith(ctx, func(ctx context.Context, w *partWriter) (err error) {
		if closed, err = c.encodeRejects(ctx, w, rejects); err != nil {
			return err
		}
		return c.pick(w, each.Map(closed, keydigest.OfReject))
	})
	switch {
	case err != nil:
		return err
	case len(closed) == 0:
		r.report.result.Counts = r.report.result.Plus(warehouse.Counts{Read: c.req.Rejected, Rejected: c.req.Rejected})
	default:
		if err := c.checkReplayed(ctx); err != nil {
			return err
		}
		if err := r.commit(ctx, c); err != nil {
			return err
		}
	}
	r.result.RejectsClosed += int64(len(closed))
	c.done()
	return nil
}

func (r repair) newReplay(ctx context.Context, rejects []replayed, onlyAdds bool, g *growth) (*commit, error) {
	c, job := r.emptyCommit(), r.job
	job.Format, job.MaxRejects = warehouse.Format{}, 1<<62 // each reject has its own format
	c.job, c.in, c.req.Stream, c.req.Repair.Kind = &job, r.newInput(), cmp.Or(job.Stream, rejects[0].Stream), warehouse.Replay
	c.in.whole, c.growth = true, g
	// The other forms have no field that is not a column.
	c.files = c.filesOf(slices.DeleteFunc(slices.Clone(rejects), func(reject replayed) bool { return reject.details.Form != decode.AsRead }))
	if err := inSequence(ctx, c.settleColumns, c.settleChildren, c.settleTypes); err != nil {
		return nil, err
	}
	c.files = c.filesOf(rejects)
	if err := c.heedErasures(ctx); err != nil {
		return nil, err
	}
	switch table := &c.req.Table; {
	case onlyAdds:
		table.Rule, table.Update, table.Partial = warehouse.InsertOnly, nil, false
	case table.Rule.Replaces() && len(table.Keys) > 0:
		table.Rule, table.AllowMissing = warehouse.Upsert, true
	case table.Rule.Replaces():
		table.Rule = warehouse.Append
	}
	c.guard()
	return c, nil
}

// checkReplayed holds the landed rows to the job's bounds and allowed values.
func (c *commit) checkReplayed(ctx context.Context) error {
	if !c.job.Checks.judgesDeliveries() || c.job.SkipChecks {
		return nil
	}
	tests, found, err := c.countLanded(ctx)
	if err != nil {
		return err
	}
	all := &delivery{picked: make([]warehouse.Picked, len(tests))}
	for _, part := range found {
		all.add(nil, part)
	}
	return c.judgeValues(all, tests)
}

func (c *commit) filesOf(rejects []replayed) (files []decode.File) {
	for _, reject := range rejects {
		reject.file.Batch = string(c.req.Commit)
		files = append(files, reject.file)
	}
	return files
}

// readRejects reads each run of rejects of one form as that form needs.
func (c *commit) readRejects(ctx context.Context, encoding decode.Encoding, rejects []replayed) (all []decode.Totals, _ error) {
	for start, end := 0, 0; start < len(rejects); start = end {
		for end < len(rejects) && rejects[end].details.Form == rejects[start].details.Form {
			end++
		}
		next := encoding
		next.Config = encoding.Reading(rejects[start].details.Form)
		next.FirstFile = start
		totals, err := next.Run(ctx, c.filesOf(rejects[start:end]))
		if err != nil {
			return nil, err
		}
		all = append(all, totals)
	}
	return all, nil
}

// encodeRejects returns those to close: each that loads or is filtered, and older ones with its keys.
func (c *commit) encodeRejects(ctx context.Context, w *partWriter, rejects []replayed) (closed []warehouse.Reject, _ error) {
	req, bad := &c.req, make([]bool, len(rejects))
	encoding := c.encoding(w.schema, func(report decode.FileReport) error {
		bad[report.Index] = report.Rejected > 0 || report.Rows == 0
		req.Days = append(req.Days, report.Days...)
		return nil
	})
	encoding.Group = w.Append
	all, err := c.readRejects(ctx, encoding, rejects)
	if err != nil {
		return nil, err
	}
	for _, totals := range all {
		req.Rows, req.Rejected, req.Filtered = req.Rows+totals.Rows, req.Rejected+totals.Rejects, req.Filtered+totals.Filtered
		req.ChildRows, req.AbsentLists = req.ChildRows+totals.Children, req.AbsentLists || totals.AbsentLists
		req.Absent = distinct(req.Absent, totals.Absent)
	}
	c.finishGuards()
	lastWins, loaded := len(keysOf(req.Table)) > 0 && len(req.Table.Version) == 0, map[string]bool{}
	for i, reject := range slices.Backward(rejects) {
		if !bad[i] || loaded[reject.KeyDigest] {
			closed = append(closed, reject.Reject)
			loaded[reject.KeyDigest] = lastWins && reject.KeyDigest != ""
		}
	}
	return closed, nil
}
