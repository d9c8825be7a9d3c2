package loader_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/warehouse"
)

// A desk is a working folder and a database.
type desk struct {
	*spy
	table warehouse.Table
}

func newDesk(t *testing.T, table warehouse.Table) desk {
	t.Chdir(t.TempDir())
	return desk{newSpy(t), table}
}

func (d desk) save(name, content string) {
	if strings.HasSuffix(name, ".gz") {
		var zipped bytes.Buffer
		w := gzip.NewWriter(&zipped)
		_, err := w.Write([]byte(content))
		require.NoError(d.t, errors.Join(err, w.Close()))
		content = zipped.String()
	}
	require.NoError(d.t, errors.Join(os.MkdirAll(filepath.Dir(name), 0o750), os.WriteFile(name, []byte(content), 0o600)))
}

func (d desk) move(from, to string) {
	require.NoError(d.t, errors.Join(os.MkdirAll(filepath.Dir(to), 0o750), os.Rename(from, to)))
}

func (d desk) files(paths ...string) loader.Job { return d.job(d.table, feed.Files(paths...)) }

func (d desk) load(paths ...string) loader.Result {
	d.t.Helper()
	return d.run(d.files(paths...))
}

func (d desk) refused(job loader.Job, sentinel error, words ...string) loader.Result {
	d.t.Helper()
	result, err := d.try(job)
	require.ErrorIs(d.t, err, sentinel)
	for _, word := range words {
		require.ErrorContains(d.t, err, word)
	}
	return result
}

func (d desk) holds(rows string) {
	d.t.Helper()
	require.Equal(d.t, rows, d.query("FROM t ORDER BY ALL"))
}

func TestOneFileUnderManyNamesIsAppendedOnce(t *testing.T) {
	d := newDesk(t, appended())
	const content = "n\n1\n"
	d.save("in/a.csv", content)
	d.save("in/a.csv.gz", content)
	require.Equal(t, 1, d.load("in").FilesSkipped)
	absolute, err := filepath.Abs("in/a.csv")
	require.NoError(t, err)
	d.load(absolute)
	d.save("in/a (1).csv", content)
	d.save("in/a.csv.bak", content)
	d.move("in/a.csv", "in/loaded_on_monday.csv")
	require.Equal(t, loader.FileMoved, d.load("in").Notices[0].Kind)
	other := d.files("in")
	other.Stream = "daily"
	d.run(other)
	d.holds("1")
	require.Zero(t, d.load("in").Commits, "they are recorded under their new ids")
}

func TestEqualFilesThatAreNotOneFile(t *testing.T) {
	d := newDesk(t, appended())
	for _, name := range []string{"in/eu/a.csv", "in/us/a.csv", "2026-01-01/a.csv", "2026-01-02/a.csv"} {
		d.save(name, "n\n"+fmt.Sprint(len(name))+"\n")
	}
	d.refused(d.files("in"), loader.ErrCopy, "in/us/a.csv", "in/eu/a.csv")
	d.load("2026-01-01")
	d.refused(d.files("2026-01-02"), loader.ErrCopy)
	d.holds("11 16")

	d.table.Columns = []warehouse.Column{{Name: "n", Type: warehouse.Int64}, {Name: "day", Type: warehouse.Date, Fill: warehouse.PathPart, Pattern: `[\d-]{10}`}}
	require.EqualValues(t, 1, d.load("2026-01-02").Inserted, "its path gives it other values")

	d.save("empty/a.csv", "n\n")
	d.save("empty/b.csv", "n\n")
	d.table.Columns = d.table.Columns[:1]
	d.load("empty")
}

func TestAFileThatGrewGivesItsNewRows(t *testing.T) {
	d := newDesk(t, appended())
	d.save("in/log.csv", "n,note\r\n1,\"two\r\nlines\"")
	d.load("in")
	d.save("in/log.csv", "n,note\r\n1,\"two\r\nlines\"\r\n2,b\r\n")
	require.Equal(t, warehouse.Counts{Read: 1, Inserted: 1}, d.load("in").Counts)

	log, err := os.OpenFile("in/log.csv", os.O_APPEND|os.O_WRONLY, 0)
	require.NoError(t, err)
	_, err = log.WriteString("3,c")
	require.NoError(t, errors.Join(err, log.Close()))
	d.move("in/log.csv", "in/log.1.csv")
	require.EqualValues(t, 1, d.load("in").Inserted, "after it was rotated")

	d.save("in/log.1.csv", "n,note\r\n1,\"two\r\nlines\"\r\n2,b\r\n3,cut short\r\n")
	d.save("in/z.csv", "n,note\n4,d\n")
	d.refused(d.files("in"), loader.ErrAlreadyAppended, "log.1.csv")
	require.Equal(t, "1 2 3 4", d.query("SELECT n FROM t ORDER BY n"), "a refused file does not hold up the next")
}

