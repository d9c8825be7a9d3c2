package paging

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/lading-go/lading/feed/internal/fetch"
	"github.com/lading-go/lading/feed/internal/page"
	"github.com/lading-go/lading/feed/internal/seen"
	"github.com/lading-go/lading/secret"
)

const (
	// maxDoneOneByOne is how many finished children a bookmark lists before it sums them up.
	maxDoneOneByOne = 1000

	// maxKeptBytes is the room for the bookmarks of finished children, if the table can do without them.
	maxKeptBytes = 48 << 10
)

// A FanOut is the level that walks the next once for each record of a Parent or, without one, for each
// value of a List. The parent's bookmark passes a page only after all of its children.
type FanOut struct {
	Inner  Level
	Parent Level
	List   []string

	// Asks are the parent's placeholders in a child's requests, and Copies those that only its records take.
	Asks, Copies []Field

	Keep          bool // a child's bookmark outlasts its walk
	ParentChanges bool // a parent record comes only when it is new or has changed
}

// A Field is a placeholder for a part of a JSON value.
type Field struct {
	Name string
	Path page.Path

	Secret bool // its value is a credential
}

// A fanOut is the bookmark of a [FanOut].
type fanOut struct {
	Parent *bookmark `json:"parent,omitzero"`

	// Done are the finished children of the parent's current page. DoneFirst sums up those before them.
	Done      seen.Set `json:"done,omitzero"`
	DoneFirst prefix   `json:"done_first,omitzero"`

	// Children has the bookmarks of those that are unfinished or kept, by their keys.
	Children map[string]jsontext.Value `json:"children,omitempty"`
}

type child struct {
	values fetch.Values
	label  string    // for messages
	key    string    // of its bookmark
	mark   seen.Mark // in Done
}

// A fan is one walk of a FanOut.
type fan struct {
	*FanOut
	run    *run
	values fetch.Values
	state  fanOut
	emit   emitter
	primed bool // a child has finished in this run

	walked map[seen.Mark]bool // the children that earlier pages may have named too
}

func (l *FanOut) walk(ctx context.Context, r *run, values fetch.Values, from bookmark, emit emitter) error {
	f := &fan{FanOut: l, run: r, values: values, state: from.FanOut, emit: emit, walked: map[seen.Mark]bool{}}
	for _, mark := range f.state.Done {
		f.walked[mark] = true
	}
	if l.Parent == nil {
		list := page.Page{}
		for _, value := range l.List {
			list.Records = append(list.Records, page.Quote(value))
		}
		return f.takeParents(ctx, step{pages: []newPage{{Page: list}}, last: true})
	}
	return l.Parent.walk(ctx, r, values, *cmp.Or(f.state.Parent, &bookmark{}), func(s step) error { return f.takeParents(ctx, s) })
}

// takeParents walks the children of a parent's step, and only then takes that step.
func (f *fan) takeParents(ctx context.Context, s step) error {
	children, err := f.childrenOf(s.pages)
	if err == nil {
		err = f.walkChildren(ctx, children)
	}
	if err != nil {
		return err
	}
	if len(s.pages) > 0 && !s.again || s.last {
		if f.state.Done, f.state.DoneFirst = nil, (prefix{}); !f.Keep {
			f.state.Children = nil
		}
	}
	if f.state.Parent = &s.mark; reflect.ValueOf(s.mark).IsZero() {
		f.state.Parent = nil
	}
	return f.emit(step{mark: bookmark{FanOut: f.state}, last: s.last, urgent: s.urgent, again: s.again})
}

func (f *fan) childrenOf(pages []newPage) (children []child, err error) {
	met := map[seen.Mark]bool{}
	for _, p := range pages {
		for _, record := range p.Records {
			c, err := f.childOf(p.Page, record)
			if err != nil {
				return nil, err
			}
			if c.values != nil && !met[c.mark] {
				met[c.mark], children = true, append(children, c)
			}
		}
	}
	return children, nil
}

