package loader

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/warehouse"
)

func tombstonesName(table string) string { return "_lading_tombstones_" + table }
func beforeName(table string) string     { return "_lading_before_" + table }

// basis is what a companion's rows depend on. One that was written on another basis starts afresh.
func basis(keys, version []string) string {
	return strings.ToLower(fmt.Sprintf("%q %q", slices.Sorted(slices.Values(keys)), version))
}

// keepsTombstones holds for any versioned upsert of a table that has had deletes.
func (r *run) keepsTombstones(table warehouse.Table) bool {
	return len(table.Version) > 0 && (table.Delete.Column != "" || r.defined.Companions[tombstonesName(table.Name)] == basis(table.Keys, table.Version))
}

// bare returns the columns that a companion needs to hold a table's rows: those that are stored, which
// may be more and wider than the spec's.
func bare(spec []warehouse.Column, stored warehouse.Description) (columns []warehouse.Column) {
	for _, c := range spec {
		if !stored.Exists {
			columns = append(columns, warehouse.Column{Name: c.Name, Type: c.Type})
		}
	}
	for _, s := range stored.Columns {
		column := warehouse.Column{Name: s.Name, Type: s.Type}
		if own := (warehouse.Table{Columns: spec}).Column(s.Name); own.Name != "" && s.Capacity != "" && !s.Type.Holds(own.Type) {
			column.Type = own.Type
		}
		if column.Type != "" {
			columns = append(columns, column)
		}
	}
	return columns
}

// companions returns the tables that the commit writes beside its target, which must be complete.
func (c *commit) companions() (beside warehouse.Companions) {
	table := c.req.Table
	if len(table.Columns) == 0 {
		return beside
	}
	row := warehouse.Table{Name: table.Name, Rule: warehouse.Append, Keys: table.Keys, Columns: bare(table.TargetColumns(), c.run.target)}
	images := []warehouse.Table{row}
	if c.run.keepsTombstones(table) {
		beside.Tombstones = warehouse.Table{Name: tombstonesName(table.Name), Rule: warehouse.Append, Keys: table.Keys}
		for _, name := range slices.Concat(table.Keys, table.Version) {
			beside.Tombstones.Columns = append(beside.Tombstones.Columns, row.Column(name))
		}
		if slices.Contains(table.Keys, table.Grain.Column) {
			beside.Tombstones.Grain, beside.Tombstones.Layout.Partitions = table.Grain, table.Layout.Partitions
		}
		images = append(images, beside.Tombstones)
	}
	for _, child := range table.Children {
		stored := table.ChildTable(child)
		if !c.run.described[child.Name].Exists {
			stored.Description = cmp.Or(stored.Description, childComment+table.Name)
		}
		beside.Children = append(beside.Children, stored)
		stored.Columns = bare(stored.Columns, c.run.described[child.Name])
		images = append(images, stored)
	}
	if c.run.keepsHistory() {
		beside.Log, beside.Before = logOf(table, row.Columns), map[string]warehouse.Table{}
		for _, image := range images {
			beside.Before[image.Name] = stamped(beforeName(image.Name), image.Columns, table.Keys)
		}
	}
	return beside
}

// prepareCompanions creates and extends them, the children first, since others copy their columns.
func (c *commit) prepareCompanions(ctx context.Context) error {
	for _, child := range c.companions().Children {
		if err := c.prepareCompanion(ctx, child); err != nil {
			return err
		}
	}
	c.req.Companions = c.companions()
	for _, table := range c.req.Companions.Tables() {
		if err := c.prepareCompanion(ctx, table); err != nil {
			return err
		}
	}
	return c.prepareView(ctx)
}

func (c *commit) prepareCompanion(ctx context.Context, table warehouse.Table) error {
	stored, err := c.run.describeCompanion(ctx, table.Name)
	if err != nil {
		return err
	}
	if _, inUse := c.run.defined.Companions[table.Name]; inUse && !stored.Exists {
		return fmt.Errorf("%w: %s, which goes with %s, was dropped; restore it, or run once with redefine to go on without what it held", ErrTargetGone, table.Name, c.job.Table.Name)
	}
	err = c.prepareTable(ctx, warehouse.PrepareRequest{Work: warehouse.Work{Table: table}, Companion: true}, &stored)
	c.run.described[table.Name] = stored
	return err
}

