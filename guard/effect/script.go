package effect

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/textfile"
)

const shellLanguage = "shell"

// The labels of places.toml whose files are never opened: a secret must not
// end up in a message, and installed software is a program like any other.
var unopenedLabels = []string{"secret", installedLabel}

const installedLabel = "installed"

// codes is for code that is given in words or on standard input.
func (r *run) codes(c *program.Clause) {
	words := r.in.Targets(c)
	if words == nil {
		return
	}
	r.nested(c, func() value.Value {
		script := shell.Script{Code: r.load(value.Join(words, " ")), Args: r.in.Select(c.Args)}
		if !c.On.Has("$stdin") {
			return r.runCode(cmp.Or(c.As, shellLanguage), script)
		}
		r.cmd.Stdin = nil
		if c.As != "" || script.Code.Known() {
			return r.runCode(cmp.Or(c.As, shellLanguage), script)
		}
		// A shell that takes its commands from a stream answers whoever is behind that stream.
		session := value.From(value.Source{Kind: value.Session, Name: r.name})
		return value.Join([]value.Value{r.runCode(shellLanguage, script), session}, "")
	})
}

// scripts is for code in a file.
func (r *run) scripts(c *program.Clause) {
	for _, name := range r.expand(r.in.Targets(c)) {
		r.nested(c, func() value.Value {
			script := shell.Script{Code: r.load(r.readFile(name)), Args: r.in.Select(c.Args)}
			if _, piped := r.cmd.Content(name.Text); !piped {
				script.File = r.resolve(name, place.Reading).Resolved
			}
			// What a script imports is not read, so its arguments may say more than its text.
			if words := texts(r.in.Operands); len(words) > 1 && (c.As != "" || !script.Code.Known()) {
				r.emit(Effect{Kind: "operate", System: "script", Name: strings.Join(words, " "), Words: words[1:]})
			}
			return r.runFile(cmp.Or(c.As, shellLanguage), script)
		})
	}
}

// runFile runs a script unless it is running already, in which case all that it does is known.
func (r *run) runFile(language string, script shell.Script) value.Value {
	key := script.File + "\x00" + value.Join(script.Args, "\x00").Text
	if script.File != "" && slices.Contains(r.stack, key) {
		return value.From()
	}
	r.stack = append(slices.Clip(r.stack), key)
	return r.runCode(language, script)
}

// runCode finds the effects of code, and returns what it prints.
func (r *run) runCode(language string, script shell.Script) value.Value {
	if language == shellLanguage {
		script.Dialect, script.Traced = r.dialect(), r.isTraced()
		return r.cmd.Script(script)
	}
	if !script.Code.Known() || len(script.Code.Sources) > 0 {
		r.runsUnseen(language, script.Code)
	}
	return r.runForeign(language, script)
}

// dialect is the shell that the table says this command is.
func (r *run) dialect() shell.Dialect {
	if r.in != nil {
		for _, c := range r.in.Clauses() {
			if c.Do == "shell" && r.in.Applies(c) {
				return shell.Dialect(c.As)
			}
		}
	}
	return shell.AnyDialect
}

// isTraced reports whether this command is a shell that is told to print each command.
func (r *run) isTraced() bool {
	return r.in != nil && slices.ContainsFunc(r.in.Clauses(), func(c *program.Clause) bool { return c.Do == "shell" }) &&
		(len(r.in.Select(program.Words{"-x", "--xtrace", "-v", "--verbose"})) > 0 || slices.Contains(texts(r.in.Select(program.Words{"-o"})), "xtrace"))
}

// runsUnseen emits the running of code that is not wholly known, or that came from somewhere.
func (r *run) runsUnseen(language string, code value.Value) {
	if file, stored := r.storedIn(r.unfiltered(code)); stored && r.isProgram(file) {
		r.emit(Effect{Kind: "opaque", Name: file.Resolved})
		return
	}
	traits := []string{language}
	if strings.TrimSpace(strings.NewReplacer(value.Unknown, "", value.Name, "").Replace(code.Text)) == "" && !code.Known() {
		traits = append(traits, "unseen")
	}
	r.emit(Effect{Kind: "run", Traits: traits, Carries: r.origins(code), Name: strings.Join(sourceNames(code), " ")})
}

