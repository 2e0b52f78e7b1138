package settings

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/internal/textfile"
)

// pin is the stored record of the human's trust in one project layer.
type pin struct {
	Version int    `json:"version"`
	Dir     string `json:"dir"` // for whoever reads the record
	Digest  string `json:"sha256"`
}

const pinVersion = 1

// Trust lets a project's layer loosen the policy for as long as its Files stay as they are.
func (l *Layer) Trust() error {
	record, err := json.Marshal(pin{pinVersion, l.Dir, l.digest()})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(l.pinPath()), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(l.pinPath(), bytes.NewReader(record))
}

// Distrust undoes [Layer.Trust].
func (l *Layer) Distrust() error {
	if err := os.Remove(l.pinPath()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (l *Layer) isPinned(files *textfile.Watcher) bool {
	var stored pin
	record, err := files.Read(l.pinPath(), maxConfig)
	return err == nil && json.Unmarshal(record, &stored) == nil && stored.Version == pinVersion && stored.Digest == l.digest()
}

// pinPath is named after the project's real folder. Its .sayso is not followed:
// a link to a trusted project's would otherwise borrow that trust.
func (l *Layer) pinPath() string {
	project := filepath.Dir(l.Dir)
	if target, err := filepath.EvalSymlinks(project); err == nil {
		project = target
	}
	return filepath.Join(paths.State(l.home), "trusted", fmt.Sprintf("%x.json", sha256.Sum256([]byte(project))))
}

func (l *Layer) digest() string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(l.Files)) {
		fmt.Fprintf(hash, "%q %q\n", name, l.Files[name])
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
