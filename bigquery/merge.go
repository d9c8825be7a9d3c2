package bigquery

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/bigquery/internal/jobs"
	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/warehouse"
)

// Merge implements [warehouse.Merger], in one script.
func (w *Warehouse) Merge(ctx context.Context, req warehouse.MergeRequest) (warehouse.Counts, error) {
	s, err := w.storedScript(ctx, req)
	if err == nil {
		err = w.checkTags(ctx, req)
	}
	if err == nil {
		err = w.keepCompanions(ctx, req.Companions, &s)
	}
	if err == nil && len(s.before) > 0 {
		_, err = w.jobs.Exec(ctx, "prepare", s.before...)
	}
	if err == nil {
		err = w.commits.Wait(ctx)
	}
	if err != nil {
		return warehouse.Counts{}, err
	}
	name := fmt.Sprintf("%s_merge_%d", req.Commit, req.Head+1)
	if w.prefix != "" {
		name += "_" + rand.Text() // a preflight wants the head to stop a repeat, not the job's id
	}
	job, err := w.jobs.ExecOnce(ctx, "merge", name, s.statements()...)
	if jobs.IsUnsettled(err) || s.failedAfterCommit(err) {
		return warehouse.Counts{}, fmt.Errorf("%w: %w", warehouse.ErrOutcomeUnknown, err)
	}
	if err != nil {
		return warehouse.Counts{}, s.failure(err)
	}
	tallies, err := jobs.ReadRows(ctx, job)
	if err != nil || len(tallies) != 1 {
		// The commit stands, and the loader will find it, with its counts, in the history.
		return warehouse.Counts{}, fmt.Errorf("%w: read the counts of job %s: %w", warehouse.ErrOutcomeUnknown, job.ID(), cmp.Or(err, errors.New("they are not one row")))
	}
	return s.Outcome(tallies[0])
}

// storedScript returns the commit's script for the target as it is stored.
func (w *Warehouse) storedScript(ctx context.Context, req warehouse.MergeRequest) (script, error) {
	if err := dialect.CheckNames(req.Table); err != nil {
		return script{}, err
	}
	p, err := w.storedPartitioning(ctx, req.Table)
	if err != nil {
		return script{}, err
	}
	b := w.builder(req.Table.Name)
	tx, err := p.transaction(b, req)
	s := script{Transaction: tx}
	switch expiry := names.ByTable(w.opts.Layouts, req.Table.Name).Expiry; {
	case expiry == ClearExpiry && p.expires:
		s.before = []string{clearExpiry(b, p)}
	case expiry != DropExpiredRows && req.Rows > 0:
		s.Steps = append(p.refuseExpired(b, req.Work), s.Steps...)
	}
	return s, err
}
