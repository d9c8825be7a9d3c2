package loader

import (
	"cmp"
	"context"
	"slices"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/keydigest"
	"github.com/lading-go/lading/warehouse"
)

// MaxErasedKeys is the most keys that one call of [Erase] takes.
const MaxErasedKeys = 1000

// A Key has a value for each of some columns, by name. Numbers are written plainly, dates and times as
// in ISO 8601, and the value of a masked column as the input or the table has it.
type Key map[string]string

// Erase deletes the rows with these keys from the job's table, its children, its history and its
// rejects, and keeps them out of all later loads, where they count as filtered. Neither an undo nor a
// start over brings them back. The table remembers digests of the keys, which confirm a guess and tell
// nothing else. The result's notices say what lies beyond an erase's reach.
//
// All keys name the same columns: some or all of the table's keys, or any columns of a table without
// keys. A reject whose keys could not be read is deleted if its text has the key's values as words.
func Erase(ctx context.Context, wh warehouse.Warehouse, job Job, keys []Key, options RepairOptions) (RepairResult, error) {
	return withRepair(ctx, wh, job, warehouse.Erase, options, func(ctx context.Context, r repair) error {
		c := r.newCommit()
		if err := c.describeTarget(ctx); err != nil {
			return err
		}
		wanted, err := r.readKeys(keys)
		if err != nil {
			return err
		}
		if err := r.erase(ctx, c, wanted); err != nil {
			return err
		}
		r.report.notice(ctx, BeyondReach, "", "an erase does not reach the source's files, the warehouse's time travel and backups, tables copied from this one, "+
			"what a killed run staged until it is swept, or file names and bookmarks that hold a key")
		return nil
	})
}

func (r repair) erase(ctx context.Context, c *commit, wanted erasedKeys) error {
	rejects, err := readAll(ctx, r.run, r.books.Rejects, warehouse.HistoryRequest{})
	if err != nil {
		return err
	}
	rejects = slices.DeleteFunc(rejects, func(reject warehouse.Reject) bool { return !wanted.matches(reject) })
	c.req.Details = commitDetails{Erased: wanted.remembered(r.job)}.String()
	if c.req.Repair.Erased, err = r.tablesToErase(ctx, c, wanted.Columns); err != nil {
		return err
	}
	defer c.clean(ctx)
	digests := slices.Concat(wanted.stored, each.Map(rejects, keydigest.OfReject))
	if err := c.landWith(ctx, func(_ context.Context, w *partWriter) error { return c.pick(w, digests) }); err != nil {
		return err
	}
	if err := r.commit(ctx, c); err != nil {
		return err
	}
	r.result.RejectsDeleted = int64(len(rejects))
	return nil
}

// tablesToErase looks for companions by their names, since a start over, an undo or a new spec leaves rows
// in some that are no longer in use.
func (r repair) tablesToErase(ctx context.Context, c *commit, columns []warehouse.Column) ([]warehouse.Table, error) {
	commits, err := r.commitsFrom(ctx, 1)
	if err != nil {
		return nil, err
	}
	target := r.job.Table
	companions := append([]string{tombstonesName(target.Name)}, r.defined.Children...)
	for _, commit := range commits {
		companions = append(companions, detailsOf(commit).NewChildren...)
	}
	for _, name := range companions {
		companions = append(companions, beforeName(name))
	}
	companions = append(companions, target.LogName(), beforeName(target.Name))
	tables := []warehouse.Table{{Name: target.Name, Columns: columns}}
	for _, name := range distinct(companions) {
		stored, err := c.describeWhole(ctx, name)
		if err != nil {
			return nil, err
		}
		if _, isLog := findStored(stored, warehouse.LogUndoneAt); name == target.LogName() && !isLog { // it is someone else's
			continue
		}
		if own := storedAs(stored, columns); len(own) == len(columns) {
			tables = append(tables, warehouse.Table{Name: name, Columns: own})
		} else if stored.Exists {
			r.report.notice(ctx, BeyondReach, "", "%s was filled under other keys and cannot be searched by these, so it may still hold such rows; drop it if it is no longer in use", name)
		}
	}
	return tables, nil
}

// storedAs returns those of the columns that a table has, with its names and types.
func storedAs(table warehouse.Description, columns []warehouse.Column) (own []warehouse.Column) {
	for _, column := range columns {
		if stored, found := findStored(table, column.Name); found && stored.Type != "" {
			own = append(own, warehouse.Column{Name: stored.Name, Type: stored.Type})
		}
	}
	return own
}

// pick names stored rejects or keys in the landing table, and ends its parts.
func (c *commit) pick(w *partWriter, digests []string) error {
	for _, digest := range digests {
		w.books.AddPicked(digest)
		c.req.Picked++
		if err := w.flushBooks(groupBytes); err != nil {
			return err
		}
	}
	return cmp.Or(w.flushBooks(1), w.Flush())
}
