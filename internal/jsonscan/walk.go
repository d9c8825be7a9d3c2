package jsonscan

import "github.com/lading-go/lading/internal/fieldpath"

// Compact appends a valid value without the space between its tokens.
func Compact(dst, value []byte) []byte {
	start := 0
	for i := 0; i < len(value); {
		switch c := value[i]; {
		case c == '"':
			i, _, _ = String(value, i)
		case c <= ' ':
			dst = append(dst, value[start:i]...)
			i = SkipSpace(value, i)
			start = i
		default:
			i++
		}
	}
	return append(dst, value[start:]...)
}

// Select returns what a step picks from a valid value, or nil if it leads nowhere.
func (s *Scanner) Select(value []byte, step fieldpath.Step) []byte {
	if step.IsIndex && value[0] != '[' || !step.IsIndex && value[0] != '{' {
		return nil
	}
	for n, i := 0, SkipSpace(value, 1); i < len(value)-1; n++ {
		found := n == step.Index
		if !step.IsIndex {
			end, escaped, _ := String(value, i)
			name := value[i+1 : end-1]
			if escaped {
				name = Unquote(nil, value[i:end])
			}
			found = string(name) == step.Name
			i = SkipSpace(value, SkipSpace(value, end)+1)
		}
		end, _ := s.Value(value, i)
		if found {
			return value[i:end]
		}
		i = SkipSpace(value, SkipSpace(value, end)+1)
	}
	return nil
}

// Extent returns where the object, array or string at text[i] ends, going by brackets and quotes
// alone, or -1 if the text ends first. It finds records quickly, for others to check in parallel.
func Extent(text []byte, i int) int {
	for depth := 0; i < len(text); i++ {
		switch text[i] {
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		case '"':
			for i = special(text, i+1); i < len(text) && text[i] != '"'; i = special(text, i+1) {
				if text[i] == '\\' {
					i++
				}
			}
			if depth == 0 && i < len(text) {
				return i + 1
			}
		}
	}
	return -1
}

// Elements appends those of a valid array.
func (s *Scanner) Elements(list [][]byte, array []byte) [][]byte {
	for i := SkipSpace(array, 1); i < len(array)-1; {
		end, _ := s.Value(array, i)
		list, i = append(list, array[i:end]), SkipSpace(array, SkipSpace(array, end)+1)
	}
	return list
}
