// Apifeed backfills 90 days from an API whose daily quota is too small to do it at once. It needs no
// set-up: the vendor runs on loopback, the warehouse is DuckDB in memory, and a day passes between runs.
//
//	go run ./examples/apifeed
package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/lading-go/lading/duckdb"
	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

const days = 5

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	api := newVendor(time.Now().UTC())
	server := httptest.NewServer(api)
	defer server.Close()

	wh, err := duckdb.Open("", duckdb.Options{})
	if err != nil {
		return err
	}
	defer wh.Close()

	for day := 1; day <= days; day++ {
		result, err := dailyRun(ctx, wh, server.Client(), server.URL)
		if err != nil {
			return err
		}
		state := "caught up"
		if result.Paused {
			state = fmt.Sprintf("paused for %.0f hours", time.Until(result.PausedUntil).Hours())
		}
		fmt.Printf("day %d: %3d rows inserted, %s\n", day, result.Inserted, state)
		api.closeDay()
	}

	var rows, distinct, covered int
	const check = `SELECT count(*), count(DISTINCT change_id), count(DISTINCT day) FROM changes`
	if err := wh.DB().QueryRowContext(ctx, check).Scan(&rows, &distinct, &covered); err != nil {
		return err
	}
	fmt.Printf("%d rows, %d of them distinct, over %d days, for %d pages paid\n", rows, distinct, covered, api.pagesServed())
	return nil
}

// dailyRun is all that a scheduler would call. It keeps nothing between runs: the bookmark is in the
// warehouse. The table has no keys, so it is the feed alone that keeps a row from loading twice.
func dailyRun(ctx context.Context, wh warehouse.Warehouse, client *http.Client, url string) (loader.Result, error) {
	source, err := feed.REST(client, feed.API{
		URL:     secret.New(url + "/v1/change_feed"),
		Mode:    feed.Changes,
		Method:  http.MethodPost,
		Body:    feed.NewBody(`{"limit": 100}`),
		Auth:    feed.Auth{Bearer: secret.New(vendorToken)},
		Records: "data.changes",
		Next:    "data.next_cursor",
		Cursor:  "body.cursor",
		Since:   feed.Since{Param: "body.since", DaysBack: 90, Layout: feed.DateLayout},
	})
	if err != nil {
		return loader.Result{}, err
	}
	return loader.Run(ctx, wh, loader.Job{Table: warehouse.Table{Name: "changes"}, Source: source, Stream: "change_feed"})
}
