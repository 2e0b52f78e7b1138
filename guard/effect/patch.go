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
	args, paths := r.patchWords(c)
	repository, name := git.Repository{Dir: r.cmd.Dir, Home: r.home}, strings.Join(slices.Concat([]string{r.name}, args, paths), " ")
	if r.texts[name] != nil && r.patches[name] != r.cmd.Dir {
		name += " in " + r.cmd.Dir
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
			printed, whole = repository.Patch(r.ctx, c.As, slices.Concat(args, paths), maxPatchBytes)
			if !whole && paths == nil { // the files that matter most may still fit
				secret, _ := repository.Patch(r.ctx, c.As, slices.Concat(args, []string{"--"}, places.Labels().SecretPathspecs()), maxPatchBytes)
				printed += "\n" + secret
			}
		}
		if !whole {
			r.emit(Effect{Kind: "read", Path: places.Resolve("", value.Of(top), place.Reading), Traits: []string{traitUnexamined}})
		}
		return leak.ReadPatch(printed, false, places.Labels().OfRelative)
	})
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
