package jobs

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/loader/jobs/internal/form"
	"github.com/lading-go/lading/warehouse"
)

// A builder turns a file's entries into jobs, and notes what is wrong with them.
type builder struct {
	host     Host
	dir      string
	entries  []form.Entry
	mistakes *form.Mistakes
}

func (b builder) job(e form.Entry) Job {
	job := Job{Name: e.Table.Name, timeout: e.Timeout, Job: loader.Job{
		Table: e.Table, Stream: e.Stream, Format: e.Format, MaskKey: b.host.MaskKey,
		MaxRejects: e.MaxRejects, MaxRejectShare: e.MaxRejectShare, Checks: e.Checks, Options: e.Options,
	}}
	if e.Stream != "" {
		job.Name += "/" + e.Stream
	}
	if e.Hook != "" {
		job.Hook = supplied(b, b.host.Hooks, "hook", e.Hook, e.Line("hook"))
	}
	var err error
	if job.Schedule, err = parseSchedule(e.Schedule); err != nil {
		b.mistakes.Add(e.Line("schedule"), "%v", err)
	}
	if e.Timeout < 0 {
		b.mistakes.Add(e.Line("timeout"), "timeout cannot be negative")
	}
	b.addSource(&job, e)
	b.check(job.Job, e)
	return job
}

// supplied returns what the host has under a name.
func supplied[T any](b builder, all map[string]T, kind, name string, line int) T {
	value, found := all[name]
	if !found {
		b.mistakes.Add(line, "the program supplies no %s %q; %s", kind, name, form.Suggest(name, slices.Collect(maps.Keys(all))))
	}
	return value
}

// check has the loader judge one section at a time, so that each mistake has its place.
func (b builder) check(job loader.Job, e form.Entry) {
	isSound := func(part loader.Job, section ...string) bool {
		_, err := part.Resolve()
		if err != nil {
			e.Blame(b.mistakes, err, section...)
		}
		return err == nil
	}
	if isSound(loader.Job{Table: job.Table}, "table") {
		isSound(loader.Job{Table: job.Table, Checks: job.Checks}, "checks")
	}
	anyTable := warehouse.Table{Name: "t"}
	isSound(loader.Job{Table: anyTable, Format: job.Format}, "format")
	isSound(loader.Job{Table: anyTable, Options: job.Options}, "options")
	isSound(loader.Job{Table: anyTable, Stream: job.Stream, MaxRejects: job.MaxRejects, MaxRejectShare: job.MaxRejectShare})

	if masked := job.Table.Masked(); masked != nil && job.MaskKey.IsZero() {
		b.mistakes.Add(e.Line("table", "columns"), "column %s is masked, and the program supplies no key for masks", masked[0])
	}
	if e.Hook == "" && slices.ContainsFunc(job.Table.Columns, func(c warehouse.Column) bool { return c.Fill == warehouse.ByHook }) {
		b.mistakes.Add(e.Line("table", "columns"), "a column has fill hook, and the job names no hook")
	}
}

func streamOf(job Job) string { return cmp.Or(job.Stream, loader.DefaultStream) }
