package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/paths"
)

// The traits that say what a write leaves in the file.
const (
	traitAppend = "append" // what was there, and more
	traitEdit   = "edit"   // much what was there
	traitFolder = "folder" // it makes a folder
)

// draft is what a call has put into a file so far.
type draft struct {
	// pieces keeps every write, since the shell's branches decide which one lasts.
	pieces   []value.Value
	replaced bool // nothing of the file on disk is left
	folder   bool
}

func (r *run) resolve(name value.Value, use place.Use) *place.Path {
	if length := len(r.cmd.Dir) + len(name.Text); !r.spend(r.cmd.Site, length) || length > 2*maxPathLength {
		name = value.Of(value.Unknown)
	}
	return r.places.Resolve(r.cmd.Dir, name, use)
}

func (r *run) reads(c *program.Clause) {
	folders := r.in.Select(c.To)
	for _, name := range r.in.Targets(c) {
		if name.Text == "-" {
			continue
		}
		for _, folder := range folders {
			name.Text = r.places.Join(paths.ExpandHome(folder.Text, r.home), name.Text)
		}
		r.addInput(name)
	}
}

// addInput adds a file to the command's input, or the files that a pattern or a listing stands for.
func (r *run) addInput(name value.Value) {
	for _, found := range r.open(name) {
		if found.opens() {
			r.comeUpon(found.file, r.contentOf(found.file))
		}
	}
}

// open adds a file to the command's input. Of the files that it only stands for, it returns those that may hold a secret.
func (r *run) open(name value.Value) (found []reached) {
	if !r.opened {
		r.input, r.opened = []value.Value{{Sources: value.Sources(r.input...)}}, true
	}
	content := r.readFile(name)
	if name.Glob {
		found = r.byPattern(name, r.resolve(name, place.Reading))
	}
	// The pattern has the labels of its matches, which now speak for themselves.
	if found != nil {
		content.Sources = nil
	}
	// find -name .env names its files as well as a path does.
	if name.Glob && !strings.ContainsAny(path.Base(name.Text), "*?[") {
		for _, f := range found {
			if f.opens() {
				r.input = append(r.input, r.contentOf(f.file))
			}
		}
		found = nil
	}
	found = append(found, r.listedIn(name)...)
	r.input = append(r.input, content)
	return found
}

// readFile returns a file's content as far as the call itself decides it.
// What is on disk stays a hole until [run.load] is asked for it.
func (r *run) readFile(name value.Value) value.Value {
	if content, ok := r.cmd.Content(name.Text); ok {
		return content
	}
	file := r.resolve(name, place.Reading)
	r.emit(Effect{Kind: "read", Path: file})
	return r.contentOf(file)
}

func (r *run) contentOf(file *place.Path) value.Value {
	if r.sources == nil {
		r.sources = map[string]*place.Path{}
	}
	r.sources[file.Resolved] = file
	stored := value.From(value.Source{Kind: value.File, Name: file.Resolved})
	switch written := r.written[file.Resolved]; {
	case written == nil || len(written.pieces) == 0 || r.where != "":
		return stored
	case written.replaced:
		return r.join(written.pieces, "\n")
	default:
		return r.join(append([]value.Value{r.load(stored)}, written.pieces...), "\n")
	}
}

func (r *run) writes(c *program.Clause) {
	names := r.in.Targets(c)
	if names == nil {
		return
	}
	content := r.derived()
	if c.Args != nil {
		content = value.Join(r.in.Select(c.Args), "")
	} else if c.As == "same" {
		content = r.same()
	}
	traits := r.in.Traits(c)
	for _, name := range names {
		if !slices.Contains([]string{"", "-", "/dev/stdout"}, name.Text) {
			r.writeFile(name, content, traits)
			r.spent = true
		}
	}
}

func (r *run) writeFile(name, content value.Value, traits []string) {
	if r.where == "" && !slices.Contains(traits, "move") && !slices.Contains(traits, traitSymbolic) && r.cmd.Send(name.Text, content) {
		return
	}
	use := place.Writing
	if slices.Contains(traits, traitSymbolic) {
		use = place.Unlinking
	}
	e := Effect{Kind: "write", Path: r.resolve(name, use), Traits: traits, Carries: r.origins(content)}
	e.Content = r.settingsChange(e, content)
	r.restores(e)
	r.emit(e)
	if r.where != "" {
		return
	}
	if folder, creates := r.places.FirstMissing(e.Path, e.Has(traitFolder)); creates && !slices.Contains(r.Footprint.Created, folder) {
		r.Footprint.Created = append(r.Footprint.Created, folder)
	}
	if r.written == nil {
		r.written = map[string]*draft{}
	}
	written := r.written[e.Path.Resolved]
	if written == nil {
		written = &draft{}
		r.written[e.Path.Resolved] = written
	}
	if e.Has(traitFolder) {
		written.folder = true
	} else if !e.Has(traitEdit) {
		written.pieces = append(written.pieces, content)
		written.replaced = written.replaced || !e.Has(traitAppend) || !e.Path.Exists
	}
}

func (r *run) affects(c *program.Clause) {
	e := Effect{Kind: c.Do, Traits: r.in.Traits(c), Name: value.Join(r.in.Select(c.To), " ").Text}
	for _, name := range r.in.Targets(c) {
		name.Glob = name.Glob || e.Has("globs") // the program expands patterns itself
		r.affect(e, name)
	}
}

// affect emits e for the path.
func (r *run) affect(e Effect, name value.Value) {
	if name.Text == "" {
		return
	}
	use := place.Unlinking
	if e.Kind == "permit" {
		use = place.Writing
	}
	if e.Has("everything") { // all of the repository, from whichever of its folders
		if top, ok := r.places.Repository(r.cmd.Dir); ok {
			name = value.Of(top)
		}
	}
	e.Path = r.resolve(name, use)
	if e.Kind == "delete" {
		r.delete(e)
		r.deleteMoved(e)
	} else {
		r.emit(e)
	}
}

func (r *run) delete(e Effect) {
	if e.Has("recursive") || e.Path.Contents || e.Path.Deep {
		r.places.Survey(r.ctx, e.Path)
	}
	r.emit(e)
}

// mentions is for words that may be paths, given to a program of which nothing is known.
func (r *run) mentions(c *program.Clause) {
	used := map[string]int{}
	for i := 1; r.chosen["using"] != nil && i < len(r.in.Args); i++ {
		if slices.ContainsFunc(r.chosen["using"], func(option value.Value) bool { return option.Text == r.in.Args[i-1].Text }) {
			used[r.in.Args[i].Text]++
		}
	}
	for _, name := range r.in.Targets(c) {
		if used[name.Text]--; used[name.Text] >= 0 {
			continue
		}
		if len(name.Text) > maxPathLength || strings.Contains(name.Text, "\n") {
			continue
		}
		if file := r.resolve(name, place.Reading); len(file.Labels) > 0 {
			r.emit(Effect{Kind: "mention", Path: file, Traits: r.in.Traits(c)})
		}
	}
}

// maxExpanded is how many of a pattern's matches are taken one by one.
const maxExpanded = 64

// expand puts the files that a pattern matches in its place, unless the call may have added to them.
func (r *run) expand(names []value.Value) []value.Value {
	var files []value.Value
	for _, name := range names {
		var matches []string
		if name.Glob && len(r.written) == 0 {
			matches, _ = r.places.Matches(r.resolve(name, place.Reading))
		}
		if len(matches) == 0 || len(matches) > maxExpanded {
			files = append(files, name)
			continue
		}
		for _, match := range matches {
			files = append(files, value.Of(match))
		}
	}
	return files
}
