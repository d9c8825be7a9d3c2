package records

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // a zone must mean the same on a machine that has no zone files
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"

	"github.com/lading-go/lading/internal/fieldpath"
	"github.com/lading-go/lading/internal/value"
	"github.com/lading-go/lading/warehouse"
)

const noQuote = "none"

// Options are a format's options, checked and parsed.
type Options struct {
	warehouse.Format
	Dates    value.Layout
	Location *time.Location // nil for UTC

	charset encoding.Encoding
	records []string // the names on the way to the list
}

// ParseOptions takes each option from the file's format, or else from the job's.
func ParseOptions(file, job warehouse.Format) (Options, error) {
	o := Options{Format: warehouse.Format{
		Kind: cmp.Or(file.Kind, job.Kind), Encoding: cmp.Or(file.Encoding, job.Encoding),
		Separator: cmp.Or(file.Separator, job.Separator), Quote: cmp.Or(file.Quote, job.Quote),
		Header: cmp.Or(file.Header, job.Header), SkipRows: cmp.Or(file.SkipRows, job.SkipRows),
		Trim: file.Trim || job.Trim, Nulls: slices.Concat(file.Nulls, job.Nulls), KeepEmpty: file.KeepEmpty || job.KeepEmpty,
		DateLayout: cmp.Or(file.DateLayout, job.DateLayout), Zone: cmp.Or(file.Zone, job.Zone),
		DecimalMark: cmp.Or(file.DecimalMark, job.DecimalMark), Binary: cmp.Or(file.Binary, job.Binary),
		EncodedJSON: file.EncodedJSON || job.EncodedJSON, Escape: cmp.Or(file.Escape, job.Escape),
		Records: cmp.Or(file.Records, job.Records), Sheet: cmp.Or(file.Sheet, job.Sheet),
		ShortRows: file.ShortRows || job.ShortRows, Totals: cmp.Or(file.Totals, job.Totals),
	}}
	if o.Separator == `\t` || o.Separator == "tab" {
		o.Separator = "\t"
	}
	if err := cmp.Or(o.check(), o.parse()); err != nil {
		return Options{}, fmt.Errorf("%w: %w", warehouse.ErrInvalidSpec, err)
	}
	return o, nil
}

func (o *Options) check() error {
	isCharacter := func(s string) bool { return len(s) == 1 && s[0] < utf8.RuneSelf && s != "\n" && s != "\r" }
	switch {
	case o.Separator != "" && (!isCharacter(o.Separator) || o.Separator == cmp.Or(o.Quote, `"`)):
		return fmt.Errorf("separator %q must be one ASCII character, other than the quote", o.Separator)
	case o.Quote != "" && o.Quote != noQuote && (!isCharacter(o.Quote) || o.Quote == " "):
		return fmt.Errorf("quote %q must be one ASCII character, or none", o.Quote)
	case o.SkipRows < 0:
		return fmt.Errorf("skip_rows is %d, and cannot be negative", o.SkipRows)
	}
	return cmp.Or(
		oneOf("kind", o.Kind, warehouse.CSVFile, warehouse.JSONFile, warehouse.ParquetFile, warehouse.ExcelFile, warehouse.AvroFile),
		oneOf("escape", o.Escape, warehouse.DoubledQuotes, warehouse.Backslashes),
		oneOf("totals", o.Totals, warehouse.KeepTotals, warehouse.SkipTotals),
		oneOf("header", o.Header, warehouse.FirstRowHeader, warehouse.NoHeader),
		oneOf("decimal_mark", o.DecimalMark, ".", ","),
		oneOf("binary", o.Binary, warehouse.Base64, warehouse.Hex, warehouse.UTF8),
	)
}

func oneOf[T ~string](option string, given T, allowed ...T) error {
	if given == "" || slices.Contains(allowed, given) {
		return nil
	}
	return fmt.Errorf("%s %q is not one of %q", option, given, allowed)
}

func (o *Options) parse() (err error) {
	if o.Dates, err = value.ParseLayout(o.DateLayout); err != nil {
		return fmt.Errorf("date_layout %w", err)
	}
	steps, err := fieldpath.Parse(cmp.Or(o.Records, "$"))
	if err != nil || slices.ContainsFunc(steps, func(s fieldpath.Step) bool { return s.IsIndex }) {
		return fmt.Errorf("records %q is not a path of names, such as data.items", o.Records)
	}
	for _, step := range steps {
		o.records = append(o.records, step.Name)
	}
	if o.Zone != "" {
		if o.Location, err = time.LoadLocation(o.Zone); err != nil || o.Zone == "Local" {
			return fmt.Errorf("zone %q is not an IANA zone such as Europe/Berlin", o.Zone)
		}
	}
	switch o.charset = charsetNamed(o.Encoding); o.charset {
	case nil, encoding.Replacement:
		return fmt.Errorf("encoding %q is not a known character set, such as windows-1252 or shift_jis", o.Encoding)
	case unicode.UTF8:
		o.charset = encoding.Nop // the UTF-8 decoder would replace what must be refused
	}
	return nil
}

// charsetNamed also knows the spellings of Python and the databases, such as latin-1, utf16 and utf-8-sig.
func charsetNamed(name string) encoding.Encoding {
	if name == "" {
		return unicode.UTF8
	}
	joined := strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name))
	parted := strings.NewReplacer("utf8sig", "utf-8", "utf8mb4", "utf-8", "utf", "utf-", "windows", "windows-", "iso8859", "iso-8859-", "shift", "shift_", "euc", "euc-").Replace(joined)
	for _, spelling := range []string{name, joined, parted} {
		// The web's names include cp1252; IANA's include the DOS and EBCDIC code pages.
		if charset, _ := htmlindex.Get(spelling); charset != nil {
			return charset
		}
		if charset, _ := ianaindex.IANA.Encoding(spelling); charset != nil {
			return charset
		}
	}
	return nil
}
