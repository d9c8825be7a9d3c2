package snowflake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/snowflake/internal/session"
	"github.com/lading-go/lading/warehouse"
)

// InferColumns returns the columns that INFER_SCHEMA finds in files, ready for a table spec. Read
// them before use: Snowflake sizes numbers to its sample, takes money for floats, and reports every
// timestamp as a datetime.
func (w *Warehouse) InferColumns(ctx context.Context, files Files, format Format) ([]warehouse.Column, error) {
	var setUp []string
	options, err := w.formatOptions(format, format.namesFields())
	if err != nil {
		return nil, invalid("inference", err)
	}
	formatName, _ := w.names.Object(format.Name) // it has been checked
	if format.Name == "" {                       // INFER_SCHEMA takes only a named format
		formatName = w.names.WorkObject("_lading_format_" + scratchSuffix())
		setUp = []string{useSchema(formatName), dialect.Create("TEMPORARY FILE FORMAT", formatName, true) + "\n  " + options}
	}
	inference, err := w.inferSchema(files, format.kind(), formatName, false)
	if err != nil {
		return nil, invalid("inference", err)
	}
	var rows []session.Row
	err = w.pool.Private(ctx, func(s *session.Session) error {
		if err := w.define(ctx, s, setUp...); err != nil {
			return err
		}
		if rows, err = s.Query(ctx, "SELECT * FROM "+inference); err == nil && len(rows) == 0 {
			return errors.New("there are no files with fields there")
		}
		return err
	})
	slices.SortFunc(rows, func(a, b session.Row) int { return cmp.Compare(a.Number("order_id"), b.Number("order_id")) })
	columns := each.Map(rows, func(r session.Row) warehouse.Column {
		return inferredColumn(r.Text("column_name"), r.Text("type"), format)
	})
	return columns, failed("infer the columns of "+files.From, err)
}

func inferredColumn(field, native string, format Format) warehouse.Column {
	c := warehouse.Column{Name: names.Snake(field), Type: cmp.Or(dialect.SpecType(native), warehouse.String)}
	if native == "ARRAY" || native == "OBJECT" {
		c.Type = warehouse.JSON
	}
	if precision, scale, ok := c.Type.Decimal(); ok && scale == 0 && precision < dialect.Int64Digits {
		c.Type = warehouse.Int64
	}
	if !strings.EqualFold(c.Name, field) && (format.kind() != CSV || format.namesFields()) {
		c.Field = field
	}
	return c
}

// scratchSuffix keeps a temporary object's name from hiding that of any other.
func scratchSuffix() string { return string(warehouse.NewCommitID(time.Now())) }

func (w *Warehouse) inferSchema(files Files, kind FileKind, format dialect.Object, ignoreCase bool) (string, error) {
	from, err := w.folderOf(files)
	switch {
	case err != nil:
		return "", err
	case from.Kind == dialect.BucketURL || from.Kind == dialect.TableStage:
		return "", errors.New("INFER_SCHEMA reads only from a named stage or the user's")
	case files.Pattern != "" || len(files.Names) > dialect.MaxFiles:
		return "", errors.New("INFER_SCHEMA takes no Pattern, and at most 1,000 Names")
	case kind == XML:
		return "", errors.New("INFER_SCHEMA does not read XML")
	}
	arguments := []string{"LOCATION => " + from.String(), "FILE_FORMAT => " + dialect.Text(format.String()), "IGNORE_CASE => " + dialect.Bool(ignoreCase)}
	if len(files.Names) > 0 {
		arguments = append(arguments, "FILES => ("+dialect.Texts(files.Names)+")")
	}
	return "TABLE(" + dialect.Call("INFER_SCHEMA", arguments...) + ")", nil
}

// An InferredTable is a table whose columns Snowflake infers from files, in their order there.
type InferredTable struct {
	Name  string
	Files Files

	// Format names a [NamedFormat].
	Format string
}

func (t InferredTable) statements(w *Warehouse) ([]string, error) {
	format, formatErr := w.names.Object(t.Format)
	inference, err := w.inferSchema(t.Files, "", format, !w.opts.KeepCase)
	if t.Name == "" {
		err = errors.New("its Name is missing")
	}
	statement := fmt.Sprintf("%s\nUSING TEMPLATE (\n  SELECT ARRAY_AGG(OBJECT_CONSTRUCT(*)) WITHIN GROUP (ORDER BY ORDER_ID)\n  FROM %s\n)",
		dialect.Create("TABLE", w.names.Table(t.Name), false), inference)
	return []string{statement}, invalid("table "+t.Name, cmp.Or(formatErr, err))
}
