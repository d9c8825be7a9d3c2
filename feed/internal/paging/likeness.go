package paging

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/lading-go/lading/feed/internal/page"
	"github.com/lading-go/lading/feed/internal/seen"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/warehouse"
)

// maxSampled is how many records' fields a likeness compares.
const maxSampled = 100

// A likeness tells whether a page still has the same records, even if they were edited or have a field
// such as fetched_at.
type likeness struct {
	Length  int    `json:"length"`
	Content string `json:"content"` // in any order

	// Fields has a digest of the records' keys or, without keys, one for each of some fields that vary.
	Fields seen.Set `json:"fields,omitzero"`
}

func (w *walk) likenessOf(p page.Page) likeness {
	fields := slices.Concat(w.fieldsOf(p))
	return likeness{Length: len(p.Records), Content: sumOf(p), Fields: seen.Set{}.Plus(fields[:min(len(fields), w.tailLength())])}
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
	telling, others := w.fieldsOf(p)
	if len(l.Fields.Within(telling)) > 0 {
		return true
	}
	// Half will do if no record is as it was. One record shares many fields with its neighbours.
	same := 2 * len(l.Fields.Within(others))
	return (same > len(l.Fields) || same > 0 && same == len(l.Fields) && !w.hasAnyOf(p, s.Tail)) && (l.Length > 1 || s.Records == volatile)
}

func sumOf(p page.Page) string {
	var sum uint64
	for _, mark := range marksOf(p) {
		sum += mark.Sum
	}
	return spell(sum)
}

// fieldsOf digests the fields that vary. A telling one has another value in each record, and is no mere
// count of their places. Texts come first, since they are the likelier to be names.
func (w *walk) fieldsOf(p page.Page) (telling, others []seen.Mark) {
	p.Records = lastOf(p.Records, maxSampled)
	if keys, unique := w.keysOf(p); unique {
		return []seen.Mark{{Sum: seen.Sum(fmt.Append(nil, keys))}}, nil
	}
	columns := map[string][]string{}
	for _, record := range p.Records {
		for name, value := range p.Fields(record) {
			columns[name] = append(columns[name], page.Text(value))
		}
	}
	var numbers []seen.Mark
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		values := columns[name]
		digest, distinct := seen.Mark{Sum: seen.Sum(fmt.Append(nil, name, values))}, len(slices.Compact(slices.Sorted(slices.Values(values))))
		first, notNumber := strconv.ParseFloat(values[0], 64)
		last, _ := strconv.ParseFloat(values[len(values)-1], 64)
		switch {
		case distinct == 1 && len(p.Records) > 1:
		case distinct == 1 || distinct < len(p.Records) || last-first == float64(distinct-1):
			others = append(others, digest)
		case notNumber == nil:
			numbers = append(numbers, digest)
		default:
			telling = append(telling, digest)
		}
	}
	return append(telling, numbers...), others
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

// marksBy returns nil if a record lacks a field that the first has for one of the columns, or if that has none.
func marksBy(p page.Page, columns ...warehouse.Column) (marks []seen.Mark) {
	fields := slices.Sorted(maps.Keys(p.Fields(p.Records[0])))
	paths := each.Map(columns, func(c warehouse.Column) page.Path {
		if i := names.Find(fields, cmp.Or(c.Field, c.Name)); c.Path == "" && i >= 0 {
			c.Path = fmt.Sprintf("[%s]", page.Quote(fields[i]))
		}
		path, _ := page.ParsePath(c.Path) // none leaves it unset
		return path
	})
	paths = slices.DeleteFunc(paths, func(path page.Path) bool { return !path.IsSet() }) // such as one that is copied
	for _, record := range p.Records {
		var key []jsontext.Value
		for _, path := range paths {
			if value := p.Field(record, path); !page.IsBlank(value) {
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
