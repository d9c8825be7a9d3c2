package series

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDatesOrderAsDatesHoweverSpelt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, names := range []string{
		"d2 d10 d11", "x_31-12-2025 x_01-01-2026 x_02-01-2026", "x_12-31-2025 x_01-01-2026 x_01-02-2026", "31.12.2025 1.1.2026",
		"x31122025 x01012026", "x12312025 x01012026", "x20251231 x20260101", "x_31-12-25 x_01-01-26 x_02-01-26", "x_25-12-31 x_26-01-01 x_26-01-02",
		"x311225 x010126", "x251231 x260101", "31Dec2025 1Jan2026 1Feb2026", "Dec-31-2025 Jan-01-2026", "x_31-Dec-25 x_01-Jan-26",
		"December_2025 January_2026 April_2026", "12-2025 01-2026", "2025-dec 2026-jan 2026-feb", "2025/12/31/a 2026/01/01/a", "31-12-2025/a 01-01-2026/a",
		"2025-12-31 01-01-2026 20260102", "2026-01-02T09-30-00 2026-01-02T10-00-00 2026-01-03T01-00-00", "20260102_093000 20260102_100000 20260103_010000",
		"shop_2_2026-01-01 shop_12_2026-01-01 shop_1_2026-01-02", "x_000998 x_000999 x_001000", "v1.2.9 v1.2.10 v1.10.0", "in/archive/d1.csv.gz in/d2.csv in/done/d3.csv",
		"x_0102.csv x_0102_v2.csv x_0102_corrected.csv x_0103.csv", "x_20260102.csv corrections/x_20260102.csv x_20260103_FINAL.csv x_20260104.csv",
		"x_0102.zip/a.csv x_0102_v2.zip/a.csv x_0102_corrected.zip/a.csv x_0103.zip/a.csv", "x_0102.tar.bz2/x_0102/a x_0102_v2.tar.bz2/x_0102_v2/a x_0103.tar.bz2/x_0103/a",
		"x_Mon_2026-01-05 x_Friday_2026-01-09", "x_full_20260105 x_delta_20260105 x_delta_20260106 x_full_20260112", "2nd_March_2026 1st_April_2026",
		"x_2026-01-02_12.30_AM x_2026-01-02_9.05_AM x_2026-01-02_1100am x_2026-01-02_1pm", "Q4_2025 Q1_2026 Q2_2026", "week_52_2025 week_01_2026 week_13_2026",
		"x_1101 x_1231 x_0101 x_0102", "x_0115 x_0901", "x_3101 x_0102 x_0202", "x_3112 x_0101", "x_12-31 x_01-01", "week51 week52 week1", "week1 week20 week30", "x_2501 x_2512 x_2601",
		"Q4_25 Q1_26", "Q4_FY25 Q1_FY26", "x_20260101.csv x-20260102.CSV X20260103.json", "x_20260301_0600_EST x_20260402_0600_EDT",
		"x_20260101.csv x_20260101_2.csv x_20260102.csv", "x_20260101.csv x_20260101_late.csv x_backfill_20260102.csv late/x_20260103.csv x_20260104.csv",
		"x_20260101.csv x_20260101(1).csv x_20260101v2.csv x_20260101_updated.csv x_20260102.csv", "x_20260101.zip/a.csv x_20260101_v2.zip/a.csv x_20260102/a.csv",
		"done/2026/01/02/x_20260101.csv done/2026/01/03/x_20260101.csv x_20260101.csv archive/2026-01/x_20260102.csv",
		"x_jan.csv x_feb.csv x_mar.csv x_April.csv", "x_nov x_dec x_jan", "x_Nov25 x_Dec25 x_Jan26 x_Feb26", "Jan25 Apr25 Jul25 Oct25 Jan26 Apr26",
		"x_Mar31 x_Apr30 x_May31 x_Jun30", "Jul31 Aug31 Sep30", "Nov15 Dec15 Jan15", "apr may jun jul aug sep oct nov dec jan feb", "Jun30 Sep30 Dec31",
		"b2b_Dec25 b2b_Jan26", "Dec25_part1 Dec25_part2 Jan26_part1", "january/s.csv february/s.csv", "year=2026/month=Jan/day=31/a year=2026/month=Feb/day=1/a",
		"s_january.csv s_january_v2.csv s_february.csv", "s_Jan_26th s_Feb_2nd", "jan/x_1231.csv jan/x_0101.csv",
		"Dec18 Jan19 Feb19 Mar19 Apr19 May19 Jun19 Jul19 Aug19 Sep19 Oct19 Nov19 Dec19 Jan20",
		"x_Jan31 x_Feb28 x_Mar31 x_Apr30", "x_Dec-30 x_Dec-31 x_Jan-1 x_Jan-02", "x_31_Jan x_1_Feb x_2_Feb", "/srv/7/x_1231 /srv/7/x_0101", "/home/jan/7/Dec25 /home/jan/7/Jan26",
		"x_20260101.csv x_20260101a.csv x_20260101_b.csv x_20260102.csv",
		"year=2025/month=12/part-0-0e5c1b9a-7d42-4c1e-9f30-5a6b7c8d9e0f.csv year=2026/month=1/part-0-f39a1c2e-7d42-4c1e-9f30-5a6b7c8d9e0f.csv",
		"x_2026-01-01_f39a1c2e.csv x_2026-01-02_b07d44aa.csv x_2026-01-03_0e5c1b9a-7d42-4c1e-9f30-5a6b7c8d9e0f.csv",
	} {
		want := strings.Fields(names)
		got, set := slices.Clone(want), &Set{}
		random.Shuffle(len(got), func(i, j int) { got[i], got[j] = got[j], got[i] })
		Sort(set, got, func(id string) string { return id })
		assert.Equal(t, want, got)
		for _, id := range want {
			assert.True(t, set.Same(id, want[0]), "%s is not of the series of %s", id, want[0])
			assert.Empty(t, set.Doubt(id), id)
		}
	}
}

