package cli

import (
	"io"
	"os"

	"golang.org/x/term"

	"github.com/sayso-guard/sayso/guard"
)

// Colors styles text for a terminal. The zero value leaves text plain.
type Colors struct{ on bool }

// ColorsFor returns colors that are on only if w is a terminal and NO_COLOR is not set.
func ColorsFor(w io.Writer) Colors {
	return Colors{IsTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// IsTerminal reports whether a reader or writer is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Bold is for what matters most.
func (c Colors) Bold(text string) string { return c.wrap("1", text) }

// Dim is for labels.
func (c Colors) Dim(text string) string { return c.wrap("2", text) }

// Red is for what is denied or broken.
func (c Colors) Red(text string) string { return c.wrap("1;31", text) }

// Green is for what passes.
func (c Colors) Green(text string) string { return c.wrap("1;32", text) }

// Yellow is for what needs the human.
func (c Colors) Yellow(text string) string { return c.wrap("1;33", text) }

// forDecision returns the style of "pass", "ask" or "deny", and bold for anything else.
func (c Colors) forDecision(decision string) func(string) string {
	switch guard.Decision(decision) {
	case guard.Deny:
		return c.Red
	case guard.Ask:
		return c.Yellow
	case guard.Pass:
		return c.Green
	}
	return c.Bold
}

func (c Colors) wrap(code, text string) string {
	if !c.on {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}
