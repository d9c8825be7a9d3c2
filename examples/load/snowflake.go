package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/snowflakedb/gosnowflake/v2"

	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/snowflake"
	"github.com/lading-go/lading/snowflake/connect"
	"github.com/lading-go/lading/warehouse"
)

// openSnowflake opens DATABASE.SCHEMA. How to sign in comes from the environment, to keep secrets
// out of the command line.
func openSnowflake(_ context.Context, target string, planOnly bool) (warehouse.Warehouse, func() error, error) {
	database, schema, ok := strings.Cut(target, ".")
	if !ok {
		return nil, nil, fmt.Errorf("%w: write the target as snowflake:DATABASE.SCHEMA", warehouse.ErrInvalidSpec)
	}
	options := snowflake.Options{
		Database: database, Schema: schema, QueryTag: "lading",
		Staging: snowflake.Staging{Stage: os.Getenv("SNOWFLAKE_STAGE")},
	}
	if planOnly {
		wh, err := snowflake.New(nil, options)
		return wh, func() error { return nil }, err
	}
	config, err := snowflakeSignIn()
	if err != nil {
		return nil, nil, err
	}
	// The driver logs each failed statement, even the look for a table that is not there yet.
	if err := gosnowflake.GetLogger().SetLogLevel("off"); err != nil {
		return nil, nil, err
	}
	db, err := connect.Open(config)
	if err != nil {
		return nil, nil, fmt.Errorf("%w (docs/snowflake.md lists the SNOWFLAKE_ variables)", err)
	}
	wh, err := snowflake.New(db, options)
	if err != nil {
		_ = db.Close()
		return nil, nil, err
	}
	return wh, db.Close, nil
}

func snowflakeSignIn() (connect.Config, error) {
	home, _ := os.UserHomeDir()
	config := connect.Config{
		DSN:             secret.New(os.Getenv("SNOWFLAKE_DSN")),
		Connection:      os.Getenv("SNOWFLAKE_CONNECTION"),
		ConnectionsFile: filepath.Join(cmp.Or(os.Getenv("SNOWFLAKE_HOME"), filepath.Join(home, ".snowflake")), "connections.toml"),
		Account:         os.Getenv("SNOWFLAKE_ACCOUNT"),
		User:            os.Getenv("SNOWFLAKE_USER"),
		Role:            os.Getenv("SNOWFLAKE_ROLE"),
		Warehouse:       os.Getenv("SNOWFLAKE_WAREHOUSE"),
		Passphrase:      secret.New(os.Getenv("SNOWFLAKE_PRIVATE_KEY_PASSPHRASE")),
		Token:           secret.New(os.Getenv("SNOWFLAKE_TOKEN")),
	}
	if path := os.Getenv("SNOWFLAKE_PRIVATE_KEY_FILE"); path != "" {
		key, err := os.ReadFile(path)
		if err != nil {
			return config, err
		}
		config.PrivateKey = secret.New(key)
	}
	return config, nil
}
