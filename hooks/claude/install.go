package claude

import (
	"cmp"
	"encoding/json"
	"path/filepath"

	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/internal/paths"
)

func userDir(home string, vars map[string]string) string {
	return cmp.Or(paths.Absolute(vars["CLAUDE_CONFIG_DIR"]), configDir(home))
}

func settingsFile(setup hooks.Setup) string {
	return filepath.Join(userDir(setup.Home, setup.Vars), "settings.json")
}

// Folders implements [hooks.Host].
func (*Host) Folders(env hooks.Env) map[string]string {
	return map[string]string{usualDir: userDir(env.Home, env.Vars)}
}

// Install implements [hooks.Host].
func (*Host) Install(setup hooks.Setup) ([]string, error) {
	args := setup.Args(name)
	lines, err := pretool.Install(settingsFile(setup),
		pretool.Guard(setup.Hook, args),
		pretool.Observer(pretool.After, setup.Hook, args),
		pretool.Observer(pretool.AfterFailure, setup.Hook, args),
		missingNotice(setup),
		skillRouting(setup),
		// In the background, so that it can neither delay the end of a turn nor refuse it.
		pretool.Entry{Event: turnEnded, Type: "command", Command: setup.Hook, Args: args, Async: true},
		pretool.Entry{Event: sessionEnded, Type: "command", Command: setup.Hook, Args: args},
	)
	return append(lines, pluginNote(setup)...), err
}

// Uninstall implements [hooks.Host].
func (*Host) Uninstall(setup hooks.Setup) ([]string, error) {
	lines, err := pretool.Uninstall(settingsFile(setup))
	return append(lines, pluginNote(setup)...), err
}

// pluginNote tells of the plugin, which would double an installed hook and outlast a removed one.
func pluginNote(setup hooks.Setup) []string {
	if !pluginSetting(read(settingsFile(setup))).Bool() {
		return nil
	}
	return []string{"sayso's plugin registers the hook too; run `claude plugin uninstall sayso`"}
}

// missingNotice tells the human and the model what to do when the hook is gone. The host then
// blocks every tool, and says only that a program was not found.
func missingNotice(setup hooks.Setup) pretool.Entry {
	const event = "UserPromptSubmit"
	file := settingsFile(setup)
	if setup.Hook == hooks.Program {
		file = "~/.claude/settings.json" // no path of this machine
	}
	advice := pretool.Recovery(name, file)
	notice, _ := json.Marshal(map[string]any{ // maps of strings always encode
		"systemMessage":      advice,
		"hookSpecificOutput": map[string]string{"hookEventName": event, "additionalContext": advice},
	})
	return pretool.Entry{
		Event: event, Type: "command",
		Command: "command -v " + pretool.Quote(setup.Hook) + " >/dev/null || printf %s " + pretool.Quote(string(notice)) + pretool.Mark,
	}
}

// skillRouting does nothing until the settings turn it on. It is only advice, so no failure of it may refuse the prompt.
func skillRouting(setup hooks.Setup) pretool.Entry {
	argv := append([]string{filepath.Join(filepath.Dir(setup.Hook), "sayso"), "skills"}, setup.Args("hook")...)
	return pretool.Entry{Event: "UserPromptSubmit", Type: "command", Command: pretool.Quote(argv...) + " || true" + pretool.Mark}
}
