package snowflake

import (
	"context"
	"errors"
	"fmt"

	"github.com/lading-go/lading/internal/books"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/snowflake/internal/inplace"
	"github.com/lading-go/lading/snowflake/internal/session"
	"github.com/lading-go/lading/warehouse"
)

// FromTable implements [warehouse.TableReader]. The schema is named as in SQL, and the table as in a
// spec. Each run hashes the table's rows to see whether they have changed.
func (w *Warehouse) FromTable(schema, table string) warehouse.Source {
	from := w.names.Table(table)
	var nameErr error
	if schema != "" {
		from.Schema, nameErr = dialect.Identifier(schema)
	}
	return source{needs: "SELECT ON TABLE " + from.String(), read: func(ctx context.Context, _ string, yield func(warehouse.Batch) bool) error {
		if nameErr != nil {
			return invalid("source table", nameErr)
		}
		file, options := warehouse.File{ID: "table:" + from.Schema + "." + from.Name}, &inplace.Options{Unordered: true}
		err := session.Retry(ctx, func() error {
			record, err := w.recordOf(ctx, from, options)
			if err != nil {
				return err
			}
			options.Select = func([]inplace.File) []string {
				return []string{fmt.Sprintf("SELECT %s, NULL, %s\nFROM %s", dialect.Text(file.ID), record, from)}
			}
			rows, err := w.pool.Query(ctx, "SELECT COUNT(*) AS row_count, HASH_AGG(*) AS row_hash FROM "+from.String())
			for _, r := range rows {
				file.Version = r.Text("row_count") + "/" + r.Text("row_hash")
			}
			return err
		})
		if errors.Is(err, books.ErrAbsent) {
			return invalid("source table", err)
		}
		if file.InPlace = (inplace.File{Options: options, ID: file.ID, Path: file.ID}); err == nil {
			yield(warehouse.Batch{Files: []warehouse.File{file}})
		}
		return failed("read "+file.ID, err)
	}}
}

// recordOf returns SQL for a table's row as one record, and gives the options its fields.
func (w *Warehouse) recordOf(ctx context.Context, table dialect.Object, options *inplace.Options) (string, error) {
	columns, err := w.pool.Query(ctx, "DESCRIBE TABLE "+table.String())
	var members []string
	options.Fields = nil
	for _, c := range columns {
		if name := c.Text("name"); name != "VALUE" || c.Text("type") != "VARIANT" || options.Unordered { // an external table's whole record
			options.Fields = append(options.Fields, warehouse.Column{Name: w.specName(name), Type: dialect.SpecType(c.Text("type"))})
			members = append(members, dialect.Text(w.specName(name)), dialect.Quote(name))
		}
	}
	return dialect.Call("OBJECT_CONSTRUCT_KEEP_NULL", members...) + "::VARIANT", err
}
