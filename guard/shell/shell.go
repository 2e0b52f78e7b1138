// Package shell finds every command that a piece of Bash or zsh can run,
// without running any of it.
//
// [Walk] follows every branch, loop, function, trap and substitution, keeps
// track of variables and the working folder, and hands each command to a
// [Machine], which stands for everything outside the shell. The package knows
// the language and its builtins, and nothing of any other program.
//
// It is an abstract interpreter. A state (state.go) holds a few possible values
// for each variable and for the folder, and is joined where paths meet. A command
// is walked once for each combination of the values it reads (choice.go), so the
// code that expands words sees one value at a time. Likewise, when the [Dialect]
// is not known, a command on which Bash and zsh differ is walked once as each.
// Too many values are summarized as one with holes, which are stretches of unknown
// text. Too much work ends the walk (limits.go).
package shell

import (
	"context"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// Machine stands for the programs and files outside the shell.
// Its methods are called in the order in which the shell would act.
type Machine interface {
	// Run is told of a command that is not a function or a builtin that the
	// walker follows, and returns what it would print. A command whose words
	// or folder can have several values is run once for each.
	Run(Command) value.Value

	// Read is told of "< path" and of source, and returns the file's content.
	Read(at Site, path value.Value) value.Value

	// Write is told of "> path" and its kin, once the content is known.
	Write(at Site, path, content value.Value, appends bool)

	// Show is told of output that reaches whoever started the outermost shell.
	Show(at Site, output value.Value)

	// IsDir reports whether a cd to the absolute path, which may have holes,
	// is sure to succeed.
	IsDir(path string) bool

	// IsInstalled reports whether the file at path belongs to installed software.
	IsInstalled(at Site, path value.Value) bool

	// Notice is told of what the shell itself does that no command shows.
	Notice(at Site, what Event, about value.Value)
}

// Event is something that the shell does by itself, outside any command.
type Event string

const (
	// UnknownCode is code given to eval, source, trap or [Command.Script] that
	// is not wholly known, or that came from somewhere other than a file.
	// What is known of it is walked as well.
	UnknownCode Event = "unknown-code"
	// ForkBomb is a function or script that starts copies of itself side by side,
	// or a loop that does nothing but start background jobs, and never ends.
	ForkBomb Event = "fork-bomb"
	// Unreadable is text that is neither Bash nor zsh, or that lies past a
	// limit. The value says which. The lines before it have been walked.
	Unreadable Event = "unreadable"
)

// ExportedFiles is a variable in a [Command]'s Env that no code can name. It lists the
// files of unknown content that were sourced under "set -a", a path a line, the latest first.
const ExportedFiles = "exported files"

// Unset starts the name of another such variable. It is empty where the code has unset the one whose name follows, which the host may have set.
const Unset = "unset "

// Site is where in the code, and in which folder, something happens.
type Site struct {
	Text   string // the simple command with its redirections, as written
	Script string // the file it stands in; empty for the text given to Walk
	Dir    string // the working folder: absolute, or with holes

	// Start and End are the byte offsets, in the text given to Walk, of the
	// command that leads here.
	Start, End int
	// Guards is the offset up to which the later commands run only if this one succeeds, as after "&&".
	Guards int
}

// Command is one simple command with its words resolved.
// Patterns are not matched against the disk: they arrive with Glob set.
type Command struct {
	Site
	Args []value.Value // never empty

	// Env holds the variables that the code exported or set for this command.
	Env map[string]value.Value

	// Stdin is what is piped or redirected in; nil when nothing is.
	Stdin *value.Value

	shell *shell
}

// Script is code for a child shell.
type Script struct {
	Code value.Value
	File string        // where Code was read from, if from a file
	Args []value.Value // $0, $1 and so on
	Home string        // the child's home folder, when it is not the parent's

	Dialect Dialect
	Traced  bool // the shell is started with -x
}

// Script walks code in a child shell that has c's Dir, Env and Stdin, and
// returns what it would print. It may only be called while c is being run.
func (c Command) Script(script Script) value.Value {
	return c.shell.child(c, script)
}

// Content returns what c would read from path, if the shell supplies it: path is
// /dev/stdin or an open /dev/fd/N, which is what "<(…)" becomes. It may only be
// called while c is being run.
func (c Command) Content(path string) (value.Value, bool) {
	fd, ok := descriptorAt(path)
	if !ok {
		return value.Value{}, false
	}
	content := c.Stdin
	if fd != stdin {
		content = c.shell.input(fd)
	}
	if content == nil {
		return value.Value{}, false
	}
	return *content, true
}

// Send reports whether path names one of c's descriptors, as /dev/stderr does, and if so
// has content go where that leads. It may only be called while c is being run.
func (c Command) Send(path string, content value.Value) bool {
	fd, ok := descriptorAt(path)
	if !ok || c.shell == nil {
		return false
	}
	switch streams := c.shell.streams(fd); {
	case len(streams) == 1 && streams[0].isInputFile():
		c.shell.deliver(streams[0], c.Site, content, false)
	case len(streams) == 1 && streams[0] != nil && streams[0].fd == fd: // a process substitution is fed once the command has run
	default:
		c.shell.print(fd, content)
	}
	return true
}

// SessionOf reports whether another host supplies all of some code. What that prints is then a shell's answer.
func SessionOf(code value.Value) (output value.Value, isSession bool) {
	if code.Known() || !mayBeEmpty(strings.TrimSpace(code.Text)) || !slices.ContainsFunc(code.Sources, func(s value.Source) bool { return s.Kind == value.Download }) {
		return value.From(), false
	}
	return value.From(value.Source{Kind: value.Session, Name: "shell"}), true
}

// Start is the state in which a walk begins.
type Start struct {
	Dir  string // absolute; empty when unknown
	Home string

	Dialect Dialect

	// Exports, if set, is told of the variables that are still exported when the code
	// ends, as the Env of a command without words.
	Exports func(Command)
}

// Walk tells machine of all that code can do. It fails only when ctx ends.
func Walk(ctx context.Context, code string, start Start, machine Machine) error {
	sh := newShell(ctx, start, machine)
	sh.process(func() {
		sh.continueFrom(sh.walkSource(&source{text: code, outermost: true}))
		if env := sh.environment(); env != nil && start.Exports != nil {
			start.Exports(Command{Site: Site{Text: code, End: len(code)}, Env: env, shell: sh})
		}
		sh.callUncalled()
	})
	return ctx.Err()
}

// WithCommand calls do with a command that is part of no shell code, so that a caller
// who starts from another language can use [Command.Script].
func WithCommand(ctx context.Context, start Start, machine Machine, do func(Command)) error {
	sh := newShell(ctx, start, machine)
	do(Command{Site: sh.site(), Args: []value.Value{value.From()}, shell: sh})
	return ctx.Err()
}
