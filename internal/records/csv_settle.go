package records

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/internal/value"
	"github.com/lading-go/lading/warehouse"
)

// settleCSV decides the line end, the separator and the header from the start of the file.
func (c *textCutter) settleCSV(sample []byte, extension string, known []names.Key, usedWidth func(*reading) (int, error)) error {
	l, o := c.layout, c.layout.Options
	d := csvDialect{quote: cmp.Or(o.Quote, `"`)[0], quoting: o.Quote != noQuote, short: o.ShortRows}
	if d.eol = d.lineEnd(sample); d.eol == '\r' {
		l.Detected = append(l.Detected, "CR line ends")
	}
	c.eol = d.eol
	rest := sample
	for range o.SkipRows {
		var found bool
		if _, rest, found = bytes.Cut(rest, []byte{d.eol}); !found {
			if !c.atEnd {
				return l.fatal(c.line, l.tooLong())
			}
			if len(sample) > 0 && c.line < int64(o.SkipRows) {
				return fmt.Errorf("the file has fewer lines than skip_rows, which is %d", o.SkipRows)
			}
			break
		}
		c.line++
	}
	separators := ",;\t|"
	if hint, after, ok := separatorHint(rest, d.eol); ok {
		separators, rest = hint, after
		c.line++
	}

	var best *reading
	read := func() (err error) {
		for {
			if best, err = c.scratch.bestReading(d, cmp.Or(o.Separator, separators), rest, c.atEnd, extension, o, known); err != nil {
				return l.fatal(c.line, err)
			}
			switch {
			case len(best.rows) > 0 || c.atEnd:
				return nil
			case len(rest) > l.maxRecord:
				return l.fatal(c.line, l.tooLong())
			}
			if rest, err = c.extend(rest); err != nil {
				return err
			}
		}
	}
	err := read()
	if err == nil && o.Quote == "" && best.hasSingleQuotes() {
		d.quote, l.Detected = '\'', append(l.Detected, "single quotes")
		err = read()
	}
	if err == nil && d.quoting && (o.Escape == warehouse.Backslashes || o.Escape == "" && best.hasBackslashes(rest, c.atEnd)) {
		if o.Escape == "" {
			l.Detected = append(l.Detected, "backslashes before quotes")
		}
		c.resume(rest)
		c.source = transform.NewReader(c.source, &unescaper{csvDialect: best.csvDialect})
		if rest, err = c.sample(); err == nil {
			err = read()
		}
	}
	if err != nil {
		return err
	}
	if len(best.rows) > 0 {
		width, err := usedWidth(best)
		if err == nil {
			err = best.apply(l, c.line, width)
		}
		if err != nil {
			return err
		}
		best.describe(l)
		if o.Header != warehouse.NoHeader {
			end := best.rows[best.header].end
			c.line += int64(bytes.Count(rest[:end], []byte{d.eol}))
			rest = rest[end:]
		}
	}
	l.csv, l.Separator, c.cut = best.csvDialect, best.separator, best.cut
	c.resume(rest)
	return nil
}

// lineEnd returns CR if the first line ends with one alone. Otherwise CRs before an LF are dropped.
func (d csvDialect) lineEnd(sample []byte) byte {
	inside := false
	for i, c := range sample {
		switch {
		case c == d.quote && d.quoting:
			// The separator is not known yet, but a quote after a letter or a digit opens nothing.
			before, _ := utf8.DecodeLastRune(sample[:i])
			inside = !inside && !unicode.IsLetter(before) && !unicode.IsDigit(before)
		case !inside && (c == '\n' || c == '\r'):
			if rest := bytes.TrimLeft(sample[i:], "\r"); len(rest) > 0 && rest[0] == '\n' {
				return '\n'
			}
			return '\r'
		}
	}
	if bytes.IndexByte(sample, '\n') < 0 && bytes.IndexByte(sample, '\r') >= 0 {
		return '\r'
	}
	return '\n'
}

// separatorHint reads a spreadsheet's first line, sep=;.
func separatorHint(text []byte, eol byte) (separator string, rest []byte, ok bool) {
	line, rest, _ := bytes.Cut(text, []byte{eol})
	line = bytes.Trim(line, "\"\r")
	const prefix = len("sep=")
	if len(line) <= prefix || !bytes.EqualFold(line[:prefix], []byte("sep=")) || line[prefix] >= utf8.RuneSelf ||
		len(bytes.Trim(line[prefix+1:], `,;|" `+"\t")) > 0 {
		return "", nil, false
	}
	return string(line[prefix]), rest, true
}

// bestReading tries each separator and keeps the one that makes the most sense of the sample.
func (s *Scratch) bestReading(d csvDialect, separators string, sample []byte, whole bool, extension string, o Options, known []names.Key) (*reading, error) {
	var readings []*reading
	for i, separator := range []byte(separators) {
		if i == 0 || bytes.IndexByte(sample, separator) >= 0 && separator != d.quote {
			d.separator = separator
			r := s.readSample(d, sample, whole, o.Trim)
			s = new(Scratch) // for the next, since this one is kept
			r.findHeader(o, known)
			r.hinted = separator == '\t' && (extension == ".tsv" || extension == ".tab") || separator == '|' && extension == ".psv"
			readings = append(readings, r)
		}
	}
	slices.SortStableFunc(readings, func(a, b *reading) int { return slices.Compare(b.rank(), a.rank()) })
	if best := readings[0]; len(readings) > 1 && best.width() > 1 && slices.Equal(best.rank(), readings[1].rank()) {
		return nil, fmt.Errorf("the separator is ambiguous: both %q and %q fit; set separator", best.separator, readings[1].separator)
	}
	return readings[0], nil
}

func (r *reading) rank() []int {
	if len(r.rows) == 0 {
		return nil
	}
	table := r.width() > 1 && r.fits(r.header)
	return []int{r.matched, count(r.rows[r.header].fault == nil), count(table), count(table && r.misfits(r.header) == 0), -r.header, count(r.hinted), r.width()}
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// describe notes how the file's text differs from plain CSV.
func (r *reading) describe(l *Layout) {
	l.MayHaveDecimalCommas = r.separator == ';' || slices.ContainsFunc(r.body(l), row.hasDecimalComma)
	var found []string
	if r.separator != ',' && l.Options.Separator == "" {
		found = append(found, fmt.Sprintf("separator %q", r.separator))
	}
	if r.spaced && !l.Options.Trim {
		found = append(found, "a space after each separator")
	}
	l.Detected = slices.Insert(l.Detected, len(l.Detected)-count(r.header > 0), found...)
}

func (r row) hasDecimalComma() bool {
	return slices.ContainsFunc(r.cells, func(cell []byte) bool {
		if bytes.IndexByte(cell, ',') < 0 || bytes.IndexByte(cell, '"') >= 0 { // JSON is full of commas
			return false
		}
		if bare, _, ok := value.Amount(nil, bytes.TrimSpace(cell)); ok {
			cell = bare
		}
		_, point := value.Plain(nil, bytes.TrimSpace(cell), '.')
		_, comma := value.Plain(nil, bytes.TrimSpace(cell), ',')
		return comma && !point
	})
}
