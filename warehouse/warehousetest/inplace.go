package warehousetest

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/warehouse"
)

// An inPlaceCase is a file for an upsert by id, which must fare in place as it does in a typed load.
type inPlaceCase struct {
	name, content string
	folder        string
	column        warehouse.Column // beside id; by default a string named v
	newFields     warehouse.FieldPolicy
	allowMissing  bool
	refused       bool // by both loads
	mayRefuse     bool // in place, for a setting that the warehouse cannot honour
}

func inPlaceCases() []inPlaceCase {
	type column = warehouse.Column
	return []inPlaceCase{
		{name: "another symbol", content: "id,Price (€)\n1,2\n", column: column{Field: "Price ($)", Required: true}, refused: true},
		{name: "symbols tell fields apart", content: "id,Price (€),Price ($)\n1,2,3\n", column: column{Field: "Price ($)"}},
		{name: "missing column", content: "id\n1\n", refused: true},
		{name: "missing column allowed", content: "id\n1\n", allowMissing: true},
		{name: "missing key", content: "v\na\n", allowMissing: true, refused: true},
		{name: "new field refused", content: "id,v,w\n1,a,b\n", newFields: warehouse.RefuseFields, refused: true},
		{name: "no new field to refuse", content: "id,v\n1,a\n", newFields: warehouse.RefuseFields},
		{name: "new field ignored", content: "w,v,id\nb,a,1\n", newFields: warehouse.IgnoreFields},
		{name: "new field added", content: "id,v,w\n1,a,b\n", newFields: warehouse.AddFields, mayRefuse: true},
		{name: "loose names", content: "Unit-Price ,ID\n2,1\n", column: column{Field: "unit_price"}},
		{name: "the exact name wins", content: "id,Unit Price,unit_price\n1,2,3\n", column: column{Field: "unit_price"}},
		{name: "competing fields", content: "id,Unit Price,unit-price\n1,2,3\n", column: column{Field: "unit_price"}, refused: true},
		{name: "earlier name", content: "id,w\n1,a\n", column: column{Also: []string{"w"}}},
		{name: "partition folder", content: "id\n1\n", folder: "v=a/", allowMissing: true, mayRefuse: true},
		{name: "position", content: "id,v,w\n1,a,b\n", column: column{Position: 3}},
		{name: "constant", content: "id,v\n1,a\n", column: column{Fill: warehouse.Constant, Value: `it's \n`}},
		{name: "batch id", content: "id\n1\n", column: column{Fill: warehouse.BatchID}},
		{name: "file name", content: "id\n1\n", column: column{Fill: warehouse.FileName}},
		{name: "path part", content: "id\n1\n", column: column{Fill: warehouse.PathPart, Pattern: `(\d{8})/\d+\.csv`, Type: warehouse.Date}},
		{name: "path without the part", content: "id\n1\n", column: column{Fill: warehouse.PathPart, Pattern: `day=(\d+)`}, refused: true},
		{name: "line", content: "id\n1\n2\n", column: column{Fill: warehouse.LineNumber, Type: warehouse.Int64}, mayRefuse: true},
		{name: "load time", content: "id\n1\n", column: column{Fill: warehouse.LoadTime, Type: warehouse.Timestamp}},
	}
}

func inPlace(s *suite) {
	for i, c := range inPlaceCases() {
		s.Run(c.name, func(t *testing.T) { c.run(&suite{T: t, Target: s.Target, tempDir: s.tempDir}, i) })
	}
}

// inPlace stores a file and returns its in-place source, or skips the subtest.
func (s *suite) inPlace(path, content string) warehouse.Source {
	s.Helper()
	if s.InPlace == nil {
		s.Skip("the target has no InPlace")
	}
	from, err := s.InPlace(s.Context(), path, content)
	require.NoError(s, err)
	return from
}

// inPlaceOrTable is inPlace, or else a source of a table with the same rows.
func (s *suite) inPlaceOrTable(path, content string, columns []warehouse.Column) warehouse.Source {
	s.Helper()
	if s.InPlace != nil {
		return s.inPlace(path, content)
	}
	result := s.accepted(s.newJob(warehouse.Table{Name: "staging", Rule: warehouse.Replace, Columns: columns}, content))
	require.EqualValues(s, strings.Count(content, "\n")-1, result.Inserted)
	return optional[warehouse.TableReader](s).FromTable("", "staging")
}

func (c inPlaceCase) run(s *suite, number int) {
	from := s.inPlace(fmt.Sprintf("%s20261003/%d.csv", c.folder, number), c.content)
	var stored warehouse.File
	for batch, err := range from.Read(s.Context(), "") {
		require.NoError(s, err)
		stored = batch.Files[0]
	}
	table := spec("id:int64", warehouse.Upsert, "id")
	c.column.Name, c.column.Type = "v", cmp.Or(c.column.Type, warehouse.String)
	table.Columns, table.NewFields, table.AllowMissing = append(table.Columns, c.column), c.newFields, c.allowMissing
	load := func(name string, f warehouse.File) (outcome []any, _ error) {
		table.Name = fmt.Sprint(name, number)
		result, err := s.try(s.job(table, batches{{ID: "b1", Files: []warehouse.File{f}}}))
		if err != nil {
			return nil, err
		}
		rows := s.rows(table)
		if c.column.Fill == warehouse.LoadTime {
			at, _ := time.Parse(time.RFC3339, strings.TrimPrefix(rows[0], "1|"))
			require.WithinDuration(s, time.Now(), at, time.Hour)
			rows = nil
		}
		return []any{result.Counts, result.Notices, rows, len(s.describe(table.Name).Columns)}, nil
	}
	want, typedErr := load("typed_", file(stored.ID, c.content))
	switch got, err := load("in_place_", stored); {
	case c.refused:
		require.ErrorIs(s, typedErr, warehouse.ErrBadInput)
		require.ErrorIs(s, err, warehouse.ErrBadInput)
	case !c.mayRefuse || !errors.Is(err, warehouse.ErrBadInput) && !errors.Is(err, warehouse.ErrInvalidSpec):
		require.NoError(s, errors.Join(typedErr, err))
		require.Equal(s, want, got)
	}
}
