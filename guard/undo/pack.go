package undo

import (
	"crypto/rand"
	"os"
)

// maxLoose is how many small files of one call get objects of their own, which later calls can share.
// The rest go end to end into a pack, since making a file costs more than all else that is done for it.
const maxLoose = 64

// maxPack bounds how much one file that is still needed can hold on to.
const maxPack = 8 << 20

type pack struct {
	file *os.File
	name string
	size int64
}

// addToPack returns where the content lies, or else why it is not kept.
func (w *writer) addToPack(content []byte) (name string, offset int64, failure Reason) {
	size := int64(len(content))
	if !w.reserve(size) {
		return "", 0, noRoom
	}
	if w.pack.file == nil || w.pack.size > maxPack {
		w.pack.close()
		w.pack.name = rand.Text() + ".pack"
		w.pack.file, _ = create(w.path(objectsDir, w.pack.name)) // the write tells
	}
	if _, err := w.pack.file.Write(content); err != nil {
		w.pack.close()
		return "", 0, unwritable
	}
	w.pack.size += size
	checkpoint()
	return w.pack.name, w.pack.size - size, ""
}

func (p *pack) close() {
	if p.file != nil {
		p.file.Close()
	}
	*p = pack{}
}
