package loader

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/series"
	"github.com/lading-go/lading/warehouse"
)

// The most files in one lookup, whose names travel in SQL text.
const (
	lookupFiles = 1000
	lookupBytes = 256 << 10
)

// A ledger is what lookups returned.
type ledger struct {
	byID  map[string]entry // of the stream
	byKey map[searchKey][]entry
	head  int64 // it is complete up to this commit
}

type searchKey struct {
	by    warehouse.LedgerKey
	value string
}

// A question is what to look up about one file. The id, and any value, may be empty.
type question struct {
	id     string
	values map[warehouse.LedgerKey]string
}

// lookUp answers questions. It finds all entries by the keys listed in all, and by others only the latest.
func (r *run) lookUp(ctx context.Context, questions []question, all ...warehouse.LedgerKey) (ledger, error) {
	l := ledger{byID: map[string]entry{}, byKey: map[searchKey][]entry{}, head: math.MaxInt64}
	asked := map[searchKey]bool{}
	for r.wh != nil && (len(questions) > 0 || !r.begun) {
		var req warehouse.StateRequest
		values := map[warehouse.LedgerKey][]string{}
		for n, size := 0, 0; len(questions) > 0 && n < lookupFiles && size < lookupBytes-16<<10; n, questions = n+1, questions[1:] {
			if id := questions[0].id; id != "" {
				req.Files, size = append(req.Files, id), size+len(id)
			}
			for by, value := range questions[0].values {
				if key := (searchKey{by, value}); !asked[key] && (value != "" || by == warehouse.BySeries) {
					asked[key], values[by], size = true, append(values[by], value), size+len(value)
				}
			}
		}
		for _, by := range slices.Sorted(maps.Keys(values)) {
			req.Searches = append(req.Searches, warehouse.LedgerSearch{By: by, Values: values[by], All: slices.Contains(all, by)})
		}
		state, err := r.query(ctx, req)
		if err != nil {
			return l, err
		}
		l.add(state, r.job.stream())
	}
	return l, nil
}

func (l *ledger) add(state warehouse.State, stream string) {
	l.head = min(l.head, state.Head)
	index := func(e entry) {
		keys := []searchKey{{warehouse.ByContent, e.content()}, {warehouse.ByName, e.Name}, {warehouse.ByIdentity, e.Identity}}
		keys = slices.DeleteFunc(keys, func(key searchKey) bool { return key.value == "" })
		if e.Stream == stream {
			keys = append(keys, searchKey{warehouse.BySeries, e.Series})
		}
		for _, key := range keys {
			l.byKey[key] = append(l.byKey[key], e)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(state.Files)) {
		l.byID[id] = readEntry(state.Files[id])
		index(l.byID[id])
	}
	for _, stored := range state.Found {
		index(readEntry(stored))
	}
}

func (l ledger) find(by warehouse.LedgerKey, value string) []entry {
	return l.byKey[searchKey{by, value}]
}

// ask returns the questions about some files that the job's rule needs answered before they are read.
func (r *run) ask(batches ...warehouse.Batch) (questions []question) {
	for _, batch := range batches {
		for _, file := range batch.Files {
			if file.Untracked {
				continue
			}
			q := question{file.ID, map[warehouse.LedgerKey]string{}}
			if key := r.catalog.names.Key(file.ID); key != "" {
				q.values[warehouse.BySeries] = key
			}
			if r.fearsCopies() || r.job.Table.Rule.Replaces() {
				q.values[warehouse.ByName], q.values[warehouse.ByIdentity] = series.Name(file.ID), file.Identity
			}
			questions = append(questions, q)
		}
	}
	return questions
}

// askSeries returns the questions that find the entries of some series, and any that an earlier format left without one.
func askSeries(keys []string) []question {
	questions := []question{{values: map[warehouse.LedgerKey]string{warehouse.BySeries: ""}}}
	for _, key := range keys {
		questions = append(questions, question{values: map[warehouse.LedgerKey]string{warehouse.BySeries: key}})
	}
	return questions
}

// A catalog is what a run has learnt about files so far.
type catalog struct {
	names     series.Set
	listed    map[string]*pending // by id, what the source has yielded, where the rule needs to know
	newest    map[string]string   // the last id of each series in the ledger
	moves     map[move]bool       // that files have made
	inherited map[string][]entry  // of format version 1, by name; nil until they are needed
}

func newCatalog(format warehouse.Format) catalog {
	c := catalog{listed: map[string]*pending{}, newest: map[string]string{}, moves: map[move]bool{}}
	if first := strings.ToUpper(format.DateLayout); strings.HasPrefix(first, "D") {
		c.names.Prefer = series.DayFirst
	} else if strings.HasPrefix(first, "M") {
		c.names.Prefer = series.MonthFirst
	}
	return c
}

// learn takes in what entries say about their series.
func (c *catalog) learn(l ledger) {
	var ids []string
	for key, entries := range l.byKey {
		for _, e := range entries {
			if key.by == warehouse.BySeries && e.Rows != 0 {
				c.names.Exclude(e.File, e.Excluded)
				c.names.Join(e.File, e.place())
				ids = append(ids, e.File)
			}
			if key.by == warehouse.BySeries && e.Newest != "" {
				ids = append(ids, e.Newest)
			}
		}
	}
	c.advance(c.newest, ids)
}

// advance moves each series' newest id on to the latest of these.
func (c *catalog) advance(newest map[string]string, ids []string) {
	keys := each.Map(ids, c.names.Key) // all names first, since each new one may change how the others read
	for i, id := range ids {
		if key := keys[i]; key != "" && (newest[key] == "" || c.names.Compare(id, newest[key]) > 0) {
			newest[key] = id
		}
	}
}
