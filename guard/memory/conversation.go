package memory

import (
	"cmp"
	"errors"
	"path/filepath"
	"time"

	"github.com/sayso-guard/sayso/guard/internal/journal"
)

// conversationLife is how long a conversation is remembered after its last record.
const conversationLife = 30 * 24 * time.Hour

// Conversation is the memory of one conversation. Without a state folder or an
// id it remembers nothing.
type Conversation struct{ State, ID string }

// Refusal is how firmly an effect was refused.
type Refusal string

// The refusals. Only the first two hold back a later call.
const (
	Denied    Refusal = "denied"    // by Jev or the human
	Doubted   Refusal = "doubted"   // Jev's answer called for an ask
	Undecided Refusal = "undecided" // Jev gave no answer
)

// Position identifies the latest that the human has said or adopted. A refusal lasts until it changes.
type Position struct {
	Message string `json:"said"`              // a digest of their newest message; empty when it could not be read
	Adopted int    `json:"adopted,omitempty"` // how many texts they had adopted
}

// Decision is what became of the risky effects of one call.
type Decision struct {
	CallID string `json:"call_id,omitempty"`
	Position
	// Refused holds the effects that did not pass, by a digest of their key.
	Refused  map[string]Refusal `json:"refused,omitempty"`
	Answered bool               `json:"answered,omitempty"`
}

type decisionRecord struct {
	Version int `json:"v"`
	Decision
}

const (
	decisions  = ".rulings.jsonl"
	footprints = ".footprints.jsonl"
)

var errVersion = errors.New("the conversation's record is from another version of sayso")

// Remember stores a decision. For one that refused nothing it writes a
// placeholder, which only tests that the file can be written.
func (c Conversation) Remember(decision Decision) error {
	if len(decision.Refused) == 0 {
		return c.append(decisions, nil)
	}
	return c.append(decisions, decisionRecord{version, decision})
}

// Refusals returns the effects that were denied or doubted since the human last spoke.
func (c Conversation) Refusals(now Position) (map[string]Refusal, error) {
	refusals, unplaced := map[string]Refusal{}, map[string]bool{}
	err := c.eachDecision(func(decision Decision) {
		// An agent can lower the adopted count by editing a skill, so only a rise ends a refusal.
		holds := decision.Message == now.Message && decision.Adopted >= now.Adopted
		for key, refusal := range decision.Refused {
			unplaced[key] = decision.Message == "" && (unplaced[key] || refusal == Denied)
			if holds && refusal != Undecided && refusals[key] != Denied {
				refusals[key] = refusal
			}
		}
	})
	// A no that was given while the history was unreadable has no position, so it may still hold.
	for key := range unplaced {
		if unplaced[key] {
			refusals[key] = cmp.Or(refusals[key], Doubted)
		}
	}
	return refusals, err
}

// Answer records the human's answer to a call that did not pass: a no denies its
// effects. It reports whether the answer is new, since a host may repeat
// one, or report the answer to a question of its own.
func (c Conversation) Answer(callID string, yes bool) (isNew bool, err error) {
	var last Decision
	err = c.eachDecision(func(decision Decision) {
		if decision.CallID == callID {
			last = decision
		}
	})
	if err != nil || len(last.Refused) == 0 || last.Answered {
		return false, err
	}
	if last.Answered = true; !yes {
		for key := range last.Refused {
			last.Refused[key] = Denied
		}
	}
	return true, c.Remember(last)
}

func (c Conversation) eachDecision(use func(Decision)) error {
	if !c.enabled() {
		return nil
	}
	var otherVersion error
	_, err := journal.Read(c.path(decisions), 0, func(record decisionRecord) {
		if record.Version != version {
			otherVersion = errVersion
		}
		use(record.Decision)
	})
	return errors.Join(err, otherVersion)
}

func (c Conversation) enabled() bool { return c.State != "" && c.ID != "" }

func (c Conversation) path(suffix string) string {
	folder := "conversations"
	if suffix == approvals {
		folder = "approvals" // which the agent may not read
	}
	return filepath.Join(c.State, folder, Digest(c.ID)+suffix)
}

func (c Conversation) append(suffix string, record any) error {
	if !c.enabled() {
		return nil
	}
	line, err := journal.Encode(record)
	if err != nil {
		return err
	}
	path := c.path(suffix)
	created, err := journal.Append(path, line)
	if created {
		sweep(filepath.Dir(path), conversationLife)
	}
	return err
}
