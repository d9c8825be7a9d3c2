package loader

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/decode"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/warehouse"
)

// An erasure is what a table remembers of erased keys.
type erasure struct {
	Columns []string `json:"columns"` // in lower case
	Digests []string `json:"digests"`
	Masks   string   `json:"masks,omitempty"` // see maskPrint
}

// maskPrint tells one way of masking some columns from another. It is empty if none is masked.
func (j Job) maskPrint(columns []warehouse.Column) string {
	masked := each.Map(warehouse.Table{Columns: columns}.Masked(), strings.ToLower)
	if masked == nil {
		return ""
	}
	return fmt.Sprintf("%s %q", j.keyPrint(), slices.Sorted(slices.Values(masked)))
}

// readErasures reads them once for a run, whose commits fail if another comes meanwhile.
func (r *run) readErasures(ctx context.Context) error {
	if r.state.LastErase == 0 || r.erasures != nil {
		return nil
	}
	books, ok := r.wh.(warehouse.Repairer)
	if !ok {
		return fmt.Errorf("%w: table %s has erased keys, so its warehouse must be a warehouse.Repairer; to wrap an adapter, embed its own type", warehouse.ErrInvalidSpec, r.job.Table.Name)
	}
	commits, err := readAll(ctx, r, books.Commits, warehouse.HistoryRequest{Repair: warehouse.Erase})
	if err != nil {
		return err
	}
	if len(commits) == 0 || commits[0].Number < r.state.LastErase {
		return fmt.Errorf("%w: commit %d of %s cannot be read yet; run again", warehouse.ErrConflict, r.state.LastErase, r.job.Table.Name)
	}
	r.erasures = []erasure{}
	for _, commit := range commits { // from the newest, whose masks count
		found := detailsOf(commit).Erased
		if i := slices.IndexFunc(r.erasures, func(e erasure) bool { return slices.Equal(e.Columns, found.Columns) }); i >= 0 {
			r.erasures[i].Digests = append(r.erasures[i].Digests, found.Digests...)
		} else {
			r.erasures = append(r.erasures, found)
		}
	}
	return nil
}

// heedErasures works out which rows the commit must leave out. Its columns must be settled.
func (c *commit) heedErasures(ctx context.Context) error {
	if len(c.files) == 0 {
		return nil
	}
	if err := c.run.readErasures(ctx); err != nil {
		return err
	}
	for _, e := range c.run.erasures {
		if err := c.heed(e); err != nil {
			return err
		}
	}
	return nil
}

// heed does nothing if neither the spec nor the table has one of the erasure's columns any more.
func (c *commit) heed(e erasure) error {
	table, erased := c.req.Table, decode.Erased{Digests: map[string]bool{}}
	var columns []warehouse.Column
	for _, name := range e.Columns {
		i := slices.IndexFunc(table.Columns, func(c warehouse.Column) bool { return strings.ToLower(c.Name) == name })
		if _, stored := findStored(c.run.target, name); i < 0 && stored {
			return fmt.Errorf("%w: table %s: keys were erased by column %s, so the spec needs it to keep them out; if its field has a new name, list that under also", warehouse.ErrInvalidSpec, table.Name, name)
		}
		if i < 0 {
			return nil
		}
		erased.Columns, columns = append(erased.Columns, i), append(columns, table.Columns[i])
	}
	if c.job.maskPrint(columns) != e.Masks {
		return fmt.Errorf("%w: table %s: keys were erased by %s under another mask or mask key, so this load would bring them back; start over, and erase them again with this spec and key",
			warehouse.ErrInvalidSpec, table.Name, strings.Join(e.Columns, ", "))
	}
	for _, digest := range e.Digests {
		erased.Digests[digest] = true
	}
	c.erased = append(c.erased, erased)
	c.erasures = append(c.erasures, warehouse.Erasure{Columns: columns, Digests: distinct(e.Digests)})
	return nil
}

// dropErased takes the erased rows out of what the warehouse has read in place.
func (c *commit) dropErased(ctx context.Context, landed *warehouse.InPlaceLanded) error {
	if len(c.erased) == 0 {
		return nil
	}
	return c.run.call(ctx, StepLoad, func(ctx context.Context) error {
		remaining, err := c.run.wh.(warehouse.Repairer).DropErased(ctx, c.req.Work, c.erasures)
		if err == nil {
			c.req.Filtered, landed.Rows = landed.Rows-remaining, remaining
		}
		return err
	})
}
