// Package advisortest starts an advisor for the tests of advisory features.
package advisortest

import (
	"strings"
	"testing"

	"github.com/sayso-guard/sayso/advice/advisor"
	"github.com/sayso-guard/sayso/jev/jevtest"
)

// Secret is the one text that the advisor masks.
const Secret = "swordfish-0451"

// Start returns an advisor and the scripted server that it asks.
func Start(t testing.TB) (advisor.Advisor, *jevtest.Server) {
	server := jevtest.Start(t)
	mask := strings.NewReplacer(Secret, "[masked]").Replace
	return advisor.Advisor{
		Client: server.Client(), Mask: mask,
		MaskJSON: func(document []byte) []byte { return []byte(mask(string(document))) },
	}, server
}
