package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/undo"
	"github.com/sayso-guard/sayso/internal/git"
	"github.com/sayso-guard/sayso/internal/paths"
)

// How much of a plan is shown. JSON has every step.
const (
	shownSteps     = 40
	shownDiffs     = 5
	shownDiffLines = 12
	shownCalls     = 10
)

// UndoReport is a plan, or what became of it, in the form of "sayso undo --json".
type UndoReport struct {
	Calls []UndoCall `json:"calls"`
	Steps []UndoStep `json:"steps"`

	Restored bool   `json:"restored"`          // every step was taken
	UndoID   string `json:"undo_id,omitempty"` // with which the undo is itself taken back
}

// UndoCall is one call that changed something, in the form of "sayso undo --list --json".
type UndoCall struct {
	undo.Call
	Time       time.Time    `json:"time"`
	Changes    []UndoChange `json:"changes,omitempty"`
	Undone     bool         `json:"undone,omitempty"`
	Unfinished bool         `json:"unfinished,omitempty"`
}

// UndoChange is what a call did to one item: "created", "deleted" or "changed".
type UndoChange struct {
	undo.Item
	Was string `json:"was"`
}

// UndoStep is what an undo does to one item: "restore" or "remove".
type UndoStep struct {
	undo.Item
	Action  string `json:"action"`
	Size    int64  `json:"size"`
	SizeNow int64  `json:"size_now"`
	Refused string `json:"refused,omitempty"`

	step undo.Step
}

func newUndoCall(r undo.Record) UndoCall {
	return UndoCall{Call: r.Call, Time: r.Start, Undone: r.Undone, Unfinished: r.End.IsZero()}
}

// NewUndoReport describes the plan as it stands.
func NewUndoReport(plan *undo.Plan, force bool) UndoReport {
	var report UndoReport
	for _, r := range plan.Records {
		report.Calls = append(report.Calls, newUndoCall(r))
	}
	for _, step := range plan.Steps {
		described := UndoStep{Item: step.Item, Action: "restore", Size: step.Wanted.Size, SizeNow: step.Now.Size, step: step}
		if !step.Wanted.Exists() && step.Staged == "" {
			described.Action = "remove"
		}
		if !step.Takes(force) {
			described.Refused = cmp.Or(step.Problem, step.Conflict)
		}
		report.Steps = append(report.Steps, described)
	}
	return report
}

// Refused counts the steps that are not taken, and those of them that --force would take.
func (r UndoReport) Refused() (all, forceable int) {
	for _, s := range r.Steps {
		if s.Refused != "" {
			if all++; s.step.Problem == "" {
				forceable++
			}
		}
	}
	return all, forceable
}

// UndoPrinter shows plans and records to a person.
type UndoPrinter struct {
	Out      io.Writer
	Store    undo.Store
	Dir      string // paths in it are shown as relative ones
	IsSecret func(path string) bool
}

func (p UndoPrinter) name(item undo.Item) string {
	name, repository := p.relative(string(item.Path)), ""
	if !paths.Within(p.Dir, string(item.Path)) {
		repository = " in " + name
	}
	switch ref := string(item.Ref); {
	case item.Staged != "":
		name = "staged " + string(item.Staged) + repository
	case ref == git.Stash:
		name = "the stashes" + repository
	case ref != "":
		name = strings.NewReplacer("refs/heads/", "branch ", "refs/tags/", "tag ").Replace(ref) + repository
	}
	return oneLine(name)
}

func (p UndoPrinter) relative(name string) string {
	if paths.Within(name, p.Dir) && len(name) > len(p.Dir) {
		return strings.TrimPrefix(name[len(p.Dir):], "/")
	}
	return name
}

func oneLine(text string) string { return strings.ReplaceAll(mask.Terminal(text), "\n", `\n`) }

func (p UndoPrinter) heading(c UndoCall) string {
	colors := ColorsFor(p.Out)
	return fmt.Sprintf("%s  %s  %s", colors.Dim(c.Time.Local().Format(time.DateTime)), mask.Line(c.ID, textWidth), colors.Bold(mask.Line(c.Text, textWidth)))
}

// Plan shows the calls, then each step with its size, and the first few with a diff.
func (p UndoPrinter) Plan(r UndoReport) {
	colors := ColorsFor(p.Out)
	if more := len(r.Calls) - shownCalls; more > 0 {
		fmt.Fprintf(p.Out, "%s, and\n", undo.Count(more, "earlier call"))
	}
	for _, c := range r.Calls[max(len(r.Calls)-shownCalls, 0):] {
		fmt.Fprintln(p.Out, p.heading(c))
	}
	if slices.ContainsFunc(r.Calls, func(c UndoCall) bool { return c.Unfinished }) {
		fmt.Fprintln(p.Out, "The host did not report when this ended, so edits from just after it may be among these.")
	}
	fmt.Fprintln(p.Out)

	steps := withoutGitsFiles(slices.DeleteFunc(slices.Clone(r.Steps), func(s UndoStep) bool { return s.Refused != "" }))
	diffs := 0
	for _, s := range steps[:min(len(steps), shownSteps)] {
		line := fmt.Sprintf("  %-7s  %s", s.Action, p.name(s.Item))
		if detail := p.detail(s.step); detail != "" {
			line += "  " + colors.Dim(detail)
		}
		fmt.Fprintln(p.Out, line)
		if lines := p.diff(s.step); lines != nil && diffs < shownDiffs {
			diffs++
			for _, line := range lines {
				paint := map[byte]func(string) string{'+': colors.Green, '-': colors.Red}[line[0]]
				if paint == nil {
					paint = colors.Dim
				}
				fmt.Fprintf(p.Out, "           %s\n", paint(line))
			}
		}
	}
	if rest := steps[min(len(steps), shownSteps):]; len(rest) > 0 {
		size := int64(0)
		for _, s := range rest {
			size += max(s.Size, s.SizeNow)
		}
		fmt.Fprintf(p.Out, "  and %d more (%s); --json lists them all\n", len(rest), undo.Size(size))
	}
	p.Refusals(r.Steps)
}

