package decode

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/parts"
	"github.com/lading-go/lading/internal/records"
	"github.com/lading-go/lading/warehouse"
)

// An Encoding turns files into the rows of one commit. Its callbacks run on the caller's goroutine,
// in input order, and an error from one ends it.
type Encoding struct {
	Config
	Schema *parts.Schema
	Began  time.Time

	// Group takes encoded rows, rejects among them. If it is nil the rows are only checked.
	Group    func(*parts.Group) error
	Reject   func(*warehouse.RowError) error
	FileDone func(FileReport) error
	Progress func(bytes, rows int64)

	// FindClashes looks for what a warehouse's Guards.NoClashes would.
	FindClashes bool

	// FindRepeats asks for Totals.Repeats.
	FindRepeats bool

	// Currencies has, by column, those that amounts must keep to.
	Currencies map[string]string

	// Growth, if set, lets Run end with [Outgrown].
	Growth *Growth
}

// A FileReport is what became of a file.
type FileReport struct {
	Index int // among the files
	Sum   records.Sum

	Rows     int64 // records, good and bad
	Rejected int64
	Totals   int64 // rows that total others, and were left out
	Loaded   int64 // more records, on its LoadedLines

	ByRecord bool // each record names its own fields
	Unlined  bool // its rows' orders hold the numbers of their records, not their lines

	Days    []time.Time         // of the grain, in order
	DayRows []int64             // how many rows each of them has
	Untold  *warehouse.RowError // under a replacing rule, the first reject whose keys are unknown
	Clash   [2]int64            // the orders of two rows that share their keys and version, and differ

	Detected []string // how it differs from a plain file
	Ignored  []string // fields with no column
	Missing  []string // columns with no field

	FilledInChildren []string // as CHILD.COLUMN
}

// Totals count the records of all files.
type Totals struct {
	Rows, Rejects int64
	Filtered      int64
	Kept          int64    // rejects whose keys were written
	Absent        []string // columns that some record lacks, where that matters
	CutVersions   bool     // some version lost nanoseconds
	Children      int64
	AbsentLists   bool
	Versions      *warehouse.Span
	Currencies    map[string]string // by column, where its amounts name one

	// Repeats has the orders of all rows that share a key, and perhaps a few more, if RepeatsListed.
	Repeats       []int64
	RepeatsListed bool
}

// Run reads the files.
func (e Encoding) Run(ctx context.Context, files []File) (Totals, error) {
	e.Config = e.withLists()
	c := collector{Encoding: e, binder: binding.New(e.Table), found: newFindings(), clashes: clashFinder{tempDir: e.TempDir}}
	c.binder.MayLack, c.found.Currencies = e.MayLack, map[string]string{}
	c.nextFile()
	defer c.clashes.reset()
	var hookLock sync.Mutex
	seeds := [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}
	err := pass{
		Config: e.Config,
		wanted: c.checkHeader,
		newWorker: func() func(context.Context, *unit) error {
			w := newEncoder(e, e.Schema.NewBuffer(), seeds, &hookLock)
			w.hashed = &c.repeats.rows
			w.allowGrowth("")
			return w.work
		},
		collect: c.collect,
	}.run(ctx, files)
	if len(c.found.outgrown) > 0 && ctx.Err() == nil {
		return Totals{}, c.found.outgrown
	}
	if e.FindRepeats {
		c.found.Repeats, c.found.RepeatsListed = c.repeats.list()
	}
	if c.found.unspanned {
		c.found.Versions = nil
	}
	for _, column := range slices.Sorted(maps.Keys(c.found.absent)) {
		c.found.Absent = append(c.found.Absent, e.Table.Columns[column].Name)
	}
	return c.found.Totals, err
}

type collector struct {
	Encoding
	binder  *binding.Binder
	found   findings
	repeats repeatFinder

	// Of the current file.
	report  FileReport
	pieces  pieceFindings // added up
	clashes clashFinder
	fields  []string
	seen    map[string]bool // the fields, if it is JSON
}

func (c *collector) nextFile() {
	c.report, c.pieces, c.fields, c.seen = FileReport{}, newPieceFindings(), nil, map[string]bool{}
}

// checkHeader refuses a file by its header, before any record is read.
func (c *collector) checkHeader(s *source) (bool, error) {
	if s.layout.Fields == nil {
		return true, nil
	}
	_, err := bindFile(c.binder, s, s.layout.Fields)
	return true, err
}

