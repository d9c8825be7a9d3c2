package paging

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/lading-go/lading/feed/internal/page"
	"github.com/lading-go/lading/internal/each"
)

// A trace is how a record that was read is known again. Key is zero if it has none.
type trace struct{ Content, Key uint64 }

func (t trace) content() uint64 { return t.Content }

func (t trace) key() uint64 { return t.Key }

// traces are those of some records, in the order of the list.
type traces []trace

// MarshalText writes the contents and, if any record has them, a dot and the keys.
func (t traces) MarshalText() ([]byte, error) {
	var contents, keys []byte
	for _, one := range t {
		contents, keys = binary.BigEndian.AppendUint64(contents, one.Content), binary.BigEndian.AppendUint64(keys, one.Key)
	}
	text := base64.RawURLEncoding.AppendEncode(nil, contents)
	if t.haveKeys() {
		text = base64.RawURLEncoding.AppendEncode(append(text, '.'), keys)
	}
	return text, nil
}

func (t *traces) UnmarshalText(text []byte) error {
	before, after, _ := strings.Cut(string(text), ".")
	contents, badContents := base64.RawURLEncoding.DecodeString(before)
	keys, badKeys := base64.RawURLEncoding.DecodeString(after)
	*t = make(traces, len(contents)/8)
	for i := range *t {
		if (*t)[i].Content = binary.BigEndian.Uint64(contents[8*i:]); len(keys) == len(contents) {
			(*t)[i].Key = binary.BigEndian.Uint64(keys[8*i:])
		}
	}
	return cmp.Or(badContents, badKeys)
}

func (t traces) IsZero() bool { return len(t) == 0 }

func (t trace) is(other trace) bool {
	return t.Content == other.Content || t.Key != 0 && t.Key == other.Key
}

func (w *walk) tracesOf(p page.Page) traces {
	keys, unique := w.keysOf(p)
	all := make(traces, len(p.Records))
	for i, mark := range marksOf(p) {
		if all[i].Content = mark.Sum; unique {
			all[i].Key = keys[i].Sum
		}
	}
	return all
}

// align returns where the longest run of records that were read starts, in a page and among them, or -1.
// A short run may be one of twins, or may have moved, so it must be half of what the two could share.
func (t traces) align(read traces) (inPage, inRead int) {
	const sureRun = 4
	inPage, inRead = -1, -1
	longest := 0
	for i := range t {
		for j := range read {
			run, shared := t[i:].runOf(read[j:]), min(i, j)+min(len(t)-i, len(read)-j)
			if run > longest && (run >= sureRun || 2*run >= shared && (run > 1 || i == 0 || len(read) == 1)) {
				inPage, inRead, longest = i, j, run
			}
		}
	}
	return inPage, inRead
}

// runOf counts the first records that follow each other as they were read, but for a few that have left.
func (t traces) runOf(read traces) (run int) {
	const maxGap = 3
	for reach := 1; run < len(t); run, reach = run+1, 1+maxGap {
		next := slices.IndexFunc(read[:min(reach, len(read))], t[run].is)
		if next < 0 {
			break
		}
		read = read[next+1:]
	}
	return run
}

func (t traces) hasAnyOf(others traces) bool {
	return slices.ContainsFunc(t, func(own trace) bool { return slices.ContainsFunc(others, own.is) })
}

// repeat reports whether two share a fingerprint.
func (t traces) repeat(of func(trace) uint64) bool {
	sums := slices.DeleteFunc(each.Map(t, of), func(sum uint64) bool { return sum == 0 })
	return len(slices.Compact(slices.Sorted(slices.Values(sums)))) < len(sums)
}

func (t traces) haveKeys() bool {
	return slices.ContainsFunc(t, func(one trace) bool { return one.Key != 0 })
}

func (t traces) withoutKeys() traces {
	bare := make(traces, len(t))
	for i := range t {
		bare[i].Content = t[i].Content
	}
	return bare
}

// trustsKeys reports whether a place may be found by keys. A record that has changed may have moved too,
// so they count only where every record changes, and only if the list cannot be had again.
func (w *walk) trustsKeys() bool {
	return w.mark.Seam.Records == volatile && (!w.mayRepeat() || w.mark.Restarted) || len(w.mark.Until) > 0
}

// known returns what tells where some records stand.
func (w *walk) known(read traces) traces {
	if w.trustsKeys() && !read.repeat(trace.key) {
		return read
	}
	return read.withoutKeys()
}

// alignAhead aligns a page with the records that a search is looking for, if one is.
func (w *walk) alignAhead(p page.Page) (inPage, inRead int) {
	if s := w.mark.Seam.Search; s.Pages > 0 {
		return w.tracesOf(p).align(w.known(s.Ahead))
	}
	return -1, -1
}

// locate returns the record of a page from which it has some that were read, or -1.
func (w *walk) locate(p page.Page, read traces) int {
	inPage, _ := w.tracesOf(p).align(w.known(read))
	return inPage
}

func (w *walk) endsWithOneOf(p page.Page, read traces) bool {
	return len(p.Records) > 0 && slices.ContainsFunc(w.known(read), lastOf(w.tracesOf(p), 1)[0].is)
}

// hasAnyOf reports whether a page has one of some records, unchanged.
func (w *walk) hasAnyOf(p page.Page, read traces) bool {
	return w.tracesOf(p).hasAnyOf(read.withoutKeys())
}
