package facts

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
)

const (
	branchPrefix = "refs/heads/"
	allBranches  = "all branches"
)

// push follows git-push(1) from a command's words and the settings to the refs that it would update.
type push struct {
	git.Remotes
	remote   string
	switched bool     // an earlier part of the call may change the branch, or a branch's upstream
	starts   []string // where the branches start that it makes; empty for HEAD

	targets []string // branches by their short names; one that cannot be told has a hole
	sources []string // what is pushed, as git log takes it
	traits  []string
}

// destination works out where a push goes and whether it forces, which most pushes leave
// unsaid. It also names the effect after it, so that every spelling has the same target.
func (g Gatherer) destination(ctx context.Context, repository git.Repository, e effect.Effect, earlier []effect.Effect) effect.Effect {
	if e.Program != "git push" {
		return e
	}
	var given []string
	if e.Name != e.Program {
		given = strings.Fields(e.Name)
	}
	known, err := repository.Remotes(ctx, givenSettings(e.Args))
	if err != nil {
		return e
	}
	p := push{Remotes: known, switched: anyHas(earlier, "switch")}
	separator := p.followEach(e, given, p.checkedOutAt(e, earlier))

	e.Traits = slices.Concat(e.Traits, p.traits)
	e.Facts = &effect.Facts{DefaultBranch: slices.ContainsFunc(p.targets, p.isDefault)}
	if p.targets == nil { // git will push nothing
		return e
	}
	g.secretsOf(ctx, repository, &p, earlier, e.Facts)
	e.Name, e.Identity = p.remote+" "+strings.Join(p.targets, separator), nil
	// A pattern for one branch must not match a list of them.
	if !value.HasHole(e.Name) && !anyHas(earlier, "reroutes") && len(p.targets) == 1 && !strings.Contains(p.targets[0], " ") {
		e.Identity = effect.Identity{"remote": p.remote, "branch": p.targets[0]}
		p.describeRemote(e.Facts, earlier)
	}
	if url := p.PushURL(p.remote); strings.Contains(url, ":") && effect.HostOf(url) != "localhost" { // else a folder
		e.Host = effect.HostOf(url)
	}
	return e
}

// followEach follows the push from each branch that may be checked out. It returns what to put between the targets.
func (p *push) followEach(e effect.Effect, given, branches []string) (separator string) {
	separator = " or "
	for i, branch := range branches {
		p.Branch = branch
		remote, refspecs := cmp.Or(e.Identity["remote"], p.Setting("branch."+branch+".pushremote"), p.Setting("remote.pushdefault"), p.upstreamRemote()), given
		if len(given) > 0 {
			remote, refspecs = given[0], given[1:]
		}
		if i > 0 && remote != p.remote {
			remote = value.Name
		}
		p.remote = remote
		if p.follow(e, refspecs); i == 0 && len(p.targets) > 1 {
			separator = ", "
		}
	}
	for _, start := range p.starts { // git does not have the new branch yet
		p.addSource(cmp.Or(start, head))
	}
	return separator
}

// givenSettings returns the values of git's own -c.
func givenSettings(args []string) (settings []string) {
	for i := 1; i < len(args); i++ {
		if args[i-1] == "-c" {
			settings = append(settings, args[i])
		}
	}
	return settings
}

func (p *push) upstreamRemote() string {
	for _, start := range p.starts {
		if remote, _, _ := strings.Cut(start, "/"); slices.Contains(p.Names(), remote) {
			return remote
		}
	}
	return cmp.Or(p.Setting("branch."+p.Branch+".remote"), p.Default())
}

func (p *push) isDefault(branch string) bool {
	head := p.Heads[p.remote]
	return branch == head || branch == allBranches || head == "" && (branch == "main" || branch == "master")
}

