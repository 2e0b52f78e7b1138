package turn_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/advice/advisor/advisortest"
	"github.com/sayso-guard/sayso/advice/turn"
	"github.com/sayso-guard/sayso/jev"
	"github.com/sayso-guard/sayso/jev/jevtest"
)

func project(t *testing.T) string {
	root := t.TempDir()
	for _, name := range []string{"package.json", "README.md"} {
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte("x"), 0o600))
	}
	return root
}

func nameOf(read *turn.Read) string {
	if read == nil {
		return ""
	}
	return filepath.Base(read.Path)
}

func TestCodeDecidesPlainRequests(t *testing.T) {
	a, server := advisortest.Start(t)
	root := project(t)
	for request, want := range map[string]string{
		"Which dependencies does this use?":          "package.json",
		"这个项目用什么框架":                                  "package.json",
		"What does the README say?":                  "README.md",
		"README" + strings.Repeat("?", 234):          "README.md",
		"README" + strings.Repeat("?", 235):          "",
		"Don't open the README":                      "",
		"不要看 README":                                 "",
		"Install the dependencies":                   "",
		"Show docs/README.md":                        "",
		"Show the README; then stop":                 "",
		"Compare the README and package.json":        "",
		"Only read both the README and package.json": "",
		"What is this?":                              "",
	} {
		read, err := turn.SelectRead(t.Context(), a, request, root)
		require.NoError(t, err)
		assert.Equal(t, want, nameOf(read), request)
	}
	assert.Empty(t, server.Requests())
}

func TestOnlySmallRegularFilesAreRead(t *testing.T) {
	a, _ := advisortest.Start(t)
	root := t.TempDir()
	require.NoError(t, os.Symlink(filepath.Join(project(t), "README.md"), filepath.Join(root, "README.md")))
	require.NoError(t, os.WriteFile(filepath.Join(root, "package.json"), make([]byte, 256<<10+1), 0o600))
	for _, request := range []string{"Show the README", "Show package.json"} {
		read, err := turn.SelectRead(t.Context(), a, request, root)
		require.NoError(t, err)
		assert.Nil(t, read)
	}
}

func TestJevMustBeCertain(t *testing.T) {
	answer := func(confidence, p, rest string) jevtest.Answer {
		return jevtest.Raw(`{"type":"choice","choice":"project_readme","confidence":` + confidence +
			`,"probabilities":{"none":` + rest + `,"repo_status":0,"project_manifest":0,"project_readme":` + p + `}}`)
	}
	for _, c := range []struct {
		answer jevtest.Answer
		want   string
		fault  error
	}{
		{answer("0.9", "0.9", "0.1"), "README.md", nil},
		{answer("0.89", "0.9", "0.1"), "", nil},
		{answer("0.9", "0.89", "0.11"), "", nil},
		{answer("0.9", "0.9", "0.2"), "", jev.BadReply},
		{jevtest.Choose("repo_status", 1), "", nil},
		{jevtest.Missing, "", jev.BadReply},
	} {
		a, server := advisortest.Start(t)
		server.Answer("read", c.answer)
		read, err := turn.SelectRead(t.Context(), a, "Use the README rather than package.json", project(t))
		require.ErrorIs(t, err, c.fault)
		assert.Equal(t, c.want, nameOf(read))
	}
}
