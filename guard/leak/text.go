// Package leak works out which secrets a search would print, a patch would show or a commit would hold.
//
// It answers with the places of secrets. Their values leave it only to be looked for.
package leak

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/mask"
)

// The labels of places.toml that say how a file's content is read.
const (
	SecretLabel        = "secret"
	CredentialLabel    = "credential"
	ConfigurationLabel = "configuration"
	FixtureLabel       = "fixture"
	confidentialLabel  = "confidential"
	exampleLabel       = "example"
)

// IsSecret reports whether the labels are those of a file that is meant to hold secrets.
func IsSecret(labels []string) bool {
	return slices.Contains(labels, SecretLabel) || slices.Contains(labels, CredentialLabel)
}

// IsExample reports whether they are those of a test, its data or a document.
func IsExample(labels []string) bool {
	return slices.Contains(labels, exampleLabel) || slices.Contains(labels, FixtureLabel)
}

// IsReal reports whether they are those of a file of secrets that is no example.
func IsReal(labels []string) bool { return IsSecret(labels) && !IsExample(labels) }

// Text is a file or a patch, with the secrets in it marked.
type Text struct {
	lines   []line
	binary  bool
	unknown bool // any search may find its one line
}

type line struct {
	text    string
	secrets []span
	file    string
	number  int
}

type span struct{ start, end int }

// Read marks the secrets in a file that has the labels.
func Read(name, content string, labels []string) *Text {
	return marked(name, content, secretsIn(name, content, labels))
}

// marked takes spans in the order of their starts.
func marked(name, content string, found []span) *Text {
	t, at := &Text{binary: strings.Contains(content, "\x00")}, 0
	for text := range strings.Lines(content) {
		l := line{text: strings.TrimSuffix(text, "\n"), file: name, number: len(t.lines) + 1}
		for len(found) > 0 && found[0].end <= at {
			found = found[1:]
		}
		for i := 0; i < len(found) && found[i].start < at+len(l.text); i++ {
			if found[i].end > at && strings.TrimSpace(l.text) != "" {
				l.secrets = append(l.secrets, span{max(found[i].start-at, 0), min(found[i].end-at, len(l.text))})
			}
		}
		t.lines, at = append(t.lines, l), at+len(text)
	}
	return t
}

// Unknown stands for what may hold a secret, and could not be looked at.
func Unknown(name string) *Text {
	return &Text{lines: []line{{secrets: []span{{}}, file: name}}, unknown: true}
}

// AsBinary has a search pass over the text, unless it prints binary files too.
func (t *Text) AsBinary() *Text {
	t.binary = true
	return t
}

// Unsorted is for a file of secrets that is too large to pick them out. Every line counts.
func Unsorted(name, content string) *Text { return marked(name, content, []span{{0, len(content)}}) }

// Only unmarks the lines that will not be printed.
func (t *Text) Only(isPrinted func(file string, number int) bool) *Text {
	for i, l := range t.lines {
		if l.secrets != nil && !t.unknown && !isPrinted(l.file, l.number) {
			t.lines[i].secrets = nil
		}
	}
	return t
}

// HasSettings reports whether any line gives a name a value.
func (t *Text) HasSettings() bool {
	return slices.ContainsFunc(t.lines, func(l line) bool { return strings.ContainsAny(strings.TrimRight(l.text, "=\r"), "=:") })
}

// Strictly also marks what is only likely to be a secret. It is for a file of secrets that was asked for by name.
func (t *Text) Strictly() {
	for i, l := range t.lines {
		if from, likely := likelySecret(l.text); likely && l.secrets == nil {
			t.lines[i].secrets = []span{{from, len(l.text)}}
		}
	}
}

