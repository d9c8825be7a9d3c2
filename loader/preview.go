package loader

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/lading-go/lading/warehouse"
)

// A PreviewResult says what a run would do. Its Result is the one that the run would give.
type PreviewResult struct {
	Result

	// NewFiles lists the files that the run would read, or try to. An API's pages are left out.
	NewFiles []string `json:"new_files"`

	// DDL has the statements that would create or alter the table and those that go with it.
	DDL []string `json:"ddl"`
}

// Preview does all that [Run] would, on scratch copies of the table and its bookkeeping, and then drops
// them. The error is the one that the run would end with. The source is read, so an API's requests are
// made, and the next run makes them again. With nothing new, nothing is copied.
func Preview(ctx context.Context, wh warehouse.Warehouse, job Job) (preview PreviewResult, err error) {
	preview.NewFiles, preview.DDL = []string{}, []string{}
	preview.Result, err = withRun(ctx, wh, asPreview(job), "preview", func(ctx context.Context, r *run) error {
		if err := cmp.Or(job.Checks.supportedBy(wh), r.startRehearsal()); err != nil {
			return err
		}
		defer func() { preview.DDL = append(preview.DDL, r.rehearsal.ddl...) }()
		defer r.endRehearsal(ctx)
		listed := map[string]bool{}
		r.execute = func(ctx context.Context, c *commit) error {
			for _, f := range c.pendings {
				if !f.Untracked && !listed[f.ID] {
					preview.NewFiles, listed[f.ID] = append(preview.NewFiles, f.ID), true
				}
			}
			if err := r.rehearse(ctx); err != nil {
				return err
			}
			return execute(ctx, c)
		}
		return r.load(ctx)
	})
	return preview, err
}

// asPreview keeps what did not happen out of the host's metrics, and marks it in the log.
func asPreview(job Job) Job {
	if job.Options.MeterProvider = nil; job.Options.Logger != nil {
		job.Options.Logger = job.Options.Logger.With("preview", true)
	}
	return job
}

// A rehearsal is what makes a run a preview.
type rehearsal struct {
	live      warehouse.Rehearser
	scratch   warehouse.Rehearsal // nil until the run is about to write
	described []string            // the tables that it has looked at
	ddl       []string
}

func (r *run) startRehearsal() error {
	live, ok := r.wh.(warehouse.Rehearser)
	if !ok {
		return fmt.Errorf("%w: this warehouse cannot preview: it is no warehouse.Rehearser", warehouse.ErrInvalidSpec)
	}
	r.rehearsal = &rehearsal{live: live}
	return nil
}

// rehearse turns a preview from the live tables to copies of them, unless it has turned already. Every write
// starts with a call of prepare or settle, and so passes here.
func (r *run) rehearse(ctx context.Context) error {
	if r.rehearsal == nil || r.rehearsal.scratch != nil {
		return nil
	}
	return r.call(ctx, StepPrepare, func(ctx context.Context) error {
		scratch, err := r.copyTables(ctx)
		if err == nil {
			r.wh, r.rehearsal.scratch = scratch, scratch
		}
		return err
	})
}

// copyTables makes sure that no commit comes between the copies.
func (r *run) copyTables(ctx context.Context) (warehouse.Rehearsal, error) {
	table := r.job.Table
	before, err := r.wh.State(ctx, warehouse.StateRequest{Table: table.Name})
	if err != nil {
		return nil, err
	}
	defined, err := r.parseDefinition(before)
	if err != nil {
		return nil, err
	}
	companions := distinct(r.rehearsal.described, slices.Collect(maps.Keys(defined.Companions)))
	companions = slices.DeleteFunc(companions, func(name string) bool { return name == table.Name })
	req := warehouse.RehearseRequest{ID: warehouse.NewCommitID(time.Now()), Table: table.Name, Companions: companions}
	scratch, err := r.rehearsal.live.Rehearse(ctx, req)
	if err != nil {
		return nil, err
	}
	after, err := r.wh.State(ctx, warehouse.StateRequest{Table: table.Name})
	if err == nil && after.Head != before.Head {
		err = warehouse.Temporary(fmt.Errorf("%w: it committed to %s while that was copied", warehouse.ErrConflict, table.Name))
	}
	if err != nil {
		r.cleanUp(ctx, "copies of the table", scratch.Remove)
		return nil, err
	}
	return scratch, nil
}

func (r *run) endRehearsal(ctx context.Context) {
	if r.rehearsal.scratch != nil {
		r.cleanUp(ctx, "copies of the table", r.rehearsal.scratch.Remove)
	}
}

// note keeps the statements that a request would be for the live tables.
func (r *rehearsal) note(req warehouse.PrepareRequest) error {
	alterer, ok := r.live.(warehouse.Alterer)
	if req.Bookkeeping, req.Migrate, req.Landing = false, false, false; !ok || !changesTable(req) {
		return nil
	}
	statements, err := alterer.DDL(req)
	r.ddl = append(r.ddl, statements...)
	return err
}
