package shell

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

func lazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// mayParseDifferently is a quick test that lets most code skip [parsesDifferently].
func mayParseDifferently(text string) bool {
	for i := 1; i < len(text); i++ {
		switch before := text[i-1]; text[i] {
		case '!':
			if before == '>' || before == '&' {
				return true
			}
		case '(':
			if before == '*' || before == '?' {
				return true
			}
		case '=', '~', '^', '+', '#':
			if before == '$' {
				return true
			}
		case '[', ':':
			if strings.Contains(text[max(i-longestName, 0):i], "$") {
				return true
			}
		case '>':
			if before == '-' || before >= '0' && before <= '9' && strings.Contains(text[max(i-longestName, 0):i], "<") {
				return true
			}
		}
	}
	return false
}

// longestName is how far back mayParseDifferently looks for the start of an expansion.
const longestName = 256

// parsesDifferently reports whether zsh would make another tree of statements that were parsed as Bash.
func parsesDifferently(stmts ...*syntax.Stmt) (differs bool) {
	(&parsed{stmts: stmts}).inspect(func(node syntax.Node) {
		switch node := node.(type) {
		case *syntax.Redirect:
			numberRange := node.Op == syntax.RdrIn && strings.Trim(node.Word.Lit(), "0123456789") == "-"
			differs = differs || numberRange || forcesClobber(node)
		case *syntax.ExtGlob:
			differs = differs || node.Op == syntax.GlobZeroOrMore || node.Op == syntax.GlobZeroOrOne
		case *syntax.Word:
			differs = differs || hasZshParameter(node.Parts)
		case *syntax.DblQuoted:
			differs = differs || hasZshParameter(node.Parts)
		}
	})
	return differs
}

func hasZshParameter(parts []syntax.WordPart) bool {
	for i := range parts {
		if isZshParameter(parts, i) {
			return true
		}
	}
	return false
}

// isZshParameter reports whether a part that was parsed as Bash starts one of
// zsh's ${x:h}, $x[1], $#x, $=x and their kin.
func isZshParameter(parts []syntax.WordPart, i int) bool {
	next := literalAt(parts, i+1)
	switch part := parts[i].(type) {
	case *syntax.Lit:
		return part.Value == "$" && len(next) > 1 && strings.ContainsAny(next[:1], "=~^+") && syntax.ValidName(next[1:2])
	case *syntax.ParamExp:
		if part.Slice != nil {
			return startsWithName(part.Slice.Offset) && part.Slice.Offset.Pos().Offset() <= nameEnd(part)+1
		}
		return part.Short && part.Param != nil && next != "" &&
			(next[0] == '[' && !isDigits(part.Param.Value) || part.Param.Value == "#" && syntax.ValidName(next[:1]))
	}
	return false
}

// nameEnd is the offset after a parameter's name and subscript.
func nameEnd(p *syntax.ParamExp) uint {
	if p.Index != nil {
		return p.Index.End().Offset() + 1
	}
	return p.Param.End().Offset()
}

