package records

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode"
)

// ErrRepeatedHeader is the fault of a row that is no data, whatever its values.
var ErrRepeatedHeader = errors.New("the row repeats the header, as when files were joined; load them apart, allow it as a reject, or set header to first if it is data")

// ErrNote is the fault of a row that is no data either. Its cells are set.
var ErrNote = errors.New("the row looks like a note or a title, alone below an empty row; allow it as a reject, name it in the spec's skip_rows, or set header to first if it is data")

var errSecondTable = errors.New("another table seems to start here; split the file, or set header to first if the row is data")

// A gap is what may part two tables.
type gap uint8

const (
	noGap gap = iota
	emptyRow
	titleRow
	noteRow // one of a run of rows below an empty one, which each have only a first value
)

// setsApart reports whether a row with only a first value would be a noteRow.
func (g gap) setsApart() bool { return g == emptyRow || g == noteRow }

// mayBeOdd is a quick test that spares nearly every row the call of inspect.
func (l *Layout) mayBeOdd(row [][]byte, above gap) bool {
	return above != noGap || l.header != nil && string(row[1]) == l.header[1] || l.totals != nil && mayBeLabel(row[0])
}

// inspect finds the rows of CSV or a sheet that are well formed, and yet no data. An error fails the file.
func (l *Layout) inspect(line int64, row [][]byte, above gap, mayBeLast bool) (fault, err error) {
	switch {
	case l.header != nil && l.repeatsHeader(row):
		return ErrRepeatedHeader, nil
	case l.header != nil && above != noGap && l.headsAnotherTable(row, above):
		return nil, l.fatal(line, errSecondTable)
	case l.header != nil && above.setsApart() && isNote(row):
		return ErrNote, nil
	case l.totals == nil:
		return nil, nil
	}
	if label := labelOf(row); label == noLabel || label <= weakLabel && !mayBeLast {
		return nil, nil
	}
	totals, err := l.totals()
	return totals[line], err
}

// isNote asks for several words in a table of two columns, where one missing value is nothing odd.
func isNote(row [][]byte) bool {
	text := bytes.TrimSpace(row[0])
	return widthOf(row) == 1 && bytes.ContainsFunc(text, unicode.IsLetter) && cellKind(text) == word && (len(row) > 2 || bytes.IndexByte(text, ' ') > 0)
}

func (l *Layout) repeatsHeader(row [][]byte) bool {
	return slices.EqualFunc(row[:len(l.header)], l.header, func(cell []byte, name string) bool {
		if rest, marked := bytes.CutPrefix(cell, []byte("\ufeff")); marked {
			cell = bytes.Trim(rest, `"`) // behind the mark, a quote opened nothing
		}
		return string(cell) == name
	})
}

// headsAnotherTable spots a row of names where the table has numbers or dates. One stray word is just a bad value.
func (l *Layout) headsAnotherTable(cells [][]byte, above gap) bool {
	if len(l.typed) == 0 || slices.ContainsFunc(l.typed, func(i int) bool { return !isName(cells[i]) }) || (row{cells: cells}).hasTyped() || labelOf(cells) > weakLabel {
		return false
	}
	first := l.typed[0]
	return len(l.typed) > 1 && !bytes.Equal(cells[first], cells[l.typed[1]]) || above >= titleRow || strings.EqualFold(string(cells[first]), l.header[first])
}
