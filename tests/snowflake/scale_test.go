package snowflake_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/internal/standin/snowflakeserver"
	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/snowflake"
	"github.com/lading-go/lading/snowflake/connect"
	"github.com/lading-go/lading/warehouse"
)

// These variables turn the test binary into a process that only loads, so that its memory can be
// told from the stand-in's.
const (
	childDSN         = "LADING_CHILD_DSN"
	childCommitFiles = "LADING_CHILD_COMMIT_FILES"
)

// TestInPlaceManyFiles loads 3,000 files, or as many thousands as LADING_THOUSANDS_OF_FILES says, and
// logs the peak memory of the process that loads them.
func TestInPlaceManyFiles(t *testing.T) {
	t.Parallel()
	thousands, err := strconv.Atoi(cmp.Or(os.Getenv("LADING_THOUSANDS_OF_FILES"), "3"))
	require.NoError(t, err)
	r := bucketRig(t)
	for folder := range thousands {
		for i := range 1000 {
			write(t, r.BucketDir(bucketURL), fmt.Sprintf("%03d/%03d.csv", folder, i), fmt.Sprintf("id\n%d%03d\n", folder, i))
		}
	}
	self, err := os.Executable()
	require.NoError(t, err)
	child := exec.CommandContext(t.Context(), self)
	child.Env = append(os.Environ(), childDSN+"="+r.DSN(), fmt.Sprint(childCommitFiles, "=", min(thousands-1, 10)*1000))
	report, err := child.CombinedOutput()
	require.NoError(t, err, "%s", report)
	t.Logf("%s", report)

	assert.Equal(t, []string{fmt.Sprint(thousands*1000, "|", thousands*1000)}, r.query("SELECT COUNT(*), COUNT(DISTINCT id) FROM ~.many"))
	assert.Equal(t, []string{fmt.Sprint(thousands*1000, "|true")}, r.query("SELECT COUNT(DISTINCT file_id), MAX(commit_number) > 1 FROM ~._lading_files"))
	assert.Equal(t, slices.Repeat([]int{1000}, thousands), filesPerCopy(r.sent("^COPY INTO \\S+_SCAN_")))
}

// loadManyFiles is the child process of TestInPlaceManyFiles.
func loadManyFiles(dsn string) {
	before := peakMemory()
	db, err := connect.Open(connect.Config{DSN: secret.New(dsn)})
	must(err)
	defer db.Close()
	wh, err := snowflake.New(db, snowflake.Options{Database: snowflakeserver.Database, Schema: "public"})
	must(err)
	load := job(warehouse.Table{Name: "many", Columns: columns("id:int64")}, wh.InPlace(snowflake.Files{From: "@staging"}, snowflake.InPlaceOptions{}))
	load.Options.CommitFiles, err = strconv.Atoi(os.Getenv(childCommitFiles))
	must(err)
	result, err := loader.Run(context.Background(), wh, load)
	must(err)
	fmt.Printf("%d files in %d commits; peak resident memory: %s before the load, %s after", result.Files, result.Commits, before, peakMemory())
}

func peakMemory() string {
	status, _ := os.ReadFile("/proc/self/status")
	if peak := regexp.MustCompile(`VmHWM:\s*(.*)`).FindSubmatch(status); peak != nil {
		return string(peak[1])
	}
	return "known only on Linux"
}

func TestALongListingIsSortedAndHoldsNoConnection(t *testing.T) {
	t.Parallel()
	const files, name = 2500, "exports/%06d.csv.gz"
	r := newRig(t, snowflake.Options{})
	listing := make([][]string, files)
	for i := range listing {
		listing[i] = []string{fmt.Sprintf(name, i*7919%files)} // in no order
	}
	r.Inject(fault{Match: "^LIST", Columns: []string{"name"}, Rows: listing})

	seen := 0
	for batch, err := range r.wh.InPlace(snowflake.Files{From: "@~/exports"}, snowflake.InPlaceOptions{}).Read(t.Context(), "") {
		require.NoError(t, err)
		assert.Zero(t, r.DB.Stats().InUse)
		for _, f := range batch.Files {
			require.Equal(t, "@~/"+fmt.Sprintf(name, seen), f.ID)
			seen++
		}
	}
	assert.Equal(t, files, seen)
}
