package undo

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"

	"github.com/sayso-guard/sayso/internal/textfile"
)

// A large file is kept in chunks, so that a database of which a page has changed costs one more.
// The object ID.chunks lists their ids.
const (
	chunkSize    = 256 << 10
	chunksSuffix = ".chunks"
)

// putLarge returns why it failed, if it did.
func (w *writer) putLarge(ctx context.Context, name string, s State) Reason {
	chunks := (s.Size + chunkSize - 1) / chunkSize
	if w.has(s.ID, s.Size) || w.has(s.ID+chunksSuffix, chunks*int64(len(s.ID)+1)) || w.putClone(name, s) {
		return ""
	}
	file, _, err := textfile.Open(name)
	if err != nil {
		return unreadable
	}
	defer file.Close()
	whole, buffer := newHash(s.Size), make([]byte, chunkSize)
	var list []byte
	for left := s.Size; left > 0; left -= chunkSize {
		chunk := buffer[:min(left, chunkSize)]
		if _, err := io.ReadFull(file, chunk); err != nil {
			return inFlux
		} else if ctx.Err() != nil {
			return noTime
		}
		id := idOf(chunk)
		if failure := w.put(id, chunk); failure != "" {
			if failure == noRoom { // pruning will take the chunks so far too
				w.refused += s.Size - int64(len(chunk))
			}
			return failure
		}
		whole.Write(chunk)
		list = append(append(list, id...), '\n')
	}
	if hex.EncodeToString(whole.Sum(nil)) != s.ID {
		return inFlux
	}
	return w.put(s.ID+chunksSuffix, list)
}

// putClone keeps a file as a copy that shares its blocks, where the file system can.
func (w *writer) putClone(name string, s State) bool {
	draft, object := w.path(scratchDir, rand.Text()), w.path(objectsDir, s.ID)
	defer os.Remove(draft)
	return os.MkdirAll(filepath.Dir(draft), 0o700) == nil && clone(name, draft) && s.untouched(lstat(name)) &&
		os.MkdirAll(filepath.Dir(object), 0o700) == nil && w.reserve(onDisk(s.Size)) && os.Rename(draft, object) == nil
}
