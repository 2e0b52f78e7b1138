//go:build unix

package evolution_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/memory"
	"github.com/sayso-guard/sayso/internal/app"
	"github.com/sayso-guard/sayso/review/evolution"
)

// The whole flow is tested with the real DSH, in e2e. These tests are for its edges.

const need = "count words"

type object = map[string]any

// desk is a user's home, and the host with its human.
type desk struct {
	evolution.Service
	t    *testing.T
	home string

	answer   evolution.Answer // a label may be cut short
	approves bool
	asked    []evolution.Question
}

// fakeDSH notes its arguments, and empties the profile when it is to remove a package.
const fakeDSH = `echo "$*" >> "$0.log"; if [ "$4" = remove ]; then echo '{}' > "$DSH_HOME/profiles/$3/package.json"; fi`

func newDesk(t *testing.T) *desk {
	d := &desk{t: t, home: t.TempDir()}
	a := app.New(d.home)
	reviewer, err := a.Reviewer(func(context.Context, string) string { return "1.0.0" })
	require.NoError(t, err)
	d.Service = evolution.Service{State: a.State, Reviewer: reviewer, Host: d, DSH: evolution.DSH{
		Node: "sh", Script: d.write("dsh", fakeDSH), Profile: filepath.Join(d.home, ".dsh/profiles/web"),
	}}
	return d
}

