package loader_test

import (
	"archive/tar"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/manifest"
	"github.com/lading-go/lading/warehouse"
)

func TestTheLaterNameWinsInEitherOrderOfArrival(t *testing.T) {
	for earlier, later := range map[string]string{
		"x_1231.csv": "x_0101.csv", "x_20260101_late.csv": "x-20260102.csv", "2026-01-01_v2/x.csv": "2026-01-02/x.csv", "x_20260101_2.csv": "x_20260102.csv",
		"x_Dec25.csv": "x_Jan26.csv", "x_january.csv": "x_february.csv", "x_20260101b.csv": "x_20260102.csv",
	} {
		for _, order := range [][2]string{{earlier, later}, {later, earlier}} {
			d := newDesk(t, warehouse.Table{Name: "t", Keys: []string{"id"}})
			for _, name := range order {
				d.save("in/"+name, map[string]string{earlier: "id,v\n1,old\n", later: "id,v\n1,new\n"}[name])
				d.load("in")
			}
			require.Equal(t, "new", d.query("SELECT v FROM t"), order)
		}
	}
}

func TestMonthsWithoutAYearThatArriveInTurnEndAtTheLast(t *testing.T) {
	for _, months := range []string{"Mar31 Apr30 May31 Jun30", "Jun30 Sep30 Dec31 Mar31", "Nov15 Dec15 Jan15", "Oct25 Nov25 Oct26", "Feb26 Mar25", "jan aug", "apr may jun jul aug sep oct nov dec jan feb mar apr"} {
		d := newDesk(t, warehouse.Table{Name: "t", Keys: []string{"id"}})
		for n, month := range strings.Fields(months) {
			d.save("in/x_"+month+".csv", fmt.Sprint("id,n\n1,", n, "\n"))
			d.load("in")
			require.Equal(t, fmt.Sprint(n), d.query("SELECT n FROM t"), month)
		}
	}
}

func TestACorrectionOfAFileWithoutANumber(t *testing.T) {
	d := newDesk(t, appended())
	d.save("in/report.csv", "day,n\n2026-01-01,1\n")
	d.load("in")
	d.save("in/report_corrected.csv", "day,n\n2026-01-01,2\n")
	d.refused(d.files("in"), loader.ErrAlreadyAppended, "report_corrected.csv")
	require.Equal(t, "1", d.query("SELECT n FROM t"))

	d.table = warehouse.Table{Name: "periods", Rule: warehouse.ReplacePeriods, Grain: warehouse.Daily("day")}
	d.load("in")
	require.Equal(t, "2", d.query("SELECT n FROM periods"))
}

func TestARewrittenPartitionIsNotAppended(t *testing.T) {
	for _, pattern := range []string{"in/dt=2026-01-0%d/part-00000-%s.c000.csv", "in/year=2026/month=1/day=%d/part-00000-%s-c000.csv", "in/x_2026010%d_%s.csv"} {
		name := func(day, write int) string {
			return fmt.Sprintf(pattern, day, fmt.Sprintf("0e5c1b9%d-7d42-4c1e-9f30-5a6b7c8d9e0f", (3*day+write)%10))
		}
		d := newDesk(t, appended())
		d.save(name(1, 0), "n\n1\n")
		d.save(name(2, 0), "n\n2\n")
		d.load("in")
		d.save(name(2, 1), "n\n3\n") // beside the first, so it adds
		d.load("in")
		require.NoError(t, os.Remove(name(1, 0)))
		d.save(name(1, 1), "n\n1\n4\n")
		d.refused(d.files("in"), loader.ErrAlreadyAppended, name(1, 0), name(1, 1), "allow_reappend")

		require.NoError(t, os.RemoveAll("in"))
		d.save(name(3, 0), "n\n5\n") // the rest is archived
		d.load("in")
		d.save(name(3, 1), "n\n6\n")
		d.load(name(3, 1)) // the first is still there, though not listed
		require.Equal(t, "1 2 3 5 6", d.query("SELECT n FROM t ORDER BY n"))
	}
}

