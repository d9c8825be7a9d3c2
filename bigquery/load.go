package bigquery

import (
	"context"
	"fmt"

	bq "cloud.google.com/go/bigquery"

	"github.com/lading-go/lading/bigquery/internal/jobs"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// Load implements [warehouse.Loader]. It counts only the rows of the given parts.
func (w *Warehouse) Load(ctx context.Context, req warehouse.LoadRequest) (warehouse.Landed, error) {
	if w.opts.Staging.URI == "" || len(req.Parts) == 0 {
		return w.countUploads(ctx, req.Parts)
	}
	uris := each.Map(req.Parts, func(part warehouse.Staged) string { return part.Location })
	t := w.loadTask(req.Work, "load", func(config bq.FileConfig) bq.LoadSource {
		return &bq.GCSReference{URIs: uris, FileConfig: config}
	})
	job, err := w.jobs.Run(ctx, t)
	if err != nil {
		return warehouse.Landed{}, err
	}
	return warehouse.Landed{Rows: outputRows(job)}, nil
}

// loadTask appends Parquet to the commit's landing table. It gives no schema, so the table's own holds.
func (w *Warehouse) loadTask(work warehouse.Work, name string, source func(bq.FileConfig) bq.LoadSource) jobs.Task {
	return jobs.Task{Name: string(work.Commit) + "_" + name, Submit: func(ctx context.Context, id bq.JobIDConfig) (*bq.Job, error) {
		landing := w.jobs.Client.DatasetInProject(w.opts.Project, w.opts.WorkDataset).Table(sqlgen.LandingTable(work.Commit))
		load := landing.LoaderFrom(source(bq.FileConfig{SourceFormat: bq.Parquet}))
		load.JobIDConfig, load.Labels = id, w.jobs.StepLabels("load")
		load.CreateDisposition, load.WriteDisposition = bq.CreateNever, bq.WriteAppend
		load.DecimalTargetTypes = []bq.DecimalTargetType{bq.NumericTargetType, bq.BigNumericTargetType}
		return load.Run(ctx)
	}}
}

func (w *Warehouse) countUploads(ctx context.Context, parts []warehouse.Staged) (warehouse.Landed, error) {
	var landed warehouse.Landed
	location, err := w.location(ctx)
	if err != nil {
		return landed, err
	}
	for _, part := range parts {
		job, err := w.jobs.LookUp(ctx, bq.JobIDConfig{JobID: part.Location, Location: location})
		if err != nil {
			return warehouse.Landed{}, fmt.Errorf("job %s: %w", part.Location, err)
		}
		landed.Rows += outputRows(job)
	}
	return landed, nil
}

func outputRows(job *bq.Job) int64 {
	if statistics := job.LastStatus().Statistics; statistics != nil {
		if details, ok := statistics.Details.(*bq.LoadStatistics); ok {
			return details.OutputRows
		}
	}
	return 0
}
