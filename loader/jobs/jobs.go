// Package jobs reads whole jobs from a YAML or JSON file, and runs them once or on their schedules.
//
// A file gives each job's table, source, format, limits and checks. What cannot be written down, or must
// not be, comes from the [Host] by name. [Open] checks all of a file before anything runs, and a [Runner]
// runs its jobs, so that one which fails holds up only those that come after it.
//
// The settings are in docs/jobs.md, and schema.json in this folder describes them to editors.
package jobs

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/loader/jobs/internal/form"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

// A Host supplies what a file refers to by name. The zero Host serves a file that refers to nothing.
type Host struct {
	// Variables and Secrets give the value of ${NAME}, or "" if it has none, as [os.Getenv] does. A secret
	// may stand only in a feed's url, auth, headers, query, body and form, which are kept out of SQL and messages.
	Variables, Secrets func(name string) string

	// Buckets are the file systems that a source may name as its bucket.
	Buckets map[string]fs.FS

	// Sources are those that a job may name as custom, such as an adapter's in-place source.
	Sources map[string]warehouse.Source

	// Hooks are those that a job may name. See [loader.Job].
	Hooks map[string]func(*loader.Row) error

	// MaskKey is the secret under which masked columns are hashed.
	MaskKey secret.Text

	// Client makes the requests of feeds. The default is [http.DefaultClient].
	Client *http.Client

	// Options are those of every job, but for what the file sets.
	Options loader.Options
}

// A Job is an entry of a file. Its [loader.Job] serves any function of that package, and may be changed.
type Job struct {
	loader.Job

	// Name is the table's or, if the file names a stream, TABLE/STREAM.
	Name string

	Schedule Schedule

	after   []string // the names of other jobs
	timeout time.Duration
	api     string        // that it takes turns at, if that has limits
	rest    time.Duration // that the API needs between two jobs
}

// A List is a file's jobs, in its order.
type List []Job

// Open reads and checks a file. It connects to nothing, and opens no source.
//
// Each mistake is one line of the error, as FILE:LINE: cause, and matches [warehouse.ErrInvalidSpec].
func Open(path string, host Host) (List, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data, host)
}

// Parse is [Open] for a file that has been read. Its relative paths start at the folder of path.
func Parse(path string, data []byte, host Host) (List, error) {
	b := builder{host: host, dir: filepath.Dir(path), mistakes: &form.Mistakes{File: path}}
	b.entries = form.Read(data, form.Names{Variable: host.Variables, Secret: host.Secrets}, host.Options, b.mistakes)
	if err := b.mistakes.Err(); err != nil {
		return nil, err
	}
	list := make(List, len(b.entries))
	for i, entry := range b.entries {
		list[i] = b.job(entry)
	}
	b.checkNames(list)
	b.order(list)
	if err := b.mistakes.Err(); err != nil {
		return nil, err
	}
	return list, nil
}

// Select returns the jobs that have these names, or that load tables of these names. TABLE/STREAM names a
// job also if its stream is the default. They do not wait for the jobs that are left out.
func (l List) Select(names ...string) (List, error) {
	for _, name := range names {
		if len(l.named(name)) == 0 {
			return nil, fmt.Errorf("%w: there is no job %q; %s", warehouse.ErrInvalidSpec, name, form.Suggest(name, l.names()))
		}
	}
	return slices.DeleteFunc(slices.Clone(l), func(job Job) bool { return !slices.ContainsFunc(names, job.goesBy) }), nil
}

func (j Job) goesBy(name string) bool {
	return j.Name == name || j.Table.Name+"/"+streamOf(j) == name || strings.EqualFold(j.Table.Name, name)
}

func (l List) named(name string) List {
	return slices.DeleteFunc(slices.Clone(l), func(job Job) bool { return !job.goesBy(name) })
}

func (l List) names() (names []string) {
	for _, job := range l {
		names = append(names, job.Name)
	}
	return names
}
