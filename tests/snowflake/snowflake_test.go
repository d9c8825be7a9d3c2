package snowflake_test

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gocloud.dev/blob/fileblob"

	"github.com/lading-go/lading/internal/sqlgen/sqlgentest"
	"github.com/lading-go/lading/internal/standin/snowflakeserver"
	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/snowflake"
	"github.com/lading-go/lading/snowflake/connect"
	"github.com/lading-go/lading/warehouse"
)

// dated has a grain, so that it suits every rule.
func dated(rule warehouse.Rule) warehouse.Table {
	return warehouse.Table{Name: "items", Keys: []string{"id"}, Rule: rule, Grain: warehouse.Daily("day"), Columns: columns("id:int64 day:date")}
}

func TestRoundTrips(t *testing.T) {
	t.Parallel()
	for _, rule := range []warehouse.Rule{warehouse.Append, warehouse.InsertOnly, warehouse.Upsert, warehouse.Replace, warehouse.ReplacePeriods} {
		r := newRig(t, snowflake.Options{})
		r.mustRun(r.csv(dated(rule), "id,day\n1,2026-10-03\n"))
		r.Statements()
		for rejects, content := range []string{"id,day\n2,2026-10-03\n", "id,day\n3,2026-10-03\n4,soon\n"} {
			next := r.csv(dated(rule), content)
			next.MaxRejects = 1
			result := r.mustRun(next)
			ids := r.requests()
			assert.EqualValues(t, rejects, result.Rejected)
			assert.Len(t, ids, 10, "one file under %s, with %d rejects", rule, rejects)
			assert.Equal(t, ids, result.StatementIDs)

			r.mustRun(next)
			assert.Len(t, r.requests(), 2, "idle under %s", rule)
		}
		assert.Equal(t, []string{"3|3|4,soon"}, r.query("SELECT commit_number, line_number, raw_text FROM ~._lading_rejects"))
	}
}

// A recorder keeps what a run asks of the adapter, to plan the same commit.
type recorder struct {
	*snowflake.Warehouse
	plan *warehouse.PlanRequest
}

func (r recorder) Stage(ctx context.Context, req warehouse.StageRequest) (warehouse.Staged, error) {
	r.plan.Parts = append(r.plan.Parts, req.Part)
	return r.Warehouse.Stage(ctx, req)
}

func (r recorder) Merge(ctx context.Context, req warehouse.MergeRequest) (warehouse.Counts, error) {
	r.plan.Merge = req
	return r.Warehouse.Merge(ctx, req)
}

func (r recorder) Clean(ctx context.Context, req warehouse.CleanRequest) error {
	return r.Warehouse.Clean(ctx, warehouse.CleanRequest{Work: req.Work})
}

func TestPlanIsWhatARunExecutes(t *testing.T) {
	t.Parallel()
	for _, rule := range []warehouse.Rule{warehouse.Upsert, warehouse.ReplacePeriods} {
		r := newRig(t, snowflake.Options{Schema: "vendor", WorkSchema: "work"})
		var req warehouse.PlanRequest
		const repeatedKey = "id,day\n1,2026-10-03\n1,2026-10-03\n" // which spares the run no step
		// A plan shows the MERGE, which a run sends only if a key is stored.
		r.Inject(fault{Match: `AS "MATCHED"`, Edit: func(cells map[string]string) {
			for column := range cells {
				if strings.Contains(column, "MATCHED") {
					cells[column] = "1"
				}
			}
		}})
		_, err := loader.Run(t.Context(), recorder{r.wh, &req}, r.csv(dated(rule), repeatedKey))
		require.NoError(t, err)

		plan, err := r.wh.Plan(req)
		require.NoError(t, err)
		writes := slices.DeleteFunc(r.sent(""), func(s string) bool { return strings.HasPrefix(s, "WITH") || strings.HasPrefix(s, "DESCRIBE") })
		intoVariables := regexp.MustCompile(`(?s)^SELECT COALESCE[^\n]*\nFROM \(\n(.*)\n\)$`)
		for i, s := range writes {
			writes[i] = strings.TrimSuffix(intoVariables.ReplaceAllString(s, "$1"), " TRANSACTION")
		}
		books := len(plan) - slices.IndexFunc(plan, regexp.MustCompile(`^INSERT INTO \S+_LADING_COMMITS`).MatchString)
		for _, list := range [][]string{plan, writes} { // a plan cannot know the counts that it records
			list[len(list)-books] = regexp.MustCompile(`\d+`).ReplaceAllString(list[len(list)-books], "n")
		}
		assert.Equal(t, plan, writes)
	}
}

