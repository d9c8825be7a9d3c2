package snowflake

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/snowflake/internal/dialect"
)

// templateVars are the variables that [Copy.Template] lists.
type templateVars struct{ Target, Path, Files, Format, BatchID, Columns, Select, Options string }

type copyScript struct{ before, copies, after []string }

func (s copyScript) all() []string { return slices.Concat(s.before, s.copies, s.after) }

// copyScript leaves out the options that a pipe refuses if the COPY is inPipe.
func (w *Warehouse) copyScript(c Copy, inPipe bool) (copyScript, error) {
	from, fromErr := w.folderOf(c.Files)
	access, accessErr := c.Access.at(from)
	format, formatErr := w.formatOptions(c.Format, c.Match != "")
	options, optionsErr := c.options(inPipe)
	values, valuesErr := c.selectList()
	if err := cmp.Or(fromErr, c.check(from, w.names.Table(c.Table)), accessErr, formatErr, optionsErr, valuesErr); err != nil {
		return copyScript{}, invalid("copy into "+c.Table, err)
	}
	columns := each.Map(slices.Concat(c.Columns, sqlgen.ColumnNames(c.Transform)), w.names.Column)
	vars := templateVars{
		Target: w.names.Table(c.Table).String(), Path: from.String(), Format: format, BatchID: dialect.Text(c.BatchID),
		Columns: strings.Join(columns, ", "), Select: strings.Join(values, ", "), Options: options,
	}
	opening := "COPY INTO " + vars.Target
	switch {
	case len(values) > 0:
		opening = dialect.CopySelect(w.names.Table(c.Table), columns, values, from)
	case len(columns) > 0:
		opening = dialect.Lines(opening+" ("+vars.Columns+")", "FROM "+vars.Path, access)
	default:
		opening = dialect.Lines(opening, "FROM "+vars.Path, access)
	}
	script, err := c.expand(opening, vars)
	return script, invalid("copy into "+c.Table, err)
}

func (c Copy) expand(opening string, vars templateVars) (script copyScript, err error) {
	if script.before, err = render(vars, c.Before...); err != nil {
		return copyScript{}, err
	}
	if script.after, err = render(vars, c.After...); err != nil {
		return copyScript{}, err
	}
	for _, names := range c.lists() {
		selection := dialect.Option("PATTERN", c.Files.Pattern)
		if vars.Files = dialect.Texts(names); len(names) > 0 {
			selection = "FILES = (" + vars.Files + ")"
		}
		statements := []string{dialect.Lines(opening, selection, fileFormat(vars.Format), vars.Options)}
		if c.Template != "" {
			if statements, err = render(vars, c.Template); err != nil {
				return copyScript{}, err
			}
		}
		script.copies = append(script.copies, statements...)
	}
	return script, nil
}

// lists returns the names for each statement, or one empty list.
func (c Copy) lists() [][]string {
	if len(c.Files.Names) == 0 {
		return [][]string{nil}
	}
	return slices.Collect(dialect.Chunks(c.Files.Names, func(name string) int { return len(name) }))
}

func render(vars templateVars, templates ...string) ([]string, error) {
	var statements []string
	for _, source := range templates {
		var out strings.Builder
		parsed, err := template.New("statement").Parse(source)
		if err == nil {
			err = parsed.Execute(&out, vars)
		}
		if err != nil {
			return nil, err
		}
		statements = append(statements, strings.TrimSuffix(strings.TrimSpace(out.String()), ";"))
	}
	return statements, nil
}

func (c Copy) options(inPipe bool) (string, error) {
	onError, err := c.OnError.clause()
	options := []string{onError}
	if !inPipe {
		options = append(options, "PURGE = "+dialect.Bool(c.Purge), "FORCE = "+dialect.Bool(c.Force), "RETURN_FAILED_ONLY = "+dialect.Bool(c.FailedOnly))
	}
	if c.SizeLimit > 0 {
		options = append(options, fmt.Sprint("SIZE_LIMIT = ", c.SizeLimit))
	}
	if c.Match != "" {
		options = append(options, "MATCH_BY_COLUMN_NAME = "+string(c.Match))
	}
	if c.Validation != "" {
		options = append(options, "VALIDATION_MODE = "+string(c.Validation))
	}
	return strings.Join(options, " "), err
}

var validationForms = regexp.MustCompile(`^(?:|RETURN_ERRORS|RETURN_ALL_ERRORS|RETURN_[1-9]\d*_ROWS)$`)

func (c Copy) check(from dialect.Location, into dialect.Object) error {
	matches, transforms, validates := c.Match != "", len(c.Transform) > 0, c.Validation != ""
	switch {
	case c.Table == "":
		return errors.New("the Table is missing")
	case !slices.Contains([]Match{"", CaseSensitive, CaseInsensitive}, c.Match):
		return fmt.Errorf("unknown Match %q; use CaseSensitive or CaseInsensitive", c.Match)
	case !validationForms.MatchString(string(c.Validation)):
		return fmt.Errorf("unknown Validation %q; use ReturnErrors, ReturnAllErrors or ReturnRows of 1 or more", c.Validation)
	case matches && transforms, len(c.Columns) > 0 && (matches || transforms):
		return errors.New("set only one of Columns, Match and Transform")
	case matches && (c.Format.Kind == XML || c.Format.kind() == CSV && !c.Format.namesFields()):
		return errors.New("a Match needs named fields, which XML and CSV with NoHeader do not have")
	case validates && (matches || transforms):
		return errors.New("a Validation cannot go with Match or Transform; load with Continue and read LoadErrors instead")
	case validates && (c.Purge || len(c.Before)+len(c.After) > 0):
		return errors.New("a Validation changes nothing, so it cannot go with Purge, Before or After")
	case validates && c.Template != "" && !strings.Contains(c.Template, ".Options"):
		return errors.New("the Template does not use .Options, so it would load the files instead of validating them")
	case transforms && (from.Kind == dialect.BucketURL || from.Kind == dialect.TableStage):
		return errors.New("a Transform reads only from a named stage or the user's; create a stage on the files")
	case from.Kind == dialect.TableStage && from.Object != into:
		return errors.New("a table's stage can be copied only into that table")
	case c.SizeLimit < 0, c.SizeLimit > 0 && len(c.lists()) > 1:
		return errors.New("SizeLimit cannot be negative, or go with more Names than one statement takes")
	case c.Template != "" && len(c.lists()) > 1 && !strings.Contains(c.Template, ".Files"):
		return errors.New("the Template does not use .Files, so it would run the same statement again for each thousand Names")
	}
	return nil
}
