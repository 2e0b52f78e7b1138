// Package advice connects the advisory features in its sub-packages to a user's
// settings, keys and ledger, and serves them to hosts: over MCP, to the shims,
// and as Claude Code's prompt hook. Nothing here can change a verdict.
package advice

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/sayso-guard/sayso/advice/advisor"
	"github.com/sayso-guard/sayso/advice/skills"
	"github.com/sayso-guard/sayso/advice/tools"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/internal/app"
	"github.com/sayso-guard/sayso/jev"
)

// The callers that are not a host's own name.
const (
	Terminal = "terminal"
	MCP      = "mcp"
)

const (
	defaultBudget    = 1 // dollars a day
	keptRoutings     = 5
	requestedTimeout = 20 * time.Second // for a request that someone made
	automaticTimeout = 5 * time.Second  // for an automatic one, which holds up a turn
)

// Service gives advice to one caller. It is safe for concurrent use.
type Service struct {
	App    *app.App
	Caller string // a host's name, [Terminal] or [MCP]
	Env    hooks.Env

	skills   skills.Cache
	mu       sync.Mutex
	routings []skills.Routing
}

// Scope is what may differ from one request to the next.
type Scope struct {
	Dir     string `json:"dir"`
	Key     string `json:"key"`     // from the host's own store
	BaseURL string `json:"baseUrl"` // chosen by the user for this session
	Model   string `json:"model"`
	// SkillFiles are the skills that the host has loaded. If nil, its folders are searched.
	SkillFiles []string `json:"skillFiles"`
}

// Advisor returns an advisor that follows the current settings.
func (s *Service) Advisor(scope Scope) advisor.Advisor {
	client, unusable := s.client(scope)
	client.Timeout, client.Limits = requestedTimeout, []jev.Limit{s.limits(client.Endpoint)}
	return advisor.Advisor{Client: client, Unusable: unusable, Mask: mask.Secrets, MaskJSON: mask.JSON, Record: func(use advisor.Use) {
		row := ledger.Row{Tool: use.Feature, Jev: &ledger.Exchange{Reply: use.Reply, Millis: use.Took.Milliseconds()}}
		if use.Err != nil {
			row.Cause = use.Err.Error()
		}
		s.record(scope, row)
	}}
}

func (s *Service) record(scope Scope, row ledger.Row) {
	row.Kind, row.Host, row.Dir = ledger.Advice, s.Caller, scope.Dir
	_, _ = ledger.In(s.App.State).Append(row) // advice works without the ledger
}

// automaticAdvisor is for features that run without being asked, and has a shorter timeout.
func (s *Service) automaticAdvisor(scope Scope) advisor.Advisor {
	a := s.Advisor(scope)
	a.Client.Timeout = automaticTimeout
	return a
}

// userLayer returns the user's settings without any project's, which do not apply to advice.
func (s *Service) userLayer() *app.Project { return s.App.Project("") }

func (s *Service) limits(endpoint jev.Endpoint) advisor.Limits {
	limits := advisor.Limits{
		File:    filepath.Join(s.App.State, "advice.json"),
		Dollars: cmp.Or(s.userLayer().Settings.Advice.DailyBudget, defaultBudget),
	}
	if s.Caller != Terminal {
		limits.Endpoint = endpoint.BaseURL
	}
	return limits
}

// Box returns the tools, ready to call in the scope.
func (s *Service) Box(scope Scope) tools.Box {
	a := s.Advisor(scope)
	s.mu.Lock()
	defer s.mu.Unlock()
	return tools.Box{
		Advisor: a, Limits: s.limits(a.Client.Endpoint), Routings: slices.Clone(s.routings),
		Skills: func() *skills.Index { return s.Skills(scope) },
		DryRun: s.dryRunner(scope, nil),
	}
}

// Route picks at most one skill for a request.
func (s *Service) Route(ctx context.Context, scope Scope, request string) (skills.Routing, error) {
	tokens := cmp.Or(s.userLayer().Settings.Advice.SkillTokens, skills.DefaultTokens)
	routing, err := s.Skills(scope).Route(ctx, s.automaticAdvisor(scope), request, tokens)
	kept := routing
	if kept.Text = ""; err != nil {
		kept.Reason = skills.Reason(err.Error())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.routings = append(s.routings[max(0, len(s.routings)+1-keptRoutings):], kept)
	return routing, err
}
