package call

import "errors"

// ErrHistoryWithheld is what [Call.History] returns when the host sends the
// history only on request. The guard then decides and records nothing, and its
// verdict asks for the same call again, with the history.
var ErrHistoryWithheld = errors.New("the host has not sent the conversation")

// History is what the human said on the root conversation's live branch.
// Tool output, subagent prompts, summaries and notifications are never in it.
type History struct {
	Messages []Message // oldest first

	// Adopted is text that the human took over without writing it: the body of
	// a command they typed, a plan they approved. It never authorizes level 3.
	Adopted []string

	// Standing holds instruction files such as CLAUDE.md. They can only forbid.
	Standing []string

	// Delegated lists the calls for which a program, not a person, answered the host's question.
	Delegated []string
}

// Message is one thing the human said.
type Message struct {
	ID   string // the host's id for it, stable from call to call; may be empty
	Text string

	// RepliesTo is what the agent said or asked just before. It explains a
	// short reply and carries no authority.
	RepliesTo string
}
