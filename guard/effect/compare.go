package effect

import (
	"strings"

	"github.com/sayso-guard/sayso/guard/leak"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/value"
)

// compares is for diff of two folders, which shows the files that differ.
func (r *run) compares(c *program.Clause) {
	traits, names := program.Words(r.in.Traits(c)), r.in.Targets(c)
	if len(names) < 2 {
		return
	}
	names = names[len(names)-2:] // any before them are options' values
	excluded := r.known("exclude", "")
	s := selection{Reach: leak.Reach{Exclude: excluded, ExcludeFolders: excluded}}
	if !traits.Has("recursive") {
		s.Depth = 1
	}
	for i, name := range names {
		other := names[1-i]
		for _, f := range r.inTree(r.resolve(name, place.Reading), "", s) {
			twin := r.resolve(other.With(strings.TrimSuffix(other.Text, "/")+"/"+f.name), place.Reading)
			if f.opens() && (!other.Known() || (twin.Exists || traits.Has("one_sided")) && r.differ(f.file, twin)) {
				r.comeUponSecrets(f.file)
			}
		}
	}
}

func (r *run) differ(a, b *place.Path) bool {
	one, isWhole := r.asWritten(a.Resolved)
	other, isOtherWhole := r.asWritten(b.Resolved)
	return one != other || !isWhole || !isOtherWhole
}

// comeUponSecrets adds a file to the input unless it is known to hold none.
func (r *run) comeUponSecrets(file *place.Path) {
	content := r.contentOf(file)
	if text := r.textOf(value.Source{Kind: value.File, Name: file.Resolved}); text == nil || text.Secrets() != nil {
		r.comeUpon(file, content)
	}
}
