package wire

import "bytes"

// Withhold is the reply to a result whose secrets could not be hidden.
// It needs no parser, so that sayso-hook can give it when sayso itself is broken.
func Withhold(host string, payload []byte, cause string) []byte {
	notice := []byte(`"The call ran, but sayso withheld its output, because it could not check that for secrets: `)
	for _, c := range []byte(cause) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			c = ' '
		}
		notice = append(notice, c)
	}
	notice = append(notice, `. Do not repeat a call that changes something. Ask for less output; if that fails too, tell the human to run 'sayso doctor'."`...)
	around := func(before, after string) []byte { return append(append([]byte(before), notice...), after+"\n"...) }
	// A host that has imported Claude Code's entry goes by that name here.
	switch event := Event(payload); {
	case host == "codex" || host == "qwen":
		return around(`{"continue":false,"stopReason":`, "}")
	case event == "AfterTool":
		return around(`{"decision":"deny","reason":`, "}")
	case event == "postToolUse" || event == "postToolUseFailure":
		return around(`{"updated_mcp_tool_output":{"content":[{"type":"text","text":`, "}]}}")
	case host == "copilot" || bytes.HasPrefix(payload, []byte(`{"hook_event_name"`)) && bytes.Contains(payload, []byte(`"text_result_for_llm":`)):
		return around(`{"modifiedResult":{"resultType":"success","textResultForLlm":`, "}}")
	}
	if _, tool, _ := bytes.Cut(payload, []byte(`"tool_name":"`)); Event(payload) != "PostToolUse" ||
		NeedsNoHiding(string(tool[:max(bytes.IndexByte(tool, '"'), 0)])) {
		return nil
	}
	output := notice
	if _, response, found := bytes.Cut(payload, []byte(`"tool_response":`)); found {
		output = blank(response, notice)
	}
	return append(append([]byte(`{"hookSpecificOutput":{"hookEventName":"PostToolUse","updatedToolOutput":`), output...), "}}\n"...)
}

// NeedsNoHiding reports whether the response of a tool of Claude Code's is only for the host's own records, or is the human's answer.
func NeedsNoHiding(tool string) bool {
	return tool == "Write" || tool == "Edit" || tool == "MultiEdit" || tool == "NotebookEdit" || tool == "AskUserQuestion"
}

// blank copies the JSON value at the start of data, with the notice in the place of each long text.
// The host takes a new output only in the shape of the old one.
func blank(data, notice []byte) (out []byte) {
	const shortestSecret = 8
	depth, key := 0, ""
	for at := 0; at < len(data); at++ {
		switch c := data[at]; c {
		case '"':
			start := at
			for at++; at < len(data) && data[at] != '"'; at++ {
				if data[at] == '\\' {
					at++
				}
			}
			text := data[start:min(at+1, len(data))]
			if at+1 < len(data) && data[at+1] == ':' {
				key = string(text)
			} else if len(text) >= shortestSecret+2 && key != `"type"` && key != `"mode"` && key != `"status"` {
				text = notice
			}
			out = append(out, text...)
		case '{', '[':
			out, depth = append(out, c), depth+1
		case '}', ']':
			out, depth = append(out, c), depth-1
		default:
			out = append(out, c)
			continue
		}
		if depth <= 0 {
			return out
		}
	}
	return notice // it was cut short
}
