package shell

import (
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// hash follows Bash's "hash -p PATH NAME…" and zsh's "hash NAME=PATH".
func (sh *shell) hash(args []word) {
	options, names := parseOptions(args, "p")
	for _, name := range names {
		if options['p'] != "" {
			sh.setHashed(name.Text, value.Of(options['p']))
		} else if command, path, assigns := strings.Cut(name.Text, "="); assigns && len(options) == 0 {
			sh.setHashed(command, name.With(path))
		}
	}
}

func (sh *shell) setHashed(name string, path value.Value) {
	sh.define(key{hashed, name}, scalar(path), 0)
}

// setTiedItem follows an assignment to one of the arrays that stand for the shell's own tables.
func (sh *shell) setTiedItem(array, name string, v value.Value) {
	switch array {
	case "BASH_CMDS":
		sh.setHashed(name, v)
	case "BASH_ALIASES":
		sh.define(key{aliases, name}, scalar(v), 0)
	}
}

// runHashed runs a program by its name, and as each file that the name was tied to, since much unties it.
func (sh *shell) runHashed(args []word) outcome {
	b := sh.lookup(key{hashed, args[0].Text})
	if b == nil {
		return sh.run(args)
	}
	return sh.fork(len(b.options)+1, func(i int) outcome {
		if i == len(b.options) || len(b.options[i].items) == 0 {
			return sh.run(args)
		}
		return sh.run(append([]word{{Value: b.options[i].first()}}, args[1:]...))
	})
}
