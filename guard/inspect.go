package guard

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/facts"
	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/internal/protect"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/rules"
)

// Inspector finds what calls would do and which rules that meets. It changes
// nothing, uses no network, and is safe for concurrent use.
type Inspector struct {
	policy   Policy
	analyzer effect.Analyzer
}

// NewInspector fails when a pattern of the policy is invalid.
func NewInspector(policy Policy) (*Inspector, error) {
	if policy.Rules == nil {
		policy.Rules = rules.Builtin()
	}
	labels, err := policy.labels()
	if err != nil {
		return nil, err
	}
	return &Inspector{policy, effect.Analyzer{Programs: policy.programs(), Labels: labels}}, nil
}

// Inspection is what an [Inspector] found.
type Inspection struct {
	Level    rules.Level
	Findings []finding.Finding // the gravest first
	Effects  []effect.Effect

	Scripts   map[string]string // the content of each script that the call would run, by path
	Footprint effect.Footprint  // what the call would leave behind

	results  []rules.Result // of each effect
	commands []effect.Command
	places   *place.Resolver
}

// factsTimeout bounds the gathering of facts for one call, with the wait for its turn
// at git. What is not known by then changes no level.
const factsTimeout = 3 * time.Second

// Inspect examines a call. Only when facts could change its level does it gather
// them, and call past for what the conversation's earlier calls left behind.
// With a nil past no facts are gathered.
func (in *Inspector) Inspect(ctx context.Context, c call.Call, past func() effect.Footprint) (Inspection, error) {
	c.Added = slices.Concat(c.Added, in.policy.Workspace)
	analysis, err := in.analyzer.Analyze(ctx, c)
	if err != nil {
		return Inspection{}, err
	}
	effects := analysis.Effects
	results, gravest := make([]rules.Result, len(effects)), rules.Read
	for i := range effects {
		if results[i], err = in.evaluate(ctx, &effects[i]); err != nil {
			return Inspection{}, err
		}
		gravest = max(gravest, results[i].Level())
	}
	if past != nil && gravest < rules.Forbidden && slices.ContainsFunc(results, turnsOnFacts) {
		gatherer := facts.Gatherer{Home: c.Home, Labels: in.analyzer.Labels, Watched: in.analyzer.Watched, Past: sync.OnceValue(past)}
		if err := in.weighFacts(ctx, gatherer, analysis.Places, effects, results); err != nil {
			return Inspection{}, err
		}
	}
	inspection := Inspection{Effects: effects, Scripts: analysis.Scripts, Footprint: analysis.Footprint, results: results, commands: analysis.Commands, places: analysis.Places}
	in.conclude(&inspection)
	return inspection, nil
}

// InspectRecorded examines a past call, whose files have changed since. See [facts.Recorded].
func (in *Inspector) InspectRecorded(ctx context.Context, c call.Call) (Inspection, error) {
	found, err := in.Inspect(ctx, c, nil)
	if found.Level < rules.Broad {
		return found, err
	}
	for i := 0; i < len(found.Effects) && err == nil; i++ {
		if found.Effects[i] = facts.Recorded(found.Effects[i], found.Effects[:i], c.RecordedBranch); found.Effects[i].Facts != nil {
			found.results[i], err = in.evaluate(ctx, &found.Effects[i])
		}
	}
	in.conclude(&found)
	return found, err
}

// conclude sets the findings and the level from the results.
func (in *Inspector) conclude(inspection *Inspection) {
	inspection.Level, inspection.Findings = rules.Read, in.findings(inspection.Effects, inspection.results)
	for _, result := range inspection.results {
		// A finding counts below, unless the settings excuse it.
		inspection.Level = max(inspection.Level, min(result.Level(), rules.Work))
	}
	if len(inspection.Findings) > 0 {
		inspection.Level = max(inspection.Level, inspection.Findings[0].Level)
	}
}

func (in *Inspector) evaluate(ctx context.Context, e *effect.Effect) (rules.Result, error) {
	result, err := in.policy.Rules.Evaluate(ctx, e.Kind, e.Input())
	e.Marks = result.Marks
	return result, err
}

func turnsOnFacts(result rules.Result) bool {
	return result.Level() >= rules.Broad || slices.Contains(result.Marks, rules.NeedsFacts)
}

// weighFacts judges each effect whose level turns on facts again, with the facts about it.
func (in *Inspector) weighFacts(ctx context.Context, gatherer facts.Gatherer, places *place.Resolver, effects []effect.Effect, results []rules.Result) error {
	gathering, cancel := context.WithTimeout(ctx, factsTimeout)
	defer cancel()
	var group errgroup.Group
	group.SetLimit(8)
	given := slices.Clone(effects)
	for i := range effects {
		if turnsOnFacts(results[i]) {
			group.Go(func() error {
				return protect.Recover(func() error {
					effects[i] = gatherer.Gather(gathering, given[i], given[:i])
					return nil
				})
			})
		}
	}
	err := group.Wait()
	for i := 0; i < len(effects) && err == nil; i++ {
		if effects[i].Facts != nil {
			facts.PlaceRemote(places, effects[i], effects[:i])
			results[i], err = in.evaluate(ctx, &effects[i])
		}
	}
	return err
}

func (in *Inspector) findings(effects []effect.Effect, results []rules.Result) []finding.Finding {
	var findings []finding.Finding
	seen := map[[2]string]bool{}
	for i, result := range results {
		forbidden := result.Level() == rules.Forbidden
		for _, rule := range result.Met {
			if forbidden && rule.Level < rules.Forbidden {
				continue // beside a hard rule, the rest is noise
			}
			f := finding.Finding{Rule: rule, Effect: effects[i]}
			key := [2]string{f.Key(), f.Effect.Site.Text}
			if !seen[key] && (in.policy.Excepted == nil || !in.policy.Excepted(f)) {
				seen[key] = true
				findings = append(findings, f)
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b finding.Finding) int { return cmp.Compare(b.Level, a.Level) })
	return findings
}
