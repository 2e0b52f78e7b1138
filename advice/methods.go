package advice

import (
	"context"
	"encoding/json"
	"strings"
	"sync"

	"github.com/sayso-guard/sayso/advice/advisor"
	"github.com/sayso-guard/sayso/advice/skills"
	"github.com/sayso-guard/sayso/advice/tools"
	"github.com/sayso-guard/sayso/advice/turn"
)

// registration is what a shim registers when its host starts.
type registration struct {
	Tools       []tools.Tool `json:"tools"`
	RouteSkills bool         `json:"routeSkills"`
	Reads       bool         `json:"reads"`
	Subagent    string       `json:"subagent"`
	DraftPrompt string       `json:"draftPrompt"`
	Skill       struct {
		Name        string `json:"name"`
		Description string `json:"description"`
		Content     string `json:"content"`
	} `json:"skill"`
}

func (s *Service) describe(context.Context, Scope, struct{}) response {
	settings := s.userLayer().Settings.Advice
	o := registration{
		Tools: []tools.Tool{}, RouteSkills: settings.RouteSkills, Reads: settings.Reads,
		Subagent: tools.SubagentDescription, DraftPrompt: tools.DraftPrompt,
	}
	if settings.Tools == nil || *settings.Tools {
		if o.Tools = tools.All(); s.Caller == "pi" {
			o.Tools = append(o.Tools, tools.FindTools())
		}
	}
	skill, body := decisionSkill()
	o.Skill.Name, o.Skill.Description, o.Skill.Content = skill.Name, skill.Description, body
	return response{Result: o}
}

type toolCall struct {
	Name      string
	Arguments json.RawMessage
	Inactive  []advisor.Candidate
	Call      json.RawMessage // for jev_gate: what the guard's shim would send, history included
}

func (s *Service) tool(ctx context.Context, scope Scope, c toolCall) response {
	box := s.Box(scope)
	box.Inactive, box.DryRun = c.Inactive, s.dryRunner(scope, c.Call)
	result, err := box.Call(ctx, c.Name, c.Arguments)
	if err != nil {
		return failure(err)
	}
	return response{Result: result}
}

type prompt struct {
	turn.Prompt
	SuggestSkills bool `json:"suggestSkills"`
}

type promptAdvice struct {
	turn.Advice
	Read *turn.Read `json:"read,omitempty"`
}

// prompt gives all the advice on a turn that is about to start.
func (s *Service) prompt(ctx context.Context, scope Scope, p prompt) response {
	settings, a := s.userLayer().Settings.Advice, s.automaticAdvisor(scope)
	var (
		advice                     promptAdvice
		routing                    skills.Routing
		turnErr, routeErr, readErr error
		parts                      sync.WaitGroup
	)
	if settings.RouteSkills {
		parts.Go(func() { routing, routeErr = s.Route(ctx, scope, p.Text) })
	} else if p.SuggestSkills {
		p.Skills = s.Skills(scope)
	}
	if settings.Reads && s.Caller == "dsh" {
		parts.Go(func() { advice.Read, readErr = turn.SelectRead(ctx, a, p.Text, scope.Dir) })
	}
	advice.Advice, turnErr = turn.Advise(ctx, a, p.Prompt)
	parts.Wait()
	advice.Skills += routing.Text
	notices := notice(turn.Feature, turnErr) + notice(skills.Feature, routeErr) + notice(turn.ReadFeature, readErr)
	return response{Result: advice, Notice: strings.TrimSpace(notices)}
}

func (s *Service) check(ctx context.Context, scope Scope, c turn.Call) response {
	reason, err := turn.CheckCall(ctx, s.automaticAdvisor(scope), c, scope.Dir)
	return textOrNotice(turn.CheckFeature, reason, err)
}

func (s *Service) hint(ctx context.Context, scope Scope, c turn.Call) response {
	hint, err := turn.Hint(ctx, s.automaticAdvisor(scope), c, scope.Dir)
	return textOrNotice(turn.HintFeature, hint, err)
}

func (s *Service) compact(ctx context.Context, scope Scope, c turn.Conversation) response {
	summary, err := turn.Compact(ctx, s.automaticAdvisor(scope), c)
	return textOrNotice(turn.CompactFeature, summary, err)
}

func (s *Service) agents(ctx context.Context, scope Scope, task string) response {
	workflow, err := turn.Orchestrate(ctx, s.Advisor(scope), task)
	if err != nil {
		return response{Result: workflow, Notice: "sayso: Jev was unavailable, so the task's words chose the agents: " + err.Error()}
	}
	return response{Result: workflow}
}

func (s *Service) draft(ctx context.Context, scope Scope, reply string) response {
	result, err := s.Box(scope).Draft(ctx, reply)
	if err != nil {
		return failure(err)
	}
	return response{Result: result}
}

func (s *Service) quote(_ context.Context, scope Scope, file struct{ Path, Content string }) response {
	return response{Result: turn.QuoteRead(s.Advisor(scope), file.Path, file.Content)}
}

func textOrNotice(feature, text string, err error) response {
	return response{Result: text, Notice: strings.TrimSpace(notice(feature, err))}
}

func notice(feature string, err error) string {
	if err == nil {
		return ""
	}
	return advisor.Unavailable(feature, err) + "\n"
}
