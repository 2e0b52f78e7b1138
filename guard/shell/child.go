package shell

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sayso-guard/sayso/guard/value"
)

// childShell is a child shell that is being walked.
type childShell struct {
	outer            *childShell
	command          Command
	script           Script
	forks, rerunning int
	copies           int // how many concurrent copies of itself it has started
}

// repeats reports whether l would do just what other is doing.
func (l *childShell) repeats(other *childShell) bool {
	a, b := l.command, other.command
	return l.script.File == other.script.File && l.script.Home == other.script.Home && l.script.Dialect == other.script.Dialect && a.Dir == b.Dir &&
		sameValue(l.script.Code, other.script.Code) && slices.EqualFunc(l.script.Args, other.script.Args, sameValue) &&
		maps.EqualFunc(a.Env, b.Env, sameValue) && (a.Stdin == nil) == (b.Stdin == nil) && (a.Stdin == nil || sameValue(*a.Stdin, *b.Stdin))
}

// redundant reports whether a script is starting itself again, as "$0" stop does.
func (sh *shell) redundant(l *childShell) bool {
	for outer := l.outer; outer != nil; outer = outer.outer {
		if !l.repeats(outer) {
			continue
		}
		if outer == l.outer && l.forks > outer.forks && sh.rerunning == outer.rerunning {
			if outer.copies++; outer.copies == 2 { // a single copy is normal: scripts do that to log their own output
				sh.notice(ForkBomb, value.Of(l.script.File))
			}
		}
		return true
	}
	return false
}

// child walks a script in a new shell started by c.
func (sh *shell) child(c Command, script Script) value.Value {
	if !sh.step() || !sh.enter() {
		return value.From()
	}
	defer sh.leave()
	l := &childShell{outer: sh.childShell, command: c, script: script, forks: sh.forks, rerunning: sh.rerunning}
	if sh.redundant(l) {
		return value.From()
	}
	return summarizeValues(sh.capture(func() {
		sh.childShell = l
		parent := sh.names
		sh.names, sh.errexit, sh.allexport, sh.xtrace = nil, false, false, script.Traced
		sh.dirs = []string{cmp.Or(c.Dir, value.Unknown)}
		sh.at, sh.frame, sh.tested = c.Site, nil, false
		sh.dialect, sh.options = script.Dialect.orAny(), 0
		sh.zero = cmp.Or(script.File, value.Unknown)
		for _, k := range sh.exports {
			if b := parent.get(sh.slot(k)); k.space == functions && b.has(exported) {
				sh.bind(k, b)
			}
		}
		for name, v := range c.Env {
			if name != "IFS" && name != "PWD" && (name != "HOME" || script.Home == "") {
				sh.define(variable(name), scalar(v), exported)
			}
		}
		sh.home = cmp.Or(script.Home, sh.home)
		sh.setArguments(script.Args)
		if sh.attach(stdin); c.Stdin != nil {
			sh.attach(stdin, &stream{content: []value.Value{*c.Stdin}})
		}
		sh.eachWay(func() {
			if startup, ok := c.Env["BASH_ENV"]; ok && startup.Text != "" {
				sh.continueFrom(sh.sourceFile([]word{{Value: startup}}))
			}
			sh.continueFrom(sh.walkCode(script.Code, script.File))
		})
		sh.callUncalled()
	}))
}

func (sh *shell) setArguments(args []value.Value) {
	var words []word
	for i, arg := range args {
		if i == 0 {
			sh.define(variable("0"), scalar(arg), 0)
		} else {
			words = append(words, word{arg, arg.Glob || arg.Text == value.Unknown})
		}
	}
	sh.define(variable(positional), contents{items: words}, 0)
}
