package session

import (
	"database/sql"
	"database/sql/driver"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/sqlgen"
)

// A Row is part of a result, as text, with NULL as the empty string. Snowflake's own commands are
// read by column name, since their columns vary with the outcome and the release.
type Row struct {
	Columns []string
	Cells   []string
}

func nextRow(rows driver.Rows, columns []string) (Row, error) {
	values := make([]driver.Value, len(columns))
	if err := rows.Next(values); err != nil {
		return Row{}, err
	}
	r := Row{Columns: columns, Cells: make([]string, len(values))}
	for i, value := range values {
		var cell sql.NullString
		if err := cell.Scan(value); err != nil {
			return Row{}, err
		}
		r.Cells[i] = cell.String
	}
	return r, nil
}

// Text returns the cell of a column, or "" if there is no such column.
func (r Row) Text(column string) string {
	i := slices.IndexFunc(r.Columns, func(name string) bool { return strings.EqualFold(name, column) })
	if i < 0 {
		return ""
	}
	return r.Cells[i]
}

// Number returns the cell of a column as an integer, or 0.
func (r Row) Number(column string) int64 {
	n, _ := strconv.ParseInt(r.Text(column), 10, 64)
	return n
}

// Time returns the cell of a column as a time in UTC, or the zero time.
func (r Row) Time(column string) time.Time {
	t, _ := time.Parse(time.RFC3339Nano, r.Text(column))
	return t.UTC()
}

// Total adds up a column.
func Total(rows []Row, column string) (sum int64) {
	for _, r := range rows {
		sum += r.Number(column)
	}
	return sum
}

func named(rows []Row, err error) ([]sqlgen.Row, error) {
	return each.Map(rows, func(r Row) sqlgen.Row { return sqlgen.NewRow(r.Columns, r.Cells) }), err
}
