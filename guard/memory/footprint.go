package memory

import (
	"os"
	"time"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/internal/journal"
)

type footprintRecord struct {
	Version int      `json:"v"`
	Created []string `json:"created,omitempty"`
	Filled  []string `json:"filled,omitempty"`

	CallID string    `json:"call_id,omitempty"`
	Began  time.Time `json:"began,omitzero"`
	Ended  time.Time `json:"ended,omitzero"`
}

const (
	// clockTick is how far a file's times may lag behind the clock.
	clockTick = 10 * time.Millisecond
	// usualCall is how long a call is taken to have run when the host has not told of its end.
	usualCall = 10 * time.Second
)

// AddFootprint adds to the conversation's footprint. If it cannot, it deletes the
// record: a folder known as created, but not as filled, would look safe to delete.
func (c Conversation) AddFootprint(footprint effect.Footprint) {
	if len(footprint.Created)+len(footprint.Filled) == 0 {
		return
	}
	if c.append(footprints, footprintRecord{Version: version, Created: footprint.Created, Filled: footprint.Filled}) != nil {
		_ = os.Remove(c.path(footprints)) // when this fails too, Footprint notices
	}
}

// Began notes that a call which may change files is about to run.
func (c Conversation) Began(callID string) {
	c.noteTime(footprintRecord{Version: version, CallID: callID, Began: time.Now().Add(-clockTick)})
}

// Ended notes that a call has run.
func (c Conversation) Ended(callID string) {
	c.noteTime(footprintRecord{Version: version, CallID: callID, Ended: time.Now()})
}

// noteTime writes nothing until the conversation has a footprint to which times matter.
func (c Conversation) noteTime(record footprintRecord) {
	if _, err := os.Lstat(c.path(footprints)); err == nil {
		_ = c.append(footprints, record) // without it, what the call writes counts as the human's
	}
}

// Footprint returns what the conversation's calls left behind, or nothing when
// the record may be incomplete.
func (c Conversation) Footprint() effect.Footprint {
	if !c.enabled() {
		return effect.Footprint{}
	}
	path := c.path(footprints)
	writable, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return effect.Footprint{}
	}
	writable.Close()

	var all effect.Footprint
	otherVersion, running := false, map[string]int{}
	_, err = journal.Read(path, 0, func(record footprintRecord) {
		otherVersion = otherVersion || record.Version != version
		all.Created = append(all.Created, record.Created...)
		all.Filled = append(all.Filled, record.Filled...)
		if !record.Began.IsZero() {
			running[record.CallID] = len(all.Running)
			all.Running = append(all.Running, effect.Span{From: record.Began, To: record.Began.Add(usualCall)})
		} else if i, began := running[record.CallID]; began && !record.Ended.IsZero() {
			all.Running[i].To = record.Ended
			delete(running, record.CallID)
		}
	})
	if err != nil || otherVersion {
		return effect.Footprint{}
	}
	return all
}