func (d *desk) write(name, content string) string {
	path := filepath.Join(d.home, name)
	require.NoError(d.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(d.t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func (d *desk) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(d.home, name))
	return string(data)
}

func (d *desk) Choose(q evolution.Question) (evolution.Answer, error) {
	d.asked = append(d.asked, q)
	answer := evolution.Answer{Custom: d.answer.Custom}
	for _, start := range d.answer.Selected {
		if i := slices.IndexFunc(q.Options, func(o evolution.Option) bool { return strings.HasPrefix(o.Label, start) }); i >= 0 {
			start = q.Options[i].Label
		}
		answer.Selected = append(answer.Selected, start)
	}
	return answer, nil
}

func (d *desk) Approve(string) (bool, error) { return d.approves, nil }
func (d *desk) ModelKey() (string, error)    { return "key", nil }

func (d *desk) Abilities() ([]evolution.Ability, error) {
	return []evolution.Ability{{Name: "find_dsh_plugin"}, {Name: "bash", Description: "Run a command."}}, nil
}

func (d *desk) Execute(string, any) (json.RawMessage, error) {
	return json.Marshal(object{"results": []object{
		{"name": "count-words", "url": filepath.Join(d.home, "repository")},
		{"name": "count-words", "url": "https://example.com/\u202ea", "stars": 9},
		{"name": "weather", "url": "https://example.com/weather", "stars": 99},
	}})
}

func (d *desk) call(tool string, arguments object) evolution.Call {
	data, err := json.Marshal(arguments)
	require.NoError(d.t, err)
	return evolution.Call{ID: "call", Tool: tool, Arguments: data, Agent: "agent", Dir: d.home, InPreset: true}
}

func (d *desk) runTrial(tool string, arguments object) (gjson.Result, error) {
	result, err := d.Run(d.t.Context(), d.call(tool, arguments))
	data, _ := json.Marshal(result)
	return gjson.ParseBytes(data), err
}

func (d *desk) run(tool string, arguments object) gjson.Result {
	result, err := d.runTrial(tool, arguments)
	require.NoError(d.t, err)
	return result
}

// resolve returns the arguments that name the new resolution.
func (d *desk) resolve() object {
	return object{"resolution_id": d.run("capability_resolve", object{"requirement": need}).Get("resolution_id").Str}
}

func (d *desk) pick(resolution object, label string) gjson.Result {
	d.answer = evolution.Answer{Selected: []string{label}}
	return d.run("capability_decide", resolution)
}

func (d *desk) definition(code string) evolution.Call {
	return d.call("cordis_define", object{"plugin": object{"kind": "new"}, "purpose": need, "code": object{"host": code}})
}

func (d *desk) define(code string) error { return d.Define(d.t.Context(), d.definition(code)) }

// inspected takes a harmless plugin through its review.
func (d *desk) inspected() (resolution object) {
	d.write("repository/package.json", `{"name": "count-words", "engines": {"dsh": "1"}, "dsh": {"bundle": {"patch": "p.yml"}}}`)
	d.write("repository/p.yml", "- insert: [{name: count-words}]")
	cmd := exec.Command("sh", "-c", "git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm a")
	cmd.Dir, cmd.Env = filepath.Join(d.home, "repository"), []string{"HOME=" + d.home, "PATH=" + os.Getenv("PATH")}
	require.NoError(d.t, cmd.Run())
	resolution = d.resolve()
	d.pick(resolution, "Inspect")
	d.run("plugin_review", resolution)
	return resolution
}

func (d *desk) install(review string, tools ...string) error {
	_, err := d.runTrial("plugin_install", object{"review_id": review, "verification_task": "Count.", "verification_tools": tools})
	return err
}

func TestOnlyMatchesWithPlainURLsAreOffered(t *testing.T) {
	d := newDesk(t)
	found := d.run("capability_resolve", object{"requirement": need})
	assert.JSONEq(t, fmt.Sprintf("[%q]", filepath.Join(d.home, "repository")), found.Get("remote.#.url").Raw)
	assert.False(t, found.Get("local").Exists())
}

func TestAnythingButOneOfferedLabelIsStop(t *testing.T) {
	d := newDesk(t)
	resolution := d.resolve()
	for _, d.answer = range []evolution.Answer{
		{},
		{Custom: "Create a new plugin"},
		{Selected: []string{"Create"}, Custom: "no, do not"},
		{Selected: []string{"Create", "Stop"}},
		{Selected: []string{"Install count-words"}},
	} {
		assert.Equal(t, "stop", d.run("capability_decide", resolution).Get("state").Str, "%v", d.answer)
	}
}

func TestWhatEndsTheGrantToCreate(t *testing.T) {
	for name, end := range map[string]func(*desk, object){
		"a new resolution": func(d *desk, _ object) { d.resolve() },
		"another choice":   func(d *desk, resolution object) { d.pick(resolution, "Stop") },
		"its use":          func(d *desk, _ object) { require.NoError(d.t, d.define("")) },
		"time":             func(*desk, object) { time.Sleep(memory.GrantLife + time.Second) },
		"time, though it was given back": func(d *desk, _ object) {
			time.Sleep(memory.GrantLife - time.Second)
			require.NoError(d.t, d.define(""))
			require.NoError(d.t, d.DefineFailed(d.definition("")))
			time.Sleep(2 * time.Second)
		},
		"its use, though another call failed": func(d *desk, _ object) {
			require.NoError(d.t, d.define(""))
			other := d.definition("")
			other.ID = "other"
			require.NoError(d.t, d.DefineFailed(other))
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				d := newDesk(t)
				resolution := d.resolve()
				d.pick(resolution, "Create")
				end(d, resolution)
				assert.ErrorContains(t, d.define(""), "capability_decide")
			})
		})
	}
}

func TestAGrantIsOneAgentsAndIsSpentOnce(t *testing.T) {
	d := newDesk(t)
	d.pick(d.resolve(), "Create")
	other := d.definition("")
	other.Agent = "subagent"
	require.ErrorContains(t, d.Define(t.Context(), other), "capability_resolve")

	const callers = 8
	outcomes := make(chan error)
	for range callers {
		go func() { outcomes <- d.define("") }()
	}
	passed := 0
	for range callers {
		if <-outcomes == nil {
			passed++
		}
	}
	assert.Equal(t, 1, passed)
}

func TestAnExistingPluginNeedsNoGrant(t *testing.T) {
	d := newDesk(t)
	change := d.call("cordis_define", object{"plugin": object{"kind": "existing"}})
	change.InPreset = false
	assert.NoError(t, d.Define(t.Context(), change))
}

