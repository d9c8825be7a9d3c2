package bigquery

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gocloud.dev/blob"

	"github.com/lading-go/lading/bigquery/internal/inplace"
	"github.com/lading-go/lading/bigquery/internal/jobs"
	"github.com/lading-go/lading/warehouse"
)

// InPlace returns a source of files that BigQuery reads from Cloud Storage itself, with LOAD DATA.
// They pass through the same ledger, rules and transaction as any others, and are never removed.
//
// Each URI names one object, or holds one * that stands for any text, slashes included. All are in
// the bucket that b opens. It is used to list them, a page at a time, and to read each file's
// header or footer.
//
// A value arrives unchanged, or the commit fails with [warehouse.ErrBadInput].
// BigQuery numbers no lines. So one bad record fails the commit, a [warehouse.LineNumber] fill is
// refused, and rows that repeat a key within a file must be equal, or differ in a version column.
func InPlace(b *blob.Bucket, format Format, uris ...string) warehouse.Source {
	return inplace.Source{Bucket: b, Format: inplace.Format(format), URIs: slices.Clone(uris)}
}

// A Format says how BigQuery reads files in place. The zero Format goes by each file's extension,
// and reads CSV as RFC 4180 in UTF-8, with a header.
type Format struct {
	// Kind defaults to what the extension shows, before any .gz: csv, tsv, json, jsonl, ndjson, avro
	// or parquet.
	Kind FileKind

	// Separator is the ASCII character between CSV values. The default is a comma, or a tab for .tsv.
	Separator string

	// SkipRows is the number of lines above a CSV file's header.
	SkipRows int

	// NoHeader says that CSV values fill the spec's columns in order.
	NoHeader bool

	// Latin1 says that CSV files are in ISO-8859-1.
	Latin1 bool

	// Nulls lists CSV text that stands for NULL, such as NA or \N.
	Nulls []string

	// KeepEmpty leaves it to BigQuery whether an empty CSV value is NULL or empty in a string or
	// bytes column. By default it is always NULL.
	KeepEmpty bool

	// Zone is the IANA zone of timestamps without an offset, in CSV and JSON Lines. The default is UTC.
	Zone string

	// DateFormat, DateTimeFormat, TimeFormat and TimestampFormat replace ISO 8601 in CSV and JSON
	// Lines. They are made of BigQuery's format elements, as in DD/MM/YYYY HH24:MI.
	DateFormat, DateTimeFormat, TimeFormat, TimestampFormat string
}

// A FileKind is a format that BigQuery loads.
type FileKind = inplace.FileKind

// The kinds of file. CSV and JSON Lines may be gzipped.
const (
	CSV       = inplace.CSV
	JSONLines = inplace.JSONLines
	Avro      = inplace.Avro
	Parquet   = inplace.Parquet
)

// FromTable implements [warehouse.TableReader]. The dataset may be written as project.dataset, and
// must be in the targets' location.
func (w *Warehouse) FromTable(dataset, table string) warehouse.Source {
	source := inplace.Table{Jobs: w.jobs, Dataset: cmp.Or(dataset, w.opts.Dataset), Name: table, RetryWait: w.opts.Pace}
	if dot := strings.LastIndex(dataset, "."); dot >= 0 {
		source.Jobs.Project, source.Dataset = dataset[:dot], dataset[dot+1:]
	}
	return source
}

// LoadInPlace implements [warehouse.InPlaceLoader], for [InPlace] and [Warehouse.FromTable].
func (w *Warehouse) LoadInPlace(ctx context.Context, req warehouse.InPlaceRequest) (warehouse.InPlaceLanded, error) {
	return w.inPlace(req).Load(ctx, req.Batches)
}

// PlanInPlace implements [warehouse.InPlacePlanner].
func (w *Warehouse) PlanInPlace(ctx context.Context, req warehouse.InPlaceRequest) ([]string, error) {
	return w.inPlace(req).Plan(ctx, req.Batches)
}

func (w *Warehouse) inPlace(req warehouse.InPlaceRequest) inplace.Commit {
	return inplace.Commit{Work: req.Work, MayLack: req.MayLack, Jobs: w.jobs, Books: w.books(req.Table.Name, jobs.Cached), Dataset: w.opts.WorkDataset, RetryWait: w.opts.Pace}
}
