package opencode

import (
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/shim"
)

func describe(c *call.Call, r shim.Request) (err error) {
	c.Scratch = []string{filepath.Join(c.Home, ".local", "share", name, "plans")}
	switch c.Tool {
	case "bash":
		c.Dir = r.Args.Workdir(c.Dir)
	case "apply_patch":
		c.Actions, err = hooks.PatchActions(r.Args.Text("patchText"))
		return err
	}
	if action := actionOf(c.Tool, r); action != nil {
		c.Actions = []call.Action{action}
	}
	return nil
}

func actionOf(tool string, r shim.Request) call.Action {
	switch args := r.Args; tool {
	case "bash":
		if isPowerShell(r.Facts.Get("shell").Str, runtime.GOOS) {
			return call.Code{Language: "powershell", Source: args.Text("command")}
		}
		return call.Shell{Command: args.Text("command")}
	case "execute": // its scripts can only call MCP tools, and each such call reaches the hook
		return nil
	case "read":
		return call.Read{Path: args.Text("filePath")}
	case "write":
		return call.Write{Path: args.Text("filePath"), Content: args.Text("content")}
	case "edit":
		change := call.Replacement{Old: args.Text("oldString"), New: args.Text("newString"), All: args.Get("replaceAll").Bool()}
		if change.Old == "" { // creates the file
			return call.Write{Path: args.Text("filePath"), Content: change.New}
		}
		return call.Edit{Path: args.Text("filePath"), Replacements: []call.Replacement{change}}
	case "grep":
		return args.Search("include")
	case "webfetch":
		return call.Fetch{URL: args.Text("url")}
	case "glob", "lsp", "websearch", "task", "skill", "question", "todowrite", "plan_exit", "invalid":
		return nil
	default:
		return withServer(args.Tool(), shim.Texts(r.Facts.Get("servers")))
	}
}

// isPowerShell reports whether the "bash" tool runs PowerShell, as it does on Windows unless another shell is chosen.
func isPowerShell(shell, goos string) bool {
	program := strings.TrimSuffix(path.Base(strings.ToLower(strings.ReplaceAll(shell, `\`, "/"))), ".exe")
	return program == "pwsh" || program == "powershell" || shell == "" && goos == "windows"
}

// withServer splits OpenCode's name for an MCP tool, "server_tool", by the longest server's name that fits.
func withServer(tool call.Tool, servers []string) call.Tool {
	whole := tool.Name
	for _, server := range servers {
		if rest, ok := strings.CutPrefix(whole, strings.Map(safe, server)+"_"); ok && len(server) > len(tool.Server) {
			tool.Server, tool.Name = server, rest
		}
	}
	return tool
}

// safe is how OpenCode spells a character of a server's name in a tool's name.
func safe(r rune) rune {
	if r == '-' || r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		return r
	}
	return '_'
}
