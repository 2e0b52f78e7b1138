package wire

import (
	"bytes"
	"io"
)

// Event returns the event that a payload names, if any. It needs no parser, and works on one that
// is cut short. A name counts only before the tool's arguments, which the model writes. Cursor's follows them.
func Event(payload []byte) string {
	const key = `"hook_event_name"`
	head, rest, _ := bytes.Cut(payload, []byte(key))
	if bytes.Count(head, []byte("{")) > 1 && (bytes.Contains(rest, []byte(key)) || bytes.Contains(head, []byte(`"toolArgs"`))) {
		return ""
	}
	name, _, _ := bytes.Cut(bytes.TrimLeft(rest, ": \t\r\n\""), []byte(`"`))
	return string(name[:min(len(name), 64)])
}

// IsResult reports whether a payload is the event that a host with command hooks sends after a tool call.
func IsResult(payload []byte) bool {
	switch Event(payload) {
	case "PostToolUse", "PostToolUseFailure", "postToolUse", "postToolUseFailure", "AfterTool":
		return true
	}
	return false
}

// ReadPayload returns at most one byte past [MaxPayload], except for a result.
// One that is too large is read to its end, and loses the tool's input and
// output, which lie between the fields that say which call it was.
func ReadPayload(from io.Reader) ([]byte, error) {
	payload, err := io.ReadAll(io.LimitReader(from, UsualPayload))
	if err == nil && len(payload) == UsualPayload {
		// Fresh memory costs only when it is touched, and this much starts no garbage collection.
		large := bytes.NewBuffer(append(make([]byte, 0, 2<<20), payload...))
		_, err = large.ReadFrom(io.LimitReader(from, MaxPayload+1-UsualPayload))
		payload = large.Bytes()
	}
	if err != nil || len(payload) <= MaxPayload || !IsResult(payload) {
		return payload, err
	}
	const tailSize = 1 << 20
	tail := bytes.NewBuffer(bytes.Clone(payload[len(payload)-tailSize:]))
	for err == nil {
		tail.Next(tail.Len() - tailSize)
		_, err = io.CopyN(tail, from, tailSize)
	}
	head, _, _ := bytes.Cut(payload, []byte(`"tool_input"`))
	if id := bytes.LastIndex(tail.Bytes(), []byte(`"tool_use_id"`)); id >= 0 && len(head) < tailSize {
		return append(head, tail.Bytes()[id:]...), nil
	}
	return payload, nil
}
