package effect

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/go-envparse"

	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/textfile"
)

// These are kept as variables that no code can name, so that they reach whatever a command's variables would.
const (
	loadedFiles = shell.ExportedFiles // the .env files of a command and its wrappers, a path a line
	loadFolder  = "load folder"       // where they are looked for, if not in the working folder
)

// docs/limits.md states these.
const (
	maxDotenvBytes   = 256 << 10
	maxVariableBytes = 4096
)

// loads notes which .env files the command takes variables from, without opening them.
func (r *run) loads(c *program.Clause) {
	names := r.in.Targets(c)
	// A container has the project's files only where its clause names their folder, and under paths of its own.
	contained := r.where == "container" && r.cmd.Env[loadFolder].Text != "" && c.As != "beside"
	if r.where != "" && !contained || names == nil {
		return
	}
	folder := cmp.Or(r.cmd.Env[loadFolder].Text, r.cmd.Dir)
	if c.As == "beside" {
		r.setVariable(loadFolder, path.Dir(r.places.Join(r.cmd.Dir, names[0].Text)))
		return
	}
	if beside := r.in.Select(c.To); beside != nil && !contained {
		folder = path.Dir(r.places.Join(folder, beside[0].Text))
	}
	files := []string{r.cmd.Env[loadedFiles].Text}
	for _, name := range names {
		if strings.Contains(name.Text, "{}") {
			environment := r.in.Identity()["environment"]
			if environment == "" {
				continue
			}
			name.Text = strings.ReplaceAll(name.Text, "{}", environment)
		}
		if file, found := r.findDotenv(folder, name.Text, c.As == "nearest"); found {
			if files = append(files, file+"\n"); c.As == "first" {
				break
			}
		}
	}
	r.setVariable(loadedFiles, strings.Join(files, ""))
}

func (r *run) setVariable(name, text string) {
	env := map[string]value.Value{}
	maps.Copy(env, r.cmd.Env)
	env[name] = value.Of(text)
	r.cmd.Env = env
}

// findDotenv takes a file whose path is not wholly known to be there.
func (r *run) findDotenv(folder, name string, climbs bool) (string, bool) {
	for ; ; folder = path.Dir(folder) {
		file := r.resolveHere(r.places.Join(folder, name))
		if file.Exists && !file.Folder || value.HasHole(file.Resolved) || r.written[file.Resolved] != nil {
			return file.Resolved, true
		}
		if !climbs || folder == path.Dir(folder) || r.resolveHere(path.Dir(folder)).Place != place.Workspace {
			return "", false
		}
	}
}

// resolveHere looks on this machine, also from within a container.
func (r *run) resolveHere(name string) *place.Path {
	inner := r.places
	defer func() { r.places = inner }()
	r.places = cmp.Or(r.outside, inner)
	return r.resolve(value.Of(name), place.Reading)
}

func (r *run) loaded() (files []*place.Path) {
	for name := range strings.Lines(r.cmd.Env[loadedFiles].Text) {
		files = append(files, r.resolveHere(strings.TrimSuffix(name, "\n")))
	}
	return files
}

// sourced lists the files of secrets whose variables the line may have taken in, the latest first: those that it
// has read and not shown, stored or sent. That covers source, export $(cat .env) and their many kin.
func (r *run) sourced() (files []*place.Path) {
	r.spend(r.cmd.Site, len(r.Effects))
	spent := map[string]bool{}
	for _, e := range slices.Backward(r.Effects) {
		switch {
		case e.Kind == "show" || e.Kind == "write" || e.Kind == "send":
			for _, origin := range e.Carries {
				spent[origin.Name] = true
			}
		case e.Kind != "read" || e.Where != "" || !e.Path.Is("secret") || e.Path.Folder || e.Path.Pattern:
		case spent[e.Path.Resolved]:
			delete(spent, e.Path.Resolved) // an earlier read is another matter
		case !slices.ContainsFunc(files, func(file *place.Path) bool { return file.Resolved == e.Path.Resolved }):
			files = append(files, e.Path)
		}
	}
	return files
}

