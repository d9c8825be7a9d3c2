package duckdb

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// FromTable implements [warehouse.TableReader].
func (w *Warehouse) FromTable(schema, table string) warehouse.Source {
	return sourceTable{w: w, schema: cmp.Or(schema, w.options.Schema), name: table}
}

// A sourceTable is a source, and its one [warehouse.InPlaceFile].
type sourceTable struct {
	w            *Warehouse
	schema, name string
	fields       []string
	types        []string // native
}

func (t sourceTable) Location() string {
	return "table:" + fold(strings.TrimPrefix(t.schema+"."+t.name, "."))
}

func (t sourceTable) Read(ctx context.Context, _ string) iter.Seq2[warehouse.Batch, error] {
	return func(yield func(warehouse.Batch, error) bool) {
		file, err := t.file(ctx)
		yield(warehouse.Batch{Files: []warehouse.File{file}}, err)
	}
}

// file takes a sum of the rows for the version.
func (t sourceTable) file(ctx context.Context) (warehouse.File, error) {
	columns, err := t.w.query(ctx, "SELECT column_name, data_type FROM duckdb_columns() WHERE "+inSchema(t.schema)+
		" AND lower(table_name) = lower("+dialect{}.Text(t.name)+") ORDER BY column_index")
	if len(columns) == 0 {
		return warehouse.File{}, cmp.Or(err, fmt.Errorf("%w: the source %s does not exist", warehouse.ErrInvalidSpec, t.Location()))
	}
	for _, column := range columns {
		t.fields, t.types = append(t.fields, column["column_name"]), append(t.types, column["data_type"])
	}
	rows, err := t.w.query(ctx, "SELECT concat(COUNT(*), ' ', SUM(md5_number(to_json(_lading_row)) >> 64)) AS total FROM "+qualified(t.schema, t.name)+" AS _lading_row")
	if err != nil {
		return warehouse.File{}, fmt.Errorf("%s: %w", t.Location(), err)
	}
	return warehouse.File{ID: t.Location(), Version: rows[0]["total"], InPlace: t}, nil
}

// LoadInPlace implements [warehouse.InPlaceLoader], for [Warehouse.FromTable]. DuckDB converts the
// rows, and writes them beside the staged parts.
func (w *Warehouse) LoadInPlace(ctx context.Context, req warehouse.InPlaceRequest) (warehouse.InPlaceLanded, error) {
	copies, bound, err := w.copySQL(req)
	if err == nil {
		err = w.exec(ctx, copies...)
	}
	if err != nil {
		if strings.Contains(err.Error(), refusalPrefix) {
			err = blame.Input(err)
		}
		return warehouse.InPlaceLanded{}, err
	}
	landed, err := w.books(req.Table.Name).Survey(ctx, req.Work)
	if landed.Files, landed.Absent = bound.Files, bound.Absent; len(landed.Files) == 1 {
		for id, outcome := range landed.Files {
			outcome.Rows = landed.Rows
			landed.Files[id] = outcome
		}
	}
	return landed, cmp.Or(err, w.exec(ctx, w.dropSQL(sqlgen.LandingTable(req.Commit)))) // Load makes it again, with the parts
}

// PlanInPlace implements [warehouse.InPlacePlanner].
func (w *Warehouse) PlanInPlace(_ context.Context, req warehouse.InPlaceRequest) ([]string, error) {
	copies, _, err := w.copySQL(req)
	survey, unknown := w.builder(req.Table.Name).Survey(req.Work)
	return append(copies, survey, w.dropSQL(sqlgen.LandingTable(req.Commit))), cmp.Or(err, unknown)
}

