package pi

import (
	"context"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/hooks/transcript"
	"github.com/sayso-guard/sayso/internal/paths"
)

const sessionsDir = "sessions"

// Transcripts implements [hooks.Archive].
func (h *Host) Transcripts(setup hooks.Setup) []string {
	return transcript.Under(filepath.Join(h.Folder.In(setup.Home, setup.Vars), sessionsDir))
}

// Calls implements [hooks.Archive]. A file does not hold the calls that a code-mode script made.
func (*Host) Calls(ctx context.Context, path, home string, each func(call.Call)) error {
	var id, dir string
	var said transcript.Recording
	return transcript.Rows(ctx, path, func(line string) {
		row := gjson.Parse(line)
		if id == "" && row.Get("type").Str == "session" {
			id, dir = row.Get("id").Str, paths.Absolute(row.Get("cwd").Str)
		}
		role := row.Get("message.role").Str
		if role == "user" || role == "assistant" {
			said.Add(role, transcript.Text(row.Get("message.content")))
		}
		if id == "" || role != "assistant" {
			return
		}
		for _, block := range row.Get(`message.content.#(type=="toolCall")#`).ForEach {
			c := call.Call{Host: name, Conversation: id, ID: block.Get("id").Str, Tool: block.Get("name").Str, Dir: dir, Project: dir, Home: home, History: said.History()}
			args := pretool.NewArgs(c.Tool, block.Get("arguments"))
			if c.Actions = actions(c.Tool, args, home); args.Err() == nil {
				each(c)
			}
		}
	})
}
