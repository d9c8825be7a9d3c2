package inplace

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/snowflake/internal/session"
	"github.com/lading-go/lading/warehouse"
)

// run lands the scan's files, and adds to what has been found.
func (sc *scan) run(ctx context.Context, s *session.Session, found *warehouse.InPlaceLanded) error {
	if err := session.Retry(ctx, func() error { return sc.read(ctx, s) }); err != nil {
		return err
	}
	groups, err := sc.bind()
	for _, g := range groups {
		if err := sc.land(ctx, s, g, found); err != nil {
			return err
		}
	}
	for _, f := range sc.files {
		earlier := found.Files[f.ID] // parts
		f.Rows, f.Rejected, f.First = f.Rows+earlier.Rows, f.Rejected+earlier.Rejected, cmp.Or(earlier.First, f.First)
		found.Files[f.ID] = f.FileOutcome
	}
	return err
}

// land finds a group's bad records, and inserts the good ones of the files that are not skipped.
func (sc *scan) land(ctx context.Context, s *session.Session, g *group, found *warehouse.InPlaceLanded) error {
	rows, err := g.rows(g.files)
	if err != nil {
		return err
	}
	var counts []session.Row
	err = session.Retry(ctx, func() (err error) {
		counts, err = s.Query(ctx, g.check(rows))
		return err
	})
	for _, r := range counts {
		for i, c := range sc.Work.Table.Columns {
			if r.Number(fmt.Sprint("lacks", i+1)) > 0 && !slices.Contains(found.Absent, c.Name) {
				found.Absent = append(found.Absent, c.Name)
			}
		}
		if found.CutVersions = found.CutVersions || r.Number("cut_versions") > 0; r.Number("bad_rows") == 0 {
			continue
		}
		f := sc.files[int(r.Number("place"))-sc.files[0].place]
		f.good, f.Rejected = f.good-r.Number("bad_rows"), f.Rejected+r.Number("bad_rows")
		if first := g.rowError(f.ID, r.Text("first_fault")); f.First == nil || first.Line < f.First.Line {
			f.First = first
		}
		if sc.Skips == nil {
			return f.First
		}
	}
	var want int64
	for _, f := range g.files {
		if f.Rejected > 0 && (sc.Skips == nil || sc.Skips(f.Rows, f.Rejected)) {
			f.good, f.Rejected = 0, f.Rows
		}
		want += f.good
	}
	if err != nil || want == 0 {
		return err
	}
	rows, _ = g.rows(slices.DeleteFunc(g.files, func(f *scanned) bool { return f.good == 0 })) // it worked for all of them
	inserted, err := s.Change(ctx, sc.insert(rows))
	if err == nil && inserted != want {
		return fmt.Errorf("%d rows were read and %d landed; run again", want, inserted)
	}
	return err
}

func (sc *scan) insert(rows string) string {
	b, n := sc.Names.Data(sc.Work.Table.Name), len(sc.Work.Table.Columns)
	columns := append([]string{warehouse.LandingOrder, warehouse.LandingAbsent, warehouse.LandingFile}, sqlgen.ColumnNames(sc.Work.LandingColumns()[:n])...)
	return fmt.Sprintf("INSERT INTO %s (%s)\nSELECT first_order + line, absent, file_id, %s\nFROM (\n%s\n) AS r\nWHERE fault IS NULL",
		sc.Names.Landing(sc.Work.Commit), b.Idents("", columns...), numbered("v%d", n), rows)
}
