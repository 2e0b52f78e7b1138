package settings

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/policies"
	"github.com/sayso-guard/sayso/rules"
)

// exception excuses the findings that meet every condition it gives.
type exception struct {
	Rule     string            `toml:"rule"`
	Command  string            `toml:"command"`
	Options  []string          `toml:"options"` // nil allows any
	Path     string            `toml:"path"`
	Host     string            `toml:"host"`
	Branch   string            `toml:"branch"`
	Tool     string            `toml:"tool"`
	Identity map[string]string `toml:"identity"`
	Project  string            `toml:"project"`
	Expires  expiry            `toml:"expires"`
	Reason   string            `toml:"reason"` // for whoever reads the file

	from Scope
	at   func() string // its file and line
}

// expiry is a time, or a date, which lasts to its end in local time.
type expiry struct{ end time.Time }

func (e *expiry) UnmarshalTOML(written any) (err error) {
	if moment, ok := written.(time.Time); ok {
		// The TOML package tells the kinds of time apart by the name of their zone.
		switch moment.Location().String() {
		case "date-local", "time-local":
			written = moment.Format(time.DateOnly)
		default:
			e.end = moment
			return nil
		}
	}
	day, err := time.ParseInLocation(time.DateOnly, fmt.Sprint(written), time.Local)
	if err != nil || day.Year() < 2000 {
		return errors.New("expires must be a date, such as 2027-03-31")
	}
	e.end = day.AddDate(0, 0, 1)
	return nil
}

func (e expiry) isPast() bool { return !e.end.IsZero() && !time.Now().Before(e.end) }

// patterns are those that it gives.
func (e exception) patterns() []string {
	all := slices.Concat(strings.Fields(e.Command), []string{e.Path, e.Host, e.Branch, e.Tool, e.Project}, slices.Collect(maps.Values(e.Identity)))
	return slices.DeleteFunc(all, func(p string) bool { return p == "" })
}

func (e exception) check() error {
	anywhere := e
	anywhere.Project = ""
	switch {
	case e.Rule == "" && len(anywhere.patterns()) == 0:
		return errors.New("an exception needs a rule, command, path, host, branch, tool or identity")
	case !arePatterns(e.patterns()):
		return errors.New("the exception holds an invalid pattern")
	case e.Command != "" && strings.TrimSpace(e.Command) == "":
		return errors.New("the exception's command is blank")
	case e.Options != nil && e.Command == "":
		return errors.New("the exception's options need a command")
	case slices.ContainsFunc(e.Options, func(option string) bool { return !strings.HasPrefix(option, "-") }):
		return errors.New(`each of the exception's options must start with a dash, as in "-v" or "-target=a.b"`)
	}
	for part := range e.Identity {
		if known := policies.Vocabulary().Identity; known[part] == "" {
			return fmt.Errorf("an identity has no part %s; the nearest is %s", part, policies.Nearest(part, slices.Sorted(maps.Keys(known))))
		}
	}
	return nil
}

// Excepted reports whether the settings excuse a finding. They never excuse a hard rule.
func (s *Settings) Excepted(f finding.Finding) bool { return s.excuses(s.exceptions, f) }

func (s *Settings) excuses(exceptions []exception, f finding.Finding) bool {
	return f.Level < rules.Forbidden && slices.ContainsFunc(exceptions, func(e exception) bool {
		return e.covers(f) && (e.from == System || !s.systemInsists(f))
	})
}

func (e exception) covers(f finding.Finding) bool {
	var tool string
	if f.Effect.Kind == "tool" {
		tool = f.Effect.Name
	}
	return (e.Rule == f.ID || e.Rule == "") && !e.Expires.isPast() &&
		(e.Command == "" || e.coversCommand(f)) &&
		(e.Path == "" || e.coversPath(f.Effect)) &&
		(e.Host == "" || e.coversHost(f.Effect)) &&
		(e.Branch == "" || matches(e.Branch, f.Effect.Identity["branch"])) &&
		(e.Tool == "" || matches(e.Tool, tool)) &&
		e.coversIdentity(f.Effect.Identity) &&
		(e.Project == "" || e.coversProject(f.Effect)) &&
		(e.Rule != "" || excusableByTarget(f))
}

func (e exception) coversCommand(f finding.Finding) bool {
	if f.Effect.Where == "remote" && e.Host == "" {
		return false // it would act on another machine
	}
	patterns, words := strings.Fields(e.Command), f.Command()
	if e.Options != nil {
		return slices.EqualFunc(patterns, words, matches) && e.coversOptions(f)
	}
	return len(words) >= len(patterns) && slices.EqualFunc(patterns, words[:len(patterns)], matches)
}

