package cli_test

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/authorize"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/internal/cli"
	"github.com/sayso-guard/sayso/jev"
	"github.com/sayso-guard/sayso/rules"
)

func add(t testing.TB, state string, row ledger.Row) string {
	row.Kind = ledger.Call
	id, err := ledger.In(state).Append(row)
	require.NoError(t, err)
	return id
}

func TestFollow(t *testing.T) {
	state := t.TempDir()
	add(t, state, ledger.Row{Text: "earlier", Decision: "deny", Time: time.Now().Add(-time.Second)})
	ctx, cancel := context.WithCancel(t.Context())
	reader, writer := io.Pipe()
	go func() {
		writer.CloseWithError(cli.Log{State: state, Filter: cli.Filter{Decision: "deny"}, Out: writer}.Follow(ctx))
	}()
	lines := bufio.NewScanner(reader)
	require.True(t, lines.Scan())
	assert.Contains(t, lines.Text(), "earlier")

	add(t, state, ledger.Row{Text: "filtered out", Decision: "pass"})
	add(t, state, ledger.Row{Text: "later", Decision: "deny"})
	require.True(t, lines.Scan())
	assert.Contains(t, lines.Text(), "later")

	cancel()
	assert.False(t, lines.Scan())
	require.NoError(t, lines.Err())
}

func TestReportPutsEachCallInItsPlace(t *testing.T) {
	state, noon := t.TempDir(), time.Date(2026, 1, 5, 12, 0, 0, 0, time.Local)
	for days, p := range []float64{1, 0.85, 0.84, 0.55, 0.54} {
		decision := authorize.DefaultBands.Outcome(authorize.View{P: p, Relation: authorize.Requested})
		add(t, state, ledger.Row{
			Time: noon.AddDate(0, 0, days), Level: rules.Broad, Decision: string(decision),
			Jev: &ledger.Exchange{P: &p, Reply: &jev.Reply{}},
		})
	}
	var page strings.Builder
	require.NoError(t, cli.WriteReport(&page, state, time.Time{}, authorize.DefaultBands))
	for _, title := range []string{
		"0.95: 1 authorized", "0.85: 1 authorized", "0.80: 1 ask", "0.55: 1 ask", "0.50: 1 deny", "5 Jan: 1 authorized", "9 Jan: 1 deny",
	} {
		assert.Contains(t, page.String(), title)
	}
}

func FuzzTextStaysText(f *testing.F) {
	f.Add("\x1b]0;x\a\r\u009b2J\u202e\U000e0041\x7f")
	f.Add("</code><script>alert(1)</script>\n2027-01-01 00:00:00 forged")
	f.Fuzz(func(t *testing.T, text string) {
		state := t.TempDir()
		shown, err := json.Marshal(text)
		require.NoError(t, err)
		id := add(t, state, ledger.Row{
			Decision: "deny", Level: rules.Broad, Text: text, Cause: text, Host: text, Tool: text, Dir: text, Conversation: text,
			Findings: []ledger.Finding{{Rule: text, Level: rules.Broad, Reason: text, Part: text, Target: text}},
			Jev:      &ledger.Exchange{Shown: shown, Reply: &jev.Reply{Model: text}},
		})

		var list, lines, why, page strings.Builder
		_, err = cli.Log{State: state, Out: &list}.Print()
		require.NoError(t, err)
		_, err = cli.Log{State: state, Out: &lines, JSON: true}.Print()
		require.NoError(t, err)
		explanation, err := cli.Why(state, id)
		require.NoError(t, err)
		require.NoError(t, explanation.Write(&why))
		require.NoError(t, cli.WriteReport(&page, state, time.Time{}, authorize.DefaultBands))

		require.Equal(t, 1, strings.Count(list.String(), "\n"))
		require.True(t, json.Valid([]byte(lines.String())))
		require.NotContains(t, page.String(), "<script")
		for _, r := range list.String() + lines.String() + why.String() + page.String() {
			require.True(t, unicode.IsGraphic(r) || r == '\n' || r == '\t', "%q", r)
		}
	})
}

func TestReportTellsWhatRanFromWhatWasStopped(t *testing.T) {
	state := t.TempDir()
	risky := func(text, decision, code string) ledger.Row {
		return ledger.Row{Text: text, Decision: decision, Code: code, Level: rules.Broad, Findings: []ledger.Finding{{Rule: "push", Level: rules.Broad, Part: "git push"}}}
	}
	for range 60 {
		add(t, state, risky("echo "+strings.Repeat("a ", 400)+"; git push; echo "+strings.Repeat("b ", 400), "deny", ""))
	}
	add(t, state, risky("first try", "deny", "bcdfgh"))
	add(t, state, risky("second try", "pass", "bcdfgh"))
	var page strings.Builder
	require.NoError(t, cli.WriteReport(&page, state, time.Time{}, authorize.DefaultBands))
	_, calls, _ := strings.Cut(page.String(), "<h2>Risky calls that ran")
	ran, stops, _ := strings.Cut(calls, "<h2>Stops")
	assert.Contains(t, ran, "second try")
	assert.NotContains(t, ran, "first try")
	assert.Regexp(t, `denied, then you allowed it.*\n.*\n.*first try`, stops)
	assert.Contains(t, stops, "The latest 50 of 61")
	assert.Equal(t, 50, strings.Count(stops, "<code>git push</code>"))
	assert.Equal(t, 50, strings.Count(stops, "Rule <code>push</code>"))
}

func TestARowFromAWrongClockIsNotTheLatest(t *testing.T) {
	state := t.TempDir()
	add(t, state, ledger.Row{Text: "misdated", Decision: "deny", Time: time.Now().AddDate(3, 0, 0)})
	add(t, state, ledger.Row{Text: "just now", Decision: "deny"})
	latest, err := cli.Why(state, "")
	require.NoError(t, err)
	assert.Equal(t, "just now", latest.Text)
}

func TestARowFromAWrongClockDoesNotStretchTheReport(t *testing.T) {
	for _, years := range []int{3, 300} {
		state, ahead := t.TempDir(), time.Now().AddDate(years, 0, 0)
		add(t, state, ledger.Row{Text: "misdated", Decision: "deny", Time: ahead})
		add(t, state, ledger.Row{Text: "just now", Decision: "deny"})
		var page strings.Builder
		require.NoError(t, cli.WriteReport(&page, state, time.Time{}, authorize.DefaultBands))
		assert.Contains(t, page.String(), "misdated")
		assert.NotContains(t, page.String(), ahead.Format("Jan 2006"))
		assert.Less(t, strings.Count(page.String(), `class="bar"`), 50)
	}
}
