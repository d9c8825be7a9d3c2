package loader_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

type sample struct {
	id, content string
	format      warehouse.Format
}

// replaySamples have a text field called name, and values that mean little without the rest of their file.
func replaySamples(s *spy) []sample {
	parquet := filepath.Join(s.t.TempDir(), "a.parquet")
	s.query(`COPY (SELECT 'a' AS name, 1.250::DECIMAL(30,3) AS money, 0.1::DOUBLE AS f, 'nan'::DOUBLE AS odd, 0.1::FLOAT AS single, DATE '2026-03-04' AS day,
		TIMESTAMPTZ '2026-03-04 05:06:07.000008+00' AS at, TIMESTAMP '2026-03-04 05:06:07' AS wall, TIME '01:02:03' AS clock,
		{'a': [1, 2]} AS nested, '{"b":"x"}'::JSON AS doc, '' AS empty, 'NA' AS na, true AS yes, 1 AS last) TO '` + parquet + `'`)
	typed, err := os.ReadFile(parquet)
	require.NoError(s.t, err)
	book := excelize.NewFile()
	require.NoError(s.t, book.SetSheetRow("Sheet1", "A1", &[]any{"name", "money", "day", "yes", "text", "last"}))
	require.NoError(s.t, book.SetSheetRow("Sheet1", "A2", &[]any{"a", 1.234, time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC), true, " 007 ", 1}))
	sheet, err := book.WriteToBuffer()
	require.NoError(s.t, err)
	return []sample{
		{id: "german.csv", content: "Bericht\n\nname;money;day;last\na;1,5;31.01.2026;1\nb;1.234;03.04.2026;2\nc;1,234;;3\n"},
		{id: "american.csv", content: "name,money,day,last\na,\"1,234.50\",01/31/2026,1\nb,\"1,234\",03/04/2026,2\n"},
		{id: "quotes.csv", content: "\ufeffname,\"a \"\"b\"\"\",last\r\n\"two\r\nlines\",\"\"\"\",1\r\n\" b \",5\" disk,2\r\n#c,\\x41,3\r\n"},
		{id: "backslash.csv", content: `name,text,last` + "\n" + `"a \"b\" c","d\\",1` + "\n" + `e,"f\\g",2` + "\n", format: warehouse.Format{Escape: warehouse.Backslashes}},
		{id: "found.csv", content: `name,text,last` + "\n" + `"a \"b\", c","d",1` + "\n" + `e,"f\\g",2` + "\n"},
		{id: "spaced.csv", content: "name, text, last\na, \"b, c\", 1\nd, e, 2\n"},
		{id: "single.csv", content: "'name','text','last'\n'a','b, c','1'\n'd','\"e\"','2'\n"},
		{id: "tabs.tsv", content: "name\ttext\tlast\na\t\"b\t1\nc\t\"d\"\t2\n", format: warehouse.Format{Quote: "none"}},
		{id: "latin.csv", content: "name,text,last\ngr\xf6\xdfe,\x80,1\n", format: warehouse.Format{Encoding: "windows-1252"}},
		{id: "options.csv", content: "name,at,text,none,last\n a ,2026-03-04 05:06,, NA ,1\n", format: warehouse.Format{Trim: true, KeepEmpty: true, Nulls: []string{"NA"}}},
		{id: "ragged.csv", content: "name,text,last,\na,b,1,\nc,d,2,\n"},
		{id: "region=eu/folders.csv", content: "name,text,last\na,b,1\n"},
		{id: "twins.csv", content: "name,Change,Change %,x,x,last\na,1,2,3,4,5\n"},
		{id: "wrapped.json", content: `{"data":[{"name":"a","list":[{"x":1}],"text":"","n":1.10,"doc":"{}","last":1},{"name":"b","list":[],"text":null,"doc":{},"last":2}]}`},
		{id: "typed.parquet", content: string(typed), format: warehouse.Format{Nulls: []string{"NA"}}},
		{id: "book.xlsx", content: sheet.String()},
	}
}

