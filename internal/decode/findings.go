package decode

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"time"

	"github.com/lading-go/lading/internal/records"
	"github.com/lading-go/lading/internal/value"
	"github.com/lading-go/lading/warehouse"
)

// findings are what workers learn about a commit's rows.
type findings struct {
	Totals
	absent    map[int]bool // by column
	outgrown  Outgrown
	unspanned bool // some row's version is NULL, or of a type that has no span
}

func newFindings() findings { return findings{absent: map[int]bool{}, outgrown: Outgrown{}} }

func (f *findings) span(from, to int64) {
	if f.Versions == nil {
		f.Versions = &warehouse.Span{From: from, To: to}
	}
	f.Versions.From, f.Versions.To = min(f.Versions.From, from), max(f.Versions.To, to)
}

func (f *findings) add(o findings) {
	maps.Copy(f.absent, o.absent)
	f.Kept, f.CutVersions = f.Kept+o.Kept, f.CutVersions || o.CutVersions
	f.AbsentLists, f.Children, f.unspanned = f.AbsentLists || o.AbsentLists, f.Children+o.Children, f.unspanned || o.unspanned
	if o.Versions != nil {
		f.span(o.Versions.From, o.Versions.To)
	}
}

// pieceFindings are what they learn about one file's.
type pieceFindings struct {
	loaded, filtered int64
	totals           int64           // among the filtered
	days             map[int32]int64 // rows on each
	untold           *warehouse.RowError
	prints           []fingerprint
	keys             []keyed

	ignored map[string]bool // the fields of children that have no column
	filled  map[string]bool // their columns, as CHILD.COLUMN, that some element has a field for
}

func newPieceFindings() pieceFindings {
	return pieceFindings{days: map[int32]int64{}, ignored: map[string]bool{}, filled: map[string]bool{}}
}

// add takes in what a report needs of the next piece.
func (f *pieceFindings) add(o pieceFindings) {
	f.loaded, f.totals, f.untold = f.loaded+o.loaded, f.totals+o.totals, cmp.Or(f.untold, o.untold)
	for day, rows := range o.days {
		f.days[day] += rows
	}
	for field := range o.ignored {
		f.ignore(field)
	}
	maps.Copy(f.filled, o.filled)
}

func (f *pieceFindings) ignore(field string) {
	if len(f.ignored) < warehouse.MaxColumns {
		f.ignored[field] = true
	}
}

// noteDays records the days of the batch's grain, which bound the merge.
func (w *encoder) noteDays(p *piece) {
	i := slices.IndexFunc(w.Table.Columns, func(c warehouse.Column) bool { return c.Name == w.Table.Grain.Column })
	if i < 0 {
		return
	}
	t, last, rows := w.Table.Columns[i].Type, int32(0), int64(0)
	for _, plain := range w.buffer.Data[i].Values(isText(t)) {
		if plain == nil {
			continue
		}
		day := w.dayOf(plain, t)
		if day != last && rows > 0 {
			p.days[last], rows = p.days[last]+rows, 0
		}
		last, rows = day, rows+1
	}
	if rows > 0 {
		p.days[last] += rows
	}
}

// noteVersions records the span of the first version column, which bounds what is read of a log.
func (w *encoder) noteVersions() {
	found := &w.unit.found
	if len(w.Table.Version) == 0 || found.unspanned {
		return
	}
	i := slices.IndexFunc(w.Table.Columns, func(c warehouse.Column) bool { return c.Name == w.Table.Version[0] })
	if i < 0 { // there are no columns yet
		return
	}
	t := w.Table.Columns[i].Type
	for _, plain := range w.buffer.Data[i].Values(isText(t)) {
		switch {
		case plain == nil:
			found.unspanned = true
		case t == warehouse.Int64 || t == warehouse.Timestamp:
			n := int64(binary.LittleEndian.Uint64(plain))
			found.span(n, n)
		case t == warehouse.Date:
			day := int64(w.dayOf(plain, t))
			found.span(day, day)
		case t == warehouse.DateTime:
			midnight := int64(w.dayOf(plain, t)) * value.MicrosPerDay
			found.span(midnight, midnight+value.MicrosPerDay-1)
		default:
			found.unspanned = true
			return
		}
	}
}

func isText(t warehouse.Type) bool {
	return t == warehouse.String || t == warehouse.Bytes || t == warehouse.JSON || t == warehouse.DateTime
}

func (w *encoder) dayOf(plain []byte, t warehouse.Type) int32 {
	switch t {
	case warehouse.Date:
		return int32(binary.LittleEndian.Uint32(plain))
	case warehouse.Timestamp:
		micros := int64(binary.LittleEndian.Uint64(plain))
		if w.zone != time.UTC {
			_, offset := time.UnixMicro(micros).In(w.zone).Zone()
			micros += int64(offset) * 1e6
		}
		return value.DayOf(micros)
	}
	day, _ := value.ISODate(plain[:len(time.DateOnly)])
	return day
}

func dates(days map[int32]int64) (sorted []time.Time, rows []int64) {
	for _, day := range slices.Sorted(maps.Keys(days)) {
		sorted = append(sorted, time.UnixMicro(int64(day)*value.MicrosPerDay).UTC())
		rows = append(rows, days[day])
	}
	return sorted, rows
}

// noteAbsent marks, in each good row, the columns that an upsert writes and the record lacks.
func (w *encoder) noteAbsent(b *records.Batch) {
	w.lacking = w.lacking[:0]
	for _, column := range w.patchable {
		sources := w.picker.bound.Sources[column]
		inEveryRow := b.Layout.Fields != nil && len(sources) == 1 && len(sources[0].Steps) == 0 && w.keepMarkers == nil
		if !inEveryRow && slices.ContainsFunc(w.cells[column], func(c records.Cell) bool { return c.Kind == records.Absent }) {
			w.lacking = append(w.lacking, column)
		}
	}
	for row, good := 0, 0; row < len(b.Faults) && len(w.lacking) > 0; row++ {
		if b.Faults[row] != nil {
			continue
		}
		lacks := false
		for _, column := range w.lacking {
			if w.mask[column] = '0'; w.cells[column][row].Kind == records.Absent {
				w.mask[column], lacks = '1', true
				w.lacked[column] = true
			}
		}
		if lacks {
			w.buffer.Lacks(good, w.mask)
		}
		good++
	}
	for _, column := range w.lacking {
		if w.mask[column] = '0'; w.lacked[column] {
			w.unit.found.absent[column] = true
		}
		w.lacked[column] = false
	}
}
