package dialect

import (
	"cmp"
	"fmt"
	"strings"

	bq "cloud.google.com/go/bigquery"

	"github.com/lading-go/lading/warehouse"
)

const (
	numericDigits = 29 // before the point
	numericScale  = 9
	bigDigits     = 38 // of BIGNUMERIC, on each side of the point

	specPrecision = 38 // the most that a spec's decimal has
	wideScale     = 18 // how an unconstrained BIGNUMERIC shares them out
)

// plainTypes has those that GoogleSQL names as a spec does, in upper case.
func plainTypes() map[bq.FieldType]warehouse.Type {
	return map[bq.FieldType]warehouse.Type{
		bq.StringFieldType:    warehouse.String,
		bq.IntegerFieldType:   warehouse.Int64,
		bq.FloatFieldType:     warehouse.Float64,
		bq.BooleanFieldType:   warehouse.Bool,
		bq.DateFieldType:      warehouse.Date,
		bq.TimeFieldType:      warehouse.Time,
		bq.DateTimeFieldType:  warehouse.DateTime,
		bq.TimestampFieldType: warehouse.Timestamp,
		bq.JSONFieldType:      warehouse.JSON,
		bq.BytesFieldType:     warehouse.Bytes,
	}
}

// Field returns the nullable field that stores a column.
func Field(c warehouse.Column) (*bq.FieldSchema, error) {
	if precision, scale, ok := c.Type.Decimal(); ok {
		// The API wants at least one digit before the point.
		field := &bq.FieldSchema{Name: c.Name, Type: bq.NumericFieldType, Precision: int64(max(precision, scale+1)), Scale: int64(scale)}
		if precision-scale > numericDigits || scale > numericScale {
			field.Type = bq.BigNumericFieldType
		}
		return field, nil
	}
	for field, t := range plainTypes() {
		if t == c.Type {
			return &bq.FieldSchema{Name: c.Name, Type: field}, nil
		}
	}
	return nil, fmt.Errorf("%w: the BigQuery adapter does not know type %q", warehouse.ErrInvalidSpec, c.Type)
}

// NativeType spells a field's type as GoogleSQL does.
func NativeType(field *bq.FieldSchema) string {
	name := cmp.Or(strings.ToUpper(string(plainTypes()[field.Type])), string(field.Type))
	switch {
	case field.Precision > 0:
		name += fmt.Sprintf("(%d, %d)", field.Precision, field.Scale)
	case field.MaxLength > 0:
		name += fmt.Sprintf("(%d)", field.MaxLength)
	}
	if field.Collation != "" {
		name += " COLLATE " + quote('\'', field.Collation)
	}
	if field.Repeated {
		return "ARRAY<" + name + ">"
	}
	return name
}

// SpecType returns the widest type whose every value a field holds and compares exactly, if any.
func SpecType(field *bq.FieldSchema) warehouse.Type {
	switch {
	case field.Repeated || field.MaxLength > 0 || field.Collation != "":
		return ""
	case field.Precision > 0:
		digits := int(min(field.Precision-field.Scale, specPrecision))
		scale := min(int(field.Scale), specPrecision-digits)
		return warehouse.Decimal(digits+scale, scale)
	case field.Type == bq.NumericFieldType:
		return warehouse.Decimal(numericDigits+numericScale, numericScale)
	case field.Type == bq.BigNumericFieldType:
		return warehouse.Decimal(specPrecision, wideScale)
	}
	return plainTypes()[field.Type]
}

// Capacity returns all that a decimal field holds, if that is more than its SpecType.
func Capacity(field *bq.FieldSchema) warehouse.Type {
	switch {
	case field.Precision > specPrecision:
		return warehouse.Decimal(int(field.Precision), int(field.Scale))
	case field.Precision == 0 && field.Type == bq.BigNumericFieldType:
		return warehouse.Decimal(2*bigDigits, bigDigits)
	}
	return ""
}
