package memory

import (
	"path/filepath"
	"syscall"

	"github.com/sayso-guard/sayso/guard/internal/journal"
)

// OpenAsk notes that the human is being asked about a call. Each open ask is an
// empty file, so the many calls that were never asked about cost no read.
func (c Conversation) OpenAsk(callID string) {
	if !c.enabled() || callID == "" {
		return
	}
	path := c.askPath(callID)
	if created, _ := journal.Append(path, nil); created { // without the file, only the host can report the answer
		sweep(filepath.Dir(path), conversationLife)
	}
}

// CloseAsk reports whether there was an open ask about the call. Of several callers, one gets true.
func (c Conversation) CloseAsk(callID string) bool {
	return c.enabled() && syscall.Unlink(c.askPath(callID)) == nil
}

func (c Conversation) askPath(callID string) string {
	return filepath.Join(c.State, "asks", Digest(c.ID, callID))
}
