package settings

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/authorize"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/internal/textfile"
	"github.com/sayso-guard/sayso/rules"
)

// merger joins the layers, the system's first.
type merger struct {
	Settings
	files  *textfile.Watcher
	system *config // nil when there is no system layer

	tables []func() (program.Sections, error) // read once every layer's Rego is known
}

// incoming is a layer on its way into the settings.
type incoming struct {
	*Layer
	config
	source
	restraint string // why it may not loosen; empty when it may
}

const (
	untrusted = `a project can only tighten until you run "sayso trust"`
	locked    = "the system settings allow only tightening"
	stated    = "the system settings decide it"
)

func newMerger(files *textfile.Watcher) *merger {
	defaults := Authorize{Bands: authorize.DefaultBands, Timeout: guard.DefaultTimeout}
	return &merger{Settings: Settings{Authorize: defaults}, files: files}
}

func (m *merger) add(layer *Layer) {
	if layer == nil {
		return
	}
	in := incoming{Layer: layer, source: source{layer.Path(ConfigFile), layer.Files[ConfigFile]}}
	var problems []error
	in.config, problems = in.parse()
	m.Layers, m.Problems = append(m.Layers, layer), slices.Concat(m.Problems, layer.problems, problems)
	switch {
	case m.isLocked:
		in.restraint = locked
	case !layer.Trusted:
		in.restraint = untrusted
	}

	m.addModes(in)
	m.addApproval(in)
	m.addJev(in)
	m.addAdvice(in)
	m.addEvolution(in)
	m.addAuthorize(in)
	m.addUndo(in)
	m.addSecrets(in)
	m.addPaths(in)
	m.addRules(in)
	m.addPrograms(in)
	m.addExceptions(in)
	if layer.Scope == System {
		m.system, m.isLocked = &in.config, !in.Delegate
	}
}

func (m *merger) finish() *Settings {
	for _, read := range m.tables {
		sections, err := read()
		if m.Programs = append(m.Programs, sections...); err != nil {
			m.Problems = append(m.Problems, err)
		}
	}
	if err := m.Rules.CheckTraits(m.Programs.Mention); err != nil {
		m.Problems = append(m.Problems, err)
	}
	m.Authorize.Ask = min(m.Authorize.Ask, m.Authorize.Allow)
	if len(m.Problems) > 0 {
		m.Secrets = Secrets{}
		m.Observe, m.exceptions, m.Paths.Workspace, m.Undo.Enabled = false, nil, nil, nil
		m.Authorize.Bands, m.Approve = authorize.DefaultBands, guard.ApproveNothing
	}
	return &m.Settings
}

// applies reports whether there is no reason against a setting, and notes the reason if there is.
func (m *merger) applies(in incoming, key, reasonAgainst string) bool {
	if reasonAgainst != "" {
		m.ignore(in.at(strings.Split(key, ".")...), key, reasonAgainst)
	}
	return reasonAgainst == ""
}

func (m *merger) ignore(where, what, why string) {
	m.Notes = append(m.Notes, fmt.Sprintf("%s: %s is ignored: %s", where, what, why))
}

func when(condition bool, reason string) string {
	if condition {
		return reason
	}
	return ""
}

// fromSystem is what the system layer states, which holds even when it delegates.
func (m *merger) fromSystem() *config { return cmp.Or(m.system, &config{}) }

func (m *merger) addModes(in incoming) {
	if in.Observe {
		m.Observe = m.applies(in, "observe", cmp.Or(
			when(in.Scope != User, "only the user's own file can turn it on"),
			when(m.system != nil, "it would switch off the system settings"),
		)) || m.Observe
	}
	if in.Delegate {
		m.applies(in, "delegate", when(in.Scope != System, "it belongs in the system's file"))
	}
}

func (m *merger) addJev(in incoming) {
	if in.Jev == (Jev{}) {
		return
	}
	if m.applies(in, "jev", cmp.Or(
		when(in.Scope == Project, "a project cannot choose who authorizes"),
		in.restraint,
		when(m.fromSystem().Jev != Jev{}, stated),
	)) {
		m.Jev = in.Jev
		if m.Jev.CAFile != "" {
			m.readCertificates(in)
		}
	}
}

func (m *merger) readCertificates(in incoming) {
	path := in.file(m.Jev.CAFile)
	text, err := readText(m.files, path, maxBundle)
	if err != nil {
		m.Problems = append(m.Problems, fmt.Errorf("%s: %w", in.at("jev", "ca_file"), err))
	}
	m.Certificates, m.Own = []byte(text), append(m.Own, path)
}

