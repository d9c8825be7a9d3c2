package bigquery

import (
	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

func (w *Warehouse) createDataset(name, location string) string {
	return "CREATE SCHEMA IF NOT EXISTS " + dialect.Ident(w.opts.Project+"."+name) + " OPTIONS (location = " + dialect.Text(location) + ")"
}

// A bookTable is a bookkeeping table and the statement that creates it.
type bookTable struct {
	sqlgen.SharedTable
	create string
}

// bookTables ends with the head, which is built from the commits and shows that the rest is there.
func bookTables(b sqlgen.Builder) []bookTable {
	var tables []bookTable
	for _, shared := range sqlgen.SharedTables() {
		cluster := []string{"table_name", "stream_name"}
		if shared.Name == sqlgen.FilesTable {
			cluster = append(cluster, "file_id")
		}
		create := "CREATE TABLE IF NOT EXISTS " + b.Work(shared.Name) + " " + b.Definitions(shared.Columns, nil)
		tables = append(tables, bookTable{shared, create + "\nCLUSTER BY " + b.Idents("", cluster...)})
	}
	return append(tables, bookTable{sqlgen.SharedTable{Name: b.HeadTable()}, b.CreateHead()})
}

// keepForever undoes the expiry that a new table inherits from its dataset.
func keepForever(b sqlgen.Builder, name string) string {
	return "ALTER TABLE " + b.Work(name) + " SET OPTIONS (expiration_timestamp = NULL)"
}

func createLanding(b sqlgen.Builder, work warehouse.Work) string {
	return "CREATE TABLE IF NOT EXISTS " + b.Work(sqlgen.LandingTable(work.Commit)) + " " + b.Definitions(work.LandingColumns(), nil) + "\n" + dialect.Expires
}

// addColumns is one statement, because each counts against the table's rate of operations.
func addColumns(b sqlgen.Builder, table string, columns ...warehouse.Column) string {
	return "ALTER TABLE " + table + each.Join(columns, ",", func(c warehouse.Column) string { return "\n  ADD COLUMN IF NOT EXISTS " + b.Definition(c) })
}