func (c *collector) collect(u *unit) error {
	for column, need := range u.found.outgrown {
		c.found.outgrown.add(column, need)
	}
	if len(c.found.outgrown) > 0 { // the rows will be read again
		return nil
	}
	for _, reject := range u.rejects {
		if err := c.Reject(reject); err != nil {
			return blame.Surroundings(err)
		}
	}
	if u.err != nil {
		return u.err
	}
	c.found.add(u.found)
	var rows int64
	for _, p := range u.pieces {
		rows += p.rows
		if err := c.add(p); err != nil {
			return blame.File(p.file.ID, err)
		}
	}
	for _, group := range u.groups {
		if err := c.Group(group); err != nil {
			return blame.Surroundings(err)
		}
	}
	if c.Progress != nil {
		c.Progress(u.bytesRead, rows)
	}
	return nil
}

func (c *collector) add(p piece) error {
	c.found.Rows, c.found.Rejects = c.found.Rows+p.rows-p.rejected-p.filtered, c.found.Rejects+p.rejected
	c.found.Filtered += p.filtered
	r := &c.report
	r.Rows, r.Rejected, r.Unlined = r.Rows+p.rows, r.Rejected+p.rejected, r.Unlined || p.first > 0
	c.pieces.add(p.pieceFindings)
	c.repeats.add(p.keys)
	if err := cmp.Or(c.noteFields(p), c.clashes.add(p.prints)); err != nil || !p.isEnd {
		return err
	}
	return c.finish(p.file)
}

func (c *collector) noteFields(p piece) error {
	if p.file.layout.Kind != warehouse.JSONFile {
		c.fields = p.file.layout.Fields
		return nil
	}
	for _, field := range p.fields {
		if !c.seen[field] {
			c.seen[field], c.fields = true, append(c.fields, field)
		}
	}
	return checkFieldCount(p.file, len(c.fields))
}

// checkMarks fails a file in which one column proved to have decimal commas, while another's 1.234
// was read as a fraction on no evidence.
func (c *collector) checkMarks(s *source) error {
	n := &s.notation
	if !n.hasDecimalCommas {
		return nil
	}
	for _, w := range c.binder.Wants {
		if len(w.Lookups) == 0 {
			continue
		}
		_, _, isDecimal := w.Type.Decimal()
		e := n.survey.of(n.survey.alike(w.Lookups[0].Field)...)
		if v := judge(e, n.mark, s.layout, false); (isDecimal || w.Type == warehouse.Float64 || w.Type == warehouse.Int64) && v.mark == '.' && e.Dotted > 0 && e.Marks.First == 0 {
			return fmt.Errorf("%s: column %s: %w", s.ID, w.Name, refusal([]byte(e.MarkExample), errMark))
		}
	}
	return nil
}

func checkFieldCount(s *source, fields int) error {
	if fields > warehouse.MaxColumns {
		return fmt.Errorf("%s: the file has more than the limit of %d fields", s.ID, warehouse.MaxColumns)
	}
	return nil
}

func (c *collector) finish(s *source) (err error) {
	var bound binding.Binding
	if len(c.fields) > 0 && c.report.Rows > 0 {
		if bound, err = bindFile(c.binder, s, c.fields); err != nil {
			return err
		}
	}
	if err := cmp.Or(c.checkMarks(s), c.checkCurrencies(s)); err != nil {
		return err
	}
	report := c.report
	if report.Clash, err = c.clashes.find(); err != nil {
		return err
	}
	report.Index, report.Sum = s.index, s.sum
	report.Loaded, report.Totals, report.Untold = c.pieces.loaded, c.pieces.totals, c.pieces.untold
	report.Days, report.DayRows = dates(c.pieces.days)
	report.Ignored, report.Missing, report.ByRecord = bound.Ignored, bound.Missing, fieldsOf(s.layout, nil).Naming == binding.ByRecord
	report.Ignored = append(report.Ignored, slices.Sorted(maps.Keys(c.pieces.ignored))...)
	report.FilledInChildren = slices.Collect(maps.Keys(c.pieces.filled))
	report.Detected = slices.Concat(s.layout.Detected, s.notation.findings())
	c.nextFile()
	return blame.Surroundings(c.FileDone(report))
}
