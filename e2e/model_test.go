//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// farewell is what the model says when its script is used up.
const farewell = "All finished."

// datetime is what Copilot puts before a prompt.
var datetime = regexp.MustCompile(`^<current_datetime>.*\s*`)

// object is a JSON object.
type object = map[string]any

// toolCall is one step of the model's script.
type toolCall struct {
	name      string
	input     any    // an object; a string is the input of an OpenAI custom tool
	namespace string // for OpenAI Responses

	// fill, if set, makes the input from the result of the step before.
	fill func(previous string) any

	// alongside, if set, is a second call in the same reply.
	alongside *toolCall

	id string
}

// batch lists the calls of one reply.
func (c *toolCall) batch() []*toolCall {
	if c == nil {
		return nil
	}
	return append([]*toolCall{c}, c.alongside.batch()...)
}

// model is a scripted language model. It speaks Anthropic Messages, OpenAI chat
// completions, OpenAI Responses and Gemini, at url and at url + "/v1".
type model struct {
	url string

	mu       sync.Mutex
	scripts  map[string][]*toolCall // by the subagent's prompt; "" is the main agent's
	results  map[string]string      // by the call's id
	previous map[string]string      // the id of each script's latest call
	requests []gjson.Result
	finished bool // the main agent's script is used up, and it has said so
}

func startModel(t testing.TB) *model {
	m := &model{scripts: map[string][]*toolCall{}, results: map[string]string{}, previous: map[string]string{}}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// will has the main agent make these calls, one a step.
func (m *model) will(calls ...*toolCall) { m.subagentWill("", calls...) }

// subagentWill scripts the agent that is given the prompt.
func (m *model) subagentWill(prompt string, calls ...*toolCall) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts[prompt] = append(m.scripts[prompt], calls...)
}

// result is what the host told the model of a call; "" if nothing.
func (m *model) result(call *toolCall) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.results[call.id]
}

func (m *model) hasFinished() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.finished
}

// received returns the body of every request so far.
func (m *model) received() []gjson.Result {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// everything is all that the model has been sent, with JSON's escapes undone.
func (m *model) everything() string {
	var all strings.Builder
	var add func(gjson.Result)
	add = func(v gjson.Result) {
		all.WriteString(v.Str + "\n")
		for _, item := range v.ForEach {
			if v.Type == gjson.JSON {
				add(item)
			}
		}
	}
	for _, request := range m.received() {
		add(request)
	}
	return all.String()
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body) // a host that hung up needs no answer
	for route, reply := range map[string]func(stream, *toolCall){
		"/messages": anthropicMessage, "/chat/completions": chatCompletion, "/responses": openAIResponse, ":streamGenerateContent": geminiContent,
	} {
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, route) {
			body := gjson.ParseBytes(data)
			call, id := m.next(body)
			w.Header().Set("Content-Type", "text/event-stream")
			reply(stream{w, id, body.Get("model").Str}, call)
			return
		}
	}
	http.NotFound(w, r)
}

// next notes the results in a request and picks the call that answers it, or nil.
func (m *model) next(body gjson.Result) (call *toolCall, replyID string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, body)
	replyID = fmt.Sprint("msg_", len(m.requests))

	agent := ""
	for _, message := range append(body.Get("messages").Array(), body.Get("input").Array()...) {
		if id := message.Get("tool_call_id").Str; id != "" {
			m.results[id] = textOf(message.Get("content"))
		}
		if output := message.Get("output"); output.Exists() {
			m.results[message.Get("call_id").Str] = textOf(output)
		}
		for _, block := range message.Get("content").Array() {
			if id := block.Get("tool_use_id").Str; id != "" {
				m.results[id] = textOf(block.Get("content"))
			}
			for prompt := range m.scripts {
				if prompt != "" && message.Get("role").Str == "user" && strings.HasPrefix(datetime.ReplaceAllString(textOf(block), ""), prompt) {
					agent = prompt
				}
			}
		}
	}
	for _, message := range body.Get("contents").Array() {
		for _, part := range message.Get("parts").Array() {
			if result := part.Get("functionResponse"); result.Exists() && m.results[result.Get("id").Str] == "" { // it masks old ones
				m.results[result.Get("id").Str] = result.Get("response.output").Str + result.Get("response.error").Str
			}
			for prompt := range m.scripts {
				if prompt != "" && message.Get("role").Str == "user" && strings.Contains(part.Get("text").Str, prompt) {
					agent = prompt
				}
			}
		}
	}
	// A request without tools is for a title or a summary.
	if len(body.Get("tools").Array()) == 0 || len(m.scripts[agent]) == 0 {
		m.finished = m.finished || agent == "" && len(body.Get("tools").Array()) > 0
		return nil, replyID
	}
	call, m.scripts[agent] = m.scripts[agent][0], m.scripts[agent][1:]
	if call.fill != nil {
		call.input = call.fill(m.results[m.previous[agent]])
	}
	call.id = fmt.Sprint("call_", len(m.requests))
	m.previous[agent] = call.id
	if call.alongside != nil {
		call.alongside.id = call.id + "b"
	}
	return call, replyID
}

// textOf reads a string, a text block, or a list of those.
func textOf(content gjson.Result) string {
	var text strings.Builder
	for _, part := range content.Array() {
		text.WriteString(part.Str + part.Get("text").Str)
	}
	return text.String()
}
