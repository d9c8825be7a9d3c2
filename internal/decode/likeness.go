package decode

import (
	"context"
	"errors"
	"hash/maphash"
	"math"
	"slices"

	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/internal/records"
	"github.com/lading-go/lading/warehouse"
)

const (
	probedRows   = 20_000  // of each file, after which two that have nothing in common are read no further
	comparedRows = 1 << 20 // of the earlier file, which bounds the memory
)

// A Likeness counts what a later file has of an earlier one's distinct rows and keys. Unless ByKeys is set,
// the first field stands in for the keys.
type Likeness struct {
	Rows, SharedRows int
	Keys, SharedKeys int
	ByKeys           bool
}

// Compare reads two files of any format for their likeness. It passes over bad rows, and fields that the table ignores.
func Compare(ctx context.Context, cfg Config, earlier, later warehouse.File) (Likeness, error) {
	c := comparer{reading: cfg.reading(), table: cfg.Table, seed: maphash.MakeSeed()}
	c.table.Columns = slices.Clone(c.table.Columns)
	for _, key := range c.table.Keys {
		if c.table.Column(key).Name == "" {
			c.table.Columns = append(c.table.Columns, warehouse.Column{Name: key, Type: warehouse.String})
		}
	}
	c.binder = binding.New(c.table)
	like, err := c.compare(ctx, earlier, later, probedRows, probedRows)
	if err != nil || !c.cutShort || like.SharedRows == 0 && (like.SharedKeys == 0 || !like.ByKeys) {
		return like, err
	}
	return c.compare(ctx, earlier, later, comparedRows, math.MaxInt)
}

type comparer struct {
	reading records.Config
	table   warehouse.Table
	binder  *binding.Binder
	seed    maphash.Seed

	cutShort, lacksKeys bool
}

func (c *comparer) compare(ctx context.Context, earlier, later warehouse.File, ofEarlier, ofLater int) (like Likeness, err error) {
	rows, keys := map[uint64]struct{}{}, map[uint64]struct{}{}
	if err := c.hashRows(ctx, earlier, ofEarlier, func(row, key uint64) { rows[row], keys[key] = struct{}{}, struct{}{} }); err != nil {
		return like, err
	}
	like.Rows, like.Keys = len(rows), len(keys)
	err = c.hashRows(ctx, later, ofLater, func(row, key uint64) { delete(rows, row); delete(keys, key) })
	like.SharedRows, like.SharedKeys, like.ByKeys = like.Rows-len(rows), like.Keys-len(keys), !c.lacksKeys
	return like, err
}

var errEnough = errors.New("enough rows are read")

func (c *comparer) hashRows(ctx context.Context, file warehouse.File, most int, take func(row, key uint64)) error {
	reader, err := records.Open(ctx, file, c.reading)
	if err != nil {
		return err
	}
	defer reader.Close()
	var scanner records.Scanner
	for arena := []byte(nil); err == nil; arena = arena[:0] {
		chunk, more, readErr := reader.Next(&arena, defaultBlockBytes/4)
		if readErr != nil || !more {
			return errors.Join(readErr, ctx.Err())
		}
		err = scanner.Scan(chunk, func(b *records.Batch) error {
			rows, keys := c.hashBatch(b)
			for i := range rows {
				if most--; most < 0 {
					return errEnough
				} else if rows[i] != 0 {
					take(rows[i], keys[i])
				}
			}
			return ctx.Err()
		})
	}
	if errors.Is(err, errEnough) {
		c.cutShort, err = true, nil
	}
	return err
}

// hashBatch sums the hashes of the cells, so that the order of the fields does not count. A bad or empty row has zero.
func (c *comparer) hashBatch(b *records.Batch) (rows, keys []uint64) {
	bound, _ := c.binder.Match(fieldsOf(b.Layout, b.Fields)) // a file that does not bind is for its commit to refuse
	keyFields := c.keyFields(bound)
	rows, keys = make([]uint64, len(b.Lines)), make([]uint64, len(b.Lines))
	for field, name := range b.Fields {
		isKey := slices.Contains(keyFields, field)
		isRead := c.table.NewFields == warehouse.AddFields || !slices.Contains(bound.Ignored, name)
		weight := maphash.String(c.seed, names.Snake(name)) | 1
		for i, cell := range b.Cells(field) {
			if b.Faults[i] != nil || len(cell.Text) == 0 {
				continue
			}
			hash := weight * maphash.Bytes(c.seed, cell.Text)
			if isRead {
				rows[i] += hash
			}
			if isKey {
				keys[i] += hash
			}
		}
	}
	return rows, keys
}

// keyFields leaves out the keys that are the same in both files.
func (c *comparer) keyFields(bound binding.Binding) (fields []int) {
	for i, sources := range bound.Sources {
		switch column := c.table.Columns[i]; {
		case !slices.Contains(c.table.Keys, column.Name), column.Fill == warehouse.PathPart, column.Fill == warehouse.Constant:
		case len(sources) == 0:
			c.lacksKeys = true
		default:
			fields = append(fields, sources[0].Field)
		}
	}
	if c.lacksKeys = c.lacksKeys || fields == nil; c.lacksKeys {
		return []int{0}
	}
	return fields
}
