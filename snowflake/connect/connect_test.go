package connect

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"database/sql"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/snowflakedb/gosnowflake/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/youmark/pkcs8"

	"github.com/lading-go/lading/internal/standin/printing"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/snowflake"
)

// Signing in is tested against the stand-in, with package snowflake. Nothing here connects.

func file(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "config.toml")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func keyOf(t *testing.T, bits int) (*rsa.PrivateKey, []byte) {
	key, err := rsa.GenerateKey(rand.Reader, bits)
	require.NoError(t, err)
	return key, pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
}

func TestKeyPair(t *testing.T) {
	key, text := keyOf(t, 2048)
	config, err := Config{Account: "acme-prod", User: "robot@example.com", Warehouse: "load", PrivateKey: secret.New(text)}.driverConfig()
	require.NoError(t, err)
	assert.Equal(t, []string{"acme-prod.snowflakecomputing.com", "robot@example.com", "load"}, []string{config.Host, config.User, config.Warehouse})
	assert.Equal(t, gosnowflake.AuthTypeJwt, config.Authenticator)
	assert.True(t, key.Equal(config.PrivateKey))
	assert.Equal(t, cleanupTimeout, config.CleanupTimeout)
}

func TestNamedConnectionIsOverridden(t *testing.T) {
	path := file(t, "[connections.dev]\naccount = 'xy123.eu-west-1'\nuser = 'ann'\npassword = 'p@ss/w?rd'\nrole = 'wide'\nmax_retry_count = 3\nquery_tag = 'etl'\n")
	config, err := Config{Connection: "dev", ConnectionsFile: path, Role: "narrow"}.driverConfig()
	require.NoError(t, err)
	assert.Equal(t, []string{"xy123.eu-west-1.snowflakecomputing.com", "ann", "p@ss/w?rd", "narrow", "3", "etl"},
		[]string{config.Host, config.User, config.Password, config.Role, fmt.Sprint(config.MaxRetryCount), *config.Params["query_tag"]})

	config, err = Config{Connection: "dev", ConnectionsFile: path, Account: "other", User: "bob", Token: secret.New("t")}.driverConfig()
	require.NoError(t, err)
	assert.Equal(t, []string{"other", "bob", "t"}, []string{config.Account, config.User, config.Token})
}

func TestNamedConnectionSendsNoKeyAsASetting(t *testing.T) {
	key, text := keyOf(t, 2048)
	path := file(t, fmt.Sprintf("[dev]\naccount = 'a'\nuser = 'ann'\nprivate_key_raw = %q\nprivate_key_file_pwd = 'x'\nprivate_key_passphrase = 'x'\n", text))
	config, err := Config{Connection: "dev", ConnectionsFile: path}.driverConfig()
	require.NoError(t, err)
	assert.True(t, key.Equal(config.PrivateKey))
	assert.Empty(t, config.Params)
}

func TestEncryptedKeys(t *testing.T) {
	key, _ := keyOf(t, 2048)
	for _, cipher := range []pkcs8.Cipher{pkcs8.AES256CBC, pkcs8.TripleDESCBC} { // the second is what Snowflake's guide makes
		der, err := pkcs8.MarshalPrivateKey(key, []byte("dummy123"), &pkcs8.Opts{Cipher: cipher, KDFOpts: pkcs8.PBKDF2Opts{SaltSize: 8, IterationCount: 2048, HMACHash: crypto.SHA256}})
		require.NoError(t, err)
		text := pem.EncodeToMemory(&pem.Block{Type: "ENCRYPTED PRIVATE KEY", Bytes: der})
		section := fmt.Sprintf("[dev]\naccount = 'a'\nuser = 'ann'\nprivate_key_file = %q\n", file(t, string(text)))
		for _, c := range []Config{
			{Account: "a", User: "ann", PrivateKey: secret.New(text), Passphrase: secret.New("dummy123")},
			{Connection: "dev", ConnectionsFile: file(t, section), Passphrase: secret.New("dummy123")},
			{Connection: "dev", ConnectionsFile: file(t, section+"private_key_file_pwd = 'dummy123'\n")},
		} {
			config, err := c.driverConfig()
			require.NoError(t, err)
			assert.True(t, key.Equal(config.PrivateKey))
			assert.Empty(t, config.Params)
		}
		_, err = Open(Config{Account: "a", User: "ann", PrivateKey: secret.New(text), Passphrase: secret.New("wrong")})
		assert.ErrorContains(t, err, "the passphrase does not open")
	}
}

