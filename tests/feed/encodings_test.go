package feed_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/secret"
)

func TestAPageMayBeCompressedOrMarked(t *testing.T) {
	for format, text := range map[feed.PageFormat]string{feed.JSONPages: `[{"s":"é"}]`, feed.JSONLinesPages: `{"s":"é"}`, feed.CSVPages: "s\né"} {
		read := func(body string) []string {
			return newStream(t, feed.API{URL: secret.New(vendorURL), Format: format}, always(body)).load()
		}
		want := read(text)
		assert.Contains(t, want[len(want)-1], "é")
		wide := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))
		for _, body := range []string{"\ufeff" + text, wide, string(zstd.EncodeTo(nil, []byte(wide)))} {
			assert.Equal(t, want, read(body), "%s: %q", format, body)
		}
	}
}

func TestAZipArchiveOfOneFileIsAPage(t *testing.T) {
	zipped := func(names ...string) http.HandlerFunc {
		var archive bytes.Buffer
		w := zip.NewWriter(&archive)
		for _, name := range names {
			fmt.Fprint(must(w.Create(name)), "id\n", strings.Repeat("1\n", 500))
		}
		require.NoError(t, w.Close())
		return always(archive.String())
	}
	api := parsed(site + "format: csv")
	assert.Len(t, newStream(t, api, zipped("a.csv")).load(), 501)
	assert.ErrorContains(t, newStream(t, api, zipped("a.csv", "b.csv")).run().err, "several files")
	assert.ErrorContains(t, newStream(t, api, always("PAR1\x15\x00")).run().err, "not text")
	api.Limits.MaxPageBytes = 500
	assert.ErrorContains(t, newStream(t, api, zipped("a.csv")).run().err, "too large")
}
