package records

import (
	"bytes"
	"errors"
	"slices"

	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/warehouse"
)

var errHeaderIsData = errors.New("the header is ambiguous: this row looks like data; set header to none, or to first")

// fits reports whether at least half of the later rows would be good rows under header i.
func (r *reading) fits(i int) bool { return 2*r.misfits(i) <= len(r.rows[i+1:]) }

func (r *reading) misfits(i int) (n int) {
	for _, row := range r.rows[i+1:] {
		n += count(len(row.cells) < r.rows[i].width && !r.short || row.width > r.rows[i].width)
	}
	return n
}

// findHeader looks below a title only on good evidence, since a wrong header loses rows in silence.
func (r *reading) findHeader(o Options, known []names.Key) {
	if len(r.rows) == 0 || o.Header == warehouse.NoHeader {
		return
	}
	if r.matched = r.rows[0].matches(known); o.Header == warehouse.FirstRowHeader || o.SkipRows > 0 {
		return
	}
	defer r.doubtSecondRow()
	if r.matched > 0 && r.fits(0) || r.findByName(known) || r.matched > 0 {
		// A value may be spelt like a column by chance.
		if r.header == 0 && 2*r.matched < len(known) && (r.isData(0) || r.isLoneData()) {
			r.doubt = errHeaderIsData
		}
		return
	}
	if r.findBelowComments() {
		return
	}
	for i := range r.rows[:min(len(r.rows), maxTitleRows)] {
		if r.fits(i) && !r.isCaption(i) {
			if i > 0 {
				r.weigh(i)
			}
			break
		}
	}
	switch first := r.rows[0]; {
	case r.header > 0:
	case first.typed() == first.width || r.isData(0) || r.isLoneData():
		r.doubt = errHeaderIsData
	case r.headsData(1) && r.mayBeTitle():
		r.doubt = errors.New("the header is ambiguous: this row may be a title, or the next one units; set skip_rows, or set header to first")
	}
}

// isLoneData reports whether the only row has a number or a date. Taken for a header, it would vanish.
func (r *reading) isLoneData() bool { return len(r.rows) == 1 && r.rows[0].hasTyped() }

// doubtSecondRow spots a header of two rows, and a row of units: names above columns of numbers or
// dates. Where the columns are known, such a row is refused by its values, unless it names a
// column that the header leaves empty.
func (r *reading) doubtSecondRow() {
	rows := r.rows[r.header:]
	if r.doubt != nil || len(rows) < 3 || rows[1].hasTyped() {
		return
	}
	header, second := rows[0], rows[1]
	heads, completes := 0, false
	for _, n := range typedColumns(rows[2:], min(second.width, len(header.cells))) {
		if isName(second.cells[n]) {
			heads, completes = heads+1, completes || n > 0 && allBlank(header.cells[n:n+1])
		}
	}
	repeated := slices.EqualFunc(header.cells, second.cells, bytes.Equal)
	if completes || r.matched == 0 && !repeated && len(rows) > 3 && (heads > 1 || heads == 1 && allBlank(second.cells[:1])) {
		r.doubt = errors.New("the header is ambiguous: the next row has names or units too; set skip_rows to pass one, or both with header none, or set header to first if it is data")
	}
}

func (r *reading) findByName(known []names.Key) bool {
	for i := 1; i < min(len(r.rows), maxTitleRows) && len(known) > 0; i++ {
		row, above := r.rows[i], r.rows[i-1]
		if above.width >= row.width && r.alike(i-1, i+1) {
			break // a header among the data has no title above it
		}
		if n := row.matches(known); n > r.matched && 2*n > min(row.width, len(known)) && (r.fits(i) || n > 1) && row.typed() < row.width {
			r.header, r.matched = i, n
		}
	}
	return r.header > 0
}