func TestSnapshotsThatPileUpUnderReplace(t *testing.T) {
	d := newDesk(t, warehouse.Table{Name: "t", Rule: warehouse.Replace})
	d.save("in/x_20260101.csv", "n\n1\n2\n9\n")
	d.load("in")
	d.save("in/x_20260101_v2.csv", "n\n1\n2\n3\n")
	d.load("in")
	d.holds("1 2 3")
	d.save("in/x_20260102.csv", "n\n1\n2\n")
	d.refused(d.files("in"), loader.ErrOutOfOrder, "x_20260101_v2.csv", "overlap")
	d.holds("1 2 3")
	d.table.Overlap = warehouse.LatestOverlap
	d.load("in")
	d.holds("1 2")
	d.save("in/x_20251231.csv", "n\n7\n")
	require.Zero(t, d.load("in").Read)
	d.holds("1 2")
}

func TestKeyedSnapshotsPileUpUntilOneDropsARow(t *testing.T) {
	d := newDesk(t, warehouse.Table{Name: "t", Rule: warehouse.Replace, Keys: []string{"id"}})
	d.save("in/x_20260101.csv", "id,n\n1,1\n2,1\n3,1\n")
	d.save("in/x_20260102.csv", "id,n\n1,1\n2,1\n3,2\n4,1\n")
	require.EqualValues(t, 4, d.load("in").Inserted)
	d.save("in/x_20260103.csv", "id,n\n1,1\n3,2\n4,1\n")
	d.refused(d.files("in"), loader.ErrOutOfOrder, "x_20260103.csv", "overlap")
}

func TestSnapshotsAreRecognisedByTheirRows(t *testing.T) {
	const large = 30_000 // more than are probed
	id, n := []string{"id"}, warehouse.Column{Name: "n", Type: warehouse.Int64}
	byFile := warehouse.Table{Keys: []string{"id", "f"}, Columns: []warehouse.Column{{Name: "id", Type: warehouse.Int64}, {Name: "f", Type: warehouse.String, Fill: warehouse.FileName}}}
	for name, c := range map[string]struct {
		table          warehouse.Table
		earlier, later string
		addsUp         bool
	}{
		"a row is dropped":          {earlier: "range id, 1 n FROM range(9)", later: "1 n, range id FROM range(8)"},
		"every keyed row moves":     {table: warehouse.Table{Keys: id}, earlier: "1 n, range id FROM range(9)", later: "2 n, range id FROM range(8)"},
		"most rows move":            {earlier: "range id, 0 n FROM range(9)", later: "range id, range // 3 n FROM range(9)"},
		"an ignored field moves":    {table: warehouse.Table{Columns: []warehouse.Column{n}}, earlier: "1 x, range n FROM range(9)", later: "2 x, range n FROM range(9)"},
		"columns are inferred once": {table: warehouse.Table{NewFields: warehouse.IgnoreFields}, earlier: "range id FROM range(9)", later: "range id FROM range(8)"},
		"a column is added":         {earlier: "range id FROM range(9)", later: "range id, 1 n FROM range(9)"},
		"the order is reversed":     {earlier: "range id FROM range(45000)", later: "range id FROM range(45000) ORDER BY id DESC OFFSET 1"},
		"the last key is gone":      {table: warehouse.Table{Keys: id}, earlier: fmt.Sprintf("range id FROM range(%d)", large), later: fmt.Sprintf("range id FROM range(%d)", large-1)},

		"the keys are shuffled":      {addsUp: true, table: warehouse.Table{Keys: id}, earlier: fmt.Sprintf("range id FROM range(%d)", large), later: fmt.Sprintf("range id FROM range(%d) ORDER BY id DESC", large)},
		"each day has its rows":      {addsUp: true, earlier: "range id, 1 AS day FROM range(9)", later: "range id, 2 AS day FROM range(8)"},
		"one row is equal by chance": {addsUp: true, earlier: "range id, range n FROM range(9)", later: "range id, 2 * range n FROM range(9)"},
		"the file is a key":          {addsUp: true, table: byFile, earlier: "range id FROM range(9)", later: "range id FROM range(8)"},
		"the day is a key":           {addsUp: true, table: warehouse.Table{Keys: []string{"id", "day"}}, earlier: "range id, 1 AS day FROM range(9)", later: "range id, 2 AS day FROM range(8)"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, ending := range []string{"csv", "parquet"} {
				c.table.Name, c.table.Rule = "t", warehouse.Replace
				d := newDesk(t, c.table)
				d.query(fmt.Sprintf("COPY (SELECT %s) TO 'x_20260101.%s'; COPY (SELECT %s) TO 'x_20260102.%[2]s'", c.earlier, ending, c.later))
				if c.addsUp {
					require.Positive(t, d.load("x_*").Inserted)
				} else {
					d.refused(d.files("x_*"), loader.ErrOutOfOrder, "x_20260102", "overlap")
				}
			}
		})
	}

	d := newDesk(t, warehouse.Table{Name: "t", Rule: warehouse.Replace})
	d.save("x_20260101.json", `{"items": [{"n": 1}, {"n": 2}, {"n": 3}]}`)
	d.save("x_20260102.json", `{"items": [{"n": 1}, {"n": 2}]}`)
	d.refused(d.files("x_*"), loader.ErrOutOfOrder, "overlap")

	d.table = warehouse.Table{Name: "nested", Rule: warehouse.Replace, Keys: id, Columns: []warehouse.Column{{Name: "id", Type: warehouse.Int64, Path: "o.id"}}}
	for day, ids := range []string{"123", "1234", "1234", "1234", "1234", "1234", "2345"} {
		d.save(fmt.Sprintf("in/dt=2026-01-0%d/x.jsonl", day+1), each.Join([]byte(ids), "\n", func(id byte) string { return fmt.Sprintf(`{"o":{"id":%c,"n":%d}}`, id, day) }))
		if day < 6 {
			d.load("in")
		}
	}
	d.refused(d.files("in"), loader.ErrOutOfOrder, "overlap")
}

