// Package sqlrun runs the shared statements for adapters that sit on database/sql.
package sqlrun

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"maps"
	"strconv"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// Text reads and closes rows, with NULL as the empty string. It takes the results of QueryContext.
func Text(rows *sql.Rows, err error) (columns []string, _ [][]string, _ error) {
	columns, table, err := scan[sql.NullString](rows, err)
	return columns, each.Map(table, func(cells []sql.NullString) []string {
		return each.Map(cells, func(cell sql.NullString) string { return cell.String })
	}), err
}

// Values is Text with the cells as the driver gives them.
func Values(rows *sql.Rows, err error) ([][]any, error) {
	_, table, err := scan[any](rows, err)
	return table, err
}

func scan[Cell any](rows *sql.Rows, err error) (columns []string, table [][]Cell, _ error) {
	if err != nil {
		return nil, nil, err
	}
	defer rows.Close()
	if columns, err = rows.Columns(); err != nil {
		return nil, nil, err
	}
	for rows.Next() {
		cells, into := make([]Cell, len(columns)), make([]any, len(columns))
		for i := range cells {
			into[i] = &cells[i]
		}
		if err := rows.Scan(into...); err != nil {
			return nil, nil, err
		}
		table = append(table, cells)
	}
	return columns, table, rows.Err()
}

// Discard closes a connection's session instead of returning it to the pool.
func Discard(conn *sql.Conn) {
	_ = conn.Raw(func(any) error { return driver.ErrBadConn })
	_ = conn.Close()
}

// Rows is Text by column name.
func Rows(rows *sql.Rows, err error) ([]sqlgen.Row, error) {
	columns, table, err := Text(rows, err)
	return each.Map(table, func(cells []string) sqlgen.Row { return sqlgen.NewRow(columns, cells) }), err
}

// A Session runs statements inside an open transaction.
type Session struct {
	Query func(ctx context.Context, query string) ([]sqlgen.Row, error)

	// Write returns the number of rows that a statement changed.
	Write func(ctx context.Context, statement string) (int64, error)
}

// Apply runs everything between BEGIN and COMMIT, and stops at the first error or finding.
func (s Session) Apply(ctx context.Context, tx sqlgen.Transaction) (warehouse.Counts, error) {
	tallies := sqlgen.Row{}
	for _, step := range tx.Steps {
		if step.Kind == sqlgen.Guard && step.Sum.Value(tallies) > 0 {
			break
		}
		if err := s.run(ctx, step, tallies); err != nil {
			return warehouse.Counts{}, fmt.Errorf("%s: %w", step.Purpose, err)
		}
	}
	return tx.Outcome(tallies)
}

func (s Session) run(ctx context.Context, step sqlgen.Step, tallies sqlgen.Row) error {
	switch {
	case !step.If.Holds(tallies):
	case step.Kind == sqlgen.Query:
		rows, err := s.Query(ctx, step.SQL)
		if err != nil || len(rows) != 1 {
			return cmp.Or(err, fmt.Errorf("the query returned %d rows instead of one", len(rows)))
		}
		maps.Copy(tallies, rows[0])
	case step.Kind == sqlgen.Write:
		changed, err := s.Write(ctx, step.Statement(tallies.Literal))
		for _, tally := range step.Sets {
			tallies[string(tally)] = strconv.FormatInt(changed, 10)
		}
		return err
	case step.Kind == sqlgen.Assert && step.Sum.Value(tallies) != step.Want:
		return step.Failure
	}
	return nil
}
