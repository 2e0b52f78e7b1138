package turn

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/sayso-guard/sayso/advice/advisor"
	"github.com/sayso-guard/sayso/jev"
)

// The names of the advice on a call, in the ledger and in notices.
const (
	CheckFeature = "the made-up-arguments check"
	HintFeature  = "error hints"
)

const (
	madeUpAt         = 0.85
	maxArgumentChars = 2000
)

// Call is a tool call, and the error it ended in, if it has run.
type Call struct {
	Tool  string     `json:"tool"`
	Input jev.Object `json:"input"`
	Error string     `json:"error"`
}

// CheckCall returns why a call should be sent back to the model, or "".
// Relative paths are looked up in folder.
func CheckCall(ctx context.Context, a advisor.Advisor, call Call, folder string) (string, error) {
	if strings.HasPrefix(call.Tool, "jev_") {
		return "", nil
	}
	reply, err := a.Ask(ctx, CheckFeature, jev.Request{
		State: call.state(a, folder),
		Questions: []jev.Question{jev.Noul("made_up", "Are the `arguments` of this `tool` call invented or senseless?").Meaning(
			"They hold placeholders or nonsense, or they read or edit a path that does not exist.",
			"They are plausible. A path that is being created need not exist.")},
	})
	if err != nil || reply.Answers["made_up"].Noul < madeUpAt {
		return "", err
	}
	return fmt.Sprintf("Not run: Jev thinks these arguments are made up (probability %.2f). "+
		"Look up the real paths and values, then call again.", reply.Answers["made_up"].Noul), nil
}

// Hint returns a line to add to a failed call's result, or "".
func Hint(ctx context.Context, a advisor.Advisor, call Call, folder string) (string, error) {
	if strings.HasPrefix(call.Tool, "jev_") {
		return "", nil
	}
	reply, err := a.Ask(ctx, HintFeature, jev.Request{
		State: append(call.state(a, folder), jev.Field{Key: "error", Value: a.Prompt(call.Error)}),
		Questions: []jev.Question{jev.Choice("error_category", "What caused `error`?", jev.Object{
			{Key: "runtime_other", Value: "Anything else."},
			{Key: "permission_env", Value: "A missing permission, program or setting."},
			{Key: "syntax_flag", Value: "Wrong syntax, or an option that the program does not have."},
			{Key: "missing_file", Value: "A file or folder that does not exist."},
		})},
	})
	if err != nil {
		return "", err
	}
	return map[string]string{
		"missing_file": "Hint from Jev: the path seems not to exist. List the folder or search for the file before you try again.",
		"syntax_flag":  "Hint from Jev: the syntax or an option seems wrong. Read the program's help before you try again.",
	}[reply.Answers["error_category"].Choice], nil
}

// state describes the call for Jev. It includes whether the call's path exists, which Jev could only guess.
func (c Call) state(a advisor.Advisor, folder string) jev.Object {
	arguments := make(jev.Object, len(c.Input))
	var facts jev.Object
	for i, field := range c.Input {
		raw, _ := json.Marshal(field.Value)
		text := string(raw)
		_ = json.Unmarshal(raw, &text) // other values stay JSON
		arguments[i] = jev.Field{Key: field.Key, Value: a.Excerpt(text, maxArgumentChars)}
		if field.Key == "path" && !strings.HasPrefix(text, "~") && !strings.Contains(text, "://") {
			if !filepath.IsAbs(text) {
				text = filepath.Join(folder, text)
			}
			_, err := os.Stat(text)
			facts = jev.Object{{Key: "path_exists", Value: err == nil}}
		}
	}
	return append(jev.Object{{Key: "tool", Value: c.Tool}, {Key: "arguments", Value: arguments}}, facts...)
}
