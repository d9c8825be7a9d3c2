package loader

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"time"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/parquet/compress"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/lading-go/lading/internal/config"
	"github.com/lading-go/lading/internal/records"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

// DefaultStream is the stream of a job that names none.
const DefaultStream = "files"

// A Job loads one source into one table. Only Table and Source are required.
type Job struct {
	Table  warehouse.Table
	Source warehouse.Source

	// Stream names this source among those that feed the table. Each stream has its own bookmark and
	// ledger. A source with a cursor needs one.
	Stream string

	// Format holds options for reading files. What a source sets on a file comes first.
	Format warehouse.Format

	// Hook, if set, can read, change or drop each row before it is masked and typed, or reject it by
	// returning an error. It gets one row at a time, in no fixed order, and may get a row again. A panic
	// in it fails the commit.
	Hook func(*Row) error

	// MaskKey is the secret under which masked columns are hashed. Use 32 random bytes, and keep them:
	// a table refuses any other key than the one it was loaded with.
	MaskKey secret.Text

	// MaxRejects is how many bad rows the run may set aside in the rejects table, and MaxRejectShare
	// what share (0 to 1) of one commit's rows. If both are set, both apply. With neither, the first
	// bad row fails the commit.
	MaxRejects     int64
	MaxRejectShare float64

	// Reload reads the source's files even if the ledger has them, or later ones. Under the append rule
	// it also needs Table.AllowReappend.
	Reload bool

	// Redefine accepts keys or version columns other than those that the table was loaded with, if the
	// stored rows are unique under the new keys. It also lets Replace take over from another stream, and
	// accepts a feed whose requests differ from those behind its bookmark.
	// It accepts other masks or another MaskKey too.
	Redefine bool

	// AllowShrink lets a replacing rule remove any number of rows, also the twins of rejected ones.
	AllowShrink bool

	// Checks keep a bad delivery out, and test the table after the load. SkipChecks lets a delivery in
	// that they would refuse.
	Checks     Checks
	SkipChecks bool

	// Progress is called as the run advances, on the caller's goroutine.
	Progress func(Progress)

	Options Options
}

// Options tune a run, and are often shared by all jobs. The zero value of each means its default.
type Options struct {
	// Logger, TracerProvider and MeterProvider are the host's own. Without them a run is silent.
	Logger         *slog.Logger         `yaml:"-"`
	TracerProvider trace.TracerProvider `yaml:"-"`
	MeterProvider  metric.MeterProvider `yaml:"-"`

	// Workers decode in parallel. The default is GOMAXPROCS. Results do not depend on it.
	Workers int `yaml:"workers"`

	// MaxRecordBytes is the longest record. The default is 16 MiB.
	MaxRecordBytes int `yaml:"max_record_bytes"`

	// PartBytes is the size at which a staged part is closed. The default is 128 MB.
	PartBytes int64 `yaml:"part_bytes"`

	// Codec compresses parts. The default is Snappy.
	Codec Codec `yaml:"codec"`

	// Uploads is how many parts are staged at once, while the next is written. The default is 4.
	Uploads int `yaml:"uploads"`

	// TempDir holds the parts in flight, and a copy of the API pages and pushed rows of up to two
	// commits. The default is the system's.
	TempDir string `yaml:"-"`

	// A commit is cut after the batch that takes it to CommitBytes of input (default 1 GiB; in-place
	// files do not count) or CommitFiles files (default 10,000), or that arrives CommitAge (default 5
	// minutes) after its first. A replacing rule always commits once.
	CommitBytes int64         `yaml:"commit_bytes"`
	CommitFiles int           `yaml:"commit_files"`
	CommitAge   time.Duration `yaml:"commit_age"`

	// Attempts is how often a call to the warehouse is tried when its error is transient; the default is
	// 8. RetryWait is the first pause, which about doubles each time up to a minute; the default is
	// half a second.
	Attempts  int           `yaml:"attempts"`
	RetryWait time.Duration `yaml:"retry_wait"`

	// SweepAge is the age at which a killed run's leftovers are removed. It must exceed the longest
	// commit of any job that shares the work schema or TempDir. The default is 24 hours.
	SweepAge time.Duration `yaml:"sweep_age"`
}

// A Codec compresses staged parts.
type Codec string

// The codecs. Zstd makes smaller parts and costs more time, which pays on a slow link.
const (
	Snappy Codec = "snappy"
	Zstd   Codec = "zstd"
)

func (c Codec) parquet() compress.Compression {
	if c == Zstd {
		return compress.Codecs.Zstd
	}
	return compress.Codecs.Snappy
}

// ParseSpec reads a table spec in YAML or JSON, and checks it.
func ParseSpec(data []byte) (warehouse.Table, error) {
	table, err := config.Parse[warehouse.Table](data)
	if err != nil {
		return table, fmt.Errorf("%w: %w", warehouse.ErrInvalidSpec, err)
	}
	_, err = table.Resolve()
	return table, cmp.Or(err, checkLayouts(table))
}

// Resolve checks the job and returns it with its defaults filled in. Every function here does that
// itself; call it to find a mistake at start-up. An error matches [warehouse.ErrInvalidSpec].
func (j Job) Resolve() (_ Job, err error) {
	if j.Table, err = j.Table.Resolve(); err != nil {
		return j, err
	}
	if _, err := records.ParseOptions(j.Format, warehouse.Format{}); err != nil {
		return j, err
	}
	if err := checkLayouts(j.Table); err != nil {
		return j, err
	}
	if err := cmp.Or(j.check(), j.Checks.check(j.Table)); err != nil {
		return j, fmt.Errorf("%w: %w", warehouse.ErrInvalidSpec, err)
	}
	o := &j.Options
	o.PartBytes, o.Uploads = cmp.Or(o.PartBytes, 128_000_000), cmp.Or(o.Uploads, 4)
	o.CommitBytes, o.CommitFiles, o.CommitAge = cmp.Or(o.CommitBytes, 1<<30), cmp.Or(o.CommitFiles, 10_000), cmp.Or(o.CommitAge, 5*time.Minute)
	o.Attempts, o.RetryWait = cmp.Or(o.Attempts, 8), cmp.Or(o.RetryWait, 500*time.Millisecond)
	o.SweepAge = cmp.Or(o.SweepAge, 24*time.Hour)
	return j, nil
}

func (j Job) check() error {
	const maxStreamBytes = 1024
	switch o := j.Options; {
	case !utf8.ValidString(j.Stream) || len(j.Stream) > maxStreamBytes:
		return fmt.Errorf("the stream's name must be UTF-8 text of at most %d bytes", maxStreamBytes)
	case j.MaxRejects < 0 || !(j.MaxRejectShare >= 0 && j.MaxRejectShare <= 1):
		return errors.New("max_rejects cannot be negative, and max_reject_share lies between 0 and 1")
	case o.Codec != "" && o.Codec != Snappy && o.Codec != Zstd:
		return fmt.Errorf("unknown codec %q; use snappy or zstd", o.Codec)
	case min(o.Workers, o.MaxRecordBytes, o.Uploads, o.CommitFiles, o.Attempts) < 0 || min(o.PartBytes, o.CommitBytes) < 0 ||
		min(o.CommitAge, o.RetryWait, o.SweepAge) < 0:
		return errors.New("an option is negative")
	}
	return nil
}

func (j Job) stream() string { return cmp.Or(j.Stream, DefaultStream) }
