package xlsx

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/lading-go/lading/internal/value"
)

// A Cell is one value, as text that reads back exactly.
type Cell struct {
	Text string
	Kind Kind
}

// A Kind is a cell's type.
type Kind uint8

// The kinds of cell.
const (
	Empty Kind = iota
	Text
	Number
	Bool    // true or false
	Moment  // a date, a time of day or both, in ISO 8601
	Invalid // an error such as #DIV/0!, a formula with no result, or a day that no calendar has
)

// A format is what a number format makes of a number.
type format struct {
	date, clock, elapsed bool
	digits               int // of a code such as 00501
}

func (s *Sheet) cell(text string, m mark) Cell {
	switch {
	case m.kind == "e":
		return Cell{text, Invalid}
	case m.formula && (text == "" && (!m.hasValue || m.kind != "str") || text == "0" && s.neverCalculated()):
		return Cell{"a formula with no saved result", Invalid}
	case text == "":
		return Cell{}
	case m.kind == "b":
		return Cell{strconv.FormatBool(text != "0" && text != "false"), Bool}
	case m.kind == "d":
		return Cell{text, Moment}
	case m.kind != "" && m.kind != "n":
		return Cell{text, Text}
	}
	text = strings.TrimSpace(text)
	number, err := strconv.ParseFloat(text, 64)
	if _, ok := value.ParseNumber([]byte(text)); !ok || err != nil {
		return Cell{text, Invalid}
	}
	f := s.book.format(m.style)
	if f.date || f.clock {
		return s.book.moment(text, number, f)
	}
	if _, err := strconv.ParseInt(text, 10, 64); err != nil {
		// The file has a float's 17 digits, of which Excel means 15: 1234.5999999999999 is 1234.6. A whole number may be an id.
		if number != math.Trunc(number) {
			number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'e', 14, 64), 64)
		}
		if text = strconv.FormatFloat(number, 'f', -1, 64); len(text) > 40 {
			text = strconv.FormatFloat(number, 'e', -1, 64)
		}
	}
	if f.digits > 0 && strings.Trim(text, "0123456789") == "" {
		return Cell{strings.Repeat("0", max(f.digits-len(text), 0)) + text, Text}
	}
	return Cell{text, Number}
}

func (b *Book) moment(text string, days float64, f format) Cell {
	if !f.date && days >= 0 && (days < 1 || f.elapsed) && days < 1e6 {
		millis := int64(math.Round(days * value.MicrosPerDay / 1000))
		rest := time.UnixMilli(millis).UTC().Format(":04:05.999")
		return Cell{fmt.Sprintf("%02d%s", millis/time.Hour.Milliseconds(), rest), Moment}
	}
	m, err := value.ParseMoment([]byte(text), b.dates)
	if err != nil {
		return Cell{"day " + text, Invalid}
	}
	layout := time.DateOnly
	if m.Micros != 0 {
		layout += " 15:04:05.999"
	}
	return Cell{time.UnixMicro(int64(m.Day)*value.MicrosPerDay + m.Micros).UTC().Format(layout), Moment}
}

var (
	elapsedPart = regexp.MustCompile(`\[(h+|m+|s+)\]`)
	digitPart   = regexp.MustCompile(`^[^dmyhs;]*[0#]|^[^;]*#`) // which makes other letters a unit, as in #,##0 USD
	literalPart = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].|general|standard|am/pm`)
)

func (b *Book) format(style int) format {
	f, known := b.formats[style]
	if known {
		return f
	}
	switch s, err := b.file.GetStyle(style); {
	case err != nil:
		return f // a style that the workbook lacks is the general one
	case s.CustomNumFmt != nil:
		code := strings.ToLower(*s.CustomNumFmt)
		f.elapsed, code = elapsedPart.MatchString(code), literalPart.ReplaceAllString(code, "")
		f.clock = f.elapsed || !digitPart.MatchString(code) && strings.ContainsAny(code, "hs")
		f.date = !digitPart.MatchString(code) && (strings.ContainsAny(code, "dy") || !f.clock && strings.Contains(code, "m"))
		if len(*s.CustomNumFmt) > 1 && strings.Trim(*s.CustomNumFmt, "0") == "" {
			f.digits = min(len(code), 40)
		}
	default: // the numbers of the built-in formats, the East Asian and Thai ones among them
		within := func(low, high int) bool { return low <= s.NumFmt && s.NumFmt <= high }
		f.elapsed = s.NumFmt == 46 || s.NumFmt == 79
		f.clock = within(18, 21) || within(32, 33) || within(45, 47) || within(75, 76) || within(78, 80)
		f.date = !f.clock && (within(14, 22) || within(27, 36) || within(50, 58) || within(71, 81))
	}
	b.formats[style] = f
	return f
}
