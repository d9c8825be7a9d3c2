package loader

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/decode"
	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/warehouse"
)

// A definition is what a table remembers of the specs that it was loaded by. It is stored as JSON, with
// each commit that changes it. The numbers are those of commits.
type definition struct {
	Rule    warehouse.Rule `json:"rule"`
	Keys    []string       `json:"keys,omitempty"`
	Version *[]string      `json:"version,omitempty"` // of the latest upsert, if there was one
	Rekeyed int64          `json:"rekeyed,omitempty"`

	Inherited bool `json:"inherited,omitempty"` // the ledger has entries of format version 1

	Replaced int64  `json:"replaced,omitempty"`
	Replacer string `json:"replacer,omitempty"` // the stream

	Holders    holders    `json:"holders,omitempty"`
	Currencies currencies `json:"currencies,omitempty"`

	Newest     time.Time         `json:"newest,omitzero"`  // the start of the newest period delivered
	Name       string            `json:"name,omitempty"`   // the table's, as its companions' names spell it
	Delete     string            `json:"delete,omitempty"` // the marker's column
	KeepMarker string            `json:"keep_marker,omitempty"`
	SoftDelete string            `json:"soft_delete,omitempty"`
	Children   []string          `json:"children,omitempty"`
	History    *history          `json:"history,omitempty"`
	Companions map[string]string `json:"companions,omitempty"` // those in use, each with its basis
	Reset      int64             `json:"reset,omitempty"`      // the latest commit that emptied one or gave it up, and so cannot be undone

	AsOf map[string]time.Time `json:"as_of,omitempty"` // of each stream's newest batch

	Masked  []string `json:"masked,omitempty"`   // columns, in lower case
	MaskKey string   `json:"mask_key,omitempty"` // a fingerprint

	Columns map[string]int64 `json:"columns,omitempty"` // in lower case, with when each came; zero for the first ones
	Order   []string         `json:"order,omitempty"`   // of the target's columns, since widening one may move it to the end
	Undone  []string         `json:"undone,omitempty"`  // in lower case, the columns that only undone commits have had
	Filled  []string         `json:"filled,omitempty"`  // the columns that some file had a field for
	Ignored []string         `json:"ignored,omitempty"` // digests of the names of fields that had no column
}

const maxIgnored = 500

func ignoredName(field string) string { return fmt.Sprintf("%.5x", sha256.Sum256([]byte(field))) }

// keysOf returns the keys that a rule keeps unique.
func keysOf(table warehouse.Table) []string {
	if !table.Rule.Traits().Deduplicates {
		return nil
	}
	return table.Keys
}

func sameName(a, b string) bool { return names.KeyOf(a).Matches(names.KeyOf(b)) }

func (d definition) hasOtherKeys(table warehouse.Table) bool {
	keys := keysOf(table)
	return d.Rule != "" && (len(keys) != len(d.Keys) || slices.ContainsFunc(keys, func(key string) bool { return names.Find(d.Keys, key) < 0 }))
}

// objection says how a job departs from the definition, if it does.
func (d definition) objection(job *Job) string {
	show := func(list []string) string { return "[" + strings.Join(list, ", ") + "]" }
	switch table := job.Table; {
	case d.hasOtherKeys(table):
		return fmt.Sprintf("was loaded by %s with the keys %s, and this load is by %s with the keys %s", d.Rule, show(d.Keys), table.Rule, show(keysOf(table)))
	case table.Rule.Traits().Updates && d.Version != nil && !slices.EqualFunc(*d.Version, table.Version, sameName):
		return fmt.Sprintf("was loaded with the version columns %s, and this load has %s", show(*d.Version), show(table.Version))
	case d.isTakenOver(job):
		return fmt.Sprintf("holds the rows with which stream %q replaced it, and stream %q would remove them", d.Replacer, job.stream())
	}
	return cmp.Or(d.companionObjection(job), d.maskObjection(job))
}

func (d definition) isTakenOver(job *Job) bool {
	return job.Table.Rule.Traits().RemovesAll && d.Replacer != "" && d.Replacer != job.stream()
}

