package paging

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/lading-go/lading/feed/internal/page"
	"github.com/lading-go/lading/feed/internal/seen"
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

// isLike reports whether a page begins with those records.
func (w *walk) isLike(p page.Page, l likeness) bool {
	if len(p.Records) < l.Length {
		return false
	}
	p.Records = p.Records[:l.Length]
	return sumOf(p) == l.Content || 2*len(l.Fields.Within(w.fieldsOf(p))) > len(l.Fields)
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
		if values := columns[name]; slices.Min(values) != slices.Max(values) {
			digests = append(digests, seen.Mark{Sum: seen.Sum(fmt.Append(nil, name, values))})
		}
	}
	return digests
}

// keysOf marks a page's records by the table's keys or, if they lack those, by their id. It reports
// whether that tells them all apart.
func (w *walk) keysOf(p page.Page) (marks []seen.Mark, unique bool) {
	var fields []string
	for _, key := range w.run.table.Keys {
		column := w.run.table.Column(key)
		fields = append(fields, cmp.Or(column.Path, column.Field, key))
	}
	if marks = marksBy(p, fields...); marks == nil {
		marks = marksBy(p, "id")
	}
	return marks, len(marks) > 0 && len(slices.Compact(seen.Set{}.Plus(marks))) == len(marks)
}

// marksBy returns nil if a record lacks one of the fields.
func marksBy(p page.Page, fields ...string) (marks []seen.Mark) {
	paths := make([]page.Path, len(fields))
	for i, field := range fields {
		paths[i], _ = page.ParsePath(field) // a name that is no path stays unset
	}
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
