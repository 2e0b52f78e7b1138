package effect

import (
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
)

// traitUnread marks code in a language that the guard has no reader for.
const traitUnread = "unread"

// snippets is for code whose language is named by another argument, by the tool's name, or not at all.
func (r *run) snippets(c *program.Clause) {
	for _, code := range r.in.Targets(c) {
		named := r.in.Select(c.To)
		languages := languagesIn(value.Join(named, " ").Text)
		if languages == nil && named != nil {
			r.emit(Effect{Kind: "opaque", Name: named[0].Text, Traits: []string{traitUnread}})
			if interpreter := interpreterOf(named[0].Text); interpreter != "" {
				r.nested(c, func() value.Value { return r.exec([]value.Value{value.Of(interpreter), value.Of("-e"), code}) })
			}
		}
		if languages == nil {
			languages = languagesIn(r.in.Name)
		}
		if languages == nil {
			languages = languagesThatFit(code.Text)
		}
		for _, language := range languages {
			r.nested(c, func() value.Value { return r.runSnippet(language, code) })
		}
	}
}

// interpreterOf names the program whose entry searches one-liners in a language that has no reader.
func interpreterOf(language string) string {
	switch language = strings.ToLower(language); language {
	case "r":
		return "rscript"
	case "lua", "julia", "groovy", "elixir":
		return language
	}
	return ""
}

// runSnippet takes Python for a notebook's cell.
func (r *run) runSnippet(language string, code value.Value) value.Value {
	if rest, escapes := withoutEscapes(code); language == "python" && escapes.Text != "" && parsesAsShell(escapes.Text) {
		return value.Join([]value.Value{r.runCode(shellLanguage, shell.Script{Code: escapes}), r.runCode(language, shell.Script{Code: rest})}, "\n")
	}
	return r.runCode(language, shell.Script{Code: code})
}

var shellEscape = lazyRegexp(`\A\s*%%(?:bash|sh)\b.*\n((?s:.*))|(?m)^([ \t]*)!([a-z./~].*)`)

// withoutEscapes takes out of a notebook's cell what IPython hands to a shell: the lines that start with "!", or all after "%%bash".
func withoutEscapes(cell value.Value) (rest, escapes value.Value) {
	var lines []string
	for _, found := range shellEscape().FindAllStringSubmatch(cell.Text, -1) {
		lines = append(lines, found[1]+found[3])
	}
	return cell.With(shellEscape().ReplaceAllString(cell.Text, "${2}pass")), cell.With(strings.Join(lines, "\n"))
}

func languagesIn(name string) (languages []string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if language := languageCalled(word); language != "" && !slices.Contains(languages, language) {
			languages = append(languages, language)
		}
	}
	return languages
}

func languageCalled(word string) string {
	switch word {
	case "shell", "sh", "bash", "zsh":
		return shellLanguage
	case "python", "py", "ipython":
		return "python"
	case "javascript", "js", "typescript", "ts", "nodejs", "deno", "bun":
		return "javascript"
	case "powershell", "pwsh":
		return "powershell"
	case "ruby", "perl", "php", "sql":
		return word
	}
	return ""
}

// languagesThatFit lists the two languages whose readers accept any text, and the shell if the code parses as that.
func languagesThatFit(code string) []string {
	languages := []string{"python", "javascript"}
	if parsesAsShell(code) {
		languages = append(languages, shellLanguage)
	}
	return languages
}

func parsesAsShell(code string) bool {
	_, err := syntax.NewParser().Parse(strings.NewReader(code), "")
	return err == nil
}
