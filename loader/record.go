package loader

import (
	"cmp"
	"context"
	"slices"

	"github.com/lading-go/lading/internal/decode"
	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/internal/series"
	"github.com/lading-go/lading/warehouse"
)

// fileRead compares a file with what its source promised and the table remembers, and reports what
// was unusual about it.
func (c *commit) fileRead(ctx context.Context, report decode.FileReport) error {
	f := c.pendings[report.Index]
	f.sum, f.rows, f.dayRows = report.Sum, report.Rows+report.Loaded, report.DayRows
	c.fileDays[report.Index], c.unlined[report.Index] = report.Days, report.Unlined
	c.req.Days = append(c.req.Days, report.Days...)
	if f.loadedLines > 0 && report.Loaded != f.was.Rows {
		return f.appendedBefore()
	}
	miscounted := checkRows(f.File, f.rows)
	if report.Totals > 0 {
		c.report.notice(ctx, TotalsSkipped, f.ID, "rows of totals are left out, and counted as filtered; set totals to keep if they are data")
		if checkRows(f.File, f.rows-report.Totals) == nil { // a manifest may not count them either
			miscounted = nil
		}
	}
	if err := cmp.Or(checkDigest(f.File, report.Sum.Stored), miscounted, c.checkEmptied(f)); err != nil {
		return err
	}
	for _, finding := range report.Detected {
		c.report.notice(ctx, FormatDetected, f.ID, "detected %s", finding)
	}
	if f.rows == 0 && !f.Untracked {
		c.report.notice(ctx, FileEmpty, f.ID, "no rows")
	}
	return c.fileBound(ctx, f, report)
}

// fileBound is what typed and in-place loads have in common.
func (c *commit) fileBound(ctx context.Context, f *pending, report decode.FileReport) error {
	c.filesRead++
	c.rejects.fileDone(f.ID, report.Rejected, report.Rows, c.job.MaxRejectShare)
	c.guardTwins(f, report)
	if report.Rows == 0 {
		return nil
	}
	ignored := slices.DeleteFunc(slices.Clone(report.Ignored), func(field string) bool { return names.Find(c.job.Table.Version, field) >= 0 })
	for _, field := range ignored {
		c.report.notice(ctx, FieldIgnored, f.ID, "field %q has no column, and is ignored", field)
	}
	for _, column := range report.Missing {
		if !c.job.Table.Partial {
			c.report.notice(ctx, ColumnMissing, f.ID, "column %s has no field, and is NULL", column)
		}
	}
	return c.checkRenames(f, report, ignored)
}

func checkRows(file warehouse.File, rows int64) error {
	if file.Rows != nil && *file.Rows != rows {
		return refuse(warehouse.ErrBadInput, file.ID, "%s: its row count is %d, and its source says %d; nothing was merged", file.ID, rows, *file.Rows)
	}
	return nil
}

// entryOf returns the entry of a file that has been read.
func (r *run) entryOf(f *pending) entry {
	e := entry{
		warehouse.LedgerEntry{File: f.ID, Stream: r.job.stream(), Version: f.Version, Digest: f.sum.Stored, Rows: f.rows, Content: f.sum.Content, Identity: f.Identity},
		details{Bytes: f.sum.Bytes, Modified: unixNanos(f.Modified)},
	}
	if f.place() != f.ID {
		e.Origin = f.place()
	}
	return e
}

// recordRead adds the ledger entry of one of the commit's files. An empty push leaves none.
func (c *commit) recordRead(w *partWriter, index int) error {
	f := c.pendings[index]
	if f.Untracked || f.isPush && f.rows == 0 {
		return nil
	}
	c.pickRejects(w, f)
	e := c.run.entryOf(f)
	if c.job.Table.Rule.Traits().RemovesPeriods {
		e.Days = runsOf(c.fileDays[index], warehouse.Day)
	}
	var after *int64
	if c.run.fearsCopies() && !f.noCopy && f.rows != 0 && e.Content != "" {
		after, c.req.Guards.NoCopies = new(max(f.screenedAt, c.run.state.LastStartOver)), true
	}
	return c.record(w, e, after)
}

func (c *commit) record(w *partWriter, e entry, after *int64) error {
	known := &c.run.catalog.names
	e.Name, e.Series = series.Name(e.File), known.Key(e.File)
	e.Newest, e.Excluded = c.newest[e.Series], known.Excluded(e.File)
	c.req.Files++
	w.books.AddFile(e.stored(), after)
	return w.flushBooks(groupBytes)
}

// advanceSeries works out the last id of each of the commit's series, which all their entries carry so
// that the latest entry tells it.
func (c *commit) advanceSeries() {
	catalog := &c.run.catalog
	var ids []string
	for _, f := range slices.Concat(c.pendings, c.in.unread) {
		if key := catalog.names.Key(f.ID); key != "" && !f.Untracked {
			if ids = append(ids, f.ID); !c.req.Table.Rule.Traits().RemovesAll {
				ids = append(ids, cmp.Or(catalog.newest[key], f.ID))
			}
		}
	}
	c.newest = map[string]string{}
	catalog.advance(c.newest, ids)
}
