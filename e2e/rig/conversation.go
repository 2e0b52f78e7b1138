package rig

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/sayso-guard/sayso/guard/memory"
	"github.com/sayso-guard/sayso/internal/paths"
)

type object = map[string]any

// Conversation is one in which the human has said one thing.
type Conversation struct {
	Host, ID   string
	Transcript string // the file that holds it, for a host that keeps one

	// History is what the shim of any other host sends of it.
	History any

	project string
}

// KeepsTranscript reports whether the host names a file in place of sending the history.
func KeepsTranscript(host string) bool { return host != "pi" && host != "dsh" && host != "opencode" }

var conversations atomic.Int64

// Converse starts a conversation, recorded as the host would record it.
func (m *Machine) Converse(host, said string) (*Conversation, error) {
	c := &Conversation{Host: host, ID: fmt.Sprint("conversation-", conversations.Add(1)), project: m.Project}
	var rows []object
	switch host {
	case "claude":
		c.Transcript = filepath.Join(m.Home, ".claude", "projects", "shop", c.ID+".jsonl")
		rows = []object{
			{"type": "user", "uuid": "said", "origin": object{"kind": "human"}, "promptSource": "typed", "message": object{"content": said}},
			{"type": "assistant", "uuid": "replied", "parentUuid": "said", "message": object{
				"content": []object{{"type": "tool_use", "id": callID, "name": "Bash"}},
			}},
		}
	case "codex":
		c.Transcript = filepath.Join(m.Home, ".codex", "sessions", "2027", "01", "02", "rollout-"+c.ID+".jsonl")
		rows = []object{
			{"type": "session_meta", "payload": object{"id": c.ID, "cwd": m.Project}},
			{"type": "response_item", "payload": object{
				"type": "message", "role": "user", "content": []object{{"text": said}},
				"internal_chat_message_metadata_passthrough": object{"content_item_kinds": []string{"user.text"}},
			}},
		}
	case "copilot":
		c.Transcript = filepath.Join(m.Home, ".copilot", "session-state", c.ID, "events.jsonl")
		rows = []object{{"type": "user.message", "id": "said", "data": object{"content": said}}}
	case "gemini":
		c.Transcript = filepath.Join(m.Home, ".gemini", "tmp", "shop", "chats", c.ID+".jsonl")
		rows = []object{{"type": "user", "id": "said", "content": said}, {"type": "gemini", "id": "replied", "model": "gemini"}}
	case "qwen":
		c.Transcript = filepath.Join(m.Home, ".qwen", "projects", "shop", "chats", c.ID+".jsonl")
		rows = []object{
			{"type": "user", "uuid": "said", "provenance": "real_user", "message": object{"parts": []object{{"text": said}}}},
			{"type": "assistant", "message": object{"parts": []object{{"functionCall": object{"id": callID}}}}},
		}
	case "cursor":
		c.Transcript = filepath.Join(paths.State(m.Home), "prompts", memory.Digest(c.ID)+".jsonl")
		rows = []object{{"turn": "", "human": said}}
	case "pi":
		c.History = object{"entries": []object{
			{"id": "said", "type": "custom", "customType": "sayso-input", "data": object{"text": said, "source": "interactive", "subagent": false}},
			{"id": "prompt", "type": "message", "message": object{"role": "user", "content": said}},
		}}
	case "dsh":
		c.History = object{"events": []object{
			{"type": "user/message", "data": object{"id": "said", "content": said, "source": object{"kind": "user"}}},
		}}
	case "opencode":
		c.History = object{"messages": []object{{
			"info":  object{"id": "said", "role": "user"},
			"parts": []object{{"type": "text", "text": said, "metadata": object{"sayso": object{"from": "chat"}}}},
		}}}
	default:
		return nil, fmt.Errorf("the rig does not know how %s records a conversation", host)
	}
	if c.Transcript == "" {
		return c, nil
	}
	var text []byte
	for _, row := range rows {
		text = append(append(text, encode(row)...), '\n')
	}
	return c, Write(c.Transcript, string(text))
}

// Propose adds a call's row to Claude Code's transcript.
func (c *Conversation) Propose(id string) error {
	file, err := os.OpenFile(c.Transcript, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(append(encode(object{"type": "assistant", "uuid": id, "parentUuid": "replied", "message": object{
		"content": []object{{"type": "tool_use", "id": id, "name": "Bash"}},
	}}), '\n'))
	return errors.Join(err, file.Close())
}

// callID is that of every call, so that its row is in the transcript already.
const callID = "call"

// Payload is what the host sends when the agent proposes a shell command.
func (c *Conversation) Payload(command string) []byte {
	input := object{"command": command}
	if KeepsTranscript(c.Host) {
		event, tool := "PreToolUse", "Bash"
		switch c.Host {
		case "gemini":
			event, tool = "BeforeTool", "run_shell_command"
		case "qwen":
			tool = "run_shell_command"
		case "cursor":
			event, tool = "preToolUse", "Shell"
		}
		return encode(object{
			"hook_event_name": event, "session_id": c.ID, "transcript_path": c.Transcript, "cwd": c.project,
			"permission_mode": "default", "tool_name": tool, "tool_input": input, "tool_use_id": callID,
		})
	}
	return encode(object{
		"event": "call", "conversation": c.ID, "id": callID, "dir": c.project, "canAsk": true,
		"tool": "bash", "arguments": input, "history": c.History,
	})
}

func encode(o object) []byte {
	data, _ := json.Marshal(o) // plain data always encodes
	return data
}
