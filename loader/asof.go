package loader

import (
	"time"

	"github.com/lading-go/lading/internal/series"
	"github.com/lading-go/lading/warehouse"
)

// refuseOlder returns a refusal if a file's batch is older than one that the stream has loaded.
func (r *run) refuseOlder(f *pending) error {
	newest := r.defined.AsOf[r.job.stream()]
	if f.asOf.IsZero() || !f.asOf.Before(newest) || r.job.Reload {
		return nil
	}
	return refuse(ErrOutOfOrder, f.ID, "%s: it is the delivery of %s, and would overwrite rows of %s; remove it, or set reload to insist",
		f.ID, f.asOf.Format(time.DateOnly), newest.Format(time.DateOnly))
}

// doubtOlder lets the files of a late batch only add rows, where their names do not show that it is late.
func (r *run) doubtOlder(b batch) {
	for _, f := range b.files {
		if r.keepsLast() && f.doubt == nil && !r.catalog.names.IsDated(f.place()) {
			f.doubt = r.refuseOlder(f)
		}
	}
}

// newestAsOf returns the time of each stream's newest batch, with this commit.
func (c *commit) newestAsOf(was map[string]time.Time) map[string]time.Time {
	var newest time.Time
	if !c.req.Table.Rule.Traits().RemovesAll {
		newest = was[c.job.stream()]
	}
	for _, f := range c.pendings {
		if f.asOf.After(newest) {
			newest = f.asOf
		}
	}
	if newest.IsZero() {
		return was
	}
	return overlaid(was, map[string]time.Time{c.job.stream(): newest})
}

// relateAsOf places two files whose batches are of different times, and whose names have none. The later may
// restate the earlier, or add to it.
func (c *commit) relateAsOf(a, b *pending) (_ series.Relation, applies bool) {
	names := &c.run.catalog.names
	switch {
	case a == nil || b == nil || a.asOf.IsZero() || b.asOf.IsZero() || a.asOf.Equal(b.asOf) || names.IsDated(a.place()) && names.IsDated(b.place()):
		return 0, false
	case c.job.Table.Overlap == warehouse.AddOverlap:
		return series.Together, true
	case c.job.Table.Overlap == warehouse.LatestOverlap:
		return series.Relation(a.asOf.Compare(b.asOf)), true
	}
	return series.Unknown, true
}
