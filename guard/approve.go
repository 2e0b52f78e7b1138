package guard

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/internal/protect"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/undo"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/policies"
	"github.com/sayso-guard/sayso/rules"
)

// Approval says which passes also lift the host's own prompt. policies/approval.rego says what each covers.
type Approval int

// Each covers all that the one before it does.
const (
	ApproveNothing Approval = iota
	ApproveReads            // proven level 0, and what the human authorized
	ApproveWork             // also known level 1 that undo covers
)

func (a Approval) String() string { return [...]string{"off", "reads", "work"}[a] }

// maxProved bounds the effects, commands and words of a call that is approved. docs/approval.md states it.
const maxProved = 2000

// The policy is apart from the rules, so that it costs nothing while approval is off.
var approvalPolicy = sync.OnceValues(func() (*rules.Decision, error) {
	return rules.NewDecision(policies.Files, "approval.rego", "data.approval.approved")
})

// isApproved reports whether there is proof that the settings cover all of the call. A fault is no proof.
func (ev *evaluation) isApproved(ctx context.Context) (approved bool) {
	config := ev.engine.config
	if config.Approve == ApproveNothing || config.Broken != nil || !ev.call.Approvable ||
		len(ev.call.Actions) == 0 || ev.Decision != Pass || ev.Observed != "" {
		return false
	}
	size := len(ev.Effects)
	for _, c := range ev.inspection.commands {
		size += 1 + len(c.Args())
	}
	return size <= maxProved && protect.Recover(func() error {
		policy, err := approvalPolicy()
		if err != nil {
			return err
		}
		return policy.Decide(ctx, ev.approvalInput(), &approved)
	}) == nil && approved
}

func (ev *evaluation) approvalInput() map[string]any {
	// The call has passed, so the human has authorized each command that needed it.
	risky := riskyAmong(ev.Findings)
	isAuthorized := func(site shell.Site, program string) bool {
		return slices.ContainsFunc(risky, func(f finding.Finding) bool { return f.Effect.Site == site && f.Effect.Program == program })
	}
	effects, commands := []any{}, []any{}
	for i, e := range ev.inspection.Effects {
		input := e.Input()
		input["level"], input["authorized"] = int(ev.inspection.results[i].Level()), isAuthorized(e.Site, e.Program)
		effects = append(effects, input)
	}
	for _, c := range ev.inspection.commands {
		input := c.Input()
		input["paths"], input["authorized"] = pathsOf(c, ev.inspection.places), isAuthorized(c.Site, c.Program)
		commands = append(commands, input)
	}
	_, undoIsOn := ev.engine.Undo()
	return map[string]any{"setting": ev.engine.config.Approve.String(), "kept": undoIsOn && !ev.hasGaps, "effects": effects, "commands": commands}
}

var optionName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[\w-]+=|-\w)`) })

// pathsOf says where a command runs, and where each of its words would lead as a path.
// The table lists what a program changes, and not every folder that it can be pointed at.
func pathsOf(c effect.Command, places *place.Resolver) []any {
	names := []string{"."}
	for _, word := range c.Args() {
		if word = optionName().ReplaceAllString(word, ""); mayBePath(word) {
			names = append(names, word)
		}
	}
	found := make([]any, len(names))
	for i, name := range names {
		found[i] = effect.Effect{Path: places.Resolve(c.Site.Dir, value.Of(name), place.Reading)}.Input()["path"]
	}
	return found
}

// mayBePath tells /etc/hosts from a pattern or a route, such as /api/users, by whether its first folder is there.
func mayBePath(word string) bool {
	rest, isRooted := strings.CutPrefix(word, "/")
	if !isRooted {
		return word != "" && !strings.Contains(word, "\n")
	}
	first, _, _ := strings.Cut(rest, "/")
	_, err := os.Lstat("/" + first)
	return err == nil || strings.ContainsAny(first, "*?[") && !strings.ContainsAny(first, `^$\ `)
}

// hasGaps reports whether undo lacks anything that it was asked to keep.
func hasGaps(kept undo.Kept) bool {
	return !kept.Recorded || slices.ContainsFunc(slices.Concat(kept.Targets, kept.Folders), func(gap undo.Gap) bool { return gap.Why != "" })
}