// A column that takes the name for a number rejects every row, in each of the forms that a reject can have.
func TestAReplayGivesWhatALoadWould(t *testing.T) {
	s := newSpy(t)
	for n, c := range replaySamples(s) {
		job := s.job(appended(), source(batch(file(c.id, c.content))))
		job.Format, job.MaskKey = c.format, secret.New("key")
		inferred, err := loader.Infer(t.Context(), job)
		require.NoError(t, err, c.id)
		for _, form := range []string{"whole", "columns", "masked"} {
			job.Table = warehouse.Table{Name: fmt.Sprint(form, n), Columns: slices.Clone(inferred.Columns)}
			switch form {
			case "columns":
				job.Table.Columns = slices.DeleteFunc(job.Table.Columns, func(c warehouse.Column) bool { return c.Name == "last" })
			case "masked":
				job.Table.Columns[slices.IndexFunc(job.Table.Columns, func(c warehouse.Column) bool { return c.Name == "name" })].Mask = warehouse.HashMask
			}
			direct, strict := job, job
			direct.Table.Name += "_direct"
			strict.MaxRejects, strict.Table.Columns = 9, append(slices.Clone(job.Table.Columns), warehouse.Column{Name: "trap", Type: warehouse.Int64, Field: "name"})
			require.Equal(t, s.run(direct).Inserted, s.run(strict).Rejected, c.id)

			result, err := loader.Replay(t.Context(), s, job, loader.ReplayOptions{})
			assert.NoError(t, err, "%s, %s", c.id, form)
			assert.Equal(t, s.query("SELECT COLUMNS(*)::VARCHAR || '.' FROM "+direct.Table.Name), s.query("SELECT COLUMNS(* EXCLUDE trap)::VARCHAR || '.' FROM "+job.Table.Name),
				"%s, %s: %v %v", c.id, form, result.Notices, result.Rejects)
		}
	}
}

func TestARejectWhoseTextLosesSomethingStaysOpen(t *testing.T) {
	s := newSpy(t)
	text := func(name, path string) warehouse.Column {
		return warehouse.Column{Name: name, Type: warehouse.String, Path: path}
	}
	child := warehouse.Child{Name: "items", Each: "list", Columns: []warehouse.Column{text("a", ""), text("b", "")}}
	for name, c := range map[string]struct {
		content string
		table   warehouse.Table
	}{
		"header":  {"id,v\nid,v\n", warehouse.Table{Columns: []warehouse.Column{text("id", ""), text("v", "")}}},
		"path":    {"id,doc\n1,{oops\n", warehouse.Table{Columns: []warehouse.Column{text("id", ""), text("a", "doc.a")}}},
		"element": {`{"id":"1","list":[5],"unread":1}`, warehouse.Table{Keys: []string{"id"}, Columns: []warehouse.Column{text("id", "")}, Children: []warehouse.Child{child}}},
	} {
		c.table.Name = name
		job := s.job(c.table, source(batch(file(name, c.content))))
		job.MaxRejects = 1
		require.EqualValues(t, 1, s.run(job).Rejected, name)
		result, err := loader.Replay(t.Context(), s, job, loader.ReplayOptions{})
		require.NoError(t, err, name)
		assert.Zero(t, result.Read, name)
		assert.Equal(t, loader.RejectsLeft, result.Notices[0].Kind, name)
	}
}

func TestAReplayLeavesOutTheDaysThatWereRestated(t *testing.T) {
	s := newSpy(t)
	table := warehouse.Table{Name: "t", Columns: []warehouse.Column{{Name: "day", Type: warehouse.Date}, {Name: "n", Type: warehouse.Int64}}}
	job := s.job(table, source(batch(file("both.csv", "day,n\n2026-10-01,NA\n2026-10-02,NA\n"))))
	job.MaxRejects = 2
	s.run(job)
	table.Rule, table.Grain = warehouse.ReplacePeriods, warehouse.Daily("day")
	s.run(s.job(table, source(batch(file("restated.csv", "day,n\n2026-10-02,7\n")))))

	job.Format.Nulls = []string{"NA"}
	result, err := loader.Replay(t.Context(), s, job, loader.ReplayOptions{})
	require.NoError(t, err)
	assert.Equal(t, loader.RejectsLeft, result.Notices[0].Kind)
	assert.Equal(t, "1, 2,7", s.query("SELECT day(day), n FROM t ORDER BY 1"))
}

func TestTheRejectOfALateFileDoesNotOverwrite(t *testing.T) {
	s := newSpy(t)
	table := keyed(warehouse.Upsert)
	table.Columns[1].Type = warehouse.Int64
	s.run(s.job(table, source(batch(file("2026-10-02.csv", "id,v\n1,2\n")))))
	job := s.job(table, source(batch(file("2026-10-01.csv", "id,v\n1,NA\n2,NA\n"))))
	job.MaxRejects = 2
	s.run(job)

	job.Format.Nulls = []string{"NA"}
	_, err := loader.Replay(t.Context(), s, job, loader.ReplayOptions{})
	require.NoError(t, err)
	assert.Equal(t, "1,2 2,", s.query("FROM t ORDER BY id"))
}

