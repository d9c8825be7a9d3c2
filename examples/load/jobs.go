package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/loader/jobs"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

type jobsFlags struct {
	jobsFile       string
	only           []string
	concurrency    int
	setsMaxRejects bool
}

func (c *command) addJobsFlags(f *flag.FlagSet) {
	f.StringVar(&c.jobsFile, "jobs", "", "run every job in this `file`, YAML or JSON")
	list(f, &c.only, "job", "with -jobs, only the jobs of these `names`, as a,b")
	f.IntVar(&c.concurrency, "concurrency", 4, "with -jobs, how many run at once")
}

// checkJobsFlags refuses the flags that only a file's own settings can stand for, rather than ignore them.
func (c *command) checkJobsFlags(given *flag.FlagSet) (err error) {
	settings := flag.NewFlagSet("", flag.ContinueOnError)
	new(command).jobFlags(settings)
	tableFlags(settings, &warehouse.Table{})
	formatFlags(settings, &warehouse.Format{})
	checkFlags(settings, &loader.Checks{})
	forOneRun := []string{"reload", "redefine", "allow-shrink", "skip-checks", "max-rejects", "copies", "conflicts"}
	given.Visit(func(f *flag.Flag) {
		switch {
		case f.Name == "table":
			err = errors.New("-table does not go with -jobs; pick a job with -job")
		case settings.Lookup(f.Name) != nil && !slices.Contains(forOneRun, f.Name):
			err = fmt.Errorf("-%s does not go with -jobs; set it in the file", f.Name)
		case f.Name == "max-rejects":
			c.setsMaxRejects = true
		}
	})
	if len(c.paths) > 0 {
		return errors.New("-jobs takes no paths")
	}
	return err
}

// readJobs returns the jobs that were asked for, with the flags that hold for this run.
func (c *command) readJobs() (jobs.List, error) {
	host := jobs.Host{Variables: os.Getenv, Secrets: os.Getenv, MaskKey: secret.New(os.Getenv("LADING_MASK_KEY"))}
	list, err := jobs.Open(c.jobsFile, host)
	if err == nil && len(c.only) > 0 {
		list, err = list.Select(c.only...)
	}
	for i := range list {
		job, flags := &list[i], c.job
		job.Reload, job.Redefine, job.AllowShrink, job.SkipChecks = flags.Reload, flags.Redefine, flags.AllowShrink, flags.SkipChecks
		job.Table.Copies, job.Table.Conflicts = cmp.Or(flags.Table.Copies, job.Table.Copies), cmp.Or(flags.Table.Conflicts, job.Table.Conflicts)
		if c.setsMaxRejects {
			job.MaxRejects, job.MaxRejectShare = flags.MaxRejects, 0
		}
	}
	return list, err
}

// executeJobs runs a file's jobs together, or does for each of them what another mode does for one.
func (c *command) executeJobs(ctx context.Context, out printer) error {
	list, err := c.readJobs()
	switch {
	case err != nil:
		return err
	case c.mode == "" && !c.preview || c.mode == "preflight":
		return c.withWarehouse(ctx, func(wh warehouse.Warehouse) error { return c.executeTogether(ctx, out, wh, list) })
	case len(list) > 1 && !slices.Contains([]string{"", "ddl", "plan", "validate", "check"}, c.mode):
		return fmt.Errorf("-%s is for one job; name it with -job, as TABLE/STREAM if its table has several", c.mode)
	}
	var failures []error
	for _, job := range list {
		if err := c.executeJob(ctx, out, job.Job); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", job.Name, err))
		}
	}
	return errors.Join(failures...)
}

func (c *command) executeTogether(ctx context.Context, out printer, wh warehouse.Warehouse, list jobs.List) error {
	if c.mode == "" {
		return out.runJobs(ctx, jobs.Runner{Warehouse: wh, Concurrency: c.concurrency}, list)
	}
	var all []loader.Job
	for _, job := range list {
		all = append(all, job.Job)
	}
	return out.preflight(ctx, wh, all...)
}

// A jobsResult has the sums of all jobs, and each one's own result.
type jobsResult struct {
	warehouse.Counts
	Paused bool        `json:"paused"`
	Failed int         `json:"failed"`
	Jobs   []jobResult `json:"jobs"`
}

type jobResult struct {
	Job string `json:"job"`
	loader.Result
	Error string `json:"error,omitempty"`
}

func (p printer) runJobs(ctx context.Context, runner jobs.Runner, list jobs.List) error {
	var total jobsResult
	var failures []error
	runner.Done = p.jobDone
	for i, outcome := range runner.Once(ctx, list) {
		one := jobResult{Job: list[i].Name, Result: outcome.Result}
		if outcome.Err != nil {
			one.Error, failures = outcome.Err.Error(), append(failures, fmt.Errorf("%s: %w", one.Job, outcome.Err))
		}
		total.Counts, total.Paused, total.Jobs = total.Plus(one.Counts), total.Paused || one.Paused, append(total.Jobs, one)
	}
	total.Failed = len(failures)
	show(p, total)
	return errors.Join(failures...)
}

func (p printer) jobDone(job jobs.Job, outcome loader.Outcome) {
	result, name := outcome.Result, names.Escape(job.Name)
	for _, notice := range result.Notices {
		fmt.Fprintf(p.stderr, "%s: %s\n", name, notice)
	}
	for _, reject := range result.Rejects {
		fmt.Fprintf(p.stderr, "%s: %s\n", name, reject)
	}
	result.Table = job.Name
	line := result.String()
	if outcome.Err != nil {
		line += "; failed"
	} else if result.Paused {
		line += ": " + names.Escape(result.PauseReason)
	}
	if !p.json {
		fmt.Fprintln(p.stdout, line)
	}
}

func (p printer) status(ctx context.Context, wh warehouse.Warehouse) error {
	all, err := loader.Status(ctx, wh)
	if err != nil {
		return err
	}
	var lines []string
	for _, table := range all {
		lines = append(lines, table.String())
	}
	if show(p, all, lines...); len(all) == 0 {
		fmt.Fprintln(p.stderr, "no table has been loaded into this target")
	}
	return nil
}
