package loader

import (
	"maps"
	"slices"
)

// distinct returns what some lists hold, in order and without repeats.
func distinct(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// overlaid returns a new map, which is never nil, with the entries of both.
func overlaid[M ~map[string]V, V any](under, over M) M {
	both := M{}
	maps.Copy(both, under)
	maps.Copy(both, over)
	return both
}
