// Package xlsx reads the rows of Excel workbooks, with excelize.
//
// Only that library's row iterator keeps memory flat. It gives each cell's text but not its type, and
// takes broken XML for the end of the sheet. So a second reading of the same XML runs just ahead of
// it, for the types, the errors and the limits.
package xlsx

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
	"golang.org/x/net/html/charset"

	"github.com/lading-go/lading/internal/textin"
	"github.com/lading-go/lading/internal/value"
)

const (
	maxBookBytes = 4 << 30   // unpacked
	maxPartBytes = 32 << 20  // of a part that is held in memory, such as the styles
	maxPartTags  = 500_000   // likewise, as each becomes a struct
	spillBytes   = 256 << 10 // from which sheets and shared text are unpacked to disk
)

// IsWorkbookPart reports whether a zip archive with this member is a workbook.
func IsWorkbookPart(name string) bool { return strings.EqualFold(name, "xl/workbook.xml") }

// A Book is an open workbook.
type Book struct {
	ctx     context.Context
	file    *excelize.File
	parts   map[string]*zip.File // by name in lower case
	targets map[string]string    // the parts' names, by relationship
	packed  int64                // the size of the file
	texts   int                  // in the shared table
	dates   value.Layout         // how its days are numbered
	formats map[int]format       // by style
	maxRow  int                  // in bytes of XML
	open    []*Sheet
}

// Open reads a workbook's index. It keeps files in dir until it is closed.
func Open(ctx context.Context, zipped *io.SectionReader, dir string, maxRecord int) (*Book, error) {
	const markupBytes = 1 << 20
	b := &Book{ctx: ctx, packed: zipped.Size(), parts: map[string]*zip.File{}, targets: map[string]string{}, formats: map[int]format{}, maxRow: maxRecord + markupBytes}
	err := b.load(zipped, dir)
	if err == nil {
		err = errors.Join(b.readTargets(), b.countTexts())
	}
	if err != nil {
		b.Close()
		return nil, fmt.Errorf("the workbook cannot be read: %w", err)
	}
	properties, err := b.file.GetWorkbookProps()
	if b.dates, _ = value.ParseLayout("excel"); properties.Date1904 != nil && *properties.Date1904 {
		b.dates, _ = value.ParseLayout("excel-1904")
	}
	return b, err
}

// load hands excelize a copy with only the parts that values need, since it holds all others in memory.
func (b *Book) load(zipped *io.SectionReader, dir string) error {
	whole, err := zip.NewReader(zipped, zipped.Size())
	if err != nil {
		return err
	}
	slim, err := os.CreateTemp(dir, "book-*.xlsx")
	if err != nil {
		return err
	}
	defer os.Remove(slim.Name())
	defer slim.Close()
	writer := zip.NewWriter(slim)
	var total uint64
	for _, part := range whole.File {
		name := strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))
		streamed := strings.HasPrefix(name, "xl/worksheets/sheet") || name == "xl/sharedstrings.xml"
		if !streamed && path.Dir(name) != "xl/worksheets" && !slices.Contains([]string{"[content_types].xml", "_rels/.rels", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"}, name) {
			continue
		}
		switch size := part.UncompressedSize64; {
		case size > maxBookBytes-total:
			return fmt.Errorf("it unpacks to more than the limit of %d GiB; save it as CSV", maxBookBytes>>30)
		case size > maxPartBytes && !streamed:
			return fmt.Errorf("its part %s is larger than the limit of %d MiB; save it as CSV", part.Name, maxPartBytes>>20)
		case !streamed && countTags(part) > maxPartTags:
			return fmt.Errorf("its part %s has more than the limit of %d tags; save it as CSV", part.Name, maxPartTags)
		case b.parts[name] != nil:
			return fmt.Errorf("it has the part %s twice", part.Name)
		}
		b.parts[name], total = part, total+part.UncompressedSize64
		if err := errors.Join(textin.CheckExpansion(zipped.Size(), int64(total)), writer.Copy(part)); err != nil {
			return err
		}
	}
	if err := writer.Close(); err != nil {
		return err
	}
	b.file, err = excelize.OpenFile(slim.Name(), excelize.Options{RawCellValue: true, TmpDir: dir, UnzipSizeLimit: maxBookBytes, UnzipXMLSizeLimit: spillBytes})
	return err
}

