package bigquery

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	bq "cloud.google.com/go/bigquery"

	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/bigquery/internal/jobs"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/retry"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/internal/widen"
	"github.com/lading-go/lading/warehouse"
)

// DDL implements [warehouse.Alterer].
func (w *Warehouse) DDL(req warehouse.PrepareRequest) ([]string, error) {
	b := w.builder(req.Table.Name)
	statements, err := w.planTable(req)
	if err != nil {
		return nil, err
	}
	if req.Bookkeeping {
		statements = append(w.planBookkeeping(b), statements...)
	}
	for _, widening := range req.Widen {
		statements = append(statements, w.wideningDDL(req, b, widening)...)
	}
	return append(statements, setDescriptions(b, req.Comments)...), nil
}

// wideningDDL makes the table anew for a column of its layout, which cannot be swapped. A run leaves that
// to the user, since the table's grants and policies would stay with the old one.
func (w *Warehouse) wideningDDL(req warehouse.PrepareRequest, b sqlgen.Builder, widening warehouse.Widening) []string {
	layout, err := w.layout(req.Table)
	name, column := req.Table.Name, widening.From.Name
	if err != nil || widensInPlace(widening) || column != layout.PartitionColumn && !slices.Contains(layout.Cluster, column) {
		return w.widener(req, b).DDL(widening)
	}
	wide := b.Sibling(name + "_wide")
	return []string{
		fmt.Sprintf("CREATE TABLE %s%s\nAS SELECT * REPLACE (%s AS %s) FROM %s AS t WHERE %s", wide, layout.clauses(req.Table),
			cast("t."+b.Ident(column), widening.To), b.Ident(column), b.Target, cmp.Or(plannedPartitioning(req.Table, layout).filter("t.", false), "TRUE")),
		"ALTER TABLE " + b.Target + " RENAME TO " + b.Ident(name+"_narrow"),
		"ALTER TABLE " + wide + " RENAME TO " + b.Ident(name),
	}
}

func cast(expr string, to warehouse.Type) string {
	native, _ := dialect.GoogleSQL().Type(to) // the table's own types have been checked
	native, _, _ = strings.Cut(native, "(")   // a cast takes no parameters
	return "CAST(" + expr + " AS " + native + ")"
}

// alter widens columns and sets descriptions.
func (w *Warehouse) alter(ctx context.Context, req warehouse.PrepareRequest) error {
	if w.opts.CreateNothing {
		req.Comments = nil
	}
	if len(req.Widen)+len(req.Comments) == 0 && !req.Restore {
		return nil
	}
	_, b, err := w.definer(ctx, req)
	if err != nil {
		return err
	}
	p, err := w.storedPartitioning(ctx, req.Table)
	if err != nil {
		return err
	}
	b.Filter = p.filter
	t := w.widener(req, b)
	if err := t.Prepare(ctx, req); err != nil {
		return err
	}
	return t.ExecAll(ctx, setDescriptions(b, req.Comments))
}

// execPatiently waits out a table's rate of operations, which one widening can exceed. Starting afresh would meet it again.
func (w *Warehouse) execPatiently(ctx context.Context, statement string) error {
	name := "alter_" + rand.Text()
	_, err := retry.Do(ctx, w.opts.Pace, func() (*bq.Job, error) { return w.jobs.ExecOnce(ctx, "prepare", name, statement) })
	return err
}

func (w *Warehouse) widener(req warehouse.PrepareRequest, b sqlgen.Builder) widen.Table {
	b.Key = w.builder(cmp.Or(req.Owner, req.Table.Name)).Key
	return widen.Table{
		SQL: b, InPlace: widensInPlace, Cast: cast, Query: w.reader(jobs.Fresh), Exec: w.execPatiently,
		Stored: func(name string) string { return name },
		Add:    func(c warehouse.Column) string { return addColumns(b, b.Target, c) },
		Columns: func(ctx context.Context) ([]warehouse.StoredColumn, error) {
			meta, err := w.existing(ctx, req.Table.Name)
			if err != nil {
				return nil, err
			}
			return each.Map(meta.Schema, storedColumn), nil
		},
	}
}

