package textfile

import (
	"io/fs"
	"os"
	"time"
)

// Watcher reads files and remembers their state, so that what was built from
// them can be cached until one changes. The zero value is ready to use. Once the
// reading is over, Changed is safe for concurrent use.
type Watcher struct {
	seen   []fileState
	unsure bool // a file was so new that another write might leave its time as it is
}

type fileState struct {
	path       string
	info       fs.FileInfo // nil when nothing was there
	onlyExists bool        // all that matters is whether it exists
}

// Stat is [os.Stat]. A missing file is remembered too.
func (w *Watcher) Stat(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	w.seen = append(w.seen, fileState{path: path, info: info})
	if err == nil && time.Since(info.ModTime()).Abs() < clockTick(info) {
		w.unsure = true
	}
	return info, err
}

// Exists reports whether something is at path. Changes within it do not count.
func (w *Watcher) Exists(path string) bool {
	info, err := os.Stat(path)
	w.seen = append(w.seen, fileState{path, info, true})
	return err == nil
}

// Read returns a regular file of at most limit bytes.
func (w *Watcher) Read(path string, limit int64) ([]byte, error) {
	if _, err := w.Stat(path); err != nil {
		return nil, err
	}
	return ReadBytes(path, limit)
}

// Changed reports whether reading again could give another result.
func (w *Watcher) Changed() bool {
	for _, was := range w.seen {
		now, _ := os.Stat(was.path)
		if (now == nil) != (was.info == nil) {
			return true
		}
		if now != nil && !was.onlyExists && !Unchanged(was.info, now) {
			return true
		}
	}
	return w.unsure
}

// Unchanged reports whether two results of Stat describe the same file with the same time, size and mode.
func Unchanged(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size() && a.Mode() == b.Mode()
}

// clockTick is an upper bound on the resolution of the file's modification time.
func clockTick(info fs.FileInfo) time.Duration {
	if info.ModTime().Nanosecond() == 0 {
		return 2 * time.Second
	}
	return 20 * time.Millisecond
}
