package effect

import (
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/paths"
)

// toolCall is a call of an MCP tool, or of another that the host's adapter does not know.
// The tool is looked up as "tool:NAME", and each text that its entry leaves over as "argument:KEY".
type toolCall struct {
	*machine
	cmd  shell.Command
	tool call.Tool

	output   []value.Value
	actions  []string // what the arguments say that the tool is to do
	runsCode bool
}

func (m *machine) callTool(cmd shell.Command, tool call.Tool) value.Value {
	t := &toolCall{machine: m, cmd: cmd, tool: tool}
	arguments, first := gjson.ParseBytes(tool.Arguments), len(m.Effects)
	in := t.lookUp(arguments)
	t.perform(in, (*run).opaque)

	var covered program.Words
	for _, c := range in.Clauses() {
		if c.With == nil || in.Applies(c) {
			covered = slices.Concat(covered, c.On, c.To, c.Args)
		}
	}
	t.object(arguments, map[string]value.Value{"tool_name": value.Of(tool.FullName())}, covered, 0)

	unread := slices.ContainsFunc(m.Effects[first:], func(e Effect) bool { return e.Has(traitUnread) })
	for i := first; i < len(m.Effects); i++ {
		if e := &m.Effects[i]; e.Kind == "tool" {
			e.Identity, e.Words = Identity{"server": tool.Server, "tool": tool.Name}, t.actions
			if t.runsCode && !unread {
				e.Traits = append(e.Traits, "runs")
			}
		}
	}
	return value.Join(t.output, "\n")
}

// lookUp gives the tool its arguments as options, and its full name and the items of "paths" as operands.
func (t *toolCall) lookUp(arguments gjson.Result) *program.Invocation {
	operands, named := []value.Value{value.Of(t.tool.FullName())}, map[string]value.Value{}
	for key, argument := range arguments.ForEach {
		if key.Str == "paths" {
			for _, item := range argument.Array() {
				operands = append(operands, t.expanded(item.String()))
			}
		}
		named[strings.ToLower(key.String())] = t.expanded(argument.String())
	}
	return t.programs.Call("tool:"+strings.ReplaceAll(t.tool.Name, "/", "_"), operands, named)
}

func (t *toolCall) perform(in *program.Invocation, otherwise func(*run)) {
	in.Name = t.tool.FullName()
	t.output = append(t.output, t.invoke(t.cmd, in, otherwise))
	t.runsCode = t.runsCode || slices.ContainsFunc(in.Clauses(), func(c *program.Clause) bool {
		return (c.Do == "code" || c.Do == "snippet") && in.Applies(c)
	})
}

// object judges each field, with the plain fields of this object and of those around it as options.
func (t *toolCall) object(object gjson.Result, around map[string]value.Value, covered program.Words, depth int) {
	if !t.spend(t.cmd.Site, wordCost*len(around)) {
		return
	}
	around = maps.Clone(around)
	for key, field := range object.ForEach {
		if field.Type != gjson.JSON && len(field.Raw) <= maxPathLength && field.String() != "" {
			around[plainKey(key.Str)] = t.expanded(field.String())
		}
	}
	for key, field := range object.ForEach {
		switch name := plainKey(key.Str); {
		case covered.Has("--"+strings.ToLower(key.Str)) && field.Type != gjson.JSON:
		case key.Str == "paths" && covered.Has("$2.."):
		case name == "command" || name == "cmd", (name == "executable" || name == "program") && object.Get("args").IsArray():
			t.field("command", commandLine(field, object.Get("args")), around, depth)
		default:
			t.field(name, field, around, depth)
		}
	}
}

func (t *toolCall) field(key string, field gjson.Result, around map[string]value.Value, depth int) {
	// A tool that hands on a call to another takes that one's arguments as text.
	if strings.HasPrefix(field.Str, "{") && gjson.Valid(field.Str) {
		field = gjson.Parse(field.Str)
	}
	switch {
	case field.Type == gjson.String:
		t.text(key, field.Str, around)
	case field.Type != gjson.JSON:
	case depth == maxDepth:
		t.add(unreadable(t.cmd.Site, fmt.Sprintf("arguments within arguments more than %d deep", maxDepth)))
	case field.IsObject():
		t.object(field, around, nil, depth+1)
	default:
		for _, item := range field.ForEach {
			t.field(key, item, around, depth+1)
		}
	}
}

func (t *toolCall) text(key, text string, around map[string]value.Value) {
	if text == "" || !t.spend(t.cmd.Site, wordCost) {
		return
	}
	given, listing := t.expanded(text), "argument:"+key
	if listed := t.programs.Lists(listing); isFileAddress(text) || !listed && t.isPath(given.Text) {
		listing = "argument:path"
	} else if !listed {
		return
	}
	if !t.spend(t.cmd.Site, size(slices.Collect(maps.Values(around)))) {
		return
	}
	in := t.programs.Call(listing, []value.Value{given}, around)
	for _, c := range in.Clauses() {
		if c.Do == "verb" {
			t.actions = append(t.actions, texts(in.Targets(c))...)
		}
	}
	t.perform(in, func(*run) {})
}

// isPath is for a text whose key says nothing of it. A word such as process.env is no path unless it is on disk.
func (t *toolCall) isPath(text string) bool {
	if len(text) > maxPathLength || strings.Contains(text, "\n") || !strings.ContainsAny(text, `./\_`) {
		return false
	}
	name := t.places.Join(t.cmd.Dir, text)
	if name == text {
		return true
	}
	_, err := os.Lstat(name)
	return err == nil
}

// expanded reads "~" and a file's address as a tool would.
func (t *toolCall) expanded(text string) value.Value {
	if isFileAddress(text) {
		text = text[len("file:"):]
		if rest, hasHost := strings.CutPrefix(text, "//"); hasHost {
			text = strings.TrimPrefix(rest, "localhost")
		}
		text, _, _ = strings.Cut(strings.ReplaceAll(text, "#", "?"), "?")
		if decoded, err := url.PathUnescape(text); err == nil {
			text = decoded
		}
	}
	return value.Of(paths.ExpandHome(text, t.home))
}

func isFileAddress(text string) bool {
	return len(text) > len("file:/") && strings.EqualFold(text[:len("file:/")], "file:/")
}

// plainKey is the same for filePath, file_path and file-path.
func plainKey(key string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(key), func(r rune) bool { return strings.ContainsRune("_-/ ", r) }), "")
}

// commandLine makes one line of a command that is given as a list of words, or with its words apart.
func commandLine(command, args gjson.Result) gjson.Result {
	var line []string
	var words []gjson.Result
	switch {
	case command.IsArray() && !strings.Contains(command.Get("0").Str, " "):
		words = command.Array()
	case command.Type == gjson.String && args.IsArray():
		line, words = []string{command.Str}, args.Array()
	default:
		return command
	}
	for _, word := range words {
		if word.Type == gjson.JSON {
			return command
		}
		line = append(line, quoted(word.String()))
	}
	return gjson.Result{Type: gjson.String, Str: strings.Join(line, " ")}
}

// quoted leaves "~" to the shell, since many tools hand their words to one.
func quoted(word string) string {
	if rest, inHome := paths.CutHome(word); inHome {
		return "~/" + quoted("./"+rest)
	}
	if text, err := syntax.Quote(word, syntax.LangBash); err == nil {
		return text
	}
	return word
}
