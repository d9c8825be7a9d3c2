package paging

import (
	"regexp"
	"strconv"
	"strings"
)

const counterNames = `(?:\$|%24|_)?(?:page|offset|skip|start|startrow|startposition|from|p)(?:[-_.\[]|%5B)?(?:number|num|no|index|at|offset)?(?:\]|%5D)?`

var (
	counterParam  = regexp.MustCompile(`(?i)\.` + counterNames + `$`)
	counterInLink = regexp.MustCompile(`(?i)(?:[?&]` + counterNames + `=|/page/)(\d{1,9})\b`)
)

// countIn returns a number that grows with the page number or offset that a position holds. It is zero
// for the first page, and for a position that holds none.
func (p Pager) countIn(position string) (sum int) {
	if n, err := strconv.Atoi(strings.Trim(position, `"`)); err == nil && !p.inRecord.IsSet() && (p.counted || n < 1e9) {
		return n // a larger one is a time or an id
	}
	for _, match := range counterInLink.FindAllStringSubmatch(position, -1) {
		n, _ := strconv.Atoi(match[1])
		sum += n
	}
	return sum
}

// counts reports whether the position after a page of so many records is a page number or an offset,
// even within a cursor or link. A cursor that an API hands out for later runs is taken at its word,
// unless it is named like one.
func (w *walk) counts(at, next string, records int) bool {
	step := w.Pager.countIn(next) - w.Pager.countIn(at)
	if step <= 0 || !w.Pager.opaque {
		return step > 0
	}
	isStep := func(n int) bool { return n == 1 || n == records }
	return w.endIsFinal() && (isStep(step) || at == "" && isStep(step-1))
}

// isLog reports whether the page before now leads further than its records account for. Then the API has
// dropped its oldest, and keeps the places of the rest.
func (w *walk) isLog(before reply) bool {
	if w.Pager.counted || before.answer.Status == 0 {
		return false
	}
	next, _ := w.Pager.next(w.mark.Seam.At, before) // one that cannot be read is no sign
	s, here := w.mark.Seam, w.Pager.countIn(w.mark.At)
	gained := len(before.Records) - s.Like.Length
	if !w.Pager.handedOut || here-w.Pager.countIn(s.At) < s.Like.Length {
		gained = max(gained, 0) // a page number does not depend on it
	}
	return next != "" && w.Pager.countIn(next)-here > gained
}
