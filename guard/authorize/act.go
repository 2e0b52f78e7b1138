package authorize

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/authorize/plain"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/memory"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/paths"
)

// act is a finding that the rules have marked as repeatable.
type act struct {
	plain.Act
	what   string // the act and its target, for the human
	scope  string // the same for every call that does this act on this target
	branch string // the one that it belongs to, if any
	page   string // the pull request or issue, if the call gives its number, as in github.com/acme/app#12

	entails []act // what a yes to it covers too

	once      bool // no leave for it lasts
	creates   bool // each call makes another, so a request does not last as a yes does
	unchecked bool // the words of a request cannot be checked against its target
}

// actOf returns the act of a finding, if it is repeatable and its target is known.
func actOf(c call.Call, f finding.Finding) (a act, ok bool) {
	if a.Act = (plain.Act{Kind: f.RepeatableAct(), Words: map[string][]string{}}); a.Kind == "" {
		return act{}, false
	}
	switch e := f.Effect; e.Kind {
	case "push":
		ok = a.push(e)
	case "tool":
		ok = a.tool(c, e)
	case "write":
		ok = a.write(c, e)
	default:
		ok = a.onForge(e)
	}
	a.scope, a.what = memory.Digest(a.what, a.scope), mask.Line(a.what, maxQuote)
	return a, ok
}

func (a *act) flag(name string, on bool) {
	if on {
		a.Words[name] = []string{plain.NoWord}
	}
}

func (a *act) push(e effect.Effect) bool {
	remote, facts := e.Identity["remote"], e.Facts
	a.branch, a.scope, a.once = e.Identity["branch"], facts.Address, facts.DefaultBranch
	a.what = "plain pushes to " + remote + " " + a.branch
	a.Words[plain.Branch], a.Words[plain.Remote], a.Words[plain.Argument] = []string{a.branch}, []string{remote}, []string{remote}
	a.Words[plain.Server], a.Words[plain.Draft] = forgeNames(facts.Address), []string{"draft"} // the push is the same for any pull request
	a.flag(plain.Here, a.branch == facts.CheckedOut)
	a.flag(plain.Usual, facts.UsualRemote)
	a.flag(plain.Feature, !facts.DefaultBranch)
	return true
}

func (a *act) onForge(e effect.Effect) bool {
	repository, number := e.Identity["forge"]+"/"+e.Identity["repository"], e.Identity["number"]
	page := repository + "#" + number
	a.Words[plain.Argument], a.Words[plain.Server] = e.Args, forgeNames(e.Identity["forge"])
	if slices.Contains(e.Args, "--draft") || strings.HasPrefix(e.Program, "gh ") && slices.Contains(e.Args, "-d") {
		a.Words[plain.Draft] = []string{"draft"}
	}
	a.flag(plain.Usual, slices.Contains([]string{"", "main", "master"}, optionValue(e.Args, "--base", "-B", "--target-branch")))
	if head := optionValue(e.Args, "--head", "-H", "--source-branch"); a.Kind == "open-pr" && head != "" && head != e.Facts.CheckedOut {
		return false
	}
	if number != "" {
		a.Words[plain.Number], a.page = []string{number}, page
	} else if a.Kind == "open-pr" || a.Kind == "edit-pr" || a.Kind == "reply" {
		if a.branch = e.Facts.CheckedOut; a.branch == "" {
			return false
		}
		page, a.Words[plain.Branch] = "the pull request of "+a.branch+" in "+repository, []string{a.branch}
	}
	a.what = map[string]string{
		"open-pr": "opening " + page, "edit-pr": "edits to " + page, "reply": "comments on " + page, "edit-reply": "edits to comments in " + repository,
		"open-issue": "new issues in " + repository, "edit-issue": "edits to " + page, "comment-issue": "comments on " + page,
	}[a.Kind]
	a.creates = a.Kind == "open-issue"
	// A thread's id does not tell where it is, so no request can be checked against it.
	resolving := act{Act: plain.Act{Kind: "resolve"}, what: "resolving review threads from " + repository, unchecked: true}
	if a.Kind == resolving.Kind {
		*a = resolving
	} else if a.Kind == "reply" && strings.HasPrefix(e.Name, "gh api pulls/") {
		resolving.scope = memory.Digest(resolving.what, "")
		a.entails = []act{resolving}
	}
	return !holdsSecret(strings.Join(e.Args, " "))
}

// forgeNames returns what people call the forge at an address.
func forgeNames(address string) []string {
	switch address = strings.ToLower(address); {
	case strings.Contains(address, "github"):
		return []string{"github", "gh"}
	case strings.Contains(address, "gitlab"):
		return []string{"gitlab"}
	}
	return nil
}

func optionValue(args []string, names ...string) (given string) {
	for i, arg := range args {
		if name, attached, ok := strings.Cut(arg, "="); ok && slices.Contains(names, name) {
			given = attached
		} else if i > 0 && slices.Contains(names, args[i-1]) {
			given = arg
		}
	}
	return given
}

func (a *act) tool(c call.Call, e effect.Effect) bool {
	i := slices.IndexFunc(c.Actions, func(action call.Action) bool {
		tool, ok := action.(call.Tool)
		return ok && tool.Server == e.Identity["server"] && tool.Name == e.Identity["tool"]
	})
	if i < 0 || len(c.Actions) > 1 {
		return false
	}
	tool := c.Actions[i].(call.Tool)
	a.what, a.creates = "calls of "+tool.FullName(), true
	a.Words[plain.Server] = strings.FieldsFunc(tool.Server, func(r rune) bool { return r == '-' || r == '_' })
	if strings.Contains(strings.ToLower(tool.Name), "jira") { // its server is Atlassian's
		a.Words[plain.Server] = append(a.Words[plain.Server], "jira")
	}
	for key, argument := range gjson.ParseBytes(tool.Arguments).ForEach {
		switch name := strings.ToLower(key.Str); {
		case slices.Contains([]string{"owner", "repo", "repository", "project_id"}, name):
			a.what, a.unchecked = a.what+" "+name+"="+argument.String(), true // whose repository that is, nothing tells
		case strings.HasSuffix(name, "id") || strings.HasSuffix(name, "key") || strings.HasSuffix(name, "number") || name == "issue" || name == "ticket":
			a.Words[plain.Number] = append(a.Words[plain.Number], argument.String())
		}
	}
	return !holdsSecret(string(tool.Arguments))
}

func (a *act) write(c call.Call, e effect.Effect) bool {
	file, home := e.Path.Resolved, filepath.ToSlash(c.Home)
	folder := path.Dir(file)
	if e.Has("folder") {
		folder = file
	}
	a.what = "new files and edits in " + folder
	for _, name := range []string{file, folder} {
		a.Words[plain.Path] = append(a.Words[plain.Path], name, strings.Replace(name, home+"/", "~/", 1))
	}
	return !value.HasHole(file) && !paths.Within(home, folder)
}

func holdsSecret(text string) bool { return mask.Secrets(text) != text }
