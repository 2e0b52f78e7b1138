package hooks

import (
	"strings"

	"github.com/sayso-guard/sayso/guard/call"
)

// NewEnv takes variables as "NAME=value".
func NewEnv(home string, environ []string) Env {
	env := Env{Home: home, Vars: make(map[string]string, len(environ))}
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		env.Vars[name] = value
	}
	return env
}

// NewResult starts a result with what the environment says in every host.
func (e Env) NewResult(host string) *call.Result {
	return &call.Result{Host: host, Home: e.Home, Variables: e.Vars}
}

// NewCall starts a call with what the environment says in every host.
func (e Env) NewCall(host string) *call.Call {
	return &call.Call{
		Host:       host,
		Home:       e.Home,
		Variables:  e.Vars,
		Key:        e.Vars["TYPESAFE_API_KEY"],
		Unattended: e.Vars["SAYSO_UNATTENDED"] == "1",
	}
}