func TestSortLeavesOtherFilesWhereTheyAre(t *testing.T) {
	ids := strings.Fields("b2 z a9 b1 a8")
	Sort(&Set{}, ids, func(id string) string { return id })
	require.Equal(t, strings.Fields("b1 z a8 b2 a9"), ids)
}

func TestDatesThatReadBothWays(t *testing.T) {
	const a, b = "x_01-02-2026", "x_02-01-2026"
	var set Set
	set.Key(a)
	require.Equal(t, a, set.Doubt(b))
	set.Key("x_13-01-2026")
	require.Empty(t, set.Doubt(b))
	require.Equal(t, 1, set.Compare(a, b))

	var next Set
	next.Exclude(a, set.Excluded(a))
	require.Empty(t, next.Doubt(b), "what an earlier run proved")
	require.Equal(t, -1, (&Set{Prefer: MonthFirst}).Compare(a, b))
}

func TestDeliveriesAndParts(t *testing.T) {
	for names, want := range map[string]Relation{
		"2026-01-02 2026-01-03": Earlier, "x_v2 x_v1": Later, "x_1767225600 x_1767312000": Earlier, "20260102_0930 20260102_1400": Earlier,
		"2026-01-02_part2 2026-01-03_part1": Earlier, "x_42_2026-01-02 x_43_2026-01-03": Earlier, "year=2026/month=1/a year=2026/month=2/a": Earlier,

		"part-0 part-1": Together, "x_2026-01-02_1 x_2026-01-02_2": Together, "x_20260102_0001 x_20260102_0002": Together, "x_1_of_2 x_2_of_2": Together,
		"data_0_0_0.csv data_0_1_0.csv": Together, "0000_part_00 0001_part_00": Together, "x-000000000000 x-000000000001": Together,
		"x_1_2026-01-02 x_2_2026-01-02": Together, "day=2026-01-02/hour=09/a day=2026-01-02/hour=10/a": Together,

		"shop_1_2026-01-03 shop_2_2026-01-02 shop_1_2026-01-02": Apart, "eu/2026-01-02 us/2026-01-03": Apart, "a b": Apart,

		"x_20260102.csv x_20260102_rev1.csv": Earlier, "2026-W01 2026-W02": Earlier, "store_1 store_2": Apart, "x_1_2026-01-03 x_2_2026-01-02 x_1_2026-01-02": Apart,
		"x_full_20260105 x_delta_20260106": Apart, "x_20260101_f39a1c2e x_20260102_b07d44aa": Earlier, "x_20260101_f39a1c2e x_20260102_b07d44aa x_20260102_f39a1c2e": Apart,
		"dt=2026-01-02/f39a1c2e.csv dt=2026-01-02/b07d44aa.csv": Together, "x_f39a1c2e x_b07d44aa": Apart, "f39a1c2e_20260101 b07d44aa_20260102": Apart,
		"x_20260102_f39a1c2e x_20260102_b07d44aa": Unknown, "x-2026-01-02-09-00-00-f39a1c2e x-2026-01-02-09-05-00-b07d44aa": Unknown,

		"2026-01-01/a.csv 2026-01-01_v2/a.csv": Earlier, "x_20260101_late.csv x_20260102.csv": Earlier, "x_20260101_1.csv x_20260101_2.csv": Together,
		"x_20260101.csv x_20260101_new.csv": Unknown, "x_20260101.csv x_20260101_2.csv": Unknown, "x_20260101_new.csv x_20260102_late.csv": Apart,

		"x_20260101a x_20260101b": Unknown, "store_1_jan store_2_jan": Apart, "may_20260101 june_20260102": Apart, "jan.csv may.csv": Unknown, "x_20260101 x_20260101a": Unknown,

		"w1 w2": Unknown, "x_000123 x_000124": Unknown, "2026-01-02T09 2026-01-02T10": Unknown, "x_42_2026-01-02 x_43_2026-01-02 x_41_2026-01-01": Unknown,
	} {
		var set Set
		ids := strings.Fields(names)
		for _, id := range ids {
			set.Key(id)
		}
		assert.Equal(t, want, set.Relate(ids[0], ids[1]), names)
	}
	assert.Equal(t, Later, new(Set).Relate("2026-01-02 (1).csv", "2026-01-02.csv"))
	assert.Equal(t, Earlier, new(Set).Relate("2026-01-02 (1).csv", "2026-01-03.csv"))
	assert.Equal(t, Later, new(Set).Relate("x (1).tar.gz/2026-01-02.csv", "x.tar.gz/2026-01-02.csv"))
}

