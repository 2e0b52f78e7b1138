package shell

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

// selection is what a parameter expansion starts from.
type selection struct {
	contents
	name string // the variable, if it is a plain one
	all  string // "@" or "*" if it is a whole array

	positional bool
	target     string // what ${x:=word} assigns to, such as "a[1]"
}

// parameter expands $name and ${…}.
func (sh *shell) parameter(p *syntax.ParamExp, q quoting) []piece {
	if !sh.enter() {
		return nil
	}
	defer sh.leave()
	if isZshOnly(p) {
		defer func(outer Dialect) { sh.dialect = outer }(sh.dialect)
		sh.dialect = Zsh
	} else if isFallback(p.Exp) {
		return sh.fallback(sh.selectParameter(p, q), p.Exp, q)
	}
	return sh.withPrefixes(sh.piecesOf(sh.operate(p, q), q), p)
}

func isFallback(e *syntax.Expansion) bool {
	return e != nil && e.Op >= syntax.AlternateUnset && e.Op <= syntax.AssignUnsetOrNull
}

// operate selects a parameter and applies its operator and flags.
func (sh *shell) operate(p *syntax.ParamExp, q quoting) selection {
	s := sh.selectParameter(p, q)
	// In quotes zsh joins an array's items before it changes them, and Bash after.
	if changes := p.Repl != nil || p.Exp != nil || p.Modifiers != nil; changes && s.all == "*" && q >= inDoubleQuotes && sh.isZsh() {
		s = sh.joined(s)
	}
	switch {
	case p.Length || p.Width || p.IsSet:
		return selection{contents: scalar(length(s, p.Length))}
	case p.Slice != nil:
		s.items = sh.slice(s, p.Slice)
	case p.Repl != nil:
		s.items = sh.mapItems(s.items, sh.replacer(p.Repl))
	case p.Modifiers != nil:
		for _, modifier := range p.Modifiers {
			sh.expandAgain(value.Of(modifier.Value))
			s.items = sh.modify(s.items, []string{modifier.Value})
		}
	case isFallback(p.Exp):
		s = sh.selectionOf(sh.fallback(s, p.Exp, q))
	case p.Exp != nil:
		s.items = sh.mapItems(s.items, sh.transformer(p.Exp))
	}
	if p.Flags != nil {
		s = sh.applyFlags(s, p.Flags.Value)
	}
	return s
}

// joined is an array as one word.
func (sh *shell) joined(s selection) selection {
	ifs := sh.ifs()
	_, size := utf8.DecodeRuneInString(ifs)
	return selection{contents: scalar(sh.concat(valuesOf(s.items), ifs[:size]))}
}

func (sh *shell) piecesOf(s selection, q quoting) []piece {
	quoted := q >= inDoubleQuotes
	if s.all == "*" && q != unquoted {
		s = sh.joined(s)
	}
	if s.all == "" {
		return []piece{{word: word{Value: s.first()}, quoted: quoted, expanded: true, unsplit: true}}
	}
	if !sh.spend(itemCost * len(s.items)) {
		return nil
	}
	pieces := make([]piece, len(s.items))
	for i, item := range s.items {
		item.many = item.many || s.inherited
		pieces[i] = piece{word: item, quoted: quoted, expanded: true, unsplit: true, apart: i > 0}
	}
	return pieces
}

func (sh *shell) selectParameter(p *syntax.ParamExp, q quoting) selection {
	var s selection
	name := ""
	switch {
	case p.Param == nil:
		s = sh.selectNested(p.NestedParam, q)
	case p.Names != 0:
		return selection{contents: contents{items: []word{{value.Of(p.Param.Value + value.Unknown), true}}}, all: "@"}
	default:
		name = p.Param.Value
		s = sh.selectName(name)
	}
	if hasFlag(p, 'P') {
		s = sh.indirect(s.first())
	}
	isArray := s.array || s.all != ""
	switch index, _ := p.Index.(*syntax.Word); {
	case index != nil && (index.Lit() == "@" || index.Lit() == "*"):
		if !isArray && (p.Length || p.Slice != nil) && !s.inherited && sh.zshDefault(kshArrays) {
			break // still a string
		}
		if s.name, s.all = "", index.Lit(); p.Excl {
			s.contents = s.subscripts()
		}
		return s
	case p.Index != nil && !sh.isAssociative(name) && !s.inherited && sh.zshDefault(kshArrays):
		s = sh.zshSubscript(s, isArray, p.Index)
	case p.Index != nil:
		subscript := sh.subscript(name, p.Index)
		s.name, s.all, s.target, s.items = "", "", name+"["+subscript+"]", sh.item(s.contents, subscript)
	case s.all == "" && s.array && sh.zshDefault(kshArrays): // an array's bare name is only its first item in Bash
		s.name, s.all = "", "*"
	}
	if p.Excl {
		return sh.indirect(s.first())
	}
	if s.all == "*" && hasFlag(p, '@') {
		s.all = "@"
	}
	return s
}

func (sh *shell) selectName(name string) selection {
	if name == "@" || name == "*" {
		return selection{contents: sh.get(positional), all: name, positional: true}
	}
	if name == "argv" && sh.isZsh() {
		return sh.selectName("*")
	}
	if name == "0" && sh.frame != nil && sh.isZsh() { // the function or sourced file
		if f := sh.frame.function; f != nil {
			return selection{contents: scalar(value.Of(f.name))}
		}
		return selection{contents: scalar(value.Of(sh.source.file))}
	}
	if n, err := strconv.Atoi(name); err == nil && n > 0 {
		return selection{contents: contents{items: sh.item(sh.get(positional), strconv.Itoa(n-1))}}
	}
	return selection{contents: sh.get(name), name: name, target: name}
}

