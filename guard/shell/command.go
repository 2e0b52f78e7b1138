package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

// assignAll walks a command of assignments alone, which fails only if one in it does.
func (sh *shell) assignAll(assigns []*syntax.Assign) outcome {
	steps := sh.steps
	for _, a := range assigns {
		sh.assign(a)
	}
	if sh.lastWord = nil; sh.steps == steps {
		return sh.succeeds()
	}
	return sh.mayFail()
}

// simple walks a simple command whose words have been expanded.
func (sh *shell) simple(assigns []*syntax.Assign, args []word) outcome {
	if len(args) == 0 {
		sh.continueFrom(sh.assignAll(assigns))
		return sh.mayFail()
	}
	var before, during []savedBinding
	for _, a := range assigns {
		k := variable(a.Name.Value)
		before = append(before, savedBinding{sh.slot(k), sh.lookup(k)})
		sh.assign(a)
		sh.mark(k, exported, 0)
		during = append(during, savedBinding{sh.slot(k), sh.lookup(k)})
	}
	if sh.xtrace {
		sh.trace(valuesOf(args)...)
	}
	result := sh.aliased(args)
	for i, saved := range slices.Backward(before) {
		// A value that the command gave the variable may last, as after export.
		sh.restore(&result, saved, func(now *binding) bool { return now != during[i].binding })
	}
	result.ok.lastWord = &args[len(args)-1].Value
	result.failed.lastWord = result.ok.lastWord
	return result
}

type savedBinding struct {
	slot    int
	binding *binding
}

// restore puts a binding back. If the present one may last, the name can have either.
func (sh *shell) restore(o *outcome, saved savedBinding, mayLast func(*binding) bool) {
	restored := func(names *table) *table {
		if now := names.get(saved.slot); mayLast(now) {
			return names.with(saved.slot, sh.joinBindings(saved.binding, now))
		}
		return names.with(saved.slot, saved.binding)
	}
	shared := o.ok.names == o.failed.names
	if o.ok.names = restored(o.ok.names); shared {
		o.failed.names = o.ok.names
	} else {
		o.failed.names = restored(o.failed.names)
	}
}

// aliased runs a command both with and without its alias, as shells differ on
// whether they expand one.
func (sh *shell) aliased(args []word) outcome {
	k := key{aliases, args[0].Text}
	alias := sh.lookup(k)
	if alias == nil {
		return sh.call(args)
	}
	return sh.fork(len(alias.options)+1, func(i int) outcome {
		if i == len(alias.options) {
			return sh.call(args)
		}
		if len(alias.options[i].items) == 0 {
			return sh.jumps()
		}
		const rest = "sayso_alias_words"
		code, words := alias.options[i].first(), args[1:]
		// After an alias that ends in a space, the next word may be one too.
		if len(words) > 0 && strings.HasSuffix(code.Text, " ") {
			if next := sh.lookup(key{aliases, words[0].Text}); next != nil && len(next.options) == 1 {
				code.Text, words = code.Text+next.options[0].first().Text, words[1:]
			}
		}
		if len(words) > 0 {
			sh.define(variable(rest), contents{items: words}, 0)
			code.Text += ` "${` + rest + `[@]}"`
		}
		sh.bind(k, nil)
		result := sh.walkCode(code, sh.source.file)
		sh.restore(&result, savedBinding{sh.slot(k), alias}, func(now *binding) bool { return now != nil })
		return result
	})
}

// call runs a function, a builtin or a program.
func (sh *shell) call(args []word) outcome {
	b := sh.lookup(key{functions, args[0].Text})
	if b == nil {
		return sh.command(args)
	}
	return sh.fork(len(b.options), func(i int) outcome {
		option := b.options[i]
		if option.function != nil {
			return sh.callFunction(option.function, args[1:])
		}
		if len(option.items) > 0 {
			sh.refuse("a function has more than %d definitions", maxValues)
		}
		return sh.command(args)
	})
}

// command runs a builtin or a program.
func (sh *shell) command(args []word) outcome {
	if len(args) == 0 || !sh.enter() {
		return sh.mayFail()
	}
	defer sh.leave()
	if !takesNoTime(args[0].Text) {
		sh.pace.pauses++
	}
	if result, ok := sh.builtin(args[0].Text, args[1:]); ok {
		return result
	}
	first := args[0]
	if !first.Known() {
		sh.source.callsUnknown = true
	}
	if first.many && mayBeEmpty(first.Text) && len(args) > 1 {
		return sh.fork(2, func(i int) outcome {
			if i == 0 {
				return sh.run(args)
			}
			return sh.call(args[1:])
		})
	}
	return sh.runHashed(args)
}

// run hands a command to the machine.
func (sh *shell) run(args []word) outcome {
	cmd := Command{Site: sh.site(), Args: valuesOf(args), Env: sh.environment(), Stdin: sh.input(stdin), shell: sh}
	if sh.stopped {
		return sh.mayFail()
	}
	output := sh.machine.Run(cmd)
	sh.print(stdout, output)
	if !slices.Equal(sh.streams(stderr), sh.streams(stdout)) {
		sh.print(stderr, value.From())
	}
	sh.feedSubstitutions(cmd, output)
	return sh.mayFail()
}
