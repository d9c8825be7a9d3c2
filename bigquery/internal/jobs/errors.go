package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	bq "cloud.google.com/go/bigquery"
	"google.golang.org/api/googleapi"

	"github.com/lading-go/lading/warehouse"
)

// PartitionsRemedy says what to do about a commit that writes too many partitions.
const PartitionsRemedy = "load a shorter period at a time, or create the table anew with Partitions: ByMonth in its Layout"

// A failure is what BigQuery said about a request or a job, on one line. The client's own error, a
// *bigquery.Error or a *googleapi.Error, is inside.
type failure struct {
	reason, message string
	status          int // of a request; zero for a job
	cause           error
}

func (f *failure) Unwrap() error { return f.cause }

func (f *failure) Error() string {
	line := strings.Join(strings.Fields(f.message), " ")
	if f.reason != "" {
		line += " (" + f.reason + ")"
	}
	switch {
	case f.reason == "billingNotEnabled":
		return line + "; the BigQuery sandbox cannot run a commit, so link a billing account to the project"
	case f.reason == "accessDenied" && strings.Contains(f.message, "gs://"):
		return line + "; grant Storage Object Viewer on the bucket to the account that runs the jobs"
	case f.reason == "accessDenied":
		return line + "; grant BigQuery Job User on the project, and BigQuery Data Editor on the datasets"
	case f.reason == "bytesBilledLimitExceeded":
		return line + "; raise MaxBytesBilled, or make the grain a key so that merges are pruned"
	case strings.Contains(f.message, "The query is too large"):
		return line + "; load fewer columns, or input in which fewer fields are absent"
	case strings.Contains(f.message, "Too many partitions"):
		return line + "; " + PartitionsRemedy
	}
	return line
}

// internal reports whether BigQuery itself broke, at a point that it does not name.
func (f *failure) internal() bool {
	return f.status >= http.StatusInternalServerError ||
		slices.Contains([]string{"backendError", "internalError", "jobBackendError", "jobInternalError"}, f.reason)
}

func (f *failure) transient() bool {
	if f.internal() || f.status == http.StatusTooManyRequests || f.reason == "rateLimitExceeded" || f.reason == "jobRateLimitExceeded" {
		return true
	}
	// These can share their reason with a wrong or oversized statement, so only the text tells.
	text := strings.ToLower(f.message)
	return slices.ContainsFunc([]string{
		"aborted due to concurrent update", "could not serialize access", "exceeded rate limits", "too many dml statements outstanding",
	}, func(phrase string) bool { return strings.Contains(text, phrase) })
}

func (f *failure) marked() error {
	if f.transient() {
		return warehouse.Temporary(f)
	}
	return f
}

// requestError classifies the error of a call that was made on behalf of ctx. It returns nil for nil.
func requestError(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	reply, ok := errors.AsType[*googleapi.Error](err)
	if !ok {
		return warehouse.Temporary(fmt.Errorf("no reply from BigQuery: %w", withoutDeadline(err)))
	}
	f := &failure{message: cmp.Or(reply.Message, http.StatusText(reply.Code)), status: reply.Code, cause: reply}
	if len(reply.Errors) > 0 {
		f.reason = reply.Errors[0].Reason
	}
	return f.marked()
}

// withoutDeadline keeps the expiry of requestTimeout from passing for that of the caller's context.
func withoutDeadline(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New(err.Error())
	}
	return err
}

// jobError returns why a finished job failed, or nil.
func jobError(status *bq.JobStatus) error {
	result, ok := errors.AsType[*bq.Error](status.Err())
	if !ok {
		return status.Err()
	}
	f := &failure{reason: result.Reason, message: result.Message, cause: result}
	// A load's result only says that there were errors. The list names the file and the row.
	if i := slices.IndexFunc(status.Errors, func(e *bq.Error) bool { return e.Message != result.Message }); i >= 0 {
		f.message += " " + status.Errors[i].Message
	}
	return f.marked()
}

func hasReason(err error, reason string) bool {
	f, ok := errors.AsType[*failure](err)
	return ok && f.reason == reason
}

// Says reports whether BigQuery's own message holds the text.
func Says(err error, text string) bool {
	f, ok := errors.AsType[*failure](err)
	return ok && strings.Contains(f.message, text)
}

// IsNotFound reports whether a table, dataset or job does not exist.
func IsNotFound(err error) bool { return hasReason(err, "notFound") }

// IsDuplicate also knows a script's failure, whose reason need not be that of its statement.
func IsDuplicate(err error) bool { return hasReason(err, "duplicate") || Says(err, "Already Exists: ") }

// Refused reports whether BigQuery answered a request, and did not act on it.
func Refused(err error) bool {
	f, ok := errors.AsType[*failure](err)
	return ok && !f.internal()
}

// IsUnsettled reports whether the error is about a job that may have taken effect, or may yet.
func IsUnsettled(err error) bool { return errors.As(err, &unsettledError{}) }

type unsettledError struct{ error }

func (e unsettledError) Unwrap() error { return e.error }

// IsMissingTable tells a query that found no table or dataset from a request that found no job.
func IsMissingTable(err error) bool {
	return IsNotFound(err) && (Says(err, "Not found: Table") || Says(err, "Not found: Dataset"))
}
