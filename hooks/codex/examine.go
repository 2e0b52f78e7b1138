package codex

import (
	"context"
	"slices"

	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/hooks/transcript"
)

// Examine implements [hooks.Host].
func (h *Host) Examine(setup hooks.Setup, project string) hooks.Health {
	health, own := pretool.Examine(name, hooksFile(setup), project, pretool.After)
	if health.Command == nil {
		return health
	}
	if slices.ContainsFunc(own, func(e pretool.Entry) bool { return e.IsPowerShell() != usesPowerShell(setup) }) {
		health.Report("the hook in "+hooksFile(setup)+" is written for another shell than yours, so Codex blocks every tool", "run `sayso install codex`")
	}
	user := configFile(setup)
	text, _ := hooks.ReadFile(user) // readConfig meets the same error
	if setup.Vars[keyVariable] != "" && forwardKey(text) != text {
		health.Report("Codex keeps "+keyVariable+" from `sayso mcp`", "run `sayso install codex`")
	}
	if !trusts(text, hooksFile(setup), own) {
		health.Report("Codex skips the hook, which is not trusted or is switched off in "+user, "run `sayso install codex`")
	}

	for _, file := range append(projectConfigs(project, setup.Home), user) {
		if c, err := readConfig(file); err != nil {
			health.Report(err.Error(), "mend the file")
		} else if c.Features.Hooks != nil && !*c.Features.Hooks {
			health.Report(file+" sets hooks = false under [features]", "remove that line")
		}
	}

	// The newest rollout shows what the host in use really writes.
	if all := h.Transcripts(setup); len(all) > 0 {
		newest := all[len(all)-1]
		if start, err := h.header(newest); err == nil {
			_ = h.rollouts.Read(context.Background(), newest, func(r *rollout) { // unreadable, it shows nothing
				if !r.marked && r.replied {
					health.Report(transcript.TooOld("Codex", start.version).Error(), "update Codex, then start a new conversation")
				}
			})
		}
	}
	return health
}
