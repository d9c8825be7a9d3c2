// Package connect opens a pool of Snowflake connections with gosnowflake v2.
//
// It is apart from package snowflake because v1 and v2 of the driver cannot be linked into one
// program: a host that has either one already should pass its own *sql.DB instead.
package connect

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/snowflakedb/gosnowflake/v2"

	"github.com/lading-go/lading/secret"
)

// cleanupTimeout bounds the driver's abort and log-out requests, which otherwise block for as long
// as the network is down.
const cleanupTimeout = 10 * time.Second

// A Config says how to sign in. It starts from a DSN, from a named connection or from nothing, and
// the other fields override what those say.
type Config struct {
	// DSN is in the driver's form, such as user@account/database?authenticator=externalbrowser.
	DSN secret.Text

	// Connection names a section of ConnectionsFile.
	Connection string

	// ConnectionsFile is the connections.toml or config.toml that Snowflake's own tools read, which
	// they keep in ~/.snowflake.
	ConnectionsFile string

	// Account is the account's identifier, such as myorg-myaccount. It and User cannot go with a DSN.
	Account   string
	User      string
	Role      string
	Warehouse string

	// PrivateKey signs in by key pair. It is an RSA key in PEM form.
	PrivateKey secret.Text

	// Passphrase decrypts PrivateKey, or the key of the Connection.
	Passphrase secret.Text

	// Token signs in by programmatic access token, unless the DSN or Connection says that its
	// authenticator is oauth or workload_identity.
	Token secret.Text
}

// String names the connection.
func (c Config) String() string {
	return fmt.Sprintf("{Connection:%s Account:%s User:%s Role:%s Warehouse:%s}", c.Connection, c.Account, c.User, c.Role, c.Warehouse)
}

// Open checks the configuration and returns a pool, which connects when it is first used. The
// caller closes it.
func Open(c Config) (*sql.DB, error) {
	config, err := c.driverConfig()
	if err != nil {
		return nil, fmt.Errorf("snowflake connection: %w", err)
	}
	return sql.OpenDB(connector(gosnowflake.NewConnector(gosnowflake.SnowflakeDriver{}, *config).Connect)), nil
}

// A connector is a function, because the driver's own would show its credentials in a printed pool.
type connector func(context.Context) (driver.Conn, error)

func (c connector) Connect(ctx context.Context) (driver.Conn, error) { return c(ctx) }

func (connector) Driver() driver.Driver { return gosnowflake.SnowflakeDriver{} }

// driverConfig goes through a DSN in every case, since that is the driver's one public parser of
// settings. Of two parameters with one name it keeps the later.
func (c Config) driverConfig() (*gosnowflake.Config, error) {
	dsn, err := c.base()
	if err != nil {
		return nil, err
	}
	_, query, hasQuery := strings.Cut(dsn[strings.LastIndex(dsn, "@")+1:], "?")
	stated, _ := url.ParseQuery(query) // the driver reports what is malformed
	overrides, err := c.overrides(stated.Get("authenticator"))
	if err != nil {
		return nil, err
	}
	separator := "?"
	if hasQuery {
		separator = "&"
	}
	config, err := gosnowflake.ParseDSN(dsn + separator + overrides.Encode())
	if err != nil {
		return nil, withoutSecrets(err)
	}
	config.CleanupTimeout = cmp.Or(config.CleanupTimeout, cleanupTimeout)
	return config, nil
}

func (c Config) base() (string, error) {
	switch {
	case !c.DSN.IsZero() && c.Connection+c.Account+c.User != "":
		return "", errors.New("a DSN has the account and user in it; leave out Connection, Account and User")
	case !c.DSN.IsZero():
		return c.DSN.Reveal(), nil
	case c.Connection != "":
		return c.namedDSN()
	case c.Account == "" || c.PrivateKey.IsZero() && c.Token.IsZero():
		return "", errors.New("set a DSN, a Connection, or an Account and User with a PrivateKey or Token")
	default:
		return url.QueryEscape(c.User) + "@" + c.Account, nil
	}
}

func (c Config) overrides(authenticator string) (url.Values, error) {
	params := url.Values{}
	for name, value := range map[string]string{"role": c.Role, "warehouse": c.Warehouse} {
		if value != "" {
			params.Set(name, value)
		}
	}
	switch {
	case !c.PrivateKey.IsZero() && !c.Token.IsZero():
		return nil, errors.New("set only one of PrivateKey and Token")
	case !c.PrivateKey.IsZero():
		return params, setKey(params, []byte(c.PrivateKey.Reveal()), c.Passphrase.Reveal())
	case !c.Token.IsZero():
		if stated := strings.ToUpper(authenticator); stated != gosnowflake.AuthTypeOAuth.String() && stated != gosnowflake.AuthTypeWorkloadIdentityFederation.String() {
			params.Set("authenticator", gosnowflake.AuthTypePat.String())
		}
		params.Set("token", c.Token.Reveal())
	}
	return params, nil
}

// withoutSecrets keeps only those of the driver's complaints that quote nothing: in a malformed DSN,
// what it takes for a port or a host may be the password.
func withoutSecrets(err error) error {
	if known, ok := errors.AsType[*gosnowflake.SnowflakeError](err); ok && len(known.MessageArgs) == 0 {
		return err
	}
	return errors.New("the settings are malformed; a DSN reads user:password@account/database?name=value, with each part URL-escaped")
}