func (r *run) parseDefinition(state warehouse.State) (d definition, _ error) {
	if err := json.Unmarshal([]byte(cmp.Or(state.Definition, "{}")), &d); err != nil {
		return d, fmt.Errorf("the stored definition of %s is damaged: %w", r.job.Table.Name, err)
	}
	d.respell(&r.job.Table)
	return d, nil
}

func (d definition) text() string {
	text, _ := json.Marshal(d) // it holds only strings and integers
	return string(text)
}

// adopt reads the definition that the next commit builds on, and refuses a job that departs from it.
func (r *run) adopt(state warehouse.State) error {
	var err error
	r.state.Definition = state.Definition
	if r.defined, err = r.parseDefinition(state); err != nil {
		return err
	}
	if objection := r.defined.objection(&r.job); objection != "" && state.HasRows && !r.job.Redefine && !r.loadsNothing {
		return blame.Tag(fmt.Errorf("table %s %s; set redefine if that is meant", r.job.Table.Name, objection), ErrRedefined)
	}
	return nil
}

// redefine brings in the types, the descriptions and the definition that no input has brought along. Only
// the last takes a commit.
func (r *run) redefine(ctx context.Context) (err error) {
	asked := r.job.Redefine && r.defined.objection(&r.job) != "" || r.historyIsOutdated()
	if !r.target.Exists || r.defined.isTakenOver(&r.job) {
		return nil
	}
	c := r.emptyCommit()
	c.in, c.req.Stream, c.redefines = r.newInput(), r.job.stream(), true
	if c.req.Table, c.added, err = r.fit(); err != nil {
		return err
	}
	if err := c.settleChildren(ctx); err != nil {
		return err
	}
	if !asked && !c.altersTables() {
		return nil
	}
	if err := c.settleTypes(ctx); err != nil {
		return err
	}
	c.req.Table.Rule = warehouse.Append // so that it removes nothing
	if err := c.prepareTarget(ctx); err != nil || !asked {
		return err
	}
	return c.settle(ctx, c.checkBasis)
}

// define sets what the commit, at its present number, makes of the definition.
func (c *commit) define() {
	if len(c.files) == 0 && !c.redefines && (c.req.StartOver || len(c.req.Companions.Tables()) == 0) {
		return
	}
	table, was, number := c.job.Table, c.run.defined, c.req.Head+1
	d := was
	d.Rule, d.Keys = table.Rule, keysOf(table)
	d.Inherited = was.Inherited || was.Rule == "" && c.run.state.HasRows
	if was.hasOtherKeys(table) {
		d.Rekeyed = number
	}
	c.req.Guards.UniqueKeys = c.job.Redefine && len(d.Keys) > 0 && (was.Rule == "" || was.hasOtherKeys(table)) && len(c.req.Table.Columns) > 0
	if table.Rule.Traits().Updates {
		d.Version = new(append([]string{}, table.Version...))
	}
	if table.Rule.Traits().RemovesAll && !c.redefines && c.req.Repair.Kind == "" {
		d.Replaced, d.Replacer = number, c.job.stream()
	}
	d.Newest, d.Holders = c.newestPeriod(was.Newest), c.hold(was.Holders)
	d.AsOf, d.Currencies = c.newestAsOf(was.AsOf), c.rememberCurrencies(was.Currencies)
	d.rememberMasks(c.job, c.req.Table)
	c.defineCompanions(&d)
	if d.resets(was) {
		d.Reset = number
	}
	d.Order = was.orderOf(c.run.target, c.req.Table)
	d.Columns = overlaid(was.Columns, nil)
	for _, column := range withChildColumns(c.req.Table) {
		d.Columns[strings.ToLower(column.Name)] = min(c.arrival(column.Name), number)
	}
	d.Undone = d.lacking(was.Undone)
	if d.Filled = distinct(was.Filled, slices.Collect(maps.Keys(c.filled))); len(was.Ignored) < maxIgnored {
		d.Ignored = distinct(was.Ignored, slices.Collect(maps.Keys(c.ignored)))
	}
	if c.req.Definition = d.text(); c.req.Definition == c.run.state.Definition {
		c.req.Definition = ""
	}
}

