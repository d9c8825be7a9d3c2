package fetch

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/lading-go/lading/feed/internal/page"
)

const credentialNames = `(?i)token|secret|passw|pwd|signature|jwt|credential|^(\w*(api|access|app|auth|subscription)[-_]?)?key$|^(sig|auth|appid)$`

// incidental matches the names of credentials and page sizes. It is narrower than secretWord, since a
// filter such as project_key that passed for a secret could change unnoticed.
var incidental = regexp.MustCompile(credentialNames + `|` + pageSizeName.String())

var pageSizeName = regexp.MustCompile(`(?i)^\$?(page\W?)?(limit|size|first|top|count|(per|max)[-_]?(page|results|records|items)|(page|batch)[-_]?(size|limit|len))\]?$`)

// AsksFor reports whether the query sets a page's size to n.
func (r Request) AsksFor(n int) bool {
	for name, values := range r.URL.Query() {
		if pageSizeName.MatchString(name) && values[0] == strconv.Itoa(n) {
			return true
		}
	}
	return false
}

// tenantHeader matches the names of headers that choose whose records are meant.
var tenantHeader = regexp.MustCompile(`(?i)(^|-)(tenant|account|org(ani[sz]ation)?|company|customer|workspace|project|realm)(-?id)?$`)

// Definition spells what decides which records a request asks for: its address, query, body and tenant,
// without credentials and page sizes. Its digest is stored in bookmarks, so the spelling must not change.
func (r Request) Definition() string {
	query := url.Values{}
	for pair := range strings.SplitSeq(r.URL.RawQuery, "&") {
		if name, value := splitPair(pair); pair != "" {
			query.Add(name, value)
		}
	}
	form := maps.Clone(r.Form)
	for _, values := range []url.Values{query, form} {
		maps.DeleteFunc(values, func(name string, _ []string) bool { return incidental.MatchString(name) })
	}
	for name, values := range r.Header {
		if tenantHeader.MatchString(name) {
			query["header."+name] = values
		}
	}
	return fmt.Sprintf("%q %q %q %q %s", strings.ToLower(r.URL.Host), strings.TrimSuffix(r.URL.Path, "/"), query.Encode(), form.Encode(), essential(r.Body))
}

func essential(value jsontext.Value) string {
	var parts []string
	members := page.Members(value)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if member := members[name]; member.Kind() == '{' || !incidental.MatchString(name) {
			parts = append(parts, fmt.Sprintf("%q:%s", name, essential(member)))
		}
	}
	if value.Kind() == '{' {
		return "{" + strings.Join(parts, ",") + "}"
	}
	compact, _ := jsontext.AppendFormat(nil, value, jsontext.ReorderRawObjects(true)) // nothing, for no body
	return string(compact)
}
