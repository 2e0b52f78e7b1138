package pretool

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/shell"

	"github.com/sayso-guard/sayso/hooks"
)

// Mark ends the command of an entry that is sayso's but does not start sayso-hook.
const Mark = " # added by sayso"

// OrElse separates the hook from what a shell runs when it fails.
const OrElse = " || "

// Entry is one hook in a settings file.
type Entry struct {
	Event   string `json:"-"`
	Matcher string `json:"-"`
	Group   int    `json:"-"` // its place in the file, by which Codex keys its trust
	Index   int    `json:"-"`
	Flat    bool   `json:"-"` // it lies in no group, and its file has a "version"

	Name       string   `json:"name,omitempty"` // what Gemini CLI shows while it runs
	Type       string   `json:"type"`
	Command    string   `json:"command,omitempty"`
	Exec       string   `json:"exec,omitempty"` // Copilot's name for a command with args
	Shell      string   `json:"shell,omitempty"`
	Args       []string `json:"args,omitempty"` // with them the host uses no shell
	Timeout    float64  `json:"timeout,omitempty"`
	OnFailure  string   `json:"onFailure,omitempty"`
	FailClosed bool     `json:"failClosed,omitempty"`
	Async      bool     `json:"async,omitempty"`
}

// argv is the program that the entry starts, and its arguments.
func (e Entry) argv() []string {
	if e.Args != nil {
		return append([]string{cmp.Or(e.Exec, e.Command)}, e.Args...)
	}
	if e.IsPowerShell() {
		return powerShellWords(e.Command)
	}
	first, _, _ := strings.Cut(e.Command, OrElse)
	argv, _ := shell.Fields(first, func(string) string { return "" }) // anything more is not sayso's
	return argv
}

func (e Entry) isOurs() bool {
	if strings.HasSuffix(e.Command, Mark) {
		return true
	}
	argv := e.argv()
	return len(argv) > 0 && strings.TrimSuffix(path.Base(strings.ReplaceAll(argv[0], `\`, "/")), ".exe") == hooks.Program
}

// registered returns sayso's entries in the text of a settings file.
func registered(text string) ([]Entry, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	if err := CheckJSON(text); err != nil {
		return nil, err
	}
	// The host reads the last of two keys, and gjson the first.
	for _, object := range []gjson.Result{gjson.Parse(text), gjson.Get(text, "hooks")} {
		seen := map[string]bool{}
		for key := range object.ForEach {
			if seen[key.Str] && (key.Str == "hooks" || slices.Contains([]string{Before, After, AfterFailure}, usualName(key.Str))) {
				return nil, fmt.Errorf("it has the key %q twice", key.Str)
			}
			seen[key.Str] = true
		}
	}
	var entries []Entry
	for event, groups := range gjson.Get(text, "hooks").ForEach {
		for g, group := range groups.Array() {
			members, flat := group.Get("hooks").Array(), !group.Get("hooks").Exists()
			if flat {
				members = []gjson.Result{group}
			}
			for i, hook := range members {
				entry := Entry{Event: event.Str, Matcher: group.Get("matcher").Str, Group: g, Index: i, Flat: flat}
				if json.Unmarshal([]byte(hook.Raw), &entry) != nil {
					entry.Type = "" // the host skips an entry that has a bad value
				}
				if entry.isOurs() {
					entries = append(entries, entry)
				}
			}
		}
	}
	return entries, nil
}

// withoutComments leaves a text that does not parse as it is, for [CheckJSON] to find the fault.
func withoutComments(text string) string {
	if plain, err := hujson.Standardize([]byte(text)); err == nil {
		return string(plain)
	}
	return text
}

// Settings reads a host's file, which may have comments. What cannot be read sets nothing.
func Settings(file string) gjson.Result {
	text, _ := hooks.ReadFile(file)
	return gjson.Parse(withoutComments(text))
}

// CheckJSON says what keeps a text from being a JSON object, and where.
func CheckJSON(text string) error {
	err := json.Unmarshal([]byte(text), &map[string]json.RawMessage{})
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not valid JSON: %w", 1+strings.Count(text[:max(syntax.Offset-1, 0)], "\n"), err)
	}
	if err != nil || !gjson.Parse(text).IsObject() {
		return errors.New("it does not hold a JSON object")
	}
	return nil
}

// register makes the given entries the only ones of sayso's in a settings
// file, and reports whether the file changed. The rest keeps its every byte.
func register(file string, comments bool, wanted ...Entry) (bool, error) {
	return hooks.EditFile(file, func(text string) (string, error) {
		plain := text
		if comments {
			plain = withoutComments(text)
		}
		present, err := registered(plain)
		if err != nil || same(present, wanted) {
			return text, err
		}
		if strings.TrimSpace(text) == "" {
			text = "{}\n"
		}
		root, err := hujson.Parse([]byte(text))
		if err != nil {
			return "", err
		}
		doc := document{&root, layoutOf(text)}
		for _, entry := range slices.Backward(present) {
			if err := doc.remove(entry); err != nil {
				return "", err
			}
		}
		for _, entry := range wanted {
			if err := doc.add(entry); err != nil {
				return "", err
			}
		}
		return root.String(), nil
	})
}

func same(present, wanted []Entry) bool {
	lacking := func(w Entry) bool {
		return !slices.ContainsFunc(present, func(p Entry) bool {
			p.Group, p.Index = 0, 0
			return reflect.DeepEqual(p, w)
		})
	}
	return len(present) == len(wanted) && !slices.ContainsFunc(wanted, lacking)
}
