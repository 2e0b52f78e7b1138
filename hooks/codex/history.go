package codex

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/hooks/transcript"
)

// maxFiles bounds the rewinds and forks that are followed.
const maxFiles = 60

func (h *Host) header(path string) (header, error) {
	if known, ok := h.headers.Get(path); ok {
		return known, nil
	} else if path == "" {
		return header{}, transcript.ErrNone
	}
	line, err := transcript.First(path)
	if err != nil {
		return header{}, fmt.Errorf("the transcript cannot be read: %w", err)
	}
	start, ok := readHeader(line)
	if !ok {
		return header{}, fmt.Errorf("%s is not a Codex rollout", path)
	}
	h.headers.Add(path, start)
	return start, nil
}

// history returns what the human said in the root conversation. Codex writes a call's rows before it fires the hook.
func (h *Host) history(ctx context.Context, p pretool.Payload) (call.History, error) {
	path := p.Transcript
	start, err := h.header(path)
	if err == nil && (start.subagent || p.Agent != "") {
		// In a subagent's own file, the model's prompt is marked as the human's.
		path, err = find(path, p.Session, "*.jsonl")
	}

	var ends []*transcript.Builder
	marked, end := false, int64(math.MaxInt64)
	for files := 0; err == nil && path != ""; files++ {
		if start, err = h.header(path); err != nil {
			break
		} else if start.subagent {
			return call.History{}, errors.New("the conversation goes back to a subagent's, in which no words are the human's")
		} else if files == maxFiles {
			return call.History{}, fmt.Errorf("the conversation was rewound or forked over %d times", maxFiles)
		}
		var lost error
		err = h.rollouts.Read(ctx, path, func(r *rollout) {
			last := len(r.entries) - 1
			for last > 0 && r.entries[last].ordinal >= end {
				last--
			}
			ends, marked = slices.Insert(ends, 0, new(r.entries[last].Builder)), marked || r.marked // a copy, since the file may grow
			if r.basePath == "" && start.base != "" {
				r.basePath, lost = find(path, start.base, ".jsonl")
			}
			path, end = r.basePath, min(end, start.baseEnd)
		})
		err = errors.Join(err, lost)
	}
	if err != nil {
		return call.History{}, err
	} else if !marked {
		return call.History{}, transcript.TooOld("Codex", start.version)
	}
	return transcript.History(transcript.ChangedSince(start.began), ends...), nil
}

// find returns the newest rollout whose name ends in an id and a pattern, given
// the path of any other. They lie in sessions/YEAR/MONTH/DAY.
func find(other, id, pattern string) (string, error) {
	sessions := filepath.Join(other, "..", "..", "..", "..")
	if id != "" && !strings.ContainsAny(id, `*?[{\/`) {
		for _, dir := range []string{"sessions/*/*/*", "archived_sessions"} {
			if found := transcript.Matching(filepath.Dir(sessions), dir+"/rollout-*"+id+pattern); len(found) > 0 {
				return found[len(found)-1], nil
			}
		}
	}
	return "", fmt.Errorf("the rollout of conversation %s is not in %s", id, sessions)
}

// rootTurn returns the turn of the root conversation that led to a call. A subagent has turns of its own.
func (h *Host) rootTurn(p pretool.Payload) (turn string) {
	if p.Agent == "" {
		return p.Prompt
	}
	_ = h.rollouts.Read(context.Background(), p.Transcript, func(r *rollout) { turn = r.rootTurn }) // else it is unknown
	return turn
}
