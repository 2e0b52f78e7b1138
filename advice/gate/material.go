package gate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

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

// Diff returns every uncommitted change in the repository around a folder:
// staged, unstaged, and untracked files that are not ignored.
func Diff(ctx context.Context, folder string) (string, error) {
	root, err := git(ctx, folder, "rev-parse", "--show-toplevel")
	if err != nil {
		return "", err
	}
	root = strings.TrimSuffix(root, "\n")
	base, err := git(ctx, root, "rev-parse", "--verify", "--quiet", "HEAD")
	if err != nil { // no commit yet: compare with the empty tree
		if base, err = git(ctx, root, "hash-object", "-t", "tree", "--stdin"); err != nil {
			return "", err
		}
	}
	base = strings.TrimSpace(base)
	diff, err := gitDiff(ctx, root, base, "--")
	if err == nil && diff == "" { // a staged change may have been undone in the file alone
		diff, err = gitDiff(ctx, root, "--cached", base, "--")
	}
	if err != nil {
		return "", err
	}
	untracked, err := git(ctx, root, "ls-files", "--others", "--exclude-standard", "-z")
	if err != nil {
		return "", err
	}
	for name := range strings.FieldsFuncSeq(untracked, func(r rune) bool { return r == 0 }) {
		added, err := untrackedDiff(ctx, root, name)
		if err != nil {
			return "", err
		}
		if diff += added; len(diff) > MaxBytes {
			return "", ErrTooLarge
		}
	}
	if diff == "" {
		return "The git diff is empty: nothing was changed.", nil
	}
	return diff, nil
}

func untrackedDiff(ctx context.Context, root, name string) (string, error) {
	if strings.HasSuffix(name, "/") {
		return fmt.Sprintf("new nested repository %q\n", name), nil
	}
	// git would follow a link to a folder.
	if target, err := os.Readlink(filepath.Join(root, name)); err == nil {
		return fmt.Sprintf("new symbolic link %q to %q\n", name, target), nil
	}
	return gitDiff(ctx, root, "--no-index", "--", "/dev/null", "./"+name)
}

// gitDiff keeps the user's settings from reshaping the diff or running a program on it.
func gitDiff(ctx context.Context, root string, args ...string) (string, error) {
	diff, err := git(ctx, root, append([]string{"diff", "--no-color", "--no-ext-diff", "--no-textconv"}, args...)...)
	if exit, found := errors.AsType[*exec.ExitError](err); found && exit.ExitCode() == 1 && diff != "" {
		err = nil // with --no-index, 1 means that the files differ
	}
	return diff, err
}

func git(ctx context.Context, folder string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", append([]string{"-C", folder, "-c", "core.quotePath=false"}, args...)...)
	var out cappedBuffer
	var complaint bytes.Buffer
	command.Stdout, command.Stderr = &out, &complaint
	err := command.Run()
	if len(out) > MaxBytes {
		return "", ErrTooLarge
	}
	if err != nil {
		line, _, _ := strings.Cut(complaint.String(), "\n")
		err = fmt.Errorf("git %s: %w: %q", args[0], err, line)
	}
	return string(out), err
}

// cappedBuffer stops its writer soon after MaxBytes.
type cappedBuffer []byte

func (b *cappedBuffer) Write(data []byte) (int, error) {
	if *b = append(*b, data...); len(*b) > MaxBytes {
		return 0, ErrTooLarge
	}
	return len(data), nil
}
