package windows

import (
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/value"
)

func (r *reader) parse(code, file string) *node {
	p := parser{scanner: scanner{source: cleaned(code)}, file: file}
	r.spend(len(code) / 4)
	tree := p.scriptBlock("")
	if p.tooDeep {
		r.err = lang.ErrTooComplex
	}
	return tree
}

// runProgram evaluates a command line or a script in PowerShell.
func (r *reader) runProgram(code string, program lang.Program) {
	tree := r.parse(code, program.File)
	var args []argument
	for _, word := range program.Args {
		if strings.HasPrefix(word.Text, "-") {
			args = append(args, argument{option: word.Text})
		} else {
			args = append(args, argument{value: choice{{Value: word}}})
		}
	}
	r.enterFile(program.File)
	r.set("input", choice{{Value: program.Stdin, some: true}})
	r.bindParameters(tree, args, program.File == "")
	for _, statement := range tree.kids[1].kids {
		r.show(r.run(statement), statement)
	}
	// A later call to the same shell, or what is not modelled, may run these.
	for r.forget(); len(r.unrun) > 0 && r.err == nil; r.unrun = r.unrun[1:] {
		if code := r.unrun[0]; !r.ran[code] {
			r.show(r.mayRun(code, choice{unknown()}), code)
		}
	}
}

func (r *reader) enterFile(file string) {
	if r.inFile = file != ""; r.inFile {
		command := object{sort: aTable, keys: []string{"path", "definition"}, items: []object{text(file), text(file)}}
		r.set("myinvocation", choice{{sort: aTable, keys: []string{"mycommand"}, items: []object{command}}})
	}
}

// show reports output that reaches the terminal.
func (r *reader) show(output choice, at *node) {
	if shown := piped(output); shown.Text != "" {
		r.report(lang.Call{Name: "out-host", Receiver: shown, Text: at.source})
	}
}

// run evaluates a statement, and returns its output.
func (r *reader) run(n *node) choice {
	output := r.evaluate(n)
	if n.kind == assignment {
		return nothing()
	}
	return output.each(func(o object) object { return collected(o.elements()) })
}

// evaluate returns the value of any node.
func (r *reader) evaluate(n *node) choice {
	if r.depth++; !r.spend(4) {
		r.depth--
		return choice{unknown()}
	}
	c := r.statement(n)
	r.depth--
	for _, o := range c {
		r.spend(len(o.Text)/16 + len(o.items) + len(o.Sources))
	}
	return c
}

func (r *reader) statement(n *node) choice {
	switch n.kind {
	case sequence:
		return r.sequence(n.kids)
	case branches:
		return r.branches(n.kids)
	case loop:
		return r.repeat(func() choice { return r.sequence(n.kids) })
	case forEach:
		return r.iterate(n.text, r.run(n.kids[0]), func() choice { return r.run(n.kids[1]) })
	case switchOn:
		return r.iterate("_", r.run(n.kids[0]), func() choice { return r.cases(n.kids[1:]) })
	case try:
		return r.try(n)
	case function:
		scope, name := r.scoped(n.text)
		r.state[scope]["function:"+name] = choice{{sort: aBlock, code: n.kids[0]}}
		if !r.inFile {
			r.unrun = append(r.unrun, n.kids[0])
		}
		return nothing()
	case jump:
		output := r.sequence(n.kids)
		r.jumps++
		r.mayLeave(true)
		return output
	case garbled:
		output := r.sequence(n.kids)
		r.forget()
		return choice{unknown(output...)}
	case pipeline:
		return r.pipeline(n.kids)
	case command, redirection:
		return r.stage(n, nil)
	case assignment:
		return r.assignment(n)
	default:
		return r.expression(n)
	}
}

func (r *reader) sequence(statements []*node) choice {
	output, jumps := nothing(), r.jumps
	for _, statement := range statements {
		mayBeSkipped := r.jumps != jumps
		more := r.run(statement)
		if mayBeSkipped {
			more = more.loose()
		}
		output = output.followedBy(more)
		r.mayLeave(false)
	}
	return output
}

func (r *reader) branches(kids []*node) choice {
	var ways []func() choice
	for ; len(kids) > 1; kids = kids[2:] {
		if condition := kids[0]; condition != nil && ways == nil {
			r.evaluate(condition)
		} else if condition != nil {
			r.either(nothing, func() choice { return r.evaluate(condition) })
		}
		body := kids[1]
		ways = append(ways, func() choice { return r.run(body) })
	}
	return r.either(append(ways, func() choice { return r.sequence(kids) })...)
}

// cases runs a switch for one subject, which any number of them may match.
func (r *reader) cases(kids []*node) choice {
	output := nothing()
	for pair := range slices.Chunk(kids, 2) {
		r.runBlocksIn(r.evaluate(pair[0]), r.get("_"))
		output = output.followedBy(r.either(nothing, func() choice { return r.run(pair[1]) }))
	}
	return output.loose()
}

