// Package secret holds text that must never reach a log: a credential, or an address, header or
// parameter that may contain one.
//
// A string cannot do that job. Package fmt calls no method of a value in an unexported field, and
// prints its strings as they are. A [Text] has none for it to find.
package secret

import (
	"errors"
	"fmt"
	"unique"
)

// Placeholder is what a [Text] prints as.
const Placeholder = "[hidden]"

// A Text is a string that prints, logs and marshals to JSON as [Placeholder]. It is read from YAML or
// JSON as a string, and only YAML writes it out again.
//
// The zero Text is empty, and == compares the content.
type Text struct{ handle unique.Handle[string] }

// New hides a value.
func New[T ~string | ~[]byte](value T) Text {
	if len(value) == 0 {
		return Text{}
	}
	return Text{unique.Make(string(value))}
}

// Map hides the values of a map. Its names stay readable.
func Map(values map[string]string) map[string]Text {
	if values == nil {
		return nil
	}
	hidden := make(map[string]Text, len(values))
	for name, value := range values {
		hidden[name] = New(value)
	}
	return hidden
}

// List hides each of its values.
func List(values ...string) (hidden []Text) {
	for _, value := range values {
		hidden = append(hidden, New(value))
	}
	return hidden
}

// Reveal returns the content.
func (t Text) Reveal() string {
	if t.IsZero() {
		return ""
	}
	return t.handle.Value()
}

// IsZero reports whether the text is empty.
func (t Text) IsZero() bool { return t == Text{} }

// Format prints what MarshalText returns, whatever the verb.
func (t Text) Format(f fmt.State, _ rune) {
	text, _ := t.MarshalText()
	_, _ = f.Write(text)
}

// MarshalText returns [Placeholder], or nothing if the text is empty.
func (t Text) MarshalText() ([]byte, error) {
	if t.IsZero() {
		return nil, nil
	}
	return []byte(Placeholder), nil
}

// UnmarshalText refuses [Placeholder], so that a logged copy is not taken for the real settings.
func (t *Text) UnmarshalText(text []byte) error {
	if string(text) == Placeholder {
		return errors.New(Placeholder + " stands where a value was left out; settings keep their secrets only in YAML")
	}
	*t = New(text)
	return nil
}

// MarshalYAML writes the content, so that settings can be stored.
func (t Text) MarshalYAML() (any, error) { return t.Reveal(), nil }

// UnmarshalYAML reads what a string would.
func (t *Text) UnmarshalYAML(decode func(any) error) error {
	var text string
	if err := decode(&text); err != nil {
		return err
	}
	return t.UnmarshalText([]byte(text))
}
