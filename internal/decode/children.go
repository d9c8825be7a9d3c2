package decode

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/lading-go/lading/internal/records"
	"github.com/lading-go/lading/warehouse"
)

var errPlainValue = errors.New("the element is a plain value, and the child has no column named value")

// A childEncoder encodes the elements of one child's lists, with an encoder of their own.
type childEncoder struct {
	*encoder
	*lister
	spec   warehouse.Child
	column int // the list's, in the parent
}

func (w *encoder) addChildren() {
	for n, child := range w.Table.Children {
		e := w.Encoding
		e.Table, e.Hook, e.Declared = child.Elements(), nil, len(child.Columns)
		if n < len(e.DeclaredInChildren) {
			e.Declared = e.DeclaredInChildren[n]
		}
		c := &childEncoder{newEncoder(e, e.Schema.NewChildBuffer(n), w.seeds, w.hookLock), newLister(child), child, w.firstList() + n}
		c.parent, c.nth, c.hiding = w, n, w.hiding
		c.allowGrowth(child.Name + ".")
		w.children = append(w.children, c)
	}
}

// convert adds the children of the rows that have no fault, and reports whether it found no new fault.
// A bad child is its parent's fault.
func (c *childEncoder) convert(parents *records.Batch) (clean bool, err error) {
	w := c.parent
	clean = true
	fail := func(row int, column string, fault error) {
		parents.Faults[row], clean = cmp.Or(parents.Faults[row], error(columnFault{column, fault})), false
	}
	c.reset()
	for row, cell := range w.cells[c.column] {
		if parents.Faults[row] == nil && !w.isDelete(row) {
			if err := c.add(row, cell); err != nil {
				fail(row, c.spec.Each, err)
			}
		}
	}
	for _, converter := range c.converters {
		converter.out.Undo()
	}
	err = c.scan(parents.Layout, func(b *records.Batch) error {
		if err := c.pickElements(b); err != nil {
			return err
		}
		for i, converter := range c.converters {
			convert(converter, &c.Table.Columns[i], c.cells[i], b.Faults, nil)
		}
		for row, fault := range b.Faults {
			if element := int(b.Lines[row]); fault != nil {
				place := fmt.Sprintf("%s[%d]", c.spec.Each, c.position(element)-1)
				if blamed, ok := errors.AsType[columnFault](fault); ok {
					place, fault = place+"."+blamed.column, blamed.error
				}
				fail(c.parents[element], place, fault)
			}
		}
		return nil
	})
	return clean, err
}

func (c *childEncoder) pickElements(b *records.Batch) error {
	if err := c.picker.rebind(b); err != nil {
		return err
	}
	for _, field := range c.picker.bound.Ignored {
		if c.Table.NewFields == warehouse.RefuseFields {
			return fmt.Errorf("%s: field %q of %s has no column; add one, or set the child's new_fields to ignore or add", b.Layout.Name, field, c.spec.Each)
		}
		c.parent.piece.ignore(c.spec.Each + "." + field)
	}
	for _, column := range c.Table.Columns {
		if !slices.Contains(c.picker.bound.Missing, column.Name) {
			c.parent.piece.filled[c.spec.Name+"."+column.Name] = true
		}
	}
	for row := range b.Faults {
		if first := b.Raw(row)[0]; first != '{' && first != 'n' && !c.takesPlain {
			b.Faults[row] = errPlainValue
		}
	}
	for i := range c.cells {
		c.cells[i] = c.picker.cells(b, i)
	}
	return c.shape(b)
}

// commit completes the children of the batch's good rows, and gives each of those the digest of its list.
func (c *childEncoder) commit(parents *records.Batch) {
	w, sums, hash := c.parent, make([]uint64, len(parents.Lines)), fnv.New64a()
	mix := func(element int, value []byte) {
		hash.Reset()
		hash.Write(value)
		sum := &sums[c.parents[element]]
		if *sum = (*sum ^ hash.Sum64()) * 0x100000001b3; value != nil {
			*sum++
		}
	}
	for element := range c.parents {
		mix(element, nil)
	}
	for i, column := range c.Table.Columns {
		for element, value := range c.buffer.Data[i].Values(isText(column.Type)) {
			if column.Type == warehouse.JSON && value != nil {
				value = withSortedNames(value)
			}
			mix(element, value)
		}
	}
	c.orders = c.orders[:0]
	digests, good := &w.buffer.Data[c.column], 0
	for row, cell := range w.cells[c.column] {
		if parents.Faults[row] != nil {
			continue
		}
		for len(c.orders) < len(c.parents) && c.parents[len(c.orders)] == row {
			c.orders = append(c.orders, w.orders[good])
		}
		if good++; cell.Kind == records.Absent && w.Table.Rule.Traits().Updates && !w.Table.AllowMissing && !w.isDelete(row) {
			digests.Null()
			w.unit.found.AbsentLists = true
		} else {
			digests.Int64(int64(sums[row]))
		}
	}
	c.buffer.CommitChildren(c.orders)
	w.unit.found.Children += int64(len(c.orders))
}

// eachElement visits the elements of one list, apart from those of the batch, and returns how many it has.
func (c *childEncoder) eachElement(layout *records.Layout, list records.Cell, visit func(b *records.Batch, row int)) (int, error) {
	values, parents := c.values, c.parents
	defer func() { c.values, c.parents = values, parents }()
	c.values, c.parents = nil, nil
	if err := c.add(0, list); err != nil || len(c.values) == 0 {
		return 0, err
	}
	return len(c.values), c.scan(layout, func(b *records.Batch) error {
		err := c.pickElements(b)
		for row := 0; err == nil && row < len(b.Lines); row++ {
			visit(b, row)
		}
		return err
	})
}

// readPart returns no more of a rejected row's list than the child reads, and whether that is all of it.
func (c *childEncoder) readPart(layout *records.Layout, cell records.Cell) (_ records.Cell, whole bool) {
	list, whole := []byte{'['}, true
	elements, err := c.eachElement(layout, cell, func(b *records.Batch, row int) {
		element, _ := c.raw(b, row, true)
		element = cmp.Or(element, "null")
		list, whole = append(append(list, element...), ','), whole && element == string(b.Raw(row))
	})
	switch {
	case elements > 0:
		return records.Cell{Text: append(bytes.TrimSuffix(list, []byte(",")), ']'), Kind: records.Nested}, whole && err == nil
	case c.hiding && cell.Kind > records.Null && string(cell.Text) != "[]":
		return records.Cell{Text: []byte("…"), Kind: records.String}, false
	}
	return cell, true
}
