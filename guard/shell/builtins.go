package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// builtin follows a command that acts on the shell alone, if name is one.
func (sh *shell) builtin(name string, args []word) (outcome, bool) {
	switch name {
	case ":", "true":
		return sh.succeeds(), true
	case "false":
		return sh.fails(), true
	case "echo":
		sh.print(stdout, sh.echo(args))
		return sh.succeeds(), true
	case "pwd":
		sh.print(stdout, value.Of(sh.dir()+"\n"))
		return sh.succeeds(), true
	case "cd", "chdir":
		return sh.cd(args), true
	case "pushd":
		return sh.pushd(args), true
	case "popd":
		return sh.popd(args), true
	case "exit", "logout":
		return sh.exit(), true
	case "return":
		return sh.leaveFrame(args), true
	case "break", "continue":
		return sh.leaveLoop(args, name == "break"), true
	case "eval":
		return sh.eval(args), true
	case "source", ".":
		return sh.sourceFile(args), true
	case "trap":
		return sh.trap(args), true
	case "read":
		return sh.readLine(args), true
	case "command":
		return sh.commandBuiltin(args), true
	case "builtin":
		return sh.command(withoutDashes(args)), true
	case "exec":
		return sh.exec(args), true
	case "noglob", "nocorrect", "-", "repeat":
		return sh.precommand(name, args), true
	case "print", "emulate", "integer", "float", "zparseopts", "zformat", "zstyle", "vared", "getln", "sysread", "strftime", "regexp-replace":
		if sh.dialect != Bash { // Bash has no such command, so it would do nothing
			return sh.zshBuiltin(name, args), true
		}
	}
	known := sh.plainBuiltin(name, args)
	return sh.mayFail(), known
}

func (sh *shell) zshBuiltin(name string, args []word) outcome {
	switch name {
	case "emulate":
		return sh.emulate(args)
	case "print":
		sh.zshPrint(args)
	case "integer", "float":
		sh.declareWords(name, args)
	default: // these assign to variables that their arguments name
		sh.widenVariables(func(variable string) bool {
			return slices.ContainsFunc(args, func(arg word) bool { return !arg.Known() || strings.Contains(arg.Text, variable) })
		})
	}
	return sh.mayFail()
}

// plainBuiltin follows the builtins whose exit status tells nothing.
func (sh *shell) plainBuiltin(name string, args []word) bool {
	switch name {
	case "test", "[", "disown", "unalias":
	case "wait":
		if options, _ := parseOptions(args, "p"); options['p'] != "" {
			sh.setText(options['p'], value.Of(value.Name))
		}
	case "hash":
		sh.hash(args)
		return false
	case "shopt", "setopt", "unsetopt":
		sh.setOptions(name, args)
	case "type", "whence", "dirs", "jobs", "times", "caller", "help":
		sh.print(stdout, value.From())
	case "printf":
		sh.printf(args)
	case "set":
		sh.setBuiltin(args)
	case "shift":
		sh.shift(args)
	case "unset":
		sh.unset(args)
	case "declare", "typeset", "local", "export", "readonly":
		sh.declareWords(name, args)
	case "mapfile", "readarray":
		sh.mapfile(args)
	case "getopts":
		sh.getopts(args)
	case "let":
		for _, arg := range args {
			sh.evaluate(arg.Value)
		}
	case "alias":
		for _, arg := range args {
			if alias, text, ok := strings.Cut(arg.Text, "="); ok {
				sh.define(key{aliases, alias}, scalar(arg.With(text)), 0)
			}
		}
		return false // the alias may outlast the code, so the machine hears of it too
	default:
		return false
	}
	return true
}

func (sh *shell) exit() outcome {
	sh.exitFrom(sh.state)
	return sh.jumps()
}

func (sh *shell) exec(args []word) outcome {
	if _, args = parseOptions(args, "a"); len(args) == 0 {
		return sh.mayFail()
	}
	sh.continueFrom(sh.command(args))
	return sh.exit()
}

func (sh *shell) commandBuiltin(args []word) outcome {
	options, args := splitOptions(args)
	if strings.ContainsAny(options, "vV") {
		sh.describe(args)
		return sh.mayFail()
	}
	before := sh.mayFail()
	result := sh.command(args)
	if sh.mayBeZsh() { // there it runs no builtin, so "command cd" goes nowhere
		before.update(func(s *state) { s.printed = sh.join(result.ok, result.failed).printed })
		return sh.joinOutcomes(result, before)
	}
	return result
}

