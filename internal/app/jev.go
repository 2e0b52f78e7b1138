package app

import (
	"cmp"
	"fmt"

	"github.com/sayso-guard/sayso/internal/settings"
	"github.com/sayso-guard/sayso/jev"
)

// defaultBudget, in dollars a day, buys some 20,000 ordinary requests.
const defaultBudget = 2

// link is what outlasts a change of settings that leaves [jev] alone.
type link struct {
	connection *jev.Connection
	limits     []jev.Limit
	err        error
}

type linkKey struct {
	settings.Jev
	certificates string
}

func (a *App) link(s *settings.Settings) *link {
	a.mu.Lock()
	defer a.mu.Unlock()
	key := linkKey{s.Jev, string(s.Certificates)}
	if a.links[key] == nil {
		l := &link{limits: []jev.Limit{&jev.Budget{Dollars: cmp.Or(s.Jev.DailyBudget, defaultBudget)}, &jev.Breaker{}}}
		if l.connection, l.err = jev.NewConnection(jev.Network{Proxy: s.Jev.Proxy, Certificates: s.Certificates}); l.err != nil {
			l.err = fmt.Errorf("the [jev] settings: %w", l.err)
		}
		a.links[key] = l
	}
	return a.links[key]
}

// Jev returns a client for the endpoint in the settings, without the guard's
// limits. The key stored for that endpoint wins over fallbackKey, which comes
// from the host or the environment. With broken settings it fails, since the
// endpoint that the user meant is not known.
func (p *Project) Jev(fallbackKey string) (jev.Client, error) {
	if p.Config.Broken != nil {
		return jev.Client{}, fmt.Errorf("the settings are broken: %w", p.Config.Broken)
	}
	stored, _, err := p.App.Keys.Get(p.Endpoint.BaseURL)
	if err != nil {
		return jev.Client{}, err
	}
	return jev.Client{Endpoint: p.Endpoint, Key: cmp.Or(stored, fallbackKey), Connection: p.link.connection}, nil
}

// guardJev is [Project.Jev] under the guard's spending cap and breaker.
func (p *Project) guardJev(fallbackKey string) (jev.Evaluator, error) {
	client, err := p.Jev(fallbackKey)
	client.Limits = p.link.limits
	return client, cmp.Or(err, client.Ready())
}
