// Package session runs statements on connections from the host's pool, and classifies their errors.
package session

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"time"

	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/internal/sqlrun"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/warehouse"
)

// sessionFormats undo whatever the account or the host has set that changes how text is read.
const sessionFormats = "TIMEZONE = 'UTC', DATE_INPUT_FORMAT = 'AUTO', TIME_INPUT_FORMAT = 'AUTO', TIMESTAMP_INPUT_FORMAT = 'AUTO'"

// A Pool is the host's connections, and how statements run on them.
type Pool struct {
	DB               *sql.DB
	QueryTag         string
	LockTimeout      time.Duration
	FinishStatements bool
}

// A Session is one connection, taken from the host's pool.
type Session struct {
	conn    *sql.Conn
	pool    Pool
	discard bool   // it must not go back to the pool
	QueryID string // of the latest statement
}

// Pooled lends use a session as the host set it up, and returns it to the pool if it is still so.
func (p Pool) Pooled(ctx context.Context, use func(*Session) error) error {
	if p.DB == nil {
		return errors.New("the warehouse was made without a *sql.DB, so it can only show SQL")
	}
	conn, err := p.DB.Conn(ctx)
	if err != nil {
		return fmt.Errorf("connect: %w", classify(ctx, newDriverError(err)))
	}
	s := &Session{conn: conn, pool: p}
	defer s.release()
	return use(s)
}

// Private lends use a session with this package's settings, and then closes it. No setting,
// temporary object or open transaction of its can reach the host.
func (p Pool) Private(ctx context.Context, use func(*Session) error) error {
	return p.Pooled(ctx, func(s *Session) error {
		s.discard = true
		if err := s.Exec(ctx, p.AlterSession()); err != nil {
			return fmt.Errorf("set up the session: %w", err)
		}
		return use(s)
	})
}

// AlterSession returns the statement that sets up a private session.
func (p Pool) AlterSession() string {
	statement := fmt.Sprintf("ALTER SESSION SET AUTOCOMMIT = TRUE, LOCK_TIMEOUT = %.0f, %s", math.Ceil(p.LockTimeout.Seconds()), sessionFormats)
	if p.QueryTag != "" { // for the statements inside a block
		statement += ", QUERY_TAG = " + dialect.Text(p.QueryTag)
	}
	return statement
}

// Query runs one statement on a pooled session.
func (p Pool) Query(ctx context.Context, statement string) (rows []Row, err error) {
	err = p.Pooled(ctx, func(s *Session) (err error) {
		rows, err = s.Query(ctx, statement)
		return err
	})
	return rows, err
}

// Named is [Session.Named] on a pooled session.
func (p Pool) Named(ctx context.Context, query string) ([]sqlgen.Row, error) {
	return named(p.Query(ctx, query))
}

// Exec runs statements in order on a pooled session.
func (p Pool) Exec(ctx context.Context, statements ...string) error {
	return p.Pooled(ctx, func(s *Session) error { return s.Exec(ctx, statements...) })
}

// Discard keeps the session from going back to the pool.
func (s *Session) Discard() { s.discard = true }

func (s *Session) release() {
	if s.discard {
		sqlrun.Discard(s.conn)
		return
	}
	_ = s.conn.Close()
}

// Exec runs statements in order.
func (s *Session) Exec(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if err := s.Each(ctx, statement, func(Row) error { return nil }); err != nil {
			return err
		}
	}
	return nil
}

// Query returns a statement's whole result.
func (s *Session) Query(ctx context.Context, statement string) (rows []Row, err error) {
	err = s.Each(ctx, statement, func(r Row) error {
		rows = append(rows, r)
		return nil
	})
	return rows, err
}

// Named returns a query's result as the shared machinery reads it.
func (s *Session) Named(ctx context.Context, query string) ([]sqlgen.Row, error) {
	return named(s.Query(ctx, query))
}

// Each streams a statement's result. It calls the driver directly, because database/sql hides the
// query's id.
func (s *Session) Each(ctx context.Context, statement string, use func(Row) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.QueryID = ""
	var stopped error
	err := s.conn.Raw(func(conn any) error {
		queryer, ok := conn.(driver.QueryerContext)
		if !ok {
			return fmt.Errorf("%T is not a Snowflake connection", conn)
		}
		rows, err := queryer.QueryContext(s.statementContext(ctx), statement, nil)
		if err != nil {
			return err
		}
		defer rows.Close()
		if known, ok := rows.(interface{ GetQueryID() string }); ok {
			s.QueryID = known.GetQueryID()
		}
		for columns := rows.Columns(); stopped == nil; {
			r, err := nextRow(rows, columns)
			if err == io.EOF { //nolint:errorlint // a wrapped EOF is a broken download, not the end
				break
			}
			if err != nil {
				return err
			}
			stopped = use(r)
		}
		return nil
	})
	if err != nil {
		failure := newDriverError(err)
		s.QueryID = failure.queryID
		// Only an ordinary refusal from Snowflake shows that the session is idle and sound.
		s.discard = s.discard || failure.code == 0 || failure.transient()
		stopped = classify(ctx, failure)
	}
	warehouse.Observe(ctx, warehouse.Statement{ID: s.QueryID})
	return stopped
}

// classify marks a transient error. The end of the context looks like a network timeout, and must not be retried.
func classify(ctx context.Context, failure driverError) error {
	if ctx.Err() == nil && failure.transient() {
		return warehouse.Temporary(failure)
	}
	return failure
}

func (s *Session) statementContext(ctx context.Context) context.Context {
	if s.pool.FinishStatements {
		ctx = context.WithoutCancel(ctx)
	}
	if s.pool.QueryTag != "" {
		ctx = taggedContext{ctx, s.pool.QueryTag}
	}
	return ctx
}

// A taggedContext does what gosnowflake.WithQueryTag does, for either version of the driver: both
// look the tag up under a string type of their own, and send it with the one statement.
type taggedContext struct {
	context.Context
	tag string
}

func (c taggedContext) Value(key any) any {
	if k := reflect.ValueOf(key); k.Kind() == reflect.String && k.String() == "QUERY_TAG" {
		return c.tag
	}
	return c.Context.Value(key)
}
