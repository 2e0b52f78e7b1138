package place

import (
	"fmt"
	"hash/maphash"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/internal/paths"
)

// Definition is one label's entry in places.toml.
type Definition struct {
	Paths  []string
	Except []string
	Added  []string `toml:"-"` // the user's own paths, which Except does not reach

	// Vouches marks a label that makes a path less of a concern. Only the
	// resolved path can earn it, not a link's name nor one match of a pattern.
	// Its paths from the root or home say nothing of a workspace that lies there.
	Vouches bool

	// Follow extends the label to whatever its paths link to, from home or from the top of the workspace.
	Follow bool

	// IfThere has a folder that is being removed hold the label only when such a file is really in it.
	IfThere bool `toml:"if_there"`
}

// Labels knows which paths have which label. It is safe for concurrent use.
type Labels struct {
	all      []label
	vouches  map[string]bool
	ifThere  map[string]bool
	followed []followedName

	lastSteps []lastStep // of the guarded labels
	listings  listings
}

type label struct {
	name                 string
	paths, except, added []pattern
}

type followedName struct {
	label  string
	inHome bool
	steps  steps
}

// pattern starts at the root, at home ("~/"), or at any depth.
type pattern struct {
	steps        []patternStep
	home, floats bool
	first        names // its first step, unless that has wildcards
}

// names is a Bloom filter of steps, which rules most patterns out at a glance.
type names uint64

var nameSeed = maphash.MakeSeed()

func namesOf(steps ...string) (n names) {
	for _, step := range steps {
		n |= 1 << (maphash.String(nameSeed, step) % 64)
	}
	return n
}

// fixed is the pattern's steps up to the one that reaches any depth.
func (p pattern) fixed() steps {
	var path steps
	for _, step := range p.steps {
		if step.text == "**" {
			break
		}
		path = append(path, step.text)
	}
	return path
}

type patternStep struct {
	text, folded string
	wild         bool
	head, tail   string // the plain text around the wildcards, which rules most names out cheaply
}

