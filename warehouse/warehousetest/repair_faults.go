package warehousetest

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/warehouse"
)

// interceptedRepairer is intercepted with what repairs need.
type interceptedRepairer struct {
	intercepted
	warehouse.Repairer
}

func (w interceptedRepairer) Commits(ctx context.Context, req warehouse.HistoryRequest) ([]warehouse.Commit, error) {
	return through(ctx, w.intercepted, "Commits", req, w.Repairer.Commits)
}

func (w interceptedRepairer) Rejects(ctx context.Context, req warehouse.HistoryRequest) ([]warehouse.Reject, error) {
	return through(ctx, w.intercepted, "Rejects", req, w.Repairer.Rejects)
}

func (w interceptedRepairer) Files(ctx context.Context, req warehouse.HistoryRequest) ([]warehouse.LedgerEntry, error) {
	return through(ctx, w.intercepted, "Files", req, w.Repairer.Files)
}

func (s *suite) repairer(wh warehouse.Warehouse) warehouse.Warehouse {
	return interceptedRepairer{wh.(intercepted), optional[warehouse.Repairer](s)}
}

// A RepairTrial is one repair, for tests that inject faults of their own. Each round loads a page of good
// and bad rows, repairs it, and compares what the table and its companions then hold with what they must.
type RepairTrial struct {
	Name string

	// Round calls around with the repair. That may fail it, and must call it until it succeeds.
	Round func(around func(repair func(context.Context, warehouse.Warehouse) error))
}

// RepairTrials returns a trial of each repair, on tables of their own.
func (t Target) RepairTrials(test *testing.T) []RepairTrial {
	return (&suite{T: test, Target: t, tempDir: test.TempDir()}).repairTrials()
}

func (s *suite) repairTrials() (trials []RepairTrial) {
	for _, t := range []*trial{
		{kind: warehouse.Undo}, {kind: warehouse.Undo, history: true}, {kind: warehouse.Erase, history: true},
		{kind: warehouse.Replay, history: true}, {kind: warehouse.Rewind}, {kind: warehouse.Purge},
	} {
		t.suite, t.rows, t.table = s, map[int]string{}, withBatchID(spec("id:int64 n:int64", warehouse.Upsert, "id"))
		t.table.Name, t.table.History = fmt.Sprint(t.kind, "_", len(trials)), t.history
		if t.history {
			t.table.Children = []warehouse.Child{{Name: t.table.Name + "_tags", Each: "tags", Columns: columns("n:int64")}}
		}
		trials = append(trials, RepairTrial{t.table.Name, t.round})
	}
	return trials
}

// A trial is what its table must hold. Each row has one child, with the same n.
type trial struct {
	*suite
	kind    warehouse.RepairKind
	history bool
	table   warehouse.Table

	rounds  int
	rows    map[int]string // n, by id
	rejects []string
}

// load adds a row and two rejects and, with history, changes row 0.
func (t *trial) load(id int) loader.Job {
	content := fmt.Sprintf("id,n,tags\n%d,1,[1]\n%[1]d,NA,[null]\n-%[1]d,NA,[null]\n", id)
	if t.history {
		content += fmt.Sprintf("0,%d,[%[1]d]\n", id)
	}
	job := t.job(t.table, rewindable{batches{page(fmt.Sprint("after-", id), content)}})
	job.Stream, job.MaxRejects = "api", 2
	t.runAny(job)
	job.Format.Nulls = []string{"NA"}
	return job
}

