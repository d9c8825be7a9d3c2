package sqlgen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/internal/keydigest"
	"github.com/lading-go/lading/warehouse"
)

func (b Builder) digest(text string) string {
	return b.expand("SUBSTR(%s, 1, %s)", b.SHA256(text), strconv.Itoa(keydigest.Length))
}

// digestOf is the digest of a row's columns, which is NULL if one of them is.
func (b Builder) digestOf(columns []warehouse.Column, value side) string {
	digests := each.Map(columns, func(c warehouse.Column) string { return b.digest(b.keyText(value(c.Name), c.Type)) })
	if len(digests) == 1 {
		return digests[0]
	}
	return b.digest(strings.Join(digests, " || "))
}

func (b Builder) keyText(expr string, t warehouse.Type) string {
	switch _, _, isDecimal := t.Decimal(); {
	case t == warehouse.String:
		return expr
	case t == warehouse.Bool:
		return b.expand("CASE WHEN %s THEN 'true' WHEN NOT %s THEN 'false' END", expr, expr)
	case t == warehouse.Timestamp:
		return b.KeyText(b.UnixMicros(expr), warehouse.Int64)
	case isDecimal:
		text := b.KeyText(expr, t)
		return b.expand("CASE WHEN REPLACE(%s, '.', '') = %s THEN %s ELSE RTRIM(RTRIM(%s, '0'), '.') END", text, text, text, text)
	}
	return b.KeyText(expr, t)
}

// Erased returns the conditions, each short enough for a statement, under which a landed row l is erased.
func (b Builder) Erased(work warehouse.Work, erasures []warehouse.Erasure) (conditions []string, _ error) {
	const digestsPerStatement = 10_000
	m, err := b.merge(warehouse.MergeRequest{Work: work})
	if err != nil {
		return nil, err
	}
	for _, erasure := range erasures {
		for digests := range slices.Chunk(erasure.Digests, digestsPerStatement) {
			conditions = append(conditions, m.expand("%s IN (%s)", m.digestOf(erasure.Columns, m.incoming), m.texts(digests)))
		}
	}
	return conditions, nil
}

// DropErased returns the statements that delete erased rows from a landing table, and the query that
// counts the data rows that remain.
func (b Builder) DropErased(work warehouse.Work, erasures []warehouse.Erasure) (deletes []string, remaining string, _ error) {
	conditions, err := b.Erased(work, erasures)
	landing := b.Work(LandingTable(work.Commit))
	for _, erased := range conditions {
		deletes = append(deletes, b.expand("DELETE FROM %s AS l\nWHERE %s", landing, erased))
	}
	return deletes, b.expand("SELECT COUNT(*) AS {remaining} FROM %s AS l WHERE l.{_lading_kind} IS NULL", landing), err
}
