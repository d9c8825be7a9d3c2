package snowflake

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"gocloud.dev/blob"

	"github.com/lading-go/lading/internal/books"
	"github.com/lading-go/lading/internal/turns"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/snowflake/internal/session"
)

const (
	defaultLockTimeout = 5 * time.Minute
	defaultPutThreads  = 4
	maxPutThreads      = 99
	maxQueryTagLength  = 2000
)

// Options say where a [Warehouse] writes, and how. Database and Schema are required, so that no
// statement depends on a session's current schema.
type Options struct {
	Database string
	Schema   string

	// WorkSchema holds the bookkeeping, the landing tables and the default stage. It defaults to
	// Schema, and must be the same for all loads of one table.
	WorkSchema string

	// Staging is where parts wait to be loaded.
	Staging Staging

	// Layouts says, by a target's name, how to cluster it when it is created.
	Layouts map[string]Layout

	// QueryTag is the QUERY_TAG of every statement.
	QueryTag string

	// KeepCase stores the names of tables and columns as the spec spells them, not in upper case.
	KeepCase bool

	// CreateNothing makes a missing schema, stage, bookkeeping table, target or column an error, and
	// leaves types and comments alone. Landing tables are still created in WorkSchema. loader.DDL gives the statements to run by hand.
	CreateNothing bool

	// LockTimeout is the longest that a commit waits for a table's lock. The default is five minutes.
	LockTimeout time.Duration

	// FinishStatements lets a running statement finish when the context ends, and waits for it. By
	// default the statement is cancelled. Either way no further statement starts.
	FinishStatements bool
}

// Staging is a folder in a stage. It may be shared: only the folders of commits are written and
// removed there. The zero value uses an internal stage, _LADING_STAGE, that is created with the
// bookkeeping.
type Staging struct {
	// Stage is a location in a named stage, such as "@landing/tmp"; the user's stage, "@~"; or "@%"
	// for the table stage of each commit's landing table.
	Stage string

	// Bucket, if set, receives the parts in place of PUT, and stays the caller's to close. Stage must
	// then name an external stage whose URL is the bucket's root; use blob.PrefixedBucket if the URL
	// has a path.
	Bucket *blob.Bucket

	// PartSize is the most bytes that one request to Bucket carries. The default is the driver's.
	PartSize int

	// PutThreads is the number of threads that upload one large file, from 1 to 99. The default is 4.
	PutThreads int
}

// A Layout says how a new target is stored. An existing table keeps the layout that it has.
type Layout struct {
	// Cluster lists the columns of the clustering key. There is none by default, because Snowflake
	// bills for keeping one in order.
	Cluster []string
}

// A Warehouse is one schema of a Snowflake account. It is safe for concurrent use, and holds no
// connection between calls.
type Warehouse struct {
	pushQueues

	opts  Options
	pool  session.Pool
	names dialect.Names
	parts dialect.Location // the folder that holds a folder for each commit
}

type pushQueues = turns.Queues

var _ books.Adapter = (*Warehouse)(nil)

// New checks the options and connects to nothing. The pool stays the caller's to close. With a nil
// db the warehouse can only show SQL.
//
// An error matches [warehouse.ErrInvalidSpec].
func New(db *sql.DB, opts Options) (*Warehouse, error) {
	opts.LockTimeout = cmp.Or(opts.LockTimeout, defaultLockTimeout)
	opts.Staging.PutThreads = cmp.Or(opts.Staging.PutThreads, defaultPutThreads)
	w := &Warehouse{
		pushQueues: turns.New(), opts: opts, names: dialect.Names{KeepCase: opts.KeepCase},
		pool: session.Pool{DB: db, QueryTag: opts.QueryTag, LockTimeout: opts.LockTimeout, FinishStatements: opts.FinishStatements},
	}
	if err := cmp.Or(opts.check(), w.resolveSchemas(), w.resolveStage()); err != nil {
		return nil, invalid("options", err)
	}
	return w, nil
}

func (o Options) check() error {
	switch {
	case o.Database == "" || o.Schema == "":
		return errors.New("set both Database and Schema")
	case o.LockTimeout < 0:
		return errors.New("LockTimeout cannot be negative")
	case o.Staging.PutThreads < 1 || o.Staging.PutThreads > maxPutThreads:
		return fmt.Errorf("PutThreads is %d; use 1 to %d", o.Staging.PutThreads, maxPutThreads)
	case o.Staging.PartSize < 0 || o.Staging.PartSize > 0 && o.Staging.Bucket == nil:
		return errors.New("PartSize needs a Bucket, and cannot be negative")
	case utf8.RuneCountInString(o.QueryTag) > maxQueryTagLength:
		return fmt.Errorf("QueryTag is longer than %d characters", maxQueryTagLength)
	}
	return nil
}

func (w *Warehouse) resolveSchemas() error {
	var errs [3]error
	w.names.Database, errs[0] = dialect.Identifier(w.opts.Database)
	w.names.Schema, errs[1] = dialect.Identifier(w.opts.Schema)
	w.names.Work, errs[2] = dialect.Identifier(cmp.Or(w.opts.WorkSchema, w.opts.Schema))
	return cmp.Or(errs[:]...)
}

func (w *Warehouse) resolveStage() (err error) {
	switch w.opts.Staging.Stage {
	case "":
		w.parts = dialect.Location{Kind: dialect.NamedStage, Object: w.names.WorkObject(defaultStage)}
	case "@%":
		w.parts = dialect.Location{Kind: dialect.TableStage}
	default:
		if w.parts, err = w.names.Location(w.opts.Staging.Stage); err != nil {
			return err
		}
		if w.parts.Kind == dialect.BucketURL {
			return errors.New("the Stage is a URL; create an external stage on it, name that, and set Bucket")
		}
		if w.parts.Kind == dialect.TableStage {
			return errors.New(`a table's stage can load only that table; use "@%" for the landing table's own`)
		}
		w.parts = w.parts.Folder(partsFolder)
	}
	if w.opts.Staging.Bucket != nil && (w.opts.Staging.Stage == "" || w.parts.Kind != dialect.NamedStage) {
		return errors.New("a Bucket needs the Stage to name the external stage that reads it")
	}
	return nil
}
