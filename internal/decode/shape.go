package decode

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"regexp"

	"github.com/lading-go/lading/internal/records"
	"github.com/lading-go/lading/secret"
)

// hides reports whether a row's text must not be shown as the file has it.
func (c Config) hides() bool { return c.Hook != nil || c.Table.Masked() != nil }

var (
	quotedText = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	brokenJSON = regexp.MustCompile(`invalid JSON at ` + quotedText.String())
)

// withoutValues takes out of a message what it quotes.
func withoutValues(message string) string { return quotedText.ReplaceAllString(message, "…") }

// shape has the hook and then the masks change the batch's cells, so that nothing later sees what they replace.
func (w *encoder) shape(b *records.Batch) error {
	if !w.hiding {
		return nil
	}
	w.unshaped = w.unshaped[:0]
	for _, fault := range b.Faults {
		w.unshaped = append(w.unshaped, fault != nil)
	}
	if w.Hook != nil {
		if err := w.runHook(b); err != nil {
			return err
		}
	}
	for i, column := range w.Table.Columns {
		if column.Mask == "" {
			continue
		}
		masker, hashes := newMasker(w.MaskKey), make([]byte, 0, 2*sha256.Size*len(b.Lines))
		for row, cell := range w.cells[i] {
			if cell.Kind == records.Nested {
				cell = records.Unwrap(cell)
			}
			if cell.Kind > records.Null && cell.Kind != records.Invalid && !w.unshaped[row] {
				start := len(hashes)
				hashes = masker.appendMasked(hashes, cell.Text)
				w.cells[i][row] = records.Cell{Text: hashes[start:], Kind: records.String}
			}
		}
	}
	return nil
}

// A masker hashes values under a key.
type masker struct {
	mac hash.Hash
	sum [sha256.Size]byte
}

func newMasker(key secret.Text) *masker {
	return &masker{mac: hmac.New(sha256.New, []byte(key.Reveal()))}
}

func (m *masker) appendMasked(out, text []byte) []byte {
	m.mac.Reset()
	m.mac.Write(text)
	return hex.AppendEncode(out, m.mac.Sum(m.sum[:0]))
}
