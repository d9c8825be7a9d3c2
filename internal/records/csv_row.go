package records

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/internal/value"
	"github.com/lading-go/lading/warehouse"
)

// A kind of cell tells names from data.
type kind int

const (
	word kind = iota // or a year, which heads many a column
	number
	moment
)

func cellKind(cell []byte) kind {
	cell = bytes.TrimSpace(cell)
	isYear := len(cell) == 4 && (bytes.HasPrefix(cell, []byte("19")) || bytes.HasPrefix(cell, []byte("20")))
	if isYear || bytes.HasPrefix(cell, []byte("{")) || !bytes.ContainsAny(cell, "0123456789") {
		return word
	}
	if _, _, ok := value.Short(cell, 9, 9); ok {
		return number
	}
	if _, ok := value.ISODate(cell); ok {
		return moment
	}
	if bare, _, ok := value.Amount(nil, cell); ok {
		cell = bare
	}
	_, point := value.Plain(nil, cell, '.')
	if _, comma := value.Plain(nil, cell, ','); point || comma {
		return number
	}
	var evidence value.Evidence
	if evidence.See(cell, value.Layout{}); evidence.IsText() {
		return word
	}
	return moment
}

// isName reports whether a cell is a word, and not one that stands for a missing value.
func isName(cell []byte) bool {
	text := strings.ToLower(string(bytes.Trim(cell, " -?.#\\")))
	return cellKind(cell) == word && strings.ContainsFunc(text, func(r rune) bool { return r > '9' || r == '%' || r == '$' }) &&
		!slices.Contains([]string{"n", "na", "n/a", "nan", "null", "none", "nil", "unknown", "missing", "tbd"}, text)
}

// typedColumns lists the columns in which the rows have numbers or dates, and no words.
func typedColumns(rows []row, width int) (columns []int) {
	for n := range width {
		typed := false
		if !slices.ContainsFunc(rows, func(t row) bool {
			filled := n < t.width && !allBlank(t.cells[n:n+1])
			typed = typed || filled
			return filled && cellKind(t.cells[n]) == word
		}) && typed {
			columns = append(columns, n)
		}
	}
	return columns
}

// typed counts the cells that are numbers or dates, which names rarely are.
func (r row) typed() (n int) {
	for _, cell := range r.cells {
		n += count(cellKind(cell) != word)
	}
	return n
}

func (r row) hasTyped() bool {
	return slices.ContainsFunc(r.cells, func(cell []byte) bool { return cellKind(cell) != word })
}

// isWord reports whether the row is one word in lower case or with a capital, as NA and N/A are not.
func (r row) isWord() bool {
	return r.width == 1 && len(bytes.TrimLeft(r.cells[0][1:], "abcdefghijklmnopqrstuvwxyz_")) == 0
}

// matches counts the known names that the row has.
func (r row) matches(known []names.Key) int {
	if len(known) == 0 || r.width > warehouse.MaxColumns {
		return 0
	}
	fields := make([]string, r.width)
	for i, cell := range r.cells[:r.width] {
		fields[i] = fieldName(string(cell), i)
	}
	return countKnown(fields, known)
}

func countKnown(fields []string, known []names.Key) (n int) {
	var index names.Index
	for i, field := range fields {
		index.Add(names.KeyOf(field), i)
	}
	for _, key := range known {
		n += count(len(index.Lookup(key)) > 0)
	}
	return n
}
