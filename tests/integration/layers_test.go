package integration

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/lading-go/lading/"

// Each rule covers the packages that its pattern matches, and all that they import in turn.
func TestImportsPointDown(t *testing.T) {
	const (
		own     = "^(loader|feed|manifest|duckdb|snowflake|bigquery)(/|$)"
		drivers = "duckdb-go|gosnowflake|cloud.google.com/go/bigquery"
	)
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...").Output()
	require.NoError(t, err)
	listing := strings.ReplaceAll(string(out), module, "")

	for _, rule := range []struct{ packages, except, banned, allowed string }{
		{packages: `^(warehouse|secret)$`, banned: own + `|^[^/]*\.`}, // the standard library, and helpers that keep to it
		{packages: `^internal/`, except: `^internal/(standin/|sqlgen/sqlgentest$)`, banned: own + "|" + drivers},
		{packages: `^loader(/|$)`, except: `^loader/jobs`, banned: own + "|" + drivers, allowed: `^loader/`},
		{packages: `^loader/jobs`, banned: own + "|" + drivers, allowed: `^(loader|feed|manifest)(/|$)`},
		{packages: `^(feed|manifest)(/|$)`, banned: own + "|" + drivers, allowed: `^(feed|manifest)/`},
		{packages: `^duckdb(/|$)`, banned: own + "|" + drivers, allowed: `duckdb`},
		{packages: `^snowflake(/|$)`, except: `/connect$`, banned: own + "|" + drivers, allowed: `^snowflake/internal/|^manifest$`},
		{packages: `^snowflake/connect$`, banned: own + "|" + drivers, allowed: `gosnowflake/v2`},
		{packages: `^bigquery(/|$)`, banned: own + "|" + drivers, allowed: `bigquery`},
		{packages: `.`, except: `^internal/standin/`, banned: `^internal/standin/`},
	} {
		packages, except, banned, allowed := matcher(rule.packages), matcher(rule.except), matcher(rule.banned), matcher(rule.allowed)
		covered := 0
		for line := range strings.Lines(listing) {
			fields := strings.Fields(line)
			if !packages(fields[0]) || except(fields[0]) {
				continue
			}
			covered++
			for _, dependency := range fields[1:] {
				assert.False(t, banned(dependency) && !allowed(dependency), "%s depends on %s", fields[0], dependency)
			}
		}
		assert.NotZero(t, covered, "no package matches %s", rule.packages)
	}
}

func TestOnlyDuckDBNeedsCgo(t *testing.T) {
	list := func(cgo string, packages ...string) (string, error) {
		command := exec.Command("go", append([]string{"list", "-deps", "-f", "{{if and .CgoFiles (not .Standard)}}{{.ImportPath}}{{end}}"}, packages...)...)
		command.Dir, command.Env = "../..", append(os.Environ(), "CGO_ENABLED="+cgo)
		out, err := command.Output()
		return string(out), err
	}
	out, err := list("1", "./warehouse/...", "./loader/...", "./feed/...", "./manifest", "./snowflake", "./bigquery")
	require.NoError(t, err)
	assert.Empty(t, out)

	_, err = list("0", "./snowflake/connect") // the driver uses cgo only where it is there
	require.NoError(t, err)

	out, err = list("1", "./duckdb")
	require.NoError(t, err)
	assert.Contains(t, out, "duckdb")
}

// matcher compiles a pattern. The empty one matches nothing.
func matcher(pattern string) func(string) bool {
	compiled := regexp.MustCompile(pattern)
	return func(path string) bool { return pattern != "" && compiled.MatchString(path) }
}
