package decode

import (
	"bytes"
	"context"
	"slices"

	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/jsonscan"
	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/internal/records"
	"github.com/lading-go/lading/internal/value"
)

// A survey is the evidence of a whole file.
type survey struct {
	fields   []string    // that some good record has, in the order met
	index    names.Index // of fields
	evidence map[string]*value.Evidence
	records  int64
	children []*survey
}

func (s *survey) child(n int) *survey {
	if n < len(s.children) {
		return s.children[n]
	}
	return &survey{}
}

// addChild takes in part of the nth child's evidence.
func (s *survey) addChild(n int, records int64, fields []string, evidence func(field int) *value.Evidence) {
	for len(s.children) <= n {
		s.children = append(s.children, &survey{})
	}
	s.children[n].records += records
	for i, field := range fields {
		if e := evidence(i); e != nil {
			s.children[n].add(field, e)
		}
	}
}

// pathKey files the evidence of a column with a path beside that of the fields.
func pathKey(w binding.Want) string { return "\x00" + w.Name }

func (s *survey) add(field string, e *value.Evidence) {
	if s.evidence[field] == nil {
		if s.evidence == nil {
			s.evidence = map[string]*value.Evidence{}
		}
		s.evidence[field] = &value.Evidence{}
		if field == "" || field[0] != 0 {
			s.index.Add(names.KeyOf(field), len(s.fields))
			s.fields = append(s.fields, field)
		}
	}
	s.evidence[field].Add(e)
}

// of joins the evidence of some fields.
func (s *survey) of(fields ...string) *value.Evidence {
	joined := &value.Evidence{}
	for _, field := range fields {
		if e := s.evidence[field]; e != nil {
			joined.Add(e)
		}
	}
	return joined
}

// alike returns the fields that are spelt like the given one.
func (s *survey) alike(field string) (fields []string) {
	for _, i := range s.index.Lookup(names.KeyOf(field)) {
		fields = append(fields, s.fields[i])
	}
	return fields
}

// marks reports which decimal marks the numeric fields prove.
func (s *survey) marks() (point, comma bool) {
	for _, e := range s.evidence {
		if e.IsNumeric() {
			point, comma = point || e.Marks.First > 0, comma || e.Marks.Second > 0
		}
	}
	return point, comma
}

// mark returns the decimal mark on which the numeric fields agree, or zero.
func (s *survey) mark() byte {
	switch point, comma := s.marks(); {
	case point == comma:
		return 0
	case point:
		return '.'
	}
	return ','
}

// A surveyor gathers evidence. With typesOnly it stops looking at a field that can only be text,
// after the first batch of each chunk.
type surveyor struct {
	typesOnly   bool
	keepMarkers []string
	scanner     records.Scanner
	picker      *picker
	listers     []*lister
	json        jsonscan.Scanner
}

// surveyFiles reads files and passes the survey of each to done.
func surveyFiles(ctx context.Context, p pass, files []File, typesOnly bool, done func(*source, survey) error) error {
	var current survey
	p.newWorker = func() func(context.Context, *unit) error {
		s := &surveyor{typesOnly: typesOnly, keepMarkers: keepMarkers(p.Table)}
		s.picker = newPicker(p.Table, false, &s.scanner)
		for n := 0; p.lists && n < len(p.Table.Children); n++ {
			s.listers = append(s.listers, newLister(p.Table.Children[n]))
		}
		return s.work
	}
	p.collect = func(u *unit) error {
		if u.err != nil {
			return u.err
		}
		for _, piece := range u.pieces {
			current.records += piece.rows
			for i, e := range piece.evidence {
				if e != nil {
					current.add(piece.fields[i], e)
				}
			}
			fields := len(current.fields)
			for n, child := range piece.lists.children {
				current.addChild(n, child.records, child.fields, func(i int) *value.Evidence { return child.evidence[child.fields[i]] })
				fields = max(fields, len(current.children[n].fields))
			}
			if err := checkFieldCount(piece.file, fields); err != nil {
				return err
			}
			if piece.isEnd {
				if err := done(piece.file, current); err != nil {
					return blame.File(piece.file.ID, err)
				}
				current = survey{}
			}
		}
		return nil
	}
	return p.run(ctx, files)
}