func TestABadFileHoldsUpLaterOnesOnlyWhereOrderMatters(t *testing.T) {
	for rule, want := range map[warehouse.Rule]string{warehouse.InsertOnly: "1,a 3,c 5,e", warehouse.Upsert: "1,a"} {
		d := newDesk(t, keyed(rule))
		for i, row := range []string{"1,a", "two,b", "3,c", `4,"d`, "5,e"} {
			d.save(fmt.Sprintf("in/%d.csv", i+1), "id,v\n"+row+"\n")
		}
		d.refused(d.files("in"), warehouse.ErrBadInput, "in/2.csv:2")
		d.holds(want)
		d.refused(d.job(d.table, source(batch(file("x", "id,v\n6,f\n"), file("y", "id,v\nseven,g\n")))), warehouse.ErrBadInput)
		d.holds(want)
	}
}

func TestABookmarkNeverPassesABadFile(t *testing.T) {
	d := newDesk(t, keyed(warehouse.InsertOnly))
	result := d.refused(d.job(d.table, source(page("c1", "id,v\n1,a\n"), batch(file("bad", "id,v\nx,b\n")), page("c2", "id,v\n3,c\n"))), warehouse.ErrBadInput)
	require.Equal(t, "c1", result.Cursor)
	d.holds("1,a")
}

func TestLaterFilesAreReadAgainWhereverTheyAre(t *testing.T) {
	d := newDesk(t, keyed(warehouse.Upsert))
	d.save("in/d1.csv", "id,v\n1,mon\n2,typo\n")
	d.save("in/d2.csv", "id,v\n1,tue\n")
	d.load("in")
	d.save("in/d1.csv", "id,v\n1,mon\n2,fixed\n")
	d.load("in/d1.csv")
	d.holds("1,tue 2,fixed")

	d.move("in/d2.csv", "in/put-away/tuesday.csv")
	d.save("in/d1.csv", "id,v\n1,mon\n2,again\n")
	d.load("in")
	d.holds("1,tue 2,again")

	require.NoError(t, os.RemoveAll("in/put-away"))
	d.save("in/d1.csv", "id,v\n1,mon\n2,last\n")
	d.save("in/d3.csv", "id,v\n3,wed\n")
	job := d.files("in")
	d.refused(job, loader.ErrOutOfOrder, "in/d2.csv")
	d.holds("1,tue 2,again 3,wed")
	job.Reload = true
	d.run(job)
	d.holds("1,mon 2,last 3,wed")
}

func TestACorrectedFileMayBeOlderThanAColumn(t *testing.T) {
	d := newDesk(t, warehouse.Table{Name: "t", Keys: []string{"id"}})
	d.save("in/d1.csv", "id,v\n1,a\n2,typo\n")
	d.save("in/d2.csv", "id,v,w\n1,b,x\n")
	d.load("in")
	d.save("in/d1.csv", "id,v\n1,a\n2,fixed\n")
	d.load("in")
	d.holds("1,b,x 2,fixed,")
}

func TestDatesThatReadBothWaysAreAskedAboutIfOrderMatters(t *testing.T) {
	d := newDesk(t, keyed(warehouse.Upsert))
	d.save("in/01-02-2026.csv", "id,v\n1,february\n")
	d.save("in/02-01-2026.csv", "id,v\n1,january\n")
	job := d.files("in")
	d.refused(job, loader.ErrOutOfOrder, "date_layout")
	job.Format.DateLayout = "DMY"
	d.run(job)
	d.holds("1,february")

	d.save("apart/01-02-2026.csv", "id,v\n2,a\n")
	d.save("apart/02-01-2026.csv", "id,v\n3,b\n")
	require.EqualValues(t, 2, d.load("apart").Inserted)
}

