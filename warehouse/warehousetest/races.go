package warehousetest

import (
	"context"
	"errors"
	"fmt"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/warehouse"
)

// overtake runs slow, and lets fast run to its end just before slow's transaction.
func (s *suite) overtake(slow, fast loader.Job) error {
	_, err := loader.Run(s.Context(), s.before("Merge", func() { s.accepted(fast) }), slow)
	return err
}

func overlapOfStreams(s *suite) {
	table := spec("id:int64", warehouse.InsertOnly, "id")
	slow, fast := s.job(table, batches{page("a1", "id\n1\n3\n")}), s.job(table, batches{page("b1", "id\n2\n3\n")})
	slow.Stream, fast.Stream = "a", "b"
	require.NoError(s, s.overtake(slow, fast))
	require.NoError(s, s.overtake(s.newJob(table, "id\n4\n"), s.newJob(table, "id\n4\n5\n")), "different files of one stream")
	s.requireRows(table, "1", "2", "3", "4", "5")
	require.Equal(s, "a1", s.state("t", "a").Cursor)
	require.Equal(s, "b1", s.state("t", "b").Cursor)
}

func overlapOfOneStream(s *suite) {
	table := spec("id:int64", warehouse.Append)
	feed := batches{page("c1", "id\n1\n"), page("c2", "id\n2\n")}
	slow, fast := s.feed(table, feed[:1]), s.feed(table, feed)
	require.ErrorIs(s, s.overtake(slow, fast), warehouse.ErrConflict)
	require.Equal(s, "c2", s.state("t", "api").Cursor)

	same := s.newJob(table, "id\n3\n")
	require.ErrorIs(s, s.overtake(same, same), warehouse.ErrConflict)
	s.requireRows(table, "1", "2", "3")

	table.Rule = warehouse.Replace
	require.ErrorIs(s, s.overtake(s.newJob(table, "id\n4\n"), s.newJob(table, "id\n5\n")), warehouse.ErrConflict)
	s.requireRows(table, "5")
}

func racingFirstRuns(s *suite) {
	var jobs []loader.Job
	for i := range 3 {
		jobs = append(jobs, s.newJob(warehouse.Table{Name: "t"}, fmt.Sprintf("id,c%d\n%[1]d,x\n", i)))
	}
	for _, outcome := range loader.RunAll(s.Context(), s.Warehouse, jobs, len(jobs)) {
		require.NoError(s, outcome.Err)
	}
	s.requireRows(spec("id:int64 c0:string c1:string c2:string", ""), "0|x|∅|∅", "1|∅|x|∅", "2|∅|∅|x")

	// The loser of a race to create the table must not pour its values into the winner's types.
	slow, fast := s.newJob(warehouse.Table{Name: "u"}, "zip\n00501\n"), s.newJob(warehouse.Table{Name: "u"}, "zip\n10001\n")
	_, err := loader.Run(s.Context(), s.before("Load", func() { s.run(fast, counts{Inserted: 1}) }), slow)
	require.ErrorContains(s, err, `"00501" looks like a code`)
}

func racingRuns(s *suite) {
	table := spec("id:int64", warehouse.Append)
	job := s.job(table, source(file("a", "id\n1\n"), file("b", "id\n2\n"), file("c", "id\n3\n")))
	job.Options.CommitFiles = 1
	unpaced := s.before("", nil)
	for _, outcome := range loader.RunAll(s.Context(), unpaced, []loader.Job{job, job, job}, 3) {
		if !errors.Is(outcome.Err, warehouse.ErrConflict) {
			require.NoError(s, outcome.Err)
		}
	}
	_, err := loader.Run(s.Context(), unpaced, job)
	require.NoError(s, err)
	s.requireRows(table, "1", "2", "3")
}

