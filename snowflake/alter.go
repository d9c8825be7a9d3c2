package snowflake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/internal/widen"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/snowflake/internal/session"
	"github.com/lading-go/lading/warehouse"
)

// widen keeps to one session, since another may miss its latest statement, or the commit that it waited for.
// The session is private, and so commits each statement whatever the host has set.
func (w *Warehouse) widen(ctx context.Context, req warehouse.PrepareRequest) error {
	if !req.Restore && len(req.Widen) == 0 {
		return nil
	}
	return w.pool.Private(ctx, func(s *session.Session) error { return w.widener(s, req).Prepare(ctx, req) })
}

// widener needs no session to show its statements.
func (w *Warehouse) widener(s *session.Session, req warehouse.PrepareRequest) widen.Table {
	table, b := w.names.Table(req.Table.Name), w.names.Books(cmp.Or(req.Owner, req.Table.Name))
	b.Target, b.Dialect = table.String(), dialect.Dialect{KeepCase: true}
	return widen.Table{
		SQL: b, Stored: w.names.Stored, InPlace: widensInPlace,
		Add:     func(c warehouse.Column) string { return addColumns(b, b.Target, c)[0] },
		Cast:    func(expr string, to warehouse.Type) string { return "CAST(" + expr + " AS " + b.Native(to) + ")" },
		Columns: func(ctx context.Context) ([]warehouse.StoredColumn, error) { return storedColumns(ctx, s.Query, table) },
		Query:   s.Named,
		Exec:    func(ctx context.Context, statement string) error { return s.Exec(ctx, statement) },
	}
}

// widensInPlace holds for longer text, and for more precision at the same scale.
func widensInPlace(w warehouse.Widening) bool {
	_, was, _ := w.From.Type.Decimal()
	_, scale, isDecimal := w.To.Decimal()
	return w.IsTotal() && (w.From.ShortText || isDecimal && scale == was)
}

// Obstacle implements [warehouse.Alterer].
func (w *Warehouse) Obstacle(ctx context.Context, table string, widening warehouse.Widening) (string, error) {
	if w.opts.CreateNothing {
		return "CreateNothing is set", nil
	}
	if widensInPlace(widening) {
		return "", nil
	}
	for _, find := range []func(context.Context, dialect.Object, string) (string, error){w.findSetting, w.findPolicy, w.findInDDL, w.findClustering} {
		lost, err := find(ctx, w.names.Table(table), w.names.Stored(widening.From.Name))
		if err != nil {
			return "", failed("look at "+table, err)
		}
		if lost != "" {
			return "Snowflake needs a copy of the column for that, which cannot keep " + lost, nil
		}
	}
	var misfit string
	err := w.pool.Pooled(ctx, func(s *session.Session) (err error) {
		misfit, err = w.widener(s, warehouse.PrepareRequest{Work: warehouse.Work{Table: warehouse.Table{Name: table}}}).Misfit(ctx, widening)
		return err
	})
	return misfit, failed("look at "+table, err)
}

func (w *Warehouse) findSetting(ctx context.Context, table dialect.Object, column string) (string, error) {
	rows, err := w.pool.Query(ctx, "DESCRIBE TABLE "+table.String())
	for _, r := range rows {
		switch {
		case r.Text("name") != column:
		case r.Text("policy name") != "":
			return "its masking policy " + r.Text("policy name"), err
		case r.Text("default") != "":
			return "its default", err
		case r.Text("primary key") == "Y" || r.Text("unique key") == "Y":
			return "its key constraint", err
		}
	}
	return "", err
}

// findPolicy also finds those that come with a tag, and those of the whole table, which could hide rows from
// the copy. It sees only the policies that the role may apply.
func (w *Warehouse) findPolicy(ctx context.Context, table dialect.Object, column string) (string, error) {
	rows, err := w.pool.Query(ctx, fmt.Sprintf("SELECT * FROM TABLE(%s.INFORMATION_SCHEMA.POLICY_REFERENCES(REF_ENTITY_NAME => %s, REF_ENTITY_DOMAIN => 'TABLE'))",
		dialect.Quote(table.Database), dialect.Text(table.String())))
	if session.Denied(err) || session.Unsupported(err) {
		return "", nil
	}
	for _, r := range rows {
		if on := r.Text("ref_column_name"); on == "" || on == column || mentions(r.Text("ref_arg_column_names"), column) {
			return "the " + strings.ToLower(strings.ReplaceAll(r.Text("policy_kind"), "_", " ")) + " " + r.Text("policy_name"), err
		}
	}
	return "", err
}

var (
	tablePolicy   = regexp.MustCompile(`WITH ((?:ROW ACCESS|AGGREGATION|JOIN) POLICY)`)
	tableTag      = regexp.MustCompile(`(?m)^[^\t].*WITH TAG`)
	columnSetting = regexp.MustCompile(`WITH ((?:MASKING|PROJECTION) POLICY|TAG)`)
	columnLine    = regexp.MustCompile(`(?m)^\t("(?:[^"]|"")+"|\S+) (.*)$`)
)

// findInDDL finds policies and tags that the role may not see, since the DDL still marks their places.
func (w *Warehouse) findInDDL(ctx context.Context, table dialect.Object, column string) (string, error) {
	rows, err := w.pool.Query(ctx, "SELECT "+dialect.Call("GET_DDL", "'TABLE'", dialect.Text(table.String())))
	if err != nil || len(rows) != 1 {
		return "", cmp.Or(err, errors.New("GET_DDL gave no answer"))
	}
	ddl := rows[0].Cells[0]
	if policy := tablePolicy.FindStringSubmatch(ddl); policy != nil {
		return "the table's " + strings.ToLower(policy[1]), nil
	}
	if tableTag.MatchString(ddl) {
		return "values that a masking policy may hide through a tag on the table", nil
	}
	for _, line := range columnLine.FindAllStringSubmatch(ddl, -1) {
		if setting := columnSetting.FindStringSubmatch(line[2]); setting != nil && (line[1] == column || line[1] == dialect.Quote(column)) {
			return "its " + strings.ToLower(setting[1]), nil
		}
	}
	return "", nil
}

func (w *Warehouse) findClustering(ctx context.Context, table dialect.Object, column string) (string, error) {
	shown, err := w.showTable(ctx, table)
	if mentions(shown.Text("cluster_by"), column) {
		return "its place in the clustering key, so drop that key first", err
	}
	return "", err
}

// mentions reports whether a list or an expression names a column, in quotes or not.
func mentions(text, column string) bool {
	return regexp.MustCompile(`(?i)(^|[^\w$])` + regexp.QuoteMeta(strings.ReplaceAll(column, `"`, `""`)) + `($|[^\w$(])`).MatchString(text)
}

func setComments(b sqlgen.Builder, comments []warehouse.Comment) []string {
	return each.Map(comments, func(c warehouse.Comment) string {
		if c.Column == "" {
			return "ALTER TABLE " + b.Target + " SET COMMENT = " + dialect.Text(c.Text)
		}
		return "ALTER TABLE " + b.Target + " ALTER COLUMN " + b.Ident(c.Column) + " COMMENT " + dialect.Text(c.Text)
	})
}
