package sqlgen

import (
	"cmp"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/warehouse"
)

// record appends the commit, its ledger entries and its rejects. It counts them, since the recount
// cannot tell a ledger entry from a row of data, which is what one that landed as NULLs would pass for.
// It returns where the steps that append the commit begin.
func (tx *Transaction) record(r rejects) (commitRow int) {
	req, b := tx.req, r.Builder
	add := func(into SharedTable, want int64, query func(Values) string) {
		const purpose = "append to the bookkeeping"
		build := func(v Values) string { return "INSERT " + b.Into(into) + "\n" + query(v) }
		tx.Steps = append(tx.Steps, Step{Kind: Write, Purpose: purpose, Build: build, Sets: []Tally{appended}})
		tx.assert(purpose, appended, want, errors.New("it took other rows than were staged"))
	}
	copyKind := func(into SharedTable, rows int64, kind, only string, from map[string]string) {
		for column, landed := range from {
			from[column] = b.Ident(landed)
		}
		if query := b.selectRow(req, into, from) + "\n" + r.landed(kind) + only; rows > 0 {
			add(into, rows, func(Values) string { return query })
		}
	}
	onlyNew := tx.surveyRejects(r)
	copyKind(filesTable(), req.Files, warehouse.LandingKindFile, "", map[string]string{
		"file_id": warehouse.LandingFile, "file_version": warehouse.LandingVersion, "digest": warehouse.LandingDigest, "row_count": warehouse.LandingRows,
		"content_digest": warehouse.LandingContent, "file_name": warehouse.LandingName, "file_identity": warehouse.LandingIdentity,
		"series": warehouse.LandingSeries, "details": warehouse.LandingDetails,
	})
	copyKind(rejectsTable(), req.Rejects, warehouse.LandingKindReject, onlyNew, map[string]string{
		"file_id": warehouse.LandingFile, "line_number": warehouse.LandingLine, "column_name": warehouse.LandingColumn,
		"cause": warehouse.LandingCause, "raw_text": warehouse.LandingRaw, "key_digest": warehouse.LandingDigest, "details": warehouse.LandingDetails,
	})
	if req.Rejects > 0 && onlyNew != "" {
		tx.Steps[len(tx.Steps)-1].Sum = of(appended, rejectedAgain)
	}
	commitRow = len(tx.Steps)
	sums := tx.sums()
	add(commitsTable(), 1, func(v Values) string { return b.commitRow(req, sums, v) })
	return commitRow
}

// Into returns the INTO clause that names all of a shared table's columns.
func (b Builder) Into(table SharedTable) string {
	return "INTO " + b.Work(table.Name) + " (" + b.Idents("", ColumnNames(table.Columns)...) + ")"
}

func (b Builder) commitRow(req warehouse.MergeRequest, sums map[string]Sum, v Values) string {
	meta := []byte("{}")
	if len(req.Meta) > 0 {
		meta, _ = json.Marshal(req.Meta) // a map of strings cannot fail
	}
	values := map[string]string{
		"commit_id": b.Text(string(req.Commit)), "committed_at": b.Moment(req.Began, warehouse.Timestamp),
		"start_over": strings.ToUpper(strconv.FormatBool(req.StartOver)), "cursor_value": b.Text(req.Cursor), "meta": b.Text(string(meta)),
		"definition": b.Text(req.Definition), "repair": b.Text(string(req.Repair.Kind)), "details": b.Text(req.Details),
	}
	for _, c := range CountColumns(&warehouse.Counts{}) {
		values[c.Name] = sums[c.Name].SQL(v)
	}
	return b.selectRow(req, commitsTable(), values)
}

// selectRow lists values in the order of a shared table's columns, after the three that all have.
func (b Builder) selectRow(req warehouse.MergeRequest, table SharedTable, values map[string]string) string {
	values["table_name"], values["stream_name"], values["commit_number"] = b.Text(b.Key), b.Text(req.Stream), strconv.FormatInt(req.Head+1, 10)
	return "SELECT " + each.Join(table.Columns, ", ", func(c warehouse.Column) string { return cmp.Or(values[c.Name], b.null(c.Type)) })
}
