package effect

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
)

// machine models the computer on which a call would run, and records
// the effects on it.
type machine struct {
	Analysis
	scope
	exposure

	ctx       context.Context
	programs  *program.Table
	trace     func(*program.Invocation, []*program.Clause)
	home      string
	inherited map[string]string // the host's variables
	openInput bool
	err       error

	sources map[string]*place.Path // the files that values name as their source
	written map[string]*draft      // what the call has put into files so far
	moved   []move
	used    []usedDatabase
	read    int // bytes of scripts read
	work    int // see [machine.spend]
}

// scope is what a wrapper imposes on the commands within it.
type scope struct {
	places  *place.Resolver
	outside *place.Resolver // this machine's, while places is another's
	where   string          // "remote" or "container"
	host    string          // the machine or database server that the commands act on
	service *service        // the Compose service that they run in
	traits  []string        // "elevated" under sudo
	stack   []string        // the scripts and tasks being run
	depth   int
}

func (m *machine) add(e Effect) {
	e.Where, e.Host, e.Traits = m.where, cmp.Or(e.Host, m.host), slices.Concat(e.Traits, m.traits)
	if m.spend(e.Site, effectCost+originCost*len(e.Carries)+wordCost*len(e.Args)) {
		m.Effects = append(m.Effects, e)
	}
}

func unreadable(at shell.Site, cause string) Effect {
	return Effect{Kind: "run", Site: at, Traits: []string{string(shell.Unreadable)}, Name: cause}
}

func (m *machine) origins(values ...value.Value) []Origin {
	if m.work > maxWork {
		return nil
	}
	var origins []Origin
	for _, source := range value.Sources(values...) {
		if source.Kind == listing {
			continue
		}
		origin := Origin{Source: source}
		if source.Kind == value.File {
			origin.Path = m.sources[source.Name]
		}
		origins = append(origins, origin)
	}
	return origins
}

// at is for what the shell does by itself, outside any program.
func (m *machine) at(site shell.Site) *run {
	return &run{machine: m, cmd: shell.Command{Site: site}, name: "shell"}
}

// Read implements [shell.Machine].
func (m *machine) Read(at shell.Site, path value.Value) value.Value {
	r := m.at(at)
	if address, ok := socket(path); ok {
		return r.request("fetch", address, nil, nil)
	}
	return r.load(r.readFile(path))
}

// Write implements [shell.Machine].
func (m *machine) Write(at shell.Site, path, content value.Value, appends bool) {
	r := m.at(at)
	switch address, isSocket := socket(path); {
	case isSocket && content.Text == "":
		r.request("fetch", address, nil, nil)
	case isSocket:
		r.request("send", address, []value.Value{content}, nil)
	case appends:
		r.writeFile(path, content, []string{traitAppend})
	default:
		r.writeFile(path, content, nil)
	}
}

// socket reads Bash's /dev/tcp/HOST/PORT.
func socket(path value.Value) (address value.Value, ok bool) {
	for _, prefix := range []string{"/dev/tcp/", "/dev/udp/"} {
		if rest, ok := strings.CutPrefix(path.Text, prefix); ok {
			return path.With(rest), true
		}
	}
	return path, false
}

// Show implements [shell.Machine].
func (m *machine) Show(at shell.Site, output value.Value) {
	for _, origin := range m.origins(output) {
		// No rule could tell one unlabelled file, or one download, from another.
		if origin.Kind == value.Download || origin.Path != nil && len(origin.Path.Labels) == 0 {
			continue
		}
		if e := (Effect{Kind: "show", Site: at, Path: origin.Path, Name: origin.Name, Carries: []Origin{origin}}); m.shown(&e) {
			m.add(e)
		}
	}
}

// IsDir implements [shell.Machine].
func (m *machine) IsDir(path string) bool {
	if len(path) > maxPathLength {
		return false
	}
	if m.places.IsFolder(path) {
		return true
	}
	made := m.written[m.places.Resolve("", value.Of(path), place.Reading).Resolved]
	return made != nil && made.folder
}

// IsInstalled implements [shell.Machine].
func (m *machine) IsInstalled(at shell.Site, path value.Value) bool {
	return m.places.Resolve(at.Dir, path, place.Reading).Is("installed")
}

// Notice implements [shell.Machine].
func (m *machine) Notice(at shell.Site, what shell.Event, about value.Value) {
	switch what {
	case shell.Unreadable:
		m.add(unreadable(at, about.Text))
	case shell.UnknownCode:
		m.at(at).runsUnseen(shellLanguage, about)
	default:
		m.add(Effect{Kind: "run", Site: at, Traits: []string{string(what)}, Name: about.Text})
	}
}