const notYet = 1 << 62

// arrival returns the number of the commit that first had a column; zero if it was always there.
func (r *run) arrival(column string) int64 {
	number, known := r.defined.Columns[strings.ToLower(column)]
	_, stored := findStored(r.target, column)
	if !known && (len(r.defined.Columns) > 0 || r.state.HasRows && !stored) {
		return notYet
	}
	return number
}

// arrival heeds the target as it was before this commit extended it.
func (c *commit) arrival(column string) int64 {
	if slices.Contains(c.brought, column) {
		return notYet
	}
	return c.run.arrival(column)
}

// noticeOutdated tells why a file that is skipped as loaded may not be in the table as the job would load it.
func (r *run) noticeOutdated(ctx context.Context, e entry) {
	if e.Rows == 0 {
		return
	}
	loaded := e.loadedBy()
	for _, column := range r.job.Table.Columns {
		if !column.Fill.IsOrigin() && r.arrival(column.Name) > loaded {
			r.report.notice(ctx, FileOutdated, e.File, "loaded before the table had column %s; %s fills it", column.Name, r.howToReload())
		}
	}
	switch {
	case r.defined.Replaced > loaded && !r.job.Table.Rule.Traits().RemovesAll:
		r.report.notice(ctx, FileOutdated, e.File, "loaded before the table was replaced; %s brings its rows back", r.howToReload())
	case r.defined.Rekeyed > loaded || r.defined.hasOtherKeys(r.job.Table):
		r.report.notice(ctx, FileOutdated, e.File, "loaded under other keys; %s brings back any rows that those merged", r.howToReload())
	}
}

func (r *run) howToReload() string {
	if r.job.Table.Rule.Traits().Deduplicates {
		return "reload"
	}
	return "starting over"
}

// checkRenames refuses a file whose records or elements lack a column which others filled, and have a field to spare.
func (c *commit) checkRenames(f *pending, report decode.FileReport, ignored []string) (err error) {
	was := c.run.defined
	check := func(column string, isFilled bool, spare []string) {
		switch name := strings.ToLower(column); {
		case isFilled:
			c.filled[name] = true
		case err != nil || len(spare) == 0 || c.job.Table.AllowMissing || !f.isNews():
		case c.filled[name] || slices.Contains(was.Filled, name):
			err = refuse(ErrMissingField, f.ID, "%s: it lacks column %s, which earlier files filled, and its field %.60q has no column; if that is the new name, list it under the column's also, and otherwise set allow_missing", f.ID, column, spare[0])
		}
	}
	// Records and elements leave fields out at will, so only a new name speaks for a rename.
	isOld := func(field string) bool {
		return c.ignored[ignoredName(field)] || slices.Contains(was.Ignored, ignoredName(field))
	}
	for _, child := range c.req.Table.Children {
		spare := slices.DeleteFunc(slices.Clone(report.Ignored), func(field string) bool { return !strings.HasPrefix(field, child.Each+".") || isOld(field) })
		for _, column := range child.Columns {
			name := child.Name + "." + column.Name
			check(name, slices.Contains(report.FilledInChildren, name), spare)
		}
	}
	spare := slices.DeleteFunc(slices.Clone(ignored), func(field string) bool { return field == "" || report.ByRecord && isOld(field) })
	for _, column := range c.req.Table.Columns {
		isFilled := !slices.Contains(report.Missing, column.Name)
		if isFilled || !c.job.Table.Partial && (f.entry.Commit == 0 || c.arrival(column.Name) <= f.entry.loadedBy()) {
			check(column.Name, isFilled, spare)
		}
	}
	for _, field := range ignored {
		if len(c.ignored) < maxIgnored {
			c.ignored[ignoredName(field)] = true
		}
	}
	return err
}
