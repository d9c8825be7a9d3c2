//go:build !bigquery

package main

import (
	"context"
	"os"

	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/snowflake"
	"github.com/lading-go/lading/snowflake/connect"
)

func run(ctx context.Context) error {
	db, err := connect.Open(connect.Config{
		Account: "acme-prod", User: "loader", Role: "loader", Warehouse: "load_wh",
		PrivateKey: secret.New(os.Getenv("SNOWFLAKE_PRIVATE_KEY")),
	})
	if err != nil {
		return err
	}
	defer db.Close()
	wh, err := snowflake.New(db, snowflake.Options{Database: "company_data", Schema: "vendor"})
	if err != nil {
		return err
	}
	return load(ctx, wh)
}
