package lang

import (
	"cmp"
	"path"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// Temporary files are taken to lie here. Any scratch folder is judged alike.
const (
	temporaryFolder = "/tmp"
	temporaryFile   = temporaryFolder + "/" + value.Name
)

// pathFunction computes the standard functions that build paths or list folders.
func (e *evaluator) pathFunction(name string, args arguments) *object {
	first := args.at(0)
	switch name {
	case "pathlib.Path", "pathlib.PurePath", "pathlib.PosixPath", "Path":
		return joinPath(args.list, true).as(pathObject)
	case "path.resolve", "os.path.abspath", "os.path.realpath", "fs.realpath":
		if name != "path.resolve" {
			args.list = []*object{first}
		}
		return e.absolute(joinPath(args.list, true))
	case "os.path.join":
		return joinPath(args.list, true)
	case "path.join", "File.join":
		return joinPath(args.list, false)
	case "URL":
		if len(args.list) > 1 && !strings.Contains(args.at(1).Text, "://") {
			return joinPath([]*object{parentOf(args.at(1)), first}, true)
		}
		if len(args.list) > 1 && !strings.Contains(first.Text, "://") {
			return joinPath([]*object{args.at(1), first}, false)
		}
		return first
	case "os.path.normpath", "path.normalize":
		return first.as(plain)
	case "os.path.dirname", "path.dirname", "File.dirname", "dirname":
		return parentOf(first)
	case "os.path.basename", "path.basename", "File.basename", "basename":
		return pathMember(first, "name")
	case "os.path.expanduser", "os.path.expandvars", "File.expand_path":
		return e.expandHome(first)
	case "os.homedir", "Dir.home":
		return e.getenv(text("HOME"))
	case "pathlib.Path.home", "Path.home":
		return e.getenv(text("HOME")).each(asPath)
	case "os.getcwd", "process.cwd", "Deno.cwd", "Dir.pwd", "getcwd", "pathlib.Path.cwd", "Path.cwd":
		return e.absolute(text("")).each(asPath)
	case "tempfile.gettempdir", "os.tmpdir", "Dir.tmpdir", "sys_get_temp_dir":
		return text(temporaryFolder)
	case "tempfile.mkdtemp", "tempfile.mktemp", "tempfile.TemporaryDirectory", "tempfile.NamedTemporaryFile", "Deno.makeTempDir", "Dir.mktmpdir":
		return text(temporaryFile)
	case "tempfile.mkstemp":
		return e.list(unknown(), text(temporaryFile))
	case "fs.mkdtemp":
		return join([]*object{first, text(value.Name)}, "")
	case "glob.glob", "glob.iglob", "glob", "glob.sync", "fs.glob", "Dir.glob":
		if e.program.Language == "perl" {
			return e.expandHome(first).each(matches)
		}
		return e.some(matches(first))
	case "os.listdir", "fs.readdir":
		return e.some(matches(text(value.Name)))
	case "os.scandir":
		return e.pathMethod(cmp.Or(append(args.list, text("."))...), "iterdir", args)
	case "os.walk":
		names := e.some(matches(text("*")))
		return e.some(e.list(matches(joinPath([]*object{first, text("**")}, false)), names, names))
	}
	return nil
}

func (e *evaluator) pathMethod(o *object, name string, args arguments) *object {
	inside := func(parts ...*object) *object { return joinPath(append([]*object{o}, parts...), true).as(pathObject) }
	switch name {
	case "resolve", "absolute":
		return e.absolute(o).each(asPath)
	case "as_posix":
		return o
	case "expanduser":
		return e.expandHome(o).each(asPath)
	case "joinpath":
		return inside(args.list...)
	case "with_name":
		return joinPath([]*object{parentOf(o), args.at(0)}, true).as(pathObject)
	case "with_suffix":
		return join([]*object{{Value: o.With(strings.TrimSuffix(o.Text, path.Ext(o.Text)))}, args.at(0)}, "").as(pathObject)
	case "glob":
		return e.some(matches(inside(args.at(0))))
	case "rglob":
		return e.some(matches(inside(text("**"), args.at(0))))
	case "iterdir":
		return e.some(matches(inside(text(value.Name))))
	}
	return nil
}

func pathMember(o *object, name string) *object {
	switch name {
	case "parent":
		return parentOf(o).as(pathObject)
	case "path": // of what scandir gives
		return o.as(plain)
	case "parents":
		parents := make([]*object, 8)
		for i := range parents {
			o = parentOf(o).as(pathObject)
			parents[i] = o
		}
		return sequenceOf(false, parents...)
	case "name", "stem":
		if o.Known() && !o.Glob && name == "name" {
			return text(path.Base(o.Text))
		} else if IsEntry(o.Value) && name == "name" {
			return matches(text(value.Name))
		}
		return text(value.Name)
	}
	return unknown(o)
}

func matches(pattern *object) *object {
	o := *pattern
	o.Glob = true
	return &o
}

func asPath(o *object) *object { return o.as(pathObject) }

func pathOrUnknown(name string) *object { return text(cmp.Or(name, value.Unknown)) }

// absolute fixes a path, so that a later change of folder does not move it. One that starts with a hole may be absolute already.
func (e *evaluator) absolute(o *object) *object {
	if strings.HasPrefix(o.Text, value.Unknown) {
		return o.as(plain)
	}
	return e.get(&e.dir).each(func(dir *object) *object { return joinPath([]*object{text(e.program.Dir), dir, o}, true) })
}

func parentOf(o *object) *object {
	switch base := path.Base(o.Text); {
	case strings.Contains(base, value.Unknown):
		return unknown(o)
	case base == "." || base == "..":
		return o.with(o.Text + "/..")
	}
	return o.with(path.Dir(o.Text))
}

// joinPath joins parts with slashes. With restarts, an absolute part drops those before it.
func joinPath(parts []*object, restarts bool) *object {
	var kept []*object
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

func (e *evaluator) expandHome(o *object) *object {
	for _, home := range []string{"~", "$HOME", "${HOME}"} {
		if rest, found := strings.CutPrefix(o.Text, home); found && (rest == "" || rest[0] == '/') {
			return join([]*object{e.getenv(text("HOME")), {Value: o.With(rest)}}, "")
		}
	}
	return o.as(plain)
}
