package loader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lading-go/lading/warehouse"
)

func (c Checks) checkAge(table warehouse.Table) error {
	column, found := findColumn(table, c.AgeColumn)
	switch {
	case c.AgeColumn == "":
	case c.MaxAge == 0:
		return errors.New("age_column needs max_age")
	case len(table.Columns) > 0 && (!found || !slices.Contains([]warehouse.Type{warehouse.Date, warehouse.DateTime, warehouse.Timestamp}, column.Type)):
		return fmt.Errorf("age_column %q is not a date, datetime or timestamp column of the table", c.AgeColumn)
	}
	return nil
}

// staleness says how the table fails MaxAge, if it does. Its words do not change as time passes, so that the
// status records them once.
func (r *run) staleness(ctx context.Context) (failure string, err error) {
	checks, grain := r.job.Checks, r.job.Table.Grain
	limit := time.Now().Add(-checks.MaxAge)
	age := strings.Replace(strings.Replace(checks.MaxAge.String(), "m0s", "m", 1), "h0m", "h", 1)
	if checks.AgeColumn == "" && grain.Column == "" {
		return r.silence(ctx, limit, age)
	}

	stored := warehouse.Table{Name: r.job.Table.Name, Columns: storedColumns(r.target, true)}
	if err := checks.checkAge(stored); err != nil {
		return "", fmt.Errorf("%w: %w", warehouse.ErrInvalidSpec, err)
	}
	column, _ := findColumn(stored, cmp.Or(checks.AgeColumn, grain.Column))
	req := warehouse.ProfileRequest{From: limit.UTC()}
	if stored.Grain = warehouse.Daily(column.Name); column.Type == warehouse.Date { // as old as the end of its period
		if checks.AgeColumn == "" || sameName(checks.AgeColumn, grain.Column) {
			stored.Grain.Unit = grain.Unit
		}
		req.From = stored.Grain.Unit.Start(limit)
	}
	if req.Table, err = stored.Resolve(); err != nil {
		return "", err
	}
	profile, err := fetch(ctx, r, StepCheck, r.wh.(warehouse.Profiler).Profile, req)
	switch tomorrow := time.Now().AddDate(0, 0, 1); {
	case profile.Rows == 0:
		return fmt.Sprintf("the newest %s is older than the max_age of %s", column.Name, age), err
	case len(profile.Periods) > 0 && profile.Periods[0].After(tomorrow): // one mistyped year would keep the table fresh for good
		return r.silence(ctx, limit, age)
	}
	return "", err
}

// silence is the staleness of a table that no load has brought rows since a time.
func (r *run) silence(ctx context.Context, since time.Time, age string) (failure string, _ error) {
	fresh := false
	err := r.eachLoad(ctx, "", func(commit warehouse.Commit) bool {
		fresh = commit.Time.After(since) && goodRows(commit) > 0
		return !fresh && commit.Time.After(since)
	})
	if fresh {
		return "", err
	}
	return "no rows have come within the max_age of " + age, err
}
