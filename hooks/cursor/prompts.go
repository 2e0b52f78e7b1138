package cursor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/memory"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/hooks/transcript"
	"github.com/sayso-guard/sayso/internal/paths"
)

// promptLife is how long the prompts of a conversation are kept after its last.
const promptLife = 30 * 24 * time.Hour

func promptFile(home, conversation string) string {
	return filepath.Join(paths.State(home), "prompts", memory.Digest(conversation)+".jsonl")
}

// record keeps a prompt or the end of a response, masked. The format of the host's own transcript is not documented.
func record(home string, p pretool.Payload) error {
	path := promptFile(home, p.Session)
	if _, err := os.Stat(path); err != nil {
		for _, old := range transcript.Under(filepath.Dir(path)) {
			if !transcript.ChangedSince(time.Now().Add(-promptLife))(old) {
				_ = os.Remove(old) // the next conversation tries again
			}
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	row := map[string]any{"turn": p.Prompt, "human": mask.Secrets(p.All.Get("prompt").Str)}
	if p.Event == responded {
		row = map[string]any{"agent": transcript.Ending(mask.Secrets(p.All.Get("text").Str))}
	}
	_, err = file.Write(pretool.Encode(row))
	return errors.Join(err, file.Close())
}

// history has nothing unless the call's own prompt is on record, since an earlier one may have been taken back.
func history(ctx context.Context, home, project string, p pretool.Payload) (call.History, error) {
	var thread transcript.Thread
	err := transcript.Rows(ctx, promptFile(home, p.Session), func(row string) {
		thread.Now().AgentSaid(gjson.Get(row, "agent").Str)
		thread.Prompt(gjson.Get(row, "turn").Str, gjson.Get(row, "human").Str)
	})
	if err == nil && thread.Turn() != p.Prompt {
		err = errors.New("it lacks the current prompt")
	}
	if err != nil {
		return call.History{}, fmt.Errorf("the transcript, which `sayso install cursor` has sayso keep, cannot be read: %w", err)
	}
	return thread.History(nil, filepath.Join(project, "AGENTS.md"), filepath.Join(project, ".cursorrules")), nil
}
