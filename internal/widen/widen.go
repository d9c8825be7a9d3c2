// Package widen changes the types of stored columns without losing a value.
//
// Where a warehouse cannot do that in place, an attempt adds a new column, copies the values and swaps the
// two. DDL is not transactional there, so the names alone keep that safe:
//
//   - Each attempt has its own names for the new and the old column, and so cannot touch another's.
//   - It renames the column away before its last copy. From then on no commit can write it, and no other
//     attempt can take it.
//   - Anyone can stop an attempt by dropping its new column, and then give the old one its name back.
package widen

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// A Table is one whose columns can be widened.
type Table struct {
	// SQL has the table as its target, and the head of the commits that write it. It quotes names as they are.
	SQL sqlgen.Builder

	// Stored spells a spec's name for a column as the warehouse does.
	Stored func(name string) string

	InPlace func(warehouse.Widening) bool
	Add     func(warehouse.Column) string
	Cast    func(expr string, to warehouse.Type) string

	Columns func(context.Context) ([]warehouse.StoredColumn, error)
	Query   func(ctx context.Context, query string) ([]sqlgen.Row, error)
	Exec    func(ctx context.Context, statement string) error
}

// Prepare does what a request's Restore and Widen ask. Its types have been checked.
func (t Table) Prepare(ctx context.Context, req warehouse.PrepareRequest) error {
	if req.Restore {
		if err := t.restore(ctx); err != nil {
			return fmt.Errorf("take back an unfinished widening: %w", err)
		}
	}
	for _, w := range req.Widen {
		if err := t.widen(ctx, t.asStored(w)); err != nil {
			return fmt.Errorf("widen column %s to %s: %w", w.From.Name, w.To, err)
		}
	}
	return nil
}

func (t Table) asStored(w warehouse.Widening) warehouse.Widening {
	w.From.Name = t.Stored(w.From.Name)
	return w
}

// DDL returns statements that make a widening while no load runs.
func (t Table) DDL(w warehouse.Widening) []string {
	if w = t.asStored(w); t.InPlace(w) {
		return []string{t.SQL.SetDataType(w)}
	}
	a := attempt{column: w.From.Name, id: "1"}
	return slices.Concat([]string{t.add(a, w), t.rename(a.column, a.old())}, t.swap(a, w), []string{t.drop(a.old())})
}

func (t Table) widen(ctx context.Context, w warehouse.Widening) error {
	if unchanged, err := t.isAsIn(ctx, w.From.Name, w); err != nil || !unchanged {
		return err
	}
	if t.InPlace(w) {
		if err := t.checkValues(ctx, w.From.Name, w); err != nil {
			return err
		}
		return t.Exec(ctx, t.SQL.SetDataType(w))
	}
	if err := t.restore(ctx); err != nil { // so that of two runs the later goes on
		return err
	}
	const patience = time.Minute
	a := newAttempt(w.From.Name)
	err := t.copyAndSwap(ctx, a, w)

	// Even a run that is cancelled gives the column its name back.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	return errors.Join(err, t.end(ctx, a))
}

// copyAndSwap copies most values while the column still has its name, so that readers miss it only briefly.
func (t Table) copyAndSwap(ctx context.Context, a attempt, w warehouse.Widening) (err error) {
	if err := t.Exec(ctx, t.add(a, w)); err != nil {
		return err
	}
	defer func() {
		if err != nil && !errors.Is(err, warehouse.ErrConflict) && t.isContested(ctx, a) {
			err = fmt.Errorf("%w: it changed the table meanwhile; run again: %w", warehouse.ErrConflict, err)
		}
	}()
	if err := t.ExecAll(ctx, append(t.copy(a, a.column, w), t.rename(a.column, a.old()), t.SQL.AwaitCommit())); err != nil {
		return err
	}
	if unchanged, err := t.isAsIn(ctx, a.old(), w); err != nil || !unchanged {
		return err
	}
	if err := t.checkValues(ctx, a.old(), w); err != nil {
		return err
	}
	return t.ExecAll(ctx, t.swap(a, w))
}

// ExecAll runs statements in order.
func (t Table) ExecAll(ctx context.Context, statements []string) error {
	for _, statement := range statements {
		if err := t.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// isAsIn reports whether the column of this name is the one that the widening was decided for.
func (t Table) isAsIn(ctx context.Context, name string, w warehouse.Widening) (bool, error) {
	columns, err := t.Columns(ctx)
	i := index(columns, name)
	return i >= 0 && columns[i].Native == w.From.Native && columns[i].Comment == w.From.Comment, err
}

// isContested reports whether another run has stopped the attempt, or makes one of its own.
func (t Table) isContested(ctx context.Context, a attempt) bool {
	columns, err := t.Columns(ctx)
	return err == nil && (index(columns, a.new()) < 0 && index(columns, a.old()) < 0 || len(attempts(columns)) > 1)
}

func (t Table) checkValues(ctx context.Context, column string, w warehouse.Widening) error {
	misfit, err := t.misfit(ctx, column, w)
	if misfit != "" {
		return fmt.Errorf("%w: it wrote the column meanwhile, and now %s; run again", warehouse.ErrConflict, misfit)
	}
	return err
}

// Misfit says which stored values would not survive a widening, if any.
func (t Table) Misfit(ctx context.Context, w warehouse.Widening) (string, error) {
	if w.IsTotal() {
		return "", nil
	}
	columns, err := t.Columns(ctx)
	if err != nil {
		return "", err
	}
	return t.misfit(ctx, holder(columns, t.Stored(w.From.Name)), w)
}

func (t Table) misfit(ctx context.Context, column string, w warehouse.Widening) (string, error) {
	if w.IsTotal() {
		return "", nil
	}
	rows, err := t.Query(ctx, t.SQL.Extremes(column, w))
	if err != nil || rows[0].Int("filled") == 0 {
		return "", err
	}
	if w.OnlyNulls {
		return "its stored values would change", nil
	}
	precision, scale, _ := w.To.Decimal()
	for _, extreme := range []string{rows[0]["lowest"], rows[0]["highest"]} {
		if whole, _, _ := strings.Cut(strings.TrimLeft(extreme, "-0"), "."); len(whole) > precision-scale {
			return fmt.Sprintf("it has a value with %d digits before the point, and %s has room for %d", len(whole), w.To, precision-scale), nil
		}
	}
	return "", nil
}

func (t Table) add(a attempt, w warehouse.Widening) string {
	return t.Add(warehouse.Column{Name: a.new(), Type: w.To, Description: w.From.Comment})
}

func (t Table) copy(a attempt, from string, w warehouse.Widening) []string {
	if w.OnlyNulls {
		return nil
	}
	return []string{t.SQL.CopyColumn(a.new(), t.Cast("t."+t.SQL.Ident(from), w.To))}
}

// swap follows the renaming of the old column.
func (t Table) swap(a attempt, w warehouse.Widening) []string {
	statements := t.copy(a, a.old(), w)
	if w.From.NotNull {
		statements = append(statements, t.alter("ALTER COLUMN "+t.SQL.Ident(a.new())+" SET NOT NULL"))
	}
	return append(statements, t.rename(a.new(), a.column))
}

func (t Table) alter(action string) string { return "ALTER TABLE " + t.SQL.Target + " " + action }

func (t Table) rename(from, to string) string {
	return t.alter("RENAME COLUMN " + t.SQL.Ident(from) + " TO " + t.SQL.Ident(to))
}

func (t Table) drop(column string) string {
	return t.alter("DROP COLUMN IF EXISTS " + t.SQL.Ident(column))
}
