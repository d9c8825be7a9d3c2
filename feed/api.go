package feed

import (
	"time"

	"github.com/lading-go/lading/secret"
)

// An API describes a paged REST feed. It is plain data: write it in Go, or read it with [ParseAPI].
// Whatever a request carries may be a credential, so it is [secret.Text], which never prints. An API
// round-trips through YAML, credentials included.
//
// Set at most one way of paging: Cursor, Link, LinkHeader, Page or Offset. With none, the feed is a
// single page.
//
// A path into a reply reads like data.items, results[0]["next.page"] or data[-1].id.
//
// A placeholder may stand in the URL's path and in any value of Query, Headers, Body, Form and Copy,
// and is escaped for its place: {since}; a Window's {from}, {to} and {before}; {each}; {parent.FIELD}.
type API struct {
	URL    secret.Text `json:"url" yaml:"url"`
	Method string      `json:"method,omitempty" yaml:"method,omitempty"` // GET or POST; the default is GET, unless Form is set

	// Mode says whether a run resumes or walks the whole list. The default is [Changes] for a feed with
	// Since.Field, a Window, a DeltaLink or a cursor that the API hands out, and otherwise [Full].
	Mode Mode `json:"mode,omitempty" yaml:"mode,omitempty"`

	// Headers, Query, and Body or Form go with every request, except that a next link brings its own query.
	Headers map[string]secret.Text `json:"headers,omitempty" yaml:"headers,omitempty"`
	Query   map[string]secret.Text `json:"query,omitempty" yaml:"query,omitempty"`
	Body    Body                   `json:"body,omitzero" yaml:"body,omitempty"`
	Form    map[string]secret.Text `json:"form,omitempty" yaml:"form,omitempty"`

	Auth Auth `json:"auth,omitzero" yaml:"auth,omitempty"`

	// Format is that of a reply. The default is JSONPages.
	Format PageFormat `json:"format,omitempty" yaml:"format,omitempty"`

	// Separator is the character between the values of CSV pages. The default is a comma.
	Separator string `json:"separator,omitempty" yaml:"separator,omitempty"`

	// Records is the path to the list in a JSON reply. Leave it empty if the reply is the list. With
	// Parent or Each it may lead to one object, as "$" does to the whole reply.
	Records string `json:"records,omitempty" yaml:"records,omitempty"`

	// OmitsEmpty takes a reply without the Records path for an empty page, as Google's APIs write one.
	OmitsEmpty bool `json:"omits_empty,omitzero" yaml:"omits_empty,omitempty"`

	// Cursor is where a request carries the cursor. The reply gives the next one at the path Next, or
	// in the header NextHeader.
	Cursor     Param  `json:"cursor,omitempty" yaml:"cursor,omitempty"`
	Next       string `json:"next,omitempty" yaml:"next,omitempty"`
	NextHeader string `json:"next_header,omitempty" yaml:"next_header,omitempty"`

	// Link is the path to the next page's address. LinkHeader takes it from the Link header instead.
	Link       string `json:"link,omitempty" yaml:"link,omitempty"`
	LinkHeader bool   `json:"link_header,omitzero" yaml:"link_header,omitempty"`

	// DeltaLink is the path to the address at which the next run starts, which the last page has.
	DeltaLink string `json:"delta_link,omitempty" yaml:"delta_link,omitempty"`

	Page   PageNumbers `json:"page,omitzero" yaml:"page,omitempty"`
	Offset Offsets     `json:"offset,omitzero" yaml:"offset,omitempty"`

	// More is the path to a boolean that says whether further pages follow, and Done to its opposite.
	More string `json:"more,omitempty" yaml:"more,omitempty"`
	Done string `json:"done,omitempty" yaml:"done,omitempty"`

	// Total is the path to the number of records in all pages. Page and Offset stop there, and a walk
	// that ends with fewer is an error.
	Total string `json:"total,omitempty" yaml:"total,omitempty"`

	// EndOnEmpty ends a run at an empty page, for an API that has no More and hands out a new cursor
	// even when it has nothing. The next run goes on from that cursor or, with Since.Field, from the time.
	EndOnEmpty bool `json:"end_on_empty,omitzero" yaml:"end_on_empty,omitempty"`

	// TrustPaging accepts a last page that seems to tell of more, as by a member "total" that is a sum of money.
	TrustPaging bool `json:"trust_paging,omitzero" yaml:"trust_paging,omitempty"`

	// NeverShifts vouches that records join the list only at its end, and that none leaves or moves. That
	// saves the request by which each numbered page is seen to join the one before.
	NeverShifts bool `json:"never_shifts,omitzero" yaml:"never_shifts,omitempty"`

	Errors Errors `json:"errors,omitzero" yaml:"errors,omitempty"`

	// RestartOn lists the codes, as in [Errors], with which the API refuses a cursor or link that has
	// expired or lies past its cap on results. The feed then starts again from the last safe point.
	RestartOn List `json:"restart_on,omitempty" yaml:"restart_on,omitempty"`

	Since  Since  `json:"since,omitzero" yaml:"since,omitempty"`
	Window Window `json:"window,omitzero" yaml:"window,omitempty"`

	// Each reads the feed once for each of its values, and Parent once for each record of another feed.
	// A parent on the same host takes this feed's Auth and Headers, unless it has its own.
	Each   SecretList `json:"each,omitempty" yaml:"each,omitempty"`
	Parent *API       `json:"parent,omitempty" yaml:"parent,omitempty"`

	// Copy adds fields to each record, such as {"order_id": "{parent.id}"}.
	Copy map[string]string `json:"copy,omitempty" yaml:"copy,omitempty"`

	Export Export `json:"export,omitzero" yaml:"export,omitempty"`
	Limits Limits `json:"limits,omitzero" yaml:"limits,omitempty"`

	// AllowRepeats passes on the records that are read again, from the last page or from the overlap,
	// instead of remembering and dropping them. It suits a table with keys, which absorbs them.
	AllowRepeats bool `json:"allow_repeats,omitzero" yaml:"allow_repeats,omitempty"`

	// TrustTransport vouches that the client's transport adds no credentials to a request for another
	// host. Without it, a link or redirect to another host is followed only by a plain
	// [net/http.Transport] that has no client certificate.
	TrustTransport bool `json:"trust_transport,omitzero" yaml:"trust_transport,omitempty"`
}

