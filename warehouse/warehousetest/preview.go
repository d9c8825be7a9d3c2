package warehousetest

import (
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/warehouse"
)

// standing returns all that a preview must leave as it is.
func (s *suite) standing(tables ...string) (all []any) {
	for _, name := range tables {
		description := s.describe(name)
		table := warehouse.Table{Name: name}
		for _, c := range description.Columns {
			table.Columns = append(table.Columns, warehouse.Column{Name: c.Name, Type: c.Type})
		}
		if all = append(all, description, s.state(name, loader.DefaultStream)); description.Exists {
			all = append(all, s.rows(table))
		}
	}
	return all
}

// foretold previews a job and then runs it, and checks that the two agree.
func (s *suite) foretold(job loader.Job, tables ...string) (loader.PreviewResult, error) {
	s.Helper()
	before := s.standing(tables...)
	preview, refusal := loader.Preview(s.Context(), s.Warehouse, job)
	require.Equal(s, before, s.standing(tables...))
	s.requireNoLeftovers()

	result, err := s.try(job)
	if err == nil {
		require.NoError(s, refusal)
	} else {
		require.EqualError(s, refusal, err.Error())
	}
	require.Equal(s, []any{result.Counts, result.Commits, result.Notices, result.Rejects}, []any{preview.Counts, preview.Commits, preview.Notices, preview.Rejects})
	return preview, refusal
}

func preview(s *suite) {
	optional[warehouse.Rehearser](s)
	table, tables := warehouse.Table{Name: "t", Keys: []string{"id"}, History: true}, []string{"t", "t_changes"}
	files := []warehouse.File{file("1.csv", "id,n\n1,1\n2,2\n")}
	told, err := s.foretold(s.job(table, source(files...)), tables...)
	require.NoError(s, err)
	require.Contains(s, strings.Join(told.DDL, "\n"), "CREATE TABLE")

	// Each commit sees those before it, and the DDL that they need.
	files = append(files, file("2.csv", "id,n\n2,2.5\n3,x\n"), file("3.csv", "id,n,extra\n2,2.5,\n4,4,a\n"))
	job := s.job(table, source(files...))
	job.MaxRejects, job.Options.CommitFiles = 1, 1
	told, err = s.foretold(job, tables...)
	require.NoError(s, err)
	require.Equal(s, counts{Read: 4, Inserted: 1, Updated: 1, Unchanged: 1, Rejected: 1}, told.Counts)
	require.Equal(s, []string{"2.csv", "3.csv"}, told.NewFiles)
	require.Regexp(s, `(?s)(DECIMAL|NUMBER|NUMERIC)\(38, ?9\).*ADD COLUMN IF NOT EXISTS .(extra|EXTRA)`, strings.Join(told.DDL, "\n"))
	require.NotContains(s, strings.ToLower(strings.Join(told.DDL, "\n")), "_lading_landing")

	told, _ = s.foretold(job, tables...)
	require.Equal(s, loader.PreviewResult{Result: told.Result, NewFiles: []string{}, DDL: []string{}}, told)

	table.Conflicts = warehouse.RefuseConflicts
	_, err = s.foretold(s.newJob(table, "id,n,extra\n5,1,a\n5,2,a\n"), tables...)
	require.ErrorIs(s, err, loader.ErrRowsDiffer)
}

func previewInPlace(s *suite) {
	optional[warehouse.Rehearser](s)
	for _, name := range []string{"a", "b"} {
		from := s.inPlace("preview/"+name+".csv", "id,v\n1,"+name+"\n")
		told, err := s.foretold(s.job(spec("id:int64 v:string", warehouse.Upsert, "id"), from), "t")
		require.NoError(s, err)
		require.Equal(s, int64(1), told.Inserted+told.Updated)
	}
}

func previewRepair(s *suite) {
	optional[warehouse.Rehearser](s)
	job := s.newJob(withBatchID(spec("id:int64", warehouse.InsertOnly, "id")), "id\n1\n2\n")
	s.run(job, counts{Inserted: 2})
	before, options := s.standing("t"), loader.RepairOptions{Preview: true}

	undo, err := loader.Undo(s.Context(), s.Warehouse, job, 1, options)
	require.NoError(s, err)
	require.Equal(s, int64(2), undo.Removed)
	erase, err := loader.Erase(s.Context(), s.Warehouse, job, []loader.Key{{"id": "1"}}, options)
	require.NoError(s, err)
	require.Equal(s, int64(1), erase.Removed)
	require.Equal(s, before, s.standing("t"))
}
