package bigquery

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/internal/sqlgen/sqlgentest"
	"github.com/lading-go/lading/warehouse"
)

// Each golden file creates the tables that it uses, so that tools/googlesql can analyse it alone.

func planner(t *testing.T, opts Options) *Warehouse {
	t.Helper()
	opts.Project, opts.Dataset = "acme-data", "vendor"
	w, err := New(nil, opts)
	require.NoError(t, err)
	return w
}

func golden(t *testing.T, name string, w *Warehouse, req warehouse.PlanRequest, more ...string) {
	t.Helper()
	statements, err := w.Plan(req)
	require.NoError(t, err)
	sqlgentest.Golden(t, name, append(statements, more...))
}

func TestGoldenRules(t *testing.T) {
	for name, req := range sqlgentest.Plans(t) {
		t.Run(name, func(t *testing.T) { golden(t, name, planner(t, Options{}), req) })
	}
}

func TestGoldenOptions(t *testing.T) {
	golden(t, "options", planner(t, Options{
		WorkDataset: "vendor_work", Location: "EU", Staging: Staging{URI: "gs://acme-data/lading"},
		Layouts: map[string]Layout{"postings": {Partitions: ByDay, RequirePartitionFilter: true, Cluster: []string{"Title", "posting_id"}, Expiry: ClearExpiry}},
	}), sqlgentest.Plans(t)["upsert_versions"])
}

func TestGoldenQueries(t *testing.T) {
	w, req := planner(t, Options{}), sqlgentest.Plans(t)["insert_only"]
	builder := func(table warehouse.Table) sqlgen.Builder { return w.builder(table.Name) }
	add := addColumns(builder(req.Merge.Table), builder(req.Merge.Table).Target, warehouse.Column{Name: "isin", Type: warehouse.String}, warehouse.Column{Name: "share", Type: warehouse.Decimal(4, 4)})
	req.Companions = sqlgentest.Plans(t)["history_versions"].Companions
	golden(t, "queries", w, req, append(sqlgentest.Queries(t, builder), add, w.countsView(sqlgentest.CountsView()))...)
}

func TestGoldenDatasetDefaults(t *testing.T) {
	w, work := planner(t, Options{}), sqlgentest.Plans(t)["insert_only"].Merge.Work
	b := w.builder(work.Table.Name)
	b.Dialect = dialect.Uncollated()
	layout, err := w.layout(work.Table)
	require.NoError(t, err)
	statements, err := tableStatements(b, warehouse.PrepareRequest{Work: work, Landing: true, Target: true}, layout)
	require.NoError(t, err)
	p := partitioning{column: work.Table.Grain.Column, span: ByDay, lifetime: 30 * 24 * time.Hour}
	sqlgentest.Golden(t, "dataset_defaults", append(statements, p.refuseExpired(b, work)[0].SQL))
}

func TestGoldenAlterations(t *testing.T) {
	w := planner(t, Options{})
	statements, widenings := sqlgentest.Alterations(t, w)
	b := w.builder("orders")
	sqlgentest.Golden(t, "alter", append(statements,
		b.Extremes("rate", widenings[2]), b.Extremes("paid", widenings[4]), b.AwaitCommit(), renameNothing(b), clone(w.workTable("copy"), b.Target)))

	hiring := sqlgentest.Plans(t)["insert_only"].Merge.Work
	create, err := w.DDL(warehouse.PrepareRequest{Work: hiring, Target: true})
	require.NoError(t, err)
	hiring.Table.Columns[1].Type = warehouse.DateTime
	rebuild, err := w.DDL(warehouse.PrepareRequest{Work: hiring, Widen: []warehouse.Widening{{From: warehouse.StoredColumn{Name: "day", Type: warehouse.Date}, To: warehouse.DateTime}}})
	require.NoError(t, err)
	sqlgentest.Golden(t, "alter_layout", append(create, rebuild...))
}