func TestDeliveriesThatShareNoRowsAddUpUnderReplace(t *testing.T) {
	d := newDesk(t, warehouse.Table{Name: "t", Rule: warehouse.Replace})
	d.save("in/x_20260101.csv", "n\n1\n")
	d.save("in/x_20260102 (1).csv", "n\n2\n")
	d.save("in/x_20260102 (2).csv", "n\n3\n")
	d.load("in")
	d.holds("1 2 3")
}

func TestAnOlderSnapshotReplacesOnlyWithReload(t *testing.T) {
	d := newDesk(t, warehouse.Table{Name: "t", Rule: warehouse.Replace})
	d.save("x_20260105.csv", "n\n5\n")
	d.save("x_20260101.csv", "n\n1\n")
	d.save("x_20260102.csv", "n\n2\n")
	d.load("x_20260105.csv")
	older := d.files("x_20260101.csv")
	d.refused(older, loader.ErrOutOfOrder, "x_20260105.csv", "reload")
	d.holds("5")
	older.Reload = true
	d.run(older)
	d.load("x_20260102.csv")
	d.holds("2")
}

func TestAManifestGoesByItsPeriodAndItsFilesDates(t *testing.T) {
	d := newDesk(t, warehouse.Table{Name: "t", Keys: []string{"id"}})
	deliver := func(text string) loader.Job {
		require.NoError(t, os.WriteFile("manifest.json", []byte(text), 0o600))
		delivery, err := manifest.Open("manifest.json")
		require.NoError(t, err)
		source, err := delivery.Source("t", manifest.Expected{})
		require.NoError(t, err)
		return d.job(d.table, source)
	}
	d.save("x_20260102.csv", "id,v\n1,new\n")
	d.save("x_20260101.csv", "id,v\n1,old\n")
	d.run(deliver(`{"period": "2026-01-02", "files": [{"path": "x_20260102.csv"}, {"path": "x_20260101.csv"}]}`))
	require.Equal(t, "new", d.query("SELECT v FROM t"))
	d.save("x.csv", "id,v\n1,older\n")
	d.refused(deliver(`{"period": "2025-12-31", "files": [{"path": "x.csv"}]}`), loader.ErrOutOfOrder, "2025-12-31")
	require.Equal(t, "new", d.query("SELECT v FROM t"))
}

func TestALateTarArchiveNeedsAReload(t *testing.T) {
	d := newDesk(t, warehouse.Table{Name: "t", Keys: []string{"id"}})
	pack := func(name, content string) {
		var packed strings.Builder
		w := tar.NewWriter(&packed)
		require.NoError(t, w.WriteHeader(&tar.Header{Name: "a.csv", Size: int64(len(content))}))
		_, err := w.Write([]byte(content))
		require.NoError(t, errors.Join(err, w.Close()))
		d.save(name, packed.String())
	}
	pack("in/x_20260102.tar", "id,v\n1,new\n")
	d.load("in")
	pack("in/x_20260101.tar", "id,v\n1,old\n")
	job := d.files("in")
	d.refused(job, loader.ErrOutOfOrder, "tar archive", "reload")
	job.Reload = true
	d.run(job)
	require.Equal(t, "new", d.query("SELECT v FROM t"))
}
