package decode

import (
	"errors"
	"slices"

	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/internal/records"
	"github.com/lading-go/lading/warehouse"
)

// errLoaded stands in for a row's fault, so that it is passed over.
var errLoaded = errors.New("was loaded before the file grew")

// reject sets the batch's bad rows aside and counts the filtered ones, up to the first fault that fails the file.
func (w *encoder) reject(p *piece, b *records.Batch, order func(row int) int64) error {
	for row, fault := range b.Faults {
		switch {
		case fault == nil || errors.Is(fault, errLoaded):
			continue
		case isFiltered(fault):
			if p.filtered++; errors.Is(fault, records.ErrTotals) {
				p.totals++
			}
			continue
		}
		if survey, ok := errors.AsType[surveyFault](fault); ok {
			return survey.error
		}
		blamed, isSplit := errors.AsType[columnFault](fault)
		raw, form := w.raw(b, row, isSplit)
		reject := &warehouse.RowError{File: w.file.ID, Line: b.Lines[row], Column: blamed.column, Cause: fault.Error(), Raw: raw}
		if w.hiding && w.unshaped[row] || len(w.Erased) > 0 && w.maybeErased[row] {
			Redact(reject)
		} else if form != AsRead { // the text at which JSON breaks may be a field that is masked, or not read
			reject.Cause = brokenJSON.ReplaceAllStringFunc(reject.Cause, withoutValues)
		}
		if _, fatal := errors.AsType[fileFault](fault); fatal && !w.file.Replayed || errors.Is(fault, records.ErrMaybeTotals) {
			return reject
		}
		if w.Table.Rule.Replaces() && (!isSplit || w.hiding && w.unshaped[row] || !w.keep(b, row)) && p.untold == nil {
			p.untold = reject
		}
		if !w.file.Replayed && w.Group != nil {
			details, key := w.describe(b, row, reject, form, order(row))
			w.buffer.AddReject(reject, order(row), key, details)
		}
		w.unit.rejects = append(w.unit.rejects, reject)
		p.rejected++
	}
	return nil
}

// raw returns no more of a record than the spec reads.
func (w *encoder) raw(b *records.Batch, row int, isSplit bool) (string, RejectForm) {
	whole := slices.ContainsFunc(w.picker.Wants, func(w binding.Want) bool { return w.Whole })
	readsAll := len(w.picker.bound.Ignored) == 0 && !slices.ContainsFunc(w.picker.Wants, hasPath)
	fieldsUnknown := !isSplit && (b.Layout.Fields == nil || b.Layout.Options.Header == warehouse.NoHeader) && w.Table.NewFields == warehouse.IgnoreFields
	lists := make([]records.Cell, len(w.children))
	for n := 0; isSplit && n < len(lists); n++ {
		var whole bool
		lists[n], whole = w.children[n].readPart(b.Layout, w.cells[w.firstList()+n][row])
		readsAll = readsAll && whole
	}
	readsAll = readsAll && (isSplit || len(lists) == 0)
	switch {
	case w.hiding && w.unshaped[row]:
		return "", ""
	case !w.hiding && (whole || readsAll && !fieldsUnknown):
		return records.Printable(b.Raw(row)), AsRead
	case !isSplit:
		return "", ""
	}
	object := []byte{'{'}
	for i, want := range w.picker.Wants {
		if want.Fill != "" {
			continue
		}
		cell := w.picker.textAt(b, i, row)
		if i >= w.firstList() {
			cell = lists[i-w.firstList()]
		}
		if cell.Kind == records.Absent {
			continue
		}
		if len(object) > 1 {
			object = append(object, ',')
		}
		object = append(records.AppendScalar(object, records.Cell{Text: []byte(want.Name), Kind: records.String}), ':')
		switch cell.Kind {
		case records.Null:
			object = append(object, "null"...)
		case records.Nested:
			object = append(object, cell.Text...)
		default:
			object = records.AppendScalar(object, cell)
		}
	}
	if w.hiding {
		return records.Printable(append(object, '}')), Shaped
	}
	return records.Printable(append(object, '}')), ByColumn
}

// keep writes the keys of a rejected row, and reports whether it could read them all.
func (w *encoder) keep(b *records.Batch, row int) bool {
	if w.kept == nil {
		w.kept = w.Schema.NewKeptBuffer()
	}
	readable := len(w.Table.Keys) > 0
	for i := range w.converters {
		column := &w.Table.Columns[i]
		if !slices.Contains(w.Table.Keys, column.Name) {
			continue
		}
		cell, c := w.cellOf(b, i, row), *w.converters[i]
		c.out = &w.kept.Data[i]
		defer c.out.Undo()
		readable = readable && column.Fill != warehouse.LineNumber && convert(&c, column, []records.Cell{cell}, []error{nil}, nil)
	}
	if readable {
		w.kept.Commit([]int64{warehouse.Order(w.file.index, b.Lines[row])})
		w.unit.found.Kept++
	}
	return readable
}
