package settings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/mask"
)

// lapsed is a project's layer that has changed since the human trusted it.
type lapsed struct {
	incoming
	exceptions []exception
}

// LapsedTrust says so when the findings stand only because a project's trust has lapsed.
// It is silent about a project that was never trusted, whose files could otherwise plead for it.
func (s *Settings) LapsedTrust(findings []finding.Finding) string {
	for _, l := range s.lapsed {
		stands := func(f finding.Finding) bool { return !s.excuses(l.exceptions, f) && !l.takesIn(f) && !l.describes(f) }
		if !slices.ContainsFunc(findings, stands) {
			return fmt.Sprintf("The settings in %s have changed since they were trusted, so what they say of this is ignored "+
				"until you run `sayso trust` again.", mask.Line(l.Dir, 120))
		}
	}
	return ""
}

// takesIn reports whether the finding is about a place outside that the layer adds to the workspace.
func (l lapsed) takesIn(f finding.Finding) bool {
	return f.Effect.Path != nil && strings.HasSuffix(f.ID, "-outside") && slices.ContainsFunc(l.Paths.Workspace, func(folder string) bool {
		return matchesOrUnder(resolved(literal(l.file(folder))), f.Effect.Path.Resolved)
	})
}

// describes reports whether the finding is about an unknown program that the layer's tables name. They are not parsed, being untrusted.
func (l lapsed) describes(f finding.Finding) bool {
	program, _, _ := strings.Cut(f.Effect.Program, " ")
	for name, text := range l.Files {
		if isProgramTable(name) && strings.HasPrefix(f.ID, "unknown-program-") && strings.Contains(text, program) {
			return true
		}
	}
	return false
}

// isQuick reports whether the patterns are plain enough to be matched for a layer that is not trusted.
func (e exception) isQuick() bool {
	all := strings.Join(e.patterns(), " ")
	return strings.Count(all, "**") <= maxAnyDepth && strings.Count(all, "{") <= maxAnyDepth
}