func TestACopyUnderAnUpsertLoadsOnlyIfItUndoesNothing(t *testing.T) {
	d := newDesk(t, keyed(warehouse.Upsert))
	for _, name := range []string{"a.csv", "again.csv", "once-more.csv"} {
		d.save(name, "id,v\n1,old\n")
	}
	d.save("b.csv", "id,v\n1,new\n")
	d.load("a.csv")
	require.EqualValues(t, 1, d.load("again.csv").Unchanged)
	d.load("b.csv")
	d.refused(d.files("once-more.csv"), loader.ErrCopy, "copies")

	for _, v := range []string{"A", "B", "A"} {
		d.save("latest.csv", "id,v\n1,"+v+"\n")
		d.load("latest.csv")
		d.holds("1," + v)
	}
}

func TestAPushedID(t *testing.T) {
	d := newDesk(t, appended())
	push := func(id, content string) loader.Job {
		return d.job(d.table, feed.Reader(id, strings.NewReader(content), feed.PushOptions{}))
	}
	d.run(push("b1", ""))
	require.EqualValues(t, 1, d.run(push("b1", "n\n1\n")).Inserted, "an empty push uses up no id")
	require.Zero(t, d.run(push("b1", "n\n1\n")).Commits)
	require.Zero(t, d.run(push("b1", "")).Commits)
	d.refused(push("b1", "n\n2\n"), loader.ErrReusedID, "b1")
	d.refused(push("b2", "n\n1\n"), loader.ErrCopy)
	d.holds("1")
}

func TestWhatReplaceRefuses(t *testing.T) {
	d := newDesk(t, warehouse.Table{Name: "t", Rule: warehouse.Replace})
	d.save("eu/part-1.csv", "n\n1\n")
	d.save("eu/part-2.csv", "n\n2\n")
	d.save("us.csv", "n\n3\n")
	d.load("eu")
	us := d.files("us.csv")
	us.Stream = "us"
	d.refused(us, loader.ErrRedefined, `"s"`, `"us"`)
	d.refused(d.job(d.table, source(warehouse.Batch{Changes: true, Files: []warehouse.File{file("delta", "n\n4\n")}})), loader.ErrShrink, "no snapshot")
	d.save("eu/part-2.csv", "")
	d.refused(d.files("eu"), loader.ErrShrink, "part-2.csv")
	d.save("eu/part-2.csv", "n\n2\n")
	d.save("eu/part-2.csv.gz", "n\n2\n")
	d.load("eu")
	d.holds("1 2")

	us.Redefine = true
	d.run(us)
	d.holds("3")
}

func TestAPartThatComesAfterTheOthersWerePutAway(t *testing.T) {
	d := newDesk(t, warehouse.Table{Name: "t", Rule: warehouse.ReplacePeriods, Grain: warehouse.Daily("day")})
	d.save("in/2026-01-01_part1.csv", "day,n\n2026-01-01,1\n")
	d.save("in/2026-01-01_part2.csv", "day,n\n2026-01-01,2\n")
	d.load("in")
	require.NoError(t, os.Remove("in/2026-01-01_part1.csv"))
	d.save("in/2026-01-02_part1.csv", "day,n\n2026-01-02,3\n")
	d.load("in")
	require.Equal(t, "1 2 3", d.query("SELECT n FROM t ORDER BY n"))
	d.save("in/2026-01-01_part3.csv", "day,n\n2026-01-01,4\n")
	d.refused(d.files("in"), loader.ErrShrink, "2026-01-01_part1.csv")
}

func TestARenamedField(t *testing.T) {
	d := newDesk(t, keyed(warehouse.InsertOnly))
	d.save("1.jsonl", `{"id":1,"v":"a","extra":0}`)
	d.save("2.jsonl", `{"id":2,"extra":0}`)
	d.save("3.jsonl", `{"id":3,"value":{"text":"c"}}`)
	d.refused(d.files("*.jsonl"), loader.ErrMissingField, "3.jsonl", "column v", `"value"`, "also")
	d.table.Columns[1].Also = []string{"value.text"}
	d.load("*.jsonl")
	d.holds("1,a 2, 3,c")
}

