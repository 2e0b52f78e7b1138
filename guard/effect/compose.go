package effect

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
)

// service is the service of a Compose project in which a command runs. Its files are opened only to find a database, or the service's own command.
type service struct {
	name  string
	files []string               // a later one adds to those before it
	env   map[string]value.Value // of the command that starts it
}

// composeService is the one that the command's "load" clause names, if any.
func (r *run) composeService() *service {
	for _, c := range r.in.Clauses() {
		if name := r.in.Select(c.Args); c.As == "beside" && name != nil && r.in.Targets(c) != nil && r.where == "" {
			s := &service{name: name[0].Text, env: r.cmd.Env}
			for _, file := range r.in.Targets(c) {
				s.files = append(s.files, r.places.Join(r.cmd.Dir, file.Text))
			}
			return s
		}
	}
	return nil
}

func (r *run) serviceIn(file string) any {
	return field(parseSettings(".yaml", r.privateText(file)), "services", r.service.name)
}

// runService runs the command that the Compose files give the service.
func (r *run) runService() value.Value {
	if r.service == nil {
		return value.From()
	}
	for _, file := range slices.Backward(r.service.files) {
		command := field(r.serviceIn(file), "command")
		var words []string
		for _, item := range listed(command) {
			word := strings.ReplaceAll(fmt.Sprint(item), "$$", "$")
			if _, isLine := command.(string); !isLine {
				word = quoted(word)
			}
			words = append(words, word)
		}
		if words != nil {
			return r.runCode(shellLanguage, shell.Script{Code: value.Of(strings.Join(words, " "))})
		}
	}
	return value.From()
}

// serviceVariables returns those that the Compose files give the service, with Compose's own on top of inherited.
func (r *run) serviceVariables(inherited map[string]value.Value) map[string]value.Value {
	folder := path.Dir(r.service.files[0])
	own := r.readDotenv([]*place.Path{r.resolveHere(folder + "/.env")}).beneath(merged(inherited, r.service.env))
	var files []*place.Path
	given := map[string]value.Value{}
	for _, file := range r.service.files {
		definition := r.serviceIn(file)
		for _, item := range listed(field(definition, "env_file")) {
			name := interpolate(fmt.Sprint(cmp.Or(field(item, "path"), item)), own)
			files = slices.Insert(files, 0, r.resolveHere(r.places.Join(folder, name)))
		}
		for _, assignment := range assignments(field(definition, "environment")) {
			name, text, assigns := strings.Cut(assignment, "=")
			if !assigns {
				text = "${" + name + "}"
			}
			if text = interpolate(text, own); text != unset {
				given[name] = value.Of(text)
			}
		}
	}
	return r.readDotenv(files).beneath(given)
}

func merged(under, over map[string]value.Value) map[string]value.Value {
	all := make(map[string]value.Value, len(under)+len(over))
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}

func field(node any, keys ...string) any {
	for _, key := range keys {
		object, _ := node.(map[string]any)
		node = object[key]
	}
	return node
}

// listed takes one item or a list of them.
func listed(node any) []any {
	if items, isList := node.([]any); isList || node == nil {
		return items
	}
	return []any{node}
}

// assignments takes a list of NAME=value and NAME, or an object.
func assignments(node any) (all []string) {
	object, isObject := node.(map[string]any)
	if !isObject {
		for _, item := range listed(node) {
			all = append(all, fmt.Sprint(item))
		}
	}
	for name, text := range object {
		if text != nil {
			name += "=" + fmt.Sprint(text)
		}
		all = append(all, name)
	}
	return all
}
