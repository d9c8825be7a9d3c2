package paging

import (
	"context"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/lading-go/lading/feed/internal/fetch"
	"github.com/lading-go/lading/feed/internal/page"
)

// A Pager is a way to get from one page to the next. It names a page by its position, which is empty
// for the first.
type Pager struct {
	name    string                                                  // stored with a position, which means nothing to another kind
	request func(r fetch.Request, at string) (fetch.Request, error) // varies r to ask for a page
	read    func(context.Context, *walk) (reply, error)             // returns the page at the walk's bookmark
	next    func(at string, p reply) (string, error)                // returns the position after p, or "" if there is none yet

	// Where a reply has the next position, if it has one.
	path   page.Path
	header string

	inRecord page.Path // where each record has its own, if the last one's is the next

	byRecord  bool // a position may be that of any record
	counted   bool // positions never repeat
	handedOut bool // a position is a cursor that the API made, and takes the place of the time filter
	opaque    bool // and its parameter is not named like a page number or an offset
}

// HandedOut reports whether positions are cursors of the API's own making.
func (p Pager) HandedOut() bool { return p.handedOut }

// IsSingle reports whether there is only one page.
func (p Pager) IsSingle() bool { return p.name == Single().name }

// lack says what the pager did not find.
func (p Pager) lack() string {
	switch {
	case p.header != "":
		return "the header " + p.header + " names no next page"
	case p.path.IsSet():
		return "it has nothing at " + p.path.Text
	case p.counted:
		return "the next " + p.name + " has none"
	}
	return "no way of paging is set"
}

// Single reads a feed of one page.
func Single() Pager {
	return Pager{
		name: "single page", read: readOne,
		request: func(r fetch.Request, _ string) (fetch.Request, error) { return r, nil },
		next:    func(string, reply) (string, error) { return "", nil },
	}
}

// ByCursor sends at param what a reply has in a header or, if that is empty, at a path. The position
// is the cursor's JSON text, so that it goes back exactly as it came.
func ByCursor(param string, path page.Path, header string, records page.Path) Pager {
	request := func(r fetch.Request, at string) (fetch.Request, error) {
		if at == "" {
			return r, nil
		}
		return r.With(param, jsontext.Value(at))
	}
	inRecord := path.InElementOf(records)
	next := func(at string, p reply) (string, error) {
		cursor := p.Find(path)
		if header != "" {
			text, _ := p.answer.Header(func(h http.Header) string { return h.Get(header) })
			if cursor = page.Quote(text); text == "null" { // as Salesforce ends a bulk result
				cursor = nil
			}
		}
		backAtStart := at != "" && !inRecord.IsSet() && (page.Text(cursor) == "0" || page.Text(cursor) == "-1")
		if page.IsBlank(cursor) || backAtStart {
			return "", nil
		}
		return string(cursor), nil
	}
	return Pager{
		name: "cursor", request: request, read: readOne, next: next, path: path, header: header, inRecord: inRecord,
		handedOut: !inRecord.IsSet(), opaque: !inRecord.IsSet() && !counterParam.MatchString(param),
	}
}

// ByOffset counts records from first. The position is the number passed.
func ByOffset(param string, first int) Pager {
	next := func(at string, p reply) (string, error) {
		if len(p.Records) == 0 {
			return "", nil
		}
		return plus(at, len(p.Records)), nil
	}
	return Pager{name: "offset", request: countFrom(param, first), read: readOne, next: next, counted: true, byRecord: true}
}

func countFrom(param string, first int) func(fetch.Request, string) (fetch.Request, error) {
	return func(r fetch.Request, at string) (fetch.Request, error) {
		return r.With(param, jsontext.Value(plus(at, first)))
	}
}

func plus(position string, n int) string {
	passed, _ := strconv.ParseInt(position, 10, 64) // the first position is empty, and counts as zero
	return strconv.FormatInt(passed+int64(n), 10)
}