// countTags leaves an error for the part's reader to meet.
func countTags(part *zip.File) int {
	content, err := part.Open()
	if err != nil {
		return 0
	}
	defer content.Close()
	text, _ := io.ReadAll(content)
	return bytes.Count(text, []byte("<"))
}

func (b *Book) readTargets() error {
	part, err := b.openPart("xl/_rels/workbook.xml.rels")
	if err != nil {
		return err
	}
	defer part.Close()
	var list struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		}
	}
	err = part.Decode(&list)
	for _, r := range list.Relationship {
		if b.targets[r.ID] = path.Join("xl", r.Target); path.IsAbs(r.Target) {
			b.targets[r.ID] = path.Clean(r.Target)[1:]
		}
	}
	return err
}

func (b *Book) countTexts() error {
	const name = "xl/sharedstrings.xml"
	if b.parts[name] == nil {
		return nil
	}
	part, err := b.openPart(name)
	if err != nil {
		return err
	}
	defer part.Close()
	for {
		token, err := part.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "si" {
			b.texts++
			part.allowMore()
		}
		if int64(b.texts) > maxPartTags+b.packed { // no real text packs to less than a byte
			return errors.New("it has more texts than bytes, which is the limit")
		}
	}
}

// Visible lists the worksheets that are not hidden.
func (b *Book) Visible() (names []string) {
	for _, name := range b.file.GetSheetList() {
		if visible, _ := b.file.GetSheetVisible(name); visible && b.parts[b.partOf(name)] != nil {
			names = append(names, name)
		}
	}
	return names
}

func (b *Book) partOf(sheet string) string {
	for _, s := range b.file.WorkBook.Sheets.Sheet {
		if strings.EqualFold(s.Name, sheet) {
			return strings.ToLower(b.targets[s.ID])
		}
	}
	return ""
}

// Close releases the workbook and its sheets.
func (b *Book) Close() {
	for _, sheet := range b.open {
		sheet.Close()
	}
	if b.file != nil {
		_ = b.file.Close()
	}
}

// A part is the XML of one of a workbook's members, which is read an allowance at a time.
type part struct {
	*xml.Decoder
	io.Closer
	book    *Book
	content io.Reader
	left    int
	depth   int
}

func (b *Book) openPart(name string) (*part, error) {
	if b.parts[name] == nil {
		return nil, fmt.Errorf("it lacks the part %s", name)
	}
	content, err := b.parts[name].Open()
	p := &part{Closer: content, book: b, content: content, left: b.maxRow}
	p.Decoder = xml.NewDecoder(p)
	p.CharsetReader = charset.NewReaderLabel
	return p, err
}

// Token refuses nesting that no workbook has.
func (p *part) Token() (xml.Token, error) {
	const maxDepth = 100
	token, err := p.Decoder.Token()
	switch token.(type) {
	case xml.StartElement:
		if p.depth++; p.depth > maxDepth {
			return nil, fmt.Errorf("its XML nests deeper than the limit of %d", maxDepth)
		}
	case xml.EndElement:
		p.depth--
	}
	return token, err
}

func (p *part) allowMore() { p.left = p.book.maxRow }

func (p *part) Read(into []byte) (int, error) {
	if p.left < 0 {
		return 0, fmt.Errorf("a row or a text is longer than the limit of %d bytes", p.book.maxRow)
	}
	if err := p.book.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := p.content.Read(into)
	p.left -= n
	return n, err
}
