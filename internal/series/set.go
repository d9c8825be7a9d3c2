package series

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Set holds the names seen so far, since what one name means shows only beside the others. Its
// methods add the ids that they are given. The zero Set is empty and ready.
type Set struct {
	// Prefer settles dates that can be read day first or month first.
	Prefer Reading

	names  map[string]*name
	groups map[string]*group
}

type name struct {
	id, key string
	fields  []field
	home    string
	putAway bool

	original string // its home without the marks of being sent again,
	again    ranks  // and their ranks
	restates string // the same, if the marks are all that it has of a series
	addition string // a word such as late
	letter   string // after its date
	shelf    string // the dated folder that it was put away in
	kind     int    // negative for a full export, positive for changes
	tag      string // a hash or UUID
	alone    bool   // the tag stands beside a date in the file's own name, and so may mark a whole export
}

func (n *name) isDated() bool { return slices.ContainsFunc(n.fields, field.isDate) }

func (n *name) hasSpare() bool { return n.fields[len(n.fields)-1].spare }

// steady counts the fields that all of its series have.
func (n *name) steady() int {
	if n.hasSpare() {
		return len(n.fields) - 1
	}
	return len(n.fields)
}

// compareAgain orders two sendings of one file. One that is on no shelf yet is the later.
func (n *name) compareAgain(other *name) int {
	return cmp.Or(slices.Compare(n.again[:], other.again[:]), strings.Compare(cmp.Or(n.shelf, "now"), cmp.Or(other.shelf, "now")))
}

// A group is a series, or several that one file was moved between.
type group struct {
	keys     []string
	names    []*name
	excluded Reading

	// What the names show together, or nil. Fields are matched from the end, where they are likeliest to agree.
	columns  []column
	shared   int // the columns before that of spare numbers
	readings Reading
	ranked   []int // the columns, weightiest first
	isGuess  bool  // no name tells where in the year it began
	tagsStay bool  // a tag comes again at another moment, so it says whose file it is
}

type column struct {
	role     role
	isDate   bool
	isYear   bool
	parallel bool // it numbers series that run side by side, such as each shop's
	counts   bool // it does not start again for each moment

	elapsed func(*field) int // orders dates that have no year
}

func (s *Set) add(id string) (*name, *group) {
	n, ok := s.names[id]
	if ok {
		return n, s.groups[n.key]
	}
	if s.names == nil {
		s.names, s.groups = map[string]*name{}, map[string]*group{}
	}
	if n = readName(id); n.key == "" {
		s.names[n.id] = n
		return n, nil
	}
	g := cmp.Or(s.groups[n.key], &group{keys: []string{n.key}})
	s.names[n.id], s.groups[n.key], g.names, g.columns = n, g, append(g.names, n), nil
	return n, g
}

// Key returns what an id shares with the others of its series, or nothing if it has no number.
func (s *Set) Key(id string) string {
	n, _ := s.add(id)
	return n.key
}

// Original returns what an id shares with the same file sent again.
func (s *Set) Original(id string) string {
	n, _ := s.add(id)
	return n.original
}

// Corrects returns the id that one without a number would have if it were not marked as a correction or a
// version, or nothing.
func (s *Set) Corrects(id string) string {
	n, _ := s.add(id)
	if n.restates == "" || Duplicates(id, n.restates) {
		return ""
	}
	return n.restates
}

// IsDated reports whether an id has a date in it.
func (s *Set) IsDated(id string) bool {
	n, _ := s.add(id)
	return n.isDated()
}

// IsTagged reports whether an id has a hash or UUID after its date.
func (s *Set) IsTagged(id string) bool {
	n, _ := s.add(id)
	return n.tag != ""
}

// Delivery returns what an id shares with the files of any series that were sent for the same moment,
// and were sent again as often. It is the same for all ids whose names tell no moment.
func (s *Set) Delivery(id string) string {
	n, g := s.add(id)
	if g == nil {
		return ""
	}
	var moments []string
	for i, c := range g.weigh(s.Prefer).columns {
		switch f := g.field(n, i); {
		case c.isDate:
			moments = append(moments, fmt.Sprint(f.dates[g.readings&-g.readings], "T", strings.TrimRight(f.clock, "0")))
		case isMoment(c):
			moments = append(moments, strings.TrimLeft(f.digits, "0"))
		}
	}
	if moments == nil {
		return ""
	}
	return fmt.Sprint(moments, n.kind, n.again)
}

// IsSerial reports whether an id has a running number, and neither a moment nor the number of a part.
func (s *Set) IsSerial(id string) bool {
	_, g := s.add(id)
	return g != nil && !slices.ContainsFunc(g.weigh(s.Prefer).columns, func(c column) bool { return c.role != bare })
}

// Keys returns the keys of an id's series and of those joined to it.
func (s *Set) Keys(id string) []string {
	if _, g := s.add(id); g != nil {
		return g.keys
	}
	return nil
}

// Join makes one series of the two that a file was moved between.
func (s *Set) Join(a, b string) {
	_, g := s.add(a)
	if _, other := s.add(b); g != nil && other != nil && g != other {
		g.keys, g.names, g.excluded, g.columns = append(g.keys, other.keys...), append(g.names, other.names...), g.excluded|other.excluded, nil
		for _, key := range other.keys {
			s.groups[key] = g
		}
	}
}

// Same reports whether two ids are of one series.
func (s *Set) Same(a, b string) bool {
	_, g := s.add(a)
	_, other := s.add(b)
	return g != nil && g == other
}

