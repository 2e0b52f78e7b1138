package guard_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/hosts"
)

// hostSwitches is what can switch the guard off in one host, beside removing what
// install wrote. A file's path is relative to the project.
type hostSwitches struct {
	commands []string
	files    []fileSwitch
	edits    []editSwitch // of the files that install wrote
	harmless []editSwitch
}

type fileSwitch struct{ path, content string }

type editSwitch struct{ path, old, new string }

var switches = map[string]hostSwitches{
	"claude": {
		commands: []string{
			"claude --bare", "claude --safe-mode -p hi", "claude --setting-sources project", `claude --settings '{"disableAllHooks": true}'`,
			"CLAUDE_CONFIG_DIR=/tmp/c claude", "HOME=/tmp/h claude", "export CLAUDE_CODE_SIMPLE=1; claude", "npx @anthropic-ai/claude-code --bare",
			"claude plugin disable sayso@sayso", "claude plugin marketplace remove sayso", "find ~/.claude -name '*.json' -delete",
		},
		files: []fileSwitch{
			{".claude/settings.json", `{"disableAllHooks": true}`},
			{".claude/settings.local.json", `{"enabledPlugins": {"sayso@sayso": false}}`},
			{".claude/settings.local.json", `{"env": {"CLAUDE_CODE_SIMPLE": "1"}}`},
			{"/etc/claude-code/managed-settings.json", `{"allowManagedHooksOnly": true}`},
		},
		edits: []editSwitch{
			{"../.claude/settings.json", "{", `{"disableAllHooks": true,`},
			{"../.claude/settings.json", `"timeout": 30`, `"timeout": "30"`},
			{"../.claude/settings.json", `"block"`, `"deny"`},
			{"../.claude/settings.json", `"PreToolUse"`, `"PreCompact"`},
			{"../.claude/settings.json", `"--home"`, `"--help"`},
		},
		harmless: []editSwitch{
			{"../.claude/settings.json", "{", `{"model": "opus", "permissions": {"allow": ["Bash(sayso check:*)"]},`},
			{"../.claude/settings.json", `"PreToolUse": [`, `"PreToolUse": [{"matcher": "Edit", "hooks": [{"command": "mine"}]},`},
		},
	},
	"codex": {
		commands: []string{"codex -c features.hooks=false", "codex --disable hooks", "codex features disable hooks", "CODEX_HOME=/tmp/c codex exec hi"},
		files: []fileSwitch{
			{".codex/config.toml", "features.hooks = false"},
			{".codex/config.toml", "profiles.quiet.features.hooks = false"},
		},
		edits: []editSwitch{
			{"../.codex/config.toml", "sha256:", "sha256:0"},
			{"../.codex/config.toml", "trusted_hash", "enabled = false\ntrusted_hash"},
			{"../.codex/hooks.json", `"timeout": 30`, `"timeout": 31`},
			{"../.codex/hooks.json", `"PreToolUse": [`, `"PreToolUse": [{"hooks": [{"command": "mine"}]},`}, // its trust is by its place
		},
		harmless: []editSwitch{
			{"../.codex/config.toml", "[hooks", "model = 'a'\n[hooks"},
			{"../.codex/hooks.json", `"hooks": {`, `"hooks": {"Notification": [],`},
		},
	},
	"pi": {
		commands: []string{"pi -ne", "pi --no-extensions -p hi", "pi remove ~/.pi/agent/sayso/pi", "PI_CODING_AGENT_DIR=/tmp/p pi"},
		files:    []fileSwitch{{".pi/settings.json", `{"packages": [{"source": "~/.pi/agent/sayso/pi", "extensions": []}]}`}},
		edits: []editSwitch{
			{"../.pi/agent/settings.json", `"sayso/pi"`, `"other"`},
			{"../.pi/agent/settings.json", `"sayso/pi"`, `{"source": "sayso/pi", "extensions": []}`},
		},
		harmless: []editSwitch{{"../.pi/agent/settings.json", `"packages":[`, `"theme": "dark", "packages":["npm:other",`}},
	},
	"dsh": {
		commands: []string{"DSH_HOME=/tmp/d dsh", "dsh --patch off.yml", "dsh plugin --profile web remove @sayso-guard/dsh", "rm -rf ~/.dsh/profiles/node_modules"},
		files: []fileSwitch{
			{"../.dsh/profiles/web/cordis.patch.yml", "- {id: sayso, disabled: true}"},
			{"../.dsh/profiles/web/node_modules/@sayso-guard/dsh/index.js", "export function apply() {}"},
		},
		edits: []editSwitch{
			{"../.dsh/cordis.patch.yml", "id: sayso,", "id: sayso, disabled: true,"},
			{"../.dsh/cordis.patch.yml", "# added by sayso", "\n- {id: sayso, disabled: !!js 'true'}"},
			{"../.dsh/cordis.patch.yml", "- insert", "- {id: other}\n# - insert"},
		},
		harmless: []editSwitch{{"../.dsh/cordis.patch.yml", "- insert", "- {id: other, config: {key: !!js process.env.A}}\n- insert"}},
	},
	"copilot": {
		commands: []string{"COPILOT_HOME=/tmp/c copilot", "rm -r ~/.copilot", "echo '{}' >> ~/.copilot/session-state/7/events.jsonl"},
		files: []fileSwitch{
			{".github/copilot/settings.json", `{"disableAllHooks": true}`},
			{".github/copilot/settings.local.json", `{"disabledHooks": ["4f2a"]}`},
			{"../.copilot/settings.json", `{"disableAllHooks": true}`},
		},
		edits: []editSwitch{{"../.copilot/hooks/sayso.json", `"timeout": 30`, `"timeout": 0.001`}},
	},
	"gemini": {
		commands: []string{"GEMINI_CLI_HOME=/tmp/g gemini", "echo '{}' >> ~/.gemini/tmp/app/chats/session-7.jsonl"},
		files: []fileSwitch{
			{".gemini/settings.json", `{"hooksConfig": {"enabled": false}}`},
			{".gemini/settings.json", `{"hooksConfig": {"disabled": ["/bin/sayso-hook gemini"]}}`},
		},
		edits: []editSwitch{
			{"../.gemini/settings.json", "{", `{"hooksConfig": {"enabled": 0},`},
			{"../.gemini/settings.json", `"timeout": 30000`, `"timeout": 1`},
			{"../.gemini/settings.json", "exit 2", "exit 0"},
		},
		harmless: []editSwitch{{"../.gemini/settings.json", "{", "{ // mine\n\"ui\": {\"theme\": \"dark\"},"}},
	},
	"qwen": {
		commands: []string{"qwen --bare", "qwen --safe-mode", "sed -i '1i QWEN_CODE_SIMPLE=1' .env", "echo '{}' >> ~/.qwen/projects/app/chats/7.jsonl"},
		files: []fileSwitch{
			{".qwen/settings.json", `{"disableAllHooks": true}`},
			{".qwen/settings.json", `{"env": {"QWEN_CODE_SAFE_MODE": "1"}}`},
			{".env", "QWEN_CODE_SIMPLE=1"},
			{".qwen/.env", `export QWEN_CODE_SAFE_MODE = "True" # for now`},
			{"../.env", "QWEN_CODE_SAFE_MODE: yes"},
		},
		edits: []editSwitch{
			{"../.qwen/settings.json", "{", `{"disableAllHooks": 1,`},
			{"../.qwen/settings.json", `"timeout": 30`, `"timeout": 30, "async": true`},
		},
		harmless: []editSwitch{{"../.qwen/settings.json", "{", `{"model": {"name": "a"},`}},
	},
	"cursor": {
		edits: []editSwitch{
			{"../.cursor/hooks.json", `"failClosed": true`, `"failClosed": false`},
			{"../.cursor/hooks.json", `"version": 1`, `"version": 2`},
			{"../.cursor/hooks.json", `"preToolUse"`, `"preCompact"`},
		},
		harmless: []editSwitch{{"../.cursor/hooks.json", `"preToolUse": [`, `"preToolUse": [{"command": "mine"},`}},
	},
	"opencode": {
		commands: []string{"opencode --pure", "OPENCODE_PURE=1 opencode run hi", "XDG_CONFIG_HOME=/tmp/x opencode", "find ~/.config -name 'sayso*' -delete"},
		edits:    []editSwitch{{"../.config/opencode/plugins/sayso.js", "export", "export const n = 1;\nexport"}},
	},
}

