package decode

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lading-go/lading/internal/keydigest"
	"github.com/lading-go/lading/internal/parts"
	"github.com/lading-go/lading/internal/records"
	"github.com/lading-go/lading/internal/value"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

// An Erased is a set of rows to leave out, by the digest of some of the table's columns.
type Erased struct {
	Columns []int
	Digests map[string]bool
}

// null stands for the digest of NULL, which matches none.
const null = "null"

// A trial converts single values, apart from any row.
type trial struct {
	converter
	column warehouse.Column
	value  parts.Column
}

func newTrial(c *converter, column warehouse.Column) *trial {
	t := &trial{converter: *c, column: warehouse.Column{Name: column.Name, Type: column.Type}}
	t.out, t.scratch, t.style.bare = &t.value, nil, nil
	return t
}

// digest returns that of a cell's value, or nothing if the column refuses it.
func (t *trial) digest(cell records.Cell) string {
	defer t.value.Undo()
	if !convert(&t.converter, &t.column, []records.Cell{cell}, []error{nil}, nil) {
		return ""
	}
	kind := t.column.Type
	for _, encoded := range t.value.Values(isText(kind)) {
		if encoded != nil && keydigest.Takes(kind) {
			return keydigest.Of(keyText(encoded, kind))
		}
	}
	return null
}

// keyText spells a value, from its form in a part, as [warehouse.Erasure] says.
func keyText(encoded []byte, t warehouse.Type) []byte {
	integer := func() int64 { return int64(binary.LittleEndian.Uint64(encoded)) }
	switch t {
	case warehouse.String:
		return encoded
	case warehouse.Bytes:
		return hex.AppendEncode(nil, encoded)
	case warehouse.Bool:
		return strconv.AppendBool(nil, encoded[0] == 1)
	case warehouse.Int64, warehouse.Timestamp:
		return strconv.AppendInt(nil, integer(), 10)
	case warehouse.Date:
		return strconv.AppendInt(nil, int64(int32(binary.LittleEndian.Uint32(encoded)))*value.MicrosPerDay, 10)
	case warehouse.DateTime:
		moment, _ := time.Parse(landingDateTime, string(encoded)) // as putDateTime wrote it
		return strconv.AppendInt(nil, moment.UnixMicro(), 10)
	case warehouse.Time:
		return time.UnixMicro(integer()).UTC().AppendFormat(nil, "15:04:05.000000")
	}
	precision, scale, _ := t.Decimal()
	unscaled := big.NewInt(integer())
	if parts.Wide(precision) {
		unscaled.SetInt64(int64(binary.BigEndian.Uint64(encoded))).Lsh(unscaled, 64).Add(unscaled, new(big.Int).SetBytes(encoded[8:]))
	}
	text := new(big.Rat).SetFrac(unscaled, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)).FloatString(scale + 1)
	return []byte(strings.TrimSuffix(strings.TrimRight(text, "0"), "."))
}

// Masked returns what a masked column stores for a text.
func Masked(text string, key secret.Text) string {
	return string(newMasker(key).appendMasked(nil, []byte(text)))
}

// DigestOf returns the digest of a value that a user typed, as a column of its type would store it.
func DigestOf(column warehouse.Column, text string, format warehouse.Format) (string, error) {
	options, err := records.ParseOptions(warehouse.Format{Zone: format.Zone, Binary: format.Binary}, warehouse.Format{})
	if err != nil {
		return "", err
	}
	cell := records.Cell{Text: []byte(text), Kind: records.Text}
	t := newTrial(newConverter(column.Type, nil, false), column)
	t.style = style{options: &options, pointIsSafe: true}
	if digest := t.digest(cell); digest != "" && digest != null {
		return digest, nil
	}
	return "", fmt.Errorf("column %s: the value is no %s; write numbers plainly, and dates as 2026-10-31", column.Name, column.Type)
}

// cellOf returns a column's value in a row, filled or not.
func (w *encoder) cellOf(b *records.Batch, column, row int) records.Cell {
	switch w.Table.Columns[column].Fill {
	case "":
		return w.cells[column][row]
	case warehouse.LineNumber:
		return records.Cell{Text: strconv.AppendInt(nil, b.Lines[row], 10), Kind: records.Text}
	}
	return records.Cell{Text: w.fills[column], Kind: records.Text}
}

// hasValues reports whether a row's cells mean anything, and are as the table would store them.
func (w *encoder) hasValues(b *records.Batch, row int) bool {
	_, isSplit := errors.AsType[columnFault](b.Faults[row])
	return (b.Faults[row] == nil || isSplit) && (!w.hiding || !w.unshaped[row])
}

// dropErased leaves out the erased rows, bad ones too, and notes those of which it cannot tell.
func (w *encoder) dropErased(b *records.Batch) {
	if len(w.Erased) == 0 {
		return
	}
	w.maybeErased = append(w.maybeErased[:0], make([]bool, len(b.Lines))...)
	for _, erased := range w.Erased {
		trials, digests := make([]*trial, len(erased.Columns)), make([]string, len(erased.Columns))
		for i, column := range erased.Columns {
			trials[i] = newTrial(w.converters[column], w.Table.Columns[column])
		}
		for row := range b.Lines {
			if !w.hasValues(b, row) {
				w.maybeErased[row] = true
				continue
			}
			for i, column := range erased.Columns {
				digests[i] = trials[i].digest(w.cellOf(b, column, row))
			}
			if erased.Digests[keydigest.Join(digests)] {
				b.Faults[row] = errDropped
			}
			w.maybeErased[row] = w.maybeErased[row] || slices.Contains(digests, "")
		}
	}
}

// Redact takes the values out of a reject.
func Redact(reject *warehouse.RowError) { reject.Raw, reject.Cause = "", withoutValues(reject.Cause) }
