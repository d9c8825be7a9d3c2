// Package bucket keeps staged parts in object storage, for the adapters that load from there.
package bucket

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path"
	"strings"
	"time"

	"gocloud.dev/blob"
	"gocloud.dev/gcerrors"
	"golang.org/x/sync/errgroup"

	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

const concurrentDeletes = 8

// A Store holds each commit's parts at Prefix/COMMIT/PART. It touches no other key, so the prefix
// may be shared. Errors that may pass are marked with [warehouse.Temporary].
type Store struct {
	Bucket *blob.Bucket

	// Prefix is a folder, with or without slashes around it, or empty for the bucket's root.
	Prefix string

	// PartSize is the most bytes that one request of an upload carries. Zero leaves it to the driver.
	PartSize int
}

// Dir returns the folder of a commit's parts, ending in a slash.
func (s Store) Dir(commit warehouse.CommitID) string { return s.root() + string(commit) + "/" }

// Key returns where Upload puts a part.
func (s Store) Key(commit warehouse.CommitID, part warehouse.Part) string {
	return s.Dir(commit) + part.Name
}

func (s Store) root() string {
	if folder := strings.Trim(s.Prefix, "/"); folder != "" {
		return folder + "/"
	}
	return ""
}

// Upload copies a part to the bucket, over any earlier attempt, and returns its key.
func (s Store) Upload(ctx context.Context, commit warehouse.CommitID, part warehouse.Part) (string, error) {
	file, err := os.Open(part.Path)
	if err != nil {
		return "", err
	}
	defer file.Close()

	// Cancelling is the only way to stop a writer from publishing what it has been sent so far.
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	key := s.Key(commit, part)
	w, err := s.Bucket.NewWriter(ctx, key, &blob.WriterOptions{ContentType: "application/vnd.apache.parquet", BufferSize: s.PartSize})
	if err != nil {
		return "", Failure("upload "+key, err)
	}
	if _, err = io.Copy(w, file); err != nil {
		abandon()
	}
	return key, Failure("upload "+key, cmp.Or(err, w.Close()))
}

// Remove deletes whatever exists of a commit's parts.
func (s Store) Remove(ctx context.Context, commit warehouse.CommitID) error {
	var deletes errgroup.Group
	deletes.SetLimit(concurrentDeletes)
	for object, err := range List(ctx, s.Bucket, blob.ListOptions{Prefix: s.Dir(commit)}) {
		if err != nil {
			return errors.Join(err, deletes.Wait())
		}
		deletes.Go(func() error { return s.delete(ctx, object.Key) })
	}
	return deletes.Wait()
}

func (s Store) delete(ctx context.Context, key string) error {
	err := s.Bucket.Delete(ctx, key)
	if gcerrors.Code(err) == gcerrors.NotFound {
		// Another run's sweep got there first, unless this is Cloud Storage's word for "forbidden".
		if remains, _ := s.Bucket.Exists(ctx, key); !remains {
			return nil
		}
	}
	return Failure("delete "+key, err)
}

// Sweep deletes the parts of every commit that began before the time.
func (s Store) Sweep(ctx context.Context, before time.Time) error {
	for object, err := range List(ctx, s.Bucket, blob.ListOptions{Prefix: s.root(), Delimiter: "/"}) {
		if err != nil {
			return err
		}
		if id := path.Base(object.Key); object.IsDir && sqlgen.Stale(id, before) {
			if err := s.Remove(ctx, warehouse.CommitID(id)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Clean does the bucket's share of [warehouse.Warehouse.Clean].
func (s Store) Clean(ctx context.Context, req warehouse.CleanRequest) error {
	if req.Commit != "" {
		if err := s.Remove(ctx, req.Commit); err != nil {
			return err
		}
	}
	if req.SweepBefore.IsZero() {
		return nil
	}
	return s.Sweep(ctx, req.SweepBefore)
}

// List yields objects in the order of their keys, holding one page at a time. An error ends it.
func List(ctx context.Context, b *blob.Bucket, opts blob.ListOptions) iter.Seq2[*blob.ListObject, error] {
	return func(yield func(*blob.ListObject, error) bool) {
		for objects := b.List(&opts); ; {
			object, err := objects.Next(ctx)
			if errors.Is(err, io.EOF) || !yield(object, Failure(fmt.Sprintf("list %q", opts.Prefix), err)) || err != nil {
				return
			}
		}
	}
}

// Failure says which action on a bucket failed, and marks the error if it may pass. It returns nil
// for nil.
func Failure(action string, err error) error {
	if err == nil {
		return nil
	}
	code := gcerrors.Code(err)
	err = fmt.Errorf("%s: %w", action, err)
	switch code {
	case gcerrors.Unknown, gcerrors.Internal, gcerrors.ResourceExhausted:
		// The drivers report server errors and broken connections as Unknown.
		return warehouse.Temporary(err)
	default:
		return err
	}
}
