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
	command := c.As
	args, paths := r.patchWords(c)
	if command == "show" && len(r.in.Operands) > 0 && !slices.ContainsFunc(r.in.Operands, isCommit) {
		return
	}
	if command == "staged" {
		command, args = "diff", append([]string{"--cached"}, args...)
	}
	repository, name := git.Repository{Dir: r.cmd.Dir, Home: r.home}, strings.Join(slices.Concat([]string{r.name}, args, paths), " ")
	if r.texts[name] != nil && r.patches[name] != r.cmd.Dir {
		name += " in " + r.cmd.Dir
	}
	earlier := r.changedEarlier(top, command, args, paths)
	if earlier != nil {
		name += " after changes to " + strings.Join(earlier, ", ")
	}
	r.input = append(r.input, value.From(value.Source{Kind: patch, Name: name}))
	if r.texts[name] != nil {
		return
	}
	if r.patches == nil {
		r.patches = map[string]string{}
	}
	r.patches[name] = r.cmd.Dir
	places := r.places
	r.setText(name, func() *leak.Text {
		printed, whole := "", false
		if r.patchesRead++; r.patchesRead <= maxPatches && !value.HasHole(name) {
			printed, whole = repository.Patch(r.ctx, command, slices.Concat(args, paths), maxPatchBytes)
			if !whole && paths == nil { // the files that matter most may still fit
				secret, _ := repository.Patch(r.ctx, command, slices.Concat(args, []string{"--"}, places.Labels().SecretPathspecs()), maxPatchBytes)
				printed += "\n" + secret
			}
		}
		for _, file := range earlier { // git cannot tell yet which of its lines will be printed
			content, err := repository.Run(r.ctx, "cat-file", "blob", ":0:"+file)
			whole = whole && err == nil
			printed += "\ndiff --git a/" + file + " b/" + file + "\n@@ -1 +0,0 @@\n-" + strings.ReplaceAll(content, "\n", "\n-")
		}
		if !whole {
			r.emit(Effect{Kind: "read", Path: places.Resolve("", value.Of(top), place.Reading), Traits: []string{traitUnexamined}})
		}
		return leak.ReadPatch(printed, false, places.Labels().OfRelative)
	})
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
	specs, seesIndex := r.pathspecs(slices.Clone(paths[min(1, len(paths)):])), command != "diff"
	for _, arg := range args {
		switch {
		case strings.HasPrefix(arg, "-"):
			seesIndex = seesIndex || arg == "--cached" || arg == "--staged"
		case r.resolve(value.Of(arg), place.Reading).Exists:
			specs.Words = append(specs.Words, arg)
		case strings.Contains(arg, ":"): // one file of a commit, which no step has changed
			return nil
		default:
			seesIndex = true
		}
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
