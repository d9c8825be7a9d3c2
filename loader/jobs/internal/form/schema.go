package form

import (
	"encoding/json"
	"path"
	"reflect"
)

// A schema is as much of JSON Schema, draft 7, as the types need.
type schema struct {
	Draft       string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Ref         string             `json:"$ref,omitempty"`
	Type        []string           `json:"type,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Pattern     string             `json:"pattern,omitempty"`
	AnyOf       []*schema          `json:"anyOf,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	ByPattern   map[string]*schema `json:"patternProperties,omitempty"`
	Others      any                `json:"additionalProperties,omitempty"` // false, or a schema
	Definitions definitions        `json:"definitions,omitempty"`
}

type definitions map[string]*schema

const (
	variablePattern = `\$\{\w+(:-.*)?\}`
	durationPattern = `^(0|(\d+[dw])?([\d.]+(ns|us|ms|s|m|h))*)$`
	datePattern     = `^\d{4}-\d\d-\d\d`
	decimalPattern  = `^decimal\( *\d+ *, *\d+ *\)$`
)

// Schema returns the JSON Schema of a file.
func Schema() []byte {
	d := definitions{}
	root := d.object(fileType)
	root.Draft, root.Title, root.Required = "http://json-schema.org/draft-07/schema#", "lading jobs", []string{"jobs"}
	root.ByPattern, root.Definitions = map[string]*schema{`^(x-|\$schema$)`: {}}, d
	text, _ := json.MarshalIndent(root, "", " ") // it holds only strings and booleans
	return append(text, '\n')
}

// of refers to the definition of a type, which it adds if need be.
func (d definitions) of(t reflect.Type) *schema {
	switch t = written(t); {
	case t.Kind() == reflect.Pointer:
		return d.of(t.Elem())
	case t.Kind() == reflect.Map:
		return &schema{Type: []string{"object", "null"}, Others: d.of(t.Elem())}
	case t.Kind() == reflect.Slice && written(t.Elem()).Kind() != reflect.String:
		return &schema{Type: []string{"array", "null"}, Items: d.of(t.Elem())}
	}
	name := definitionName(t)
	if d[name] == nil {
		d[name] = &schema{} // a feed's parent is a feed
		d[name] = d.define(t)
	}
	return &schema{Ref: "#/definitions/" + name}
}

func definitionName(t reflect.Type) string {
	switch {
	case t.Kind() == reflect.Slice:
		return "texts"
	case t.Kind() == reflect.Struct || t == durationType || choices[t] != nil:
		return path.Base(t.PkgPath()) + "." + t.Name()
	}
	return t.Kind().String()
}

// define allows null, which takes a default away, and a variable wherever a single value stands.
func (d definitions) define(t reflect.Type) *schema {
	matching := func(pattern string) *schema { return &schema{Type: []string{"string"}, Pattern: pattern} }
	oneOf := func(forms ...*schema) *schema {
		return &schema{AnyOf: append(forms, matching(variablePattern), &schema{Type: []string{"null"}})}
	}
	switch {
	case t == durationType:
		return oneOf(matching(durationPattern))
	case t == timeType:
		return oneOf(matching(datePattern))
	case t == bodyType:
		return &schema{Type: []string{"object", "string", "null"}}
	case t == columnType:
		return oneOf(&schema{Enum: choices[t]}, matching(decimalPattern))
	case choices[t] != nil:
		return oneOf(&schema{Enum: choices[t]})
	case t.Kind() == reflect.Struct:
		return d.object(t)
	case t.Kind() == reflect.Slice:
		return &schema{AnyOf: []*schema{{Type: []string{"array"}, Items: d.of(t.Elem())}, d.of(t.Elem())}}
	case t.Kind() == reflect.String:
		return &schema{Type: []string{"string", "number", "boolean", "null"}}
	case t.Kind() == reflect.Bool:
		return oneOf(&schema{Type: []string{"boolean"}})
	case t.Kind() == reflect.Float64:
		return oneOf(&schema{Type: []string{"number"}})
	}
	return oneOf(&schema{Type: []string{"integer"}})
}

func (d definitions) object(t reflect.Type) *schema {
	object := &schema{Type: []string{"object", "null"}, Properties: map[string]*schema{}, Others: false}
	for name, of := range settingsOf(t) {
		object.Properties[name] = d.of(of)
	}
	return object
}
