package inplace

import (
	"strings"
	"testing"

	bq "cloud.google.com/go/bigquery"
	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/bigquery/internal/jobs"
	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/internal/sqlgen/sqlgentest"
	"github.com/lading-go/lading/warehouse"
)

func TestGolden(t *testing.T) {
	work := sqlgentest.Plans(t)["upsert"].Merge.Work
	work.Table.Columns = append(work.Table.Columns,
		warehouse.Column{Name: "city", Type: warehouse.String, Path: `j.offices[0]["home.city"]`},
		warehouse.Column{Name: "rent", Type: warehouse.Decimal(9, 2), Path: "j.rent"},
		warehouse.Column{Name: "file_date", Type: warehouse.Date, Fill: warehouse.PathPart, Pattern: `(\d{4})/(\d\d)/(\d\d)`},
		warehouse.Column{Name: "loaded_at", Type: warehouse.Timestamp, Fill: warehouse.LoadTime},
	)
	header := []string{"ID", "s", "f", "narrow", "wide", "gone", "d", "t", "dt", "ts", "j", "b", "unknown"}
	var derived bq.Schema // as from an Avro or Parquet file
	for i, kind := range []bq.FieldType{"NUMERIC", "BYTES", "INTEGER", "INTEGER", "BIGNUMERIC", "BOOLEAN", "STRING", "TIME", "TIMESTAMP", "DATE", "STRING", "STRING"} {
		derived = append(derived, &bq.FieldSchema{Name: header[i], Type: kind, Repeated: header[i] == "j"})
	}
	derived[6].Collation = "und:ci"
	everyOption := Format{
		SkipRows: 2, Separator: "\t", Latin1: true, Nulls: []string{`\N`}, KeepEmpty: true, Zone: "Europe/Oslo",
		DateFormat: "DD/MM/YY", DateTimeFormat: "DD/MM/YYYY HH24:MI", TimeFormat: "HH24:MI:SS.FF3", TimestampFormat: "DD/MM/YYYY HH24:MI",
	}
	for name, test := range map[string]struct {
		file string
		group
	}{
		"csv":              {"a.csv", group{preview: preview{header: header}}},
		"csv_with_options": {"a.csv", group{preview: preview{header: header, huge: true}, format: everyOption}},
		"json":             {"a.jsonl.gz", group{preview: preview{gzipped: true}}},
		"table":            {"a.parquet", group{table: &Table{Jobs: jobs.Runner{Project: "acme-data"}, Dataset: "vendor", Name: "staged", where: " WHERE " + dialect.AnyPartition("r.", "ts")}}},
		"transfer":         {"a.csv", group{preview: preview{header: header}, table: &Table{}}},
		"by_file":          {"a.jsonl", group{}},
		"avro":             {"a.avro", group{}},
		"parquet":          {"a.parquet", group{}},
	} {
		t.Run(name, func(t *testing.T) {
			g, b := test.group, sqlgen.Builder{Dialect: dialect.GoogleSQL(), Work: func(name string) string { return dialect.Ident("acme-data.vendor." + name) }}
			g.uris = []string{"gs://acme-data/2026/10/03/" + test.file, "gs://acme-data/2026/10/03/it's " + test.file}
			g.places = []int{0, 2}
			work := work
			if name == "by_file" {
				work.Table.Rule, work.Table.Grain = warehouse.ReplacePeriods, warehouse.Daily("ts")
			}
			g.format = must(g.format.ForFile(test.file))(t)
			g.fills = must(fills(binding.New(work.Table), binding.Origin{File: g.uris[0], Began: work.Began}))(t)
			landing := sqlgen.LandingTable(work.Commit)
			raw := scratchTable{group: &g, Work: work, name: b.Work(landing + ScratchSuffix + "1"), landing: b.Work(landing)}
			statements := []string{"CREATE TABLE IF NOT EXISTS " + raw.landing + " " + b.Definitions(work.LandingColumns(), nil) + "\n" + dialect.Expires}
			switch {
			case name == "table":
				raw.name = dialect.Ident(g.table.path())
				statements = append(statements, derivedTable(raw.name, derived), g.table.fingerprint())
				require.NoError(t, raw.adopt(derived))
			case g.format.Kind.isText():
				require.NoError(t, raw.declare())
				statements = append(statements, raw.load())
			default:
				statements = append(statements, derivedTable(raw.name, derived), raw.load())
				require.NoError(t, raw.adopt(derived))
			}
			if g.format.Kind == JSONLines {
				statements = append(statements, raw.membersQuery())
				require.NoError(t, raw.bind(binding.ByRecord, append(header, "Id")))
			}
			statements = append(statements, must(raw.insert())(t), must(b.Survey(work))(t))
			sqlgentest.Golden(t, name, statements)
		})
	}
}

func derivedTable(name string, schema bq.Schema) string {
	var columns []string
	for _, field := range schema {
		columns = append(columns, dialect.Ident(field.Name)+" "+dialect.NativeType(field))
	}
	return "-- Not run: this stands for the columns that BigQuery finds in the files.\nCREATE TABLE " + name + " (" + strings.Join(columns, ", ") + ")"
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		require.NoError(t, err)
		return value
	}
}
