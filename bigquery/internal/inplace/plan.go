package inplace

import (
	"context"

	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/warehouse"
)

// Plan returns the statements of Load. It takes JSON members to be spelt as the spec spells them.
func (c Commit) Plan(ctx context.Context, batches []warehouse.Batch) (statements []string, _ error) {
	tables, err := c.tables(ctx, batches)
	if err != nil {
		return nil, err
	}
	for _, t := range tables {
		insert := "-- Insert its rows into the landing table, converted from the types that BigQuery finds in the files."
		if t.table == nil {
			statements = append(statements, t.load())
		}
		if t.format.Kind == JSONLines {
			statements, err = append(statements, t.membersQuery()), t.bind(binding.ByRecord, binding.New(c.Table).WantedFields())
		}
		if err == nil && t.columns != nil {
			insert, err = t.insert()
		}
		if statements = append(statements, insert); err != nil {
			return nil, err
		}
		if t.table == nil {
			statements = append(statements, "-- Delete "+t.name+".")
		}
	}
	survey, err := c.Books.SQL.Survey(c.Work)
	return append(statements, survey), err
}
