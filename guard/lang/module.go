package lang

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/sayso-guard/sayso/guard/lang/tree"
	"github.com/sayso-guard/sayso/guard/value"
)

// Past these, a module is like any library: its calls are reported by name.
const (
	maxModules     = 100
	maxModuleBytes = 256 << 10
)

// A file is the given code, or a module of the project.
type file struct {
	path     string
	imported bool
	scope    *object
	starred  []string // the libraries of "from module import *"
}

// trees holds the files that were parsed last, by their language and content.
var trees = sync.OnceValue(func() *lru.Cache[[2]string, *tree.Node] {
	cache, _ := lru.New[[2]string, *tree.Node](2 * maxModules) // it fails only for a size below 1
	return cache
})

func parse(language, code string) (*tree.Node, error) {
	key := [2]string{language, code}
	if root, cached := trees().Get(key); cached {
		return root, nil
	}
	root, err := tree.Parse(language, code)
	if err == nil && len(code) <= maxModuleBytes {
		trees().Add(key, root)
	}
	return root, err
}

func (e *evaluator) newModule(f *file, name string) *object {
	m := e.make(scope)
	m.file, f.scope = f, m
	if e.python {
		m.field("__name__").held = text(name)
	} else if !e.flat {
		exports, module := e.make(dict), e.make(dict)
		m.field("exports").held, m.field("module").held, module.field("exports").held = exports, module, exports
		module.field("parent").held = truthValue(f.imported, !f.imported)
	}
	return m
}

// load runs the first of the files that the project has, unless it has run already; nil if there is none.
func (e *evaluator) load(name string, paths ...string) *object {
	project, ok := e.machine.(Project)
	for _, at := range paths {
		m, tried := e.modules[at]
		if m != nil {
			return m
		} else if tried || !ok || e.unlikely || !e.affords(&file{imported: true}) || e.loaded == maxModules {
			continue
		}
		e.spend(knownCallSteps)
		code, found := project.Module(name, at)
		if e.modules[at] = nil; !found || len(code) > maxModuleBytes {
			continue
		}
		language := "javascript"
		if e.python {
			language = "python"
		}
		root, err := parse(language, code)
		if err != nil {
			continue
		}
		outer := e.frame
		m = e.newModule(&file{path: at, imported: true}, name)
		e.modules[at], e.loaded, e.frame = m, e.loaded+1, frame{scope: m, locals: m}
		e.eval(root)
		e.frame = outer
		return m
	}
	return nil
}

// module returns what an import or a require yields.
func (e *evaluator) module(name string) *object {
	if e.python {
		return cmp.Or(e.pythonModule(name), e.global(name))
	} else if importer, ok := e.machine.(Importer); ok {
		importer.Import(name)
	}
	external := strings.ReplaceAll(strings.TrimPrefix(strings.TrimPrefix(name, "node:"), "npm:"), "/", ".")
	var paths []string
	switch {
	case e.flat:
	case path.IsAbs(name):
		paths = moduleFiles(name)
	case strings.HasPrefix(name, "."):
		paths = moduleFiles(path.Join(e.folder(), name))
	case strings.HasPrefix(name, "@/"), strings.HasPrefix(name, "~/"): // no package has such a name, and by custom it is the project's source
		paths = append(moduleFiles(path.Join(e.program.Dir, "src", name[2:])), moduleFiles(path.Join(e.program.Dir, name[2:]))...)
	}
	m := e.load(external, paths...)
	if m == nil {
		return e.global(external)
	} else if exports := e.index(e.own(m, "module"), text("exports")); exports.kind != dict || len(exports.keys) > 0 {
		return exports
	}
	return m
}

func moduleFiles(name string) []string {
	if extension := path.Ext(name); strings.HasSuffix(extension, "js") || strings.HasSuffix(extension, "ts") { // TypeScript names a file as it will be called
		return []string{name, name[:len(name)-2] + "ts"}
	}
	return []string{name + ".js", name + ".ts", name + ".tsx", name + "/index.js", name + "/index.ts"}
}

