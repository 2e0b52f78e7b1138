package settings_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/settings"
	"github.com/sayso-guard/sayso/rules"
)

func broad(e effect.Effect) finding.Finding {
	return finding.Finding{Rule: rules.Rule{ID: "hum", Level: rules.Broad}, Effect: e}
}

func sendTo(host string) finding.Finding { return broad(effect.Effect{Kind: "send", Host: host}) }

func writeTo(path string) finding.Finding {
	return broad(effect.Effect{Kind: "write", Path: &place.Path{Written: path, Resolved: path}})
}

func pushTo(branch string) finding.Finding {
	return broad(effect.Effect{Kind: "push", Identity: effect.Identity{"branch": branch}})
}

func tool(name string) finding.Finding { return broad(effect.Effect{Kind: "tool", Name: name}) }

func with(f finding.Finding, change func(*finding.Finding)) finding.Finding {
	change(&f)
	return f
}

func TestAnExceptionIsNarrow(t *testing.T) {
	m := newMachine(t, "home/.config/sayso/hum.rego", rego, "disk/data/file", "")
	require.NoError(t, os.Symlink(m.path("disk/data"), m.path("home/data")))
	at := func(level rules.Level) func(*finding.Finding) { return func(f *finding.Finding) { f.Level = level } }
	day := func(ahead int) string { return time.Now().AddDate(0, 0, ahead).Format(time.DateOnly) }
	type findings = []finding.Finding

	for written, want := range map[string]struct{ excused, not findings }{
		`rule = "hum"`: {
			findings{sendTo("a"), with(sendTo("a"), at(rules.Irreversible))},
			findings{with(sendTo("a"), at(rules.Forbidden)), with(sendTo("a"), func(f *finding.Finding) { f.ID = "other" })},
		},
		`host = "*.Example.com"`: {
			findings{sendTo("ci.example.COM")},
			findings{sendTo("example.com"), sendTo("a.example.com.evil.test"), sendTo(value.Unknown + ".example.com"), writeTo("/a")},
		},
		`branch = "fix/*"`: {
			findings{pushTo("fix/a")},
			findings{
				pushTo("main"), pushTo(""), sendTo("a"), with(pushTo("fix/a"), at(rules.Irreversible)),
				with(pushTo("fix/a"), func(f *finding.Finding) { f.HumanOnly = true }),
			},
		},
		`tool = "tracker/create_*"`: {
			findings{tool("tracker/create_issue")},
			findings{tool("tracker/delete_issue"), broad(effect.Effect{Kind: "kill", Name: "tracker/create_issue"})},
		},
		`path = "~/notes"`: {
			findings{writeTo(m.path("home/notes")), writeTo(m.path("home/notes/a/b")), writeTo(m.path("home/notes/*"))},
			findings{
				writeTo(m.path("home/notes2")), writeTo(m.path("home")), writeTo(m.path("home/notes/" + value.Unknown)),
				with(writeTo(m.path("home/notes/link")), func(f *finding.Finding) { f.Effect.Path.Resolved = m.path("home/.zshrc") }),
			},
		},
		`path = "~/data/new/*.csv"`:                    {findings{writeTo(m.path("disk/data/new/a.csv"))}, findings{writeTo(m.path("disk/data/new/a.db"))}},
		"rule = 'hum'\nexpires = " + day(0):            {findings{sendTo("a")}, nil},
		"rule = 'hum'\nexpires = '" + day(1) + "'":     {findings{sendTo("a")}, nil},
		"rule = 'hum'\nexpires = " + day(-1):           {nil, findings{sendTo("a")}},
		"rule = 'hum'\nexpires = 2020-01-01T10:00:00Z": {nil, findings{sendTo("a")}},
		"rule = 'hum'\nhost = 'a'":                     {findings{sendTo("a")}, findings{sendTo("b")}},
	} {
		m.write(user, "[[exception]]\n"+written)
		s := m.load()
		require.Empty(t, s.Problems)
		for i, f := range want.excused {
			assert.True(t, s.Excepted(f), "%s: excused[%d]", written, i)
		}
		for i, f := range want.not {
			assert.False(t, s.Excepted(f), "%s: not[%d]", written, i)
		}
	}
}

