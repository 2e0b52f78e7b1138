package hooks

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"unicode/utf8"

	"github.com/natefinch/atomic"

	"github.com/sayso-guard/sayso/internal/textfile"
)

const (
	maxFileSize = 8 << 20
	bom         = "\ufeff"
)

// ReadFile returns the text of one of a host's files. A missing file is empty.
func ReadFile(path string) (string, error) {
	text, err := textfile.Read(path, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return text, err
}

// EditFile atomically replaces a file's text with what change makes of it, and
// reports whether that differs. A missing file is empty. The file keeps its mode
// and its byte order mark, and a symbolic link stays one.
func EditFile(path string, change func(text string) (string, error)) (bool, error) {
	stored, err := textfile.ReadBytes(path, maxFileSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	old := bytes.TrimPrefix(stored, []byte(bom))
	text, err := change(string(old))
	if err != nil && !utf8.Valid(old) {
		err = errors.New("it is not UTF-8; save it as that")
	}
	if err != nil {
		return false, fmt.Errorf("%s was left as it is: %w", path, err)
	}
	if text == string(old) {
		return false, nil
	}
	if _, err := os.Readlink(path); err == nil {
		link := path
		if path, err = filepath.EvalSymlinks(link); err != nil {
			return false, fmt.Errorf("%s is a link to nothing: %w", link, err)
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return false, err
	}
	mark := stored[:len(stored)-len(old)]
	return true, atomic.WriteFile(path, bytes.NewReader(append(mark, text...)))
}
