package bigquery

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/bigquery/internal/jobs"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

const maxPartitionsWritten = 4000

// partitioning is what statements must know of how a target is partitioned.
type partitioning struct {
	column         string
	isGrain        bool
	span           Partitions
	requiresFilter bool
	lifetime       time.Duration // of a partition, if set
	expires        bool          // the table or its partitions
}

func plannedPartitioning(table warehouse.Table, l Layout) partitioning {
	return partitioning{
		column: l.PartitionColumn, isGrain: l.PartitionColumn == table.Grain.Column,
		span: l.Partitions, requiresFilter: l.RequirePartitionFilter,
	}
}

// storedPartitioning asks the table rather than the options, since anyone may have created or altered it.
func (w *Warehouse) storedPartitioning(ctx context.Context, table warehouse.Table) (partitioning, error) {
	meta, err := w.metadata(ctx, w.opts.Dataset, table.Name)
	if meta == nil {
		return partitioning{}, err
	}
	p := partitioning{column: dialect.PartitionColumn(meta), requiresFilter: meta.RequirePartitionFilter}
	if by := meta.TimePartitioning; by != nil {
		p.span, p.lifetime = Partitions(by.Type), by.Expiration
	}
	p.expires = p.lifetime > 0 || !meta.ExpirationTime.IsZero()
	p.isGrain = strings.EqualFold(p.column, table.Grain.Column)
	return p, nil
}

// unit is the longest that lies within one partition, or a day.
func (p partitioning) unit() warehouse.Unit {
	if p.span == ByMonth {
		return warehouse.Month
	}
	return warehouse.Day
}

// filter satisfies require_partition_filter where no bounds do, and hides no row.
func (p partitioning) filter(prefix string, bounded bool) string {
	if !p.requiresFilter || bounded && p.isGrain {
		return ""
	}
	return dialect.AnyPartition(prefix, p.column)
}

// transaction builds a commit's steps.
func (p partitioning) transaction(b sqlgen.Builder, req warehouse.MergeRequest) (sqlgen.Transaction, error) {
	if err := p.check(req); err != nil {
		return sqlgen.Transaction{}, err
	}
	b.Filter = p.filter
	return p.skippingGaps(b, req).Transaction(req)
}

// check refuses a commit that BigQuery would fail only after running it.
func (p partitioning) check(req warehouse.MergeRequest) error {
	if !p.isGrain || p.span != ByDay && p.span != ByMonth {
		return nil
	}
	written := map[time.Time]bool{}
	for _, day := range req.Days {
		period := warehouse.Day
		if req.Table.Rule.Traits().RemovesPeriods {
			period = req.Table.Grain.Unit // all of whose partitions are emptied
		}
		for at := period.Start(day); at.Before(period.Next(day)); at = p.unit().Next(at) {
			written[p.unit().Start(at)] = true
		}
	}
	if len(written) <= maxPartitionsWritten {
		return nil
	}
	return fmt.Errorf("the commit would write %d partitions of %s, and BigQuery allows %d; %s",
		len(written), req.Table.Name, maxPartitionsWritten, jobs.PartitionsRemedy)
}

// skippingGaps narrows the bounds of a MERGE to the partitions that have rows coming. With the first
// and last day alone, one late row would bill every partition in between.
func (p partitioning) skippingGaps(b sqlgen.Builder, req warehouse.MergeRequest) sqlgen.Builder {
	if !req.Table.Rule.Traits().Merges || !p.isGrain || !slices.Contains(req.Table.Keys, req.Table.Grain.Column) {
		return b
	}
	b.Ranges = sqlgen.Ranges(req.Days, p.unit(), 0)
	for bridged := 1; len(b.Ranges) > sqlgen.MaxRanges; bridged *= 2 {
		b.Ranges = sqlgen.Ranges(req.Days, p.unit(), bridged)
	}
	return b
}
