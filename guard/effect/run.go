package effect

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
)

// run is one command on its way through its clauses.
type run struct {
	*machine
	cmd  shell.Command
	in   *program.Invocation // nil for a redirection or a file tool
	name string

	input   []value.Value // what it has read so far: stdin, files, downloads
	opened  bool          // it reads files, and so not stdin's text
	spent   bool          // its input went to a file or a host, not to its output
	printed []value.Value // its output, when a clause says what that is

	chosen   map[string][]value.Value // the settings of a search, by the variants of "choose"
	cameUpon map[string]bool          // the files in its input that it does not name
	packages packageSelection
	filtered bool // its output is whole lines of its input
}

// Run implements [shell.Machine].
func (m *machine) Run(cmd shell.Command) value.Value {
	if m.err != nil || !m.spend(cmd.Site, commandCost+wordCost*len(cmd.Args)) {
		return value.From()
	}
	first := cmd.Args[0]
	r := &run{machine: m, cmd: cmd, name: programName(first)}
	if strings.Contains(first.Text, "/") {
		file := r.resolve(first, place.Reading)
		if output, ok := r.execute(file); ok {
			return output
		}
		// A link gives a program another name.
		if linked := path.Base(file.Resolved); !m.programs.Lists(r.name) && m.programs.Lists(linked) {
			r.name = linked
		}
		// A file that the agent may have made is not the listed program just for having its name.
		if m.programs.Lists(r.name) && !file.Is(installedLabel) {
			defer r.emit(Effect{Kind: "opaque", Name: file.Resolved})
		}
	}
	if value.HasHole(r.name) && !m.programs.Lists(r.name) {
		r.emit(Effect{Kind: "run", Traits: []string{"program"}, Name: first.Text, Args: texts(cmd.Args[1:]), Carries: m.origins(first)})
	}
	in := m.programs.Parse(r.name, cmd.Args[1:])
	in.Stdin, in.OpenInput = cmd.Stdin, m.openInput
	in.SetEnv(cmd.Env)
	output := m.invoke(cmd, in, (*run).asUnlisted)
	if session, obeys := shell.SessionOf(first); obeys {
		return value.Join([]value.Value{output, session}, "")
	}
	return output
}

var windowsExtension = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\.(exe|cmd|bat)$`) })

// programName is the name under which the table lists a command's first word.
// A program that an inherited variable names is listed as "$VARIABLE".
func programName(word value.Value) string {
	if word.Text == value.Unknown && len(word.Sources) == 1 && word.Sources[0].Kind == value.Variable {
		return "$" + word.Sources[0].Name + value.Unknown
	}
	name := word.Text[strings.LastIndexAny(word.Text, `/\`)+1:]
	if at := strings.IndexByte(name, '@'); at > 0 { // npx and its kin take NAME@VERSION
		name = name[:at]
	}
	if path.Ext(name) != "" {
		name = windowsExtension().ReplaceAllString(name, "")
	}
	return name
}

// invoke carries out the clauses that apply, or else calls unlisted, and returns what the command prints.
func (m *machine) invoke(cmd shell.Command, in *program.Invocation, unlisted func(*run)) value.Value {
	r := &run{machine: m, cmd: cmd, in: in, name: value.Show(in.Name)}
	if in.Fault != nil {
		m.add(unreadable(cmd.Site, in.Fault.Error()))
	}
	for _, dir := range in.Dirs() {
		r.cmd.Dir = m.places.Join(r.cmd.Dir, dir.Text)
	}
	r.noteCommand()
	if cmd.Stdin != nil {
		r.input = []value.Value{*cmd.Stdin}
	}
	if !r.perform(in.Clauses()) && !in.IsDry() && !in.IsHarmless() && !r.showsOwnHelp() {
		unlisted(r)
	}
	switch {
	case r.printed != nil:
		return r.join(r.printed, "\n")
	case r.spent:
		return value.From()
	default:
		return r.derived()
	}
}

// perform reports whether any of the clauses says what the command itself does.
func (r *run) perform(clauses []*program.Clause) (described bool) {
	help, heeded := r.in.HelpOption()
	var applied []*program.Clause
	skipped := false
	for _, clause := range clauses {
		before := len(r.Effects)
		if action := actions[clause.Do]; !help || action.despiteHelp || action.despiteLateHelp && !heeded {
			action.do(r, clause)
		} else {
			skipped = skipped || r.in.Applies(clause)
		}
		if len(r.Effects) > before || r.in.Applies(clause) {
			applied, described = append(applied, clause), described || !clause.Always
		}
	}
	if skipped && !r.in.ShowsHelp() {
		r.opaque()
	}
	if r.trace != nil {
		r.trace(r.in, applied)
	}
	return described
}

// showsOwnHelp reports whether a listed command has --help, and nothing to hand it on to.
func (r *run) showsOwnHelp() bool {
	return r.in.ShowsHelp() && r.in.Listing != program.Unlisted && len(r.in.Operands) == 0
}

// asUnlisted is for a listed program that does something which its entry does not tell.
func (r *run) asUnlisted() {
	r.in = r.in.AsUnlisted()
	r.perform(slices.DeleteFunc(r.in.Clauses(), func(c *program.Clause) bool { return c.Always }))
}

func (r *run) opaqueClause(c *program.Clause) {
	// A clause marked "always" is about how the program starts, so --help does not cancel it.
	if r.in.Applies(c) && (c.Always || !r.showsOwnHelp()) {
		r.emitOpaque()
	}
}

func (r *run) opaque() {
	if !r.showsOwnHelp() {
		r.emitOpaque()
	}
}

func (r *run) emitOpaque() {
	e := Effect{Kind: "opaque", Name: r.commandName(r.in.Names), Words: r.in.Words}
	if help, _ := r.in.HelpOption(); help {
		e.Traits = []string{"help"}
	}
	r.emit(e)
}

// kills does not trust a --help beside a process id or name: kill and BSD's pkill still send the signal.
func (r *run) kills(c *program.Clause) {
	if !r.showsOwnHelp() {
		r.acts(c)
	}
}

func (r *run) commandName(operands []string) string {
	return strings.Join(append([]string{r.name}, operands...), " ")
}

func (r *run) emit(e Effect) {
	e.Site, e.Program = r.cmd.Site, r.name
	r.add(e)
}

// acts is for an effect on something other than a file: its target is a name.
func (r *run) acts(c *program.Clause) {
	targets := r.in.Operands
	if c.On != nil {
		if targets = r.in.Targets(c); targets == nil {
			return
		}
	}
	e := Effect{
		Kind: c.Do, System: c.System, Traits: r.in.Traits(c), Words: r.in.Words, Args: texts(r.in.Args),
		Name:    cmp.Or(value.Join(targets, " ").Text, r.name),
		Carries: r.origins(slices.Concat(r.input, r.in.Args)...),
	}
	r.identify(&e, r.in.Select(c.To))
	// What a statement, or a system's own CLI, acts on means little without the verb.
	if c.System == "forge" {
		e.Name = r.commandName(e.Identity.takeIssue(r.in.Names))
	} else if c.System != "" || c.Do == "query" {
		e.Name = r.commandName(r.in.Names)
	}
	r.emit(e)
}

func texts(values []value.Value) []string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = v.Text
	}
	return words
}
