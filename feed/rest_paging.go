package feed

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/lading-go/lading/feed/internal/fetch"
	"github.com/lading-go/lading/feed/internal/page"
	"github.com/lading-go/lading/feed/internal/paging"
	"github.com/lading-go/lading/warehouse"
)

// pages returns the innermost level, and the chain of it alone.
func (a API) pages(in *setting) (pages *paging.Pages, c chain, err error) {
	path := func(option, text string) page.Path {
		parsed, bad := parsePath(option, text)
		err = cmp.Or(err, bad)
		return parsed
	}
	records, next, errorsAt := path("records", a.Records), path("next", a.Next), path("errors.path", a.Errors.Path)
	links := paging.Links{Next: path("link", a.Link), Delta: path("delta_link", a.DeltaLink), InHeader: a.LinkHeader}
	pages = &paging.Pages{RestartOn: slices.Clone(a.RestartOn), Copy: maps.Clone(a.Copy), NeverShifts: a.NeverShifts, Ending: paging.Ending{
		More: path("more", a.More), Done: path("done", a.Done), Total: path("total", a.Total), OnEmpty: a.EndOnEmpty, Trusted: a.TrustPaging,
	}}
	if !a.AllowRepeats {
		pages.Room = max(in.room, 2)
	}
	form, badFormat := a.pageForm(records)
	fixed, badRequest := a.request(form.accept)
	if err := cmp.Or(badRequest, badFormat, err); err != nil {
		return nil, c, err
	}
	if pages.Client, err = a.client(fixed, in); err != nil {
		return nil, c, err
	}
	pages.Split, pages.Client.Errors = form.split, a.Errors.handling(errorsAt, records, form.holdsErrors)
	c = chain{root: pages, format: form.file, definition: fixed.Definition(), asks: fixed.Placeholders(), secrets: pages.Client.Filled}
	var badPaging, badSince, badExport error
	pages.Pager, badPaging = a.pager(pages, next, records, links)
	pages.Since, badSince = a.Since.filter(fixed, slices.Contains(c.asks, "since"))
	pages.Export, badExport = a.Export.level()
	if pages.Export != nil && a.Since.OldestFirst {
		badExport = errors.New("an export is asked for once, so it cannot go with since.oldest_first")
	}
	c.hasJobs, c.definition = pages.Export != nil, fmt.Sprint(c.definition, pages.Since.Integer)
	names := slices.Concat(fetch.Placeholders(slices.Collect(maps.Values(a.Copy))...), slices.DeleteFunc(slices.Clone(c.asks), func(name string) bool {
		return name == "since" && a.Since != Since{}
	}))
	return pages, c, cmp.Or(badPaging, badSince, badExport, a.checkPlaceholders(names, in.given))
}

// A pageForm is how replies of one format are asked for, cut and passed on.
type pageForm struct {
	accept      string
	split       func([]byte) (page.Page, error)
	file        warehouse.Format
	holdsErrors bool // beside records
}

func (a API) pageForm(records page.Path) (f pageForm, err error) {
	format, separator := PageFormat(strings.ToLower(string(cmp.Or(a.Format, JSONPages)))), cmp.Or(a.Separator, ",")
	f.file.Kind = warehouse.JSONFile
	switch format {
	case JSONPages:
		shape := page.Shape{Records: records, OrOne: records.IsSet() && (a.Parent != nil || len(a.Each) > 0), OrAbsent: a.OmitsEmpty}
		f.accept, f.holdsErrors, f.split = "application/json", true, shape.JSON
	case JSONLinesPages:
		f.accept, f.split = "application/x-ndjson, application/jsonl", page.Lines
	case CSVPages:
		f.accept, f.split = "text/csv", func(body []byte) (page.Page, error) { return page.CSV(body, rune(separator[0])) }
		f.file = warehouse.Format{Kind: warehouse.CSVFile, Header: warehouse.FirstRowHeader, Separator: separator}
	}
	switch f.accept += ", */*;q=0.1"; {
	case f.split == nil:
		err = fmt.Errorf("unknown format %q; use json, jsonl or csv", format)
	case format != JSONPages && cmp.Or(a.Records, a.Next, a.Link, a.DeltaLink, a.More, a.Done, a.Total) != "":
		err = fmt.Errorf("a %s reply has no place for records, next, link, more, done or total; page by next_header, link_header, page or offset", format)
	case format != CSVPages && a.Separator != "":
		err = errors.New("separator belongs to format csv")
	case len(separator) != 1 || strings.ContainsAny(separator, "\"\r\n\x00"):
		err = fmt.Errorf("separator %q must be one ASCII character, and not a quote or a line break", separator)
	}
	return f, err
}

func (e Errors) handling(at, records page.Path, besideRecords bool) fetch.Errors {
	in := func(body []byte) []jsontext.Value {
		if !besideRecords && page.IsComplaint(body) {
			return []jsontext.Value{page.Quote(string(body))}
		}
		if !besideRecords && !at.IsSet() && !page.IsOnlyError(body) {
			return nil
		}
		return page.Errors(body, at, records)
	}
	return fetch.Errors{In: in, Retry: slices.Clone(e.Retry), Pause: slices.Clone(e.Pause), Ignore: slices.Clone(e.Ignore)}
}

func (a API) pager(pages *paging.Pages, next, records page.Path, links paging.Links) (pager paging.Pager, err error) {
	byCursor, byNumber, byOffset := a.Cursor != "" || a.Next != "" || a.NextHeader != "", a.Page != PageNumbers{}, a.Offset != Offsets{}
	byLink, fixed := links.Next.IsSet() || links.InHeader || links.Delta.IsSet(), pages.Client.Fixed
	switch {
	case countSet(byCursor, byLink, byNumber, byOffset) > 1 || links.Next.IsSet() && links.InHeader:
		return pager, errors.New("set only one of cursor, link, link_header, page and offset; delta_link goes with links")
	case a.More != "" && a.Done != "" || pages.Ending.More.SaysDone():
		return pager, errors.New("set more for a flag such as has_more, or else done for one such as end_of_stream")
	case byCursor && (a.Cursor == "" || (a.Next == "") == (a.NextHeader == "")):
		return pager, errors.New("paging by cursor needs cursor, and one of next and next_header")
	case byCursor:
		return paging.ByCursor(string(a.Cursor), next, a.NextHeader, records), checkParam("cursor", a.Cursor, fixed)
	case byLink:
		return paging.ByLink(pages.Client, links), nil
	case byNumber && a.More+a.Done+a.Total == "" && pages.Client.Limits.Budget == 1:
		return pager, errors.New("a budget of 1 cannot tell that a numbered page is the last; raise it, or set more")
	case byNumber:
		return paging.ByNumber(string(a.Page.Param), countSet(!a.Page.FromZero), a.Page.Size), checkParam("page.param", a.Page.Param, fixed)
	case byOffset:
		return paging.ByOffset(string(a.Offset.Param), countSet(a.Offset.FromOne)), checkParam("offset.param", a.Offset.Param, fixed)
	}
	return paging.Single(), nil
}

func parsePath(option, text string) (page.Path, error) {
	path, err := page.ParsePath(text)
	if err != nil {
		err = fmt.Errorf("%s: %w", option, err)
	}
	return path, err
}

func checkParam(option string, param Param, fixed fetch.Request) error {
	if _, err := fixed.With(string(param), jsontext.Value("0")); err != nil {
		return fmt.Errorf("%s: %w", option, err)
	}
	return nil
}

func countSet(options ...bool) int {
	return len(slices.DeleteFunc(options, func(set bool) bool { return !set }))
}
