package feed

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/lading-go/lading/feed/internal/fetch"
	"github.com/lading-go/lading/feed/internal/paging"
	"github.com/lading-go/lading/secret"
)

// request returns what every page's request starts from, without Auth.
func (a API) request(accept string) (fetch.Request, error) {
	address, err := fetch.ParseAddress(a.URL.Reveal())
	if err != nil {
		return fetch.Request{}, err
	}
	r := fetch.Request{Method: strings.ToUpper(cmp.Or(a.Method, http.MethodGet)), URL: *address, Accept: accept, Header: http.Header{}}
	switch {
	case a.Form != nil && (!a.Body.IsZero() || a.Method != "" && r.Method != http.MethodPost):
		return r, errors.New("form goes by POST, and takes the place of body")
	case a.Form != nil:
		r.Method, r.Form = http.MethodPost, url.Values{}
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		for name, value := range a.Form {
			r.Form.Set(name, value.Reveal())
		}
	case r.Method == http.MethodPost:
		r.Header.Set("Content-Type", "application/json")
		if r.Body = jsontext.Value(cmp.Or(a.Body.Reveal(), "{}")); !r.Body.IsValid() || r.Body.Kind() != '{' {
			return r, errors.New("body must be a JSON object")
		}
	case r.Method != http.MethodGet:
		return r, fmt.Errorf("method %s is not supported; use GET or POST", r.Method)
	case !a.Body.IsZero():
		return r, errors.New("a body needs method POST")
	}
	for _, name := range slices.Sorted(maps.Keys(a.Query)) {
		r.SetQuery(name, a.Query[name].Reveal())
	}
	for name, value := range a.Headers {
		if err := r.SetHeader(name, value.Reveal()); err != nil {
			return r, err
		}
	}
	return r, nil
}

// client returns what sends a request with the feed's credentials.
func (a API) client(r fetch.Request, in *setting) (_ *fetch.Client, err error) {
	auth, usesOAuth := a.Auth, a.Auth.OAuth2 != OAuth2{}
	credentials := fetch.Credentials{
		Bearer: auth.Bearer.Reveal(), Key: auth.Key.Reveal(), KeyParam: string(auth.KeyParam), Username: auth.Username.Reveal(), Password: auth.Password.Reveal(),
	}
	switch {
	case countSet(credentials.Bearer != "", credentials.Key != "", credentials.Username+credentials.Password != "", usesOAuth) > 1:
		return nil, errors.New("auth takes only one of bearer, key, username and oauth2")
	case auth.Key.IsZero() != (auth.KeyParam == ""):
		return nil, errors.New("auth.key and auth.key_param go together")
	case usesOAuth && in.oauth == nil:
		if in.oauth, err = auth.OAuth2.tokens(); err != nil {
			return nil, err
		}
	}
	credentials.OAuth = in.oauth
	r, err = credentials.Sign(r)
	secrets := fetch.NewSecrets(r, a.Headers, credentials)
	for _, address := range []secret.Text{a.Export.Poll, a.Export.Download, auth.OAuth2.TokenURL} {
		secrets.AddAddress(address.Reveal())
	}
	if slices.ContainsFunc(a.Each.reveal(), keyLike.MatchString) {
		secrets.Filled = append(secrets.Filled, "each")
	}
	return &fetch.Client{Secrets: secrets, Fixed: r, Limits: in.limits, HTTP: in.host, TrustTransport: a.TrustTransport}, err
}

// keyLike matches a value with too long a run of letters and digits for a name.
var keyLike = regexp.MustCompile(`[[:alnum:]]{20}`)

func (o OAuth2) tokens() (*fetch.OAuth, error) {
	trimmed := func(t secret.Text) string { return strings.TrimSpace(t.Reveal()) }
	tokens := &fetch.OAuth{RefreshToken: trimmed(o.RefreshToken), Config: clientcredentials.Config{
		TokenURL: trimmed(o.TokenURL), ClientID: trimmed(o.ClientID), ClientSecret: trimmed(o.ClientSecret), Scopes: strings.Fields(o.Scope),
	}}
	if o.Audience != "" {
		tokens.Config.EndpointParams = url.Values{"audience": {o.Audience}}
	}
	switch _, err := fetch.ParseAddress(o.TokenURL.Reveal()); {
	case err != nil || o.ClientID.IsZero():
		return nil, errors.New("auth.oauth2 needs client_id, and a token_url that starts with https:// or http://")
	case o.Store != nil && o.TokenFile != "":
		return nil, errors.New("auth.oauth2 takes only one of token_file and Store")
	case o.Store != nil:
		tokens.Rotate = o.Store.Rotate
	case o.TokenFile != "":
		tokens.Rotate = fetch.TokenFile(o.TokenFile).Rotate
	}
	return tokens, nil
}

func (e Export) level() (*paging.Export, error) {
	if reflect.ValueOf(e).IsZero() {
		return nil, nil
	}
	state, badState := parsePath("export.state", e.State)
	poll, badPoll := fieldsOf("export", fetch.Placeholders(e.Poll.Reveal()))
	download, badDownload := fieldsOf("export", fetch.Placeholders(e.Download.Reveal()))
	every, badEvery := cmp.Or(e.Every, "5s").duration("export.every")
	if (e.State == "") != (len(e.Ready) == 0) || e.State == "" && len(e.Failed) > 0 || every == 0 && badEvery == nil {
		return nil, errors.New("export.state and export.ready go together, export.failed needs them, and export.every cannot be zero")
	}
	return &paging.Export{
		Poll: e.Poll.Reveal(), Download: e.Download.Reveal(), State: state, Ready: slices.Clone(e.Ready), Failed: slices.Clone(e.Failed), Every: every,
		PollFields: poll, DownloadFields: download,
	}, cmp.Or(badState, badPoll, badDownload, badEvery)
}
