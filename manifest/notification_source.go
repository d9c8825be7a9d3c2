package manifest

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lading-go/lading/warehouse"
)

// Source returns the entries as files of fsys, whose root is the location prefix, such as
// "s3://bucket/" or "@staging/". With an empty prefix the entries are paths within fsys.
//
// Every entry must be present, with its ContentLength, before any is read. FullScanned makes them a
// snapshot, which under [warehouse.Replace] takes the place of the table's rows. In a CSV file the last
// line that SkipHeader covers is read as the header; with none, values fill the columns in order.
func (n Notification) Source(fsys fs.FS, prefix string) (warehouse.Source, error) {
	if prefix != "" {
		prefix = strings.TrimSuffix(plainLocation(prefix), "/") + "/"
	}
	return n.source(listing{fsys: fsys, idStart: prefix}, prefix)
}

// source makes one batch of each run of entries that share a number.
func (n Notification) source(source listing, prefix string) (warehouse.Source, error) {
	format, err := n.fileFormat()
	if err = cmp.Or(n.check(), err); err != nil {
		return nil, fmt.Errorf("notification manifest: %w", err)
	}
	source.format = format
	listed := make(map[string]bool, len(n.Entries))
	for i, entry := range n.Entries {
		location := plainLocation(entry.Location)
		relative, inside := strings.CutPrefix(location, prefix)
		if !inside {
			return nil, fmt.Errorf("notification manifest: entry %d: %s is not under %s", i+1, location, prefix)
		}
		name, err := localPath(relative)
		if err != nil {
			return nil, fmt.Errorf("notification manifest: entry %d: %w", i+1, err)
		}
		if listed[name] {
			return nil, fmt.Errorf("notification manifest: %s is listed twice", name)
		}
		listed[name] = true
		if batch := n.batchOf(entry); i == 0 || batch.ID != source.batches[len(source.batches)-1].ID {
			source.batches = append(source.batches, listedBatch{Batch: batch})
		}
		last := &source.batches[len(source.batches)-1]
		last.listed = append(last.listed, File{Path: name, Bytes: entry.ContentLength})
	}
	return source, nil
}

func (n Notification) batchOf(entry Entry) warehouse.Batch {
	batch, number := warehouse.Batch{Snapshot: n.FullScanned, Pushed: n.FullScanned, Changes: !n.FullScanned}, n.Batch
	if !n.FullScanned { // a snapshot cannot be cut in two
		number = cmp.Or(entry.Batch, n.Batch)
	}
	if number != 0 {
		batch.ID = strconv.FormatInt(number, 10)
		batch.Meta = map[string]string{"batch": batch.ID}
	}
	return batch
}

func (n Notification) fileFormat() (warehouse.Format, error) {
	if !slices.Contains([]string{"", "AUTO", "NONE", "GZIP", "ZSTD"}, n.Compression) {
		return warehouse.Format{}, fmt.Errorf("compression %s cannot be read here; use GZIP or ZSTD, or load the files in place", n.Compression)
	}
	switch n.Format {
	case "CSV":
		format := warehouse.Format{Kind: warehouse.CSVFile, Separator: n.Separator(), Header: warehouse.NoHeader}
		if n.SkipHeader > 0 {
			format.Header, format.SkipRows = warehouse.FirstRowHeader, n.SkipHeader-1
		}
		return format, nil
	case "JSON":
		return warehouse.Format{Kind: warehouse.JSONFile}, nil
	case "PARQUET":
		return warehouse.Format{Kind: warehouse.ParquetFile}, nil
	case "UNKNOWN":
		return warehouse.Format{}, nil
	}
	return warehouse.Format{}, fmt.Errorf("format %s cannot be read here; use CSV, JSON or PARQUET, or load the files in place", n.Format)
}

var (
	// In the keys of other stores a question mark is a character like any other.
	signable = regexp.MustCompile(`(?i)^(https?|az|azure|wasbs?|abfss?)://`)
	login    = regexp.MustCompile(`://[^/@:]*:([^/@]*|[^/@]*[^/@\d][^@]*|/[^@]*)@`) // a password may hold slashes; a port is only digits
)

// unsigned keeps an address's signature and password out of the ledger and of messages.
func unsigned(location string) string {
	if location = login.ReplaceAllString(location, "://"); signable.MatchString(location) {
		location, _, _ = strings.Cut(location, "?")
	}
	return location
}

// plainLocation also undoes the escapes of a web address.
func plainLocation(location string) string {
	location = unsigned(location)
	if address, err := url.Parse(location); err == nil && signable.MatchString(location) && strings.HasPrefix(address.Scheme, "http") {
		return address.Scheme + "://" + address.Host + address.Path
	}
	return location
}
