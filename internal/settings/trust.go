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

	"github.com/sayso-guard/sayso/guard/place"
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
	if err := os.MkdirAll(l.pinFolder(), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(l.pinPath(), bytes.NewReader(record))
}

// Distrust undoes [Layer.Trust], also where the same content was trusted in another worktree.
func (l *Layer) Distrust() error {
	pins := []string{l.pinPath()}
	for _, twin := range l.twinPins() {
		if pinned(&textfile.Watcher{}, twin) == l.digest() {
			pins = append(pins, twin)
		}
	}
	for _, pin := range pins {
		if err := os.Remove(pin); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// readTrust finds whether the human trusted this content, here or in the same folder of another worktree.
func (l *Layer) readTrust(files *textfile.Watcher) {
	digest, own := l.digest(), pinned(files, l.pinPath())
	if l.Trusted = own == digest; l.Trusted {
		return
	}
	if _, err := files.Stat(l.pinFolder()); err != nil { // it also tells of trust in a worktree that is yet to be made
		return
	}
	l.hasLapsed = own != ""
	for _, twin := range l.twinPins() {
		other := pinned(files, twin)
		l.Trusted, l.hasLapsed = l.Trusted || other == digest, l.hasLapsed || other != ""
	}
}

// pinned returns the digest in a pin, if there is one.
func pinned(files *textfile.Watcher, path string) string {
	var stored pin
	record, err := files.Read(path, maxConfig)
	if err != nil || json.Unmarshal(record, &stored) != nil || stored.Version != pinVersion {
		return ""
	}
	return stored.Digest
}

func (l *Layer) pinFolder() string { return filepath.Join(paths.State(l.home), "trusted") }

func (l *Layer) twinPins() []string {
	pins := place.CheckoutOf(filepath.Dir(l.Dir)).Twins()
	for i, twin := range pins {
		// Links are not followed: one in another worktree could lead to any trusted project.
		pins[i] = l.pinNamed(filepath.FromSlash(twin))
	}
	return pins
}

// pinPath is named after the project's real folder. Its .sayso is not followed:
// a link to a trusted project's would otherwise borrow that trust.
func (l *Layer) pinPath() string {
	project := filepath.Dir(l.Dir)
	if target, err := filepath.EvalSymlinks(project); err == nil {
		project = target
	}
	return l.pinNamed(project)
}

func (l *Layer) pinNamed(project string) string {
	return filepath.Join(l.pinFolder(), fmt.Sprintf("%x.json", sha256.Sum256([]byte(project))))
}

func (l *Layer) digest() string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(l.Files)) {
		fmt.Fprintf(hash, "%q %q\n", name, l.Files[name])
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
