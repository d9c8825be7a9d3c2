package session

import (
	"crypto/tls"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"io"
	"net"
	"reflect"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/blame"
	"github.com/lading-go/lading/internal/books"
	"github.com/lading-go/lading/warehouse"
)

// The numbers of Snowflake's and the driver's errors that need telling apart.
const (
	codeUnsupported    = 2
	codeIncident       = 603
	codeLockWait       = 625
	codeNoColumn       = 904
	codeExists         = 2002 // another session has just created it
	codeAbsent         = 2003 // or not authorized: Snowflake does not say which
	codeNothingToShow  = 2043 // what SHOW answers instead
	codeDenied         = 3001
	codeRemoteDenied   = 100089
	codeRemoteAbsent   = 100112
	codeUnavailable    = 260007
	codePostFailed     = 261000
	codeChunkFailed    = 262000
	codeUploadFailed   = 264003
	codeSessionGone    = 390111
	codeSessionExpired = 390112
	codeTokenExpired   = 390114
)

// A driverError is an error from the driver, put on one line.
type driverError struct {
	cause   error
	code    int64 // zero unless the cause is a gosnowflake.SnowflakeError
	queryID string
}

// newDriverError finds the fields of a SnowflakeError by name, since its type belongs to whichever
// version of the driver the host has linked.
func newDriverError(cause error) driverError {
	for err := cause; err != nil; err = errors.Unwrap(err) {
		if v := reflect.Indirect(reflect.ValueOf(err)); v.Kind() == reflect.Struct && v.Type().Name() == "SnowflakeError" {
			if number, id := v.FieldByName("Number"), v.FieldByName("QueryID"); number.CanInt() && id.Kind() == reflect.String {
				return driverError{cause, number.Int(), id.String()}
			}
		}
	}
	return driverError{cause: cause}
}

func (e driverError) Error() string {
	message := strings.Join(strings.Fields(e.cause.Error()), " ")
	if e.queryID != "" && !strings.Contains(message, e.queryID) {
		message += " (query " + e.queryID + ")"
	}
	return message
}

func (e driverError) Unwrap() error { return e.cause }

func (e driverError) Is(target error) bool {
	return target == books.ErrAbsent && e.code == codeAbsent || target == books.ErrNoColumn && e.code == codeNoColumn
}

func (e driverError) transient() bool {
	switch e.code {
	case codeIncident, codeLockWait, codeExists, codeUnavailable, codePostFailed, codeChunkFailed, codeUploadFailed,
		codeSessionGone, codeSessionExpired, codeTokenExpired:
		return true
	case 0:
		return brokenExchange(e.cause)
	default:
		return false
	}
}

// brokenExchange reports whether a request or its reply was lost on the way.
func brokenExchange(err error) bool {
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return false
	}
	_, network := errors.AsType[net.Error](err)
	_, garbled := errors.AsType[*json.SyntaxError](err)
	return network || garbled || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, driver.ErrBadConn) ||
		strings.HasSuffix(err.Error(), "Hanging?") // how the driver gives up on HTTP 429 and 5xx
}

func codeOf(err error) int64 {
	failure, _ := errors.AsType[driverError](err)
	return failure.code
}

// NothingToShow reports whether SHOW failed because its schema is absent.
func NothingToShow(err error) bool { return codeOf(err) == codeNothingToShow }

// Denied reports whether a missing privilege may be the cause. What a role may not use looks absent to it.
func Denied(err error) bool {
	return slices.Contains([]int64{codeDenied, codeAbsent, codeNothingToShow}, codeOf(err))
}

// Unsupported reports whether the account's edition lacks the feature.
func Unsupported(err error) bool { return codeOf(err) == codeUnsupported }

// WaitedForLock reports whether a statement gave up waiting for a table.
func WaitedForLock(err error) bool { return codeOf(err) == codeLockWait }

// BlameInput makes an error match [warehouse.ErrBadInput] if Snowflake could not parse or convert what it read.
func BlameInput(err error) error {
	if code := codeOf(err); code/1000 == 100 && code != codeRemoteDenied && code != codeRemoteAbsent {
		return blame.Input(err)
	}
	return err
}

// Lagging makes it transient that the session finds no table of this name, or of any if the name is empty.
// Snowflake lets a session lag behind what others have just created, so this one is discarded.
func (s *Session) Lagging(err error, table string) error {
	if codeOf(err) != codeAbsent || !strings.Contains(err.Error(), table) {
		return err
	}
	s.Discard()
	return warehouse.Temporary(err)
}
