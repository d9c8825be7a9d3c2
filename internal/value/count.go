package value

import (
	"errors"
	"math/big"
	"strconv"
)

// A count is a way to write a moment as a number.
type count struct {
	nanos int64 // in one unit
	zero  int64 // the day since 1970 from which it counts
	utc   bool  // and not a reading of some wall clock
	sheet bool  // a spreadsheet's float, which is good to the millisecond
}

const (
	nanosPerDay = MicrosPerDay * 1000
	excelZero   = -25569 // 1899-12-30
	excel1904   = -24107
)

var counts = map[string]count{
	"unix":       {nanos: 1e9, utc: true},
	"unix-ms":    {nanos: 1e6, utc: true},
	"unix-us":    {nanos: 1e3, utc: true},
	"unix-ns":    {nanos: 1, utc: true},
	"unix-days":  {nanos: nanosPerDay},
	"excel":      {nanos: nanosPerDay, zero: excelZero, sheet: true},
	"excel-1904": {nanos: nanosPerDay, zero: excel1904, sheet: true},
}

// moment reads a number that ParseNumber has accepted as n.
func (c count) moment(text []byte, n Number) (Moment, error) {
	if whole, scale := n.Extent(); whole > 21 {
		return Moment{}, errYears
	} else if scale > 40 {
		return Moment{}, errNotMoment
	}
	micros, ok := c.micros(text)
	if !ok {
		return Moment{}, errYears
	}
	if c.sheet {
		if micros < 0 {
			return Moment{}, errors.New("is negative, which a spreadsheet's date cannot be")
		}
		micros = (micros + 500) / 1000 * 1000
	}
	// Spreadsheets take 1900 for a leap year, and call its 29 February day 60.
	switch day := micros / MicrosPerDay; {
	case c.zero == excelZero && (day == 60 || day == 0):
		return Moment{}, errNoDay
	case c.zero == excelZero && day < 60:
		micros += MicrosPerDay
	}
	if micros += c.zero * MicrosPerDay; !IsStorableInstant(micros) {
		return Moment{}, errYears
	}
	day := DayOf(micros)
	return Moment{Day: day, Micros: micros - int64(day)*MicrosPerDay, HasTime: true, HasOffset: c.utc}, nil
}

// micros multiplies exactly, and rounds down.
func (c count) micros(text []byte) (int64, bool) {
	const farOut = 1 << 60
	if n, err := strconv.ParseInt(string(text), 10, 64); err == nil && c.nanos >= 1000 {
		unit := c.nanos / 1000
		return n * unit, -farOut/unit < n && n < farOut/unit
	}
	exact, ok := new(big.Rat).SetString(string(text))
	if !ok {
		return 0, false
	}
	exact.Mul(exact, big.NewRat(c.nanos, 1000))
	floor := new(big.Int).Div(exact.Num(), exact.Denom())
	return floor.Int64(), floor.BitLen() < 60
}
