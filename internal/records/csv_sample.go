package records

import (
	"bytes"
	"slices"
)

const (
	sampleRows   = 100
	maxTitleRows = 30
)

// A reading is the start of a file, split by one candidate separator.
type reading struct {
	csvDialect
	rows   []row // that are not empty
	whole  bool  // the file has no more rows
	hinted bool  // by the extension

	header  int   // an index in rows
	matched int   // how many of its names are known
	doubt   error // why it may not be the header
}

type row struct {
	cells      [][]byte
	width      int   // without the empty cells at the end
	lines      int64 // before it
	end        int   // of its text, line end included
	afterBlank bool
	fault      error
}

// A Scratch is the memory in which the start of a text file is studied. Files that are read one after another may share it.
type Scratch struct {
	text, unescaped []byte
	cells           [][]byte
	rows            []row
}

// readSample returns a reading that lasts until the scratch is used again.
func (s *Scratch) readSample(d csvDialect, sample []byte, whole, trim bool) *reading {
	if d.separator != ' ' {
		first, all := spacesFollow(d, sample)
		d.lateQuotes, d.spaced = first || trim, all || trim
	}
	r := &reading{csvDialect: d, rows: s.rows[:0]}
	s.unescaped, s.cells = s.unescaped[:0], s.cells[:0]
	if whole {
		sample = bytes.TrimSuffix(sample, []byte{endOfFile})
	}
	t := tokenizer{csvDialect: d, unescaped: &s.unescaped}
	var lines int64
	for i, afterBlank := 0, false; i < len(sample) && len(r.rows) < sampleRows; {
		end := t.record(sample, i)
		if end == len(sample) && !whole {
			break
		}
		end = min(end+1, len(sample))
		blank := t.blank()
		if !blank {
			s.cells = append(s.cells, t.row...)
			r.rows = append(r.rows, row{slices.Clip(s.cells[len(s.cells)-len(t.row):]), widthOf(t.row), lines, end, afterBlank, t.fault})
		}
		lines += int64(bytes.Count(sample[i:end], []byte{d.eol}))
		i, afterBlank = end, blank
	}
	s.rows, r.whole = r.rows, whole && len(r.rows) < sampleRows
	return r
}

func widthOf(cells [][]byte) int {
	width := len(cells)
	for width > 0 && allBlank(cells[width-1:width]) {
		width--
	}
	return width
}

// spacesFollow reports whether a space follows every separator before an unquoted value, in the first
// line, and also in all but the odd later one.
func spacesFollow(d csvDialect, sample []byte) (first, all bool) {
	spaced, tight := 0, 0
	for i, inside, lineSpaced, lineTight := 0, false, false, false; i < len(sample) && spaced+tight < sampleRows; i++ {
		switch c := sample[i]; {
		case c == d.quote && d.quoting:
			inside = !inside && (d.opens(sample, i) || sample[i-1] == ' ' || sample[i-1] == d.quote)
		case c == d.separator && !inside && i+1 < len(sample):
			next := sample[i+1]
			lineSpaced = lineSpaced || next == ' '
			lineTight = lineTight || next != ' ' && next != d.separator && next != d.quote && next != '\r' && next != '\n'
		}
		if sample[i] == d.eol && !inside || i == len(sample)-1 {
			if lineTight && spaced == 0 {
				return false, false
			}
			spaced, tight = spaced+count(lineSpaced && !lineTight), tight+count(lineTight)
			lineSpaced, lineTight = false, false
		}
	}
	return spaced > 0, spaced > 1 && spaced >= 10*tight
}

func (r *reading) width() int {
	if len(r.rows) == 0 {
		return 0
	}
	return r.rows[r.header].width
}

func (r *reading) commonLength() int {
	counts, common := map[int]int{}, len(r.rows[0].cells)
	for _, row := range r.rows {
		if counts[len(row.cells)]++; r.short && len(row.cells) > common || !r.short && counts[len(row.cells)] > counts[common] {
			common = len(row.cells)
		}
	}
	return common
}
