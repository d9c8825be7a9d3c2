package decode

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/parts"
	"github.com/lading-go/lading/internal/records"
	"github.com/lading-go/lading/internal/value"
	"github.com/lading-go/lading/warehouse"
)

// maxGroupBytes bounds a worker's buffers when records are tiny or the table is wide.
const maxGroupBytes = 8 << 20

var errRequired = errors.New("the value is missing, and the column is a key or required")

// An encoder is one worker of an Encoding.
type encoder struct {
	Encoding
	scanner    records.Scanner
	picker     *picker
	converters []*converter
	buffer     *parts.Buffer
	kept       *parts.Buffer // once there is a key to keep
	zone       *time.Location
	seeds      [2]maphash.Seed
	hashed     *atomic.Int64 // the rows of all workers

	unit   *unit
	piece  *piece
	file   *source
	layout *records.Layout  // the file's, or that of the values in it
	fills  [][]byte         // the text of each filled column, for this file
	cells  [][]records.Cell // of each column, for this batch
	orders []int64          // of the batch's good rows

	maybeErased []bool // the batch's rows that cannot be told from erased ones

	hiding     bool   // see Config.hides
	unshaped   []bool // the batch's rows that the hook and the masks passed over
	hookLock   *sync.Mutex
	columns    map[string]int            // by the names that the hook has used
	fieldCells map[string][]records.Cell // likewise, for this batch

	children []*childEncoder
	parent   *encoder // of a child
	nth      int

	marker      int // the column of the delete marker, or -1
	keepMarkers []string
	excuses     []func(row int) bool

	patchable []int // the columns whose absence from a record matters
	lacking   []int // those that this batch may lack
	lacked    []bool
	mask      []byte
}

func newEncoder(e Encoding, buffer *parts.Buffer, seeds [2]maphash.Seed, hookLock *sync.Mutex) *encoder {
	n := len(e.Table.Columns)
	w := &encoder{
		Encoding: e, buffer: buffer, zone: e.Table.Grain.Location(), seeds: seeds,
		hiding: e.hides(), hookLock: hookLock, columns: map[string]int{}, fieldCells: map[string][]records.Cell{},
		fills: make([][]byte, n), cells: make([][]records.Cell, n), lacked: make([]bool, n), mask: bytes.Repeat([]byte{'0'}, e.firstList()),
		keepMarkers: keepMarkers(e.Table),
		marker:      slices.IndexFunc(e.Table.Columns[:e.firstList()], func(c warehouse.Column) bool { return c.Name == e.Table.Delete.Column }),
	}
	w.picker = newPicker(e.Table, e.Hook != nil, &w.scanner)
	w.Table = withoutHookFills(e.Table, w.picker.Wants)
	for i, c := range e.Table.Columns[:e.firstList()] {
		w.excuses = append(w.excuses, w.excuse(i))
		w.converters = append(w.converters, newConverter(c.Type, &w.buffer.Data[i], i >= e.Declared))
		w.checkRole(w.converters[i], c)
		if w.picker.Wants[i].MarksAbsence {
			w.patchable = append(w.patchable, i)
		}
	}
	w.addChildren()
	return w
}

func (w *encoder) work(ctx context.Context, u *unit) error {
	w.unit, u.found = u, newFindings()
	for i := range u.pieces {
		p := &u.pieces[i]
		if p.isEnd {
			continue
		}
		w.piece, p.pieceFindings = p, newPieceFindings()
		err := w.startFile(ctx, p.file)
		if err == nil {
			err = w.scanner.Scan(p.chunk, func(b *records.Batch) error { return w.batch(p, b) })
		}
		if err != nil {
			for _, buffer := range w.buffers() {
				buffer.Reset()
			}
			return blame.File(p.file.ID, err)
		}
	}
	w.flush()
	return nil
}

