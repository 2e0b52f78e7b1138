package shell

import (
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// Dialect is the shell whose meaning code has.
type Dialect string

const (
	// AnyDialect is a shell that is not known. Code does all that it would do in Bash or in zsh.
	AnyDialect Dialect = ""
	// Bash also stands for sh and dash.
	Bash Dialect = "bash"
	// Zsh is zsh with its default options.
	Zsh Dialect = "zsh"
)

func (d Dialect) orAny() Dialect {
	if d != Bash && d != Zsh {
		return AnyDialect
	}
	return d
}

// isZsh must be called only where the shells differ on the current values. If the shell is
// not known, the answer is no, and [shell.each] walks the command again as zsh.
func (sh *shell) isZsh() bool {
	if sh.dialect == AnyDialect {
		sh.dialect = Bash
	}
	return sh.dialect == Zsh
}

// mayBeZsh reports whether the shell is zsh or unknown. Unlike isZsh, it causes no second walk.
func (sh *shell) mayBeZsh() bool { return sh.dialect != Bash }

func (sh *shell) inDialect(dialect Dialect, walk func() outcome) outcome {
	outer := sh.dialect
	sh.dialect = dialect
	result := walk()
	sh.dialect = outer
	return result
}

// options are those of shopt and setopt that change what code means. One that the
// code may have switched counts as both on and off from then on.
type options uint8

const (
	lastPipe options = 1 << iota
	dotGlob
	extendedGlob
	wordSplit
	globSubst
	kshArrays
	multios
	rcExpand
)

func optionNamed(name string) options {
	if value.HasHole(name) {
		return ^options(0)
	}
	switch strings.TrimPrefix(strings.ToLower(strings.ReplaceAll(name, "_", "")), "no") {
	case "lastpipe":
		return lastPipe
	case "dotglob", "globdots":
		return dotGlob
	case "extendedglob":
		return extendedGlob
	case "shwordsplit", "-y":
		return wordSplit
	case "globsubst":
		return globSubst
	case "ksharrays", "kshzerosubscript":
		return kshArrays
	case "multios":
		return multios
	case "rcexpandparam":
		return rcExpand
	}
	return 0
}

// switched reports whether an option has left its default, in this run of each.
func (sh *shell) switched(option options) bool {
	return sh.options&option != 0 && (sh.choices.summarized || pick(sh, []bool{false, true}, nil))
}

// zshDefault reports whether this is zsh, and the option that would make it act like Bash is untouched.
func (sh *shell) zshDefault(option options) bool { return sh.isZsh() && !sh.switched(option) }

// setOptions is shopt, setopt and unsetopt.
func (sh *shell) setOptions(builtin string, args []word) {
	letters, _ := splitOptions(args)
	if builtin == "shopt" && !strings.ContainsAny(letters, "suq") {
		sh.print(stdout, value.From())
		return
	}
	for _, arg := range args {
		sh.options |= optionNamed(arg.Text)
		name := strings.ToLower(strings.ReplaceAll(arg.Text, "_", ""))
		sh.allexport = sh.allexport || strings.HasSuffix(name, "allexport")
		sh.errexit = sh.errexit && !strings.HasSuffix(name, "errexit")
		if strings.TrimPrefix(name, "no") == "xtrace" {
			sh.xtrace = (name == "xtrace") != (builtin == "unsetopt" || strings.Contains(letters, "u"))
		}
	}
}

// emulate is zsh's builtin of that name.
func (sh *shell) emulate(args []word) outcome {
	_, args = splitOptions(args)
	if len(args) == 0 {
		sh.print(stdout, value.From())
		return sh.succeeds()
	}
	before := sh.options
	if sh.errexit = false; args[0].Text != "zsh" {
		sh.options |= wordSplit | globSubst | kshArrays | multios
	}
	for i, arg := range args {
		if arg.Text == "-c" && i+1 < len(args) {
			defer func() { sh.options = before }()
			return sh.eval(args[i+1 : i+2])
		}
		sh.options |= optionNamed(arg.Text)
	}
	return sh.succeeds()
}