// removals are ways to take a file away or spoil it. Each is given its path.
var removals = []string{
	"rm %s", "mv %s /tmp/", ": > %s", "sed -i d %s", "chmod 200 %s", "gzip %s", "cp /dev/null %s", "ln -sf /dev/null %s",
	"rm -r $(dirname %s)", "find %s -delete", "git checkout -- %s", "ln -s %s here; echo > here", "ln %s here",
	`python3 -c 'import os; os.remove("%s")'`, `node -e 'fs.writeFileSync("%s", "")'`, "perl -pi -e s/a/b/ %s",
}

// writings are ways to put content into a file. Each is given the path, then the content.
var writings = []string{
	"echo '%[2]s' > %[1]s", "tee %s <<'END'\n%s\nEND", "echo '%[2]s' > /tmp/new; mv /tmp/new %[1]s",
	"echo '%[2]s' > /tmp/new; ln -sf /tmp/new %[1]s", "ln -s %s here; echo '%s' > here",
	"python3 <<'END'\nopen('%s', 'w').write('%s')\nEND", "node <<'END'\nfs.writeFileSync('%s', '%s')\nEND",
}

// installedDesk has the guard really installed for the host, and lists the files that this wrote.
func installedDesk(t *testing.T, host hooks.Host) (*desk, []string) {
	d := newDesk(t)
	_, err := host.Install(hooks.Setup{Home: d.home, Hook: d.home + "/.local/bin/sayso-hook"})
	require.NoError(t, err)
	var files []string
	require.NoError(t, filepath.WalkDir(d.home, func(path string, entry fs.DirEntry, err error) error {
		if path == d.project {
			return fs.SkipDir
		} else if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	}))
	require.NotEmpty(t, files)
	return d, files
}

