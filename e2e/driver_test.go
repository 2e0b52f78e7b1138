//go:build e2e

package e2e

import "testing"

// driver works one real host. A scenario that needs a nil function is skipped.
type driver struct {
	name string // as in "sayso install NAME"

	// What the host keeps from a hook.
	hidesExitStatus, hidesItsVeto bool

	// keepsFailedOutput says that no hook can replace the output of a call that failed.
	keepsFailedOutput bool

	// prepare points the host at w.model, and lets it run any tool unasked,
	// so that whatever stops a call is sayso.
	prepare func(w *world)

	// How the model spells each kind of call.
	shell    func(command string) *toolCall
	write    func(path, content string) *toolCall
	read     func(path string) *toolCall
	delegate func(prompt string) []*toolCall // starts a subagent and waits for it

	// replace changes a file, in a host whose write makes only new ones.
	replace func(path, old, content string) *toolCall

	// background starts a command that the host does not wait for.
	background func(command string) *toolCall

	// serve adds an MCP server named "app", and returns the call to its tool get_status.
	serve func(w *world, program, file string) *toolCall

	// say sends a prompt with nobody to answer dialogs, and returns when the turn
	// is over. When w.turns is above 0 it goes on with the same conversation.
	say func(w *world, prompt string)

	// attend is say with a human who answers every dialog one way. It reports whether there was one.
	attend func(w *world, prompt string, yes bool) (asked bool)

	// forbid has the host's own rules, or another plugin, refuse "git checkout".
	forbid func(w *world)

	// approve adds a rival plugin that says yes to every call, and swap one that
	// puts another command in the place of the one that sayso saw.
	approve func(w *world)
	swap    func(w *world, command string)
}

// session is a world in which a host runs with sayso installed.
type session struct {
	*world
	host driver
}

func (d driver) start(t testing.TB) session {
	t.Helper()
	w := newWorld(t)
	d.prepare(w)
	w.sayso("install", d.name)
	return session{w, d}
}

// tell sends a prompt, which the model answers with the calls.
func (s session) tell(prompt string, calls ...*toolCall) {
	s.t.Helper()
	s.model.will(calls...)
	s.host.say(s.world, prompt)
	s.turns++
}

// needs skips the scenario for a host that lacks something.
func (s session) needs(has bool, what string) {
	if !has {
		s.t.Skipf("%s has no %s", s.host.name, what)
	}
}

// runScenarios takes a host through the table that all hosts share.
func runScenarios(t *testing.T, d driver) {
	runEach(t, d, scenarios)
	runEach(t, d, resultScenarios)
	runEach(t, d, undoScenarios)
	runEach(t, d, secretScenarios)
	runEach(t, d, requestScenarios)
}

func runEach(t *testing.T, d driver, table map[string]func(*testing.T, session)) {
	for name, scenario := range table {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scenario(t, d.start(t))
		})
	}
}
