// Package printing prints a value in every way that a host might, for tests that look for a secret.
package printing

import (
	"encoding/hex"
	"fmt"
	"log/slog"
	"strings"
)

// Everywhere returns what each verb of fmt and each handler of slog make of a value: alone, behind a
// pointer, in a slice, in a map, and in an exported and an unexported field.
func Everywhere[T any](value T) string {
	var out strings.Builder
	text, json := slog.New(slog.NewTextHandler(&out, nil)), slog.New(slog.NewJSONHandler(&out, nil))
	for _, held := range []any{
		value, &value, []T{value}, map[string]T{"a": value}, struct{ Field T }{value},
		struct{ field T }{value}, struct{ field *T }{&value}, &struct{ fields []any }{[]any{value}},
	} {
		for verb := range strings.FieldsSeq("%v %+v %#v %s %q %x %d %t %c %U %10.3f %p %w") {
			fmt.Fprintf(&out, verb, held)
		}
		text.Info("printed", "value", held)
		json.Info("printed", "value", held)
	}
	return out.String()
}

// Shows reports whether a printout has the secret as text, in hex or as a list of bytes.
func Shows(printout, secret string) bool {
	return strings.Contains(printout, secret) || strings.Contains(printout, hex.EncodeToString([]byte(secret))) ||
		strings.Contains(printout, strings.Trim(fmt.Sprintf("%d", []byte(secret)), "[]"))
}
