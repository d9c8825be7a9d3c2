package form

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lading-go/lading/internal/config"
)

// Aliases let a short document stand for a huge or an endless one.
const (
	mostValues = 1_000_000
	mostDepth  = 100
)

// A reader copies a document while it compares it with the types. The copy has no aliases, has its
// variables filled in, and decodes without error unless a mistake was noted.
type reader struct {
	Names
	*Mistakes
	values   int // visited so far
	unfilled int // variables that had no value
}

// A place is where in a document a value stands.
type place struct {
	name   string // of the setting
	depth  int
	secret bool // it goes into a request, so it may hold a credential
}

func (p place) inside(name string) place { return place{name, p.depth + 1, p.secret} }

var (
	syntaxError = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)
	anchorName  = regexp.MustCompile(`(anchor) '.*'`) // a credential may start with a star
	plainName   = regexp.MustCompile(`^[\pL_ .-]{1,40}$`)
)

func (r *reader) document(data []byte) *yaml.Node {
	document, err := config.Parse[yaml.Node](data)
	if err == nil {
		return r.value(document.Content[0], fileType, place{name: "the file"})
	}
	start := syntaxError.FindStringSubmatch(err.Error())
	text := anchorName.ReplaceAllString(strings.TrimPrefix(err.Error(), start[0]), "$1")
	line, _ := strconv.Atoi(start[1])
	switch { // for these the parser gives the line before the start of the list or mapping
	case strings.Contains(text, "expected ','"):
		line, text = line+1, text+"; within brackets or braces, a value with ${…} or ? needs quotes"
	case strings.Contains(text, "expected key"), strings.Contains(text, "expected '-'"):
		line, text = line+1, text+"; check the indentation and the quotes from here on"
	}
	r.Add(max(line, 1), "%s", text)
	return nil
}

// visit follows an alias. It returns nil once the document has grown too large.
func (r *reader) visit(n *yaml.Node, at place) *yaml.Node {
	if r.values++; r.values <= mostValues && at.depth > mostDepth || r.values == mostValues+1 {
		r.values = mostValues + 1
		r.Add(n.Line, "with its aliases written out, the file has more than %d values or %d levels", mostValues, mostDepth)
	}
	switch {
	case r.values > mostValues:
		return nil
	case n.Kind == yaml.AliasNode:
		return n.Alias
	}
	return n
}

// value returns the copy of a node, or nil if it is wrong.
func (r *reader) value(n *yaml.Node, t reflect.Type, at place) *yaml.Node {
	at.secret = at.secret || t == authType || t == fixedType || t == bodyType
	switch n, t = r.visit(n, at), written(t); {
	case n == nil || isNull(n):
		return n
	case t == bodyType:
		return r.body(n, at)
	case t.Kind() == reflect.Pointer:
		return r.value(n, t.Elem(), at)
	case t.Kind() == reflect.Slice:
		return r.sequence(n, t.Elem(), at)
	case t.Kind() == reflect.Map || t.Kind() == reflect.Struct && t != timeType:
		return r.mapping(n, t, at)
	}
	return r.scalar(n, t, at)
}

// sequence also takes one text alone. Among texts, NULL is one more.
func (r *reader) sequence(n *yaml.Node, of reflect.Type, at place) *yaml.Node {
	all, ofText := n.Content, written(of).Kind() == reflect.String
	if n.Kind == yaml.ScalarNode && ofText {
		all = []*yaml.Node{n}
	} else if n.Kind != yaml.SequenceNode {
		r.Add(n.Line, "%s must be a list", at.name)
		return nil
	}
	list := &yaml.Node{Kind: yaml.SequenceNode, Line: n.Line}
	for _, item := range all {
		if isNull(item) && !ofText {
			r.Add(item.Line, "an entry of %s is empty", at.name)
			continue
		} else if isNull(item) {
			item = newText(item.Line, item.Value)
		}
		if item = r.value(item, of, at.inside("an entry of "+at.name)); item != nil {
			list.Content = append(list.Content, item)
		}
	}
	return list
}

func (r *reader) mapping(n *yaml.Node, t reflect.Type, at place) *yaml.Node {
	if n.Kind != yaml.MappingNode {
		r.Add(n.Line, "%s must be a mapping, as in {%s: …}", at.name, firstSetting(t))
		return nil
	}
	mapping := newMapping(n.Line)
	for key, value := range entries(r.flattened(n, at)) {
		inner, of := at.inside(key.Value), reflect.Type(nil)
		switch {
		case t == fileType && (key.Value == "$schema" || strings.HasPrefix(key.Value, "x-")):
			continue
		case t.Kind() == reflect.Map && at.secret:
			inner.name, of = "a value of "+at.name, t.Elem()
		case t.Kind() == reflect.Map:
			of = t.Elem()
		default:
			inner.secret = inner.secret || t == apiType && key.Value == "url"
			if of = settingsOf(t)[key.Value]; of == nil {
				r.unknown(key, t, at)
				continue
			}
		}
		if isBlank(value) && t != fileType {
			r.blank(key, inner)
		} else if value = r.value(value, of, inner); value != nil {
			mapping.Content = append(mapping.Content, key, value)
		}
	}
	return mapping
}