func (p *push) follow(e effect.Effect, refspecs []string) {
	for i := 0; i < len(refspecs); i++ {
		switch spec := refspecs[i]; {
		case spec == "tag" && i+1 < len(refspecs):
			i++
			p.add("refs/tags/" + refspecs[i])
			p.addSource("refs/tags/" + refspecs[i])
		case e.Has("delete") && !strings.ContainsAny(spec, ":*") && slices.ContainsFunc(e.Args, isDeleteOption):
			p.add(spec)
		default:
			p.refspec(p.completed(spec))
		}
	}
	configured := p.Settings("remote." + p.remote + ".push")
	switch {
	case e.Has("tags"):
		p.add("all tags")
		p.addSource("refs/tags/*")
	case len(refspecs) > 0:
	case p.IsOn("remote." + p.remote + ".mirror"):
		p.traits = append(p.traits, "force", "many")
		p.add(allBranches)
		p.addSource(branchPrefix + "*")
	case e.Has("many"):
		p.add(allBranches)
		p.addSource(branchPrefix + "*")
	case configured != nil:
		for _, spec := range configured {
			p.refspec(spec)
		}
	case p.mode() == "matching":
		p.refspec(":")
	case p.mode() != "nothing":
		p.refspec(p.Branch + ":" + p.upstreamOf(p.Branch))
	}
}

func isDeleteOption(word string) bool { return word == "-d" || strings.HasPrefix(word, "--de") }

func (p *push) mode() string { return p.Setting("push.default") }

// upstreamOf is where push.default sends a branch.
func (p *push) upstreamOf(branch string) string {
	switch {
	case p.mode() != "upstream" && p.mode() != "tracking":
		return branch
	case p.switched:
		return value.Name
	}
	return cmp.Or(p.Setting("branch."+branch+".merge"), branch)
}

// completed gives a branch that is named alone the destination, and the force, that the settings hold for it.
func (p *push) completed(spec string) string {
	source := strings.TrimPrefix(spec, "+")
	if strings.ContainsAny(source, ":*") || source == "HEAD" || source == "@" {
		return spec
	}
	branch := shortBranch(source)
	if !p.switched && !slices.Contains(p.Refs, branchPrefix+branch) { // a tag, say
		return spec
	}
	for _, configured := range p.Settings("remote." + p.remote + ".push") {
		plain, forced := strings.CutPrefix(configured, "+")
		from, to, _ := strings.Cut(plain, ":")
		if target, ok := mapRef(from, to, branchPrefix+branch); ok && to != "" {
			if forced {
				spec = "+" + source
			}
			return spec + ":" + target
		}
	}
	return spec + ":" + p.upstreamOf(branch)
}

func shortBranch(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, branchPrefix), "heads/")
}

// mapRef applies one side of a refspec, which may hold a star, to a ref's full name.
func mapRef(from, to, ref string) (string, bool) {
	prefix, suffix, isPattern := strings.Cut(from, "*")
	if !isPattern {
		return to, ref == from
	}
	rest, starts := strings.CutPrefix(ref, prefix)
	middle, ends := strings.CutSuffix(rest, suffix)
	return strings.Replace(to, "*", middle, 1), starts && ends
}

func (p *push) refspec(spec string) {
	spec, forced := strings.CutPrefix(spec, "+")
	if forced {
		p.traits = append(p.traits, "force")
	}
	from, to, _ := strings.Cut(spec, ":")
	if from != "" && from[0] != '^' {
		p.addSource(from)
	}
	switch {
	case strings.HasPrefix(spec, "^"): // it only leaves refs out
	case spec == ":": // the branches that the remote has too
		for _, ref := range p.Refs {
			if branch, ok := strings.CutPrefix(ref, branchPrefix); ok && slices.Contains(p.Refs, "refs/remotes/"+p.remote+"/"+branch) {
				p.add(branch)
				p.addSource(ref)
			}
		}
	case from == "":
		p.traits = append(p.traits, "delete")
		p.add(to)
	case strings.Contains(from, "*") && strings.Contains(to+from, branchPrefix) && !p.switched:
		for _, ref := range p.Refs {
			if target, ok := mapRef(from, cmp.Or(to, from), ref); ok {
				p.add(target)
			}
		}
	case to == "" && (from == "HEAD" || from == "@"):
		p.add(p.Branch)
	default:
		p.add(cmp.Or(to, from))
	}
}

func (p *push) add(ref string) {
	name := shortBranch(ref)
	if name == "*" || name == "refs/*" {
		name = allBranches
	}
	if at, found := slices.BinarySearch(p.targets, name); !found {
		p.targets = slices.Insert(p.targets, at, name)
	}
	if len(p.targets) == 2 {
		p.traits = append(p.traits, "many")
	}
}
