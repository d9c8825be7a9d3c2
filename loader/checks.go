package loader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/warehouse"
)

// Checks keep a bad delivery out, and ask questions of the loaded table. Columns are named as in a spec.
type Checks struct {
	// The first eight run before each commit, on the good rows of each delivery that it brings, and refuse
	// that with [ErrBadDelivery]. A delivery is the files of one manifest, those whose names have the same
	// date, or a file with a running number; other files and a feed's pages count as one. A run with nothing new passes them.

	// MinRows and MaxRows are the least and the most rows.
	MinRows int64 `yaml:"min_rows"`
	MaxRows int64 `yaml:"max_rows"`

	// MaxChange is the share by which the rows may be more or fewer than usual, which is the median of
	// the stream's last seven deliveries that had rows. It passes until there are three.
	MaxChange float64 `yaml:"max_change"`

	// MaxNullShare is, for each column, the share of rows (0 to 1) that may be NULL.
	MaxNullShare map[string]float64 `yaml:"max_null_share"`

	// PerPeriod applies those four to each grain period in place of each delivery, so that a file of many
	// days is judged as its days would be. The usual rows are then those of the table's last seven periods.
	PerPeriod bool `yaml:"per_period"`

	// Min and Max are a column's inclusive bounds: numbers, or ISO 8601 dates and times. Allowed lists its
	// values. NULL passes all three, and NaN lies outside any bound.
	Min     map[string]string   `yaml:"min"`
	Max     map[string]string   `yaml:"max"`
	Allowed map[string][]string `yaml:"allowed"`

	// The others run on the table after the load, and fail with [ErrCheckFailed].

	// MaxAge fails if the newest value of AgeColumn, or else of the grain, is older. A date is as old as
	// the end of its period in UTC. With neither column, or if all later values lie in the future, the
	// last load that brought rows counts. It is the only one of these that also runs after a pause.
	MaxAge    time.Duration `yaml:"max_age"`
	AgeColumn string        `yaml:"age_column"`

	// From and To are the first and the last period that the checks below read. Set them to keep checks
	// cheap. A time stands for the period of its date in UTC, whatever the grain's zone.
	From time.Time `yaml:"from"`
	To   time.Time `yaml:"to"`

	// DaysBack has them read only the periods since that many days ago. A table without a grain is read whole.
	DaysBack int `yaml:"days_back"`

	// UniqueKeys fails if a key appears more than once.
	UniqueKeys bool `yaml:"unique_keys"`

	// Latest fails unless that period, or a later one, has rows.
	Latest time.Time `yaml:"latest"`

	// NoGaps fails if a period has no rows: from From, or else the first period that has any, up to
	// To, or else the latest.
	NoGaps bool `yaml:"no_gaps"`

	// Flag names a bool column, such as reconstructed, whose true values are counted. It never fails.
	Flag string `yaml:"flag"`
}

// A CheckReport holds the answers, for the periods read.
type CheckReport struct {
	Rows         int64       `json:"rows"`
	RepeatedKeys int64       `json:"repeated_keys"`
	Flagged      int64       `json:"flagged"`
	Latest       time.Time   `json:"latest,omitzero"`   // the start of the latest period that has rows
	Missing      []time.Time `json:"missing,omitempty"` // the starts of the first 1,000 periods that have none
}

// Check asks those of the job's checks that follow a load, and loads nothing. If one fails, the error matches
// [ErrCheckFailed] and the report is complete. Of the job it uses only Table, Checks and Options.
func Check(ctx context.Context, wh warehouse.Warehouse, job Job) (CheckReport, error) {
	result, err := withRun(ctx, wh, job, "checks", func(ctx context.Context, r *run) error {
		if err := cmp.Or(Checks{UniqueKeys: true, MaxAge: job.Checks.MaxAge}.supportedBy(wh), r.describe(ctx)); err != nil {
			return err
		}
		if err := r.check(ctx, true); err != nil || r.target.Exists {
			return err
		}
		return r.failChecks("it does not exist")
	})
	if result.Checks == nil {
		return CheckReport{}, err
	}
	return *result.Checks, err
}

func (c Checks) readsPeriods() bool {
	return c.NoGaps || !c.Latest.IsZero() || !c.From.IsZero() || !c.To.IsZero()
}

func (c Checks) judgesDeliveries() bool {
	return c.MinRows > 0 || c.MaxRows > 0 || c.MaxChange > 0 || len(c.MaxNullShare)+len(c.Min)+len(c.Max)+len(c.Allowed) > 0
}

func (c Checks) profiles() bool { return c.UniqueKeys || c.Flag != "" || c.readsPeriods() }

func (c Checks) check(table warehouse.Table) error {
	switch {
	case c.UniqueKeys && len(table.Keys) == 0:
		return errors.New("the check for unique keys needs keys")
	case table.Grain.Column == "" && (c.readsPeriods() || c.PerPeriod):
		return errors.New("checks of periods need a grain")
	case !c.To.IsZero() && c.To.Before(c.From):
		return errors.New("the checks' range ends before it starts")
	case c.DaysBack < 0 || c.DaysBack > 0 && !c.From.IsZero():
		return errors.New("days_back cannot be negative, and takes the place of from")
	case c.MinRows < 0 || c.MaxRows < 0 || !(c.MaxChange >= 0) || c.MaxAge < 0:
		return errors.New("min_rows, max_rows, max_change and max_age cannot be negative")
	case c.MaxRows > 0 && c.MaxRows < c.MinRows:
		return errors.New("max_rows is less than min_rows")
	}
	if flag, _ := findColumn(table, c.Flag); c.Flag != "" && flag.Type != warehouse.Bool && len(table.Columns) > 0 && table.NewFields != warehouse.AddFields {
		return fmt.Errorf("flag %q is not a bool column of %s", c.Flag, table.Name)
	}
	_, err := c.valueChecks(table, nil)
	return cmp.Or(err, c.checkAge(table))
}

