package records

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/lading-go/lading/warehouse"
)

// A Sum tells files apart. Its digests have the form of warehouse.File.Digest.
type Sum struct {
	Stored  string // of the file's bytes
	Content string // of the decompressed bytes
	Bytes   int64  // of content
}

func (in *input) sum() (Sum, error) {
	content, err := in.plain.finish()
	stored, unread := in.raw.finish()
	return Sum{stored, content, in.plain.count}, cmp.Or(err, unread)
}

// Digest reads a file as it is stored, and returns its digest.
func Digest(ctx context.Context, file warehouse.File) (digest string, err error) {
	stored, err := file.Open(ctx)
	if err == nil {
		defer stored.Close()
		digest, err = newDigester(ctx, stored).finish()
	}
	return digest, inFile(file, err)
}

// SumOf reads a file for its sum alone.
func SumOf(ctx context.Context, file warehouse.File) (Sum, error) {
	in, err := openInput(ctx, file)
	if err != nil {
		return Sum{}, inFile(file, err)
	}
	defer in.close()
	sum, err := in.sum()
	return sum, inFile(file, err)
}

// A Start describes the first bytes of a file's content.
type Start struct {
	Digest string
	Whole  bool  // nothing follows
	Lines  int64 // how many lines it holds; zero if it ends inside one
}

// StartOf reads the first n bytes of content, and the next.
func StartOf(ctx context.Context, file warehouse.File, n int64) (Start, error) {
	in, err := openInput(ctx, file)
	if err != nil {
		return Start{}, inFile(file, err)
	}
	defer in.close()
	var lines lineCounter
	first := newDigester(ctx, io.TeeReader(io.LimitReader(in.content, n), &lines))
	first.decoded = true
	digest, err := first.finish()
	next, start := make([]byte, 1), Start{Digest: digest}
	if err == nil {
		_, err = io.ReadFull(in.content, next)
	}
	switch {
	case errors.Is(err, io.EOF):
		start.Whole, err = true, nil
	case lines.last == '\n':
		start.Lines = lines.ends
	case next[0] == '\n' || next[0] == '\r':
		start.Lines = lines.ends + 1
	}
	return start, inFile(file, err)
}

type lineCounter struct {
	ends int64
	last byte
}

func (c *lineCounter) Write(p []byte) (int, error) {
	if text := bytes.TrimRight(p, "\x00"); len(text) > 0 { // UTF-16 ends a line with a zero
		c.ends, c.last = c.ends+int64(bytes.Count(text, []byte("\n"))), text[len(text)-1]
	}
	return len(p), nil
}

func inFile(file warehouse.File, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", file.ID, err)
}

// Unlined returns how many records a chunk holds, if several may start on one line, and otherwise zero.
func (c Chunk) Unlined() int { return len(c.spans) }
