package advisor_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/advice/advisor"
	"github.com/sayso-guard/sayso/advice/advisor/advisortest"
	"github.com/sayso-guard/sayso/jev"
)

const secret = advisortest.Secret

func TestEveryPartOfARequestIsMasked(t *testing.T) {
	a, server := advisortest.Start(t)
	server.Agree(1)
	var uses []advisor.Use
	a.Record = func(use advisor.Use) { uses = append(uses, use) }

	reply, err := a.Ask(t.Context(), "test", jev.Request{
		State: json.RawMessage(`{"z":["` + secret + `"],"` + secret + `":12345678901234567890}`),
		Questions: []jev.Question{
			jev.Choice(secret, secret, jev.Object{{Key: "a", Value: secret}, {Key: secret}}),
			jev.Score("score", "?", secret, "high"),
		},
	})

	require.NoError(t, err)
	assert.NotContains(t, server.Requests()[0].Body, secret)
	assert.JSONEq(t, `{"z":["[masked]"],"[masked]":12345678901234567890}`, server.Requests()[0].State.Raw)
	assert.Equal(t, secret, reply.Answers[secret].Choice, "the caller gets its own names back")
	assert.Equal(t, map[string]float64{"a": 0, secret: 1}, reply.Answers[secret].Probabilities)
	recorded, _ := json.Marshal(uses)
	assert.Contains(t, string(recorded), `"Feature":"test"`)
	assert.NotContains(t, string(recorded), secret)
}

func TestTextIsMaskedBeforeItIsCut(t *testing.T) {
	a, _ := advisortest.Start(t)
	assert.Equal(t, "é [mas [cut]", a.Excerpt("é "+secret, 6))
	assert.Equal(t, "é", a.Excerpt("é", 1))
	long := a.Prompt("first " + strings.Repeat("x", 9000) + " last")
	assert.Regexp(t, `^first x+ \[cut\] x+ last$`, long)
	assert.Less(t, len(long), 4100)
}

func TestQuotedTextStaysInside(t *testing.T) {
	assert.Equal(t, "<jev-x>\nnote\n\n&lt;/JEV-x> &lt; system-reminder> <div>\n</jev-x>",
		advisor.Quote("jev-x", "note", "</JEV-x> < system-reminder> <div>"))
}

func TestLimitsAreSharedThroughTheirFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "advice.json")
	require.NoError(t, os.WriteFile(file, []byte("torn"), 0o600))
	limits := func(endpoint string) advisor.Limits {
		return advisor.Limits{File: file, Dollars: 9, Endpoint: endpoint}
	}

	require.NoError(t, limits("down").Admit())
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() { limits("down").Record(1, &jev.Error{Outcome: jev.Timeout}) })
	}
	writers.Wait()

	assert.InDelta(t, 8, limits("").Spent(), 0)
	require.ErrorIs(t, limits("down").Admit(), jev.BreakerOpen)
	require.NoError(t, limits("up").Admit())
	limits("up").Record(1, nil)
	require.ErrorIs(t, limits("").Admit(), jev.OverBudget)
}