// describeCompanion asks once in a run.
func (r *run) describeCompanion(ctx context.Context, name string) (stored warehouse.Description, err error) {
	stored, known := r.described[name]
	if !known && r.wh != nil {
		if stored, err = r.describeTable(ctx, name); err == nil {
			r.described[name] = stored
		}
	}
	return stored, err
}

// planCompanions returns the requests that create them all.
func (c *commit) planCompanions() (requests []warehouse.PrepareRequest) {
	c.req.Companions = c.companions()
	for _, table := range c.req.Companions.Tables() {
		req := warehouse.PrepareRequest{Work: c.req.Work, Owner: c.req.Table.Name, Target: true, Companion: true}
		if req.Table = table; table.Name == c.req.Companions.Log.Name {
			req.View = c.view()
		}
		requests = append(requests, req)
	}
	return requests
}

// defineCompanions tells the request which are new at its present number, and the definition that they are in use.
func (c *commit) defineCompanions(d *definition) {
	table, beside := c.req.Table, &c.req.Companions
	if beside.New, beside.KnownAt, beside.Versions = nil, c.req.Began, c.versions; len(table.Columns) == 0 {
		return
	}
	d.Companions = overlaid(d.Companions, nil)
	for _, name := range d.Children {
		if !slices.ContainsFunc(table.Children, func(child warehouse.Child) bool { return child.Name == name }) {
			delete(d.Companions, name)
			delete(d.Companions, beforeName(name))
		}
	}
	if len(beside.Tables()) > 0 {
		d.Name = table.Name
	}
	if c.job.Table.Rule.Traits().Updates && (c.job.Redefine || table.Delete.Column != "") {
		d.Delete = table.Delete.Column
	}
	if c.job.Table.Rule.Traits().Updates {
		d.KeepMarker = table.KeepMarker
	}
	d.SoftDelete, d.Children = table.SoftDelete, each.Map(table.Children, func(child warehouse.Child) string { return child.Name })
	for _, companion := range beside.Tables() {
		now := basis(table.Keys, table.Version)
		if slices.Contains(d.Children, companion.Name) {
			now = basis(table.Keys, nil)
		}
		if d.Companions[companion.Name] != now {
			beside.New, d.Companions[companion.Name] = append(beside.New, companion.Name), now
		}
	}
	c.defineHistory(d)
}

// respell gives a table and its children the spelling by which their companions are known. The definition
// was found under the table's name, so the warehouse takes both for one.
func (d definition) respell(table *warehouse.Table) {
	if d.Name != table.Name && strings.EqualFold(d.Name, table.Name) {
		table.Name = d.Name
	}
	for n, child := range table.Children {
		if i := slices.IndexFunc(d.Children, func(name string) bool { return strings.EqualFold(name, child.Name) }); i >= 0 && d.Children[i] != child.Name {
			table.Children = slices.Clone(table.Children)
			table.Children[n].Name = d.Children[i]
		}
	}
}

// lacksCompanions reports whether the definition has come to need one that the commit was prepared without.
func (c *commit) lacksCompanions() bool {
	return len(c.companions().Tables()) > len(c.req.Companions.Tables()) || len(c.req.Companions.Tables()) > 0 && c.req.Table.Name != c.job.Table.Name
}

