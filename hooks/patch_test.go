package hooks_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
)

type actions = []call.Action

var patches = map[string]actions{
	"*** Add File: a b\n+one\n+*** Delete File: x\n":    {call.Write{Path: "a b", Content: "one\n*** Delete File: x\n"}},
	"*** Delete File: a\r\n  *** Delete File:b \r\n":    {call.Delete{Path: "a"}, call.Delete{Path: "b"}},
	"*** Update File: a\n*** Move to: b\n":              {call.Edit{Path: "a"}, call.Move{From: "a", To: "b"}},
	"*** Update File: a\n@@\n+appended\n":               {call.Edit{Path: "a"}},
	"*** Update File: a\n@@ func f\n-x\n+y\n":           {call.Edit{Path: "a"}},
	"*** Update File: a\n@@\n-x\n+y\n*** End of File\n": {call.Edit{Path: "a"}},
	"*** Update File: a\n keep\n\n-x\n+y\n@@\n-z\n": {call.Edit{Path: "a", Replacements: []call.Replacement{
		{Old: "keep\n\nx\n", New: "keep\n\ny\n"}, {Old: "z\n"},
	}}},
}

func TestPatchActions(t *testing.T) {
	for body, want := range patches {
		got, err := hooks.PatchActions("*** Begin Patch\n" + body + "*** End Patch\n")
		require.NoError(t, err, body)
		assert.Equal(t, want, got, body)
	}
}

func TestBadPatches(t *testing.T) {
	for text, cause := range map[string]string{"": "names no file", "*** Move to: b": "names no file", "*** Add File: ": "without a path"} {
		_, err := hooks.PatchActions(text)
		assert.ErrorContains(t, err, cause)
	}
}

func FuzzPatchActions(f *testing.F) {
	for body := range patches {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, text string) {
		// Whatever comes before it, no file is lost.
		if got, err := hooks.PatchActions(text + "\n*** Delete File: last\n"); err == nil {
			assert.Equal(t, call.Delete{Path: "last"}, got[len(got)-1])
		}
	})
}
