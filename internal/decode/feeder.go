package decode

import (
	"cmp"
	"context"

	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/records"
)

// A feeder fills units from files.
type feeder struct {
	pass
	free chan *unit
	send func(*unit)

	unit *unit
	size int
}

func (c Config) reading() records.Config {
	rename := newRenamer(c.Table)
	return records.Config{
		Format: c.Format, MaxRecordBytes: cmp.Or(c.MaxRecordBytes, defaultMaxRecordBytes),
		Known: binding.New(c.Table).Known(), Declared: c.firstList() > 0, TempDir: c.TempDir,
		RenameHeader: rename.header, RenameMember: rename.member,
	}
}

func (f *feeder) feed(ctx context.Context, files []File) {
	cfg := f.reading()
	cfg.Scratch = new(records.Scratch)
	for i, file := range files {
		if !f.take(ctx) {
			return
		}
		if err := f.read(ctx, &source{File: file, index: f.FirstFile + i, folders: binding.Folders(file.ID)}, cfg); err != nil {
			if f.take(ctx) {
				f.unit.readErr = blame.File(file.ID, err)
			}
			break
		}
	}
	if f.unit != nil {
		f.send(f.unit)
	}
}

func (f *feeder) read(ctx context.Context, s *source, cfg records.Config) error {
	reader, err := records.Open(ctx, s.File.File, cfg)
	if err != nil {
		return err
	}
	defer reader.Close()
	s.layout = reader.Layout
	if f.wanted != nil {
		if wanted, err := f.wanted(s); !wanted || err != nil {
			return err
		}
	}
	if s.headerOnly {
		f.add(piece{file: s, isEnd: true})
		return nil
	}
	for counted, unlined, more := int64(0), int64(0), true; more; {
		if !f.take(ctx) {
			return ctx.Err()
		}
		u := f.unit
		var chunk records.Chunk
		if chunk, more, err = reader.Next(&u.arena, f.BlockBytes-f.size); err == nil && !more {
			s.sum, err = reader.Sum()
		}
		if err != nil {
			return err
		}
		u.bytesRead, counted = u.bytesRead+reader.BytesRead()-counted, reader.BytesRead()
		p := piece{file: s, chunk: chunk, isEnd: !more}
		if n := int64(chunk.Unlined()); n > 0 {
			p.first, unlined = unlined+1, unlined+n
		}
		f.add(p)
	}
	return nil
}

func (f *feeder) add(p piece) {
	const fieldBytes = 256 // about what a survey keeps for each field of a piece
	f.unit.pieces, f.size = append(f.unit.pieces, p), f.size+max(p.chunk.Size, fieldBytes*len(p.file.layout.Fields))
	if f.size >= f.BlockBytes-f.BlockBytes/8 || len(f.unit.pieces) >= maxPiecesPerUnit {
		f.send(f.unit)
		f.unit = nil
	}
}

// take makes sure that there is a unit to fill, unless the context ends first.
func (f *feeder) take(ctx context.Context) bool {
	if f.unit != nil {
		return true
	}
	select {
	case u := <-f.free:
		clear(u.pieces)
		*u = unit{arena: u.arena[:0], pieces: u.pieces[:0], groups: u.groups[:0], done: make(chan struct{})}
		f.unit, f.size = u, 0
		return true
	case <-ctx.Done():
		return false
	}
}