func (w *Warehouse) existing(ctx context.Context, table string) (*bq.TableMetadata, error) {
	meta, err := w.metadata(ctx, w.opts.Dataset, table)
	if err == nil && meta == nil {
		return nil, fmt.Errorf("table %s is gone", table)
	}
	return meta, err
}

// widensInPlace holds for numbers and text that only gain room.
func widensInPlace(w warehouse.Widening) bool { return w.IsTotal() && w.From.Type != warehouse.Date }

// Obstacle implements [warehouse.Alterer].
func (w *Warehouse) Obstacle(ctx context.Context, table string, widening warehouse.Widening) (string, error) {
	if w.opts.CreateNothing {
		return "CreateNothing is set", nil
	}
	meta, err := w.existing(ctx, table)
	if err != nil {
		return "", err
	}
	if widensInPlace(widening) {
		if dialect.PartitionColumn(meta) == widening.From.Name {
			return "the table is partitioned by it", nil
		}
		return "", nil
	}
	if lost := lostByCopy(meta, widening.From); lost != "" {
		return "BigQuery needs a copy of the column for that, which cannot keep " + lost, nil
	}
	req := warehouse.PrepareRequest{Work: warehouse.Work{Table: warehouse.Table{Name: table}}}
	p, err := w.storedPartitioning(ctx, req.Table)
	if err != nil {
		return "", err
	}
	b := w.builder(table)
	b.Filter = p.filter
	switch err := w.execPatiently(ctx, renameNothing(b)); {
	case jobs.Refused(err) && !warehouse.IsTemporary(err):
		return "BigQuery needs a copy of the column for that, and renames no column of this table: " + err.Error(), nil
	case err != nil:
		return "", err
	}
	return w.widener(req, b).Misfit(ctx, widening)
}

// renameNothing fails on a table with a row access policy, which its metadata does not show. A copy could
// be added to such a table, but neither swapped in nor dropped.
func renameNothing(b sqlgen.Builder) string {
	return "ALTER TABLE " + b.Target + " RENAME COLUMN IF EXISTS " + b.Ident("_lading_none") + " TO " + b.Ident("_lading_nothing")
}

func lostByCopy(table *bq.TableMetadata, column warehouse.StoredColumn) string {
	isColumn := func(name string) bool { return strings.EqualFold(name, column.Name) }
	refersToIt := func(key *bq.ForeignKey) bool {
		return slices.ContainsFunc(key.ColumnReferences, func(r *bq.ColumnReference) bool { return isColumn(r.ReferencingColumn) })
	}
	switch constraints := table.TableConstraints; {
	case isTagged(table, column.Name):
		return "its policy tag"
	case isColumn(dialect.PartitionColumn(table)):
		return "the table partitioned by it"
	case table.Clustering != nil && slices.ContainsFunc(table.Clustering.Fields, isColumn):
		return "the table clustered by it"
	case constraints != nil && constraints.PrimaryKey != nil && slices.ContainsFunc(constraints.PrimaryKey.Columns, isColumn),
		constraints != nil && slices.ContainsFunc(constraints.ForeignKeys, refersToIt):
		return "its key constraint"
	case column.NotNull:
		return "it NOT NULL"
	case column.HasDefault:
		return "its default"
	}
	return ""
}

// setDescriptions sets those of all columns in one statement, because each counts against the table's rate of operations.
func setDescriptions(b sqlgen.Builder, comments []warehouse.Comment) (statements []string) {
	var actions []string
	for _, c := range comments {
		if c.Column == "" {
			statements = append(statements, "ALTER TABLE "+b.Target+" SET "+dialect.Described(c.Text))
		} else {
			actions = append(actions, "\n  ALTER COLUMN "+b.Ident(c.Column)+" SET "+dialect.Described(c.Text))
		}
	}
	if len(actions) > 0 {
		statements = append(statements, "ALTER TABLE "+b.Target+strings.Join(actions, ","))
	}
	return statements
}
