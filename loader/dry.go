package loader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/lading-go/lading/internal/decode"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

var errEnough = errors.New("the first commit is enough")

// dryRun reads the source from its beginning, as if nothing had been loaded, with no warehouse.
func dryRun(ctx context.Context, job Job, name string, work func(context.Context, *commit) error) (Result, error) {
	return withRun(ctx, nil, job, name, func(ctx context.Context, r *run) error {
		r.infers = name == "infer"
		r.execute = func(ctx context.Context, c *commit) error {
			if c.in.inPlace && name != "plan" {
				return fmt.Errorf("%w: only the warehouse reads in-place files, so there is nothing to %s here", warehouse.ErrInvalidSpec, name)
			}
			return work(ctx, c)
		}
		if err := r.gather(ctx); !errors.Is(err, errEnough) {
			return err
		}
		return nil
	})
}

// Plan reads the input of a first commit and returns that commit's SQL as a script, without
// connecting. It includes the DDL, for an administrator of a role that may create nothing. An in-place
// source does connect, to list its files and read their headers.
func Plan(ctx context.Context, planner warehouse.Planner, job Job) (script string, err error) {
	_, err = dryRun(ctx, job, "plan", func(ctx context.Context, c *commit) error {
		var req warehouse.PlanRequest
		w, err := c.newPartWriter(func(part warehouse.Part) error {
			req.Parts = append(req.Parts, part)
			return os.Remove(part.Path)
		})
		if err != nil {
			return err
		}
		defer w.Close()
		if c.in.inPlace {
			req.InPlace, err = c.planInPlace(ctx, planner, w)
		} else {
			err = c.encode(ctx, w)
		}
		if err != nil {
			return err
		}
		req.Companions = c.planCompanions()
		c.define()
		c.noteDetails()
		req.Merge = c.req
		statements, err := planner.Plan(req)
		if script = sqlgen.Script(statements); err != nil {
			return err
		}
		return errEnough
	})
	return script, err
}

// Validate reads and checks all of the input, passes every bad row to report, which may be nil, and
// writes nothing. It fails if a first load would. Good rows count as unchanged.
func Validate(ctx context.Context, job Job, report func(warehouse.RowError)) (Result, error) {
	var overLimit, refusal error
	result, err := dryRun(ctx, job, "validate", func(ctx context.Context, c *commit) error {
		w, err := c.newPartWriter(func(part warehouse.Part) error { return os.Remove(part.Path) })
		if err != nil {
			return err
		}
		defer w.Close()
		encoding := c.encoding(w.schema, func(file decode.FileReport) error {
			if file.Clash[0] != 0 && refusal == nil {
				c.unlined[file.Index] = file.Unlined
				refusal = c.explain(&warehouse.RowFinding{Kind: warehouse.FoundClash, Row: file.Clash[0], Other: file.Clash[1]})
			}
			return c.fileRead(ctx, file)
		})
		encoding.FindClashes = c.req.Guards.NoClashes
		encoding.Reject = func(row *warehouse.RowError) error {
			if report != nil {
				report(*row)
			}
			overLimit = cmp.Or(overLimit, c.reject(row, 1))
			return nil
		}
		err = c.decode(ctx, encoding)
		overLimit = cmp.Or(overLimit, c.checkRejectShare())
		c.report.result.Counts = c.report.result.Plus(warehouse.Counts{Read: c.req.Rows + c.req.Rejected + c.req.Filtered, Filtered: c.req.Filtered, Rejected: c.req.Rejected, Unchanged: c.req.Rows})
		c.done()
		c.job.Table = c.req.Table // as the next commit would find it
		if err != nil {
			return err
		}
		return cmp.Or(c.checkEmpty(), c.checkFiles(ctx, w))
	})
	if err != nil {
		return result, err
	}
	return result, cmp.Or(overLimit, refusal)
}

// checkFiles makes the checks among a commit's files that need no warehouse.
func (c *commit) checkFiles(ctx context.Context, w *partWriter) error {
	err := c.settlePeriods(ctx, w)
	if err == nil && c.checkCopies() != nil {
		_, err = c.run.screen(ctx, c.in)
	}
	for _, f := range c.pendings {
		err = cmp.Or(err, f.refusal)
	}
	return err
}

// Infer reads all of the input and returns the job's spec with a column for every field.
func Infer(ctx context.Context, job Job) (warehouse.Table, error) {
	table := job.Table
	job.Table.NewFields, job.Table.AllowMissing = warehouse.AddFields, !table.Partial
	job.Options.CommitBytes, job.Options.CommitFiles, job.Options.CommitAge = math.MaxInt64, math.MaxInt, math.MaxInt64
	if job.Source != nil {
		job.Source = forNoTable{job.Source}
	}
	var inferred warehouse.Table
	_, err := dryRun(ctx, job, "infer", func(_ context.Context, c *commit) error {
		inferred, c.job.Table = c.req.Table, c.req.Table
		return nil
	})
	if err == nil && len(inferred.Columns) == 0 {
		err = fmt.Errorf("the input has no rows from which to infer the columns of %s", table.Name)
	}
	if err != nil {
		return table, err
	}
	inferred.NewFields, inferred.AllowMissing = table.NewFields, table.AllowMissing
	for n := range inferred.Children {
		inferred.Children[n].NewFields = table.Children[n].NewFields
	}
	for i := range inferred.Columns {
		inferred.Columns[i].Required = i < len(table.Columns) && table.Columns[i].Required
	}
	return inferred, nil
}
