package effect

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
)

// edits is for sed, GNU's and BSD's alike. Its script may read, write and run more than its operands say.
func (r *run) edits(*program.Clause) {
	pieces, stored := r.in.Select(program.Words{"-e", "--expression"}), r.in.Select(program.Words{"-f", "--file"})
	suffixes, files := r.in.Select(program.Words{"-i", "-I", "--in-place"}), r.in.Operands
	hasScript := pieces != nil || stored != nil
	if at := r.separateSuffix(hasScript); at >= 0 {
		suffixes, files = append(suffixes, files[at]), slices.Delete(slices.Clone(files), at, at+1)
	}
	if !hasScript && len(files) > 0 {
		pieces, files = files[:1], files[1:]
	}
	text := value.Join(pieces, "\n")
	script := parseSed(text.Text)
	if stored != nil || script.invalid || script.runsInput || !text.Known() {
		r.opaque()
	}

	for _, file := range files {
		r.editInPlace(file, suffixes)
		r.addInput(file)
	}
	for _, name := range script.reads {
		r.addInput(value.Of(name))
	}
	for _, name := range script.writes {
		if name != "/dev/stdout" && name != "/dev/stderr" {
			r.writeFile(value.Of(name), r.derived(), nil)
		}
	}
	for _, command := range script.commands {
		r.nested(&program.Clause{}, func() value.Value {
			output := r.runCode(shellLanguage, shell.Script{Code: text.With(command)})
			return value.Join([]value.Value{output, r.derived()}, "")
		})
	}
}

// editInPlace does nothing without a suffix, and keeps no backup for an empty one.
func (r *run) editInPlace(file value.Value, suffixes []value.Value) {
	if suffixes == nil || file.Text == "" {
		return
	}
	r.spent = true
	r.writeFile(file, value.From(), []string{traitEdit})
	for _, suffix := range suffixes {
		if strings.ContainsAny(suffix.Text, "*/") { // a template for the backup's whole name
			r.opaque()
		} else if suffix.Text != "" {
			r.writeFile(file.With(file.Text+suffix.Text), value.From(), []string{traitEdit})
		}
	}
}

// separateSuffix finds the operand that BSD's sed takes for the backup's suffix, as in
// "sed -i .bak", or returns -1. To GNU's sed that word is the script or a file, so its shape decides.
func (r *run) separateSuffix(hasScript bool) int {
	option := slices.IndexFunc(r.in.Args, func(word value.Value) bool {
		return slices.Contains([]string{"-i", "-I"}, "-"+strings.TrimLeft(word.Text, "-EHalnru")) && word.Text[0] == '-'
	})
	if option < 0 || option+1 == len(r.in.Args) || len(r.in.Operands) < 2 {
		return -1
	}
	word := r.in.Args[option+1]
	isSuffix := word.Text == "" || strings.HasSuffix(r.in.Args[option].Text, "I") ||
		looksLikeSuffix(word.Text) && (!hasScript || r.isMissing(word))
	return slices.IndexFunc(r.in.Operands, func(operand value.Value) bool { return isSuffix && operand.Text == word.Text })
}

func (r *run) isMissing(name value.Value) bool {
	file := r.resolve(name, place.Reading)
	return !file.Exists && file.Labels == nil && r.written[file.Resolved] == nil
}

func looksLikeSuffix(word string) bool {
	isName := len(word) > 2 && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
	return isName || strings.IndexAny(word, ".~_") == 0 && !strings.ContainsAny(word, "/*")
}