func TestEveryKindOfStage(t *testing.T) {
	t.Parallel()
	for stage, listed := range map[string]string{"": "@_lading_stage", "@mine/tmp": "@mine", "@~": "@~", "@%": "@mine", `@public."odd 'name"/a b`: `@"odd 'name"`} {
		t.Run(stage, func(t *testing.T) {
			r := newRig(t, snowflake.Options{Staging: snowflake.Staging{Stage: stage}})
			r.create(snowflake.Stage{Name: "mine"}, snowflake.Stage{Name: `"odd 'name"`})
			load := r.csv(items(), "id,v\n1,\\N\n2,b\n")
			load.Options.TempDir = filepath.Join(t.TempDir(), `it's [a] *glob\?`)
			require.NoError(t, os.Mkdir(load.Options.TempDir, 0o750))
			r.mustRun(load)

			assert.Equal(t, []string{`1|\N`, "2|b"}, r.query(allItems))
			left, err := r.wh.List(t.Context(), snowflake.Files{From: listed})
			require.NoError(t, err)
			assert.Empty(t, left)
		})
	}
}

func TestDefaultStageIsCreatedWhenFirstNeeded(t *testing.T) {
	t.Parallel()
	r := newRig(t, snowflake.Options{Staging: snowflake.Staging{Stage: "@~"}})
	r.mustRun(r.csv(items(), twoItems))
	assert.EqualValues(t, 1, r.with(snowflake.Options{}).mustRun(r.csv(items(), "id,v\n3,c\n")).Inserted)
}

func TestPartsGoThroughTheUsersBucket(t *testing.T) {
	t.Parallel()
	r := bucketRig(t)
	dir := r.BucketDir(bucketURL)
	bucket, err := fileblob.OpenBucket(dir, &fileblob.Options{CreateDir: true, NoTempDir: true, Metadata: fileblob.MetadataDontWrite})
	require.NoError(t, err)
	defer bucket.Close()
	r = r.with(snowflake.Options{Staging: snowflake.Staging{Stage: "@staging/tmp", Bucket: bucket, PartSize: 5 << 20}})
	r.deliver("tmp/lading/20200101t000000_aaaaaaaaaaaaaaaa/part-00001.parquet", "left by a killed run")
	r.deliver("tmp/theirs.csv", "not ours")

	r.mustRun(r.csv(items(), twoItems))
	r.mustRun(job(items(), r.wh.LocalFiles(snowflake.Local{Paths: []string{write(t, t.TempDir(), "more.csv", "id,v\n3,c\n")}}, snowflake.InPlaceOptions{})))

	assert.Empty(t, r.sent("^PUT"))
	assert.Equal(t, []string{"1|a", "2|b", "3|c"}, r.query(allItems))
	left, err := r.wh.List(t.Context(), snowflake.Files{From: "@staging"})
	require.NoError(t, err)
	require.Len(t, left, 1)
	assert.Equal(t, "tmp/theirs.csv", left[0].Name)
}

