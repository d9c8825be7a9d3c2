package loader

import (
	"context"
	"errors"

	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/series"
	"github.com/lading-go/lading/warehouse"
)

// recogniseRotation finds out whether a changed file is a new one under a name that is used again: what
// was loaded lies beside it under a stamped name, and the two have no row in common, as a correction would.
func (r *run) recogniseRotation(ctx context.Context, f *pending) error {
	if !r.appends() || f.change != changed || f.was.File != "" || f.InPlace != nil || !f.ordered || r.catalog.names.IsDated(series.Name(f.ID)) {
		return nil
	}
	for id, old := range r.catalog.listed {
		if !series.Stamped(id, f.ID) || series.IsBackup(id) || old.Transient || old.InPlace != nil {
			continue
		}
		if old.change == unseen && old.was.File == "" {
			if whole, err := r.follows(ctx, old, f.entry); err != nil {
				return err
			} else if whole {
				old.change = moved
			}
		}
		if content := f.entry.content(); content == "" || old.was.content() != content && old.entry.content() != content {
			continue
		}
		everyField := r.job.Table
		everyField.NewFields = warehouse.AddFields
		like, err := r.likeness(ctx, everyField, old, f)
		if err != nil && !errors.Is(blame.Input(err), warehouse.ErrBadInput) {
			return err
		}
		if err == nil && like.SharedRows == 0 {
			f.change, f.entry = unseen, entry{LedgerEntry: warehouse.LedgerEntry{Commit: f.entry.Commit}}
		}
		break
	}
	return nil
}

// isRotated reports whether a file with an entry's content is that entry's file under a stamped name.
func (r *run) isRotated(f *pending, e entry) bool {
	return series.Stamped(f.ID, e.File) && (r.appends() || r.catalog.listed[e.File] != nil || series.Home(f.ID) != f.ID)
}
