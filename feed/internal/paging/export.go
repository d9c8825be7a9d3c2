package paging

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/lading-go/lading/feed/internal/fetch"
	"github.com/lading-go/lading/feed/internal/page"
	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/warehouse"
)

// An Export makes a feed's request start a job, whose result has the pages.
type Export struct {
	Poll, Download string // addresses with placeholders; empty for the Location header, and for Poll
	State          page.Path
	Ready, Failed  []string
	Every          time.Duration

	PollFields, DownloadFields []Field
}

// A job is an export that has been started.
type job struct {
	Poll string `json:"poll"` // as a stored link, or byPoll

	// Values are those of the first reply that the addresses need, since a status need not repeat them.
	Values fetch.Values `json:"values,omitempty"`
}

// awaitExport finds the pass's download, if it needs one: it adopts or starts a job, and polls it.
func (w *walk) awaitExport(ctx context.Context) error {
	if w.Export == nil || w.download != nil {
		return nil
	}
	for began := time.Now(); ; {
		if w.mark.Job.Poll == "" {
			if err := w.startJob(ctx); err != nil {
				return fmt.Errorf("start the export: %w", err)
			}
			w.startedJob = true
		}
		ready, err := w.poll(ctx)
		gone := fetch.RefusedWith(err, http.StatusNotFound, http.StatusGone) && !w.startedJob
		switch {
		case gone || errors.Is(err, errJobFailed):
			if lost := w.dropJob(err); lost != nil || !gone {
				return cmp.Or(lost, err)
			}
			continue
		case err != nil:
			return fmt.Errorf("poll the export: %w", err)
		case ready:
			return nil
		case time.Since(began)+w.Export.Every > w.run.Limits.MaxWait:
			return &warehouse.PausedError{Reason: "the export is not ready within limits.max_wait; a later run adopts it"}
		}
		if err := fetch.Sleep(ctx, w.Export.Every); err != nil {
			return err
		}
	}
}

func (w *walk) startJob(ctx context.Context) error {
	r, err := w.firstRequest(w.mark, true)
	if err != nil {
		return err
	}
	r.IsStatus = true
	answer, err := w.run.Call(ctx, w.Client, r)
	if err != nil {
		return err
	}
	values, missing := valuesIn(answer.Body, w.Export.PollFields)
	link, from := answer.Header(func(h http.Header) string { return h.Get("Location") })
	if missing != "" || link+w.Export.Poll == "" {
		return fmt.Errorf("the reply has no %s; check export.poll: %s", cmp.Or(missing, "Location header"), w.Client.Excerpt(string(answer.Body)))
	}
	if w.Export.Poll != "" {
		if link, err = w.values.With(values).FillLink(w.Export.Poll); err != nil {
			return err
		}
	}
	started := job{}
	if started.Poll, err = w.statusLink(cmp.Or(from, answer.URL()), link); err != nil {
		return err
	}
	if w.Export.Poll == "" || onlyPlaceholder.MatchString(w.Export.Poll) {
		maps.DeleteFunc(values, func(name string, _ jsontext.Value) bool { return !strings.Contains(w.Export.Download, "{"+name+"}") })
	} else {
		started.Poll = byPoll
	}
	if w.mark.Job, err = started.respelt(values, w.Client.Seal); err != nil {
		return err
	}
	return w.send(step{urgent: true})
}

// byPoll stands for the address that the settings give, which may hold a secret and so is not stored.
const byPoll = "export.poll"

var onlyPlaceholder = regexp.MustCompile(`^\{[^{}]+\}$`)

// respelt returns the job with these values, and with all its text sealed or unsealed.
func (j job) respelt(values fetch.Values, respell func(string) (string, error)) (job, error) {
	poll, err := respell(j.Poll)
	result := job{Poll: poll, Values: values.With(nil)}
	for name, value := range values {
		if value.Kind() == '"' {
			text, bad := respell(page.Text(value))
			result.Values[name], err = page.Quote(text), cmp.Or(err, bad)
		}
	}
	if err != nil {
		return job{}, err
	}
	return result, nil
}

func (w *walk) pollLink(from *url.URL, j job) (string, error) {
	if j.Poll != byPoll {
		return j.Poll, nil
	}
	link, err := w.values.With(j.Values).FillLink(w.Export.Poll)
	if err != nil {
		return "", err
	}
	return w.statusLink(from, link)
}

