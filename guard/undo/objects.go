package undo

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sayso-guard/sayso/internal/textfile"
)

const (
	smallFile = 1 << 20   // up to which a file is read in one piece
	largeFile = 128 << 20 // above which it is read only to keep it, and not kept for a call that is unlikely to destroy it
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

	loose int // how many small files it has kept
	pack  pack

	release func()    // lets the store be pruned again
	until   time.Time // when it stops copying; zero for never
	earlier files     // what was kept for the same call before
}

func (s Store) newWriter(ctx context.Context, copyTime time.Duration) *writer {
	release, err := s.share(ctx)
	w := &writer{Store: s, broken: err != nil, release: release, until: time.Now().Add(copyTime)}
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < copyTime*5/4 {
		w.until = time.Now().Add(time.Until(deadline) * 4 / 5) // the rest is for recording what it has
	}
	return w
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
	// On a full disk, reading it again would hold up every call for nothing.
	if i := slices.IndexFunc(held, func(h State) bool { return h.NotKept == noRoom && h.untouched(s) }); i >= 0 && s.Size > smallFile && !w.hasRoom(s.Size) {
		return held[i]
	}
	s.ID, s.Commit, s.Pack, s.Offset, s.NotKept = "", "", "", 0, ""
	held = slices.DeleteFunc(held, func(h State) bool { return h.ID == "" || h.NotKept != "" })
	if s.Size > w.maxSize() && len(held) == 0 {
		s.NotKept = tooLarge
		return s
	}
	if !w.until.IsZero() && (s.Size > smallFile || time.Now().After(w.until)) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, w.until)
		defer cancel()
	}
	began := time.Now()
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
		} else if w.broken {
			s.NotKept = unwritable
		} else if size > w.maxSize() {
			s.NotKept = tooLarge
		} else if size > smallFile {
			s.NotKept = w.putLarge(ctx, name, s)
		} else if w.loose++; w.loose > maxLoose {
			s.Pack, s.Offset, s.NotKept = w.addToPack(content)
		} else {
			s.NotKept = w.put(id, content)
		}
	}
	if s.NotKept == noTime && time.Since(began) > copyTime*3/4 { // or it would hold up every call
		s.NotKept = tooLarge
	}
	return s
}

// has reports whether the store holds an object whole.
func (s Store) has(id string, size int64) bool {
	object := lstat(s.path(objectsDir, id))
	if object.Exists() && object.Size != size {
		_ = os.Remove(s.path(objectsDir, id)) // its writer was killed
	}
	return object.Exists() && object.Size == size
}

// put returns why it failed, if it did.
func (w *writer) put(id string, content []byte) Reason {
	size := int64(len(content))
	if w.has(id, size) {
		return ""
	}
	if !w.reserve(onDisk(size)) {
		return noRoom
	}
	if err := writeNew(w.path(objectsDir, id), content); err != nil && !errors.Is(err, os.ErrExist) {
		return unwritable
	}
	return ""
}

var errDiffers = errors.New("the content is not what its id says")

// objectsOf lists the files in the store that hold some content.
func (s Store) objectsOf(state State) []string {
	if state.Size <= smallFile || lstat(s.path(objectsDir, state.ID)).Exists() {
		return []string{s.path(objectsDir, cmp.Or(state.Pack, state.ID))}
	}
	list := s.path(objectsDir, state.ID+chunksSuffix)
	objects := []string{list}
	ids, _ := os.ReadFile(list) // then the content proves to be missing
	for id := range strings.FieldsSeq(string(ids)) {
		objects = append(objects, s.path(objectsDir, id))
	}
	return objects
}

// copyKept passes on a file's kept content, and fails unless that is intact.
func (s Store) copyKept(ctx context.Context, state State, to io.Writer) error {
	h, left := newHash(state.Size), state.Size
	for _, name := range s.objectsOf(state) {
		if strings.HasSuffix(name, chunksSuffix) {
			continue
		}
		object, info, err := textfile.Open(name)
		if err != nil {
			return err
		}
		size := min(left, info.Size())
		err = copyUntil(ctx, io.MultiWriter(h, to), io.NewSectionReader(object, state.Offset, size), size)
		if object.Close(); err != nil {
			return err
		}
		left -= size
	}
	if hex.EncodeToString(h.Sum(nil)) != state.ID {
		return errDiffers
	}
	return nil
}

// Content returns a file's kept content.
func (s Store) Content(state State) ([]byte, error) {
	var content bytes.Buffer
	err := s.copyKept(context.Background(), state, &content)
	return content.Bytes(), err
}

// dropDamaged removes the objects of some content that are not what their ids say. Each would stand for that content the next time too.
func (s Store) dropDamaged(ctx context.Context, state State) {
	for _, name := range s.objectsOf(state) {
		if id, _, _, err := read(ctx, name); err == nil && state.Pack == "" && id != filepath.Base(name) {
			_ = os.Remove(name)
		}
	}
}
