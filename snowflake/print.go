package snowflake

import "fmt"

// Format prints the schema whatever the verb. Left to itself, fmt would show the DSN within the host's pool.
func (w *Warehouse) Format(f fmt.State, _ rune) {
	fmt.Fprintf(f, "snowflake:%s.%s", w.opts.Database, w.opts.Schema)
}