func (w *encoder) startFile(ctx context.Context, s *source) error {
	if w.file == s {
		return nil
	}
	w.file, w.layout, w.picker.folders = s, s.layout, s.folders
	first := 0 // tells its columns from those of its parent and the other children
	if w.parent != nil {
		w.layout, w.picker.folders, first = s.layout.OfValues(nil), nil, (w.nth+1)*warehouse.MaxColumns
	}
	for _, child := range w.children {
		if err := child.startFile(ctx, s); err != nil {
			return err
		}
	}
	for i, c := range w.converters {
		want := w.picker.Wants[i]
		if want.Fill != "" {
			c.style = style{options: &records.Options{}, pointIsSafe: true}
			text, err := want.FillText(binding.Origin{File: s.ID, Batch: s.Batch, Began: w.Began})
			if err != nil {
				return err
			}
			w.fills[i] = []byte(text)
			continue
		}
		c.style = style{
			options: &s.layout.Options, dates: cmp.Or(want.Dates, s.layout.Options.Dates), amounts: !c.undeclared,
			pointIsSafe: w.layout.PointIsSafe(), dotsInDoubt: want.Type == warehouse.Int64 && mayGroupByDots(w.layout),
			fewDecimals: want.Type != warehouse.Float64 && c.scale < 3,
			verdict:     sync.OnceValues(func() (verdict, error) { return w.judge(ctx, s, i) }),
			report:      func(f finding) { s.notation.report(f, first+i, want.Name) },
		}
	}
	return nil
}

func (w *encoder) judge(ctx context.Context, s *source, column int) (verdict, error) {
	if len(w.picker.bound.Sources[column]) == 0 { // so the value is not from the file
		return judge(&value.Evidence{}, 0, w.layout, false), nil
	}
	n := &s.notation
	n.once.Do(func() {
		n.err = surveyFiles(ctx, pass{Config: cmp.Or(w.parent, w).Config, lists: true}, []File{s.File}, false, func(_ *source, file survey) error {
			n.survey, n.mark = file, file.mark()
			return nil
		})
	})
	if n.err != nil {
		return verdict{}, surveyFault{n.err}
	}
	found, mark := &n.survey, n.mark
	if w.parent != nil {
		found = n.survey.child(w.nth)
		mark = cmp.Or(found.mark(), mark)
	}
	want, fields := w.picker.Wants[column], []string{pathKey(w.picker.Wants[column])}
	if field := w.picker.fields.Names[w.picker.bound.Sources[column][0].Field]; !hasPath(want) {
		if fields = []string{field}; w.layout.Kind == warehouse.JSONFile {
			fields = found.alike(field)
		}
	}
	return judge(found.of(fields...), mark, w.layout, want.Type == warehouse.Int64), nil
}

// batch converts a column at a time, which keeps each loop tight. If that finds bad rows, it starts
// again without them.
func (w *encoder) batch(p *piece, b *records.Batch) error {
	if err := w.picker.rebind(b); err != nil {
		return err
	}
	for row := 0; w.file.Fault != "" && row < len(b.Faults); row++ {
		b.Faults[row] = cmp.Or(b.Faults[row], errors.New(w.file.Fault))
	}
	before := p.rows + p.loaded
	for row := 0; row < len(b.Lines) && b.Lines[row] <= w.file.LoadedLines; row++ {
		b.Faults[row] = errLoaded
		p.loaded++
	}
	for row := 0; w.file.Replayed && row < len(b.Lines); row++ {
		b.Lines[row] = w.file.Line
	}
	w.picker.skip(b)
	for i := range w.cells {
		if w.picker.Wants[i].Fill == "" {
			w.cells[i] = w.picker.cells(b, i)
		}
	}
	w.dropKeepMarkers()
	if err := w.shape(b); err != nil {
		return err
	}
	w.dropErased(b)
	if err := w.convertGood(b); err != nil {
		return err
	}
	w.orders = w.orders[:0]
	order := func(row int) int64 {
		if p.first > 0 {
			return warehouse.Order(w.file.index, p.first+before+int64(row))
		}
		return warehouse.Order(w.file.index, b.Lines[row])
	}
	for row, fault := range b.Faults {
		if fault == nil {
			w.orders = append(w.orders, order(row))
		}
	}
	for _, child := range w.children {
		child.commit(b)
	}
	if err := cmp.Or(w.reject(p, b, order), w.fillColumns(b, len(w.orders))); err != nil {
		return err
	}
	p.fields, p.rows = b.Fields, before+int64(len(b.Lines))-p.loaded
	w.noteDays(p)
	w.noteVersions()
	if w.noteAbsent(b); w.FindClashes {
		w.fingerprints(p)
	}
	if w.FindRepeats {
		w.hashKeys(p)
	}
	w.buffer.Commit(w.orders)
	size := 0
	for _, buffer := range w.buffers() {
		size += buffer.Size()
	}
	if size >= maxGroupBytes {
		w.flush()
	}
	return nil
}

