package loader_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

func parsed(t *testing.T, spec string) warehouse.Table {
	table, err := loader.ParseSpec([]byte(spec))
	require.NoError(t, err)
	return table
}

const maskedSpec = "{name: t, columns: [{name: n, type: int64}, {name: email, type: string, mask: hash}]}"

func TestAMaskedValueIsNeverShown(t *testing.T) {
	const hash = "c9b1cb430fe73a480a56449cae7fd439f66dfc2e6954c077fd0510b9477604fd"
	s := newSpy(t)
	var log bytes.Buffer
	job := s.job(parsed(t, maskedSpec), source(batch(
		file("a.csv", "n,email\n1,a@secret\nx,a@secret\n3,b@secret,\n4,\n"),
		file("b.jsonl", `{"n":"x","email":"a@secret"}`+"\n"+`{"n":5,"email":c@secret}`+"\n"+`{"n":6,"email":"d@secret","EMAIL":"e@secret"}`+"\n"),
	)))
	job.MaskKey, job.MaxRejects, job.Options.Logger = secret.New("first key"), 9, slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	result := s.run(job)
	assert.EqualValues(t, 4, result.Rejected)
	assert.Equal(t, hash, s.query("SELECT email FROM t WHERE n = 1"))
	assert.Equal(t, "1", s.query("SELECT count(*) FROM t WHERE email IS NULL"))

	stored := s.query("SELECT string_agg(r::VARCHAR) FROM _lading_rejects r")
	assert.Contains(t, stored, hash)
	_, headless := s.try(loader.Job{Table: job.Table, MaskKey: job.MaskKey, Source: source(batch(file("c.csv", "one,f@secret\ntwo,g@secret\n")))})
	require.ErrorIs(t, headless, warehouse.ErrBadInput)
	assert.NotContains(t, fmt.Sprint(stored, result.Rejects, result.Notices, log.String(), headless), "secret")
}

func TestATableRemembersItsMasks(t *testing.T) {
	s, n := newSpy(t), 0
	try := func(spec, key string, redefine bool) error {
		n++
		job := s.job(parsed(t, spec), source(batch(file(fmt.Sprint(n, ".csv"), fmt.Sprintf("n,email\n%d,a\n", n)))))
		job.MaskKey, job.Redefine = secret.New(key), redefine
		_, err := s.try(job)
		return err
	}
	require.ErrorIs(t, try(maskedSpec, "", false), warehouse.ErrInvalidSpec)
	require.NoError(t, try(maskedSpec, "one", false))
	require.ErrorContains(t, try(maskedSpec, "", false), "no key")
	require.NoError(t, try("{name: t, columns: [{name: n, type: int64}]}", "", false))
	for spec, want := range map[string]string{
		maskedSpec:  "another mask key",
		"{name: t}": "has column email masked",
		strings.Replace(maskedSpec, ", mask: hash", "", 1):            "has column email masked",
		strings.Replace(maskedSpec, "int64", "string, mask: hash", 1): "column n",
	} {
		require.ErrorContains(t, try(spec, "two", false), want)
	}
	require.NoError(t, try(maskedSpec, "two", true))
	require.NoError(t, try(maskedSpec, "two", false))
	require.ErrorIs(t, try(maskedSpec, "one", false), loader.ErrRedefined)
}

func TestAHookShapesAnyFormat(t *testing.T) {
	s := newSpy(t)
	const csv = "id;price;kind\n1;1.234,5;a\n2;2,5;drop\n3;3,5;bad\n4;n/a;mend\n"
	verified := file("a.csv", csv)
	verified.Rows, verified.Digest = new(int64(4)), fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(csv)))
	job := s.job(parsed(t, `{name: t, keys: [id], columns: [{name: id, type: int64}, {name: price, type: "decimal(9,3)"}, {name: at, type: string, fill: hook}]}`),
		source(batch(verified, file("b.json", `[{"id":5,"price":1,"Kind":"null"}]`))))
	calls := 0 // with no lock
	job.MaxRejects, job.Hook = 1, func(row *loader.Row) error {
		calls++
		name, line := row.Place()
		row.Set("At", fmt.Sprint(name, ":", line))
		switch kind, _ := row.Get("kind"); kind {
		case "drop":
			row.Drop()
		case "bad":
			row.Set("price", "redacted")
			return errors.New("no good")
		case "mend":
			row.Set("price", "4.125")
		case "null":
			row.SetNull("price")
		}
		return nil
	}
	result := s.run(job)
	assert.Equal(t, warehouse.Counts{Read: 5, Inserted: 3, Filtered: 1, Rejected: 1}, result.Counts)
	assert.Equal(t, 5, calls)
	assert.Equal(t, "1234.500 a.csv:2,4.125 a.csv:5,b.json:1", s.query(`SELECT string_agg(concat_ws(' ', price, "at"), ',' ORDER BY id) FROM t`))
	assert.Equal(t, warehouse.RowError{File: "a.csv", Line: 4, Cause: "no good", Raw: `{"id":"3","price":"redacted","at":"a.csv:4"}`}, result.Rejects[0])

	verified.ID, verified.Rows = "c.csv", new(int64(3))
	job.Source, job.Table.Name = source(batch(verified)), "u"
	_, err := s.try(job)
	require.ErrorContains(t, err, "row count is 4")

	job.Source, job.Hook = source(batch(file("d.csv", "id,price\n1,1\n2,2\n"))), func(row *loader.Row) error {
		if id, _ := row.Get("id"); id == "2" {
			row.Set("prize", "1")
		}
		return nil
	}
	_, err = s.try(job)
	require.ErrorContains(t, err, `d.csv:3: the hook panicked: the table has no column "prize"`)
	require.NotErrorIs(t, err, warehouse.ErrBadInput)

	job.Hook = nil
	_, err = s.try(job)
	require.ErrorContains(t, err, "has no hook")
}

