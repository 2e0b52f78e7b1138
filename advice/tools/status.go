package tools

import (
	"context"
	"time"

	"github.com/sayso-guard/sayso/advice/skills"
	"github.com/sayso-guard/sayso/jev"
)

// Status is what is known without asking Jev.
type Status struct {
	Endpoint       string           `json:"endpoint"`
	Model          string           `json:"model"`
	Configured     bool             `json:"configured"`
	Problem        string           `json:"problem,omitempty"`
	RemoteVerified bool             `json:"remoteVerified"` // always false: see jev_check_connection
	Types          []jev.Type       `json:"questionTypes"`
	Spent          float64          `json:"dollarsSpentToday"`
	Cap            float64          `json:"dollarsPerDay"`
	Routings       []skills.Routing `json:"lastSkillRoutings,omitempty"`
}

// Status describes the configuration and today's spending. It sends nothing.
func (b Box) Status() Status {
	status := Status{
		Endpoint: b.Advisor.Client.Endpoint.BaseURL, Model: b.Advisor.Client.Endpoint.Model, Configured: true,
		Types: []jev.Type{jev.TypeNoul, jev.TypeChoice, jev.TypeScore},
		Spent: b.Limits.Spent(), Cap: b.Limits.Dollars, Routings: b.Routings,
	}
	if err := b.Advisor.Ready(); err != nil {
		status.Configured, status.Problem = false, err.Error()
	}
	return status
}

func statusTool() Tool {
	return Tool{
		Name:        "jev_status",
		Description: "Show Jev's endpoint and model, whether it is set up, today's spending and the last skill routings. Sends nothing.",
		Parameters:  schema(),
		run:         withArguments(func(_ context.Context, b Box, _ struct{}) (any, error) { return b.Status(), nil }),
	}
}

// Connection is the result of a successful [Box.Check].
type Connection struct {
	Connected bool      `json:"connected"`
	Model     string    `json:"model"`
	Usage     jev.Usage `json:"usage"`
	ElapsedMs int64     `json:"elapsedMs"`
}

// Check sends one small request of fixed text.
func (b Box) Check(ctx context.Context) (Connection, error) {
	start := time.Now()
	reply, err := b.Advisor.Ask(ctx, "jev_check_connection", jev.Request{
		State: "Hello from sayso.",
		Questions: []jev.Question{
			jev.Noul("greeting", "Is this a greeting?"),
			jev.Choice("tone", "What is its tone?", jev.Object{{Key: "hostile"}, {Key: "friendly"}}),
		},
	})
	if err != nil {
		return Connection{}, err
	}
	return Connection{true, reply.Model, reply.Usage, time.Since(start).Milliseconds()}, nil
}

func checkTool() Tool {
	return Tool{
		Name:        "jev_check_connection",
		Description: "Check that Jev answers, with one small billable request of fixed text.",
		Parameters:  schema(),
		run:         withArguments(func(ctx context.Context, b Box, _ struct{}) (any, error) { return b.Check(ctx) }),
	}
}
