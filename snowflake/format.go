package snowflake

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/warehouse"
)

// A FileKind is a kind of file that Snowflake reads.
type FileKind string

// The kinds of file. JSON is lines or, with [Format.StripOuter], an array.
const (
	CSV     FileKind = "CSV"
	JSON    FileKind = "JSON"
	Parquet FileKind = "PARQUET"
	Avro    FileKind = "AVRO"
	ORC     FileKind = "ORC"
	XML     FileKind = "XML"
)

// A Format says how Snowflake reads a file. The zero value is CSV as RFC 4180 has it, in UTF-8,
// with a header. Unlike Snowflake's own defaults, it takes no backslash for an escape and no \N for
// NULL. An option that the Kind does not have is refused.
type Format struct {
	// Name refers to a format that exists in Snowflake. Kind, SkipRows and NoHeader must then say
	// what it does. Nothing else may be set but, for an in-place load, AllowRagged.
	Name string

	// Kind defaults to CSV.
	Kind FileKind

	// Compression is a name such as GZIP or NONE. By default it is detected.
	Compression string

	// SkipRows is the number of lines above a CSV file's header or, with NoHeader, above its data.
	// A Copy with Match reads a header's names only from the first line.
	SkipRows int

	// NoHeader says that CSV values fill the columns in order. To pass over a header, also set SkipRows.
	NoHeader bool

	// Separator and RecordSeparator end a CSV value and a record. They default to a comma and to
	// either form of line break.
	Separator, RecordSeparator string

	// Quote is the character around CSV values, or "none". The default is a double quote.
	Quote string

	// Encoding is Snowflake's name for a CSV file's character set, such as WINDOWS1252.
	Encoding string

	// KeepEmpty loads an empty CSV value as the empty string instead of NULL.
	KeepEmpty bool

	// AllowRagged lets a CSV record have too many fields or too few. A Copy with a Transform never checks that.
	AllowRagged bool

	// Trim removes the space around text.
	Trim bool

	// Nulls lists text that stands for NULL.
	Nulls []string

	// Binary is how CSV or JSON text spells bytes. The default is Base64.
	Binary warehouse.BinaryEncoding

	// DateFormat, TimeFormat and TimestampFormat are in Snowflake's notation, such as DD/MM/YYYY.
	// Without them an in-place load takes only ISO 8601, and a Copy whatever Snowflake recognises. A
	// timestamp without an offset is in UTC.
	DateFormat, TimeFormat, TimestampFormat string

	// StripOuter makes a row of each element in a JSON file's outer array or an XML file's root.
	StripOuter bool

	// Other adds or overrides options by Snowflake's names, as in {"MULTI_LINE": "FALSE"}. A value is
	// SQL: a word, a number, a quoted string or a bracketed list of those.
	Other map[string]string
}

var (
	optionName  = regexp.MustCompile(`^\w+$`)
	optionValue = regexp.MustCompile(`^(?:\w+|` + quotedText + `|\(\s*(?:` + quotedText + `\s*,?\s*)*\))$`)
)

const quotedText = `'(?:[^'\\]|''|\\.)*'`

func (f Format) kind() FileKind { return cmp.Or(f.Kind, CSV) }

// namesFields reports whether the file is CSV with a header.
func (f Format) namesFields() bool { return f.kind() == CSV && !f.NoHeader }

func (f Format) check() error {
	isCSV, isText := f.kind() == CSV, f.kind() == CSV || f.kind() == JSON
	switch {
	case !slices.Contains([]FileKind{CSV, JSON, Parquet, Avro, ORC, XML}, f.kind()):
		return fmt.Errorf("unknown kind of file %q; use CSV, JSON, Parquet, Avro, ORC or XML", f.Kind)
	case f.Name != "" && !reflect.DeepEqual(f, Format{Name: f.Name, Kind: f.Kind, SkipRows: f.SkipRows, NoHeader: f.NoHeader, AllowRagged: f.AllowRagged}):
		return errors.New("a named format has its own options; set only Kind, SkipRows or NoHeader beside its Name")
	case f.SkipRows < 0:
		return errors.New("SkipRows cannot be negative")
	case !isCSV && (f.SkipRows > 0 || f.NoHeader || f.KeepEmpty || f.AllowRagged || f.Separator+f.RecordSeparator+f.Quote+f.Encoding != ""):
		return fmt.Errorf("headers, separators, Quote, Encoding, KeepEmpty and AllowRagged belong to CSV, not %s", f.Kind)
	case !isText && string(f.Binary)+f.DateFormat+f.TimeFormat+f.TimestampFormat != "":
		return fmt.Errorf("the Binary, date and time formats belong to CSV and JSON, not %s", f.Kind)
	case f.StripOuter && f.Kind != JSON && f.Kind != XML:
		return errors.New("StripOuter belongs to JSON and XML")
	case f.Kind == XML && (f.Trim || len(f.Nulls) > 0), f.Kind == ORC && f.Compression != "":
		return errors.New("XML has no Trim or Nulls, and ORC no Compression")
	case !slices.Contains([]string{"BASE64", "HEX", "UTF8"}, f.binary()):
		return fmt.Errorf("unknown binary encoding %q; use base64, hex or utf8", f.Binary)
	case f.Compression != "" && !optionName.MatchString(f.Compression):
		return fmt.Errorf("%q is not the name of a compression", f.Compression)
	}
	for name, value := range f.Other {
		if !optionName.MatchString(name) || !optionValue.MatchString(value) || strings.EqualFold(name, "TYPE") {
			return fmt.Errorf("format option %q needs a plain name other than TYPE, and a word, number, quoted string or list for its value", name)
		}
	}
	return nil
}

