package windows

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/value"
)

// cmdCommand runs a command of cmd's.
func (r *reader) cmdCommand(in invocation) choice {
	var words []choice
	for _, arg := range in.args {
		words = append(words, arg.value)
	}
	switch name := strings.ToLower(in.name); name {
	case "goto", "exit":
		r.cmdJump(name, words)
	case "call":
		return r.cmdCall(words, in)
	case "set":
		return r.cmdSet(words[0], in)
	case "cd", "chdir", "pushd":
		if name == "pushd" {
			r.pushLocation()
		}
		if len(words) > 0 {
			r.moveTo(words[len(words)-1].each(func(o object) object {
				to := strings.TrimSpace(o.Text)
				if len(to) > 2 && strings.EqualFold(to[:3], "/d ") {
					to = strings.TrimSpace(to[3:])
				}
				return object{Value: o.With(cmp.Or(r.onDrive(slashed(to)), "."))}
			}))
		}
	case "popd":
		r.popLocation()
	case "shift":
		r.set(shifted, nothing())
	case "setlocal":
		r.batch.locals = append(r.batch.locals, r.snapshot())
	case "endlocal":
		r.endLocals()
	case "", "pause", "cls", "title", "color":
	default:
		return r.cmdProgram(name, in)
	}
	return nothing()
}

// endLocals allows for the variables and the folder being as they were at any setlocal.
func (r *reader) endLocals() {
	for _, before := range r.batch.locals {
		r.merge(r.state, before, false)
	}
}

func (r *reader) cmdJump(name string, words []choice) {
	b := r.batch
	for _, target := range slices.Concat(words...).orElse(null()) {
		if line, isKnown := b.labels[labelName(target.Text)]; name == "goto" && isKnown {
			r.jumpTo(line)
		} else if name == "goto" && !target.Known() {
			for _, line := range b.labels {
				r.jumpTo(line)
			}
		} else {
			r.jumpTo(len(b.lines))
		}
	}
}

func (r *reader) cmdCall(words []choice, in invocation) choice {
	if len(words) == 0 {
		return nothing()
	}
	return forAny(r, combinations(maxChoices, words), func(objects []object) choice {
		b := *r.batch
		line, isLabel := b.labels[labelName(objects[0].Text)]
		if !isLabel || !strings.HasPrefix(objects[0].Text, ":") {
			in := invocation{name: objects[0].Text, input: in.input, source: in.source}
			for _, o := range objects[1:] {
				if strings.Count(o.Text, "%") > 1 { // call fills variables in once more
					o = unknown(o)
				}
				in.args = append(in.args, argument{value: choice{o}})
			}
			return r.cmdCommand(in)
		}
		if b.calls++; b.calls > maxLabelCalls {
			r.err = lang.ErrTooComplex
		}
		b.args, b.locals = append([]object{b.args[0]}, objects[1:]...), nil
		r.runFrom(b, line)
		return nothing()
	})
}

func (r *reader) cmdSet(rest choice, in invocation) choice {
	return forAny(r, rest, func(o object) choice {
		line, option := o.Text, ""
		if len(line) > 2 && line[0] == '/' {
			option, line = strings.ToLower(line[:2]), strings.TrimLeft(line[2:], " ")
		}
		if quoted, isQuoted := strings.CutPrefix(line, `"`); isQuoted {
			line = strings.TrimSuffix(quoted[:strings.LastIndexByte(quoted, '"')+1], `"`)
		}
		name, setting, assigns := strings.Cut(line, "=")
		to := object{Value: o.With(setting)}
		switch {
		case !assigns:
			in.args = slices.DeleteFunc(in.args, func(argument) bool { return line == "" })
			return r.program(text("set"), in)
		case option == "/a":
			name, to = strings.TrimRight(name, " +-*/%"), anyNumber()
		case option == "/p":
			to = unknown(in.input...)
		}
		r.setNamed("env:", choice{text(name)}, choice{to})
		return nothing()
	})
}

// cmdProgram runs a batch file, which shares the variables and the folder, or any other command.
func (r *reader) cmdProgram(name string, in invocation) choice {
	if isInternal(name) {
		return r.cmdInternal(name, in)
	}
	files := []string{in.name}
	if extension := path.Ext(slashed(name)); extension == "" { // cmd looks in the current folder first
		files = []string{in.name + ".bat", in.name + ".cmd"}
	} else if extension != ".bat" && extension != ".cmd" {
		files = nil
	}
	return forAny(r, r.get(location), func(dir object) choice {
		for _, file := range files {
			if r.session.Include(lang.Call{Name: slashed(file), Dir: dir.Text, Text: in.source}, func(code, file string) { r.includeBatch(code, file, in) }) {
				return nothing()
			}
		}
		defer r.set(location, r.get(location))
		r.set(location, choice{dir})
		return r.program(text(in.name), in)
	})
}

func (r *reader) includeBatch(code, file string, in invocation) {
	if len(r.included) == maxLabelCalls {
		r.err = lang.ErrTooComplex
		return
	}
	var words []choice
	for _, arg := range in.args {
		words = append(words, arg.value)
	}
	r.included = append(r.included, file)
	forAny(r, combinations(maxChoices, words), func(objects []object) choice {
		var args []value.Value
		for _, o := range objects {
			args = append(args, o.Value)
		}
		r.runBatch(code, file, args)
		return nothing()
	})
	r.included = r.included[:len(r.included)-1]
}

// cmdInternal reports a command of cmd's own, in the terms that the others have.
func (r *reader) cmdInternal(name string, in invocation) choice {
	var options []string
	var operands []int
	for i, arg := range in.args {
		if word := strings.ToLower(arg.value[0].Text); strings.HasPrefix(word, "/") && len(word) > 1 && (len(word) == 2 || strings.ContainsAny(word[2:3], "/:-") || word[1] == 'a' && len(word) < 5) {
			options = append(options, strings.Split(word, "/")...)
		} else {
			operands = append(operands, i)
		}
	}
	deep := func(o object) object {
		dir, base := path.Split(slashed(o.Text))
		o.Text, o.Glob = dir+"**/"+base, true
		return o
	}
	switch {
	case name == "echo":
		return in.args[0].value
	case name == "dir":
		r.program(text(name), in)
		return choice{unknown()}
	case (name == "del" || name == "erase") && slices.Contains(options, "s"): // the name is looked for at any depth
		in.args = slices.Clone(in.args)
		for _, i := range operands {
			in.args[i].value = in.args[i].value.each(func(o object) object {
				if _, isFolder := r.session.Stat(absolute(r.get(location)[0].Text, slashed(o.Text))); isFolder || !o.Known() || !strings.Contains(path.Base(slashed(o.Text)), ".") {
					return o
				}
				return deep(o)
			})
		}
	case (name == "ren" || name == "rename") && len(operands) == 2: // the new name is in the old one's folder
		in.args = []argument{in.args[operands[0]], {value: combine(func(both []object) object {
			dir, _ := path.Split(slashed(both[0].Text))
			return object{Value: both[1].With(dir + both[1].Text)}
		}, in.args[operands[0]].value, in.args[operands[1]].value)}}
	case (name == "copy" || name == "move") && len(operands) == 1:
		in.args = append(slices.Clip(in.args), argument{value: choice{text(".")}})
	}
	return r.program(text(in.name), in)
}
