package names

import "slices"

// fewNames is how many are sooner searched in turn than put in a map.
const fewNames = 32

// An Index finds the names that match a key. The zero Index is empty and ready.
type Index struct {
	first         []numberedKey
	folded, snake map[string][]int // the rest
}

type numberedKey struct {
	Key
	n int
}

// Add files a key under a number.
func (x *Index) Add(key Key, n int) {
	if len(x.first) < fewNames {
		x.first = append(slices.Grow(x.first, fewNames-len(x.first)), numberedKey{key, n})
		return
	}
	if x.snake == nil {
		x.folded, x.snake = map[string][]int{}, map[string][]int{}
	}
	x.snake[key.snake] = append(x.snake[key.snake], n)
	if key.folded != "" {
		x.folded[key.folded] = append(x.folded[key.folded], n)
	}
}

// Lookup returns, in order, the numbers of the keys that match.
func (x *Index) Lookup(key Key) []int {
	found := slices.Concat(x.snake[key.snake], x.folded[key.folded])
	for _, other := range x.first {
		if key.Matches(other.Key) {
			found = append(found, other.n)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