func (t *trial) round(around func(func(context.Context, warehouse.Warehouse) error)) {
	if t.rounds++; t.rounds == 1 && t.history {
		t.suite.load(t.table, "id,n,tags\n0,0,[0]\n", counts{Inserted: 1})
		t.rows[0] = "0"
	}
	id, before := t.rounds, t.state(t.table.Name, "api")
	job := t.load(id)
	around(func(ctx context.Context, wh warehouse.Warehouse) (err error) {
		switch t.kind {
		case warehouse.Undo:
			_, err = loader.Undo(ctx, wh, job, before.Head+1, loader.RepairOptions{})
		case warehouse.Erase:
			_, err = loader.Erase(ctx, wh, job, []loader.Key{{"id": fmt.Sprint(id)}, {"id": fmt.Sprint(-id)}}, loader.RepairOptions{})
		case warehouse.Replay:
			_, err = loader.Replay(ctx, wh, job, loader.ReplayOptions{})
		case warehouse.Rewind:
			_, err = loader.Rewind(ctx, wh, job, time.Time{}, loader.RepairOptions{})
		case warehouse.Purge:
			_, err = loader.Purge(ctx, wh, job, loader.PurgeOptions{Open: true})
		}
		return err
	})
	cursor, after := t.expect(id, before), t.state(t.table.Name, "api")
	require.Equal(t, cursor, after.Cursor)
	if t.kind != warehouse.Erase && t.kind != warehouse.Purge { // each call of those is a commit
		require.Equal(t, before.Head+2, after.Head)
	}
	t.requireTables()
}

// expect takes in a round, and returns the bookmark that it must leave.
func (t *trial) expect(id int, before warehouse.State) (cursor string) {
	cursor = fmt.Sprint("after-", id)
	reject := func(closedBy int64) {
		t.rejects = append(t.rejects, fmt.Sprintf("page %s:3 %d", cursor, closedBy), fmt.Sprintf("page %s:4 %d", cursor, closedBy))
	}
	switch t.kind {
	case warehouse.Undo:
		return before.Cursor
	case warehouse.Erase:
		t.rows[0] = fmt.Sprint(id)
	case warehouse.Replay:
		t.rows[0], t.rows[id], t.rows[-id] = fmt.Sprint(id), null, null
		reject(before.Head + 2)
	case warehouse.Rewind:
		t.rows[id] = "1"
		reject(0)
		return "start"
	case warehouse.Purge:
		t.rows[id] = "1"
	}
	return cursor
}

func (t *trial) requireTables() {
	const shown = "id:int64 n:int64"
	var rows []string
	for id, n := range t.rows {
		rows = append(rows, fmt.Sprint(id, "|", n))
	}
	t.requireIn(t.table.Name, shown, rows...)
	t.requireRejects(t.table, t.rejects...)
	if t.history {
		t.requireIn(t.table.Children[0].Name, shown, rows...)
		require.ElementsMatch(t, rows, t.at(warehouse.Table{Name: t.table.Name, Keys: t.table.Keys, History: true, Columns: columns(shown)}, warehouse.Moment{}))
	}
}

// repairFaults fails every call of every repair. Then it hits the transaction in every other way.
func repairFaults(s *suite) {
	defer s.sweep()
	for _, trial := range s.repairTrials() {
		trial.Round(func(repair func(context.Context, warehouse.Warehouse) error) {
			for target := 0; ; target++ {
				in := &injector{fault: failBefore, target: target}
				err := repair(s.Context(), s.repairer(intercepted{s.Warehouse, in.around}))
				if in.method == "" || in.method == "Clean" {
					require.NoError(s, err, trial.Name)
					return
				}
				require.ErrorIs(s, err, errInjected, "%s at call %d (%s)", trial.Name, target, in.method)
			}
		})
		for _, f := range []fault{loseReply, landLate, outlive, cancelRun} {
			trial.Round(func(repair func(context.Context, warehouse.Warehouse) error) {
				require.NoError(s, s.sufferRepair(repair, f), "%s: %s", trial.Name, f)
			})
		}
	}
}

func (s *suite) sufferRepair(repair func(context.Context, warehouse.Warehouse) error, f fault) error {
	ctx, cancel := context.WithCancel(s.Context())
	defer cancel()
	in := &injector{fault: f, cancel: cancel}
	fromMerge := func(ctx context.Context, method string, proceed call) error {
		if method != "Merge" && in.method == "" {
			return proceed(ctx)
		}
		return in.around(ctx, method, proceed)
	}
	err := repair(ctx, s.repairer(intercepted{s.Warehouse, fromMerge}))
	if f != outlive {
		return err
	}
	require.ErrorIs(s, err, warehouse.ErrOutcomeUnknown)
	err = repair(s.Context(), s.repairer(s.before("Merge", func() { in.land(s.Context()) })))
	if errors.Is(err, warehouse.ErrConflict) { // an undo does not try again by itself
		return repair(s.Context(), s.Warehouse)
	}
	return err
}

