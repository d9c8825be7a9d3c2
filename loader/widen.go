package loader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// errTypesChanged means that a commit must settle its columns again, since another run has changed them.
var errTypesChanged = errors.New("another run changed the columns")

func typesChanged(table string) error {
	return fmt.Errorf("%w: %w of %s while this commit was prepared; it wrote nothing, so run again", warehouse.ErrConflict, errTypesChanged, table)
}

func (r *run) mayWiden() bool {
	_, alters := r.wh.(warehouse.Alterer)
	return alters && (r.job.Table.Widen == nil || *r.job.Table.Widen)
}

// narrowColumns returns the widenings after which a stored table holds the types of a table's columns.
func narrowColumns(table warehouse.Table, stored warehouse.Description) (needed []warehouse.Widening) {
	for _, c := range table.Columns {
		if column, found := findStored(stored, c.Name); found && !column.Holds(c.Type) {
			if w, possible := column.WidenFor(c.Type); possible {
				needed = append(needed, w)
			}
		}
	}
	return needed
}

// follows reports whether a companion takes all its types from another table.
func (c *commit) follows(table string) bool { return table != c.job.Table.Name && !c.isChild(table) }

// A narrowError is the refusal to widen a column.
type narrowError struct {
	column   string // as withChildColumns names it
	widening warehouse.Widening
	text     string
}

func (e *narrowError) Error() string { return e.text }
func (e *narrowError) Unwrap() error { return ErrIncompatibleTarget }

// planWidenings makes sure that the target and all its companions can be widened, before any is.
func (c *commit) planWidenings(ctx context.Context) error {
	c.widenings = map[string][]warehouse.Widening{}
	if len(c.req.Table.Columns) == 0 || c.run.wh == nil {
		return nil
	}
	if err := c.planWidening(ctx, c.targetTable(), c.run.target, c.job.Table.Name); err != nil {
		return err
	}
	for _, table := range c.companions().Tables() {
		leader := strings.TrimPrefix(table.Name, beforeName(""))
		if !c.isChild(leader) {
			leader = c.job.Table.Name
		}
		stored, err := c.run.describeCompanion(ctx, table.Name)
		if err == nil {
			err = c.planWidening(ctx, afterWidening(table, c.widenings[leader]), stored, leader)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func afterWidening(table warehouse.Table, widenings []warehouse.Widening) warehouse.Table {
	table.Columns = slices.Clone(table.Columns)
	for _, w := range widenings {
		if i := slices.IndexFunc(table.Columns, func(c warehouse.Column) bool { return c.Name == w.From.Name }); i >= 0 {
			table.Columns[i].Type = w.To
		}
	}
	return table
}

// planWidening is for a table that takes its columns from leader, which is the target or a child.
func (c *commit) planWidening(ctx context.Context, table warehouse.Table, stored warehouse.Description, leader string) error {
	for _, w := range narrowColumns(table, stored) {
		obstacle, err := c.obstacle(ctx, table.Name, w)
		if err != nil {
			return err
		}
		if obstacle == "" {
			c.widenings[table.Name] = append(c.widenings[table.Name], w)
			continue
		}
		column, wanted := w.From.Name, cmp.Or(table.Column(w.From.Name).Type, w.To)
		if leader != c.job.Table.Name && !slices.Contains(c.req.Table.Keys, column) {
			column = leader + "." + column
		}
		return &narrowError{column, w, fmt.Sprintf("table %s: column %s is %s, which cannot hold every %s, and %s%s",
			table.Name, w.From.Name, w.From.Native, wanted, obstacle, c.byHand(table, w))}
	}
	return nil
}

func (c *commit) obstacle(ctx context.Context, table string, w warehouse.Widening) (obstacle string, err error) {
	alterer, alters := c.run.wh.(warehouse.Alterer)
	switch {
	case !alters:
		return "this warehouse widens no column", nil
	case c.follows(table):
	case !c.run.mayWiden():
		return "widen is false", nil
	case c.run.state.Head == 0:
		return "lading changes no table that it has never loaded", nil
	}
	if err := c.run.awaitMerge(ctx); err != nil { // whose rows may be one
		return "", err
	}
	err = c.run.call(ctx, StepState, func(ctx context.Context) (err error) {
		obstacle, err = alterer.Obstacle(ctx, table, w)
		return err
	})
	return obstacle, err
}

// byHand ends a refusal with the statements that would make the change, on one line.
func (c *commit) byHand(table warehouse.Table, w warehouse.Widening) string {
	alterer, alters := c.run.wh.(warehouse.Alterer)
	if c.run.rehearsal != nil {
		alterer, alters = c.run.rehearsal.live.(warehouse.Alterer)
	}
	if !alters {
		return ""
	}
	w.OnlyNulls = false // so that they convert whatever is stored by then
	statements, err := alterer.DDL(warehouse.PrepareRequest{Work: warehouse.Work{Table: table}, Widen: []warehouse.Widening{w}})
	if err != nil {
		return ""
	}
	return "; to change it yourself, run while no load does: " + strings.NewReplacer("\n  ", " ", "\n", " ").Replace(strings.Join(statements, "; "))
}

// checkTypes fails if another run has widened, or is widening, a column of a table that the commit writes.
func (c *commit) checkTypes(ctx context.Context) error {
	if _, alters := c.run.wh.(warehouse.Alterer); !alters || len(c.req.Table.Columns) == 0 || c.req.StartOver {
		return nil
	}
	seen := map[string]warehouse.Description{c.job.Table.Name: c.run.target}
	for _, table := range c.req.Companions.Tables() {
		seen[table.Name] = c.run.described[table.Name]
	}
	for name, was := range seen {
		now, err := c.run.describeTable(ctx, name)
		if err != nil {
			return err
		}
		changed := func(column warehouse.StoredColumn) bool {
			stored, found := findStored(now, column.Name)
			return found && stored.Native != column.Native
		}
		if now.Unfinished || slices.ContainsFunc(was.Columns, changed) {
			return typesChanged(name)
		}
	}
	return nil
}

// orderOf returns the names of a table's columns in the order in which they came.
func (d definition) orderOf(stored warehouse.Description, planned warehouse.Table) []string {
	if !stored.Exists {
		return sqlgen.ColumnNames(planned.TargetColumns())
	}
	return sqlgen.ColumnNames(storedColumns(d.inOrder(stored), true))
}

// inOrder puts a table's columns in that order, by which a file with no header fills them.
func (d definition) inOrder(stored warehouse.Description) warehouse.Description {
	places := make(map[string]int, len(d.Order))
	for i, name := range d.Order {
		places[name] = i - len(d.Order) // before those that came since
	}
	stored.Columns = slices.SortedStableFunc(slices.Values(stored.Columns), func(a, b warehouse.StoredColumn) int { return places[a.Name] - places[b.Name] })
	return stored
}
