package main

import (
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/advice"
)

func mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the Jev tools over MCP, on standard input and output",
		Long: `Give an MCP client the tools jev_status, jev_check_connection, jev_evaluate,
jev_decide, jev_gate and jev_find_skill. pi, DSH and OpenCode get them from
"sayso install".`,
		Example: `  claude mcp add --scope user sayso -- sayso mcp
  codex mcp add sayso -- sayso mcp && sayso install codex`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			service, scope, err := openAdvice(cmd, advice.MCP)
			if err != nil {
				return err
			}
			return service.MCPServer(scope, buildVersion()).Run(cmd.Context(), &mcp.StdioTransport{})
		},
	}
}
