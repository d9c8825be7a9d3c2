package snowflake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/lading-go/lading/internal/books"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/snowflake/internal/session"
	"github.com/lading-go/lading/warehouse"
)

// Clean implements [warehouse.Warehouse].
func (w *Warehouse) Clean(ctx context.Context, req warehouse.CleanRequest) error {
	// Each is tried even if the other fails.
	parts, tables := w.removeParts(ctx, req), w.dropLandings(ctx, req)
	return cmp.Or(failed("remove staged parts", parts), failed("drop landing tables", tables))
}

func (w *Warehouse) removeParts(ctx context.Context, req warehouse.CleanRequest) error {
	if w.opts.Staging.Bucket != nil {
		return w.store().Clean(ctx, req)
	}
	if statement := w.removeStatement(req); statement != "" {
		return unlessAbsent(w.pool.Exec(ctx, statement))
	}
	return nil
}

// removeStatement is empty if there is nothing to remove. A table stage goes with its table.
func (w *Warehouse) removeStatement(req warehouse.CleanRequest) string {
	switch {
	case w.parts.Kind == dialect.TableStage || req.Commit == "" && req.SweepBefore.IsZero():
		return ""
	case req.SweepBefore.IsZero():
		return "REMOVE " + w.commitFolder(req.Commit).String()
	}
	commits := commitsBefore(req.SweepBefore)
	if req.Commit != "" {
		commits += "|" + string(req.Commit)
	}
	return "REMOVE " + w.parts.String() + " PATTERN = " + dialect.Text("(.*/)?("+commits+")/.+")
}

// commitsBefore returns a regular expression for the ids of all commits that began before the
// time, so that one statement sweeps them with no listing. An id starts with its time in digits of
// fixed width, so an earlier one shares some of the digits and then has a smaller one.
func commitsBefore(before time.Time) string {
	stamp, random, _ := strings.Cut(string(warehouse.NewCommitID(before.Add(time.Second-1))), "_")
	var earlier []string
	for i, digit := range stamp {
		if digit > '0' && digit <= '9' {
			earlier = append(earlier, fmt.Sprintf("%s[0-%c][0-9t]{%d}", stamp[:i], digit-1, len(stamp)-i-1))
		}
	}
	return fmt.Sprintf("(%s)_[a-z0-9]{%d}", strings.Join(earlier, "|"), len(random))
}

func (w *Warehouse) dropLandings(ctx context.Context, req warehouse.CleanRequest) error {
	return w.pool.Pooled(ctx, func(s *session.Session) error {
		var statements []string
		if req.Commit != "" {
			statements = append(statements, dropTable(w.names.Landing(req.Commit)))
		}
		if req.SweepBefore.IsZero() {
			return unlessAbsent(s.Exec(ctx, statements...))
		}
		// A pipe is one round trip, and has the result of its last statement.
		tables, err := s.Query(ctx, strings.Join(append(statements, w.showLandings()), "\n->> "))
		if session.NothingToShow(err) {
			return nil
		}
		err = unlessAbsent(err)
		for _, table := range tables {
			if name := table.Text("name"); sqlgen.StaleLanding(name, req.SweepBefore) {
				// One that another role owns must not keep the rest from going.
				err = cmp.Or(err, s.Exec(ctx, dropTable(dialect.Object{Database: w.names.Database, Schema: w.names.Work, Name: name})))
			}
		}
		return err
	})
}

func (w *Warehouse) showLandings() string {
	prefix := w.names.WorkObject(sqlgen.LandingPrefix)
	return "SHOW TERSE TABLES IN SCHEMA " + prefix.Namespace() + " STARTS WITH " + dialect.Text(prefix.Name)
}

func dropTable(table dialect.Object) string { return "DROP TABLE IF EXISTS " + table.String() }

func unlessAbsent(err error) error {
	if errors.Is(err, books.ErrAbsent) {
		return nil
	}
	return err
}