func TestSweepTakesOnlyWhatIsStale(t *testing.T) {
	t.Parallel()
	r := newRig(t, snowflake.Options{Staging: snowflake.Staging{Stage: "@~"}})
	cutoff := time.Date(2026, time.October, 10, 10, 0, 0, 0, time.UTC)
	table, err := items().Resolve()
	require.NoError(t, err)
	var kept []string
	for _, age := range []time.Duration{-365 * 24 * time.Hour, -time.Second, 0, time.Second, 9 * 24 * time.Hour, 365 * 24 * time.Hour} {
		id := warehouse.NewCommitID(cutoff.Add(-age))
		require.NoError(t, r.wh.Prepare(t.Context(), warehouse.PrepareRequest{Work: warehouse.Work{Table: table, Commit: id}, Landing: true}))
		r.put("@~/lading/"+string(id), "part.parquet", "x")
		if age <= 0 {
			kept = append(kept, string(id))
		}
	}
	r.put("@~/lading/notes", "theirs.txt", "x")
	r.put("@~/20200101t000000_aaaaaaaaaaaaaaaa", "theirs.txt", "x")
	r.Statements()

	require.NoError(t, r.wh.Clean(t.Context(), warehouse.CleanRequest{SweepBefore: cutoff}))
	sqlgentest.Golden(t, "sweep", steady(r.sent("")))

	wantFiles, wantTables := []string{"lading/notes/theirs.txt", "20200101t000000_aaaaaaaaaaaaaaaa/theirs.txt"}, []string(nil)
	for _, id := range kept {
		wantFiles, wantTables = append(wantFiles, "lading/"+id+"/part.parquet"), append(wantTables, "|_LADING_LANDING_"+strings.ToUpper(id))
	}
	assert.ElementsMatch(t, wantFiles, r.names(snowflake.Files{From: "@~"}))
	assert.ElementsMatch(t, wantTables, r.query("SHOW TERSE TABLES IN SCHEMA DB.PUBLIC STARTS WITH ''"))
}

func (r rig) names(files snowflake.Files) (names []string) {
	r.t.Helper()
	listed, err := r.wh.List(r.t.Context(), files)
	require.NoError(r.t, err)
	for _, f := range listed {
		names = append(names, f.Name)
	}
	return names
}

func TestHostileSessionsChangeNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t, snowflake.Options{}, "AUTOCOMMIT=false", "TIMEZONE=Pacific%2FKiritimati")
	r.DB.SetMaxOpenConns(1)
	table := warehouse.Table{
		Name: "events", Keys: []string{"id"}, Rule: warehouse.ReplacePeriods, Grain: warehouse.Daily("at"), Columns: columns("id:string at:timestamp"),
	}
	r.mustRun(r.csv(table, "id,at\na,2026-07-01T23:30:00Z\nA,2026-07-02T00:30:00Z\n"))
	r.Inject(fault{Match: "^ALTER SESSION", Before: func(context.Context) {
		assert.Zero(t, r.Usage().Transactions, "the COPY's session went back to the pool inside a transaction")
	}})
	result := r.mustRun(r.csv(table, "id,at\nb,2026-07-02T23:00:00Z\n"))

	assert.EqualValues(t, 1, result.Removed)
	assert.Equal(t, []string{"a|1782948600000000", "b|1783033200000000"}, r.query("SELECT id, DATE_PART(EPOCH_MICROSECOND, at) FROM ~.events ORDER BY 2"))
	table, err := table.Resolve()
	require.NoError(t, err)
	profile, err := r.wh.Profile(t.Context(), warehouse.ProfileRequest{Table: table})
	require.NoError(t, err)
	assert.Equal(t, []time.Time{time.Date(2026, 7, 1, 0, 0, 0, 0, time.UTC), time.Date(2026, 7, 2, 0, 0, 0, 0, time.UTC)}, profile.Periods)
}

func TestKeepCase(t *testing.T) {
	t.Parallel()
	r := newRig(t, snowflake.Options{KeepCase: true})
	table := warehouse.Table{Name: "Items", Keys: []string{"itemId"}, Columns: columns("itemId:int64 digest:string")}
	r.mustRun(r.csv(table, "itemId,digest\n1,a\n"))
	r.mustRun(r.csv(warehouse.Table{Name: "Items", Keys: []string{"itemId"}}, "itemId,digest,extra\n1,b,x\n"))
	assert.Equal(t, []string{"1|b|x"}, r.query(`SELECT "itemId", "digest", "extra" FROM ~."Items"`))

	// Both spellings of one table must share its ledger.
	table.Name, table.Keys, table.Columns = "UPPER", []string{"ID"}, columns("ID:int64 V:string")
	load := r.csv(table, twoItems)
	r.mustRun(load)
	load.Table.Name = "upper"
	assert.Equal(t, 1, r.with(snowflake.Options{}).mustRun(load).FilesSkipped)
}

