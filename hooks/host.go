// Package hooks says what the guard needs from a coding agent's host, and holds
// the small helpers that adapters share. Each host has a sub-package.
package hooks

import (
	"bytes"
	"context"
	"os"
	"os/exec"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
)

// Caller speaks one host's protocol. It is safe for concurrent use, and one value
// may serve many calls, so it can remember how far it has read a transcript.
type Caller interface {
	// Name is the HOST of "sayso hook HOST".
	Name() string

	// Parse reads what the host sent. An error names what is wrong with it.
	Parse(payload []byte, env Env) (Event, error)

	// Reply is the whole of the hook's output for a call. Unless the verdict is Approved it grants
	// no more than silence would, and where the host cannot ask, an ask is a denial.
	Reply(guard.Verdict) []byte
}

// Host adapts a host in which sayso can be installed.
type Host interface {
	Caller

	// Folders says where the host keeps the user's files: from each folder's
	// usual name within the home folder, to where the variables put it.
	Folders(Env) map[string]string

	// Install registers the hook, and Uninstall removes it. Both are atomic
	// and repeatable, keep the user's other settings as they were, and return
	// lines that tell the user what was done and what is left to do.
	Install(Setup) ([]string, error)
	Uninstall(Setup) ([]string, error)

	// Examine reports how the hook is registered and what could switch it off
	// for a conversation started in the project folder.
	Examine(setup Setup, project string) Health
}

// Approves reports whether a host can be told to run a call unasked.
func Approves(host Host) bool {
	return !bytes.Equal(host.Reply(guard.Verdict{Decision: guard.Pass, Approved: true}), host.Reply(guard.Verdict{Decision: guard.Pass}))
}

// Importer is a [Caller] that also runs the entries in Claude Code's settings.
type Importer interface {
	// Guarded reports that the host is sure to send the same event to an entry of its own.
	Guarded(payload []byte, env Env) bool
}

// Archive is a [Host] that keeps past conversations in files.
type Archive interface {
	Host

	// Transcripts lists the user's.
	Transcripts(Setup) []string

	// Calls passes on the tool calls in a file, each with the prompts before it. It finds
	// none in another host's file, and skips those that the host would refuse.
	Calls(ctx context.Context, path, home string, each func(call.Call)) error
}

// Env is what a hook knows of the process that started it. A project's files
// can set any variable, so none may loosen a rule.
type Env struct {
	Home string
	Vars map[string]string
}

// Event is what a host reports: a call to judge or a call that has run, and the human's
// answers to earlier asks. With none set, it is something that the guard ignores.
type Event struct {
	Call    *call.Call
	Result  *call.Result
	Answers []Answer

	// Show is the reply to a Result. It has the model get these texts in the place
	// of the result's Output, or, given nil, leaves that as it is.
	Show func(output []string) []byte
}

// Answer is what the human chose when the host asked about a call.
type Answer struct {
	Conversation, CallID string
	Yes                  bool
	Waits                bool // the call has not run yet, and the host waits for the reply
}

// Program is the name of the hook's program.
const Program = "sayso-hook"

// Setup says where to install what.
type Setup struct {
	Home string
	Hook string // the absolute path of sayso-hook, or [Program]; sayso lies beside it

	// Vars is the human's own environment, in which a host's folder may be moved.
	Vars map[string]string
}

// Env is the environment in which a host of the user's would start.
func (s Setup) Env() Env { return Env{s.Home, s.Vars} }

// Has reports whether the user has a host's program, or a folder of its.
func (s Setup) Has(host Host) bool {
	for _, dir := range host.Folders(s.Env()) {
		if _, err := os.Stat(dir); err == nil {
			return true
		}
	}
	_, err := exec.LookPath(host.Name())
	return err == nil
}

// Args are the arguments with which a host starts the hook. They pin the home
// folder, since a project's files can set the variables that a hook inherits.
// A hook that is found on PATH serves several machines, so it can pin nothing.
func (s Setup) Args(host string) []string {
	if s.Hook == Program {
		return []string{host}
	}
	return []string{host, "--home", s.Home}
}

// Probe is the conversation id of the test calls that "sayso doctor" sends. They are not recorded.
const Probe = "sayso-doctor"

// Health is the state of the hook in one host.
type Health struct {
	// Command is what the host would start; nil when sayso is not installed there.
	Command []string
	// Payload is what the host would send for a shell command.
	Payload  func(command string) []byte
	Problems []Problem
}

// Problem is something that keeps the guard from working, and how to fix it.
type Problem struct{ What, Remedy string }

// Report adds a problem.
func (h *Health) Report(what, remedy string) { h.Problems = append(h.Problems, Problem{what, remedy}) }

// Refusals are the answers for calls to which the human said no.
func Refusals(conversation string, callIDs []string) (answers []Answer) {
	for _, id := range callIDs {
		answers = append(answers, Answer{Conversation: conversation, CallID: id})
	}
	return answers
}
