package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/leak"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/value"
)

// listsByName is for fd, which prints the files beneath its targets whose names match.
func (r *run) listsByName(c *program.Clause) {
	folders := r.in.Targets(c)
	if folders == nil {
		return
	}
	r.printListing(func() (files []reached) {
		s := r.selection(c)
		s.Include, s.Types = append(s.Include, s.Types...), nil // unlike ripgrep's, its types bring in no hidden file
		search := leak.Search{Patterns: r.known("pattern", ".*"), SmartCase: true}
		for _, folder := range folders {
			files = append(files, r.beneath(folder, *s, false)...)
		}
		return slices.DeleteFunc(files, func(f reached) bool {
			return !search.Finds(leak.Read("", path.Base(f.name), nil))
		})
	})
}

// runsOnListed is for fd -x. What the command does to ordinary files is for other clauses: here it gets those that may be secrets.
func (r *run) runsOnListed(c *program.Clause) {
	words := r.in.Nested(c)
	if len(words) < 2 {
		return
	}
	own := slices.Concat([]value.Value{value.Of(r.name)}, r.in.Args[:len(r.in.Args)-len(words)])
	if option := words[0].Text; len(option) > len("-x") && option[1] != '-' {
		own = append(own, value.Of(option[:len(option)-1]))
	}
	words = words[1:]
	if end := slices.Index(texts(words), ";"); end >= 0 {
		own, words = append(own, words[end+1:]...), words[:end]
	}
	if !slices.ContainsFunc(words, func(word value.Value) bool { return strings.Contains(word.Text, "{}") }) {
		words = append(slices.Clip(words), value.Of("{}"))
	}
	r.nested(c, func() value.Value {
		outputs := []value.Value{value.From()}
		outer := r.handedOn
		defer func() { r.handedOn = outer }()
		for _, f := range r.listedIn(r.exec(own)) {
			if r.handedOn = map[string]bool{f.file.Resolved: true}; f.opens() {
				outputs = append(outputs, r.exec(r.substitute(words, "{}", value.Of(f.file.Resolved))))
			}
		}
		return r.join(outputs, "\n")
	})
}
