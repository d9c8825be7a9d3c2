// Package form is the form of a jobs file: its types, the reading of a document against them, and its
// JSON Schema. One description of the types serves both, so that an editor and a run agree.
package form

import (
	"cmp"
	"reflect"
	"strings"
	"time"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/manifest"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

// A File is a whole document.
type File struct {
	Defaults Job                 `yaml:"defaults"`
	APIs     map[string]feed.API `yaml:"apis"`
	Jobs     []Job               `yaml:"jobs"`
}

// A Job is one entry of a file's list.
type Job struct {
	Table          warehouse.Table  `yaml:"table"`
	Source         Source           `yaml:"source"`
	Stream         string           `yaml:"stream"`
	Format         warehouse.Format `yaml:"format"`
	Hook           string           `yaml:"hook"`
	MaxRejects     int64            `yaml:"max_rejects"`
	MaxRejectShare float64          `yaml:"max_reject_share"`
	Checks         loader.Checks    `yaml:"checks"`
	Options        loader.Options   `yaml:"options"`
	After          []string         `yaml:"after"`
	Schedule       string           `yaml:"schedule"`
	Timeout        time.Duration    `yaml:"timeout"`
}

// A Source has one of Files, Manifest, Feed and Custom, and the settings that go with it.
type Source struct {
	Files    []string  `yaml:"files"`
	Manifest string    `yaml:"manifest"`
	Feed     *feed.API `yaml:"feed"`
	Custom   string    `yaml:"custom"`

	Bucket     string        `yaml:"bucket"`
	AllowNone  bool          `yaml:"allow_none"`
	Settle     time.Duration `yaml:"settle"`
	DoneMarker string        `yaml:"done_marker"`
	ListedAs   string        `yaml:"listed_as"`
	Expect     Expect        `yaml:"expect"`
	API        string        `yaml:"api"`
}

// sourceKinds lists, for each kind of source, the settings that go with it.
var sourceKinds = map[string][]string{
	"files":    {"bucket", "allow_none", "settle", "done_marker"},
	"manifest": {"bucket", "allow_none", "settle", "done_marker", "listed_as", "expect"},
	"feed":     {"api"},
	"custom":   {},
}

// Expect is what each manifest must say. A label may have any of its versions.
type Expect struct {
	Period        manifest.Period     `yaml:"period"`
	LabelVersions map[string][]string `yaml:"label_versions"`
}

var (
	durationType = reflect.TypeFor[time.Duration]()
	timeType     = reflect.TypeFor[time.Time]()
	columnType   = reflect.TypeFor[warehouse.Type]()
	apiType      = reflect.TypeFor[feed.API]()
	authType     = reflect.TypeFor[feed.Auth]()
	bodyType     = reflect.TypeFor[feed.Body]()
	fixedType    = reflect.TypeFor[map[string]secret.Text]()
	secretType   = reflect.TypeFor[secret.Text]()
	fileType     = reflect.TypeFor[File]()
)

// choices has the values of each type that has only a few. A column's type may also be a decimal.
var choices = map[reflect.Type][]string{
	reflect.TypeFor[warehouse.Rule](): texts(warehouse.Append, warehouse.InsertOnly, warehouse.Upsert, warehouse.ReplacePeriods, warehouse.Replace),
	reflect.TypeFor[warehouse.Type](): texts(warehouse.String, warehouse.Int64, warehouse.Float64, warehouse.Bool, warehouse.Date, warehouse.Time,
		warehouse.DateTime, warehouse.Timestamp, warehouse.JSON, warehouse.Bytes),
	reflect.TypeFor[warehouse.Fill]():           texts(warehouse.LoadTime, warehouse.BatchID, warehouse.FileName, warehouse.LineNumber, warehouse.PathPart, warehouse.Constant, warehouse.ByHook),
	reflect.TypeFor[warehouse.Unit]():           texts(warehouse.Day, warehouse.Week, warehouse.Month),
	reflect.TypeFor[warehouse.Partitions]():     texts(warehouse.DailyPartitions, warehouse.MonthlyPartitions, warehouse.NoPartitions),
	reflect.TypeFor[warehouse.FieldPolicy]():    texts(warehouse.IgnoreFields, warehouse.AddFields, warehouse.RefuseFields),
	reflect.TypeFor[warehouse.ConflictPolicy](): texts(warehouse.AllowConflicts, warehouse.RefuseConflicts),
	reflect.TypeFor[warehouse.CopyPolicy]():     texts(warehouse.SkipCopies, warehouse.LoadCopies),
	reflect.TypeFor[warehouse.OverlapPolicy]():  texts(warehouse.AddOverlap, warehouse.LatestOverlap),
	reflect.TypeFor[warehouse.Mask]():           texts(warehouse.HashMask),
	reflect.TypeFor[warehouse.FileKind]():       texts(warehouse.CSVFile, warehouse.JSONFile, warehouse.ParquetFile, warehouse.ExcelFile, warehouse.AvroFile),
	reflect.TypeFor[warehouse.QuoteEscape]():    texts(warehouse.DoubledQuotes, warehouse.Backslashes),
	reflect.TypeFor[warehouse.TotalsPolicy]():   texts(warehouse.KeepTotals, warehouse.SkipTotals),
	reflect.TypeFor[warehouse.HeaderMode]():     texts(warehouse.FirstRowHeader, warehouse.NoHeader),
	reflect.TypeFor[warehouse.BinaryEncoding](): texts(warehouse.Base64, warehouse.Hex, warehouse.UTF8),
	reflect.TypeFor[feed.Mode]():                texts(feed.Changes, feed.Full),
	reflect.TypeFor[feed.PageFormat]():          texts(feed.JSONPages, feed.JSONLinesPages, feed.CSVPages),
	reflect.TypeFor[loader.Codec]():             texts(loader.Snappy, loader.Zstd),
}

func texts[T ~string](values ...T) (all []string) {
	for _, value := range values {
		all = append(all, string(value))
	}
	return all
}

// written returns the type that a document has for a value of type t.
func written(t reflect.Type) reflect.Type {
	if t == secretType {
		return reflect.TypeFor[string]()
	}
	return t
}

// settingsOf returns a struct's fields by the names that a document has for them.
func settingsOf(t reflect.Type) map[string]reflect.Type {
	settings := map[string]reflect.Type{}
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if field.IsExported() && name != "-" {
			settings[cmp.Or(name, strings.ToLower(field.Name))] = field.Type
		}
	}
	return settings
}
