package integration

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/duckdb"
	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/internal/standin/bigqueryserver"
	"github.com/lading-go/lading/internal/standin/bigquerytest"
	"github.com/lading-go/lading/internal/standin/duckdbtest"
	"github.com/lading-go/lading/internal/standin/snowflakeserver"
	"github.com/lading-go/lading/internal/standin/snowflaketest"
	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
	"github.com/lading-go/lading/warehouse/warehousetest"
)

// fixtureJobs are the jobs that wrote the fixture: files, a feed and a push into orders, and zones
// under replace. The fixture began with early.csv and a start over.
func fixtureJobs(t *testing.T, lastPage string, files ...string) []loader.Job {
	spec, err := os.ReadFile("testdata/format1/orders.yaml")
	require.NoError(t, err)
	orders, err := loader.ParseSpec(spec)
	require.NoError(t, err)

	vendor := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, map[string]string{"": `{"items":[{"id":10}],"next":"p2"}`, "p2": `{"items":` + lastPage + `}`}[r.FormValue("cursor")])
	}))
	t.Cleanup(vendor.Close)
	api, err := feed.REST(vendor.Client(), feed.API{URL: secret.New(vendor.URL), Records: "items", Next: "next", Cursor: "query.cursor"})
	require.NoError(t, err)

	folder := fstest.MapFS{
		"early.csv": {Data: []byte("id,day,total\n1,2026-10-01,1.00\n")},
		"a.csv":     {Data: []byte("id,day,total\n2,2026-10-02,2.50\n3,2026-10-02,19.995\n")},
		"zones.csv": {Data: []byte("zone\nnorth\n")},
	}
	push := feed.Slice("offsets 0-41", []map[string]int{{"id": 20}}, feed.PushOptions{Cursor: "42", Meta: map[string]string{"topic": "orders"}})
	return []loader.Job{
		{Table: orders, Source: feed.FS(folder, files...), MaxRejects: 1},
		{Table: orders, Source: api, Stream: "api"},
		{Table: orders, Source: push, Stream: "queue"},
		{Table: warehouse.Table{Name: "zones", Rule: warehouse.Replace}, Source: feed.FS(folder, "zones.csv")},
	}
}

// An oldWarehouse holds what format version 1 stored. The fixtures must never be edited or written again.
type oldWarehouse struct {
	warehousetest.Target

	// kill cuts the migration short before its nth statement, and returns false if it has no more.
	kill func(n int) bool
}

func fixture(t *testing.T, name string) string {
	script, err := os.ReadFile("testdata/format1/" + name + ".sql")
	require.NoError(t, err)
	return string(script)
}

// addedColumns lists the migration's columns in order, each with its table.
func addedColumns() (tables []string, columns []warehouse.Column) {
	for _, table := range sqlgen.Migration() {
		tables, columns = append(tables, slices.Repeat([]string{table.Name}, len(table.Added))...), append(columns, table.Added...)
	}
	return tables, columns
}

func oldDuckDB(t *testing.T) oldWarehouse {
	target := duckdbtest.Target(t)
	db := target.Warehouse.(*duckdb.Warehouse).DB()
	_, err := db.Exec(fixture(t, "duckdb"))
	require.NoError(t, err)
	tables, columns := addedColumns()
	return oldWarehouse{target, func(n int) bool {
		if n > 0 && n < len(columns) { // nothing stands between the adapter and the engine, so the test plays the killed run
			_, err := db.Exec(fmt.Sprintf("ALTER TABLE %s ADD COLUMN %s %s", tables[n-1], columns[n-1].Name, columns[n-1].Type))
			require.NoError(t, err)
		}
		return n < len(columns)
	}}
}

func oldSnowflake(t *testing.T) oldWarehouse {
	account := snowflaketest.Start(t)
	for statement := range strings.SplitSeq(strings.TrimSuffix(fixture(t, "snowflake"), ";\n"), ";\n\n") {
		_, err := account.DB.Exec(statement)
		require.NoError(t, err)
	}
	target := snowflaketest.On(t, account.DB, snowflakeserver.Database, "PUBLIC")
	_, columns := addedColumns()
	return oldWarehouse{target, func(n int) bool {
		if n < len(columns) {
			account.Inject(snowflakeserver.Fault{Match: "^ALTER TABLE", Skip: n, Err: snowflakeserver.Denied()})
			requireKilled(t, target)
		}
		return n < len(columns)
	}}
}

func oldBigQuery(t *testing.T) oldWarehouse {
	server := bigquerytest.Start(t)
	server.Exec(t, fixture(t, "bigquery"))
	target, tables := bigquerytest.On(t, server.Client, bigquerytest.Options(server)), sqlgen.Migration()
	return oldWarehouse{target, func(n int) bool {
		if n < len(tables) {
			alter := "ALTER TABLE `acme-data.vendor." + tables[n].Name + "`"
			server.Inject(bigqueryserver.Fault{In: alter, At: alter, Fail: &bigqueryserver.Error{Reason: "accessDenied", Message: "killed"}})
			requireKilled(t, target)
		}
		return n < len(tables)
	}}
}

