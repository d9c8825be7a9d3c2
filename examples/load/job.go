package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

// buildJob reads the spec, over which the table's flags win, and opens the source.
func (c *command) buildJob() (job loader.Job, err error) {
	job = c.job
	job.MaskKey = secret.New(os.Getenv("LADING_MASK_KEY"))
	if c.spec != "" {
		if job.Table, err = readSpec(c.spec, job.Table); err != nil {
			return job, err
		}
	}
	switch {
	case c.feed != "":
		job.Stream = cmp.Or(job.Stream, job.Table.Name)
		job.Source, err = feedSource(c.feed)
	case c.manifest != "":
		job.Source, err = manifestSource(c.manifest, job.Table.Name)
	default:
		job.Source = feed.Files(c.paths...)
	}
	return job, err
}

func readSpec(path string, flags warehouse.Table) (warehouse.Table, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return flags, err
	}
	t, err := loader.ParseSpec(data)
	if err != nil {
		return t, fmt.Errorf("%s: %w", path, err)
	}
	t.Name, t.Rule, t.Grain, t.NewFields = cmp.Or(flags.Name, t.Name), cmp.Or(flags.Rule, t.Rule), cmp.Or(flags.Grain, t.Grain), cmp.Or(flags.NewFields, t.NewFields)
	t.AllowMissing, t.AllowEmpty, t.AllowReappend = t.AllowMissing || flags.AllowMissing, t.AllowEmpty || flags.AllowEmpty, t.AllowReappend || flags.AllowReappend
	t.Partial, t.Copies, t.Conflicts, t.Overlap = t.Partial || flags.Partial, cmp.Or(flags.Copies, t.Copies), cmp.Or(flags.Conflicts, t.Conflicts), cmp.Or(flags.Overlap, t.Overlap)
	if flags.Keys != nil {
		t.Keys = flags.Keys
	}
	if flags.Version != nil {
		t.Version = flags.Version
	}
	return t, nil
}
