package snowflake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lading-go/lading/internal/books"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/snowflake/internal/session"
	"github.com/lading-go/lading/warehouse"
)

// A preflight tries each right with a statement that needs it and changes no row.
type preflight struct {
	*Warehouse
	role    string
	scratch *scratch
	probes  []warehouse.Probe
}

// Preflight implements [warehouse.Preflighter].
func (w *Warehouse) Preflight(ctx context.Context, req warehouse.PreflightRequest) ([]warehouse.Probe, warehouse.Scratch) {
	impatient := *w
	impatient.pool.LockTimeout = min(w.pool.LockTimeout, 10*time.Second) // a load may hold a table
	p := &preflight{Warehouse: &impatient, scratch: w.newScratch(req)}
	if !p.signIn(ctx) {
		return p.probes, nil
	}
	p.settings(ctx)
	usable := false
	err := p.pool.Private(ctx, func(s *session.Session) error {
		if usable = p.schemaRights(ctx, s, req.Jobs); usable {
			p.tableRights(ctx, s, req.Jobs)
			usable = p.stageRights(ctx, s, req.Jobs)
		}
		return nil
	})
	p.sourceRights(ctx, req.Jobs)
	if usable {
		p.lockWait(ctx)
		return p.probes, p.scratch
	}
	if err = cmp.Or(err, p.scratch.Remove(context.WithoutCancel(ctx))); err != nil {
		p.add(warehouse.Checked("set up a session, and remove the scratch objects", err, ""))
	}
	return p.probes, nil
}

// add keeps the first probe of each check, and reports whether it passed.
func (p *preflight) add(probe warehouse.Probe) bool {
	if !slices.ContainsFunc(p.probes, func(known warehouse.Probe) bool { return known.Check == probe.Check }) {
		p.probes = append(p.probes, probe)
	}
	return probe.Verdict != warehouse.Failed
}

// right adds the outcome of using a privilege, which is spelt as in a GRANT.
func (p *preflight) right(privilege string, err error) bool {
	return p.add(warehouse.Checked(privilege, err, p.grantIfDenied(privilege, err)))
}

func (p *preflight) grantIfDenied(privilege string, err error) string {
	if !session.Denied(err) {
		return ""
	}
	return "GRANT " + privilege + " TO ROLE " + dialect.Quote(p.role) + ";"
}

func (p *preflight) signIn(ctx context.Context) bool {
	rows, err := p.pool.Query(ctx, "SELECT CURRENT_ROLE() AS role_name, CURRENT_WAREHOUSE() AS warehouse_name, CURRENT_VERSION() AS version")
	if err != nil || len(rows) != 1 {
		return p.add(warehouse.Checked("sign in", cmp.Or(err, errors.New("the session does not name its role")), "check the account, the user and the key or token"))
	}
	p.role = rows[0].Text("role_name")
	p.add(warehouse.Probe{Check: "sign in", Verdict: warehouse.Passed, Detail: "role " + p.role + ", Snowflake " + rows[0].Text("version")})
	if rows[0].Text("warehouse_name") == "" {
		err = errors.New("none is named, or the role may not use it")
	}
	return p.add(warehouse.Checked("the session has a warehouse", err,
		"name one in the connection, and GRANT USAGE ON WAREHOUSE <name> TO ROLE "+dialect.Quote(p.role)+";"))
}

