package snowflake

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/lading-go/lading/snowflake/internal/dialect"
)

// A Task has Snowflake run a [Copy] on a schedule. Creating one also resumes it.
//
// Such a load has none of lading's promises: no ledger, no check of values, no rejects table and no
// merge unless Copy.After holds one. A slot is skipped while the last run is still going.
type Task struct {
	Name string

	// Cron is a schedule of five fields, such as "0 6 * * *", in Zone or else in UTC.
	Cron, Zone string

	// Warehouse runs the task. Without one, Snowflake supplies and bills the compute.
	Warehouse string

	// Retries is how many times a failed run is tried again.
	Retries int

	Copy    Copy
	Replace bool
}

func (t Task) statements(w *Warehouse) ([]string, error) {
	script, err := w.copyScript(t.Copy, false)
	if err != nil {
		return nil, err
	}
	name, nameErr := w.names.Object(t.Name)
	settings, err := t.settings()
	return []string{
		dialect.Lines(dialect.Create("TASK", name, t.Replace), settings, "AS", oneStatement(script.all())),
		"ALTER TASK " + name.String() + " RESUME",
	}, invalid("task "+t.Name, cmp.Or(nameErr, err))
}

func (t Task) settings() (string, error) {
	const cronFields = 5
	switch {
	case len(strings.Fields(t.Cron)) != cronFields:
		return "", fmt.Errorf("%q is not a schedule of five fields, such as \"0 6 * * *\"", t.Cron)
	case t.Retries < 0:
		return "", errors.New("its Retries cannot be negative")
	case t.Copy.Validation != "":
		return "", errors.New("nobody would see the result of a Validation")
	}
	var retries string
	compute, err := dialect.Setting("WAREHOUSE", t.Warehouse, dialect.Quote)
	if t.Retries > 0 {
		retries = fmt.Sprint("TASK_AUTO_RETRY_ATTEMPTS = ", t.Retries)
	}
	return dialect.Lines(compute, "SCHEDULE = "+dialect.Text("USING CRON "+t.Cron+" "+cmp.Or(t.Zone, "UTC")), "TIMEZONE = 'UTC'", retries), err
}

// oneStatement wraps several statements in a block, since a task runs only one.
func oneStatement(statements []string) string {
	if len(statements) == 1 {
		return statements[0]
	}
	block := "\nBEGIN\n" + strings.Join(statements, ";\n") + ";\nEND\n"
	if strings.Contains(block, "$$") {
		return "EXECUTE IMMEDIATE " + dialect.Text(block)
	}
	return "EXECUTE IMMEDIATE $$" + block + "$$"
}

// A Pipe has Snowpipe run a [Copy] on files as it is told of them.
//
// Such a load has none of lading's promises. A pipe remembers a file's name for 14 days, loads files
// in no set order, skips a file with a bad record unless Copy.OnError says otherwise, and reads a
// timestamp without an offset in the account's time zone.
type Pipe struct {
	Name string

	// Copy may not have Names, Force, Purge, SizeLimit, FailedOnly, Validation, Before, After or
	// AbortStatement, and reads from a named stage or the table's.
	Copy Copy

	// AutoIngest has the bucket's event notifications announce files. Without it the Snowpipe API does.
	AutoIngest bool

	// Integration names the notification integration for Cloud Storage or Azure, and SNSTopic the
	// topic, if any, for S3.
	Integration, SNSTopic string

	Replace bool
}

func (p Pipe) statements(w *Warehouse) ([]string, error) {
	p.Copy.OnError = cmp.Or(p.Copy.OnError, SkipFile)
	script, err := w.copyScript(p.Copy, true)
	if err != nil {
		return nil, err
	}
	name, nameErr := w.names.Object(p.Name)
	settings, err := p.settings()
	from, _ := w.names.Location(p.Copy.Files.From) // the script has parsed it
	return []string{dialect.Lines(dialect.Create("PIPE", name, p.Replace), settings, "AS", script.copies[0])},
		invalid("pipe "+p.Name, cmp.Or(nameErr, err, p.check(from)))
}

func (p Pipe) check(from dialect.Location) error {
	switch c := p.Copy; {
	case len(c.Files.Names)+len(c.Before)+len(c.After) > 0, c.Force, c.Purge, c.FailedOnly, c.SizeLimit != 0, c.Validation != "", c.OnError.aborts():
		return errors.New("a pipe takes no Names, Force, Purge, SizeLimit, FailedOnly, Validation, Before, After or AbortStatement")
	case from.Kind == dialect.BucketURL || from.Kind == dialect.UserStage:
		return errors.New("a pipe reads from a named stage or the table's")
	case !p.AutoIngest && p.Integration+p.SNSTopic != "", p.Integration != "" && p.SNSTopic != "":
		return errors.New("set at most one of Integration and SNSTopic, and only with AutoIngest")
	}
	return nil
}

func (p Pipe) settings() (string, error) {
	integration, err := dialect.Setting("INTEGRATION", p.Integration, dialect.Text)
	return dialect.Lines("AUTO_INGEST = "+dialect.Bool(p.AutoIngest), integration, dialect.Option("AWS_SNS_TOPIC", p.SNSTopic)), err
}
