package series

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A Reading is a set of ways to read a date's three numbers.
type Reading uint8

// The readings.
const (
	DayFirst Reading = 1 << iota
	MonthFirst
	yearFirst
	anyReading = DayFirst | MonthFirst | yearFirst
)

// A role is what a number in a name stands for.
type role int

const (
	bare      role = iota
	moment         // a later one is a later delivery
	part           // of a delivery
	afterDate      // a time of day if it looks like one, and otherwise a part
	hour           // which may cut a day's rows or repeat them
	outlet         // that sends files of its own
)

// A field is a number or a date in a name.
type field struct {
	digits string          // as written
	dates  map[Reading]int // YYYYMMDD, under each reading that gives a date
	clock  string          // the digits of a time that is joined to the date
	role   role
	isYear bool
	spare  bool // a short number right after a date, which others of the series may lack
	named  bool // it starts with a month that the name spells out
	season int  // the day of the year, roughly, if it may be a week or a month
}

func (f field) isDate() bool { return len(f.dates) > 0 }

func (f field) isFullDate() bool { return f.isDate() && len(f.digits) >= 8 }

var extensions = strings.Fields(".csv .tsv .psv .txt .json .jsonl .ndjson .parquet .avro .xlsx")

// tokensOf cuts a text into runs of digits, runs of letters, and other characters.
func tokensOf(text string) []string {
	tokens := make([]string, 0, len(text))
	for text != "" {
		rest := strings.TrimLeft(text, "0123456789")
		if rest == text {
			rest = strings.TrimLeftFunc(text, unicode.IsLetter)
		}
		if _, size := utf8.DecodeRuneInString(text); rest == text {
			rest = text[size:]
		}
		tokens, text = append(tokens, text[:len(text)-len(rest)]), rest
	}
	return tokens
}

// parse returns an id's series, which is empty if it has no number, and its fields.
func parse(id string) (key string, fields []field) {
	if !hasDigit(id) {
		return "", nil
	}
	if extension := path.Ext(id); slices.Contains(extensions, strings.ToLower(extension)) {
		id = strings.TrimSuffix(id, extension[1:])
	}
	var pattern strings.Builder
	word, lastWord, dated := "", "", false
	for tokens := tokensOf(id); len(tokens) > 0; {
		f, used := date(tokens, dated && word == "")
		if used > 0 && len(tokens[0]) <= 2 && len(f.digits) <= 6 && slices.Contains([]string{"w", "wk", "cw", "kw", "week"}, word) && year.MatchString(tokens[used-1]) {
			used = 0 // week_05_2026 is not in May
		}
		switch {
		case used > 0:
			f.role, dated = roleOf(word, tokens, dated), true
			f.clock, used = clock(tokens, used, f.clock)
		case isNumber(tokens[0]):
			f, used = field{digits: tokens[0], role: roleOf(word, tokens, dated)}, 1
			if f.role == bare && word == "" && len(fields) > 0 && fields[len(fields)-1].role != outlet {
				f.role = fields[len(fields)-1].role
			}
			if word == "w" && (len(fields) > 0 && year.MatchString(fields[len(fields)-1].digits) || len(tokens) > 2 && year.MatchString(tokens[2])) {
				f.role = moment
			}
			if f.isYear = year.MatchString(f.digits); shortYear.MatchString(f.digits) && (word == "fy" || word == "" && lastWord == "q") {
				f.role, f.isYear = moment, true
			}
			f.season, f.named = seasonOf(word, tokens), word == namedMonth && len(f.digits) >= 2
			followsDate := len(fields) > 0 && fields[len(fields)-1].isFullDate() && strings.HasSuffix(pattern.String(), "#")
			f.spare = followsDate && len(f.digits) <= 3 && len(tokens) == 2 && tokens[1] == "."
		default:
			if !strings.ContainsAny(tokens[0], "-_. ") {
				pattern.WriteString(strings.ToLower(tokens[0]))
			}
			if len(tokens[0]) > 1 || tokens[0][0] >= 'A' && tokens[0] != "_" {
				word = strings.ToLower(tokens[0])
			} else if tokens[0] == "=" {
				word += "="
			}
			tokens = tokens[1:]
			continue
		}
		if !f.spare {
			pattern.WriteString("#")
		}
		fields, tokens, word, lastWord = append(fields, f), tokens[used:], "", word
	}
	if len(fields) == 0 {
		return "", nil
	}
	return pattern.String(), fields
}

func isNumber(t string) bool { return t[0] >= '0' && t[0] <= '9' }

var (
	unload    = regexp.MustCompile(`^\d+_\d+_\d+\.`) // as Snowflake numbers the files of one unload; BigQuery uses twelve digits
	epoch     = regexp.MustCompile(`^1\d{9}(\d{3})?$`)
	shortYear = regexp.MustCompile(`^[23]\d$`)
	year      = regexp.MustCompile(`^(19|20)\d\d$`)
)

func roleOf(word string, tokens []string, dated bool) role {
	name := strings.TrimSuffix(word, "=")
	is := func(words string) bool {
		return strings.Contains(words, name) && slices.Contains(strings.Fields(words), name)
	}
	number, rest := tokens[0], strings.ToLower(strings.Join(tokens[1:min(len(tokens), 6)], ""))
	switch {
	case is("part pt chunk shard split page slice segment partition of") || word == "hour=" || strings.HasPrefix(strings.TrimLeft(rest, "-_ "), "of"):
		return part
	case is("year month day week wk cw kw quarter q date v ver version rev revision run batch delivery snapshot") || epoch.MatchString(number):
		return moment
	case is("store shop branch site region tenant location plant") && len(number) < 6 && !year.MatchString(number):
		return outlet
	case dated && len(number) <= 2 && is("t h hr hour"):
		return hour
	case dated:
		return afterDate
	case year.MatchString(number):
		return moment
	case len(number) == 12 && strings.HasPrefix(number, "000000") || unload.MatchString(number+rest) || strings.HasPrefix(rest, "_part"):
		return part
	}
	return bare
}

