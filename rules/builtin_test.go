package rules_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/rules"
)

func TestEveryBuiltinRuleIsDescribed(t *testing.T) {
	all, err := rules.Builtin().All()
	require.NoError(t, err)
	assert.NotEmpty(t, all)
}

func TestAnEffectOfWhichNothingIsProvedIsLevel1(t *testing.T) {
	result, err := rules.Builtin().Evaluate(t.Context(), "hum", map[string]any{"kind": "hum"})
	require.NoError(t, err)
	assert.Empty(t, result.Met)
	assert.Equal(t, rules.Work, result.Level())
}