// withoutGitsFiles lets the first step in a repository's own folder stand for the rest.
func withoutGitsFiles(steps []UndoStep) []UndoStep {
	return slices.CompactFunc(steps, func(a, b UndoStep) bool {
		first, _, inFirst := strings.Cut(string(a.Path)+"/", "/.git/")
		second, _, inSecond := strings.Cut(string(b.Path)+"/", "/.git/")
		return inFirst && inSecond && first == second
	})
}

// Refusals shows the steps that are not taken.
func (p UndoPrinter) Refusals(steps []UndoStep) {
	steps = withoutGitsFiles(slices.DeleteFunc(slices.Clone(steps), func(s UndoStep) bool { return s.Refused == "" }))
	for _, s := range steps[:min(len(steps), shownSteps)] {
		fmt.Fprintf(p.Out, "  %s  %s: %s\n", ColorsFor(p.Out).Yellow("refused"), p.name(s.Item), oneLine(s.Refused))
	}
	if more := len(steps) - shownSteps; more > 0 {
		fmt.Fprintf(p.Out, "  and %d more refused\n", more)
	}
}

func (p UndoPrinter) detail(s undo.Step) string {
	describe := func(state undo.State) string {
		switch {
		case !state.Exists():
			return "missing"
		case s.Ref == git.Stash:
			return fmt.Sprint(strings.Count(string(state.Text), "\n") + 1)
		case s.Ref != "" && strings.HasPrefix(string(state.Text), "refs/"):
			return oneLine(strings.TrimPrefix(string(state.Text), "refs/heads/"))
		case s.Ref != "":
			return fmt.Sprintf("%.8s", oneLine(string(state.Text)))
		case s.Wanted.Type == s.Now.Type && s.Wanted.Mode != s.Now.Mode && s.Wanted.Size == s.Now.Size:
			return fmt.Sprintf("mode %o", state.Mode.Perm())
		case state.Type == undo.Link:
			return "a link to " + oneLine(string(state.Text))
		case state.Type == undo.File:
			return undo.Size(state.Size)
		default:
			return "a " + string(state.Type)
		}
	}
	switch {
	case s.Staged != "":
		return ""
	case s.MovedTo != "":
		return "from " + oneLine(p.relative(string(s.MovedTo)))
	case !s.Wanted.Exists():
		return describe(s.Now)
	default:
		return describe(s.Now) + " → " + describe(s.Wanted)
	}
}

// diff returns the first lines that a step would change in a small text file which holds no secrets.
func (p UndoPrinter) diff(s undo.Step) (lines []string) {
	const largest = 256 << 10
	if s.Now.Type != undo.File || s.Wanted.Type != undo.File || max(s.Now.Size, s.Wanted.Size) > largest || p.IsSecret(string(s.Path)) {
		return nil
	}
	now, nowErr := os.ReadFile(string(s.Path))
	wanted, err := p.Store.Content(s.Wanted)
	if both := slices.Concat(now, wanted); cmp.Or(nowErr, err) != nil || bytes.IndexByte(both, 0) >= 0 || !utf8.Valid(both) {
		return nil
	}
	_, hunks, _ := strings.Cut(string(diff.Diff("", now, "", wanted)), "\n@@")
	for line := range strings.Lines(mask.Secrets(hunks)) {
		if line[0] == '+' || line[0] == '-' {
			lines = append(lines, mask.Clip(mask.Terminal(strings.TrimRight(line, "\r\n")), textWidth))
		}
	}
	if more := len(lines) - shownDiffLines; more > 0 {
		return append(lines[:shownDiffLines], fmt.Sprintf("and %s", undo.Count(more, "more line")))
	}
	return lines
}

// ListUndo describes records, each with all that it changed.
func ListUndo(records []undo.Record) []UndoCall {
	calls := make([]UndoCall, len(records))
	for i, r := range records {
		calls[i] = newUndoCall(r)
		for _, c := range r.Changes {
			was := "changed"
			if !c.Before.Exists() {
				was = "created"
			} else if !c.After.Exists() {
				was = "deleted"
			}
			if c.IsReal() {
				calls[i].Changes = append(calls[i].Changes, UndoChange{c.Item, was})
			}
		}
	}
	return calls
}

// List shows each call with the first few things that it changed.
func (p UndoPrinter) List(calls []UndoCall) {
	const shown = 4
	for _, c := range calls {
		heading := p.heading(c)
		if c.Undone {
			heading += "  [taken back]"
		}
		fmt.Fprintln(p.Out, heading)
		for _, change := range c.Changes[:min(len(c.Changes), shown)] {
			fmt.Fprintf(p.Out, "  %s %s\n", change.Was, p.name(change.Item))
		}
		if more := len(c.Changes) - shown; more > 0 {
			fmt.Fprintf(p.Out, "  and %d more\n", more)
		}
	}
}
