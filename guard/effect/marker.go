package effect

import (
	"fmt"
	"slices"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/shell"
)

// noteMarker adds an effect when a call that may write carries what stood for a secret in some output.
func (m *machine) noteMarker(c call.Call) {
	mayWrite := func(action call.Action) bool {
		switch action.(type) {
		case call.Read, call.Search, call.Fetch:
			return false
		}
		return true
	}
	if !slices.ContainsFunc(c.Actions, mayWrite) {
		return
	}
	if source, found := mask.FirstMarker(c.Input + writtenBy(c.Actions)); found {
		m.Effects = append(m.Effects, Effect{
			Kind: "opaque", Site: shell.Site{Text: c.Text(), Dir: c.Dir}, Program: c.Tool, Name: source, Traits: []string{"marker"},
		})
	}
}

func writtenBy(actions []call.Action) string {
	var texts []any
	for _, action := range actions {
		switch a := action.(type) {
		case call.Write:
			texts = append(texts, a.Content)
		case call.Edit:
			texts = append(texts, a.Replacements)
		default:
			texts = append(texts, a)
		}
	}
	return fmt.Sprintln(texts...)
}