func TestTheHumanSeesNewCodeThatDoesMoreThanCompute(t *testing.T) {
	const code = `return { apply() { fetch("https://example.com") } }`
	d := newDesk(t)
	resolution := d.resolve()
	d.pick(resolution, "Create")
	d.answer = evolution.Answer{}
	require.ErrorContains(t, d.define(code), "chose to stop")
	assert.Contains(t, d.asked[1].Detail, "fetch example.com")
	require.ErrorContains(t, d.define(""), "has been used")

	d.pick(resolution, "Create")
	d.answer = evolution.Answer{Selected: []string{"Define it"}}
	assert.NoError(t, d.define(code))
}

func TestWhatStopsAnInstall(t *testing.T) {
	d := newDesk(t)
	resolution := d.inspected()
	review := d.pick(resolution, "Install").Get("review_id").Str
	require.ErrorContains(t, d.install(review, "count", "bash"), "none of DSH's own")
	require.ErrorContains(t, d.install("review_/../../x", "count"), "there is no review")

	profile := d.write(".dsh/profiles/web/package.json", `{"dependencies": {"count-words": "1"}}`)
	require.ErrorContains(t, d.install(review, "count"), "already has count-words")
	require.NoError(t, os.Remove(profile))

	version := d.Reviewer.HostVersion
	d.Reviewer.HostVersion = func(context.Context, string) string { return "2.0.0" }
	require.ErrorContains(t, d.install(review, "count"), "a new review finds something else")
	d.Reviewer.HostVersion = version

	require.ErrorContains(t, d.install(review, "count"), "the human said no")
	d.approves = true
	require.ErrorContains(t, d.install(review, "count"), "has been used")
	assert.Empty(t, d.read("dsh.log"))

	// This DSH installs other files than those it was given.
	d.pick(resolution, "Install")
	d.write("dsh", `mkdir -p "$DSH_HOME/profiles/$3/node_modules/count-words"`)
	assert.ErrorContains(t, d.install(review, "count"), "is not the one that was reviewed")
}

func TestAnImprovedFolderMayNotChangeAfterItsReview(t *testing.T) {
	d := newDesk(t)
	resolution := d.inspected()
	folder := d.pick(resolution, "Improve").Get("folder").Str
	d.run("plugin_review", resolution)
	review := d.pick(resolution, "Install").Get("review_id").Str
	d.write(filepath.Base(folder)+"/later.js", "")
	assert.ErrorContains(t, d.install(review, "count"), "has changed since it was reviewed")
}

const (
	receipts    = ".local/state/sayso/evolution/installations/"
	profileFile = ".dsh/profiles/web/package.json"
	ours        = "file:/state/installation_a/plugin.tgz"
)

func (d *desk) receipt(version int, state, dependency string) {
	d.write(receipts+"installation_a.json", fmt.Sprintf(`{"v": %d, "id": "installation_a", "state": %q, "package": "a", "spec": %q, "profile": %q}`,
		version, state, ours, d.DSH.Profile))
	d.write(receipts+"installation_a/plugin.tgz", "archive")
	d.write(profileFile, fmt.Sprintf(`{"dependencies": {"a": %q}, "dsh": {"profile": {"bundles": ["base", "a"]}}}`, dependency))
}

func (d *desk) state() string { return gjson.Get(d.read(receipts+"installation_a.json"), "state").Str }

func TestRecoveryFromACrashAtEachStep(t *testing.T) {
	for _, c := range []struct {
		state, dependency, want string
		removes                 bool
	}{
		{"trying", "", "undone", false},
		{"installing", "", "undone", false},
		{"installing", ours, "undone", true},
		{"installing", "the human's own", "undone", false},
		{"installed", ours, "installed", false},
		{"removing", ours, "removed", true},
		{"removing", "", "removed", false},
	} {
		t.Run(c.state+" "+c.dependency, func(t *testing.T) {
			d := newDesk(t)
			d.receipt(1, c.state, c.dependency)
			for range 2 {
				require.NoError(t, d.Recover(t.Context()))
			}
			assert.Equal(t, c.want, d.state())
			assert.Equal(t, c.removes, strings.Count(d.read("dsh.log"), "remove a") == 1)
			assert.Equal(t, c.want == "installed", d.read(receipts+"installation_a/plugin.tgz") != "")
		})
	}
}

