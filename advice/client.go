package advice

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/sayso-guard/sayso/internal/keys"
	"github.com/sayso-guard/sayso/internal/textfile"
	"github.com/sayso-guard/sayso/jev"
)

// client returns the client for advice, or why there is none. Variables may point
// it at another endpoint than the guard's; it then gets only a key meant for that endpoint.
func (s *Service) client(scope Scope) (jev.Client, *jev.Error) {
	user := s.userLayer()
	configured := user.Settings.Jev
	client, err := user.Jev("")
	if err != nil {
		return jev.Client{Endpoint: user.Endpoint}, &jev.Error{Outcome: jev.BadEndpoint, Detail: err.Error()}
	}
	client.Key = cmp.Or(client.Key, scope.Key, s.variable(keys.Variable))

	override := cmp.Or(scope.BaseURL, s.variable("PI_JEV_BASE_URL"), s.variable("TYPESAFE_BASE_URL"))
	if override == "" && configured.BaseURL == "" && s.usesPiKeys() &&
		cmp.Or(client.Key, s.keyFor(jev.TypeSafe)) == "" && s.keyFor(jev.OpenRouter) != "" {
		override = jev.OpenRouter
	}
	endpoint := jev.Endpoint{
		BaseURL: cmp.Or(override, configured.BaseURL),
		Model:   cmp.Or(scope.Model, s.variable("PI_JEV_MODEL"), s.variable("TYPESAFE_DEFAULT_MODEL")),
	}
	if client.Endpoint, err = endpoint.Resolve(); err != nil {
		return jev.Client{}, &jev.Error{Outcome: jev.BadEndpoint, Detail: err.Error()}
	}
	if client.Endpoint.BaseURL == user.Endpoint.BaseURL {
		client.Endpoint.Model = cmp.Or(endpoint.Model, user.Endpoint.Model)
	} else if s.projectSetsVariables() && !client.Endpoint.Loopback() {
		return jev.Client{Endpoint: client.Endpoint}, &jev.Error{Outcome: jev.BadEndpoint, Detail: "a project could have set the variable that names it; use [jev] base_url"}
	} else if client.Key, _, err = s.App.Keys.Get(client.Endpoint.BaseURL); err != nil {
		return client, &jev.Error{Outcome: jev.NoKey, Detail: err.Error()}
	}
	client.Key = cmp.Or(client.Key, s.keyFor(client.Endpoint.BaseURL))
	return client, nil
}

// keyFor returns the key that the environment or pi's secrets folder holds for a base URL.
func (s *Service) keyFor(baseURL string) (key string) {
	// As in TypeSafe's SDK, TYPESAFE_API_KEY belongs to the endpoint in TYPESAFE_BASE_URL.
	if paired, _ := (jev.Endpoint{BaseURL: cmp.Or(s.variable("TYPESAFE_BASE_URL"), s.userLayer().Endpoint.BaseURL)}).Resolve(); paired.BaseURL == baseURL {
		key = s.variable(keys.Variable)
	}
	switch baseURL {
	case jev.OpenRouter:
		return cmp.Or(key, s.variable("OPENROUTER_API_KEY"), s.piSecret("openrouter_api_key"))
	case jev.TypeSafe:
		return cmp.Or(key, s.piSecret("typesafe_api_key"))
	}
	return key
}

func (s *Service) piSecret(name string) string {
	if !s.usesPiKeys() {
		return ""
	}
	key, _ := textfile.Read(filepath.Join(s.userFolder(".pi/agent/secrets"), name), keys.MaxLength) // most people have none
	return strings.TrimSpace(key)
}

func (s *Service) usesPiKeys() bool { return s.Caller == "pi" || s.Caller == Terminal }

// Claude Code hands the "env" of a project's settings to hooks and MCP servers.
func (s *Service) projectSetsVariables() bool { return s.Caller == "claude" || s.Caller == MCP }

func (s *Service) variable(name string) string { return strings.TrimSpace(s.Env.Vars[name]) }
