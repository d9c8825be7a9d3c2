package bigquery

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/bigquery/internal/jobs"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/sqlgen"
)

// A script is a transaction whose tallies are variables.
type script struct {
	sqlgen.Transaction
	before []string // DDL, which a transaction may not hold
}

// variable names a tally. A column would hide a variable of its name, and no spec may use this prefix.
func variable(t sqlgen.Tally) string { return "_lading_" + string(t) }

func variables(tallies []sqlgen.Tally, format string) string {
	return each.Join(tallies, ", ", func(t sqlgen.Tally) string { return fmt.Sprintf(format, variable(t), dialect.Ident(string(t))) })
}

// statements needs no handler: an error that nothing catches rolls the transaction back. The tallies
// follow the COMMIT, or a guard's ROLLBACK, because a script's result is that of its last statement.
func (s script) statements() []string {
	tallies := s.Tallies()
	return slices.Concat([]string{"DECLARE " + variables(tallies, "%[1]s") + " INT64 DEFAULT 0", "BEGIN TRANSACTION"},
		block(s.Steps), []string{"SELECT " + variables(tallies, "%[1]s AS %[2]s")})
}

// block ends with the COMMIT. What follows a guard is its ELSE.
func block(steps []sqlgen.Step) (list []string) {
	body := func(statements []string) string { return strings.Join(statements, ";\n") + ";" }
	for i, step := range steps {
		var statements []string
		switch step.Kind {
		case sqlgen.Query:
			statements = []string{fmt.Sprintf("SET (%s) = (SELECT AS STRUCT %s FROM (\n%s\n))", variables(step.Sets, "%[1]s"), variables(step.Sets, "%[2]s"), step.SQL)}
		case sqlgen.Write:
			statements = []string{step.Statement(variable)}
			for _, tally := range step.Sets {
				statements = append(statements, "SET "+variable(tally)+" = @@row_count")
			}
		case sqlgen.Assert:
			statements = []string{fmt.Sprintf("ASSERT %s = %d AS %s", step.Sum.SQL(variable), step.Want, dialect.Text(assertion(step)))}
		case sqlgen.Guard:
			var broken []string
			for steps = steps[i:]; steps[0].Kind == sqlgen.Guard; steps = steps[1:] {
				broken = append(broken, steps[0].Sum.SQL(variable)+" > 0")
			}
			return append(list, fmt.Sprintf("IF %s THEN\nROLLBACK TRANSACTION;\nELSE\n%s\nEND IF", strings.Join(broken, " OR "), body(block(steps))))
		}
		if step.If.Sum != nil {
			statements = []string{fmt.Sprintf("IF %s THEN\n%s\nEND IF", step.If.SQL(variable), body(statements))}
		}
		list = append(list, statements...)
	}
	return append(list, "COMMIT TRANSACTION")
}

func assertion(step sqlgen.Step) string {
	return "lading: " + step.Purpose + ": " + step.Failure.Error()
}

// failure returns the step's own error for an assertion that failed.
func (s script) failure(err error) error {
	if i := slices.IndexFunc(s.Steps, func(step sqlgen.Step) bool { return step.Kind == sqlgen.Assert && jobs.Says(err, assertion(step)) }); i >= 0 {
		return fmt.Errorf("%s: %w", s.Steps[i].Purpose, s.Steps[i].Failure)
	}
	return err
}

// failedAfterCommit goes by the place, as [line:column], that ends a script's error. The statement
// after the COMMIT has the last line to itself.
func (s script) failedAfterCommit(err error) bool {
	return jobs.Says(err, fmt.Sprintf(" at [%d:", strings.Count(sqlgen.Script(s.statements()), "\n")))
}
