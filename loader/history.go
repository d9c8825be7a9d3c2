package loader

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/warehouse"
)

// HistorySQL returns a query, in the warehouse's dialect, of the rows that a table with history had at
// a moment: as of a time, as known at a time, or both. It connects only if the table's columns are left out.
func HistorySQL(ctx context.Context, wh warehouse.Warehouse, table warehouse.Table, at warehouse.Moment) (query string, err error) {
	querier, ok := wh.(warehouse.HistoryQuerier)
	if !ok || !table.History {
		return "", fmt.Errorf("%w: table %s needs history, and a warehouse that can query it", warehouse.ErrInvalidSpec, table.Name)
	}
	if len(table.Columns) == 0 {
		stored, err := wh.Describe(ctx, warehouse.DescribeRequest{Table: table.Name})
		if err != nil {
			return "", err
		}
		if table.Columns = bare(nil, stored); !stored.Exists {
			return "", fmt.Errorf("%w: table %s does not exist, and the spec has no columns", warehouse.ErrInvalidSpec, table.Name)
		}
	}
	if table, err = table.Resolve(); err != nil {
		return "", err
	}
	return querier.HistorySQL(table, at)
}

// A history is what a definition remembers of a table's log.
type history struct {
	Version []string `json:"version,omitempty"`
	Ignores []string `json:"ignores,omitempty"` // as the spec has them
	Filled  []string `json:"filled,omitempty"`  // columns that the view ignores too
	View    string   `json:"view"`              // a digest of what it was made from
	Since   int64    `json:"since"`             // the first commit that can be undone
	Clock   int64    `json:"clock"`             // the latest entries' time, in microseconds
}

// next returns the time for a commit's entries. Hosts' clocks differ, and the log's must not go back.
func (h *history) next(began time.Time) time.Time {
	if h != nil && h.Clock >= began.UnixMicro() {
		return time.UnixMicro(h.Clock + 1).UTC()
	}
	return began
}

// keepsHistory holds for any keyed load of a table that has a log, so that the log has no gaps.
func (r *run) keepsHistory() bool {
	return r.job.Table.History || r.defined.History != nil && len(keysOf(r.job.Table)) > 0
}

// historyIsOutdated reports whether the job asks for a history that the table does not have yet.
func (r *run) historyIsOutdated() bool {
	was := r.defined.History
	return r.job.Table.History && (was == nil || !slices.EqualFunc(was.Ignores, r.job.Table.HistoryIgnores, sameName))
}

// stamped returns a table of rows with the commit and time that added them, partitioned by that time.
func stamped(name string, columns []warehouse.Column, clusters []string) warehouse.Table {
	return warehouse.Table{
		Name: name, Rule: warehouse.Append, Keys: clusters, Grain: warehouse.Daily(warehouse.LogKnownAt),
		Columns: slices.Concat(columns, []warehouse.Column{{Name: warehouse.LogCommit, Type: warehouse.Int64}, {Name: warehouse.LogKnownAt, Type: warehouse.Timestamp}}),
	}
}

func logOf(table warehouse.Table, stored []warehouse.Column) warehouse.Table {
	columns := slices.DeleteFunc(slices.Clone(stored), func(c warehouse.Column) bool { return c.Name == table.SoftDelete })
	log := stamped(table.LogName(), columns, slices.Concat(table.Version[:min(len(table.Version), 1)], table.Keys))
	log.Columns = append(log.Columns, warehouse.Column{Name: warehouse.LogDeleted, Type: warehouse.Bool}, warehouse.Column{Name: warehouse.LogUndoneAt, Type: warehouse.Timestamp})
	return log
}

// ignoredByView returns the columns that the spec names, and the filled ones. A spec that does not ask
// for history, or lacks a column, leaves the choice as it was.
func (c *commit) ignoredByView() (named, filled []string) {
	table := c.req.Table
	if was := c.run.defined.History; was != nil {
		named = was.Ignores
		filled = slices.DeleteFunc(slices.Clone(was.Filled), func(name string) bool { return table.History && c.job.Table.Column(name).Name != "" })
	}
	if table.History {
		named = c.job.Table.HistoryIgnores
	}
	for _, column := range table.Columns {
		if column.Fill != "" && column.Fill != warehouse.ByHook {
			filled = append(filled, column.Name)
		}
	}
	return named, distinct(filled)
}

func (c *commit) view() *warehouse.HistoryView {
	const own = 4 // the log's last columns
	table, log := c.req.Table, c.req.Companions.Log
	view := &warehouse.HistoryView{Name: table.ViewName(), Table: warehouse.Table{Name: log.Name, Keys: table.Keys, Version: table.Version, Columns: log.Columns[:len(log.Columns)-own]}}
	named, filled := c.ignoredByView()
	for _, column := range view.Table.Columns {
		if names.Find(named, column.Name) >= 0 || slices.Contains(filled, column.Name) {
			view.Ignores = append(view.Ignores, column.Name)
		}
	}
	return view
}

func (c *commit) viewDigest() string {
	view := c.view()
	made := fmt.Sprintf("%q %q %q", view.Table.Keys, view.Table.Version, view.Ignores)
	for _, column := range view.Table.Columns {
		made += fmt.Sprintf(" %q %s", column.Name, column.Type)
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(made)))
}

// prepareView replaces the view until a commit has recorded it, so a run that dies in between does no harm.
func (c *commit) prepareView(ctx context.Context) error {
	log, was := c.req.Companions.Log, c.run.defined.History
	if log.Name == "" || was != nil && was.View == c.viewDigest() && !c.job.Redefine {
		return nil
	}
	return c.prepare(ctx, warehouse.PrepareRequest{Work: warehouse.Work{Table: log}, Companion: true, View: c.view()})
}

func (c *commit) defineHistory(d *definition) {
	beside, was := &c.req.Companions, d.History
	if d.History = nil; beside.Log.Name == "" {
		delete(d.Companions, c.req.Table.LogName())
		return
	}
	beside.KnownAt = was.next(c.req.Began)
	d.History = &history{Version: c.req.Table.Version, View: c.viewDigest(), Since: c.req.Head + 1, Clock: beside.KnownAt.UnixMicro()}
	if d.History.Ignores, d.History.Filled = c.ignoredByView(); was != nil && !beside.IsNew(beside.Log) {
		d.History.Since = was.Since
	}
}

// checkHistoryNames makes sure that a log and a view which are about to be made are no one else's.
func (r *run) checkHistoryNames(ctx context.Context) error {
	table := r.job.Table
	if !table.History || r.defined.History != nil {
		return nil
	}
	log, err := r.describeCompanion(ctx, table.LogName())
	if _, isLog := findStored(log, warehouse.LogUndoneAt); err != nil || isLog {
		return err
	}
	taken := table.LogName()
	if !log.Exists {
		taken = table.ViewName()
		view, err := r.describeTable(ctx, taken)
		if err != nil || !view.Exists {
			return err
		}
	}
	return fmt.Errorf("%w: table %s: history needs the name %s, which is taken; rename or drop what has it", warehouse.ErrInvalidSpec, table.Name, taken)
}
