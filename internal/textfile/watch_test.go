package textfile_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/internal/textfile"
)

func TestEveryKindOfChangeIsSeen(t *testing.T) {
	for name, change := range map[string]func(dir string) error{
		"rewritten at the same size": func(dir string) error { return os.WriteFile(filepath.Join(dir, "old"), []byte("b"), 0o600) },
		"removed":                    func(dir string) error { return os.Remove(filepath.Join(dir, "old")) },
		"made read-only":             func(dir string) error { return os.Chmod(filepath.Join(dir, "old"), 0o400) },
		"made":                       func(dir string) error { return os.WriteFile(filepath.Join(dir, "new"), nil, 0o600) },
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			old := filepath.Join(dir, "old")
			require.NoError(t, os.WriteFile(old, []byte("a"), 0o600))
			require.NoError(t, os.Chtimes(old, time.Time{}, time.Now().Add(-time.Hour)))
			var files textfile.Watcher
			data, err := files.Read(old, 10)
			require.NoError(t, err)
			assert.Equal(t, "a", string(data))
			_, err = files.Read(filepath.Join(dir, "new"), 10)
			require.ErrorIs(t, err, os.ErrNotExist)
			assert.True(t, files.Exists(dir))
			assert.False(t, files.Changed())

			require.NoError(t, change(dir))
			assert.True(t, files.Changed())
		})
	}
}

func TestAFileFromThisTickOfTheClockMayStillChangeUnseen(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, nil, 0o600))
	require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Truncate(time.Second).Add(time.Second)))
	var files textfile.Watcher
	_, err := files.Stat(path)
	require.NoError(t, err)
	assert.True(t, files.Changed())
}