// likelySecret finds a weak or short password, a value with the looks of a key, and a line that is no setting at all.
func likelySecret(text string) (from int, likely bool) {
	if before, _, hides := strings.Cut(mask.Secrets(text), mask.Hidden); hides {
		return len(before), true
	}
	sign, bare := strings.IndexAny(text, "=:"), strings.TrimSpace(text)
	if sign < 0 {
		return 0, len(bare) > 2 && !strings.ContainsAny(bare[:1], "#;[")
	}
	const shortestKey = 16
	words := strings.FieldsFunc(text[sign:], func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	return sign + 1, slices.ContainsFunc(words, func(word string) bool { return len(word) >= shortestKey && strings.ContainsFunc(word, unicode.IsDigit) })
}

// Secrets lists the positions of the lines that hold one.
func (t *Text) Secrets() (positions []int) {
	for i, l := range t.lines {
		if l.secrets != nil {
			positions = append(positions, i)
		}
	}
	return positions
}

// Without leaves out the positions whose secrets an earlier version of the file has too.
func (t *Text) Without(positions []int, earlier string) []int {
	return slices.DeleteFunc(positions, func(i int) bool {
		l := t.lines[i]
		return !slices.ContainsFunc(l.secrets, func(s span) bool { return !strings.Contains(earlier, strings.TrimSpace(l.text[s.start:s.end])) })
	})
}

// ExceptKnown unmarks the lines of some files whose secrets are all known already. find returns a text with those that are.
func (t *Text) ExceptKnown(inFile func(name string) bool, find func(secrets []string) string) *Text {
	positions := slices.DeleteFunc(t.Secrets(), func(i int) bool { return t.unknown || !inFile(t.lines[i].file) })
	var secrets []string
	for _, i := range positions {
		for _, s := range t.lines[i].secrets {
			secrets = append(secrets, t.lines[i].text[s.start:s.end])
		}
	}
	if len(secrets) == 0 || len(secrets) > maxSought {
		return t
	}
	known := find(secrets)
	for _, i := range positions {
		if len(t.Without([]int{i}, known)) == 0 {
			t.lines[i].secrets = nil
		}
	}
	return t
}

// Within keeps the positions whose secrets lie in one of the fields of a JSON document. The paths are gjson's.
func (t *Text) Within(positions []int, paths []string) []int {
	var document, fields strings.Builder
	for _, l := range t.lines {
		document.WriteString(l.text + "\n")
	}
	if len(positions) == 0 || !gjson.Valid(document.String()) {
		return positions
	}
	for _, field := range gjson.GetMany(document.String(), paths...) {
		fields.WriteString(field.Raw)
	}
	return slices.DeleteFunc(positions, func(i int) bool {
		l := t.lines[i]
		// Where all of a line counts, so does any field.
		return !slices.ContainsFunc(l.secrets, func(s span) bool {
			return s.start == 0 || strings.Contains(fields.String(), l.text[s.start:s.end])
		})
	})
}

// Where names the first few of the lines at the positions, as in "config/keys.php:3".
func (t *Text) Where(positions []int) string {
	const most = 3
	var places []string
	for i, at := range positions {
		l := t.lines[at]
		// The lines of a key count as one.
		if i > 0 && positions[i-1] == at-1 && l.secrets[0].start <= 1 {
			continue
		}
		if t.unknown {
			return l.file + ", which could not be searched"
		}
		if place := fmt.Sprintf("%s:%d", l.file, l.number); len(places) == most {
			return strings.Join(places, ", ") + " and more"
		} else if !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return strings.Join(places, ", ")
}

// secretsIn returns spans in the order of their starts.
func secretsIn(name, content string, labels []string) (found []span) {
	has := func(label string) bool { return slices.Contains(labels, label) }
	switch binary := strings.Contains(content, "\x00"); {
	case has(CredentialLabel), has(confidentialLabel), has(SecretLabel) && binary:
		return []span{{0, len(content)}}
	case has(SecretLabel):
		return placesOf(mask.InSecretFile(content), content)
	case binary:
		return nil
	}
	for _, c := range mask.Find(content) {
		// Anyone can sign a JSON Web Token, and tests do.
		isIssued := c.Kind == mask.Token && !strings.HasPrefix(content[c.Start:], "eyJ")
		if !c.Example && isLive(c, content) && (isIssued || !IsExample(labels)) && !mask.IsFirebaseKey(name, content, c.Start) {
			found = append(found, span{c.Start, c.End})
		}
	}
	return found
}

// isLive leaves out what code is full of and what opens nothing: short passwords, those of a local server, and tokens for trials.
func isLive(c mask.Credential, content string) bool {
	const shortestPassword = 12
	switch secret := content[c.Start:c.End]; c.Kind {
	case mask.Named:
		return len(secret) >= shortestPassword
	case mask.URLPassword:
		host := strings.TrimPrefix(content[c.End:], "@")
		if end := strings.IndexAny(host, ":/\"' \r\n"); end >= 0 {
			host = host[:end]
		}
		return strings.Contains(host, ".") && host != "127.0.0.1"
	default:
		return !strings.Contains(secret, "_test_")
	}
}

// maxSought keeps the cost of a file with very many secrets from growing with its square. Past it, all of the file counts.
const maxSought = 256

func placesOf(secrets []mask.Secret, content string) (found []span) {
	var values []string
	for _, s := range secrets {
		values = append(values, s.Value)
	}
	slices.Sort(values)
	if values = slices.Compact(values); len(values) > maxSought {
		return []span{{0, len(content)}}
	}
	for _, value := range values {
		// A value that is written with escapes is found by its longest plain stretch.
		if !strings.Contains(content, value) {
			pieces := strings.FieldsFunc(value, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\/$&<>`, r) })
			value = slices.MaxFunc(append(pieces, ""), func(a, b string) int { return len(a) - len(b) })
		}
		if value == "" || !strings.Contains(content, value) {
			return []span{{0, len(content)}}
		}
		for at := 0; strings.Contains(content[at:], value); {
			at += strings.Index(content[at:], value) + len(value)
			found = append(found, span{at - len(value), at})
		}
	}
	slices.SortFunc(found, func(a, b span) int { return a.start - b.start })
	return found
}

// Typical stands in for files of secrets that could not be looked at. A search that finds one of its lines is taken to find theirs.
func Typical(name string) *Text {
	t := &Text{}
	for variable := range strings.FieldsSeq(`API_KEY SECRET_KEY JWT_SECRET ACCESS_TOKEN AUTH_TOKEN DB_PASSWORD DATABASE_URL PRIVATE_KEY
		AWS_SECRET_ACCESS_KEY OPENAI_API_KEY ANTHROPIC_API_KEY STRIPE_SECRET_KEY GITHUB_TOKEN password client_secret api_key`) {
		t.lines = append(t.lines, line{text: variable + "=sk-0", secrets: []span{{len(variable) + 1, len(variable) + 5}}, file: name})
	}
	return t
}
