package series

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lading-go/lading/internal/each"
)

const (
	versions    = `v|ver|version|rev|revision`
	finals      = `final|updated|replacement|redo`
	additions   = `new|late|retry|extra|additional|supplement(?:al)?|backfill`
	corrections = `correct(?:ed|ions?)|fix(?:ed)?|revised|restated|amended|reissued?|re-?sen[dt]|rerun|reprocessed|redeliver(?:y|ed)|regenerated|resubmit(?:ted)?|reupload(?:ed)?`
)

var (
	markWord    = regexp.MustCompile(`^(?:copy|` + versions + `|` + finals + `|` + additions + `|` + corrections + `)$`)
	download    = regexp.MustCompile(`(?i)(?: ?\((\d{1,3})\)| - copy| copy|[-_]copy)(\.[a-z]+)?$`)
	revision    = regexp.MustCompile(`(?i)(?:(\d)|[-_. ]+\(?)(?:(?:` + versions + `)[-_ ]?(\d{1,3})|(` + finals + `|` + corrections + `)[-_ ]?(\d{0,2}))\)?((?:\.[a-z]+)*)$`)
	addition    = regexp.MustCompile(`(?i)(\d)[-_ ]+(` + additions + `)((?:\.[a-z]+)*)$|(^|[-_ /])(backfill)[-_ /]|(^|/)(late)/`)
	shelf       = regexp.MustCompile(`(^|/)((?:19|20)\d\d(?:[-_/]?\d\d){0,2})/([^/]+)$`)
	correction  = regexp.MustCompile(`(?i)(^|[-_ /])(?:` + corrections + `)[-_ /]`)
	ordinal     = regexp.MustCompile(`(?i)(\d)(?:st|nd|rd|th)([-_., ])`)
	twelveHours = regexp.MustCompile(`(?i)(\d{8}|\d{4}[-_.]\d\d[-_.]\d\d|[-_. ]\d{4})[-_ T]+(?:at )?(\d\d?)(?:[-_.:]?(\d\d))??(?:[-_.:]?(\d\d))??[-_ ]?([ap])m([^a-z]|$)`)
	byYear      = regexp.MustCompile(`(?i)(^|/)year=\d{4}/`)
	lettered    = regexp.MustCompile(`(?i)(\d)[-_]?([a-h])((?:\.[a-z]+)*)$`)
	word        = regexp.MustCompile(`\pL+`)
	hash        = regexp.MustCompile(`(?i)[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-z]+`)
	mixedHex    = regexp.MustCompile(`(?i)^[\da-f-]*(?:\d[a-f]+\d|[a-f]\d+[a-f]|[a-f].*-|-.*[a-f])[\da-f-]*$`)
	winterTimes = map[string]string{"edt": "est", "cdt": "cst", "mdt": "mst", "pdt": "pst", "cest": "cet", "eest": "eet", "bst": "gmt", "aedt": "aest"}
	weekdays    = strings.Fields("mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday thursday friday saturday sunday")
)

// readName takes out of an id what differs within a series and is no number of it, and parses the rest.
func readName(id string) *name {
	n := &name{id: id, home: Home(id), putAway: isPutAway(id)}
	n.original = n.home
	marked := mayBeMarked(n.home)
	if marked {
		n.takeRevision()
	}
	plain := numberMonth(n.original)
	if !hasDigit(plain) {
		return n
	}
	if n.putAway {
		plain = n.takeShelf(plain)
	}
	if marked {
		plain = n.takeAddition(plain)
	}
	plain = n.takeLetter(plain)
	if hasWord(plain, "st", "nd", "rd", "th", "am", "pm") {
		plain = twelveHours.ReplaceAllStringFunc(ordinal.ReplaceAllString(plain, "$1$2"), toClock)
	}
	if dated := n.takeTag(strings.Join(each.Map(tokensOf(plain), n.takeWord), "")); dated != plain {
		if n.key, n.fields = parse(dated); n.isDated() || byYear.MatchString(dated) {
			return n
		}
	}
	n.kind, n.tag, n.alone = 0, "", false
	n.key, n.fields = parse(plain)
	return n
}

func hasWord(id string, words ...string) bool {
	return slices.ContainsFunc(wordsOf(id), func(w string) bool { return slices.Contains(words, w) })
}

func wordsOf(id string) []string {
	return strings.FieldsFunc(strings.ToLower(id), func(r rune) bool { return r < 'a' || r > 'z' })
}

// mayBeMarked spares most ids the slower patterns.
func mayBeMarked(id string) bool {
	return strings.Contains(id, "(") || slices.ContainsFunc(wordsOf(id), markWord.MatchString)
}

// takeRevision reads the marks of a file that is sent again, or of its archive or numbered folder.
func (n *name) takeRevision() {
	elements := strings.Split(n.original, "/")
	last := len(elements) - 1
	for i, element := range elements {
		switch rest := new(ranks).take(element); {
		case rest == element:
		case hasDate(rest):
			elements[i] = n.again.take(element)
		case i == last:
			n.takeUndated(elements, rest)
		case hasDigit(rest), strings.Contains(n.id, element+".") && slices.ContainsFunc(elements[i+1:], hasDigit):
			elements[i] = n.again.take(element)
		}
	}
	n.original = strings.Join(elements, "/")
	if rest := correction.ReplaceAllString(n.original, "$1"); rest != n.original && hasDigit(numberMonth(rest)) {
		n.original, n.again[0] = rest, max(n.again[0], 1)
	}
}