// A Mode is what a run reads.
type Mode string

// The modes.
const (
	Changes Mode = "changes" // from where the last run stopped
	Full    Mode = "full"    // the whole list, which is complete input for a replacing rule
)

// A List holds names, codes or values. In a document, one alone needs no brackets and a number no quotes.
type List []string

// A Param says where a request carries a value: query.NAME, header.NAME, form.NAME, or body.PATH for a
// member of the JSON body, such as body.variables.after.
type Param string

// A SecretList is a [List] that never prints. Make one with [secret.List].
type SecretList []secret.Text

// A Body is the text of a JSON object, such as `{"limit": 100}`. In a YAML or JSON document it may also
// be written as a mapping, whose numbers and dates keep their spelling.
type Body struct{ secret.Text }

// NewBody returns the body that has this text.
func NewBody(text string) Body { return Body{secret.New(text)} }

// A PageFormat is the format of an API's replies.
type PageFormat string

// The page formats.
const (
	JSONPages      PageFormat = "json"
	JSONLinesPages PageFormat = "jsonl"
	CSVPages       PageFormat = "csv" // each with a header row
)

// PageNumbers pages by counting pages.
type PageNumbers struct {
	Param Param `json:"param,omitempty" yaml:"param,omitempty"`

	// Size is the number of records on a full page; a page with fewer is read again until it fills. It
	// is not needed if API.More is set, and is not sent: put the API's own parameter in Query or Body.
	Size int `json:"size,omitzero" yaml:"size,omitempty"`

	// FromZero says that the first page is 0 instead of 1.
	FromZero bool `json:"from_zero,omitzero" yaml:"from_zero,omitempty"`
}

