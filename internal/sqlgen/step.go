package sqlgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/warehouse"
)

// A Step is one move of a transaction. Steps run in order, may write any table, and pass on what they
// learn as tallies. An adapter runs them one by one or turns them into a script; either way it goes
// by their Kind, and never by their text.
type Step struct {
	Kind    Kind
	Purpose string // completes "failed to …"
	Target  bool   // it reads or writes the target

	SQL   string              // of a Query or a Write
	Build func(Values) string // takes the place of SQL in a Write that stores tallies

	// Sets names a Query's columns. For a Write it is the tally, if any, that takes the number of
	// rows changed.
	Sets []Tally

	// If says when a Query or a Write is needed.
	If Condition

	// Want is what the Sum of an Assert must be. Otherwise the transaction fails with Failure.
	Sum     Sum
	Want    int64
	Failure error

	// Finding says what it means that the Sum of a Guard is above zero.
	Finding func(Row) warehouse.RowFinding
}

// A Condition is that a sum is above zero or, with Not, that it is not. The zero Condition always holds.
type Condition struct {
	Sum *Sum
	Not bool
}

func above(s Sum) Condition { return Condition{Sum: &s} }

// Holds works the condition out from a row of tallies.
func (c Condition) Holds(tallies Row) bool { return c.Sum == nil || c.Sum.Value(tallies) > 0 != c.Not }

// SQL returns a condition that does not always hold as an expression.
func (c Condition) SQL(v Values) string {
	if c.Not {
		return c.Sum.SQL(v) + " <= 0"
	}
	return c.Sum.SQL(v) + " > 0"
}

// A Kind is a kind of step.
type Kind int

// The kinds of step.
const (
	Query  Kind = iota // returns one row
	Write              // changes rows
	Assert             // checks tallies, for a fault
	Guard              // checks tallies, for a finding, and then rolls back
)

// Statement returns the SQL of a Query or a Write.
func (s Step) Statement(v Values) string {
	if s.Build != nil {
		return s.Build(v)
	}
	return s.SQL
}

// A Tally names a number that a transaction learns as it runs. Until then it is zero.
type Tally string

// Values spells tallies in SQL: as literals once they are known, or as a script's variables.
type Values func(Tally) string

// A Row is a query's cells by column name in lower case: integers in decimal, and NULL as the empty string.
type Row map[string]string

// NewRow names a row's cells.
func NewRow(columns, cells []string) Row {
	row := make(Row, len(cells))
	for i, cell := range cells {
		row[strings.ToLower(columns[i])] = cell
	}
	return row
}

// Int returns a cell that the query is known to make an integer or NULL.
func (r Row) Int(column string) int64 {
	n, _ := strconv.ParseInt(r[column], 10, 64)
	return n
}

// Tally returns one of a row of tallies.
func (r Row) Tally(t Tally) int64 { return r.Int(string(t)) }

// Literal is the [Values] of a row of tallies.
func (r Row) Literal(t Tally) string { return strconv.FormatInt(r.Tally(t), 10) }

// A Sum is a constant, plus some tallies and minus others.
type Sum struct {
	Constant    int64
	Plus, Minus []Tally
}

func of(tallies ...Tally) Sum { return Sum{Plus: tallies} }

func (s Sum) plus(o Sum) Sum { return s.less(Sum{}.less(o)) }

func (s Sum) less(o Sum) Sum {
	return Sum{s.Constant - o.Constant, slices.Concat(s.Plus, o.Minus), slices.Concat(s.Minus, o.Plus)}
}

// Value works the sum out from a row of tallies.
func (s Sum) Value(tallies Row) int64 {
	n := s.Constant
	for _, t := range s.Plus {
		n += tallies.Tally(t)
	}
	for _, t := range s.Minus {
		n -= tallies.Tally(t)
	}
	return n
}

// SQL returns the sum as an expression.
func (s Sum) SQL(v Values) string {
	terms := each.Map(s.Plus, v)
	if s.Constant != 0 || len(terms) == 0 {
		terms = slices.Insert(terms, 0, fmt.Sprint(s.Constant))
	}
	expr := strings.Join(terms, " + ")
	for _, t := range s.Minus {
		expr += " - " + v(t)
	}
	return expr
}
