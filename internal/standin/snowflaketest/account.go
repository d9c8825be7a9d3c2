// Package snowflaketest joins the Snowflake adapter, the real driver and the stand-in server for tests.
package snowflaketest

import (
	"database/sql"
	"testing"

	"github.com/snowflakedb/gosnowflake/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/internal/standin/snowflakeserver"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/snowflake"
	"github.com/lading-go/lading/snowflake/connect"
)

// The driver logs every failed statement, and the tests cause many.
func init() { _ = gosnowflake.GetLogger().SetLogLevel("off") }

// An Account is a stand-in and a pool of connections to it.
type Account struct {
	*snowflakeserver.Server
	DB *sql.DB
}

// Start starts an account. Each parameter, such as AUTOCOMMIT=false, is set on all its sessions. When
// the test ends it checks that the pool holds nothing but idle sessions as they were opened.
func Start(t *testing.T, parameters ...string) Account {
	t.Helper()
	server, err := snowflakeserver.Start()
	require.NoError(t, err)
	dsn := server.DSN()
	for _, parameter := range parameters {
		dsn += "&" + parameter
	}
	db, err := connect.Open(connect.Config{DSN: secret.New(dsn)})
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.Zero(t, db.Stats().InUse, "connections not given back")
		assert.Zero(t, server.Usage().Transactions, "transactions left open")
		assert.Zero(t, server.Usage().Altered, "altered sessions left in the pool")
		assert.NoError(t, db.Close())
		assert.NoError(t, server.Close())
	})
	return Account{server, db}
}

// Warehouse returns an adapter on the account, in the schema PUBLIC unless the options name another.
func (a Account) Warehouse(t *testing.T, opts snowflake.Options) *snowflake.Warehouse {
	t.Helper()
	if opts.Database = snowflakeserver.Database; opts.Schema == "" {
		opts.Schema = "PUBLIC"
	}
	wh, err := snowflake.New(a.DB, opts)
	require.NoError(t, err)
	return wh
}
