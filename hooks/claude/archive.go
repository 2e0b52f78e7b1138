package claude

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/hooks/transcript"
	"github.com/sayso-guard/sayso/internal/paths"
)

// Transcripts implements [hooks.Archive].
func (*Host) Transcripts(setup hooks.Setup) []string {
	return transcript.Under(filepath.Join(userDir(setup.Home, setup.Vars), "projects"))
}

// Calls implements [hooks.Archive].
func (*Host) Calls(ctx context.Context, path, home string, each func(call.Call)) error {
	var (
		where        folders
		added        []string
		session, dir string
		branch       string
		said         transcript.Recording
	)
	return transcript.Rows(ctx, path, func(line string) {
		r := readRow(line)
		session, dir = cmp.Or(r.session, session), cmp.Or(paths.Absolute(r.dir), dir)
		branch = cmp.Or(r.branch, branch)
		if where.project == "" && dir != "" {
			where = locate(home, dir, path)
			added = where.addedByUser()
		}
		if r.kind == "progress" { // older versions keep a subagent's rows inside its parent's
			r = readRow(r.get("data.message").Raw)
		} else if !r.meta && !r.sidechain && r.origin != "task-notification" {
			said.Add(r.kind, transcript.Text(r.content))
		}
		if r.kind != "assistant" {
			return
		}
		for _, block := range r.content.Array() {
			p := pretool.Payload{Session: session, Dir: dir, CallID: block.Get("id").Str, Tool: block.Get("name").Str, Input: block.Get("input")}
			c := call.Call{Host: name, Home: home, Project: where.project, Added: added, RecordedBranch: strings.Clone(branch), History: said.History()}
			if block.Get("type").Str == "tool_use" && describe(&c, p, where) == nil {
				each(c)
			}
		}
	})
}
