package effect

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/lang/windows"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
)

// interpreter looks each call of a foreign program up in the table, as
// "LANGUAGE:NAME". policies/programs/README.md says how its arguments are selected.
type interpreter struct {
	*run
	tables []string // the languages under which calls are listed
	listed map[string]bool
	file   string
	output []value.Value
	peer   value.Value // the host to which the code holds a socket

	unlisted bool // the code makes a call of which the table says nothing
	followed bool // a module of the project has been read
}

// runForeign finds the effects of code in a language other than the shell's, and returns what it prints.
func (r *run) runForeign(language string, script shell.Script) value.Value {
	i := &interpreter{run: r, tables: tablesOf(language), file: script.File, listed: map[string]bool{}}
	source := lang.Program{Language: language, Code: script.Code, File: script.File, Args: script.Args, Stdin: value.From()}
	source.Dir, source.SearchPath = cmp.Or(r.cmd.Dir, value.Unknown), strings.Split(r.cmd.Env["PYTHONPATH"].Text, ":")
	if r.cmd.Stdin != nil || r.opened {
		source.Stdin = r.same()
	}
	walk := lang.Walk
	if windows.Reads(language) {
		walk = windows.Walk
	}
	switch err := walk(r.ctx, source, i); {
	case errors.Is(err, lang.ErrTooComplex):
		r.add(unreadable(r.cmd.Site, err.Error()))
	case err != nil:
		r.err = cmp.Or(r.err, err)
	}
	if language == lang.PythonModule && !i.followed { // it is installed, and judged as a program
		return value.Value{}
	}
	if i.unlisted || !seesAll(language) {
		r.emit(Effect{Kind: "opaque", Name: cmp.Or(script.File, language)})
	}
	// These print their input unasked, and so does any language by means that the table lacks.
	if isFilter := language == "awk" || language == "perl" || language == "ruby"; isFilter && source.Stdin.Sources != nil {
		return value.From(value.Sources(append(i.output, r.derived())...)...)
	} else if i.output == nil {
		return value.From()
	}
	return value.Join(i.output, "\n")
}

// seesAll reports whether code in the language can act only through the calls that its reader reports.
// In the others an import, an operator or a line that does not parse may do anything.
func seesAll(language string) bool {
	return slices.Contains([]string{"awk", "sql", "mysql", "redis", "graphql"}, language)
}

func tablesOf(language string) []string {
	switch language {
	case "mongo":
		return []string{language, "javascript"}
	case lang.PythonModule:
		return []string{"python"}
	case "mysql":
		return []string{"sql"}
	case "encoded-powershell":
		return []string{"powershell"}
	}
	return []string{language}
}

// Getenv implements [lang.Machine].
func (i *interpreter) Getenv(name string) value.Value {
	switch v, set := i.cmd.Env[name]; {
	case set:
		return v
	case name == "HOME" && i.home != "":
		return value.Of(i.home)
	case name == "PWD":
		return value.Of(cmp.Or(i.cmd.Dir, value.Unknown))
	}
	return value.From(value.Source{Kind: value.Variable, Name: name})
}

// Call implements [lang.Machine].
func (i *interpreter) Call(call lang.Call) (value.Value, bool) {
	if call.Name == lang.Result {
		i.output = append(i.output, call.Args[0].Value)
		return value.Value{}, true
	}
	name, listed := i.lookUp(call)
	isShell := i.tables[0] == "powershell" || i.tables[0] == "cmd"
	if !listed && (!isShell || call.Name == "" || call.Name[0] == '.' && !strings.Contains(call.Name, "/")) || i.err != nil {
		i.unlisted = true
		return value.Value{}, false
	}
	cmd := i.command(call)
	if input, given := call.Named["input"]; given {
		cmd.Stdin = &input.Value
	} else if isShell && call.Receiver.Text != "" {
		cmd.Stdin = &call.Receiver
	}
	var in *program.Invocation
	switch operands, named := i.arguments(call); {
	case !listed:
		cmd.Args = append([]value.Value{value.Of(call.Name)}, operands...)
		return i.Run(cmd), true
	case isShell:
		in = i.programs.Parse(name, operands)
	default:
		if in = i.programs.Call(name, operands, named); sweep(in, operands, named) {
			in = i.programs.Call(name, operands, named)
		}
	}
	in.Name, in.Stdin = call.Name, cmd.Stdin
	before := len(i.Effects)
	result := i.invoke(cmd, in, func(*run) { i.unlisted = true })
	if call.Imported && i.work <= maxWork {
		i.Effects = i.Effects[:before+len(slices.DeleteFunc(i.Effects[before:], isVague))]
	}
	i.route(in, result)
	return result, true
}

