package warehousetest

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/warehouse"
)

// A fault is what happens to one call.
type fault string

const (
	failBefore fault = "fail"    // it has no effect, and the error is final
	loseReply  fault = "lose"    // it takes effect, and the run hears of a passing error
	landLate   fault = "late"    // it takes effect only as the run tries it again
	outlive    fault = "outlive" // the process dies, and the call takes effect during the next run
	cancelRun  fault = "cancel"  // it takes effect, and the run is cancelled before it hears
)

func faults() []fault { return []fault{failBefore, loseReply, landLate, outlive, cancelRun} }

var errInjected = errors.New("injected fault")

// An injector applies one fault to the call with a given number.
type injector struct {
	fault  fault
	target int
	cancel context.CancelFunc

	mu      sync.Mutex
	calls   int
	method  string // of the call that was hit
	delayed call
}

func (in *injector) around(ctx context.Context, method string, proceed call) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	switch in.calls++; {
	case in.calls <= in.target:
		return proceed(ctx)
	case in.calls > in.target+1 && in.fault == outlive:
		return errInjected
	case in.calls > in.target+1:
		if method == in.method {
			in.land(ctx)
		}
		return proceed(ctx)
	}
	unclear := func(err error) error {
		if method == "Merge" {
			return fmt.Errorf("%w: %w", warehouse.ErrOutcomeUnknown, err)
		}
		return err
	}
	switch in.method = method; in.fault {
	case loseReply:
		return errors.Join(proceed(ctx), warehouse.Temporary(unclear(errInjected)))
	case landLate, outlive:
		in.delayed = proceed
		return warehouse.Temporary(unclear(errInjected))
	case cancelRun:
		err := proceed(ctx)
		in.cancel()
		return errors.Join(err, unclear(context.Canceled))
	}
	return errInjected
}

// land makes the delayed call. No one is left to hear whether it succeeds.
func (in *injector) land(ctx context.Context) {
	if in.delayed != nil {
		_ = in.delayed(ctx)
		in.delayed = nil
	}
}

// suffer runs a job with a fault and then runs it again. It returns the method that was hit, or
// nothing if the run made fewer calls.
func (s *suite) suffer(job loader.Job, f fault, target int) string {
	ctx, cancel := context.WithCancel(s.Context())
	defer cancel()
	in := &injector{fault: f, target: target, cancel: cancel}
	_, err := loader.Run(ctx, intercepted{s.Warehouse, in.around}, job)
	where := fmt.Sprintf("%s at call %d (%s)", f, target, in.method)
	switch {
	case f == loseReply || f == landLate || in.method == "" || in.method == "Clean" || f == cancelRun && in.method == "Merge":
		require.NoError(s, err, where)
	case f == outlive && in.method == "Merge":
		require.ErrorIs(s, err, warehouse.ErrOutcomeUnknown, where)
	default:
		require.Error(s, err, where)
		require.NotErrorIs(s, err, warehouse.ErrOutcomeUnknown, where)
	}
	if f == outlive || f == failBefore && in.method == "Clean" {
		defer s.sweep()
	}

	_, err = loader.Run(s.Context(), s.before("Merge", func() { in.land(s.Context()) }), job)
	if f == outlive && in.method == "Merge" {
		require.ErrorIs(s, err, warehouse.ErrConflict, where)
	} else {
		require.NoError(s, err, where)
	}
	return in.method
}

func faultTables() []warehouse.Table {
	table := func(name string, rule warehouse.Rule, version ...string) warehouse.Table {
		t := spec("id:int64 day:date n:int64", rule, "id", "day")
		t.Name, t.Grain, t.Version, t.Conflicts = name, warehouse.Daily("day"), version, warehouse.AllowConflicts
		return t
	}
	family := table("family", warehouse.Upsert, "n")
	family.Columns = append(family.Columns, columns("gone:bool")...)
	family.History, family.Delete.Column = true, "gone"
	return []warehouse.Table{
		table("append", warehouse.Append), table("insert_only", warehouse.InsertOnly),
		table("upsert", warehouse.Upsert), table("upsert_newer", warehouse.Upsert, "n"),
		table("replace_periods", warehouse.ReplacePeriods), table("replace", warehouse.Replace), family,
	}
}