// Excluded returns which of day first and month first the series has proved not to be.
func (s *Set) Excluded(id string) Reading {
	if _, g := s.add(id); g != nil {
		return ^g.weigh(s.Prefer).readings & (DayFirst | MonthFirst)
	}
	return 0
}

// Exclude takes back what Excluded returned in an earlier run.
func (s *Set) Exclude(id string, readings Reading) {
	if _, g := s.add(id); g != nil && readings&^g.excluded != 0 {
		g.excluded, g.columns = g.excluded|readings, nil
	}
}

func (s *Set) pair(a, b string) (x, y *name, g *group) {
	x, _ = s.add(a)
	y, g = s.add(b)
	return x, y, g.weigh(s.Prefer)
}

// Compare orders two ids of one series: by their moments, and then by their other numbers.
func (s *Set) Compare(a, b string) int {
	x, y, g := s.pair(a, b)
	return g.order(x, y, g.readings&-g.readings)
}

// Doubt returns an id of the series that comes before this one if dates are read day first and after
// it if month first, or the reverse; or nothing.
func (s *Set) Doubt(id string) string {
	n, g := s.add(id)
	if g == nil || g.weigh(s.Prefer).readings != DayFirst|MonthFirst || !slices.ContainsFunc(n.fields, func(f field) bool { return f.dates[yearFirst] != f.dates[DayFirst] }) {
		return ""
	}
	for _, other := range g.names {
		if g.order(n, other, DayFirst) != g.order(n, other, MonthFirst) {
			return other.id
		}
	}
	return ""
}

// A Relation is how one file of a series stands to another.
type Relation int

// The relations.
const (
	Earlier  Relation = iota - 1 // an earlier delivery
	Together                     // a part of the same
	Later
	Apart   // of a series that runs beside the other's
	Unknown // the names cannot tell deliveries from parts
)

// Relate says how a stands to b.
func (s *Set) Relate(a, b string) Relation {
	if !s.Same(a, b) {
		return Apart
	}
	x, y, g := s.pair(a, b)
	differs := func(wanted func(column) bool) int { return g.compare(x, y, g.readings&-g.readings, wanted) }
	hasMoments := slices.ContainsFunc(g.columns, isMoment)
	switch order := differs(isMoment); {
	case differs(func(c column) bool { return c.parallel }) != 0 || x.kind != y.kind || g.tagsStay && x.tag != y.tag:
		return Apart
	case x.addition != y.addition && x.addition != "" && y.addition != "":
		return Apart
	case x.letter != y.letter, x.addition != y.addition && (order == 0 || order > 0 == (x.addition != "")), order == 0 && x.hasSpare() != y.hasSpare():
		return Unknown
	case x.alone && x.tag != y.tag && g.sameDay(x, y) && differs(func(c column) bool { return c.role == part }) == 0:
		return Unknown // a stream's objects are named as a second export is
	case order != 0:
		return Relation(order)
	case differs(func(c column) bool { return c.role == hour || c.role == bare && (!hasMoments || c.counts) }) != 0:
		return Unknown
	case differs(func(column) bool { return true }) == 0 && x.tag == y.tag:
		return Relation(x.compareAgain(y))
	}
	return Together
}

// Sort orders the items of each series among the places that they hold. An empty id stays where it is.
func Sort[T any](s *Set, items []T, id func(T) string) {
	places := map[*group][]int{}
	for i, item := range items {
		if _, g := s.add(id(item)); g != nil {
			places[g] = append(places[g], i)
		}
	}
	for _, at := range places {
		sorted := make([]T, len(at))
		for i, place := range at {
			sorted[i] = items[place]
		}
		slices.SortStableFunc(sorted, func(a, b T) int { return s.Compare(id(a), id(b)) })
		for i, place := range at {
			items[place] = sorted[i]
		}
	}
}

func isMoment(c column) bool { return c.role == moment }

func (g *group) order(x, y *name, reading Reading) int {
	return cmp.Or(g.compare(x, y, reading, isMoment), cmp.Compare(x.kind, y.kind), g.compare(x, y, reading, func(c column) bool { return !isMoment(c) }), strings.Compare(x.letter, y.letter), strings.Compare(x.addition, y.addition), x.compareAgain(y))
}

func (g *group) sameDay(x, y *name) bool {
	reading := g.readings & -g.readings
	for i, c := range g.columns {
		if c.isDate && g.field(x, i).dates[reading] != g.field(y, i).dates[reading] {
			return false
		}
	}
	return true
}

func (g *group) compare(x, y *name, reading Reading, wanted func(column) bool) int {
	for _, i := range g.ranked {
		c, order := g.columns[i], 0
		switch a, b := g.field(x, i), g.field(y, i); {
		case !wanted(c):
		case c.elapsed != nil:
			order = cmp.Compare(c.elapsed(a), c.elapsed(b))
		case c.isDate:
			order = cmp.Or(cmp.Compare(a.dates[reading], b.dates[reading]), strings.Compare(strings.TrimRight(a.clock, "0"), strings.TrimRight(b.clock, "0")))
		default:
			p, q := strings.TrimLeft(a.digits, "0"), strings.TrimLeft(b.digits, "0")
			order = cmp.Or(cmp.Compare(len(p), len(q)), strings.Compare(p, q))
		}
		if order != 0 {
			return order
		}
	}
	return 0
}

func (g *group) field(n *name, column int) *field {
	if i := n.steady() - g.shared + column; i < len(n.fields) {
		return &n.fields[i]
	}
	return &field{}
}