// atoms returns the next numbers and names of months, as far as single separators part them, and the
// tokens used up to each.
func atoms(tokens []string) (found []string, used []int) {
	for i := 0; i < len(tokens) && len(found) < 4 && (isNumber(tokens[i]) || monthNamed(tokens[i]) > 0); {
		i++
		found, used = append(found, tokens[i-1]), append(used, i)
		if i < len(tokens) && tokens[i] == "," {
			i++
		}
		if i < len(tokens) && len(tokens[i]) == 1 && strings.ContainsAny(tokens[i], "-_./ :") {
			i++
		}
	}
	return found, used
}

func monthNamed(word string) int {
	for month := time.January; month <= time.December && len(word) >= 3; month++ {
		if name := month.String(); strings.EqualFold(word, name) || strings.EqualFold(word, name[:3]) || month == time.September && strings.EqualFold(word, "sept") {
			return int(month)
		}
	}
	return 0
}

// date reads a date at the start of the tokens, and returns how many it takes. Right after another
// date, six digits are a time.
func date(tokens []string, follows bool) (f field, used int) {
	a, ends := atoms(tokens)
	if len(a) == 0 {
		return f, 0
	}
	take := func(n int, dates map[Reading]int) bool {
		f.digits, f.dates, used = strings.Join(a[:n], ""), dates, ends[n-1]
		return len(dates) > 0
	}
	n, yearNext := a[0], len(a) == 4 && len(a[1]) == 4 && len(threeWays(a[1], a[2], a[3])) > 0
	switch {
	case len(a) >= 3 && (!follows || len(n) == 4 || len(a[2]) == 4) && take(3, threeWays(n, a[1], a[2])):
	case len(a) >= 2 && !yearNext && len(a[1]) >= 2 && len(n) == 4 && take(2, fixed(day(n, a[1], "1"))):
	case len(a) >= 2 && !yearNext && len(n) >= 2 && len(a[1]) == 4 && take(2, fixed(day(a[1], n, "1"))):
	case len(n) >= 8 && len(n) != 9 && isNumber(n) && take(1, fixed(day(n[:4], n[4:6], n[6:8]))):
		f.clock = n[8:]
	case len(n) == 8 && take(1, threeWays(n[:2], n[2:4], n[4:])):
	case len(n) == 6 && !follows && (take(1, fixed(day(n[:4], n[4:], "1"))) || take(1, threeWays(n[:2], n[2:4], n[4:]))):
	default:
		return field{}, 0
	}
	return f, used
}

// clock adds a time such as T09-30-00 or _09.30 to the date that ends at tokens[used].
func clock(tokens []string, used int, joined string) (string, int) {
	if joined != "" || used+1 >= len(tokens) || !slices.Contains([]string{"T", "t", "_", "-", " "}, tokens[used]) {
		return joined, used
	}
	a, ends := atoms(tokens[used+1:])
	n := slices.IndexFunc(a, func(atom string) bool { return len(atom) != 2 })
	if n < 0 {
		n = min(len(a), 3)
	}
	if n < 2 || a[0] > "23" || a[1] > "59" || len(a) > 2 && len(a[2]) == 4 {
		return "", used
	}
	return strings.Join(a[:min(n, 3)], ""), used + 1 + ends[min(n, 3)-1]
}

func fixed(date int) map[Reading]int {
	if date == 0 {
		return nil
	}
	return map[Reading]int{DayFirst: date, MonthFirst: date, yearFirst: date}
}

func threeWays(a, b, c string) map[Reading]int {
	switch {
	case len(a) == 4 && isNumber(a):
		return fixed(day(a, b, c))
	case !isNumber(a):
		return fixed(day(c, a, b))
	case isNumber(b) && len(c) != 4 && len(a)+len(b)+len(c) != 6: // 1.2.10 is no date
		return nil
	}
	dates := map[Reading]int{DayFirst: day(c, b, a), MonthFirst: day(c, a, b), yearFirst: day(a, b, c)}
	if !isNumber(b) {
		if dates[MonthFirst] = dates[DayFirst]; len(c) == 4 {
			return fixed(dates[DayFirst])
		}
	}
	for reading, date := range dates {
		if date == 0 {
			delete(dates, reading)
		}
	}
	return dates
}

// day returns a date as YYYYMMDD, or zero if there is no such date.
func day(y, m, d string) int {
	if len(y) == 2 && y >= "10" { // 000123 is a number
		y = "20" + y
	}
	years, _ := strconv.Atoi(y)
	days, _ := strconv.Atoi(d)
	month, err := strconv.Atoi(m)
	if err != nil {
		month = monthNamed(m)
	}
	if t := time.Date(years, time.Month(month), days, 0, 0, 0, 0, time.UTC); !year.MatchString(y) || err == nil && len(m) > 2 || len(d) > 2 || t.Day() != days || int(t.Month()) != month {
		return 0
	}
	return years*10000 + month*100 + days
}
