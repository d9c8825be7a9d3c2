package fetch

import (
	"cmp"
	"encoding/base64"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/lading-go/lading/feed/internal/page"
	"github.com/lading-go/lading/secret"
)

// Credentials hold at most one way to authenticate. Key travels at KeyParam.
type Credentials struct {
	Bearer, Key, KeyParam, Username, Password string
	OAuth                                     *OAuth
}

// Sign adds the credentials. A token is trimmed, since one read from a file ends in a line break.
func (c Credentials) Sign(r Request) (Request, error) {
	switch {
	case c.Key != "":
		return r.With(c.KeyParam, page.Quote(strings.TrimSpace(c.Key)))
	case c.Bearer != "":
		return r.With("header.Authorization", page.Quote("Bearer "+strings.TrimSpace(c.Bearer)))
	case c.Username != "" || c.Password != "":
		return r.With("header.Authorization", page.Quote("Basic "+basicToken(c.Username, c.Password)))
	}
	return r, nil
}

func basicToken(username, password string) string {
	return base64.StdEncoding.EncodeToString([]byte(username + ":" + password))
}

const (
	// A value shorter than distinctLength could turn up by chance in a cursor, or within a word.
	distinctLength = 8

	// A value shorter than shortestSecret is taken for one only if its name says so.
	shortestSecret = 4
)

var (
	secretWord   = regexp.MustCompile(`(?i)key|token|secret|pass|pwd|auth|sig|jwt|credential|cookie|session`)
	harmlessWord = regexp.MustCompile(`(?i)keyword|(sort|order|group)_?key|authors?(\b|_)|signal|assign|design|passenger`)
	carrierName  = regexp.MustCompile(credentialNames + `|(api|access|auth|subscription)-key$|^authorization$|^cookie$`)
	plainSegment = regexp.MustCompile(`^[a-z_.-]{0,15}$`)
	hexEscape    = regexp.MustCompile(`%[0-9A-F]{2}`)
)

func isSecretName(name string) bool {
	return secretWord.MatchString(harmlessWord.ReplaceAllString(name, " "))
}

// Secrets keeps a feed's credentials out of messages and bookmarks.
type Secrets struct {
	// credentials are the values of [Credentials], and those of fixed parameters whose names suggest one.
	credentials []credential

	// others are the remaining fixed values, and the path with its odd segments. Any of them may be a credential.
	others []string

	// Filled names the placeholders that stand for credentials, such as a token that each parent record has.
	Filled []string

	keyName string // the query parameter that carries the key, if one does

	OAuth *OAuth // or nil
}

type credential struct{ name, value string }

// NewSecrets finds the secrets of a first request. Their names are stored in bookmarks, and must not change.
func NewSecrets(first Request, headers map[string]secret.Text, auth Credentials) Secrets {
	s := Secrets{keyName: strings.TrimPrefix(auth.KeyParam, "query."), OAuth: auth.OAuth}
	password, _ := first.URL.User.Password()
	s.addCredential("auth.bearer", auth.Bearer)
	s.addCredential("auth.key", auth.Key)
	s.addLogin("auth", auth.Username, auth.Password)
	s.addLogin("url", first.URL.User.Username(), password)
	if auth.OAuth != nil {
		s.addLogin("auth.oauth2", auth.OAuth.Config.ClientID, auth.OAuth.Config.ClientSecret)
		s.addCredential("auth.oauth2.refresh_token", auth.OAuth.RefreshToken)
	}
	for name := range first.Form {
		s.addFixed("form."+name, first.Form.Get(name))
	}
	s.addPath(first.URL.Path)
	for pair := range strings.SplitSeq(first.URL.RawQuery, "&") {
		name, value := splitPair(pair)
		s.addFixed("query."+name, value)
	}
	for name, text := range headers {
		value := text.Reveal()
		words := strings.Split(strings.TrimSpace(value), " ")
		s.addFixed("header."+name, words[len(words)-1]) // without a scheme such as "Token"
		if isSecretName(name) {
			for _, part := range strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(` ;,="`, r) }) {
				s.addOther(part) // a cookie, or a parameter of a scheme
			}
		}
	}
	var body any
	if json.Unmarshal(first.Body, &body) == nil {
		s.addBody("body", body)
	}
	s.addFilled("", first.URL.Path)
	s.sort()
	return s
}