func startsWithName(expr syntax.ArithmExpr) bool {
	for binary, ok := expr.(*syntax.BinaryArithm); ok; binary, ok = expr.(*syntax.BinaryArithm) {
		expr = binary.X
	}
	w, ok := expr.(*syntax.Word)
	return ok && syntax.ValidName((literalAt(w.Parts, 0) + " ")[:1])
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// literalAt is the text of parts[i], if that is a literal.
func literalAt(parts []syntax.WordPart, i int) string {
	if i < len(parts) {
		if lit, ok := parts[i].(*syntax.Lit); ok {
			return lit.Value
		}
	}
	return ""
}

// forcesClobber reports whether r is zsh's ">!" or one of its kin, whose "!" the parser takes for a file's name.
func forcesClobber(r *syntax.Redirect) bool {
	return strings.Contains(r.Op.String(), ">") && strings.HasPrefix(literalAt(r.Word.Parts, 0), "!") &&
		r.Word.Pos().Offset() == r.OpPos.Offset()+uint(len(r.Op.String()))
}

var (
	forHeader        = lazyRegexp(`^for +(\w+(?: +\w+)*?)(?: *\(((?:[^()\n]|\([^()\n]*\))*)\)| +in\b([^;\n]*)[;\n])[\s;]*(do\b|\{|[^;\n]+)`)
	shortRepeat      = lazyRegexp(`^repeat +\$?\w+[\s;]+(do\b|\{)`)
	bothStreams      = lazyRegexp(`^(>>?)&[|!]?`)
	endsCondition    = lazyRegexp(`(\]\]|\)) *$`)
	conditionKeyword = lazyRegexp(`\b(if|elif|while|until)\b`)
	nextBranch       = lazyRegexp(`^ *(elif|else *\{)`)
	anonymousHeader  = lazyRegexp(`(?:^|[;&|({\n]|\b(?:then|else|do))\s*(\(\)|function)\s*\{`)
	alwaysClause     = lazyRegexp(`^always\s*\{`)
)

// zshRepairs returns edits that spell what the parser does not know of zsh in a way that it does.
func zshRepairs(tree parsed) (edits []edit) {
	if failure, ok := errors.AsType[syntax.ParseError](tree.err); ok {
		return respell(tree.text, min(int(failure.Pos.Offset()), len(tree.text)))
	}
	if failure, ok := errors.AsType[syntax.LangError](tree.err); ok {
		return respell(tree.text, min(int(failure.Pos.Offset()), len(tree.text)))
	}
	if !strings.Contains(tree.text, ">!") && !strings.Contains(tree.text, ">&!") {
		return nil
	}
	tree.inspect(func(node syntax.Node) {
		if r, ok := node.(*syntax.Redirect); ok && forcesClobber(r) {
			if at := int(r.Word.Pos().Offset()); strings.HasPrefix(tree.text[min(at, len(tree.text)):], "!") {
				edits = append(edits, edit{at, at + 1, " "})
			}
		}
	})
	slices.SortFunc(edits, func(a, b edit) int { return b.start - a.start })
	return slices.Compact(edits)
}

// respell rewrites the construct at which the parser failed.
func respell(text string, at int) []edit {
	if match := bothStreams().FindStringSubmatch(text[at:]); match != nil && match[0] != ">&" {
		return []edit{{at, at + len(match[0]), " &" + match[1]}}
	}
	if alwaysClause().MatchString(text[at:]) {
		return []edit{{at, at + len("always"), ";"}}
	}
	if strings.HasPrefix(text[at:], "{") && endsCondition().MatchString(text[max(at-longestName, 0):at]) {
		return spellOutBranch(text, at)
	}
	if edits := nameAnonymous(text, at); edits != nil {
		return edits
	}
	for _, start := range []int{at, max(strings.LastIndex(text[:at], "for "), 0)} {
		if match := forHeader().FindStringSubmatch(text[start:]); match != nil && (match[4] != "do" || match[3] == "" || strings.Contains(match[1], " ")) {
			return spellOutLoop(text, start, match, loopHeader(strings.Fields(match[1]), match[2]+match[3]))
		}
	}
	if at = strings.LastIndex(text[:at], "repeat "); at >= 0 {
		if match := shortRepeat().FindStringSubmatch(text[at:]); match != nil {
			return spellOutLoop(text, at, match, "for _ in "+value.Unknown+"; do ")
		}
	}
	return nil
}

// nameAnonymous declares the anonymous function whose arguments start at an offset, and calls it with them.
func nameAnonymous(text string, at int) []edit {
	const name = "sayso_anonymous"
	end := len(strings.TrimRight(text[:at], " \t"))
	if !strings.HasSuffix(text[:end], "}") {
		return nil
	}
	headers := anonymousHeader().FindAllStringSubmatchIndex(text[:end], maxRepairs)
	for _, header := range slices.Backward(headers) {
		if blockEnd(text, header[1]) == end {
			return []edit{{end, end, "; " + name}, {header[2], header[3], name + "()"}}
		}
	}
	return nil
}

// loopHeader spells a loop up to the start of its body. Several names take the words in turn, which can be followed if those are plain.
func loopHeader(names []string, words string) string {
	if len(names) == 1 {
		return "for " + names[0] + " in " + words + "; do "
	}
	if strings.ContainsAny(words, "$*?[{(<`'\"\\") {
		return "for _ in " + words + "; do " + strings.Join(names, "="+value.Unknown+" ") + "=" + value.Unknown + "; "
	}
	var turns []string
	for turn := range slices.Chunk(strings.Fields(words), len(names)) {
		turn = append(turn, make([]string, len(names))...)
		for i, name := range names {
			turn[i] = name + "=" + turn[i]
		}
		turns = append(turns, "'"+strings.Join(turn[:len(names)], " ")+"'")
	}
	return "for _turn in " + strings.Join(turns, " ") + `; do eval "$_turn"; `
}

// spellOutLoop gives a short loop a header and a "done". The last part of match is how its body starts.
func spellOutLoop(text string, start int, match []string, header string) []edit {
	opening, end := match[len(match)-1], start+len(match[0])
	body := end - len(opening)
	if opening == "do" {
		return []edit{{start, end, header}}
	}
	if opening == "{" {
		end = blockEnd(text, end)
	}
	return []edit{{end, end, "; done"}, {start, body, header}}
}

// blockEnd returns the offset after the brace that closes the one before at.
func blockEnd(text string, at int) int {
	for depth := 1; depth > 0 && at < len(text); at++ {
		switch text[at] {
		case '{':
			depth++
		case '}':
			depth--
		}
	}
	return at
}

// spellOutBranch gives the block after a condition its "then" and "fi", or its "do" and "done".
func spellOutBranch(text string, brace int) []edit {
	keywords := conditionKeyword().FindAllString(text[strings.LastIndex(text[:brace], "\n")+1:brace], -1)
	if keywords == nil {
		return nil
	}
	end := blockEnd(text, brace+1)
	switch next := nextBranch().FindStringSubmatch(text[end:]); {
	case !strings.HasSuffix(keywords[len(keywords)-1], "if"):
		return []edit{{end, end, "; done"}, {brace, brace, "; do "}}
	case next == nil:
		return []edit{{end, end, "; fi"}, {brace, brace, "; then "}}
	case next[1] == "elif": // its own block is repaired next
		return []edit{{end, end, ";"}, {brace, brace, "; then "}}
	default:
		last := blockEnd(text, end+len(next[0]))
		return []edit{{last, last, "; fi"}, {end, end, ";"}, {brace, brace, "; then "}}
	}
}
