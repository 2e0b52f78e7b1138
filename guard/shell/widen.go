package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

// After something that may have assigned to them, variables may hold anything.
// The old value stays one possibility, so that hard rules still see it.

// widenVariables lets each variable that the code has set, and that mayChange, be unknown.
func (sh *shell) widenVariables(mayChange func(name string) bool) {
	sh.spend(len(sh.slots) * itemCost / 8)
	for k := range sh.slots {
		if b := sh.lookup(k); k.space == variables && b != nil && !b.has(readonly) && syntax.ValidName(k.name) && mayChange(k.name) {
			unknown := value.From(value.Source{Kind: value.Variable, Name: k.name})
			sh.bind(k, sh.joinBindings(b, &binding{[]contents{scalar(unknown)}, b.attributes}))
		}
	}
}

// anyVariable leaves out only those that steer the shell itself, which settings don't touch.
func anyVariable(name string) bool { return name != "IFS" && name != "HOME" && name != "OLDPWD" }

// afterUnknownCode follows code of which nothing is known. file is where it was read from, if anywhere.
func (sh *shell) afterUnknownCode(code value.Value, file string) {
	switch fromFile := len(code.Sources) == 1 && code.Sources[0].Kind == value.File; {
	case fromFile && sh.machine.IsInstalled(Site{Dir: summarizeTexts(sh.dirs)}, value.Of(file)):
		// A tool's set-up script, such as a virtual environment's, has variables of its own.
		sh.widenVariables(func(name string) bool { return name == "PATH" })
	case fromFile: // settings, such as .env
		sh.widenVariables(anyVariable)
	default:
		sh.widenVariables(anyVariable)
		sh.dirs = union(sh.dirs, []string{value.Unknown}, maxDirs, equal, summarizeTexts)
	}
}
