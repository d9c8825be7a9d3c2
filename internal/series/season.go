package series

import (
	"slices"
	"strconv"
	"strings"
)

// Days are counted with 31 to each month. Names that tell no year cross New Year if those on either side of it lie
// at most nearDays apart, while at least idleDays of the year have none.
const (
	yearDays = 12 * 31
	nearDays = 62
	idleDays = 93
)

// seasonOf returns where in the year a week lies, or a month that is followed by a day or a short year; or zero.
func seasonOf(word string, tokens []string) int {
	number, _ := strconv.Atoi(tokens[0])
	switch {
	case number == 0 || len(tokens[0]) > 2:
	case number <= 53 && slices.Contains(strings.Fields("w wk cw kw week"), word):
		return number * 7
	case number <= 12 && (word == "month" || len(tokens[0]) == 2 && len(tokens) > 2 && len(tokens[2]) == 2 && isNumber(tokens[2])):
		return number * 31
	}
	return 0
}

// dayOfYear reads four digits as a month and a day, or returns zero.
func dayOfYear(digits string, reading Reading) int {
	if len(digits) != 4 {
		return 0
	}
	month, dayOfMonth := digits[:2], digits[2:]
	if reading == DayFirst {
		month, dayOfMonth = dayOfMonth, month
	}
	if date := day("2000", month, dayOfMonth); date != 0 {
		return (date/100%100-1)*31 + date%100
	}
	return 0
}

// weighSeasons orders a column of dates that have no year: 0101 follows 1231, 0102 follows 3101, and week 1 follows week 52.
func (g *group) weighSeasons(i int) {
	if role := g.columns[i].role; role != bare && role != moment {
		return
	}
	mayBeYears := !slices.ContainsFunc(g.names, func(n *name) bool { return g.field(n, i).digits < "19" }) // as 2512 and 2601 are
	for _, read := range []func(*field) int{
		func(f *field) int { return f.season },
		func(f *field) int { return dayOfYear(f.digits, MonthFirst) },
		func(f *field) int { return dayOfYear(f.digits, DayFirst) },
	} {
		if mayBeYears && len(g.field(g.names[0], i).digits) == 4 || slices.ContainsFunc(g.names, func(n *name) bool { return read(g.field(n, i)) == 0 }) {
			continue
		}
		days := make([]int, len(g.names))
		for n, name := range g.names {
			days[n] = read(g.field(name, i))
		}
		first := firstDay(days)
		g.columns[i].elapsed = func(f *field) int { return (read(f) - first + yearDays) % yearDays }
		return
	}
}

// firstDay returns the day of the year on which a series began.
func firstDay(days []int) int {
	slices.Sort(days)
	first, longest := days[0], idleDays-1
	if days[0]+yearDays-days[len(days)-1] > nearDays {
		return first
	}
	for n := 1; n < len(days); n++ {
		if gap := days[n] - days[n-1]; gap > longest {
			first, longest = days[n], gap
		}
	}
	return first
}
