package decode

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// A notation is how one file writes numbers and dates. A clean file never needs it. For any other,
// the first value that cannot be taken at face value has the whole file surveyed, once, so that no
// value is judged by the rows that happen to be near it.
type notation struct {
	once   sync.Once
	survey survey
	mark   byte // the survey's
	err    error

	mu               sync.Mutex
	detected         map[finding]map[int]string // the columns' names, by their place
	hasDecimalCommas bool
}

// A finding is a way in which a column is written.
type finding struct {
	text         string // with %s for the columns
	decimalComma bool
	currency     string
}

func (n *notation) report(f finding, place int, column string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.detected == nil {
		n.detected = map[finding]map[int]string{}
	}
	if n.detected[f] == nil {
		n.detected[f] = map[int]string{}
	}
	n.detected[f][place], n.hasDecimalCommas = column, n.hasDecimalCommas || f.decimalComma
}

// findings has one line for each, however many columns share it.
func (n *notation) findings() (lines []string) {
	const shown = 5
	for f, columns := range n.detected {
		var list []string
		for _, place := range slices.Sorted(maps.Keys(columns)) {
			list = append(list, columns[place])
		}
		where := "column " + list[0]
		if len(list) > 1 {
			where = "columns " + strings.Join(list[:min(len(list), shown)], ", ")
		}
		if len(list) > shown {
			where += fmt.Sprintf(" and %d more", len(list)-shown)
		}
		lines = append(lines, fmt.Sprintf(f.text, where))
	}
	slices.Sort(lines)
	return lines
}

// checkCurrencies holds each column to its currency in the stored rows and in the commit's earlier files.
func (c *collector) checkCurrencies(s *source) error {
	named := map[string]string{}
	for f, columns := range s.notation.detected {
		for _, column := range columns {
			named[column] = cmp.Or(f.currency, named[column])
		}
	}
	for _, column := range slices.Sorted(maps.Keys(named)) {
		switch currency, earlier, stored := named[column], c.found.Currencies[column], c.Currencies[column]; {
		case currency == "":
		case earlier != "" && earlier != currency:
			return fmt.Errorf("%s: column %s %w", s.ID, column, mixedCurrencies(earlier, currency))
		case stored != "" && stored != currency:
			return fmt.Errorf("%s: column %s: its amounts are in %s, and those loaded before were in %s; give each currency a stream, or set redefine if that is meant", s.ID, column, currency, stored)
		default:
			c.found.Currencies[column] = currency
		}
	}
	return nil
}

func mixedCurrencies(a, b string) error {
	return fmt.Errorf("is among amounts of mixed currencies, %s and %s; declare a string column, or load each currency in a stream of its own", a, b)
}
