package feed_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing/fstest"
	"time"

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
	bucket := fstest.MapFS{
		"exports/part-10.csv": {Data: []byte("id\n2\n")},
		"exports/part-2.csv":  {Data: []byte("id\n1\n")},
		"exports/_SUCCESS":    {},
	}
	for batch, err := range feed.FS(bucket, "exports").Read(context.Background(), "") {
		fmt.Println(must(batch, err).Files[0].ID)
	}
	// Output:
	// exports/part-2.csv
	// exports/part-10.csv
}

// This keeps the bookmark in a variable, to show what it does. [loader.Run] commits it with the rows.
func ExampleREST() {
	orders := `{"id": 1}`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"orders": [%s], "next": null}`, orders)
	}))
	defer server.Close()
	api := feed.API{URL: secret.New(server.URL), Records: "orders", Next: "next", Cursor: "query.after"}
	source := must(feed.REST(server.Client(), api))

	ctx, bookmark := context.Background(), ""
	for run := 1; run <= 2; run++ {
		fmt.Println("run", run)
		for batch, err := range source.Read(ctx, bookmark) {
			for _, file := range must(batch, err).Files {
				records := must(file.Open(ctx))
				must(io.Copy(os.Stdout, records))
				records.Close()
			}
			bookmark = batch.Cursor
		}
		orders += `, {"id": 2}`
	}
	// Output:
	// run 1
	// {"id":1}
	// run 2
	// {"id":2}
}

func ExampleParseAPI() {
	api := must(feed.ParseAPI([]byte(`
url: https://api.example.com/v1/change_feed
method: POST
body: {limit: 100, max_usd: 2.50}
records: data.changes
next: data.next_cursor
cursor: body.cursor
since: {param: body.since, days_back: 90, layout: date}
limits: {per_minute: 60, budget: 2000, budget_period: 24h}
`)))
	api.Auth.Bearer = secret.New("a token from the host's own store")
	fmt.Println(api.Body.Reveal(), api.Limits.BudgetPeriod, api.Auth.Bearer)
	// Output: {"limit":100,"max_usd":2.50} 24h0m0s [hidden]
}

// [loader.Validate] checks the rows without a warehouse. [loader.Run] takes the same job.
func ExampleSlice() {
	type Payment struct {
		ID     int64  `lading:"key"`
		Amount string `lading:"type=decimal(18,2)"`
	}
	job := loader.Job{
		Table:  must(feed.TableOf[Payment]("payments")),
		Source: feed.Slice("payments/0/40-41", []Payment{{1, "19.90"}, {2, "5.00"}}, feed.PushOptions{}),
	}
	fmt.Println(must(loader.Validate(context.Background(), job, nil)).Read)
	// Output: 2
}

func ExampleValues() {
	squares := func(yield func(map[string]int) bool) {
		for n := 1; n <= 1000; n++ {
			if !yield(map[string]int{"n": n, "square": n * n}) {
				return
			}
		}
	}
	job := loader.Job{Table: warehouse.Table{Name: "squares"}, Source: feed.Values("1-1000", squares, feed.PushOptions{})}
	fmt.Println(must(loader.Validate(context.Background(), job, nil)).Read)
	// Output: 1000
}

func ExampleReader() {
	upload := strings.NewReader("id,city\n1,Oslo\n2,Lima\n")
	job := loader.Job{Table: warehouse.Table{Name: "cities"}, Source: feed.Reader("upload-7", upload, feed.PushOptions{})}
	fmt.Println(must(loader.Validate(context.Background(), job, nil)).Read)
	// Output: 2
}

func ExampleTableOf() {
	type Posting struct {
		PostingID string    `lading:"key"`
		LastSeen  time.Time `json:"last_seen_at" lading:"version"`
		Salary    *string   `lading:"type=decimal(18,2)"`
		Skills    []string
	}
	table := must(feed.TableOf[Posting]("job_postings"))
	for _, column := range table.Columns {
		fmt.Println(column.Name, column.Type)
	}
	fmt.Println(table.Keys, table.Version)
	// Output:
	// posting_id string
	// last_seen_at timestamp
	// salary decimal(18,2)
	// skills json
	// [posting_id] [last_seen_at]
}
