package windows

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang"
)

// state is the scopes, outermost first. Besides variables they hold "function:NAME"
// and "alias:NAME", and the outermost holds "env:NAME" and the names below.
type state []map[string]choice

const (
	location  = ":location"
	locations = ":locations" // the array that Push-Location adds to
	lost      = ":lost"      // set once code that was not read may have changed any variable
)

// reader evaluates a tree.
type reader struct {
	ctx     context.Context
	session Session
	isCmd   bool
	batch   *batch // what cmd is running
	start   string // the folder of the process

	state
	script  int  // the scope that "script:" names
	visible int  // the outermost scope whose variables can be seen
	inFile  bool // the code is a script's, not the command line's

	exits    []*exit
	jumps    int
	running  []*node // the blocks that have begun and not ended
	unrun    []*node // the blocks that nothing has run yet
	ran      map[*node]bool
	included []string

	depth, steps int
	err          error
}

// An exit gathers the states in which a piece of code may be left.
type exit struct {
	state
	anywhere bool // after any statement, and not only at a jump
}

func newReader(ctx context.Context, session Session) *reader {
	r := &reader{ctx: ctx, session: session, start: drivePath(session.Getenv("PWD").Text), ran: map[*node]bool{}}
	r.state = state{{location: {text(r.start)}, locations: {arrayOf()}}}
	return r
}

// drivePath turns the backslashes of a path that begins with a drive into slashes.
func drivePath(path string) string {
	if hasDrive(path) {
		return slashed(path)
	}
	return path
}

func hasDrive(path string) bool { return len(path) > 1 && path[1] == ':' }

// spend counts work against the limits, and reports whether the walk goes on.
func (r *reader) spend(steps int) bool {
	before := r.steps
	if r.steps += steps; r.err == nil && (r.steps > maxSteps || r.depth > 4*maxNesting) {
		r.err = lang.ErrTooComplex
	} else if r.err == nil && before/4096 != r.steps/4096 {
		r.err = r.ctx.Err()
	}
	return r.err == nil
}

func (r *reader) snapshot() state {
	copied := make(state, len(r.state))
	for i, scope := range r.state {
		r.spend(len(scope))
		copied[i] = maps.Clone(scope)
	}
	return copied
}

func (r *reader) get(name string) choice { return r.lookUp(r.state, name) }

func (r *reader) lookUp(s state, name string) choice {
	for i, scope := range slices.Backward(s) {
		if c, set := scope[name]; set && (i >= r.visible || strings.Contains(name, ":")) {
			return c
		}
	}
	inherited := choice{r.inherited(name)}
	if s[0][lost] != nil && strings.HasPrefix(name, "env:") {
		return inherited.or(unknown())
	}
	return inherited
}

// inherited is the value of a variable that the code has not set. The shell may have served an earlier call.
func (r *reader) inherited(name string) object {
	home := func(below string) object {
		v := r.session.Getenv("HOME")
		return object{Value: v.With(drivePath(v.Text) + below)}
	}
	switch name {
	case "null":
		return null()
	case "true", "false":
		return text("$" + name)
	case "pid", "lastexitcode", "?", "env:random", "env:errorlevel":
		return anyNumber()
	case "home", "env:home", "env:userprofile", "env:homepath":
		return home("")
	case "env:appdata":
		return home("/AppData/Roaming")
	case "env:localappdata":
		return home("/AppData/Local")
	case "env:temp", "env:tmp":
		if hasDrive(r.start) {
			return home("/AppData/Local/Temp")
		}
		return text("/tmp")
	case "env:systemdrive", "env:homedrive":
		return text("C:")
	case "env:systemroot", "env:windir":
		return text("C:/Windows")
	case "env:programfiles":
		return text("C:/Program Files")
	case "env:programdata":
		return text("C:/ProgramData")
	case "env:comspec":
		return text("cmd")
	}
	if name, isEnv := strings.CutPrefix(name, "env:"); isEnv {
		return object{Value: r.session.Getenv(strings.ToUpper(name))}
	}
	return unknown()
}

// scoped returns the scope that a name's prefix stands for, and the rest of the name.
func (r *reader) scoped(name string) (scope int, bare string) {
	switch prefix, rest, _ := strings.Cut(name, ":"); {
	case rest == "":
	case prefix == "env" || prefix == "":
		return 0, name
	case prefix == "global":
		return 0, rest
	case prefix == "script":
		return r.script, rest
	case prefix == "local" || prefix == "private" || prefix == "variable":
		name = rest
	}
	return len(r.state) - 1, name
}

func (r *reader) set(name string, c choice) {
	if scope, bare := r.scoped(name); bare != "null" {
		r.state[scope][bare] = c
	}
}

// blur notes that any variable for which the test holds may have changed.
func (r *reader) blur(test func(name string, o object) bool) {
	for _, scope := range r.state {
		r.spend(len(scope))
		for name, c := range scope {
			if slices.ContainsFunc(c, func(o object) bool { return test(name, o) }) {
				scope[name] = c.or(unknown(c...))
			}
		}
	}
}

// forget is for code that was not read, and that shares the variables.
func (r *reader) forget() {
	r.blur(func(name string, _ object) bool { return !strings.HasPrefix(name, ":") })
	r.state[0][lost] = choice{null()}
}

// merge adds to a state what another may hold, and reports whether that was news.
// With widen, a variable that has news becomes unknown too, so that a loop comes to an end.
func (r *reader) merge(into, from state, widen bool) (grew bool) {
	for i := min(len(into), len(from)) - 1; i >= 0; i-- {
		r.spend(len(into[i]) + len(from[i]))
		for _, scope := range []map[string]choice{into[i], from[i]} {
			for name := range scope {
				was, now := r.lookUp(into[:i+1], name), r.lookUp(from[:i+1], name)
				if &was[0] == &now[0] && len(was) == len(now) && into[i][name] != nil {
					continue
				}
				r.spend(len(was) * len(now))
				both := was.or(now...)
				if len(both) > len(was) && !covers(was, now) {
					if grew = true; widen {
						both = both.or(widened(both))
					}
				}
				into[i][name] = both
			}
		}
	}
	return grew
}

func widened(c choice) object {
	if !slices.ContainsFunc(c, func(o object) bool { return o.sort != aNumber }) {
		return anyNumber()
	}
	return unknown(c...)
}

// covers reports whether the first choice allows for anything like the second.
func covers(was, now choice) bool {
	return slices.ContainsFunc(was, object.isUnknown) || slices.ContainsFunc(was, widened(now).equals)
}
