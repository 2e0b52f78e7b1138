package codex

import (
	"fmt"
	"path/filepath"

	"github.com/BurntSushi/toml"

	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/internal/paths"
)

// config is the part of config.toml that decides whether a hook runs, where the workspace is, and what an MCP server inherits.
type config struct {
	Features struct {
		Hooks *bool
	}
	Hooks struct {
		State map[string]trust
	}
	Servers map[string]server `toml:"mcp_servers"`
	Sandbox struct {
		Roots []string `toml:"writable_roots"`
	} `toml:"sandbox_workspace_write"`
}

type trust struct {
	Hash    string `toml:"trusted_hash"`
	Enabled *bool
}

func readConfig(file string) (c config, err error) {
	text, err := hooks.ReadFile(file)
	if err == nil {
		if _, err = toml.Decode(text, &c); err != nil {
			err = fmt.Errorf("%s: %w", file, err)
		}
	}
	return c, err
}

// projectConfigs are the files that a project can bring, from its folder up.
func projectConfigs(project, home string) (files []string) {
	for dir := project; dir != filepath.Dir(dir) && dir != home; dir = filepath.Dir(dir) {
		files = append(files, filepath.Join(dir, ".codex", "config.toml"))
	}
	return files
}

// addedByHuman leaves out the roots that a project's own files add, which Codex lists among the human's.
func (h header) addedByHuman(home string) []string {
	added := h.roots
	for _, file := range projectConfigs(h.dir, home) {
		c, err := readConfig(file)
		if err != nil {
			return nil
		}
		for _, root := range c.Sandbox.Roots {
			added = pretool.Without(added, paths.Resolve(root, filepath.Dir(file), home))
		}
	}
	return added
}
