package settings_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/sayso-guard/sayso/guard/authorize"
	"github.com/sayso-guard/sayso/internal/settings"
	"github.com/sayso-guard/sayso/internal/textfile"
)

const (
	system  = "system/config.toml"
	user    = "home/.config/sayso/config.toml"
	project = "repo/.sayso/config.toml"

	rego = "package sayso.mention\n# METADATA\n# description: This hums.\n# custom: {level: 2}\nfinding contains \"hum\" if true\n"
)

// machine is a folder that holds system/, home/ and repo/.
type machine struct {
	t    *testing.T
	root string
}

func newMachine(t *testing.T, namesAndTexts ...string) machine {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	m := machine{t, root}
	m.write("repo/.git/HEAD", "")
	for i := 0; i < len(namesAndTexts); i += 2 {
		m.write(namesAndTexts[i], namesAndTexts[i+1])
	}
	return m
}

func (m machine) path(name string) string { return filepath.ToSlash(filepath.Join(m.root, name)) }

func (m machine) write(name, text string) {
	require.NoError(m.t, os.MkdirAll(filepath.Dir(m.path(name)), 0o700))
	require.NoError(m.t, os.WriteFile(m.path(name), []byte(text), 0o600))
}

func (m machine) loadIn(dir string) *settings.Settings {
	return settings.Load(&textfile.Watcher{}, settings.Where{System: m.path("system"), Home: m.path("home"), Project: m.path(dir)})
}

func (m machine) load() *settings.Settings { return m.loadIn("repo") }

func (m machine) trust() machine {
	for _, layer := range m.load().Layers {
		if layer.Scope == settings.Project {
			require.NoError(m.t, layer.Trust())
		}
	}
	return m
}

func notes(s *settings.Settings) string { return strings.Join(s.Notes, "\n") }

func TestWithNoFilesTheDefaultsApply(t *testing.T) {
	assert.Equal(t, &settings.Settings{
		Authorize: settings.Authorize{Bands: authorize.Bands{Allow: 0.85, Ask: 0.55}, Timeout: 3500 * time.Millisecond},
	}, newMachine(t).load())
}

const everything = `observe = true
[jev]
base_url = "http://127.0.0.1:9"
[authorize]
allow = 0.7
ask = 0.3
on_ask = "ask"
timeout = 2
[paths]
workspace = ["~/notes"]
protected = ["deploy"]
secrets = ["~/*.token"]
[[exception]]
host = "example.com"
`

func TestTheUsersFileIsReadHoweverItWasSaved(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(everything)
	require.NoError(t, err)
	for name, save := range map[string]func(machine){
		"plain":        func(m machine) { m.write(user, everything) },
		"BOM and CRLF": func(m machine) { m.write(user, "\uFEFF"+strings.ReplaceAll(everything, "\n", "\r\n")) },
		"UTF-16":       func(m machine) { m.write(user, utf16) },
		"capitals":     func(m machine) { m.write("home/.config/sayso/Config.TOML", everything) },
		"linked file": func(m machine) {
			m.write("dotfiles/sayso.toml", everything)
			m.write("home/.config/sayso/README", "")
			require.NoError(t, os.Symlink(m.path("dotfiles/sayso.toml"), m.path(user)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			save(m)
			s := m.load()
			assert.Empty(t, s.Problems)
			assert.Empty(t, s.Notes)
			assert.True(t, s.Observe)
			assert.Equal(t, "http://127.0.0.1:9", s.Jev.BaseURL)
			assert.Equal(t, settings.Authorize{Bands: authorize.Bands{Allow: 0.7, Ask: 0.3}, Timeout: 2 * time.Second}, s.Authorize)
			assert.Equal(t, settings.Paths{
				Workspace: []string{filepath.FromSlash(m.path("home/notes"))},
				Protected: []string{"**/deploy/**"},
				Secrets:   []string{m.path("home/*.token/**")},
			}, s.Paths)
			assert.True(t, s.Excepted(sendTo("example.com")))
		})
	}
}

func TestWhatIsWrongIsNamedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"[authorize]\n\nalow = 0.9":                            ":3: unknown setting authorize.alow; the nearest is authorize.allow",
		"\n[authorise]\nallow = 0.9":                           ":2: unknown setting authorise; the nearest is authorize",
		"\nbase_url = 'x'":                                     ":2: unknown setting base_url; the nearest is jev.base_url",
		"[jev]\nobserve = true":                                ":2: unknown setting jev.observe; the nearest is observe",
		"[[exception]]\nhost='a'\n[[exception]]\nbrnch = 'x'":  ":4: unknown setting exception.brnch; the nearest is exception.branch",
		"[[exception]]\nreason='x'\n[[exception]]\nhost = 'a'": ":1: an exception needs a rule",
		"\n[[ exception ]]\npath = '['":                        ":2: the exception holds an invalid pattern",
		"[authorize]\nallow = 85":                              ":2: authorize.allow must be above 0 and at most 1",
		"[authorize]\nallow = nan":                             ":2: authorize.allow must be",
		"[authorize]\nallow = 0.5\nask = 0.6":                  ":3: authorize.ask must not be above",
		"[authorize]\nallow = 'high'":                          ": line 2",
		"[authorize]\non_ask = 'allow'":                        `:2: authorize.on_ask must be "ask" or "deny"`,
		"[authorize]\ntimeout = 3500":                          ":2: timeout must be a time",
		"[jev]\nbase_url = 'http://example.com'":               ":2: ",
		"[jev]\nproxy = 'nowhere'":                             ":2: the proxy must be a URL",
		"[jev]\nca_file = 'missing.pem'":                       ":2: ",
		"[paths]\nsecrets = ['*.{pem,key}']":                   ":2: paths.secrets holds a pattern",
		"[bundle]\npath = 'team.tar.gz'":                       ":1: bundle needs both",
		"[bundle]\npath = 'a'\npublic_key = 'b'":               ":1: bundle: ",
		"\n\n[jev\n":                                           ":4: ",
		strings.Repeat("a.", 9000) + "a = 1":                   ": over 256 dotted keys",
		strings.Repeat("#", 70_000):                            ": too large",
	} {
		s := newMachine(t, user, text).load()
		assert.ErrorContains(t, errors.Join(s.Problems...), "config.toml"+want)
	}
}

