// Package tasks finds the shell code that a task runner would run, from the
// content of its task file: a Makefile, a justfile or a package.json. A [Workspace]
// tells which packages of a monorepo a command selects, and what turbo and Nx run in them.
//
// Each function returns pieces of code, in order, that the runner would hand to
// one shell each, prerequisites first. The result is nil when there is no such
// task. What the file leaves open appears as a shell variable that is not set.
// Past a limit, the last piece is [TooLarge].
package tasks

import (
	"strconv"
	"strings"
)

// TooLarge stands for the code that lies past a limit. It runs unknown text.
const TooLarge = `eval "$TASK_TOO_LARGE"`

const (
	maxDepth = 64      // of prerequisites, and of variables within variables
	maxWork  = 8 << 20 // bytes expanded and rules tried
)

// A gap is text that only the shell can supply. Until a piece is finished it is
// kept as one word without punctuation, so that text functions leave it whole.
const gapOpen, gapClose = "\uFDE0", "\uFDE1"

// plan collects the pieces of one run.
type plan struct {
	pieces []string
	gaps   []string
	work   int
}

func (p *plan) gap(code string) string {
	p.gaps = append(p.gaps, code)
	return gapOpen + strconv.Itoa(len(p.gaps)-1) + gapClose
}

// variable is a gap for an environment variable.
func (p *plan) variable(name string) string {
	if name == "" || isDigit(name[0]) || nameLength(name, "") < len(name) {
		return p.unknown()
	}
	return p.gap("${" + name + "}")
}

const unknownVariable = "${TASK_UNKNOWN}"

func (p *plan) unknown() string { return p.gap(unknownVariable) }

// output is a gap for what code prints.
func (p *plan) output(code string) string { return p.gap("$( " + p.fill(code) + "\n)") }

func hasGap(text string) bool { return strings.Contains(text, gapOpen) }

// spend counts work, and reports whether the run is still within its limits.
func (p *plan) spend(work, depth int) bool {
	if p.work += work + 1; depth > maxDepth {
		p.work = maxWork
	}
	return p.work < maxWork
}

func (p *plan) add(code string) {
	if code = strings.TrimSpace(code); code != "" {
		p.pieces = append(p.pieces, p.fill(code))
	}
}

// addUnlisted adds a run of its own for each task that the file does not show, so that it is judged by its name.
func (p *plan) addUnlisted(runner string, names []string) {
	for _, name := range names {
		p.add(runner + " " + quote(name))
	}
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// fill writes out the gaps in code. The runner fills them before the shell reads
// any quotes, so single quotes are closed around them.
func (p *plan) fill(code string) string {
	var out strings.Builder
	var quote byte
	for i := 0; i < len(code); i++ {
		if rest, isGap := strings.CutPrefix(code[i:], gapOpen); isGap {
			digits, _, _ := strings.Cut(rest, gapClose)
			if n, err := strconv.ParseUint(digits, 10, 31); err == nil && int(n) < len(p.gaps) && p.spend(len(p.gaps[n]), 0) {
				if quote == '\'' {
					out.WriteString(`'"` + p.gaps[n] + `"'`)
				} else {
					out.WriteString(p.gaps[n])
				}
				i += len(gapOpen+digits+gapClose) - 1
				continue
			}
		}
		c := code[i]
		out.WriteByte(c)
		switch {
		case c == '\\' && quote != '\'' && i+1 < len(code) && code[i+1] < 0x80:
			i++
			out.WriteByte(code[i])
		case c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		}
	}
	return out.String()
}

func (p *plan) result(found bool) []string {
	switch {
	case p.work >= maxWork:
		return append(p.pieces, TooLarge)
	case !found:
		return nil
	}
	return append([]string{}, p.pieces...)
}

// clean removes what editors add: a byte order mark, carriage returns. It also
// removes gap marks, so that a file cannot forge one.
func clean(content string) string {
	return strings.NewReplacer("\uFEFF", "", "\r\n", "\n", gapOpen, "", gapClose, "").Replace(content)
}

// logicalLines splits content at line ends that have no backslash before them.
func logicalLines(content string) []string {
	var lines []string
	start := 0
	for i := 0; i < len(content); i++ {
		switch content[i] {
		case '\\':
			i++
		case '\n':
			lines, start = append(lines, content[start:i]), i+1
		}
	}
	return append(lines, content[start:])
}

// nameLength measures the letters, digits, underscores and extra characters that text starts with.
func nameLength(text, extra string) int {
	for i, c := range []byte(text) {
		if letter := c|0x20 >= 'a' && c|0x20 <= 'z'; !letter && !isDigit(c) && c != '_' && strings.IndexByte(extra, c) < 0 {
			return i
		}
	}
	return len(text)
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