func TestAPathThatStopsMatchingErasesNothing(t *testing.T) {
	d := newDesk(t, keyed(warehouse.Upsert))
	d.table.Columns[1].Path = "a.city"
	load := func(name, record string) loader.Job { return d.job(d.table, source(batch(file(name, record)))) }
	d.run(load("x", `{"id":1,"a":{"city":"Oslo"}}`))
	d.refused(load("y", `{"id":1,"a":{"City":"Oslo"}}`), loader.ErrMissingField)
	d.run(load("z", `{"id":1,"a":null}`))
	d.holds("1,")
}

func TestAVersionIsNeverText(t *testing.T) {
	d := newDesk(t, warehouse.Table{Name: "t", Keys: []string{"id"}, Version: []string{"ver"}})
	for i, rows := range []string{"1,,first\n2,,other", "1,,tie", "1,9,old", "1,10,new"} {
		d.save(fmt.Sprint(i, ".csv"), "id,ver,v\n"+rows+"\n")
		d.load(fmt.Sprint(i, ".csv"))
	}
	require.Equal(t, "1,10,new 2,,other", d.query("SELECT id, ver, v FROM t ORDER BY id"))

	d.table.Name = "u"
	d.save("codes.csv", "id,ver\n1,09\n1,010\n")
	d.refused(d.files("codes.csv"), warehouse.ErrBadInput, "compared as text")
	d.table.Version = []string{"typo"}
	d.refused(d.files("codes.csv"), warehouse.ErrInvalidSpec, "typo")
}

func TestAKeyNeverLosesNanoseconds(t *testing.T) {
	d := newDesk(t, warehouse.Table{Name: "t", Keys: []string{"at"}, Columns: []warehouse.Column{{Name: "at", Type: warehouse.Timestamp}}})
	d.save("a.csv", "at\n2026-01-01T00:00:00.123456000Z\n2026-01-01T00:00:00.123456100Z\n")
	d.refused(d.files("a.csv"), warehouse.ErrBadInput, "a.csv:3", "nanoseconds")
}

func TestRejectsHoldOnlyWhatTheSpecReads(t *testing.T) {
	d := newDesk(t, keyed(warehouse.InsertOnly))
	d.table.Columns[1].Path = "a.v"
	d.save("a.csv", "id,a,ssn\nx,\"{\"\"v\"\":7,\"\"pin\"\":\"\"secret\"\"}\",secret\n1,,secret,secret\n2,,secret\n")
	d.save("b.jsonl", `{"id":"y","ssn":"secret"}`+"\n"+`{"id":3,"ssn":"secret",}`+"\n"+`{"id":4,"a":null}`+"\n")
	job := d.files("a.csv", "b.jsonl")
	job.MaxRejects = 4
	result := d.run(job)
	require.NotContains(t, fmt.Sprintf("%#v", result), "secret")
	require.Equal(t, []string{`{"id":"x","v":7}`, "", `{"id":"y"}`, ""}, strings.Split(d.query("SELECT raw_text FROM _lading_rejects ORDER BY file_id, line_number"), " "))
}

func TestValidateFindsAKeyThatIsTooShort(t *testing.T) {
	var content strings.Builder
	content.WriteString("id,v\n")
	for id := range 1<<20 + 5 { // more than are kept in memory
		fmt.Fprintf(&content, "%d,x\n", id)
	}
	for last, fine := range map[string]bool{"7,x\n": true, "7,y\n": false} {
		job := loader.Job{Table: keyed(warehouse.InsertOnly), Source: source(batch(file("a", content.String()+last)))}
		if _, err := loader.Validate(t.Context(), job, nil); fine {
			require.NoError(t, err)
		} else {
			require.ErrorIs(t, err, loader.ErrRowsDiffer)
			require.ErrorContains(t, err, "a:9 and a:1048583")
		}
	}
}

func TestACommitThatTripsNoGuardMakesNoExtraCall(t *testing.T) {
	for _, rule := range []warehouse.Rule{warehouse.Append, warehouse.InsertOnly, warehouse.Upsert, warehouse.Replace} {
		d := newDesk(t, keyed(rule))
		for day := range 2 {
			d.save(fmt.Sprintf("in/2026-01-0%d.csv", day+1), fmt.Sprintf("id,v\n1,%d\n", day))
			d.load("in")
		}
		require.Equal(t, []string{"State", "Prepare", "Stage", "Load", "Merge"}, d.calls, rule)
	}
}

