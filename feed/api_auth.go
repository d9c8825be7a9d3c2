package feed

import (
	"context"

	"github.com/lading-go/lading/secret"
)

// Auth holds at most one kind of credential. For signed requests leave it empty, and
// give [REST] a client whose transport does the work.
type Auth struct {
	Bearer secret.Text `json:"bearer,omitzero" yaml:"bearer,omitempty"`

	// Key travels where KeyParam says, such as header.X-Api-Key or query.api_key.
	Key      secret.Text `json:"key,omitzero" yaml:"key,omitempty"`
	KeyParam Param       `json:"key_param,omitempty" yaml:"key_param,omitempty"`

	// Username and Password are for basic authentication.
	Username secret.Text `json:"username,omitzero" yaml:"username,omitempty"`
	Password secret.Text `json:"password,omitzero" yaml:"password,omitempty"`

	OAuth2 OAuth2 `json:"oauth2,omitzero" yaml:"oauth2,omitempty"`
}

// OAuth2 gets access tokens by client credentials or, if RefreshToken, TokenFile or Store is set, by a
// refresh token. Tokens go only to the API's host and to TokenURL, and never into the warehouse.
type OAuth2 struct {
	TokenURL     secret.Text `json:"token_url,omitzero" yaml:"token_url,omitempty"`
	ClientID     secret.Text `json:"client_id,omitzero" yaml:"client_id,omitempty"`
	ClientSecret secret.Text `json:"client_secret,omitzero" yaml:"client_secret,omitempty"`

	// Scope, whose parts are separated by spaces, and Audience go with client credentials.
	Scope    string `json:"scope,omitempty" yaml:"scope,omitempty"`
	Audience string `json:"audience,omitempty" yaml:"audience,omitempty"`

	// RefreshToken is used until the store has one.
	RefreshToken secret.Text `json:"refresh_token,omitzero" yaml:"refresh_token,omitempty"`

	// TokenFile is a file that keeps the refresh token of an API that rotates them. Store is the
	// host's own place for it.
	TokenFile string     `json:"token_file,omitempty" yaml:"token_file,omitempty"`
	Store     TokenStore `json:"-" yaml:"-"`
}

// A TokenStore keeps a refresh token between runs. One that has it in memory should hold it as a [secret.Text].
type TokenStore interface {
	// Rotate calls refresh with the stored token, or "" if there is none, and stores what it returns
	// unless it fails. Calls must not overlap, even across processes, as each may use up the token.
	Rotate(ctx context.Context, refresh func(stored string) (next string, err error)) error
}
