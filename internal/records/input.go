package records

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/textin"
	"github.com/lading-go/lading/warehouse"
)

// An input is a stored file and its decompressed content.
type input struct {
	stored      io.ReadCloser
	raw, plain  *digester // which are one, unless it is compressed
	content     io.Reader
	compression textin.Compression
	unzipped    bool // the content is that of an archive's one member
	closers     []func()
}

func openInput(ctx context.Context, file warehouse.File) (*input, error) {
	const smallest, largest, magicBytes = 4 << 10, 256 << 10, 4
	stored, err := file.Open(ctx)
	if err != nil {
		return nil, blame.Surroundings(err)
	}
	in := &input{stored: stored, raw: newDigester(ctx, stored)}
	in.closers = append(in.closers, func() { _ = stored.Close() })
	in.content, in.compression, err = textin.Decompress(bufio.NewReaderSize(in.raw, int(min(max(file.Size, smallest), largest))))
	if err == nil && in.raw.count < magicBytes && isCompressed(file.ID) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		in.close()
		return nil, err
	}
	if in.plain = in.raw; in.compression != "" {
		in.plain = newDigester(ctx, in.content)
		in.content, in.plain.decoded = in.plain, true
	}
	return in, nil
}

func isCompressed(name string) bool {
	return slices.Contains([]string{".gz", ".gzip", ".zst", ".zstd", ".bz2"}, strings.ToLower(path.Ext(name)))
}

// randomAccess returns the stored file itself if it can seek, and otherwise a copy of content on disk.
func (in *input) randomAccess(content io.Reader, tempDir func() (string, error)) (*io.SectionReader, error) {
	if section, ok := content.(*io.SectionReader); ok {
		return section, nil
	}
	if stored, ok := in.stored.(io.ReaderAt); ok && in.compression == "" && !in.unzipped {
		_, err := io.Copy(io.Discard, content) // for the digest
		return io.NewSectionReader(stored, 0, in.raw.count), err
	}
	dir, err := tempDir()
	if err != nil {
		return nil, err
	}
	spool, err := os.CreateTemp(dir, "input-*")
	if err != nil {
		return nil, err
	}
	in.closers = append(in.closers, func() { _ = errors.Join(spool.Close(), os.Remove(spool.Name())) })
	size, err := io.Copy(spool, content)
	return io.NewSectionReader(spool, 0, size), err
}

func (in *input) close() {
	for _, closer := range slices.Backward(in.closers) {
		closer()
	}
}

// A digester hashes what is read through it, and stops when its context ends.
type digester struct {
	ctx    context.Context
	source io.Reader
	hash   hash.Hash
	count  int64

	ended   bool // the source is not asked again, which for a local file takes two system calls
	decoded bool // so a failure may be the input's fault
}

func newDigester(ctx context.Context, source io.Reader) *digester {
	return &digester{ctx: ctx, source: source, hash: sha256.New()}
}

func (d *digester) Read(p []byte) (int, error) {
	if err := d.ctx.Err(); err != nil {
		return 0, err
	}
	if d.ended {
		return 0, io.EOF
	}
	n, err := d.source.Read(p)
	d.hash.Write(p[:n])
	if d.count, d.ended = d.count+int64(n), err == io.EOF; !d.ended && !d.decoded { //nolint:errorlint // readers return it bare
		err = blame.Surroundings(err)
	}
	return n, err
}

func (d *digester) finish() (string, error) {
	_, err := io.Copy(io.Discard, d)
	return "sha256:" + hex.EncodeToString(d.hash.Sum(nil)), err
}
