package paging

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/lading-go/lading/feed/internal/fetch"
	"github.com/lading-go/lading/feed/internal/seen"
	"github.com/lading-go/lading/warehouse"
)

// A bookmark is all that a level needs to resume. It is stored, so its JSON form must stay readable
// by later versions.
type bookmark struct {
	position
	Window window `json:"window,omitzero"`
	FanOut fanOut `json:"fan_out,omitzero"`
}

// A position is the bookmark of [Pages].
type position struct {
	Paging string `json:"paging,omitzero"`

	// At is the position of the page to ask for next, and Job the export that has the pages.
	At  string `json:"at,omitzero"`
	Job job    `json:"job,omitzero"`

	// Since takes the place of the configured start, once that has been worked out or has moved on.
	Since Point `json:"since,omitzero"`

	// Trail fingerprints the first and the latest pages passed. Without it and Streak, each run would go
	// once more round a loop.
	Trail  []string `json:"trail,omitempty"`
	Streak streak   `json:"streak,omitzero"`

	// Loaded are the records that will be read again, and must then be dropped. Prefix stands in for
	// them when a last page has too many.
	Loaded seen.Set `json:"loaded,omitzero"`
	Prefix prefix   `json:"prefix,omitzero"`

	Watermark watermark `json:"sweep,omitzero"`
	Tally     tally     `json:"tally,omitzero"`
	Seam      seam      `json:"seam,omitzero"`
	Edge      edge      `json:"edge,omitzero"`

	// Lost are the last records that were read before the list shifted, until the pass meets them again.
	Lost traces `json:"lost,omitzero"`

	// Top are the first records of a pass, and Until those of the one before, if this one ends there.
	Top     traces `json:"top,omitzero"`
	Until   traces `json:"until,omitzero"`
	Shifted bool   `json:"shifted,omitzero"`

	// Restarted says that a walk has gone back to the first page since it last came to the end.
	Restarted bool `json:"restarted,omitzero"`

	// Resting says that the last page gave no position to go on from. First is the top of the first page.
	Resting bool     `json:"resting,omitzero"`
	First   seen.Set `json:"first,omitzero"`
}

// A state is the stream's cursor: the first level's bookmark, and what belongs to the whole feed.
type state struct {
	bookmark

	// Definition is a digest of the requests that the bookmark belongs to. Format version 1 had none.
	Definition string `json:"definition,omitzero"`
	KeepsPlace bool   `json:"keeps_place,omitzero"`

	Budget fetch.Spent `json:"budget,omitzero"`
	Held   held        `json:"held,omitzero"`
}

func decodeState(cursor string) (s state, err error) {
	if cursor != "" && (json.Unmarshal([]byte(cursor), &s, json.RejectUnknownMembers(true)) != nil || s.Paging+s.Definition == "") {
		return s, errors.New("the stream's bookmark was not written by a REST feed of this version; use a new stream")
	}
	return s, nil
}

var errNotUTF8 = errors.New("the next cursor is not UTF-8, so it cannot be stored")

func (s state) encode() (string, error) {
	text, err := json.Marshal(s, json.Deterministic(true))
	switch kept := len(s.FanOut.Children); {
	case err != nil:
		return "", errNotUTF8
	case len(text) <= warehouse.MaxCursorBytes:
		return string(text), nil
	case kept > 1:
		return "", fmt.Errorf("the bookmarks of %d children exceed the limit of %d bytes; give the table keys, or set mode: full", kept, warehouse.MaxCursorBytes)
	}
	return "", fmt.Errorf("the bookmark would take %d bytes, %d of them for the API's cursor, and the limit is %d; check next",
		len(text), len(s.At), warehouse.MaxCursorBytes)
}
