package undo

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"sync"
)

func keyOf(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		h.Write(append([]byte(part), 0))
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}

// spare is a file that was made ahead for the next open record, since making one takes longer than all else
// that a routine call needs. It lies among the open records, so a record counts as soon as it is written there.
type spare struct {
	sync.Mutex // held until the record has its name
	file       *os.File
}

// openFile names a call's open record, which is there by the time it returns.
func (s Store) openFile(conversation, callID string) string {
	if ws := s.Workspaces; ws != nil {
		ws.spare.Lock()
		defer ws.spare.Unlock()
	}
	return s.path(openDir, keyOf(conversation, callID))
}

// open stores the record of a call that is about to run. The writer must do no more after it.
func (w *writer) open(r Record, callID string) error {
	data, err := r.encode()
	if err != nil {
		return err
	}
	put := func(write func(name string) error) error {
		name := w.path(openDir, keyOf(r.Conversation, callID))
		// Some models reuse an id, and some hosts give none.
		if err := os.Rename(name, w.path(openDir, keyOf(r.ID))); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		w.follow(name, r)
		return write(name)
	}
	writeWhole := func(name string) error { return writeNew(name, data) }
	ws := w.Workspaces
	if ws == nil {
		return put(writeWhole)
	}

	ws.spare.Lock()
	used, isWritten := ws.spare.file, false
	if used != nil && lstat(used.Name()).Exists() { // pruning takes it
		_, err := used.WriteAt(data, 0)
		isWritten = err == nil
		checkpoint()
	}
	if !isWritten {
		err = put(writeWhole)
	}
	release := w.release // pruning must not see the record change its name
	w.release = func() {}
	go func() {
		defer ws.spare.Unlock()
		defer release()
		if used.Close(); isWritten {
			_ = put(func(name string) error { return os.Rename(used.Name(), name) }) // or its end goes unreported
			checkpoint()
		}
		if ws.spare.file, _ = create(w.path(openDir, "spare-"+rand.Text())); ws.spare.file != nil {
			_, _ = ws.spare.file.WriteString("\n") // the first write is the slow one
		}
	}()
	return err
}

// Discard forgets a call that will not run.
func (s Store) Discard(conversation, callID string) { _ = os.Remove(s.openFile(conversation, callID)) }
