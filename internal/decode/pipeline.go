// Package decode reads files against a table spec: it matches fields to columns, checks and types
// every value, and infers the columns that are missing.
//
// One goroutine reads the files in turn and cuts them into units of work, workers process the units,
// and the caller's goroutine collects them in order. So memory is a few units, and neither the
// result nor the first error depends on the number of workers.
package decode

import (
	"cmp"
	"context"
	"runtime"
	"sync"

	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/parts"
	"github.com/lading-go/lading/internal/records"
	"github.com/lading-go/lading/internal/value"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

const (
	defaultBlockBytes     = 4 << 20
	defaultMaxRecordBytes = 16 << 20
	maxPiecesPerUnit      = 1024
)

// Config says how to read files. Its zero numbers mean the defaults.
type Config struct {
	Table          warehouse.Table // resolved
	Format         warehouse.Format
	Workers        int
	BlockBytes     int // the input in one unit of work
	MaxRecordBytes int
	TempDir        func() (string, error)

	// Hook is never called for two rows at once.
	Hook    func(Row) error
	MaskKey secret.Text
	Shaping string // tells these from others, and is stored with a Shaped reject

	// Declared is how many of the table's columns, from the first, the user chose the type of.
	Declared           int
	DeclaredInChildren []int

	MayLack []string // as in binding.Binder

	// Erased lists the rows to leave out. A bad row that may be one of them keeps no values.
	Erased []Erased

	// FirstFile is the place in the commit of the first file.
	FirstFile  int
	RoundsJSON bool // as in warehouse.Description
}

// A File is an input, and the id of its batch.
type File struct {
	warehouse.File
	Batch string

	// LoadedLines is how many of its first lines were loaded before it grew. Their records are passed over.
	LoadedLines int64

	// Replayed says that it is a stored reject, which had this Line. If it is still bad it is only reported.
	Replayed bool
	Line     int64
}

// A source is a file while it is being read.
type source struct {
	File
	index    int // among the files
	folders  []binding.Folder
	layout   *records.Layout
	sum      records.Sum // set before its last piece is handed over
	notation notation

	headerOnly bool // a pass's choice: hand over the file's end without its records
}

// A unit is a block of input: part of a large file, or many small ones.
type unit struct {
	arena     []byte
	pieces    []piece
	bytesRead int64
	readErr   error // comes after the pieces

	done    chan struct{}
	err     error
	groups  []*parts.Group // those in use; its capacity keeps the rest
	rejects []*warehouse.RowError
	found   findings
}

// A piece is one chunk of a file, or its end, and what a worker found in it.
type piece struct {
	file  *source
	chunk records.Chunk
	isEnd bool

	// first numbers its first record in the file, from 1, where lines do not tell records apart.
	first int64

	pieceFindings
	rows, rejected int64
	fields         []string
	evidence       []*value.Evidence
	lists          survey // has only children
}

// A pass is one reading of some files.
type pass struct {
	Config

	// wanted, if set, can pass over a file once its header is known, or refuse it.
	wanted func(*source) (bool, error)

	lists bool // a survey also looks at the children

	newWorker func() func(context.Context, *unit) error
	collect   func(*unit) error
}

func (p pass) run(ctx context.Context, files []File) error {
	workers := cmp.Or(p.Workers, runtime.GOMAXPROCS(0))
	p.BlockBytes = cmp.Or(p.BlockBytes, defaultBlockBytes)
	inFlight := workers + 2 // one being read, and one being collected
	free, todo, ordered := make(chan *unit, inFlight), make(chan *unit, inFlight), make(chan *unit, inFlight)
	for range inFlight {
		free <- &unit{}
	}
	ctx, cancel := context.WithCancel(ctx)
	var group sync.WaitGroup
	defer group.Wait()
	defer cancel()
	group.Go(func() {
		defer close(todo)
		defer close(ordered)
		f := feeder{pass: p, free: free, send: func(u *unit) { todo <- u; ordered <- u }}
		f.feed(ctx, files)
	})
	for range workers {
		group.Go(func() {
			work := sync.OnceValue(p.newWorker)
			for u := range todo {
				if u.err = ctx.Err(); u.err == nil {
					u.err = work()(ctx, u)
				}
				close(u.done)
			}
		})
	}
	for u := range ordered {
		<-u.done
		if err := cmp.Or(p.collect(u), u.err, u.readErr); err != nil {
			if ctx.Err() != nil {
				return err
			}
			return blame.Input(err)
		}
		free <- u
	}
	return ctx.Err()
}
