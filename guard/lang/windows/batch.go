package windows

import (
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/value"
)

// A batch is a batch file or a command line of cmd, which is read a line at a time.
type batch struct {
	file   string
	lines  []string       // each with the further lines that its parentheses hold
	labels map[string]int // the line of each, by its name in lower case
	args   []object       // %0, %1 and so on
	calls  int            // how many calls of labels are under way

	arrivals map[int]state // the states in which a line is reached by a jump
	pending  []int
	locals   []state // as it was at each setlocal
}

const maxLabelCalls = 8

func (r *reader) runBatch(code, file string, args []value.Value) {
	b := batch{file: file, labels: map[string]int{}, args: []object{text(file)}}
	for _, arg := range args {
		b.args = append(b.args, object{Value: arg})
	}
	r.spend(len(code) / 4)
	for p := (cmdParser{scanner: scanner{source: cleaned(code)}}); p.more(); p.accept("\n") {
		start := p.at
		for p.line(); p.more() && !p.has("\n"); p.line() {
			p.take()
		}
		line := p.source[start:p.at]
		for part := range strings.Lines(line) {
			if label, isLabel := strings.CutPrefix(strings.TrimLeft(part, " \t@"), ":"); isLabel {
				b.labels[labelName(label)] = len(b.lines)
			}
		}
		if b.lines = append(b.lines, line); p.tooDeep {
			r.err = lang.ErrTooComplex
		}
	}
	r.runFrom(b, 0)
}

func labelName(text string) string {
	s := scanner{source: strings.TrimLeft(text, " \t:")}
	return strings.ToLower(s.while(func(c rune) bool { return !strings.ContainsRune(" \t\n+:&", c) }))
}

// runFrom runs a batch from a line to its end, by every way that its jumps allow.
func (r *reader) runFrom(b batch, first int) {
	defer func(was *batch) { r.batch = was }(r.batch)
	b.arrivals, b.pending = map[int]state{}, nil
	r.batch = &b
	for r.jumpTo(first); len(b.pending) > 0 && r.err == nil; {
		at := slices.Min(b.pending)
		b.pending = slices.DeleteFunc(b.pending, func(line int) bool { return line == at })
		r.state = b.arrivals[at]
		for r.state = r.snapshot(); at < len(b.lines) && r.err == nil && r.runLine(b.lines[at]); at++ {
			if next := at + 1; next == len(b.lines) || strings.HasPrefix(strings.TrimSpace(b.lines[next]), ":") {
				r.jumpTo(next)
				break
			}
		}
	}
	if end := b.arrivals[len(b.lines)]; end != nil {
		r.state = end
	}
	r.endLocals()
}

func (r *reader) jumpTo(line int) {
	b := r.batch
	if known := b.arrivals[line]; known == nil {
		b.arrivals[line] = r.snapshot()
	} else if !r.merge(known, r.state, !slices.Contains(b.pending, line) && line < len(b.lines)) {
		return
	}
	b.pending = append(b.pending, line)
}

// runLine reports whether the next line may follow.
func (r *reader) runLine(line string) (goesOn bool) {
	r.spend(8 + len(line)/4)
	forAny(r, r.expansions(line), func(expanded object) choice {
		p := cmdParser{scanner: scanner{source: expanded.Text}}
		tree := p.line()
		for ; p.more(); tree.kids = append(tree.kids, p.line()) {
			p.take()
		}
		goesOn = goesOn || !slices.ContainsFunc(tree.kids, func(n *node) bool {
			return n.kind == command && len(n.kids) > 0 && (strings.EqualFold(n.kids[0].plain(), "goto") || strings.EqualFold(n.kids[0].plain(), "exit"))
		})
		for _, statement := range tree.kids {
			r.show(r.run(statement), &node{source: strings.TrimSpace(line)})
		}
		return nothing()
	})
	return goesOn
}
