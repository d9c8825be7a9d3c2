package loader

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/lading-go/lading/warehouse"
)

// maxUndoIDBytes bounds the batch ids of an undo, since the cloud warehouses limit SQL text to 1 MB.
const maxUndoIDBytes = 768 << 10

// undoneRows works out how to find the rows of the commits, of which the newest comes first.
func (r repair) undoneRows(ctx context.Context, c *commit, commits []warehouse.Commit, earlier definition) (rows warehouse.UndoneRows, err error) {
	if err := c.describeTarget(ctx); err != nil {
		return rows, err
	}
	rows.Table = r.writtenTable(earlier)
	within := reachOf(undoable(commits))
	rows.Table.Grain = within.Grain
	if rows.Table.Column(within.Grain.Column).Name != "" {
		rows.Start, rows.End = within.Start, within.End
	}
	erased := slices.ContainsFunc(commits, func(c warehouse.Commit) bool { return c.Repair == warehouse.Erase })
	if h := r.defined.History; h != nil {
		logged := slices.DeleteFunc(slices.Clone(commits), func(c warehouse.Commit) bool { return c.Number < h.Since })
		if commits = commits[len(logged):]; len(logged) > 0 {
			rows.Logged, err = r.loggedRows(ctx, c, logged[len(logged)-1])
		}
		if !erased {
			rows.Logged.LeastEntries, rows.Logged.LeastImages = r.leastLogged(undoable(logged))
		}
		rows.Logged.WholeLog, rows.Logged.UndoneAt = earlier.History == nil, h.next(c.req.Began)
	}
	if err == nil {
		rows.Added, err = r.addedRows(ctx, undoable(commits), erased)
	}
	return rows, err
}

// writtenTable returns the target with its keys and the columns that loads have written, as they are stored.
func (r repair) writtenTable(earlier definition) warehouse.Table {
	table := warehouse.Table{Name: r.job.Table.Name}
	for _, column := range bare(nil, r.target) {
		_, loaded := r.defined.Columns[strings.ToLower(column.Name)]
		if loaded || strings.EqualFold(column.Name, r.defined.SoftDelete) || strings.EqualFold(column.Name, earlier.SoftDelete) {
			table.Columns = append(table.Columns, column)
		}
	}
	for _, key := range r.defined.Keys {
		stored, _ := findColumn(table, key)
		table.Keys = append(table.Keys, cmp.Or(stored.Name, key))
	}
	return table
}

func (r repair) loggedRows(ctx context.Context, c *commit, first warehouse.Commit) (warehouse.LoggedRows, error) {
	rows := warehouse.LoggedRows{From: first.Number, Began: first.Time, Before: map[string]warehouse.Table{}}
	stored := map[string]warehouse.Description{}
	for _, name := range slices.Sorted(maps.Keys(r.defined.Companions)) {
		described, err := c.describeWhole(ctx, name)
		if err != nil {
			return rows, err
		}
		if stored[name] = described; !described.Exists {
			return rows, r.cannot("%s, which goes with it, was dropped; restore it, or start over", name)
		}
	}
	for companion, images := range stored {
		name, isImages := strings.CutPrefix(companion, beforeName(""))
		table, isCompanion := stored[name]
		switch {
		case !isImages:
			continue
		case !isCompanion:
			name, table, rows.Log = r.job.Table.Name, r.target, warehouse.Table{Name: name}.LogName()
		}
		shared := slices.DeleteFunc(bare(nil, images), func(column warehouse.Column) bool {
			_, found := findStored(table, column.Name)
			return !found
		})
		rows.Before[name] = warehouse.Table{Name: companion, Columns: shared}
	}
	return rows, nil
}

// leastLogged returns what the commits must have left, so that an undo notices a log that someone has pruned.
func (r repair) leastLogged(commits []warehouse.Commit) (entries, images int64) {
	for _, commit := range commits {
		if commit.Removed > 0 { // a replacing rule counts the rows that stay too
			continue
		}
		images += commit.Updated + commit.Deleted
		if r.defined.SoftDelete == "" && !detailsOf(commit).Fills { // otherwise a row may come with a version that is logged
			entries += commit.Inserted + commit.Updated + commit.Deleted
		}
	}
	return entries, images
}

// addedRows is for commits that kept no log.
func (r repair) addedRows(ctx context.Context, commits []warehouse.Commit, erased bool) (added warehouse.AddedRows, _ error) {
	const instead = "load corrected input over it, or start over"
	column, recorded := batchColumn(r.job.Table), true
	for _, commit := range commits {
		switch d := detailsOf(commit); {
		case commit.Updated+commit.Deleted+commit.Removed > 0 || d.Uncounted && commit.Unchanged > 0:
			return added, r.cannot("commit %d changed or removed rows, and the table kept no history then; undo only later commits, %s", commit.Number, instead)
		case commit.Inserted > 0:
			column = cmp.Or(column, d.BatchColumn)
			recorded = recorded && d.BatchColumn != "" && sameName(d.BatchColumn, column)
			added.Most += commit.Inserted
			added.IDs = append(append(added.IDs, string(commit.ID)), d.BatchIDs...)
		}
	}
	if added.Most == 0 {
		return added, nil
	}
	stored, found := findStored(r.target, column)
	if !found {
		return added, r.cannot("its rows do not say which commit added them, which takes history or a string column with fill batch-id; %s", instead)
	}
	if !erased || !recorded { // otherwise a row that is not found was erased
		added.Least = added.Most
	}
	added.Column, added.Children, added.IDs = stored.Name, r.defined.Children, distinct(added.IDs)
	if textBytes(added.IDs)*(1+len(added.Children)) > maxUndoIDBytes {
		return added, r.cannot("those commits have too many batch ids for one statement; undo the later half first")
	}
	return added, r.checkOwnIDs(ctx, added.IDs, commits[len(commits)-1].Number)
}

// checkOwnIDs makes sure that no commit before the first added rows under one of the ids, which are sorted.
func (r repair) checkOwnIDs(ctx context.Context, ids []string, first int64) error {
	earlier, err := readAll(ctx, r.run, r.books.Commits, warehouse.HistoryRequest{From: r.state.LastStartOver, Before: first})
	isShared := func(id string) bool {
		_, found := slices.BinarySearch(ids, id)
		return found
	}
	for _, commit := range undoable(earlier) {
		if commit.Inserted > 0 && slices.ContainsFunc(detailsOf(commit).BatchIDs, isShared) {
			return r.cannot("commit %d added rows under the same batch id as a later one; undo from there", commit.Number)
		}
	}
	return err
}

func (c *commit) otherRows(found int64) error {
	added := c.req.Repair.Rows.Added
	return c.run.cannot("those commits added %d rows, and %d have their ids in column %s, so the column came later or someone else has written the table; undo only later commits, or start over", added.Most, found, added.Column)
}
