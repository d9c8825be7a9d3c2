// Package page cuts an API's reply into records, without changing a byte of any value.
package page

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/lading-go/lading/internal/value"
)

// A Page is a reply's records. The zero Page is empty.
type Page struct {
	// Records are lines of JSON, or rows of CSV, without their line ends.
	Records [][]byte

	document  jsontext.Value // the whole reply, if it is one JSON value
	recordsAt Path
	table     *table // set if the reply is CSV
}

// Find returns the value at a path in a JSON reply, or nil.
func (p Page) Find(path Path) jsontext.Value { return path.In(p.document) }

// Field returns a record's field, or nil. That of a CSV row is a string.
func (p Page) Field(record []byte, path Path) jsontext.Value {
	if p.table != nil {
		return p.table.field(record, path)
	}
	return path.In(record)
}

// Fields returns all of a record's, by name.
func (p Page) Fields(record []byte) map[string]jsontext.Value {
	if p.table == nil {
		return Members(record)
	}
	byName := map[string]jsontext.Value{}
	cells, _ := p.table.reader(record).Read() // a row that cannot be read has none
	for i, cell := range cells[:min(len(cells), len(p.table.names))] {
		byName[p.table.names[i]] = Quote(cell)
	}
	return byName
}

// WithField returns the page with a field added to each record. A JSON record that has another value
// under that name gets both, so that the loader rejects it.
func (p Page) WithField(name string, value jsontext.Value) Page {
	if p.Records = slices.Clone(p.Records); p.table != nil {
		return p.withColumn(name, value)
	}
	for i, record := range p.Records {
		byName, separator := Members(record), ","
		if own, has := byName[name]; byName == nil || has && Text(own) == Text(value) {
			continue
		}
		if len(byName) == 0 {
			separator = ""
		}
		p.Records[i] = fmt.Appendf(nil, "%s%s%s:%s}", record[:len(record)-1], separator, Quote(name), value)
	}
	return p
}

// Canonical returns a record in a form that is the same whatever the order of its JSON members, which
// many servers do not keep from one reply to the next.
func (p Page) Canonical(record []byte) []byte {
	if p.table == nil {
		if sorted, err := jsontext.AppendFormat(nil, record, verbatim(), jsontext.ReorderRawObjects(true)); err == nil {
			return sorted
		}
	}
	return record
}

// Join returns the next page with this one's records before its own.
func (p Page) Join(next Page) (Page, error) {
	switch {
	case len(next.Records) == 0:
		next.table = p.table
	case len(p.Records) > 0 && p.table != nil && !slices.Equal(p.table.names, next.table.names):
		return Page{}, errors.New("pages that load as one have different headers")
	}
	next.Records = append(p.Records, next.Records...)
	return next, nil
}

// Content returns the page as a file.
func (p Page) Content() []byte {
	lines := p.Records
	if p.table != nil {
		lines = append([][]byte{p.table.header}, lines...)
	}
	return append(bytes.Join(lines, []byte("\n")), '\n')
}

// Lines reads a reply in JSON Lines. A broken line stays a record, for the loader to reject.
func Lines(body []byte) (Page, error) {
	if startsWithAny(body, "<[") {
		return Page{}, errors.New("the reply is not JSON Lines; check url and format")
	}
	var p Page
	for line := range bytes.Lines(body) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			p.Records = append(p.Records, line)
		}
	}
	return p, nil
}

func startsWithAny(body []byte, chars string) bool {
	body = bytes.TrimSpace(body)
	return len(body) > 0 && bytes.ContainsAny(body[:1], chars)
}

// Time reads a date or time as a load does, in UTC unless it has an offset, or else a Unix time.
func Time(text string) (time.Time, bool) {
	text = strings.TrimSpace(text)
	if moment, err := value.ParseMoment([]byte(text), value.Layout{}); err == nil {
		micros, err := moment.Instant(nil)
		return time.UnixMicro(micros).UTC(), err == nil
	}
	// The unit of a Unix time shows in its size, for any time from 1973 to the year 5000.
	number, err := strconv.ParseFloat(text, 64)
	for _, perSecond := range []float64{1, 1e3, 1e6, 1e9} {
		if seconds := number / perSecond; err == nil && seconds >= 1e8 && seconds < 1e11 {
			return time.Unix(int64(seconds), 0).UTC(), true
		}
	}
	return time.Time{}, false
}
