package snowflake

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/books"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/snowflake/internal/session"
	"github.com/lading-go/lading/warehouse"
)

// Prepare implements [warehouse.Warehouse].
func (w *Warehouse) Prepare(ctx context.Context, req warehouse.PrepareRequest) error {
	step := "prepare " + req.Table.Name
	if err := w.mayCreate(req); err != nil {
		return failed(step, err)
	}
	if w.opts.CreateNothing { // the plan's DDL has them
		req.View, req.Comments = nil, nil
	}
	statements, err := w.createStatements(req)
	if err != nil {
		return err
	}
	err = w.pool.Pooled(ctx, func(s *session.Session) error {
		if req.Bookkeeping {
			if err := w.createSchemas(ctx, s); err != nil {
				return err
			}
		}
		return s.Exec(ctx, statements...)
	})
	if err == nil {
		err = w.widen(ctx, req)
	}
	return failed(step, err)
}

// DDL implements [warehouse.Alterer].
func (w *Warehouse) DDL(req warehouse.PrepareRequest) ([]string, error) {
	var schemas []string
	if req.Bookkeeping {
		schemas = each.Map(w.schemas(), w.createSchema)
	}
	create, err := w.createStatements(req)
	if err != nil {
		return nil, err
	}
	widen, err := w.widener(nil, req).DDL(req.Widen)
	return slices.Concat(schemas, create, widen), err
}

func (w *Warehouse) mayCreate(req warehouse.PrepareRequest) error {
	const advice = "and CreateNothing is set; have an administrator "
	switch {
	case !w.opts.CreateNothing:
	case req.Migrate:
		statements, err := w.migrate(req)
		return errors.Join(err, errors.New("its bookkeeping is of an earlier format, "+advice+"run: "+strings.Join(statements, "; ")))
	case req.Bookkeeping:
		return errors.New("its bookkeeping is absent or not granted to this role, " + advice + "run the plan's DDL")
	case req.Target:
		return errors.New("the table is absent or not granted to this role, " + advice + "run the plan's DDL")
	case len(req.Add) > 0:
		statements, err := w.addColumns(req)
		return errors.Join(err, errors.New("it lacks columns, "+advice+"run: "+strings.Join(statements, "; ")))
	}
	return nil
}

func (w *Warehouse) schemas() []string { return slices.Compact([]string{w.names.Schema, w.names.Work}) }

// createSchemas looks first, because even CREATE SCHEMA IF NOT EXISTS needs the privilege to create one.
func (w *Warehouse) createSchemas(ctx context.Context, s *session.Session) error {
	for _, schema := range w.schemas() {
		exists, err := w.schemaExists(ctx, s, schema)
		if err == nil && !exists {
			s.Discard() // the new schema becomes its current one
			err = s.Exec(ctx, w.createSchema(schema))
		}
		if err != nil {
			return fmt.Errorf("schema %s: %w", schema, err)
		}
	}
	return nil
}

func (w *Warehouse) schemaExists(ctx context.Context, s *session.Session, schema string) (bool, error) {
	found, err := s.Query(ctx, w.showSchema(schema))
	return slices.ContainsFunc(found, func(r session.Row) bool { return r.Text("name") == schema }), err
}

// useSchema gives a private session the schema of an object. Snowflake is reported to need a current
// schema for a temporary stage, even one whose name is qualified.
func useSchema(of dialect.Object) string { return "USE SCHEMA " + of.Namespace() }

// reachURL readies a private session for a COPY from or to a URL, which makes a temporary stage. It
// keeps a schema that the host chose, since the user's own SQL may rely on that.
func (w *Warehouse) reachURL(ctx context.Context, s *session.Session, location string) error {
	if l, _ := w.names.Location(location); l.Kind != dialect.BucketURL {
		return nil
	}
	rows, err := s.Query(ctx, "SELECT CURRENT_SCHEMA() AS name")
	if len(rows) == 1 && rows[0].Text("name") == "" {
		return w.define(ctx, s, useSchema(w.names.Table("")))
	}
	return err
}

// define creates objects that may be wanted before any commit has created their schema.
func (w *Warehouse) define(ctx context.Context, s *session.Session, statements ...string) error {
	err := s.Exec(ctx, statements...)
	if (errors.Is(err, books.ErrAbsent) || session.NothingToShow(err)) && !w.opts.CreateNothing {
		if err = w.createSchemas(ctx, s); err == nil {
			err = s.Exec(ctx, statements...)
		}
	}
	return err
}

func (w *Warehouse) showSchema(schema string) string {
	return "SHOW TERSE SCHEMAS IN DATABASE " + dialect.Quote(w.names.Database) + " STARTS WITH " + dialect.Text(schema)
}

func (w *Warehouse) createSchema(schema string) string {
	return "CREATE SCHEMA IF NOT EXISTS " + dialect.Quote(w.names.Database) + "." + dialect.Quote(schema)
}

