package bigquery

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// Plan implements [warehouse.Planner]. A run leaves out the statements that create what exists.
func (w *Warehouse) Plan(req warehouse.PlanRequest) ([]string, error) {
	work := req.Merge.Work
	layout, err := w.layout(work.Table)
	if err != nil {
		return nil, err
	}
	p := plannedPartitioning(work.Table, layout)
	b := w.builder(work.Table.Name)
	tx, err := p.transaction(b, req.Merge)
	if err != nil {
		return nil, err
	}
	target, err := sqlgen.Each(w.planTable, warehouse.PrepareRequest{Work: work, Target: len(work.Table.Columns) > 0}, req.Companions...)
	if err != nil {
		return nil, err
	}
	if layout.Expiry == ClearExpiry {
		target = append(target, clearExpiry(b, p))
	}
	if req.Merge.AllRows() == 0 {
		return slices.Concat(w.planBookkeeping(b), target, script{Transaction: tx}.statements()), nil
	}
	landing, err := w.planTable(warehouse.PrepareRequest{Work: work, Landing: true})
	name := b.Work(sqlgen.LandingTable(work.Commit))
	loads, cleanup := w.planLoads(req, name), "-- Delete "+name+"."
	if staging := w.opts.Staging; staging.URI != "" {
		cleanup += "\n-- Delete " + staging.uri(staging.store().Dir(work.Commit)) + "."
	}
	return slices.Concat(w.planBookkeeping(b), landing, req.InPlace, []string{loads}, target, script{Transaction: tx}.statements(), []string{cleanup}), err
}

func (w *Warehouse) planTable(req warehouse.PrepareRequest) ([]string, error) {
	layout, err := w.layoutFor(req)
	if err != nil {
		return nil, err
	}
	return tableStatements(w.builder(req.Table.Name), req, layout)
}

func (w *Warehouse) planBookkeeping(b sqlgen.Builder) []string {
	statements := each.Map(w.datasets(), func(name string) string { return w.createDataset(name, cmp.Or(w.opts.Location, defaultLocation)) })
	for _, table := range bookTables(b) {
		statements = append(statements, table.create, keepForever(b, table.Name))
	}
	return statements
}

func (w *Warehouse) planLoads(req warehouse.PlanRequest, landing string) string {
	staging := w.opts.Staging
	var lines []string
	for _, part := range req.Parts {
		what := fmt.Sprintf("%s (%d rows, %d bytes)", part.Name, part.Rows, part.Bytes)
		if staging.URI == "" {
			lines = append(lines, "-- Load job: upload "+what+" into "+landing+".")
		} else {
			lines = append(lines, "-- Upload "+what+" to "+staging.uri(staging.store().Key(req.Merge.Commit, part))+".")
		}
	}
	if staging.URI != "" {
		lines = append(lines, "-- Load job: append them to "+landing+".")
	}
	return strings.Join(lines, "\n")
}
