package names

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheShortCutGivesTheSameKey(t *testing.T) {
	all := []string{""}
	for i := 0; len([]rune(all[i])) < 5; i++ {
		for _, r := range "az09_A ß" {
			all = append(all, all[i]+string(r))
		}
	}
	for _, name := range append(all, strings.Repeat("a", MaxLength), strings.Repeat("a", MaxLength+1)) {
		require.Equal(t, reduce(name), KeyOf(name), name)
	}
	require.True(t, isReduced("salary_p90"))
}