// indirect is ${!name}. A name that is not known may be any variable's.
func (sh *shell) indirect(name value.Value) selection {
	if name.Text == value.Name { // a number, as in ${!#}
		return selection{contents: contents{items: sh.item(sh.get(positional), name.Text)}}
	}
	if !name.Known() {
		return selection{contents: scalar(value.From(value.Source{Kind: value.Environment}))}
	}
	array, subscript, indexed := strings.Cut(strings.TrimSuffix(name.Text, "]"), "[")
	s := sh.selectName(array)
	if subscript == "@" || subscript == "*" {
		s.all = subscript
	} else if indexed {
		s.items = sh.item(s.contents, sh.subscriptText(array, subscript))
	}
	s.name, s.target = "", name.Text
	return s
}

// subscripts is ${!array[@]}.
func (c contents) subscripts() contents {
	if c.inherited || slices.ContainsFunc(c.items, isMany) {
		return contents{items: []word{{value.Of(value.Name), true}}}
	}
	items := make([]word, len(c.items))
	for i := range items {
		if items[i].Text = strconv.Itoa(i); c.keys != nil {
			items[i].Text = c.keys[i]
		}
	}
	return contents{items: items}
}

func length(s selection, counts bool) value.Value {
	switch first := s.first(); {
	case !counts || s.inherited:
	case s.all != "" && !slices.ContainsFunc(s.items, isMany):
		return value.Of(strconv.Itoa(len(s.items)))
	case s.all == "" && first.Known() && !first.Glob:
		return value.Of(strconv.Itoa(utf8.RuneCountInString(first.Text)))
	}
	return value.Of(value.Name)
}

// fallback expands ${x-word} and its kin, which turn on whether x is set or empty.
func (sh *shell) fallback(s selection, e *syntax.Expansion, q quoting) []piece {
	operator, emptyCounts := strings.CutPrefix(e.Op.String(), ":")
	missing, unsure := len(s.items) == 0, s.inherited || len(s.items) == 1 && s.items[0].many
	if emptyCounts && (len(s.items) == 1 || s.all == "") {
		missing, unsure = s.first().Text == "", s.first().Text != "" && mayBeEmpty(s.first().Text)
	}
	if operator == "?" {
		sh.text(e.Word)
		if emptyCounts && (missing || unsure) {
			s.contents = scalar(nonEmpty(s.first()))
			sh.narrow(s.name, s.first())
		}
		return sh.piecesOf(s, q)
	}
	if unsure && sh.choices.summarized {
		if operator == "+" {
			s.items = nil // the result never holds the variable's own value
		}
		s.contents = contents{items: []word{{unknownFrom(s.first(), sh.text(e.Word)), s.all != ""}}}
		if operator == "=" && s.target != "" {
			sh.setText(s.target, s.first())
		}
		return sh.piecesOf(s, q)
	}
	if unsure {
		if missing = pick(sh, []bool{false, true}, nil); !missing && emptyCounts {
			s.items = []word{{nonEmpty(s.first()), s.items[0].many}}
		}
	}
	if missing == (operator == "+") {
		if missing {
			s.items = nil
		}
		return sh.piecesOf(s, q)
	}
	pieces := sh.expand(e.Word, q)
	if operator == "=" && s.target != "" {
		sh.setText(s.target, sh.joinPieces(pieces))
	}
	for i := range pieces {
		if !pieces[i].expanded {
			pieces[i].expanded, pieces[i].unsplit, pieces[i].globs = true, true, true
		}
	}
	return append(pieces, piece{quoted: q >= inDoubleQuotes, expanded: true})
}

// narrow records what has been learnt of a plain variable's value.
func (sh *shell) narrow(name string, v value.Value) {
	if !syntax.ValidName(name) {
		return
	}
	k := variable(sh.resolve(name))
	if b := sh.lookup(k).orInherited(); len(b.options) == 1 && len(b.options[0].items) <= 1 {
		sh.define(k, scalar(v), b.attributes)
	}
}

func (sh *shell) mapItems(items []word, change func(value.Value) value.Value) []word {
	changed := make([]word, len(items))
	for i, item := range items {
		if !sh.spend(cost(item.Value)) {
			return nil
		}
		changed[i] = word{change(item.Value), item.many}
	}
	return changed
}

// slice is ${x:offset:length}.
func (sh *shell) slice(s selection, bounds *syntax.Slice) []word {
	offset, count := sh.arithmetic(bounds.Offset), sh.arithmetic(bounds.Length)
	cut := func(size int) (from, to int) {
		if from = min(offset.n, size); from < 0 {
			if from += size; from < 0 {
				return 0, 0
			}
		}
		switch {
		case bounds.Length == nil:
			return from, size
		case count.n < 0:
			return from, max(from, size+count.n)
		}
		return from, from + min(count.n, size-from)
	}
	known := !offset.unknown && !count.unknown
	if s.all == "" {
		return sh.mapItems([]word{{Value: s.first()}}, func(v value.Value) value.Value {
			if !known || !v.Known() || v.Glob {
				return unknownFrom(v)
			}
			runes := []rune(v.Text)
			from, to := cut(len(runes))
			return v.With(string(runes[from:to]))
		})
	}
	items := s.items
	if s.positional {
		items = slices.Concat([]word{{Value: sh.get("0").first()}}, items)
	}
	if known && !s.inherited && s.keys == nil && !slices.ContainsFunc(items, isMany) {
		from, to := cut(len(items))
		return items[from:to]
	}
	if len(s.items) == 0 {
		return nil
	}
	return []word{summarizeWords(s.items)}
}