// takeUndated takes the marks off a name that has no date. If no other number is left, they stay as its only one.
func (n *name) takeUndated(elements []string, rest string) {
	last := len(elements) - 1
	if original := strings.Join(append(slices.Clone(elements[:last]), rest), "/"); hasDigit(numberMonth(original)) {
		elements[last] = n.again.take(elements[last])
	} else {
		n.restates = original
	}
}

// ranks order the sendings of one file: by correction, by version and by download.
type ranks [3]int

// take returns one element of a path without its marks: (1), _v2, _corrected.
func (r *ranks) take(element string) string {
	if m := download.FindStringSubmatch(element); m != nil {
		number, _ := strconv.Atoi(m[1])
		element, r[2] = strings.TrimSuffix(element, m[0])+m[2], max(number, 1)
	}
	for m := revision.FindStringSubmatch(element); m != nil; m = revision.FindStringSubmatch(element) {
		element = strings.TrimSuffix(element, m[0]) + m[1] + m[5]
		number, _ := strconv.Atoi(m[2] + m[4])
		switch strings.ToLower(m[3]) {
		case "":
			r[1] = number + 1
		case "final":
			r[0] += 1 + number
		default:
			r[0] += 100 + number
		}
	}
	return element
}

func hasDate(text string) bool {
	_, fields := parse(text)
	return slices.ContainsFunc(fields, field.isDate)
}

// takeShelf leaves out the dated folder of an archive, in which a file with a date of its own was put away.
func (n *name) takeShelf(id string) string {
	m := shelf.FindStringSubmatch(id)
	if m == nil || !hasDate(m[3]) {
		return id
	}
	if above, _, _ := strings.Cut(n.id, "/"+m[2]+"/"); !isArchive(path.Base(above)) {
		return id
	}
	n.shelf = m[2]
	return strings.TrimSuffix(id, m[0]) + m[1] + m[3]
}

// takeAddition leaves out a word that marks a dated file as out of turn, without saying whether it adds or restates.
func (n *name) takeAddition(id string) string {
	m := addition.FindStringSubmatch(id)
	if m == nil || !hasDate(id) {
		return id
	}
	n.addition = strings.ToLower(m[2] + m[5] + m[7])
	return strings.Replace(id, m[0], m[1]+m[3]+m[4]+m[6], 1)
}

// takeLetter leaves out the a or b after a date.
func (n *name) takeLetter(id string) string {
	m := lettered.FindStringSubmatch(id[strings.LastIndexByte(id, '/')+1:])
	if m == nil {
		return id
	}
	rest := strings.TrimSuffix(id, m[0]) + m[1] + m[3]
	if _, fields := parse(rest); len(fields) == 0 || !fields[len(fields)-1].isDate() || mixedHex.MatchString(lastRun(strings.TrimSuffix(id, m[3]))) {
		return id
	}
	n.letter = strings.ToLower(m[2])
	return rest
}

// lastRun returns the letters and digits at the end of a text.
func lastRun(text string) string { return text[strings.LastIndexAny(text, "-_. /")+1:] }

func toClock(text string) string {
	m := twelveHours.FindStringSubmatch(text)
	var hms [3]int
	for i := range hms {
		hms[i], _ = strconv.Atoi(m[2+i])
	}
	if m[3] == "" {
		hms[1], hms[2] = hms[2], 0
	}
	if hms[0] %= 12; strings.EqualFold(m[5], "p") {
		hms[0] += 12
	}
	return fmt.Sprintf("%s_%02d-%02d-%02d%s", m[1], hms[0], hms[1], hms[2], m[6])
}

// takeWord blanks the day of the week, and what tells a full export from its changes. Summer time becomes winter time.
func (n *name) takeWord(w string) string {
	switch lower := strings.ToLower(w); {
	case slices.Contains(weekdays, lower):
	case winterTimes[lower] != "":
		return winterTimes[lower]
	case lower == "full" || lower == "initial":
		n.kind = -1
	case lower == "delta" || lower == "incr" || lower == "incremental" || lower == "changes":
		n.kind = 1
	default:
		return w
	}
	return "*"
}

// takeTag blanks the hashes and UUIDs in a file's name that follow a date. One that comes first is
// likelier to say whose file it is.
func (n *name) takeTag(id string) string {
	dir, base := path.Split(id)
	for _, at := range slices.Backward(hash.FindAllStringIndex(base, -1)) {
		text := base[at[0]:at[1]]
		if len(text) < 7 || !strings.ContainsAny(text, "abcdefABCDEF") || !mixedHex.MatchString(text) || len(text) < 10 && hasDate(text) {
			continue
		}
		if hasDate(dir+base[:at[0]]) || byYear.MatchString(dir) {
			n.tag, base = text+n.tag, base[:at[0]]+"*"+base[at[1]:]
		}
	}
	n.alone = n.tag != "" && hasDate(base)
	return dir + base
}