// blank notes a name with nothing after it. YAML reads that as null, which would drop the setting in silence.
func (r *reader) blank(key *yaml.Node, at place) {
	if strings.Contains(key.Value, ":") {
		r.Add(key.Line, "a colon needs a space after it")
	} else {
		r.Add(key.Line, "%s is empty; give it a value, leave it out, or write null to take a default away", at.name)
	}
}

func firstSetting(t reflect.Type) string {
	if t.Kind() == reflect.Map {
		return "NAME"
	}
	name, _, _ := strings.Cut(t.Field(0).Tag.Get("yaml"), ",")
	return name
}

// flattened returns a mapping with its merge keys (<<) worked in, and with each key once, as text.
func (r *reader) flattened(n *yaml.Node, at place) *yaml.Node {
	flat, lines := newMapping(n.Line), map[string]int{}
	var merged []*yaml.Node
	for key, value := range entries(n) {
		switch {
		case key.ShortTag() == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.ShortTag() == "!!merge":
			merged = append(merged, value)
		case key.Kind != yaml.ScalarNode:
			r.Add(key.Line, "a name in %s is not plain text", at.name)
		case lines[key.Value] > 0:
			r.Add(key.Line, "this setting of %s is already on line %d", at.name, lines[key.Value])
		default:
			flat.Content, lines[key.Value] = append(flat.Content, newText(key.Line, key.Value), value), key.Line
		}
	}
	for _, other := range merged {
		if other = r.visit(other, at); other == nil {
			break
		} else if !isMapping(other) {
			r.Add(n.Line, "<< needs a mapping")
		}
		for key, value := range entries(r.flattened(other, at.inside(at.name))) {
			if lines[key.Value] == 0 {
				flat.Content, lines[key.Value] = append(flat.Content, key, value), key.Line
			}
		}
	}
	return flat
}

// unknown quotes a name only if it cannot be a credential that has lost its colon or its place.
func (r *reader) unknown(key *yaml.Node, t reflect.Type, at place) {
	valid, name := slices.Collect(maps.Keys(settingsOf(t))), "a setting that is not known"
	if nearest(key.Value, valid) != "" || !at.secret && plainName.MatchString(key.Value) && !strings.Contains(key.Value, " ") {
		name = "the unknown setting " + key.Value
	}
	advice := Suggest(key.Value, valid)
	if home := homeOf(key.Value, t); home != "" {
		name, advice = "the unknown setting "+key.Value, "it belongs "+home
	}
	r.Add(key.Line, "%s has %s; %s", at.name, name, advice)
}

// homeOf says where in a job a setting belongs that stands one level too high or too low.
func homeOf(name string, found reflect.Type) string {
	job := reflect.TypeFor[Job]()
	sections := settingsOf(job)
	if found != job && !slices.Contains(slices.Collect(maps.Values(sections)), found) {
		return ""
	}
	if sections[name] != nil {
		return "to the job itself"
	}
	for _, section := range []string{"table", "source", "checks", "format", "options"} {
		if settingsOf(sections[section])[name] != nil {
			return "under " + section
		}
	}
	return ""
}

// body copies a request's JSON: a mapping of any shape, or its text.
func (r *reader) body(n *yaml.Node, at place) *yaml.Node {
	if n.Kind == yaml.ScalarNode {
		return newText(n.Line, r.fill(n, at, inJSON))
	}
	return r.data(n, at)
}

func (r *reader) data(n *yaml.Node, at place) *yaml.Node {
	if n = r.visit(n, at); n == nil {
		return newText(0, "")
	}
	if n.Kind == yaml.MappingNode {
		n = r.flattened(n, at)
	}
	for key, value := range entries(n) {
		if isBlank(value) && strings.Contains(key.Value, ":") {
			r.blank(key, at)
		}
	}
	data := *n
	if data.Content = nil; n.ShortTag() == "!!str" {
		data.Value = r.fill(n, at, asItIs)
	}
	for _, child := range n.Content {
		data.Content = append(data.Content, r.data(child, at.inside(at.name)))
	}
	return &data
}
