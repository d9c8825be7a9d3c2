package warehousetest

import (
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/warehouse"
)

// comments returns those of a table by column, with its own under the empty name.
func (s *suite) comments(table string) map[string]string {
	s.Helper()
	description := answer(s, s.Warehouse.Describe, warehouse.DescribeRequest{Table: table, Comment: true})
	comments := map[string]string{"": description.Comment}
	for _, c := range description.Columns {
		comments[c.Name] = c.Comment
	}
	return comments
}

func descriptions(s *suite) {
	const awkward = "It's \"größe\" \\n {x} %s `y`;\n-- and a second line"
	table := spec("id:int64 v:string gone:timestamp", warehouse.Upsert, "id")
	table.Description, table.SoftDelete = awkward, "gone"
	table.Columns[0].Description, table.Columns[2].Description = awkward, "When it went"
	table.Children = []warehouse.Child{{Name: "items", Each: "lines", Description: "Lines", Columns: []warehouse.Column{{Name: "sku", Type: warehouse.String, Description: "Stock unit"}}}}
	job := s.newJob(table, `{"id":1,"v":"a","lines":[{"sku":"x"}]}`)
	s.run(job, counts{Inserted: 1})
	require.Equal(s, map[string]string{"": awkward, "id": awkward, "v": "", "gone": "When it went"}, s.comments("t"))
	require.Equal(s, map[string]string{"": "Lines", "id": "", "position": "", "sku": "Stock unit"}, s.comments("items"))

	// A change needs no new input, and a description that is taken out leaves its comment.
	longest := strings.Repeat("é", 1024)
	job.Table.Description, job.Table.Children[0].Description = "Orders", awkward
	job.Table.Columns[0].Description, job.Table.Columns[1].Description = "", longest
	require.Zero(s, s.run(job, counts{}).Commits)
	require.Equal(s, map[string]string{"": "Orders", "id": awkward, "v": longest, "gone": "When it went"}, s.comments("t"))
	require.Equal(s, awkward, s.comments("items")[""])

	job.Table.Columns = append(job.Table.Columns, warehouse.Column{Name: "n", Type: warehouse.Int64, Description: "New"})
	s.load(job.Table, `{"id":2,"v":"b","n":1,"lines":[]}`, counts{Inserted: 1})
	require.Equal(s, "New", s.comments("t")["n"])

	job.Table.Columns[1].Description += "é"
	s.refused(job, warehouse.ErrInvalidSpec, "1024 characters")
}
