package bigquery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/bigquery/internal/inplace"
	"github.com/lading-go/lading/bigquery/internal/jobs"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// A scratch keeps a preflight's tables in the work dataset or, if a dataset has yet to be created, in one
// of its own.
type scratch struct {
	*Warehouse
	id      warehouse.CommitID
	inPlace bool // a job loads files in place
}

func (p *preflight) newScratch(ctx context.Context) (scratch, error) {
	opts := p.opts
	opts.Location, _ = p.location(ctx) // signIn has found it
	opts.Dataset, opts.CreateNothing, opts.Layouts = opts.WorkDataset, false, nil
	if p.found[p.opts.WorkDataset] == nil || p.found[p.opts.Dataset] == nil && !p.opts.CreateNothing {
		opts.Dataset = datasetPrefix + string(p.ID)
		opts.WorkDataset = opts.Dataset
		_, err := p.jobs.Exec(ctx, "preflight", p.createDataset(opts.Dataset, opts.Location))
		if !p.check("create a dataset", err, p.grantOnProject("roles/bigquery.user", opts.Project)) {
			return scratch{}, err
		}
		p.tryCreating(ctx, p.opts.WorkDataset)
	}
	own, err := New(p.jobs.Client, opts)
	if err != nil {
		return scratch{}, err
	}
	own.prefix = scratchName + string(p.ID) + "_"
	return scratch{own, p.ID, slices.ContainsFunc(p.Jobs, func(job warehouse.PreflightJob) bool {
		_, ok := job.Source.(inplace.Source)
		return ok
	})}, nil
}

// A dataset whose name starts with an underscore is hidden, and so hard to find if it is left.
const datasetPrefix = "lading_preflight_"

// tryCreating creates and deletes a table in a dataset, if that exists.
func (p *preflight) tryCreating(ctx context.Context, dataset string) {
	if name := scratchName + string(p.ID) + "_probe"; p.found[dataset] != nil {
		_, err := p.jobs.Exec(ctx, "preflight", "CREATE TABLE "+p.qualified(dataset, name)+" (n INT64) "+dialect.Expires)
		p.check("create and delete a table in "+dataset, cmp.Or(err, p.jobs.Drop(ctx, dataset, name)), p.grantEditor(dataset))
	}
}

// tryStatements tries what a load takes on trust, and reports whether tables can be written at all.
func (p *preflight) tryStatements(ctx context.Context, s scratch) bool {
	const reportIt = "send this report to lading's maintainers"
	probe, anywhere := s.workTable("statements"), dialect.AnyPartition("t.", "day")
	_, err := s.jobs.Exec(ctx, "preflight", "CREATE TABLE "+probe+" (day DATE)\nPARTITION BY day\nOPTIONS (require_partition_filter = TRUE)")
	if !p.check("create a table in "+s.opts.Dataset, err, p.grantEditor(p.opts.WorkDataset)) {
		return false
	}
	insert := func() error {
		_, err := s.jobs.ExecOnce(ctx, "preflight", string(p.ID)+"_insert", "INSERT INTO "+probe+" (day) VALUES (NULL)")
		return err
	}
	fix := p.grantEditor(p.opts.WorkDataset)
	if err = insert(); jobs.Says(err, "Billing has not been enabled") {
		fix = "gcloud billing projects link " + p.jobs.Client.Project() + " --billing-account=ID"
	}
	if !p.check("write rows", err, fix) {
		return false
	}
	expect := func(query, want string) error {
		rows, err := s.jobs.Read(ctx, query, jobs.Fresh)
		if err == nil && rows[0]["got"] != want {
			return fmt.Errorf("it gave %s instead of %s", rows[0]["got"], want)
		}
		return err
	}
	p.check("a job that is sent twice runs once", cmp.Or(insert(), expect("SELECT COUNT(*) AS got FROM "+probe+" AS t WHERE "+anywhere, "1")), reportIt)
	_, err = s.jobs.Exec(ctx, "preflight", "BEGIN TRANSACTION",
		"MERGE INTO "+probe+" AS t USING (SELECT CAST(NULL AS DATE) AS day) AS s ON t.day = s.day AND "+anywhere+" WHEN NOT MATCHED THEN INSERT (day) VALUES (s.day)",
		"DELETE FROM "+probe+" AS t WHERE "+anywhere, "TRUNCATE TABLE "+probe, "COMMIT TRANSACTION")
	p.check("a transaction can merge, delete and truncate under a required partition filter", err, reportIt)
	if s.inPlace {
		p.check("a number in JSON text keeps its digits", expect(`SELECT JSON_VALUE('{"n":12345678901234567.89}', '$.n') AS got`, "12345678901234567.89"), reportIt)
	}
	return true
}

func (s scratch) Rows(ctx context.Context, table string, columns []warehouse.Column) ([][]any, error) {
	list := each.Join(columns, ", ", func(c warehouse.Column) string { return "_lading_row." + dialect.Ident(c.Name) })
	job, err := s.jobs.Exec(ctx, "preflight", "SELECT "+list+" FROM "+s.qualified(s.opts.Dataset, table)+" AS _lading_row")
	if err != nil {
		return nil, err
	}
	_, rows, err := jobs.ReadValues(ctx, job)
	return rows, err
}

// InPlace needs the staging bucket, since the jobs may only read theirs.
func (s scratch) InPlace(path string) warehouse.Source {
	if !s.inPlace || s.opts.Staging.Bucket == nil {
		return nil
	}
	return uploaded{s, path}
}

// uploaded is a local file that is put in the staging bucket when it is first asked for.
type uploaded struct {
	scratch
	path string
}

func (u uploaded) Read(ctx context.Context, cursor string) iter.Seq2[warehouse.Batch, error] {
	staging := u.opts.Staging
	key, err := staging.store().Upload(ctx, u.id, warehouse.Part{Name: "in-place.csv", Path: u.path})
	if err != nil {
		return func(yield func(warehouse.Batch, error) bool) { yield(warehouse.Batch{}, err) }
	}
	return InPlace(staging.Bucket, Format{}, staging.uri(key)).Read(ctx, cursor)
}

func (s scratch) Remove(ctx context.Context) error {
	picks := func(prefix string) func(string) bool {
		return func(name string) bool {
			id, ours := strings.CutPrefix(name, prefix)
			id = id[:min(len(id), len(s.id))]
			return ours && (id == string(s.id) || sqlgen.Stale(id, time.Now().AddDate(0, 0, -1)))
		}
	}
	err := errors.Join(s.jobs.DropAll(ctx, s.opts.Dataset, picks(scratchName)), s.jobs.DropDatasets(ctx, picks(datasetPrefix)))
	if s.inPlace && s.opts.Staging.Bucket != nil {
		err = errors.Join(err, s.opts.Staging.store().Remove(ctx, s.id))
	}
	return err
}