// sweep turns the entries of a listing that a call deletes into the folder's whole contents, and reports whether there were any.
func sweep(in *program.Invocation, operands []value.Value, named map[string]value.Value) (swept bool) {
	widen := func(v value.Value) value.Value {
		if lang.IsEntry(v) && slices.ContainsFunc(in.Clauses(), func(c *program.Clause) bool { return c.Do == "delete" }) {
			v.Text, swept = strings.TrimSuffix(v.Text, value.Name)+"*", true
		}
		return v
	}
	for at, v := range operands {
		operands[at] = widen(v)
	}
	for name, v := range named {
		named[name] = widen(v)
	}
	return swept
}

// lists reports whether the table lists a name. Most are not, and finding that out means trying every pattern.
func (i *interpreter) lists(name string) bool {
	listed, asked := i.listed[name]
	if !asked {
		listed = i.programs.Lists(name)
		i.listed[name] = listed
	}
	return listed
}

// lookUp tries a call's whole name, then the name of its method alone.
func (i *interpreter) lookUp(call lang.Call) (string, bool) {
	if i.tables[0] == "powershell" && strings.Contains(call.Name, "-") && i.programs.Lists(call.Name) {
		return call.Name, true // a cmdlet's own entry outranks that of its verb
	}
	names := []string{call.Name}
	if dot := strings.LastIndexByte(call.Name, '.'); dot > 0 && (call.Receiver.Text != "" || i.tables[0] == "mongo") {
		names = append(names, call.Name[dot:])
	}
	for _, table := range i.tables {
		for _, name := range names {
			if name = table + ":" + name; i.lists(name) {
				return name, true
			}
		}
	}
	return "", false
}

// command is where a call happens. What it starts after opening a socket is taken to read from it.
func (i *interpreter) command(call lang.Call) shell.Command {
	cmd := i.cmd
	cmd.Text, cmd.Site.Script, cmd.Stdin = call.Text, cmp.Or(call.File, i.file, cmd.Site.Script), nil
	if call.Dir != "" {
		cmd.Dir = i.places.Join(cmd.Dir, call.Dir)
	}
	if i.peer.Text != "" {
		received := value.From(value.Source{Kind: value.Download, Name: HostOf(i.peer.Text)})
		cmd.Stdin = &received
	}
	return cmd
}

func (i *interpreter) arguments(call lang.Call) (operands []value.Value, named map[string]value.Value) {
	named = map[string]value.Value{}
	add := func(arguments map[string]lang.Arg) {
		for name, arg := range arguments {
			if arg.Text != "false" {
				named[strings.ToLower(name)] = arg.Value
			}
		}
	}
	if call.Origin != nil {
		add(call.Origin.Named)
		if len(call.Origin.Args) > 0 && !call.Origin.Args[0].IsObject {
			named["origin"] = call.Origin.Args[0].Value
		}
	}
	add(call.Named)
	var objects []value.Value
	for _, arg := range call.Args {
		switch {
		case arg.IsObject:
			objects = append(objects, arg.Value)
		case arg.List != nil:
			operands = append(operands, arg.List...)
		default:
			operands = append(operands, arg.Value)
		}
	}
	operands = append(operands, call.Named["args"].List...)
	for name, v := range map[string]value.Value{"object": value.Join(objects, " "), "this": call.Receiver, "peer": i.peer} {
		if v.Text != "" {
			named[name] = v
		}
	}
	return operands, named
}

// route sends a call's result to the program's output, or a shell's to the socket.
func (i *interpreter) route(in *program.Invocation, result value.Value) {
	for _, clause := range in.Clauses() {
		if clause.Do == "print" && clause.As == "output" {
			i.output = append(i.output, result)
		} else if hosts := in.Targets(clause); clause.Traits.Has("socket") && hosts != nil {
			i.peer, i.openInput = hosts[0], true // a shell started now may read the socket by its number
		}
	}
	if i.peer.Text != "" && slices.ContainsFunc(result.Sources, func(s value.Source) bool { return s.Kind == value.Session }) {
		i.request("send", i.peer, []value.Value{result}, nil)
	}
}
