package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

func (sh *shell) appendBraced(fields []word, braced *syntax.Word) []word {
	shortenSequences(braced)
	words := 0
	for w, err := range expand.BracesSeq(nil, braced) {
		if err != nil {
			sh.refuse("braces expand to more than %d words", words)
		}
		if words++; sh.stopped || !sh.spend(itemCost*len(w.Parts)) {
			break
		}
		fields = sh.split(fields, sh.appendParts(nil, sh.joinLiterals(w.Parts), unquoted))
	}
	return fields
}

// shortenSequences replaces each long range of numbers, such as {1..100000}, by a hole.
func shortenSequences(w *syntax.Word) {
	for i, part := range w.Parts {
		braces, ok := part.(*syntax.BraceExp)
		if !ok {
			continue
		}
		if !braces.Sequence {
			for _, element := range braces.Elems {
				shortenSequences(element)
			}
			continue
		}
		from, _ := strconv.ParseFloat(braces.Elems[0].Lit(), 64)
		to, _ := strconv.ParseFloat(braces.Elems[1].Lit(), 64)
		if max(from-to, to-from) >= maxSequence {
			w.Parts[i] = &syntax.Lit{Value: value.Name}
		}
	}
}

// joinLiterals lets a tilde or a name see the text that braces put after it.
func (sh *shell) joinLiterals(parts []syntax.WordPart) []syntax.WordPart {
	var joined []syntax.WordPart
	var last *syntax.Lit
	for _, part := range parts {
		switch lit, ok := part.(*syntax.Lit); {
		case !ok:
			joined, last = append(joined, part), nil
		case last == nil && len(joined) > 0 && isBareName(joined[len(joined)-1]) && !sh.isZsh(): // $a{b,c} is $ab $ac
			p := *joined[len(joined)-1].(*syntax.ParamExp)
			rest := strings.TrimLeftFunc(lit.Value, func(r rune) bool { return syntax.ValidName("_" + string(r)) })
			p.Param = &syntax.Lit{Value: p.Param.Value + strings.TrimSuffix(lit.Value, rest)}
			if joined[len(joined)-1] = &p; rest != "" {
				last = &syntax.Lit{Value: rest}
				joined = append(joined, last)
			}
		case last != nil:
			last.Value += lit.Value
		default:
			last = &syntax.Lit{Value: lit.Value}
			joined = append(joined, last)
		}
	}
	return joined
}

func isBareName(part syntax.WordPart) bool {
	p, ok := part.(*syntax.ParamExp)
	return ok && p.Short && p.Param != nil && p.Index == nil && syntax.ValidName(p.Param.Value)
}
