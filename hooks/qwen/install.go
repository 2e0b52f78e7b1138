package qwen

import (
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
)

func registry() pretool.Registry {
	return pretool.Registry{
		Host: name, Shell: shellTool, Usual: usualDir, File: "settings.json", Comments: true,
		Moved:   func(vars map[string]string) string { return vars["QWEN_HOME"] },
		Entries: entries, Switches: switches,
	}
}

func entries(argv []string, advice string) (all []pretool.Entry) {
	for _, event := range []string{pretool.Before, pretool.After, pretool.AfterFailure} {
		entry := pretool.Observer(event, pretool.Line(argv), nil)
		if runtime.GOOS == "windows" {
			entry.Shell = "powershell"
		}
		all = append(all, entry)
	}
	all[0].Command = pretool.BlockingLine(argv, advice)
	return all
}

func switches(health *hooks.Health, dir, project string) {
	bare := regexp.MustCompile(`(?m)^[^#\n]*(QWEN_CODE_(?:SIMPLE|SAFE_MODE))["'\s]*[:=]["'\s]*(?i:1|true|yes|on)`)
	for _, folder := range slices.Compact([]string{systemDir(), dir, filepath.Join(project, usualDir)}) {
		settings := filepath.Join(folder, "settings.json")
		pretool.AllHooksOff(health, settings)
		for _, file := range []string{settings, filepath.Join(folder, ".env"), filepath.Join(folder, "..", ".env")} {
			text, _ := hooks.ReadFile(file) // what cannot be read sets nothing
			if set := bare.FindStringSubmatch(text); set != nil {
				health.Report(file+" sets "+set[1]+", which switches all hooks off", "remove that line")
			}
		}
	}
}

func systemDir() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/QwenCode"
	case "windows":
		return `C:\ProgramData\qwen-code`
	default:
		return "/etc/qwen-code"
	}
}
