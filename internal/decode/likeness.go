package decode

import (
	"context"
	"errors"
	"hash/maphash"
	"math"
	"slices"

	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/internal/records"
	"github.com/lading-go/lading/warehouse"
)

const (
	probedRows   = 20_000  // of the earlier file; if the later has none of them, that settles it
	comparedRows = 1 << 20 // which bounds the memory
)

// A Likeness counts what a later file has of an earlier one's distinct rows and keys. Unless ByKeys is set,
// the first field stands in for the keys.
type Likeness struct {
	Rows, SharedRows int
	Keys, SharedKeys int
	ByKeys           bool
}

// Compare reads two files of any format for their likeness. It passes over bad and skipped rows, fills, and
// fields that the table ignores.
func Compare(ctx context.Context, cfg Config, earlier, later warehouse.File) (Likeness, error) {
	c := comparer{reading: cfg.reading(), table: cfg.Table, seed: maphash.MakeSeed(), fields: map[string]bool{}}
	c.readsAll = c.table.NewFields == warehouse.AddFields || len(c.table.Columns) == 0
	c.table.Columns = slices.Clone(c.table.Columns)
	for _, key := range c.table.Keys {
		if c.table.Column(key).Name == "" {
			c.table.Columns = append(c.table.Columns, warehouse.Column{Name: key, Type: warehouse.String})
		}
	}
	c.picker = newPicker(c.table, true, &c.scanner)
	like, err := c.compare(ctx, earlier, later, probedRows)
	if err != nil || !c.cutShort || like.SharedRows == 0 && (like.SharedKeys == 0 || !like.ByKeys) {
		return like, err
	}
	return c.compare(ctx, earlier, later, comparedRows)
}

type comparer struct {
	reading records.Config
	table   warehouse.Table
	scanner records.Scanner
	picker  *picker
	seed    maphash.Seed

	fields  map[string]bool // of the earlier file, since one that the later has gained changes no row
	inLater bool

	readsAll, cutShort, hasKeys bool
}

func (c *comparer) compare(ctx context.Context, earlier, later warehouse.File, most int) (like Likeness, err error) {
	rows, keys := map[uint64]struct{}{}, map[uint64]struct{}{}
	c.inLater = false
	if err := c.hashRows(ctx, earlier, most, func(row, key uint64) { rows[row], keys[key] = struct{}{}, struct{}{} }); err != nil {
		return like, err
	}
	like.Rows, like.Keys, c.inLater = len(rows), len(keys), true
	err = c.hashRows(ctx, later, math.MaxInt, func(row, key uint64) { delete(rows, row); delete(keys, key) })
	like.SharedRows, like.SharedKeys, like.ByKeys = like.Rows-len(rows), like.Keys-len(keys), c.hasKeys
	return like, err
}

var errEnough = errors.New("enough rows are read")

func (c *comparer) hashRows(ctx context.Context, file warehouse.File, most int, take func(row, key uint64)) error {
	reader, err := records.Open(ctx, file, c.reading)
	if err != nil {
		return err
	}
	defer reader.Close()
	for arena := []byte(nil); err == nil; arena = arena[:0] {
		chunk, more, readErr := reader.Next(&arena, defaultBlockBytes/4)
		if readErr != nil || !more {
			return errors.Join(readErr, ctx.Err())
		}
		err = c.scanner.Scan(chunk, func(b *records.Batch) error {
			if err := c.picker.rebind(b); err != nil {
				return err
			}
			c.picker.skip(b)
			rows, keys := c.hashBatch(b)
			for i := range rows {
				if most--; most < 0 {
					return errEnough
				} else if b.Faults[i] == nil && rows[i] != 0 {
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

// hashBatch sums the hashes of the cells, so that the order of the fields does not count. An empty row has zero.
func (c *comparer) hashBatch(b *records.Batch) (rows, keys []uint64) {
	rows, keys = make([]uint64, len(b.Lines)), make([]uint64, len(b.Lines))
	add := func(sums []uint64, name string, cells []records.Cell) {
		weight := maphash.String(c.seed, name) | 1
		for i, cell := range cells {
			if b.Faults[i] == nil && len(cell.Text) > 0 {
				sums[i] += weight * maphash.Bytes(c.seed, cell.Text)
			}
		}
	}
	for i, column := range c.table.Columns {
		if slices.Contains(c.table.Keys, column.Name) && len(c.picker.bound.Sources[i]) > 0 {
			add(keys, column.Name, c.picker.cells(b, i))
			c.hasKeys = true
		}
		if !c.readsAll {
			add(rows, column.Name, c.picker.cells(b, i))
		}
	}
	for i, field := range b.Fields {
		name := names.Snake(field)
		if c.fields[name] = c.fields[name] || !c.inLater; c.readsAll && c.fields[name] {
			add(rows, name, b.Cells(i))
		}
	}
	if !c.hasKeys && len(b.Fields) > 0 {
		add(keys, "", b.Cells(0))
	}
	return rows, keys
}
