package guard

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/rules"
)

// Decision is what should become of a call.
type Decision string

// Pass means no objection: the host's own rules still apply.
const (
	Pass Decision = "pass"
	Ask  Decision = "ask"
	Deny Decision = "deny"
)

// Verdict is the guard's answer to one call.
type Verdict struct {
	ID       string // names the call's row in the ledger
	Decision Decision
	Level    rules.Level
	Findings []finding.Finding // the gravest first; not masked: see [ledger.Describe]
	Effects  []effect.Effect   // all that the call would do, at any level; not masked
	Cause    string            // why the findings, or a fault, led to this decision; masked
	Code     string            // what the human gives to "sayso allow"; empty for a hard rule

	Approved bool // of a pass: the host need not ask either; see [Approval]

	Covers    string             // a sentence on what a yes to this call would allow from now on, if anything
	Authority []ledger.Authority // the human's messages and earlier answers that let it pass

	Kept     string // what undo has kept, in a few words
	Undoable string // for a call that needs a say-so, a sentence on how much of it can be undone

	Observed   Decision         // the decision that observe mode turned into a pass, if it did
	Unattended bool             // nobody is watching, so the agent should move on
	Jev        *ledger.Exchange // nil unless Jev was asked

	// NeedsHistory says that the denial is not final, and the call must be sent again: see [call.ErrHistoryWithheld].
	NeedsHistory bool
}

// Fault is the verdict for a call that could not be judged at all, as when its
// payload is unreadable. It is a denial, since nobody can be told what to approve.
func Fault(cause error) Verdict {
	return Verdict{Decision: Deny, Cause: sentence("the call could not be judged: " + cause.Error())}
}

const maxCause = 600

// riskyAmong returns the findings of level 2 and above.
func riskyAmong(findings []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.Level < rules.Broad })
}

// sentence masks a text, and gives it a capital letter and a full stop.
func sentence(text string) string {
	text = mask.Line(text, maxCause)
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}
