package series

import (
	"cmp"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	stamp           = regexp.MustCompile(`^(?:\.\d{1,3}|\d{1,3}\.|[-_.: TZ]*(?:\d[-_.: TZ]*){6,})$`)
	digitsOn        = regexp.MustCompile(`\d[\dTZ]*`)
	numberedFolders = regexp.MustCompile(`(?:^|/)\d[\d_/-]*$`)
)

// Stamped reports whether an id is what another becomes when its file is rotated: its name with a date
// or a log's number added, or its name in a dated folder of an archive.
func Stamped(id, original string) bool {
	long, short := path.Base(id), path.Base(original)
	if long[0] != short[0] && !isNumber(long) {
		return false
	}
	dir, long := path.Split(Home(id))
	from, short := path.Split(Home(original))
	if long == short {
		return dir != from && isPutAway(id) && path.Clean(numberedFolders.ReplaceAllString(dir, "")) == path.Clean(from)
	}
	n := 0
	for n < min(len(long), len(short)) && long[n] == short[n] {
		n++
	}
	added, ok := strings.CutSuffix(long[n:], short[n:])
	return ok && stamp.MatchString(added) && (dir == from || isPutAway(id) && strings.HasPrefix(from, dir))
}

func isPutAway(id string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(id), "/"), isArchive)
}

// IsBackup reports whether a name is one that an editor gives to what a file was before.
func IsBackup(id string) bool { return trimExtension(id, backups) != id }

// IsCompressed reports whether a name says that its file is.
func IsCompressed(id string) bool { return trimExtension(id, compressions) != id }

// Replaces reports whether a file has taken the name of another, which was put away or compressed, or is
// one without a number sent again.
func (s *Set) Replaces(id, old string) bool {
	x, _ := s.add(id)
	y, _ := s.add(old)
	if x.home == y.home {
		return len(old) > len(id)
	}
	return x.restates != "" && x.restates == y.home || y.putAway && !x.putAway && !x.isDated() && Stamped(old, id)
}

// Replaced yields the index of each id that has taken another's name, with the other's.
func (s *Set) Replaced(ids []string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		names, byHome, byLetters := make([]*name, len(ids)), map[string][]int{}, map[string][]int{}
		letters := func(n *name) string {
			return strings.Join(word.FindAllString(digitsOn.ReplaceAllString(path.Base(n.home), ""), -1), "")
		}
		for i, id := range ids {
			if names[i], _ = s.add(id); id != "" {
				byHome[names[i].home] = append(byHome[names[i].home], i)
			}
			if names[i].putAway {
				byLetters[letters(names[i])] = append(byLetters[letters(names[i])], i)
			}
		}
		for i, n := range names {
			older := slices.Concat(byHome[n.home], byHome[n.restates])
			if len(byLetters) > 0 && n.id != "" && !n.putAway && !n.isDated() {
				older = append(older, byLetters[letters(n)]...)
			}
			for _, j := range older {
				if s.Replaces(n.id, ids[j]) && !yield(i, j) {
					return
				}
			}
		}
	}
}

// SortReplaced moves each item behind those that it replaces. An empty id stays where it is.
func SortReplaced[T any](s *Set, items []T, id func(T) string) {
	ids, order, places := make([]string, len(items)), make([]int, len(items)), make([]int, len(items))
	for i, item := range items {
		ids[i], order[i], places[i] = id(item), i, 2*i
	}
	for i, j := range s.Replaced(ids) {
		places[i] = max(places[i], 2*j+1)
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(places[i], places[j]) })
	unsorted := slices.Clone(items)
	for i, from := range order {
		items[i] = unsorted[from]
	}
}
