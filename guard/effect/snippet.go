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
		}
		if languages == nil {
			languages = languagesIn(r.in.Name)
		}
		if languages == nil {
			languages = languagesThatFit(code.Text)
		}
		for _, language := range languages {
			r.nested(c, func() value.Value { return r.runCode(language, shell.Script{Code: code}) })
		}
	}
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
	if _, err := syntax.NewParser().Parse(strings.NewReader(code), ""); err == nil {
		languages = append(languages, shellLanguage)
	}
	return languages
}
