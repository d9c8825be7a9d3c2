// Package names decides when an input field and a column have the same name.
package names

import (
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lading-go/lading/internal/each"
)

// MaxLength is the most characters that a table's or a column's name may have.
const MaxLength = 255

// Key is a name reduced to what matching compares.
type Key struct {
	folded string // companyId is companyid
	snake  string // companyId is company_id
}

// KeyOf reduces a name for repeated matching.
func KeyOf(name string) Key {
	if isReduced(name) { // as most are, in every header of thousands of files
		return Key{folded: name, snake: name}
	}
	return reduce(name)
}

func reduce(name string) Key {
	return Key{folded: foldCase(words(name, false)), snake: foldCase(Snake(name))}
}

// isReduced reports whether a name is in ASCII snake case, and starts with a letter.
func isReduced(name string) bool {
	for i, c := range []byte(name) {
		inner := i > 0 && ('0' <= c && c <= '9' || c == '_' && name[i-1] != '_' && i < len(name)-1)
		if !inner && (c < 'a' || c > 'z') {
			return false
		}
	}
	return name != "" && len(name) <= MaxLength
}

// Matches reports whether two names differ only in case, surrounding space and how words are parted.
func (k Key) Matches(other Key) bool {
	return k.snake == other.snake || k.folded != "" && k.folded == other.folded
}

// Symbols returns the signs that tell Change % from Change, and Price ($) from Price (€).
func Symbols(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSymbol(r) && unicode.In(r, unicode.Sc, unicode.Sm) || r == '%' || r == '#' {
			return r
		}
		return -1
	}, name)
}

// Find returns the index of name in list, or -1. An exact match wins over a loose one, and several
// loose ones are no match.
func Find(list []string, name string) int {
	if i := slices.Index(list, name); i >= 0 {
		return i
	}
	key := KeyOf(name)
	if loose := each.Filter(list, func(other string) bool { return key.Matches(KeyOf(other)) }); len(loose) == 1 {
		return slices.Index(list, loose[0])
	}
	return -1
}

// Snake returns the column name that inference gives a field.
func Snake(field string) string {
	name := words(field, true)
	if name == "" {
		// Hex keeps names such as "#" and "%" apart, wherever they stand in a header.
		return "field_" + hex.EncodeToString([]byte(strings.TrimSpace(field)))
	}
	if first, _ := utf8.DecodeRuneInString(name); unicode.IsDigit(first) {
		name = "_" + name
	}
	if runes := []rune(name); len(runes) > MaxLength {
		// The digest keeps apart a survey's questions that differ only at the end.
		return fmt.Sprintf("%s_%08x", strings.TrimRight(string(runes[:MaxLength-9]), "_"), crc32.ChecksumIEEE([]byte(name)))
	}
	return name
}

// ASCII returns at most limit bytes of name in a form that every warehouse accepts inside an
// identifier. Different names may give the same result.
func ASCII(name string, limit int) string {
	plain := words(strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf {
			return '_'
		}
		return r
	}, name), false)
	return plain[:min(len(plain), limit)]
}

func words(name string, splitCamel bool) string {
	var out strings.Builder
	runes := []rune(name)
	gap := false
	for i, r := range runes {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) {
			gap = true
			continue
		}
		if out.Len() > 0 && (gap || splitCamel && startsWord(runes, i)) {
			out.WriteByte('_')
		}
		gap = false
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

// startsWord finds the I of companyId and the S of HTTPStatus, but not the L of URLs.
func startsWord(runes []rune, i int) bool {
	if i == 0 || !unicode.IsUpper(runes[i]) {
		return false
	}
	if unicode.IsLower(runes[i-1]) {
		return runes[i-1] != 'ß' // it has no capital in common use, so STRAßE is one word
	}
	return unicode.IsUpper(runes[i-1]) && i+2 < len(runes) &&
		unicode.IsLower(runes[i+1]) && unicode.IsLower(runes[i+2])
}

// foldCase also joins the letters that lower-casing leaves apart: ς and σ, ß and ss.
func foldCase(lower string) string {
	return strings.ReplaceAll(strings.ToLower(strings.ToUpper(lower)), "ß", "ss")
}

// ByTable returns the setting whose key names a table, exactly or else as a field names a column.
func ByTable[T any](settings map[string]T, table string) (setting T) {
	keys := slices.Sorted(maps.Keys(settings))
	if i := Find(keys, table); i >= 0 {
		return settings[keys[i]]
	}
	return setting
}