func (w *encoder) convertGood(b *records.Batch) error {
	for clean := false; !clean; {
		clean = true
		for i, c := range w.converters {
			if c.out.Undo(); w.picker.Wants[i].Fill == "" {
				clean = convert(c, &w.Table.Columns[i], w.cells[i], b.Faults, w.excuses[i]) && clean
			}
		}
		for _, child := range w.children {
			good, err := child.convert(b)
			if clean = clean && good; err != nil {
				return err
			}
		}
	}
	return nil
}

// convert adds the cells of rows that have no fault, and reports whether it found no new fault.
func convert(c *converter, column *warehouse.Column, cells []records.Cell, faults []error, excused func(row int) bool) (clean bool) {
	clean = true
	for row := range cells {
		if faults[row] != nil {
			continue
		}
		cell, err := &cells[row], errBlank
		switch cell.Kind {
		case records.Encoded:
			c.out.Plain(cell.Text)
			continue
		case records.Absent, records.Null:
		case records.Invalid:
			err = errInvalidCell
		case records.Nested:
			if column.Type != warehouse.JSON {
				cell = new(records.Unwrap(*cell))
			}
			fallthrough
		default:
			if err = c.put(c, cell); err == nil {
				continue
			}
			if c.grows != nil && c.grows(cell) {
				c.out.Null()
				continue
			}
		}
		if err == errBlank && (!column.Required || excused != nil && excused(row)) { //nolint:errorlint // never wrapped, and on the hot path
			c.out.Null()
			continue
		}
		if err = refusal(cell.Text, err); errors.Is(err, errBlank) {
			err = errRequired
		} else if _, fatal := errors.AsType[fileFault](err); c.undeclared && !fatal {
			err = fmt.Errorf("%w (no spec declares the column, so it is read as %s)", err, column.Type)
		}
		faults[row], clean = columnFault{column.Name, err}, false
	}
	return clean
}

func (w *encoder) fillColumns(b *records.Batch, good int) error {
	for i, c := range w.converters {
		switch column := &w.Table.Columns[i]; {
		case column.Fill == "" || good == 0:
		case column.Fill == warehouse.LineNumber:
			for row, line := range b.Lines {
				if b.Faults[row] == nil {
					c.out.Int64(line)
				}
			}
		default:
			if err := c.put(c, &records.Cell{Text: w.fills[i], Kind: records.Text}); err != nil {
				return fmt.Errorf("%s: column %s: fill %s: %w", w.file.ID, column.Name, column.Fill, refusal(w.fills[i], err))
			}
			c.out.Repeat(good - 1)
		}
	}
	return nil
}

func (w *encoder) buffers() []*parts.Buffer {
	all := []*parts.Buffer{w.buffer}
	if w.kept != nil {
		all = append(all, w.kept)
	}
	for _, child := range w.children {
		all = append(all, child.buffer)
	}
	return all
}

func (w *encoder) flush() {
	for _, buffer := range w.buffers() {
		if u := w.unit; buffer.Rows() > 0 && w.Group != nil {
			if n := len(u.groups); n < cap(u.groups) && u.groups[:n+1][n] != nil {
				u.groups = u.groups[:n+1]
			} else {
				u.groups = append(u.groups, &parts.Group{})
			}
			buffer.Encode(u.groups[len(u.groups)-1])
		}
		buffer.Reset()
	}
}
