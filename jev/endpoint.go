package jev

import (
	"cmp"
	"errors"
	"net/netip"
	"net/url"
	"strings"
)

// The base URLs of the services that are known by name.
const (
	TypeSafe   = "https://api.typesafe.ai"
	OpenRouter = "https://openrouter.ai/api"
)

// The default models are full versions: an alias could change the model that thresholds were tuned for.
const (
	DefaultModel    = "jev-1.14.0"
	openRouterModel = "typesafe/jev-1.14"
)

const evaluatePath = "/v1/systemone"

// Endpoint says which server to ask, and for which model.
type Endpoint struct {
	BaseURL string // default [TypeSafe]
	Model   string // default [DefaultModel], as that server spells it
}

// Resolve fills in the defaults and gives BaseURL one spelling, so that two
// endpoints can be compared. It refuses a URL that would expose the key.
func (e Endpoint) Resolve() (Endpoint, error) {
	base, err := url.Parse(cmp.Or(strings.TrimSpace(e.BaseURL), TypeSafe))
	switch {
	case err != nil || base.Hostname() == "" || base.Scheme != "https" && base.Scheme != "http":
		return e, errors.New("the base URL must start with https:// or http:// and a host")
	case base.User != nil || base.RawQuery != "" || base.ForceQuery || base.Fragment != "":
		return e, errors.New("the base URL may hold no user, password, query or fragment")
	case base.Scheme == "http" && !isLocal(base.Hostname()):
		return e, errors.New("the base URL needs https://, unless it is localhost or a private address")
	}
	base.Host = strings.ToLower(base.Host)
	e.BaseURL = strings.TrimRight(base.String(), "/")
	// People paste the whole URL, or one that ends in /v1 as for other APIs.
	e.BaseURL = strings.TrimSuffix(strings.TrimSuffix(e.BaseURL, evaluatePath), "/v1")
	if e.Model = strings.TrimSpace(e.Model); e.Model == "" {
		e.Model = DefaultModel
		if e.BaseURL == OpenRouter {
			e.Model = openRouterModel
		}
	}
	return e, nil
}

// Local reports whether the server is on this machine or at a private address, and so needs no key.
func (e Endpoint) Local() bool { return isLocal(e.hostname()) }

// Loopback reports whether the server is on this machine.
func (e Endpoint) Loopback() bool {
	host := e.hostname()
	address, _ := netip.ParseAddr(host)
	return address.IsLoopback() || host == "localhost"
}

// hostname is empty for a base URL that does not parse.
func (e Endpoint) hostname() string {
	base, err := url.Parse(strings.TrimSpace(e.BaseURL))
	if err != nil {
		return ""
	}
	return base.Hostname()
}

func isLocal(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || address.IsPrivate()
	}
	// Names that public DNS never answers for, such as host.docker.internal.
	name := "." + strings.ToLower(host)
	return strings.HasSuffix(name, ".localhost") || strings.HasSuffix(name, ".internal") || strings.HasSuffix(name, ".local")
}
