// Package records turns a file into fields and cells. A Reader settles once how the file is written
// and cuts it into chunks of whole records; any number of Scanners take the chunks apart in parallel.
package records

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/twmb/avro"

	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/warehouse"
)

const sampleBytes = 64 << 10

// Config is what all files of a load share.
type Config struct {
	Format         warehouse.Format
	MaxRecordBytes int

	// Known lists fields that the file is expected to have. It helps to find the header, the sheet
	// and the list of records. Declared says that they are a table's columns, and not just its keys.
	Known    []names.Key
	Declared bool

	// RenameHeader and RenameMember, if set, give the fields of a header or a JSON record other names.
	RenameHeader func([]string) []string
	RenameMember func(string) string

	// TempDir returns a folder for a file that must be read at random, and cannot be where it lies.
	TempDir func() (string, error)

	// Scratch, if set, is in use until the file is closed.
	Scratch *Scratch

	allColumns bool // even the header's empty cells at its end
}

// A Layout is what is settled about a file before its first record. It never changes.
type Layout struct {
	Name    string
	Options Options
	Kind    warehouse.FileKind

	// Fields is the header. It is nil for JSON, and for an empty file.
	Fields []string

	// Types has the declared type of each field of a Parquet or Avro file.
	Types []warehouse.Type

	// Separator is that of a CSV file.
	Separator byte

	// MayHaveDecimalCommas is set when even 1.234 cannot be taken at face value.
	MayHaveDecimalCommas bool

	// Detected describes whatever was found that a plain file does not have.
	Detected []string

	decodedFrom string // the character set, unless it is UTF-8
	maxRecord   int
	csv         csvDialect
	header      []string                        // as written, if a row that repeats it is bad
	typed       []int                           // the fields that start with nothing but numbers or dates
	totals      func() (map[int64]error, error) // by line; nil if no row is to be taken for one
	rename      func(string) string
	jsonLines   bool
	shapes      []*shape           // of Parquet fields
	schemas     []*avro.SchemaNode // of Avro fields
}

// IsGrid reports whether the file is rows of cells that people lay out: CSV or a sheet.
func (l *Layout) IsGrid() bool { return l.Kind == warehouse.CSVFile || l.Kind == warehouse.ExcelFile }

// PointIsSafe reports whether 1.234 means what it says, with no need to look at other values.
func (l *Layout) PointIsSafe() bool {
	return l.Options.DecimalMark == "." || l.Options.DecimalMark == "" && !l.MayHaveDecimalCommas
}

// A Chunk is a run of whole records.
type Chunk struct {
	Layout *Layout

	// Size measures the chunk in bytes. Tiny records count for more, as each may become a reject.
	Size int

	line   int64 // on which it starts
	data   []byte
	spans  []span        // of JSON records that are not one to a line
	arrays []arrow.Array // of Parquet fields
	rows   []cellRow     // of a sheet or an Avro file
	above  gap           // what the line before it is
}

// Text returns a CSV or JSON chunk as it stands in the decoded file, and the line on which it starts.
func (c Chunk) Text() (text []byte, line int64) { return c.data, c.line }

// A Reader cuts one file into chunks.
type Reader struct {
	Layout *Layout

	cfg   Config
	file  warehouse.File
	input *input
	next  func(arena *[]byte, size int) (Chunk, bool, error)
}

// Open opens a file and settles its layout.
func Open(ctx context.Context, file warehouse.File, cfg Config) (*Reader, error) {
	options, err := ParseOptions(file.Format, cfg.Format)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.ID, err)
	}
	r := &Reader{cfg: cfg, file: file, Layout: &Layout{Name: file.ID, Options: options, maxRecord: cfg.MaxRecordBytes, rename: cfg.RenameMember}}
	if r.input, err = openInput(ctx, file); err != nil {
		return nil, r.Layout.located(err)
	}
	if err := r.settle(ctx); err != nil {
		r.Close()
		return nil, r.Layout.located(err)
	}
	return r, nil
}

// reread passes a second reading of the file to emit, with every row taken for data.
func (r *Reader) reread(ctx context.Context, cfg Config, emit func(*Batch) error) error {
	const chunkBytes = 1 << 20
	file := r.file
	file.Format.Totals, cfg.Scratch = warehouse.KeepTotals, nil
	again, err := Open(ctx, file, cfg)
	if err != nil {
		return err
	}
	defer again.Close()
	var (
		scanner Scanner
		arena   []byte
	)
	for {
		arena = arena[:0]
		chunk, more, err := again.Next(&arena, chunkBytes)
		if err != nil || !more {
			return err
		}
		if err := scanner.Scan(chunk, emit); err != nil {
			return err
		}
	}
}

// Next returns a chunk of about size bytes, and false after the last. It appends text to the arena,
// whose existing content it leaves in place.
func (r *Reader) Next(arena *[]byte, size int) (chunk Chunk, ok bool, err error) {
	defer func() { err = r.Layout.located(err) }()
	defer r.Layout.unreadable(&err)
	return r.next(arena, size)
}

// BytesRead returns how much of the stored file has been read.
func (r *Reader) BytesRead() int64 { return r.input.raw.count }

// Sum returns the file's digests. Call it after the last chunk.
func (r *Reader) Sum() (Sum, error) {
	sum, err := r.input.sum()
	return sum, r.Layout.located(err)
}

// Close releases the file.
func (r *Reader) Close() { r.input.close() }

// unreadable turns the panic with which a binary format's library may meet a corrupt file into an error.
func (l *Layout) unreadable(err *error) {
	if l.Kind != warehouse.ParquetFile && l.Kind != warehouse.ExcelFile && l.Kind != warehouse.AvroFile {
		return
	}
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the %s data is corrupt: %v", l.Kind, cause)
	}
}

// fatal is a fault that leaves the rest of the file in doubt, so that no reject limit covers it.
func (l *Layout) fatal(line int64, cause error) error {
	return &warehouse.RowError{File: l.Name, Line: line, Cause: cause.Error()}
}

func (l *Layout) tooLong() error {
	return fmt.Errorf("the record is longer than the limit of %d bytes; look for a quote or bracket that is never closed, or raise the limit", l.maxRecord)
}

func (l *Layout) located(err error) error {
	if _, ok := errors.AsType[*warehouse.RowError](err); ok || err == nil {
		return err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%s: the file is cut off: %w", l.Name, err)
	}
	return fmt.Errorf("%s: %w", l.Name, err)
}
