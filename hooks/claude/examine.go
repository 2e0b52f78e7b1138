package claude

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/hooks/transcript"
)

// Examine implements [hooks.Host].
func (h *Host) Examine(setup hooks.Setup, project string) hooks.Health {
	user, managed := settingsFile(setup), managedFile()
	fleet, _ := pretool.Examine(name, managed, project, pretool.After, pretool.AfterFailure)
	health, _ := pretool.Examine(name, user, project, pretool.After, pretool.AfterFailure)
	// Each copy judges the call, and the one that does not get the grant denies it.
	const twice = "the hook in %s runs beside %s, so no grant can work"
	if fleet.Command != nil {
		for i := range fleet.Problems {
			fleet.Problems[i].Remedy = "ask your administrator to merge sayso's packaging/managed-settings.json into it"
		}
		if health.Command != nil && !slices.Equal(health.Command, fleet.Command) {
			fleet.Report(fmt.Sprintf(twice, user, "a managed one"), "run `sayso uninstall claude`")
		}
		return h.examineMarks(fleet, setup, project) // no lower layer switches a managed hook off
	}
	plugin := pluginSetting(read(user)).Bool()
	if plugin && health.Command != nil {
		health.Report(fmt.Sprintf(twice, user, "the plugin's"), "run `sayso uninstall claude`, or `claude plugin uninstall sayso`")
		plugin = false
	}
	if plugin {
		health.Command = []string{hooks.Program, name}
		if pluginIsOld(userDir(setup.Home, setup.Vars)) {
			health.Report("the sayso plugin has no "+pretool.After+" entry, so sayso is not told when a call has run", "run `claude plugin update sayso@sayso`")
		}
	}
	if health.Command == nil {
		return health
	}
	for _, file := range slices.Compact(append([]string{managed, user}, projectSettings(project)...)) {
		settings := read(file)
		if settings.Get("disableAllHooks").Bool() {
			health.Report(file+` sets "disableAllHooks"`, "remove that line")
		}
		if file == managed && settings.Get("allowManagedHooksOnly").Bool() {
			health.Report(file+" allows managed hooks only", "ask your administrator to register sayso there")
		}
		if plugin && pluginSetting(settings).Type == gjson.False {
			health.Report(file+" switches the sayso plugin off", `remove it from "enabledPlugins" there`)
		}
	}
	return h.examineMarks(health, setup, project)
}

// examineMarks reads the project's newest transcript, which shows what the host in use really writes.
func (h *Host) examineMarks(health hooks.Health, setup hooks.Setup, project string) hooks.Health {
	config := userDir(setup.Home, setup.Vars)
	where := folders{setup.Home, project, config, filepath.Join(config, "projects", slug(project))}
	var newest os.FileInfo
	entries, _ := os.ReadDir(where.store) // no transcript, no evidence
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == ".jsonl" && (newest == nil || info.ModTime().After(newest.ModTime())) {
			newest = info
		}
	}
	if newest != nil {
		_ = h.transcripts.Read(context.Background(), filepath.Join(where.store, newest.Name()), func(c *conversation) {
			if _, err := c.historyAt(c.head, project, where); err != nil {
				health.Report(err.Error(), "run `claude update`, then start a new conversation")
			}
		})
	}
	return health
}

func read(file string) gjson.Result {
	text, _ := hooks.ReadFile(file) // what cannot be read sets nothing
	return gjson.Parse(text)
}

// pluginSetting is whether sayso's plugin is on, from whichever marketplace.
func pluginSetting(settings gjson.Result) gjson.Result {
	return settings.Get(`enabledPlugins.sayso\@*`)
}

// pluginIsOld reports that the host has copies of the plugin, and none with an entry for after a call.
func pluginIsOld(config string) bool {
	copies := transcript.Matching(config, "plugins/cache/*/sayso/*/hooks/hooks.json")
	return len(copies) > 0 && !slices.ContainsFunc(copies, func(file string) bool { return read(file).Get("hooks." + pretool.After).Exists() })
}

func managedFile() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode/managed-settings.json"
	case "windows":
		return `C:\Program Files\ClaudeCode\managed-settings.json`
	default:
		return "/etc/claude-code/managed-settings.json"
	}
}