// childOf returns the zero child for a record that says with a null that it has none.
func (f *fan) childOf(p page.Page, record []byte) (c child, err error) {
	c.values = f.values.With(nil)
	var parts []string
	for _, field := range f.Asks {
		value := p.Field(record, field.Path)
		switch {
		case len(value) == 0:
			return c, fmt.Errorf("a parent record has no value for {%s}", field.Name)
		case value.Kind() == 'n':
			return child{}, nil
		}
		if c.values[field.Name] = value; field.Secret {
			value = jsontext.Value(secret.Placeholder)
		}
		parts = append(parts, fmt.Sprintf("%s %.80s", field.Name, value))
	}
	c.label = strings.Join(parts, ", ")
	for _, field := range f.Copies {
		if c.values[field.Name] = p.Field(record, field.Path); c.values[field.Name] == nil {
			c.values[field.Name] = jsontext.Value("null")
		}
	}
	sum := func(fields []Field) uint64 {
		var text []byte
		for _, field := range fields {
			text = append(append(text, c.values[field.Name]...), '\n')
		}
		return seen.Sum(text)
	}
	if c.mark.Sum = sum(slices.Concat(f.Asks, f.Copies)); f.ParentChanges {
		c.mark.Sum = seen.Sum(p.Canonical(record)) // one that has changed again has to be walked again
	}
	if c.key = spell(c.mark.Sum); f.Keep {
		c.key = spell(sum(f.Asks))
	}
	return c, nil
}

func (f *fan) walkChildren(ctx context.Context, children []child) error {
	sumOf := func(n int) prefix {
		return prefix{Records: n, Digest: fingerprint(fmt.Append(nil, marksIn(children[:n])))}
	}
	first := f.state.DoneFirst.Records
	if first > len(children) || first < 0 || sumOf(first) != f.state.DoneFirst {
		first = 0
	}
	var todo []int
	for i := first; i < len(children); i++ {
		if !f.walked[children[i].mark] && !slices.Contains(f.state.Done, children[i].mark) {
			todo = append(todo, i)
		}
	}
	for len(todo) > 0 {
		// The first child goes alone, so that a run with a small quota finishes at least that.
		group := todo[:1]
		if f.primed {
			group = distinctStart(todo, func(i int) string { return children[i].key })
		}
		marks := f.state.Children
		produce := func(ctx context.Context, i int, emit emitter) error {
			return f.walkChild(ctx, children[i], marks[children[i].key], emit)
		}
		err := inOrder(ctx, group, f.run.Limits.Concurrency, produce, func(i int, s step) error {
			if s.last {
				if !f.ParentChanges && len(f.walked) < maxMet {
					f.walked[children[i].mark] = true
				}
				if f.state.Done = f.state.Done.Plus([]seen.Mark{children[i].mark}); len(f.state.Done) > maxDoneOneByOne {
					f.state.Done, f.state.DoneFirst = f.state.Done.Within(marksIn(children[i+1:])), sumOf(i+1)
				}
			}
			return f.takeChild(children[i], s)
		})
		if err != nil {
			return err
		}
		todo, f.primed = todo[len(group):], true
	}
	return nil
}

// distinctStart stops before a child whose bookmark an earlier one is yet to move.
func distinctStart(todo []int, keyOf func(int) string) []int {
	met := map[string]bool{}
	for n, i := range todo {
		if met[keyOf(i)] {
			return todo[:n]
		}
		met[keyOf(i)] = true
	}
	return todo
}

func marksIn(children []child) (marks []seen.Mark) {
	for _, c := range children {
		marks = append(marks, c.mark)
	}
	return marks
}

func (f *fan) walkChild(ctx context.Context, c child, stored jsontext.Value, emit emitter) (err error) {
	var from bookmark
	if stored != nil {
		err = json.Unmarshal(stored, &from)
	}
	if err == nil {
		err = f.Inner.walk(ctx, f.run, c.values, from, emit)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.label, err)
	}
	return nil
}

func (f *fan) takeChild(c child, s step) error {
	mark, err := json.Marshal(s.mark, json.Deterministic(true))
	if err != nil {
		return errNotUTF8
	}
	kept, size := map[string]jsontext.Value{c.key: mark}, len(mark)
	for key, other := range f.state.Children {
		if key != c.key {
			kept[key], size = other, size+len(key)+len(other)
		}
	}
	if s.last && (!f.Keep || f.run.repeatsOK && size > maxKeptBytes) {
		delete(kept, c.key)
	}
	f.state.Children = kept
	return f.emit(step{pages: s.pages, mark: bookmark{FanOut: f.state}, urgent: s.urgent, again: s.again})
}
