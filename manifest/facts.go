package manifest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxExtraBytes keeps a field such as an embedded data dictionary from overfilling a commit's Meta.
const maxExtraBytes = 1 << 10

// Expected says which export the caller means to load. Only what is set is compared.
type Expected struct {
	Period        Period
	LabelVersions map[string]string // the manifest may have further labels
}

func (want Expected) check(got Export) error {
	err := cmp.Or(checkFact("the period's start", got.Period.From, want.Period.From), checkFact("the period's end", got.Period.To, want.Period.To))
	for _, label := range slices.Sorted(maps.Keys(want.LabelVersions)) {
		err = cmp.Or(err, checkFact("the version of label "+label, got.LabelVersions[label], want.LabelVersions[label]))
	}
	return err
}

func checkFact(name, got, want string) error {
	if want == "" || got == want {
		return nil
	}
	return fmt.Errorf("%s is %s, and %s was expected", name, cmp.Or(got, "not stated"), want)
}

// facts returns what is recorded with a commit.
func (e Export) facts(id string) map[string]string {
	facts := map[string]string{"manifest": id, "period.from": e.Period.From, "period.to": e.Period.To, "licence": e.Licence}
	for label, version := range e.LabelVersions {
		facts["label_versions."+label] = version
	}
	for name, value := range e.Extra {
		if text := plainText(value); len(text) <= maxExtraBytes {
			facts["extra."+name] = text
		}
	}
	maps.DeleteFunc(facts, func(_, value string) bool { return value == "" })
	return facts
}

// plainText returns a JSON string's content, and any other value as compact JSON.
func plainText(value []byte) string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	compact, _ := jsontext.AppendFormat(nil, value) // it was valid when parsed
	return string(compact)
}