// supportedBy refuses a warehouse that lacks an optional interface which the checks need.
func (c Checks) supportedBy(wh warehouse.Warehouse) error {
	_, profiles := wh.(warehouse.Profiler)
	_, inspects := wh.(warehouse.Inspector)
	_, remembers := wh.(warehouse.Historian)
	if !profiles && c.profiles() || !inspects && c.judgesDeliveries() || (!profiles || !remembers) && (c.MaxAge > 0 || c.MaxChange > 0) {
		return fmt.Errorf("%w: this warehouse cannot run checks", warehouse.ErrInvalidSpec)
	}
	return nil
}

// check asks the questions about the table; with all false, only that of its age.
func (r *run) check(ctx context.Context, all bool) (err error) {
	var failures []string
	if all {
		profile, err := r.profile(ctx, r.job.Checks)
		if err != nil {
			return err
		}
		var report CheckReport
		report, failures = r.job.Checks.judge(profile, r.job.Table.Grain.Unit)
		r.report.result.Checks = &report
	}
	switch stale := ""; {
	case !r.target.Exists && (len(failures) > 0 || r.job.Checks.MaxAge > 0 && !r.report.result.Paused):
		failures = []string{"it does not exist"}
	case r.target.Exists && r.job.Checks.MaxAge > 0:
		if stale, err = r.staleness(ctx); stale != "" {
			failures = append(failures, stale)
		}
	}
	if err != nil || len(failures) == 0 {
		return err
	}
	return r.failChecks(failures...)
}

func (r *run) failChecks(failures ...string) error {
	return blame.Plain(fmt.Errorf("%w: table %s: %s", ErrCheckFailed, r.job.Table.Name, strings.Join(failures, "; ")))
}

func (r *run) profile(ctx context.Context, checks Checks) (none warehouse.Profile, err error) {
	if !r.target.Exists {
		return none, nil
	}
	table := warehouse.Table{Name: r.job.Table.Name, Keys: r.job.Table.Keys, Grain: r.job.Table.Grain, Columns: storedColumns(r.target, true)}
	req := warehouse.ProfileRequest{Keys: checks.UniqueKeys}
	if req.Table, err = table.Resolve(); err != nil {
		return none, err
	}
	if checks.DaysBack > 0 && table.Grain.Column != "" {
		checks.From = time.Now().AddDate(0, 0, -checks.DaysBack)
	}
	if !checks.From.IsZero() {
		req.From = table.Grain.Unit.Start(checks.From)
	}
	if !checks.To.IsZero() {
		req.To = table.Grain.Unit.Next(checks.To)
	}
	if checks.Flag != "" {
		table.Columns = slices.DeleteFunc(table.Columns, func(c warehouse.Column) bool { return c.Type != warehouse.Bool })
		flag, found := findColumn(table, checks.Flag)
		if !found {
			return none, fmt.Errorf("%w: flag %q is not a bool column of %s", warehouse.ErrInvalidSpec, checks.Flag, table.Name)
		}
		req.Flag = flag.Name
	}
	return fetch(ctx, r, StepCheck, r.wh.(warehouse.Profiler).Profile, req)
}

func (c Checks) judge(p warehouse.Profile, unit warehouse.Unit) (report CheckReport, failures []string) {
	report = CheckReport{Rows: p.Rows, RepeatedKeys: p.RepeatedKeys, Flagged: p.Flagged}
	if p.RepeatedKeys > 0 {
		failures = append(failures, fmt.Sprintf("keys that appear more than once: %d", p.RepeatedKeys))
	}
	found := "there is none"
	if len(p.Periods) > 0 {
		report.Latest = p.Periods[len(p.Periods)-1]
		found = "it is " + report.Latest.Format(time.DateOnly)
	}
	if want := unit.Start(c.Latest); !c.Latest.IsZero() && report.Latest.Before(want) {
		failures = append(failures, fmt.Sprintf("the latest %s should be %s, and %s", unit, want.Format(time.DateOnly), found))
	}
	if c.NoGaps {
		if report.Missing = c.gaps(p.Periods, unit); len(report.Missing) > 0 {
			failures = append(failures, fmt.Sprintf("periods with no rows: %d, the first on %s", len(report.Missing), report.Missing[0].Format(time.DateOnly)))
		}
	}
	return report, failures
}

func (c Checks) gaps(present []time.Time, unit warehouse.Unit) (missing []time.Time) {
	const most = 1000
	known := present
	if !c.From.IsZero() {
		known = append([]time.Time{c.From}, known...)
	}
	if !c.To.IsZero() {
		known = append(known, c.To)
	}
	if len(known) == 0 {
		return nil
	}
	for period := unit.Start(known[0]); !period.After(known[len(known)-1]) && len(missing) < most; period = unit.Next(period) {
		if len(present) > 0 && present[0].Equal(period) {
			present = present[1:]
		} else {
			missing = append(missing, period)
		}
	}
	return missing
}
