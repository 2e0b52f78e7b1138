package shell

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

// regexpCost is the work charged for each byte of a pattern that is compiled.
const regexpCost = 1024

func escapePattern(text string) string { return pattern.QuoteMeta(text, 0) }

// pattern expands a word that is matched against text.
func (sh *shell) pattern(w *syntax.Word) string {
	pieces := sh.expand(w, unquoted)
	for i, p := range pieces {
		if p.quoted || p.expanded && !p.globs && hasPattern(p.Text) && sh.zshDefault(globSubst) {
			pieces[i].Text = escapePattern(p.Text)
		}
	}
	text := sh.joinPieces(pieces).Text
	extended := w != nil && slices.ContainsFunc(w.Parts, func(part syntax.WordPart) bool {
		lit, ok := part.(*syntax.Lit)
		return ok && strings.Contains(lit.Value, "(")
	})
	if extended { // what it matches turns on shopt extglob
		return value.Unknown
	}
	return text
}

// matcher compiles a pattern between two regular expressions; nil if it is not known.
func (sh *shell) matcher(before, glob, after string, mode pattern.Mode) *regexp.Regexp {
	if value.HasHole(glob) || !sh.spend(regexpCost*(1+len(glob))) {
		return nil
	}
	expr, err := pattern.Regexp(glob, mode)
	if err != nil {
		return nil
	}
	matcher, _ := regexp.Compile("(?s)" + before + "(" + expr + ")" + after)
	return matcher
}

// transformer returns what ${x#pattern}, ${x^^}, ${x@Q} and their kin do to a value.
func (sh *shell) transformer(e *syntax.Expansion) func(value.Value) value.Value {
	glob := sh.pattern(e.Word)
	operator := e.Op.String()
	if e.Op == syntax.MatchEmpty {
		return sh.excluder(glob)
	}
	if operator[0] == '#' || operator[0] == '%' {
		return sh.trimmer(e.Op, glob)
	}
	return func(v value.Value) value.Value {
		_, first := utf8.DecodeRuneInString(v.Text)
		switch operator + glob {
		case "^^", "@U":
			return v.With(strings.ToUpper(v.Text))
		case ",,", "@L":
			return v.With(strings.ToLower(v.Text))
		case "^", "@u":
			return v.With(strings.ToUpper(v.Text[:first]) + v.Text[first:])
		case ",":
			return v.With(strings.ToLower(v.Text[:first]) + v.Text[first:])
		case "@Q":
			return v.With("'" + strings.ReplaceAll(v.Text, "'", `'\''`) + "'")
		case "@E":
			text, _ := decodeEscapes(v.Text, dollarQuotes)
			return v.With(text)
		case "@P":
			sh.expandAgain(v)
		}
		return unknownFrom(v)
	}
}

// excluder is zsh's ${x:#pattern}, which empties what matches.
func (sh *shell) excluder(glob string) func(value.Value) value.Value {
	matcher := sh.matcher("^", glob, "$", 0)
	return func(v value.Value) value.Value {
		switch {
		case matcher == nil || !v.Known() || v.Glob || !sh.spend(len(v.Text)*(8+len(glob))):
			return unknownFrom(v)
		case matcher.MatchString(v.Text):
			return value.Value{}
		}
		return v
	}
}

func (sh *shell) trimmer(op syntax.ParExpOperator, glob string) func(value.Value) value.Value {
	var matcher *regexp.Regexp
	switch op {
	case syntax.RemSmallPrefix:
		matcher = sh.matcher("^", glob, "", pattern.Shortest)
	case syntax.RemLargePrefix:
		matcher = sh.matcher("^", glob, "", 0)
	case syntax.RemSmallSuffix:
		matcher = sh.matcher("^.*", glob, "$", 0)
	default:
		matcher = sh.matcher("", glob, "$", 0)
	}
	return func(v value.Value) value.Value {
		// A hole that stands for a name has no slash, so it cannot change where a path is cut.
		atSlash := strings.Trim(glob, "*") == "/" && !strings.Contains(v.Text, value.Unknown)
		if matcher == nil || !v.Known() && !atSlash || !sh.spend(len(v.Text)*(8+len(glob))) {
			return unknownFrom(v)
		}
		match := matcher.FindStringSubmatchIndex(v.Text)
		if match == nil {
			if v.Glob && !atSlash {
				return unknownFrom(v)
			}
			return v
		}
		rest := v.Text[:match[2]] + v.Text[match[3]:]
		if stem, ok := strings.CutSuffix(rest, "*"); ok && v.Glob && !atSlash && !strings.HasSuffix(v.Text, "*") {
			rest = stem + value.Name // "*.zip" less ".zip" is not every file
		}
		v.Text, v.Glob = rest, v.Glob && hasPattern(rest)
		return v
	}
}

// replacer returns what ${x/pattern/with} does to a value.
func (sh *shell) replacer(r *syntax.Replace) func(value.Value) value.Value {
	glob, with := sh.pattern(r.Orig), sh.text(r.With)
	var before, after string
	if rest, ok := strings.CutPrefix(glob, "#"); ok && !r.All {
		glob, before = rest, "^"
	} else if rest, ok := strings.CutPrefix(glob, "%"); ok && !r.All {
		glob, after = rest, "$"
	}
	matcher := sh.matcher(before, glob, after, 0)
	return func(v value.Value) value.Value {
		// What "&" means depends on the version of Bash.
		if matcher == nil || !v.Known() || v.Glob || strings.Contains(with.Text, "&") ||
			!sh.spend((1+len(v.Text))*(8+len(glob)+len(with.Text))) {
			return unknownFrom(v, with)
		}
		if glob+before+after == "" {
			return v
		}
		v.Sources = value.Sources(v, with)
		if r.All {
			return v.With(matcher.ReplaceAllLiteralString(v.Text, with.Text))
		}
		if match := matcher.FindStringIndex(v.Text); match != nil {
			v.Text = v.Text[:match[0]] + with.Text + v.Text[match[1]:]
		}
		return v
	}
}
