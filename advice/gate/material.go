package gate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/sayso-guard/sayso/internal/git"
	"github.com/sayso-guard/sayso/internal/textfile"
)

// File returns the text of a file.
func File(path string) (string, error) {
	file, _, err := textfile.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return Read(file)
}

// Read returns all the text of a stream, or an error: never a part.
func Read(reader io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(reader, MaxBytes+1))
	if err != nil {
		return "", err
	}
	if len(data) > MaxBytes {
		return "", ErrTooLarge
	}
	text, err := textfile.Decode(data)
	switch {
	case err != nil:
		return "", err
	case strings.ContainsRune(text, 0):
		return "", errors.New("the input is not text")
	case strings.TrimSpace(text) == "":
		return "", errors.New("the input is empty, so there is nothing to judge")
	}
	return strings.ReplaceAll(text, "\r\n", "\n"), nil
}

// Diff returns every uncommitted change in the repository around a folder, and with a base, the
// branch's commits too. git gets the process's environment, so the user's own settings and ignore rules apply.
func Diff(ctx context.Context, folder, base string) (string, error) {
	switch diff, err := (git.Repository{Dir: folder, Environ: os.Environ()}).Diff(ctx, base, MaxBytes); {
	case errors.Is(err, git.ErrTooLarge):
		return "", ErrTooLarge
	case err != nil:
		return "", fmt.Errorf("git: %w", err)
	case diff == "" && base == "":
		return "", errors.New("there are no uncommitted changes to judge; for a branch's commits, give --base, as in --base origin/main")
	case diff == "":
		return "", fmt.Errorf("nothing has changed since %q, so there is nothing to judge", base)
	default:
		return diff, nil
	}
}
