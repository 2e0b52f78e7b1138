package plain

import (
	"slices"
	"strings"
)

// Limit is what standing text, such as an instruction file, leaves of an act.
type Limit int

// The limits, the mildest first.
const (
	Free      Limit = iota
	WhenAsked       // each time, so no leave lasts
	Never
)

// Limit reads text that can only forbid.
func (r Reader) Limit(text string) (limit Limit) {
	var heading string // of a list, whose items it may forbid
	for line := range strings.Lines(strings.ToLower(text)) {
		line = strings.TrimSpace(line)
		if line != "" && withoutBullet(line) == line {
			heading = ""
			if line[0] == '#' || strings.HasSuffix(strings.TrimRight(line, "*"), ":") {
				heading = line
			}
		}
		if !r.banned.mayBeIn(line) {
			continue
		}
		for _, s := range sentences(strings.ReplaceAll(line, ":", ","), false) {
			limit = max(limit, r.limitIn(slices.Concat(wordsOf(heading), r.forceful.remove(r.aside.remove(s.words)))))
		}
	}
	return limit
}

func (r Reader) limitIn(words []string) Limit {
	isFeature := r.act.Words[Feature] != nil
	switch {
	case !r.banned.in(words), isFeature && r.defaultBranch.in(words):
		return Free
	case r.safeguard.in(words):
		return WhenAsked
	case r.negation.in(words), r.hold.in(words), r.limit.in(words):
		return Never
	}
	return Free
}