func TestOneFileUnderTwoIDs(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"in/a.csv", "/srv/7/in/a.csv"}: true, {"in/a.csv", "drop/a.csv.gz"}: true, {"a.csv", "archive/2026-01-05/a.csv.bak"}: true,
		{"a-1.csv", "a-2.csv"}: false, {"2026-01-01/eu/a.csv", "2026-01-02/eu/a.csv"}: false,
	} {
		assert.Equal(t, want, SameName(pair[0], pair[1]), pair)
	}
	assert.True(t, Duplicates("a.csv", "a (1).csv"))
	assert.True(t, Duplicates("x.zip/a.csv", "x (1).zip/a.csv"))
	assert.False(t, Duplicates("x.zip/a.csv", "x (1).zip/b.csv"))
	assert.False(t, Duplicates("a-1.csv", "a-2.csv"))
}

func TestRotatedFiles(t *testing.T) {
	for id, want := range map[string]bool{
		"in/a.1.csv": true, "in/a.csv.2.gz": true, "in/a_2026-01-02.csv": true, "in/done/20260102T0600_a.csv": true, "old/a-20260102.csv": true, "in/archive/2026/01/02/a.csv": true,
		"in/a.csv": false, "in/a_2.csv": false, "in/ab_2026-01-02.csv": false, "eu/archive/a_2026-01-02.csv": false, "in/2026-01-02/a.csv": false,
	} {
		assert.Equal(t, want, Stamped(id, "in/a.csv"), id)
	}
	ids := []string{"a.csv", "b1.csv", "b1.csv.gz", "", "old/a_20260101.csv", "old/a_20260102.csv", "z.csv"}
	SortReplaced(&Set{}, ids, func(id string) string { return id })
	require.Equal(t, []string{"b1.csv.gz", "b1.csv", "", "old/a_20260101.csv", "old/a_20260102.csv", "a.csv", "z.csv"}, ids)
}

func FuzzParse(f *testing.F) {
	f.Add("x_20260101_2.csv", "archive/2026/x_1231 (1).zip/a")
	f.Add("in/2026-01-02T09-30_part1.csv", "31 Dec, 25")
	f.Fuzz(func(t *testing.T, a, b string) {
		var set Set
		if set.Join(a, b); set.Same(a, b) {
			require.Equal(t, set.Compare(a, b), -set.Compare(b, a))
		}
	})
}

func TestAnyUUIDLeavesAFileInItsSeries(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, folder := range []string{"dt=2026-01-%02d", "year=2026/month=1/day=%d"} {
		name := func(day int) string {
			hex := fmt.Sprintf("%016x%016x", random.Uint64(), random.Uint64())
			return fmt.Sprintf(folder+"/part-0-%s-%s-%s-%s-%s.csv", day, hex[:8], hex[8:12], hex[12:16], hex[16:20], hex[20:])
		}
		for range 1000 {
			a, b := name(2), name(10)
			require.Equal(t, Earlier, new(Set).Relate(a, b), "%s %s", a, b)
		}
	}
}
