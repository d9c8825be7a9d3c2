package warehousetest

import (
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/warehouse"
)

func deliveryChecks(s *suite) {
	optional[warehouse.Inspector](s)
	table := spec("id:int64 day:date price:decimal(10,2) ratio:float64 kind:string at:timestamp gone:bool", warehouse.Upsert, "id")
	table.Grain, table.Delete = warehouse.Daily("day"), warehouse.DeleteMarker{Column: "gone"}
	delivery := func(rows string) loader.Job {
		job := s.newJob(table, "id,day,price,ratio,kind,at,gone\n"+rows)
		job.Checks = loader.Checks{
			MinRows: 2, PerPeriod: true, MaxNullShare: map[string]float64{"Kind": 0.5}, Allowed: map[string][]string{"kind": {"a", `it's\`}},
			Min: map[string]string{"price": "0.1", "id": "-1", "ratio": "0"}, Max: map[string]string{"ratio": "0.3", "at": "2026-10-05"},
		}
		return job
	}
	const good = "1,2026-10-01,0.10,0.3,it's\\,2026-10-05T00:00:00Z,\n2,2026-10-01,,,,,\n3,2026-10-01,-5,,,,true\n"
	s.refused(delivery(good+"4,2026-10-02,1,,a,,\n"), loader.ErrBadDelivery, "day 2026-10-02: the row count is 1, and min_rows is 2")
	s.refused(delivery(good+"4,2026-10-01,1,,,,\n"), loader.ErrBadDelivery, "column kind is NULL in 2 of 3 rows")
	s.refused(delivery(good+"4,2026-10-01,0.09,,a,,\n"), loader.ErrBadDelivery, ":5: column price: the value is below the min of 0.1")
	s.refused(delivery(good+"4,2026-10-01,1,,a,2026-10-05T00:00:01Z,\n"), loader.ErrBadDelivery, "column at: the value is above the max")
	s.refused(delivery(good+"4,2026-10-01,1,,A,,\n"), loader.ErrBadDelivery, "column kind: the value is not among those allowed")
	s.refused(delivery(good+"4,2026-10-01,1,NaN,a,,\n"), loader.ErrBadDelivery, "column ratio: the value is below the min")
	require.False(s, s.describe("t").Exists)
	job := delivery(good)
	s.run(job, counts{Inserted: 2, Unchanged: 1})
	s.run(job, counts{})

	job = s.job(table, source(file("2026-10-02.csv", "id,day,price,ratio,kind,at,gone\n5,2026-10-02,,,a,,\n6,2026-10-02,,,a,,\n"),
		file("2026-10-03.csv", "id,day,price,ratio,kind,at,gone\n7,2026-10-03,,,,,\n")))
	job.Checks.MaxNullShare = map[string]float64{"kind": 0.5}
	result, err := s.try(job)
	require.ErrorContains(s, err, "2026-10-03.csv: column kind is NULL in 1 of 1 rows", "each delivery is judged alone")
	require.Equal(s, int64(2), result.Inserted)
}

func deliveryChecksInPlace(s *suite) {
	optional[warehouse.Inspector](s)
	var days batches
	for i, content := range []string{"id,n\n1,5\n2,6\n", "id,n\n3,\n"} {
		from := s.inPlace(fmt.Sprintf("in/2026-10-0%d.csv", i+1), content)
		for batch, err := range from.Read(s.Context(), "") {
			require.NoError(s, err)
			days = append(days, batch)
		}
	}
	job := s.job(spec("id:int64 n:int64", warehouse.InsertOnly, "id"), days)
	job.Checks = loader.Checks{MinRows: 3, MaxNullShare: map[string]float64{"n": 0.3}}
	s.refused(job, loader.ErrBadDelivery, "column n is NULL in 1 of 3 rows")
	job.Checks.MaxNullShare["n"] = 0.4
	s.run(job, counts{Inserted: 3})
}

func freshness(s *suite) {
	optional[warehouse.Profiler](s)
	now := time.Now().UTC()
	table := spec("day:date at:timestamp", warehouse.InsertOnly, "day")
	table.Grain = warehouse.Daily("day")
	row := func(age time.Duration) string {
		return fmt.Sprintf("day,at\n%s,%s\n", now.Add(-age).Format(time.DateOnly), now.Add(-age).Format(time.RFC3339))
	}
	check := func(job loader.Job, checks loader.Checks) error {
		job.Checks = checks
		_, err := s.try(job)
		return err
	}
	old, day := s.newJob(table, row(72*time.Hour)), loader.Checks{MaxAge: 26 * time.Hour}
	require.ErrorIs(s, check(old, day), loader.ErrCheckFailed)
	require.ErrorContains(s, check(old, day), "the newest day is older than the max_age of 26h")
	require.NoError(s, check(s.newJob(table, row(25*time.Hour)), day))

	old.Reload, day.Latest = true, now.Add(-72*time.Hour)
	require.NoError(s, check(old, day), "an old day, run again")
	old.Reload = false
	require.NoError(s, check(old, loader.Checks{MaxAge: 26 * time.Hour, AgeColumn: "at"}))
	require.ErrorIs(s, check(old, loader.Checks{MaxAge: 24 * time.Hour, AgeColumn: "at"}), loader.ErrCheckFailed)
}

// stopping is a source that only ends with an error.
type stopping struct{ err error }

func (p stopping) Read(context.Context, string) iter.Seq2[warehouse.Batch, error] {
	return func(yield func(warehouse.Batch, error) bool) { yield(warehouse.Batch{}, p.err) }
}

func (s *suite) status() []loader.TableStatus {
	s.Helper()
	return answer(s, loader.Status, s.Warehouse)
}

func status(s *suite) {
	monitor := optional[warehouse.Monitor](s)
	require.Empty(s, s.status())

	table := spec("id:int64 day:date", warehouse.InsertOnly, "id")
	table.Grain = warehouse.Monthly("day")
	other := named("u", table)
	s.refused(s.job(other, source(file("it's.csv", "id,day\n1,private\n"))), warehouse.ErrBadInput)
	failed := s.status()[0]
	require.Equal(s, loader.TableStatus{
		Table: "u", State: warehouse.RunFailed, Stream: "files", Since: failed.Since, Error: "it's.csv:2: column day: a bad row; the run's error has the details",
	}, failed)

	good := s.newJob(table, "id,day\n1,2026-10-05\n2,never\n")
	good.MaxRejects = 1
	s.run(good, counts{Inserted: 1, Rejected: 1})
	s.load(table, "id,day\n3,2026-08-01\n", counts{Inserted: 1})
	paused := s.job(table, stopping{&warehouse.PausedError{Reason: "the quota is spent"}})
	s.run(paused, counts{})
	first := s.status()[0]
	require.Equal(s, loader.TableStatus{
		Table: "t", State: warehouse.RunPaused, Error: "the quota is spent", Stream: "files", Since: first.Since,
		LastCommit: first.LastCommit, LastLoad: first.LastCommit.Time, NewestPeriod: time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC), OpenRejects: 1,
	}, first)
	require.Equal(s, counts{Read: 1, Inserted: 1}, first.LastCommit.Counts)
	s.run(paused, counts{})
	require.Equal(s, []loader.TableStatus{first, failed}, s.status(), "the same end is recorded once")

	var cleared [2]warehouse.Attempt
	for i := range cleared {
		s.run(good, counts{})
		var err error
		cleared[i], err = monitor.LastAttempt(s.Context(), "t", "files")
		require.NoError(s, err)
	}
	require.Equal(s, warehouse.RunOK, cleared[0].State)
	require.Equal(s, cleared[0], cleared[1], "an idle run clears it once")

	s.load(other, "id,day\n1,2026-10-05\n", counts{Inserted: 1})
	s.startOver(good)
	all := s.status()
	require.Equal(s, loader.TableStatus{Table: "t", State: warehouse.RunOK, LastCommit: all[0].LastCommit}, all[0])
	require.Equal(s, warehouse.RunOK, all[1].State, "a commit clears it too")
}

func statusAfterRepairs(s *suite) {
	optional[warehouse.Monitor](s)
	table := spec("id:int64 day:date n:int64 batch:string", warehouse.InsertOnly, "id")
	table.Grain, table.Columns[3].Fill = warehouse.Daily("day"), warehouse.BatchID
	job := s.newJob(table, "id,day,n\n1,2026-10-01,1\n2,2026-10-01,NA\n3,2026-10-01,x\n")
	job.MaxRejects = 2
	s.run(job, counts{Inserted: 1, Rejected: 2})
	first := s.status()[0]
	require.Equal(s, first.LastCommit.Time, first.LastLoad)
	s.load(table, "id,day,n\n4,2026-10-02,1\n", counts{Inserted: 1})
	s.refused(s.newJob(table, "id,day,n\n5,never,1\n"), warehouse.ErrBadInput)

	s.undo(job, 2)
	job.Format.Nulls = []string{"NA"}
	s.replay(job, counts{Inserted: 1, Rejected: 1})

	now := s.status()[0]
	require.Equal(s, warehouse.RunFailed, now.State, "a repair does not mend the source")
	require.Equal(s, warehouse.Replay, now.LastCommit.Repair)
	require.Equal(s, int64(1), now.OpenRejects)
	require.Equal(s, first.NewestPeriod, now.NewestPeriod)
	require.Equal(s, first.LastLoad, now.LastLoad)
}
