package decode

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/internal/records"
	"github.com/lading-go/lading/internal/value"
	"github.com/lading-go/lading/warehouse"
)

// A Row is the record that a hook has in hand.
type Row struct {
	w     *encoder
	batch *records.Batch
	index int
}

// runHook holds a lock for the batch, so that a hook need not be safe for concurrent use.
func (w *encoder) runHook(b *records.Batch) (err error) {
	row := Row{w: w, batch: b}
	w.hookLock.Lock()
	defer w.hookLock.Unlock()
	defer func() {
		if cause := recover(); cause != nil {
			err = blame.Surroundings(fmt.Errorf("%s:%d: the hook panicked: %v", w.file.ID, b.Lines[row.index], cause))
		}
	}()
	clear(w.fieldCells)
	for row.index = range b.Faults {
		if b.Faults[row.index] != nil {
			continue
		}
		if err := w.Hook(row); err != nil {
			b.Faults[row.index] = columnFault{error: errors.New(records.Printable([]byte(err.Error())))}
		}
	}
	return nil
}

// Place returns the row's file and line.
func (r Row) Place() (file string, line int64) { return r.w.file.ID, r.batch.Lines[r.index] }

// Drop leaves the row out.
func (r Row) Drop() { r.batch.Faults[r.index] = errDropped }

// Get returns the text of a column or else of a field, and false for NULL.
func (r Row) Get(name string) (string, bool) {
	var cell records.Cell
	if column := r.w.columnNamed(name); column >= 0 {
		cell = r.w.cellOf(r.batch, column, r.index)
	} else if cells := r.w.fieldNamed(r.batch, name); cells != nil {
		cell = cells[r.index]
	}
	if cell.Kind <= records.Null {
		return "", false
	}
	return string(cell.Text), true
}

// Set changes a column, to NULL if text is nil. It panics if there is no such column to change.
func (r Row) Set(name string, text *string) {
	column := r.w.columnNamed(name)
	if column < 0 || r.w.Table.Columns[column].Fill != "" {
		panic(fmt.Sprintf("the table has no column %q that a hook can set; declare one with fill: hook", name))
	}
	cell := &r.w.cells[column][r.index]
	switch {
	case text == nil:
		*cell = records.Cell{Kind: records.Null}
	case cell.Kind > records.Null && string(cell.Text) == *text:
	default:
		*cell = records.Cell{Text: []byte(*text), Kind: records.Text}
		if _, isPlain := value.ParseNumber(cell.Text); isPlain && r.w.Table.Columns[column].Type != warehouse.JSON {
			cell.Kind = records.Number // so it is not read in the file's notation
		} else if !utf8.ValidString(*text) {
			cell.Kind = records.Binary
		}
	}
}

func (w *encoder) columnNamed(name string) int {
	column, known := w.columns[name]
	if !known {
		list := make([]string, len(w.Table.Columns))
		for i, c := range w.Table.Columns {
			list[i] = c.Name
		}
		if column = names.Find(list, name); len(w.columns) < warehouse.MaxColumns {
			w.columns[name] = column
		}
	}
	return column
}

func (w *encoder) fieldNamed(b *records.Batch, name string) []records.Cell {
	cells, known := w.fieldCells[name]
	if !known {
		if field := names.Find(b.Fields, name); field >= 0 {
			cells = b.Cells(field)
		}
		w.fieldCells[name] = cells
	}
	return cells
}

// withoutHookFills makes a column that the hook fills one like any other, which merely has no field.
func withoutHookFills(table warehouse.Table, wants []binding.Want) warehouse.Table {
	table.Columns = slices.Clone(table.Columns)
	for i := range table.Columns {
		if table.Columns[i].Fill == warehouse.ByHook {
			table.Columns[i].Fill, wants[i].Fill = "", ""
		}
	}
	return table
}
