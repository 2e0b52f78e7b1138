// Package paint colours text for a terminal, and leaves it plain for anything else.
package paint

import (
	"io"
	"os"

	"golang.org/x/term"
)

// Brush colours text, unless it is the zero value.
type Brush struct{ on bool }

// For returns a brush that colours only on a terminal, and never with NO_COLOR set.
func For(w io.Writer) Brush {
	return Brush{IsTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// IsTerminal reports whether a reader or writer is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Bold is for what matters most.
func (b Brush) Bold(text string) string { return b.wrap("1", text) }

// Dim is for labels.
func (b Brush) Dim(text string) string { return b.wrap("2", text) }

// Red is for what is denied or broken.
func (b Brush) Red(text string) string { return b.wrap("1;31", text) }

// Green is for what passes.
func (b Brush) Green(text string) string { return b.wrap("1;32", text) }

// Yellow is for what needs the human.
func (b Brush) Yellow(text string) string { return b.wrap("1;33", text) }

func (b Brush) wrap(code, text string) string {
	if !b.on {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}
