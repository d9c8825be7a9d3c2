package feed

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/lading-go/lading/feed/internal/fetch"
	"github.com/lading-go/lading/feed/internal/paging"
	"github.com/lading-go/lading/internal/each"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

const (
	maxParents   = 16
	roomPerChild = 200 // records that the kept bookmark of one parent's child may remember
)

// A setting is what surrounds a feed: the host, and the feeds whose parent it is.
type setting struct {
	host   *http.Client
	limits fetch.Limits
	oauth  *fetch.OAuth // if it takes their credentials
	given  []string     // the placeholders that they define
	room   int          // how many records its bookmark may remember
	depth  int          // how many of them there are
}

// A chain is a feed's levels, with what the source has to know of them.
type chain struct {
	root       paging.Level
	format     warehouse.Format
	definition string
	asks       []string // the placeholders in its requests and in those of its parents
	secrets    []string // those of them that stand for credentials
	parents    int

	complete, repeats, hasJobs bool
}

// chain checks an API, and builds its levels from the innermost out: pages, parent, each, window.
func (a API) chain(in setting) (c chain, err error) {
	windowed := a.Window != Window{}
	if windowed {
		in.given = append(slices.Clip(in.given), "from", "to", "before")
	}
	if len(a.Each) > 0 {
		in.given, in.room = append(slices.Clip(in.given), "each"), in.room/3/len(a.Each)
	}
	pages, c, err := a.pages(&in)
	if err != nil {
		return c, err
	}
	changes, err := a.readsChanges(pages, in)
	if err != nil {
		return c, err
	}
	pages.Full, c.complete, c.repeats = !changes || windowed, !changes, !changes && a.Mode == ""
	pages.Unstated = a.Mode == ""
	pages.CheckOrder = !pages.Full && pages.Unstated && a.Since.Field == "" && a.DeltaLink == ""
	if a.Page.Param != "" && a.Page.Size < 1 && a.More+a.Done == "" && (a.Total == "" || !pages.Full && a.Since.Field == "") {
		return c, errors.New("page.size must give the number of records on a full page, unless more is set")
	}
	if a.Since.OldestFirst && pages.Pager.IsSingle() {
		return c, errors.New("since.oldest_first needs a way of paging; if the API has only the time filter, page by the last record's time with next and cursor")
	}
	if a.Parent != nil {
		pages.Room = min(pages.Room, roomPerChild)
		if c, err = a.underParent(c, in, !pages.Full); err != nil {
			return c, err
		}
	}
	if len(a.Each) > 0 {
		if !slices.Contains(c.asks, "each") {
			return c, errors.New("each needs the placeholder {each} in the request")
		}
		c.root = &paging.FanOut{Inner: c.root, List: a.Each.reveal(), Asks: []paging.Field{{Name: "each", Secret: slices.Contains(c.secrets, "each")}}, Keep: !c.complete && !windowed}
	}
	if windowed {
		if !slices.Contains(c.asks, "from") || a.Since != (Since{}) || a.DeltaLink != "" {
			return c, errors.New("window needs the placeholder {from} in the request, and takes the place of since and delta_link")
		}
		windows, err := a.Window.level(c.root, !changes)
		if err == nil && windows.Step != (paging.Span{Duration: windows.Layout.Unit}) && !slices.Contains(c.asks, "to") && !slices.Contains(c.asks, "before") {
			err = errors.New("window needs {to} or {before} in the request, unless its step is the finest that its layout shows, such as 1d for dates")
		}
		c.root, c.definition = windows, fmt.Sprintf("%s window %d %q", c.definition, windows.Start.Unix(), slices.Sorted(slices.Values(a.Each.reveal())))
		return c, err
	}
	return c, nil
}

func (v SecretList) reveal() []string { return each.Map(v, secret.Text.Reveal) }

