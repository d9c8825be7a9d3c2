package paging

import (
	"encoding/base64"
	"encoding/binary"
	"slices"

	"github.com/lading-go/lading/feed/internal/page"
)

// A trace is how a record that was read is known again. Key is zero if only its content can tell.
type trace struct{ Content, Key uint64 }

// traces are those of some records, in the order of the list.
type traces []trace

func (t traces) MarshalText() ([]byte, error) {
	packed, err := binary.Append(nil, binary.BigEndian, []trace(t))
	return base64.RawURLEncoding.AppendEncode(nil, packed), err
}

func (t *traces) UnmarshalText(text []byte) error {
	packed, err := base64.RawURLEncoding.AppendDecode(nil, text)
	if *t = make(traces, len(packed)/binary.Size(trace{})); err == nil {
		_, err = binary.Decode(packed, binary.BigEndian, []trace(*t))
	}
	return err
}

func (t traces) IsZero() bool { return len(t) == 0 }

func (t trace) is(other trace) bool {
	return t.Content == other.Content || t.Key != 0 && t.Key == other.Key
}

// knowsByKey reports whether a record that has changed is still the one that was read. In a feed of changes it is news.
func (w *walk) knowsByKey() bool { return w.Full || w.endIsFinal() && w.run.absorbs() }

func (w *walk) tracesOf(p page.Page) traces {
	keys, unique := w.keysOf(p)
	all := make(traces, len(p.Records))
	for i, mark := range marksOf(p) {
		if all[i].Content = mark.Sum; unique && w.knowsByKey() {
			all[i].Key = keys[i].Sum
		}
	}
	return all
}

// placesIn returns where each stands among others, or -1.
func (t traces) placesIn(others traces) []int {
	places, left := make([]int, len(t)), slices.Clone(others)
	for i, own := range t {
		if places[i] = slices.IndexFunc(left, own.is); places[i] >= 0 {
			left[places[i]] = trace{} // identical records are distinct rows
		}
	}
	return places
}

func (t traces) without(others traces) traces {
	return slices.DeleteFunc(slices.Clone(t), func(own trace) bool { return slices.ContainsFunc(others, own.is) })
}

func (t traces) withoutKeys() traces {
	bare := make(traces, len(t))
	for i := range t {
		bare[i].Content = t[i].Content
	}
	return bare
}