// The commit that may have landed is no longer the newest when the run looks for it.
func lostReplyRace(s *suite) {
	table := spec("id:int64", warehouse.Append)
	pushed := page("", "id\n1\n")
	pushed.Pushed = true // so that nothing but its id stops a second attempt
	lost := false
	result, err := loader.Run(s.Context(), intercepted{s.Warehouse, func(ctx context.Context, method string, proceed call) error {
		if err := proceed(ctx); err != nil || method != "Merge" || lost {
			return err
		}
		lost = true
		s.load(table, "id\n2\n", counts{Inserted: 1})
		return warehouse.ErrOutcomeUnknown
	}}, s.job(table, batches{pushed}))
	require.NoError(s, err)
	require.Equal(s, counts{Read: 1, Inserted: 1}, result.Counts)
	s.requireRows(table, "1", "2")
}

// straggler keeps a commit's load request.
type straggler struct {
	warehouse.Warehouse
	req *warehouse.LoadRequest
}

func (w straggler) Load(ctx context.Context, req warehouse.LoadRequest) (warehouse.Landed, error) {
	*w.req = req
	return w.Warehouse.Load(ctx, req)
}

// A load that arrives after the clean-up may fail or be adopted, and leaves nothing behind.
func lateLoad(s *suite) {
	table, late := spec("id:int64", warehouse.Append), warehouse.LoadRequest{}
	_, err := loader.Run(s.Context(), straggler{s.Warehouse, &late}, s.newJob(table, "id\n1\n"))
	require.NoError(s, err)
	_, _ = s.Warehouse.Load(s.Context(), late)
	s.requireNoLeftovers()
	s.requireRows(table, "1")
}

func startOverRace(s *suite) {
	table := spec("id:int64", warehouse.Append)
	first, both := s.job(table, source(file("a", "id\n1\n"))), s.job(table, source(file("a", "id\n1\n"), file("b", "id\n2\n")))

	// A run creates and fills the table under a start over that found none.
	_, err := loader.StartOver(s.Context(), s.before("Merge", func() { s.run(first, counts{Inserted: 1}) }), first)
	require.NoError(s, err)
	s.requireRows(table)

	s.run(first, counts{Inserted: 1})
	_, err = loader.Run(s.Context(), s.before("Merge", func() { s.startOver(first) }), both)
	require.ErrorIs(s, err, warehouse.ErrConflict)
	s.run(both, counts{Inserted: 2})
	s.requireRows(table, "1", "2")
}

func sweepRace(s *suite) {
	table := spec("id:int64", warehouse.Append)
	s.load(table, "id\n0\n", counts{Inserted: 1})
	for i, method := range []string{"Load", "Merge"} {
		job := s.newJob(table, fmt.Sprintf("id\n%d\n", i+1))
		job.Options.Attempts = 3
		_, err := loader.Run(s.Context(), s.before(method, s.sweep), job)
		require.Error(s, err, "swept before %s", method)
		s.run(job, counts{Inserted: 1})
	}
	s.requireRows(table, "0", "1", "2")

	// An ordinary run's sweep leaves a young commit alone.
	require.NoError(s, s.overtake(s.newJob(table, "id\n3\n"), s.newJob(table, "id\n4\n")))
}

// forgetful lands all parts but the first, and claims to have landed them all.
type forgetful struct{ warehouse.Warehouse }

func (w forgetful) Stage(ctx context.Context, req warehouse.StageRequest) (warehouse.Staged, error) {
	if req.Part.Name == "part-00001.parquet" {
		return warehouse.Staged{}, nil
	}
	return w.Warehouse.Stage(ctx, req)
}

func (w forgetful) Load(ctx context.Context, req warehouse.LoadRequest) (warehouse.Landed, error) {
	lost := req.Parts[0].Rows
	req.Parts = req.Parts[1:]
	landed, err := w.Warehouse.Load(ctx, req)
	landed.Rows += lost
	return landed, err
}

// The transaction's own recount is the last defence.
func missingPart(s *suite) {
	table := spec("id:int64", warehouse.Append)
	job := s.newJob(table, "id\n1\n2\n3\n")
	job.Options.PartBytes = 1
	_, err := loader.Run(s.Context(), forgetful{s.Warehouse}, job)
	require.ErrorContains(s, err, "merge")
	require.Zero(s, s.state("t", loader.DefaultStream).Newest)
	s.run(job, counts{Inserted: 3})
}
