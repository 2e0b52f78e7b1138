package mask

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Terminal writes as escapes, such as \x1b and \u202e, whatever could move the
// cursor, reorder text or hide in it. Newlines and tabs stay.
func Terminal(text string) string {
	if all(text, func(c byte) bool { return ' ' <= c && c <= '~' || c == '\n' || c == '\t' }) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) && r != utf8.RuneError {
			out.WriteString(text[:size])
		} else {
			quoted := strconv.QuoteToASCII(text[:size])
			out.WriteString(quoted[1 : len(quoted)-1])
		}
		text = text[size:]
	}
	return out.String()
}

// Line makes any text safe to show on one line of about limit bytes: its
// secrets are hidden, its white space is closed up and [Terminal] is applied.
func Line(text string, limit int) string {
	if text = strings.TrimSpace(Secrets(text)); len(text) > hugeText {
		text = Clip(text, limit/2)
	}
	words := strings.FieldsFunc(strings.ReplaceAll(text, "\n", " ⏎ "), func(r rune) bool { return r == ' ' || r == '\t' })
	return Clip(Terminal(strings.Join(words, " ")), limit)
}

// hugeText is the size past which it pays to cut a text before anything else is done with it.
const hugeText = 64 << 10

// Clip keeps limit bytes of text, from its start and its end, and says how much
// it left out. Mask first: half a secret is not recognized.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	from, to := limit-limit/4, len(text)-limit/4
	for from > 0 && !utf8.RuneStart(text[from]) {
		from--
	}
	for to < len(text) && !utf8.RuneStart(text[to]) {
		to++
	}
	return fmt.Sprintf("%s [… %d bytes …] %s", text[:from], to-from, text[to:])
}
