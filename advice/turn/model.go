package turn

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sayso-guard/sayso/advice/words"
	"github.com/sayso-guard/sayso/jev"
)

// Model is a chat model that the host can switch to.
type Model struct {
	Provider      string   `json:"provider"`
	ID            string   `json:"id"`
	Input         []string `json:"input"` // "text", "image"
	Reasoning     bool     `json:"reasoning"`
	ContextWindow float64  `json:"contextWindow"`
	Cost          Cost     `json:"cost"`
	Failure       *Failure `json:"failure,omitempty"` // its latest
}

// Cost is in dollars for a million tokens.
type Cost struct {
	Input     float64 `json:"input"`
	CacheRead float64 `json:"cacheRead"`
}

// Failure is an error that a model's provider returned.
type Failure struct {
	Message string    `json:"message"` // holds the HTTP status
	At      time.Time `json:"at"`
}

// Models is what choosing a model depends on.
type Models struct {
	Current           Model   `json:"current"`
	Available         []Model `json:"available"`
	Images            bool    `json:"images"` // the prompt has some
	ContextTokens     float64 `json:"contextTokens"`
	SystemPromptChars int     `json:"systemPromptChars"`
}

const (
	longSystemPromptChars = 120_000
	longContextWords      = "whole codebase,entire codebase,whole repository,entire repository,whole repo,entire repo,all files,long document"
	closeEnough           = 15 // points of fit
)

// A profile is a kind of prompt, with how well a model fits it given points for
// reasoning (0 or 3) and for its context window (up to 5).
type profile struct {
	name string
	fit  func(reasoning, window float64) float64
}

func (m *Models) profile(prompt string) profile {
	switch {
	case m.Images:
		return profile{"vision", func(r, _ float64) float64 { return r }}
	case strings.Contains(prompt, "://"):
		return profile{"url", func(r, w float64) float64 { return w + r }}
	case m.SystemPromptChars > longSystemPromptChars || words.Mentions(prompt, longContextWords):
		return profile{"long-context", func(r, w float64) float64 { return 10*w + r }}
	case words.Mentions(prompt, deepWords+","+carefulWords):
		return profile{"reasoning", func(r, w float64) float64 { return 10*r + w }}
	case isShort(prompt):
		return profile{"fast", func(r, _ float64) float64 { return 3 - r }}
	}
	return profile{"balanced", func(r, w float64) float64 { return r + w/2 }}
}

type modelChange struct {
	from, to Model
	profile  string
	cost     float64 // the extra dollars for reading the conversation again without a cache
}

// propose returns the cheapest switch among the models that fit about best, or nil to stay.
func (m *Models) propose(prompt string) *modelChange {
	if m == nil {
		return nil
	}
	usable := slices.DeleteFunc(slices.Clone(m.Available), func(model Model) bool {
		return model.coolingDown() || model.ContextWindow < m.ContextTokens || m.Images && !slices.Contains(model.Input, "image")
	})
	if len(usable) == 0 {
		return nil
	}
	profile := m.profile(prompt)
	fit := func(model Model) float64 {
		reasoning := 0.0
		if model.Reasoning {
			reasoning = 3
		}
		return profile.fit(reasoning, min(model.ContextWindow/100_000, 5))
	}
	best := fit(slices.MaxFunc(usable, func(a, b Model) int { return cmp.Compare(fit(a), fit(b)) }))
	usable = slices.DeleteFunc(usable, func(model Model) bool { return fit(model) < best-closeEnough })
	cheapest := slices.MinFunc(usable, func(a, b Model) int {
		return cmp.Or(cmp.Compare(m.switchCost(a), m.switchCost(b)), cmp.Compare(fit(b), fit(a)), cmp.Compare(a.Cost.Input, b.Cost.Input))
	})
	if slices.ContainsFunc(usable, m.Current.is) && m.switchCost(cheapest) >= 0 && fit(cheapest) <= fit(m.Current) {
		return nil
	}
	return &modelChange{m.Current, cheapest, profile.name, max(0, m.switchCost(cheapest))}
}

func (m *Models) switchCost(to Model) float64 {
	if to.is(m.Current) {
		return 0
	}
	return m.ContextTokens * (to.Cost.Input - m.Current.Cost.CacheRead) / 1e6
}

func (m Model) is(other Model) bool { return m.Provider == other.Provider && m.ID == other.ID }

// coolingDown reports whether the model failed too recently to be tried again.
func (m Model) coolingDown() bool {
	if m.Failure == nil {
		return false
	}
	for _, word := range words.Split(m.Failure.Message) {
		switch status, _ := strconv.Atoi(word); {
		case status == 402, status == 429:
			return time.Since(m.Failure.At) < 10*time.Minute
		case status == 408, status == 413, status/100 == 5:
			return time.Since(m.Failure.At) < time.Minute
		}
	}
	return false
}

// threshold rises from 0.5 toward 0.99 with what the switch costs.
func (c *modelChange) threshold() float64 { return 0.5 + 0.49*(1-math.Exp(-c.cost/5)) }

func (c *modelChange) question() jev.Question {
	describe := func(model Model) jev.Object {
		return jev.Object{
			{Key: "name", Value: model.ID},
			{Key: "reasons", Value: model.Reasoning},
			{Key: "reads", Value: model.Input},
			{Key: "context_tokens", Value: model.ContextWindow},
			{Key: "dollars_per_million_tokens", Value: model.Cost.Input},
			{Key: "failing_now", Value: model.coolingDown()},
		}
	}
	return jev.Question{ID: "switch_model", Type: jev.TypeNoul, Instructions: jev.Object{
		{Key: "question", Value: "Would the proposed model serve `task` better than the current one?"},
		{Key: "kind_of_task", Value: c.profile},
		{Key: "current", Value: describe(c.from)},
		{Key: "proposed", Value: describe(c.to)},
	}}
}
