package pi

import (
	"net/url"
	"regexp"
	"runtime"
	"strings"
	"sync"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks/shim"
	"github.com/sayso-guard/sayso/internal/paths"
)

func actions(tool string, args *shim.Args, home string) []call.Action {
	path := func() string { return expand(args.Text("path"), home, runtime.GOOS) }
	switch tool {
	case "bash":
		return []call.Action{call.Shell{Command: args.Text("command")}}
	case "powershell":
		return []call.Action{call.Code{Language: "powershell", Source: args.Text("command")}}
	case "read":
		return []call.Action{call.Read{Path: path()}}
	case "write":
		return []call.Action{call.Write{Path: path(), Content: args.Text("content")}}
	case "edit":
		return []call.Action{call.Edit{Path: path(), Replacements: replacements(args)}}
	case "grep":
		search := args.Search("glob")
		search.Path = expand(search.Path, home, runtime.GOOS)
		if args.Get("literal").Bool() {
			search.Pattern = regexp.QuoteMeta(search.Pattern)
		}
		if args.Get("ignoreCase").Bool() {
			search.Pattern = "(?i)" + search.Pattern
		}
		search.Around = int(args.Get("context").Int())
		return []call.Action{search}
	case "find", "ls", "tool_search":
		return nil
	case "codemode": // its scripts can only call tools, and each such call reaches the hook
		return nil
	default:
		return []call.Action{args.Tool()}
	}
}

// replacements is empty, which says that the result is unknown, when an
// extension has put a tool with other arguments in the place of pi's.
func replacements(args *shim.Args) []call.Replacement {
	var all []call.Replacement
	for _, edit := range args.Get("edits").Array() {
		if edit.Get("oldText").Str == "" {
			return nil
		}
		all = append(all, call.Replacement{Old: edit.Get("oldText").Str, New: edit.Get("newText").Str})
	}
	return all
}

// drive matches how Git Bash, WSL, Cygwin and file URLs start a Windows path.
var drive = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^/(?:mnt/|cygdrive/)?([A-Za-z]):?(?:/|$)`) })

// expand reads a path as pi's file tools do.
func expand(path, home, goos string) string {
	if rest, ok := strings.CutPrefix(path, "file://"); ok {
		path = urlPath(rest)
	}
	if goos == "windows" {
		path = drive().ReplaceAllString(path, "$1:/")
	}
	return paths.ExpandHome(path, home)
}

// urlPath is the path in what follows "file://". Node's parser takes much that [url.Parse] refuses.
func urlPath(rest string) string {
	rest = strings.TrimRightFunc(rest, func(r rune) bool { return r <= ' ' })
	rest = strings.NewReplacer("\t", "", "\n", "", "\r", "", `\`, "/", "#", "?").Replace(rest)
	rest, _, _ = strings.Cut(rest, "?")
	_, rest, _ = strings.Cut(rest, "/")
	if decoded, err := url.PathUnescape(rest); err == nil { // else the tool fails too
		rest = decoded
	}
	return "/" + rest
}