// findBelowComments takes a row of names below lines that start with "# ". Some programs mark the
// header itself that way, and then data follows it.
func (r *reading) findBelowComments() bool {
	i := slices.IndexFunc(r.rows, func(t row) bool { return t.width == 0 || !bytes.HasPrefix(t.cells[0], []byte("#")) })
	if i <= 0 || !bytes.HasPrefix(r.rows[0].cells[0], []byte("# ")) || r.rows[i].hasTyped() || !r.fits(i) {
		return false
	}
	if r.header = i; !r.headsData(i) && r.rows[i-1].width == r.rows[i].width {
		r.doubt = errors.New("the header is ambiguous: it may be this row, below a comment; set skip_rows, or set header to first")
	}
	return true
}

// isData reports whether row i has a number or a date above one of the same kind.
func (r *reading) isData(i int) bool { return r.alike(i, i+1) }

func (r *reading) alike(i, j int) bool {
	if j >= len(r.rows) || len(r.rows[i].cells) != len(r.rows[j].cells) {
		return false
	}
	for n, cell := range r.rows[i].cells {
		if kind := cellKind(cell); kind != word && kind == cellKind(r.rows[j].cells[n]) {
			return true
		}
	}
	return false
}

// headsData reports whether row i is all names, above a row with a number or a date.
func (r *reading) headsData(i int) bool {
	return i+1 < len(r.rows) && !r.rows[i].hasTyped() && r.rows[i+1].hasTyped()
}

// mayBeTitle reports whether the first row, above one of names, is more likely a title or a row of
// groups than a header above a row of stray text such as NA.
func (r *reading) mayBeTitle() bool {
	first, second := r.rows[0], r.rows[1]
	if first.width == 1 {
		return first.hasTyped() || bytes.Contains(bytes.TrimSpace(first.cells[0]), []byte(" ")) && second.isWord()
	}
	heads := map[string]bool{} // the second row's names above columns of numbers or dates
	for _, n := range typedColumns(r.rows[2:], second.width) {
		if len(second.cells[n]) > 0 {
			heads[string(second.cells[n])] = true
		}
	}
	return first.hasTyped() || len(r.rows) > 3 && len(heads) > 1
}

// isCaption spots a title that is as wide as the table: "Exported,2026-10-01", then a gap.
func (r *reading) isCaption(i int) bool {
	if !r.headsData(i+1) || !r.rows[i+1].afterBlank || r.rows[i+2].afterBlank {
		return false
	}
	title := r.rows[i]
	return title.hasTyped() || title.width <= 1 || slices.ContainsFunc(title.cells[1:title.width], func(cell []byte) bool { return len(cell) == 0 })
}

// weigh makes row i the header, unless the rows above are more likely a header over bad rows.
func (r *reading) weigh(i int) {
	candidate, above := r.rows[i], r.rows[i-1]
	setApart := candidate.afterBlank || 2*above.width <= candidate.width && len(above.cells) >= candidate.width
	// A sheet pads its titles, and then only names above numbers or dates tell them from a header that ends in an empty cell.
	heads := len(slices.DeleteFunc(typedColumns(r.rows[i+1:], candidate.width), func(n int) bool { return !isName(candidate.cells[n]) }))
	padded := slices.ContainsFunc(r.rows[:i], func(t row) bool { return len(t.cells) >= candidate.width })
	wider := !padded || heads > 0 && !slices.ContainsFunc(r.rows[:i], func(t row) bool { return t.width >= candidate.width })
	switch typed := candidate.typed(); {
	case typed == 0 && (setApart || wider), typed < candidate.width && !r.isData(i) && candidate.afterBlank && above.width == 1:
		r.header = i
	default:
		return
	}
	if !setApart && (padded && heads < 2 || !slices.ContainsFunc(r.rows[i+1:], func(t row) bool { return t.hasTyped() })) {
		r.doubt = errors.New("the header is ambiguous: it may be this row, below a title; set skip_rows, or set header to first")
	}
}