func (r *reader) try(n *node) choice {
	handlers, last := n.kids[1:], []*node(nil)
	if n.text == "finally" {
		handlers, last = handlers[:len(handlers)-1], handlers[len(handlers)-1:]
	}
	output := r.leavable(true, func() choice {
		output := r.leavable(true, func() choice { return r.run(n.kids[0]) })
		for _, handler := range handlers {
			output = output.followedBy(r.either(nothing, func() choice {
				defer r.set("_", r.get("_"))
				r.set("_", choice{unknown()})
				return r.run(handler)
			}))
		}
		return output
	})
	return output.loose().followedBy(r.sequence(last))
}

func (r *reader) pipeline(stages []*node) choice {
	first := slices.IndexFunc(stages, r.mayAssign)
	interleaves := first >= 0 && slices.ContainsFunc(stages[first+1:], r.mayAssign)
	flow := func() choice {
		var stream choice
		for i, stage := range stages {
			if !interleaves && (i != first || i == len(stages)-1) {
				stream = r.stage(stage, stream)
			} else { // the next stage gets each item before this one has ended
				stream = r.leavable(true, func() choice { return r.stage(stage, stream) })
			}
		}
		return stream
	}
	if interleaves {
		return r.repeat(flow) // and this one gets its next item after that
	}
	return flow()
}

// mayAssign reports whether a stage of a pipeline may run code of the script's own.
func (r *reader) mayAssign(stage *node) bool {
	for stage.kind == redirection {
		stage = stage.kids[0]
	}
	if stage.kind != command || len(stage.kids) == 0 {
		return false
	}
	return stage.text != "" || slices.ContainsFunc(stage.kids, func(n *node) bool { return n.kind == block || n.kind == variable }) ||
		slices.ContainsFunc(r.get("function:"+strings.ToLower(stage.kids[0].plain())), func(o object) bool { return o.sort == aBlock })
}

// plain is the text of a word that has no parts, or else "".
func (n *node) plain() string {
	if n.kind == template && len(n.kids) == 1 {
		n = n.kids[0]
	}
	if n.kind != literal {
		return ""
	}
	return n.text
}

// stage runs one stage of a pipeline. Its input is nil if it is the first.
func (r *reader) stage(n *node, input choice) choice {
	switch n.kind {
	case command:
		return r.command(n, input)
	case redirection:
		targets := r.evaluate(n.kids[1])
		output := r.stage(n.kids[0], input)
		call := lang.Call{Name: strings.TrimLeft(n.text, "*0123456789"), Receiver: value.From(), Text: n.source}
		if strings.ContainsAny(n.text[:1], "*1>") {
			call.Receiver, output = piped(output), nothing()
		}
		for _, target := range targets {
			file := r.filePath(target, true)
			if file.Text == "" || strings.EqualFold(file.Text, "nul") {
				file.Text = "/dev/null"
			}
			call.Args = []lang.Arg{{Value: file}}
			r.report(call)
		}
		return output
	}
	return r.run(n)
}

func (r *reader) assignment(n *node) choice {
	c := r.evaluate(n.kids[1])
	if n.text != "" {
		c = r.operate(n.text, r.evaluate(n.kids[0]), c)
	}
	r.assign(n.kids[0], c)
	return c
}

func (r *reader) assign(target *node, c choice) {
	switch target.kind {
	case variable:
		if strings.HasPrefix(target.text, "env:") {
			c = c.each(func(o object) object { return object{Value: o.asString()} })
		} else if file, isFile := fileVariable(target.text); isFile {
			r.report(lang.Call{Name: ">", Args: []lang.Arg{{Value: file}}, Receiver: piped(c), Text: target.source})
		}
		r.set(target.text, c)
	case cast:
		r.assign(target.kids[0], c.each(func(o object) object { return convert(target.text, o) }))
	case array:
		for _, each := range target.kids {
			r.assign(each, choice{unknown(c...)})
		}
	case member, index:
		r.change(r.evaluate(target.kids[0]), c)
		r.evaluate(target.kids[1])
	default:
		r.forget()
	}
}

// fileVariable returns the file that a variable such as ${C:\notes.txt} stands for.
func fileVariable(name string) (file value.Value, ok bool) {
	return value.Of(slashed(name)), hasDrive(name) && strings.ContainsAny(name, `\/`)
}

// change notes that an array or a hashtable was changed in place. Any other variable may refer to the same one.
func (r *reader) change(changed, with choice) {
	for _, sort := range []sort{anArray, aTable} {
		if slices.ContainsFunc(changed, func(o object) bool { return o.sort == sort || o.isUnknown() }) {
			r.blurHolders(sort, unknown(with...))
		}
	}
}

func (r *reader) blurHolders(sort sort, with object) {
	for _, scope := range r.state {
		r.spend(len(scope))
		for name, c := range scope {
			if !strings.Contains(name, ":") && name != "myinvocation" && slices.ContainsFunc(c, func(o object) bool { return o.sort == sort || len(o.items) > 0 && o.holds(sort) }) {
				scope[name] = c.or(unknown(append(slices.Clip(c), with)...))
			}
		}
	}
}

// holds reports whether an array or a hashtable has an item of the sort, or one that may have.
func (o object) holds(sort sort) bool {
	return slices.ContainsFunc(o.items, func(item object) bool { return item.sort == sort || len(item.items) > 0 })
}
