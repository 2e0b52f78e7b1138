package git

import (
	"bytes"
	"encoding/binary"
	"path"

	"github.com/sayso-guard/sayso/internal/textfile"
)

const (
	maxIndexBytes  = 32 << 20
	nameLengthMask = 0x0fff // of the two bytes that stand before an entry's name
)

// IndexLists reports whether an index file lists a file in the folder, other
// than a hidden one such as .gitkeep. It starts no process, so routine calls can
// afford it. It finds nothing in a huge index, or one with compressed names.
func IndexLists(indexFile, folder string) bool {
	index, _ := textfile.ReadBytes(indexFile, maxIndexBytes) // no index, no files
	prefix := []byte(folder + "/")
	for at := 2; at < len(index); at++ {
		found := bytes.Index(index[at:], prefix)
		if found < 0 {
			break
		}
		at += found
		name, _, _ := bytes.Cut(index[at:], []byte{0})
		if int(binary.BigEndian.Uint16(index[at-2:])&nameLengthMask) == len(name) && path.Base(string(name))[0] != '.' {
			return true
		}
	}
	return false
}
