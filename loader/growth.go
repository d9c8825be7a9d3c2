package loader

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/lading-go/lading/internal/decode"
	"github.com/lading-go/lading/warehouse"
)

// untypedComment marks a column that was inferred from NULLs alone. Being part of the column, it outlasts
// a kill, an undo and a start over, and whoever reads the table sees it.
const untypedComment = "Only NULLs so far. The first values will decide its type."

// maxTypeRounds bounds how often a commit starts afresh with other types, beside once for each column that cannot be widened.
const maxTypeRounds = 8

// growth is what reading an input has shown of the columns that no spec declares. It names them as
// withChildColumns does.
type growth struct {
	needs    map[string]decode.Need
	refusals map[string]error // of those that keep their types
	rounds   int
}

func newGrowth() *growth {
	return &growth{needs: map[string]decode.Need{}, refusals: map[string]error{}}
}

// withGrowth tries a commit until its columns have the types that it needs. The report's draft must be its own.
func (r *run) withGrowth(ctx context.Context, g *growth, try func() error) error {
	for {
		err := try()
		if err == nil {
			for _, why := range g.narrow() {
				r.report.notice(ctx, ColumnNarrow, "", "%v", why)
			}
		}
		if again, err := r.regrow(ctx, g, r.report.draft, err); !again {
			return err
		}
	}
}

// regrow readies the run to try again after an error that other types would mend, or else explains the error.
func (r *run) regrow(ctx context.Context, g *growth, d *draft, err error) (again bool, _ error) {
	if !g.learn(err) || ctx.Err() != nil {
		return false, g.explain(err)
	}
	r.report.retract(d)
	if !errors.Is(err, errTypesChanged) {
		return true, nil
	}
	clear(r.described)
	err = r.describe(ctx)
	return err == nil, err
}

// learn reports whether a commit that ended with this error should settle its columns again.
func (g *growth) learn(err error) bool {
	if narrow, ok := errors.AsType[*narrowError](err); ok {
		return g.giveWay(narrow)
	}
	outgrown, isOutgrown := errors.AsType[decode.Outgrown](err)
	if !isOutgrown && !errors.Is(err, errTypesChanged) {
		return false
	}
	for column, need := range outgrown {
		if was, again := g.needs[column]; again && was == was.Plus(need) { // no type holds all of its values
			g.refusals[column] = nil
		}
		g.needs[column] = g.needs[column].Plus(need)
	}
	g.rounds++
	return g.rounds <= maxTypeRounds
}

// giveWay asks for less of a column that cannot be widened, and reports whether the input asked for anything.
func (g *growth) giveWay(narrow *narrowError) bool {
	need, needed := g.needs[narrow.column]
	switch _, refused := g.refusals[narrow.column]; {
	case !needed || refused:
		return false
	case !need.Tight && !narrow.widening.IsTotal() && !narrow.widening.OnlyNulls:
		g.needs[narrow.column] = need.Plus(decode.Need{Tight: true})
	default:
		g.refusals[narrow.column] = narrow
	}
	return true
}

// narrow lists why columns were not widened, where that cost rows.
func (g *growth) narrow() (refusals []error) {
	for _, column := range slices.Sorted(maps.Keys(g.refusals)) {
		if why := g.refusals[column]; why != nil && !g.needs[column].AType {
			refusals = append(refusals, why)
		}
	}
	return refusals
}

// explain adds that to the error of a bad row.
func (g *growth) explain(err error) error {
	for _, why := range g.narrow() {
		if errors.Is(err, ErrTooManyRejects) {
			err = fmt.Errorf("%w; %w", err, why)
		}
	}
	return err
}

func (c *commit) allowedGrowth() *decode.Growth {
	if c.widenings == nil { // its types were not settled
		return nil
	}
	return &decode.Growth{Fixed: slices.Collect(maps.Keys(c.growth.refusals)), Untyped: c.untyped}
}

// settleTypes gives the columns the types that the input is known to need, and finds out whether the tables can follow.
func (c *commit) settleTypes(ctx context.Context) error {
	if err := c.doubtFractions(ctx); err != nil {
		return err
	}
	table := &c.req.Table
	table.Columns, table.Children = c.grown("", table.Columns), slices.Clone(table.Children)
	for n, child := range table.Children {
		table.Children[n].Columns = c.grown(child.Name+".", child.Columns)
	}
	var valued []string
	c.untyped = nil
	for _, column := range c.untypedColumns() {
		_, refused := c.growth.refusals[column]
		switch {
		case refused || c.in.inPlace:
		case !c.growth.needs[column].AType:
			c.untyped = append(c.untyped, column)
		case c.run.mayWiden():
			valued = append(valued, column)
		}
	}
	if err := c.inferTypes(ctx, valued); err != nil {
		return err
	}
	return c.planWidenings(ctx)
}

// doubtFractions keeps a column of integers from becoming one in which 10.1 and 10.10 are the same.
func (c *commit) doubtFractions(ctx context.Context) error {
	var columns []string
	for _, column := range c.req.Table.Columns {
		if _, refused := c.growth.refusals[column.Name]; !refused && column.Type == warehouse.Int64 && c.growth.needs[column.Name].Scale > 0 {
			columns = append(columns, column.Name)
		}
	}
	inferred, err := c.inferKnown(ctx, columns)
	for _, found := range inferred {
		if found.Merges {
			c.growth.refusals[found.Name] = fmt.Errorf("column %s is not widened, since %s", found.Name, found.Reason)
		}
	}
	return err
}

func (c *commit) inferKnown(ctx context.Context, columns []string) (inferred []decode.Inferred, err error) {
	if len(columns) == 0 {
		return nil, nil
	}
	err = c.report.step(ctx, StepInfer, func(ctx context.Context) (err error) {
		inferred, err = decode.InferTypes(ctx, c.decoding(), c.files, columns)
		return err
	})
	return inferred, err
}

func (c *commit) grown(prefix string, columns []warehouse.Column) []warehouse.Column {
	columns = slices.Clone(columns)
	for i, column := range columns {
		if _, refused := c.growth.refusals[prefix+column.Name]; !refused {
			columns[i].Type = c.growth.needs[prefix+column.Name].Widened(column.Type)
		}
	}
	return columns
}

// untypedColumns lists the target's columns that have had only NULLs, and that the spec does not declare.
func (c *commit) untypedColumns() (untyped []string) {
	for i, column := range c.req.Table.Columns {
		stored, found := findStored(c.run.target, column.Name)
		if isMarked := stored.Comment == untypedComment || !found && column.Description == untypedComment; isMarked && i >= c.run.declared && column.Type == warehouse.String {
			untyped = append(untyped, column.Name)
		}
	}
	return untyped
}

func (c *commit) inferTypes(ctx context.Context, columns []string) error {
	inferred, err := c.inferKnown(ctx, columns)
	if err != nil || len(inferred) == 0 {
		return err
	}
	table := &c.req.Table
	for _, found := range inferred {
		column := &table.Columns[slices.IndexFunc(table.Columns, func(c warehouse.Column) bool { return c.Name == found.Name })]
		if column.Type, column.Description = found.Type, ""; found.Reason != "" {
			c.report.notice(ctx, ColumnMixed, found.ReasonFile, "column %s is inferred as string, since %s", found.Name, found.Reason)
		}
	}
	*table, err = table.Resolve()
	return err
}
