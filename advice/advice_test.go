package advice_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/advice"
	"github.com/sayso-guard/sayso/guard/mask/masktest"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/pi"
	"github.com/sayso-guard/sayso/hooks/shim"
	"github.com/sayso-guard/sayso/internal/app"
	"github.com/sayso-guard/sayso/internal/keys"
	"github.com/sayso-guard/sayso/jev"
	"github.com/sayso-guard/sayso/jev/jevtest"
)

// service returns the advice for a new user, whose home folder holds the files.
func service(t testing.TB, caller string, files map[string]string, environ ...string) *advice.Service {
	home := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(home, name), []byte(text), 0o600))
	}
	a := app.New(home)
	a.System = t.TempDir()
	return &advice.Service{App: a, Caller: caller, Env: hooks.NewEnv(home, environ)}
}

const config = ".config/sayso/config.toml"

func routing(t testing.TB, caller, skill string) (*advice.Service, *jevtest.Server) {
	server := jevtest.Start(t)
	server.Agree(0.9)
	return service(t, caller, map[string]string{
		config:                          fmt.Sprintf("[jev]\nbase_url = %q\n[advice]\nroute_skills = true", server.URL),
		".claude/skills/forms/SKILL.md": skill,
	}, "TYPESAFE_API_KEY=k"), server
}

// These clients are only looked at; none sends anything.
func TestAKeyGoesOnlyWhereItWasMeantFor(t *testing.T) {
	const other, local = "https://other.invalid", "http://127.0.0.1:1"
	piKey := map[string]string{".pi/agent/secrets/typesafe_api_key": "pi-file\r\n"}
	for name, c := range map[string]struct {
		caller, environ string
		files, stored   map[string]string
		scope           advice.Scope
		endpoint, key   string
		fault           jev.Outcome
	}{
		"stored key wins":       {environ: "TYPESAFE_API_KEY=env", stored: map[string]string{jev.TypeSafe: "stored"}, endpoint: jev.TypeSafe, key: "stored"},
		"stored key stays":      {environ: "TYPESAFE_BASE_URL=" + other, stored: map[string]string{jev.TypeSafe: "stored"}, endpoint: other, fault: jev.NoKey},
		"key stored for there":  {environ: "PI_JEV_BASE_URL=" + other + "/", stored: map[string]string{other: "stored"}, endpoint: other, key: "stored"},
		"the SDK's pair":        {environ: "TYPESAFE_API_KEY=env TYPESAFE_BASE_URL=" + other, endpoint: other, key: "env"},
		"no pair":               {environ: "TYPESAFE_API_KEY=env PI_JEV_BASE_URL=" + local, endpoint: local},
		"chosen in a session":   {environ: "TYPESAFE_API_KEY=env", scope: advice.Scope{BaseURL: local, Key: "host"}, endpoint: local},
		"pi's file":             {files: piKey, endpoint: jev.TypeSafe, key: "pi-file"},
		"pi's file stays":       {environ: "TYPESAFE_BASE_URL=" + local, files: piKey, endpoint: local},
		"OpenRouter":            {environ: "OPENROUTER_API_KEY=or", endpoint: jev.OpenRouter, key: "or"},
		"TypeSafe first":        {environ: "OPENROUTER_API_KEY=or", files: piKey, endpoint: jev.TypeSafe, key: "pi-file"},
		"a chat key is no plea": {caller: "opencode", environ: "OPENROUTER_API_KEY=or", endpoint: jev.TypeSafe, fault: jev.NoKey},
		"a project's variable":  {caller: advice.MCP, environ: "TYPESAFE_API_KEY=env TYPESAFE_BASE_URL=" + other, endpoint: other, fault: jev.BadEndpoint},
		"a project's neighbour": {caller: advice.MCP, environ: "TYPESAFE_API_KEY=env TYPESAFE_BASE_URL=http://box.internal", endpoint: "http://box.internal", fault: jev.BadEndpoint},
		"broken settings":       {environ: "TYPESAFE_API_KEY=env", files: map[string]string{config: "[jev"}, endpoint: jev.TypeSafe, fault: jev.BadEndpoint},
	} {
		t.Run(name, func(t *testing.T) {
			if c.caller == "" {
				c.caller = "pi"
			}
			s := service(t, c.caller, c.files, strings.Fields(c.environ)...)
			for endpoint, key := range c.stored {
				_, err := s.App.Keys.Set(endpoint, key, keys.File)
				require.NoError(t, err)
			}
			a := s.Advisor(c.scope)
			assert.Equal(t, c.endpoint, a.Client.Endpoint.BaseURL)
			assert.Equal(t, c.key, a.Client.Key)
			assert.Equal(t, c.fault, jev.OutcomeOf(a.Ready()))
			assert.Equal(t, jev.TypeSafe, s.App.Project("").Endpoint.BaseURL, "the guard's endpoint")
		})
	}
}

