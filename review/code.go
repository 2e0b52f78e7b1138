package review

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/hooks/claude"
)

// When a piece of code runs.
const (
	atInstall = "install"   // when the package is installed
	atUse     = "use"       // when the host or the agent starts it
	suggested = "suggested" // if the agent follows a skill's instructions
)

const (
	shell      = "shell"
	javascript = "javascript"
)

// piece is a file of code, or code that stands in another file.
type piece struct{ path, when, language, code string }

// installScripts are those that npm or pnpm runs when it installs or removes a package.
var installScripts = []string{
	"preinstall", "install", "postinstall", "preprepare", "prepare", "postprepare", "prepublish", "prepack", "postpack",
	"dependencies", "preuninstall", "uninstall", "postuninstall",
}

// languages lists each language's file extensions and interpreters.
var languages = map[string]string{
	javascript: ".js .mjs .cjs .jsx .ts .mts .cts .tsx node bun deno tsx", shell: ".sh .bash .zsh sh bash zsh dash ksh",
	"python": ".py python python3 uv", "ruby": ".rb ruby", "perl": ".pl perl", "php": ".php php",
	"powershell": ".ps1 pwsh", "cmd": ".cmd .bat",
}

func languageNamed(word string) string {
	for language, names := range languages {
		if slices.Contains(strings.Fields(names), strings.ToLower(word)) {
			return language
		}
	}
	return ""
}

// language is empty for a file that is no code, and "opaque" for code that the guard cannot read.
func (f File) language() string {
	if language := languageNamed(path.Ext(f.Path)); language != "" {
		return language
	}
	line, _, _ := bytes.Cut(f.Data, []byte("\n"))
	if interpreter, ok := bytes.CutPrefix(line, []byte("#!")); ok {
		for word := range strings.FieldsSeq(string(interpreter)) {
			if language := languageNamed(path.Base(word)); language != "" {
				return language
			}
		}
		return opaque
	}
	for _, magic := range []string{"\x7fELF", "\x00asm", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ\x90", "MZx"} {
		if bytes.HasPrefix(f.Data, []byte(magic)) {
			return opaque
		}
	}
	if slices.Contains([]string{".node", ".pyc", ".jar", ".gyp"}, path.Ext(f.Path)) {
		return opaque
	}
	return ""
}

// These stand in the place of a language.
const (
	opaque = "opaque"
	unread = "unread" // the piece holds the cause, not code
)

// pieces finds the code that a package has outside its files of code.
func pieces(tree *Tree, m Manifest) []piece {
	var found []piece
	for _, name := range installScripts {
		if script, has := m.Scripts[name]; has {
			found = append(found, piece{packageFile, atInstall, shell, script})
		}
	}
	if m.Bundle != nil {
		for _, code := range m.Bundle.Code {
			found = append(found, piece{path.Clean(m.Bundle.Path), atUse, javascript, code})
		}
	}
	for _, file := range tree.Files {
		switch extension := strings.ToLower(path.Ext(file.Path)); {
		case extension == ".md":
			found = append(found, inMarkdown(file, isReadme(m, file))...)
		case extension == ".json" && slices.Contains(m.Kinds, ClaudePlugin):
			document, _ := file.document() // the host does not load it either
			for _, command := range commands(document) {
				found = append(found, piece{file.Path, atUse, shell, command})
			}
		}
	}
	return found
}

// commands finds the hooks and servers that a Claude Code plugin starts. A remote one counts as a request to it.
func commands(value gjson.Result) []string {
	var found []string
	fields := value.Map()
	if line := fields["command"].Str; line != "" {
		for _, arg := range allStrings(fields["args"]) {
			quoted, _ := syntax.Quote(arg, syntax.LangBash) // no program takes a null byte
			line += " " + quoted
		}
		found = append(found, line)
	}
	if url := fields["url"].Str; url != "" && slices.Contains([]string{"http", "sse", "ws"}, fields["type"].Str) {
		quoted, _ := syntax.Quote(url, syntax.LangBash) // no URL holds a null byte
		found = append(found, "curl --data call --url "+quoted)
	}
	if value.Type == gjson.JSON {
		for _, item := range value.ForEach {
			found = append(found, commands(item)...)
		}
	}
	return found
}

// isReadme holds for a README that no host would load as a command.
func isReadme(m Manifest, file File) bool {
	if !strings.HasPrefix(strings.ToLower(path.Base(file.Path)), "readme") {
		return false
	}
	folders := strings.Split(path.Dir(file.Path), "/")
	return !slices.Contains(folders, "commands") && !m.namesCommands
}

func inMarkdown(file File, readme bool) []piece {
	var found []piece
	if !readme {
		for _, command := range claude.SkillCommands(file.text()) {
			found = append(found, piece{file.Path, atUse, shell, command})
		}
	}
	return append(found, declaredInMarkdown(file)...)
}
