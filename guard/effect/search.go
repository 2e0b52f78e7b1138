package effect

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/leak"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/value"
)

// chooses keeps a setting for the search or listing that a later clause makes.
func (r *run) chooses(c *program.Clause) {
	if targets := r.in.Targets(c); targets != nil {
		if r.chosen == nil {
			r.chosen = map[string][]value.Value{}
		}
		r.chosen[c.As] = append(r.chosen[c.As], targets...)
	}
}

// known returns the chosen words. One that is not known leaves nothing out, or everything in.
func (r *run) known(setting, otherwise string) (words []string) {
	for _, word := range r.chosen[setting] {
		if word.Known() {
			words = append(words, word.Text)
		} else if otherwise != "" {
			words = append(words, otherwise)
		}
	}
	return words
}

// largest takes a count that cannot be read for a great one.
func (r *run) largest(setting string) (most int) {
	for _, word := range r.chosen[setting] {
		n, err := strconv.Atoi(word.Text)
		if err != nil || n > math.MaxInt16 {
			n = math.MaxInt16
		}
		most = max(most, n)
	}
	return most
}

func (r *run) selection(c *program.Clause) *selection {
	traits := program.Words(r.in.Traits(c))
	s := &selection{
		Reach: leak.Reach{
			Include: r.known("include", "*"), Exclude: r.known("exclude", ""), ExcludeFolders: r.known("exclude-folder", ""),
			Globs: r.known("glob", "*"), Depth: r.largest("depth"), SkipsHidden: traits.Has("visible") && !traits.Has("hidden"),
		},
		ignores: traits.Has("unignored") && !traits.Has("ignored") && r.chosen["ignored"] == nil, tracked: traits.Has("tracked") && !traits.Has("untracked"),
	}
	s.ownIgnores = traits.Has("visible") && s.ignores
	for _, name := range r.known("type", "*") {
		s.Types = append(s.Types, "*."+name)
	}
	words, operands := r.known("pathspec", "."), r.known("operand", ".")
	for _, word := range operands { // any other names a commit
		if strings.ContainsAny(word, "*?[:") || r.resolve(value.Of(word), place.Reading).Exists {
			words = append(words, word)
		}
	}
	if words != nil {
		s.pathspecs = r.pathspecs(words)
	}
	return s
}

func (r *run) pathspecs(words []string) leak.Pathspecs {
	dir := r.resolve(value.Of("."), place.Reading).Resolved
	top, _ := r.repositoryBy(dir)
	return leak.Pathspecs{Top: top, Dir: dir, Words: words}
}

// patterns are those of a search, with a hole for each that only running the call would tell.
func (r *run) patterns() []string {
	patterns := texts(r.chosen["pattern"])
	for _, name := range r.chosen["pattern-file"] {
		file := r.resolve(name, place.Reading)
		content, whole := r.asWritten(file.Resolved)
		if !whole || content == "" || r.where != "" {
			content = value.Unknown
		}
		patterns = append(patterns, strings.ReplaceAll(strings.TrimSuffix(content, "\n"), "\r", ""))
	}
	return patterns
}

func (r *run) search(c *program.Clause) *leak.Search {
	traits := program.Words(r.in.Traits(c))
	s := &leak.Search{
		Patterns: r.patterns(), IgnoreCase: traits.Has("any_case"), SmartCase: traits.Has("smart_case"), Words: traits.Has("words"),
		Inverted: traits.Has("inverted"), OnlyMatching: traits.Has("only_matching"), Multiline: traits.Has("multiline"),
		Binary: traits.Has("binary"), Before: r.largest("before"), After: r.largest("after"),
	}
	switch {
	case traits.Has("fixed"):
		s.Syntax = leak.Fixed
	case traits.Has("perl"):
	case traits.Has("extended"):
		s.Syntax = leak.Extended
	default:
		s.Syntax = leak.Basic
	}
	return s
}

// searches reads the targets, and tries the real patterns on the secrets among them.
func (r *run) searches(c *program.Clause) {
	if c.As == "differences" {
		r.compares(c)
		return
	}
	traits, names := program.Words(r.in.Traits(c)), r.in.Targets(c)
	implied := names == nil && traits.Has("recursive") && r.cmd.Stdin == nil
	if implied {
		names = []value.Value{value.Of(".")}
	}
	names = slices.DeleteFunc(slices.Clone(names), func(name value.Value) bool { return name.Text == "-" })
	s := r.search(c)
	if r.printed != nil { // it prints no lines
		for _, name := range names {
			r.readFile(name)
		}
		if traits.Has("names") {
			r.printNames(c, names, s, !traits.Has("inverted"))
		}
		return
	}
	var found []reached
	for _, name := range names {
		found = append(found, r.open(name)...)
		if traits.Has("recursive") {
			found = append(found, r.beneath(name, *r.selection(c), implied)...)
		}
	}
	if r.chosen["commit"] != nil {
		r.searchesCommits(r.selection(c))
	}
	r.addShown(found, s, !traits.Has("nameless"))
	r.narrow(func(text *leak.Text, source value.Source, positions []int) []int {
		if _, tried := remaining(source); !tried {
			return s.Shown(text, positions)
		}
		name := ""
		for _, step := range source.Through {
			if step[0] == stepNamed {
				name = step[1]
			}
		}
		return s.ShownAgain(text, positions, name)
	})
	// A pattern that is itself a secret is printed where it is found.
	for _, source := range value.Sources(r.chosen["pattern"]...) {
		if source.Kind == value.Variable {
			r.input = append(r.input, value.From(source))
		}
	}
	r.filtered = !s.OnlyMatching
	if found == nil && traits.Has("recursive") {
		r.readsChosenSecrets(names)
	}
}

