package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

// processSubstitution returns the path that <(…) or >(…) becomes.
func (sh *shell) processSubstitution(p *syntax.ProcSubst) value.Value {
	s := &stream{fd: sh.freeDescriptor(firstSubstitutionFD)}
	walk := func() { sh.continueFrom(sh.list(p.Stmts)) }
	if p.Op == syntax.CmdOut {
		descriptors, source := sh.descriptors, sh.source
		s.consume = func(content value.Value) {
			sh.process(func() {
				sh.descriptors, sh.source = descriptors, source
				sh.attach(stdin, &stream{content: []value.Value{content}})
				walk()
			})
		}
		sh.startCapture(s)
	} else {
		s.content = sh.capture(walk)
	}
	sh.attach(s.fd, s)
	sh.opened = append(sh.opened, s)
	return value.Of(s.devicePath())
}

func (s *stream) devicePath() string { return "/dev/fd/" + strconv.Itoa(s.fd) }

// feedSubstitutions guesses that a program given >(…) writes its output there,
// as tee does, or else something made from its input.
func (sh *shell) feedSubstitutions(cmd Command, output value.Value) {
	for _, s := range sh.opened {
		if s.consume == nil {
			continue
		}
		path := s.devicePath()
		if !sh.spend(len(cmd.Args)) || !slices.ContainsFunc(cmd.Args, func(arg value.Value) bool { return strings.HasSuffix(arg.Text, path) }) {
			continue
		}
		if output.Text == "" {
			output = unknownFrom(output, sh.inputOrUnknown(stdin))
		}
		sh.print(s.fd, output)
	}
}

// substitute returns what $(stmts) prints.
func (sh *shell) substitute(stmts []*syntax.Stmt) value.Value {
	return pick(sh, sh.capture(func() {
		sh.errexit = false
		if len(stmts) == 1 && stmts[0].Cmd == nil { // $(< file)
			sh.continueFrom(sh.each(func() outcome {
				before := sh.beforeRedirections()
				sh.locate(stmts[0])
				sh.redirect(stmts[0], &before)
				sh.print(stdout, sh.inputOrUnknown(stdin))
				return sh.closeStreams(before, sh.mayFail())
			}))
			return
		}
		sh.continueFrom(sh.list(stmts))
	}), summarizeValues)
}

func (sh *shell) commandSubstitution(c *syntax.CmdSubst) value.Value {
	if c.TempFile || c.ReplyVar { // ${ …;} runs in the shell itself
		sh.continueFrom(sh.list(c.Stmts))
		return value.From()
	}
	return sh.substitute(c.Stmts)
}
