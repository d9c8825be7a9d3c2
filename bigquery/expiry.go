package bigquery

import (
	"context"
	"fmt"
	"slices"
	"time"

	bq "cloud.google.com/go/bigquery"

	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// An Expiry settles what becomes of a target's expiry, which may be a retention rule or an accident of
// its dataset. Without one, no target is created that would inherit an expiry, and no commit writes
// rows that BigQuery would delete at once.
type Expiry string

// The choices.
const (
	KeepExpiry      Expiry = "KEEP"  // the target may expire; rows that already have are still refused
	DropExpiredRows Expiry = "DROP"  // the same, but such rows count as loaded, and BigQuery deletes them
	ClearExpiry     Expiry = "CLEAR" // remove the target's expiry, and that of its partitions
)

func (e Expiry) check() error {
	if !slices.Contains([]Expiry{"", KeepExpiry, DropExpiredRows, ClearExpiry}, e) {
		return fmt.Errorf("unknown Expiry %q; use KeepExpiry, DropExpiredRows or ClearExpiry", e)
	}
	return nil
}

// checkInheritance refuses to create a target that would take an expiry from its dataset unasked.
func (l Layout) checkInheritance(table, name string, dataset *bq.DatasetMetadata) error {
	if l.Expiry != "" || dataset == nil || dataset.DefaultTableExpiration == 0 && (dataset.DefaultPartitionExpiration == 0 || l.Partitions == Unpartitioned) {
		return nil
	}
	return fmt.Errorf("%w: dataset %s has a default expiry, so BigQuery would delete rows of %s; set Expiry in its Layout to ClearExpiry or KeepExpiry",
		warehouse.ErrInvalidSpec, name, table)
}

func clearExpiry(b sqlgen.Builder, p partitioning) string {
	options := "expiration_timestamp = NULL"
	if p.span != "" && p.span != Unpartitioned {
		options += ", partition_expiration_days = NULL"
	}
	return "ALTER TABLE " + b.Target + " SET OPTIONS (" + options + ")"
}

// refuseExpired returns the steps that fail a commit with rows for a partition that has expired.
// BigQuery would delete them, and the ledger would call their files loaded.
func (p partitioning) refuseExpired(b sqlgen.Builder, work warehouse.Work) []sqlgen.Step {
	const purpose, expired = "check the partitions' expiry", sqlgen.Tally("expired")
	column := find(work.Table, p.column)
	if p.lifetime == 0 || column.Name == "" {
		return nil
	}
	// A partition's age counts from its end.
	oldest := work.Began.Add(-p.lifetime).UTC().Truncate(time.Hour)
	switch p.span {
	case ByDay, ByMonth:
		oldest = p.unit().Start(oldest)
	case Partitions(bq.YearPartitioningType):
		oldest = time.Date(oldest.Year(), time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	landed := work.LandingColumns()[slices.IndexFunc(work.Table.Columns, func(c warehouse.Column) bool { return c.Name == column.Name })]
	return []sqlgen.Step{{
		Kind: sqlgen.Query, Purpose: purpose, Sets: []sqlgen.Tally{expired},
		SQL: fmt.Sprintf("SELECT COUNT(*) AS %s FROM %s WHERE %s < %s", b.Ident(string(expired)), b.Work(sqlgen.LandingTable(work.Commit)),
			b.Parse(b.Ident(landed.Name), column.Type), b.Moment(oldest, column.Type)),
	}, {
		Kind: sqlgen.Assert, Purpose: purpose, Sum: sqlgen.Sum{Plus: []sqlgen.Tally{expired}},
		Failure: fmt.Errorf("%w: BigQuery would delete the rows whose %s is before %s; set Expiry in the table's Layout to ClearExpiry or DropExpiredRows",
			warehouse.ErrBadInput, column.Name, oldest.Format(time.DateOnly)),
	}}
}

// keepCompanions clears the expiry that new companions took from their dataset, before they get a row.
func (w *Warehouse) keepCompanions(ctx context.Context, companions warehouse.Companions, s *script) error {
	for _, name := range companions.New {
		p, err := w.storedPartitioning(ctx, warehouse.Table{Name: name})
		if err != nil {
			return err
		}
		if p.expires {
			s.before = append(s.before, clearExpiry(w.builder(name), p))
		}
	}
	return nil
}
