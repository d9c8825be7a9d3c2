package loader

import (
	"context"
	"slices"

	"github.com/lading-go/lading/warehouse"
)

// Undo takes back a commit and all later ones, of every stream. Rows, children, history, tombstones,
// rejects, ledger and bookmarks are then as they were before it, so the next run reads that input again.
// Erased keys stay erased, and added or widened columns stay. Of the job it needs only the table's name.
//
// The table needs Table.History, or commits that only added rows and a [warehouse.BatchID] column. A commit
// that is undone already is left alone, so it is safe to call again after an error. If another run commits
// meanwhile, the undo fails with [warehouse.ErrConflict]; if the undo commits first, that run does.
func Undo(ctx context.Context, wh warehouse.Warehouse, job Job, from int64, options RepairOptions) (RepairResult, error) {
	return withRepair(ctx, wh, job, warehouse.Undo, options, func(ctx context.Context, r repair) error {
		if from < 1 || from > r.state.Head {
			return r.cannot("it has no commit %d; its newest is %d", from, r.state.Head)
		}
		commits, err := r.commitsFrom(ctx, from)
		if err != nil {
			return err
		}
		first := commits[len(commits)-1]
		if first.UndoneBy > 0 {
			r.report.notice(ctx, AlreadyUndone, "", "commit %d was undone by commit %d, and later commits stay", from, first.UndoneBy)
			return nil
		}
		if err := r.checkUndoable(first); err != nil {
			return err
		}
		return r.undo(ctx, commits)
	})
}

func isUndoable(c warehouse.Commit) bool {
	return c.UndoneBy == 0 && c.Repair != warehouse.Undo && c.Repair != warehouse.Erase && c.Repair != warehouse.Purge
}

func undoable(commits []warehouse.Commit) []warehouse.Commit {
	return slices.DeleteFunc(slices.Clone(commits), func(c warehouse.Commit) bool { return !isUndoable(c) })
}

func (r repair) checkUndoable(first warehouse.Commit) error {
	switch {
	case first.Number <= r.state.LastStartOver:
		return r.cannot("commit %d started it over, which cannot be undone; only later commits can", r.state.LastStartOver)
	case first.Number <= r.defined.Reset:
		return r.cannot("commit %d gave up or restarted its history, its tombstones or a child, which cannot be undone; only later commits can", r.defined.Reset)
	case !isUndoable(first):
		return r.cannot("commit %d is a repair (%s) that cannot be undone; name a load, a replay or a rewind", first.Number, first.Repair)
	}
	return nil
}

// undo takes back the commits, of which the newest comes first.
func (r repair) undo(ctx context.Context, commits []warehouse.Commit) error {
	from := commits[len(commits)-1].Number
	state, err := r.readState(ctx, warehouse.StateRequest{DefinedBefore: from})
	if err != nil {
		return err
	}
	earlier, err := r.parseDefinition(state)
	if err != nil {
		return err
	}
	c := r.newCommit()
	c.req.Repair.From = from
	if c.req.Repair.Rows, err = r.undoneRows(ctx, c, commits, earlier); err != nil {
		return err
	}
	c.req.Definition = r.defined.revertedTo(earlier, from, c.req.Repair.Rows.Logged.UndoneAt).text()
	files, err := readAll(ctx, r.run, r.books.Files, warehouse.HistoryRequest{From: from})
	if err != nil {
		return err
	}
	if err := r.commit(ctx, c); err != nil {
		return err
	}
	r.result.Undone, r.result.UndoneFiles = undoable(commits), filesRead(files)
	return nil
}

// filesRead lists, in order, the files that the entries' own commits read.
func filesRead(entries []warehouse.LedgerEntry) (ids []string) {
	for _, stored := range entries {
		if e := readEntry(stored); e.Loaded == 0 {
			ids = append(ids, e.File)
		}
	}
	return distinct(ids)
}
