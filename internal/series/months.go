package series

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lading-go/lading/internal/each"
)

// namedMonth is the word that numberMonth puts before its number.
const namedMonth = "namedmonth"

var (
	shortAfter  = regexp.MustCompile(`(?i)^[-_ ']?(\d\d?)(?:st|nd|rd|th)?(\D.*)?$`)
	shortBefore = regexp.MustCompile(`(?i)^(.*[-_ ])?(\d\d?)(?:st|nd|rd|th)?[-_ ]?$`)
)

// numberMonth respells a month's name in an id that has no date, with the short number beside it: Jan as 01, and
// Jan26 or 26Jan as 0126. It looks in the file's name, in its folder's, and in a folder such as month=Jan.
func numberMonth(id string) string {
	elements := strings.Split(id, "/")
	for i, element := range slices.Backward(elements) {
		if name, ok := strings.CutPrefix(element, "month="); ok && monthNamed(name) > 0 {
			elements[i] = fmt.Sprint("month=", monthNamed(name))
			return strings.Join(elements, "/")
		}
		if i < len(elements)-2 {
			continue
		}
		if elements[i] = numberMonthIn(element); elements[i] != element && !hasDate(id) {
			return strings.Join(elements, "/")
		}
		elements[i] = element
	}
	return id
}

func numberMonthIn(element string) string {
	if !slices.ContainsFunc(tokensOf(element), func(token string) bool { return monthNamed(token) > 0 }) {
		return element
	}
	words := hash.ReplaceAllStringFunc(element, func(run string) string {
		if len(run) > len("31Dec25") && mixedHex.MatchString(run) { // a hash may spell dec or feb
			return strings.Repeat("#", len(run))
		}
		return run
	})
	for _, at := range word.FindAllStringIndex(words, -1) {
		before, month, after, short := element[:at[0]], monthNamed(element[at[0]:at[1]]), element[at[1]:], ""
		if month == 0 {
			continue
		}
		if m := shortAfter.FindStringSubmatch(after); m != nil {
			short, after = fmt.Sprintf("%02s", m[1]), m[2]
		} else if m := shortBefore.FindStringSubmatch(before); m != nil {
			if _, fields := parse(before); fields[len(fields)-1].role == bare {
				short, before = fmt.Sprintf("%02s", m[2]), m[1]
			}
		}
		return fmt.Sprintf("%s %s%02d%s %s", before, namedMonth, month, short, after)
	}
	return element
}

// weighMonths orders a column of named months, if it is one and varies. The numbers beside them are years if they
// vary and all could be, or if they give a run of months longer than a year. Otherwise the series starts after
// the longest gap in the year.
func (g *group) weighMonths(i int) bool {
	if slices.ContainsFunc(g.names, func(n *name) bool { return !g.field(n, i).named }) || !g.varies(i) {
		return false
	}
	month := func(f *field) int { n, _ := strconv.Atoi(f.digits[:2]); return n }
	short := func(f *field) int { n, _ := strconv.Atoi(f.digits[2:]); return n }
	asYears := func(f *field) int { return short(f)*12 + month(f) }

	shorts, run := g.sorted(i, short), g.sorted(i, asYears)
	areRecent := len(shorts) > 1 && shorts[0] >= 20 && shorts[0] < 28 && shorts[len(shorts)-1]-shorts[0] < len(shorts)
	if gap, _ := longestGap(run); areRecent || shorts[0] >= 10 && len(run) > 12 && 2*len(run) > run[len(run)-1]-run[0] {
		g.columns[i].elapsed, g.isGuess = asYears, gap > 6 && len(g.sorted(i, month)) > 1
		return true
	}
	months := g.sorted(i, month)
	overNewYear := months[0] + 12 - months[len(months)-1]
	gap, first := longestGap(months)
	if gap <= overNewYear {
		first = months[0]
	}
	g.columns[i].elapsed = func(f *field) int { return (month(f)-first+12)%12*100 + short(f) }
	step, _ := longestGap(g.sorted(i, func(f *field) int { return (month(f) - first + 12) % 12 }))
	g.isGuess = max(gap, overNewYear) <= 3 || step > 3
	return true
}

// sorted returns the distinct readings of a column.
func (g *group) sorted(column int, read func(*field) int) []int {
	return slices.Compact(slices.Sorted(slices.Values(each.Map(g.names, func(n *name) int { return read(g.field(n, column)) }))))
}

// longestGap returns the greatest step between sorted numbers, and the number after it.
func longestGap(sorted []int) (gap, after int) {
	for n := 1; n < len(sorted); n++ {
		if step := sorted[n] - sorted[n-1]; step > gap {
			gap, after = step, sorted[n]
		}
	}
	return gap, after
}

// IsGuess reports whether an id's series names months all round the year or far apart, so that none is plainly its first.
func (s *Set) IsGuess(id string) bool {
	_, g := s.add(id)
	return g != nil && g.weigh(s.Prefer).isGuess
}
