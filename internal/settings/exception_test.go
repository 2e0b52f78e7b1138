package settings_test

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/value"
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
		`path = "~/data/new/*.csv"`: {findings{writeTo(m.path("disk/data/new/a.csv"))}, findings{writeTo(m.path("disk/data/new/a.db"))}},
		"rule = 'hum'\nhost = 'a'":  {findings{sendTo("a")}, findings{sendTo("b")}},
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
