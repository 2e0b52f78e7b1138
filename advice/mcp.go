package advice

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sayso-guard/sayso/advice/skills"
	"github.com/sayso-guard/sayso/advice/tools"
	"github.com/sayso-guard/sayso/hooks/shim"
)

// MCPServer offers the tools, and the jev-decision skill as a prompt.
func (s *Service) MCPServer(scope Scope, version string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "sayso", Version: version}, nil)
	for _, tool := range tools.All() {
		definition := &mcp.Tool{Name: tool.Name, Description: tool.Description, InputSchema: tool.Parameters}
		definition.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true} // without it "codex exec" refuses the tool
		server.AddTool(definition, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			text, err := resultText(s.Box(scope).Call(ctx, tool.Name, request.Params.Arguments))
			if err != nil {
				text = err.Error()
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: err != nil}, nil
		})
	}
	skill, body := decisionSkill()
	server.AddPrompt(&mcp.Prompt{Name: skill.Name, Description: skill.Description},
		func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: body}}}}, nil
		})
	return server
}

func decisionSkill() (skills.Skill, string) {
	skill, body, _ := skills.Parse("", shim.DecisionSkill) // it is embedded, and tested
	return skill, body
}

// resultText is a tool's result as a model reads it.
func resultText(result any, err error) (string, error) {
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(result)
	return string(text), err
}