func TestDescribeTrustsOnlyColumnsThatKeepValues(t *testing.T) {
	t.Parallel()
	r := newRig(t, snowflake.Options{})
	r.query(`CREATE TABLE ~.theirs (a NUMBER(19,0) NOT NULL, b NUMBER, c VARCHAR COLLATE '' DEFAULT 'x', d VARCHAR(10) COLLATE '', e VARCHAR,
		f TIMESTAMP_NTZ(3), g TIMESTAMP_LTZ, h TIME(0), i BINARY(4), j VARIANT, "k" FLOAT)`)
	description, err := r.wh.Describe(t.Context(), warehouse.DescribeRequest{Table: "theirs"})
	require.NoError(t, err)
	var got []string
	for _, c := range description.Columns {
		got = append(got, c.Name+":"+string(c.Type))
	}
	assert.Equal(t, strings.Fields("a:int64 b:decimal(38,0) c:string d: e: f: g:timestamp h: i: j:json k:"), got)
	assert.True(t, description.Columns[0].NotNull && description.Columns[2].HasDefault)
	assert.Contains(t, description.Columns[10].Native, "KeepCase")
}

func TestQueryTagIsOnEveryStatementAndNoneOfTheHosts(t *testing.T) {
	t.Parallel()
	r := newRig(t, snowflake.Options{QueryTag: "nightly 'load'"})
	r.mustRun(r.csv(items(), twoItems))
	r.query(allItems)
	statements := r.Statements()
	for _, s := range statements[:len(statements)-1] {
		if isPiped := s.Inner && (strings.HasPrefix(s.SQL, "DROP") || strings.HasPrefix(s.SQL, "SHOW")); !isPiped {
			assert.Equal(t, "nightly 'load'", s.Tag, s.SQL)
		}
	}
	assert.Empty(t, statements[len(statements)-1].Tag)
}

func TestNarrowRoles(t *testing.T) {
	t.Parallel()
	t.Run("an existing schema is not created", func(t *testing.T) {
		r := newRig(t, snowflake.Options{})
		r.Inject(snowflakeserver.Fault{Match: "^CREATE SCHEMA", Err: snowflakeserver.Denied(), Times: -1})
		assert.EqualValues(t, 2, r.mustRun(r.csv(items(), twoItems)).Inserted)
	})
	t.Run("CreateNothing works once an administrator has run the plan's DDL", func(t *testing.T) {
		r := newRig(t, snowflake.Options{Schema: "vendor", WorkSchema: "work", CreateNothing: true})
		load := r.csv(items(), twoItems)
		refused, err := r.run(load)
		require.ErrorContains(t, err, "run the plan's DDL")
		require.Len(t, refused.Notices, 1, "a schema that is absent holds no leftovers")
		assert.Equal(t, loader.StatusNotRecorded, refused.Notices[0].Kind)
		assert.Empty(t, r.sent("^CREATE"))

		table, err := items().Resolve()
		require.NoError(t, err)
		plan, err := r.wh.Plan(warehouse.PlanRequest{Merge: warehouse.MergeRequest{Work: warehouse.Work{Table: table}}})
		require.NoError(t, err)
		for _, statement := range plan {
			if strings.HasPrefix(statement, "CREATE") {
				execAside(t, r.DB, statement)
			}
		}
		r.Inject(snowflakeserver.Fault{Match: "^(CREATE (SCHEMA|STAGE|TABLE)|ALTER TABLE)", Err: snowflakeserver.Denied(), Times: -1})
		assert.EqualValues(t, 2, r.mustRun(load).Inserted)

		_, err = r.run(r.csv(warehouse.Table{Name: "items", Keys: []string{"id"}}, "id,v,tag\n3,c,x\n"))
		assert.ErrorContains(t, err, `run: ALTER TABLE "DB"."VENDOR"."ITEMS" ADD COLUMN IF NOT EXISTS "TAG" VARCHAR COLLATE ''`)
	})
}

