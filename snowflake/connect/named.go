package connect

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/BurntSushi/toml"
)

// namedDSN turns a named connection into a DSN. The driver can read the file too, but takes the
// connection's name only from the environment.
func (c Config) namedDSN() (string, error) {
	section, err := c.section()
	if err != nil {
		return "", err
	}
	params := url.Values{}
	for name, value := range section {
		params.Set(dsnName(name), dsnValue(value))
	}
	take := func(name string) string {
		defer params.Del(name)
		return params.Get(name)
	}
	// Left among the parameters, a key or its passphrase would be sent as a setting of the session.
	key, keyFile := []byte(take("privateKeyRaw")), cmp.Or(take("privateKeyFile"), take("privateKeyPath"))
	passphrase := cmp.Or(c.Passphrase.Reveal(), take("privateKeyFilePwd"), take("privateKeyPassphrase"))
	if (len(key) > 0 || keyFile != "") && c.PrivateKey.IsZero() && c.Token.IsZero() {
		if len(key) == 0 {
			key, err = os.ReadFile(keyFile)
		}
		if err == nil {
			err = setKey(params, key, passphrase)
		}
		if err != nil {
			return "", fmt.Errorf("connection %s: %w", c.Connection, err)
		}
	}
	user := url.QueryEscape(cmp.Or(c.User, take("user"), take("username"))) + ":" + url.QueryEscape(take("password"))
	address := cmp.Or(c.Account, take("account"))
	if host, port := take("host"), take("port"); host != "" {
		params.Set("account", address)
		address = host + ":" + cmp.Or(port, "443")
	}
	return user + "@" + address + "?" + params.Encode(), nil
}

func (c Config) section() (map[string]any, error) {
	if c.ConnectionsFile == "" {
		return nil, errors.New("a Connection needs the ConnectionsFile that defines it")
	}
	var file map[string]any
	if _, err := toml.DecodeFile(c.ConnectionsFile, &file); err != nil {
		if malformed, ok := errors.AsType[toml.ParseError](err); ok {
			// Its own message quotes the text, which may be a password.
			return nil, fmt.Errorf("%s:%d: this is not valid TOML", c.ConnectionsFile, malformed.Position.Line)
		}
		return nil, err
	}
	if nested, ok := file["connections"].(map[string]any); ok {
		file = nested
	}
	section, ok := file[c.Connection].(map[string]any)
	if !ok {
		return nil, fmt.Errorf("%s has no connection named %s", c.ConnectionsFile, c.Connection)
	}
	return section, nil
}

// driverSettings are the settings of more than one word that are not a session's, as a DSN spells them.
const driverSettings = `privateKey privateKeyFile privateKeyPath privateKeyRaw privateKeyFilePwd
	privateKeyPassphrase tokenFilePath passcodeInPassword
	clientTimeout jwtClientTimeout jwtTimeout loginTimeout requestTimeout externalBrowserTimeout maxRetryCount
	disableOCSPChecks ocspFailOpen validateDefaultParameters clientRequestMfaToken clientStoreTemporaryCredential
	tmpDirPath disableConsoleLogin oauthAuthorizationUrl oauthClientId oauthClientSecret oauthTokenRequestUrl
	oauthRedirectUri oauthScope workloadIdentityProvider workloadIdentityEntraResource
	workloadIdentityImpersonationPath workloadIdentityAwsUseOutboundToken workloadIdentityHost
	singleAuthenticationPrompt enableSingleUseRefreshTokens cloudStorageTimeout cleanupTimeout serverSessionKeepAlive
	tlsConfigName logQueryText logQueryParameters disableQueryContextCache includeRetryReason clientConfigFile
	disableSamlURLCheck certRevocationCheckMode crlAllowCertificatesWithoutCrlURL crlInMemoryCacheDisabled
	crlOnDiskCacheDisabled crlDownloadMaxSize crlHttpClientTimeout connectionDiagnosticsEnabled connectionDiagnosticsAllowlistFile
	proxyHost proxyPort proxyUser proxyPassword proxyProtocol noProxy`

// dsnName respells a setting. Any other name is a session parameter, such as query_tag, and stays.
func dsnName(name string) string {
	for setting := range strings.FieldsSeq(driverSettings) {
		if strings.EqualFold(setting, strings.ReplaceAll(name, "_", "")) {
			return setting
		}
	}
	return name
}

// dsnValue spells a list with commas.
func dsnValue(value any) string {
	list, ok := value.([]any)
	if !ok {
		return fmt.Sprint(value)
	}
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = fmt.Sprint(item)
	}
	return strings.Join(items, ",")
}
