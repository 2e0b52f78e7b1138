package windows

import (
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/value"
)

// callBlock calls a function, a script block or a script.
func (r *reader) callBlock(code *node, in invocation) choice {
	return r.enter(code, in.dotted, func(isRecursive bool) {
		r.set("input", nothing())
		if in.input != nil {
			r.set("input", in.input)
		}
		if isRecursive {
			r.forget()
			r.bindParameters(code, nil, true)
		} else {
			r.bindParameters(code, in.args, in.input != nil)
		}
	})
}

// enter runs a block in a scope of its own, unless it is dotted. One that calls itself is followed once more, with nothing known.
func (r *reader) enter(code *node, dotted bool, prepare func(isRecursive bool)) choice {
	first := slices.Index(r.running, code)
	if first >= 0 && slices.Contains(r.running[first+1:], code) {
		r.forget()
		return choice{unknown()}
	}
	if !dotted {
		r.state = append(slices.Clip(r.state), map[string]choice{})
		defer func() { r.state = r.state[:len(r.state)-1] }()
	}
	jumps := r.jumps
	r.ran[code], r.running = true, append(r.running, code)
	prepare(first >= 0)
	output := r.leavable(false, func() choice { return r.run(code.kids[1]) })
	r.jumps, r.running = jumps, r.running[:len(r.running)-1]
	return output
}

// mayRun is for a block that is handed to something which may run it at any time, in any scope, for any of the items.
func (r *reader) mayRun(code *node, items choice) choice {
	return r.iterate("_", items.loose(), func() choice {
		return r.enter(code, true, func(bool) { r.bindParameters(code, nil, true) })
	})
}

// runBlocksIn is mayRun for each block among the objects, however deep.
func (r *reader) runBlocksIn(objects []object, items choice) choice {
	output := nothing()
	for _, o := range objects {
		if o.sort == aBlock {
			output = output.followedBy(r.mayRun(o.code, items))
		} else if r.spend(1) && o.items != nil {
			output = output.followedBy(r.runBlocksIn(o.items, items))
		}
	}
	return output
}

// apart runs code as a job does, which sees the caller's variables only through $using:.
func (r *reader) apart(run func() choice) choice {
	defer func(was int) { r.state, r.visible = r.state[:len(r.state)-1], was }(r.visible)
	r.state, r.visible = append(slices.Clip(r.state), map[string]choice{}), len(r.state)
	return run()
}

// bindParameters sets a block's parameters and $args. With open, those that get no argument may get a value some other way.
func (r *reader) bindParameters(code *node, args []argument, open bool) {
	parameters := code.kids[0].kids
	var s signature
	for _, p := range parameters {
		if strings.Contains(p.source, "[switch]") {
			s.switches = append(s.switches, p.text)
		} else {
			s.positional = append(s.positional, p.text)
		}
	}
	b := s.bind(args)
	isPlain := !b.open && !slices.ContainsFunc(parameters, func(p *node) bool {
		return strings.Contains(p.source, "position") || strings.Contains(p.source, "[alias") || strings.Contains(p.source, "remaining") || strings.Contains(p.source, "setname")
	})
	for _, p := range parameters {
		c, given := b.values[p.text]
		if !given {
			if c = nothing(); p.kids != nil {
				c = r.evaluate(p.kids[0])
			}
		}
		if !isPlain || open && !given {
			c = c.or(unknown(slices.Concat(r.get("input"), b.everything())...))
		}
		if strings.Contains(p.source, "[string]") {
			c = c.each(func(o object) object { return convert("string", o) })
		}
		r.set(p.text, slices.DeleteFunc(slices.Clone(c), func(o object) bool { return o.Text == "" && len(c) > 1 && c[len(c)-1].isUnknown() }))
	}
	r.set("args", combine(func(items []object) object { return arrayOf(items...) }, b.extra...))
	if b.open || open && args == nil {
		r.set("args", choice{unknown(b.everything()...)})
	}
}

// runScript runs a .ps1 file, which shares the location and the environment, and when dotted, the variables.
func (r *reader) runScript(name object, in invocation) choice {
	return forAny(r, r.get(location), func(dir object) choice {
		output := nothing()
		call := lang.Call{Name: r.programName(name, in), Dir: dir.Text, Text: in.source}
		if r.session.Include(call, func(code, file string) { output = r.include(code, file, in) }) {
			return output
		}
		if in.dotted {
			defer r.blur(func(name string, _ object) bool { return !strings.Contains(name, ":") })
		}
		return r.program(name, in)
	})
}

func (r *reader) include(code, file string, in invocation) choice {
	if first := slices.Index(r.included, file); first >= 0 && slices.Contains(r.included[first+1:], file) {
		return choice{unknown()}
	} else if first >= 0 {
		r.forget()
		in.args = []argument{{option: anyOptions}}
	}
	script, inFile, invoked := r.script, r.inFile, r.get("myinvocation")
	r.included = append(r.included, file)
	if !in.dotted {
		r.state, r.script = append(slices.Clip(r.state), map[string]choice{}), len(r.state)
	}
	r.enterFile(file)
	tree, wasDotted := r.parse(code, file), in.dotted
	in.dotted = true
	output := r.callBlock(tree, in)
	if wasDotted {
		r.set("myinvocation", invoked)
	} else {
		r.state = r.state[:len(r.state)-1]
	}
	r.script, r.inFile, r.included = script, inFile, r.included[:len(r.included)-1]
	return output
}

// invokeExpression runs text as code in the caller's scope. Text that is not plainly there goes to the session, which judges where it came from.
func (r *reader) invokeExpression(code choice, in invocation) choice {
	return forAny(r, code, func(o object) choice {
		if v := piped(choice{o}); v.Known() && v.Sources == nil && !v.Glob && !o.some {
			r.depth += 50
			defer func() { r.depth -= 50 }()
			return r.run(r.parse(v.Text, "").kids[1])
		}
		output := r.report(lang.Call{Name: "Invoke-Expression", Args: []lang.Arg{{Value: piped(choice{o})}}, Text: in.source})
		r.forget()
		r.set(location, r.get(location).or(text(value.Unknown)))
		return output
	})
}
