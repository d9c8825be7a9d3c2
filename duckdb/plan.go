package duckdb

import (
	"slices"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// Plan implements [warehouse.Planner].
func (w *Warehouse) Plan(req warehouse.PlanRequest) ([]string, error) {
	work := req.Merge.Work
	create, err := sqlgen.Each(w.DDL, warehouse.PrepareRequest{Work: work, Bookkeeping: true, Target: len(work.Table.Columns) > 0}, req.Companions...)
	if err != nil {
		return nil, err
	}
	var load, clean []string
	if len(req.Parts) > 0 {
		staged := each.Map(req.Parts, func(part warehouse.Part) warehouse.Staged { return w.staged(work.Commit, part) })
		var copies []warehouse.Staged
		if len(req.InPlace) > 0 {
			copies = []warehouse.Staged{{Location: w.copyPath(work.Commit, 0)}}
		}
		view, count := w.loadSQL(warehouse.LoadRequest{Work: work, Parts: staged}, copies...)
		load, clean = []string{view, count}, []string{w.dropSQL(sqlgen.LandingTable(work.Commit))}
	}
	tx, err := w.transaction(req.Merge)
	return slices.Concat(create, req.InPlace, load, []string{beginSQL}, tx.Statements(), []string{commitSQL}, clean), err
}
