package connect_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/snowflake"
	"github.com/lading-go/lading/snowflake/connect"
	"github.com/lading-go/lading/warehouse"
)

func ExampleOpen() {
	config := connect.Config{Account: "acme-prod", User: "loader", Warehouse: "load_wh", Token: secret.New("from a secret store")}
	db, err := connect.Open(config)
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	fmt.Println(config)
	// Output: {Connection: Account:acme-prod User:loader Role: Warehouse:load_wh}
}

func Example() {
	key, err := os.ReadFile("rsa_key.p8")
	must(err)
	db, err := connect.Open(connect.Config{Account: "acme-prod", User: "loader", Warehouse: "load_wh", PrivateKey: secret.New(key)})
	must(err)
	defer db.Close()
	wh, err := snowflake.New(db, snowflake.Options{Database: "company_data", Schema: "vendor"})
	must(err)
	result, err := loader.Run(context.Background(), wh, loader.Job{
		Table:  warehouse.Table{Name: "hiring", Keys: []string{"company_id", "day"}},
		Source: feed.Files("exports/*.csv"),
	})
	must(err)
	fmt.Println(result)
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
