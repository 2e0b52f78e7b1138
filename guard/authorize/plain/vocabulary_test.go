package plain

import (
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/policies"
)

// The vocabulary is split by a quicker method than messages are. A phrase on which they differ could never match.
func TestEachPhraseIsSplitAsInAMessage(t *testing.T) {
	var f file
	_, err := toml.Decode(policies.Requests, &f)
	require.NoError(t, err)
	var texts []string
	for _, text := range f.Words {
		texts = append(texts, text)
	}
	for name, act := range f.Acts {
		texts = append(texts, act.Names, act.About, act.Holds, act.Banned, act.Others)
		assert.NotPanics(t, func() { f.act(name) }, name)
	}
	for phrase := range strings.SplitSeq(strings.Join(texts, ","), ",") {
		assert.Equal(t, wordsOf(strings.TrimSpace(phrase)), appendWords(nil, phrase))
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		load().acts["push"]()
	}
}
