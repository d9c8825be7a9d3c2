package loader

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"golang.org/x/sync/errgroup"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/warehouse"
)

// land fills the landing table with the commit's rows, ledger entries and rejects.
func (c *commit) land(ctx context.Context) error {
	produce := c.encode
	if c.in.inPlace {
		produce = c.loadInPlace
	}
	return c.landWith(ctx, produce)
}

func (c *commit) landWith(ctx context.Context, produce func(context.Context, *partWriter) error) error {
	staged, err := c.stage(ctx, produce)
	if err != nil || len(staged) == 0 {
		return err
	}
	var sent int64
	for _, part := range staged {
		sent += part.Rows
	}
	return c.run.call(ctx, StepLoad, func(ctx context.Context) error {
		landed, err := c.run.wh.Load(ctx, warehouse.LoadRequest{Work: c.req.Work, Parts: staged})
		if err == nil && landed.Rows != sent {
			books := c.req.Files + c.req.Rejects
			return fmt.Errorf("%d rows were sent (%d of data and %d of bookkeeping), and %d landed; nothing was merged", sent, sent-books, books, landed.Rows)
		}
		return err
	})
}

// stage uploads parts while produce writes the next. When all uploads are busy produce has to wait,
// which bounds the temporary disk.
func (c *commit) stage(ctx context.Context, produce func(context.Context, *partWriter) error) ([]warehouse.Staged, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var (
		uploads errgroup.Group
		slots   []*warehouse.Staged
	)
	uploads.SetLimit(c.job.Options.Uploads)
	w, err := c.newPartWriter(func(part warehouse.Part) error {
		if err := c.prepareLanding(ctx); err != nil {
			return err
		}
		slot := &warehouse.Staged{}
		slots = append(slots, slot)
		uploads.Go(func() (err error) {
			defer os.Remove(part.Path)
			*slot, err = fetch(ctx, c.run, StepStage, c.run.wh.Stage, warehouse.StageRequest{Work: c.req.Work, Part: part})
			if slot.Rows = part.Rows; err != nil {
				cancel(err)
			}
			return err
		})
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	defer w.Close()
	if err = produce(ctx, w); err != nil {
		cancel(err)
	}
	if err = cmp.Or(uploads.Wait(), err); err != nil {
		return nil, context.Cause(ctx) // whichever failure stopped the others
	}
	return each.Map(slots, func(slot *warehouse.Staged) warehouse.Staged { return *slot }), nil
}

func (c *commit) prepareLanding(ctx context.Context) error {
	if c.hasLanding {
		return nil
	}
	return c.prepare(ctx, warehouse.PrepareRequest{Landing: true})
}
