package paging

import (
	"bytes"
	"errors"
	"slices"
	"strconv"

	"github.com/lading-go/lading/feed/internal/seen"
)

const (
	// A loop leads back to a recent page or to an early one, so memory can stop growing in between.
	trailStart = 4
	trailEnd   = 16
	maxVisited = 1 << 16

	// maxStreak lets an API send a page twice, as one does that delivers at least once.
	maxStreak = 2

	// maxAlikeStreak is the same for pages of one record, or of copies of it, which may well occur many times.
	maxAlikeStreak = 100
)

var (
	errLoop     = errors.New("the feed loops: the next cursor or link repeats an earlier one; check the paging options")
	errSamePage = errors.New("the feed loops: the page repeats the first or the one before it; " +
		"check that the API takes the cursor, page or offset parameter, and set more if it repeats a page past its end")
)

// visited holds the fingerprints of the positions that a run has passed.
type visited map[string]bool

// pass returns the trail after going from a page to the next position. It refuses a page that closes a
// loop, with a trail that will refuse it again.
func (v visited) pass(trail []string, at, next string) ([]string, error) {
	here, there := fingerprint([]byte(at)), fingerprint([]byte(next))
	if at == next || slices.Contains(trail, there) {
		return trail, errLoop
	}
	if v[there] {
		return extend(trail, there), errLoop
	}
	if len(v) < maxVisited {
		v[here] = true
	}
	return extend(trail, here), nil
}

func extend(trail []string, position string) []string {
	if trail = append(slices.Clone(trail), position); len(trail) > trailStart+trailEnd {
		return slices.Delete(trail, trailStart, len(trail)-trailEnd)
	}
	return trail
}

// A streak counts the pages in a row that had the same records. An API that ignores the cursor and
// never spells one twice would otherwise be read without end.
type streak struct {
	Content string `json:"content"`
	Pages   int    `json:"pages"`
}

func (s streak) pass(records [][]byte) (streak, error) {
	if len(records) == 0 {
		return streak{}, nil
	}
	limit := maxAlikeStreak
	if slices.ContainsFunc(records, func(r []byte) bool { return !bytes.Equal(r, records[0]) }) {
		limit = maxStreak
	}
	switch content := fingerprint(bytes.Join(records, nil)); {
	case content != s.Content:
		return streak{Content: content, Pages: 1}, nil
	case s.Pages >= limit:
		return s, errSamePage
	}
	s.Pages++
	return s, nil
}

// passCounted is pass for page numbers and offsets. They never repeat, so a loop shows in the content:
// the trail has that of the first page and of the latest.
func passCounted(trail []string, p reply, next string) ([]string, error) {
	if len(p.Records) == 0 {
		return trail, nil
	}
	content := contentOf(p)
	if slices.Contains(trail, content) {
		return nil, errSamePage
	}
	if next == "" {
		return trail, nil
	}
	return append(slices.Clone(trail[:min(1, len(trail))]), content), nil
}

func contentOf(p reply) string { return fingerprint([]byte(prefixOf(p.Page, len(p.Records)).Digest)) }

func fingerprint(text []byte) string { return spell(seen.Sum(text)) }

func spell(sum uint64) string { return strconv.FormatUint(sum, 36) }
