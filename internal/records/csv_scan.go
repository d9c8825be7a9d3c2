package records

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

const endOfFile = 0x1a // with which DOS programs end a file

func (s *Scanner) scanCSV(chunk Chunk) error {
	b, l, data := &s.batch, chunk.Layout, chunk.data
	if bytes.HasSuffix(data, []byte{l.csv.eol, endOfFile}) || string(data) == string(rune(endOfFile)) {
		data = data[:len(data)-1]
	}
	t := tokenizer{csvDialect: l.csv, unescaped: &s.arena, row: make([][]byte, 0, len(l.Fields))}
	empty := Null
	if l.Options.KeepEmpty {
		empty = Text
	}
	columns := b.cells[:len(l.Fields)]
	above, start := chunk.above, 0
	for i, line, regular := 0, chunk.line, false; i < len(data); line++ {
		if !regular {
			above = t.gapAtEnd(data[start:i], above)
		}
		end := t.record(data, i)
		raw, first := data[i:end], line
		start = i
		if i = end + 1; len(raw) > 0 && raw[len(raw)-1] == '\r' {
			raw = raw[:len(raw)-1]
		}
		if t.hasQuotes {
			line += int64(bytes.Count(raw, []byte{t.eol}))
		}
		// In a file of one column, "" is how a writer tells a NULL from an empty line.
		if t.blank() && (len(columns) != 1 || len(t.row) != 1 || !t.hasQuotes) {
			regular = false
			continue
		}
		fault, given := t.fault, len(t.row)
		for t.short && len(t.row) < t.lengths[0] {
			t.row = append(t.row, nil)
		}
		if fault != nil || len(t.row) != len(columns) || t.padded {
			var fatal bool
			if fatal, fault = t.judge(len(columns), line > first, end == len(data)); fatal && len(raw) <= l.maxRecord {
				return l.fatal(first, fault)
			}
		}
		if regular = fault == nil && given > 1 && above == noGap; fault == nil && l.mayBeOdd(t.row, above) {
			var err error
			if fault, err = l.inspect(first, t.row[:len(columns)], above, !t.hasValues(data[end:])); err != nil {
				return err
			}
		}
		if row := len(b.Lines); fault == nil || fault == ErrMaybeTotals || fault == ErrNote { //nolint:errorlint // never wrapped
			for field, column := range columns {
				if column[row] = (Cell{t.row[field], Text}); len(t.row[field]) == 0 {
					if column[row].Kind = empty; field >= given {
						column[row].Kind = Null
					}
				}
			}
		}
		if err := s.add(first, raw, fault); err != nil {
			return err
		}
	}
	return nil
}

// judge says what is wrong with an irregular row, and whether that puts other rows in doubt.
func (t *tokenizer) judge(fields int, multiline, unterminated bool) (fatal bool, fault error) {
	switch {
	case errors.Is(t.fault, errLostQuote):
		return false, t.fault
	case t.fault != nil:
		// Broken quoting that spans lines may have swallowed good rows.
		return multiline || errors.Is(t.fault, errUnclosed), t.fault
	case len(t.row) < fields && unterminated:
		return true, fmt.Errorf("the file is cut off: its last row has %d of %d values and no line end; if it is whole, set short_rows", len(t.row), fields)
	case len(t.row) >= fields && slices.Contains(t.lengths[:], len(t.row)) && allBlank(t.row[fields:]):
		return false, nil
	case fields == 1 && len(t.row) > 1:
		return false, fmt.Errorf("the row has %d values instead of 1; if the header is a title set skip_rows, and if values hold %q set separator", len(t.row), t.separator)
	case len(t.row) == t.lengths[0]:
		return false, fmt.Errorf("the row has a value past the header's %d names", fields)
	case len(t.row) == 1:
		return false, fmt.Errorf("the row has 1 value instead of %d; if it is a note, allow it as a reject, and if another table starts here, split the file", t.lengths[0])
	case len(t.row) < fields:
		return false, fmt.Errorf("the row has %d values instead of %d; if rows leave out their empty last values, set short_rows", len(t.row), t.lengths[0])
	}
	return false, fmt.Errorf("the row has %d values instead of %d", len(t.row), t.lengths[0])
}
