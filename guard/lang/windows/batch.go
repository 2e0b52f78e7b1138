package windows

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/value"
)

// A batch is a batch file or a command line of cmd, which is read a line at a time.
type batch struct {
	file   string
	lines  []string       // each with the further lines that its parentheses hold
	labels map[string]int // the line of each, by its name in lower case
	args   []object       // %0, %1 and so on
	calls  int            // how many calls of labels are under way

	arrivals map[int]state // the states in which a line is reached by a jump
	pending  []int
	locals   []state // as it was at each setlocal
}

const maxLabelCalls = 8

func (r *reader) runBatch(code, file string, args []value.Value) {
	b := batch{file: file, labels: map[string]int{}, args: []object{text(file)}}
	for _, arg := range args {
		b.args = append(b.args, object{Value: arg})
	}
	r.spend(len(code) / 4)
	for p := (cmdParser{scanner: scanner{source: cleaned(code)}}); p.more(); p.accept("\n") {
		start := p.at
		for p.line(); p.more() && !p.has("\n"); p.line() {
			p.take()
		}
		line := p.source[start:p.at]
		for part := range strings.Lines(line) {
			if label, isLabel := strings.CutPrefix(strings.TrimLeft(part, " \t@"), ":"); isLabel {
				b.labels[labelName(label)] = len(b.lines)
			}
		}
		if b.lines = append(b.lines, line); p.tooDeep {
			r.err = lang.ErrTooComplex
		}
	}
	r.runFrom(b, 0)
}

func labelName(text string) string {
	s := scanner{source: strings.TrimLeft(text, " \t:")}
	return strings.ToLower(s.while(func(c rune) bool { return !strings.ContainsRune(" \t\n+:&", c) }))
}

// runFrom runs a batch from a line to its end, by every way that its jumps allow.
func (r *reader) runFrom(b batch, first int) {
	defer func(was *batch) { r.batch = was }(r.batch)
	b.arrivals, b.pending = map[int]state{}, nil
	r.batch = &b
	for r.jumpTo(first); len(b.pending) > 0 && r.err == nil; {
		at := slices.Min(b.pending)
		b.pending = slices.DeleteFunc(b.pending, func(line int) bool { return line == at })
		r.state = b.arrivals[at]
		for r.state = r.snapshot(); at < len(b.lines) && r.err == nil && r.runLine(b.lines[at]); at++ {
			if next := at + 1; next == len(b.lines) || strings.HasPrefix(strings.TrimSpace(b.lines[next]), ":") {
				r.jumpTo(next)
				break
			}
		}
	}
	if end := b.arrivals[len(b.lines)]; end != nil {
		r.state = end
	}
	r.endLocals()
}

func (r *reader) jumpTo(line int) {
	b := r.batch
	if known := b.arrivals[line]; known == nil {
		b.arrivals[line] = r.snapshot()
	} else if !r.merge(known, r.state, !slices.Contains(b.pending, line) && line < len(b.lines)) {
		return
	}
	b.pending = append(b.pending, line)
}

// runLine reports whether the next line may follow.
func (r *reader) runLine(line string) (goesOn bool) {
	r.spend(8 + len(line)/4)
	forAny(r, r.expansions(line), func(expanded object) choice {
		p := cmdParser{scanner: scanner{source: expanded.Text}}
		tree := p.line()
		for ; p.more(); tree.kids = append(tree.kids, p.line()) {
			p.take()
		}
		goesOn = goesOn || !slices.ContainsFunc(tree.kids, func(n *node) bool {
			return n.kind == command && len(n.kids) > 0 && (strings.EqualFold(n.kids[0].plain(), "goto") || strings.EqualFold(n.kids[0].plain(), "exit"))
		})
		for _, statement := range tree.kids {
			r.show(r.run(statement), &node{source: strings.TrimSpace(line)})
		}
		return nothing()
	})
	return goesOn
}

// expansions are the texts that a line may have once its %variables% are filled in, which happens before any of it runs.
func (r *reader) expansions(line string) choice {
	var parts []choice
	var names []string
	var order []int
	for s := (scanner{source: line}); s.more(); {
		start := s.at
		c, isVariable := r.percent(&s)
		at := slices.Index(names, s.source[start:s.at])
		if at < 0 || !isVariable { // a variable has one value throughout the line
			at, names, parts = len(parts), append(names, s.source[start:s.at]), append(parts, c)
			if !isVariable {
				names[at] = ""
			}
		}
		if order = append(order, at); !r.spend(len(names)) {
			return choice{text("")}
		}
	}
	return combine(func(objects []object) object {
		var expanded strings.Builder
		for _, at := range order {
			if o := objects[at]; o.Known() && o.Sources == nil && !o.Glob || names[at] == "" {
				expanded.WriteString(o.Text)
			} else { // it is held back, so that it keeps its origins
				name := strings.Trim(names[at], "%")
				r.set(heldMark+name, parts[at])
				expanded.WriteString(heldMark + name + heldMark)
			}
		}
		r.spend(expanded.Len() / 4)
		return text(expanded.String())
	}, parts...)
}

