package lang

import (
	"path"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// Temporary files are taken to lie here. Any scratch folder is judged alike.
const temporaryFolder = "/tmp"

// pathFunction computes the standard functions that build paths or list folders.
func (w *walker) pathFunction(name string, args arguments) (object, bool) {
	first := args.at(0)
	switch name {
	case "pathlib.Path", "pathlib.PurePath", "pathlib.PosixPath", "Path":
		return joinPath(args.list, true).as(pathObject), true
	case "os.path.join", "path.resolve":
		return joinPath(args.list, true), true
	case "path.join", "File.join":
		return joinPath(args.list, false), true
	case "URL":
		if len(args.list) > 1 && !strings.Contains(args.at(1).Text, "://") {
			return joinPath([]object{parentOf(args.at(1)), first}, true), true
		}
		if len(args.list) > 1 && !strings.Contains(first.Text, "://") {
			return joinPath([]object{args.at(1), first}, false), true
		}
		return first, true
	case "os.path.abspath", "os.path.realpath", "os.path.normpath", "path.normalize", "fs.realpath":
		return first.as(plainObject), true
	case "os.path.dirname", "path.dirname", "File.dirname", "dirname":
		return parentOf(first), true
	case "os.path.basename", "path.basename", "File.basename", "basename":
		return pathMember(first, "name"), true
	case "os.path.expanduser", "os.path.expandvars", "File.expand_path":
		return w.expandHome(first), true
	case "os.homedir", "Dir.home":
		return w.getenv(text("HOME")), true
	case "pathlib.Path.home", "Path.home":
		return w.getenv(text("HOME")).as(pathObject), true
	case "os.getcwd", "process.cwd", "Deno.cwd", "Dir.pwd", "getcwd", "pathlib.Path.cwd", "Path.cwd":
		return w.dir.each(func(dir object) object {
			return joinPath([]object{w.getenv(text("PWD")), dir}, true).as(pathObject)
		}), true
	case "os.chdir", "process.chdir", "Deno.chdir", "Dir.chdir", "chdir":
		w.dir = w.dir.each(func(dir object) object { return text(joinPath([]object{dir, first}, true).Text) })
		return unknown(), true
	case "tempfile.gettempdir", "os.tmpdir", "Dir.tmpdir", "sys_get_temp_dir":
		return text(temporaryFolder), true
	case "tempfile.mkdtemp", "tempfile.mktemp", "tempfile.TemporaryDirectory", "tempfile.NamedTemporaryFile", "Deno.makeTempDir", "Dir.mktmpdir":
		made := text(temporaryFolder + "/" + value.Name)
		made.fields = map[string]object{"name": made}
		return made, true
	case "tempfile.mkstemp":
		return listOf(unknown(), text(temporaryFolder+"/"+value.Name)), true
	case "fs.mkdtemp":
		return join([]object{first, text(value.Name)}, ""), true
	case "glob.glob", "glob.iglob", "glob", "glob.sync", "fs.glob", "Dir.glob":
		if w.perl {
			return matches(w.expandHome(first)), true
		}
		return listOf(matches(first)), true
	case "os.listdir", "fs.readdir":
		return listOf(text(value.Name)), true
	case "os.walk":
		names := listOf(matches(text("*")))
		return listOf(listOf(matches(joinPath([]object{first, text("**")}, false)), names, names)), true
	}
	return object{}, false
}

func (w *walker) pathMethod(o object, name string, args arguments) (object, bool) {
	inside := func(parts ...object) object { return joinPath(append([]object{o}, parts...), true).as(pathObject) }
	switch name {
	case "resolve", "absolute", "as_posix":
		return o, true
	case "expanduser":
		return w.expandHome(o).as(pathObject), true
	case "joinpath":
		return inside(args.list...), true
	case "with_name":
		return joinPath([]object{parentOf(o), args.at(0)}, true).as(pathObject), true
	case "with_suffix":
		return join([]object{{Value: o.With(strings.TrimSuffix(o.Text, path.Ext(o.Text)))}, args.at(0)}, "").as(pathObject), true
	case "glob":
		return listOf(matches(inside(args.at(0)))), true
	case "rglob":
		return listOf(matches(inside(text("**"), args.at(0)))), true
	case "iterdir":
		return listOf(inside(text(value.Name))), true
	}
	return object{}, false
}

func pathMember(o object, name string) object {
	switch name {
	case "parent":
		return parentOf(o).as(pathObject)
	case "parents":
		parents := make([]object, 8)
		for i := range parents {
			o = parentOf(o).as(pathObject)
			parents[i] = o
		}
		return listOf(parents...)
	case "name", "stem":
		if o.Known() && !o.Glob && name == "name" {
			return text(path.Base(o.Text))
		}
		return text(value.Name)
	}
	return unknown(o)
}

func matches(pattern object) object {
	pattern.Glob = true
	return pattern
}

// narrow assumes that a loop variable over a folder's files matches the pattern that it is
// tested against, since loops that delete nearly always test what they delete.
func (w *walker) narrow(at int, pattern object) {
	name := w.tokens[at].text
	if o := w.variable(name); o.Glob && o.Text == "*" && pattern.Known() && !w.tokens[max(at-1, 0)].is("not") {
		w.assign(name, matches(pattern))
	}
}

func parentOf(o object) object {
	switch base := path.Base(o.Text); {
	case strings.Contains(base, value.Unknown):
		return unknown(o)
	case base == "." || base == "..":
		return object{Value: o.With(o.Text + "/..")}
	}
	return object{Value: o.With(path.Dir(o.Text))}
}

// joinPath joins parts with slashes. With restarts, an absolute part drops those before it.
func joinPath(parts []object, restarts bool) object {
	var kept []object
	for _, part := range parts {
		if restarts && strings.HasPrefix(part.Text, "/") {
			kept = nil
		}
		if part.Text != "" {
			kept = append(kept, part)
		}
	}
	if kept == nil {
		return text(".")
	}
	return join(kept, "/")
}

func (w *walker) expandHome(o object) object {
	for _, home := range []string{"~", "$HOME", "${HOME}"} {
		if rest, found := strings.CutPrefix(o.Text, home); found && (rest == "" || rest[0] == '/') {
			return join([]object{w.getenv(text("HOME")), {Value: o.With(rest)}}, "")
		}
	}
	return o.as(plainObject)
}
