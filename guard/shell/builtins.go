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
		return sh.modified(name, args), true
	}
	known := sh.plainBuiltin(name, args)
	return sh.mayFail(), known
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
		if options, names := parseOptions(args, "p"); options['p'] != "" && len(names) > 0 {
			sh.define(key{aliases, names[0].Text}, scalar(value.Of(options['p'])), 0)
		}
		return false
	case "shopt", "setopt", "unsetopt":
		sh.lastpipe = sh.lastpipe || slices.ContainsFunc(args, func(arg word) bool { return arg.Text == "lastpipe" })
		if options, _ := splitOptions(args); name == "shopt" && !strings.ContainsAny(options, "suq") {
			sh.print(stdout, value.From())
		}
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
	sh.settle(sh.command(args))
	return sh.exit()
}

func (sh *shell) commandBuiltin(args []word) outcome {
	options, args := splitOptions(args)
	if strings.ContainsAny(options, "vV") {
		sh.describe(args)
		return sh.mayFail()
	}
	return sh.command(args)
}

// describe is command -v, which prints where a program is.
func (sh *shell) describe(args []word) {
	for _, name := range args {
		sh.print(stdout, name.With(value.Unknown+"/bin/"+strings.TrimPrefix(name.Text, "/")+"\n"))
	}
}

// modified runs the command after one of zsh's precommand words.
func (sh *shell) modified(modifier string, args []word) outcome {
	if modifier == "repeat" && len(args) > 1 {
		sh.repeat(func() { sh.settle(sh.each(func() outcome { return sh.call(args[1:]) })) })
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
		long := ""
		if strings.Contains(option, "o") && len(args) > 1 {
			args = args[1:]
			long = args[0].Text
		} else if strings.Contains(option, "o") {
			sh.print(stdout, value.From())
		}
		if strings.Contains(option, "e") || long == "errexit" {
			sh.errexit = option[0] == '-'
		}
		if strings.Contains(option, "a") || long == "allexport" {
			sh.allexport = option[0] == '-'
		}
	}
}

func (sh *shell) shift(args []word) {
	n, known := 1, true
	if len(args) > 0 {
		count, err := strconv.Atoi(args[0].Text)
		n, known = count, err == nil
	}
	items := sh.get(positional).items
	switch many := slices.IndexFunc(items, isMany); {
	case len(items) == 0 || n < 0:
	case !known:
		items = []word{blurWords(items)}
	case many >= 0 && many < n:
		items = []word{blurWords(items[many:])}
	case n <= len(items):
		items = items[n:]
	}
	b := sh.lookup(variable(positional)).orInherited()
	sh.define(variable(positional), contents{items: items}, b.attributes)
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
