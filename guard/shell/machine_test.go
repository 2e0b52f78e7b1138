package shell_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
)

const (
	project = "/home/dev/project"
	home    = "/home/dev"
)

// recorder is a machine that knows a few programs and writes down all it is told.
type recorder struct {
	events   []string
	commands []shell.Command
	notices  []shell.Event
	files    map[string]string
}

func walk(t testing.TB, code string) *recorder {
	t.Helper()
	return walkAs(t, shell.Bash, code)
}

func walkAs(t testing.TB, dialect shell.Dialect, code string) *recorder {
	t.Helper()
	r := &recorder{files: map[string]string{
		"lib.sh":  "LIB=loaded; helper() { helped \"$@\"; }; unused() { never; }",
		"self.sh": `run "$0" "$BASH_SOURCE" "$@"`,
		"early":   "A=1; return; A=2",
		"loop.sh": "r; source loop.sh",
		"init.sh": `case $1 in restart) sh "$0" stop; sh "$0" start | tee log;; *) r $1;; esac`,
		"bomb.sh": `sh "$0" | sh "$0" &`,
		"dos.sh":  "\uFEFFcd /tmp\r\nif a; then\r\n  b 'x'\r\nfi\r\ncat <<EOF\r\ny\r\nEOF\r\n",
	}}
	require.NoError(t, shell.Walk(t.Context(), code, shell.Start{Dir: project, Home: home, Dialect: dialect}, r))
	return r
}

// show writes Unknown as "…" and Name as "#", a pattern in ‹›, and sources in {}.
func show(v value.Value) string {
	text := strings.NewReplacer(value.Unknown, "…", value.Name, "#", "\n", `\n`).Replace(v.Text)
	if v.Glob {
		text = "‹" + text + "›"
	} else if text == "" || strings.Contains(text, " ") {
		text = "'" + text + "'"
	}
	for _, source := range v.Sources {
		text += "{" + strings.TrimSuffix(string(source.Kind)+":"+source.Name, ":") + "}"
	}
	return text
}

func (r *recorder) record(at shell.Site, words ...string) {
	if at.Dir != project {
		words = append(words, "@"+show(value.Of(at.Dir)))
	}
	r.events = append(r.events, strings.Join(words, " "))
}

// trace lists the events in order, each once.
func (r *recorder) trace() string {
	var events []string
	for _, event := range r.events {
		if !slices.Contains(events, event) {
			events = append(events, event)
		}
	}
	return strings.Join(events, "; ")
}

func (r *recorder) Run(c shell.Command) value.Value {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		words = append(words, name+"="+show(c.Env[name]))
	}
	for _, arg := range c.Args {
		words = append(words, show(arg))
	}
	if c.Stdin != nil {
		words = append(words, "<"+show(*c.Stdin))
	}
	r.commands = append(r.commands, c)
	args := c.Args[1:]
	switch program := c.Args[0].Text; {
	case program == "sh" && len(args) > 1 && args[0].Text == "-c":
		return c.Script(shell.Script{Code: args[1], Args: args[2:], Dialect: shell.Bash})
	case program == "zsh" && len(args) > 1:
		return c.Script(shell.Script{Code: args[1], Dialect: shell.Zsh})
	case program == "sh" && len(args) > 0:
		return c.Script(shell.Script{Code: r.content(args[0]), File: args[0].Text, Args: args, Dialect: shell.Bash})
	case program == "cat" && len(args) > 0:
		if content, ok := c.Content(args[0].Text); ok {
			return content
		}
		return r.content(args[0])
	case program == "cat" && c.Stdin != nil:
		return *c.Stdin
	case program == "mktemp":
		return value.Of("/tmp/tmp." + value.Name + "\n")
	case program == "find":
		return value.Value{Text: "./**/*.pyc\n", Glob: true}
	}
	r.record(c.Site, words...)
	switch program := c.Args[0].Text; {
	case program == "curl":
		return value.From(value.Source{Kind: value.Download})
	case program == "tee" && c.Stdin != nil:
		return *c.Stdin
	}
	return value.From()
}

func (r *recorder) content(file value.Value) value.Value {
	if text, ok := r.files[file.Text]; ok {
		return value.Of(text)
	}
	return value.From(value.Source{Kind: value.File, Name: file.Text})
}

func (r *recorder) Read(at shell.Site, file value.Value) value.Value {
	r.record(at, "READ", show(file))
	return r.content(file)
}

func (r *recorder) Write(at shell.Site, file, content value.Value, appends bool) {
	r.record(at, map[bool]string{false: "WRITE", true: "APPEND"}[appends], show(file), show(content))
}

func (r *recorder) Show(at shell.Site, output value.Value) { r.record(at, "SHOW", show(output)) }

func (r *recorder) IsDir(dir string) bool {
	return slices.Contains([]string{"/", "/tmp", "/etc", home, project, path.Join(project, "src")}, dir)
}

func (r *recorder) IsInstalled(_ shell.Site, file value.Value) bool {
	return strings.HasPrefix(file.Text, ".venv/")
}

func (r *recorder) Notice(at shell.Site, what shell.Event, about value.Value) {
	r.notices = append(r.notices, what)
	r.record(at, fmt.Sprint("!", what), show(about))
}
