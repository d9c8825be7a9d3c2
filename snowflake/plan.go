package snowflake

import (
	"slices"

	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/warehouse"
)

// Plan implements [warehouse.Planner]. A run leaves out CREATE SCHEMA where it finds the schema, and sends
// the statements from BEGIN to COMMIT as one block of Snowflake Scripting.
func (w *Warehouse) Plan(req warehouse.PlanRequest) ([]string, error) {
	merge, lands := req.Merge, req.Merge.AllRows() > 0
	create, err := w.createStatements(warehouse.PrepareRequest{Work: merge.Work, Bookkeeping: true, Landing: lands})
	if err != nil {
		return nil, err
	}
	target, err := sqlgen.Each(w.createStatements, warehouse.PrepareRequest{Work: merge.Work, Target: len(merge.Table.Columns) > 0}, req.Companions...)
	if err != nil {
		return nil, err
	}
	tx, err := w.names.Data(merge.Table.Name).Transaction(merge)
	if err != nil {
		return nil, err
	}
	var plan []string
	for _, schema := range w.schemas() {
		plan = append(plan, w.showSchema(schema), w.createSchema(schema))
	}
	plan = slices.Concat(plan, create, req.InPlace, w.planLoad(req), target, []string{w.pool.AlterSession(), "BEGIN"},
		tx.Statements(), []string{"COMMIT"})
	if lands {
		plan = append(plan, w.planClean(merge.Work)...)
	}
	return plan, nil
}

func (w *Warehouse) planLoad(req warehouse.PlanRequest) (plan []string) {
	if len(req.Parts) == 0 {
		return nil
	}
	load := warehouse.LoadRequest{Work: req.Merge.Work}
	for _, part := range req.Parts {
		plan, load.Parts = append(plan, w.planStage(load.Commit, part)), append(load.Parts, w.staged(part))
	}
	return slices.Concat(plan, w.copyParts(load), []string{"COMMIT"})
}

func (w *Warehouse) planStage(commit warehouse.CommitID, part warehouse.Part) string {
	if w.opts.Staging.Bucket != nil {
		return "-- upload " + dialect.Text(w.store().Key(commit, part)) + " to the bucket"
	}
	return w.putStatement(part.Path, w.partFolder(commit, part))
}

func (w *Warehouse) planClean(work warehouse.Work) []string {
	remove := w.removeStatement(warehouse.CleanRequest{Work: work})
	if w.opts.Staging.Bucket != nil {
		remove = "-- delete " + dialect.Text(w.store().Dir(work.Commit)) + " from the bucket"
	}
	if remove == "" {
		return []string{dropTable(w.names.Landing(work.Commit))}
	}
	return []string{remove, dropTable(w.names.Landing(work.Commit))}
}