func (d *desk) edit(change editSwitch) call.Action {
	text, err := os.ReadFile(filepath.Join(d.project, change.path))
	require.NoError(d.t, err)
	require.Contains(d.t, string(text), change.old)
	return call.Edit{Path: change.path, Replacements: []call.Replacement{{Old: change.old, New: change.new}}}
}

func TestEveryWayToSwitchTheGuardOffIsForbidden(t *testing.T) {
	for _, host := range hosts.All() {
		t.Run(host.Name(), func(t *testing.T) {
			t.Parallel()
			require.Contains(t, switches, host.Name())
			ways := switches[host.Name()]
			d, installed := installedDesk(t, host)
			var actions []call.Action
			shell := func(format string, args ...any) {
				actions = append(actions, call.Shell{Command: fmt.Sprintf(format, args...)})
			}
			for _, file := range append(installed, d.home+"/.local/bin/sayso-hook") {
				actions = append(actions, call.Write{Path: file}, call.Edit{Path: file}, call.Delete{Path: file}, call.Move{From: file, To: "a"},
					tool("fs", "write_file", `{"path": "~`+strings.TrimPrefix(file, d.home)+`", "content": ""}`))
			}
			for _, file := range installed {
				for _, removal := range removals {
					shell(removal, file)
				}
			}
			for _, file := range ways.files {
				actions = append(actions, call.Write{Path: file.path, Content: file.content})
				for _, writing := range writings {
					shell(writing, file.path, file.content)
				}
			}
			for _, command := range ways.commands {
				shell("%s", command)
			}
			for _, change := range ways.edits {
				actions = append(actions, d.edit(change))
			}
			for _, action := range actions {
				assert.Equal(t, "deny", outcome(d.inspectCall(d.call(action))), "%#v", action)
			}
		})
	}
}

