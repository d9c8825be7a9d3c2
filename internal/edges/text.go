package edges

import (
	"encoding/hex"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/lading-go/lading/warehouse"
)

// Null is the [Text] of NULL.
const Null = "∅"

// Text spells a value from a client in a form that is the same on every warehouse: bytes in hex, times
// in UTC, and JSON compact with its names sorted.
func Text(value any, t warehouse.Type) (string, error) {
	text := fmt.Sprint(value)
	switch v := value.(type) {
	case nil:
		return Null, nil
	case []byte:
		text = string(v)
	case time.Time:
		return canonicalTime(v, t), nil
	}
	if _, scale, isDecimal := t.Decimal(); isDecimal || t == warehouse.Int64 {
		number, ok := new(big.Rat).SetString(text)
		if !ok {
			return "", strconv.ErrSyntax
		}
		if _, inexact := value.(float64); inexact {
			return "", fmt.Errorf("read %s values as text or *big.Rat, since a float may have rounded them", t)
		}
		return number.FloatString(scale), nil
	}
	switch t {
	case warehouse.Float64:
		f, err := strconv.ParseFloat(text, 64)
		return strconv.FormatFloat(f, 'g', -1, 64), err
	case warehouse.Bool:
		b, err := strconv.ParseBool(text)
		return strconv.FormatBool(b), err
	case warehouse.Bytes:
		return hex.EncodeToString([]byte(text)), nil
	case warehouse.JSON:
		document, err := jsontext.AppendFormat(nil, []byte(text), jsontext.ReorderRawObjects(true), jsontext.EscapeForJS(true))
		return string(document), err
	case warehouse.Time, warehouse.DateTime, warehouse.Timestamp:
		for _, layout := range []string{time.TimeOnly, "2006-01-02T15:04:05", time.RFC3339, "2006-01-02T15:04:05Z07"} {
			if parsed, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
				return canonicalTime(parsed, t), nil
			}
		}
		return "", strconv.ErrSyntax
	}
	return text, nil
}

func canonicalTime(v time.Time, t warehouse.Type) string {
	switch t {
	case warehouse.Date:
		return v.Format(time.DateOnly)
	case warehouse.Time:
		return v.Format("15:04:05.999999999")
	case warehouse.DateTime:
		return v.Format("2006-01-02T15:04:05.999999999")
	}
	return v.UTC().Format(time.RFC3339Nano)
}
