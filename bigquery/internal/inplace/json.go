package inplace

import (
	"fmt"
	"math"
	"strings"

	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/internal/fieldpath"
	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/warehouse"
)

// JSON stays text until the merge: the JSON type would pass its numbers through a float.

const jsonString = `"(?:[^"\\]|\\.)*"`

func parseJSON(text string) string { return "SAFE." + dialect.GoogleSQL().Parse(text, warehouse.JSON) }

// isJSON also counts colons, to find the repeated names of which BigQuery would keep the first.
func isJSON(text string) string {
	colons := func(text string) string { return replace(text, jsonString+`|[^":]+`, "") }
	return fmt.Sprintf("%s IS NOT NULL AND %s = %s", parseJSON(text), colons(text), colons("TO_JSON_STRING("+parseJSON(text)+")"))
}

const notJSON = "is not JSON, repeats a name or has a number beyond a float's range"

// json returns text that a json column keeps, or NULL, and what is wrong with it then.
func (c *cell) json(text string) (exact, fault string) {
	if c.RoundNumbers {
		return when(isJSON(text), text), notJSON
	}
	wide := fmt.Sprintf(`EXISTS(SELECT 1 FROM UNNEST(REGEXP_EXTRACT_ALL(%s, r'[-\d.]{18,}(?:[eE][+-]?\d+)?')) AS n WHERE IF(%s, `+
		`(SAFE_CAST(n AS BIGNUMERIC) BETWEEN CAST('%d' AS BIGNUMERIC) AND CAST('%d' AS BIGNUMERIC)) IS NOT TRUE, LENGTH(%s) > 17))`,
		replace(text, jsonString, ""), matches("n", `^-?\d+$`), int64(math.MinInt64), uint64(math.MaxUint64), digits("n"))
	return when(isJSON(text)+" AND NOT "+wide, text), notJSON + ", or one that BigQuery would round; for that, declare string or set round_numbers"
}

// member returns the text at a path. A scalar gives its value unless the column is json, and null gives NULL.
func (c *cell) member(text string, steps []fieldpath.Step) string {
	query := "JSON_QUERY(" + text + ", " + jsonPath(steps) + ")"
	if c.Type == warehouse.JSON {
		return query
	}
	return "COALESCE(JSON_VALUE(" + text + ", " + jsonPath(steps) + "), " + query + ")"
}

// typeAt returns the JSON type at a path of a parsed value, or NULL where there is nothing.
func typeAt(parsed string, steps []fieldpath.Step) string {
	return "JSON_TYPE(JSON_QUERY(" + parsed + ", " + jsonPath(steps) + "))"
}

func jsonPath(steps []fieldpath.Step) string { return dialect.Text(sqlgen.JSONPath(steps)) }

func checkPath(steps []fieldpath.Step) error {
	for _, step := range steps {
		if strings.ContainsAny(step.Name, `"\`) {
			return fmt.Errorf("BigQuery's paths cannot name the member %q; use a typed load", step.Name)
		}
	}
	return nil
}