func (w *walk) statusLink(from *url.URL, link string) (string, error) {
	target, err := fetch.ResolveLink(from, link)
	if err != nil {
		return "", err
	}
	if !fetch.SameHost(target, &w.Client.Fixed.URL) {
		return "", errors.New("the job's status is on another host, where credentials do not go; check export.poll")
	}
	return w.Client.StoreLink(*target), nil
}

var errJobFailed = errors.New("the export failed")

// poll asks for the job's status once, and sets the download if it is ready.
func (w *walk) poll(ctx context.Context) (ready bool, err error) {
	base, err := w.firstRequest(w.mark, false)
	started, sealed := w.mark.Job.respelt(w.mark.Job.Values, w.Client.Unseal)
	link, unknown := w.pollLink(&base.URL, started)
	r, badLink := w.Client.FollowLink(base.AsGet(), link)
	if err := cmp.Or(err, sealed, unknown, badLink); err != nil {
		return false, err
	}
	status := r
	status.IsStatus = true
	answer, err := w.run.Call(ctx, w.Client, status)
	if err != nil || answer.Status == http.StatusAccepted && !w.Export.State.IsSet() {
		return false, err
	}
	values, missing := valuesIn(answer.Body, w.Export.DownloadFields)
	if w.Export.State.IsSet() {
		state := page.Text(w.Export.State.In(answer.Body))
		is := func(name string) bool { return strings.EqualFold(name, state) }
		switch {
		case state == "":
			return false, fmt.Errorf("the reply has no %s; check export.state: %s", w.Export.State.Text, w.Client.Excerpt(string(answer.Body)))
		case slices.ContainsFunc(w.Export.Failed, is):
			return false, fmt.Errorf("%w, and the next run starts another: %s", errJobFailed, w.Client.Excerpt(string(answer.Body)))
		case !slices.ContainsFunc(w.Export.Ready, is):
			if looksFinal.MatchString(state) {
				return false, fmt.Errorf("its state is %.40q; add that to export.ready or export.failed", state)
			}
			return false, nil
		}
	}
	values = started.Values.With(values)
	if slices.ContainsFunc(w.Export.DownloadFields, func(f Field) bool { return values[f.Name] == nil }) {
		return false, fmt.Errorf("the finished job has no %s; check export.download and export.state", missing)
	}
	if w.Export.Download != "" {
		r, err = w.downloadFrom(r, answer.URL(), w.values.With(values))
	}
	if err == nil {
		w.download = &r
	}
	return err == nil, err
}

// looksFinal matches the states that a job does not leave, so that one which the settings lack is not polled for ever.
var looksFinal = regexp.MustCompile(`(?i)^(job_?)?(completed?|done|finished|ready|succeeded|success(ful)?|failed|failure|error|fatal|aborted|cancell?ed|expired)$`)

func (w *walk) downloadFrom(poll fetch.Request, from *url.URL, values fetch.Values) (fetch.Request, error) {
	link, err := values.FillLink(w.Export.Download)
	if err != nil {
		return poll, err
	}
	target, err := fetch.ResolveLink(from, link)
	if err != nil {
		return poll, err
	}
	if fetch.SameHost(target, &w.Client.Fixed.URL) {
		return w.Client.FollowLink(poll, w.Client.StoreLink(*target))
	}
	return w.Client.ForeignRequest(from, *target)
}

// isExpiredDownload reports whether an adopted job's result can no longer be had.
func (w *walk) isExpiredDownload(err error) bool {
	status, ok := errors.AsType[*fetch.StatusError](err)
	return ok && w.download != nil && !w.startedJob && slices.Contains([]int{http.StatusForbidden, http.StatusNotFound, http.StatusGone}, status.Code)
}

// dropJob forgets a job that has failed or expired, unless the pages already read from it are in the way.
func (w *walk) dropJob(cause error) error {
	switch {
	case w.mark.At != "" && w.run.holds():
		return blame.Tag(cause, errStartAgain)
	case w.mark.At != "" && !w.run.repeatsOK:
		return fmt.Errorf("%w; a part of the export is loaded, and another would repeat it, so give the table keys", cause)
	case w.mark.At != "":
		w.moveToStart(w.mark)
	}
	w.mark.Job, w.download = job{}, nil
	return w.send(step{urgent: true})
}

// valuesIn returns what a reply has for some placeholders, and the path of one that it lacks.
func valuesIn(body []byte, fields []Field) (values fetch.Values, missing string) {
	values = fetch.Values{}
	for _, field := range fields {
		if value := field.Path.In(body); page.IsBlank(value) {
			missing = field.Path.Text
		} else {
			values[field.Name] = value
		}
	}
	return values, missing
}
