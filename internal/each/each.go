// Package each has the operations on lists that package slices lacks.
package each

import (
	"slices"
	"strings"
)

// Map returns what a function makes of each item, or nil if there are none.
func Map[T, R any](items []T, convert func(T) R) []R {
	results := slices.Grow([]R(nil), len(items))
	for _, item := range items {
		results = append(results, convert(item))
	}
	return results
}

// Join spells each item, and puts a separator between them.
func Join[T any](items []T, separator string, spell func(T) string) string {
	return strings.Join(Map(items, spell), separator)
}

// Filter returns a new list of the items that are wanted, or nil if there are none.
func Filter[T any](items []T, wanted func(T) bool) (kept []T) {
	for _, item := range items {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
