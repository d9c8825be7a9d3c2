package feed

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"github.com/lading-go/lading/feed/internal/page"
	"github.com/lading-go/lading/internal/config"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

// documentExcerpt finds what the YAML parser's errors quote that may be a credential: a value in the
// wrong place, one that looks like an alias, and one that was taken for a field's name or a part of it.
var documentExcerpt = regexp.MustCompile(" `[^`]*`" +
	`|(anchor) '.*'|(field) [^;]*( not found in type feed\.O?Auth2?)|(field \w*)[^\w;][^;]*( not found)`)

// ParseAPI reads an API from YAML or JSON, and refuses a field that it does not know. [REST] checks
// the rest, so that the host can first fill in credentials. An error matches [warehouse.ErrInvalidSpec].
func ParseAPI(data []byte) (API, error) {
	api, err := config.Parse[API](data)
	if err != nil {
		text := documentExcerpt.ReplaceAllString(err.Error(), "$1$2$3$4$5")
		text = strings.ReplaceAll(text, "into time.Duration", "into a duration, such as 30s or 24h")
		return API{}, fmt.Errorf("%w: feed: %s", warehouse.ErrInvalidSpec, text)
	}
	return api, nil
}

// These have the fields without the methods.
type (
	plainSince  Since
	plainLimits Limits
)

// MarshalJSON writes the overlap as YAML does, such as "10m0s".
func (s Since) MarshalJSON() ([]byte, error) { return json.Marshal(plainSince(s), durationsAsText()) }

// UnmarshalJSON reads what MarshalJSON writes, and refuses a field that it does not know.
func (s *Since) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, (*plainSince)(s), durationsAsText())
}

// MarshalJSON writes durations as YAML does, such as "1m30s".
func (l Limits) MarshalJSON() ([]byte, error) { return json.Marshal(plainLimits(l), durationsAsText()) }

// UnmarshalJSON reads what MarshalJSON writes, and refuses a field that it does not know.
func (l *Limits) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, (*plainLimits)(l), durationsAsText())
}

func durationsAsText() json.Options {
	return json.JoinOptions(
		json.RejectUnknownMembers(true),
		json.WithMarshalers(json.MarshalFunc(func(d time.Duration) ([]byte, error) { return page.Quote(d.String()), nil })),
		json.WithUnmarshalers(json.UnmarshalFunc(func(value []byte, d *time.Duration) (err error) {
			*d, err = time.ParseDuration(page.Text(value))
			return err
		})),
	)
}

// UnmarshalYAML reads a mapping, or a string that holds JSON.
func (b *Body) UnmarshalYAML(decode func(any) error) error {
	var root yamlNode
	if err := decode(&root); err != nil {
		return err
	}
	if root.Kind == yaml.ScalarNode {
		return b.UnmarshalText([]byte(root.Value))
	}
	text, err := json.Marshal(root)
	if err != nil {
		return fmt.Errorf("line %d: the body must be plain JSON data, with no aliases or repeated names", root.Line)
	}
	return b.UnmarshalText(text)
}

// UnmarshalJSON reads an object, or a string that holds one.
func (b *Body) UnmarshalJSON(data []byte) error {
	if value := jsontext.Value(data); value.Kind() != 'n' {
		return b.UnmarshalText([]byte(page.Text(value)))
	}
	return nil
}

// UnmarshalYAML reads a list, or one value.
func (l *List) UnmarshalYAML(decode func(any) error) error { return oneOrMore(decode, (*[]string)(l)) }

// UnmarshalJSON does the same.
func (l *List) UnmarshalJSON(data []byte) (err error) {
	*l, err = config.Parse[List](data)
	return err
}

// UnmarshalYAML reads a list, or one value.
func (v *SecretList) UnmarshalYAML(decode func(any) error) error {
	return oneOrMore(decode, (*[]secret.Text)(v))
}

// UnmarshalJSON does the same.
func (v *SecretList) UnmarshalJSON(data []byte) (err error) {
	*v, err = config.Parse[SecretList](data)
	return err
}

func oneOrMore[T string | secret.Text](decode func(any) error, list *[]T) error {
	if one := make([]T, 1); decode(&one[0]) == nil {
		*list = one
		return nil
	}
	return decode(list)
}

// A yamlNode writes itself as JSON straight from the document's text. Going by way of Go values would
// round long numbers and turn dates into timestamps.
type yamlNode struct{ *yaml.Node }

func (n *yamlNode) UnmarshalYAML(node *yaml.Node) error {
	n.Node = node
	return nil
}

func (n yamlNode) MarshalJSONTo(out *jsontext.Encoder) error {
	begin, end := jsontext.BeginObject, jsontext.EndObject
	switch tag := n.ShortTag(); {
	case n.Kind == yaml.MappingNode:
	case n.Kind == yaml.SequenceNode:
		begin, end = jsontext.BeginArray, jsontext.EndArray
	case n.Kind != yaml.ScalarNode:
		return errors.New("not plain data")
	case tag == "!!null":
		return out.WriteToken(jsontext.Null)
	case tag == "!!bool":
		return out.WriteToken(jsontext.Bool(strings.EqualFold(n.Value, "true")))
	case tag != "!!str" && jsontext.Value(n.Value).IsValid():
		return out.WriteValue(jsontext.Value(n.Value))
	default:
		return out.WriteToken(jsontext.String(n.Value))
	}
	err := out.WriteToken(begin)
	for _, child := range n.Content {
		err = cmp.Or(err, yamlNode{child}.MarshalJSONTo(out))
	}
	return cmp.Or(err, out.WriteToken(end))
}