// copySQL returns the statements that make a landing table of the sources' rows.
func (w *Warehouse) copySQL(req warehouse.InPlaceRequest) (statements []string, landed warehouse.InPlaceLanded, _ error) {
	binder := binding.New(req.Table)
	binder.MayLack = req.MayLack
	landed.Files = map[string]warehouse.FileOutcome{}
	var copies []warehouse.Staged
	for _, batch := range req.Batches {
		for _, file := range batch.Files {
			t, ok := file.InPlace.(sourceTable)
			if !ok {
				return nil, landed, fmt.Errorf("%w: %s is not from FromTable, so DuckDB cannot read it in place", warehouse.ErrInvalidSpec, file.ID)
			}
			bound, err := binder.BindInPlace(binding.Fields{File: file.ID, Names: t.fields})
			if err != nil {
				return nil, landed, err
			}
			query, err := t.query(req.Work, bound, binding.Origin{File: file.ID, Batch: batch.ID, Began: req.Began}, len(copies))
			if err != nil {
				return nil, landed, err
			}
			path := w.copyPath(req.Commit, len(copies))
			statements, copies = append(statements, "COPY ("+query+") TO "+dialect{}.Text(path)), append(copies, warehouse.Staged{Location: path})
			_, absent := t.absences(binder.Wants, bound)
			landed.Absent = append(landed.Absent, absent...)
			landed.Files[file.ID] = warehouse.FileOutcome{Rows: -1, Ignored: bound.Ignored, Missing: bound.Missing}
		}
	}
	view, _ := w.loadSQL(warehouse.LoadRequest{Work: req.Work, Parts: copies})
	return append(statements, view), landed, nil
}

// copyPath is where the rows of a commit's nth source table wait. No part's name has an underscore.
func (w *Warehouse) copyPath(commit warehouse.CommitID, n int) string {
	return filepath.Join(w.stages.Path(commit), fmt.Sprint("table_", n, ".parquet"))
}

// copies lists what LoadInPlace has written for a commit.
func (w *Warehouse) copies(commit warehouse.CommitID) (found []warehouse.Staged) {
	for {
		path := w.copyPath(commit, len(found))
		if _, err := os.Stat(path); err != nil {
			return found
		}
		found = append(found, warehouse.Staged{Location: path})
	}
}

// query selects the table's rows as the landing table has them.
func (t sourceTable) query(work warehouse.Work, bound binding.Binding, origin binding.Origin, place int) (_ string, err error) {
	d, wants := dialect{}, binding.New(work.Table).Wants
	absent, _ := t.absences(wants, bound)
	own := map[string]string{warehouse.LandingFile: d.Text(origin.File), warehouse.LandingOrder: fmt.Sprint(warehouse.Order(place, 0)), warehouse.LandingAbsent: absent}
	var list []string
	for i, landing := range work.LandingColumns() {
		value := cmp.Or(own[landing.Name], "NULL")
		switch {
		case i >= len(wants):
		case wants[i].Fill == warehouse.LineNumber || wants[i].Whole:
			return "", fmt.Errorf("%w: column %s: a table has no lines and no records; drop the fill or path", warehouse.ErrInvalidSpec, wants[i].Name)
		case wants[i].Fill != "":
			if value, err = wants[i].FillText(origin); err != nil {
				return "", err
			}
			value = convert(origin.File, warehouse.Table{}, wants[i].Column, d.Text(value), "VARCHAR", nil)
		case len(bound.Sources[i]) > 0:
			from := bound.Sources[i][0]
			value = convert(origin.File, work.Table, wants[i].Column, "r."+d.Ident(t.fields[from.Field]), t.types[from.Field], from.Steps)
		}
		native, _ := d.Type(landing.Type) // Prepare has refused an unknown one
		list = append(list, "CAST("+value+" AS "+native+") AS "+d.Ident(landing.Name))
	}
	return "SELECT\n  " + strings.Join(list, ",\n  ") + "\nFROM " + qualified(t.schema, t.name) + " AS r", nil
}

// absences returns a row's value of [warehouse.LandingAbsent], and the columns that it may mark.
func (t sourceTable) absences(wants []binding.Want, bound binding.Binding) (mask string, columns []string) {
	digits := make([]string, len(wants))
	for i, want := range wants {
		switch sources := bound.Sources[i]; {
		case !want.MarksAbsence || len(sources) > 0 && len(sources[0].Steps) == 0:
			digits[i] = "'0'"
			continue
		case len(sources) == 0:
			digits[i] = "'1'"
		default:
			document, _ := asText("r."+dialect{}.Ident(t.fields[sources[0].Field]), t.types[sources[0].Field])
			digits[i] = "CASE WHEN " + reaches(document, sources[0].Steps) + " THEN '0' ELSE '1' END"
		}
		columns = append(columns, want.Name)
	}
	return "NULLIF(concat(" + strings.Join(digits, ", ") + "), '" + strings.Repeat("0", len(digits)) + "')", columns
}
