package memory

import (
	"path/filepath"
	"syscall"
	"time"

	"github.com/sayso-guard/sayso/guard/internal/journal"
)

// SetMayShowSecrets notes whether the human lets a call show secrets. Say so for every call, since some models reuse an id.
func (c Conversation) SetMayShowSecrets(callID string, may bool) {
	if !c.enabled() || callID == "" {
		return
	}
	path := c.shownPath(callID)
	if !may {
		_ = syscall.Unlink(path)
	} else if created, _ := journal.Append(path, nil); created { // without the file, they are hidden
		sweep(filepath.Dir(path), 24*time.Hour)
	}
}

// MayShowSecrets reports that, once.
func (c Conversation) MayShowSecrets(callID string) bool {
	return c.enabled() && syscall.Unlink(c.shownPath(callID)) == nil
}

func (c Conversation) shownPath(callID string) string {
	return filepath.Join(c.State, "shown", Digest(c.ID, callID))
}
