package loader

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/warehouse"
)

// maxBatchIDBytes bounds the ids of one commit, which travel in SQL text.
const maxBatchIDBytes = 128 << 10

// commitDetails are what a commit remembers for later repairs and checks.
type commitDetails struct {
	BatchColumn string   `json:"batch_column,omitempty"`
	BatchIDs    []string `json:"batch_ids,omitempty"` // in that column, other than its own id
	Reach       reach    `json:"reach,omitzero"`

	// Uncounted says that it may have changed tombstones or children in a way that its counts do not show.
	Uncounted bool `json:"uncounted,omitempty"`

	// Fills says that it may have updated rows by a version that the log had already.
	Fills bool `json:"fills,omitempty"`

	// Sizes has the rows of the last deliveries that it completed, if a check of change counted them.
	Sizes []int64 `json:"sizes,omitzero"`

	// Swapped covers the periods that it replaced. Overlapped says that some of its own files lost theirs to others.
	Swapped    reach `json:"swapped,omitzero"`
	Overlapped bool  `json:"overlapped,omitempty"`

	// Late says that its input may be older than the stored rows, and so could only add.
	Late bool `json:"late,omitempty"`

	NewChildren []string `json:"new_children,omitempty"`
	Erased      erasure  `json:"erased,omitzero"`
}

// A reach is the days outside which a commit changed no row. The zero reach is the whole table.
type reach struct {
	Grain warehouse.Grain `json:"grain"`
	Start time.Time       `json:"start"`
	End   time.Time       `json:"end"`
}

func detailsOf(c warehouse.Commit) (d commitDetails) {
	_ = json.Unmarshal([]byte(c.Details), &d) // most have none
	return d
}

func (d commitDetails) String() string {
	text, _ := json.Marshal(d) // it holds only plain data
	if string(text) == "{}" {
		return ""
	}
	return string(text)
}

// noteDetails follows define, since it goes by the companions that are new.
func (c *commit) noteDetails() {
	table, beside := c.req.Table, c.req.Companions
	if c.in == nil || len(table.Columns) == 0 {
		return
	}
	d := commitDetails{Sizes: c.sizes, Late: c.req.Guards.NoUpdates}
	// With too many ids an undo finds fewer rows than were added, and refuses.
	if ids, column := c.batchIDs(), batchColumn(table); column != "" && textBytes(ids) <= maxBatchIDBytes {
		d.BatchColumn, d.BatchIDs = column, ids
	}
	mayBeUndone := d.BatchColumn != "" || beside.Log.Name != ""
	if mayBeUndone && slices.Contains(table.Keys, table.Grain.Column) && !table.Rule.Traits().RemovesAll {
		d.Reach = c.periods()
	}
	if table.Rule.Traits().RemovesPeriods {
		d.Swapped, d.Overlapped = c.periods(), c.req.Superseded > 0
	}
	d.Uncounted = beside.Tombstones.Name != "" && table.Delete.Column != "" || c.req.FillChildren && len(beside.Children) > 0
	d.Fills = len(table.Version) > 0 && len(c.req.Backfill) > 0
	for _, child := range beside.Children {
		if beside.IsNew(child) {
			d.NewChildren = append(d.NewChildren, child.Name)
		}
	}
	c.req.Details = d.String()
}

func (c *commit) batchIDs() []string {
	ids := distinct(each.Map(c.in.batches, func(b batch) string { return b.ID }))
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}

// periods spans those of the commit's input.
func (c *commit) periods() reach {
	table, days := c.req.Table, c.req.Days
	if len(days) == 0 {
		return reach{}
	}
	return reach{table.Grain, table.Grain.Unit.Start(days[0]), table.Grain.Unit.Next(days[len(days)-1])}
}

// reachOf covers the reach of all the commits.
func reachOf(commits []warehouse.Commit) (all reach) {
	for _, commit := range commits {
		switch one := detailsOf(commit).Reach; {
		case commit.Read+commit.Removed == commit.Rejected+commit.Filtered:
		case one.Grain.Column == "" || all.Grain.Column != "" && all.Grain != one.Grain:
			return reach{}
		case all.Grain.Column == "":
			all = one
		default:
			all.Start = slices.MinFunc([]time.Time{all.Start, one.Start}, time.Time.Compare)
			all.End = slices.MaxFunc([]time.Time{all.End, one.End}, time.Time.Compare)
		}
	}
	return all
}

func batchColumn(table warehouse.Table) string {
	for _, column := range table.Columns {
		if column.Fill == warehouse.BatchID && column.Type == warehouse.String {
			return column.Name
		}
	}
	return ""
}

func textBytes(list []string) (n int) {
	for _, text := range list {
		n += len(text) + len("'', ")
	}
	return n
}
