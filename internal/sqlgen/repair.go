package sqlgen

import (
	"strconv"

	"github.com/lading-go/lading/warehouse"
)

// repair adds the steps of a repair that takes something out. A replay and a rewind are loads like any other.
func (tx *Transaction) repair(m merge) {
	switch m.req.Repair.Kind {
	case warehouse.Undo:
		tx.undo(m)
	case warehouse.Erase:
		tx.erase(m)
	case warehouse.Purge:
		tx.purge(m.rejects())
	}
}

// erase finds rows by their digests, so that no key reaches the warehouse's log of statements.
func (tx *Transaction) erase(m merge) {
	const purpose = "erase"
	r := m.rejects()
	for i, table := range m.req.Repair.Erased {
		name, where, tally := m.Sibling(table.Name), []string{m.digestOf(table.Columns, m.stored) + " IN " + r.pickedDigests()}, uncounted
		if i == 0 {
			name, where, tally = m.Target, append(where, m.anywhere()...), removed
		}
		tx.write(purpose, m.expand("DELETE FROM %s AS t\nWHERE %s", name, All(where)), tally)
	}
	tx.write(purpose, r.expand("DELETE FROM %s AS r WHERE %s\n  AND %s", r.table, r.own(), r.picked()), uncounted)
}

func (tx *Transaction) purge(r rejects) {
	where := []string{r.own(), r.expand("r.{commit_number} < %s", strconv.FormatInt(tx.req.Repair.Before, 10))}
	if stream := tx.req.Repair.Stream; stream != "" {
		where = append(where, r.expand("r.{stream_name} = %s", r.Text(stream)))
	}
	if !tx.req.Repair.Open {
		where = append(where, r.expand("(r.{closed_by} IS NOT NULL OR NOT %s)", r.current()))
	}
	tx.write("purge rejects", r.expand("DELETE FROM %s AS r WHERE %s", r.table, All(where)), removed)
}
