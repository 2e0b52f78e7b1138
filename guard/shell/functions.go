package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

type function struct {
	name   string
	body   *syntax.Stmt
	source *source
	called bool
}

// callee is a function, or else the code of a sourced file.
type callee struct {
	function *function
	sourced  string
}

// frame is a call in progress.
type frame struct {
	outer *frame
	callee
	forks    int
	returned outcome
	locals   []savedBinding
}

func (f *frame) inSubshell() *frame {
	return &frame{outer: f.outer, callee: f.callee, forks: f.forks, returned: unreachable().mayFail()}
}

func (sh *shell) declareFunction(decl *syntax.FuncDecl) outcome {
	names := decl.Names
	if decl.Name != nil {
		names = []*syntax.Lit{decl.Name}
	}
	if len(names) == 0 { // zsh runs a function without a name at once
		return sh.callFunction(&function{body: decl.Body, source: sh.source}, anyWords())
	}
	for _, name := range names {
		f := sh.source.functions[name]
		if f == nil {
			f = &function{name: name.Value, body: decl.Body, source: sh.source}
			if sh.source.functions == nil {
				sh.source.functions = map[*syntax.Lit]*function{}
			}
			sh.source.functions[name] = f
			sh.declared = append(sh.declared, f)
		}
		sh.define(key{functions, f.name}, contents{function: f}, 0)
	}
	return sh.succeeds()
}

func (sh *shell) callFunction(f *function, args []word) outcome {
	for outer := sh.frame; outer != nil; outer = outer.outer {
		if outer.function == f && sh.forks > outer.forks {
			sh.notice(ForkBomb, value.Of(f.name))
			return sh.mayFail()
		}
	}
	return sh.recurse(callee{function: f}, args, func(args []word) outcome { return sh.walkFunction(f, args) })
}

// recurse walks a function call, unless the recursion is too deep.
func (sh *shell) recurse(called callee, args []word, walk func([]word) outcome) outcome {
	active := 0
	for outer := sh.frame; outer != nil; outer = outer.outer {
		if outer.callee == called {
			active++
		}
	}
	switch {
	case active > maxRecursion:
		sh.print(stdout, value.From())
		return sh.mayFail()
	case active == maxRecursion: // this call stands for all deeper ones
		if len(args) > 0 {
			args = []word{{unknownFrom(valuesOf(args)...), true}}
		}
		sh.repeat(func() { sh.continueFrom(sh.each(func() outcome { return walk(args) })) })
		return sh.mayFail()
	}
	return walk(args)
}

func (sh *shell) walkFunction(f *function, args []word) outcome {
	f.called = true
	source, loop, traps := sh.source, sh.loop, len(sh.exits.traps)
	sh.source, sh.loop = f.source, nil
	result := sh.inFrame(callee{function: f}, args, func() outcome { return sh.statement(f.body) })
	sh.walkReturnTraps(traps, &result)
	sh.source, sh.loop = source, loop
	return result
}

// inFrame walks code that return can leave. A sourced file without arguments
// shares its caller's.
func (sh *shell) inFrame(called callee, args []word, body func() outcome) outcome {
	frame := &frame{outer: sh.frame, callee: called, forks: sh.forks, returned: unreachable().mayFail()}
	sh.frame = frame
	if called.function != nil || len(args) > 0 {
		frame.shadow(sh, positional)
		sh.define(variable(positional), contents{items: args}, local)
	}
	result := body()
	result = sh.joinOutcomes(result, frame.returned)
	for _, saved := range frame.locals {
		// It may be local on some paths only.
		sh.restore(&result, saved, func(now *binding) bool { return !now.has(local) })
	}
	sh.frame = frame.outer
	return result
}

// shadow saves a variable's binding, once, to be restored when the frame ends.
func (f *frame) shadow(sh *shell, name string) bool {
	slot := sh.slot(variable(name))
	sh.spend(len(f.locals))
	if f.shadows(slot) {
		return false
	}
	f.locals = append(f.locals, savedBinding{slot, sh.names.get(slot)})
	return true
}

func (f *frame) shadows(slot int) bool {
	return slices.ContainsFunc(f.locals, func(saved savedBinding) bool { return saved.slot == slot })
}

func (sh *shell) leaveFrame(args []word) outcome {
	if sh.frame == nil {
		sh.exitFrom(sh.state) // zsh ends here, and Bash goes on
		return sh.mayFail()
	}
	result := sh.mayFail()
	if len(args) > 0 {
		if status, err := strconv.Atoi(args[0].Text); err == nil && status%256 == 0 {
			result = sh.succeeds()
		} else if err == nil {
			result = sh.fails()
		}
	}
	sh.frame.returned = sh.joinOutcomes(sh.frame.returned, result)
	return sh.jumps()
}

// callUncalled walks the functions that something unseen may call: a later command
// in the same session, a command word that is not known, or the shell itself.
// Those that a script merely leaves unused are not walked.
func (sh *shell) callUncalled() {
	sh.walkExitTraps()
	for i := len(sh.declared) - 1; i >= 0 && sh.spend(1); i-- { // callers tend to come last
		f := sh.declared[i]
		hook := slices.Contains([]string{"command_not_found_handle", "command_not_found_handler", "chpwd", "zshexit"}, f.name) ||
			strings.HasPrefix(f.name, "TRAP")
		if f.called || !f.source.outermost && !f.source.callsUnknown && !hook || sh.lookup(key{functions, f.name}) == nil {
			continue
		}
		sh.process(func() { sh.continueFrom(sh.callFunction(f, anyWords())) })
	}
}