// Offsets pages by counting records.
type Offsets struct {
	Param Param `json:"param,omitempty" yaml:"param,omitempty"`

	// FromOne says that the first record is 1 instead of 0.
	FromOne bool `json:"from_one,omitzero" yaml:"from_one,omitempty"`
}

// Errors say how an API reports them. A code is an HTTP status, a number in a member named like "code",
// or a word anywhere in the error, such as THROTTLED.
type Errors struct {
	// Path is where a reply of status 200 has its errors. The default is "errors" and, in a reply
	// with no records, "error" or a sign such as "success": false. Nothing of such a reply is loaded.
	Path string `json:"path,omitempty" yaml:"path,omitempty"`

	Retry  List `json:"retry,omitempty" yaml:"retry,omitempty"`   // codes to try again, beside 408, 429 and 5xx
	Pause  List `json:"pause,omitempty" yaml:"pause,omitempty"`   // codes that pause the run
	Ignore List `json:"ignore,omitempty" yaml:"ignore,omitempty"` // codes that do no harm; a refusal with one is an empty page
}

// An Export makes the feed's request start a job. The feed polls it, and reads its result with the
// feed's format and paging. A run that finds the job unfinished after Limits.MaxWait pauses, and a
// later run adopts it.
type Export struct {
	// Poll is the address of the job's status, in which {export.FIELD} is from the first reply. The
	// default is that reply's Location header.
	Poll secret.Text `json:"poll,omitzero" yaml:"poll,omitempty"`

	// State is the path to the job's state in its status. Without it, the job is ready once the status
	// is not 202.
	State  string `json:"state,omitempty" yaml:"state,omitempty"`
	Ready  List   `json:"ready,omitempty" yaml:"ready,omitempty"`
	Failed List   `json:"failed,omitempty" yaml:"failed,omitempty"`

	// Download is the address of the result, in which {export.FIELD} is from the last status. Another
	// host gets no credentials. The default is Poll.
	Download secret.Text `json:"download,omitzero" yaml:"download,omitempty"`

	// Every is the time between polls. The default is five seconds.
	Every Span `json:"every,omitempty" yaml:"every,omitempty"`
}

// Limits bound what a feed asks of an API, and what it accepts.
type Limits struct {
	// PerMinute spaces requests evenly at this rate. The default is no limit.
	PerMinute float64 `json:"per_minute,omitzero" yaml:"per_minute,omitempty"`

	// Concurrency is how many children of a Parent, or values of Each, are read at once. The default is 1.
	Concurrency int `json:"concurrency,omitzero" yaml:"concurrency,omitempty"`

	// Budget is the most requests, retries included, before a run pauses. The default is no limit. It
	// counts within one run or, with BudgetPeriod, across all runs for that long after the first request.
	Budget       int           `json:"budget,omitzero" yaml:"budget,omitempty"`
	BudgetPeriod time.Duration `json:"budget_period,omitzero" yaml:"budget_period,omitempty"`

	// SharedWith names the tables whose feeds draw on the same budget. A run counts what they had
	// committed when it began.
	SharedWith []string `json:"shared_with,omitempty" yaml:"shared_with,omitempty"`

	// MaxWait is the longest Retry-After or export to wait for; a longer one pauses the run. The
	// default is two minutes.
	MaxWait time.Duration `json:"max_wait,omitzero" yaml:"max_wait,omitempty"`

	// Attempts is the most tries at one page. The default is 6.
	Attempts int `json:"attempts,omitzero" yaml:"attempts,omitempty"`

	// Timeout limits each request, up to the last byte of its reply. The default is two minutes.
	Timeout time.Duration `json:"timeout,omitzero" yaml:"timeout,omitempty"`

	// MaxPageBytes limits a reply, after decompression. The default is 64 MiB.
	MaxPageBytes int64 `json:"max_page_bytes,omitzero" yaml:"max_page_bytes,omitempty"`
}
