package snowflake

import (
	"context"
	"fmt"
	"iter"

	"github.com/lading-go/lading/internal/series"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/snowflake/internal/inplace"
	"github.com/lading-go/lading/warehouse"
)

// InPlaceOptions say how Snowflake reads the files of an in-place load. The table's columns must be
// declared or exist already, and find their fields as in a typed load.
type InPlaceOptions struct {
	Format Format
	Access Access

	// OnError defaults to AbortStatement. Bad records count against the job's reject limit. A file that
	// is skipped is reported and stays out of the ledger, so the next run tries it again. Outside CSV,
	// a record that cannot be parsed skips its whole file.
	OnError OnError

	// Expressions holds SQL for columns, by their names, as [Copy.Expressions] does.
	Expressions map[string]string

	// BatchID is the value of a batch-id column. It defaults to the commit's id.
	BatchID string

	// Snapshot says that the files are a complete state, which commits whole.
	Snapshot bool
}

// file returns one of the listed files as a source yields it.
func (l listing) file(how *inplace.Options, f StagedFile, batchID string) warehouse.File {
	file := warehouse.File{ID: l.prefix + f.Name, Size: f.Bytes, Modified: f.Modified, Version: fmt.Sprintf("%d@%d/%s", f.Bytes, f.Modified.Unix(), f.MD5)}
	if f.MD5 != "" {
		file.Digest = "md5:" + f.MD5
	}
	file.InPlace = inplace.File{Options: how, Stage: l.stage, Path: l.path + f.Name, ID: file.ID, BatchID: batchID}
	return file
}

// A source is one whose input Snowflake reads itself.
type source struct {
	read  func(ctx context.Context, cursor string, yield func(warehouse.Batch) bool) error
	needs string // a privilege, as a GRANT spells it
}

// A needError is the failure of a step whose privilege is known only once the source is being read.
type needError struct {
	error
	privilege string
}

func (e needError) Unwrap() error { return e.error }

func (s source) Read(ctx context.Context, cursor string) iter.Seq2[warehouse.Batch, error] {
	return func(yield func(warehouse.Batch, error) bool) {
		if err := s.read(ctx, cursor, func(b warehouse.Batch) bool { return yield(b, nil) }); err != nil {
			yield(warehouse.Batch{}, err)
		}
	}
}

// needsToRead returns the privilege that a folder needs. ALL is USAGE on an external stage, and READ and
// WRITE on an internal one; a stage that is not granted does not show which it is.
func (w *Warehouse) needsToRead(location string, access Access) string {
	folder, _ := w.names.Location(location) // reading reports an error
	if integration, err := dialect.Identifier(access.Integration); err == nil {
		return "USAGE ON INTEGRATION " + dialect.Quote(integration)
	}
	return "ALL ON STAGE " + folder.Object.String()
}

// InPlace is a source of files that Snowflake reads where they lie, in the order that a typed load
// gives them. No byte of them passes through this process, and none is removed.
func (w *Warehouse) InPlace(files Files, how InPlaceOptions) warehouse.Source {
	return source{needs: w.needsToRead(files.From, how.Access), read: func(ctx context.Context, _ string, yield func(warehouse.Batch) bool) error {
		options, err := w.inPlaceOptions(ctx, how)
		if err != nil {
			return err
		}
		found, err := w.list(ctx, files, how.Access)
		if len(files.Names) == 0 {
			series.Sort(&series.Set{}, found.files, func(f StagedFile) string { return f.Name })
		}
		batch := warehouse.Batch{ID: how.BatchID, Snapshot: how.Snapshot}
		for i, f := range found.files {
			if batch.Files = append(batch.Files, found.file(options, f, "")); how.Snapshot && i < len(found.files)-1 {
				continue
			}
			if !yield(batch) {
				break
			}
			batch.Files = nil
		}
		return err
	}}
}
