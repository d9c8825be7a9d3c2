package feed_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"testing/fstest"
	"time"

	"github.com/lading-go/lading/duckdb"
	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

// must keeps the examples short.
func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

// Any fs.FS will do, such as a gocloud.dev bucket. [feed.Files] is the same for local disk.
func ExampleFS() {
	ctx := context.Background()
	wh := must(duckdb.Open("", duckdb.Options{}))
	defer wh.Close()
	bucket := fstest.MapFS{
		"exports/2026/10/02.csv": {Data: []byte("id,n\n1,5\n")},
		"exports/2026/_SUCCESS":  {},
	}
	job := loader.Job{Table: warehouse.Table{Name: "t", Keys: []string{"id"}}, Source: feed.FS(bucket, "exports")}
	fmt.Println(must(loader.Run(ctx, wh, job)))

	bucket["exports/2026/10/03.csv"] = &fstest.MapFile{Data: []byte("id,n\n2,7\n3,9\n")}
	result := must(loader.Run(ctx, wh, job))
	fmt.Println(result, "- files skipped:", result.FilesSkipped)
	// Output:
	// t: 1 read, 1 inserted
	// t: 2 read, 2 inserted - files skipped: 1
}

func ExampleREST() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, map[string]string{
			"":   `{"data": {"changes": [{"id": 1}, {"id": 2}], "next_cursor": "p2"}}`,
			"p2": `{"data": {"changes": [{"id": 3}], "next_cursor": null}}`,
		}[r.URL.Query().Get("cursor")])
	}))
	defer server.Close()
	ctx, client, token := context.Background(), server.Client(), "demo-token"
	wh := must(duckdb.Open("", duckdb.Options{}))
	defer wh.Close()

	source, err := feed.REST(client, feed.API{
		URL:     secret.New(server.URL + "/v1/changes"),
		Auth:    feed.Auth{Bearer: secret.New(token)},
		Records: "data.changes",
		Next:    "data.next_cursor",
		Cursor:  "query.cursor",
		Limits:  feed.Limits{Budget: 1},
	})
	if err != nil {
		log.Panic(err)
	}
	job := loader.Job{Table: warehouse.Table{Name: "changes"}, Source: source, Stream: "vendor"}

	for range 3 {
		result := must(loader.Run(ctx, wh, job))
		fmt.Printf("%d inserted, paused: %t\n", result.Inserted, result.Paused)
	}
	// Output:
	// 2 inserted, paused: true
	// 1 inserted, paused: false
	// 0 inserted, paused: false
}

func ExampleSlice() {
	ctx := context.Background()
	wh := must(duckdb.Open("", duckdb.Options{}))
	defer wh.Close()

	type Order struct {
		ID     int64  `lading:"key"`
		Total  string `lading:"type=decimal(18,2)"`
		Placed time.Time
	}
	orders := []Order{{ID: 1, Total: "19.90", Placed: time.Now()}, {ID: 2, Total: "5.00", Placed: time.Now()}}
	job := loader.Job{
		Table:  must(feed.TableOf[Order]("orders")),
		Source: feed.Slice("orders/0/40-41", orders, feed.PushOptions{Cursor: "42"}),
		Stream: "partition-0",
	}

	fmt.Println("first:", must(loader.Run(ctx, wh, job)).Inserted)
	fmt.Println("retry:", must(loader.Run(ctx, wh, job)).Read)
	fmt.Println("resume at:", must(wh.Bookmarks(ctx, "orders"))["partition-0"])
	// Output:
	// first: 2
	// retry: 0
	// resume at: 42
}

func ExampleRows() {
	ctx := context.Background()
	wh := must(duckdb.Open("", duckdb.Options{}))
	defer wh.Close()
	other := must(duckdb.Open("", duckdb.Options{}))
	defer other.Close()
	db := other.DB() // any database/sql database

	rows := must(db.QueryContext(ctx, `SELECT * FROM (VALUES (1, 'Ada'), (2, 'Lin')) AS users(id, name)`)) //nolint:rowserrcheck // the source does
	defer rows.Close()
	job := loader.Job{
		Table:  warehouse.Table{Name: "users", Keys: []string{"id"}},
		Source: feed.Rows("users/2026-10-03", rows, feed.PushOptions{}),
	}

	fmt.Println(must(loader.Run(ctx, wh, job)).Inserted)
	// Output: 2
}
