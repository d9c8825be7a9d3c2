package snowflake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strconv"

	"github.com/lading-go/lading/manifest"
	"github.com/lading-go/lading/snowflake/internal/inplace"
	"github.com/lading-go/lading/warehouse"
)

// NotifiedFiles is a source of the files that a notification lists, which Snowflake reads in place
// and commits together. The notification gives the batch id, and the format's kind, separator,
// skipped lines and compression, unless the format is named or the notification's is UNKNOWN. CSV
// fields go by position. If the notification is FullScanned the batch is a snapshot: load it under
// rule replace to drop the rows that it lacks.
func (w *Warehouse) NotifiedFiles(n manifest.Notification, how InPlaceOptions) warehouse.Source {
	how.Format = notifiedFormat(n, how.Format)
	var needs string
	if len(n.Entries) > 0 {
		needs = w.needsToRead(n.Entries[0].Location, how.Access)
	}
	return source{needs: needs, read: func(ctx context.Context, _ string, yield func(warehouse.Batch) bool) error {
		if n.Format == "UNKNOWN" && how.Format.Kind == "" {
			return invalid("notification", errors.New("its format is UNKNOWN; set the Kind in InPlaceOptions.Format"))
		}
		options, err := w.inPlaceOptions(ctx, how)
		if err != nil {
			return err
		}
		batch := warehouse.Batch{ID: cmp.Or(batchNumber(n.Batch), how.BatchID), Snapshot: n.FullScanned || how.Snapshot}
		batch.Changes = !batch.Snapshot
		batch.Pushed = batch.Snapshot // an old notification that comes again is a retry
		if batch.Files, err = w.notifiedFiles(ctx, n.Entries, options, how.Access); err == nil {
			yield(batch)
		}
		return err
	}}
}

func notifiedFormat(n manifest.Notification, f Format) Format {
	if f.Name != "" || n.Format == "UNKNOWN" {
		return f
	}
	f.Kind, f.Compression = FileKind(n.Format), cmp.Or(n.Compression, f.Compression)
	if f.Kind == CSV {
		f.Separator, f.SkipRows, f.NoHeader = n.Separator(), n.SkipHeader, true
	}
	return f
}

func batchNumber(n int64) string {
	if n == 0 {
		return ""
	}
	return strconv.FormatInt(n, 10)
}

// notifiedFiles lists each folder once, and keeps the entries' order.
func (w *Warehouse) notifiedFiles(ctx context.Context, entries []manifest.Entry, how *inplace.Options, access Access) (files []warehouse.File, err error) {
	const cipherBlock = 16 // an internal stage lists a file's size after encryption
	folders := map[string]listing{}
	for _, entry := range entries {
		dir, name := path.Split(entry.Location)
		if _, listed := folders[dir]; !listed {
			if folders[dir], err = w.list(ctx, Files{From: dir}, access); err != nil {
				return nil, err
			}
		}
		found := folders[dir]
		if err := found.keep([]string{name}); err != nil {
			return nil, failed("notification", err)
		}
		file := found.file(how, found.files[0], batchNumber(entry.Batch))
		if want := entry.ContentLength; want != nil && file.Size != *want && file.Size != (*want/cipherBlock+1)*cipherBlock {
			return nil, fmt.Errorf("snowflake: %s has %d bytes, and the notification says %d; send it again", file.ID, file.Size, *want)
		}
		files = append(files, file)
	}
	return files, nil
}
