package decode

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/lading-go/lading/internal/jsonscan"

	"github.com/lading-go/lading/internal/records"
	"github.com/lading-go/lading/internal/value"
	"github.com/lading-go/lading/warehouse"
)

var (
	errFineKey     = errors.New("has nanoseconds, which a key would lose, so that different rows became one; declare the column as string")
	errTextVersion = errors.New("would be compared as text, where 10 is older than 9; declare the version column's type")
	errLocalDay    = errors.New("is not written in UTC, so replacing UTC's days could remove part of the day before; set grain.zone to the zone whose days the files hold")
)

// checkRole makes a converter refuse the values that its type would take, but that would go wrong as
// a key, a version or a period, or in this warehouse.
func (w *encoder) checkRole(c *converter, column warehouse.Column) {
	check := func(fault func(*converter, *records.Cell) error) {
		put := c.put
		c.put = func(c *converter, cell *records.Cell) error {
			if err := fault(c, cell); err != nil {
				return err
			}
			return put(c, cell)
		}
	}
	rule, isVersion := w.Table.Rule.Traits(), slices.Contains(w.Table.Version, column.Name)
	isClock := column.Type == warehouse.Timestamp || column.Type == warehouse.DateTime || column.Type == warehouse.Time
	switch {
	case isClock && rule.Deduplicates && slices.Contains(w.Table.Keys, column.Name):
		check(func(_ *converter, cell *records.Cell) error {
			if hasNanoseconds(cell.Text, column.Layout) {
				return errFineKey
			}
			return nil
		})
	case isClock && isVersion:
		check(func(_ *converter, cell *records.Cell) error {
			w.unit.found.CutVersions = w.unit.found.CutVersions || hasNanoseconds(cell.Text, column.Layout)
			return nil
		})
	case isVersion && column.Type == warehouse.String && c.undeclared:
		check(func(_ *converter, cell *records.Cell) error {
			if len(cell.Text) > 0 && len(bytes.Trim(cell.Text, "0123456789. ")) == 0 {
				return fileFault{errTextVersion}
			}
			return nil
		})
	}
	if w.RoundsJSON && column.Type == warehouse.JSON {
		check(func(c *converter, cell *records.Cell) error { return checkNumbers(c, cell, column.RoundNumbers) })
	}
	if rule.RemovesPeriods && column.Name == w.Table.Grain.Column && column.Type == warehouse.Timestamp && w.Table.Grain.Zone == "" {
		check(checkUTC)
	}
}

func hasNanoseconds(text []byte, layout string) bool {
	microDigits := 6
	if _, isCount := value.ParseNumber(text); isCount {
		switch layout {
		case "unix-ns":
			return !bytes.HasSuffix(text, []byte("000")) && string(text) != "0"
		case "unix-us":
			microDigits = 0
		case "unix-ms":
			microDigits = 3
		case "excel", "excel-1904", "unix-days":
			return false
		}
	}
	fraction := text[bytes.LastIndexAny(text, ".,")+1:]
	digits := fraction[:len(fraction)-len(bytes.TrimLeft(fraction, "0123456789"))]
	return len(fraction) < len(text) && len(bytes.TrimRight(digits, "0")) > microDigits
}

// checkUTC leaves a value that is no timestamp for the conversion to refuse.
func checkUTC(c *converter, cell *records.Cell) error {
	m, unreadable := c.moment(cell)
	instant, outOfRange := m.Instant(c.style.options.Location)
	if unreadable == nil && outOfRange == nil && instant != int64(m.Day)*value.MicrosPerDay+m.Micros {
		return fileFault{errLocalDay}
	}
	return nil
}

func checkNumbers(c *converter, cell *records.Cell, mayRound bool) error {
	if cell.Kind == records.String && !c.style.options.EncodedJSON {
		return nil
	}
	number, remedy := jsonscan.WideNumber(cell.Text, mayRound), ", or set round_numbers"
	if number == nil {
		return nil
	}
	if mayRound {
		remedy = ""
	}
	return fmt.Errorf("has the number %.40s, which the warehouse's JSON does not hold; declare the column as string%s", number, remedy)
}
