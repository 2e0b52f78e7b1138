package effect

import (
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// GNU's sed, in its sandbox, refuses exactly the scripts that read, write or run something.
func TestSedAgreesThatAScriptOnlyEdits(t *testing.T) {
	if exec.CommandContext(t.Context(), "sed", "--sandbox", "p").Run() != nil {
		t.Skip("needs GNU sed")
	}
	pieces := []string{
		"s/a/b/", "s|[|]|w|", "s/", "/", "/w/", `\,e,`, "[", "]", "[[:alpha:]]", `\`, "\n", ";", " ", "1", "$", ",", "!",
		"{", "}", "p", "g", "a ", "a\\\n", ":l", "bl", "#", "y/a/b/", "w f", "r f", "e",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for compared := 0; compared < 400; {
		var text strings.Builder
		for range 2 + random.IntN(6) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		script := parseSed(text.String())
		if script.invalid || script.runsInput || len(script.reads)+len(script.writes)+len(script.commands) > 0 ||
			!strings.ContainsAny(text.String(), "wre") {
			continue
		}
		compared++
		sed := exec.CommandContext(t.Context(), "sed", "--sandbox", "-n", "-e", text.String())
		sed.Env = []string{"LC_ALL=C"}
		complaint, _ := sed.CombinedOutput()
		assert.NotContains(t, string(complaint), "sandbox", "%q", text.String())
	}
}
