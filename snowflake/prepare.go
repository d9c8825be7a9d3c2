package snowflake

import (
	"cmp"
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
	for _, widening := range req.Widen {
		create = append(create, w.widener(nil, req).DDL(widening)...)
	}
	return append(schemas, create...), nil
}

func (w *Warehouse) mayCreate(req warehouse.PrepareRequest) error {
	const advice = "and CreateNothing is set; have an administrator "
	switch {
	case !w.opts.CreateNothing:
	case req.Migrate:
		return errors.New("its bookkeeping is of an earlier format, " + advice + "run: " + strings.Join(migrate(w.names.Books(req.Table.Name)), "; "))
	case req.Bookkeeping:
		return errors.New("its bookkeeping is absent or not granted to this role, " + advice + "run the plan's DDL")
	case req.Target:
		return errors.New("the table is absent or not granted to this role, " + advice + "run the plan's DDL")
	case len(req.Add) > 0:
		b := w.names.Data(req.Table.Name)
		return cmp.Or(b.CheckTypes(req), errors.New("it lacks columns, "+advice+"run: "+strings.Join(addColumns(b, b.Target, req.Add...), "; ")))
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
func (w *Warehouse) createStatements(req warehouse.PrepareRequest) (all []string, _ error) {
	shared, b := w.names.Books(req.Table.Name), w.names.Data(req.Table.Name)
	if err := b.CheckTypes(req); err != nil {
		return nil, err
	}
	if req.Migrate {
		all = migrate(shared)
	}
	if req.Bookkeeping {
		all = append(all, w.createBookkeeping(shared)...)
	}
	if req.Landing {
		all = append(all, createLanding(b, req.Work))
	}
	if req.Target {
		cluster, err := w.clusterBy(b, req.Table)
		if err != nil {
			return nil, err
		}
		create := "CREATE TABLE IF NOT EXISTS " + b.Target + " " + b.Definitions(req.Table.TargetColumns(), req.Table.Keys)
		all = append(all, dialect.Lines(create, cluster, dialect.NoCollation, dialect.Option("COMMENT", req.Table.Description)))
	}
	all = append(all, addColumns(b, b.Target, req.Add...)...)
	if req.View != nil {
		all = append(all, dialect.Lines("CREATE OR REPLACE VIEW "+b.Sibling(req.View.Name)+" COPY GRANTS AS", b.HistoryView(*req.View)))
	}
	return append(all, setComments(b, req.Comments)...), nil
}

// createBookkeeping ends with the head, whose presence tells later runs that the rest is there.
func (w *Warehouse) createBookkeeping(b sqlgen.Builder) (statements []string) {
	if w.opts.Staging.Stage == "" {
		statements = append(statements, w.createDefaultStage())
	}
	for _, shared := range sqlgen.SharedTables() {
		statements = append(statements, createShared(b, shared))
	}
	return append(statements, b.CreateHead())
}

func createShared(b sqlgen.Builder, table sqlgen.SharedTable) string {
	return dialect.Lines("CREATE TABLE IF NOT EXISTS "+b.Work(table.Name)+" "+b.Definitions(table.Columns, nil), dialect.NoCollation)
}

// createLanding makes a transient table: a temporary one would belong to one session, and a
// permanent one would be billed for a week after it is dropped.
func createLanding(b sqlgen.Builder, work warehouse.Work) string {
	create := "CREATE TRANSIENT TABLE IF NOT EXISTS " + b.Work(sqlgen.LandingTable(work.Commit)) + " " + b.Definitions(work.LandingColumns(), nil)
	return dialect.Lines(create, "DATA_RETENTION_TIME_IN_DAYS = 0", dialect.NoCollation)
}

func (w *Warehouse) clusterBy(b sqlgen.Builder, table warehouse.Table) (string, error) {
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

func migrate(b sqlgen.Builder) (all []string) {
	for _, table := range sqlgen.SharedTables() {
		if table.New {
			all = append(all, strings.ReplaceAll(createShared(b, table), "\n", " ")) // a message may quote it
		}
	}
	for _, table := range sqlgen.Migration() {
		all = append(all, addColumns(b, b.Work(table.Name), table.Added...)...)
	}
	return all
}

func addColumns(b sqlgen.Builder, table string, columns ...warehouse.Column) []string {
	return each.Map(columns, func(c warehouse.Column) string {
		var clauses []string
		if c.Type == warehouse.String {
			clauses = append(clauses, "COLLATE ''")
		}
		return "ALTER TABLE " + table + " ADD COLUMN IF NOT EXISTS " + b.Definition(c, clauses...)
	})
}
