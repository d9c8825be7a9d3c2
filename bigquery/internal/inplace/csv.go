package inplace

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// isData is the condition on rows of CSV. As in a typed load, a row of separators alone is none, and
// one that repeats the header is a fault.
func (t *scratchTable) isData() string {
	var values, repeats []string
	for i, name := range t.header {
		if values = append(values, "NULLIF("+t.column(i)+", '')"); name != "" {
			repeats = append(repeats, t.column(i)+" = "+dialect.Text(name))
		}
	}
	filled := "COALESCE(" + strings.Join(values, ", ") + ") IS NOT NULL"
	switch {
	case t.format.NoHeader || t.table == nil && len(repeats) < 2:
		return filled
	case t.table != nil:
		return t.withoutHeaders(filled)
	}
	return fmt.Sprintf("IF(%s, ERROR('%sa row: it repeats the header'), %s)", sqlgen.All(repeats), refusalPrefix, filled)
}

var punctuation = regexp.MustCompile(`[^\pL\pN]`)

// withoutHeaders passes over the headers of files that were loaded unseen, and by position. A row that
// is mostly of the header's names, but is not the header, shows a file whose columns have moved.
func (t *scratchTable) withoutHeaders(filled string) string {
	names := each.Map(t.header, func(name string) string { return punctuation.ReplaceAllString(strings.ToLower(name), "") })
	var inPlace, anywhere []string
	for i, name := range names {
		value := replace("LOWER("+t.column(i)+")", punctuation.String(), "")
		inPlace = append(inPlace, "COALESCE("+value+", '') = "+dialect.Text(name))
		anywhere = append(anywhere, "IF("+value+" IN ("+each.Join(names, ", ", dialect.Text)+"), 1, 0)")
	}
	fault := dialect.Text(refusalPrefix + "a file: its header is not " + strings.Join(t.header, ",") + "; set the transfer's Header")
	return fmt.Sprintf("CASE WHEN %s THEN FALSE\n    WHEN %s > %d THEN ERROR(%s)\n    ELSE %s END", sqlgen.All(inPlace), strings.Join(anywhere, " + "), len(names)/2, fault, filled)
}

// orNull applies the null markers of CSV.
func (t *scratchTable) orNull(value string, as warehouse.Type) string {
	nulls := t.format.Nulls
	if !t.format.KeepEmpty || as != warehouse.String && as != warehouse.Bytes {
		nulls = append([]string{""}, nulls...)
	}
	if t.format.Kind != CSV || len(nulls) == 0 {
		return value
	}
	return when(value+" NOT IN ("+each.Join(nulls, ", ", dialect.Text)+")", value)
}