// percent reads a %variable%, an argument such as %~dp0, or the text before the next of them.
func (r *reader) percent(s *scanner) (c choice, isVariable bool) {
	if !s.has("%") {
		return choice{text(s.until("%"))}, false
	}
	b := r.batch
	if modifiers, digit, size := loopVariable(s.rest(), "0123456789"); size > 0 && b.file != "" {
		arg := text("")
		if s.at += size; int(digit-'0') < len(b.args) {
			arg = b.args[digit-'0']
		}
		c = r.modify(choice{arg}, modifiers)
		if r.state[0][shifted] != nil && digit != '0' {
			c = c.or(unknown(b.args...))
		}
		return c, true
	}
	if b.file != "" && s.accept("%%") {
		return choice{text("%")}, false
	} else if b.file != "" && s.accept("%*") {
		return choice{{Value: arrayOf(b.args[1:]...).asString()}}, true
	}
	s.take()
	name, _, isClosed := strings.Cut(s.rest(), "%")
	if bare, _, _ := strings.Cut(name, ":"); !isClosed || bare == "" || strings.ContainsAny(bare, " \t\n\"&|<>~\\") {
		return choice{text("%")}, false
	}
	s.at += len(name) + 1
	return r.cmdVariable(name), true
}

// shifted is set once a batch file may have moved its arguments up.
const shifted = ":shifted"

// cmdVariable is the value of NAME, NAME:OLD=NEW or NAME:~START,LENGTH.
func (r *reader) cmdVariable(expression string) choice {
	name, edit, isEdited := strings.Cut(expression, ":")
	c := r.get("env:" + strings.ToLower(name))
	if strings.EqualFold(name, "cd") {
		c = r.get(location).each(backslashed)
	} else if value.HasHole(name) || strings.Contains(name, heldMark) {
		return choice{unknown()}
	}
	return c.each(func(o object) object {
		old, with, replaces := strings.Cut(edit, "=")
		switch end, err := strconv.Atoi(strings.TrimPrefix(edit, "~0,-")); {
		case !isEdited:
			return o
		case replaces && old == `"`:
			return object{Value: o.With(strings.ReplaceAll(o.Text, old, with))}
		case err == nil && strings.HasPrefix(edit, "~0,-") && end >= 0 && o.Known():
			return object{Value: o.With(o.Text[:max(0, len(o.Text)-end)])}
		}
		return unknown(o)
	})
}

func backslashed(o object) object {
	o.Text = strings.ReplaceAll(o.Text, "/", `\`)
	return o
}

// modify applies the letters of %~dp0 and its like.
func (r *reader) modify(c choice, modifiers string) choice {
	if modifiers == "" {
		return c
	}
	return combine(func(both []object) object {
		o := object{Value: both[0].With(unquoted(both[0].Text))}
		whole := o.With(absolute(both[1].Text, slashed(o.Text)))
		switch {
		case modifiers == "~" || o.Text == "":
			return o
		case modifiers == "~f" || modifiers == "~dpnx":
			o.Value = whole
		case modifiers == "~dp":
			o.Value = whole.With(strings.TrimSuffix(parent(whole).Text, "/") + "/")
		case modifiers == "~nx":
			o.Value = leaf(whole)
		case modifiers == "~n" || modifiers == "~x":
			o.Value = value.Of(value.Name)
		default:
			return unknown(o)
		}
		return backslashed(o)
	}, c, r.get(location))
}

// forSet is what the variable of a for loop goes through.
func (r *reader) forSet(n *node) choice {
	options := strings.Fields(n.text)
	root, output := r.evaluate(n.kids[0]), r.sequence(n.kids[1:])
	switch {
	case slices.Contains(options, "/l"):
		return choice{anyNumber()}.loose()
	case slices.Contains(options, "/f"):
		if !strings.Contains(n.text, `delims="`) && !strings.Contains(n.text, `tokens=*`) || strings.Contains(n.text, ",") {
			return choice{unknown(output...)} // some part of each line
		}
		return output.loose()
	}
	return combine(func(both []object) object {
		items := slices.Clone(both[1].elements())
		for i, item := range items {
			if slices.Contains(options, "/r") {
				item.Text = slashed(both[0].Text) + "/**/" + item.Text
			}
			item.Glob = item.Glob || strings.ContainsAny(item.Text, "*?")
			items[i], items[i].some = item, item.Glob
		}
		return collected(items)
	}, root, output)
}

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
