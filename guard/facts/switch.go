package facts

import (
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/value"
)

// branchSwitch is what a command does to the branch that is checked out.
type branchSwitch struct {
	stays  bool
	branch string // empty if it cannot be told
	isNew  bool
	start  string // of a new branch, if it is not HEAD
}

// switchOf reads the usual forms of a command with the trait "switch".
func switchOf(e effect.Effect) (s branchSwitch) {
	subcommand := strings.TrimPrefix(e.Program, "git ")
	words := e.Args[slices.Index(e.Args, subcommand)+1:]
	var operands []string
	for i, word := range words {
		switch {
		case subcommand == "branch" && slices.Contains([]string{"-m", "-M", "--move"}, word), value.HasHole(word):
			return branchSwitch{}
		case word == "--":
			return branchSwitch{stays: i+1 < len(words)}
		case !strings.HasPrefix(word, "-"):
			operands = append(operands, word)
		case slices.Contains([]string{"b", "B", "c", "C", "-create", "-force-create"}, strings.TrimPrefix(word[1:], "q")):
			s.isNew = operands == nil
		case subcommand != "branch" && !slices.Contains([]string{"-q", "--quiet", "-f", "--force", "--no-track", "--autostash"}, word):
			return branchSwitch{}
		}
	}
	switch {
	case subcommand == "branch", subcommand == "rebase" && len(operands) < 2:
		return branchSwitch{stays: true}
	case subcommand != "checkout" && subcommand != "switch", len(operands) == 0:
		return branchSwitch{}
	case len(operands) == 1:
		s.branch = operands[0]
	case s.isNew:
		s.branch, s.start = operands[0], operands[1]
	}
	return s
}

// branchAfter is the branch that the effects leave checked out. After a switch, only a new one is known.
func branchAfter(effects []effect.Effect, branch string) string {
	for _, e := range effects {
		if !e.Has("switch") {
			continue
		}
		if s := switchOf(e); s.isNew {
			branch = s.branch
		} else if !s.stays {
			branch = ""
		}
	}
	return branch
}

// checkedOutAt lists the branches that may be checked out when the push runs: a switch that it does
// not depend on may fail, or never run. One that cannot be told is a hole.
func (p *push) checkedOutAt(push effect.Effect, earlier []effect.Effect) []string {
	unknown, branches := []string{value.Name}, []string{p.Branch}
	for _, e := range earlier {
		if !e.Has("switch") {
			continue
		}
		s := switchOf(e)
		if !s.isNew && !slices.Contains(p.Refs, branchPrefix+s.branch) { // git makes it from a remote's branch
			if s.start = p.Default() + "/" + s.branch; !slices.Contains(p.Refs, "refs/remotes/"+s.start) {
				s.branch = ""
			}
		}
		switch {
		case s.stays:
			continue
		case s.branch == "" || e.Site.Dir != push.Site.Dir || e.Where != "" || e.Has("redirected"):
			return unknown
		case push.Site.Start < e.Site.Guards && push.Site.Start >= e.Site.End:
			branches = nil
		}
		if branches = append(branches, s.branch); s.isNew || s.start != "" {
			p.starts = append(p.starts, s.start)
		}
	}
	if slices.Contains(branches, "") {
		return unknown
	}
	return branches
}
