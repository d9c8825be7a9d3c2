package loader

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"github.com/lading-go/lading/internal/decode"
	"github.com/lading-go/lading/internal/records"
	"github.com/lading-go/lading/warehouse"
)

// loadInPlace has the warehouse read the files, and writes only the bookkeeping as parts.
func (c *commit) loadInPlace(ctx context.Context, w *partWriter) error {
	adapter, ok := c.run.wh.(warehouse.InPlaceLoader)
	if !ok {
		return fmt.Errorf("%w: this warehouse cannot read %s in place", warehouse.ErrInvalidSpec, c.files[0].InPlace.Location())
	}
	if err := c.prepareLanding(ctx); err != nil {
		return err
	}
	var landed warehouse.InPlaceLanded
	err := c.report.step(ctx, StepLoad, func(ctx context.Context) (err error) {
		landed, err = adapter.LoadInPlace(ctx, c.inPlaceRequest())
		return err
	})
	if err != nil {
		return fmt.Errorf("%s: %w", StepLoad, err)
	}
	if err := c.dropErased(ctx, &landed); err != nil {
		return err
	}
	return c.recordLanded(ctx, landed, w)
}

func (c *commit) recordLanded(ctx context.Context, landed warehouse.InPlaceLanded, w *partWriter) error {
	c.req.Rows, c.req.Days, c.req.Absent = landed.Rows, landed.Days, landed.Absent
	maps.Copy(c.fileDays, landed.FileDays)
	c.guardVersions(landed.CutVersions)
	index := 0
	for _, b := range c.in.batches {
		for _, f := range b.files {
			outcome, ok := landed.Files[f.ID]
			if !ok {
				return fmt.Errorf("%s: the warehouse did not say what became of it; nothing was merged", f.ID)
			}
			if err := c.fileLanded(ctx, w, b.Batch, index, outcome); err != nil {
				return err
			}
			index++
		}
	}
	return c.finishParts(ctx, w)
}

func (c *commit) fileLanded(ctx context.Context, w *partWriter, batch warehouse.Batch, index int, outcome warehouse.FileOutcome) error {
	f := c.pendings[index]
	first := cmp.Or(outcome.First, &warehouse.RowError{File: f.ID, Cause: "the warehouse gave no cause"})
	if len(c.erased) > 0 { // its keys are unknown
		decode.Redact(first)
	}
	if outcome.Skipped {
		if c.in.whole || batch.Snapshot || batch.Cursor != "" || len(batch.Files) > 1 && f.Rows != nil {
			return fmt.Errorf("%w; the warehouse skipped this file, and the others cannot commit without it", first)
		}
		c.report.notice(ctx, FileNotLoaded, f.ID, "skipped by the warehouse, and left for the next run: %s", first.Cause)
		return nil
	}
	if outcome.Rows >= 0 {
		if err := checkRows(f.File, outcome.Rows); err != nil {
			return err
		}
	}
	f.rows, f.sum = outcome.Rows, records.Sum{Stored: f.Digest, Content: checksum(f.Digest)}
	report := decode.FileReport{
		Rows: outcome.Rows, Rejected: outcome.Rejected, Days: c.fileDays[index], Ignored: outcome.Ignored, Missing: outcome.Missing, ByRecord: outcome.ByRecord,
	}
	if outcome.Rejected > 0 {
		if err := c.reject(first, outcome.Rejected); err != nil {
			return err
		}
		w.books.AddReject(first, 0, "", "")
		c.req.Rejects, c.req.Rejected, report.Untold = c.req.Rejects+1, c.req.Rejected+outcome.Rejected, first
	}
	if err := c.fileBound(ctx, f, report); err != nil {
		return err
	}
	return c.recordRead(w, index)
}

func (c *commit) inPlaceRequest() warehouse.InPlaceRequest {
	req := warehouse.InPlaceRequest{Work: c.req.Work, MayLack: c.newerColumns()}
	for _, b := range c.in.batches {
		b.ID = c.batchID(b.ID)
		req.Batches = append(req.Batches, b.Batch)
	}
	return req
}

// planInPlace returns the statements of an in-place load. Only the warehouse could count its rows, so
// the plan is that of one row in each file.
func (c *commit) planInPlace(ctx context.Context, planner warehouse.Planner, w *partWriter) ([]string, error) {
	adapter, ok := planner.(warehouse.InPlacePlanner)
	if !ok {
		return nil, fmt.Errorf("%w: this warehouse cannot plan to read %s in place", warehouse.ErrInvalidSpec, c.files[0].InPlace.Location())
	}
	statements, err := adapter.PlanInPlace(ctx, c.inPlaceRequest())
	if err != nil {
		return nil, err
	}
	landed := warehouse.InPlaceLanded{Rows: int64(len(c.files)), Files: map[string]warehouse.FileOutcome{}}
	for _, file := range c.files {
		landed.Files[file.ID] = warehouse.FileOutcome{Rows: -1}
	}
	return statements, c.recordLanded(ctx, landed, w)
}
