package loader

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/warehouse"
)

// A delivery is the rows of a commit that the checks judge together. Were a commit judged whole, a day
// that was refused would get in with the next one.
type delivery struct {
	deliveryKey
	files   []*pending
	rows    int64
	picked  []warehouse.Picked // by each test
	isNews  bool               // it is not merely read again beside another
	mayGrow bool               // a later commit may bring more of it
}

// A deliveryKey has a name or, with PerPeriod, a period.
type deliveryKey struct {
	name   string
	period time.Time
}

// A carry has the rows that this run has committed of deliveries that were cut in pieces.
type carry map[deliveryKey]int64

// inspect runs the checks on what has landed, before the target is touched.
func (c *commit) inspect(ctx context.Context) error {
	checks := c.job.Checks
	c.carry = c.run.carry
	hasFile := slices.ContainsFunc(c.pendings, func(f *pending) bool { return !f.Untracked && !f.isPush })
	if !checks.judgesDeliveries() || c.req.Rows+c.req.Rejected == 0 && !hasFile {
		return nil
	}
	tests, found, err := c.countLanded(ctx)
	if err != nil {
		return err
	}
	recent, err := c.recentSizes(ctx)
	if err != nil {
		return err
	}
	var sizes []int64
	c.carry = carry{}
	maps.Copy(c.carry, c.run.carry)
	for _, d := range c.deliveries(found, len(tests)) {
		d.rows += c.carry[d.deliveryKey]
		if err := cmp.Or(c.judgeRows(d, latestSizes(recent, sizes)), c.judgeValues(d, tests)); err != nil && !c.job.SkipChecks {
			return err
		}
		if c.carry[d.deliveryKey] = d.rows; !d.mayGrow {
			delete(c.carry, d.deliveryKey)
			sizes = latestSizes(sizes, []int64{d.rows})
		}
	}
	if checks.MaxChange > 0 && !checks.PerPeriod {
		c.sizes = append([]int64{}, sizes...) // never nil, which would mean that none were counted
	}
	return nil
}

// judgeEmpty refuses a feed's complete list that has no row, and so may make no commit to inspect.
func (r *run) judgeEmpty(b warehouse.Batch) error {
	if least := r.job.Checks.MinRows; least > 0 && b.Snapshot && b.Cursor != "" && len(b.Files) == 0 && !r.job.SkipChecks && r.wh != nil {
		return failCheck("", "the list is empty, and min_rows is %d", least)
	}
	return nil
}

func (c *commit) countLanded(ctx context.Context) (tests []valueCheck, found []warehouse.Inspection, err error) {
	if c.req.Rows == 0 {
		return nil, nil, nil
	}
	if tests, err = c.job.Checks.valueChecks(c.req.Table, c.untyped); err != nil {
		return nil, nil, fmt.Errorf("%w: %w", warehouse.ErrInvalidSpec, blame.Plain(err))
	}
	req := warehouse.InspectRequest{Merge: c.req, ByPeriod: c.job.Checks.PerPeriod}
	req.Tests = each.Map(tests, func(test valueCheck) warehouse.ValueTest { return test.ValueTest })
	found, err = fetch(ctx, c.run, StepCheck, c.run.wh.(warehouse.Inspector).Inspect, req)
	return tests, found, err
}

// deliveryNamer returns what names a batch's delivery: by its manifest, or by the date or number in its name.
func (c *commit) deliveryNamer(found []warehouse.Inspection) func(batch) string {
	rule, names := c.job.Table.Rule.Traits(), &c.run.catalog.names
	// Files such as 1.csv and 2.csv are parts of one delivery if none is large enough to be one itself.
	isLarge := func(file warehouse.Inspection) bool { return file.Rows >= c.job.Checks.MinRows }
	c.run.sawLargeFile = c.run.sawLargeFile || slices.ContainsFunc(found, isLarge)
	serialsAddUp := c.job.Table.Overlap == warehouse.AddOverlap || !c.run.sawLargeFile
	return func(b batch) string {
		if len(b.files) == 0 || rule.RemovesAll {
			return ""
		}
		switch first := b.files[0]; {
		case len(b.Meta) > 0 || !first.ordered:
			return fmt.Sprint(b.Meta)
		case first.InPlace != nil && !rule.RemovesPeriods: // the warehouse need not say which file a row is from
			return ""
		case names.IsSerial(first.place()) && !serialsAddUp:
			return first.ID
		default:
			return names.Delivery(first.place())
		}
	}
}

// unfinished names the deliveries of which more may follow this commit.
func (c *commit) unfinished(deliveryOf func(batch) string) map[string]bool {
	names := map[string]bool{}
	for _, b := range c.in.ahead {
		if c.job.Reload || hasNews(b.files) {
			names[deliveryOf(b)] = true
		}
	}
	if c.in.continues {
		names[deliveryOf(c.in.batches[len(c.in.batches)-1])] = true
	}
	return names
}

