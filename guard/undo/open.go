package undo

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
)

func keyOf(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		h.Write(append([]byte(part), 0))
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}

func (s Store) openFile(conversation, callID string) string {
	return s.path(openDir, keyOf(conversation, callID))
}

// open stores the record of a call that is about to run.
func (s Store) open(r Record, callID string) error {
	name := s.openFile(r.Conversation, callID)
	_, err := r.write(name)
	// Some models reuse an id, and some hosts give none.
	if errors.Is(err, fs.ErrExist) && os.Rename(name, s.path(openDir, keyOf(r.ID))) == nil {
		_, err = r.write(name)
	}
	s.follow(name, r)
	return err
}

// Discard forgets a call that will not run.
func (s Store) Discard(conversation, callID string) { _ = os.Remove(s.openFile(conversation, callID)) }