func TestEveryErrorOfACancelledRunMatchesTheContexts(t *testing.T) {
	for _, method := range []string{"State", "Stage", "Load", "Merge"} {
		s := newSpy(t)
		ctx, cancel := context.WithCancel(t.Context())
		s.before = func(called string) error {
			if called != method {
				return nil
			}
			cancel()
			return errors.New("INTERRUPT Error")
		}
		_, err := loader.Run(ctx, s, s.job(appended(), source(batch(file("a", "n\n1\n")))))
		require.ErrorIs(t, err, context.Canceled, method)
	}
}

func TestControlCharactersAreEscaped(t *testing.T) {
	d := newDesk(t, keyed(warehouse.InsertOnly))
	d.refused(d.job(d.table, source(batch(file("a\nb", "\x1b[2Jq,w\n1,2\n")))), warehouse.ErrBadInput, `a\nb`, `\x1b[2Jq`)
	job := d.job(d.table, source(batch(file("c\x1b", "id,v,w\nx,,\n1,,\n"))))
	job.MaxRejects = 1
	result := d.run(job)
	require.NotContains(t, fmt.Sprint(result.Notices, result.Rejects), "\x1b")
}

// A table remembers so many runs of days, and then takes the oldest for one.
func TestAStreamHoldsItsOldestPeriodsAsOne(t *testing.T) {
	d := newDesk(t, warehouse.Table{Name: "t", Rule: warehouse.ReplacePeriods, Grain: warehouse.Daily("day")})
	day := func(n int) string { return time.Date(2020, 1, 1+n, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) + "\n" }
	everyOther := "day\n"
	for n := range 510 {
		everyOther += day(2 * n)
	}
	d.save("eu.csv", everyOther)
	d.load("eu.csv")
	us := d.files("us.csv")
	us.Stream = "us"
	for _, held := range []int{0, 19, 1018} {
		d.save("us.csv", "day\n"+day(held))
		d.refused(us, loader.ErrRedefined, strings.TrimSpace(day(held)))
	}
	d.save("us.csv", "day\n"+day(21))
	require.EqualValues(t, 1, d.run(us).Inserted)
}

func TestAStreamKeepsToItsCurrency(t *testing.T) {
	d := newDesk(t, warehouse.Table{Name: "t", Columns: []warehouse.Column{{Name: "n", Type: warehouse.Int64}}})
	for name, amount := range map[string]string{"a": "$1", "b": "2", "c": "€3", "d": "£4", "e": "€5"} {
		d.save(name+".csv", "n\n"+amount+"\n")
	}
	d.load("a.csv")
	d.load("b.csv")
	euros, pounds := d.files("c.csv"), d.files("d.csv")
	d.refused(euros, warehouse.ErrBadInput, "c.csv", "€", "$")
	pounds.Stream, euros.Redefine = "uk", true
	d.run(pounds)
	d.run(euros)
	d.load("e.csv")
	d.holds("1 2 3 4 5")
}

func TestValidateTakesAPushUnderAReplacingRule(t *testing.T) {
	job := loader.Job{Table: warehouse.Table{Name: "t", Rule: warehouse.Replace}, Source: feed.Reader("a", strings.NewReader("n\n1\n"), feed.PushOptions{})}
	result, err := loader.Validate(t.Context(), job, nil)
	require.NoError(t, err)
	require.EqualValues(t, 1, result.Read)
}

type cursorlessScript struct{ script }

func (cursorlessScript) IgnoresCursor() {}

func TestPushedSnapshotsWithACursorFollowOneAnother(t *testing.T) {
	d := newDesk(t, warehouse.Table{Name: "t", Rule: warehouse.Replace})
	for _, n := range []string{"1", "2"} {
		snapshot := page("c"+n, "n\n"+n+"\n")
		snapshot.Pushed, snapshot.Snapshot = true, true
		job := d.job(d.table, cursorlessScript{source(snapshot)})
		job.Stream = "pushes"
		d.run(job)
		d.holds(n)
	}
}

func TestACompressedFileThatIsCutOffSinceItWasLoadedIsBadInput(t *testing.T) {
	d := newDesk(t, appended())
	d.save("in/a.csv.gz", "n\n1\n2\n3\n")
	d.load("in")
	require.NoError(t, os.Truncate("in/a.csv.gz", 14))
	d.save("in/b.csv", "n\n4\n")
	d.refused(d.files("in"), warehouse.ErrBadInput, "a.csv.gz")
	d.holds("1 2 3 4")
}
