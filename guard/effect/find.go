package effect

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/value"
)

// finds reads the expression of find(1), a small language of its own. What it
// matches becomes patterns: its name tests beneath its starting points.
func (r *run) finds(*program.Clause) {
	command := parseFind(r.in.Args)
	if command.unknown {
		r.opaque()
	}
	f := finder{run: r, findCommand: command, leftOut: command.leavesOut()}
	found := f.either(anything())
	for f.accept(")") {
		f.either(anything())
	}
	if !f.acted {
		r.printed = f.patterns(found...)
	}
}

// finder follows find's expression. Each part of it takes the files that get
// that far, and returns at least those for which it is true.
type finder struct {
	*run
	findCommand
	acted   bool // there is an action, so the matches are not printed unasked
	nesting int
	leftOut selection // the files that get to no action
}

// match is what is known of some of the files that find has got to.
type match struct {
	name  string
	empty bool
}

func anything() []match { return []match{{name: "*"}} }

// maxPatterns bounds starting points times name tests; past it the names are dropped.
const maxPatterns = 1000

func (f *finder) take() primary {
	if len(f.expression) == 0 {
		return primary{}
	}
	next := f.expression[0]
	f.expression = f.expression[1:]
	return next
}

func (f *finder) at(words ...string) bool {
	return len(f.expression) > 0 && slices.Contains(words, f.expression[0].name)
}

func (f *finder) accept(words ...string) bool {
	found := f.at(words...)
	if found {
		f.take()
	}
	return found
}

func (f *finder) either(files []match) []match {
	found := f.both(files)
	for f.accept("-o", "-or", ",") {
		if found = slices.Concat(found, f.both(files)); len(found)*len(f.starts) > maxPatterns {
			found = anything()
		}
	}
	return found
}

func (f *finder) both(files []match) []match {
	for len(f.expression) > 0 && !f.at("-o", "-or", ",", ")") {
		files = f.term(files)
	}
	return files
}

func (f *finder) term(files []match) []match {
	f.nesting++
	defer func() { f.nesting-- }()
	if f.nesting > maxDepth {
		f.add(unreadable(f.cmd.Site, "find's expression is nested too deeply"))
	}
	if f.nesting > maxDepth || !f.spend(f.cmd.Site, wordCost*len(files)) {
		f.expression = nil
	}
	switch next := f.take(); next.name {
	case "!", "-not", "-exclude":
		f.term(files)
		return files
	case "(":
		defer f.accept(")")
		return f.either(files)
	default:
		f.act(next, files)
		return f.test(next, files)
	}
}

func (f *finder) test(p primary, files []match) []match {
	narrowed := anything()[0]
	switch p.name {
	case "-name", "-iname", "-path", "-ipath", "-wholename", "-iwholename":
		narrowed.name = strings.TrimPrefix(path.Clean(p.value().Text), "*/")
	case "-regex", "-iregex", "-lname", "-ilname", "-inum", "-samefile":
		// These pick out particular files, though not in a way that a pattern can say.
		if strings.ContainsFunc(p.value().Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			narrowed.name = value.Name
		}
	case "-type", "-xtype":
		if slices.Contains([]string{"l", "s", "p"}, p.value().Text) {
			narrowed.name = value.Name
		}
	case "-empty":
		narrowed.empty = true
	}
	files = slices.Clone(files)
	for i, m := range files {
		files[i] = match{name: bothNames(m.name, narrowed.name), empty: m.empty || narrowed.empty}
	}
	return files
}

// bothNames covers the files that match both patterns. So does either alone.
func bothNames(a, b string) string {
	isFolder := func(name string) bool { return strings.HasSuffix(name, "/*") }
	switch {
	case b == "*":
		return a
	case a == "*" || a == value.Name:
		return b
	case isFolder(a) && !strings.Contains(b, "/"):
		return a + "*/" + b
	case isFolder(b) && !strings.Contains(a, "/"):
		return b + "*/" + a
	default:
		return a
	}
}

func (f *finder) act(p primary, files []match) {
	switch p.name {
	case "-delete", "-rm":
		f.each(files, func(file value.Value, traits []string) { f.affect(Effect{Kind: "delete", Traits: traits}, file) })
	case "-exec", "-execdir", "-ok", "-okdir":
		f.each(files, func(file value.Value, traits []string) {
			f.nested(&program.Clause{Traits: traits}, func() value.Value { return f.exec(f.substitute(p.args, "{}", file)) })
		})
	case "-print", "-print0", "-printx":
		f.printed = append(f.printed, f.patterns(files...)...)
	case "-printf", "-ls":
		if slices.Contains([]string{`%p\n`, `%p\0`}, p.value().Text) {
			f.act(primary{name: "-print"}, files)
		} else {
			f.printed = append(f.printed, value.From())
		}
	case "-fprint", "-fprint0", "-fprintf", "-fls":
		f.writeFile(p.value(), value.From(), nil)
	default:
		return
	}
	f.acted = true
}

func (f *finder) each(files []match, do func(file value.Value, traits []string)) {
	for _, m := range files {
		var traits []string
		if m.empty {
			traits = []string{"empty"}
		}
		for _, file := range f.patterns(m) {
			do(file, traits)
		}
	}
}

func (f *finder) patterns(files ...match) []value.Value {
	if !f.spend(f.cmd.Site, len(files)*size(f.starts)) {
		return nil
	}
	between := "/**/"
	if f.shallow {
		between = "/"
	}
	var patterns []value.Value
	for _, start := range f.starts {
		for _, m := range files {
			pattern, s := value.Value{Text: strings.TrimSuffix(start.Text, "/") + between + m.name, Glob: true}, f.leftOut
			s.Prefix = strings.TrimSuffix(start.Text, "/")
			f.noteListed(pattern, &s)
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}
