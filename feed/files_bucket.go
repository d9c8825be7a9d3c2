package feed

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"gocloud.dev/blob"

	"github.com/lading-go/lading/internal/localfile"
)

// A bucketListing finds a bucket's files by listing a prefix whole, and then knows them without another
// request. Walked as a file system, a bucket would cost several requests for each folder and file.
type bucketListing struct {
	bucket *blob.Bucket
	marker string // as in FileSet.DoneMarker

	listed  []blob.ListOptions
	objects map[string]*blob.ListObject // the files and markers that were found
	looks   map[string]look             // at names that no listing covers
}

type look func() (localfile.Info, error)

func newBucketListing(bucket *blob.Bucket, marker string) *bucketListing {
	return &bucketListing{bucket: bucket, marker: marker, objects: map[string]*blob.ListObject{}, looks: map[string]look{}}
}

// expand returns the files that a name, a folder or a glob stands for.
func (l *bucketListing) expand(ctx context.Context, pattern string) (paths []string, err error) {
	if isGlob(pattern) {
		paths, err = l.glob(ctx, pattern)
	} else {
		paths, err = l.folder(ctx, pattern)
	}
	if len(paths) > 0 || pattern == "." {
		return paths, err
	}
	// One who may read an object need not be allowed to list it.
	switch info, failed := l.look(ctx, pattern); {
	case failed == nil && !info.Mode.IsDir():
		return []string{pattern}, nil
	case failed == nil:
		return l.folder(ctx, pattern)
	case err != nil || errors.Is(failed, fs.ErrNotExist):
		return nil, err
	default:
		return nil, failed
	}
}

func (l *bucketListing) folder(ctx context.Context, dir string) ([]string, error) {
	prefix := strings.TrimPrefix(dir+"/", "./")
	return l.list(ctx, blob.ListOptions{Prefix: prefix}, func(key string) bool { return wanted("", key[len(prefix):]) })
}

// glob returns the files that match, and those in the folders that do. A name such as report[1].csv
// only looks like a glob, so it comes first.
func (l *bucketListing) glob(ctx context.Context, pattern string) ([]string, error) {
	base, glob := doublestar.SplitPattern(pattern)
	base = strings.TrimPrefix(base+"/", "./")
	if !doublestar.ValidatePattern(glob) {
		return nil, doublestar.ErrBadPattern
	}
	options := blob.ListOptions{Prefix: base + glob[:max(strings.IndexAny(glob, `\`+globCharacters), 0)]}
	if !strings.Contains(glob, "/") && !strings.Contains(glob, "**") {
		options.Delimiter = "/" // so that a large folder beside the files costs nothing
	}
	isNamed := func(key string) bool {
		return key == pattern || strings.HasPrefix(key, pattern+"/") && wanted("", key[len(pattern)+1:])
	}
	paths, err := l.list(ctx, options, func(key string) bool { return isNamed(key) || selects(glob, key[len(base):]) })
	if err == nil && slices.ContainsFunc(paths, isNamed) {
		paths = slices.DeleteFunc(paths, func(key string) bool { return !isNamed(key) })
	}
	return paths, err
}

// selects reports whether a glob matches a name, or a folder whose files include it.
func selects(glob, name string) bool {
	for ; !doublestar.MatchUnvalidated(glob, name) || !wanted(glob, name); name = path.Dir(name) {
		if isLitter(path.Base(name)) || path.Dir(name) == "." || path.Dir(name) == name {
			return false
		}
	}
	return true
}

// list returns the keys that are picked, and the files of the folders that are.
func (l *bucketListing) list(ctx context.Context, options blob.ListOptions, picks func(key string) bool) (keys []string, _ error) {
	for entries := l.bucket.List(&options); ; {
		entry, err := entries.Next(ctx)
		if errors.Is(err, io.EOF) {
			l.listed = append(l.listed, options)
			return keys, nil
		}
		if err != nil {
			return nil, err
		}
		switch key, isFolder := strings.CutSuffix(entry.Key, "/"); {
		case entry.IsDir && picks(key):
			inside, err := l.folder(ctx, key)
			if err != nil {
				return nil, err
			}
			keys = append(keys, inside...)
		case isFolder: // also the empty object by which a console shows one
		case picks(key):
			keys, l.objects[key] = append(keys, key), entry
		case doublestar.MatchUnvalidated(l.marker, path.Base(key)):
			l.objects[key] = entry
		}
	}
}

// stat describes a file that expand has returned, or a marker.
func (l *bucketListing) stat(ctx context.Context, name string) (localfile.Info, error) {
	if entry := l.objects[name]; entry != nil {
		return localfile.Listed(ctx, l.bucket, entry)
	}
	covers := func(options blob.ListOptions) bool {
		rest, ok := strings.CutPrefix(name, options.Prefix)
		return ok && (options.Delimiter == "" || !strings.Contains(rest, options.Delimiter))
	}
	if _, looked := l.looks[name]; !looked && slices.ContainsFunc(l.listed, covers) {
		return localfile.Info{}, fs.ErrNotExist
	}
	return l.look(ctx, name)
}

func (l *bucketListing) look(ctx context.Context, name string) (localfile.Info, error) {
	if l.looks[name] == nil {
		l.looks[name] = sync.OnceValues(func() (localfile.Info, error) { return localfile.Stat(ctx, l.bucket, name) })
	}
	return l.looks[name]()
}
