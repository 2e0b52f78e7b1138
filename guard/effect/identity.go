package effect

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sayso-guard/sayso/guard/value"
)

// Identity tells a target from others of its sort, however the command spells
// it. policies/vocabulary.toml lists its parts. One that is missing is left to
// the program's own settings.
type Identity map[string]string

func (id Identity) describe(host, name string) string {
	server := host + prefixed(":", id["port"]) + prefixed("/", id["database"])
	page := strings.TrimPrefix(id["forge"]+prefixed("/", id["repository"]), "/") + prefixed("#", id["number"])
	var scope []string
	for _, part := range []string{"context", "namespace", "profile", "project", "region"} {
		if id[part] != "" {
			scope = append(scope, part+" "+id[part])
		}
	}
	words := []string{strings.TrimPrefix(server, "/"), name, page}
	if scope != nil {
		words = append(words, "("+strings.Join(scope, ", ")+")")
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

func (id Identity) set(part, text string) {
	if text != "" {
		id[part] = text
	}
}

// SetRepository takes OWNER/NAME, HOST/OWNER/NAME, or an address that git can clone.
func (id Identity) SetRepository(address string) {
	name := address
	if _, rest, isURL := strings.Cut(address, "://"); isURL {
		_, name, _ = strings.Cut(rest, "/")
	} else if first, rest, _ := strings.Cut(strings.Replace(address, ":", "/", 1), "/"); strings.Contains(address, ":") || strings.Contains(first, ".") && strings.Contains(rest, "/") {
		name = rest
	}
	if name != address {
		id["forge"] = strings.TrimPrefix(HostOf(address), "www.")
	}
	id.set("repository", strings.ToLower(strings.TrimSuffix(strings.Trim(name, "/"), ".git")))
}

var issueReference = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(https?://.+?)(?:/-)?/(?:pull|issues|merge_requests)/|([\w.-]+/[\w./-]+)[#!]|[#!]?)(\d+)(?:[/?#].*)?$`)
})

// apiPath matches GitHub's repos/OWNER/NAME/… and GitLab's projects/OWNER%2FNAME/….
var apiPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:https?://(?:api\.)?([^/]+)(?:/api/v\d)?)?/?(?:repos/([^/]+/[^/?]+)|projects/([^/?]+))(?:/(pulls|issues|merge_requests)/(\d+))?(.*)$`)
})

// takeAPIPath moves the repository and the number from an API's path into the identity, and returns the rest.
func (id Identity) takeAPIPath(path string) (rest string, ok bool) {
	found := apiPath().FindStringSubmatch(path)
	if found == nil {
		return "", false
	}
	id.set("forge", strings.ToLower(found[1]))
	// {owner}/{repo} and :id stand for the workspace's own.
	if repository := strings.ToLower(found[2] + found[3]); !strings.ContainsAny(repository[:1], "{:") {
		id["repository"] = strings.ReplaceAll(repository, "%2f", "/")
	}
	id.set("number", found[5])
	return strings.Trim(found[4]+found[6], "/"), true
}

// takeIssue returns the operands without the first that names a pull request or issue, which becomes part of the identity.
func (id Identity) takeIssue(operands []string) []string {
	for i, operand := range operands {
		if rest, ok := id.takeAPIPath(operand); ok {
			return slices.Replace(slices.Clone(operands), i, i+1, strings.Fields(rest)...)
		}
		if found := issueReference().FindStringSubmatch(operand); found != nil {
			if id["number"] = found[3]; found[1]+found[2] != "" {
				id.SetRepository(found[1] + found[2])
			}
			return slices.Delete(slices.Clone(operands), i, i+1)
		}
	}
	return operands
}

// identify gives an effect the identity that the command's words tell, and the host if to or the database names one.
func (r *run) identify(e *Effect, to []value.Value) {
	id := Identity{}
	maps.Copy(id, r.in.Identity())
	if repository := id["repository"]; repository != "" {
		id.SetRepository(repository)
	}
	if to != nil {
		e.Host = HostOf(to[0].Text)
	}
	e.Identity = id
	r.setDatabase(e)
}
