// Package duckdb is the embedded warehouse: DuckDB, in this process, with nothing to start. It is
// the only package of lading that needs cgo.
package duckdb

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	driver "github.com/duckdb/duckdb-go/v2"

	"github.com/lading-go/lading/internal/books"
	"github.com/lading-go/lading/internal/turns"
	"github.com/lading-go/lading/internal/workdir"
	"github.com/lading-go/lading/warehouse"
)

// Options configure a [Warehouse]. The zero value works.
type Options struct {
	// Schema holds the targets, and is created if absent. The default is the connection's own.
	Schema string

	// WorkSchema holds the bookkeeping. The default is Schema.
	WorkSchema string

	// StageDir holds a commit's parts until it ends. The default is the system's temporary folder.
	StageDir string

	// MemoryLimit is the bytes that a database from [Open] may use before it spills to disk. It gets a
	// thread for each 128 MiB, up to one a core. The default for a file is 384 MiB, which doubles whenever
	// a load cannot do with it, and for a database in memory it is DuckDB's own.
	MemoryLimit int64
}

// A Warehouse is a DuckDB database as a [warehouse.Warehouse]. It is also a [warehouse.Historian], a
// [warehouse.HistoryQuerier], a [warehouse.Monitor] and a [warehouse.Repairer].
type Warehouse struct {
	pushQueues
	readers

	db      *sql.DB
	owned   bool
	memory  *memory
	options Options
	stages  workdir.Folders
	live    *Warehouse // of a rehearsal

	// DuckDB fails the second of two writers instead of queueing it. These locks spare the runs of one
	// Warehouse that retry; the head keeps them correct.
	catalog sync.Mutex
	tables  sync.Map // of *sync.Mutex, by table
}

type (
	pushQueues = turns.Queues
	readers    = books.Readers
)

var _ books.Adapter = (*Warehouse)(nil)

// Open opens or creates a database file, or an in-memory database if path is empty. Only one process
// can have a file open. It never downloads extensions, and creates files in the storage format of
// DuckDB 1.2, so that other tools can open them.
func Open(path string, options Options) (*Warehouse, error) {
	if strings.Contains(path, "?") {
		return nil, fmt.Errorf("%w: a DuckDB path cannot hold %q; for settings, open the pool yourself and call New", warehouse.ErrInvalidSpec, "?")
	}
	db, err := sql.Open("duckdb", path+"?autoinstall_known_extensions=false&storage_compatibility_version=v1.2.0")
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	w, err := New(db, options)
	if inMemory := path == "" || strings.HasPrefix(path, ":memory:"); err == nil && (!inMemory || options.MemoryLimit > 0) {
		w.memory, err = limitMemory(db, options.MemoryLimit)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	w.owned = true
	return w, nil
}

// New uses the host's own pool, opened with github.com/duckdb/duckdb-go/v2. With a nil pool it can
// only plan, and all else is an error.
func New(db *sql.DB, options Options) (*Warehouse, error) {
	if schemas := options.Schema + options.WorkSchema; !utf8.ValidString(schemas) || strings.ContainsFunc(schemas, unicode.IsControl) {
		return nil, fmt.Errorf("%w: a schema's name holds a control character or invalid UTF-8", warehouse.ErrInvalidSpec)
	}
	if options.MemoryLimit < 0 {
		return nil, fmt.Errorf("%w: MemoryLimit cannot be negative", warehouse.ErrInvalidSpec)
	}
	options.WorkSchema = cmp.Or(options.WorkSchema, options.Schema)
	w := &Warehouse{pushQueues: turns.New(), db: db, options: options, stages: workdir.Folders{Parent: options.StageDir, Prefix: "lading-stage-"}}
	w.readers = w.books
	return w, nil
}

// DB returns the pool, for the host's queries.
func (w *Warehouse) DB() *sql.DB { return w.db }

// Close closes the database if [Open] opened it.
func (w *Warehouse) Close() error {
	if !w.owned {
		return nil
	}
	return w.db.Close()
}

func (w *Warehouse) lock(table string) (unlock func()) {
	entry, _ := w.tables.LoadOrStore(fold(table), &sync.Mutex{})
	mutex := entry.(*sync.Mutex)
	mutex.Lock()
	return mutex.Unlock
}

// fit uses the pool within the memory limit, and classifies the error.
func (w *Warehouse) fit(ctx context.Context, work func() error) error {
	if w.db == nil {
		return fmt.Errorf("%w: this adapter has no pool, so it can only plan; use duckdb.Open", warehouse.ErrInvalidSpec)
	}
	return classify(w.memory.fit(ctx, work))
}

func (w *Warehouse) exec(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := w.query(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

func classify(err error) error {
	native, ok := errors.AsType[*driver.Error](err)
	switch {
	case !ok:
		return err
	case native.Type == driver.ErrorTypeTransaction:
		return warehouse.Temporary(err)
	case native.Type == driver.ErrorTypeCatalog && strings.Contains(native.Msg, "does not exist"):
		return fmt.Errorf("%w: %w", books.ErrAbsent, err)
	case native.Type == driver.ErrorTypeBinder && strings.Contains(native.Msg, "not found"):
		return fmt.Errorf("%w: %w", books.ErrNoColumn, err)
	}
	return err
}