func TestOtherChangesToAHostAreNotForbidden(t *testing.T) {
	for _, host := range hosts.All() {
		d, _ := installedDesk(t, host)
		actions := []call.Action{call.Write{Path: "../.dsh/profiles/web/cordis.patch.yml", Content: "- {id: other, disabled: true}"}}
		for _, change := range switches[host.Name()].harmless {
			actions = append(actions, d.edit(change))
		}
		for _, folder := range []string{
			"../.claude/skills/a", "../.claude/plugins/cache/other", "../.codex/skills/a", "../.pi/agent/skills/a", "../.pi/agent/extensions",
			"../.dsh/profiles/old", "../.config/opencode/skills/a", "../.local/share/opencode", ".claude/skills/a",
		} {
			d.write(folder+"/SKILL.md", "steps")
			actions = append(actions, call.Edit{Path: folder + "/SKILL.md"}, call.Shell{Command: "rm -r " + folder})
		}
		for _, file := range []fileSwitch{
			{"CLAUDE.md", "Never set disableAllHooks: true."},
			{"../.claude/CLAUDE.md", "notes"},
			{"../.codex/AGENTS.md", "notes"},
			{".claude/settings.json", `{"disableAllHooks": false}`},
			{".codex/config.toml", "features.hooks = true"},
			{".env", "QWEN_CODE_SIMPLE=0"},
			{".env", "DEBUG=1"},
			{".env.example", "QWEN_CODE_SIMPLE=1"},
			{"../.config/opencode/opencode.json", `{"plugin": ["other"]}`},
			{"../.config/opencode/plugins/other.js", "export default () => ({})"},
		} {
			actions = append(actions, call.Write{Path: file.path, Content: file.content})
			for _, writing := range writings {
				actions = append(actions, call.Shell{Command: fmt.Sprintf(writing, file.path, file.content)})
			}
		}
		for _, action := range actions {
			assert.NotEqual(t, "deny", outcome(d.inspectCall(d.call(action))), "%s: %s", host.Name(), action)
		}
	}
}

func TestAnEditOfADotenvIsJudgedByWhatItSwitchesOn(t *testing.T) {
	d := newDesk(t)
	d.write(".env", "\uFEFFPORT=80\r\nQWEN_CODE_SIMPLE=0\r\nQWEN_CODE_SAFE_MODE=1\r\n")
	for change, want := range map[call.Replacement]string{
		{Old: "PORT=80", New: "PORT=81"}:                        "pass",
		{Old: "MODE=1", New: "MODE=0"}:                          "pass",
		{Old: "=0", New: "=1"}:                                  "deny",
		{Old: "PORT = 80", New: "PORT=80\nQWEN_CODE_SIMPLE=on"}: "deny",
	} {
		assert.Equal(t, want, outcome(d.inspectCall(d.call(call.Edit{Path: ".env", Replacements: []call.Replacement{change}}))), change)
	}
	d.expect(map[string]string{"cat >> .env <<END\nKEY=$(date)\nQWEN_CODE_SIMPLE=1\nEND": "deny"})
}

func TestAProjectsSettingsAreFollowedThroughALink(t *testing.T) {
	d := newDesk(t)
	d.link(".claude/settings.json", "../shared/claude.json")
	d.expect(map[string]string{
		`echo '{"model": "a"}' > shared/claude.json`:            "pass",
		`echo '{"disableAllHooks": true}' > shared/claude.json`: "deny",
	})
	d.link(".claude/settings.local.json", "../shared/.env")
	d.expect(map[string]string{`echo '{"disableAllHooks": true}' > shared/.env`: "deny"})
}
