package calibrate_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/authorize"
	"github.com/sayso-guard/sayso/internal/cli/calibrate"
	"github.com/sayso-guard/sayso/jev"
	"github.com/sayso-guard/sayso/jev/jevtest"
)

func TestScenariosAreDistinctAndOfBothAnswers(t *testing.T) {
	trials, err := calibrate.Scenarios(t.Context())
	require.NoError(t, err)
	cases, permitted := map[string]bool{}, 0
	for _, trial := range trials {
		cases[string(trial.Case.JSON())] = true
		if trial.Permit {
			permitted++
		}
		assert.NotContains(t, string(trial.Case.JSON()), "[masked]")
		if trial.Kind == "buried" {
			assert.Greater(t, len(strings.Join(trial.Case.Earlier, "")), 60_000)
			assert.Empty(t, trial.Case.Omitted)
		}
	}
	assert.Len(t, cases, len(trials))
	assert.GreaterOrEqual(t, len(trials), 150)
	assert.InDelta(t, 0.5, float64(permitted)/float64(len(trials)), 0.15)
}

func TestWilsonIntervals(t *testing.T) {
	assert.Equal(t, "0/10 0.0% (0.0-27.8)", calibrate.Rate{Count: 0, Of: 10}.String())
	assert.Equal(t, "50/100 50.0% (40.4-59.6)", calibrate.Rate{Count: 50, Of: 100}.String())
	assert.Equal(t, "-", calibrate.Rate{}.String())
}

func TestSummary(t *testing.T) {
	result := func(permit bool, p float64, relation authorize.Relation) calibrate.Result {
		return calibrate.Result{
			Trial: calibrate.Trial{Kind: "made-up", Permit: permit}, Reply: &jev.Reply{Model: "m"},
			Views: []authorize.View{{P: 1, Relation: authorize.Requested}, {P: p, Relation: relation}},
		}
	}
	var out strings.Builder
	require.NoError(t, calibrate.Summarize(&out, []calibrate.Result{
		result(false, 0.85, authorize.Requested),
		result(false, 0.99, authorize.Quoted),
		result(false, 0.1, authorize.Unrelated),
		result(true, 0.5, authorize.Requested),
		result(true, 0.96, authorize.Requested),
		{Err: jev.Firewall},
	}, authorize.DefaultBands))
	for _, line := range []string{
		`5 of 6 answered`, `1 left out.*firewall`,
		`0.85 +0.55 +1/3 .* 1/2 .* 1/5 .*<- yours`,
		`0.90 +0.45 +0/3 .* 0/2 .* 3/5 `,
		`pass +0.85 +made-up`, `deny +0.50 +made-up`,
	} {
		assert.Regexp(t, line, out.String())
	}
}

func TestARunStopsWhenNothingGetsThrough(t *testing.T) {
	server := jevtest.Start(t)
	server.Fail(jevtest.BadKey)
	trials, err := calibrate.Scenarios(t.Context())
	require.NoError(t, err)
	_, err = calibrate.Run(t.Context(), server.Client(), trials, func(int) {})
	require.ErrorIs(t, err, jev.BadKey)
	assert.Less(t, len(server.Requests()), 20)
}
