package duckdb

import (
	"context"
	"database/sql"

	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/internal/sqlrun"
	"github.com/lading-go/lading/warehouse"
)

const (
	beginSQL  = "BEGIN TRANSACTION"
	commitSQL = "COMMIT"
)

// Merge implements [warehouse.Merger].
func (w *Warehouse) Merge(ctx context.Context, req warehouse.MergeRequest) (counts warehouse.Counts, _ error) {
	tx, err := w.transaction(req)
	if err != nil {
		return counts, err
	}
	defer w.lock(req.Table.Name)()
	err = w.transact(ctx, w.stagedBytes(req.Commit), func(conn *sql.Conn) (err error) {
		counts, err = session(conn).Apply(ctx, tx)
		return err
	})
	if err != nil {
		return warehouse.Counts{}, err
	}
	return counts, nil
}

// transact does work in a transaction, again if it needs more memory.
func (w *Warehouse) transact(ctx context.Context, stagedBytes int64, work func(*sql.Conn) error) error {
	return w.fit(ctx, func() error {
		conn, err := w.db.Conn(ctx)
		if err != nil {
			return err
		}
		if _, err = conn.ExecContext(ctx, beginSQL); err == nil {
			err = work(conn)
		}
		if err == nil {
			// In process, a COMMIT that is not interrupted always has a known outcome.
			err = w.memory.commit(context.WithoutCancel(ctx), conn, stagedBytes)
		}
		if err != nil {
			sqlrun.Discard(conn) // which rolls back
			return err
		}
		return conn.Close()
	})
}

func session(conn querier) sqlrun.Session {
	return sqlrun.Session{
		Query: func(ctx context.Context, query string) ([]sqlgen.Row, error) {
			return sqlrun.Rows(conn.QueryContext(ctx, query)) //nolint:rowserrcheck // Rows checks
		},
		Write: func(ctx context.Context, statement string) (int64, error) {
			result, err := conn.ExecContext(ctx, statement)
			if err != nil {
				return 0, err
			}
			return result.RowsAffected()
		},
	}
}
