package widen

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// A model is a table of one row, whose column "v" each commit sets to a new value.
type model struct {
	columns   []warehouse.StoredColumn
	values    map[string]int
	committed int
	writing   string // the present name of the column that an open transaction has written
}

var errRefused = errors.New("refused")

var statementParts = regexp.MustCompile(`(ADD|DROP|RENAME|SET)(?: COLUMN)?(?: IF EXISTS)? (\w+)(?: TO | = t\.| )?(\S*)`)

func (m *model) exec(statement string) error {
	parts := statementParts.FindStringSubmatch(statement)
	verb, name, other := parts[1], parts[2], parts[3]
	switch i := index(m.columns, name); {
	case name == "commit_number":
		m.commit()
	case verb == "ADD":
		m.columns = append(m.columns, warehouse.StoredColumn{Name: name, Type: warehouse.Type(other), Native: other})
	case verb == "DROP" && i >= 0:
		m.columns = slices.Delete(m.columns, i, i+1)
	case verb == "DROP":
	case i < 0 || verb == "RENAME" == (index(m.columns, other) >= 0):
		return errRefused
	case verb == "RENAME":
		m.columns[i].Name, m.values[other] = other, m.values[name]
		if m.writing == name {
			m.writing = other
		}
	default:
		m.values[name] = m.values[other]
	}
	return nil
}

// commit ends the open transaction, if there is one.
func (m *model) commit() {
	if m.writing != "" {
		m.committed++
		m.values[m.writing], m.writing = m.committed, ""
	}
}

type plainNames struct{ sqlgen.Dialect }

func (plainNames) Ident(name string) string { return name }

// table calls turn before each statement, which fails it by returning an error.
func (m *model) table(turn func() error) Table {
	return Table{
		SQL:     sqlgen.Builder{Dialect: plainNames{}, Target: "t", Work: func(name string) string { return name }},
		Stored:  func(name string) string { return name },
		InPlace: func(warehouse.Widening) bool { return false },
		Add:     func(c warehouse.Column) string { return "ADD " + c.Name + " " + string(c.Type) },
		Cast:    func(expr string, _ warehouse.Type) string { return expr },
		Columns: func(context.Context) ([]warehouse.StoredColumn, error) {
			err := turn()
			return slices.Clone(m.columns), err
		},
		Exec: func(_ context.Context, statement string) error {
			if err := turn(); err != nil {
				return err
			}
			return m.exec(statement)
		},
	}
}

// An actor is a process that takes a step whenever it is told to.
type actor struct {
	step  chan error
	stood chan bool // whether it has more to do
}

func (m *model) start(work func(Table) error) actor {
	a := actor{make(chan error), make(chan bool)}
	go func() {
		_ = work(m.table(func() error {
			a.stood <- true
			return <-a.step
		}))
		a.stood <- false
	}()
	<-a.stood
	return a
}

// widenBy has a run look at the column, and then give it more decimals.
func widenBy(decimals int) func(Table) error {
	return func(t Table) error {
		stored, err := t.Columns(context.Background())
		if err != nil {
			return err
		}
		columns, unfinished := Restored(stored)
		_, scale, _ := columns[0].Type.Decimal()
		w, _ := columns[0].WidenFor(warehouse.Decimal(scale+decimals+1, scale+decimals))
		req := warehouse.PrepareRequest{Restore: unfinished}
		if decimals > 0 {
			req.Widen = []warehouse.Widening{w}
		}
		return t.Prepare(context.Background(), req)
	}
}

func TestNoOrderOfStatementsLosesAValue(t *testing.T) {
	swaps := 0
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		m := &model{columns: []warehouse.StoredColumn{{Name: "v", Type: "decimal(1,0)", Native: "decimal(1,0)"}}, values: map[string]int{}}
		var actors []actor
		killed, scale := map[actor]error{}, 0
		for toStart := 5; toStart > 0 || len(actors) > 0; {
			switch n := random.IntN(20); {
			case n == 0 && toStart > 0:
				actors, toStart = append(actors, m.start(widenBy(random.IntN(4)))), toStart-1
			case n == 1 && m.writing == "" && index(m.columns, "v") >= 0:
				m.writing = "v"
			case n == 2:
				m.commit()
			case len(actors) > 0:
				i := len(actors) - 1 - min(random.IntN(len(actors)), random.IntN(len(actors))) // so that the older ones stall
				a := actors[i]
				if random.IntN(60) == 0 {
					killed[a] = errRefused
				}
				if a.step <- killed[a]; !<-a.stood {
					actors = slices.Delete(actors, i, i+1)
				}
			}
			columns, _ := Restored(m.columns)
			require.Len(t, columns, 1, "seed %d", seed)
			require.Equal(t, m.committed, m.values[holder(m.columns, "v")], "seed %d", seed)
			_, now, _ := columns[0].Type.Decimal()
			require.GreaterOrEqual(t, now, scale, "seed %d", seed)
			if now > scale {
				swaps, scale = swaps+1, now
			}
		}
		require.NoError(t, m.table(func() error { return nil }).restore(t.Context()), "seed %d", seed)
		require.Len(t, m.columns, 1, "seed %d", seed)
		require.Equal(t, []any{"v", m.committed}, []any{m.columns[0].Name, m.values["v"]}, "seed %d", seed)
	}
	require.Greater(t, swaps, 3000)
}

func TestAFirstCopyIsLeftAloneUntilItMustBeDead(t *testing.T) {
	for age, wanted := range map[time.Duration]bool{time.Minute: false, 7 * time.Hour: true} {
		id := time.Now().Add(-age).UTC().Format(stampLayout)
		columns, unfinished := Restored([]warehouse.StoredColumn{{Name: "a_b"}, {Name: fmt.Sprint(newPrefix, id, "_a_b")}})
		require.Equal(t, []any{[]warehouse.StoredColumn{{Name: "a_b"}}, wanted}, []any{columns, unfinished})
	}
}

func TestAColumnAddedDuringASwapCostsNoValue(t *testing.T) {
	a := newAttempt("v")
	m := &model{columns: []warehouse.StoredColumn{{Name: a.old()}, {Name: a.new()}, {Name: "v"}}}
	err := m.table(func() error { return nil }).restore(t.Context())
	require.ErrorContains(t, err, a.old())
	require.Len(t, m.columns, 3)
}
