package copilot

import (
	"os"
	"path/filepath"

	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
)

func registry() pretool.Registry {
	return pretool.Registry{
		Host: name, Shell: "Bash", Usual: ".copilot", File: filepath.Join("hooks", "sayso.json"),
		Moved:   func(vars map[string]string) string { return vars["COPILOT_HOME"] },
		Entries: entries, Switches: switches,
	}
}

// entries have Claude Code's names for the events, since only that form of payload says which it is. A hook that fails blocks the call.
func entries(argv []string, _ string) (all []pretool.Entry) {
	for _, event := range []string{pretool.Before, pretool.After, pretool.AfterFailure} {
		all = append(all, pretool.Entry{Event: event, Flat: true, Type: "command", Exec: argv[0], Args: argv[1:], Timeout: pretool.Timeout})
	}
	return all
}

func switches(health *hooks.Health, dir, project string) {
	files := []string{filepath.Join(dir, "hooks", "sayso.json"), filepath.Join(dir, "settings.json"), filepath.Join(dir, "config.json")}
	for _, folder := range []string{".github/copilot", ".claude"} {
		files = append(files, filepath.Join(project, folder, "settings.json"), filepath.Join(project, folder, "settings.local.json"))
	}
	pretool.AllHooksOff(health, files...)
	for _, file := range files {
		if len(pretool.Settings(file).Get("disabledHooks").Array()) > 0 { // by digests, which do not say whose they are
			health.Report(file+` lists "disabledHooks", and sayso's may be among them`, "empty that list")
		}
	}
}

// Uninstall implements [hooks.Host]. The file is sayso's own, and goes unless the user has added to it.
func (h *Host) Uninstall(setup hooks.Setup) ([]string, error) {
	lines, err := h.Registry.Uninstall(setup)
	if file := h.Path(setup.Env()); err == nil && pretool.Settings(file).Get("@keys").Raw == `["version"]` {
		err = os.Remove(file)
	}
	return lines, err
}
