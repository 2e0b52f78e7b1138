// Package review says what a plugin or skill can do before it is installed,
// and runs none of its code.
//
//	tree, err := reviewer.Read(ctx, source)
//	report, err := reviewer.Review(ctx, tree, "")
//
// The guard's readers find what the code does, and policies/review judges it.
package review

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/policies"
	"github.com/sayso-guard/sayso/rules"
)

// Version is the format of a [Report].
const Version = 1

// Reviewer reviews packages for one user.
type Reviewer struct {
	Inspector *guard.Inspector
	Home      string
	Environ   []string // for git, when it fetches

	// HostVersion returns the version of "dsh", "pi" or "claude", or "" if it is not installed.
	HostVersion func(ctx context.Context, host string) string
}

// Report is all that was found. Its strings come from the package and are not escaped; [Report.Summary] is safe to print.
type Report struct {
	Version int    `json:"v"`
	Commit  string `json:"commit,omitempty"`
	Digest  string `json:"digest"`
	Verdict

	Manifest      Manifest        `json:"manifest"`
	Compatibility []Compatibility `json:"compatibility"`
	Code          []Analysis      `json:"code"`
	Files         []File          `json:"files"`
}

// Verdict is the answer of policies/review.
type Verdict struct {
	Risk     string    `json:"risk"`     // low, medium or high
	Findings []Finding `json:"findings"` // the gravest first

	// The rest is set only when there is a requirement.
	Fit            string   `json:"fit,omitempty"`            // full, partial or none
	Recommendation string   `json:"recommendation,omitempty"` // use, improve or skip
	Obstacles      []string `json:"obstacles,omitempty"`      // why it may not be installed in DSH
}

// Finding is one risk in one file. It never quotes code or prose, which may be written to mislead an agent.
type Finding struct {
	Code   string `json:"code"`
	Risk   string `json:"risk"`
	Path   string `json:"path"`
	Detail string `json:"detail"`
}

var decision = sync.OnceValues(func() (*rules.Decision, error) {
	return rules.NewDecision(policies.Review, "review/*.rego", "data.review.verdict")
})

// Review judges a tree. A requirement, if not empty, says what the package is wanted for.
func (r Reviewer) Review(ctx context.Context, tree *Tree, requirement string) (*Report, error) {
	m := readManifest(tree)
	code, err := r.examine(ctx, tree, m)
	if err != nil {
		return nil, err
	}
	report := &Report{
		Version: Version, Commit: tree.Commit, Digest: tree.Digest(),
		Manifest: m, Compatibility: r.compatibility(ctx, m), Files: tree.Files,
	}
	input := map[string]any{"manifest": m, "code": code, "gaps": tree.Gaps, "prose": prose(tree), "compatibility": report.Compatibility}
	if requirement != "" {
		share, missing := Coverage(requirement, selfDescription(tree, m))
		input["coverage"] = map[string]any{"share": share, "missing": append([]string{}, missing...)}
	}
	policy, err := decision()
	if err != nil {
		return nil, err
	}
	if err := policy.Decide(ctx, input, &report.Verdict); err != nil {
		return nil, err
	}
	for i := range code {
		code[i].Calls = nil
	}
	report.Code = code
	return report, nil
}

// prose returns, by path, the files whose text can reach a model. That includes code, which holds tool descriptions.
func prose(tree *Tree) map[string]string {
	texts := map[string]string{}
	for _, file := range tree.Files {
		language := file.language()
		if language != "" && language != opaque || slices.Contains([]string{".md", ".txt", ".json", ".yml", ".yaml"}, strings.ToLower(path.Ext(file.Path))) {
			texts[file.Path] = file.text()
		}
	}
	return texts
}
