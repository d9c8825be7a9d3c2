package bigquery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	bq "cloud.google.com/go/bigquery"

	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/bigquery/internal/inplace"
	"github.com/lading-go/lading/bigquery/internal/jobs"
	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/warehouse"
)

const (
	editorRole  = "roles/bigquery.dataEditor"
	readRight   = "bigquery.tables.getData"
	writeRight  = "bigquery.tables.updateData"
	alterRight  = "bigquery.tables.update"
	scratchName = "_lading_preflight_"
)

// A preflight gathers the probes of one call.
type preflight struct {
	*Warehouse
	warehouse.PreflightRequest
	member string // the caller, as GRANT names one
	found  map[string]*bq.DatasetMetadata
	probes []warehouse.Probe
}

// Preflight implements [warehouse.Preflighter].
func (w *Warehouse) Preflight(ctx context.Context, req warehouse.PreflightRequest) ([]warehouse.Probe, warehouse.Scratch) {
	p := &preflight{Warehouse: w, PreflightRequest: req, member: "serviceAccount:ADDRESS"}
	if !p.signIn(ctx) {
		return p.probes, nil
	}
	p.checkSettings(ctx)
	p.checkTables(ctx)
	staged := p.checkBuckets(ctx)
	s, err := p.newScratch(ctx)
	if err != nil {
		return p.probes, nil
	}
	if slices.ContainsFunc(req.Jobs, func(j warehouse.PreflightJob) bool { return j.Target }) && !w.opts.CreateNothing && w.opts.Dataset != s.opts.Dataset {
		p.tryCreating(ctx, w.opts.Dataset)
	}
	if !p.tryStatements(ctx, s) || !staged {
		ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		defer stop()
		p.check("remove the scratch objects", s.Remove(ctx), "drop what has "+string(req.ID)+" in its name")
		return p.probes, nil
	}
	return p.probes, s
}

// check reports whether it passed.
func (p *preflight) check(what string, err error, fix string) bool {
	p.probes = append(p.probes, warehouse.Checked(what, err, fix))
	return err == nil
}

func (p *preflight) note(what, detail, fix string) {
	p.probes = append(p.probes, warehouse.Probe{Check: what, Verdict: warehouse.Noted, Detail: detail, Fix: fix})
}

func (p *preflight) grant(role, kind, name string) string {
	return fmt.Sprintf("GRANT %s ON %s %s TO %s;", dialect.Ident(role), kind, dialect.Ident(name), dialect.Text(p.member))
}

func (p *preflight) grantEditor(dataset string) string {
	return p.grant(editorRole, "SCHEMA", p.opts.Project+"."+dataset)
}

func (p *preflight) grantOnProject(role, project string) string {
	return fmt.Sprintf("gcloud projects add-iam-policy-binding %s --member=%s --role=%s", project, p.member, role)
}

func (p *preflight) signIn(ctx context.Context) bool {
	p.found = map[string]*bq.DatasetMetadata{}
	for _, name := range p.datasets() {
		var err error
		if p.found[name], err = p.jobs.Dataset(ctx, name); !p.check("look up dataset "+name, err, p.grantEditor(name)) {
			return false
		}
	}
	if _, err := p.location(ctx); !p.check("the datasets are in one location", err, "") {
		return false
	}
	rows, err := p.jobs.Read(ctx, "SELECT SESSION_USER() AS address", jobs.Fresh)
	if err == nil {
		if p.member = "user:" + rows[0]["address"]; strings.HasSuffix(p.member, ".gserviceaccount.com") {
			p.member = "serviceAccount:" + rows[0]["address"]
		}
	}
	project := p.jobs.Client.Project()
	return p.check("run a job in project "+project, err, p.grantOnProject("roles/bigquery.jobUser", project))
}

// checkSettings looks at the datasets' defaults, and at what each job would create.
func (p *preflight) checkSettings(ctx context.Context) {
	for _, name := range p.datasets() {
		meta := p.found[name]
		if meta == nil && p.opts.CreateNothing {
			p.check("dataset "+name+" exists", forbidden("dataset "+name), "")
		}
		if meta != nil && meta.DefaultCollation != "" {
			p.note("dataset "+name+" has a default collation", "tables that lading creates will not take it", "")
		}
		if meta != nil && meta.IsCaseInsensitive {
			p.note("dataset "+name+" ignores case in names", "lading keeps a ledger for each spelling of a table's name, so always use one", "")
		}
	}
	for _, job := range p.Jobs {
		name := job.Table.Name
		layout, err := p.layout(job.Table)
		layout.Expiry = names.ByTable(p.opts.Layouts, name).Expiry // also where the columns are not known yet
		switch {
		case err != nil:
		case p.opts.CreateNothing && (job.Target || job.Bookkeeping || job.Migrate || len(job.Add) > 0):
			err = forbidden("the table, a column or its bookkeeping")
		case job.Target:
			err = layout.checkInheritance(name, p.opts.Dataset, p.found[p.opts.Dataset])
		}
		p.check("table "+name+" can be stored as its Layout says", err, "")
		if stored, _ := p.storedPartitioning(ctx, job.Table); stored.expires && layout.Expiry == "" { // checkTables reports an error
			p.note("table "+name+" has an expiry", "BigQuery will delete it or its old partitions", "set Expiry in its Layout")
		}
	}
}

// checkTables asks BigQuery for the rights on the tables that exist.
func (p *preflight) checkTables(ctx context.Context) {
	asked := map[string]bool{}
	ask := func(r jobs.Runner, dataset, table, role string, rights ...string) {
		path := r.Project + "." + dataset + "." + table
		if key := fmt.Sprint(path, rights); !asked[key] {
			asked[key] = true
			lacking, err := r.Lacks(ctx, dataset, table, rights...)
			if len(lacking) > 0 {
				err = errors.New("it lacks " + strings.Join(lacking, " and "))
			}
			p.check("rights on table "+path, err, p.grant(role, "TABLE", path))
		}
	}
	askIfExists := func(dataset, table string, alters bool) {
		rights := []string{readRight, writeRight}
		if alters {
			rights = append(rights, alterRight)
		}
		if exists, err := p.metadata(ctx, dataset, table); exists != nil || err != nil {
			ask(p.jobs, dataset, table, editorRole, rights...)
		}
	}
	for _, job := range p.Jobs {
		askIfExists(p.opts.Dataset, job.Table.Name, len(job.Add) > 0)
		for _, table := range bookTables(p.builder(job.Table.Name)) {
			askIfExists(p.opts.WorkDataset, table.Name, job.Migrate)
		}
		if source, ok := job.Source.(inplace.Table); ok {
			_, err := source.Metadata(ctx)
			if p.check("find "+source.Location(), err, "") {
				ask(source.Jobs, source.Dataset, source.Name, "roles/bigquery.dataViewer", readRight)
			}
		}
	}
}