func newStep(text string) patternStep {
	s := patternStep{text: text, folded: strings.ToLower(text), wild: hasWildcard(text)}
	if s.wild {
		s.head, s.tail = s.folded[:strings.IndexAny(s.folded, `*?[\`)], s.folded[strings.LastIndexAny(s.folded, `*?]\`)+1:]
	}
	return s
}

// NewLabels compiles definitions, and fails on a malformed pattern.
func NewLabels(definitions map[string]Definition) (*Labels, error) {
	labels := &Labels{vouches: map[string]bool{}, ifThere: map[string]bool{}}
	for _, name := range slices.Sorted(maps.Keys(definitions)) {
		definition := definitions[name]
		paths, err := compile(definition.Paths)
		if err != nil {
			return nil, err
		}
		except, err := compile(definition.Except)
		if err != nil {
			return nil, err
		}
		added, err := compile(definition.Added)
		if err != nil {
			return nil, err
		}
		labels.all = append(labels.all, label{name, paths, except, added})
		if slices.Contains(guardedLabels, name) {
			labels.lastSteps = append(labels.lastSteps, lastSteps(slices.Concat(paths, added))...)
		}
		labels.vouches[name], labels.ifThere[name] = definition.Vouches, definition.IfThere
		for _, p := range paths {
			if !definition.Follow || !p.home && !p.floats {
				continue
			}
			if path := p.fixed(); len(path) > 0 && !slices.ContainsFunc(path, hasWildcard) {
				labels.followed = append(labels.followed, followedName{name, p.home, path})
			}
		}
	}
	return labels, nil
}

func compile(texts []string) ([]pattern, error) {
	patterns := make([]pattern, len(texts))
	for i, text := range texts {
		p := &patterns[i]
		_, p.home = paths.CutHome(text)
		p.floats = !p.home && !(System{}).isAbs(text)
		split := System{}.split(text)
		if p.home || p.floats && len(split) > 0 && split[0] == "**" {
			split = split[1:]
		} else if !p.floats {
			split = split.usual()
		}
		for _, step := range split {
			if _, err := path.Match(step, ""); err != nil {
				return nil, fmt.Errorf("path pattern %q: %w", text, err)
			}
			p.steps = append(p.steps, newStep(step))
		}
		if len(p.steps) > 0 && !p.steps[0].wild {
			p.first = namesOf(p.steps[0].text, p.steps[0].folded)
		}
	}
	return patterns, nil
}

// subject is a path being matched against the patterns.
type subject struct {
	path    steps
	local   steps   // path from the workspace down, so that its own folder's name never counts
	homes   []steps // home's written and resolved names
	pattern bool

	inWorkspace bool
	floatsOnly  bool  // patterns from the root or home do not count
	lacks       names // no pattern that starts with one of these can apply
}

// of lists the labels that s has, and those of the fixed places beneath it.
func (l *Labels) of(s subject) (is, holds []string) {
	// What is no deeper than home may lie above any pattern.
	if !s.pattern && len(s.path)+len(s.local) > 0 && !slices.ContainsFunc(s.homes, func(home steps) bool { return len(s.path) <= len(home) }) {
		s.lacks = ^(namesOf(s.path...) | namesOf(s.local...))
	}
	for _, label := range l.all {
		s.floatsOnly = s.inWorkspace && l.vouches[label.name]
		relation := s.relation(label.paths)
		if relation == same && (s.relation(label.except) == same || label.name == ambiguousLabel && slices.ContainsFunc(s.local, l.IsGenerated)) {
			relation = apart
		}
		switch max(relation, s.relation(label.added)) {
		case same:
			is = append(is, label.name)
		case above:
			holds = append(holds, label.name)
		}
	}
	return is, holds
}

// relation is how a path lies towards what a pattern matches.
type relation int

const (
	apart relation = iota
	above
	same
)

func (s *subject) relation(patterns []pattern) relation {
	best := apart
	for i := range patterns {
		switch p := &patterns[i]; {
		case p.first != 0 && p.first&^s.lacks == 0:
		case p.floats:
			for from, name := range s.local {
				if (len(p.steps) == 0 || p.steps[0].matches(name, false)) && relate(p.steps, s.local[from:], false) == same {
					return same
				}
			}
		case s.floatsOnly:
		case p.home:
			for _, home := range s.homes {
				best = max(best, s.relateInHome(home, p))
			}
		default:
			best = max(best, relate(p.steps, s.path, s.pattern))
		}
	}
	return best
}

func (s *subject) relateInHome(home steps, p *pattern) relation {
	for i, step := range home {
		if i == len(s.path) {
			return above
		}
		if s.path[i] != step && (!s.pattern || !shellMatch(s.path[i], step)) {
			return apart
		}
	}
	return relate(p.steps, s.path[len(home):], s.pattern)
}

// relate compares step by step. With wild set, the path's own wildcards may
// stand for the pattern's names.
func relate(pattern []patternStep, path steps, wild bool) relation {
	for i := range pattern {
		step := &pattern[i]
		if step.wild && step.text == "**" {
			for from := i; from <= len(path); from++ {
				if relate(pattern[i+1:], path[from:], false) == same {
					return same
				}
			}
			return apart
		}
		if i == len(path) {
			return above
		}
		if wild && path[i] == "**" {
			return relateAtAnyDepth(pattern[i:], path[i+1:])
		}
		if !step.matches(path[i], wild) {
			return apart
		}
	}
	if len(path) == len(pattern) {
		return same
	}
	return apart
}

// relateAtAnyDepth is for what find looks for: the last names of a path, in
// whichever folder. Only a pattern that spells those names out is taken to match.
func relateAtAnyDepth(pattern []patternStep, names steps) relation {
	if last := len(pattern) - 1; pattern[last].text == "**" {
		pattern = pattern[:last]
	}
	if len(names) == 0 || len(names) > len(pattern) {
		return apart
	}
	for i, step := range pattern[len(pattern)-len(names):] {
		if step.wild || !step.matches(names[i], true) {
			return apart
		}
	}
	return same
}

// matches also tries the lower-case spelling, which is how a folded path arrives.
func (s *patternStep) matches(name string, wild bool) bool {
	if !s.wild {
		return name == s.text || name == s.folded || wild && name != "**" && shellMatch(name, s.text)
	}
	if len(name) < len(s.head)+len(s.tail) || !strings.EqualFold(name[:len(s.head)], s.head) || !strings.EqualFold(name[len(name)-len(s.tail):], s.tail) {
		return false
	}
	matched, _ := path.Match(s.folded, strings.ToLower(name))
	return matched
}
