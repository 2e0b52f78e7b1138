package facts

import (
	"slices"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/value"
)

// describeRemote is for a push of one ref, which may be a tag.
func (p *push) describeRemote(facts *effect.Facts, earlier []effect.Effect) {
	target := p.targets[0]
	isBranch := slices.Contains(p.Refs, branchPrefix+target) || slices.Contains(p.Refs, "refs/remotes/"+p.remote+"/"+target) ||
		target == branchAfter(earlier, "")
	facts.OwnRemote = isBranch && p.Setting("remote."+p.remote+".url") != ""
	facts.UsualRemote, facts.Address = p.remote == p.Default(), p.PushURL(p.remote)
}

// PlaceRemote completes the facts about a push or an act on a forge. A remote is the workspace's own only for a command that runs there.
func PlaceRemote(places *place.Resolver, e effect.Effect, earlier []effect.Effect) {
	if e.Facts.OwnRemote {
		e.Facts.OwnRemote = places.Resolve(e.Site.Dir, value.Of("."), place.Reading).Place == place.Workspace
		e.Facts.CheckedOut = branchAfter(earlier, places.Branch(e.Site.Dir))
	}
}
