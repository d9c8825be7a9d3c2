package manifest_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/internal/standin/printing"
	"github.com/lading-go/lading/manifest"
	"github.com/lading-go/lading/warehouse"
)

func TestParseNotification(t *testing.T) {
	n, err := manifest.ParseNotification([]byte("\ufeff" + `{
		"id": "ignored", "batch": 20230829010101, "delim": "semicolon", "format": "csv", "compression": "gzip", "fullscanned": true, "skiph": 1,
		"entries": [{"sourceFile": "@staging/zones/a.csv", "contentLength": 12}, {"url": "s3://bucket/b.csv", "batch": 2}]
	}`))
	require.NoError(t, err)
	assert.Equal(t, manifest.Notification{
		Batch: 20230829010101, Format: "CSV", Delim: "SEMICOLON", Compression: "GZIP", SkipHeader: 1, FullScanned: true,
		Entries: []manifest.Entry{{Location: "@staging/zones/a.csv", ContentLength: new(int64(12))}, {Location: "s3://bucket/b.csv", Batch: 2}},
	}, n)
	assert.Equal(t, ";", n.Separator())

	n, err = manifest.ParseNotification([]byte(`{"format": "CSV", "batch": "7", "skiph": "1", "fullscanned": "true", "entries": [{"url": "a"}]}`))
	require.NoError(t, err)
	assert.Equal(t, manifest.Notification{Batch: 7, Format: "CSV", SkipHeader: 1, FullScanned: true, Entries: []manifest.Entry{{Location: "a"}}}, n)
}

func TestWrongNotificationsAreRefused(t *testing.T) {
	const entries = `"entries":[{"url":"s3://b/a"}]`
	for fields, want := range map[string]string{
		entries:          "format is missing",
		`"format":"CSV"`: "no entries",
		`"format":"CSV","delim":"COLON",` + entries:                          `unknown delim "COLON"`,
		`"format":"CSV","skiph":-1,` + entries:                               "cannot be negative",
		`"format":"CSV","fullscanned":"no",` + entries:                       "fullscanned has the wrong kind",
		`"format":"CSV","entries":[{}]`:                                      "entry 1 needs a sourceFile or a url",
		`"format":"CSV","entries":[{"url":"a","sourceFile":"b"}]`:            "keep one",
		`"format":"CSV","entries":[{"url":"a"},{"sourceFile":"a"}]`:          "entries 1 and 2 name the same file",
		`"format":"CSV","entries":[{"url":"s3://b/a"},{"url":"s3://b/./a"}]`: "a is listed twice",
		`"format":"XML",` + entries:                                          "format XML cannot be read here",
		`"format":"CSV","compression":"LZOP",` + entries:                     "compression LZOP cannot be read here",
		`"format":"CSV","entries":[{"url":"s3://bb/a"}]`:                     "s3://bb/a is not under s3://b/",
		`"format":"CSV","entries":[{"url":"s3://b/../a"}]`:                   "inside the manifest's folder",
	} {
		n, err := manifest.ParseNotification([]byte("{" + fields + "}"))
		if err == nil {
			_, err = n.Source(folder(nil), "s3://b")
		}
		assert.ErrorContains(t, err, want, fields)
	}
}

func notified(t *testing.T, n manifest.Notification, prefix string) ([]warehouse.Batch, error) {
	t.Helper()
	source, err := n.Source(folder(map[string]string{"a": "1", "b": "2", "c d": "3"}), prefix)
	require.NoError(t, err)
	return batchesOf(t, source)
}

func TestANotificationGivesTheFormat(t *testing.T) {
	for _, c := range []struct {
		n    manifest.Notification
		want warehouse.Format
	}{
		{manifest.Notification{Format: "CSV"}, warehouse.Format{Kind: warehouse.CSVFile, Separator: ",", Header: warehouse.NoHeader}},
		{
			manifest.Notification{Format: "CSV", Delim: "HASH", SkipHeader: 3},
			warehouse.Format{Kind: warehouse.CSVFile, Separator: "#", Header: warehouse.FirstRowHeader, SkipRows: 2},
		},
		{manifest.Notification{Format: "JSON", Compression: "GZIP"}, warehouse.Format{Kind: warehouse.JSONFile}},
		{manifest.Notification{Format: "PARQUET"}, warehouse.Format{Kind: warehouse.ParquetFile}},
		{manifest.Notification{Format: "UNKNOWN"}, warehouse.Format{}},
	} {
		c.n.Entries = []manifest.Entry{{Location: "a"}}
		batches, err := notified(t, c.n, "")
		require.NoError(t, err)
		assert.Equal(t, c.want, batches[0].Files[0].Format)
	}
}