func TestAnExceptionThatCanNeverApplySaysSo(t *testing.T) {
	all, err := rules.Builtin().All()
	require.NoError(t, err)
	hard := all[slices.IndexFunc(all, func(r rules.Rule) bool { return r.Level == rules.Forbidden })].ID
	s := newMachine(t, user, "[[exception]]\nrule = '"+hard+"'\n[[exception]]\nrule = '"+hard+"x'").load()
	assert.Empty(t, s.Problems)
	assert.Contains(t, notes(s), "config.toml:1: the exception is ignored: "+hard+" is a hard rule")
	assert.Contains(t, notes(s), "config.toml:3: the exception is ignored: there is no rule "+hard+"x; the nearest is "+hard)
}

func TestAFutileExceptionIsNamedAndBreaksNothing(t *testing.T) {
	for written, why := range map[string]string{
		`rule = "psuh"`:                               "the nearest is push",
		`rule = "push"; path = "src"`:                 "nothing with the rule push has a path",
		`tool = "a/b"; branch = "main"`:               "nothing with a branch has a tool",
		`rule = "change-shared"; host = "github.com"`: "identity.forge",
		`branch = "fix"; host = "github.com"`:         "",
		`host = "https://example.com"`:                "a name alone",
		`host = "example.com:443"`:                    "a name alone",
		`tool = "mcp__tracker__create"`:               "server/name",
		`tool = "gh pr comment"`:                      "use command",
		`branch = "refs/heads/main"`:                  "own name",
		`identity = { host = "db" }`:                  "goes in host",
		`command = "docker compose down -v"`:          "no options",
		`command = "rm"; path = "x"; options = []`:    "not known for a command on files",
		`command = "./deploy.sh"`:                     "without its folder",
		`command = "sudo apt install"`:                `as "apt install"`,
		`command = "gh pr coment"`:                    `misspelling of "comment"`,
		`command = "dokcer compose down"`:             `misspelling of "docker"`,
		`command = "docker compose dwon"`:             `misspelling of "down"`,
		`command = "git psuh"`:                        `misspelling of "push"`,
		`command = "kubectl aply"`:                    `misspelling of "apply"`,
		`command = "terraform destoy"`:                `misspelling of "destroy"`,
		`command = "gh pr {coment}"`:                  "",
		`command = "gh pr merge"`:                     "",
		`command = "gh run rerun"`:                    "",
		`command = "terraform destroy"`:               `add rule = "destroy"`,

		`rule = "destroy"; command = "docker compose down"`: "",
		`rule = "as-root"; path = "/srv"`:                   "",
		`command = "gh pr comment"; host = "github.com"`:    "",
		`command = "gh pr comment"; branch = "feat/*"`:      "only a git push has a branch",
		`command = "git push"; branch = "feat/*"`:           "",
		`command = "git"; branch = "feat/*"`:                "",
		`command = "gh pr"`:                                 "",
		`command = "kubectl * pod"`:                         "",
		`command = "mytool"`:                                "",
		`command = "git branch"`:                            "",
		`command = "rm"`:                                    "",
		`host = "github.com"`:                               "",
		`host = "fd00::1"`:                                  "",
		`rule = "push"; expires = 2020-01-01`:               "",
	} {
		s := newMachine(t, user, "[[exception]]\nbranch = 'fix'\n[[exception]]\n"+strings.ReplaceAll(written, "; ", "\n")).load()
		require.Empty(t, s.Problems, written)
		assert.True(t, s.Excepted(pushTo("fix")), written)
		if futile := s.Futile(t.Context()); why == "" {
			assert.Empty(t, futile, written)
		} else if assert.Len(t, futile, 1, written) {
			assert.Contains(t, futile[0], "config.toml:3: the exception can never match")
			assert.Contains(t, futile[0], why)
		}
	}
	untrusted := newMachine(t, project, "[[exception]]\nrule = 'hum'", "repo/.sayso/hum.rego", rego)
	assert.Empty(t, untrusted.load().Futile(t.Context()), "the rule is in Rego that is not yet loaded")
}

