// Package memory keeps what the guard must know from one call to the next: what
// a [Conversation] was allowed, was refused and left behind, and one-time [Grants].
//
// It all lies in files under the state folder, shared by any number of
// processes. With no state folder, nothing is remembered.
package memory

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// version is the format of every record here.
const version = 1

// Digest is a hash of its parts, which may be any values without pointers.
func Digest(parts ...any) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%#v\n", part)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// sweep removes the files in dir that have not changed for age. A stamp file
// limits how often it runs. What it fails to remove is tried again the next time.
func sweep(dir string, age time.Duration) {
	stamp := filepath.Join(dir, ".swept")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()) < min(age, 24*time.Hour) {
		return
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	_ = os.WriteFile(stamp, []byte("\n"), 0o600)
}
