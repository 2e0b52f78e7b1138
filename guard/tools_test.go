package guard_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAToolsArgumentsAreReadWholeOrNotTrusted(t *testing.T) {
	d := newDesk(t)
	judge := func(arguments string) string {
		return summary(d.inspectCall(d.call(tool("sheets", "get_rows", arguments))))
	}
	nested := func(depth int) string {
		return strings.Repeat(`{"a":`, depth) + `"~/.netrc"` + strings.Repeat("}", depth)
	}
	assert.Equal(t, "2 unknown-program-sensitive-path", judge(nested(30)))
	assert.Equal(t, "2 unreadable", judge(nested(40)))

	var cells strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&cells, `"cell %d": "text %d",`, i, i)
	}
	assert.Equal(t, "1", judge("{"+cells.String()+`"last": ""}`))
	assert.Equal(t, "2 unknown-program-sensitive-path", judge("{"+cells.String()+`"last": "~/.netrc"}`))
}

func TestAToolOfWhichNothingIsKnownIsNotLevel0(t *testing.T) {
	d := newDesk(t)
	for _, arguments := range []string{"", "null", "[]", `"text"`, `{"command": 1}`, `{"command": [[]], "args": {}}`} {
		assert.Equal(t, "1", summary(d.inspectCall(d.call(tool("a", "frobnicate", arguments)))), arguments)
	}
}