// deliveries adds up what was found in each file, and returns the deliveries that are news, oldest first.
func (c *commit) deliveries(found []warehouse.Inspection, tests int) (all []*delivery) {
	var names []string
	deliveryOf := c.deliveryNamer(found)
	for _, b := range c.in.batches {
		names = append(names, slices.Repeat([]string{deliveryOf(b)}, len(b.files))...)
	}
	ofFile, hasRows := map[int][]warehouse.Inspection{}, map[string]bool{}
	for _, part := range found {
		i := min(part.File, len(names)-1) // an in-place load may number its rows in its own way
		ofFile[i], hasRows[names[i]] = append(ofFile[i], part), true
	}
	byKey, unfinished := map[deliveryKey]*delivery{}, c.unfinished(deliveryOf)
	for i, f := range c.pendings {
		for _, part := range c.partsOf(f, ofFile[i], hasRows[names[i]]) {
			key := deliveryKey{name: names[i]}
			if c.job.Checks.PerPeriod && part.Rows > 0 {
				key = deliveryKey{period: part.Period}
			}
			d := byKey[key]
			if d == nil {
				d = &delivery{deliveryKey: key, picked: make([]warehouse.Picked, tests)}
				all, byKey[key] = append(all, d), d
			}
			d.add(f, part)
			d.isNews = d.isNews || f.isNews() || c.job.Reload || c.job.Table.Rule.Traits().RemovesAll
			d.mayGrow = d.mayGrow || unfinished[names[i]]
		}
	}
	slices.SortStableFunc(all, func(a, b *delivery) int { return a.period.Compare(b.period) })
	return slices.DeleteFunc(all, func(d *delivery) bool { return !d.isNews })
}

// partsOf returns what a file adds to deliveries. An empty one adds nothing, so that it is judged too.
func (c *commit) partsOf(f *pending, found []warehouse.Inspection, deliveryHasRows bool) []warehouse.Inspection {
	superseded := c.req.Superseded > 0 && f.rows > 0 // some of its rows may have yielded to a later file's
	if c.job.Checks.PerPeriod && (len(found) > 0 || deliveryHasRows || superseded) {
		return found
	}
	var whole warehouse.Inspection
	if len(found) > 0 {
		whole = found[0]
	}
	if superseded {
		whole.Rows = f.rows
	}
	return []warehouse.Inspection{whole}
}

func (d *delivery) add(f *pending, part warehouse.Inspection) {
	d.files, d.rows = append(d.files, f), d.rows+part.Rows
	for i, picked := range part.Picked {
		sum := &d.picked[i]
		if sum.Rows == 0 {
			sum.First = picked.First
		}
		sum.Rows, sum.Of = sum.Rows+picked.Rows, sum.Of+picked.Of
	}
}

func (c *commit) judgeRows(d *delivery, recent []int64) error {
	checks := c.job.Checks
	switch usual, departs := checks.departure(d.rows, recent); {
	case d.rows < checks.MinRows && !d.mayGrow:
		return c.refuseDelivery(d, "the row count is %d, and min_rows is %d", d.rows, checks.MinRows)
	case d.rows > checks.MaxRows && checks.MaxRows > 0:
		return c.refuseDelivery(d, "the row count is %d, and max_rows is %d", d.rows, checks.MaxRows)
	case departs && (d.rows > usual || !d.mayGrow):
		return c.refuseDelivery(d, "the row count is %d where %d is usual, and max_change is %g", d.rows, usual, checks.MaxChange)
	}
	return nil
}

func (c *commit) judgeValues(d *delivery, tests []valueCheck) error {
	for i, test := range tests {
		picked := d.picked[i]
		if picked.Rows == 0 || float64(picked.Rows)/float64(picked.Of) <= test.share {
			continue
		}
		switch file, first := c.locate(picked.First); test.Picks {
		case warehouse.PickNull:
			return c.refuseDelivery(d, "column %s is NULL in %d of %d rows, and max_null_share is %g", test.Column, picked.Rows, picked.Of, test.share)
		case warehouse.PickOthers:
			return failCheck(file, "%s: column %s: the value is not among those allowed (such rows: %d)", first, test.Column, picked.Rows)
		default:
			return failCheck(file, "%s: column %s: the value is %s the %s of %s (such rows: %d)", first, test.Column, test.Picks, test.setting, test.Values[0], picked.Rows)
		}
	}
	return nil
}

// refuseDelivery lets other deliveries pass one that is a single file. Several files would then be judged apart.
func (c *commit) refuseDelivery(d *delivery, format string, args ...any) error {
	file, name := d.files[0].ID, d.files[0].ID
	if len(d.files) > 1 {
		file, name = "", fmt.Sprintf("%s and %d more", name, len(d.files)-1)
	}
	if !d.period.IsZero() {
		name += fmt.Sprintf(", %s %s", c.req.Table.Grain.Unit, d.period.Format(time.DateOnly))
	}
	return failCheck(file, "%s: %s", name, fmt.Sprintf(format, args...))
}

func failCheck(file, format string, args ...any) error {
	return refuse(ErrBadDelivery, file, "%w; if that is right, set skip-checks for this run", blame.Plain(fmt.Errorf(format, args...)))
}