func TestSignIn(t *testing.T) {
	t.Parallel()
	r := newRig(t, snowflake.Options{})
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	der, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(t, err)
	keyText := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})
	host, port, _ := strings.Cut(r.Address(), ":")
	file := write(t, t.TempDir(), "connections.toml", fmt.Sprintf(`[nightly]
account = "standin"
user = "robot@example.com"
host = %q
port = %s
protocol = "http"
role = "loader"
disable_ocsp_checks = true
client_telemetry_enabled = false
private_key_file = %q
`, host, port, write(t, t.TempDir(), "key.p8", string(keyText))))

	signIn := func(config connect.Config) snowflakeserver.Login {
		db, err := connect.Open(config)
		require.NoError(t, err)
		defer db.Close()
		require.NoError(t, db.PingContext(t.Context()))
		return r.Logins()[len(r.Logins())-1]
	}
	assert.Equal(t, "secret", signIn(connect.Config{DSN: secret.New(r.DSN())}).Password)

	login := signIn(connect.Config{DSN: secret.New(r.DSN()), Token: secret.New("a+token/="), Role: "narrow"})
	assert.Equal(t, []string{"PROGRAMMATIC_ACCESS_TOKEN", "a+token/=", "narrow"}, []string{login.Authenticator, login.Token, login.Role})

	login = signIn(connect.Config{DSN: secret.New(r.DSN()), PrivateKey: secret.New(keyText)})
	assert.Equal(t, "SNOWFLAKE_JWT", login.Authenticator)
	assert.Len(t, strings.Split(login.Token, "."), 3)

	login = signIn(connect.Config{Connection: "nightly", ConnectionsFile: file})
	assert.Equal(t, []string{"SNOWFLAKE_JWT", "loader"}, []string{login.Authenticator, login.Role})
}

func TestCountsView(t *testing.T) {
	t.Parallel()
	r := newRig(t, snowflake.Options{})
	table := warehouse.Table{Name: "hiring", Columns: columns("company_id:string day:date by_function:json")}
	r.mustRun(r.csv(table, "company_id,day,by_function\na,2026-10-03,\"{\"\"sales\"\":2,\"\"it\"\":5,\"\"other\"\":\"\"n/a\"\"}\"\nb,2026-10-03,[1]\nc,2026-10-03,\n"))
	require.NoError(t, r.wh.CreateCountsView(t.Context(), sqlgentest.CountsView()))
	sqlgentest.Golden(t, "counts_view", r.sent("VIEW"))
	assert.Equal(t, []string{"a|it|5", "a|other|", "a|sales|2"}, r.query("SELECT company_id, job_function, open_postings FROM ~.hiring_by_function ORDER BY 2"))
}

func TestOptionsAreChecked(t *testing.T) {
	t.Parallel()
	bucket, err := fileblob.OpenBucket(t.TempDir(), nil)
	require.NoError(t, err)
	defer bucket.Close()
	for want, opts := range map[string]snowflake.Options{
		"not a single name":     {WorkSchema: "a.b"},
		"not a location":        {Staging: snowflake.Staging{Stage: "landing"}},
		"create an external":    {Staging: snowflake.Staging{Stage: "s3://bucket/x"}},
		"only that table":       {Staging: snowflake.Staging{Stage: "@%other"}},
		"a Bucket needs":        {Staging: snowflake.Staging{Bucket: bucket}},
		"PartSize needs":        {Staging: snowflake.Staging{PartSize: 1}},
		"PutThreads is 100":     {Staging: snowflake.Staging{PutThreads: 100}},
		"LockTimeout cannot":    {LockTimeout: -1},
		"QueryTag is longer":    {QueryTag: strings.Repeat("x", 2001)},
		"with no key or query":  {Staging: snowflake.Staging{Stage: "azure://a.blob.core.windows.net/c?sig=dummy123"}},
		"a URL must be s3://bu": {Staging: snowflake.Staging{Stage: "s3://id:dummy123@bucket/x"}},
	} {
		opts.Database, opts.Schema = "db", "s"
		_, err := snowflake.New(nil, opts)
		require.ErrorIs(t, err, warehouse.ErrInvalidSpec, want)
		assert.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "dummy123")
	}
	_, err = snowflake.New(nil, snowflake.Options{Schema: "s"})
	assert.ErrorContains(t, err, "set both Database and Schema")
	_, err = offline(t, snowflake.Options{}).State(t.Context(), warehouse.StateRequest{Table: "t"})
	assert.ErrorContains(t, err, "can only show SQL")
}
