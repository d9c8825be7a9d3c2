package sqlgen

import (
	"time"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/warehouse"
)

// SetDataType widens a column in place.
func (b Builder) SetDataType(w warehouse.Widening) string {
	return b.expand("ALTER TABLE %s ALTER COLUMN %s SET DATA TYPE %s", b.Target, b.Ident(w.From.Name), b.Native(w.To))
}

// Extremes returns how many values a column has as filled and, for a number, the lowest and the highest.
func (b Builder) Extremes(column string, w warehouse.Widening) string {
	value := "t." + b.Ident(column)
	list := b.expand("COUNT(%s) AS {filled}", value)
	if !w.OnlyNulls {
		list += b.expand(", %s AS {lowest}, %s AS {highest}", b.KeyText("MIN("+value+")", w.From.Type), b.KeyText("MAX("+value+")", w.From.Type))
	}
	return b.expand("SELECT %s FROM %s AS t WHERE %s", list, b.Target, All(b.anywhere()))
}

// CopyColumn sets a column to a value, which may use the alias t, in the rows where the two differ.
func (b Builder) CopyColumn(into, value string) string {
	m := merge{Builder: b}
	return b.expand("UPDATE %s AS t SET %s WHERE %s", b.Target, m.set(into, value), All(append(b.anywhere(), m.stored(into)+" IS DISTINCT FROM "+value)))
}

// anywhere returns the conditions for reading all of the target, aliased t.
func (b Builder) anywhere() []string {
	return b.Within("t.", warehouse.Table{}, time.Time{}, time.Time{})
}

// AwaitCommit writes the head as it is, and so cannot end while a commit is under way.
func (b Builder) AwaitCommit() string {
	return b.shared().expand("UPDATE %s SET {commit_number} = {commit_number} WHERE TRUE", b.Work(b.HeadTable()))
}

// BookTables lists the bookkeeping that a target's commits read and write.
func (b Builder) BookTables() []string {
	return append([]string{b.HeadTable()}, each.Map(SharedTables(), func(t SharedTable) string { return t.Name })...)
}
