package shell

import (
	"path"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

// extendedGlob is a plain pattern that matches at least what g does.
func (sh *shell) extendedGlob(g *syntax.ExtGlob) value.Value {
	list := g.Pattern.Value
	sh.expandAgain(value.Of(list))
	if g.Op != syntax.GlobOne || strings.ContainsAny(list, "($`\\\"'") {
		return value.Of("*")
	}
	return value.Of(pick(sh, strings.Split(list, "|"), func([]string) string { return "*" }))
}

// appendUnquoted resolves tildes and backslashes in unquoted text.
func (sh *shell) appendUnquoted(pieces []piece, text string, q quoting, first, last bool) []piece {
	plain := func(text string) {
		if text != "" {
			pieces = append(pieces, piece{word: word{sh.literal(text), value.HasHole(text)}})
		}
	}
	if name, ok := strings.CutPrefix(text, "="); ok && first && (name == "" && !last || name != "" && syntax.ValidName(name[:1])) && sh.isZsh() {
		pieces, text, first = append(pieces, quotedPiece(value.Of(programFolder))), name, false // =ls is the path of ls
	}
	if q == unquoted {
		text = sh.plainPattern(text)
	}
	tildeAt := -1
	if name, _, assigns := strings.Cut(text, "="); first && assigns && q == unquoted && syntax.ValidName(name) {
		tildeAt, q = len(name)+1, inAssignment
	} else if first {
		tildeAt = 0
	}
	from := 0
	for i := 0; i < len(text) && !sh.stopped; i++ {
		switch {
		case strings.HasPrefix(text[i:], "\\\n"):
			plain(text[from:i])
			from = i + 2
		case text[i] == '\\' && i+1 < len(text) && text[i+1] < utf8.RuneSelf:
			plain(text[from:i])
			pieces = append(pieces, quotedPiece(value.Of(text[i+1:i+2])))
			sh.spend(2 * itemCost)
			i++
			from = i + 1
		case text[i] == '\\' && i+1 < len(text):
			plain(text[from:i])
			from = i + 1
		case text[i] == '~' && (i == tildeAt || q == inAssignment && i > 0 && text[i-1] == ':'):
			length := strings.IndexAny(text[i:], "/:")
			if length < 0 && last {
				length = len(text) - i
			}
			if length < 0 {
				continue
			}
			if home, ok := sh.tilde(text[i+1 : i+length]); ok {
				plain(text[from:i])
				pieces = append(pieces, quotedPiece(home))
				sh.spend(2 * itemCost)
				from = i + length
			}
		}
	}
	plain(text[from:])
	return pieces
}

func (sh *shell) tilde(user string) (value.Value, bool) {
	switch user {
	case "":
		if home := sh.get("HOME"); len(home.items) > 0 {
			return home.first(), true
		}
		return value.Of(sh.home), true
	case "+":
		return sh.get("PWD").first(), true
	case "-":
		return sh.get("OLDPWD").first(), true
	case "root":
		return value.Of("/root"), true
	}
	if strings.Trim(user, "+-0123456789") == "" { // an entry of the folder stack
		return value.From(), true
	}
	if sh.lookup(variable(user)) != nil && sh.isZsh() { // a variable names a folder
		if dir := sh.get(user).first(); path.IsAbs(dir.Text) || !dir.Known() {
			return dir, true
		}
	}
	parent := path.Dir(sh.home)
	switch {
	case strings.ContainsAny(user, `\*?[$~=`):
		return value.Value{}, false
	case value.HasHole(sh.home):
		return value.From(), true
	case parent == "/":
		parent = "/home"
	}
	return value.Of(parent + "/" + user), true
}
