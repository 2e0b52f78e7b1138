//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
)

// stream is one reply of the model, as server-sent events.
type stream struct {
	io.Writer
	id, model string
}

func (s stream) event(kind string, data object) {
	data["type"] = kind
	fmt.Fprintf(s, "event: %s\ndata: %s\n\n", kind, toJSON(data))
}

func toJSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func anthropicMessage(s stream, call *toolCall) {
	usage := object{"input_tokens": 10, "output_tokens": 10}
	s.event("message_start", object{"message": object{"id": s.id, "type": "message", "role": "assistant", "model": s.model, "content": []any{}, "usage": usage}})
	block := func(index int, start, delta object) {
		s.event("content_block_start", object{"index": index, "content_block": start})
		s.event("content_block_delta", object{"index": index, "delta": delta})
		s.event("content_block_stop", object{"index": index})
	}
	stop := "tool_use"
	if call == nil {
		stop = "end_turn"
		block(0, object{"type": "text", "text": ""}, object{"type": "text_delta", "text": farewell})
	}
	for i, call := range call.batch() {
		block(i, object{"type": "tool_use", "id": call.id, "name": call.name, "input": object{}}, object{"type": "input_json_delta", "partial_json": toJSON(call.input)})
	}
	s.event("message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
	s.event("message_stop", object{})
}

func chatCompletion(s stream, call *toolCall) {
	delta, stop := object{"role": "assistant", "content": farewell}, "stop"
	if call != nil {
		var calls []object
		for i, call := range call.batch() {
			calls = append(calls, object{"index": i, "id": call.id, "type": "function", "function": object{"name": call.name, "arguments": toJSON(call.input)}})
		}
		delta, stop = object{"role": "assistant", "tool_calls": calls}, "tool_calls"
	}
	chunk := object{"id": s.id, "object": "chat.completion.chunk", "created": 1, "model": s.model}
	chunk["choices"] = []object{{"index": 0, "delta": delta, "finish_reason": nil}}
	fmt.Fprintf(s, "data: %s\n\n", toJSON(chunk))
	chunk["choices"] = []object{{"index": 0, "delta": object{}, "finish_reason": stop}}
	chunk["usage"] = object{"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
	fmt.Fprintf(s, "data: %s\n\ndata: [DONE]\n\n", toJSON(chunk))
}

func openAIResponse(s stream, call *toolCall) {
	s.event("response.created", object{"response": object{"id": s.id}})
	if call == nil {
		item := object{"type": "message", "id": s.id, "role": "assistant", "content": []object{{"type": "output_text", "text": farewell}}}
		s.event("response.output_item.done", object{"item": item})
	}
	for _, call := range call.batch() {
		item := object{"type": "function_call", "call_id": call.id, "name": call.name, "arguments": toJSON(call.input)}
		if text, custom := call.input.(string); custom {
			item = object{"type": "custom_tool_call", "call_id": call.id, "name": call.name, "input": text}
		}
		if call.namespace != "" {
			item["namespace"] = call.namespace
		}
		s.event("response.output_item.done", object{"item": item})
	}
	s.event("response.completed", object{"response": object{"id": s.id, "usage": object{"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}}})
}

func geminiContent(s stream, call *toolCall) {
	var parts []object
	for _, call := range call.batch() {
		parts = append(parts, object{"functionCall": object{"id": call.id, "name": call.name, "args": call.input}})
	}
	if call == nil {
		parts = []object{{"text": farewell}}
	}
	fmt.Fprintf(s, "data: %s\n\n", toJSON(object{"candidates": []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}}}))
}