// schemaRights reports whether scratch tables can be made. They go in the work schema or, where that
// is yet to be created, in a schema of their own.
func (p *preflight) schemaRights(ctx context.Context, s *session.Session, jobs []warehouse.PreflightJob) (usable bool) {
	database := dialect.Quote(p.names.Database)
	for _, schema := range p.schemas() {
		exists, err := p.schemaExists(ctx, s, schema)
		if !p.right("USAGE ON DATABASE "+database, err) {
			return false
		}
		name, isWork := database+"."+dialect.Quote(schema), schema == p.names.Work
		switch {
		case !exists:
			if err = errors.New("CreateNothing is set"); !p.opts.CreateNothing {
				err = s.Exec(ctx, p.createSchema(p.scratch.names.Prefix))
			}
			if isWork && err == nil {
				p.scratch.moveToOwnSchema()
				usable = true
			}
			role := " TO ROLE " + dialect.Quote(p.role) + ";"
			p.add(warehouse.Checked("schema "+name+" is absent or hidden from the role, and can be created", err,
				"CREATE SCHEMA IF NOT EXISTS "+name+"; GRANT USAGE, CREATE TABLE, CREATE VIEW, CREATE STAGE ON SCHEMA "+name+role))
		case isWork || !p.opts.CreateNothing && slices.ContainsFunc(jobs, createsTables):
			table := dialect.Object{Database: p.names.Database, Schema: schema, Name: p.scratch.names.Prefix + "RIGHT"}
			granted := p.right("CREATE TABLE ON SCHEMA "+name, s.Exec(ctx, "CREATE TRANSIENT TABLE "+table.String()+" (n NUMBER)", dropTable(table)))
			usable = usable || granted && isWork
		}
		if exists && schema == p.names.Schema && !p.opts.CreateNothing && slices.ContainsFunc(jobs, keepsHistory) {
			view := p.names.Table(p.scratch.names.Prefix + "VIEW").String()
			p.right("CREATE VIEW ON SCHEMA "+name, s.Exec(ctx, "CREATE VIEW "+view+" AS SELECT 1 AS n", "DROP VIEW IF EXISTS "+view))
		}
	}
	return usable
}

func createsTables(job warehouse.PreflightJob) bool {
	return job.Target || slices.ContainsFunc(job.Companions, func(req warehouse.PrepareRequest) bool { return req.Target })
}

func keepsHistory(job warehouse.PreflightJob) bool { return job.Table.History }

func (p *preflight) tableRights(ctx context.Context, s *session.Session, jobs []warehouse.PreflightJob) {
	for _, job := range jobs {
		if p.opts.CreateNothing {
			p.add(warehouse.Checked("nothing needs creating for "+job.Table.Name, p.mayCreate(job.PrepareRequest), ""))
		}
		b, rule := p.names.Books(job.Table.Name), job.Table.Rule.Traits()
		rights := []string{"SELECT", "INSERT"}
		if rule.Updates || job.Table.SoftDelete != "" {
			rights = append(rights, "UPDATE")
		}
		if job.Table.Rule.Replaces() || job.Table.Delete.Column != "" {
			rights = append(rights, "DELETE")
		}
		p.rightsOn(ctx, s, b.Target, len(job.Add) > 0, rights...)
		p.rightsOn(ctx, s, b.Work(b.HeadTable()), false, "SELECT", "UPDATE")
		for _, shared := range sqlgen.SharedTables() {
			p.rightsOn(ctx, s, b.Work(shared.Name), job.Migrate && len(shared.Added) > 0, "SELECT", "INSERT")
		}
		p.rightsOn(ctx, s, b.Work(sqlgen.RejectsTable), false, "UPDATE") // which closes them
		for _, companion := range job.Companions {
			if p.opts.CreateNothing {
				p.add(warehouse.Checked("nothing needs creating for "+companion.Table.Name, p.mayCreate(companion), ""))
			}
			p.rightsOn(ctx, s, b.Sibling(companion.Table.Name), false, "SELECT", "INSERT", "UPDATE", "DELETE")
		}
	}
}

