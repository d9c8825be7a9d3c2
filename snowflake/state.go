package snowflake

import (
	"context"

	"github.com/lading-go/lading/internal/books"
	"github.com/lading-go/lading/snowflake/internal/session"
	"github.com/lading-go/lading/warehouse"
)

// State implements [warehouse.Warehouse].
func (w *Warehouse) State(ctx context.Context, req warehouse.StateRequest) (state warehouse.State, err error) {
	err = w.pool.Pooled(ctx, func(s *session.Session) error {
		state, err = books.Reader{SQL: w.names.Books(req.Table), Query: s.Named}.State(ctx, req)
		if err == nil && (state.Head < req.SeenHead || state.Head != state.Newest) {
			s.Discard() // it lags behind another session, and a new one will not
		}
		return err
	})
	return state, failed("read the state of "+req.Table, err)
}

// Bookmarks implements [warehouse.Historian].
func (w *Warehouse) Bookmarks(ctx context.Context, table string) (map[string]string, error) {
	bookmarks, err := books.Readers(w.books).Bookmarks(ctx, table)
	return bookmarks, failed("read the bookmarks of "+table, err)
}

// Commits implements [warehouse.Historian].
func (w *Warehouse) Commits(ctx context.Context, req warehouse.HistoryRequest) ([]warehouse.Commit, error) {
	commits, err := books.Readers(w.books).Commits(ctx, req)
	return commits, failed("read the commits of "+req.Table, err)
}

// Rejects implements [warehouse.Historian].
func (w *Warehouse) Rejects(ctx context.Context, req warehouse.HistoryRequest) ([]warehouse.Reject, error) {
	rejects, err := books.Readers(w.books).Rejects(ctx, req)
	return rejects, failed("read the rejects of "+req.Table, err)
}

// Profile implements [warehouse.Profiler].
func (w *Warehouse) Profile(ctx context.Context, req warehouse.ProfileRequest) (warehouse.Profile, error) {
	profile, err := books.Reader{SQL: w.names.Data(req.Table.Name), Query: w.pool.Named}.Profile(ctx, req)
	return profile, failed("count the rows of "+req.Table.Name, err)
}

func (w *Warehouse) books(table string) books.Reader {
	return books.Reader{SQL: w.names.Books(table), Query: w.pool.Named}
}
