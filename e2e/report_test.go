//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/authorize"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/jev"
	"github.com/sayso-guard/sayso/rules"
)

const markup = `git push origin '</code><img src=x onerror="document.title=1"><script>document.title=2</script>'`

// TestReportInChromium keeps its screenshot if SAYSO_E2E_SCREENSHOT names a file.
func TestReportInChromium(t *testing.T) {
	browser, err := exec.LookPath("chromium")
	require.NoError(t, err, "this test needs Chromium on PATH")
	w := newWorld(t)
	makeUpLedger(t, ledger.In(paths.State(w.home)))
	w.sayso("report")

	screenshot := cmp.Or(os.Getenv("SAYSO_E2E_SCREENSHOT"), w.path("report.png"))
	args := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--user-data-dir=" + w.path("~/chromium"), "--enable-logging=stderr", "--window-size=1100,1900", "--screenshot=" + screenshot, "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root otherwise
	}
	output := w.run(browser, append(args, "file://"+w.path("sayso-report.html"))...)

	for _, part := range []string{"<title>sayso report</title>", "Noisiest rules", "pass from 0.85", "&lt;script&gt;document.title=2"} {
		assert.Contains(t, output, part)
	}
	assert.NotRegexp(t, "<script|<img|:CONSOLE", output, "nothing ran, and nothing was fetched or refused")
	assert.FileExists(t, screenshot)
}

// makeUpLedger writes two weeks of invented calls.
func makeUpLedger(t *testing.T, l ledger.Ledger) {
	random := rand.New(rand.NewPCG(1, 1))
	risky := []struct{ text, rule, reason string }{
		{"git push origin fix/cart-total", "git-push", "This pushes to a remote."},
		{"git checkout -- src/cart.ts", "git-discard", "This discards uncommitted work."},
		{"cat .env", "show-secret", "This shows a secret."},
	}
	const calls = 2000
	for i := range calls {
		age := time.Duration(float64(calls-i) * float64(calls-i) / calls / calls * 14 * 24 * float64(time.Hour))
		row := ledger.Row{Kind: ledger.Call, Time: time.Now().Add(-age), Host: "claude", Text: "npm test", Decision: "pass"}
		if last := i == calls-1; last || random.IntN(15) == 0 {
			call := risky[min(random.IntN(4), random.IntN(3))]
			view := authorize.View{P: float64(100-min(random.IntN(100), random.IntN(100), random.IntN(150))) / 100, Relation: authorize.Requested}
			if last {
				call.text, view.P = markup, 0.1
			}
			row.Text, row.Level, row.CallID = call.text, rules.Broad, fmt.Sprint(i)
			row.Decision, row.Cause = string(authorize.DefaultBands.Outcome(view)), authorize.DefaultBands.Explain(view)
			row.Findings = []ledger.Finding{{Rule: call.rule, Level: rules.Broad, Reason: call.reason}}
			row.Jev = &ledger.Exchange{P: &view.P, Millis: 250, Reply: &jev.Reply{Usage: jev.Usage{Cost: 0.00004}}}
		}
		_, err := l.Append(row)
		require.NoError(t, err)
	}
}
