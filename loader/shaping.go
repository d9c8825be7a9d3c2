package loader

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lading-go/lading/internal/decode"
	"github.com/lading-go/lading/internal/value"
	"github.com/lading-go/lading/warehouse"
)

// A Row is a record as [Job.Hook] sees it: matched to the table's columns, and not yet masked or typed.
// It is valid only during the call. Names match as fields do.
type Row struct{ row decode.Row }

// Get returns the text of a column or, failing that, of any other field, as the input has it. It
// returns false if the value is NULL or absent.
func (r *Row) Get(name string) (text string, ok bool) { return r.row.Get(name) }

// Set gives a column a value, which is then checked against its type. A number is written plainly, as
// 1234.5. Set panics if the table has no such column, or if the load fills it.
func (r *Row) Set(column, text string) { r.row.Set(column, &text) }

// SetNull is like [Row.Set], for NULL.
func (r *Row) SetNull(column string) { r.row.Set(column, nil) }

// Drop leaves the row out. It counts as filtered.
func (r *Row) Drop() { r.row.Drop() }

// Place returns the id of the row's file, and the line on which the row starts.
func (r *Row) Place() (file string, line int64) { return r.row.Place() }

func (j Job) hook() func(decode.Row) error {
	if j.Hook == nil {
		return nil
	}
	var row Row // calls take turns
	return func(next decode.Row) error {
		row.row = next
		return j.Hook(&row)
	}
}

func checkLayouts(table warehouse.Table) error {
	for _, c := range withChildColumns(table) {
		if _, err := value.ParseLayout(c.Layout); err != nil {
			return fmt.Errorf("%w: table %q: column %q: layout %w", warehouse.ErrInvalidSpec, table.Name, c.Name, err)
		}
	}
	return nil
}

// checkShaping makes sure that rows can be shaped as the job says, before any is read.
func (j Job) checkShaping(inPlace bool) error {
	has := func(test func(warehouse.Column) bool) bool { return slices.ContainsFunc(j.Table.Columns, test) }
	switch masked := j.Table.Masked(); {
	case inPlace && (j.Hook != nil || masked != nil || len(j.Table.SkipRows) > 0 || has(func(c warehouse.Column) bool { return c.Layout != "" && c.Fill == "" })):
		return errors.New("rows that the warehouse reads in place cannot meet a hook, a mask, a layout or skip_rows; load the files with feed.FS")
	case inPlace && (len(j.Table.Children) > 0 || j.Table.KeepMarker != ""):
		return errors.New("rows that the warehouse reads in place can have neither children nor a keep_marker; load the files with feed.FS")
	case masked != nil && j.MaskKey.IsZero():
		return fmt.Errorf("column %s is masked, and the job has no key; set Job.MaskKey", masked[0])
	case j.Hook == nil && has(func(c warehouse.Column) bool { return c.Fill == warehouse.ByHook }):
		return errors.New("a column has fill hook, and the job has no hook; set Job.Hook")
	}
	return nil
}

// keyPrint tells one mask key from another, and gives neither away.
func (j Job) keyPrint() string {
	mac := hmac.New(sha256.New, []byte(j.MaskKey.Reveal()))
	mac.Write([]byte("\xfflading mask key")) // which is no text, and so no masked value
	return fmt.Sprintf("%.8x", mac.Sum(nil))
}

// shapingPrint says whether a job has a hook, and how it masks.
func (j Job) shapingPrint() string {
	return fmt.Sprintf("%t %s", j.Hook != nil, j.maskPrint(withChildColumns(j.Table)))
}

// maskObjection says how a job would mix values that are masked in different ways, if it would.
func (d definition) maskObjection(job *Job) string {
	table, columns := job.Table, withChildColumns(job.Table)
	for _, name := range d.Masked {
		i, policy := slices.IndexFunc(columns, func(c warehouse.Column) bool { return strings.ToLower(c.Name) == name }), table.NewFields
		for _, child := range table.Children {
			if strings.HasPrefix(name, strings.ToLower(child.Name)+".") {
				policy = child.NewFields
			}
		}
		if i >= 0 && columns[i].Mask == "" || i < 0 && policy == warehouse.AddFields {
			return fmt.Sprintf("has column %s masked, and this load would store its values as they are", name)
		}
	}
	for _, name := range table.Masked() {
		name = strings.ToLower(name)
		if _, loaded := d.Columns[name]; loaded && !slices.Contains(d.Masked, name) {
			return fmt.Sprintf("holds the values of column %s unmasked, and this load would mask only new ones", name)
		}
		if d.MaskKey != "" && !job.MaskKey.IsZero() && d.MaskKey != job.keyPrint() {
			return "was loaded with another mask key, so equal values would not match"
		}
	}
	return ""
}

// rememberMasks keeps those of the columns that the commit does not load.
func (d *definition) rememberMasks(job *Job, loaded warehouse.Table) {
	d.Masked = slices.DeleteFunc(slices.Clone(d.Masked), func(name string) bool {
		return slices.ContainsFunc(withChildColumns(loaded), func(c warehouse.Column) bool { return strings.ToLower(c.Name) == name })
	})
	for _, name := range job.Table.Masked() {
		d.Masked, d.MaskKey = append(d.Masked, strings.ToLower(name)), job.keyPrint()
	}
	if slices.Sort(d.Masked); len(d.Masked) == 0 {
		d.MaskKey = ""
	}
}