// programFolder stands for the folder on the PATH in which a program is.
const programFolder = value.Unknown + "/bin/"

// describe is command -v, which prints where a program is.
func (sh *shell) describe(args []word) {
	for _, name := range args {
		sh.print(stdout, name.With(programFolder+strings.TrimPrefix(name.Text, "/")+"\n"))
	}
}

// precommand runs the command after one of zsh's precommand words.
func (sh *shell) precommand(modifier string, args []word) outcome {
	if modifier == "repeat" && len(args) > 1 {
		if args[1].Text == "{" { // the parser took the braces for words
			args = slices.DeleteFunc(slices.Clone(args), func(w word) bool { return w.Text == "{" || w.Text == "}" })
		}
		sh.repeat(func() {
			sh.continueFrom(sh.each(func() outcome { return sh.precommand("-", args[min(1, len(args)):]) }))
		})
	}
	if modifier == "repeat" || len(args) == 0 {
		return sh.mayFail()
	}
	return sh.call(args)
}

func (sh *shell) printEnvironment() {
	values := []value.Value{value.From(value.Source{Kind: value.Environment})}
	for _, v := range sh.environment() {
		values = append(values, v)
	}
	all := unknownFrom(values...)
	slices.SortFunc(all.Sources[1:], func(a, b value.Source) int { return strings.Compare(a.Name, b.Name) })
	sh.print(stdout, all)
}

func (sh *shell) setBuiltin(args []word) {
	if len(args) == 0 {
		sh.printEnvironment()
	}
	for ; len(args) > 0; args = args[1:] {
		option := args[0].Text
		if option == "--" || option == "-" {
			sh.set(positional, contents{items: args[1:]})
			return
		}
		if option == "" || option[0] != '-' && option[0] != '+' {
			sh.errexit = sh.errexit && args[0].Known() // it may be "+e"
			sh.set(positional, contents{items: args})
			return
		}
		if option[1:] == "A" && len(args) > 1 { // zsh's set -A name items
			items := slices.Clone(withoutDashes(args[2:]))
			if option[0] == '+' {
				items = []word{summarizeWords(slices.Concat(items, sh.get(args[1].Text).items))}
			}
			sh.set(args[1].Text, arrayOf(items))
			return
		}
		long := ""
		if strings.Contains(option, "o") && len(args) > 1 {
			args = args[1:]
			long = args[0].Text
			sh.options |= optionNamed(long)
		} else if strings.Contains(option, "o") {
			sh.print(stdout, value.From())
		}
		if strings.Contains(option, "e") || long == "errexit" {
			sh.errexit = option[0] == '-'
		}
		if strings.Contains(option, "a") || long == "allexport" {
			sh.allexport = option[0] == '-'
		}
		if strings.Contains(option, "x") || long == "xtrace" {
			sh.xtrace = option[0] == '-'
		} else if strings.Contains(option, "v") || long == "verbose" { // it prints what is sourced, as -x does
			sh.xtrace = sh.xtrace || option[0] == '-'
		}
	}
}

func (sh *shell) shift(args []word) {
	n, known, name := 1, true, positional
	if last := len(args) - 1; last >= 0 && sh.lookup(variable(args[last].Text)) != nil && sh.get(args[last].Text).array && sh.isZsh() {
		name, args = args[last].Text, args[:last]
	}
	if len(args) > 0 {
		count, err := strconv.Atoi(args[0].Text)
		n, known = count, err == nil
	}
	items := sh.get(name).items
	switch many := slices.IndexFunc(items, isMany); {
	case len(items) == 0 || n < 0:
	case !known:
		items = []word{summarizeWords(items)}
	case many >= 0 && many < n:
		items = []word{summarizeWords(items[many:])}
	case n <= len(items):
		items = items[n:]
	}
	b := sh.lookup(variable(name)).orInherited()
	sh.define(variable(name), contents{items: items, array: name != positional}, b.attributes)
}

func (sh *shell) getopts(args []word) {
	if len(args) < 2 {
		return
	}
	given := args[2:]
	if len(given) == 0 {
		given = sh.get(positional).items
	}
	sh.setText(args[1].Text, value.Of(value.Name))
	sh.set("OPTIND", scalar(value.Of(value.Name)))
	sh.set("OPTARG", scalar(unknownFrom(valuesOf(given)...)))
}
