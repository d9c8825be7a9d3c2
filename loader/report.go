package loader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	metricnoop "go.opentelemetry.io/otel/metric/noop"
	"go.opentelemetry.io/otel/trace"
	tracenoop "go.opentelemetry.io/otel/trace/noop"

	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/warehouse"
)

const instrumentation = "github.com/lading-go/lading/loader"

// A reporter builds a run's result, and tells the host's logger, tracer and meter the same.
type reporter struct {
	mu     sync.Mutex // for what uploads and merges add to result: Steps, StatementIDs and BytesBilled
	result Result

	progress   Progress
	onProgress func(Progress)
	draft      *draft // of the commit at hand

	log                 *slog.Logger
	tracer              trace.Tracer
	labels              []attribute.KeyValue
	runs, commits, rows metric.Int64Counter
	seconds             metric.Float64Histogram
}

func newReporter(job Job) *reporter {
	o := job.Options
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	o.TracerProvider = cmp.Or[trace.TracerProvider](o.TracerProvider, tracenoop.NewTracerProvider())
	o.MeterProvider = cmp.Or[metric.MeterProvider](o.MeterProvider, metricnoop.NewMeterProvider())
	r := &reporter{
		result:     Result{Table: job.Table.Name, Steps: map[Step]time.Duration{}},
		onProgress: job.Progress,
		draft:      newDraft(),
		log:        o.Logger.With("table", job.Table.Name, "stream", job.stream()),
		tracer:     o.TracerProvider.Tracer(instrumentation),
		labels:     []attribute.KeyValue{attribute.String("lading.table", job.Table.Name), attribute.String("lading.stream", job.stream())},
	}
	// A meter returns a working instrument even with an error, and metrics must never fail a load.
	meter := o.MeterProvider.Meter(instrumentation)
	r.runs, _ = meter.Int64Counter("lading.runs", metric.WithUnit("{run}"))
	r.commits, _ = meter.Int64Counter("lading.commits", metric.WithUnit("{commit}"))
	r.rows, _ = meter.Int64Counter("lading.rows", metric.WithUnit("{row}"))
	r.seconds, _ = meter.Float64Histogram("lading.step.duration", metric.WithUnit("s"))
	return r
}

func (r *reporter) labelled(key, value string) metric.MeasurementOption {
	return metric.WithAttributes(append(slices.Clip(r.labels), attribute.String(key, value))...)
}

// span runs work inside a span.
func (r *reporter) span(ctx context.Context, name string, work func(context.Context) error) error {
	ctx, span := r.tracer.Start(ctx, "lading."+name, trace.WithAttributes(r.labels...))
	defer span.End()
	err := work(ctx)
	if err != nil {
		span.SetStatus(codes.Error, err.Error())
	}
	return err
}

// step times one step.
func (r *reporter) step(ctx context.Context, step Step, work func(context.Context) error) error {
	if step != StepStage { // uploads run on goroutines of their own
		r.reach(step)
	}
	return r.timed(ctx, step, work)
}

func (r *reporter) reach(step Step) {
	r.progress.Step = step
	r.advance(0, 0)
}

// timed may be called on any goroutine.
func (r *reporter) timed(ctx context.Context, step Step, work func(context.Context) error) error {
	defer r.spent(ctx, step, time.Now())
	return r.span(ctx, string(step), work)
}

func (r *reporter) spent(ctx context.Context, step Step, since time.Time) {
	elapsed := time.Since(since)
	r.seconds.Record(ctx, elapsed.Seconds(), r.labelled("lading.step", string(step)))
	r.mu.Lock()
	defer r.mu.Unlock()
	r.result.Steps[step] += elapsed
}

func (r *reporter) advance(bytes, rows int64) {
	r.progress.Bytes, r.progress.Rows = r.progress.Bytes+bytes, r.progress.Rows+rows
	r.draft.progress.Bytes += bytes
	r.draft.progress.Rows += rows
	if r.onProgress != nil {
		r.onProgress(r.progress)
	}
}

func (r *reporter) expect(bytes int64) {
	r.progress.TotalBytes += bytes
	r.draft.progress.TotalBytes += bytes
}

func (r *reporter) observe(s warehouse.Statement) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.result.BytesBilled += s.BytesBilled; s.ID != "" && len(r.result.StatementIDs) < maxStatementIDs {
		r.result.StatementIDs = append(r.result.StatementIDs, s.ID)
	}
}

// notice adds a notice about a file, or about the run if file is empty.
func (r *reporter) notice(ctx context.Context, kind NoticeKind, file, format string, args ...any) {
	n := Notice{Kind: kind, Text: names.Escape(fmt.Sprintf(format, args...)), File: file}
	i := slices.IndexFunc(r.result.Notices, func(o Notice) bool { return o.Text == n.Text })
	if i < 0 {
		if i = len(r.result.Notices); i == maxNotices {
			return
		}
		level := slog.LevelWarn
		if kind == FormatDetected || kind == ColumnAdded || kind == ColumnWidened || kind == FileMoved || kind == FileGrew {
			level = slog.LevelInfo
		}
		r.log.Log(ctx, level, n.Text, "kind", kind, "file", file)
		r.result.Notices = append(r.result.Notices, n)
		r.draft.notices[n.Text] = 0
	}
	if file != "" {
		r.result.Notices[i].Files++
		r.draft.notices[n.Text]++
	}
}

func (r *reporter) committed(ctx context.Context, req warehouse.MergeRequest, c warehouse.Counts) {
	r.result.Counts, r.result.Commits = r.result.Plus(c), r.result.Commits+1
	r.log.InfoContext(ctx, "committed", "commit", req.Head+1, "id", req.Commit, "rows", c.Summary())
	r.commits.Add(ctx, 1, metric.WithAttributes(r.labels...))
	for outcome, n := range map[string]int64{
		"rejected": c.Rejected, "duplicate": c.Duplicates, "inserted": c.Inserted, "updated": c.Updated,
		"deleted": c.Deleted, "unchanged": c.Unchanged, "filtered": c.Filtered, "removed": c.Removed,
	} {
		r.rows.Add(ctx, n, r.labelled("lading.outcome", outcome))
	}
}

func (r *reporter) finished(ctx context.Context, err error) {
	outcome := "done"
	switch {
	case errors.Is(err, ErrCheckFailed):
		outcome = "check-failed"
	case err != nil:
		outcome = "failed"
	case r.result.Paused:
		outcome = "paused"
	}
	r.runs.Add(ctx, 1, r.labelled("lading.outcome", outcome))
	if err != nil {
		r.log.ErrorContext(ctx, "run ended", "outcome", outcome, "rows", r.result.Summary(), "error", err)
	} else {
		r.log.InfoContext(ctx, "run ended", "outcome", outcome, "rows", r.result.Summary())
	}
}