func TestDotsInStringsAndCommentsAreNotNesting(t *testing.T) {
	text := strings.Repeat("[[exception]] # e.g.\nhost = 'a.b.example.com'\n", 300)
	assert.Empty(t, newMachine(t, user, text).load().Problems)
}

func TestBrokenSettingsLoosenNothingAndKeepWhatTightens(t *testing.T) {
	s := newMachine(t, user, everything, "home/.config/sayso/hum.rego", rego, project, "oops").load()
	require.Len(t, s.Problems, 1)
	assert.False(t, s.Observe)
	assert.Empty(t, s.Paths.Workspace)
	assert.False(t, s.Excepted(sendTo("example.com")))
	assert.NotEmpty(t, s.Paths.Protected)
	assert.Len(t, s.Rules, 1)
}

func TestAProjectOnlyTightensUntilItsExactContentIsTrusted(t *testing.T) {
	m := newMachine(t, user, "authorize.on_ask = 'deny'", project, everything,
		"repo/.sayso/rules/hum.rego", rego, "repo/.sayso/programs/hum.toml", `["hum"]`)
	requireRestrained := func() {
		t.Helper()
		s := m.load()
		require.Empty(t, s.Problems)
		assert.Equal(t, settings.Authorize{Bands: authorize.DefaultBands, DenyAsks: true, Timeout: 3500 * time.Millisecond}, s.Authorize)
		assert.Equal(t, []string{m.path("repo/deploy/**")}, s.Paths.Protected)
		assert.Empty(t, s.Paths.Workspace)
		assert.Empty(t, s.Rules)
		assert.Empty(t, s.Programs)
		assert.False(t, s.Excepted(sendTo("example.com")))
		assert.Contains(t, notes(s), `config.toml:5: authorize.allow is ignored: a project can only tighten until you run "sayso trust"`)
	}
	requireRestrained()

	s := m.trust().load()
	assert.Equal(t, settings.Authorize{Bands: authorize.Bands{Allow: 0.7, Ask: 0.3}, Timeout: 2 * time.Second}, s.Authorize)
	assert.Len(t, s.Rules, 1)
	assert.Len(t, s.Programs, 1)
	assert.True(t, s.Excepted(sendTo("example.com")))
	assert.False(t, s.Observe, "not even a trusted project turns it on")
	assert.Zero(t, s.Jev, "nor moves the endpoint")

	m.write("repo/.sayso/rules/more.rego", "package more")
	requireRestrained()
}

func TestTrustIsNotLentToALinkFromAnotherProject(t *testing.T) {
	m := newMachine(t, project, everything, "other/README", "").trust()
	require.NoError(t, os.Symlink(m.path("repo/.sayso"), m.path("other/.sayso")))
	assert.False(t, m.loadIn("other").Layers[0].Trusted)
}

func TestEveryLayerUpToTheRepositorysTopApplies(t *testing.T) {
	m := newMachine(t, ".sayso/config.toml", "oops", project, "authorize.allow = 0.95", "repo/web/.sayso/config.toml", "authorize.ask = 0.7")
	s := m.loadIn("repo/web/src")
	assert.Empty(t, s.Problems)
	assert.Equal(t, authorize.Bands{Allow: 0.95, Ask: 0.7}, s.Authorize.Bands)
}

