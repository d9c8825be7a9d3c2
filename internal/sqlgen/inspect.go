package sqlgen

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lading-go/lading/warehouse"
)

// Inspect returns file_order, first_day and row_count, and for test N picked_N, of_N and first_N.
func (b Builder) Inspect(req warehouse.InspectRequest) (string, error) {
	m, err := b.merge(req.Merge)
	if err != nil {
		return "", err
	}
	day := m.Text("")
	if req.ByPeriod {
		day = m.DateText(m.period(m.incoming))
	}
	cells := []string{m.expand("%s AS {file_order}, %s AS {first_day}", m.file(), day)}
	counts := []string{m.expand("p.{file_order}, p.{first_day}, COUNT(*) AS {row_count}")}
	for i, test := range req.Tests {
		picks, err := m.picks(test)
		if err != nil {
			return "", err
		}
		n, tested := strconv.Itoa(i), m.tested(test.Column)
		order, mark := m.Ident("order_"+n), m.Ident("tested_"+n)
		cells = append(cells, m.expand("CASE WHEN %s THEN l.{_lading_order} END AS %s, CASE WHEN %s THEN 1 END AS %s", All(append(tested, picks)), order, All(tested), mark))
		counts = append(counts, m.expand("COUNT(p.%s) AS %s, COUNT(p.%s) AS %s, MIN(p.%s) AS %s", order, m.Ident("picked_"+n), mark, m.Ident("of_"+n), order, m.Ident("first_"+n)))
	}
	return m.expand("SELECT %s\nFROM (SELECT %s\n%s) AS p\nGROUP BY p.{file_order}, p.{first_day}\nORDER BY p.{file_order}, p.{first_day}",
		strings.Join(counts, ",\n  "), strings.Join(cells, ",\n  "), m.data()), nil
}

// tested returns the conditions that a row brings a value for the column, even if that is NULL.
func (m merge) tested(column string) []string {
	if m.table.Partial && slices.Contains(m.req.Absent, column) {
		return append(m.noDelete(m.incoming), m.has(column))
	}
	return m.noDelete(m.incoming)
}

func (m merge) picks(test warehouse.ValueTest) (string, error) {
	t := m.table.Column(test.Column).Type
	literals := make([]string, len(test.Values))
	for i, text := range test.Values {
		spell, err := literal(text, t)
		if err != nil {
			return "", err
		}
		literals[i] = spell(m.Dialect)
	}
	switch value, list := m.incoming(test.Column), strings.Join(literals, ", "); test.Picks {
	case warehouse.PickNull:
		return m.landed[test.Column] + " IS NULL", nil
	case warehouse.PickBelow:
		return m.orNaN(value+" < "+list, value, t), nil
	case warehouse.PickAbove:
		return m.orNaN(value+" > "+list, value, t), nil
	case warehouse.PickOthers:
		return value + " NOT IN (" + list + ")", nil
	}
	return "", fmt.Errorf("%w: this adapter does not know test %q", warehouse.ErrInvalidSpec, test.Picks)
}

// orNaN widens a condition on a float. NaN is above infinity on some warehouses, and compares with nothing on others.
func (m merge) orNaN(condition, value string, t warehouse.Type) string {
	if t != warehouse.Float64 {
		return condition
	}
	return fmt.Sprintf("(%s OR NOT (%s <= CAST(%s AS %s)))", condition, value, m.Text("inf"), m.Native(t))
}

// CheckLiteral fails unless a column of the type can be compared with the text.
func CheckLiteral(text string, t warehouse.Type) error {
	_, err := literal(text, t)
	return err
}

var plainNumber = regexp.MustCompile(`^[-+]?(\d{1,38}(\.\d{0,38})?|\.\d{1,38})([eE][-+]?\d\d?)?$`)

func literal(text string, t warehouse.Type) (func(Dialect) string, error) {
	_, _, isDecimal := t.Decimal()
	switch {
	case t == warehouse.String:
		return func(d Dialect) string { return d.Text(text) }, nil
	case t == warehouse.Bool:
		truth, err := strconv.ParseBool(text)
		if err != nil {
			return nil, fmt.Errorf("%q is neither true nor false", text)
		}
		return func(Dialect) string { return strings.ToUpper(strconv.FormatBool(truth)) }, nil
	case t == warehouse.Int64 || t == warehouse.Float64 || isDecimal:
		if !plainNumber.MatchString(text) {
			return nil, fmt.Errorf("%q is not a number", text)
		}
		number, _ := new(big.Rat).SetString(text)
		places, _ := number.FloatPrec()
		digits := number.FloatString(places)
		if t == warehouse.Float64 || !isDecimal && number.IsInt() && !number.Num().IsInt64() {
			digits += "e0"
		} else if places == 0 && !number.Num().IsInt64() {
			digits += ".0" // GoogleSQL has no integer literal of that size
		}
		return func(Dialect) string { return digits }, nil
	case t == warehouse.Date || t == warehouse.DateTime || t == warehouse.Timestamp:
		for _, layout := range []string{time.DateOnly, time.DateTime, "2006-01-02T15:04:05", time.RFC3339} {
			if moment, err := time.Parse(layout, text); err == nil {
				return func(d Dialect) string { return d.Moment(moment, t) }, nil
			}
		}
		return nil, fmt.Errorf("%q is not a date or a time such as 2026-10-03 or 2026-10-03T09:00:00Z", text)
	}
	return nil, errors.New("values of type " + string(t) + " cannot be compared")
}
