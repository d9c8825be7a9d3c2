package snowflake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/snowflake/internal/inplace"
	"github.com/lading-go/lading/snowflake/internal/session"
)

// A StagedFile is a file in a stage or a bucket.
type StagedFile struct {
	Name     string // below Files.From
	Bytes    int64  // as stored, which in an internal stage is after encryption
	MD5      string // or whichever checksum the store keeps
	Modified time.Time
}

// List returns the files in a stage, in the order of their paths. With Names it returns them in that
// order, and fails if one is absent.
func (w *Warehouse) List(ctx context.Context, files Files) ([]StagedFile, error) {
	found, err := w.list(ctx, files, Access{})
	return found.files, err
}

// A listing is files of one folder.
type listing struct {
	stage  inplace.Stage
	path   string // of the folder, below the stage's root
	prefix string // of the files' ids
	files  []StagedFile
}

func (w *Warehouse) list(ctx context.Context, files Files, access Access) (found listing, _ error) {
	folder, err := w.folderOf(files)
	clauses, accessErr := access.at(folder)
	if err = cmp.Or(err, accessErr); err != nil {
		return found, invalid("files", err)
	}
	err = session.Retry(ctx, func() (err error) {
		found = listing{prefix: w.names.Spell(folder)}
		if folder.Kind == dialect.BucketURL { // the root is the folder itself, since the integration may allow nothing above it
			found.stage = inplace.TemporaryStage(w.names.WorkObject("_lading_url_"+scratchSuffix()), folder, clauses)
			return w.pool.Private(ctx, func(s *session.Session) error {
				if err := w.define(ctx, s, useSchema(found.stage.Root.Object), found.stage.Create); err != nil {
					return err
				}
				return found.read(ctx, s, files.Pattern)
			})
		}
		if found.stage, err = inplace.StageOf(ctx, w.pool, folder); err != nil {
			return err
		}
		found.path = folder.Path
		return w.pool.Pooled(ctx, func(s *session.Session) error { return found.read(ctx, s, files.Pattern) })
	})
	if err == nil && len(files.Names) > 0 {
		err = found.keep(files.Names)
	}
	if err != nil {
		return listing{}, failed("list "+found.prefix, err)
	}
	return found, nil
}

// read sorts the files by their paths, which LIST does not promise.
func (l *listing) read(ctx context.Context, s *session.Session, pattern string) error {
	err := s.Each(ctx, dialect.Lines("LIST "+l.stage.Root.Folder(l.path).String(), dialect.Option("PATTERN", pattern)), func(r session.Row) error {
		name, inStage := l.stage.FromListed(r.Text("name"))
		name, below := strings.CutPrefix(name, l.path)
		if !inStage || !below {
			return fmt.Errorf("LIST returned %q, which is not in that folder; end the stage's URL with a slash", r.Text("name"))
		}
		if name != "" && !strings.HasSuffix(name, "/") { // a bucket's marker for a folder
			modified, _ := time.Parse("Mon, 2 Jan 2006 15:04:05 MST", r.Text("last_modified"))
			l.files = append(l.files, StagedFile{Name: name, Bytes: r.Number("size"), MD5: r.Text("md5"), Modified: modified.UTC()})
		}
		return nil
	})
	slices.SortFunc(l.files, func(a, b StagedFile) int { return strings.Compare(a.Name, b.Name) })
	return err
}

func (l *listing) keep(names []string) error {
	kept := make([]StagedFile, len(names))
	for i, name := range names {
		at, exists := slices.BinarySearchFunc(l.files, name, func(f StagedFile, name string) int { return strings.Compare(f.Name, name) })
		if !exists {
			return fmt.Errorf("%s%s does not exist", l.prefix, name)
		}
		kept[i] = l.files[at]
	}
	l.files = kept
	return nil
}

// Remove deletes files from a stage, and returns how many. With Names it fails, and deletes nothing,
// if a name is also the start of another file's: Snowflake removes by prefix.
func (w *Warehouse) Remove(ctx context.Context, files Files) (removed int, err error) {
	folder, err := w.folderOf(files)
	if err == nil && folder.Kind == dialect.BucketURL {
		err = errors.New("files can be removed from a stage, not from a URL")
	}
	if err != nil {
		return 0, invalid("files", err)
	}
	statements := []string{dialect.Lines("REMOVE "+folder.String(), dialect.Option("PATTERN", files.Pattern))}
	if len(files.Names) > 0 {
		if statements, err = w.removeNamed(ctx, folder, files); err != nil {
			return 0, err
		}
	}
	for _, statement := range statements {
		rows, err := w.pool.Query(ctx, statement)
		if removed += len(rows); err != nil {
			return removed, failed("remove files from "+w.names.Spell(folder), err)
		}
	}
	return removed, nil
}

func (w *Warehouse) removeNamed(ctx context.Context, folder dialect.Location, files Files) (statements []string, _ error) {
	named := map[string]bool{}
	for _, name := range files.Names {
		file := folder
		file.Path += name
		statements, named[name] = append(statements, "REMOVE "+file.String()), true
	}
	all, err := w.List(ctx, Files{From: files.From})
	for _, f := range all {
		for end := 1; end < len(f.Name) && !named[f.Name]; end++ {
			if named[f.Name[:end]] {
				return nil, fmt.Errorf("snowflake: removing %s would also remove %s; use a Pattern", f.Name[:end], f.Name)
			}
		}
	}
	return statements, err
}
