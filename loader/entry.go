package loader

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/lading-go/lading/internal/series"
	"github.com/lading-go/lading/warehouse"
)

// An entry is a ledger entry with its details read. The zero entry is none.
type entry struct {
	warehouse.LedgerEntry
	details
}

// details are what the ledger keeps of a file and is never searched by.
type details struct {
	Bytes    int64  `json:"bytes,omitempty"`    // of content
	Modified int64  `json:"modified,omitempty"` // in Unix nanoseconds
	Loaded   int64  `json:"loaded,omitempty"`   // the commit that read it, if that was an earlier one
	Origin   string `json:"origin,omitempty"`   // the id that it had first, if it has moved

	// What was known of its series when the entry was written.
	Newest   string         `json:"newest,omitempty"`
	Excluded series.Reading `json:"not,omitempty"`

	Days [][2]int64 `json:"days,omitempty"` // the runs of days that it has rows for, as Unix days, if periods are replaced
}

func readEntry(stored warehouse.LedgerEntry) entry {
	e := entry{LedgerEntry: stored}
	if json.Unmarshal([]byte(stored.Details), &e.details) != nil {
		_, _ = fmt.Sscanf(stored.Version, "%d@%d", &e.Bytes, &e.Modified) // as format version 1 has them, if at all
	}
	return e
}

func (e entry) stored() warehouse.LedgerEntry {
	text, _ := json.Marshal(e.details) // it holds only strings and integers
	e.Details = string(text)
	return e.LedgerEntry
}

// content is the digest that its copies have. An in-place file has one only if its store keeps a checksum.
func (e entry) content() string { return cmp.Or(e.Content, checksum(e.Digest)) }

func checksum(digest string) string {
	if kind, _, _ := strings.Cut(digest, ":"); kind == "sha256" || kind == "md5" || kind == "crc32c" {
		return digest
	}
	return ""
}

func (e entry) loadedBy() int64 { return cmp.Or(e.Loaded, e.Commit) }

// place is the id that says where in its series the file belongs.
func (e entry) place() string { return cmp.Or(e.Origin, e.File) }

// as returns the entry for a file that has the same content, and so is not read.
func (e entry) as(file warehouse.File) entry {
	if e.Loaded = e.loadedBy(); file.ID != e.File {
		e.Origin = e.place()
	}
	e.File, e.Version, e.Identity, e.Modified = file.ID, file.Version, file.Identity, unixNanos(file.Modified)
	return e
}

func unixNanos(t time.Time) int64 {
	if t.Unix() <= 0 {
		return 0
	}
	return t.UnixNano()
}

const secondsPerDay = 24 * 60 * 60

func (e entry) days() (days []time.Time) {
	for _, run := range e.Days {
		for day := run[0]; day <= run[1]; day++ {
			days = append(days, time.Unix(day*secondsPerDay, 0).UTC())
		}
	}
	return days
}