func TestAReplayMeetsTheChecksOfValues(t *testing.T) {
	s := newSpy(t)
	table := warehouse.Table{Name: "t", Columns: []warehouse.Column{{Name: "n", Type: warehouse.Int64}, {Name: "m", Type: warehouse.Int64}}}
	job := s.job(table, source(batch(file("a.csv", "n,m\n1,1\n2,2\n-5,NA\n"))))
	job.MaxRejects, job.Checks = 1, loader.Checks{MinRows: 2, Min: map[string]string{"n": "0"}}
	s.run(job)

	job.Format.Nulls = []string{"NA"}
	_, err := loader.Replay(t.Context(), s, job, loader.ReplayOptions{})
	require.ErrorIs(t, err, loader.ErrBadDelivery)
	require.ErrorContains(t, err, "a.csv:4: column n")
	job.Checks.Min = nil
	result, err := loader.Replay(t.Context(), s, job, loader.ReplayOptions{})
	require.NoError(t, err)
	assert.EqualValues(t, 1, result.Inserted)
}

func TestAReplayKeepsToOneOfSeveralStreams(t *testing.T) {
	s := newSpy(t)
	load := func(stream, region, content string) loader.Job {
		job := s.job(warehouse.Table{Name: "t", Keys: []string{"region", "id"}, Columns: []warehouse.Column{
			{Name: "region", Type: warehouse.String, Fill: warehouse.Constant, Value: region}, {Name: "id", Type: warehouse.Int64}, {Name: "n", Type: warehouse.Int64},
		}}, source(batch(file(region+".csv", "id,n\n"+content))))
		job.Stream, job.MaxRejects = stream, 1
		s.run(job)
		job.Stream, job.Format.Nulls = "", []string{"NA"}
		return job
	}
	replay := func(job loader.Job, want string) loader.RepairResult {
		result, err := loader.Replay(t.Context(), s, job, loader.ReplayOptions{})
		require.NoError(t, err)
		assert.Equal(t, want, s.query("FROM t ORDER BY ALL"))
		return result
	}
	replay(load("us", "us", "1,NA\n"), "us,1,")

	eu, us := load("", "eu", "2,5\n3,NA\n"), load("us", "us", "2,NA\n")
	assert.Equal(t, loader.RejectsLeft, replay(eu, "eu,2,5 eu,3, us,1,").Notices[0].Kind)
	us.Stream = "us"
	replay(us, "eu,2,5 eu,3, us,1, us,2,")
}

func TestAReplayTakesTheDaysThatWereOnlyReadAgain(t *testing.T) {
	d := newDrop(t, `jobs:
- table: {name: t, rule: replace-periods, grain: {column: day}, columns: [{name: day, type: date}, {name: n, type: int64}]}
  source: {bucket: drop, files: "*.csv"}
  max_rejects: 9`)
	load := func(files ...string) {
		for pair := range slices.Chunk(files, 2) {
			d.put(pair[0], "day,n\n"+pair[1])
		}
		require.NoError(t, d.runFirst())
	}
	replay := func(want string) {
		t.Helper()
		job := d.list[0].Job
		job.Format.Nulls = []string{"NA"}
		_, err := loader.Replay(t.Context(), d.spy, job, loader.ReplayOptions{})
		require.NoError(t, err)
		assert.Equal(t, want, d.query("SELECT day(day), n FROM t ORDER BY ALL"))
	}
	load("eu_2026-10-01.csv", "2026-10-01,1\n2026-10-01,NA\n", "us_2026-10-01.csv", "2026-10-01,2\n")
	load("eu_2026-10-09.csv", "2026-10-09,1\n")
	replay("1,1 1,2 1, 9,1")

	// Days 2, 3 and 5 are restated: later, in the same run, and by a file that came first and has left.
	clear(d.files)
	load("eu_2026-10-02.csv", "2026-10-02,1\n2026-10-02,NA\n")
	load("eu_2026-10-03.csv", "2026-10-03,NA\n", "eu_2026-10-03_v2.csv", "2026-10-03,7\n")
	load("eu_2026-10-02_v2.csv", "2026-10-02,7\n")
	load("eu_2026-10-04.csv", "2026-10-04,1\n2026-10-04,NA\n", "eu_2026-10-05_v2.csv", "2026-10-05,7\n")
	delete(d.files, "eu_2026-10-05_v2.csv")
	load("eu_2026-10-05.csv", "2026-10-05,1\n2026-10-05,NA\n")
	replay("1,1 1,2 1, 2,7 3,7 4,1 4, 5,7 9,1")
}

func TestAReplayNeedNotNameTheStreamThatReplacesTheTable(t *testing.T) {
	s := newSpy(t)
	table := keyed(warehouse.Replace)
	table.Columns[1].Type = warehouse.Int64
	job := s.job(table, source(batch(file("a.csv", "id,v\n1,1\n2,NA\n"))))
	job.Stream, job.MaxRejects = "api", 1
	s.run(job)

	job.Stream, job.Format.Nulls = "", []string{"NA"}
	_, err := loader.Replay(t.Context(), s, job, loader.ReplayOptions{})
	require.NoError(t, err)
	assert.Equal(t, "1,1 2,", s.query("FROM t ORDER BY id"))
}
