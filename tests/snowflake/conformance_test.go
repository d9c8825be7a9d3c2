package snowflake_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/internal/sqlrun"
	"github.com/lading-go/lading/internal/standin/sample"
	"github.com/lading-go/lading/internal/standin/snowflaketest"
	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/snowflake"
	"github.com/lading-go/lading/snowflake/connect"
	"github.com/lading-go/lading/warehouse/warehousetest"
)

func parallelTarget(t *testing.T) warehousetest.Target {
	t.Parallel()
	return snowflaketest.Target(t)
}

func TestConformance(t *testing.T) {
	t.Parallel()
	warehousetest.Run(t, parallelTarget)
}

func TestConformanceUnderFaults(t *testing.T) {
	t.Parallel()
	warehousetest.RunFaults(t, sample.Except(sample.RepeatedRules, parallelTarget))
}

// TestLive runs the suite against the account that LADING_SNOWFLAKE_DSN names. Each case gets a
// schema of its own in the database LADING_SNOWFLAKE_DATABASE, and drops it.
func TestLive(t *testing.T) {
	dsn := os.Getenv("LADING_SNOWFLAKE_DSN")
	if dsn == "" {
		t.Skip("set LADING_SNOWFLAKE_DSN to test against an account")
	}
	db := openPool(t, dsn)
	database := strings.ToUpper(cmp.Or(os.Getenv("LADING_SNOWFLAKE_DATABASE"), "LADING_TEST"))

	open := func(t *testing.T) warehousetest.Target {
		return snowflaketest.On(t, db, database, ownSchema(t, db, database))
	}
	for name, run := range accountCases() {
		t.Run(name, func(t *testing.T) {
			run(anyAccount{t, db, database, ownSchema(t, db, database), func(parameter string) *sql.DB {
				if strings.Contains(dsn, "?") {
					return openPool(t, dsn+"&"+parameter)
				}
				return openPool(t, dsn+"?"+parameter)
			}})
		})
	}
	for stage := range strings.FieldsSeq(os.Getenv("LADING_SNOWFLAKE_STAGES")) {
		t.Run(stage, func(t *testing.T) {
			externalStage(anyAccount{T: t, db: db, database: database, schema: ownSchema(t, db, database)}, stage)
		})
	}
	t.Run("conformance", func(t *testing.T) { warehousetest.Run(t, open) })
	t.Run("faults", func(t *testing.T) { warehousetest.RunFaults(t, open) })
}

func openPool(t *testing.T, dsn string) *sql.DB {
	db, err := connect.Open(connect.Config{DSN: secret.New(dsn)})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return db
}

func ownSchema(t *testing.T, db *sql.DB, database string) (schema string) {
	schema = "LADING_TEST_" + rand.Text()
	execAside(t, db, "CREATE SCHEMA IF NOT EXISTS "+database+"."+schema)
	t.Cleanup(func() {
		_, err := db.ExecContext(context.WithoutCancel(t.Context()), "DROP SCHEMA IF EXISTS "+database+"."+schema)
		assert.NoError(t, err)
	})
	return schema
}

// execAside runs a statement on a session that then leaves the pool, since CREATE SCHEMA sets its current schema.
func execAside(t *testing.T, db *sql.DB, statement string) {
	conn, err := db.Conn(t.Context())
	require.NoError(t, err)
	defer sqlrun.Discard(conn)
	_, err = conn.ExecContext(t.Context(), statement)
	require.NoError(t, err)
}

func TestALiveCaseDropsItsSchema(t *testing.T) {
	r := newRig(t, snowflake.Options{})
	const schemas = "SHOW TERSE SCHEMAS IN DATABASE DB STARTS WITH 'LADING_TEST_'"
	t.Run("case", func(t *testing.T) {
		_, err := loader.Run(t.Context(), r.with(snowflake.Options{Schema: ownSchema(t, r.DB, "DB")}).wh, r.csv(items(), twoItems))
		require.NoError(t, err)
		assert.Len(t, r.query(schemas), 1)
	})
	assert.Empty(t, r.query(schemas))
}
