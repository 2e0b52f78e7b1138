package codex

import (
	"bytes"
	"cmp"
	"context"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/internal/textfile"
)

// A language is what a shell reads. Codex calls its tool "Bash" in all of them, and tells a hook no more.
type language string

const (
	posix      language = "posix"
	powerShell language = "powershell"
	batch      language = "cmd"
)

// shellName is the name by which Codex knows the shell at a path.
func shellName(path string) string {
	name, _, _ := strings.Cut(path[strings.LastIndexAny(path, `/\`)+1:], ".")
	return name
}

// languageOf returns false for a shell that Codex does not know.
func languageOf(shell string) (language, bool) {
	switch shellName(shell) {
	case "sh", "bash", "zsh":
		return posix, true
	case "pwsh", "powershell":
		return powerShell, true
	case "cmd":
		return batch, true
	}
	return fallback(), false
}

// fallback is the language of the shell that Codex takes when it lacks the one that it was asked for.
func fallback() language {
	if runtime.GOOS == "windows" {
		return batch
	}
	return posix
}

// usesPowerShell reports whether PowerShell is the user's shell, in which Codex runs hooks too.
func usesPowerShell(setup hooks.Setup) bool {
	named, _ := languageOf(setup.Vars["SHELL"])
	return runtime.GOOS == "windows" || named == powerShell
}

// commandIn is a command in each language that it may be taken for. Codex fires no hook for write_stdin, so its input is open.
func commandIn(languages []language, command string) (actions []call.Action) {
	for _, l := range languages {
		if l == posix {
			actions = append(actions, call.Shell{Command: command, OpenInput: true})
		} else {
			actions = append(actions, call.Code{Language: string(l), Source: command, OpenInput: true})
		}
	}
	return actions
}

// languages are those in which a call's command may run: that of the shell which the model names, else the conversation's.
func (h *Host) languages(p pretool.Payload, env hooks.Env) (found []language) {
	for _, shell := range shellsOf(p) {
		named, known := languageOf(shell)
		switch {
		case shell == "":
			found = append(found, h.usualLanguages(p, env)...)
		case known && named != fallback() && !isInstalled(shell, env):
			found = append(found, named, fallback())
		default:
			found = append(found, named)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (h *Host) usualLanguages(p pretool.Payload, env hooks.Env) []language {
	if runtime.GOOS == "windows" {
		return []language{powerShell}
	}
	// PowerShell sets this variable for a hook that it runs, but so does one further up.
	if _, set := env.Vars["PSModulePath"]; !set {
		return []language{posix}
	}
	var shell string
	_ = h.rollouts.Read(context.Background(), p.Transcript, func(r *rollout) { shell = r.shell }) // else it is unknown
	if named, known := languageOf(shell); known {
		return []language{named}
	}
	return []language{posix, powerShell}
}

func isInstalled(shell string, env hooks.Env) bool {
	return slices.ContainsFunc(filepath.SplitList(cmp.Or(env.Vars["PATH"], env.Vars["Path"])), func(dir string) bool {
		_, err := exec.LookPath(filepath.Join(dir, shellName(shell)))
		return err == nil
	})
}

// shellsOf lists the shells that the rollout shows for a call. "" is the conversation's own.
func shellsOf(p pretool.Payload) []string {
	if strings.HasPrefix(p.CallID, "exec-") { // from a script, which alone is in the rollout
		return shellsIn(lastRow(p, `"name":"exec"`).Get("input").Str)
	}
	arguments := lastRow(p, `"call_id":"`+p.CallID+`"`).Get("arguments").Str
	return []string{gjson.Get(arguments, "shell").Str}
}

var shellField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[{,]\s*["']?shell["']?\s*(?::\s*(?:["'` + "`" + `]([^"'$` + "`" + `]*)["'` + "`" + `])?|[,}])`)
})

// shellsIn lists the shells that a script gives to its commands.
func shellsIn(script string) (shells []string) {
	var fields [][]string
	if strings.Contains(script, "shell") {
		fields = shellField().FindAllStringSubmatch(script, -1)
	}
	for _, field := range fields {
		if shells = append(shells, field[1]); field[1] == "" { // it is computed
			shells = append(shells, "sh", "pwsh")
		}
	}
	if len(fields) < max(1, strings.Count(script, "exec_command")) {
		shells = append(shells, "")
	}
	return shells
}

// lastRow returns the payload of the rollout's last row that holds the text. Codex writes
// a call's row just before it fires the hook, so only the end is read, however long the file.
func lastRow(p pretool.Payload, text string) gjson.Result {
	const firstRead, lastRead = 2 << 10, 8 << 20
	if p.Transcript == "" || p.CallID == "" {
		return gjson.Result{}
	}
	file, info, err := textfile.Open(p.Transcript)
	if err != nil {
		return gjson.Result{}
	}
	defer file.Close()
	for size := firstRead + 2*int64(len(p.Input.Raw)); ; size *= 16 {
		end := make([]byte, min(size, info.Size()))
		n, _ := file.ReadAt(end, info.Size()-int64(len(end))) // a row that is cut short has no payload
		at := bytes.LastIndex(end[:n], []byte(text))
		start := bytes.LastIndexByte(end[:max(at, 0)], '\n')
		if start >= 0 {
			row, _, _ := bytes.Cut(end[start+1:n], []byte("\n"))
			return gjson.GetBytes(row, "payload")
		} else if size >= min(info.Size(), lastRead) {
			return gjson.Result{}
		}
	}
}