func requireKilled(t *testing.T, target warehousetest.Target) {
	_, err := loader.Run(t.Context(), target.Warehouse, fixtureJobs(t, "[]", "early.csv")[0])
	require.ErrorContains(t, err, "prepare")
}

func (old oldWarehouse) requireHistory(t *testing.T) {
	historian := old.Warehouse.(warehouse.Historian)
	commits, err := historian.Commits(t.Context(), warehouse.HistoryRequest{Table: "orders", Before: 6})
	require.NoError(t, err)
	require.Len(t, commits, 5)
	require.Equal(t, map[string]string{"topic": "orders"}, commits[0].Meta)
	require.Equal(t, warehouse.Counts{Read: 2, Rejected: 1, Inserted: 1}, commits[2].Counts)
	require.True(t, commits[3].StartOver)
	rejects, err := historian.Rejects(t.Context(), warehouse.HistoryRequest{Table: "orders"})
	require.NoError(t, err)
	require.Len(t, rejects, 1)
	require.Equal(t, "3,2026-10-02,19.995", rejects[0].Raw)
	bookmarks, err := historian.Bookmarks(t.Context(), "orders")
	require.NoError(t, err)
	require.Equal(t, "42", bookmarks["queue"])
	status, err := loader.Status(t.Context(), old.Warehouse)
	require.NoError(t, err)
	require.Len(t, status, 2)
	require.Equal(t, []int64{1, 0}, []int64{status[0].OpenRejects, status[1].OpenRejects})
}

func (old oldWarehouse) requireContinues(t *testing.T, concurrency int) {
	jobs := fixtureJobs(t, `[{"id":11},{"id":12}]`, "early.csv", "a.csv")
	var read []int64
	for _, outcome := range loader.RunAll(t.Context(), old.Warehouse, jobs, concurrency) {
		require.NoError(t, outcome.Err)
		read = append(read, outcome.Result.Read)
	}
	require.Equal(t, []int64{1, 1, 0, 0}, read, "only early.csv and record 12 are new")
	ids, err := old.Text(t.Context(), warehouse.Table{Name: "orders", Columns: jobs[0].Table.Columns[:1]})
	require.NoError(t, err)
	require.ElementsMatch(t, strings.Fields("1 2 10 11 12 20"), ids)
	old.requireHistory(t)

	for table, format := range map[string]int{"orders": warehouse.FormatVersion, "zones": 1} {
		state, err := old.Warehouse.State(t.Context(), warehouse.StateRequest{Table: table})
		require.NoError(t, err)
		require.Equal(t, format, state.FormatVersion, "a head moves to the new format with its first commit")
		require.False(t, state.Outdated)
	}
}

func TestFormatVersion1OpensAndContinues(t *testing.T) {
	for name, open := range map[string]func(*testing.T) oldWarehouse{"DuckDB": oldDuckDB, "Snowflake stand-in": oldSnowflake, "BigQuery stand-in": oldBigQuery} {
		t.Run(name+", killed at each statement of the migration", func(t *testing.T) {
			old := open(t)
			for n := 0; old.kill(n); n++ {
				old.requireHistory(t)
			}
			old.requireContinues(t, 1)
		})
		t.Run(name+", migrated by two runs at once", func(t *testing.T) { open(t).requireContinues(t, 4) })
	}
}

func TestFormatVersion1IsRepaired(t *testing.T) {
	for name, open := range map[string]func(*testing.T) oldWarehouse{"DuckDB": oldDuckDB, "Snowflake stand-in": oldSnowflake, "BigQuery stand-in": oldBigQuery} {
		t.Run(name, func(t *testing.T) {
			ctx, old, job := t.Context(), open(t), fixtureJobs(t, "[]", "a.csv")[0]
			job.Table.Columns[2].Type = warehouse.Decimal(18, 3)
			left, err := loader.Replay(ctx, old.Warehouse, job, loader.ReplayOptions{})
			require.NoError(t, err)
			require.Contains(t, left.Notices[0].Text, "header")
			_, err = loader.Erase(ctx, old.Warehouse, job, []loader.Key{{"id": "2"}}, loader.RepairOptions{})
			require.NoError(t, err)
			replayed, err := loader.Replay(ctx, old.Warehouse, job, loader.ReplayOptions{Header: "id,day,total"})
			require.NoError(t, err)
			require.EqualValues(t, 1, replayed.RejectsClosed)

			again, err := loader.Run(ctx, old.Warehouse, job)
			require.NoError(t, err)
			require.Zero(t, again.Read)
			ids, err := old.Text(ctx, warehouse.Table{Name: "orders", Columns: job.Table.Columns[:1]})
			require.NoError(t, err)
			require.ElementsMatch(t, strings.Fields("3 10 11 20"), ids)
		})
	}
}