// coversOptions allows no further option, and at level 3 no fewer, since one may be what limits the loss.
func (e exception) coversOptions(f finding.Finding) bool {
	given, met := f.Options(), map[string]bool{}
	for _, option := range given {
		i := slices.IndexFunc(e.Options, func(own string) bool {
			return option == own || strings.HasPrefix(option, own+"=") && !strings.Contains(own, "=")
		})
		if i < 0 {
			return false
		}
		met[e.Options[i]] = true
	}
	return given != nil && (f.Level < rules.Irreversible || !slices.ContainsFunc(e.Options, func(own string) bool { return !met[own] }))
}

// coversHost counts a code host only beside a command. Alone, leave to send to it would be leave to merge there.
func (e exception) coversHost(of effect.Effect) bool {
	host := of.Host
	if host == "" && e.Command != "" {
		host = of.Identity["forge"]
	}
	return matches(strings.ToLower(e.Host), strings.ToLower(host))
}

// coversIdentity takes an empty pattern to mean that the command does not give that part.
func (e exception) coversIdentity(identity effect.Identity) bool {
	for part, pattern := range e.Identity {
		if part == "forge" || part == "repository" {
			pattern = strings.ToLower(pattern) // as the identity has them
		}
		if pattern+identity[part] != "" && !matches(pattern, identity[part]) {
			return false
		}
	}
	return true
}

// coversProject goes by where the command runs, so a cd out of the project is not excused.
func (e exception) coversProject(of effect.Effect) bool {
	dir := of.Site.Dir
	return of.Where == "" && dir != "" && !value.HasHole(dir) &&
		slices.ContainsFunc(place.CheckoutOf(dir).Twins(), func(twin string) bool { return matchesOrUnder(e.Project, twin) })
}

var exceptionPolicy = sync.OnceValues(func() (*rules.Decision, error) {
	return rules.NewDecision(policies.Files, "exception.rego", "data.exception.by_target")
})

// excusableByTarget reports whether an exception that names no rule may excuse the finding.
func excusableByTarget(f finding.Finding) (excusable bool) {
	policy, err := exceptionPolicy()
	input := map[string]any{"level": int(f.Level), "human_only": f.HumanOnly, "effect": f.Effect.Input()}
	return err == nil && policy.Decide(context.Background(), input, &excusable) == nil && excusable
}

// coversPath goes by resolved paths, so a link that leads out of the pattern is not excused.
func (e exception) coversPath(of effect.Effect) bool {
	if of.Where != "" && e.Host == "" {
		return false // it is another machine's file of that name
	}
	targets := []*place.Path{of.Path}
	if of.Kind == "show" && len(of.Carries) > 0 {
		targets = carried(of)
	}
	return !slices.ContainsFunc(targets, func(p *place.Path) bool { return p == nil || !matchesOrUnder(e.Path, p.Resolved) })
}

// carried lists the paths that an effect's data came from, with nil for an origin that is no file.
func carried(e effect.Effect) []*place.Path {
	paths := make([]*place.Path, len(e.Carries))
	for i, origin := range e.Carries {
		paths[i] = origin.Path
	}
	return paths
}

// systemInsists reports whether a finding may be the system layer's doing.
func (s *Settings) systemInsists(f finding.Finding) bool {
	return f.Layer == System.String() || slices.ContainsFunc(append(carried(f.Effect), f.Effect.Path), func(p *place.Path) bool {
		return p != nil && slices.ContainsFunc(s.systemPaths, func(pattern string) bool {
			return mayTouch(pattern, p.Written) || mayTouch(pattern, p.Resolved)
		})
	})
}

// matches needs all of the text to be known.
func matches(pattern, text string) bool {
	return text != "" && !value.HasHole(text) && doublestar.MatchUnvalidated(pattern, text)
}

// matchesOrUnder reports whether path is, or lies under, something that the pattern matches.
func matchesOrUnder(pattern, path string) bool {
	path = filepath.ToSlash(path)
	return matches(pattern, path) || matches(pattern+"/**", path)
}

// mayTouch also holds for a folder above the pattern, and for a path that is not exact.
func mayTouch(pattern, path string) bool {
	inexact := value.HasHole(path) || strings.ContainsAny(path, "*?[")
	return inexact || matchesOrUnder(pattern, path) || paths.Within(pattern, path)
}