func (a API) readsChanges(pages *paging.Pages, in setting) (bool, error) {
	resumes := a.Since.Field != "" || a.DeltaLink != ""
	switch {
	case a.Mode == Full && resumes:
		return false, errors.New("mode full reads everything, so it cannot go with since.field or delta_link")
	case a.Mode == Full || a.Mode == Changes:
		return a.Mode == Changes, nil
	case a.Mode != "":
		return false, fmt.Errorf("unknown mode %q; use changes or full", a.Mode)
	}
	// A parent that resumed at its cursor would miss the new children of old records, so that takes a stated mode.
	return resumes || a.Window != Window{} || pages.Pager.HandedOut() && in.depth == 0 && a.Parent == nil && pages.Export == nil, nil
}

// underParent walks a chain once for each record of the feed's parent.
func (a API) underParent(c chain, in setting, keep bool) (chain, error) {
	parent := *a.Parent
	asks, badAsk := fieldsOf("parent", c.asks)
	copies, badCopy := fieldsOf("parent", fetch.Placeholders(slices.Collect(maps.Values(a.Copy))...))
	switch err := cmp.Or(badAsk, badCopy); {
	case err != nil:
		return c, err
	case in.depth == maxParents:
		return c, fmt.Errorf("parents are nested more than %d deep", maxParents)
	case len(asks) == 0:
		return c, errors.New("parent needs a placeholder such as {parent.id} in the request")
	case !reflect.ValueOf(parent.Limits).IsZero():
		return c, errors.New("a parent shares the limits of its children; set them there")
	}
	if parent.String() == a.String() {
		parent.Auth, parent.TrustTransport = cmp.Or(parent.Auth, a.Auth), parent.TrustTransport || a.TrustTransport
		if parent.Headers == nil {
			parent.Headers = maps.Clone(a.Headers)
			maps.DeleteFunc(parent.Headers, func(_ string, value secret.Text) bool { return strings.Contains(value.Reveal(), "{parent") })
		}
	}
	if !reflect.DeepEqual(parent.Auth.OAuth2, a.Auth.OAuth2) {
		in.oauth = nil
	}
	in.depth, in.room = in.depth+1, in.room/2
	above, err := parent.chain(in)
	if err != nil {
		return c, fmt.Errorf("parent: %w", err)
	}
	for i, field := range asks {
		asks[i].Secret = slices.Contains(c.secrets, field.Name)
	}
	c.secrets, c.parents = slices.Concat(c.secrets, above.secrets), above.parents+1
	c.root = &paging.FanOut{Inner: c.root, Parent: above.root, Asks: asks, Copies: copies, Keep: keep, ParentChanges: !above.complete}
	c.definition += " parent " + above.definition
	c.asks = slices.DeleteFunc(slices.Concat(c.asks, above.asks), func(name string) bool { return strings.HasPrefix(name, "parent") })
	c.complete, c.hasJobs = c.complete && above.complete, c.hasJobs || above.hasJobs
	return c, nil
}

// fieldsOf returns the placeholders that are a stem, such as "parent", or lead into it.
func fieldsOf(stem string, names []string) (fields []paging.Field, err error) {
	for _, name := range names {
		if rest, ok := strings.CutPrefix(name, stem); ok {
			path, err := parsePath("{"+name+"}", strings.TrimPrefix(rest, "."))
			if err != nil {
				return nil, err
			}
			fields = append(fields, paging.Field{Name: name, Path: path})
		}
	}
	return fields, nil
}

// checkPlaceholders refuses one that nothing gives a value.
func (a API) checkPlaceholders(names, given []string) error {
	path, _, _ := strings.Cut(a.URL.Reveal(), "?")
	for _, name := range fetch.Placeholders(path) {
		path = strings.ReplaceAll(path, "{"+name+"}", "")
	}
	if strings.Contains(path, "{") {
		return errors.New("url has an unknown placeholder; use {since}, {from}, {to}, {before}, {each} or {parent.FIELD}")
	}
	for _, name := range names {
		if !slices.Contains(given, name) && (a.Parent == nil || !strings.HasPrefix(name, "parent")) {
			return fmt.Errorf("nothing gives {%s} a value; set since, window, each or parent, or write { %[1]s } if it is no placeholder", name)
		}
	}
	return nil
}