func (m *merger) addAuthorize(in incoming) {
	given, system := in.Authorize, m.fromSystem().Authorize
	setBand := func(key string, band, to, floor *float64) {
		if to != nil && (*to >= *band || m.applies(in, key, cmp.Or(in.restraint, when(floor != nil && *to < *floor, stated)))) {
			*band = *to
		}
	}
	setBand("authorize.ask", &m.Authorize.Ask, given.Ask, system.Ask)
	setBand("authorize.allow", &m.Authorize.Allow, given.Allow, cmp.Or(system.Allow, system.Ask))

	switch {
	case given.OnAsk == "deny":
		m.Authorize.DenyAsks = true
	case given.OnAsk == "ask" && m.Authorize.DenyAsks:
		m.Authorize.DenyAsks = !m.applies(in, "authorize.on_ask", cmp.Or(in.restraint, when(system.OnAsk == "deny", stated)))
	}
	setOff := func(key string, off, on, systemOn *bool) {
		if on != nil && (!*on || *off && m.applies(in, key, cmp.Or(in.restraint, when(systemOn != nil && !*systemOn, stated)))) {
			*off = !*on
		}
	}
	setOff("authorize.remember", &m.Authorize.Forget, given.Remember, system.Remember)
	setOff("authorize.plain_requests", &m.Authorize.IgnoreRequests, given.PlainRequests, system.PlainRequests)

	// Too short a time turns Jev's denials into asks.
	if given.Timeout != nil && m.applies(in, "authorize.timeout", cmp.Or(in.restraint, when(system.Timeout != nil, stated))) {
		m.Authorize.Timeout = time.Duration(*given.Timeout)
	}
}

func (m *merger) addPaths(in incoming) {
	given := in.Paths
	m.Paths.Protected = append(m.Paths.Protected, m.usable(in, "protected", given.Protected)...)
	m.Paths.Secrets = append(m.Paths.Secrets, m.usable(in, "secrets", given.Secrets)...)
	if in.Scope == System {
		m.systemPaths = slices.Concat(m.Paths.Protected, m.Paths.Secrets)
	}
	if len(given.Workspace) > 0 && m.applies(in, "paths.workspace", in.restraint) {
		for _, folder := range given.Workspace {
			m.Paths.Workspace = append(m.Paths.Workspace, in.file(folder))
		}
	}
}

// usable returns the patterns that the guard can take, and reports the first that it cannot.
func (m *merger) usable(in incoming, key string, written []string) (all []string) {
	var first error
	for _, w := range written {
		patterns, err := in.patterns(w)
		all, first = append(all, patterns...), cmp.Or(first, err)
	}
	if first != nil {
		m.Problems = append(m.Problems, fmt.Errorf("%s: paths.%s holds a pattern that %w", in.at("paths", key), key, first))
	}
	return all
}

func (m *merger) addRules(in incoming) {
	// Rego only adds findings, but it is code, and can be made to run for long.
	if rego := in.Rego(); len(rego.Modules) > 0 {
		if in.Trusted {
			m.compile(rego)
		} else {
			m.ignoresRego = true
			m.ignore(in.Dir, "its Rego", untrusted)
		}
	}
	if in.Bundle.Path == "" || in.Bundle.PublicKey == "" ||
		!m.applies(in, "bundle", when(in.Scope == Project, "a project keeps its Rego in its own folder")) {
		return
	}
	m.Own = append(m.Own, in.file(in.Bundle.Path), in.file(in.Bundle.PublicKey))
	if rego, err := in.readBundle(m.files, in.config); err != nil {
		m.Problems = append(m.Problems, fmt.Errorf("%s: bundle: %w", in.at("bundle"), err))
	} else {
		m.compile(rego)
	}
}

func (m *merger) compile(rego rules.Layer) {
	if set, err := rego.Compile(); err != nil {
		m.Problems = append(m.Problems, err)
	} else {
		m.Rules = append(m.Rules, set)
	}
}

func (m *merger) addPrograms(in incoming) {
	tables := fstest.MapFS{}
	for name, text := range in.Files {
		if isProgramTable(name) {
			tables[path.Base(name)] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	switch {
	case len(tables) == 0:
	case in.restraint != "":
		// To describe a program as harmless is to loosen.
		m.ignore(in.Dir, "its table of programs", in.restraint)
	default:
		// A trait or system of one's own is no typing error when one's own Rego speaks of it.
		m.tables = append(m.tables, func() (program.Sections, error) { return program.Read(tables, in.Path("programs"), m.Rules.Mentions) })
	}
}

func (m *merger) addExceptions(in incoming) {
	if len(in.Exceptions) > 0 && in.restraint != "" {
		m.ignore(in.atException(0), "every exception", in.restraint)
	}
	var withheld []exception
	for i, e := range in.Exceptions {
		e.from, e.at = in.Scope, func() string { return in.atException(i) }
		for _, pattern := range []*string{&e.Path, &e.Project} {
			if *pattern != "" {
				*pattern = resolved(in.pattern(*pattern))
			}
		}
		m.written = append(m.written, e)
		if in.restraint != "" {
			withheld = append(withheld, e)
		} else if why := cmp.Or(m.against(e), when(e.Expires.isPast(), "it has expired")); why != "" {
			m.ignore(e.at(), "the exception", why)
		} else {
			m.exceptions = append(m.exceptions, e)
		}
	}
	if in.restraint == untrusted && in.hasLapsed {
		m.lapsed = append(m.lapsed, lapsed{in, slices.DeleteFunc(withheld, func(e exception) bool { return !e.isQuick() })})
	}
}
