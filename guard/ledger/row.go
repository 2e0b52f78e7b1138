package ledger

import (
	"encoding/json"
	"time"

	"github.com/sayso-guard/sayso/jev"
	"github.com/sayso-guard/sayso/rules"
)

// Version is the format of the rows that are written. Rows of a later one are skipped.
const Version = 1

// Kind says what a row records. Other features may add kinds of their own.
type Kind string

// The kinds of row.
const (
	Call   Kind = "call"   // a verdict
	Answer Kind = "answer" // the human's choice when the host asked: Decision is Yes or No
	Advice Kind = "advice" // a Jev request that authorized nothing
)

// The decisions of an [Answer].
const (
	Yes = "yes"
	No  = "no"
)

// Row is one entry. [Ledger.Append] fills in those of the first three fields that are empty.
type Row struct {
	Version int       `json:"v"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Kind    Kind      `json:"kind"`

	Host         string `json:"host,omitempty"`
	Conversation string `json:"conversation,omitempty"`
	CallID       string `json:"call_id,omitempty"`
	Tool         string `json:"tool,omitempty"`
	Dir          string `json:"dir,omitempty"`
	Text         string `json:"text,omitempty"`

	Decision string      `json:"decision,omitempty"`
	Observed string      `json:"observed,omitempty"` // the decision that observe mode did not enforce
	Approved bool        `json:"approved,omitempty"` // the host was told not to ask
	Level    rules.Level `json:"level"`
	Cause    string      `json:"cause,omitempty"`
	Findings []Finding   `json:"findings,omitempty"`
	Kept     string      `json:"kept,omitempty"` // what undo kept, in a few words
	Jev      *Exchange   `json:"jev,omitempty"`

	// Exceptions are the narrowest that would let such calls pass.
	Exceptions []Exception `json:"exceptions,omitempty"`

	// Authority is what let a call pass in place of a prompt, other than Jev or a grant for that very call.
	Authority []Authority `json:"authority,omitempty"`

	Code string `json:"code,omitempty"` // of the grant that was offered with a denial, or spent on a pass
	// Subject is the same for calls that one grant would cover.
	Subject string `json:"subject,omitempty"`
	// Unasked says that the call was denied with no human there to see it.
	Unasked bool `json:"unasked,omitempty"`
}

// Authority is a message or an answer of the human's that allows an act.
type Authority struct {
	Kind string `json:"kind"`           // [ByMessage] or [ByAnswer]
	ID   string `json:"id,omitempty"`   // the host's id of the message, or the row of the call that was answered
	Text string `json:"text,omitempty"` // the message, or what the yes covers; masked
}

// The kinds of [Authority].
const (
	ByMessage = "message"
	ByAnswer  = "answer"
)

// String says in a sentence what the human did.
func (a Authority) String() string {
	if a.Kind == ByAnswer {
		return "Your yes to call " + a.ID + " covers " + a.Text + "."
	}
	return "You asked for this: “" + a.Text + "”."
}

// Exchange is one request to Jev.
type Exchange struct {
	Shown  json.RawMessage `json:"shown,omitempty"` // left out when it would make the row too long
	Reply  *jev.Reply      `json:"reply,omitempty"` // nil when there was none
	Millis int64           `json:"ms"`

	// Of an authorization: the lowest probability, and the thresholds in force.
	P     *float64 `json:"p,omitempty"`
	Allow float64  `json:"allow,omitempty"`
	Ask   float64  `json:"ask,omitempty"`
}