func TestATokenKeepsAnAuthenticatorThatTakesOne(t *testing.T) {
	for want, c := range map[gosnowflake.AuthType]Config{
		gosnowflake.AuthTypePat:                        {DSN: secret.New("ann@a?authenticator=externalbrowser")},
		gosnowflake.AuthTypeOAuth:                      {Connection: "dev", ConnectionsFile: file(t, "[dev]\naccount = 'a'\nauthenticator = 'oauth'\n")},
		gosnowflake.AuthTypeWorkloadIdentityFederation: {DSN: secret.New("ann@a?authenticator=workload_identity&workloadIdentityProvider=oidc")},
	} {
		c.Token = secret.New("t")
		config, err := c.driverConfig()
		require.NoError(t, err)
		assert.Equal(t, want, config.Authenticator)
		assert.Equal(t, "t", config.Token)
	}
}

func TestWorkloadIdentityFromANamedConnection(t *testing.T) {
	path := file(t, "[dev]\naccount = 'a'\nauthenticator = 'WORKLOAD_IDENTITY'\nworkload_identity_provider = 'AWS'\nworkload_identity_impersonation_path = ['arn:a', 'arn:b']\n")
	config, err := Config{Connection: "dev", ConnectionsFile: path}.driverConfig()
	require.NoError(t, err)
	assert.Equal(t, []string{"arn:a", "arn:b"}, config.WorkloadIdentityImpersonationPath)
	assert.Empty(t, config.Params)
}

func TestPrintingShowsNoSecret(t *testing.T) {
	hidden := secret.New("dummy123")
	printout := printing.Everywhere(Config{User: "ann", DSN: hidden, PrivateKey: hidden, Passphrase: hidden, Token: hidden})
	assert.Contains(t, printout, "User:ann")
	assert.False(t, printing.Shows(printout, "dummy123"))

	ours, err := Open(Config{DSN: secret.New("u:dummy123@a")})
	require.NoError(t, err)
	defer ours.Close()
	assert.False(t, printing.Shows(printing.Everywhere(ours), "dummy123"))

	hosts := sql.OpenDB(gosnowflake.NewConnector(gosnowflake.SnowflakeDriver{}, gosnowflake.Config{Password: "dummy123"}))
	defer hosts.Close()
	require.True(t, printing.Shows(printing.Everywhere(hosts), "dummy123"))
	wh, err := snowflake.New(hosts, snowflake.Options{Database: "d", Schema: "s"})
	require.NoError(t, err)
	assert.False(t, printing.Shows(printing.Everywhere(wh), "dummy123"))
}

func TestRefusalsHoldNoSecret(t *testing.T) {
	_, short := keyOf(t, 1024)
	for want, c := range map[string]Config{
		"set a DSN":                     {Account: "a", User: "u"},
		"leave out Connection":          {DSN: secret.New("u:dummy123@a"), User: "u"},
		"only one of PrivateKey":        {Account: "a", Token: secret.New("dummy123"), PrivateKey: secret.New(short)},
		"shorter than the 2048 bits":    {Account: "a", PrivateKey: secret.New(short)},
		"not in PEM form":               {Account: "a", PrivateKey: secret.New("dummy123")},
		"set its Passphrase":            {Account: "a", PrivateKey: secret.New(pem.EncodeToMemory(&pem.Block{Type: "ENCRYPTED PRIVATE KEY"}))},
		"does not open the private key": {Account: "a", Passphrase: secret.New("dummy123"), PrivateKey: secret.New(pem.EncodeToMemory(&pem.Block{Type: "ENCRYPTED PRIVATE KEY"}))},
		"not an RSA private key":        {Account: "a", PrivateKey: secret.New(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY"}))},
		"the settings are malformed":    {DSN: secret.New("user:dummy123")},
		"password is empty":             {DSN: secret.New("user@account")},
		"needs the ConnectionsFile":     {Connection: "dev"},
		"has no connection named dev":   {Connection: "dev", ConnectionsFile: file(t, "[prod]\n")},
		":2: this is not valid TOML":    {Connection: "dev", ConnectionsFile: file(t, "[dev]\npassword = dummy123\n")},
	} {
		_, err := Open(c)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, fmt.Sprintf("%v %+v %#v", err, c, c), "dummy123")
	}
}
