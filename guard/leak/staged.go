package leak

import (
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/mask"
)

// ReadStaged is [Read] for a file on its way into a commit, and returns nil if that holds no secret.
// It also marks the live values.
func ReadStaged(name, content string, labels, live []string) *Text {
	found := secretsIn(name, content, whenCommitted(name, labels))
	var more []mask.Secret
	for _, value := range live {
		more = append(more, mask.Secret{Value: value})
	}
	if found = append(found, placesOf(more, content)...); found == nil {
		return nil
	}
	slices.SortFunc(found, func(a, b span) int { return a.start - b.start })
	return marked(name, content, found)
}

// whenCommitted takes secrets.yaml in a folder of examples for one of them. A .env or a key there is how people run one.
func whenCommitted(name string, labels []string) []string {
	inExamples := slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool { return folder == "examples" || folder == "example" })
	if inExamples && strings.HasPrefix(path.Base(name), "secrets.") && !slices.Contains(labels, confidentialLabel) {
		return []string{exampleLabel}
	}
	return labels
}

// AppendLive adds the values of a secret file, unless that is an example or made to be committed.
func AppendLive(live []string, content string, labels []string) []string {
	if !IsReal(labels) || strings.Contains(content, "\x00") || mask.HoldsCiphertext(content) {
		return live
	}
	for _, s := range mask.InSecretFile(content) {
		if len(live) < maxSought && !strings.ContainsAny(s.Value, "\r\n") && !slices.Contains(live, s.Value) {
			live = append(live, s.Value)
		}
	}
	return live
}