func (s *surveyor) work(_ context.Context, u *unit) error {
	binds := len(s.picker.filters)+len(s.listers) > 0 || !s.typesOnly && slices.ContainsFunc(s.picker.Wants, hasPath)
	for i := range u.pieces {
		piece := &u.pieces[i]
		if piece.isEnd {
			continue
		}
		paths := make([]*value.Evidence, len(s.picker.Wants))
		err := s.scanner.Scan(piece.chunk, func(b *records.Batch) error {
			if piece.fields, s.picker.folders = b.Fields, piece.file.folders; binds {
				if err := s.picker.rebind(b); err != nil {
					return err
				}
				s.picker.skip(b)
			}
			for _, fault := range b.Faults {
				if fault == nil {
					piece.rows++
				}
			}
			piece.evidence = append(piece.evidence, make([]*value.Evidence, len(b.Fields)-len(piece.evidence))...)
			for field := range b.Fields {
				s.see(&piece.evidence[field], b, b.Cells(field))
			}
			for column, w := range s.picker.Wants {
				if hasPath(w) && !s.typesOnly {
					s.see(&paths[column], b, s.picker.cells(b, column))
				}
			}
			return s.seeLists(&piece.lists, b)
		})
		if err != nil {
			return err
		}
		for column, e := range paths {
			if e != nil {
				piece.fields, piece.evidence = append(slices.Clip(piece.fields), pathKey(s.picker.Wants[column])), append(piece.evidence, e)
			}
		}
	}
	return nil
}

func (s *surveyor) seeLists(into *survey, b *records.Batch) error {
	for n, l := range s.listers {
		l.reset()
		column := len(s.picker.Wants) - len(s.listers) + n
		for row, cell := range s.picker.cells(b, column) {
			if b.Faults[row] == nil && !slices.Contains(s.keepMarkers, string(cell.Text)) {
				_ = l.add(row, cell) // its row is rejected when it is encoded
			}
		}
		err := l.scan(b.Layout, func(elements *records.Batch) error {
			into.addChild(n, int64(len(elements.Lines)), elements.Fields, func(field int) (e *value.Evidence) {
				if s.see(&e, elements, elements.Cells(field)); e != nil && s.typesOnly {
					if t := l.declaredType(b.Layout, s.picker.bound.Sources[column], elements.Fields[field]); t != "" {
						e.Declare(t)
					}
				}
				return e
			})
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *surveyor) see(evidence **value.Evidence, b *records.Batch, cells []records.Cell) {
	skipText := s.typesOnly && *evidence != nil
	for row, cell := range cells {
		if cell.Kind == records.Absent || b.Faults[row] != nil {
			continue
		}
		if s.keepMarkers != nil && slices.Contains(s.keepMarkers, string(cell.Text)) {
			cell.Kind = records.Null
		}
		if *evidence == nil {
			*evidence = &value.Evidence{}
		}
		e := *evidence
		if e.Values++; cell.Kind == records.Nested {
			if cell = records.Unwrap(cell); cell.Kind == records.Text {
				e.SeeText()
			}
		}
		switch {
		case cell.Kind == records.Nested:
			e.SeeNested()
		case cell.Kind == records.Null || cell.Kind == records.Invalid || skipText && e.IsText():
		case cell.Kind == records.Number:
			e.SeeNumber(cell.Text)
		case cell.Kind == records.Bool:
			e.SeeBool()
		default:
			s.seeText(e, cell, &b.Layout.Options)
		}
	}
}

func (s *surveyor) seeText(e *value.Evidence, cell records.Cell, o *records.Options) {
	text := bytes.TrimSpace(cell.Text)
	switch {
	case len(text) == 0:
		if cell.Kind == records.String {
			e.SeeText() // "" and null differ in JSON
		}
	case text[0] != '{' && text[0] != '[':
		e.See(text, o.Dates)
	case (cell.Kind == records.Text || o.EncodedJSON) && s.json.Valid(text) == nil:
		e.SeeDocument(text)
	default:
		e.SeeText()
	}
}