// companionObjection says how a job would leave soft deletes, children or history behind, if it would.
func (d definition) companionObjection(job *Job) string {
	table := job.Table
	if d.SoftDelete != "" && !sameName(d.SoftDelete, table.SoftDelete) {
		return fmt.Sprintf("was loaded with soft_delete %s, and this load has %s", d.SoftDelete, cmp.Or(table.SoftDelete, "none"))
	}
	readsMarker := table.NewFields == warehouse.AddFields || slices.ContainsFunc(table.Columns, func(c warehouse.Column) bool { return sameName(c.Name, d.Delete) })
	if d.Delete != "" && table.Delete.Column == "" && table.Rule.Traits().Updates && readsMarker {
		return fmt.Sprintf("was loaded with a delete marker in column %s, and this load would store deletes as rows", d.Delete)
	}
	if d.KeepMarker != "" && table.KeepMarker == "" && table.Rule.Traits().Updates {
		return "was loaded with a keep_marker, and this load would store that text as a value"
	}
	for _, name := range d.Children {
		if !slices.ContainsFunc(table.Children, func(child warehouse.Child) bool { return child.Name == name }) {
			return fmt.Sprintf("has the child %s, which this load would leave out of date", name)
		}
	}
	if d.History != nil && !slices.EqualFunc(d.History.Version, table.Version, sameName) {
		return fmt.Sprintf("has a history by the version columns [%s], and this load, with [%s], would start it afresh", strings.Join(d.History.Version, ", "), strings.Join(table.Version, ", "))
	}
	return ""
}

// childComment, with the parent's name, describes a new child that has no description, and so tells whose it is.
const childComment = "Child table of "

// checkCompanionNames refuses to take over someone else's table, before any input is read.
func (r *run) checkCompanionNames(ctx context.Context) error {
	table := r.job.Table
	for _, child := range table.Children {
		if slices.Contains(r.defined.Children, child.Name) {
			continue
		}
		stored, err := r.describeCompanion(ctx, child.Name)
		if err == nil && stored.Exists {
			stored, err = fetch(ctx, r, StepState, r.wh.Describe, warehouse.DescribeRequest{Table: child.Name, Comment: true})
		}
		if err != nil {
			return err
		}
		parent, isChild := strings.CutPrefix(stored.Comment, childComment)
		if _, fits := findStored(stored, warehouse.ChildPosition); stored.Exists && !fits || isChild && !strings.EqualFold(parent, table.Name) {
			return fmt.Errorf("%w: table %s: child %s is named like another table; choose another name", warehouse.ErrInvalidSpec, table.Name, child.Name)
		}
	}
	return r.checkHistoryNames(ctx)
}

// forgetDropped commits a definition without the companions that are gone, so that they can start afresh.
func (r *run) forgetDropped(ctx context.Context) error {
	if !r.job.Redefine {
		return nil
	}
	d := r.defined
	d.Companions = maps.Clone(d.Companions)
	for name := range r.defined.Companions {
		stored, err := r.describeCompanion(ctx, name)
		if err != nil {
			return err
		}
		if !stored.Exists {
			delete(d.Companions, name)
		}
	}
	if len(d.Companions) == len(r.defined.Companions) {
		return nil
	}
	d.Reset = r.state.Head + 1
	if _, logs := d.Companions[r.job.Table.LogName()]; !logs {
		d.History = nil
	} else if d.History != nil {
		d.History = new(*d.History)
		d.History.Since = r.state.Head + 2
	}
	c := r.emptyCommit()
	c.req.Table, c.req.Stream, c.req.Definition = warehouse.Table{Name: r.job.Table.Name, Rule: warehouse.Append}, r.job.stream(), d.text()
	return c.settle(ctx, func(context.Context, warehouse.State) error {
		return fmt.Errorf("%w: another run committed to %s first; run again", warehouse.ErrConflict, r.job.Table.Name)
	})
}

// existingCompanions returns those in use, by their names alone, for a start over.
func (r *run) existingCompanions(ctx context.Context, d definition, began time.Time) (warehouse.Companions, error) {
	beside := warehouse.Companions{Before: map[string]warehouse.Table{}, KnownAt: d.History.next(began)}
	for _, name := range slices.Sorted(maps.Keys(d.Companions)) {
		switch stored, err := r.describeTable(ctx, name); {
		case err != nil:
			return beside, err
		case !stored.Exists:
		case name == r.job.Table.LogName():
			beside.Log.Name = name
		case name == tombstonesName(r.job.Table.Name):
			beside.Tombstones.Name = name
		case slices.Contains(d.Children, name):
			beside.Children = append(beside.Children, warehouse.Table{Name: name})
		default:
			beside.Before[strings.TrimPrefix(name, beforeName(""))] = warehouse.Table{Name: name}
		}
	}
	return beside, nil
}
