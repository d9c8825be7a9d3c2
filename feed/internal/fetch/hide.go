package fetch

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lading-go/lading/secret"
)

// fence surrounds the name of a secret in a stored position. No address and no JSON text holds it.
const fence = "\x1a"

// authIn returns the name of the [Credentials] value that a pair of a query carries, or "".
func (s Secrets) authIn(pair string) string {
	name, value := splitPair(pair)
	if len(value) < distinctLength && name != s.keyName && !isSecretName(name) {
		return ""
	}
	for _, c := range s.credentials {
		if c.value == value && strings.HasPrefix(c.name, "auth.") && !strings.Contains(c.name, ":") {
			return c.name
		}
	}
	return ""
}

// occurIn reports whether an address holds a credential, even within another address in its query.
func (s Secrets) occurIn(address string) bool {
	if s.OAuth.issued(address) || slices.ContainsFunc(s.credentials, func(c credential) bool { return len(c.value) >= distinctLength && strings.Contains(address, c.value) }) {
		return true
	}
	inner := strings.ReplaceAll(address, "%25", "%")
	return inner != address && s.occurIn(inner)
}

// hide blanks the credentials in a message, and the fixed values that are too long to be there by chance.
func (s Secrets) hide(text string) string {
	var pairs []string
	values := s.OAuth.tokens()
	for _, c := range s.credentials {
		values = append(values, c.value)
	}
	values = append(values, slices.DeleteFunc(slices.Clone(s.others), func(v string) bool { return len(v) < distinctLength })...)
	slices.SortFunc(values, func(a, b string) int { return len(b) - len(a) })
	for _, value := range values {
		pairs = append(pairs, value, secret.Placeholder)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// hideEchoes is hide for what a server wrote. It also blanks short fixed values where they stand as words.
func (s Secrets) hideEchoes(text string) string {
	text = s.hide(text)
	for _, value := range s.others {
		if strings.Contains(text, value) && utf8.ValidString(value) {
			word := regexp.MustCompile(`(^|%[[:xdigit:]]{2}|[^\pL\pN])` + regexp.QuoteMeta(value) + `($|[^\pL\pN])`)
			for range 2 { // two echoes may share the character between them
				text = word.ReplaceAllString(text, "${1}"+secret.Placeholder+"${2}")
			}
		}
	}
	return text
}

// NameOf returns an address for messages: its host alone, since the path may hold a secret as well as the query.
func NameOf(address *url.URL) string { return address.Scheme + "://" + address.Host }

// Seal puts names in place of the credentials that a cursor or a link echoes.
func (s Secrets) Seal(position string) (string, error) {
	if s.OAuth.issued(position) {
		return "", errors.New("the next cursor or link holds the access token, which must not be stored; page in another way")
	}
	var names []string
	for _, c := range s.credentials {
		if len(c.value) >= distinctLength {
			names = append(names, c.value, fence+c.name+fence)
		}
	}
	replacer := strings.NewReplacer(names...)
	path, query, hasQuery := strings.Cut(position, "?")
	if !hasQuery || !strings.HasPrefix(path, "/") {
		return replacer.Replace(position), nil
	}
	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		// As a whole value in a link's query, a credential is found however short or oddly escaped.
		if credential := s.authIn(pair); credential != "" {
			name, _, _ := strings.Cut(pair, "=")
			pairs[i] = name + "=" + fence + credential + ":query" + fence
		} else {
			pairs[i] = replacer.Replace(pair)
		}
	}
	return replacer.Replace(path) + "?" + strings.Join(pairs, "&"), nil
}

// Unseal undoes Seal with today's credentials, so that a bookmark outlives the change of a key.
func (s Secrets) Unseal(position string) (string, error) {
	var pairs []string
	for _, c := range s.credentials {
		pairs = append(pairs, fence+c.name+fence, c.value)
	}
	position = strings.NewReplacer(pairs...).Replace(position)
	if strings.Contains(position, fence) {
		return "", errors.New("the bookmark needs a credential that the feed no longer has; restore it, or use a new stream")
	}
	return position, nil
}

// A hiddenError has had its text cleared of secrets, and still matches what its cause matches.
type hiddenError struct {
	text  string
	cause func() error // a function, because fmt could print it
}

func (e *hiddenError) Error() string { return e.text }

func (e *hiddenError) Is(target error) bool { return errors.Is(e.cause(), target) }

// HideError returns err without its address and secrets.
func (s Secrets) HideError(err error) error {
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		err = withAddress.Err
	}
	if strings.HasPrefix(err.Error(), "failed to parse Location header") { // which the client goes on to quote
		err = fmt.Errorf("the redirect was %w: its Location is not an address", errNotFollowed)
	}
	return &hiddenError{text: s.hide(err.Error()), cause: func() error { return err }}
}