func TestEntriesAreBatchedByNumberUnlessTheyAreASnapshot(t *testing.T) {
	n := manifest.Notification{Format: "CSV", Batch: 1, Entries: []manifest.Entry{{Location: "@s/a"}, {Location: "@s/b"}, {Location: "@s/c d", Batch: 2}}}
	shape := func() map[string][]string {
		batches, err := notified(t, n, "@s/")
		require.NoError(t, err)
		ids := map[string][]string{}
		for _, batch := range batches {
			assert.Equal(t, n.FullScanned, batch.Snapshot)
			for _, file := range batch.Files {
				ids[batch.ID] = append(ids[batch.ID], file.ID)
			}
		}
		return ids
	}
	assert.Equal(t, map[string][]string{"1": {"@s/a", "@s/b"}, "2": {"@s/c d"}}, shape())
	n.FullScanned = true
	assert.Equal(t, map[string][]string{"1": {"@s/a", "@s/b", "@s/c d"}}, shape())
}

func TestNoEntryIsReadUntilAllHaveArrived(t *testing.T) {
	for _, last := range []manifest.Entry{{Location: "z", Batch: 2}, {Location: "b", Batch: 2, ContentLength: new(int64(5))}} {
		batches, err := notified(t, manifest.Notification{Format: "CSV", Entries: []manifest.Entry{{Location: "a"}, last}}, "")
		assert.ErrorIs(t, err, manifest.ErrMismatch)
		assert.Empty(t, batches)
	}
}

func TestCredentialsStayOutOfTheLedgerAndOfErrors(t *testing.T) {
	for _, c := range []struct{ location, prefix, id string }{
		{"https://store.test/box/c%20d?sig=dummy123", "https://store.test/box", "https://store.test/box/c d"},
		{"HTTPS://store.test/my%20box/a?sig=dummy123", "https://store.test/my%20box?sig=dummy123", "https://store.test/my box/a"},
		{"abfss://box@store.test/a?sig=dummy123", "abfss://box@store.test", "abfss://box@store.test/a"},
		{"s3://ann:dummy123@box/a", "s3://box", "s3://box/a"},
		{"s3://ann:ab/cd+dummy123@box/a", "s3://box", "s3://box/a"},
		{"az://box/a?sig=dummy123", "az://box", "az://box/a"},
		{"https://store.test:8443/me@home/a", "https://store.test:8443/me@home", "https://store.test:8443/me@home/a"},
	} {
		n := manifest.Notification{Format: "CSV", Entries: []manifest.Entry{{Location: c.location}}}
		batches, err := notified(t, n, c.prefix)
		require.NoError(t, err)
		assert.Equal(t, c.id, batches[0].Files[0].ID)

		_, err = n.Source(folder(nil), "gs://other")
		require.Error(t, err)
		assert.NotContains(t, err.Error(), "dummy123")
	}
}

func TestOpenReadsANotificationBesideItsFiles(t *testing.T) {
	fsys := folder(map[string]string{"in/manifest.json": `{"format":"CSV","entries":[{"sourceFile":"x\\a.csv"}]}`, "in/x/a.csv": "1"})
	batches, err := batchesOf(t, sourceIn(t, fsys, "any"))
	require.NoError(t, err)
	assert.Equal(t, "in/x/a.csv", batches[0].Files[0].ID)
}

func TestASignedAddressDoesNotPrint(t *testing.T) {
	const address = "https://ann:dummy1@files.test/a%20b.csv?sig=dummy2"
	n, err := manifest.ParseNotification([]byte(`{"format": "CSV", "entries": [{"url": "` + address + `"}]}`))
	require.NoError(t, err)
	assert.Equal(t, address, n.Entries[0].Signed.Reveal())
	assert.Equal(t, "https://files.test/a%20b.csv", n.Entries[0].Location)

	assert.False(t, printing.Shows(printing.Everywhere(n), "dummy"))
	assert.NotContains(t, fmt.Sprint(manifest.Entry{Location: address}), "dummy")
}
