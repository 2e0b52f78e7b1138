package undo

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/sayso-guard/sayso/internal/textfile"
)

// Why a file's content is not kept.
const (
	unreadable = "it cannot be read"
	tooLarge   = "it is too large"
	tooMany    = "it holds too many files"
	noRoom     = "the undo store has no room for it"
	noTime     = "copying it took too long"
	unwritable = "the undo store cannot be written"
	inFlux     = "it was being written"
	notNeeded  = "its content was not at stake"
)

const (
	smallFile = 1 << 20   // up to which a file is read in one piece
	largeFile = 128 << 20 // above which it is kept only when a call would destroy all of it
)

// newHash starts the id that git gives to content, so that the store's and a commit's compare.
func newHash(size int64) hash.Hash {
	h := sha1.New()
	h.Write(append(strconv.AppendInt([]byte("blob "), size, 10), 0))
	return h
}

func idOf(content []byte) string {
	h := newHash(int64(len(content)))
	h.Write(content)
	return hex.EncodeToString(h.Sum(nil))
}

// read returns a regular file's id, and its content if it is small.
func read(ctx context.Context, name string) (id string, content []byte, size int64, err error) {
	file, info, err := textfile.Open(name)
	if err != nil {
		return "", nil, 0, err
	}
	defer file.Close()
	if size = info.Size(); size <= smallFile {
		content = make([]byte, size)
		n, err := io.ReadFull(file, content)
		if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) { // it has just shrunk
			err = nil
		}
		return idOf(content[:n]), content[:n], int64(n), err
	}
	h := newHash(size)
	err = copyUntil(ctx, h, file, size)
	return hex.EncodeToString(h.Sum(nil)), nil, size, err
}

func copyUntil(ctx context.Context, to io.Writer, from io.Reader, size int64) (err error) {
	const piece = 32 << 20
	for ; size > 0 && err == nil; size -= piece {
		if err = ctx.Err(); err == nil {
			_, err = io.CopyN(to, from, min(size, piece))
		}
	}
	return err
}

// writer adds content to the store, within its limits. It is for one goroutine, and must be closed.
type writer struct {
	Store
	room     int64 // the bytes that may still be added
	measured bool
	added    int64
	refused  int64 // the bytes for which there was no room
	broken   bool  // the store cannot be written at all

	loose int // how many small objects it has written
	pack  pack
}

// identify fills in the id of a file's content, and keeps nothing.
func identify(ctx context.Context, name string, s State) State {
	if s.Type == File {
		s.NotKept = notNeeded
		if id, _, size, err := read(ctx, name); err == nil {
			s.ID, s.Size = id, size
		}
	}
	return s
}

// keep fills in the id of a file's content, and copies that to the store
// unless it is the same as one of held, which a commit or the store has.
func (w *writer) keep(ctx context.Context, name string, s State, held ...State) State {
	if s.Type != File {
		return s
	}
	s.ID, s.Commit, s.Pack, s.Offset, s.NotKept = "", "", "", 0, ""
	held = slices.DeleteFunc(held, func(h State) bool { return h.ID == "" || h.NotKept != "" })
	if s.Size > w.maxSize() && len(held) == 0 {
		s.NotKept = tooLarge
		return s
	}
	id, content, size, err := "", []byte(nil), int64(0), ctx.Err()
	if err == nil {
		id, content, size, err = read(ctx, name)
	}
	switch {
	case ctx.Err() != nil && err != nil:
		s.NotKept = noTime
	case err != nil:
		s.NotKept = unreadable
	default:
		s.ID, s.Size = id, size
		if i := slices.IndexFunc(held, func(h State) bool { return h.ID == id }); i >= 0 {
			s.Commit, s.Pack, s.Offset = held[i].Commit, held[i].Pack, held[i].Offset
		} else if w.loose >= maxLoose && size <= smallFile {
			s.Pack, s.Offset, s.NotKept = w.addToPack(content)
		} else {
			s.NotKept = w.put(ctx, name, s, content)
		}
	}
	return s
}

// put returns why it failed, if it did.
func (w *writer) put(ctx context.Context, name string, s State, content []byte) (failure string) {
	if w.broken {
		return unwritable
	}
	object := w.path(objectsDir, s.ID)
	if info, err := os.Lstat(object); err == nil && info.Size() == s.Size {
		return ""
	} else if err == nil {
		_ = os.Remove(object) // its writer was killed
	}
	if s.Size > w.maxSize() {
		return tooLarge
	}
	if !w.reserve(onDisk(s.Size)) {
		return noRoom
	}
	var err error
	if s.Size <= smallFile {
		w.loose++
		err = writeNew(object, content)
	} else {
		err = w.copyLarge(ctx, name, s, object)
	}
	switch {
	case err == nil, errors.Is(err, os.ErrExist):
		return ""
	case errors.Is(err, errDiffers):
		return inFlux
	case ctx.Err() != nil:
		return noTime
	default:
		return unwritable
	}
}

var errDiffers = errors.New("the content is not what its id says")

func (w *writer) copyLarge(ctx context.Context, name string, s State, object string) error {
	draft := w.path(scratchDir, rand.Text())
	defer os.Remove(draft)
	err := errors.Join(os.MkdirAll(filepath.Dir(draft), 0o700), os.MkdirAll(filepath.Dir(object), 0o700))
	if err == nil {
		err = copyFile(ctx, name, draft)
	}
	if checkpoint(); err == nil && !s.untouched(lstat(name)) {
		err = verify(ctx, draft, s.ID)
	}
	if err == nil {
		err = os.Rename(draft, object)
	}
	return err
}

// copyFile makes a new private file.
func copyFile(ctx context.Context, from, to string) error {
	if clone(from, to) {
		return nil
	}
	source, info, err := textfile.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := create(to)
	if err != nil {
		return err
	}
	checkpoint()
	return errors.Join(copyUntil(ctx, target, source, info.Size()), target.Close())
}

func verify(ctx context.Context, name, id string) error {
	found, _, _, err := read(ctx, name)
	if err == nil && found != id {
		err = errDiffers
	}
	return err
}

// objectOf returns the file in the store that holds the content.
func (s Store) objectOf(state State) string { return s.path(objectsDir, cmp.Or(state.Pack, state.ID)) }

// Content returns a small file's kept content, and fails unless it is intact.
func (s Store) Content(state State) ([]byte, error) {
	if state.Size > smallFile {
		return nil, errors.New(tooLarge)
	}
	object, _, err := textfile.Open(s.objectOf(state))
	if err != nil {
		return nil, err
	}
	defer object.Close()
	content := make([]byte, state.Size)
	if _, err = object.ReadAt(content, state.Offset); err == nil && idOf(content) != state.ID {
		err = errDiffers
	}
	return content, err
}

// verifyKept fails unless the store has the content intact.
func (s Store) verifyKept(ctx context.Context, state State) (err error) {
	if state.Size > smallFile {
		return verify(ctx, s.objectOf(state), state.ID)
	}
	_, err = s.Content(state)
	return err
}

// copyKept writes the content to a new private file.
func (s Store) copyKept(ctx context.Context, state State, to string) error {
	if state.Size > smallFile {
		return copyFile(ctx, s.objectOf(state), to)
	}
	content, err := s.Content(state)
	if err != nil {
		return err
	}
	return writeNew(to, content)
}
