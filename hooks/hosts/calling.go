package hosts

import (
	"bytes"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/vscode"
)

// Calling returns the host that sent a payload. Several run the entries that were written for
// Claude Code, and a reply in the wrong format lets the call run. Only the payload counts,
// since one host's variables reach another that is started in its terminal.
// Any other entry is believed, so that a field which its host adds one day cannot change the format.
func Calling(named hooks.Caller, payload []byte) hooks.Caller {
	if named.Name() != "claude" {
		return named
	}
	name := sender(bytes.TrimPrefix(payload, []byte("\ufeff")))
	if name == "" {
		return named
	}
	var host hooks.Caller = vscode.Host{}
	if name != host.Name() {
		host, _ = Named(name) // sender gives no other
	}
	if importer, ok := host.(hooks.Importer); ok {
		return second{host, importer}
	}
	return host
}

// sender names the host whose marks a payload has. Claude Code's and Codex's have none.
func sender(payload []byte) string {
	field := func(name string) gjson.Result { return gjson.GetBytes(payload, name) }
	has := func(name string) bool { return bytes.Contains(payload, []byte(`"`+name+`"`)) && field(name).Exists() }
	switch event := field("hook_event_name").Str; {
	case event == "":
		if has("toolArgs") {
			return "copilot"
		}
	case event == "BeforeTool" || event == "AfterTool":
		return "gemini"
	case event[0] >= 'a' && (has("conversation_id") || has("workspace_roots") || event == "preToolUse"):
		return "cursor"
	case !has("timestamp"):
	case has("permission_mode"):
		if filepath.Base(filepath.Dir(field("transcript_path").Str)) == "chats" {
			return "qwen"
		}
	case has("tool_use_id"):
		return "vscode"
	case has("tool_name") || strings.HasSuffix(field("transcript_path").Str, "events.jsonl"):
		return "copilot"
	}
	return ""
}

// second is a host that calls through another's entry. It leaves to the host's own entry what that gets too:
// judged twice, a call would be asked about twice, and denied by the copy that does not get its grant.
type second struct {
	hooks.Caller
	hooks.Importer
}

func (s second) Parse(payload []byte, env hooks.Env) (hooks.Event, error) {
	if s.Guarded(payload, env) {
		return hooks.Event{}, nil
	}
	return s.Caller.Parse(payload, env)
}
