// Package journal keeps records in append-only files of JSON lines that any
// number of processes can share without a lock.
//
// A record goes out in one write to a file opened for appending, so records
// never interleave. Each has a newline before it as well as after: a writer
// killed in mid-write then spoils its own record and not the next one.
package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/sayso-guard/sayso/internal/textfile"
)

// Encode returns a record as a line for [Append].
func Encode(record any) ([]byte, error) {
	line := bytes.NewBufferString("\n")
	encoder := json.NewEncoder(line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(record)
	return line.Bytes(), err
}

// Append adds an encoded record to the file at path, and reports whether it had
// to create the file. It does not wait for the disk.
func Append(path string, line []byte) (created bool, err error) {
	// Without O_NONBLOCK, opening a named pipe waits for a reader.
	const flags = os.O_WRONLY | os.O_APPEND | syscall.O_NONBLOCK
	file, err := os.OpenFile(path, flags, 0)
	if created = errors.Is(err, fs.ErrNotExist); created {
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			file, err = os.OpenFile(path, flags|os.O_CREATE, 0o600)
		}
	}
	if err != nil {
		return false, err
	}
	_, err = file.Write(line)
	return created, errors.Join(err, file.Close())
}

// Read gives each record after the byte offset from to use, and returns the
// offset at which to go on. It skips torn records, and leaves one that is
// still being written. A missing file is an empty one.
func Read[Record any](path string, from int64, use func(Record)) (next int64, err error) {
	file, info, err := textfile.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return from, nil
	} else if err != nil {
		return from, err
	}
	defer file.Close()
	lines := bufio.NewReader(io.NewSectionReader(file, from, info.Size()-from))
	for {
		line, err := lines.ReadBytes('\n')
		if err == io.EOF {
			return from, nil
		} else if err != nil {
			return from, err
		}
		from += int64(len(line))
		var record Record
		if line[0] == '{' && json.Unmarshal(line, &record) == nil {
			use(record)
		}
	}
}
