package settings

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/policies"
	"github.com/sayso-guard/sayso/rules"
)

// Futile names each exception that can never match, with its file and line, and says why.
// That is not among the Problems, so the rest of its file applies; and no hook pays for finding it.
func (s *Settings) Futile(ctx context.Context) (found []string) {
	for _, e := range s.written {
		if why := cmp.Or(s.against(e), e.misspelling(), s.mismatch(e), s.typo(e), s.misreading(ctx, e)); why != "" {
			found = append(found, fmt.Sprintf("%s: the exception can never match: %s", e.at(), why))
		}
	}
	return found
}

// against says why an exception for a rule could never apply.
func (s *Settings) against(e exception) string {
	if e.Rule == "" {
		return ""
	}
	rule, found := s.Rules.Find(e.Rule)
	switch {
	case found:
		return cmp.Or(
			when(rule.Level == rules.Forbidden, e.Rule+" is a hard rule"),
			when(rule.Layer == System.String() && e.from != System, e.Rule+" is the system's rule"),
		)
	case s.ignoresRego && e.from == Project:
		return "" // it may be in the project's own Rego
	}
	all, _ := s.Rules.All() // each layer's were listed when it was compiled
	ids := make([]string, len(all))
	for i, rule := range all {
		ids[i] = rule.ID
	}
	return fmt.Sprintf("there is no rule %s; the nearest is %s", e.Rule, policies.Nearest(e.Rule, ids))
}

// misspelling finds a value in a form that no target has.
func (e exception) misspelling() string {
	words := strings.Fields(e.Command)
	hasPort := strings.Count(e.Host, ":") == 1
	return cmp.Or(
		when(slices.ContainsFunc(words, func(word string) bool { return word[0] == '-' }), "command takes no options; they go in options"),
		when(len(words) > 0 && strings.ContainsAny(words[0][:1], "/.~"), "command takes the program's name without its folder"),
		when(e.Options != nil && e.Path != "", "options are not known for a command on files; leave them out"),
		when(hasPort || strings.ContainsAny(e.Host, "/@ "), "host takes a name alone, such as api.example.com"),
		when(strings.HasPrefix(e.Tool, "mcp__") || strings.Contains(e.Tool, " "), "tool takes an MCP tool as server/name; for a program, use command"),
		when(e.Branch == "HEAD" || strings.HasPrefix(e.Branch, "refs/heads/"), "branch takes the branch's own name, such as main"),
		when(e.Identity["host"]+e.Identity["url"] != "", "a database's server goes in host, and its name in identity.database"),
	)
}

// typo finds a word of the command that the tables do not list in that place, and that is one slip from a word that they do.
// No more can be told, since they list neither every program nor every subcommand.
func (s *Settings) typo(e exception) string {
	if slices.Contains(s.Rules.Kinds(e.Rule), "query") {
		return "" // the command is a statement, and starts with no program
	}
	words, table := strings.Fields(e.Command), program.NewTable(program.Builtin(), s.Programs)
	for i, word := range words {
		listed := table.Next(words[:i])
		if slices.ContainsFunc(listed, func(name string) bool { return matches(name, strings.ToLower(word)) }) {
			continue
		}
		if _, err := exec.LookPath(word); i == 0 && err == nil || strings.ContainsAny(word, "*?[{") {
			break
		}
		if at := slices.IndexFunc(listed, func(name string) bool { return isSlip(word, name) }); at >= 0 {
			return fmt.Sprintf("%q looks like a misspelling of %q; if it is none, write \"{%[1]s}\"", word, listed[at])
		}
		break
	}
	return ""
}

// isSlip reports whether a word is a name with one letter wrong, or with its letters out of order. Short names are too much alike to tell.
func isSlip(word, name string) bool {
	sorted := func(text string) []byte { return slices.Sorted(slices.Values([]byte(text))) }
	distance := levenshtein.ComputeDistance(word, name)
	return distance == 1 && len(name) > 3 || distance == 2 && len(name) > 2 && slices.Equal(sorted(word), sorted(name))
}

// kindsWith lists the kinds of effect whose target has each key.
var kindsWith = map[string][]string{
	"path":   {"read", "write", "delete", "move", "permit", "discard", "show", "mention", "query"},
	"branch": {"push"},
	"tool":   {"tool"},
}

// mismatch finds keys that no one effect has together.
func (s *Settings) mismatch(e exception) string {
	kinds, with := policies.Vocabulary().Kinds, ""
	if judged := s.Rules.Kinds(e.Rule); judged != nil {
		kinds, with = judged, "the rule "+e.Rule
	}
	isForge := slices.Contains([]string{"github.com", "gitlab.com"}, strings.ToLower(e.Host))
	if isForge && e.Command == "" && (kinds[0] == "change" || kinds[0] == "operate") {
		return "for this rule a code host goes in identity.forge, or in host beside a command"
	}
	for _, given := range [][2]string{{"path", e.Path}, {"branch", e.Branch}, {"tool", e.Tool}} {
		if key := given[0]; given[1] != "" {
			kinds = slices.DeleteFunc(slices.Clone(kinds), func(kind string) bool { return !slices.Contains(kindsWith[key], kind) })
			if len(kinds) == 0 {
				return fmt.Sprintf("nothing with %s has a %s; \"sayso why\" prints an exception that fits", with, key)
			}
			with = "a " + key
		}
	}
	return ""
}

// misreading judges the exception's own command, to find one that the guard knows by another name, that has no branch or that needs its rule.
func (s *Settings) misreading(ctx context.Context, e exception) string {
	if e.Command == "" || strings.ContainsAny(e.Command, "*?[{") {
		return ""
	}
	inspector, err := guard.NewInspector(guard.Policy{Rules: s.Rules, Programs: s.Programs})
	if err != nil {
		return ""
	}
	const nowhere = "/nowhere/project"
	found, _ := inspector.Inspect(ctx, call.Call{Actions: []call.Action{call.Shell{Command: e.Command}}, Dir: nowhere, Project: nowhere}, nil)
	named := func(f finding.Finding) bool { return exception{Command: e.Command, Host: "*"}.coversCommand(f) }
	if len(found.Effects) > 0 && !slices.ContainsFunc(found.Effects, func(of effect.Effect) bool { return named(finding.Finding{Effect: of}) }) {
		last := finding.Finding{Effect: found.Effects[len(found.Effects)-1]}
		return fmt.Sprintf("the guard knows that command as %q", strings.Join(last.Command(), " "))
	}
	// A command that meets no rule yet may be the start of one that pushes, as "git" is.
	pushes := slices.ContainsFunc(found.Effects, func(of effect.Effect) bool { return of.Kind == "push" })
	if e.Branch != "" && found.Level >= rules.Broad && !pushes {
		return "only a git push has a branch, and that command is none"
	}
	if e.Rule == "" && found.Level == rules.Irreversible && !slices.ContainsFunc(found.Findings, excusableByTarget) {
		return fmt.Sprintf("that command is level 3, so add rule = %q", found.Findings[0].ID)
	}
	return ""
}