func TestSecretsReachNeitherJevNorTheLedger(t *testing.T) {
	s, server := routing(t, "pi", "Fill in forms.")
	for _, plant := range masktest.Planted() {
		text, _ := json.Marshal(plant.Text)
		serve(t, s, "tool", `{"name":"jev_evaluate","arguments":{"state":{"a":[%[1]s]},"questions":{"q":{"type":"choice","criteria":{%[1]s:null,"b":%[1]s}}}}}`, text)
		serve(t, s, "prompt", `{"text":%s}`, text)
		serve(t, s, "hint", `{"tool":"bash","input":{"command":%[1]s,"edits":[{"new":%[1]s}]},"error":%[1]s}`, text)
	}

	var seen strings.Builder
	for _, request := range server.Requests() {
		seen.WriteString(request.Body)
	}
	require.NoError(t, filepath.WalkDir(s.App.State, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		seen.Write(data)
		return err
	}))
	assert.Len(t, server.Requests(), 4*len(masktest.Planted()))
	assert.Equal(t, len(server.Requests()), strings.Count(seen.String(), `"kind":"advice"`))
	for _, plant := range masktest.Planted() {
		assert.False(t, strings.Contains(seen.String(), plant.Secret), plant.Text) //nolint:testifylint // NotContains would print it all
	}
}

func serve(t *testing.T, s *advice.Service, method, params string, args ...any) gjson.Result {
	var out bytes.Buffer
	line := fmt.Sprintf(`{"id":7,"method":%q,"params":%s}`, method, fmt.Sprintf(params, args...))
	require.NoError(t, s.Serve(t.Context(), strings.NewReader(line), &out))
	return gjson.Parse(out.String())
}

func TestAFailureChangesNothingAndIsReported(t *testing.T) {
	s, server := routing(t, "pi", "Fill in forms.")
	server.Fail(jevtest.Nonsense)
	for range 4 {
		response := serve(t, s, "prompt", `{"text":"fill in the form"}`)
		assert.Equal(t, "{}", response.Get("result").Raw)
		assert.Contains(t, response.Get("notice").Str, "Jev was unavailable for skill routing")
	}
	assert.Len(t, server.Requests(), 3, "then the breaker is open")
	assert.Len(t, s.Box(advice.Scope{}).Status().Routings, 4)

	server.Fail(jevtest.None)
	guard, err := s.App.Project("").Config.Jev("k")
	require.NoError(t, err)
	_, err = guard.Evaluate(t.Context(), jev.Request{State: "x", Questions: []jev.Question{jev.Noul("q", "?")}})
	require.NoError(t, err, "the guard has a breaker of its own")
}

func TestClaudePrompt(t *testing.T) {
	hook := func(s *advice.Service, prompt string) string {
		var out bytes.Buffer
		require.NoError(t, s.ClaudePrompt(t.Context(), strings.NewReader(fmt.Sprintf(`{"prompt":%q}`, prompt)), &out))
		return out.String()
	}
	s, _ := routing(t, "claude", "Forms.\n\n"+strings.Repeat("long ", 2400))
	assert.Empty(t, hook(s, "<task-notification>fill in the form"))
	output := hook(s, "fill in the form")
	assert.Contains(t, output, "SKILL.md")
	assert.NotContains(t, output, "long long", "the host would cut it, so it is only pointed at")
}

func TestTheDecisionSkillsExampleWorks(t *testing.T) {
	s, _ := routing(t, "dsh", "Fill in forms.")
	assert.Equal(t, "jev-decision", serve(t, s, "describe", "{}").Get("result.skill.name").Str)
	_, example, _ := strings.Cut(shim.DecisionSkill, "```json")
	example, _, _ = strings.Cut(example, "```")
	response := serve(t, s, "tool", `{"name":"jev_evaluate","arguments":%s}`, strings.ReplaceAll(example, "\n", ""))
	assert.Len(t, response.Get("result.answers").Map(), 3, response.Raw)
}

func FuzzServe(f *testing.F) {
	for _, method := range []string{"describe", "tool", "prompt", "check", "hint", "compact", "agents", "draft", "quote"} {
		f.Add(method, `{"name":"jev_status","text":"debug it","input":{"path":1},"models":{"available":[{}]},"entries":[{}]}`)
	}
	s := service(f, "pi", nil) // it has no key, so it sends nothing
	f.Fuzz(func(t *testing.T, method, params string) {
		if !strings.Contains(params, "\n") && !strings.Contains(strings.ToLower(params), "scope") {
			response := serve(t, s, method, "%s", params)
			require.NotEqual(t, response.Get("result").Exists(), response.Get("error").Exists(), response.Raw)
		}
	})
}

func TestARehearsalKnowsWhatWasRefused(t *testing.T) {
	s, server := routing(t, "pi", "")
	payload := `{"event":"call","conversation":"c1","id":"t1","tool":"bash","arguments":{"command":"git push origin fix"},"history":{"entries":[` +
		`{"id":"a","type":"custom","customType":"sayso-input","data":{"text":"tidy up","source":"interactive","subagent":false}},` +
		`{"id":"b","type":"message","message":{"role":"user","content":"tidy up"}}]},"key":"k"}`
	server.Agree(0.1)
	s.App.Hook(t.Context(), pi.New(), []byte(payload), nil, func([]byte) {})

	server.Agree(1)
	response := serve(t, s, "tool", `{"name":"jev_gate","arguments":{"action":"git push origin fix"},"call":%s}`, payload)
	assert.Contains(t, response.Get("result.verdict.cause").Str, "refused earlier")
}
