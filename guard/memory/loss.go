package memory

import (
	"os"
	"slices"
	"time"

	"github.com/sayso-guard/sayso/guard/internal/journal"
)

const losses = ".losses.jsonl"

// Loss is a deletion or discard that was stopped. Unlike a [Refusal], it outlasts
// the human's next message, which often says why the files must stay.
type Loss struct {
	Key   string    `json:"key"`  // of the finding
	Path  string    `json:"path"` // of what it would have taken; it may be a pattern
	At    time.Time `json:"at"`
	Moved bool      `json:"moved,omitempty"` // a later call has moved some of that to Path
}

type lossRecord struct {
	Version int      `json:"v"`
	CallID  string   `json:"call_id,omitempty"`
	Stopped []Loss   `json:"stopped,omitempty"`
	Allowed []string `json:"allowed,omitempty"` // keys
	Yes     bool     `json:"yes,omitempty"`     // to the call
}

// StopLosses remembers the losses until they are allowed. Undo is all that is left if it cannot.
func (c Conversation) StopLosses(callID string, stopped []Loss) {
	if len(stopped) > 0 {
		_ = c.append(losses, lossRecord{Version: version, CallID: callID, Stopped: stopped})
	}
}

// AllowLosses forgets the losses with these keys.
func (c Conversation) AllowLosses(keys []string) {
	if len(keys) > 0 {
		c.allow(lossRecord{Version: version, Allowed: keys})
	}
}

// AllowCall forgets the losses of a call to which the human has said yes.
func (c Conversation) AllowCall(callID string) {
	c.allow(lossRecord{Version: version, CallID: callID, Yes: true})
}

func (c Conversation) allow(record lossRecord) {
	if _, err := os.Lstat(c.path(losses)); err == nil {
		_ = c.append(losses, record) // without it, the human is merely asked again
	}
}

// Losses returns those that were stopped and have not been allowed since.
func (c Conversation) Losses() (standing []Loss) {
	if !c.enabled() {
		return nil
	}
	keys := map[string][]string{}                                    // by call
	_, _ = journal.Read(c.path(losses), 0, func(record lossRecord) { // see StopLosses
		if record.Yes {
			record.Allowed = keys[record.CallID]
		}
		standing = slices.DeleteFunc(standing, func(l Loss) bool { return slices.Contains(record.Allowed, l.Key) })
		standing = append(standing, record.Stopped...)
		if record.CallID != "" && !record.Yes {
			keys[record.CallID] = nil // some models reuse an id
			for _, l := range record.Stopped {
				keys[record.CallID] = append(keys[record.CallID], l.Key)
			}
		}
	})
	return standing
}
