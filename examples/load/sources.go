package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/manifest"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

// feedSource reads a REST feed's description. A credential written as ${NAME} comes from the
// environment, so that the file can be shared.
func feedSource(path string) (warehouse.Source, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	api, err := feed.ParseAPI(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := fillFromEnvironment(&api); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	source, err := feed.REST(http.DefaultClient, api)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return source, nil
}

var placeholder = regexp.MustCompile(`\$\{\w+\}`)

// fillFromEnvironment works on the parsed description, so that a value stays text whatever it holds.
func fillFromEnvironment(api *feed.API) (err error) {
	fill := func(text string, escape func(string) string) string {
		return placeholder.ReplaceAllStringFunc(text, func(match string) string {
			name := strings.Trim(match, "${}")
			value := os.Getenv(name)
			if value == "" {
				err = fmt.Errorf("set the environment variable %s", name)
			}
			return escape(value)
		})
	}
	asIs := func(value string) string { return value }
	auth, oauth := &api.Auth, &api.Auth.OAuth2
	for _, credential := range []*secret.Text{&auth.Bearer, &auth.Key, &auth.Username, &auth.Password, &oauth.ClientID, &oauth.ClientSecret, &oauth.RefreshToken} {
		*credential = secret.New(fill(credential.Reveal(), asIs))
	}
	for _, values := range []map[string]secret.Text{api.Headers, api.Query, api.Form} {
		for name, value := range values {
			values[name] = secret.New(fill(value.Reveal(), asIs))
		}
	}
	api.Body = feed.NewBody(fill(api.Body.Reveal(), func(value string) string {
		quoted, _ := json.Marshal(value) // any string can be encoded
		return string(quoted[1 : len(quoted)-1])
	}))
	address, query, hasQuery := strings.Cut(api.URL.Reveal(), "?")
	if address = fill(address, url.PathEscape); hasQuery {
		address += "?" + fill(query, url.QueryEscape)
	}
	api.URL = secret.New(address)
	if err == nil && api.Parent != nil {
		return fillFromEnvironment(api.Parent)
	}
	return err
}

// manifestSource reads the files that a manifest lists for a table.
func manifestSource(path, table string) (warehouse.Source, error) {
	delivery, err := manifest.Open(path)
	if err != nil {
		return nil, err
	}
	return delivery.Source(table, manifest.Expected{})
}
