package snowflake

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lading-go/lading/snowflake/internal/dialect"
)

// Files selects files: all of those in a folder and below it, or some by name or by pattern.
type Files struct {
	// From is a location.
	From string

	// Names are paths below From. There may be any number.
	Names []string

	// Pattern is a regular expression that a file's whole path must match, so it usually starts
	// with ".*". It cannot go with Names.
	Pattern string
}

func (w *Warehouse) folderOf(f Files) (dialect.Location, error) {
	switch {
	case len(f.Names) > 0 && f.Pattern != "":
		return dialect.Location{}, errors.New("set only one of Names and Pattern; Snowflake would ignore the pattern")
	case slices.Contains(f.Names, ""):
		return dialect.Location{}, errors.New("one of the Names is empty")
	case len(slices.Compact(slices.Sorted(slices.Values(f.Names)))) < len(f.Names):
		return dialect.Location{}, errors.New("one of the Names is listed twice")
	}
	return w.names.Location(f.From)
}

// Access says how Snowflake reaches a bucket's URL. There is no place for keys, which would stay in
// the account's query history.
type Access struct {
	// Integration names a storage integration. Only a public bucket needs none.
	Integration string

	// Encryption is for files that Snowflake writes. By default the bucket's own setting holds.
	Encryption Encryption

	// KMSKeyID picks the key of [KMS] encryption, in place of the account's default one.
	KMSKeyID string
}

// Encryption is a way in which the store encrypts files.
type Encryption string

// The kinds of encryption.
const (
	ServerSide Encryption = "server-side" // on S3 and in internal stages
	KMS        Encryption = "kms"         // on S3 and Cloud Storage
)

// clauses returns the options that follow a URL or, if the bucket is empty, an internal stage.
func (a Access) clauses(bucket string) (string, error) {
	var encryption string
	integration, err := dialect.Setting("STORAGE_INTEGRATION", a.Integration, dialect.Quote)
	scheme, _, _ := strings.Cut(bucket, ":")
	if strings.HasPrefix(scheme, "s3") {
		scheme = "s3"
	}
	kind := map[string]string{"/server-side": "SNOWFLAKE_SSE", "s3/server-side": "AWS_SSE_S3", "s3/kms": "AWS_SSE_KMS", "gcs/kms": "GCS_SSE_KMS"}[scheme+"/"+string(a.Encryption)]
	switch {
	case bucket == "" && a.Integration != "":
		return "", errors.New("a storage integration needs a URL")
	case a.KMSKeyID != "" && a.Encryption != KMS:
		return "", errors.New("a KMSKeyID needs KMS encryption")
	case a.Encryption != "" && kind == "":
		return "", fmt.Errorf("%q encryption is not offered there; S3 has server-side and kms, Cloud Storage kms, and an internal stage server-side", a.Encryption)
	case a.KMSKeyID != "":
		encryption = fmt.Sprintf("ENCRYPTION = (TYPE = '%s' KMS_KEY_ID = %s)", kind, dialect.Text(a.KMSKeyID))
	case kind != "":
		encryption = fmt.Sprintf("ENCRYPTION = (TYPE = '%s')", kind)
	}
	return dialect.Lines(integration, encryption), err
}

// at returns the options that follow a location in a COPY.
func (a Access) at(l dialect.Location) (string, error) {
	if l.Kind != dialect.BucketURL && a != (Access{}) {
		return "", errors.New("a stage has its own integration and encryption; Access is for a URL")
	}
	return a.clauses(l.Bucket)
}

// OnError says what a bad record does to a COPY. Outside CSV, Snowflake may pass over the rest of a
// file along with a record that it cannot parse.
type OnError string

// The actions, besides [SkipFileAt] and [SkipFileAbove].
const (
	AbortStatement OnError = "ABORT_STATEMENT" // load nothing; the default, except in a pipe
	Continue       OnError = "CONTINUE"        // load the other records
	SkipFile       OnError = "SKIP_FILE"       // load the other files
)

// SkipFileAt skips a file that has so many bad records or more, and loads the good records of others.
func SkipFileAt(records int) OnError { return OnError(fmt.Sprintf("SKIP_FILE_%d", records)) }

// SkipFileAbove skips a file in which the bad records are more than so many in a hundred, and loads
// the good records of others. In a Copy, Snowflake is recorded to skip at that share already, rounded
// down to whole records.
func SkipFileAbove(percent int) OnError { return OnError(fmt.Sprintf("SKIP_FILE_%d%%", percent)) }

var onErrorForms = regexp.MustCompile(`^(?:ABORT_STATEMENT|CONTINUE|SKIP_FILE(?:_[1-9]\d*|_(?:[1-9]\d?|100)%)?)$`)

func (e OnError) aborts() bool { return e == "" || e == AbortStatement }

// skips reports whether a file that has bad records is left out.
func (e OnError) skips(records, bad int64) bool {
	number, isPercent := strings.CutSuffix(strings.TrimPrefix(string(e), "SKIP_FILE_"), "%")
	limit, _ := strconv.ParseInt(number, 10, 64) // SkipFile has none
	if isPercent {
		return 100*bad > limit*records
	}
	return e != Continue && bad >= limit
}

func (e OnError) clause() (string, error) {
	switch {
	case e.aborts():
		return "ON_ERROR = ABORT_STATEMENT", nil
	case !onErrorForms.MatchString(string(e)):
		return "", fmt.Errorf("%q is not an OnError action; a count must be 1 or more, and a percentage 1 to 100", string(e))
	case strings.HasSuffix(string(e), "%"):
		return "ON_ERROR = " + dialect.Text(string(e)), nil
	default:
		return "ON_ERROR = " + string(e), nil
	}
}