func repairRaces(s *suite) {
	plain := spec("id:int64 n:int64", warehouse.Upsert, "id")
	table := withBatchID(plain)
	load := func(id, content string) loader.Job { return s.lenient(table, id, "id,n\n"+content) }
	job := load("a.csv", "1,1\n")
	s.run(job, counts{Inserted: 1})
	overtaken := func(meanwhile func()) warehouse.Warehouse { return s.repairer(s.before("Merge", meanwhile)) }

	// A run that has passed over a file as loaded must not commit after that load is undone.
	_, err := loader.Run(s.Context(), overtaken(func() { s.undo(job, 1) }), s.job(table, source(file("a.csv", "id,n\n1,1\n"), file("b.csv", "id,n\n2,2\n"))))
	require.ErrorIs(s, err, warehouse.ErrConflict)
	s.requireRows(plain)

	// Nor does an undo take back what its caller has not seen.
	s.run(job, counts{Inserted: 1})
	_, err = loader.Undo(s.Context(), overtaken(func() { s.run(load("b.csv", "2,2\n"), counts{Inserted: 1}) }), job, 3, loader.RepairOptions{})
	require.ErrorIs(s, err, warehouse.ErrConflict)

	_, err = loader.Run(s.Context(), overtaken(func() { s.erase(job, 0, 0, loader.Key{"id": "3"}) }), load("c.csv", "3,3\n"))
	require.ErrorIs(s, err, warehouse.ErrConflict)

	late := func() { s.run(load("d.csv", "4,4\n4,x\n5,NA\n"), counts{Inserted: 1, Rejected: 2}) }
	_, err = loader.Erase(s.Context(), overtaken(late), job, []loader.Key{{"id": "4"}}, loader.RepairOptions{})
	require.NoError(s, err)
	s.requireRejects(table, "d.csv:4 0")

	job.Format.Nulls = []string{"NA"}
	_, err = loader.Replay(s.Context(), overtaken(func() { s.run(load("e.csv", "5,5\n"), counts{Inserted: 1}) }), job, loader.ReplayOptions{})
	require.NoError(s, err)
	s.requireRows(plain, "1|1", "2|2", "5|5")
}

// repairsRacingTheBookmark has a run read on from a bookmark that a repair moves meanwhile, and the reverse.
func repairsRacingTheBookmark(s *suite) {
	table := spec("id:int64 n:int64", warehouse.Upsert, "id")
	pages := batches{page("one", "id,n\n1,1\n1,x\n"), page("two", "id,n\n2,2\n"), page("three", "id,n\n3,3\n3,x\n")}
	upTo := func(n int) loader.Job {
		job := s.job(table, rewindable{pages[:n]})
		job.Stream, job.MaxRejects = "api", 2
		return job
	}
	rewind := func(wh warehouse.Warehouse) {
		_, err := loader.Rewind(s.Context(), wh, upTo(0), time.Time{}, loader.RepairOptions{})
		require.NoError(s, err)
	}
	s.runAny(upTo(1))
	_, err := loader.Run(s.Context(), s.before("Merge", func() { rewind(s.Warehouse) }), upTo(2))
	require.ErrorIs(s, err, warehouse.ErrConflict)

	s.runAny(upTo(1))
	rewind(s.repairer(s.before("Merge", func() { s.runAny(upTo(2)) })))
	require.Equal(s, "start", s.state("t", "api").Cursor)

	purged, err := loader.Purge(s.Context(), s.repairer(s.before("Merge", func() { s.runAny(upTo(3)) })), upTo(0), loader.PurgeOptions{Open: true})
	require.NoError(s, err)
	require.EqualValues(s, 2, purged.RejectsDeleted)
	s.requireRows(table, "1|1", "2|2", "3|3")
}
