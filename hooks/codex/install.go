package codex

import (
	"cmp"
	"path/filepath"

	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/internal/paths"
)

const usualDir = ".codex"

func configDir(home string) string { return filepath.Join(home, usualDir) }

func userDir(home string, vars map[string]string) string {
	// Codex resolves the links in this variable, and names trusted hooks by the result.
	moved, _ := filepath.EvalSymlinks(vars["CODEX_HOME"])
	return cmp.Or(paths.Absolute(moved), configDir(home))
}

func hooksFile(setup hooks.Setup) string {
	return filepath.Join(userDir(setup.Home, setup.Vars), "hooks.json")
}

func configFile(setup hooks.Setup) string {
	return filepath.Join(userDir(setup.Home, setup.Vars), "config.toml")
}

// Folders implements [hooks.Host].
func (*Host) Folders(env hooks.Env) map[string]string {
	return map[string]string{usualDir: userDir(env.Home, env.Vars)}
}

// Install implements [hooks.Host]. It also trusts the entries, since Codex skips any other without a word.
func (*Host) Install(setup hooks.Setup) ([]string, error) {
	lines, err := change(setup, func(file string) ([]string, error) {
		return pretool.Install(file, pretool.Guard(guardLine(setup), nil), pretool.Observer(pretool.After, commandLine(setup), nil))
	})
	if err != nil {
		return lines, err
	}
	changed, err := hooks.EditFile(configFile(setup), func(text string) (string, error) { return forwardKey(text), nil })
	if changed && err == nil {
		lines = append(lines, "had Codex pass "+keyVariable+" on to `sayso mcp`")
	}
	return lines, err
}

// commandLine is for the user's shell, since Codex has no other way to start a hook.
func commandLine(setup hooks.Setup) string {
	argv := append([]string{setup.Hook}, setup.Args(name)...)
	if usesPowerShell(setup) {
		return pretool.PowerShellCall(argv...)
	}
	return pretool.Quote(argv...)
}

// guardLine adds what to do when the hook is gone. Codex shows a hook's error only if its status is 2.
func guardLine(setup hooks.Setup) string {
	recovery := pretool.Recovery(name, hooksFile(setup))
	if usesPowerShell(setup) { // with no program to run, $LASTEXITCODE is $null
		return commandLine(setup) + "; if ($LASTEXITCODE -ne 0) { [Console]::Error.WriteLine(" + pretool.PowerShellQuote(recovery) + "); exit 2 }"
	}
	return commandLine(setup) + pretool.OrElse + `sh -c 'echo "$0" >&2; exit 2' ` + pretool.Quote(recovery)
}

// Uninstall implements [hooks.Host].
func (*Host) Uninstall(setup hooks.Setup) ([]string, error) { return change(setup, pretool.Uninstall) }

// change edits the hooks, and brings the trust in them into step.
func change(setup hooks.Setup, edit func(file string) ([]string, error)) ([]string, error) {
	file := hooksFile(setup)
	if _, err := readConfig(configFile(setup)); err != nil {
		return nil, err
	}
	before, _ := hooks.ReadFile(file) // edit meets the same error
	lines, err := edit(file)
	if err != nil {
		return nil, err
	}
	after, err := hooks.ReadFile(file)
	if err != nil {
		return nil, err
	}
	_, own := pretool.Examine(name, file, "")
	changed, err := hooks.EditFile(configFile(setup), func(text string) (string, error) {
		return retrust(text, file, before, after, own)
	})
	if changed && err == nil {
		lines = append(lines, "updated the trusted hooks in "+configFile(setup))
	}
	return lines, err
}
