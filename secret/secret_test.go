package secret_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/lading-go/lading/internal/standin/printing"
	"github.com/lading-go/lading/secret"
)

func Example() {
	settings := struct{ token secret.Text }{secret.New("from your vault")}
	fmt.Println(settings.token)
	fmt.Println(settings.token.Reveal())
	// Output:
	// [hidden]
	// from your vault
}

func TestATextNeverPrints(t *testing.T) {
	assert.False(t, printing.Shows(printing.Everywhere(secret.New("dummy123")), "dummy123"))
	assert.True(t, printing.Shows(printing.Everywhere("dummy123"), "dummy123"))
	assert.True(t, printing.Shows(fmt.Sprint(struct{ key []byte }{[]byte("a dummy123 key")}), "dummy123"))
}

func TestTextsCompareByContent(t *testing.T) {
	seen := map[secret.Text]bool{secret.New("a\xff"): true}
	assert.True(t, seen[secret.New([]byte("a\xff"))])
	assert.False(t, seen[secret.New("a")])
	assert.Zero(t, secret.New(""))
	assert.Empty(t, secret.Text{}.Reveal())
	assert.Nil(t, secret.Map(nil))
}

func TestOnlyYAMLKeepsTheContent(t *testing.T) {
	want := secret.List("007", "1.50", "null", "*a: #b", "two\nlines\n", "\xff\x00")
	stored, err := yaml.Marshal(want)
	require.NoError(t, err)
	var got []secret.Text
	require.NoError(t, yaml.Unmarshal(stored, &got))
	assert.Equal(t, want, got)

	require.NoError(t, yaml.Unmarshal([]byte("[007, 1.50, true]"), &got))
	assert.Equal(t, secret.List("007", "1.50", "true"), got)
	require.NoError(t, json.Unmarshal([]byte(`["a", ""]`), &got))
	assert.Equal(t, secret.List("a", ""), got)

	logged, err := json.Marshal(got)
	require.NoError(t, err)
	assert.JSONEq(t, `["[hidden]", ""]`, string(logged))
	assert.ErrorContains(t, json.Unmarshal(logged, &got), "left out")
	assert.ErrorContains(t, yaml.Unmarshal(logged, &got), "left out")
}
