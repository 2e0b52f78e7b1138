package authorize

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/rules"
)

// Limits on a case. Jev reads 32,000 tokens of state and question together.
const (
	MaxActions      = 32
	MaxBytes        = 90_000
	maxCommandBytes = 16_000
)

// Why a call cannot be put to Jev.
var (
	ErrHumanOnly = errors.New("only you can approve what sayso cannot read")
	ErrNoMessage = errors.New("no message from you was found in this conversation")
	ErrTooLarge  = errors.New("too large for Jev to see whole")
)

// Case is all that Jev is shown, masked, in the order in which it is sent.
// Text that may not authorize is kept out of the state that the deciding
// question sees, rather than left to the wording of that question.
type Case struct {
	Actions []Action `json:"actions"`
	Folder  string   `json:"folder,omitempty"`
	Command string   `json:"command"`
	Scripts []Script `json:"risky_lines_of_scripts,omitempty"`

	Newest  string   `json:"newest_human_message"`
	Earlier []string `json:"earlier_human_messages,omitempty"` // the oldest first
	Omitted string   `json:"omitted,omitempty"`
	Adopted []string `json:"text_adopted_by_human,omitempty"`
	Agent   string   `json:"agent_message_not_authority,omitempty"`

	// Standing is not sent with the state. It goes into a question of its own.
	Standing []string `json:"standing_instructions,omitempty"`
}

// Action is one risky effect, as facts computed in code.
type Action struct {
	Name         string   `json:"name"`
	Does         string   `json:"does"`
	Irreversible bool     `json:"irreversible"`
	Program      string   `json:"program,omitempty"`
	Manner       []string `json:"manner,omitempty"`
	Target       string   `json:"target,omitempty"`
	Remote       string   `json:"remote,omitempty"`
	Branch       string   `json:"branch,omitempty"`
	IsDefault    *bool    `json:"is_default_branch,omitempty"`
	Loses        string   `json:"loses,omitempty"`
	Step         string   `json:"step,omitempty"` // the part of the command, unless it is in a script

	// Key is the finding's, and is not sent.
	Key string `json:"-"`
}

// Script is the risky part of a script that the call would run.
type Script struct {
	Action string `json:"action"`
	File   string `json:"file"`
	Line   string `json:"line"`
}

// Prepare builds the case for a call, from its findings of level 2 and 3.
// Its errors say, for the human, why Jev cannot settle the call.
func Prepare(c call.Call, findings []finding.Finding, history call.History) (Case, error) {
	if slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.HumanOnly }) {
		return Case{}, ErrHumanOnly
	}
	if len(history.Messages) == 0 {
		return Case{}, ErrNoMessage
	}
	k := Case{Folder: mask.Secrets(c.Dir), Command: command(c)}
	type occurrence struct{ key, step, script string }
	seen := map[occurrence]bool{}
	for _, f := range findings {
		at := occurrence{f.Key(), f.Effect.Site.Text, f.Effect.Site.Script}
		if seen[at] {
			continue
		}
		if seen[at] = true; len(seen) > MaxActions {
			return Case{}, fmt.Errorf("the call, with over %d risky effects, is %w", MaxActions, ErrTooLarge)
		}
		k.add(f)
		if f.Level >= rules.Irreversible {
			history.Adopted = nil
		}
	}
	return k, k.fit(history)
}

func (k *Case) add(f finding.Finding) {
	e := f.Effect
	action := Action{
		Name: fmt.Sprintf("action_%d", len(k.Actions)+1), Key: f.Key(),
		Does: f.Reason, Irreversible: f.Level >= rules.Irreversible,
		Program: clean(e.Program), Manner: e.Traits, Target: clean(e.Target()),
	}
	if facts := e.Facts; facts != nil {
		action.Loses, action.Remote, action.Branch = clean(facts.Loss), clean(e.Identity["remote"]), clean(e.Identity["branch"])
		if action.Branch != "" {
			action.IsDefault = &facts.DefaultBranch
		}
	}
	if step := clean(shell.WithoutComments(e.Site.Text)); e.Site.Script == "" {
		action.Step = step
	} else {
		k.Scripts = append(k.Scripts, Script{action.Name, clean(e.Site.Script), step})
	}
	k.Actions = append(k.Actions, action)
}

// command is the call without the comments in which an agent could plead its
// case. Where it is left out, each action still has its own step.
func command(c call.Call) string {
	const omitted = "(left out; see the step of each action)"
	lines := make([]string, len(c.Actions))
	for i, action := range c.Actions {
		if lines[i] = action.String(); len(lines[i]) > MaxBytes {
			return omitted
		}
		switch action := action.(type) {
		case call.Shell:
			lines[i] = shell.WithoutComments(action.Command)
		case call.Code:
			lines[i] = "a " + action.Language + " program " + omitted
		}
	}
	if text := mask.Secrets(strings.Join(lines, "\n")); len(text) <= maxCommandBytes {
		return text
	}
	return omitted
}

func clean(text string) string { return mask.Secrets(value.Show(text)) }
