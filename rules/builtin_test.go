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

func TestEffectsThatDifferOnlyInAFieldThatIsReadGetTheirOwnResults(t *testing.T) {
	level := func(path map[string]any) rules.Level {
		result, err := rules.Builtin().Evaluate(t.Context(), "read", map[string]any{"kind": "read", "path": path})
		require.NoError(t, err)
		defer clear(result.Marks) // a caller may change what it was given
		return result.Level()
	}
	for range 2 {
		assert.Equal(t, rules.Read, level(map[string]any{"resolved": "/a", "is": map[string]any{}}))
		assert.Equal(t, rules.Read, level(map[string]any{"resolved": "/b", "is": map[string]any{"secret": false}}))
		assert.Equal(t, rules.Work, level(map[string]any{"resolved": "/a", "is": map[string]any{"secret": true}}))
		assert.Equal(t, rules.Work, level(map[string]any{"resolved": "/a", "is": map[string]bool{"secret": true}}))
		assert.Equal(t, rules.Read, level(map[string]any{"resolved": "/a", "is": map[string]bool{"secret": false}}))
		assert.Equal(t, rules.Broad, level(map[string]any{"resolved": "/a", "truncated": true}))
	}
}