// folder is that of the present file, or the one in which the code began.
func (e *evaluator) folder() string {
	if e.scope.file.path == "" {
		return e.program.Dir
	}
	return path.Dir(e.scope.file.path)
}

// pythonModule loads a module of the project and the packages above it; nil if there is none.
func (e *evaluator) pythonModule(name string) *object {
	dotted := strings.TrimLeft(name, ".")
	roots := []string{path.Join(e.folder(), strings.Repeat("../", max(0, len(name)-len(dotted)-1)))}
	switch dotted {
	case "":
		return e.pythonFile(name, roots[0])
	case name:
		roots = e.searchPath()
	}
	for _, at := range roots {
		var m *object
		prefix := name[:len(name)-len(dotted)]
		for part := range strings.SplitSeq(dotted, ".") {
			parent := m
			if at, prefix = path.Join(at, part), prefix+part+"."; len(at) < maxText {
				m = e.pythonFile(strings.TrimSuffix(prefix, "."), at)
			}
			if m == nil {
				break
			} else if parent != nil && parent.field(part).held == nil {
				parent.field(part).held = m
			}
		}
		if m != nil {
			return m
		}
	}
	return nil
}

func (e *evaluator) pythonFile(name, at string) *object {
	return e.load(name, at+".py", at+"/__init__.py")
}

// searchPath lists the folders in which Python looks for a module, and src, from which projects are commonly installed.
func (e *evaluator) searchPath() (roots []string) {
	start := e.program.Dir
	if e.program.File != "" {
		start = path.Dir(e.program.File)
	}
	for _, root := range append(e.element(e.global("sys.path")).alternatives(), text(start)) {
		roots = append(roots, root.Text)
	}
	roots = slices.Concat(roots, e.program.SearchPath, []string{".", "src"})
	for i, root := range roots {
		roots[i] = path.Clean(joinPath([]*object{text(e.program.Dir), text(root)}, true).Text)
	}
	return slices.DeleteFunc(roots, value.HasHole)
}

// submodule is a name that a module does not define.
func (e *evaluator) submodule(m *object, name string) *object {
	if !e.python {
		return unknown()
	}
	full := strings.TrimSuffix(e.own(m, "__name__").Text, ".") + "." + name
	if folder, isPackage := strings.CutSuffix(m.file.path, "/__init__.py"); isPackage {
		if sub := e.pythonFile(full, folder+"/"+name); sub != nil {
			return sub
		}
	}
	return e.global(full)
}

// runModule is python -m.
func (e *evaluator) runModule(name string) {
	if parent, _, nested := strings.Cut(name, "."); nested && e.pythonModule(name[:strings.LastIndexByte(name, '.')]) == nil || parent == "" {
		return
	}
	for _, root := range e.searchPath() {
		at := path.Join(root, strings.ReplaceAll(name, ".", "/"))
		if e.load("__main__", at+".py") != nil || e.load(name, at+"/__init__.py") != nil && e.load("__main__", at+"/__main__.py") != nil {
			e.followRest()
			return
		}
	}
}

// imported is a module's default export, or with "import *" brings all its names into the scope.
func (e *evaluator) imported(what string, m *object) *object {
	switch {
	case what == "default" && m.body != nil:
		return cmp.Or(e.lookUp(m, "default"), m)
	case what == "default":
	case m.name != "" && e.python:
		e.scope.file.starred = append(e.scope.file.starred, m.name)
	case m.body != nil:
		for _, name := range m.keys {
			if held := e.own(m, name); held != nil && name != "module" && name != "exports" && name != "default" && !strings.HasPrefix(name, "__") {
				e.set(e.scope.field(name), held)
			}
		}
		if e.spend(len(m.keys)); m.kind == scope && len(m.file.starred) < maxChoices {
			e.scope.file.starred = append(e.scope.file.starred, m.file.starred...)
		}
	}
	return m
}