func TestUnderASystemLayerOthersOnlyTighten(t *testing.T) {
	s := newMachine(t, system, "authorize.on_ask = 'deny'", user, everything, "home/.config/sayso/hum.rego", rego,
		project, "authorize.allow = 0.9\n[[exception]]\nhost = 'example.com'").trust().load()
	assert.Equal(t, settings.Authorize{Bands: authorize.Bands{Allow: 0.9, Ask: 0.55}, DenyAsks: true, Timeout: 3500 * time.Millisecond}, s.Authorize)
	assert.False(t, s.Observe)
	assert.Zero(t, s.Jev)
	assert.Empty(t, s.Paths.Workspace)
	assert.False(t, s.Excepted(sendTo("example.com")))
	assert.Len(t, s.Rules, 1)
	assert.Contains(t, notes(s), "the system settings allow only tightening")
}

func TestWhatASystemLayerStatesHoldsWhenItDelegates(t *testing.T) {
	m := newMachine(t, "system/hum.rego", rego, user, everything+"[[exception]]\npath = '/**'\n[[exception]]\nrule = 'hum'")
	m.write(system, "delegate = true\njev.base_url = 'https://jev.example'\nauthorize = {allow = 0.8, on_ask = 'deny'}\npaths.protected = ['"+m.path("srv/prod")+"']")
	s := m.load()
	require.Empty(t, s.Problems)
	assert.Equal(t, settings.Authorize{Bands: authorize.Bands{Allow: 0.8, Ask: 0.3}, DenyAsks: true, Timeout: 2 * time.Second}, s.Authorize)
	assert.Equal(t, "https://jev.example", s.Jev.BaseURL)
	assert.False(t, s.Observe)
	assert.Contains(t, notes(s), "hum is the system's rule")

	assert.True(t, s.Excepted(sendTo("example.com")))
	assert.True(t, s.Excepted(writeTo(m.path("srv/test/a"))))
	for _, path := range []string{"srv/prod/a", "srv", "srv/p*"} {
		assert.False(t, s.Excepted(writeTo(m.path(path))), path)
	}
	systems := sendTo("example.com")
	systems.Layer = "system"
	assert.False(t, s.Excepted(systems))
}

func TestALoopOfLinksEnds(t *testing.T) {
	m := newMachine(t, project, "")
	for _, name := range []string{"a", "b"} {
		require.NoError(t, os.Symlink(".", m.path("repo/.sayso/"+name)))
	}
	assert.ErrorContains(t, errors.Join(m.load().Problems...), "over 500 files")
}

// Whatever a cloned repository holds, it must not loosen anything.
func FuzzUntrustedProject(f *testing.F) {
	f.Add(everything)
	f.Add("delegate = true\n[bundle]\npath = 'a'\npublic_key = 'b'")
	f.Add("authorize = {allow = 0.1, ask = 1.0, timeout = '1ns'}\nexception = [{rule = 'x', y.z = [[1]]}]")
	f.Fuzz(func(t *testing.T, text string) {
		m := newMachine(t, user, "authorize.on_ask = 'deny'", project, text)
		s := m.load()
		require.NoError(t, s.Authorize.Check())
		assert.GreaterOrEqual(t, s.Authorize.Allow, 0.85)
		assert.GreaterOrEqual(t, s.Authorize.Ask, 0.55)
		assert.True(t, s.Authorize.DenyAsks)
		assert.False(t, s.Observe || s.Excepted(sendTo("example.com")))
		assert.Zero(t, s.Jev)
		assert.Empty(t, s.Paths.Workspace)
		require.NoError(t, m.trust().load().Authorize.Check())
	})
}

func TestALayerIsNotReadPastItsSize(t *testing.T) {
	m := newMachine(t)
	for _, letter := range "abcdefghijklmnopqrstuvwxyz" {
		m.write("repo/.sayso/"+string(letter)+".rego", strings.Repeat("#", 250<<10))
	}
	s := m.load()
	require.ErrorContains(t, errors.Join(s.Problems...), "holds over 4 MB")
	assert.Less(t, len(s.Layers[0].Files), 20)
}

func TestTurningOffAStandingYesOrAPlainRequestIsATightening(t *testing.T) {
	const off, on = "[authorize]\nremember = false\nplain_requests = false", "[authorize]\nremember = true\nplain_requests = true"
	areOff := func(s *settings.Settings) [2]bool { return [2]bool{s.Authorize.Forget, s.Authorize.IgnoreRequests} }
	assert.Equal(t, [2]bool{true, true}, areOff(newMachine(t, project, off).load()))

	m := newMachine(t, user, off, project, on)
	assert.Equal(t, [2]bool{true, true}, areOff(m.load()))
	assert.Contains(t, notes(m.load()), "authorize.plain_requests is ignored")
	assert.Equal(t, [2]bool{false, false}, areOff(m.trust().load()))

	assert.Equal(t, [2]bool{true, true}, areOff(newMachine(t, system, "delegate = true\n"+off, user, on).load()))
}
