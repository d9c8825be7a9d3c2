// Package books reads the bookkeeping back, for all adapters, in any format that a release has stored.
package books

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// What a Reader's Query wraps when something in the query does not exist.
var (
	ErrAbsent   = errors.New("no such table")
	ErrNoColumn = errors.New("no such column")
)

// An Adapter is all that each of this module's adapters implements.
type Adapter interface {
	warehouse.Warehouse
	warehouse.Planner
	warehouse.Historian
	warehouse.HistoryQuerier
	warehouse.Profiler
	warehouse.Inspector
	warehouse.Monitor
	warehouse.ViewMaker
	warehouse.InPlaceLoader
	warehouse.InPlacePlanner
	warehouse.TableReader
	warehouse.Preflighter
	warehouse.Alterer
	warehouse.Rehearser
	warehouse.Repairer
}

// A Reader runs the shared queries about one target.
type Reader struct {
	SQL   sqlgen.Builder
	Query func(ctx context.Context, query string) ([]sqlgen.Row, error)

	// Stored is what the first query is to expect.
	Stored sqlgen.Stored
}

// Readers returns the reader of each of an adapter's tables. An adapter may embed it, for the methods that
// only query the bookkeeping.
type Readers func(table string) Reader

// read runs a query on the bookkeeping as it turns out to be stored. Where there is none, there are no rows.
func (r Reader) read(ctx context.Context, query func(sqlgen.Stored) string) (_ []sqlgen.Row, stored sqlgen.Stored, _ error) {
	for stored = r.Stored; ; {
		asked := query(stored)
		rows, err := r.Query(ctx, asked)
		switch {
		case errors.Is(err, ErrNoColumn) && !stored.Outdated:
			stored.Outdated = true
		case errors.Is(err, ErrAbsent):
			// The commits outlive a head that someone dropped, and other tables share them.
			if stored.NoHead, stored.NoAttempts = true, true; query(stored) == asked {
				return nil, stored, nil
			}
		default:
			return rows, stored, err
		}
	}
}

// State implements warehouse.Warehouse.
func (r Reader) State(ctx context.Context, req warehouse.StateRequest) (warehouse.State, error) {
	rows, stored, err := r.readState(ctx, &req)
	if err != nil || len(rows) == 0 {
		return warehouse.State{}, err
	}
	state, heads := warehouse.State{Outdated: stored.Outdated, Files: map[string]warehouse.LedgerEntry{}}, 0
	if req.Attempt {
		state.Attempt = new(warehouse.Attempt)
	}
	for _, row := range rows {
		switch number := row.Int("commit_number"); row["kind"] {
		case "table":
			state.Newest, state.LastStartOver, state.StreamNewest = number, row.Int("last_start_over"), row.Int("stream_newest")
			state.HasRows, state.OtherStream = row.Int("with_rows") > 0, row["other_stream"]
			state.HasRejects, state.LastUndo, state.LastErase = row.Int("with_rejects") > 0, row.Int("last_undo"), row.Int("last_erase")
		case "head":
			state.FormatVersion, state.Head, heads = int(row.Int("format_version")), number, heads+1
		case "attempt":
			state.Attempt = new(attempt(row))
		case "cursor":
			state.Cursor = row["cursor_value"]
		case "commit":
			state.Commit = &warehouse.Commit{Number: number, ID: req.Commit, Counts: counts(row)}
		case "definition":
			state.Definition = row["definition"]
		case "file":
			state.Files[row["file_id"]] = entry(row)
		case "found":
			state.Found = append(state.Found, entry(row))
		}
	}
	if stored.NoHead {
		state.Head = state.Newest
	} else if heads != 1 {
		return warehouse.State{}, fmt.Errorf("%s has %d rows instead of one; drop it while no load runs, and the next load rebuilds it", r.SQL.HeadTable(), heads)
	}
	return state, nil
}

// readState gives up on the attempt if anything is amiss, since an earlier format has no table for it.
func (r Reader) readState(ctx context.Context, req *warehouse.StateRequest) ([]sqlgen.Row, sqlgen.Stored, error) {
	if req.Attempt {
		rows, err := r.Query(ctx, r.SQL.State(*req, r.Stored))
		if !errors.Is(err, ErrAbsent) && !errors.Is(err, ErrNoColumn) {
			return rows, r.Stored, err
		}
		req.Attempt = false
	}
	return r.read(ctx, func(stored sqlgen.Stored) string { return r.SQL.State(*req, stored) })
}