// variables are those of some .env files. Their values are secrets: only a [database] is ever made of them.
type variables struct {
	written  map[string]string
	expanded map[string]string
	partial  bool // some of the files could not be read
}

// readDotenv reads files as they will be once the call's earlier writes are done. Earlier files win.
func (r *run) readDotenv(files []*place.Path) *variables {
	v := &variables{written: map[string]string{}, expanded: map[string]string{}}
	for _, file := range slices.Backward(files) {
		if edited := r.written[file.Resolved]; edited != nil && len(edited.pieces) == 0 {
			v.partial = true
			continue
		}
		content := r.contentOf(file)
		unread := 0
		for line := range strings.Lines(content.Text) {
			if strings.TrimSpace(line) == value.Unknown {
				unread++
			}
		}
		for _, source := range content.Sources {
			if source.Kind != value.File || source.Through != nil || value.HasHole(source.Name) {
				continue
			}
			text, err := textfile.Read(source.Name, maxDotenvBytes)
			if (err == nil || errors.Is(err, fs.ErrNotExist)) && r.spend(r.cmd.Site, len(text)) {
				v.parse(text)
				unread--
			}
		}
		v.parse(content.Text)
		v.partial = v.partial || unread > 0
	}
	return v
}

// parse goes line by line, so that one which the parser refuses, as those of a key's body, hides no other.
func (v *variables) parse(text string) {
	for line := range strings.Lines(text) {
		// Only after a space is # sure to start a comment. Elsewhere it is likely part of a password.
		line = hashInWord().ReplaceAllString(line, "$1%23")
		parsed, err := envparse.Parse(strings.NewReader(line))
		if name, _, assigns := strings.Cut(line, "="); err != nil && assigns {
			v.written[strings.TrimSpace(strings.TrimPrefix(name, "export "))] = value.Unknown
		}
		maps.Copy(v.written, parsed)
	}
}

var hashInWord = lazyRegexp(`([^\s"'])#+`)

// get expands $NAME, ${NAME} and ${NAME:-default}. The variables in env outrank those of the files.
func (v *variables) get(name string, env map[string]value.Value) (text string, found bool) {
	if given, ok := env[name]; ok {
		return given.Text, true
	}
	if text, found = v.expanded[name]; found {
		return text, true
	}
	if text, found = v.written[name]; !found {
		return value.Unknown, false
	}
	v.expanded[name] = value.Unknown // for a variable that refers to itself
	size := len(text)
	text = os.Expand(text, func(reference string) string {
		inner, fallback, hasFallback := strings.Cut(reference, ":-")
		text, found := v.get(inner, env)
		if !found && hasFallback {
			text = fallback
		}
		if size += len(text); size > maxVariableBytes {
			return value.Unknown
		}
		return text
	})
	v.expanded[name] = text
	return text, true
}

// beneath returns the files' variables with those of env on top.
func (v *variables) beneath(env map[string]value.Value) map[string]value.Value {
	if len(v.written) == 0 {
		return env
	}
	own := map[string]value.Value{}
	for name := range v.written {
		text, _ := v.get(name, env)
		own[name] = value.Of(text)
	}
	return merged(own, env)
}

// fill puts the files' variables, and the inherited ones, into the holes of a word that refers to them.
func (v *variables) fill(word value.Value, inherited map[string]value.Value) value.Value {
	pieces := strings.Split(word.Text, value.Unknown)
	if len(word.Sources) == 0 || len(pieces) != len(word.Sources)+1 {
		return word
	}
	for i, source := range word.Sources {
		text, _ := v.get(variableIn(source), inherited)
		pieces[i] += text
	}
	return word.With(strings.Join(pieces, ""))
}

// variableIn names the variable that a hole stands for: $NAME, or $(grep ^NAME= .env | cut -d= -f2-).
func variableIn(source value.Source) string {
	if source.Kind == value.Variable {
		return source.Name
	}
	for _, step := range source.Through {
		if len(step) == 2 && step[0] == "match" {
			return strings.Trim(step[1], "^=")
		}
	}
	return ""
}
