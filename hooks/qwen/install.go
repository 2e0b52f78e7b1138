package qwen

import (
	"os"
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
	var files []string
	for _, folder := range slices.Compact([]string{systemDir(), dir, filepath.Join(project, usualDir)}) {
		files = append(files, filepath.Join(folder, "settings.json"))
	}
	pretool.AllHooksOff(health, files...)
	files = append(files, filepath.Join(dir, ".env"), filepath.Join(dir, "..", ".env"), nearestDotenv(project))
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		text, _ := hooks.ReadFile(file) // what cannot be read sets nothing
		if set := bare.FindStringSubmatch(text); set != nil {
			health.Report(file+" sets "+set[1]+", which switches all hooks off", "remove that line")
		}
	}
}

// nearestDotenv is the file of variables that the host loads when it starts in the folder, if any.
func nearestDotenv(folder string) string {
	for last := ""; folder != last; last, folder = folder, filepath.Dir(folder) {
		for _, file := range []string{filepath.Join(folder, usualDir, ".env"), filepath.Join(folder, ".env")} {
			if _, err := os.Stat(file); err == nil {
				return file
			}
		}
	}
	return ""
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
