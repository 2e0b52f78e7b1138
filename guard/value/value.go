// Package value holds what can be known of a piece of text without running
// anything: its known stretches, its holes, and where its content came from.
package value

import (
	"slices"
	"strings"
)

// Holes stand in [Value.Text] for stretches that only running the code would
// tell. They are Unicode noncharacters, so ordinary string functions work on
// partly known text, and input that holds one is merely taken as less known.
const (
	// Unknown is any text, the empty one included.
	Unknown = "\uFDD0"
	// Name is text that is not empty and has no slash, such as a process id
	// or the random part of a temporary file's name.
	Name = "\uFDD1"
)

// Value is a word, a variable, or the content of a stream or file.
type Value struct {
	Text    string
	Glob    bool // Text is a pattern that stands for the files it matches
	Sources []Source
}

// Source is one origin of a value's content.
type Source struct {
	Kind SourceKind
	Name string // the path, variable, host or program

	// Through lists the steps that the content has passed through, each a kind and
	// its details: ["match", "^PORT="] lets only the lines that match go on.
	Through [][]string
}

// SourceKind says what sort of origin a [Source] is.
type SourceKind string

// The origins that rules tell apart.
const (
	File        SourceKind = "file"        // the content of a file or tree
	Variable    SourceKind = "variable"    // a variable inherited from the environment
	Environment SourceKind = "environment" // every variable at once
	Secret      SourceKind = "secret"      // a value from a secret manager or keychain
	Download    SourceKind = "download"    // what another host sent
	Decoded     SourceKind = "decoded"     // the output of a decoder such as base64
	Session     SourceKind = "session"     // the output of an interactive shell
)

// Of is a value that is exactly text.
func Of(text string) Value { return Value{Text: text} }

// From is a value of which only the origins are known.
func From(sources ...Source) Value { return Value{Text: Unknown, Sources: sources} }

// Known reports whether v has no holes.
func (v Value) Known() bool { return !HasHole(v.Text) }

// HasHole reports whether part of text is not known.
func HasHole(text string) bool {
	return strings.Contains(text, Unknown) || strings.Contains(text, Name)
}

// With is text that was derived from v, and so has its origins.
func (v Value) With(text string) Value {
	v.Text = text
	return v
}

// String shows holes as an ellipsis.
func (v Value) String() string { return Show(v.Text) }

var ellipsis = strings.NewReplacer(Unknown, "…", Name, "…")

// Show writes the holes in text as an ellipsis.
func Show(text string) string {
	if !HasHole(text) {
		return text
	}
	return ellipsis.Replace(text)
}

// Join puts values end to end with sep between them.
func Join(values []Value, sep string) Value {
	if len(values) == 1 {
		return values[0]
	}
	var joined Value
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.Text
		joined.Glob = joined.Glob || v.Glob
	}
	joined.Text, joined.Sources = strings.Join(texts, sep), Sources(values...)
	return joined
}

// maxRoutes is how many routes from one origin are told apart.
const maxRoutes = 8

// Sources lists the origins of all the values, once for each route by which their
// content came. A route that only continues another is left out, since it hides no less.
func Sources(values ...Value) []Source {
	type origin struct {
		kind SourceKind
		name string
	}
	var all []Source
	routes := map[origin][]int{} // positions in all
	for _, v := range values {
		for _, source := range v.Sources {
			key := origin{source.Kind, source.Name}
			known := routes[key]
			related := slices.IndexFunc(known, func(i int) bool {
				return len(sharedSteps(all[i], source)) == min(len(all[i].Through), len(source.Through))
			})
			if related < 0 && len(known) < maxRoutes {
				routes[key], all = append(known, len(all)), append(all, source)
				continue
			}
			kept := &all[known[max(related, 0)]]
			kept.Through = sharedSteps(*kept, source)
		}
	}
	return slices.Clip(all)
}

// sharedSteps returns the steps with which both routes begin; nil if there are none.
func sharedSteps(a, b Source) [][]string {
	n := 0
	for n < min(len(a.Through), len(b.Through)) && slices.Equal(a.Through[n], b.Through[n]) {
		n++
	}
	if n == 0 {
		return nil
	}
	return a.Through[:n:n]
}

// maxSteps keeps the record of a very long pipeline from growing with its square.
const maxSteps = 16

// Through is v with one more step on the route from each of its sources.
func (v Value) Through(step ...string) Value {
	v.Sources = slices.Clone(v.Sources)
	for i := range v.Sources {
		if through := v.Sources[i].Through; len(through) < maxSteps {
			v.Sources[i].Through = append(slices.Clip(through), step)
		}
	}
	return v
}
