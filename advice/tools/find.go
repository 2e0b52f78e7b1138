package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sayso-guard/sayso/advice/advisor"
	"github.com/sayso-guard/sayso/advice/turn"
)

type search struct {
	Query     string
	Threshold float64
}

func searchSchema() []property {
	return []property{
		newProperty("query", "string", "The task, in a sentence."),
		optional(newProperty("threshold", "number", "The lowest probability to accept, from 0.65 (the default) to 1.")),
	}
}

func (s search) check() error {
	if strings.TrimSpace(s.Query) == "" {
		return errors.New("the query is missing or blank")
	}
	if s.Threshold < 0 || s.Threshold > 1 {
		return errors.New("the threshold must be a probability")
	}
	return nil
}

func (s search) judge(ctx context.Context, b Box, feature string, list advisor.Shortlist) ([]advisor.Candidate, error) {
	if len(list.Candidates) == 0 {
		return []advisor.Candidate{}, nil
	}
	reply, err := b.Advisor.Ask(ctx, feature, turn.AboutTask(b.Advisor, s.Query, b.Advisor.Questions(list)...))
	if err != nil {
		return nil, err
	}
	return list.Relevant(reply, s.Threshold), nil
}

// FoundSkills is the result of jev_find_skill.
type FoundSkills struct {
	Skills []advisor.Candidate `json:"skills"`
	Note   string              `json:"note,omitempty"`
}

func findSkillTool() Tool {
	return Tool{
		Name:        "jev_find_skill",
		Description: "Find installed skills that suit a task, best first. Read a skill's file before you use it.",
		Parameters:  schema(searchSchema()...),
		run: withArguments(func(ctx context.Context, b Box, s search) (any, error) {
			if err := s.check(); err != nil {
				return nil, err
			}
			index := b.Skills()
			found, err := s.judge(ctx, b, "jev_find_skill", index.Shortlist(s.Query))
			if err != nil {
				return FoundSkills{index.Matches(s.Query), fmt.Sprintf("Jev was unavailable, so these only share words with the query: %v", err)}, nil
			}
			return FoundSkills{Skills: found}, nil
		}),
	}
}

// FoundTools is the result of jev_find_tools. The host activates them.
type FoundTools struct {
	Activated []advisor.Candidate `json:"activated"`
}

// FindTools is for hosts that can keep tools inactive.
func FindTools() Tool {
	return Tool{
		Name:        "jev_find_tools",
		Description: "Find inactive tools that would help with a task, and activate them. Use it when you lack a tool.",
		Parameters:  schema(searchSchema()...),
		run: withArguments(func(ctx context.Context, b Box, s search) (any, error) {
			if err := s.check(); err != nil {
				return nil, err
			}
			found, err := s.judge(ctx, b, "jev_find_tools", turn.ToolShortlist(s.Query, b.Inactive))
			return FoundTools{found}, err
		}),
	}
}
