package records

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/lading-go/lading/internal/archive"
	"github.com/lading-go/lading/internal/jsonscan"
	"github.com/lading-go/lading/internal/textin"
	"github.com/lading-go/lading/internal/xlsx"
	"github.com/lading-go/lading/warehouse"
)

// settle finds the kind of file, and has the reader of that kind settle the rest.
func (r *Reader) settle(ctx context.Context) (err error) {
	l := r.Layout
	defer l.unreadable(&err)
	content, extension, err := r.unwrap()
	if err != nil {
		return err
	}
	switch l.Kind {
	case warehouse.ParquetFile:
		err = r.openParquet(ctx, content)
	case warehouse.AvroFile:
		err = r.openAvro(content)
	case warehouse.ExcelFile:
		err = r.openSheet(ctx, content)
	default:
		err = r.openText(ctx, content, extension)
	}
	if l.Fields != nil && r.cfg.RenameHeader != nil {
		l.Fields = r.cfg.RenameHeader(l.Fields)
	}
	if l.IsGrid() && len(l.Fields) > 1 && l.Options.Totals != warehouse.KeepTotals && !r.file.Untracked {
		l.totals = r.findTotals(ctx)
	}
	return err
}

// unwrap returns the content, which for a zip archive of one file is that file's. It sets the layout's
// kind, unless the content is text.
func (r *Reader) unwrap() (content io.Reader, extension string, err error) {
	l := r.Layout
	content, extension = r.input.content, contentExtension(l.Name)
	for {
		buffered := bufio.NewReaderSize(content, 16)
		peeked, err := buffered.Peek(5)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, "", err
		}
		start := string(peeked)
		if l.Kind = cmp.Or(l.Options.Kind, binaryKind(start, extension)); !strings.HasPrefix(start, "PK\x03\x04") || l.Kind == warehouse.ExcelFile {
			return buffered, extension, refuseOthers(l, start, extension)
		}
		zipped, err := r.input.randomAccess(buffered, r.cfg.TempDir)
		if err != nil {
			return nil, "", err
		}
		members, err := archive.Zip(zipped, zipped.Size())
		switch {
		case err != nil:
			return nil, "", err
		case slices.ContainsFunc(members, func(m archive.Member) bool { return xlsx.IsWorkbookPart(m.Name) }):
			l.Kind = warehouse.ExcelFile
			return zipped, extension, nil
		case len(members) != 1 || r.input.unzipped:
			return nil, "", cmp.Or(refuseOthers(l, start, extension), fmt.Errorf("this is a zip archive of %d files, or inside another; load an archive named .zip with feed.Files, or unpack it", len(members)))
		}
		member, err := members[0].Open()
		if err != nil {
			return nil, "", err
		}
		r.input.unzipped, r.input.closers = true, append(r.input.closers, func() { _ = member.Close() })
		content, extension = member, contentExtension(members[0].Name)
	}
}

func binaryKind(start, extension string) warehouse.FileKind {
	switch {
	case extension == ".parquet" || start == "PAR1\x15":
		return warehouse.ParquetFile
	case extension == ".avro" || strings.HasPrefix(start, "Obj\x01"):
		return warehouse.AvroFile
	}
	return ""
}

func refuseOthers(l *Layout, start, extension string) error {
	switch {
	case strings.HasPrefix(start, "\xd0\xcf\x11\xe0"):
		return errors.New("this is an old .xls workbook, or one with a password; save it as .xlsx with none")
	case l.Kind != "":
	case extension == ".tar" || extension == ".tgz":
		return errors.New("this is a tar archive; load it with feed.Files, or unpack it")
	case slices.Contains([]string{".xz", ".lz4", ".7z", ".rar", ".orc", ".ods", ".xlsb", ".numbers"}, extension):
		return fmt.Errorf("a %s file cannot be read; unpack it, or convert it to CSV, JSON, Parquet, Avro or .xlsx", extension)
	}
	return nil
}

func (r *Reader) openText(ctx context.Context, content io.Reader, extension string) error {
	l := r.Layout
	text, mark, err := textin.Decode(content, l.Options.charset)
	if err != nil {
		return err
	}
	if l.decodedFrom = l.Options.Encoding; mark == textin.UTF16 {
		l.decodedFrom, l.Detected = string(mark), append(l.Detected, string(mark))
	} else if l.Options.charset == encoding.Nop {
		l.decodedFrom = ""
	}
	cutter := &textCutter{layout: l, line: 1, source: text, scratch: cmp.Or(r.cfg.Scratch, new(Scratch))}
	r.next = cutter.next
	sample, err := cutter.sample()
	if err != nil {
		return err
	}
	if l.Kind = cmp.Or(l.Kind, textKind(sample, extension, l.Options)); l.Kind == warehouse.JSONFile {
		list, err := r.findList(ctx, sample, cutter.atEnd, extension)
		cutter.settleJSON(sample, list)
		return err
	}
	// A failed download often leaves an error page under the data's name.
	if media, _, _ := strings.Cut(http.DetectContentType(sample), ";"); l.Options.Kind == "" && slices.Contains([]string{"text/html", "text/xml", "application/pdf"}, media) {
		return fmt.Errorf("the content is %s, not a table; if it is CSV after all, set kind to csv", media)
	}
	return cutter.settleCSV(sample, extension, r.cfg.Known, func(table *reading) (int, error) { return r.usedWidth(ctx, table) })
}

func contentExtension(name string) string {
	name = strings.ToLower(name)
	if isCompressed(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return path.Ext(name)
}

func textKind(sample []byte, extension string, o Options) warehouse.FileKind {
	if slices.Contains([]string{".json", ".jsonl", ".ndjson", ".geojson"}, extension) {
		return warehouse.JSONFile
	}
	for bytes.HasPrefix(sample, []byte("null")) && jsonscan.SkipSpace(sample, len("null")) > len("null") { // change events may start with tombstones
		sample = sample[jsonscan.SkipSpace(sample, len("null")):]
	}
	// A bracket alone is not enough: [id],[name] is a header.
	if i := jsonscan.SkipSpace(sample, 0); i < len(sample) && o.Separator == "" && o.Header == "" {
		if j := jsonscan.SkipSpace(sample, i+1); j < len(sample) && slices.Contains([]string{`{"`, "{}", "[{", "[]"}, string([]byte{sample[i], sample[j]})) {
			return warehouse.JSONFile
		}
	}
	return warehouse.CSVFile
}
