package program

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sayso-guard/sayso/guard/value"
)

var quotedWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:'[^']*'|"[^"]*"|\\.|\S)+`) })

// SetEnv gives the command its variables, and with them the options that its entry says they hold.
func (in *Invocation) SetEnv(env map[string]value.Value) {
	in.Env = env
	var words []value.Value
	for _, n := range in.path {
		if n.entry == nil {
			continue
		}
		for _, held := range in.Select(n.entry.Options) {
			for _, word := range quotedWord().FindAllString(held.Text, -1) {
				words = append(words, held.With(strings.NewReplacer(`\ `, " ", `'`, "", `"`, "").Replace(word)))
			}
		}
	}
	if words == nil {
		return
	}
	p := parser{in: &Invocation{}, rest: words, nodes: in.path, words: -1}
	for len(p.rest) > 0 {
		if word := p.take(); p.node().spelling.isOption(word.Text) {
			p.option(word)
		}
	}
	in.options = slices.Concat(p.in.options, in.options)
}