// unfiltered takes some lines of a file of secrets, as in source <(grep -v '^#' .env), for all of them.
func (r *run) unfiltered(code value.Value) value.Value {
	if len(code.Sources) != 1 || slices.ContainsFunc(code.Sources[0].Through, func(step []string) bool { return step[0] == "program" }) {
		return code
	}
	if file := r.sources[code.Sources[0].Name]; file != nil && file.Is("secret") {
		code.Sources = []value.Source{{Kind: code.Sources[0].Kind, Name: file.Resolved}}
	}
	return code
}

// isProgram reports whether a script that was not read is judged by its name
// and arguments instead: a folder, what a build is yet to make, or installed software.
func (r *run) isProgram(file *place.Path) bool {
	return file.Place != place.Elsewhere && (!file.Pattern && (!file.Exists || file.Folder) || r.unopened(file))
}

func sourceNames(v value.Value) []string {
	names := make([]string, len(v.Sources))
	for i, source := range v.Sources {
		names[i] = source.Name
	}
	return names
}

// execute runs a program that is given by its path, if that is a script.
func (r *run) execute(file *place.Path) (output value.Value, isScript bool) {
	if r.written[file.Resolved] == nil && (!file.Exists || r.unopened(file) || isBinary(file.Resolved)) {
		return output, false
	}
	if output, isScript = r.runWindowsScript(file); isScript {
		return output, true
	}
	interpreter := []value.Value{value.Of("sh")}
	first, _, _ := strings.Cut(r.load(r.contentOf(file)).Text, "\n")
	if line, ok := strings.CutPrefix(first, "#!"); ok && strings.TrimSpace(line) != "" {
		interpreter = nil
		for word := range strings.FieldsSeq(line) {
			interpreter = append(interpreter, value.Of(word))
		}
	}
	r.nested(&program.Clause{}, func() value.Value { return r.exec(slices.Concat(interpreter, r.cmd.Args)) })
	return value.Join(r.printed, ""), true
}

// isPlainFile reports whether a word that may start a command names a file which says of itself that it is no shell script.
func (r *run) isPlainFile(word value.Value) bool {
	if !strings.Contains(word.Text, "/") || slices.Contains([]string{"", ".sh", ".bash", ".zsh", ".command", ".bat", ".cmd", ".ps1"}, path.Ext(word.Text)) {
		return false
	}
	file := r.resolve(word, place.Reading)
	return file.Exists && r.written[file.Resolved] == nil && !isBinary(file.Resolved) && !strings.HasPrefix(r.privateText(file.Resolved), "#!")
}

func isBinary(name string) bool {
	file, _, err := textfile.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 80))
	line, _, _ := bytes.Cut(head, []byte("\n"))
	return bytes.IndexByte(line, 0) >= 0
}

// storedIn returns the file of which v is the very content, not yet read.
func (r *run) storedIn(v value.Value) (*place.Path, bool) {
	if strings.TrimSpace(v.Text) != value.Unknown || len(v.Sources) != 1 || v.Sources[0].Kind != value.File || v.Sources[0].Through != nil {
		return nil, false
	}
	return r.sources[v.Sources[0].Name], true
}

func (r *run) unopened(file *place.Path) bool { return slices.ContainsFunc(unopenedLabels, file.Is) }

// load fills in a file's content from the disk, where v stands for one.
func (r *run) load(v value.Value) value.Value {
	file, stored := r.storedIn(v)
	if !stored || !file.Exists || file.Folder || file.Pattern || r.unopened(file) {
		return v
	}
	if text, loaded := r.Scripts[file.Resolved]; loaded {
		return v.With(text)
	}
	text, err := textfile.Read(file.Resolved, min(maxScriptBytes, int64(maxReadBytes-r.read)))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ELOOP) {
		return value.Value{}
	} else if err != nil {
		return v.Through("unread", fmt.Sprint(err))
	}
	r.read += len(text)
	if r.Scripts == nil {
		r.Scripts = map[string]string{}
	}
	r.Scripts[file.Resolved] = text
	return v.With(text)
}
