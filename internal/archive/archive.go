// Package archive lists the files in zip and tar archives. It never writes one under its own name, so
// no name can lead out of a folder.
package archive

import (
	"archive/tar"
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/textin"
	"github.com/lading-go/lading/warehouse"
)

// MaxMembers is the most entries that an archive may have.
const MaxMembers = 100_000

var errTooMany = fmt.Errorf("the archive has more than the limit of %d entries; unpack it first", MaxMembers)

// A Member is a regular file in an archive. Hidden files are left out.
type Member struct {
	Name     string // cleaned, and relative
	Size     int64
	Checksum string // of the content, if the archive keeps one
	Open     func() (io.ReadCloser, error)
}

// IsZip reports whether a file's name says that it is a zip archive.
func IsZip(name string) bool { return strings.EqualFold(path.Ext(name), ".zip") }

// IsTar reports whether a file's name says that it is a tar archive, compressed or not.
func IsTar(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{".tar", ".tgz", ".tbz2", ".tzst", ".tar.gz", ".tar.bz2", ".tar.zst"}, func(ending string) bool {
		return strings.HasSuffix(name, ending)
	})
}

// Zip reads an archive's directory. Its members are read from r when they are opened.
func Zip(r io.ReaderAt, size int64) ([]Member, error) {
	directory, err := zip.NewReader(r, size)
	switch {
	case errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF):
		return nil, blame.Input(errors.New("the zip archive or workbook is cut off or corrupt"))
	case err != nil && !errors.Is(err, zip.ErrInsecurePath):
		return nil, err
	case len(directory.File) > MaxMembers:
		return nil, blame.Input(errTooMany)
	}
	var (
		list  listing
		total int64
	)
	for _, f := range directory.File {
		// The library fails a member that outgrows its stated size.
		total += int64(min(f.UncompressedSize64, 1<<45))
		if f.Flags&1 != 0 {
			return nil, blame.Input(errors.New("the archive has a password; unpack it first"))
		}
		if f.Mode().IsRegular() {
			list.add(Member{
				Name: f.Name, Size: int64(f.UncompressedSize64), Checksum: fmt.Sprintf("%08x", f.CRC32),
				Open: func() (io.ReadCloser, error) {
					content, err := f.Open()
					if err != nil {
						return nil, blamed(err)
					}
					return blaming{content}, nil
				},
			})
		}
	}
	if err := errors.Join(list.err, textin.CheckExpansion(size, total)); err != nil {
		return nil, blame.Input(err)
	}
	return list.members, nil
}

// Tar unpacks an archive into spool, from which its members are then read in any order.
func Tar(stored io.Reader, spool *os.File) ([]Member, error) {
	packed := &textin.Counter{Reader: stored}
	content, _, err := textin.Decompress(packed)
	if err != nil {
		return nil, blamed(err)
	}
	var (
		list   listing
		offset int64
	)
	const blockBytes = 512
	counted := &textin.Counter{Reader: textin.Limit(content, packed)}
	entries := tar.NewReader(counted)
	unpacked := textin.Limit(entries, packed) // a sparse file is larger than its entry
	for n := 0; n <= MaxMembers; n++ {
		before := counted.Bytes
		header, err := entries.Next()
		switch {
		case errors.Is(err, io.EOF) && counted.Bytes-before < blockBytes: // an empty block marks the end, which the library does not insist on
			return nil, blamed(io.ErrUnexpectedEOF)
		case errors.Is(err, io.EOF):
			_, err = io.Copy(io.Discard, counted) // to reach the checksum
			return list.members, errors.Join(blamed(err), blame.Input(list.err))
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return nil, blamed(err)
		case header.Typeflag == tar.TypeLink:
			list.link(header.Name, header.Linkname)
			continue
		case !header.FileInfo().Mode().IsRegular() || header.Typeflag == tar.TypeXGlobalHeader:
			continue
		}
		size, err := io.Copy(spool, unpacked)
		if err != nil {
			return nil, blamed(err)
		}
		start := offset
		list.add(Member{
			Name: header.Name, Size: size,
			Open: func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(spool, start, size)), nil },
		})
		offset += size
	}
	return nil, blame.Input(errTooMany)
}

type listing struct {
	members []Member
	index   map[string]int
	err     error
}

func clean(name string) string { return path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:] }

func (l *listing) add(m Member) {
	if m.Name = clean(m.Name); strings.Contains("/"+m.Name, "/.") || strings.Contains("/"+m.Name, "/__MACOSX/") {
		return
	}
	if _, taken := l.index[m.Name]; taken {
		l.err = fmt.Errorf("the archive has two files named %s; unpack it first", m.Name)
	}
	if l.index == nil {
		l.index = map[string]int{}
	}
	l.index[m.Name], l.members = len(l.members), append(l.members, m)
}

// link adds a second name for an earlier member.
func (l *listing) link(name, target string) {
	if i, ok := l.index[clean(target)]; ok {
		m := l.members[i]
		m.Name = name
		l.add(m)
	}
}

// blamed takes an error for the archive's fault, unless it is marked as that of its surroundings.
func blamed(err error) error {
	if blamed := blame.Input(err); errors.Is(err, warehouse.ErrBadInput) || !errors.Is(blamed, warehouse.ErrBadInput) {
		return err
	}
	return blame.Input(fmt.Errorf("the archive is cut off, corrupt or packed in an unknown way: %w", err))
}

type blaming struct{ io.ReadCloser }

func (b blaming) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if errors.Is(err, io.EOF) {
		return n, io.EOF
	}
	return n, blamed(err)
}