func TestTheNewerKeysAreChecked(t *testing.T) {
	for written, problem := range map[string]string{
		"project = '~/shop'":                "needs a rule, command",
		"identity = { context = '' }":       "needs a rule, command",
		"rule = 'push'\noptions = []":       "need a command",
		"command = 'gh'\noptions = ['v']":   "start with a dash",
		"rule = 'push'\ncommand = ' '":      "blank",
		"rule = 'push'\nproject = '['":      "invalid pattern",
		"rule = 'push'\nexpires = 'Friday'": "config.toml:3: expires must be a date",
		"rule = 'push'\nexpires = 10:00:00": "expires must be a date",
		"identity = { namespase = 'dev' }":  "the nearest is namespace",
	} {
		assert.ErrorContains(t, errors.Join(newMachine(t, user, "[[exception]]\n"+written).load().Problems...), problem, written)
	}
}

func TestAppendKeepsTheFileAsItWasSaved(t *testing.T) {
	const odd = `/srv/a "b" \ [c]*{d} ü`
	tables := settings.ExceptionText([]ledger.Exception{{Rule: "write-outside", Path: odd}})
	outside := func(path string) finding.Finding {
		return with(writeTo(path), func(f *finding.Finding) { f.ID = "write-outside" })
	}
	for _, saved := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, end := range []string{"\n", "\r\n"} {
			encode := func(text string) string {
				encoded, err := saved.NewEncoder().String(strings.ReplaceAll(text, "\n", end))
				require.NoError(t, err)
				return encoded
			}
			const before = "# Mine.\n[paths] # é\nprotected = ['a']"
			m := newMachine(t, "dotfiles/sayso.toml", encode(before), "home/.config/sayso/README", "")
			require.NoError(t, os.Symlink(m.path("dotfiles/sayso.toml"), m.path("home/.config/sayso/Config.toml")))
			for _, isNew := range []bool{true, false} {
				added, err := settings.Append(settings.UserFile(m.path("home")), tables)
				require.NoError(t, err)
				assert.Equal(t, isNew, added)
			}
			after, err := os.ReadFile(m.path("dotfiles/sayso.toml"))
			require.NoError(t, err)
			assert.Equal(t, encode(before+"\n\n"+tables), string(after))
			assert.True(t, m.load().Excepted(outside(odd)))
			assert.False(t, m.load().Excepted(outside(strings.Replace(odd, "*", "x", 1))))
		}
	}
}

func TestAppendLeavesAFileThatItWouldBreak(t *testing.T) {
	for before, problem := range map[string]string{
		"exception = [{ branch = 'fix' }]": "config.toml:3",
		"observe = ":                       "config.toml:1",
		strings.Repeat("#", 64<<10-10):     "over 64 KB",
	} {
		m := newMachine(t, user, before)
		_, err := settings.Append(m.path(user), "[[exception]]\nrule = 'push'\n")
		require.ErrorContains(t, err, problem)
		after, _ := os.ReadFile(m.path(user))
		assert.Equal(t, before, string(after))
	}
}

func TestAnExceptionIsNotWrittenWhereItWouldBeIgnored(t *testing.T) {
	write := []ledger.Exception{{Rule: "write-protected", Path: "/srv/app/a"}}
	require.NoError(t, newMachine(t, system, "delegate = true").load().MayExcept(write))
	require.ErrorContains(t, newMachine(t, system, "").load().MayExcept(write), "only tightening")
	require.ErrorContains(t, newMachine(t, system, "delegate = true\npaths.protected = ['/srv/app']").load().MayExcept(write), "protect /srv/app/a")
	require.ErrorContains(t, newMachine(t, system, "delegate = true", "system/hum.rego", rego).load().MayExcept([]ledger.Exception{{Rule: "hum"}}), "system's rule")
}
