package loader

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/decode"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/keydigest"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// maxKeyForms bounds the ways in which one key is looked for, which double with each column that may be masked.
const maxKeyForms = 32

// erasedKeys are those of one call. Their Digests are the ones to remember.
type erasedKeys struct {
	warehouse.Erasure
	values [][]erasedValue // by key and column
	stored []string        // the digests that their rows may have
}

// An erasedValue has the forms in which a value may be stored, since a column can gain or lose its mask.
type erasedValue struct {
	digests []string // with those that a load would give first
	loaded  int      // how many those are
	word    *regexp.Regexp
}

func (r repair) readKeys(keys []Key) (k erasedKeys, _ error) {
	invalid := func(format string, args ...any) (erasedKeys, error) {
		return k, fmt.Errorf("%w: erase from %s: %s", warehouse.ErrInvalidSpec, r.job.Table.Name, fmt.Sprintf(format, args...))
	}
	if len(keys) == 0 || len(keys) > MaxErasedKeys || len(keys[0]) == 0 {
		return invalid("give between 1 and %d keys, each with a column and its value", MaxErasedKeys)
	}
	given := map[string]string{} // the caller's name of each column
	for _, name := range slices.Sorted(maps.Keys(keys[0])) {
		column, err := r.erasableColumn(name)
		if err != nil {
			return k, err
		}
		k.Columns, given[column.Name] = append(k.Columns, column), name
	}
	k.Columns = keydigest.Sorted(k.Columns)
	for n, key := range keys {
		var values []erasedValue
		var loaded, stored [][]string
		for _, column := range k.Columns {
			text := key[given[column.Name]]
			if text == "" || len(key) != len(given) {
				return invalid("key %d needs one value for each column of the first, and no other", n+1)
			}
			v, err := r.readValue(column, text)
			if err != nil {
				return invalid("key %d: %v", n+1, err)
			}
			values, loaded, stored = append(values, v), append(loaded, v.digests[:v.loaded]), append(stored, v.digests)
		}
		k.values, k.Digests, k.stored = append(k.values, values), append(k.Digests, joinEach(loaded)...), append(k.stored, joinEach(stored)...)
	}
	return k, nil
}

var (
	maskedText  = regexp.MustCompile(`^[0-9a-f]{64}$`)
	wholeNumber = regexp.MustCompile(`^\d+$`)
)

func (r repair) readValue(column warehouse.Column, text string) (v erasedValue, err error) {
	forms := []string{text}
	if column.Type == warehouse.String && !r.job.MaskKey.IsZero() {
		forms = append(forms, decode.Masked(text, r.job.MaskKey))
	}
	if v.loaded = 1; column.Mask != "" {
		slices.Reverse(forms)
		if maskedText.MatchString(text) { // it may have been copied from the table
			v.loaded = len(forms)
		}
	}
	var patterns []string
	for _, form := range forms {
		digest, err := decode.DigestOf(column, form, r.job.Format)
		if err != nil {
			return v, err
		}
		v.digests, patterns = append(v.digests, digest), append(patterns, spellings(form)...)
	}
	if column.Type != warehouse.String && wholeNumber.MatchString(text) {
		patterns = append(patterns, `0*`+text+`(\.0+)?`)
	}
	if v.word, err = regexp.Compile(`(^|[^\pL\pN._@-])(` + strings.Join(patterns, "|") + `)($|[^\pL\pN._@-])`); err != nil {
		return v, fmt.Errorf("column %s: the value is not text", column.Name)
	}
	return v, nil
}

// spellings returns patterns for a text as CSV or JSON would write it.
func spellings(text string) []string {
	quoted, _ := json.Marshal(text) // any string can be encoded
	return []string{regexp.QuoteMeta(text), regexp.QuoteMeta(strings.ReplaceAll(text, `"`, `""`)), regexp.QuoteMeta(string(quoted[1 : len(quoted)-1]))}
}

// joinEach returns a key's digest for each choice among those of its columns, starting with the first of each.
func joinEach(columns [][]string) []string {
	choices := [][]string{nil}
	for _, column := range columns {
		var longer [][]string
		for _, digest := range column {
			for _, choice := range choices {
				longer = append(longer, append(slices.Clip(choice), digest))
			}
		}
		choices = longer[:min(len(longer), maxKeyForms)]
	}
	return each.Map(choices, keydigest.Join)
}

// erasableColumn returns a column with its stored name and type.
func (r repair) erasableColumn(name string) (column warehouse.Column, _ error) {
	i := slices.IndexFunc(r.target.Columns, func(c warehouse.StoredColumn) bool { return c.Name == name })
	if i < 0 {
		i = slices.IndexFunc(r.target.Columns, func(c warehouse.StoredColumn) bool { return sameName(c.Name, name) })
	}
	if i < 0 {
		return column, r.cannot("it has no column %q", name)
	}
	column = warehouse.Column{Name: r.target.Columns[i].Name, Type: r.target.Columns[i].Type}
	keys, masked, maskKey := r.defined.Keys, r.defined.Masked, r.defined.MaskKey
	if r.defined.Rule == "" { // it was started over, or loaded by format version 1
		keys, masked, maskKey = keysOf(r.job.Table), r.job.Table.Masked(), r.job.keyPrint()
	}
	isIt := func(name string) bool { return sameName(name, column.Name) }
	if slices.ContainsFunc(masked, isIt) {
		column.Mask = warehouse.HashMask
	}
	switch {
	case r.defined.Rule == "" && !r.state.HasRows && len(keys)+len(r.job.Table.Columns) == 0:
		return column, r.cannot("it remembers no spec, and so not which columns are keys or masked; give its spec")
	case len(keys) > 0 && !slices.ContainsFunc(keys, isIt):
		return column, r.cannot("column %s is not among its keys (%s), so other versions of those rows would stay; look up their keys, and erase those", column.Name, strings.Join(keys, ", "))
	case column.Type == "" || !keydigest.Takes(column.Type):
		return column, r.cannot("column %s is %s, whose values do not compare exactly; erase by another", column.Name, r.target.Columns[i].Native)
	case column.Mask != "" && (r.job.MaskKey.IsZero() || r.job.keyPrint() != maskKey):
		return column, r.cannot("column %s is masked; set Job.MaskKey to the key that it was loaded with", column.Name)
	}
	return column, nil
}

func (k erasedKeys) matches(reject warehouse.Reject) bool {
	known := decode.ReadDetails(reject).Digests
	for _, values := range k.values {
		differs := false
		for i := 0; i < len(k.Columns) && !differs; i++ {
			if digest := known[strings.ToLower(k.Columns[i].Name)]; digest != "" {
				differs = !slices.Contains(values[i].digests, digest)
			} else {
				differs = !values[i].word.MatchString(reject.Raw) && !values[i].word.MatchString(strings.Join(quotedValues.FindAllString(reject.Cause, -1), " "))
			}
		}
		if !differs {
			return true
		}
	}
	return false
}

var quotedValues = regexp.MustCompile(`"[^"]*"|'[^']*'`)

func (k erasedKeys) remembered(job Job) erasure {
	columns := each.Map(sqlgen.ColumnNames(k.Columns), strings.ToLower)
	return erasure{Columns: columns, Digests: k.Digests, Masks: job.maskPrint(k.Columns)}
}