func TestARemovalThatFailsLeavesDSHAbleToStartAndIsFinishedLater(t *testing.T) {
	d := newDesk(t)
	d.receipt(1, "installed", ours)
	named := object{"installation_id": "installation_a"}
	assert.Equal(t, "a", d.run("plugin_remove", object{}).Get("installed.0.package").Str)
	_, err := d.runTrial("plugin_remove", named)
	require.ErrorContains(t, err, "the human said no")
	assert.Equal(t, "installed", d.state())

	d.approves = true
	d.write("dsh", "exit 1")
	_, err = d.runTrial("plugin_remove", named)
	require.Error(t, err)
	assert.JSONEq(t, `["base"]`, gjson.Get(d.read(profileFile), "dsh.profile.bundles").Raw)
	d.write("dsh", fakeDSH)
	assert.Equal(t, "removed", d.run("plugin_remove", named).Get("state").Str)
}

func TestAReceiptOfAnotherVersionIsLeftAlone(t *testing.T) {
	d := newDesk(t)
	d.receipt(2, "installing", ours)
	require.ErrorContains(t, d.Recover(t.Context()), "another version")
	assert.Empty(t, d.read("dsh.log"))
}

func TestThePresetIsRenewedUntilItIsEdited(t *testing.T) {
	const preset = ".dsh/.agent-presets/evolution/"
	for name, edited := range map[string]string{"changed": "agent.cordis.yml", "added": "skills/mine.md", "versioned": ".git/HEAD"} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			offer := func(text string) {
				require.NoError(t, d.OfferPreset(t.Context(), filepath.Dir(d.write("cordis/agent.cordis.yml", text))))
			}
			offer("# one\n")
			offer("# two\n")
			assert.Regexp(t, `(?s)^# two.*@sayso-guard/dsh/preset`, d.read(preset+"agent.cordis.yml"))
			require.NoError(t, d.WithdrawPreset(t.Context()))
			assert.NoDirExists(t, filepath.Join(d.home, preset))

			offer("# three\n")
			d.write(preset+edited, "mine")
			offer("# four\n")
			require.NoError(t, d.WithdrawPreset(t.Context()))
			assert.Equal(t, "mine", d.read(preset+edited))
			assert.NotContains(t, d.read(preset+"agent.cordis.yml"), "four")
		})
	}
}

func serve(t *testing.T, home, input string) string {
	var output bytes.Buffer
	require.NoError(t, evolution.Serve(t.Context(), app.New(home), strings.NewReader(input), &output))
	return output.String()
}

func TestTheSetting(t *testing.T) {
	for setting, want := range map[string]string{"": `"result":null`, "evolution = true": "only in the", "evolution = tru": "settings are broken"} {
		d := newDesk(t)
		d.write(".config/sayso/config.toml", setting)
		assert.Contains(t, serve(t, d.home, `{"method": "define"}`), want)
		assert.Contains(t, serve(t, d.home, `{"method": "start"}`), fmt.Sprint(setting != ""))
	}
}

func FuzzToolCalls(f *testing.F) {
	f.Add("capability_resolve", `{"requirement": "a"}`, `{"result": [{"name": "a"}]}`)
	f.Add("plugin_install", `{"review_id": "review_a", "verification_task": "a", "verification_tools": ["a"]}`, "")
	f.Add("plugin_remove", `{"installation_id": "../a"}`, "{")
	f.Fuzz(func(t *testing.T, tool, arguments, reply string) {
		d := newDesk(t)
		d.write(".config/sayso/config.toml", "evolution = true")
		call, _ := json.Marshal(object{"method": "tool", "call": object{"tool": tool, "arguments": json.RawMessage(arguments)}})
		lines := strings.Split(strings.TrimSpace(serve(t, d.home, string(call)+"\n"+reply)), "\n")
		last := gjson.Parse(lines[len(lines)-1])
		assert.NotEqual(t, last.Get("error").Exists(), last.Get("result").Exists(), last.Raw)
	})
}
