// Package call describes a proposed tool call in terms that belong to no host.
//
// A [Call] carries all that judgement needs. The guard reads neither the
// process's environment nor its working folder, so one engine serves a test,
// a CLI run and a resident process alike.
package call

import (
	"context"
	"strings"
)

// Call is one tool call that an agent proposes. Its folders are absolute.
type Call struct {
	Host         string // a label for the ledger; judgement never depends on it
	Conversation string // the root conversation, also for a subagent's call
	ID           string // the host's id for this call
	Turn         string // stands for the human's message that led to it; may be empty
	Tool         string // the host's name for the tool

	// Actions are what the tool would do, in order. A tool that touches
	// nothing, such as a to-do list, has none.
	Actions []Action

	// Input is the tool's arguments as the host gave them, with what no action describes. It may be empty.
	Input string

	Dir     string   // where the call runs; empty when the host does not say
	Project string   // where the conversation started
	Added   []string // folders the human added to the workspace
	Scratch []string // the host's own plan, memory and scratch folders
	Home    string

	// Moved says where folders that usually lie in the home folder really are, as
	// from ".claude" to "/data/claude". It can only make a path more of a concern.
	Moved map[string]string

	// Variables is the host's environment, which commands inherit. It is read only to find
	// a database, and can only add one to those that the call may reach.
	Variables map[string]string

	// RecordedBranch is the branch on which a past call ran, if its transcript says.
	RecordedBranch string

	// AddedLater returns added folders that take time to find, such as those in a
	// transcript. It is called only for a call that would need a say-so, and may be nil.
	AddedLater func(context.Context) []string

	// History is called at most once, and only for a call that needs the
	// human's say-so. Its error is shown to the human as the cause of an ask.
	// Nil means that there is no history.
	History func(context.Context) (History, error)

	// Approvable says that Actions are all that the tool does, and that the host can
	// be told to run it unasked while its own deny and ask rules still hold.
	Approvable bool

	Background  bool   // it goes on after the host has reported its result
	CannotAsk   bool   // the host has no way to put a question to the human
	AsksProgram bool   // the host puts its questions to a program, which may answer without a person
	Unattended  bool   // nobody is watching, so the agent should move on
	Key         string // a Jev key from the host or its environment; a stored key wins
}

// Text is the call as a person would read it: the command, or a line an action.
func (c Call) Text() string {
	lines := make([]string, len(c.Actions))
	for i, action := range c.Actions {
		lines[i] = action.String()
	}
	return strings.Join(lines, "\n")
}
