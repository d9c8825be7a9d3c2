// Package block renders a commit's transaction as one anonymous block of Snowflake Scripting. That takes
// one round trip instead of one for each statement, and the head's lock is held across none.
package block

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/warehouse"
)

// MaxBytes is the longest that Snowflake advises for a script.
const MaxBytes = 100_000

// stopped is the number, from 1, of the check at which the block rolled back.
const stopped sqlgen.Tally = "stopped_at"

// A Block returns its tallies, with commas between them.
type Block struct {
	tx      sqlgen.Transaction
	tallies []sqlgen.Tally

	lines      []string
	purposes   []string // of each line
	commitLine int
}

func variable(t sqlgen.Tally) string { return "lading_" + string(t) }

func bound(t sqlgen.Tally) string { return ":" + variable(t) }

// New renders a transaction whose queries name their columns in upper case. An error that nothing
// catches stops the block, and the caller then rolls back.
func New(tx sqlgen.Transaction) *Block {
	b := &Block{tx: tx, tallies: append(tx.Tallies(), stopped)}
	b.add("begin", "DECLARE")
	for _, t := range b.tallies {
		b.add("begin", variable(t)+" INTEGER DEFAULT 0;")
	}
	b.add("begin", "BEGIN\nBEGIN TRANSACTION;")
	b.addSteps(0)
	b.add("", "RETURN "+each.Join(b.tallies, " || ',' || ", variable)+";\nEND;")
	return b
}

func (b *Block) add(purpose, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		b.lines, b.purposes = append(b.lines, line), append(b.purposes, purpose)
	}
}

// addSteps ends with the COMMIT. What follows a check runs only if that is true, and so not if it is NULL.
func (b *Block) addSteps(from int) {
	for i := from; i < len(b.tx.Steps); i++ {
		step := b.tx.Steps[i]
		if step.Kind == sqlgen.Query || step.Kind == sqlgen.Write {
			b.add(step.Purpose, statement(step))
			continue
		}
		passes := step.Sum.SQL(variable) + " <= 0"
		if step.Kind == sqlgen.Assert {
			passes = fmt.Sprintf("%s = %d", step.Sum.SQL(variable), step.Want)
		}
		b.add(step.Purpose, "IF ("+passes+") THEN")
		b.addSteps(i + 1)
		b.add(step.Purpose, fmt.Sprintf("ELSE\nROLLBACK;\n%s := %d;\nEND IF;", variable(stopped), i+1))
		return
	}
	b.add("commit", "COMMIT;")
	b.commitLine = len(b.lines)
}

func statement(step sqlgen.Step) string {
	text := step.Statement(bound) + ";"
	if step.Kind == sqlgen.Query {
		orZero := func(t sqlgen.Tally) string { return "COALESCE(" + dialect.Dialect{}.Ident(string(t)) + ", 0)" }
		text = fmt.Sprintf("SELECT %s INTO %s\nFROM (\n%s\n);", each.Join(step.Sets, ", ", orZero), each.Join(step.Sets, ", ", bound), step.SQL)
	} else {
		for _, t := range step.Sets {
			text += "\n" + variable(t) + " := SQLROWCOUNT;"
		}
	}
	if step.If.Sum != nil {
		return "IF (" + step.If.SQL(variable) + ") THEN\n" + text + "\nEND IF;"
	}
	return text
}

// SQL returns the block as one statement.
func (b *Block) SQL() string { return strings.Join(b.lines, "\n") }

// Outcome reads what the block returned.
func (b *Block) Outcome(returned string) (warehouse.Counts, error) {
	cells, tallies := strings.Split(returned, ","), sqlgen.Row{}
	for i, t := range b.tallies {
		if _, err := strconv.ParseInt(cells[min(i, len(cells)-1)], 10, 64); err != nil || len(cells) != len(b.tallies) {
			return warehouse.Counts{}, fmt.Errorf("%w: the reply %.100q does not count the rows", warehouse.ErrOutcomeUnknown, returned)
		}
		tallies[string(t)] = cells[i]
	}
	if n := tallies.Tally(stopped); n > 0 && b.tx.Steps[n-1].Kind == sqlgen.Assert {
		return warehouse.Counts{}, fmt.Errorf("%s: %w", b.tx.Steps[n-1].Purpose, b.tx.Steps[n-1].Failure)
	}
	return b.tx.Outcome(tallies)
}

var uncaught = regexp.MustCompile(`Uncaught exception of type '\w+' on line (\d+) `)

// Failure names the step at which the block failed. Unless that is known to precede the COMMIT, the
// outcome is unknown.
func (b *Block) Failure(err error) error {
	var line int
	if place := uncaught.FindStringSubmatch(err.Error()); place != nil {
		line, _ = strconv.Atoi(place[1])
	}
	if line < 1 || line >= b.commitLine {
		return fmt.Errorf("%w: %w", warehouse.ErrOutcomeUnknown, err)
	}
	return fmt.Errorf("%s: %w", b.purposes[line-1], err)
}
