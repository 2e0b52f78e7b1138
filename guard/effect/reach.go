package effect

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/sayso-guard/sayso/guard/leak"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
)

// listing is the origin of files' names that a search printed. Only [run.addInput] follows it.
const listing value.SourceKind = "listing"

// selection is which files of a tree a command takes.
type selection struct {
	leak.Reach
	pathspecs  leak.Pathspecs
	names      string // a pattern for the path from the tree's top, if any
	anyCase    bool
	ignores    bool // it leaves out what git ignores
	ownIgnores bool // and what .ignore and .rgignore name
	tracked    bool
}

// MayOpen implements [place.Choice].
func (s *selection) MayOpen(file string) bool {
	if !s.Reach.MayOpen(file) || s.names == "" {
		return s.Reach.MayOpen(file)
	}
	names := s.names
	if s.anyCase {
		names, file = strings.ToLower(names), strings.ToLower(file)
	}
	return doublestar.MatchUnvalidated(names, file)
}

// reached is a file that may hold a secret, and that a command comes upon without naming it.
type reached struct {
	file  *place.Path
	name  string      // as a search prints it
	opens func() bool // the costlier tests, left until the file is known to matter
}

// lists notes by which rules the command chose the files that its output stands for.
func (r *run) lists(c *program.Clause) {
	switch c.As {
	case "by-name":
		r.listsByName(c)
	case "run":
		r.runsOnListed(c)
	default:
		for _, pattern := range r.printed {
			r.noteListed(pattern, r.selection(c))
		}
	}
}

// printListing makes the output stand for some files. The look for them waits until a command opens them.
func (r *run) printListing(files func() []reached) {
	if r.listings == nil {
		r.listings = map[string]func() []reached{}
	}
	key := strconv.Itoa(len(r.listings))
	r.listings[key] = files
	r.printed = []value.Value{value.From(value.Source{Kind: listing, Name: key})}
}

func (r *run) listedIn(output value.Value) (files []reached) {
	for _, source := range output.Sources {
		if source.Kind == listing {
			files = append(files, r.listings[source.Name]()...)
		}
	}
	return files
}

func (m *machine) noteListed(pattern value.Value, s *selection) {
	if m.listed == nil {
		m.listed = map[string]*selection{}
	}
	m.listed[pattern.Text] = s
}

