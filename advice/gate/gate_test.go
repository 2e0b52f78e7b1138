package gate_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/advice/advisor/advisortest"
	"github.com/sayso-guard/sayso/advice/gate"
)

func TestMaterialIsJudgedWholeOrNotAtAll(t *testing.T) {
	a, server := advisortest.Start(t)
	lenient := gate.Gate{Criteria: "fine", Threshold: gate.DefaultThreshold, FailOpen: true}
	largest, err := gate.Read(strings.NewReader(strings.Repeat("x", gate.MaxBytes)))
	require.NoError(t, err)
	_, err = lenient.Judge(t.Context(), a, largest)
	require.NoError(t, err)
	assert.Len(t, server.Requests()[0].State.Get("material").Str, gate.MaxBytes)

	_, err = gate.Read(strings.NewReader(largest + "x"))
	require.ErrorIs(t, err, gate.ErrTooLarge)
	_, err = lenient.Judge(t.Context(), a, largest+largest)
	require.ErrorIs(t, err, gate.ErrTooLarge, "the server's own refusal")

	repository := t.TempDir()
	require.NoError(t, exec.Command("git", "init", "--quiet", repository).Run())
	require.NoError(t, os.WriteFile(filepath.Join(repository, "big"), []byte(strings.Repeat(largest, 20)), 0o600))
	_, err = gate.Diff(t.Context(), repository, "")
	require.ErrorIs(t, err, gate.ErrTooLarge)
}

func TestDiffShowsLinksWithoutFollowingThem(t *testing.T) {
	repository, outside := t.TempDir(), t.TempDir()
	require.NoError(t, exec.Command("git", "init", "--quiet", repository).Run())
	require.NoError(t, exec.Command("git", "init", "--quiet", filepath.Join(repository, "inner")).Run())
	require.NoError(t, os.WriteFile(filepath.Join(outside, "null"), []byte("private"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(repository, "-"), nil, 0o600))
	for name, target := range map[string]string{"folder": outside, "file": filepath.Join(outside, "null"), "broken": "nowhere"} {
		require.NoError(t, os.Symlink(target, filepath.Join(repository, name)))
	}

	diff, err := gate.Diff(t.Context(), repository, "")

	require.NoError(t, err)
	assert.Regexp(t, `(?s)/-.*broken.*nowhere.*file.*folder.*inner`, diff)
	assert.NotContains(t, diff, "private")
}

func TestRead(t *testing.T) {
	for _, saved := range []string{"a\n", "\ufeffa\r\n", "\xff\xfea\x00\r\x00\n\x00"} {
		text, err := gate.Read(strings.NewReader(saved))
		require.NoError(t, err)
		assert.Equal(t, "a\n", text)
	}
	_, err := gate.Read(strings.NewReader("\x7fELF\x00"))
	require.ErrorContains(t, err, "not text")
}
