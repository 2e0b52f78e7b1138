package effect

import (
	"cmp"
	"context"
	"fmt"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
)

// Analyzer finds the effects of calls. It is safe for concurrent use.
type Analyzer struct {
	Programs *program.Table
	Labels   *place.Labels
	Watched  git.Watched

	// Trace, if set, is told of each command that is looked up, with the clauses that apply to it.
	Trace func(in *program.Invocation, applied []*program.Clause)
}

// Analysis is all that a call can do, in the order in which it would do it.
type Analysis struct {
	Effects   []Effect
	Commands  []Command
	Scripts   map[string]string // the content of each file that it runs, by path
	Footprint Footprint
	Places    *place.Resolver // of this machine, as the call saw it
}

// Analyze reads the disk but changes and runs nothing of the call's. What it
// cannot read is an effect too, so it fails only when ctx ends.
func (a Analyzer) Analyze(ctx context.Context, c call.Call) (Analysis, error) {
	m := &machine{ctx: ctx, programs: a.Programs, trace: a.Trace, home: c.Home, inherited: c.Variables}
	m.places = place.NewResolver(a.Labels, place.ThisSystem, place.Folders{
		Home: c.Home, Project: c.Project, Added: c.Added, Scratch: c.Scratch, Moved: c.Moved, Watched: a.Watched,
	})
	start := shell.Start{Dir: c.Dir, Home: c.Home, Exports: m.keepExports}
	for _, action := range c.Actions {
		var err error
		if line, ok := action.(call.Shell); ok {
			m.openInput = line.OpenInput
			start.Dialect = shell.Dialect(line.Dialect)
			err = shell.Walk(ctx, line.Command, start, m)
		} else {
			err = shell.WithCommand(ctx, start, m, func(cmd shell.Command) {
				cmd.Text = action.String()
				m.Show(cmd.Site, m.act(cmd, c.Tool, action))
			})
		}
		if err = cmp.Or(err, m.err); err != nil {
			return Analysis{}, err
		}
	}
	m.noteMarker(c)
	m.Places = m.places
	return m.Analysis, nil
}

// keepExports judges the variables that a line leaves exported as if a harmless
// command followed, since a host may use the same shell for its next call.
func (m *machine) keepExports(cmd shell.Command) {
	cmd.Args = []value.Value{value.Of("true")}
	m.Run(cmd)
}

// act finds the effects of a tool other than the shell, and returns what the agent would see.
func (m *machine) act(cmd shell.Command, tool string, action call.Action) value.Value {
	r := &run{machine: m, cmd: cmd, name: tool}
	switch a := action.(type) {
	case call.Code:
		m.openInput = a.OpenInput
		return r.runCode(a.Language, shell.Script{Code: value.Of(a.Source)})
	case call.Read:
		return r.readFile(value.Of(a.Path))
	case call.Search:
		in := m.programs.Parse("rg", searchWords(a))
		in.Name = tool
		return m.invoke(cmd, in, (*run).opaque)
	case call.Write:
		r.writeFile(value.Of(a.Path), value.Of(a.Content), nil)
	case call.Edit:
		r.editFile(a)
	case call.Delete:
		r.affect(Effect{Kind: "delete"}, value.Of(a.Path))
	case call.Move:
		r.transfer("move", value.Of(a.From), value.Of(a.To), nil)
	case call.Fetch:
		return r.request("fetch", value.Of(a.URL), nil, nil)
	case call.Tool:
		return m.callTool(cmd, a)
	default:
		m.err = fmt.Errorf("unknown action %T", action)
	}
	return value.Value{}
}
