package effect

import (
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/leak"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
)

var commitCount = lazyRegexp(`^-\d+$`)

// printsPatch is for git diff and its kin. Only if the output gets to the agent, or to a search, is git asked for the same patch.
func (r *run) printsPatch(c *program.Clause) {
	if r.where != "" || value.HasHole(r.cmd.Dir) || slices.Contains(r.in.Traits(c), "redirected") {
		return
	}
	top, ok := r.places.Repository(r.cmd.Dir)
	if !ok {
		return
	}
	switch c.As {
	case "blame":
		r.printsBlame(c)
		return
	case "show":
		if r.printsBlobs(); len(r.in.Operands) > 0 && !slices.ContainsFunc(r.in.Operands, isCommit) {
			return
		}
	}
	p := patchRequest{run: r, repository: git.Repository{Dir: r.cmd.Dir, Home: r.home}, top: top, command: c.As}
	if p.args, p.paths = r.patchWords(c); c.As == "staged" {
		p.command, p.args = "diff", append([]string{"--cached"}, p.args...)
	}
	name := strings.Join(slices.Concat([]string{r.name}, p.args, p.paths), " ")
	if r.texts[name] != nil && r.patches[name] != r.cmd.Dir {
		name += " in " + r.cmd.Dir
	}
	if p.earlier = r.changedEarlier(top, p.command, p.args, p.paths); p.earlier != nil {
		name += " after changes to " + strings.Join(p.earlier, ", ")
	}
	if p.stashed, p.unstashed = r.hasRun("git stash"), r.hasUnstashed(); p.stashed || p.unstashed {
		name += " after git stash"
	}
	r.input = append(r.input, value.From(value.Source{Kind: patch, Name: name}))
	if r.texts[name] != nil {
		return
	}
	if r.patches == nil {
		r.patches = map[string]string{}
	}
	r.patches[name] = r.cmd.Dir
	p.labels, p.wanted, p.place = r.places.Labels(), r.pathsOf(p.args, p.paths), r.resolve(value.Of(top), place.Reading)
	r.setText(name, p.read)
}

func (r *run) hasRun(program string) bool {
	return slices.ContainsFunc(r.Commands, func(c Command) bool { return c.Program == program })
}

func (r *run) hasUnstashed() bool { return r.hasRun("git stash pop") || r.hasRun("git stash apply") }

// patchRequest is a patch as a command asks for it.
type patchRequest struct {
	run         *run
	repository  git.Repository
	labels      *place.Labels
	place       *place.Path
	top         string
	command     string
	args, paths []string
	wanted      leak.Pathspecs

	earlier            []string // see [run.changedEarlier]
	stashed, unstashed bool     // by an earlier step
}

func (p patchRequest) read() *leak.Text {
	r := p.run
	printed, whole, hasSecretFiles := p.ask()
	files := p.earlier
	if !hasSecretFiles { // any that git tracks may be in it
		tracked, err := git.Repository{Dir: p.top, Home: r.home}.Tracked(r.ctx, p.labels.SecretPathspecs()...)
		for _, file := range tracked {
			if leak.IsReal(p.labels.OfRelative(file)) && p.wanted.Match(p.top+"/"+file) {
				files = append(slices.Clip(files), file)
			}
		}
		if err != nil || len(files) > maxPatches {
			return leak.Unknown("the patch")
		}
	}
	for _, file := range files { // git cannot tell which of its lines will be printed
		content, ok := p.repository.Blob(r.ctx, ":0:"+file, maxPatchBytes)
		if !ok {
			return leak.Unknown(file)
		}
		printed += asPatch(file, content)
	}
	if !whole {
		r.emit(Effect{Kind: "read", Path: p.place, Traits: []string{traitUnexamined}})
	}
	text := r.withoutTestKeys(leak.ReadPatch(printed, false, p.labels.OfRelative), p.top)
	if !whole || p.stashed || p.unstashed { // git was asked for more than the command prints
		text.Only(func(file string, _ int) bool { return p.wanted.Match(p.top + "/" + file) })
	}
	return text
}

func asPatch(file, content string) string {
	return "\ndiff --git a/" + file + " b/" + file + "\n@@ -1 +0,0 @@\n-" + strings.ReplaceAll(content, "\n", "\n-")
}

