// Package series reads what file names say about order. A series is files whose names differ only in
// numbers or dates.
package series

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	compressions = strings.Fields(".gz .gzip .zst .zstd .bz2")
	backups      = strings.Fields(".bak .old .orig")
	putAways     = append(strings.Fields(".done .processed .loaded"), backups...)

	copyMark = regexp.MustCompile(`(?i)( ?\(\d+\)| - copy| copy( \d+)?|[-_]copy)((?:\.[a-z]+)?$|/)`)
	packed   = regexp.MustCompile(`(?i)\.(zip|tgz|tbz2|tzst|tar(\.gz|\.bz2|\.zst)?)/`)
	digits   = regexp.MustCompile(`\d+`)
)

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// trimExtension takes off the last one, if it is listed.
func trimExtension(id string, listed []string) string {
	if extension := path.Ext(id); slices.Contains(listed, strings.ToLower(extension)) {
		return strings.TrimSuffix(id, extension)
	}
	return id
}

// isArchive reports whether a folder is one that loaded files are put away in.
func isArchive(folder string) bool {
	return slices.Contains([]string{
		"archive", "archived", "archives", "processed", "done", "loaded", "imported", "ingested", "completed", "old", "backup", "backups", "bak", "history",
	}, strings.ToLower(strings.Trim(folder, "_.")))
}

// Home returns an id as it was before its file was put away or compressed.
func Home(id string) string {
	if strings.Contains(path.Dir(id), ".") {
		id = packed.ReplaceAllString(id, "/")
	}
	elements := strings.Split(trimExtension(trimExtension(id, compressions), putAways), "/")
	base := elements[len(elements)-1]
	return strings.Join(append(slices.DeleteFunc(elements[:len(elements)-1], isArchive), base), "/")
}

// Name returns what stays of an id when its file is moved: the last element, after any numbered
// folders right above it.
func Name(id string) string {
	elements := strings.Split(Home(id), "/")
	first := len(elements) - 1
	for first > 0 && !hasDigit(elements[len(elements)-1]) && hasDigit(elements[first-1]) {
		first--
	}
	return strings.Join(elements[first:], "/")
}

// SameName reports whether two ids could be one file's, moved or compressed. Folders that differ only
// in their numbers hold different files.
func SameName(a, b string) bool {
	x, y := strings.Split(Home(a), "/"), strings.Split(Home(b), "/")
	for n := 1; n <= min(len(x), len(y)); n++ {
		if p, q := x[len(x)-n], y[len(y)-n]; p != q {
			return n > 1 && digits.ReplaceAllString(p, "#") != digits.ReplaceAllString(q, "#")
		}
	}
	return true
}

// Duplicates reports whether one id is what a browser or a file manager calls a copy of the other.
func Duplicates(a, b string) bool {
	original := func(id string) string { return copyMark.ReplaceAllString(Home(id), "$3") }
	return original(a) == original(b)
}

// Beside reports whether two files lie in one folder, or one of them below the other's.
func Beside(a, b string) bool {
	x, y := path.Dir(Home(a))+"/", path.Dir(Home(b))+"/"
	return x == "./" || y == "./" || strings.HasPrefix(x, y) || strings.HasPrefix(y, x)
}
