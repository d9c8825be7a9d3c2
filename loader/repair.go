package loader

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/warehouse"
)

// ErrCannotRepair means that a repair cannot be done wholly, and so has changed nothing. The message
// says what is possible.
var ErrCannotRepair = errors.New("the repair cannot be done")

// RepairOptions are those that all repairs have.
type RepairOptions struct {
	// Preview works the repair out against the live table, and changes nothing that lasts. It returns
	// the counts, or the refusal, that the repair would.
	Preview bool
}

// A RepairResult says what a repair did or, in a preview, would do.
type RepairResult struct {
	Result
	Repair  warehouse.RepairKind `json:"repair"`
	Preview bool                 `json:"preview,omitempty"`

	// Undone lists the commits that an undo takes back, newest first.
	Undone []warehouse.Commit `json:"undone,omitempty"`

	// UndoneFiles lists the files that those commits read. The next run reads again those that its source still has.
	UndoneFiles []string `json:"undone_files,omitempty"`

	// RejectsClosed is for a replay, and RejectsDeleted for an erase or a purge.
	RejectsClosed  int64 `json:"rejects_closed"`
	RejectsDeleted int64 `json:"rejects_deleted"`
}

// String sums the result up on one line.
func (r RepairResult) String() string {
	var effects []string
	count := func(n int64, noun, verb string) {
		if n == 1 {
			effects = append(effects, fmt.Sprintf("1 %s %s", noun, verb))
		} else if n > 1 {
			effects = append(effects, fmt.Sprintf("%d %ss %s", n, noun, verb))
		}
	}
	count(int64(len(r.Undone)), "commit", "undone")
	if r.Repair == warehouse.Replay && r.Read > 0 {
		effects = append(effects, r.Summary())
	} else {
		count(r.Read, "row", "restored")
		count(r.Removed, "row", "removed")
	}
	count(r.RejectsClosed, "reject", "closed")
	count(r.RejectsDeleted, "reject", "deleted")
	switch {
	case len(effects) > 0:
	case r.Commits == 0:
		effects = []string{"nothing done"}
	case r.Repair == warehouse.Rewind:
		effects = []string{"bookmark moved"}
	default:
		effects = []string{"nothing found"}
	}
	name := string(r.Repair)
	if r.Preview {
		name = "preview of " + name
	}
	return fmt.Sprintf("%s: %s: %s", names.Escape(r.Table), name, strings.Join(effects, ", "))
}

// A repair is a run that corrects a table.
type repair struct {
	*run
	books  warehouse.Repairer
	result *RepairResult
}

// withRepair works a repair out from the table as it stands, and again if another run commits first.
// An undo is the exception: it would take back more than its caller has seen.
func withRepair(ctx context.Context, wh warehouse.Warehouse, job Job, kind warehouse.RepairKind, options RepairOptions, work func(context.Context, repair) error) (result RepairResult, err error) {
	result = RepairResult{Repair: kind, Preview: options.Preview}
	job.Checks = Checks{Min: job.Checks.Min, Max: job.Checks.Max, Allowed: job.Checks.Allowed} // which judge single rows, as a replay has
	if options.Preview {
		job = asPreview(job)
	}
	result.Result, err = withRun(ctx, wh, job, string(kind), func(ctx context.Context, r *run) (err error) {
		if _, ok := wh.(warehouse.Repairer); !ok {
			return fmt.Errorf("%w: this warehouse cannot %s: it is no warehouse.Repairer", warehouse.ErrInvalidSpec, kind)
		}
		r.loadsNothing = kind != warehouse.Replay
		if options.Preview {
			if err := r.startRehearsal(); err != nil {
				return err
			}
			defer r.endRehearsal(ctx)
		}
		for range r.job.Options.Attempts {
			r.report.result.Notices, r.erasures, r.rejects = nil, nil, rejectCount{}
			if r.state, err = r.readState(ctx, warehouse.StateRequest{}); err != nil {
				return err
			}
			if r.state.Head == 0 {
				return r.cannot("nothing has been loaded into it")
			}
			if kind == warehouse.Replay && r.job.Stream == "" {
				r.joinReplacer()
			}
			if err = r.adopt(r.state); err != nil {
				return err
			}
			if err = work(ctx, repair{r, r.wh.(warehouse.Repairer), &result}); !errors.Is(err, warehouse.ErrConflict) || kind == warehouse.Undo {
				break
			}
		}
		return err
	})
	return result, err
}

func (r *run) cannot(format string, args ...any) error {
	return blame.Tag(fmt.Errorf("table %s: %s", r.job.Table.Name, fmt.Sprintf(format, args...)), ErrCannotRepair)
}

// newCommit returns a commit of no stream that merges no rows.
func (r repair) newCommit() *commit {
	c := r.emptyCommit()
	c.in, c.req.Table, c.req.Repair.Kind = r.newInput(), warehouse.Table{Name: r.job.Table.Name, Rule: warehouse.Append}, r.result.Repair
	return c
}

// commit stands only on the very commits that the repair was worked out from.
func (r repair) commit(ctx context.Context, c *commit) error {
	if err := c.prepareTarget(ctx); err != nil {
		return err
	}
	return c.settle(ctx, func(context.Context, warehouse.State) error {
		return fmt.Errorf("%w: another run committed to %s during the %s, which changed nothing; look at its commits, and try again", warehouse.ErrConflict, r.job.Table.Name, r.result.Repair)
	})
}

// readAll returns all entries of one kind from the table's history.
func readAll[T any](ctx context.Context, r *run, read func(context.Context, warehouse.HistoryRequest) ([]T, error), req warehouse.HistoryRequest) ([]T, error) {
	req.Table, req.Limit = r.job.Table.Name, math.MaxInt32
	return fetch(ctx, r, StepState, read, req)
}

// commitsFrom returns the table's commits from a number up to the run's state, newest first.
func (r repair) commitsFrom(ctx context.Context, first int64) ([]warehouse.Commit, error) {
	commits, err := readAll(ctx, r.run, r.books.Commits, warehouse.HistoryRequest{From: first, Before: r.state.Head + 1})
	if err == nil && int64(len(commits)) != r.state.Head-first+1 {
		err = fmt.Errorf("%w: the commits of %s up to %d cannot all be read; try again", warehouse.ErrConflict, r.job.Table.Name, r.state.Head)
	}
	return commits, err
}

// describeTarget refuses one that was dropped.
func (c *commit) describeTarget(ctx context.Context) (err error) {
	r := c.run
	if r.target, err = c.describeWhole(ctx, r.job.Table.Name); err != nil || r.target.Exists || !r.state.HasRows {
		return err
	}
	return fmt.Errorf("%w: the bookkeeping says that %s was loaded; restore it, or start over (loader.StartOver)", ErrTargetGone, r.job.Table.Name)
}

// describeWhole also takes back a widening that a killed run left unfinished, as a load would.
func (c *commit) describeWhole(ctx context.Context, name string) (warehouse.Description, error) {
	stored, err := c.run.describeTable(ctx, name)
	if err != nil || !stored.Unfinished {
		return stored, err
	}
	work := warehouse.Work{Table: warehouse.Table{Name: name}}
	return stored, c.prepare(ctx, warehouse.PrepareRequest{Work: work, Restore: true, Companion: name != c.job.Table.Name})
}
