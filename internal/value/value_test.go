package value

import (
	"math/big"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// A decimal is accepted exactly when math/big says that it fits, and then has the same value.
func FuzzDecimalAgreesWithBig(f *testing.F) {
	for _, seed := range []string{"0", "-0.00", "19.995", "+1200", ".5", "5.", "1e3", "120e-1", "-" + strings.Repeat("9", 38), "0.0001e4", "1e", "1.2.3", "1,234.5"} {
		f.Add(seed, uint8(37), uint8(0))
		f.Add(seed, uint8(17), uint8(2))
	}
	syntax := regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	f.Fuzz(func(t *testing.T, text string, p, s uint8) {
		precision := int(p)%38 + 1
		scale := int(s) % (precision + 1)
		if _, exponent, _ := strings.Cut(strings.ToLower(text), "e"); len(exponent) > 4 {
			t.Skip()
		}
		if plain, ok := Plain(nil, []byte(text), ','); ok {
			require.Regexp(t, syntax, string(plain))
		}
		number, ok := ParseNumber([]byte(text))
		short, _, isShort := Short([]byte(text), precision-scale, scale)
		require.Equal(t, syntax.MatchString(text), ok)
		if !ok {
			require.False(t, isShort)
			return
		}
		power := func(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }
		exact, _ := new(big.Rat).SetString(text)
		integer, err := number.Int64()
		require.Equal(t, exact.IsInt() && exact.Num().IsInt64(), err == nil)
		require.True(t, err != nil || integer == exact.Num().Int64())

		exact.Mul(exact, new(big.Rat).SetInt(power(scale)))
		high, low, err := number.Decimal(precision, scale)
		require.Equal(t, exact.IsInt() && exact.Num().CmpAbs(power(precision)) < 0, err == nil)
		require.True(t, !isShort || err == nil && short == exact.Num().Int64())
		if err == nil {
			got := new(big.Int).Lsh(big.NewInt(high), 64)
			require.Equal(t, exact.Num().String(), got.Add(got, new(big.Int).SetUint64(low)).String())
		}
	})
}

// Whatever is RFC 3339 reads as package time reads it, and nothing panics.
func FuzzMomentAgreesWithTime(f *testing.F) {
	for _, seed := range []string{"2026-07-01T02:30:00.123456789+02:00", "0001-01-01T00:00:00Z", "1900-02-29T00:00:00Z", "3/14/26 1:05 PM", "Sat, 14 Mar 2026", "260314", "1,234"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if text = strings.TrimSpace(text); text == "" {
			t.Skip()
		}
		new(Evidence).See([]byte(text), Layout{})
		_, _ = ParseMoment([]byte(text), Layout{order: "YMD", shortYear: true, compact: true})
		_, _ = ParseMoment([]byte(text), Layout{count: counts["excel"]})
		_, _ = CenturyFault([]byte(text)), LooksLikeDate(text, Layout{})
		var want time.Time
		if want.UnmarshalText([]byte(text)) != nil || want.Format(time.RFC3339Nano) != text || want.Year() < 2 || want.Year() > 9998 {
			return
		}
		if _, offset := want.Zone(); max(offset, -offset) >= 24*3600 {
			return
		}
		m, err := ParseMoment([]byte(text), Layout{})
		require.NoError(t, err)
		got, err := m.Instant(nil)
		require.NoError(t, err)
		require.Equal(t, want.UnixMicro(), got)
	})
}

func TestEveryDayOfTheCalendar(t *testing.T) {
	var text []byte
	for day := int32(firstDay); day <= lastDay; day++ {
		micros := int64(day) * MicrosPerDay
		text = time.UnixMicro(micros).UTC().AppendFormat(text[:0], time.DateOnly)
		if got, ok := ISODate(text); !ok || got != day || DayOf(micros+MicrosPerDay-1) != day {
			require.Failf(t, "wrong day", "%s is day %d, and was read as %d", text, day, got)
		}
	}
	require.Equal(t, "9999-12-31", string(text))
}
