package paging

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/lading-go/lading/feed/internal/page"
	"github.com/lading-go/lading/feed/internal/seen"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/warehouse"
)

const (
	maxSampled = 100 // records whose fields a likeness compares
	maxFields  = 7
)

// A likeness tells whether a page still has the same records, even if they were edited or have a field
// such as fetched_at.
type likeness struct {
	Length  int    `json:"length"`
	Content string `json:"content"` // in any order

	// Fields has a digest of the records' keys or, without keys, one for each of some fields that vary.
	Fields seen.Set `json:"fields,omitzero"`
}

func (w *walk) likenessOf(p page.Page) likeness {
	fields := w.fieldsOf(p)
	return likeness{Length: len(p.Records), Content: sumOf(p), Fields: seen.Set{}.Plus(fields[:min(len(fields), maxFields)])}
}

// isLike reports whether a page begins with the records of a seam's page.
func (w *walk) isLike(p page.Page, s seam) bool {
	l := s.Like
	if len(p.Records) < l.Length {
		return false
	}
	if p.Records = p.Records[:l.Length]; sumOf(p) == l.Content {
		return true
	}
	// Half will do if no record is as it was. One record shares many fields with its neighbours.
	same := 2 * len(l.Fields.Within(w.fieldsOf(p)))
	isEnough := same > len(l.Fields) || same > 0 && same == len(l.Fields) && !w.hasAnyOf(p, s.Tail)
	_, byKeys := w.keysOf(p)
	return isEnough && (l.Length > 1 || byKeys || s.Records == volatile)
}

func sumOf(p page.Page) string {
	var sum uint64
	for _, mark := range marksOf(p) {
		sum += mark.Sum
	}
	return spell(sum)
}

func (w *walk) fieldsOf(p page.Page) (digests []seen.Mark) {
	p.Records = lastOf(p.Records, maxSampled)
	if keys, unique := w.keysOf(p); unique {
		return []seen.Mark{{Sum: seen.Sum(fmt.Append(nil, keys))}}
	}
	columns := map[string][]string{}
	for _, record := range p.Records {
		for name, value := range p.Fields(record) {
			columns[name] = append(columns[name], string(value))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		if values := columns[name]; len(p.Records) == 1 || slices.Min(values) != slices.Max(values) {
			digests = append(digests, seen.Mark{Sum: seen.Sum(fmt.Append(nil, name, values))})
		}
	}
	return digests
}

// keysOf marks a page's records by the table's keys or, if they lack those, by their id. It reports
// whether that tells them all apart.
func (w *walk) keysOf(p page.Page) (marks []seen.Mark, unique bool) {
	if len(p.Records) == 0 {
		return nil, false
	}
	keys := each.Map(w.run.table.Keys, func(name string) warehouse.Column {
		column := w.run.table.Column(name) // which may be yet to be inferred
		column.Name = name
		return column
	})
	if marks = marksBy(p, keys...); marks == nil {
		marks = marksBy(p, warehouse.Column{Name: "id"})
	}
	return marks, len(marks) > 0 && len(slices.Compact(seen.Set{}.Plus(marks))) == len(marks)
}

// marksBy returns nil if a record lacks the field of one of the columns.
func marksBy(p page.Page, columns ...warehouse.Column) (marks []seen.Mark) {
	fields := slices.Sorted(maps.Keys(p.Fields(p.Records[0])))
	paths := each.Map(columns, func(c warehouse.Column) page.Path {
		if i := names.Find(fields, cmp.Or(c.Field, c.Name)); c.Path == "" && i >= 0 {
			c.Path = fmt.Sprintf("[%s]", page.Quote(fields[i]))
		}
		path, _ := page.ParsePath(c.Path) // none leaves it unset
		return path
	})
	for _, record := range p.Records {
		var key []jsontext.Value
		for _, path := range paths {
			if value := p.Field(record, path); value != nil && path.IsSet() {
				key = append(key, value)
			}
		}
		if len(key) == 0 || len(key) < len(paths) {
			return nil
		}
		marks = append(marks, seen.Mark{Sum: seen.Sum(fmt.Appendf(nil, "%q", key))})
	}
	return marks
}

func lastOf[S ~[]E, E any](list S, n int) S { return list[max(len(list)-n, 0):] }