// createStatements returns the DDL of a request, apart from the schemas.
func (w *Warehouse) createStatements(req warehouse.PrepareRequest) ([]string, error) {
	var all []string
	for _, part := range []struct {
		wanted bool
		build  func(warehouse.PrepareRequest) ([]string, error)
	}{
		{req.Migrate, w.migrate}, {req.Bookkeeping, w.createBookkeeping},
		{req.Landing, w.createLanding}, {req.Target, w.createTarget}, {len(req.Add) > 0, w.addColumns}, {req.View != nil, w.historyView},
		{len(req.Comments) > 0, w.setComments},
	} {
		if part.wanted {
			statements, err := part.build(req)
			if err != nil {
				return nil, err
			}
			all = append(all, statements...)
		}
	}
	return all, nil
}

// createBookkeeping ends with the head, whose presence tells later runs that the rest is there.
func (w *Warehouse) createBookkeeping(req warehouse.PrepareRequest) ([]string, error) {
	var statements []string
	if w.opts.Staging.Stage == "" {
		statements = append(statements, w.createDefaultStage())
	}
	b := w.names.Books(req.Table.Name)
	for _, shared := range sqlgen.SharedTables() {
		statements = append(statements, createShared(b, shared))
	}
	return append(statements, dialect.Lines("CREATE TABLE IF NOT EXISTS "+b.Work(b.HeadTable())+" AS", b.HeadRow())), nil
}

func createShared(b sqlgen.Builder, table sqlgen.SharedTable) string {
	columns, _ := b.Definitions(table.Columns, nil) // they are all of plain types
	return dialect.Lines("CREATE TABLE IF NOT EXISTS "+b.Work(table.Name)+" "+columns, dialect.NoCollation)
}

// createLanding makes a transient table: a temporary one would belong to one session, and a
// permanent one would be billed for a week after it is dropped.
func (w *Warehouse) createLanding(req warehouse.PrepareRequest) ([]string, error) {
	columns, err := w.names.Data(req.Table.Name).Definitions(req.LandingColumns(), nil)
	create := "CREATE TRANSIENT TABLE IF NOT EXISTS " + w.names.Landing(req.Commit).String() + " " + columns
	return []string{dialect.Lines(create, "DATA_RETENTION_TIME_IN_DAYS = 0", dialect.NoCollation)}, err
}

func (w *Warehouse) createTarget(req warehouse.PrepareRequest) ([]string, error) {
	b := w.names.Data(req.Table.Name)
	columns, err := b.Definitions(req.Table.TargetColumns(), req.Table.Keys)
	if err != nil {
		return nil, err
	}
	cluster, err := w.clusterBy(req.Table)
	comment := ""
	if req.Table.Description != "" {
		comment = "COMMENT = " + dialect.Text(req.Table.Description)
	}
	return []string{dialect.Lines("CREATE TABLE IF NOT EXISTS "+b.Target+" "+columns, cluster, dialect.NoCollation, comment)}, err
}

func (w *Warehouse) clusterBy(table warehouse.Table) (string, error) {
	b := w.names.Data(table.Name)
	var terms []string
	cluster := names.ByTable(w.opts.Layouts, table.Name).Cluster
	if cluster == nil {
		cluster = table.Layout.Cluster
	}
	for _, name := range cluster {
		i := names.Find(sqlgen.ColumnNames(table.Columns), name)
		if i < 0 || table.Columns[i].Type == warehouse.JSON {
			return "", invalid("options", fmt.Errorf("Layout.Cluster names %q, which is not a column of %s or is json", name, table.Name))
		}
		// A moment has too many distinct values to cluster on, so its day stands for it.
		terms = append(terms, b.Period(b.Ident(table.Columns[i].Name), table.Columns[i].Type, warehouse.Grain{}))
	}
	if len(terms) == 0 {
		return "", nil
	}
	return "CLUSTER BY (" + strings.Join(terms, ", ") + ")", nil
}

func (w *Warehouse) addColumns(req warehouse.PrepareRequest) ([]string, error) {
	b := w.names.Data(req.Table.Name)
	return alterAdd(b, b.Target, req.Add)
}

func (w *Warehouse) migrate(req warehouse.PrepareRequest) (all []string, _ error) {
	b := w.names.Books(req.Table.Name)
	for _, table := range sqlgen.SharedTables() {
		if table.New {
			all = append(all, strings.ReplaceAll(createShared(b, table), "\n", " ")) // a message may quote it
		}
	}
	for _, table := range sqlgen.Migration() {
		statements, err := alterAdd(b, b.Work(table.Name), table.Added)
		if all = append(all, statements...); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func alterAdd(b sqlgen.Builder, table string, columns []warehouse.Column) (statements []string, _ error) {
	for _, c := range columns {
		var clauses []string
		if c.Type == warehouse.String {
			clauses = append(clauses, "COLLATE ''")
		}
		definition, err := b.Definition(c, clauses...)
		if err != nil {
			return nil, err
		}
		statements = append(statements, "ALTER TABLE "+table+" ADD COLUMN IF NOT EXISTS "+definition)
	}
	return statements, nil
}
