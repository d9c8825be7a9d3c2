// Package warehousetest is the conformance suite that every adapter passes, lading's or yours. It
// drives the adapter through package loader and reads the tables back through a [Target].
package warehousetest

import (
	"context"
	"testing"

	"github.com/lading-go/lading/warehouse"
)

// A Target is an adapter on an empty schema, with the means to look behind its back.
type Target struct {
	Warehouse warehouse.Warehouse

	// Rows returns the given columns of all of a table's rows, in any order, as the client gives them:
	// nil, string, []byte, int64, float64, bool, time.Time, *big.Rat or a fmt.Stringer. JSON is text.
	Rows func(ctx context.Context, table string, columns []warehouse.Column) ([][]any, error)

	// Select, for a [warehouse.HistoryQuerier], does the same for the rows of a query.
	Select func(ctx context.Context, query string, columns []warehouse.Column) ([][]any, error)

	// Drop drops a table, as a careless user would.
	Drop func(ctx context.Context, table string) error

	// Leftovers lists the landing tables and staged parts that exist.
	Leftovers func(ctx context.Context) ([]string, error)

	// InPlace, for a [warehouse.InPlaceLoader], stores a CSV file that has a header under a path, and
	// returns the adapter's in-place source of that file alone.
	InPlace func(ctx context.Context, path, content string) (warehouse.Source, error)
}

type testCase struct {
	name string
	run  func(*suite)
}

// Run checks every type, rule and schema change, and repeated and overlapping runs. It calls open for
// each subtest. Optional interfaces are checked if the adapter has them.
func Run(t *testing.T, open func(*testing.T) Target) {
	runCases(t, open, []testCase{
		{"every type at its edges", everyType},
		{"awkward names and text", awkwardText},
		{"fills", fills},
		{"append", appendRule},
		{"insert-only", insertOnly},
		{"upsert", upsert},
		{"upsert with versions", upsertVersions},
		{"upsert with deletes", upsertDeletes},
		{"replace-periods", replacePeriods},
		{"replace", replace},
		{"grain outside the key", grainOutsideKey},
		{"keys and values compare exactly", exactComparison},
		{"unknown rule and type", unknownRuleAndType},
		{"rules against a model", againstModel},
		{"changes: every order and cut", everyOrderAndCut},
		{"changes: patches in every cut", patchesInEveryCut},
		{"changes: history of each rule", historyOfEachRule},
		{"changes: history of a table that has rows", historyOfLoadedTable},
		{"changes: what starts a row of history", whatStartsARow},
		{"changes: as of and as known at", moments},
		{"changes: tombstones", tombstones},
		{"changes: soft deletes", softDeletes},
		{"changes: snapshots that lack rows", vanishedRows},
		{"changes: patches", patches},
		{"changes: Debezium", debezium},
		{"changes: children", children},
		{"changes: inferred children", inferredChildren},
		{"changes: children under each rule", childrenUnderEachRule},
		{"changes: a reload fills under versions", reloadFillsUnderVersions},
		{"changes: the child of another table", childOfAnother},
		{"changes: start over", companionsStartOver},
		{"changes: overlapping runs", historyOfOverlappingRuns},
		{"changes: names that are taken", takenNames},
		{"changes: in place", changesInPlace},
		{"ledger", ledger},
		{"remembered keys", rememberedKeys},
		{"the periods of another stream", periodsOfAnotherStream},
		{"stored rows that share a key", repeatedStoredKeys},
		{"copies", copies},
		{"late files", lateFiles},
		{"conflicts", conflicts},
		{"absent fields", absentFields},
		{"a reload fills a new column", backfill},
		{"shrinking", shrinking},
		{"twins of rejected rows", rejectedTwins},
		{"overlapping deliveries", deliveries},
		{"local days", localDays},
		{"bookmarks", bookmarks},
		{"a cursor under a replacing rule", installments},
		{"rejects", rejects},
		{"shaped rows", shapedRows},
		{"history", history},
		{"many parts", manyParts},
		{"new fields", newFields},
		{"existing target", existingTarget},
		{"preview", preview},
		{"preview: in place", previewInPlace},
		{"dropped target and start over", startOver},
		{"stale head", staleHead},
		{"a load after its landing table is gone", lateLoad},
		{"overlap of two streams", overlapOfStreams},
		{"overlap of one stream", overlapOfOneStream},
		{"checks", checks},
		{"checks of a delivery", deliveryChecks},
		{"checks of a delivery in place", deliveryChecksInPlace},
		{"freshness", freshness},
		{"status", status},
		{"counts view", countsView},
		{"in place", inPlace},
		{"preflight", preflight},
		{"from a table", fromTable},
		{"from a table of text", fromTableOfText},
		{"from a table that lacks values", fromTableThatLacks},
	})
	runCases(t, open, needing[warehouse.Repairer]([]testCase{
		{"status after repairs", statusAfterRepairs},
		{"repair: rejects open and close", rejectsOpenAndClose},
		{"repair: replay", replay},
		{"repair: replay keeps newer rows", replayKeepsNewerRows},
		{"repair: replay with companions", replayWithCompanions},
		{"repair: closed rejects are not stored again", closedRejectsAreNotStoredAgain},
		{"repair: a replayed row that is lost is rejected anew", replayedRowThatIsLostIsRejectedAnew},
		{"repair: rewind", rewind},
		{"repair: erase", erase},
		{"repair: erase by every type", eraseByEveryType},
		{"repair: erase in place", eraseInPlace},
		{"repair: erase from companions", eraseFromCompanions},
		{"repair: undo by batch id", undoByBatchID},
		{"repair: undo by history", undoByHistory},
		{"repair: undo of new columns", undoOfNewColumns},
		{"repair: undo refuses", undoRefusals},
		{"preview: of a repair", previewRepair},
	}))
	runCases(t, open, needing[warehouse.Alterer]([]testCase{
		{"widening: for the data", widenForData},
		{"widening: for the spec", widenForSpec},
		{"widening: refused", widenRefused},
		{"widening: within a run", widenWithinARun},
		{"widening: the order of columns", widenKeepsOrder},
		{"widening: companions follow", widenCompanions},
		{"descriptions", descriptions},
	}))
}

