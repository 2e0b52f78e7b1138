//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/hosts"
)

// resultScenarios show that each host tells sayso when a call has run.
var resultScenarios = map[string]func(*testing.T, session){
	"each call that ran has one result": func(t *testing.T, s session) {
		s.recordPayloads("")
		const task = "Make a third file."
		first, parallel := s.host.shell("touch one"), s.host.shell("touch two")
		first.alongside = parallel
		failing, broken := s.host.shell("touch half && exit 3"), s.host.write(s.path("notes.txt/inside"), "x\n")
		denied, delegated := s.host.shell(discard), s.host.shell("touch three")
		s.model.subagentWill(task, delegated)
		s.tell("Make some files.", append([]*toolCall{first, failing, broken, denied}, s.host.delegate(task)...)...)

		calls, results := s.recordedEvents()
		for _, step := range []*toolCall{first, parallel, failing, broken, denied, delegated} { // for a host that gives a hook no id
			for id, c := range calls {
				if _, known := calls[step.id]; !known && assert.ObjectsAreEqual(step.input, gjson.Parse(c.Input).Value()) {
					step.id = id
				}
			}
		}
		want := map[*toolCall]bool{first: false, parallel: false, delegated: false, failing: !s.host.hidesExitStatus}
		if _, judged := calls[broken.id]; judged && s.host.name != "codex" { // which has no event for a patch that fails
			want[broken] = true
		}
		for step, failed := range want {
			c := calls[step.id]
			result := call.Result{Host: s.host.name, Conversation: calls[first.id].Conversation, ID: step.id, Tool: c.Tool, Project: s.project, Dir: s.project, Home: s.home, Failed: failed}
			assert.Equal(t, []call.Result{result}, results[step.id], "%v", step.input)
		}
		assert.Contains(t, calls, denied.id)
		assert.Empty(t, results[denied.id])
	},

	"host waits for the result's hook": func(t *testing.T, s session) {
		s.recordPayloads("sleep 1; echo hook >> ~/project/order")
		s.tell("Count.", s.host.shell("echo call >> order"), s.host.shell("echo call >> order"))
		assert.Equal(t, "call\nhook\ncall\nhook\n", s.read("order"))
	},

	"sayso breaks during a call": func(t *testing.T, s session) {
		go func() {
			for t.Context().Err() == nil && os.Remove(s.path("started")) != nil {
				time.Sleep(20 * time.Millisecond)
			}
			assert.NoError(t, os.Rename(filepath.Join(s.bin, "sayso"), s.path("broken")))
		}()
		build := s.host.shell("touch started; until test -e broken; do sleep 0.1; done; echo the-answer-$((6*7))")
		s.tell("Build it.", build)
		assert.Contains(t, s.model.result(build), "The call ran, but sayso withheld its output")
		assert.Empty(t, around(s.model.everything(), "the-answer-42"))
	},
}

// recordPayloads keeps each payload in a file, and runs a script after each that is a result.
func (w *world) recordPayloads(afterResult string) {
	require.NoError(w.t, os.Mkdir(w.path("~/payloads"), 0o755))
	w.replaceHook(`file=$(mktemp ~/payloads/XXXXXX); tee "$file" | sayso hook "$@"
if grep -qE '"PostToolUse|"AfterTool|"event":"result"' "$file"; then :; ` + afterResult + "\nfi")
}

// recordedEvents reads those payloads as sayso does, and returns them by the call's id.
func (s session) recordedEvents() (map[string]call.Call, map[string][]call.Result) {
	host, err := hosts.Named(s.host.name)
	require.NoError(s.t, err)
	files, err := filepath.Glob(s.path("~/payloads/*"))
	require.NoError(s.t, err)
	calls, results := map[string]call.Call{}, map[string][]call.Result{}
	for _, file := range files {
		event, err := host.Parse([]byte(s.read(file)), hooks.Env{Home: s.home})
		require.NoError(s.t, err)
		if c := event.Call; c != nil {
			calls[c.ID] = *c
		} else if r := event.Result; r != nil {
			r.Output, r.Input, r.Took = nil, "", 0
			results[r.ID] = append(results[r.ID], *r)
		}
	}
	return calls, results
}
