package loader

import (
	"cmp"
	"context"
	"fmt"

	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/decode"
	"github.com/lading-go/lading/internal/parts"
	"github.com/lading-go/lading/warehouse"
)

const groupBytes = 4 << 20

// A partWriter writes a commit's parts.
type partWriter struct {
	parts.Writer
	schema *parts.Schema
	books  *parts.Buffer // ledger entries, and rejects that the warehouse found
	group  parts.Group
}

func (c *commit) newPartWriter(emit func(warehouse.Part) error) (*partWriter, error) {
	schema, err := parts.NewSchema(c.req.Work, c.job.Options.Codec.parquet())
	if err != nil {
		return nil, err
	}
	return &partWriter{
		Writer: parts.Writer{
			Bytes: c.job.Options.PartBytes, GroupBytes: c.run.target.RowGroupBytes, Workers: c.job.Options.Workers,
			Create: c.run.scratch.create, Emit: emit,
		},
		schema: schema, books: schema.NewBuffer(),
	}, nil
}

// flushBooks writes the bookkeeping rows once they take at least this many bytes.
func (w *partWriter) flushBooks(bytes int) error {
	if w.books.Size() < bytes {
		return nil
	}
	w.books.Encode(&w.group)
	return w.Append(&w.group)
}

// finishParts makes the checks that need the totals, before the last part is staged.
func (c *commit) finishParts(ctx context.Context, w *partWriter) error {
	if err := cmp.Or(c.checkCopies(), c.checkRejectShare(), c.checkEmpty(), c.settlePeriods(ctx, w), c.coverDays()); err != nil {
		return err
	}
	c.finishGuards()
	for _, f := range c.in.unread {
		if err := c.record(w, f.unchanged(), nil); err != nil {
			return err
		}
	}
	if err := w.flushBooks(1); err != nil {
		return err
	}
	return w.Flush()
}

func (c *commit) checkEmpty() error {
	if c.req.Table.Rule.Traits().RemovesAll && c.req.Rows == 0 && !c.job.Table.AllowEmpty {
		return refuse(ErrShrink, "", "the input has no rows, so rule replace would empty %s; set allow_empty if that is meant", c.job.Table.Name)
	}
	return nil
}

// encode turns the commit's files into parts.
func (c *commit) encode(ctx context.Context, w *partWriter) error {
	encoding := c.encoding(w.schema, func(report decode.FileReport) error {
		if err := c.fileRead(ctx, report); err != nil {
			return err
		}
		return c.recordRead(w, report.Index)
	})
	encoding.Group, encoding.FindRepeats = w.Append, len(c.req.Table.Keys) > 0 && c.req.Table.Rule.Traits().Deduplicates
	if err := c.decode(ctx, encoding); err != nil {
		return err
	}
	for _, order := range c.repeats {
		w.books.AddRepeat(order)
		if err := w.flushBooks(groupBytes); err != nil {
			return err
		}
	}
	return c.finishParts(ctx, w)
}

func (c *commit) encoding(schema *parts.Schema, fileDone func(decode.FileReport) error) decode.Encoding {
	return decode.Encoding{
		Config: c.decoding(), Schema: schema, Began: c.req.Began,
		Reject:   func(row *warehouse.RowError) error { return c.reject(row, 1) },
		FileDone: fileDone, Progress: c.report.advance, Growth: c.allowedGrowth(),
	}
}

func (c *commit) decode(ctx context.Context, encoding decode.Encoding) error {
	return c.report.step(ctx, StepEncode, func(ctx context.Context) error {
		encoding.Currencies = c.knownCurrencies()
		totals, err := encoding.Run(ctx, c.files)
		c.req.Rows, c.req.Rejects, c.req.Rejected, c.req.Kept, c.req.Absent = totals.Rows, totals.Rejects, totals.Rejects, totals.Kept, totals.Absent
		c.req.Filtered, c.req.ChildRows, c.req.AbsentLists, c.versions = totals.Filtered, totals.Children, totals.AbsentLists, totals.Versions
		c.req.Numbered, c.req.RepeatsListed, c.req.Repeats, c.repeats = true, totals.RepeatsListed, int64(len(totals.Repeats)), totals.Repeats
		c.currencies = totals.Currencies
		c.guardVersions(totals.CutVersions)
		if err == nil && totals.Rows > 0 && len(c.req.Table.Columns) == 0 {
			return blame.Input(fmt.Errorf("the records have no fields from which to infer the columns of %s", c.job.Table.Name))
		}
		return err
	})
}
