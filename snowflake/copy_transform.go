package snowflake

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/warehouse"
)

// MetadataColumns returns five columns that say where a row came from: stg_batch_id,
// stg_create_time, stg_source_system, stg_source_entity and stg_file_name. They suit a table spec
// and [Copy.Transform] alike.
func MetadataColumns(system, entity string) []warehouse.Column {
	return []warehouse.Column{
		{Name: "stg_batch_id", Type: warehouse.String, Fill: warehouse.BatchID},
		{Name: "stg_create_time", Type: warehouse.Timestamp, Fill: warehouse.LoadTime},
		{Name: "stg_source_system", Type: warehouse.String, Fill: warehouse.Constant, Value: system},
		{Name: "stg_source_entity", Type: warehouse.String, Fill: warehouse.Constant, Value: entity},
		{Name: "stg_file_name", Type: warehouse.String, Fill: warehouse.FileName},
	}
}

// selectList returns an expression for each column of the transform.
func (c Copy) selectList() ([]string, error) {
	if err := dialect.CheckExpressions(c.Expressions, c.Transform); err != nil {
		return nil, err
	}
	values := make([]string, len(c.Transform))
	for i, column := range c.Transform {
		var err error
		switch expression, given := c.Expressions[column.Name]; {
		case given:
			values[i] = expression
		case column.Fill != "":
			values[i], err = c.fill(column)
		default:
			values[i], err = c.Format.fromFile(c.Transform, i, inCopy())
		}
		if err != nil {
			return nil, inColumn(column, err)
		}
	}
	return values, nil
}

func (c Copy) fill(column warehouse.Column) (string, error) {
	switch column.Fill {
	case warehouse.LoadTime:
		return dialect.InUTC("METADATA$START_SCAN_TIME"), nil // in a pipe, CURRENT_TIMESTAMP can be hours early
	case warehouse.FileName:
		return "METADATA$FILENAME", nil
	case warehouse.LineNumber:
		return "METADATA$FILE_ROW_NUMBER", nil
	case warehouse.Constant:
		text, err := binding.Want{Column: column}.FillText(binding.Origin{File: "the Transform"})
		value, typeErr := Format{}.fromText(dialect.Text(text), column.Type)
		return value, cmp.Or(err, typeErr)
	case warehouse.BatchID:
		if c.BatchID == "" {
			return "", errors.New("its fill needs the Copy's BatchID")
		}
		return cast(dialect.Text(c.BatchID), column.Type)
	case warehouse.PathPart:
		return pathPartSQL(column)
	default:
		return "", fmt.Errorf("unknown fill %q", column.Fill)
	}
}

// pathPartSQL picks the first match, and joins its groups with hyphens.
func pathPartSQL(column warehouse.Column) (string, error) {
	pattern, err := regexp.Compile(column.Pattern)
	if err != nil {
		return "", err
	}
	var groups []string
	for i := range pattern.NumSubexp() {
		groups = append(groups, fmt.Sprintf(`\%d`, i+1))
	}
	part := dialect.Call("REGEXP_SUBSTR", "METADATA$FILENAME", dialect.Text(column.Pattern))
	if len(groups) > 0 {
		part = dialect.Call("REGEXP_REPLACE", part, dialect.Text(column.Pattern), dialect.Text(strings.Join(groups, "-")))
	}
	// Left to itself, Snowflake would take 20230829 for seconds since 1970.
	return Format{DateFormat: "YYYY-MM-DD"}.fromText(part, column.Type)
}
