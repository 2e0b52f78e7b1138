package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// dir returns the working folder for this run of each.
func (sh *shell) dir() string {
	dir := pick(sh, sh.dirs, summarizeTexts)
	if len(sh.dirs) > 1 && !sh.choices.summarized {
		sh.dirs = []string{dir}
	}
	return dir
}

func (sh *shell) cd(args []word) outcome {
	letters, args := splitOptions(args)
	switch {
	case (isDigits(letters) || len(args) == 1 && isDigits(strings.TrimPrefix(args[0].Text, "+")) && args[0].Text[0] == '+') && sh.mayBeZsh():
		return sh.changeDir(value.From()) // an entry of the folder stack
	case len(args) == 0:
		return sh.changeDir(sh.get("HOME").first())
	case len(args) == 2 && !args[0].many && args[0].Known() && sh.isZsh(): // it replaces one word by the other in the path
		if dir := sh.dir(); !value.HasHole(dir) {
			return outcome{sh.changeDir(value.Of(strings.Replace(dir, args[0].Text, args[1].Text, 1))).ok, sh.state}
		}
		fallthrough
	case len(args) > 1:
		return outcome{sh.changeDir(value.From()).ok, sh.state}
	case args[0].Text == "-":
		previous := sh.get("OLDPWD").first()
		result := sh.changeDir(previous)
		sh.state = result.ok
		sh.print(stdout, value.Of(previous.Text+"\n"))
		return outcome{sh.state, result.failed}
	}
	return sh.changeDir(args[0].Value)
}

// changeDir leaves the shell's own state as it is when the change fails.
func (sh *shell) changeDir(target value.Value) outcome {
	from := sh.dir()
	to := resolveDir(from, target)
	if sh.lookup(variable("CDPATH")) != nil && !strings.HasPrefix(target.Text, "/") && !strings.HasPrefix(target.Text, ".") {
		to = value.Unknown
	}
	failed := sh.state
	if to == from && !value.HasHole(target.Text) || sh.spend(len(to)) && path.IsAbs(to) && sh.machine.IsDir(to) {
		failed = failed.printedLine()
	}
	sh.dirs = []string{to}
	sh.define(variable("OLDPWD"), scalar(value.Of(from)), 0)
	if sh.lookup(variable("PWD")) != nil {
		sh.bind(variable("PWD"), nil)
	}
	result := outcome{sh.state, failed}
	sh.state = failed
	return result
}

func resolveDir(from string, target value.Value) string {
	text := target.Text
	switch {
	case strings.HasPrefix(strings.TrimPrefix(text, value.Name), value.Unknown):
		from, text = "", strings.TrimPrefix(text, value.Name)
	case isAbsolute(text):
		from = ""
	default:
		from += "/"
	}
	if target.Glob {
		segments := strings.Split(text, "/")
		for i, segment := range segments {
			if hasPattern(segment) {
				segments[i] = value.Name
			}
			if segment == "**" {
				segments[i] = value.Unknown
			}
		}
		text = strings.Join(segments, "/")
	}
	// An unknown stretch may hold slashes, so ".." does not simply cancel it.
	whole := from + text
	cleaned := path.Clean(whole)
	if strings.Count(cleaned, value.Unknown) < strings.Count(whole, value.Unknown) {
		return value.Unknown
	}
	return cleaned
}

func isAbsolute(text string) bool {
	return path.IsAbs(text) || len(text) > 2 && text[1:3] == ":/" // a Windows drive
}

func (sh *shell) pushd(args []word) outcome {
	stack := sh.get(dirStack).items
	here := word{Value: value.Of(sh.dir())}
	switch args = withoutDashes(args); {
	case len(args) == 0 && len(stack) == 0:
		return sh.fails()
	case len(args) == 0:
		return sh.moveOnStack(stack[0].Value, slices.Concat([]word{here}, afterFirst(stack)))
	case len(args) > 1 || strings.IndexAny(args[0].Text, "+-") == 0:
		return sh.moveOnStack(value.From(), anyWords())
	}
	return sh.moveOnStack(args[0].Value, slices.Concat([]word{here}, stack))
}

func (sh *shell) popd(args []word) outcome {
	switch stack := sh.get(dirStack).items; {
	case len(stack) == 0:
		return sh.fails()
	case len(args) > 0:
		return sh.moveOnStack(value.From(), anyWords())
	default:
		return sh.moveOnStack(stack[0].Value, afterFirst(stack))
	}
}

func afterFirst(stack []word) []word {
	if stack[0].many {
		return stack
	}
	return stack[1:]
}

func (sh *shell) moveOnStack(target value.Value, stack []word) outcome {
	sh.print(stdout, value.From())
	result := sh.changeDir(target)
	sh.state = result.ok
	sh.set(dirStack, contents{items: stack})
	return outcome{sh.state, result.failed}
}