func (f Format) binary() string {
	return strings.ToUpper(string(cmp.Or(f.Binary, warehouse.Base64)))
}

// formatOptions returns what goes in the brackets of FILE_FORMAT. Only a load that goes byName may
// parse a header; any other passes over it.
func (w *Warehouse) formatOptions(f Format, byName bool) (string, error) {
	if byName && f.namesFields() && f.SkipRows > 0 {
		return "", errors.New("a header's names are read only from the first line; count the header in SkipRows and set NoHeader, to read by position")
	}
	return w.spellFormat(f, f.options(byName))
}

// spellFormat returns the format's name, or else its type, the given options and its Other ones.
func (w *Warehouse) spellFormat(f Format, options map[string]string) (string, error) {
	if err := f.check(); err != nil {
		return "", err
	}
	if f.Name != "" {
		format, err := w.names.Object(f.Name)
		return "FORMAT_NAME = " + dialect.Text(format.String()), err
	}
	for name, value := range f.Other {
		options[strings.ToUpper(name)] = value
	}
	list := []string{"TYPE = " + string(f.kind())}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		list = append(list, name+" = "+options[name])
	}
	return strings.Join(list, "\n  "), nil
}

func (f Format) options(byName bool) map[string]string {
	o := map[string]string{}
	if f.Kind != ORC {
		o["COMPRESSION"] = strings.ToUpper(cmp.Or(f.Compression, "AUTO"))
	}
	if f.Kind != XML {
		o["TRIM_SPACE"], o["NULL_IF"] = dialect.Bool(f.Trim), "("+dialect.Texts(f.Nulls)+")"
	}
	if f.kind() == CSV || f.Kind == JSON {
		o["BINARY_FORMAT"] = f.binary()
		o["DATE_FORMAT"] = dialect.Text(cmp.Or(f.DateFormat, "AUTO"))
		o["TIME_FORMAT"] = dialect.Text(cmp.Or(f.TimeFormat, "AUTO"))
		o["TIMESTAMP_FORMAT"] = dialect.Text(cmp.Or(f.TimestampFormat, "AUTO"))
	}
	switch f.kind() {
	case CSV:
		maps.Copy(o, f.csvOptions(byName))
	case JSON:
		o["STRIP_OUTER_ARRAY"] = dialect.Bool(f.StripOuter)
	case XML:
		o["STRIP_OUTER_ELEMENT"] = dialect.Bool(f.StripOuter)
	case Parquet:
		o["USE_VECTORIZED_SCANNER"], o["USE_LOGICAL_TYPE"], o["BINARY_AS_TEXT"] = "TRUE", "TRUE", "FALSE"
	}
	return o
}

func (f Format) csvOptions(byName bool) map[string]string {
	o := map[string]string{
		"FIELD_DELIMITER": dialect.Delimiter(cmp.Or(f.Separator, ",")), "RECORD_DELIMITER": dialect.Delimiter(cmp.Or(f.RecordSeparator, "\n")),
		"FIELD_OPTIONALLY_ENCLOSED_BY": dialect.Text(cmp.Or(f.Quote, `"`)), "ESCAPE": "NONE", "ESCAPE_UNENCLOSED_FIELD": "NONE",
		"ENCODING": dialect.Text(cmp.Or(f.Encoding, "UTF8")), "SKIP_BLANK_LINES": "TRUE", "EMPTY_FIELD_AS_NULL": dialect.Bool(!f.KeepEmpty),
		"ERROR_ON_COLUMN_COUNT_MISMATCH": dialect.Bool(!f.AllowRagged),
	}
	if f.Quote == "none" {
		o["FIELD_OPTIONALLY_ENCLOSED_BY"] = "NONE"
	}
	if !f.KeepEmpty && !slices.Contains(f.Nulls, "") {
		o["NULL_IF"] = "(" + dialect.Texts(append([]string{""}, f.Nulls...)) + ")" // EMPTY_FIELD_AS_NULL misses a quoted one
	}
	switch {
	case !f.namesFields():
		o["SKIP_HEADER"] = strconv.Itoa(f.SkipRows)
	case byName:
		o["PARSE_HEADER"] = "TRUE"
	default:
		o["SKIP_HEADER"] = strconv.Itoa(f.SkipRows + 1)
	}
	return o
}

func fileFormat(options string) string { return "FILE_FORMAT = (" + options + ")" }
