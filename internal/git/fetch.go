package git

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Entry is a file, link or submodule of a commit.
type Entry struct {
	Path, Mode, Object string
	Size               int64
}

// The modes of an [Entry] that is no plain file.
const (
	Executable = "100755"
	Link       = "120000"
	Submodule  = "160000"
)

// Fetch makes the empty folder Dir a bare repository that holds one revision
// of another, and returns that commit's hash. Nothing is checked out, so no
// filter or hook can run. environ supplies proxies and SSH agents.
func (r Repository) Fetch(ctx context.Context, url, revision string, environ []string) (string, error) {
	if _, err := outputOf(r.command(ctx, "init", "--quiet", "--bare", "--template=")); err != nil {
		return "", err
	}
	// GIT_DIR and the like would point git at the caller's own repository.
	r.overrides = slices.DeleteFunc(slices.Clone(environ), func(v string) bool {
		return strings.HasPrefix(v, "GIT_") && !strings.HasPrefix(v, "GIT_SS")
	})
	r.overrides = append(r.overrides, "GIT_ALLOW_PROTOCOL=https:ssh:file", "GIT_TERMINAL_PROMPT=0")
	fetch := r.command(ctx, "fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", url, revision)
	if _, err := outputOf(fetch); err != nil {
		return "", err
	}
	commit, err := outputOf(r.command(ctx, "rev-parse", "--verify", "FETCH_HEAD^{commit}"))
	return strings.TrimSpace(string(commit)), err
}

// Entries calls each for every entry of a commit, until it returns false.
func (r Repository) Entries(ctx context.Context, commit string, each func(Entry) bool) error {
	cmd := r.command(ctx, "ls-tree", "-r", "-l", "-z", commit)
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	// A few nested trees can name billions of files, so the list is never held whole.
	for lines := bufio.NewReader(output); ; {
		line, err := lines.ReadString(0)
		if err != nil {
			return cmd.Wait()
		}
		var entry Entry
		facts, path, _ := strings.Cut(strings.TrimSuffix(line, "\x00"), "\t")
		_, _ = fmt.Sscan(facts, &entry.Mode, new(string), &entry.Object, &entry.Size) // a submodule has no size
		if entry.Path = path; !each(entry) {
			_ = cmd.Process.Kill()
			_ = cmd.Wait() // the status only repeats the signal
			return nil
		}
	}
}

// Contents returns the content of each entry, as it is stored.
func (r Repository) Contents(ctx context.Context, entries []Entry) ([][]byte, error) {
	var objects bytes.Buffer
	for _, entry := range entries {
		fmt.Fprintln(&objects, entry.Object)
	}
	cmd := r.command(ctx, "cat-file", "--batch")
	cmd.Stdin = &objects
	output, err := outputOf(cmd)
	if err != nil {
		return nil, err
	}
	contents := make([][]byte, len(entries))
	for i, entry := range entries {
		_, output, _ = bytes.Cut(output, []byte("\n"))
		if int64(len(output)) <= entry.Size {
			return nil, io.ErrUnexpectedEOF
		}
		contents[i], output = output[:entry.Size], output[entry.Size+1:]
	}
	return contents, nil
}
