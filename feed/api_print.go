package feed

import (
	"fmt"
	"log/slog"

	"github.com/lading-go/lading/feed/internal/fetch"
	"github.com/lading-go/lading/secret"
)

// String returns the scheme and host of the URL, which tell no secret.
func (a API) String() string {
	address, err := fetch.ParseAddress(a.URL.Reveal())
	if err != nil {
		return secret.Placeholder
	}
	return fetch.NameOf(address)
}

// LogValue is String, for structured logs.
func (a API) LogValue() slog.Value { return slog.StringValue(a.String()) }

// Format prints a placeholder whatever the verb, since the host's Store may hold a token.
func (OAuth2) Format(f fmt.State, _ rune) { fmt.Fprint(f, secret.Placeholder) }