func TestSkippedRowsAreNotInferredFrom(t *testing.T) {
	s := newSpy(t)
	table := parsed(t, `{name: t, skip_rows: [{column: Campaign, pattern: "^(Test |End|Total)"}, {column: clicks, pattern: "^$"}]}`)
	const header = "Campaign,Clicks\n"
	result := s.run(s.job(table, source(batch(file("a.csv", header+"Spring,1\nTest 1,many\nIdle,\nAutumn,2\nTotal: Search,7\nEnd of report\n")))))
	assert.Equal(t, warehouse.Counts{Read: 6, Inserted: 2, Filtered: 4}, result.Counts)
	assert.Equal(t, "BIGINT", s.query("SELECT DISTINCT typeof(clicks) FROM t"))
	assert.EqualValues(t, 1, s.run(s.job(table, source(batch(file("b.csv", header+"Test 2,3\nWinter,4\n"))))).Filtered)

	table.Name, table.SkipRows[0].Column = "u", "champagne"
	_, err := s.try(s.job(table, source(batch(file("c.csv", header+"Test 3,1\n")))))
	require.ErrorContains(t, err, `skip_rows names "champagne"`)
}

func TestTotalsAreReportedAndAManifestMayCountThem(t *testing.T) {
	s := newSpy(t)
	for _, rows := range []int64{2, 3} {
		report := file(fmt.Sprint(rows, ".csv"), fmt.Sprintf("a,n\nx,10\ny,%d\nTotal,%d\n", rows, 10+rows))
		report.Rows = &rows
		result := s.run(s.job(appended(), source(batch(report))))
		assert.Equal(t, warehouse.Counts{Read: 3, Inserted: 2, Filtered: 1}, result.Counts)
		assert.Equal(t, loader.TotalsSkipped, result.Notices[0].Kind)
	}
}

func TestLayoutsOfColumns(t *testing.T) {
	s := newSpy(t)
	table := parsed(t, `{name: t, keys: [ns, serial], columns: [{name: ns, type: timestamp, layout: unix-ns}, {name: serial, type: datetime, layout: excel},
		{name: day, type: date, layout: MDY}, {name: sent, type: date, fill: path-part, pattern: '^\d+', layout: DDMMYYYY}]}`)
	job := s.job(table, source(batch(file("03042026.csv", "ns,serial,day\n1790838000000001000,46298.395833333336,03/04/2026\n1790838000000001001,1,\n"))))
	job.Format.DateLayout, job.MaxRejects = "DMY", 1
	assert.Contains(t, s.run(job).Rejects[0].Cause, "nanoseconds")
	assert.Equal(t, "1790838000000001 2026-10-03 09:30:00 2026-03-04 2026-04-03", s.query("SELECT concat_ws(' ', epoch_us(ns), serial, day, sent) FROM t"))
}

func TestShapingMistakes(t *testing.T) {
	for spec, want := range map[string]string{
		"columns: [{name: a, type: date, layout: epoch}]":                                "unix-ms",
		"columns: [{name: a, type: int64, layout: unix}]":                                "a layout needs a type",
		"columns: [{name: a, type: int64, mask: hash}]":                                  "a mask needs a type",
		"columns: [{name: a, type: string, mask: stars}]":                                "unknown mask",
		"columns: [{name: a, type: string, mask: hash}, {name: b, type: json, path: $}]": "whole record",
		"skip_rows: [{column: a, pattern: '('}]":                                         "missing closing",
		"skip_rows: [{column: a}]":                                                       "needs a column and a pattern",
		"skip_rows: [{column: b, pattern: x}], columns: [{name: a, type: string}]":       "not among the columns",
	} {
		_, err := loader.ParseSpec([]byte("{name: t, " + spec + "}"))
		assert.ErrorIs(t, err, warehouse.ErrInvalidSpec, spec)
		assert.ErrorContains(t, err, want)
	}
}
