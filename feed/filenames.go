package feed

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// isLitter spots what editors, browsers, file managers, Spark and DuckDB leave beside data.
func isLitter(name string) bool {
	lower := strings.ToLower(name)
	isMarker := strings.HasPrefix(name, "_") && name != lower && name == strings.ToUpper(name) && !strings.ContainsAny(name, ".=")
	return isMarker || strings.HasSuffix(name, "~") || lower == "thumbs.db" || lower == "desktop.ini" ||
		slices.ContainsFunc([]string{
			".", "~$", "_success", "_temporary", "_started", "_committed", "_metadata", "_common_metadata", "_spark_metadata", "_delta_log", "_manifest",
		}, func(prefix string) bool { return strings.HasPrefix(lower, prefix) }) ||
		slices.Contains([]string{
			".lock", ".tmp", ".swp", ".crc", ".part", ".partial", ".filepart", ".crdownload", ".done", ".duckdb", ".wal",
		}, path.Ext(lower))
}

// wanted reports whether a glob's match is free of litter, but for what a part such as *.tmp asks for.
func wanted(glob, match string) bool {
	for name := range strings.SplitSeq(match, "/") {
		asks := func(part string) bool { return isLitter(part) && doublestar.MatchUnvalidated(part, name) }
		if isLitter(name) && !slices.ContainsFunc(strings.Split(glob, "/"), asks) {
			return false
		}
	}
	return true
}

// natural orders runs of digits by their value, and all else by its bytes.
func natural(a, b string) int {
	isDigit := func(r rune) bool { return '0' <= r && r <= '9' }
	x, y := a, b
	if folder, _ := path.Split(a); strings.HasPrefix(b, folder) {
		x, y = a[len(folder):], b[len(folder):]
	}
	for x != "" && y != "" {
		m, n := x[:1], y[:1]
		restX, restY := strings.TrimLeftFunc(x, isDigit), strings.TrimLeftFunc(y, isDigit)
		if len(restX) < len(x) && len(restY) < len(y) {
			m, n = strings.TrimLeft(x[:len(x)-len(restX)], "0"), strings.TrimLeft(y[:len(y)-len(restY)], "0")
		} else {
			restX, restY = x[1:], y[1:]
		}
		if order := cmp.Or(len(m)-len(n), strings.Compare(m, n)); order != 0 {
			return order
		}
		x, y = restX, restY
	}
	return cmp.Or(len(x)-len(y), strings.Compare(a, b))
}
