package value

import (
	"fmt"
	"regexp"
	"strings"
)

// A Layout says how to read dates whose own text leaves it open. The zero Layout leaves it open too.
type Layout struct {
	order     string // such as "DMY"
	shortYear bool
	compact   bool // as in DDMMYYYY; otherwise eight digits are YYYYMMDD
	bare      bool // an order alone, which takes years of either length
	count     count
}

// DayFirst reads 03/04/2026 as 3 April.
func DayFirst() Layout { return Layout{order: "DMY"} }

// MonthFirst reads 03/04/2026 as 4 March.
func MonthFirst() Layout { return Layout{order: "MDY"} }

// ParseLayout reads DMY, MDY, a pattern such as DD/MM/YY, or the name of a count such as unix. Of a
// pattern, only the order of the three parts, the length of the year and whether the parts are joined matter.
func ParseLayout(pattern string) (Layout, error) {
	layout := Layout{count: counts[pattern]}
	if pattern == "" || layout.count.nanos > 0 {
		return layout, nil
	}
	upper := strings.ToUpper(pattern)
	for _, part := range regexp.MustCompile(`Y+|M+|D+|[\pL\pN]`).FindAllString(upper, -1) {
		layout.order += part[:1]
		layout.shortYear = layout.shortYear || part == "YY"
	}
	layout.compact = len(upper) > len("DMY") && strings.Trim(upper, "DMY") == ""
	layout.bare = upper == layout.order
	layout.shortYear = layout.shortYear || layout.bare
	switch layout.order {
	case "DMY", "MDY", "YMD":
		return layout, nil
	}
	return Layout{}, fmt.Errorf("%q is not DMY, MDY, a pattern such as DD/MM/YY, unix, unix-ms, unix-us, unix-ns, unix-days, excel or excel-1904", pattern)
}

// IsZero reports whether the layout leaves the order open.
func (l Layout) IsZero() bool { return l.order == "" }

// IsCount reports whether the layout is that of dates written as numbers.
func (l Layout) IsCount() bool { return l.count.nanos > 0 }

func (l Layout) String() string { return l.order }
