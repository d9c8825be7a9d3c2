package manifest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/secret"
)

// A Notification announces files that have arrived, in the form that Agile Data Engine uses.
type Notification struct {
	// Batch numbers the delivery, and is zero if it has no number.
	Batch int64

	// Format is in upper case: CSV, JSON, PARQUET, or UNKNOWN to leave it to the reader's options.
	// Others, such as XML, are for a warehouse that reads the files in place.
	Format string

	// Delim is COMMA, TAB, SEMICOLON, PIPE or HASH. Empty means COMMA.
	Delim string

	// Compression is in upper case, such as GZIP. Empty means that it is detected.
	Compression string

	// SkipHeader is the number of lines above the data in a CSV file.
	SkipHeader int

	// FullScanned says that the files hold the table's complete state: a snapshot.
	FullScanned bool

	Entries []Entry
}

// An Entry is one file of a [Notification].
type Entry struct {
	// Location is the entry's sourceFile or url, such as @staging/zones/a.csv or s3://bucket/a.csv.
	// [ParseNotification] takes a signature or password out of it, and keeps the whole address in Signed.
	Location string
	Signed   secret.Text

	// Batch, unless zero, takes the place of the notification's number for this file.
	Batch int64

	// ContentLength, if set, is the size in bytes that the file must have.
	ContentLength *int64
}

// plainEntry has the fields without the methods.
type plainEntry Entry

func (e Entry) printable() plainEntry {
	e.Location = unsigned(e.Location)
	return plainEntry(e)
}

// Format leaves out a signature or password that the host has put in Location.
func (e Entry) Format(f fmt.State, verb rune) {
	fmt.Fprintf(f, fmt.FormatString(f, verb), e.printable())
}

// MarshalJSON does the same, for structured logs.
func (e Entry) MarshalJSON() ([]byte, error) { return json.Marshal(e.printable()) }

type notificationDocument struct {
	Batch       int64  `json:"batch"`
	Format      string `json:"format"`
	Delim       string `json:"delim"`
	Compression string `json:"compression"`
	SkipHeader  int    `json:"skiph"`
	FullScanned bool   `json:"fullscanned"`
	Entries     []struct {
		SourceFile    string `json:"sourceFile"`
		URL           string `json:"url"`
		Batch         int64  `json:"batch"`
		ContentLength *int64 `json:"contentLength"`
	} `json:"entries"`
}

// ParseNotification reads a JSON object with the fields batch, format, delim, compression, skiph,
// fullscanned and entries, each of which has a sourceFile or a url. Only format and entries are
// required, and other fields are ignored.
func ParseNotification(data []byte) (Notification, error) {
	n, err := parseNotification(data)
	if err != nil {
		return Notification{}, fmt.Errorf("notification manifest: %w", blame.Input(err))
	}
	return n, nil
}

func parseNotification(data []byte) (Notification, error) {
	document, err := decode[notificationDocument](data)
	if err != nil {
		return Notification{}, err
	}
	keyword := func(s string) string { return strings.ToUpper(strings.TrimSpace(s)) }
	n := Notification{
		Batch: document.Batch, SkipHeader: document.SkipHeader, FullScanned: document.FullScanned,
		Format: keyword(document.Format), Delim: keyword(document.Delim), Compression: keyword(document.Compression),
	}
	for i, e := range document.Entries {
		if e.SourceFile != "" && e.URL != "" && e.SourceFile != e.URL {
			return n, fmt.Errorf("entry %d has both a sourceFile and a url; keep one", i+1)
		}
		written := cmp.Or(e.SourceFile, e.URL)
		entry := Entry{Location: unsigned(written), Batch: e.Batch, ContentLength: e.ContentLength}
		if entry.Location != written {
			entry.Signed = secret.New(written)
		}
		n.Entries = append(n.Entries, entry)
	}
	return n, n.check()
}

func (n Notification) check() error {
	switch {
	case n.Format == "":
		return errors.New("format is missing; use CSV, JSON, PARQUET or UNKNOWN")
	case n.Separator() == "":
		return fmt.Errorf("unknown delim %q; use COMMA, TAB, SEMICOLON, PIPE or HASH", n.Delim)
	case n.SkipHeader < 0:
		return fmt.Errorf("skiph is %d, and cannot be negative", n.SkipHeader)
	case len(n.Entries) == 0:
		return errors.New("it has no entries")
	}
	seen := make(map[Entry]int, len(n.Entries))
	for i, e := range n.Entries {
		if e.Location == "" {
			return fmt.Errorf("entry %d needs a sourceFile or a url", i+1)
		}
		file := Entry{Location: e.Location, Signed: e.Signed}
		if first, repeated := seen[file]; repeated {
			return fmt.Errorf("entries %d and %d name the same file", first+1, i+1)
		}
		seen[file] = i
	}
	return nil
}

// Separator returns the character that Delim names, or "" if it names none.
func (n Notification) Separator() string {
	return map[string]string{"": ",", "COMMA": ",", "TAB": "\t", "SEMICOLON": ";", "PIPE": "|", "HASH": "#"}[n.Delim]
}
