package advice

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"

	"github.com/sayso-guard/sayso/advice/advisor"
	"github.com/sayso-guard/sayso/advice/skills"
	"github.com/sayso-guard/sayso/internal/resident/wire"
)

// Claude Code truncates additionalContext beyond this many UTF-16 units.
const maxClaudeContext = 10_000

// ClaudePrompt answers Claude Code's UserPromptSubmit hook: with a skill, a notice for the user, or nothing.
func (s *Service) ClaudePrompt(ctx context.Context, in io.Reader, out io.Writer) error {
	var payload struct{ Prompt, Cwd string }
	if err := json.NewDecoder(io.LimitReader(in, wire.MaxPayload)).Decode(&payload); err != nil {
		return fmt.Errorf("the payload is not a prompt: %w", err)
	}
	// The hook also fires for reports from background work, which nobody typed.
	if !s.userLayer().Settings.Advice.RouteSkills || strings.HasPrefix(strings.TrimSpace(payload.Prompt), "<task-notification>") {
		return nil
	}
	routing, err := s.Route(ctx, Scope{Dir: payload.Cwd}, payload.Prompt)
	switch {
	case err != nil:
		return json.NewEncoder(out).Encode(map[string]string{"systemMessage": advisor.Unavailable(skills.Feature, err)})
	case routing.Text == "":
		return nil
	case len(utf16.Encode([]rune(routing.Text))) > maxClaudeContext:
		routing.Text = skills.Suggest([]advisor.Candidate{{Name: routing.Skill.Name, Path: routing.Skill.Path}})
	}
	return json.NewEncoder(out).Encode(map[string]any{
		"hookSpecificOutput": map[string]string{"hookEventName": "UserPromptSubmit", "additionalContext": routing.Text},
	})
}