// byPattern lists the files of note among a pattern's matches.
func (r *run) byPattern(name value.Value, pattern *place.Path) (found []reached) {
	if !name.Glob || pattern.Partial || r.where != "" {
		return nil
	}
	listed := r.listed[name.Text]
	folders, names, isDeep := strings.Cut(pattern.Resolved, "/**/")
	if !isDeep && listed == nil {
		if pattern.IsGuarded() || strings.ContainsAny(pattern.Resolved, `\`) {
			for _, match := range r.places.Expand(pattern.Resolved) {
				if file := r.resolve(value.Of(match), place.Reading); file.IsGuarded() && !file.Folder {
					found = append(found, reached{file, "", func() bool { return true }})
				}
			}
		}
		return found
	}
	s := selection{Reach: leak.Reach{SkipsHidden: !strings.HasPrefix(path.Base(names), ".")}} // as a shell has it
	if listed != nil {
		s = *listed
	}
	switch s.names = "**/" + names; {
	case !isDeep:
		folders, s.names, s.Depth = path.Dir(pattern.Resolved), path.Base(pattern.Resolved), 1
	case listed != nil && strings.HasSuffix(names, "/*"):
		s.names += "*"
	}
	for _, folder := range r.places.Expand(path.Clean(folders + "/")) {
		found = append(found, r.inTree(r.resolve(value.Of(folder), place.Reading), "", s)...)
	}
	return found
}

// inTree lists the files of note in a folder.
func (r *run) inTree(folder *place.Path, given string, s selection) (found []reached) {
	if !folder.Folder || r.where != "" {
		return nil
	}
	files, whole := r.places.FindGuarded(r.ctx, folder, &s)
	_, inRepository := r.places.Repository(folder.Resolved)
	if !whole && inRepository {
		files = r.withGitsFiles(files, folder, &s)
	}
	ignored := r.ignoredIn(folder.Resolved, s)
	for _, file := range files {
		opens := func() bool {
			return s.Opens(file.Relative, ignored) && s.pathspecs.Match(file.Written) && (!s.tracked || r.isTracked(file.Written))
		}
		if !file.Is("undo_store") {
			found = append(found, reached{file.Path, given + file.Relative, opens})
		} else if opens() {
			r.emit(Effect{Kind: "read", Path: file.Path})
		}
	}
	if whole {
		return found
	}
	r.emit(Effect{Kind: "read", Path: folder, Traits: []string{traitUnexamined}})
	name := "files in " + folder.Resolved + " that were not looked at"
	rest := leak.Typical("")
	switch {
	case !inRepository && slices.ContainsFunc(found, func(f reached) bool { return leak.IsReal(f.file.Labels) && f.opens() }):
		rest = leak.Unknown(name) // where it opens some, it opens more
	case s.tracked || !slices.ContainsFunc([]string{".env", "credentials.json", "secrets.yaml", "key.pem"}, s.MayOpen):
		return found
	}
	r.setText(name, func() *leak.Text { return rest })
	r.input = append(r.input, value.From(value.Source{Kind: unexamined, Name: name}))
	return found
}

// withGitsFiles adds those that lie past the limits of the look.
func (r *run) withGitsFiles(files []place.Guarded, folder *place.Path, s *selection) []place.Guarded {
	seen := map[string]bool{}
	for _, file := range files {
		seen[file.Relative] = true
	}
	names := git.Repository{Dir: folder.Resolved, Home: r.home}.Matching(r.ctx, !s.ignores && !s.tracked, r.places.Labels().SecretPathspecs())
	for _, name := range names {
		if seen[name] || strings.HasPrefix(name, "../") || !s.MayOpen(name) {
			continue
		}
		if file := r.resolve(value.Of(folder.Resolved+"/"+name), place.Reading); file.IsGuarded() && !file.Folder {
			files = append(files, place.Guarded{Path: file, Relative: name})
		}
	}
	return files
}

// isTracked takes git's silence for a yes.
func (r *run) isTracked(file string) bool {
	names, err := git.Repository{Dir: path.Dir(file), Home: r.home}.Tracked(r.ctx, ":(literal)"+path.Base(file))
	return len(names) > 0 || err != nil
}

// ignoredIn answers for paths from the folder, by the ignore files as the call will have left them.
func (r *run) ignoredIn(folder string, s selection) func(step string, isFolder bool) leak.Answer {
	parsed := map[string]leak.Rules{}
	ask := func(file, from, name string, isFolder bool) leak.Answer {
		if _, known := parsed[file]; !known {
			content, _ := r.asWritten(file)
			if content != "" && r.isDeleted(file) {
				content = ""
			}
			parsed[file] = leak.ParseRules(content)
		}
		return parsed[file].Match(strings.TrimPrefix(name, strings.TrimSuffix(from, "/")+"/"), isFolder)
	}
	return func(step string, isFolder bool) leak.Answer {
		name := path.Join(folder, step)
		top, inRepository := r.repositoryBy(path.Dir(name))
		var files []string
		if s.ownIgnores {
			files = []string{".rgignore", ".ignore"}
		}
		if s.ignores && inRepository {
			files = append(files, ".gitignore")
		}
		if !inRepository {
			top = folder
		}
		for _, file := range files {
			for at := name; len(at) > len(top); {
				at = path.Dir(at)
				if said := ask(path.Join(at, file), at, name, isFolder); said != leak.Unsaid {
					return said
				}
			}
		}
		for _, file := range []string{top + "/.git/info/exclude", r.home + "/.config/git/ignore"} {
			if s.ignores && inRepository && ask(file, top, name, isFolder) == leak.Yes {
				return leak.Yes
			}
		}
		return leak.Unsaid
	}
}

// repositoryBy is the worktree that holds a folder by now: one that the call has made, or else one on disk.
func (r *run) repositoryBy(folder string) (top string, ok bool) {
	top, ok = r.places.Repository(folder)
	for _, e := range r.Effects {
		if e.Has("repository") && e.Path != nil && e.Where == "" && strings.HasPrefix(folder+"/", e.Path.Resolved+"/") && (!ok || len(e.Path.Resolved) > len(top)) {
			top, ok = e.Path.Resolved, true
		}
	}
	return top, ok
}

// asWritten is what is known of a file's content once the call's earlier writes are done.
func (r *run) asWritten(name string) (content string, whole bool) {
	written := r.written[name]
	if written == nil || !written.replaced {
		content, whole = r.examine(name)
	}
	if written == nil {
		return content, whole
	}
	for _, piece := range written.pieces {
		if copied, isCopy := r.storedIn(piece); isCopy && copied != nil {
			piece.Text, _ = r.examine(copied.Resolved)
		}
		if content != "" && !strings.HasSuffix(content, "\n") {
			content += "\n"
		}
		content += piece.Text
	}
	return content, whole || written.replaced
}
