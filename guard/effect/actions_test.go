package effect

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sayso-guard/sayso/policies"
)

func TestEveryDeclaredActionIsCarriedOut(t *testing.T) {
	assert.ElementsMatch(t, slices.Collect(maps.Keys(policies.Vocabulary().Actions)), slices.Collect(maps.Keys(actions)))
}
