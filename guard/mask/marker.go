package mask

import "strings"

// markerStart is put together so that an agent can still rewrite this file.
const markerStart = "[hidden by " + "sayso: "

// Marker stands in a tool's output for a secret from the given source.
func Marker(source string) string { return markerStart + Clip(Terminal(source), 200) + "]" }

// FirstMarker returns the source that the first [Marker] in text names. One that starts with "…" or "<" only describes a marker.
func FirstMarker(text string) (source string, found bool) {
	for {
		if _, text, found = strings.Cut(text, markerStart); !found {
			return "", false
		} else if !strings.HasPrefix(text, "…") && !strings.HasPrefix(text, "<") {
			source, _, _ = strings.Cut(head(text), "]")
			return source, true
		}
	}
}