// beneath lists the files of note in the folders that a name stands for.
func (r *run) beneath(name value.Value, s selection, implied bool) (found []reached) {
	target := r.resolve(name, place.Reading)
	if !name.Glob || !target.Pattern {
		given := strings.TrimSuffix(name.Text, "/") + "/"
		if s.Prefix = path.Clean(name.Text); implied {
			given = ""
		}
		return r.inTree(target, given, s)
	}
	matches, _ := r.places.Matches(target)
	for _, match := range matches {
		if r.places.IsFolder(match) && !anyNamed(s.ExcludeFolders, match) {
			s.Prefix = strings.TrimPrefix(match, r.cmd.Dir+"/")
			found = append(found, r.inTree(r.resolve(value.Of(match), place.Reading), s.Prefix+"/", s)...)
		}
	}
	return found
}

func anyNamed(names []string, file string) bool { return slices.Contains(names, path.Base(file)) }

// addShown adds the files to the input of which the search would print a secret.
func (r *run) addShown(found []reached, s *leak.Search, withNames bool) {
	for _, f := range found {
		content := r.contentOf(f.file)
		text := r.textOf(value.Source{Kind: value.File, Name: f.file.Resolved})
		if text == nil && r.written[f.file.Resolved] == nil {
			r.emit(Effect{Kind: "read", Path: f.file, Traits: []string{traitUnexamined}})
		}
		// A file that cannot be read is taken for a typical one of its sort.
		if text == nil && leak.IsSecret(f.file.Labels) {
			text = leak.Typical("")
		}
		if text == nil || s.Shown(text, text.Secrets()) == nil || !f.opens() {
			continue
		}
		if f.name != "" && withNames {
			content = content.Through(stepNamed, f.name)
		}
		r.comeUpon(f.file, content)
	}
}

func (r *run) comeUpon(file *place.Path, content value.Value) {
	if r.cameUpon == nil {
		r.cameUpon = map[string]bool{}
	}
	r.cameUpon[file.Resolved] = true
	r.input = append(r.input, content)
}

// readsChosenSecrets goes by the name alone where a search picks out files of secrets and none is found:
// by their whole name, as for a file that is missing, or in a folder that cannot be looked into.
func (r *run) readsChosenSecrets(names []value.Value) {
	for _, chosen := range slices.Concat(r.chosen["include"], r.chosen["glob"]) {
		if strings.HasPrefix(chosen.Text, "!") || strings.ContainsAny(path.Base(chosen.Text), "*?[{") && r.resolve(names[0], place.Reading).Folder {
			continue
		}
		pattern := value.Value{Text: names[0].Text + "/**/" + chosen.Text, Glob: true}
		if leak.IsSecret(r.resolve(pattern, place.Reading).Labels) {
			r.input = append(r.input, r.readFile(pattern))
		}
	}
}

// printNames lets a command that opens the files named get to those that the search would name.
func (r *run) printNames(c *program.Clause, names []value.Value, s *leak.Search, tries bool) {
	r.printListing(func() (files []reached) {
		for _, name := range names {
			found := r.byPattern(name, r.resolve(name, place.Reading))
			if slices.Contains(r.in.Traits(c), "recursive") {
				found = append(found, r.beneath(name, *r.selection(c), false)...)
			}
			for _, f := range found {
				r.contentOf(f.file)
				if text := r.textOf(value.Source{Kind: value.File, Name: f.file.Resolved}); text == nil || !tries || s.Finds(text) {
					files = append(files, reached{f.file, "", f.opens})
				}
			}
		}
		return files
	})
}

// searchWords is a host's own search as a command of ripgrep's, which is what they run.
func searchWords(search call.Search) (words []value.Value) {
	add := func(texts ...string) {
		for _, text := range texts {
			words = append(words, value.Of(text))
		}
	}
	if add("-e", search.Pattern, "-C", strconv.Itoa(search.Around), "-g", "!.git"); !search.SkipsHidden {
		add("--hidden")
	}
	if search.Multiline {
		add("--multiline")
	}
	if search.Type != "" {
		add("-t", search.Type)
	}
	// Claude Code takes a list.
	for glob := range strings.FieldsSeq(search.Glob) {
		if strings.Contains(glob, "{") {
			add("-g", glob)
			continue
		}
		for item := range strings.FieldsFuncSeq(glob, func(c rune) bool { return c == ',' }) {
			add("-g", item)
		}
	}
	add("--", cmp.Or(search.Path, "."))
	return words
}
