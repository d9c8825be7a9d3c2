package fetch

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/lading-go/lading/feed/internal/page"
	"github.com/lading-go/lading/secret"
)

const (
	errorBodyBytes = 16 << 10
	excerptRunes   = 200
	tokenEndpoint  = "the token endpoint"

	// longestRetryAfter keeps an absurd header from overflowing a duration.
	longestRetryAfter = 366 * 24 * time.Hour
)

// A StatusError is an API's refusal of a request, or the errors within a reply of status 200.
type StatusError struct {
	Code int

	// Message is the start of the reply, on one line and with the feed's credentials blanked.
	Message string

	body    func() string // all that was read of the reply; as a function, it does not print
	retryAt time.Time     // zero unless the reply says when to come back
	foreign string        // the host that answered, if it is not the API's
}

// Summary is the error's text without the API's own.
func (e *StatusError) Summary() string {
	if e.Code == http.StatusOK {
		return cmp.Or(e.foreign, "the API") + " reports an error"
	}
	return strings.TrimSpace(fmt.Sprintf("%s answered %d %s", cmp.Or(e.foreign, "the API"), e.Code, http.StatusText(e.Code)))
}

func (e *StatusError) Error() string {
	text := e.Summary()
	if e.Message != "" {
		text += ": " + e.Message
	}
	switch {
	case e.Code == http.StatusAccepted:
		text += "; if the request starts a job, set export"
	case e.Code != http.StatusUnauthorized && e.Code != http.StatusForbidden:
	case e.foreign != "" && e.foreign != tokenEndpoint:
		text += "; credentials do not go to another host, so set url to that one if the API has moved"
	case e.retryAt.IsZero():
		text += "; check the credentials"
	}
	return text
}

// isQuota reports whether the API wants fewer requests. Some say so with a 403 and a time.
func (e *StatusError) isQuota() bool {
	return e.Code == http.StatusTooManyRequests || e.Code == http.StatusForbidden && !e.retryAt.IsZero()
}

// RefusedWith reports whether the API itself answered with one of the codes.
func RefusedWith(err error, codes ...int) bool {
	status, ok := errors.AsType[*StatusError](err)
	return ok && status.foreign == "" && slices.Contains(codes, status.Code)
}

// RefusedAs reports whether the API itself answered with one of the codes: an HTTP status, a number
// in a member named like code, or a word anywhere in the error.
func RefusedAs(err error, codes []string) bool {
	status, ok := errors.AsType[*StatusError](err)
	return ok && status.foreign == "" && slices.ContainsFunc(codes, func(code string) bool {
		return code == strconv.Itoa(status.Code) || status.body != nil && mentions(status.body(), code)
	})
}

func mentions(text, code string) bool {
	before := `(^|\W)`
	if _, err := strconv.Atoi(code); err == nil {
		before = `(?i:code|status)"\s*:\s*"?`
	}
	found, _ := regexp.MatchString(before+regexp.QuoteMeta(code)+`($|\W)`, text) // a code that is not UTF-8 matches nothing
	return found
}

// reported returns the errors within a reply whose status is good, but for those to ignore.
func (c *Client) reported(answer Reply) error {
	var messages, all []string
	for _, failure := range c.Errors.In(answer.Body) {
		if !slices.ContainsFunc(c.Errors.Ignore, func(code string) bool { return mentions(string(failure), code) }) {
			messages, all = append(messages, page.Message(failure)), append(all, string(failure))
		}
	}
	if len(all) == 0 {
		return nil
	}
	return &StatusError{
		Code: http.StatusOK, Message: c.Excerpt(strings.Join(slices.Compact(messages), "; ")),
		body: func() string { return strings.Join(all, "\n") }, retryAt: retryTime(answer.hops[0].header),
	}
}

// Excerpt returns the start of what a server wrote, on one line and with secrets blanked.
func (s Secrets) Excerpt(text string) string {
	text = strings.ToValidUTF8(s.hideEchoes(text), "")
	return fmt.Sprintf("%.*s", excerptRunes, strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " "))
}

// refusal quotes the start of the reply, which usually says what is wrong with the request.
func (s Secrets) refusal(resp *http.Response, sent *http.Request, foreign bool) *StatusError {
	e, signedQuery := &StatusError{Code: resp.StatusCode, retryAt: retryTime(resp.Header)}, ""
	if foreign {
		e.foreign, signedQuery = sent.URL.Host, sent.URL.RawQuery
	}
	start, _ := io.ReadAll(io.LimitReader(resp.Body, errorBodyBytes)) // the status alone is enough to go on
	for pair := range strings.SplitSeq(signedQuery, "&") {
		_, value := splitPair(pair)
		s.others = slices.Clip(s.others)
		s.addOther(value)
	}
	text := string(start)
	if _, token, _ := strings.Cut(sent.Header.Get("Authorization"), " "); token != "" {
		text = strings.ReplaceAll(text, token, secret.Placeholder) // the host's transport may have added it
	}
	e.Message, e.body = s.Excerpt(text), func() string { return text }
	return e
}

// retryTime returns when a refusal says to come back, or the zero time.
func retryTime(header http.Header) time.Time {
	if value := header.Get("Retry-After"); value != "" {
		return readWait(value)
	}
	for _, prefix := range []string{"RateLimit-", "X-RateLimit-", "X-Rate-Limit-"} {
		if reset := header.Get(prefix + "Reset"); reset != "" && header.Get(prefix+"Remaining") == "0" {
			return readWait(reset)
		}
	}
	return time.Time{}
}

// readWait reads a number of seconds, or a date in HTTP, mail, ISO or Unix form.
func readWait(value string) time.Time {
	at, isTime := page.Time(value)
	if isTime && time.Until(at).Abs() < longestRetryAfter {
		return at
	}
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return time.Now().Add(time.Duration(min(seconds, longestRetryAfter.Seconds()) * float64(time.Second)))
	}
	if !isTime {
		at, _ = http.ParseTime(value) // HTTP's obsolete forms; else the zero time
	}
	return at
}