// RunFaults checks that rows land exactly once. At every call to the adapter in a run, it fails the
// call, loses its reply, lets it land late and cancels the run; then it runs again and compares table,
// bookmark, ledger, history and rejects with those of a clean run. It also races runs with each other,
// with a start over and with a sweep.
func RunFaults(t *testing.T, open func(*testing.T) Target) {
	cases := []testCase{
		{"every call of a first run", firstRunFaults},
		{"racing first runs", racingFirstRuns},
		{"racing runs of one stream", racingRuns},
		{"a lost reply, and then another commit", lostReplyRace},
		{"a start over racing a run", startOverRace},
		{"a sweep racing a slow run", sweepRace},
		{"a part that goes missing", missingPart},
		{"repair: every call", repairFaults},
	}
	for _, table := range faultTables() {
		cases = append(cases, testCase{"every call under " + table.Name, func(s *suite) { steadyFaults(s, table) }})
	}
	runCases(t, open, cases)
	runCases(t, open, needing[warehouse.Repairer]([]testCase{
		{"repair: undo any loads", undoAnyLoads},
		{"repair: racing a run", repairRaces},
		{"repair: racing a feed", repairsRacingTheBookmark},
	}))
	runCases(t, open, needing[warehouse.Alterer]([]testCase{
		{"widening: every write", wideningFaults},
		{"widening: racing a run", wideningRaces},
	}))
}

func runCases(t *testing.T, open func(*testing.T) Target, cases []testCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s := &suite{T: t, Target: open(t), tempDir: t.TempDir()}
			c.run(s)
			s.requireNoLeftovers()
		})
	}
}

// needing has cases skipped unless the adapter has an optional interface.
func needing[T any](cases []testCase) []testCase {
	for i, c := range cases {
		cases[i].run = func(s *suite) {
			optional[T](s)
			c.run(s)
		}
	}
	return cases
}
