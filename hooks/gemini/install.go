package gemini

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
)

func registry() pretool.Registry {
	return pretool.Registry{
		Host: name, Shell: shellTool, Usual: usualDir, File: "settings.json", Comments: true,
		Moved:   func(vars map[string]string) string { return filepath.Join(vars["GEMINI_CLI_HOME"], usualDir) },
		Entries: entries, Switches: switches,
	}
}

func entries(argv []string, advice string) []pretool.Entry {
	const milliseconds = pretool.Timeout * 1000
	return []pretool.Entry{
		{Event: "BeforeTool", Name: "sayso", Type: "command", Command: pretool.BlockingLine(argv, advice), Timeout: milliseconds},
		{Event: "AfterTool", Name: "sayso", Type: "command", Command: pretool.Line(argv), Timeout: milliseconds},
	}
}

func switches(health *hooks.Health, dir, project string) {
	for _, folder := range slices.Compact([]string{systemDir(), dir, filepath.Join(project, usualDir)}) {
		file := filepath.Join(folder, "settings.json")
		config := pretool.Settings(file).Get("hooksConfig")
		if config.Get("enabled").Type == gjson.False {
			health.Report(file+` sets "enabled" to false under "hooksConfig"`, "remove that line")
		}
		if strings.Contains(config.Get("disabled").Raw, "sayso") {
			health.Report(file+` lists the hook as "disabled" under "hooksConfig"`, "remove it from that list")
		}
	}
}

func systemDir() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/GeminiCli"
	case "windows":
		return `C:\ProgramData\gemini-cli`
	default:
		return "/etc/gemini-cli"
	}
}
