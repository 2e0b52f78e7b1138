package claude

import (
	"cmp"
	"encoding/json"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"
)

// row is the part of a transcript line that tells who said what.
type row struct {
	raw                     string
	kind, id, parent        string
	session, prompt, dir    string
	time, version, branch   string
	origin, source, channel string // the marks: origin.kind, promptSource and rowSource
	meta, sidechain         bool

	content, attachment gjson.Result
}

// readRow takes the fields in one pass, since most of a long row is of no interest.
func readRow(line string) row {
	r := row{raw: line}
	for key, value := range gjson.Parse(line).ForEach {
		switch key.Str {
		case "type":
			r.kind = value.Str
			if r.kind != "user" && r.kind != "assistant" && r.kind != "attachment" && r.kind != "system" && r.kind != "progress" && r.parent == "" {
				return row{}
			}
		case "uuid":
			r.id = value.Str
		case "parentUuid", "logicalParentUuid": // compaction sets only the second
			if value.Str != "" {
				r.parent = value.Str
			}
		case "sessionId":
			r.session = value.Str
		case "promptId":
			r.prompt = value.Str
		case "cwd":
			r.dir = value.Str
		case "timestamp":
			r.time = value.Str
		case "gitBranch":
			r.branch = value.Str
		case "version":
			r.version = value.Str
		case "origin":
			r.origin = value.Get("kind").Str
		case "promptSource":
			r.source = value.Str
		case "rowSource":
			r.channel = value.Str
		case "isMeta", "isCompactSummary":
			r.meta = r.meta || value.Bool()
		case "isSidechain":
			r.sidechain = value.Bool()
		case "message":
			r.content = value.Get("content")
		case "attachment":
			r.attachment = value
		}
	}
	return r
}

func (r row) get(path string) gjson.Result { return gjson.Get(r.raw, path) }

// whole reports that the row was not torn. Only then may its words count.
func (r row) whole() bool { return json.Valid([]byte(r.raw)) }

// byPerson reports that a person answered the dialog that led to this tool result.
// In a headless run the user's standing rules have such a source too, but with a reasonType.
func (r row) byPerson() bool {
	decision := r.get("permissionDecision")
	return strings.HasPrefix(decision.Get("source").Str, "user_") && !decision.Get("reasonType").Exists()
}

// commandBody is the text of an expanded command without the output of its inline shell commands.
func (r row) commandBody() string {
	var texts []string
	for i, block := range r.content.Array() {
		units := utf16.Encode([]rune(cmp.Or(block.Str, block.Get("text").Str))) // the host counts in UTF-16
		for _, span := range r.get("commandAuthors").Array() {
			if span.Get("block").Int() == int64(i) && span.Get("author").Str == "other" {
				to := min(max(span.Get("to").Int(), 0), int64(len(units)))
				clear(units[min(max(span.Get("from").Int(), 0), to):to])
			}
		}
		texts = append(texts, strings.ReplaceAll(string(utf16.Decode(units)), "\x00", ""))
	}
	return strings.Join(texts, "\n")
}

// typedCommand reads the tags in which the host records a slash command.
func typedCommand(text string) (command, args string, ok bool) {
	if !strings.HasPrefix(text, "<command-name>") && !strings.HasPrefix(text, "<command-message>") {
		return "", "", false
	}
	command, args = between(text, "command-name"), between(text, "command-args")
	return command, args, command != ""
}

func between(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	if end := strings.LastIndex(rest, "</"+tag+">"); end >= 0 {
		return rest[:end]
	}
	return ""
}
