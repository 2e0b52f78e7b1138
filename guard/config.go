package guard

import (
	"time"

	"github.com/sayso-guard/sayso/guard/authorize"
	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/undo"
	"github.com/sayso-guard/sayso/jev"
)

// DefaultTimeout is how long a call may wait for the human's history and Jev.
const DefaultTimeout = 3500 * time.Millisecond

// Config is what an [Engine] is made from. The zero value works: hard rules
// deny, levels 2 and 3 ask, nothing is stored and nothing leaves the machine.
type Config struct {
	Policy Policy

	// Jev returns what to ask, such as a [jev.Client], given the key that came
	// with the call, if any. With no key it returns [jev.NoKey], as
	// [jev.Client.Ready] does. Only levels 2 and 3 call it, so routine work never
	// waits for a keyring. Nil means that Jev is never asked.
	Jev func(callKey string) (jev.Evaluator, error)

	Bands   authorize.Bands // zero means [authorize.DefaultBands]
	Timeout time.Duration   // covers all of Jev's retries; zero means [DefaultTimeout]

	// Forget (remember = false) makes a yes count for one call only.
	// IgnoreRequests (plain_requests = false) leaves the human's messages to Jev alone.
	Forget, IgnoreRequests bool

	// Unattended (on_ask = "deny") turns every ask into a denial that tells
	// the agent to go on with other work.
	Unattended bool

	// Observe lets levels 2 and 3 pass, and records what would have become of
	// them. Hard rules still deny.
	Observe bool

	Approve Approval // which passes also lift the host's own prompt

	// Remark may add a sentence, already masked, to the cause of a call that these findings stop. It may be nil.
	Remark func([]finding.Finding) string

	// State is the folder for the ledger, refusals and grants. It is made when
	// first needed. Empty means that nothing is stored or remembered.
	State string

	// Undo is where what a call could destroy is kept. With no Dir, or with UndoOff, nothing is.
	Undo    undo.Store
	UndoOff bool

	// HidingOff has [Engine.Hide] leave all output as it is.
	HidingOff bool

	// Broken says what is wrong with the settings, with file and line. While it
	// is set, levels 2 and 3 ask and name it, and neither Jev nor Observe applies.
	Broken error
}

// Repeatable says which of the human's words and answers can settle a repeatable act.
func (c Config) Repeatable() authorize.Repeatable {
	return authorize.Repeatable{Answers: !c.Forget && c.Broken == nil, Requests: !c.IgnoreRequests && c.Broken == nil}
}
