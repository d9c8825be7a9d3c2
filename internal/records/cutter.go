package records

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/lading-go/lading/warehouse"
)

// Any record may become a reject, which takes far more memory than a short line. So a record counts
// for some bytes at least, and a chunk has a bounded number of them.
const (
	leastRecordBytes = 128
	recordsPerChunk  = 1 << 15
)

// A textCutter cuts decoded text at the ends of records.
type textCutter struct {
	layout  *Layout
	source  io.Reader
	scratch *Scratch
	eol     byte

	// cut returns the length of the whole records at the start of data. At the end of the file it
	// takes all of data, or as many records as a chunk may have, or fails. The length is valid even with an error.
	cut func(data []byte, atEnd bool) (length int, spans []span, err error)

	line    int64  // on which pending starts
	pending []byte // read, and not yet in a chunk
	above   gap    // what the line before pending is
	maxSize int    // of a chunk, going by the lines of the sample
	sampled bool
	atEnd   bool  // of the source
	failed  error // why the source gives no more
	err     error // to report after the records before it
}

// A span is one record's place in a chunk.
type span struct{ start, end int }

// sample reads the start of the file: enough for a title, a header and some rows.
func (c *textCutter) sample() (data []byte, err error) {
	const wantLines = 40
	if !c.sampled { // a second sample is read from the first
		data, c.sampled = c.scratch.text[:0], true
		defer func() { c.scratch.text = data }()
	}
	for {
		if data, err = c.extend(data); err != nil {
			return nil, err
		}
		lines, large := max(bytes.Count(data, []byte{'\n'}), bytes.Count(data, []byte{'\r'})), len(data) >= 16*sampleBytes
		if c.atEnd || lines >= c.layout.Options.SkipRows+2 && (lines >= wantLines || large) || len(data) > c.layout.maxRecord || large && startsArray(data) {
			c.maxSize = max(len(data)/(lines+1), 1) * recordsPerChunk
			return data, nil
		}
	}
}

// extend doubles what has been read ahead.
func (c *textCutter) extend(sample []byte) ([]byte, error) {
	more, buffer := int64(max(len(sample), sampleBytes)), bytes.NewBuffer(sample)
	n, err := buffer.ReadFrom(io.LimitReader(c.source, more))
	c.atEnd = n < more
	return buffer.Bytes(), err
}

// resume goes on from the unread part of the sample.
func (c *textCutter) resume(rest []byte) {
	if c.atEnd {
		c.source = bytes.NewReader(rest)
	} else {
		c.source = io.MultiReader(bytes.NewReader(rest), c.source)
	}
	c.atEnd = false
}

func (c *textCutter) next(arena *[]byte, size int) (Chunk, bool, error) {
	if c.err != nil || c.atEnd && len(c.pending) == 0 {
		return Chunk{}, false, c.err
	}
	start := len(*arena)
	*arena = append(*arena, c.pending...)
	for want := max(min(size, c.maxSize), len(c.pending)+1); ; want *= 2 {
		c.fill(arena, start+want)
		data := (*arena)[start:]
		length, spans, err := c.cut(data, c.atEnd)
		if err == nil && length == 0 && len(data) > c.layout.maxRecord+len("\r\n") {
			err = c.layout.tooLong()
		}
		if length == 0 && err == nil && !c.atEnd {
			if c.failed != nil {
				return Chunk{}, false, c.failed
			}
			continue
		}
		length, lines := c.shorten(data[:length])
		chunk := Chunk{Layout: c.layout, line: c.line, data: data[:length:length], spans: spans, above: c.above}
		if c.layout.Kind == warehouse.CSVFile {
			c.above = c.layout.csv.gapAtEnd(chunk.data, c.above)
		}
		c.line, chunk.Size = c.line+int64(lines), max(length, leastRecordBytes*max(lines, len(spans)))
		c.pending = append(c.pending[:0], data[length:]...)
		*arena = (*arena)[:start+length]
		if err != nil {
			c.err = c.layout.fatal(c.line, err)
		}
		return chunk, true, nil
	}
}

// shorten halves a run of records that has far more lines than the sample promised.
func (c *textCutter) shorten(data []byte) (length, lines int) {
	lines = bytes.Count(data, []byte{c.eol})
	if byLine := c.layout.Kind == warehouse.CSVFile || c.layout.jsonLines; byLine && lines > 2*recordsPerChunk {
		if half, _, _ := c.cut(data[:len(data)/2], false); half > 0 {
			return c.shorten(data[:half])
		}
	}
	return len(data), lines
}

// fill reads until the arena has the given length, or the file ends or fails.
func (c *textCutter) fill(arena *[]byte, length int) {
	*arena = slices.Grow(*arena, max(length-len(*arena), 0))
	for len(*arena) < length && !c.atEnd && c.failed == nil {
		n, err := c.source.Read((*arena)[len(*arena):length])
		*arena = (*arena)[:len(*arena)+n]
		if c.atEnd = errors.Is(err, io.EOF); !c.atEnd {
			c.failed = err
		}
	}
}
