package series

import (
	"math"
	"slices"
	"strings"
)

// weigh settles what each of a series' numbers stands for, and how its dates read.
func (g *group) weigh(prefer Reading) *group {
	if g.columns != nil {
		return g
	}
	g.shared = slices.MinFunc(g.names, func(a, b *name) int { return a.steady() - b.steady() }).steady()
	g.columns, g.readings, g.isGuess = make([]column, g.shared), anyReading, false
	for i := range g.columns {
		g.weighColumn(i)
	}
	if !slices.ContainsFunc(g.columns, func(c column) bool { return c.isDate || c.isYear }) {
		named := slices.IndexFunc(g.names[0].fields, func(f field) bool { return f.named }) - g.names[0].steady() + g.shared
		if named < 0 || !g.weighMonths(named) {
			g.weighSeasons(g.firstVarying())
		}
	}
	if slices.ContainsFunc(g.names, (*name).hasSpare) {
		g.columns = append(g.columns, column{role: part})
	}
	g.chooseReading(prefer)
	g.rank()
	g.weighTags()
	for i, c := range g.columns {
		if c.role == bare && slices.ContainsFunc(g.columns, isMoment) {
			g.weighNumber(i)
		}
	}
	return g
}

// firstVarying passes over the numbers that all names share, such as those of the folders above.
func (g *group) firstVarying() int {
	for i := range g.columns {
		if g.varies(i) {
			return i
		}
	}
	return 0
}

func (g *group) varies(column int) bool {
	return slices.ContainsFunc(g.names, func(n *name) bool { return g.field(n, column).digits != g.field(g.names[0], column).digits })
}

func (g *group) weighColumn(i int) {
	readings, isClock, isYear, ofPlace := g.readings, true, true, true
	for _, n := range g.names {
		f := g.field(n, i)
		isYear, ofPlace = isYear && f.isYear, ofPlace && f.role == outlet
		for _, reading := range []Reading{DayFirst, MonthFirst, yearFirst} {
			if f.dates[reading] == 0 {
				readings &^= reading
			}
		}
		// Parts count from 0001, where a minute past midnight is rare.
		isClock = isClock && (len(f.digits) == 4 || len(f.digits) == 6) && f.digits[:2] <= "23" && f.digits[2:4] <= "59" && strings.TrimLeft(f.digits, "0") != "1"
	}
	switch c, role := &g.columns[i], g.field(g.names[0], i).role; {
	case readings != 0 && role != part:
		c.isDate, c.role, g.readings = true, moment, readings
	case ofPlace:
		c.role, c.parallel = outlet, true
	case role == afterDate && isClock:
		c.role = moment
	case role == afterDate:
		c.role = part
	default:
		c.role, c.isYear = role, isYear && role == moment
	}
}

// rank puts a year before the quarter or week that is written before it.
func (g *group) rank() {
	g.ranked = nil
	for i, c := range g.columns {
		at := i
		if c.isYear && i > 0 && !g.columns[i-1].isYear && !g.columns[i-1].isDate {
			at--
		}
		g.ranked = slices.Insert(g.ranked, at, i)
	}
}

func (g *group) weighTags() {
	first := map[string]*name{}
	g.tagsStay = slices.ContainsFunc(g.names, func(n *name) bool {
		if first[n.tag] == nil {
			first[n.tag] = n
		}
		return n.tag != "" && n.alone && !g.sameDay(first[n.tag], n)
	})
}

// chooseReading leaves one reading, or both of day first and month first. With years of two digits it
// takes the one under which the dates lie closest together.
func (g *group) chooseReading(prefer Reading) {
	for _, wanted := range []Reading{prefer, ^g.excluded} {
		if g.readings&wanted != 0 {
			g.readings &= wanted
		}
	}
	others := g.readings &^ yearFirst
	switch {
	case others == 0:
	case g.readings&yearFirst != 0 && g.span(yearFirst) < min(g.span(others&DayFirst), g.span(others&MonthFirst)):
		g.readings = yearFirst
	default:
		g.readings = others
	}
}

func (g *group) span(reading Reading) int {
	i := slices.IndexFunc(g.columns, func(c column) bool { return c.isDate })
	if i < 0 || reading == 0 {
		return math.MaxInt
	}
	least, most := math.MaxInt, 0
	for _, n := range g.names {
		date := g.field(n, i).dates[reading]
		days := date/10000*372 + date/100%100*31 + date%100
		least, most = min(least, days), max(most, days)
	}
	return most - least
}

// weighNumber looks at a bare number beside moments: shop 17 comes again each day, and export 17 never does.
func (g *group) weighNumber(i int) {
	byMoment := slices.SortedFunc(slices.Values(g.names), func(a, b *name) int { return g.compare(a, b, g.readings&-g.readings, isMoment) })
	var siblings, returns bool
	moments, lastSeen := 0, map[string]int{}
	for n, name := range byMoment {
		number := g.field(name, i).digits
		if n == 0 || g.compare(byMoment[n-1], name, g.readings&-g.readings, isMoment) != 0 {
			moments++
		} else if g.field(byMoment[n-1], i).digits != number {
			siblings = true
		}
		returns = returns || lastSeen[number] != 0 && lastSeen[number] != moments
		lastSeen[number] = moments
	}
	g.columns[i].parallel, g.columns[i].counts = siblings && returns, moments > 1 && !returns
}
