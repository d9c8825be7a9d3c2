package loader

import (
	"context"
	"slices"
	"time"

	"github.com/lading-go/lading/internal/series"
	"github.com/lading-go/lading/warehouse"
)

// learnInherited reads the entries of format version 1, which cannot be searched by name or series. It
// does so once in a run, and only for a file that is not simply the next of a known series.
func (r *run) learnInherited(ctx context.Context, batches []batch) error {
	c := &r.catalog
	mayBeOld := func(f *pending) bool {
		newest := c.newest[c.names.Key(f.ID)]
		return f.ordered && f.isNews() && (newest == "" || c.names.Compare(f.ID, newest) <= 0)
	}
	inherits := r.defined.Inherited || r.defined.Rule == "" && r.state.StreamNewest > 0
	if !inherits || c.inherited != nil || !r.fearsCopies() || !slices.ContainsFunc(filesIn(batches...), mayBeOld) {
		return nil
	}
	found, err := r.lookUp(ctx, askSeries(nil), warehouse.BySeries)
	c.learn(found)
	c.inherited = map[string][]entry{}
	for _, e := range found.find(warehouse.BySeries, "") {
		if name := series.Name(e.File); e.Name == "" {
			c.inherited[name] = append(c.inherited[name], e)
		}
	}
	return err
}

// recogniseUnpacked deals with a file that format version 1 knew only compressed, and so by another
// digest. Unpacking keeps the time, to the second.
func (f *pending) recogniseUnpacked(e entry) {
	if f.change != unseen || e.Content != "" || !series.IsCompressed(e.File) || series.IsCompressed(f.ID) || series.Home(f.ID) != series.Home(e.File) {
		return
	}
	if f.was = e; e.Modified != 0 && f.Modified.Unix() == time.Unix(0, e.Modified).Unix() {
		f.change = moved
	}
}