// ask returns what git prints, whether that is all, and whether it covers at least the files that are named like secrets.
func (p patchRequest) ask() (printed string, whole, hasSecretFiles bool) {
	r := p.run
	add := func(command string, args ...string) bool {
		more, whole := p.repository.Patch(r.ctx, command, args, maxPatchBytes)
		printed += "\n" + more
		return whole
	}
	secretFiles := append([]string{"--"}, p.labels.SecretPathspecs()...)
	switch r.patchesRead++; {
	case r.patchesRead > maxPatches:
		return "", false, false
	case p.stashed && (p.command == "stash" || slices.ContainsFunc(p.args, func(arg string) bool { return strings.HasPrefix(arg, "stash") })):
		whole = add("diff", "HEAD", "--")
		printed += p.untracked()
	case !value.HasHole(strings.Join(slices.Concat(p.args, p.paths), "")):
		whole = add(p.command, slices.Concat(p.args, p.paths)...)
		if p.unstashed && !p.stashed && p.command == "diff" {
			whole = add("stash") && whole
		}
		hasSecretFiles = whole || p.command != "stash" && add(p.command, append(slices.DeleteFunc(slices.Clone(p.args), r.isPath), secretFiles...)...)
	case p.command == "diff": // from any commit, it shows what is not committed
		add("diff", "HEAD", "--")
	default:
		hasSecretFiles = add("log", append([]string{"--all"}, secretFiles...)...)
	}
	return printed, whole, hasSecretFiles || whole
}

// untracked is the new files, if the patch of a stash is to show those.
func (p patchRequest) untracked() string {
	if !slices.Contains(p.args, "-u") && !slices.Contains(p.args, "--include-untracked") {
		return ""
	}
	s := p.run.stagingOf(p.top)
	p.run.ask(s)
	var all strings.Builder
	for _, change := range s.pending {
		if change.Untracked {
			content, _ := p.run.examine(p.top + "/" + change.Name)
			all.WriteString(asPatch(change.Name, content))
		}
	}
	return all.String()
}

func (r *run) isPath(word string) bool {
	return !strings.HasPrefix(word, "-") && !value.HasHole(word) && r.resolve(value.Of(word), place.Reading).Exists
}

// pathsOf picks the pathspecs from a command's words.
func (r *run) pathsOf(args, paths []string) leak.Pathspecs {
	words := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !r.isPath(arg) })
	for _, word := range paths[min(1, len(paths)):] {
		words = append(words, strings.NewReplacer(value.Unknown, "*", value.Name, "*").Replace(word))
	}
	return r.pathspecs(words)
}

// isCommit tells a word that may name one from "HEAD:file". A colon also starts a search, and may stand in a date.
func isCommit(word value.Value) bool {
	commit, file, found := strings.Cut(word.Text, ":")
	return !found || commit == "" && strings.HasPrefix(file, "/") || strings.Count(commit, "{") > strings.Count(commit, "}")
}

// changedEarlier lists the tracked secret files that earlier steps of the call bring into a patch.
func (r *run) changedEarlier(top, command string, args, paths []string) []string {
	s := r.stagingOf(top)
	inWorktree := slices.ContainsFunc(r.Effects, func(e Effect) bool {
		return (e.Kind == "write" || e.Kind == "delete" || e.Kind == "move") && e.Path != nil && (e.Path.Folder || leak.IsSecret(e.Path.Labels))
	})
	if command != "diff" && !s.commits || !inWorktree && len(s.removed)+len(s.settled) == 0 {
		return nil
	}
	specs, seesIndex := r.pathsOf(args, paths), command != "diff"
	for _, arg := range args {
		seesIndex = seesIndex || arg == "--cached" || arg == "--staged" || !strings.HasPrefix(arg, "-") && !r.isPath(arg)
	}
	tracked, _ := s.Tracked(r.ctx, r.places.Labels().SecretPathspecs()...)
	var changed []string
	for _, name := range tracked {
		file := top + "/" + name
		inIndex := s.settled[file] || slices.ContainsFunc(s.removed, func(p leak.Pathspecs) bool { return p.Match(file) })
		if specs.Match(file) && (inIndex && seesIndex || r.written[file] != nil || r.isDeleted(file)) {
			changed = append(changed, name)
		}
	}
	return changed
}

// patchWords keeps the operands, and only those options that the clause lists: any other might write a file or run a program.
func (r *run) patchWords(c *program.Clause) (args, paths []string) {
	for _, option := range c.Args {
		for _, given := range r.in.Select(program.Words{option}) {
			if given.Text != "" && strings.HasPrefix(option, "--") {
				given.Text = "=" + given.Text
			}
			args = append(args, option+given.Text)
		}
	}
	for _, word := range r.in.Args {
		if strings.HasPrefix(word.Text, "-") && len(word.Text) > 1 && word.Text[1] <= '9' && commitCount().MatchString(word.Text) {
			args = append(args, word.Text)
		}
	}
	after := r.in.Select(program.Words{"$after"})
	for _, operand := range r.in.Operands[:len(r.in.Operands)-len(after)] {
		if !strings.HasPrefix(operand.Text, "-") {
			args = append(args, operand.Text)
		}
	}
	if len(after) > 0 {
		paths = append([]string{"--"}, texts(after)...)
	}
	return args, paths
}