// rightsOn passes over a table that is absent, since the role will own it.
func (p *preflight) rightsOn(ctx context.Context, s *session.Session, table string, alters bool, rights ...string) {
	if alters && !p.opts.CreateNothing {
		rights = append(rights, "OWNERSHIP")
	}
	tried := func(right string) bool {
		return slices.ContainsFunc(p.probes, func(known warehouse.Probe) bool { return known.Check == right+" ON TABLE "+table })
	}
	if rights = slices.DeleteFunc(rights, tried); len(rights) == 0 {
		return
	}
	columns, err := s.Query(ctx, "DESCRIBE TABLE "+table)
	if err != nil || len(columns) == 0 {
		if !errors.Is(err, books.ErrAbsent) {
			p.right("SELECT ON TABLE "+table, err)
		}
		return
	}
	first := dialect.Quote(columns[0].Text("name"))
	for _, right := range rights {
		err := s.Exec(ctx, map[string]string{
			"SELECT":    fmt.Sprintf("SELECT %s FROM %s WHERE FALSE", first, table),
			"INSERT":    fmt.Sprintf("INSERT INTO %s (%s) SELECT NULL WHERE FALSE", table, first),
			"UPDATE":    fmt.Sprintf("UPDATE %s SET %s = NULL WHERE FALSE", table, first),
			"DELETE":    fmt.Sprintf("DELETE FROM %s WHERE FALSE", table),
			"OWNERSHIP": fmt.Sprintf("ALTER TABLE %s ADD COLUMN IF NOT EXISTS %s %s", table, first, columns[0].Text("type")),
		}[right])
		switch {
		case session.WaitedForLock(err): // so it was allowed
			err = nil
		case right == "OWNERSHIP":
			p.add(warehouse.Checked(right+" ON TABLE "+table, err, "it lacks columns; have its owner add them, or GRANT OWNERSHIP ON TABLE "+
				table+" TO ROLE "+dialect.Quote(p.role)+" COPY CURRENT GRANTS;"))
			continue
		}
		p.right(right+" ON TABLE "+table, err)
	}
}

// stageRights reports whether parts can be staged. A default stage that is yet to be made gets a scratch twin.
func (p *preflight) stageRights(ctx context.Context, s *session.Session, jobs []warehouse.PreflightJob) bool {
	if p.parts.Kind != dialect.NamedStage {
		return true
	}
	stage := p.parts.Object
	_, err := s.Query(ctx, "LIST "+p.parts.Folder(p.scratch.names.Prefix).String())
	switch {
	case p.opts.Staging.Bucket != nil:
		return p.right("USAGE ON STAGE "+stage.String(), err)
	case errors.Is(err, books.ErrAbsent) && p.opts.Staging.Stage == "" && !p.opts.CreateNothing:
		p.scratch.parts.Object = p.scratch.names.WorkObject(defaultStage)
		return p.right("CREATE STAGE ON SCHEMA "+stage.Namespace(), s.Exec(ctx, p.scratch.createDefaultStage()))
	case err == nil:
		err = p.scratch.tryPut(ctx, s)
	}
	granted := p.right("READ, WRITE ON STAGE "+stage.String(), err)
	// With the bookkeeping, a run sends CREATE STAGE IF NOT EXISTS.
	if p.opts.Staging.Stage == "" && !p.opts.CreateNothing && slices.ContainsFunc(jobs, func(job warehouse.PreflightJob) bool { return job.Bookkeeping }) {
		p.right("CREATE STAGE ON SCHEMA "+stage.Namespace(), s.Exec(ctx, p.createDefaultStage()))
	}
	return granted
}

// sourceRights lists the files or reads the table of each in-place source.
func (p *preflight) sourceRights(ctx context.Context, jobs []warehouse.PreflightJob) {
	for _, job := range jobs {
		own, ok := job.Source.(source)
		if !ok || own.needs == "" {
			continue
		}
		err := own.read(ctx, "", func(warehouse.Batch) bool { return false })
		if step, ok := errors.AsType[needError](err); ok {
			own.needs = step.privilege
		}
		p.probes = append(p.probes, warehouse.Checked("read the source of "+job.Table.Name, err, p.grantIfDenied(own.needs, err)))
	}
}
