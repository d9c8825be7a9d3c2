package snowflake_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"testing/fstest"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/internal/standin/snowflakeserver"
	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/snowflake"
	"github.com/lading-go/lading/snowflake/connect"
	"github.com/lading-go/lading/warehouse"
)

// account stands for a Snowflake account whose bucket s3://vendor-drop holds the given files.
func account(files map[string]string) (db *sql.DB, closeAll func()) {
	server, err := snowflakeserver.Start()
	must(err)
	for name, content := range files {
		path := filepath.Join(server.BucketDir("s3://vendor-drop"), name)
		must(os.MkdirAll(filepath.Dir(path), 0o750))
		must(os.WriteFile(path, []byte(content), 0o600))
	}
	db, err = connect.Open(connect.Config{DSN: secret.New(server.DSN())})
	must(err)
	return db, func() {
		must(db.Close())
		must(server.Close())
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	db, closeAll := account(nil)
	defer closeAll()
	wh, err := snowflake.New(db, snowflake.Options{Database: "db", Schema: "vendor"})
	must(err)

	exports := fstest.MapFS{"2026-10-03.csv": {Data: []byte("company_id,day,open\na,2026-10-03,4\nb,2026-10-03,7\n")}}
	job := loader.Job{
		Table:  warehouse.Table{Name: "hiring", Keys: []string{"company_id", "day"}, Rule: warehouse.InsertOnly},
		Source: feed.FS(exports, "*.csv"),
	}
	for range 2 {
		result, err := loader.Run(context.Background(), wh, job)
		must(err)
		fmt.Println(result)
	}
	// Output:
	// hiring: 2 read, 2 inserted
	// hiring: nothing new
}

func Example_inPlace() {
	db, closeAll := account(map[string]string{"ais/2023/08/29/a.jsonl": `{"mmsi": 7, "position": {"lat": 60.1}}`})
	defer closeAll()
	wh, err := snowflake.New(db, snowflake.Options{Database: "db", Schema: "vendor"})
	must(err)

	result, err := loader.Run(context.Background(), wh, loader.Job{
		Table: warehouse.Table{Name: "ais", Keys: []string{"mmsi", "day"}, Columns: []warehouse.Column{
			{Name: "mmsi", Type: warehouse.Int64},
			{Name: "latitude", Type: warehouse.Decimal(9, 6), Path: "position.lat"},
			{Name: "day", Type: warehouse.Date, Fill: warehouse.PathPart, Pattern: `(\d{4})/(\d\d)/(\d\d)`},
		}},
		Source: wh.InPlace(snowflake.Files{From: "s3://vendor-drop/ais"}, snowflake.InPlaceOptions{
			Format: snowflake.Format{Kind: snowflake.JSON},
			Access: snowflake.Access{Integration: "vendor_s3"},
		}),
	})
	must(err)
	fmt.Println(result)
	// Output: ais: 1 read, 1 inserted
}

func Example_externalRows() {
	db, closeAll := account(nil)
	defer closeAll()
	wh, err := snowflake.New(db, snowflake.Options{Database: "db", Schema: "vendor"})
	must(err)

	columns := []warehouse.Column{{Name: "mmsi", Type: warehouse.Int64}}
	err = wh.Create(context.Background(),
		snowflake.Stage{Name: "drop", URL: "s3://vendor-drop", Access: snowflake.Access{Integration: "vendor_s3"}},
		snowflake.ExternalTable{
			Name: "ext_ais", Files: snowflake.Files{From: "@drop/ais"}, Format: snowflake.Format{Kind: snowflake.Parquet},
			Columns: columns, Partition: snowflake.PathDate{Column: "day", Layout: "YYYY/MM/DD"},
		})
	must(err)
	result, err := loader.Run(context.Background(), wh, loader.Job{
		Table:  warehouse.Table{Name: "ais", Columns: columns},
		Stream: "ais",
		Source: wh.ExternalRows(snowflake.Increment{Table: "ext_ais", Day: "day", Refresh: true, LookBack: 3}),
	})
	must(err)
	fmt.Println(result)
	// Output: ais: nothing new
}

func Example_copy() {
	db, closeAll := account(map[string]string{"orders.csv": "id\n1\ntwo\n3\n"})
	defer closeAll()
	wh, err := snowflake.New(db, snowflake.Options{Database: "db", Schema: "public"})
	must(err)

	result, err := wh.Copy(context.Background(), snowflake.Copy{
		Table:   "orders",
		Files:   snowflake.Files{From: "s3://vendor-drop"},
		Access:  snowflake.Access{Integration: "vendor_s3"},
		OnError: snowflake.Continue,
		Before:  []string{"CREATE TABLE IF NOT EXISTS {{.Target}} (id NUMBER)"},
	})
	must(err)
	for _, f := range result.Incomplete() {
		fmt.Printf("%s: %s, %d of %d rows; first error on line %d\n", f.File, f.Status, f.Loaded, f.Parsed, f.First.Line)
	}
	// Output: s3://vendor-drop/orders.csv: PARTIALLY_LOADED, 2 of 3 rows; first error on line 3
}