func entry(row sqlgen.Row) warehouse.LedgerEntry {
	return warehouse.LedgerEntry{
		File: row["file_id"], Stream: row["stream_name"], Commit: row.Int("commit_number"), Version: row["file_version"], Digest: row["digest"], Rows: row.Int("row_count"),
		Content: row["content_digest"], Name: row["file_name"], Identity: row["file_identity"], Series: row["series"], Details: row["details"],
	}
}

// Bookmarks implements warehouse.Historian.
func (of Readers) Bookmarks(ctx context.Context, table string) (map[string]string, error) {
	r := of(table)
	rows, _, err := r.read(ctx, r.SQL.Bookmarks)
	bookmarks := map[string]string{}
	for _, row := range rows {
		bookmarks[row["stream_name"]] = row["cursor_value"]
	}
	return bookmarks, err
}

// Commits implements warehouse.Historian.
func (of Readers) Commits(ctx context.Context, req warehouse.HistoryRequest) (commits []warehouse.Commit, _ error) {
	r := of(req.Table)
	rows, _, err := r.read(ctx, func(stored sqlgen.Stored) string { return r.SQL.Commits(req, stored) })
	for _, row := range rows {
		commit := commit(row)
		if row["meta"] != "{}" {
			err = cmp.Or(err, json.Unmarshal([]byte(row["meta"]), &commit.Meta))
		}
		commits = append(commits, commit)
	}
	return commits, err
}

func commit(row sqlgen.Row) warehouse.Commit {
	return warehouse.Commit{
		Number: row.Int("commit_number"), ID: warehouse.CommitID(row["commit_id"]), Stream: row["stream_name"],
		Time: time.UnixMicro(row.Int("micros")).UTC(), StartOver: row.Int("restarts") == 1, Cursor: row["cursor_value"], Counts: counts(row),
		Repair: warehouse.RepairKind(row["repair"]), UndoneBy: row.Int("undone_by"), Details: row["details"],
	}
}

// Rejects implements warehouse.Historian.
func (of Readers) Rejects(ctx context.Context, req warehouse.HistoryRequest) (rejects []warehouse.Reject, _ error) {
	r := of(req.Table)
	rows, _, err := r.read(ctx, func(stored sqlgen.Stored) string { return r.SQL.Rejects(req, stored) })
	for _, row := range rows {
		rejects = append(rejects, warehouse.Reject{Commit: row.Int("commit_number"), Stream: row["stream_name"], RowError: warehouse.RowError{
			File: row["file_id"], Line: row.Int("line_number"), Column: row["column_name"], Cause: row["cause"], Raw: row["raw_text"],
		}, ClosedBy: row.Int("closer"), KeyDigest: row["key_digest"], Details: row["details"]})
	}
	return rejects, err
}

// HistorySQL implements warehouse.HistoryQuerier.
func (of Readers) HistorySQL(table warehouse.Table, at warehouse.Moment) (string, error) {
	return of(table.Name).SQL.HistorySQL(table, at)
}

// Profile implements warehouse.Profiler.
func (r Reader) Profile(ctx context.Context, req warehouse.ProfileRequest) (profile warehouse.Profile, _ error) {
	rows, err := r.Query(ctx, r.SQL.Periods(req))
	for _, row := range rows {
		profile.Rows, profile.Flagged = profile.Rows+row.Int("row_count"), profile.Flagged+row.Int("flagged_rows")
		if row["first_day"] != "" {
			start, unreadable := time.Parse(time.DateOnly, row["first_day"])
			profile.PeriodRows = append(profile.PeriodRows, row.Int("row_count"))
			profile.Periods, err = append(profile.Periods, start), cmp.Or(err, unreadable)
		}
	}
	if req.Keys && err == nil {
		rows, err = r.Query(ctx, r.SQL.RepeatedKeys(req))
		for _, row := range rows {
			profile.RepeatedKeys = row.Int("repeated")
		}
	}
	return profile, err
}

func counts(row sqlgen.Row) (c warehouse.Counts) {
	for _, column := range sqlgen.CountColumns(&c) {
		*column.Count = row.Int(column.Name)
	}
	return c
}
