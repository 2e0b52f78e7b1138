package codex

import (
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

const keyVariable = "TYPESAFE_API_KEY"

// server is an MCP server in config.toml. It inherits only the variables that Forwarded names.
type server struct {
	Command   string
	Args      []string
	Env       map[string]string
	Forwarded []any `toml:"env_vars"`
}

// lacksKey reports whether the server is "sayso mcp", and Codex keeps the user's key from it.
func (s server) lacksKey() bool {
	return shellName(s.Command) == "sayso" && slices.Contains(s.Args, "mcp") && s.Env[keyVariable] == "" && s.Forwarded == nil
}

// forwardKey returns config.toml with the key's variable passed on to sayso's MCP server, if the user has added that.
func forwardKey(text string) string {
	var whole config
	_, _ = toml.Decode(text, &whole) // the caller has checked it
	var changed strings.Builder
	for line := range strings.Lines(text) {
		changed.WriteString(line)
		var header config
		if !strings.HasPrefix(strings.TrimSpace(line), "[") {
			continue
		}
		table, _ := toml.Decode(line, &header) // any other line names no server
		for name := range header.Servers {
			if whole.Servers[name].lacksKey() && len(table.Keys()[0]) == 2 {
				changed.WriteString(`env_vars = ["` + keyVariable + `"]` + line[len(strings.TrimRight(line, "\r\n")):])
			}
		}
	}
	return changed.String()
}
