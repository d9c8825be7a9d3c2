package bigquery

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

const maxClusterColumns = 4

// A Layout says how a new target is stored. The zero Layout partitions by the grain and clusters by
// the keys. An existing table keeps the layout that it has.
type Layout struct {
	// Partitions defaults to ByMonth for a monthly grain, and otherwise to ByDay.
	Partitions Partitions

	// PartitionColumn is a date, datetime or timestamp column. The default is the grain's, which is
	// the only one that prunes a merge.
	PartitionColumn string

	// RequirePartitionFilter makes BigQuery refuse queries that do not filter the partition column.
	RequirePartitionFilter bool

	// Cluster lists up to four columns. Nil means the first four keys that BigQuery can cluster by,
	// leaving out a date that already has a partition to itself. An empty list means none.
	Cluster []string

	// Expiry says what to do where BigQuery would delete the table, or its old partitions, after a
	// time. Unlike the rest, it also holds for an existing table.
	Expiry Expiry
}

// Partitions is the span of a table's partitions, in UTC.
type Partitions string

// The spans. A table holds at most 10,000 partitions, and one commit may write 4,000.
const (
	ByDay         Partitions = "DAY"
	ByMonth       Partitions = "MONTH"
	Unpartitioned Partitions = "NONE"
)

// over takes what the layout leaves unset from a spec's.
func (l Layout) over(spec warehouse.Layout) Layout {
	if l.Cluster == nil {
		l.Cluster = spec.Cluster
	}
	l.Partitions, l.PartitionColumn = cmp.Or(l.Partitions, Partitions(strings.ToUpper(string(spec.Partitions)))), cmp.Or(l.PartitionColumn, spec.PartitionColumn)
	l.RequirePartitionFilter = l.RequirePartitionFilter || spec.RequirePartitionFilter
	return l
}

// resolve fills in the defaults, and spells names as the table does.
func (l Layout) resolve(table warehouse.Table) (Layout, error) {
	if err := cmp.Or(l.resolvePartitions(table), l.resolveCluster(table), l.Expiry.check()); err != nil {
		return Layout{}, fmt.Errorf("%w: layout of table %q: %w", warehouse.ErrInvalidSpec, table.Name, err)
	}
	return l, nil
}

func (l *Layout) resolvePartitions(table warehouse.Table) error {
	name := cmp.Or(l.PartitionColumn, table.Grain.Column)
	switch {
	case l.Partitions == "" && name == "":
		l.Partitions = Unpartitioned
	case l.Partitions == "" && table.Grain.Unit == warehouse.Month:
		l.Partitions = ByMonth
	case l.Partitions == "":
		l.Partitions = ByDay
	}
	switch l.Partitions {
	case ByDay, ByMonth:
		column := find(table, name)
		if !slices.Contains([]warehouse.Type{warehouse.Date, warehouse.DateTime, warehouse.Timestamp}, column.Type) {
			return fmt.Errorf("partitions need a grain, or a PartitionColumn that is a date, datetime or timestamp, and %q is none", name)
		}
		l.PartitionColumn = column.Name
	case Unpartitioned:
		if l.RequirePartitionFilter || l.PartitionColumn != "" {
			return errors.New("RequirePartitionFilter and PartitionColumn need partitions; give the table a grain")
		}
	default:
		return fmt.Errorf("unknown Partitions %q; use ByDay, ByMonth or Unpartitioned", l.Partitions)
	}
	return nil
}

func (l *Layout) resolveCluster(table warehouse.Table) error {
	if l.Cluster == nil {
		keys := slices.DeleteFunc(slices.Clone(table.Keys), func(key string) bool {
			t := table.Column(key).Type
			return !clusters(t) || key == l.PartitionColumn && l.Partitions == ByDay && t == warehouse.Date
		})
		l.Cluster = keys[:min(len(keys), maxClusterColumns)]
		return nil
	}
	if len(l.Cluster) > maxClusterColumns {
		return fmt.Errorf("BigQuery clusters by at most %d columns", maxClusterColumns)
	}
	l.Cluster = slices.Clone(l.Cluster)
	for i, name := range l.Cluster {
		column := find(table, name)
		if column.Name == "" || !clusters(column.Type) {
			return fmt.Errorf("cannot cluster by %q: it must be a column, and not float64, json, bytes or time", name)
		}
		l.Cluster[i] = column.Name
	}
	return nil
}

func clusters(t warehouse.Type) bool {
	return t != warehouse.Float64 && t != warehouse.JSON && t != warehouse.Bytes && t != warehouse.Time
}

// find returns the column that a name refers to, as keys do, or the zero Column.
func find(table warehouse.Table, name string) warehouse.Column {
	if i := names.Find(sqlgen.ColumnNames(table.Columns), name); name != "" && i >= 0 {
		return table.Columns[i]
	}
	return warehouse.Column{}
}

// clauses returns what follows the column list in CREATE TABLE. The layout must be resolved.
func (l Layout) clauses(table warehouse.Table) string {
	var out strings.Builder
	if l.Partitions != Unpartitioned {
		by, t := dialect.Ident(l.PartitionColumn), table.Column(l.PartitionColumn).Type
		if t != warehouse.Date || l.Partitions != ByDay {
			by = fmt.Sprintf("%s_TRUNC(%s, %s)", strings.ToUpper(string(t)), by, l.Partitions)
		}
		out.WriteString("\nPARTITION BY " + by)
	}
	if len(l.Cluster) > 0 {
		out.WriteString("\nCLUSTER BY " + each.Join(l.Cluster, ", ", dialect.Ident))
	}
	var options []string
	if l.RequirePartitionFilter {
		options = append(options, "require_partition_filter = TRUE")
	}
	if table.Description != "" {
		options = append(options, "description = "+dialect.Text(table.Description))
	}
	if len(options) > 0 {
		out.WriteString("\nOPTIONS (" + strings.Join(options, ", ") + ")")
	}
	return out.String()
}
