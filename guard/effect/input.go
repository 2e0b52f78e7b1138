package effect

import (
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/value"
)

// Input is the effect as Rego sees it; docs/policy.md lists the fields. Sets
// are objects, so that a rule can say input.traits.recursive, and what is
// empty or false is left out.
func (e Effect) Input() map[string]any {
	input := object{"kind": e.Kind, "program": e.Program, "name": value.Show(e.Name)}
	input.text("system", e.System)
	input.text("host", e.Host)
	input.text("where", e.Where)
	input.set("traits", e.Traits)
	if len(e.Identity) > 0 {
		identity := object{}
		for part, text := range e.Identity {
			identity.text(part, text)
		}
		input["identity"] = map[string]any(identity)
	}
	input.flag("unknown", value.HasHole(e.Name))
	if e.Path != nil {
		input["path"] = pathInput(e.Path)
		input["command"] = e.Site.Text
	} else {
		// A command can have thousands of paths, so only its other effects repeat its words.
		input["args"], input["words"] = list(e.Args), list(e.Words)
	}
	if len(e.Carries) > 0 {
		carries := make([]any, len(e.Carries))
		for i, origin := range e.Carries {
			carries[i] = originInput(origin)
		}
		input["carries"] = carries
	}
	if e.Content != nil {
		input["content"] = map[string]any{"before": e.Content.Before, "after": e.Content.After}
	}
	if e.Facts != nil {
		facts := object{}
		facts.flag("nothing_lost", e.Facts.NothingLost)
		facts.flag("refused", e.Facts.Refused != "")
		facts.flag("not_kept", e.Facts.NotKept)
		facts.flag("ignored", e.Facts.Ignored)
		facts.flag("default_branch", e.Facts.DefaultBranch)
		facts.flag("own_remote", e.Facts.OwnRemote)
		facts.flag("root_in_container", e.Facts.RootInContainer)
		facts.flag("holds_secret", e.Facts.Secret != "")
		facts.flag("unexamined", e.Facts.Unexamined)
		facts.text("loss", e.Facts.Loss)
		facts.text("branch", e.Identity["branch"])
		input["facts"] = map[string]any(facts)
	}
	return input
}

func pathInput(p *place.Path) map[string]any {
	input := object{"resolved": value.Show(p.Resolved), "place": p.Place}
	input.set("is", p.Labels)
	input.set("holds", p.Holds)
	input.flag("exists", p.Exists)
	input.flag("folder", p.Folder)
	input.flag("tracked", p.Tracked)
	input.flag("unignored", p.Unignored)
	input.flag("top", p.Top)
	input.flag("contents", p.Contents)
	input.flag("deep", p.Deep)
	input.flag("pattern", p.Pattern)
	input.flag("partial", p.Partial)
	input.flag("truncated", p.Truncated)
	return input
}

func originInput(origin Origin) map[string]any {
	through := make([]any, len(origin.Through))
	for i, step := range origin.Through {
		through[i] = list(step)
	}
	input := map[string]any{"kind": string(origin.Kind), "name": value.Show(origin.Name), "through": through}
	if origin.Kind == value.Variable && mask.NamesSecret(origin.Name) {
		input["names_secret"] = true
	}
	if origin.Path != nil {
		input["path"] = pathInput(origin.Path)
	}
	return input
}

func list(words []string) []any {
	items := make([]any, len(words))
	for i, word := range words {
		items[i] = value.Show(word)
	}
	return items
}

type object map[string]any

func (o object) text(key, text string) {
	if text != "" {
		o[key] = value.Show(text)
	}
}

func (o object) flag(key string, on bool) {
	if on {
		o[key] = true
	}
}

func (o object) set(key string, members []string) {
	if len(members) == 0 {
		return
	}
	set := make(map[string]any, len(members))
	for _, member := range members {
		set[member] = true
	}
	o[key] = set
}