// sort puts the longest first, so that a secret which contains another is hidden whole.
func (s *Secrets) sort() {
	slices.SortFunc(s.credentials, func(a, b credential) int {
		return cmp.Or(len(b.value)-len(a.value), strings.Compare(a.name, b.name))
	})
}

// Knowing returns a client that also hides the credentials among the values of placeholders.
func (c *Client) Knowing(values Values) *Client {
	if len(c.Filled) == 0 {
		return c
	}
	knowing := *c
	knowing.credentials = slices.Clone(c.credentials)
	for _, name := range c.Filled {
		knowing.addCredential("{"+name+"}", page.Text(values[name]))
	}
	knowing.sort()
	return &knowing
}

// addFilled notes the placeholders in a parameter's value that its name, or their own, shows to be credentials.
func (s *Secrets) addFilled(param, value string) {
	carries := func(name string) bool { return carrierName.MatchString(name[strings.LastIndex(name, ".")+1:]) }
	for _, name := range Placeholders(value) {
		if (name == "each" || strings.HasPrefix(name, "parent")) && (carries(param) || carries(name)) {
			s.Filled = append(s.Filled, name)
		}
	}
}

// addCredential also notes the spellings in which a server is likely to echo the value.
func (s *Secrets) addCredential(name, value string) {
	if value = strings.TrimSpace(value); value == "" {
		return
	}
	quoted, escaped := strings.Trim(string(page.Quote(value)), `"`), url.QueryEscape(value)
	for spelling, text := range map[string]string{
		"": value, ":path": url.PathEscape(value), ":html": html.EscapeString(value),
		":json": quoted, ":slashes": strings.ReplaceAll(quoted, "/", `\/`),
		":query":         escaped,
		":query-lower":   hexEscape.ReplaceAllStringFunc(escaped, strings.ToLower),
		":query-slashes": strings.ReplaceAll(escaped, "%2F", "/"),
	} {
		s.credentials = append(s.credentials, credential{name + spelling, text})
	}
}

func (s *Secrets) addLogin(name, username, password string) {
	if username != "" || password != "" {
		s.addCredential(name+".password", cmp.Or(password, username)) // a key often goes as the user name,
		s.addOther(username)                                          // also beside a password that means nothing
		s.addCredential(name+".basic", basicToken(username, password))
	}
}

// AddAddress notes what another address of the feed's settings may hold.
func (s *Secrets) AddAddress(text string) {
	address, err := url.Parse(text)
	if err != nil {
		s.addOther(text)
		return
	}
	password, _ := address.User.Password()
	s.addOther(password)
	s.addPath(address.Path)
	for pair := range strings.SplitSeq(address.RawQuery, "&") {
		_, value := splitPair(pair)
		s.addOther(value)
	}
}

func (s *Secrets) addPath(path string) {
	s.addOther(path)
	for segment := range strings.SplitSeq(path, "/") {
		if !plainSegment.MatchString(segment) {
			s.addOther(segment)
		}
	}
}

func (s *Secrets) addFixed(name, value string) {
	if s.addFilled(name, value); isSecretName(name) && !placeholder.MatchString(value) {
		s.addCredential(name, value)
	} else {
		s.addOther(value)
	}
}

func (s *Secrets) addOther(value string) {
	if len(value) >= shortestSecret {
		s.others = append(s.others, value, url.QueryEscape(value), (&url.URL{Path: value}).EscapedPath())
	}
}

func (s *Secrets) addBody(name string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for member, inner := range value {
			s.addBody(name+"."+member, inner)
		}
	case []any:
		for i, inner := range value {
			s.addBody(name+"."+strconv.Itoa(i), inner)
		}
	case string:
		s.addFixed(name, value)
	}
}