// faultJob loads the given day's file, which repeats a key, revises the day before and has a bad row.
func (s *suite) faultJob(table warehouse.Table, day int) loader.Job {
	content := "id,day,n\n1,2026-10-%02[1]d,1\n1,2026-10-%02[1]d,2\n2,2026-10-%02[1]d,bad\n1,2026-10-%02[2]d,9\n"
	if table.History { // the day before is deleted instead
		content = "id,day,n,gone,tags\n1,2026-10-%02[1]d,1,,[1]\n1,2026-10-%02[1]d,2,,[2]\n2,2026-10-%02[1]d,bad,,\n1,2026-10-%02[2]d,9,true,\n"
		table.Children = []warehouse.Child{{Name: table.Name + "_tags", Each: "tags", Columns: columns("tag:int64")}}
	}
	batch := warehouse.Batch{Files: []warehouse.File{file(fmt.Sprint("day-", day), fmt.Sprintf(content, day+2, day+1))}}
	if !table.Rule.Replaces() {
		batch.Cursor = fmt.Sprint("after-", day)
	}
	job := s.job(table, batches{batch})
	job.Stream, job.MaxRejects = "daily", 1
	return job
}

// An aftermath is all that loads leave behind, less ids and times.
type aftermath struct {
	Rows    []string
	Beside  [][]string // those of the companions
	State   warehouse.State
	Commits []counts
	Rejects []warehouse.Reject
}

func (s *suite) aftermath(table warehouse.Table, days int) aftermath {
	var files []string
	for day := range days {
		files = append(files, fmt.Sprint("day-", day))
	}
	a := aftermath{Rows: s.rows(table), State: s.state(table.Name, "daily", files...)}
	if table.History {
		a.State.Definition = "" // which has names and times
		a.Beside = [][]string{
			s.read(table.LogName(), "_commit:int64 id:int64 day:date n:int64 _deleted:bool"), s.read(table.ViewName(), "day:date _valid_from:int64 _valid_to:int64"),
			s.read(table.Name+"_tags", "day:date tag:int64"), s.read("_lading_tombstones_"+table.Name, "day:date n:int64"),
		}
	}
	if historian, ok := s.Warehouse.(warehouse.Historian); ok {
		commits := answer(s, historian.Commits, warehouse.HistoryRequest{Table: table.Name})
		for _, commit := range commits {
			a.Commits = append(a.Commits, commit.Counts)
		}
		a.Rejects = answer(s, historian.Rejects, warehouse.HistoryRequest{Table: table.Name})
	}
	return a
}

// clean runs a job with no fault, and returns how many calls that takes.
func (s *suite) clean(job loader.Job) int {
	in := &injector{target: 1 << 30}
	result, err := loader.Run(s.Context(), intercepted{s.Warehouse, in.around}, job)
	require.NoError(s, err)
	require.Equal(s, int64(4), result.Read)
	return in.calls
}

// steadyFaults loads a file a day into one table for each fault, and hits a later call each day.
func steadyFaults(s *suite, table warehouse.Table) {
	s.clean(s.faultJob(table, 0))
	calls := s.clean(s.faultJob(table, 1))
	want := []aftermath{s.aftermath(table, 2)}
	for day := 2; day <= calls; day++ {
		s.clean(s.faultJob(table, day))
		want = append(want, s.aftermath(table, day+1))
	}
	name := table.Name
	for _, f := range faults() {
		table.Name = name + "_" + string(f)
		s.clean(s.faultJob(table, 0))
		for target := range calls {
			method := s.suffer(s.faultJob(table, target+1), f, target)
			require.NotEmpty(s, method)
			require.Equal(s, want[target], s.aftermath(table, target+2), "%s at call %d (%s)", f, target, method)
		}
	}
}

func firstRunFaults(s *suite) {
	tables := faultTables()
	s.sufferFirstRun(tables[0], faults()...)
	s.sufferFirstRun(tables[len(tables)-1], outlive)
}

func (s *suite) sufferFirstRun(table warehouse.Table, kinds ...fault) {
	name := table.Name
	calls := s.clean(s.faultJob(table, 0))
	want := s.aftermath(table, 1)
	for _, f := range kinds {
		for target := range calls {
			table.Name = fmt.Sprintf("%s_%s_%d", name, f, target)
			method := s.suffer(s.faultJob(table, 0), f, target)
			require.NotEmpty(s, method)
			require.Equal(s, want, s.aftermath(table, 1), "%s at call %d (%s)", f, target, method)
		}
	}
}
