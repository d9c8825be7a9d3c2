package records

import (
	"context"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/lading-go/lading/internal/parquetfile"
	"github.com/lading-go/lading/warehouse"
)

// A parquetReader reads all fields of a file in step.
type parquetReader struct {
	layout   *Layout
	stored   *parquetfile.File
	fields   []func(rows int64) (arrow.Array, error)
	read     int64
	rows     int64
	safeRows int64 // the most that may be read at once
	last     int64 // the rows in the last chunk
	rowBytes int64 // in memory, going by that chunk
}

func (r *Reader) openParquet(ctx context.Context, content io.Reader) error {
	source, err := r.input.randomAccess(content, r.cfg.TempDir)
	if err != nil {
		return err
	}
	stored, err := parquetfile.Open(ctx, source)
	if err != nil {
		return err
	}
	typed, err := pqarrow.NewFileReader(stored.Reader, pqarrow.ArrowReadProperties{}, memory.DefaultAllocator)
	if err != nil {
		return err
	}
	if len(typed.Manifest.Fields) > warehouse.MaxColumns {
		return errTooManyFields
	}
	leaves, groups := map[int]bool{}, make([]int, stored.NumRowGroups())
	for i := range stored.MetaData().NumColumns() {
		leaves[i] = true
	}
	for i := range groups {
		groups[i] = i
	}
	l, reader := r.Layout, &parquetReader{layout: r.Layout, rows: stored.NumRows(), stored: stored}
	for i, field := range typed.Manifest.Fields {
		t, known := columnType(field.Field.Type)
		shape := shapeOf(field, stored.MetaData().Schema)
		if !known || shape.hasInterval {
			return fmt.Errorf("field %s has an interval, a variant or another type (%s) that cannot be loaded", field.Field.Name, field.Field.Type)
		}
		read := (&int96Reader{file: stored.Reader, column: field.ColIndex}).next
		switch {
		case field.IsLeaf() && stored.MetaData().Schema.Column(field.ColIndex).PhysicalType() == parquet.Types.Int96:
			t = warehouse.Timestamp
		case shape.isJSON:
			t = warehouse.JSON
			fallthrough
		default:
			if read, err = fieldReader(ctx, typed, i, leaves, groups); err != nil {
				return err
			}
		}
		l.Fields, l.Types = append(l.Fields, fieldName(Printable([]byte(field.Field.Name)), i)), append(l.Types, t)
		reader.fields, l.shapes = append(reader.fields, read), append(l.shapes, shape)
	}
	r.next = reader.next
	return nil
}

// A shape holds what Parquet says about a field and Arrow's types do not.
type shape struct {
	field               arrow.Field
	isJSON, hasInterval bool
	isEntry             bool // of a map that is read as a list
	children            []*shape
}

func shapeOf(field pqarrow.SchemaField, stored *schema.Schema) *shape {
	s := &shape{field: *field.Field, isEntry: field.Field.Name == parquetfile.MapEntry}
	if field.IsLeaf() {
		logical := stored.Column(field.ColIndex).LogicalType()
		s.isJSON, s.hasInterval = logical.Equals(schema.JSONLogicalType{}), logical.Equals(schema.IntervalLogicalType{})
	}
	for _, child := range field.Children {
		c := shapeOf(child, stored)
		s.children, s.hasInterval = append(s.children, c), s.hasInterval || c.hasInterval
	}
	return s
}

func fieldReader(ctx context.Context, typed *pqarrow.FileReader, field int, leaves map[int]bool, groups []int) (func(int64) (arrow.Array, error), error) {
	column, err := typed.GetFieldReader(ctx, field, leaves, groups)
	return func(rows int64) (arrow.Array, error) {
		chunked, err := column.NextBatch(rows)
		if err != nil {
			return nil, err
		}
		if len(chunked.Chunks()) == 1 {
			return chunked.Chunk(0), nil
		}
		return array.Concatenate(chunked.Chunks(), memory.DefaultAllocator)
	}, err
}

func (r *parquetReader) next(_ *[]byte, size int) (chunk Chunk, ok bool, err error) {
	// A dictionary hides how long the coming values are, so the steps start small and stay short.
	const growth, mostRows = 8, 1 << 10
	if r.read == 0 {
		if r.safeRows, err = r.stored.CheckPages(); err != nil {
			return Chunk{}, false, err
		}
	}
	rows := int64(1)
	if r.last > 0 {
		rows = min(int64(size)/r.rowBytes+1, growth*r.last, mostRows, r.safeRows)
	}
	if rows = min(rows, r.rows-r.read); rows <= 0 || len(r.fields) == 0 {
		return Chunk{}, false, nil
	}
	chunk = Chunk{Layout: r.layout, line: r.read + 1}
	for i, read := range r.fields {
		values, err := read(rows)
		if err == nil && int64(values.Len()) != rows {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return Chunk{}, false, fmt.Errorf("field %s: %w", r.layout.Fields[i], err)
		}
		chunk.arrays, chunk.Size = append(chunk.arrays, values), chunk.Size+int(values.Data().SizeInBytes())
	}
	r.read, r.last, r.rowBytes = r.read+rows, rows, int64(chunk.Size)/rows+1
	return chunk, true, nil
}

func (s *Scanner) scanParquet(chunk Chunk) error {
	s.batch.offset = 0
	for row := 0; len(chunk.arrays) > 0 && row < chunk.arrays[0].Len(); row++ {
		if err := s.add(chunk.line+int64(row), nil, nil); err != nil {
			return err
		}
	}
	return nil
}
